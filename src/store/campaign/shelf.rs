//! Finds campaigns by name: beside the one that is open, and in the per-user folder.

use std::path::{Path, PathBuf};

use super::is_campaign;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::name::{did_you_mean, fold};
use crate::session::is_path;
use crate::store::{atomic, disk};

/// The folders to look in, nearest first.
#[derive(Default)]
pub struct Shelf(Vec<PathBuf>);

impl Shelf {
    pub fn beside(open: Option<&Path>) -> Shelf {
        let folders = open.map(|path| atomic::folder_of(path).to_owned()).into_iter().chain(disk::home());
        let mut folders: Vec<PathBuf> = folders.map(|folder| folder.canonicalize().unwrap_or(folder)).collect();
        folders.dedup();
        Shelf(folders)
    }

    /// Each campaign, after what to type for it. That is its path if a nearer one has its name.
    pub fn campaigns(&self) -> Vec<(String, PathBuf)> {
        let mut found: Vec<(String, PathBuf)> = Vec::new();
        for path in self.0.iter().flat_map(|folder| disk::entries(folder)).filter(|path| is_campaign(path)) {
            let name = path.file_stem().unwrap_or_default().display().to_string();
            let is_taken = found.iter().any(|(other, _)| *other == name);
            found.push((if is_taken { path.display().to_string() } else { name }, path));
        }
        found
    }

    pub fn find(&self, typed: &str) -> Fallible<PathBuf> {
        let file = file_called(typed);
        let shelved = self.0.iter().filter(|_| !is_path(typed)).map(|folder| folder.join(&file));
        if let Some(path) = shelved.chain([file.clone(), disk::path_from(typed)]).find(|path| path.is_file()) {
            return Ok(path);
        }
        let campaigns = self.campaigns();
        campaigns.iter().find(|(name, _)| fold(name) == fold(typed)).map(|(_, path)| path.clone()).ok_or_else(|| {
            Diagnostic::new(format!("There is no campaign called `{typed}`."))
                .help(format!("`:campaigns` lists them, and `:new {typed}` starts one."))
                .maybe_help(did_you_mean(typed, campaigns.iter().map(|(name, _)| name.as_str())))
        })
    }

    /// Where a new one of this name goes.
    pub fn place_for(&self, typed: &str) -> Fallible<PathBuf> {
        if self.find(typed).is_ok_and(|path| is_campaign(&path)) {
            return Err(Diagnostic::new(format!("There is already a campaign called `{typed}`."))
                .help(format!("Type `:open {typed}`, or choose another name.")));
        }
        let Some(folder) = self.0.first().filter(|_| !is_path(typed)) else { return Ok(file_called(typed)) };
        std::fs::create_dir_all(folder).map_err(|error| atomic::unwritable(folder, &error))?;
        Ok(folder.join(file_called(typed)))
    }
}

fn file_called(typed: &str) -> PathBuf {
    let path = disk::path_from(typed);
    if disk::has_extension(&path, "json") { path } else { path.with_added_extension("json") }
}
