//! `tumble add` and `tumble remove`.

use std::fs;
use std::path::{Path, PathBuf};

use super::loading::{Hints, Loading};
use super::pack;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::name::fold;
use crate::session::{Files, Package};
use crate::store::atomic;
use crate::store::disk::{self, Disk};
use crate::terminal;
use crate::terminal::failure::{self, Failure};
use crate::wording::clean;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble add marsh.tbl
  tumble add download.tbl --as fens")]
pub struct Adding {
    /// A file in any format that Tumble reads
    #[arg(value_name = "FILE")]
    file: String,
    /// The name to install it under, in place of the file's own
    #[arg(long = "as", value_name = "NAME")]
    name: Option<String>,
    /// Replace an installed file of that name
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    hints: Hints,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble remove marsh")]
pub struct Removing {
    /// The name of an installed file, as `tumble list` shows it
    #[arg(value_name = "NAME", required = true)]
    words: Vec<String>,
}

pub fn add(arguments: Adding) -> Result<(), Failure> {
    let game = pack::load_one(&arguments.file, arguments.hints)?;
    let Package { name, text, report } = game.package(arguments.name.as_deref().map(without_extension))?;
    let old = installed_path(&name);
    if old.as_ref().is_some_and(|old| fs::read(old).is_ok_and(|saved| saved == text.as_bytes())) {
        return say(&format!("`{name}` is already installed, and is the same.\n"));
    }
    if old.is_some() && !arguments.force {
        let help = "Add `--force` to replace it, or `--as NAME` to keep both.";
        return Err(Diagnostic::new(format!("A different `{name}` is already installed.")).help(help).into());
    }
    game.check().err().iter().for_each(failure::print);
    atomic::write(&old.map_or_else(|| new_path(&name), Ok)?, text.as_bytes())?;
    say(&report)
}

pub fn remove(arguments: Removing) -> Result<(), Failure> {
    let written = arguments.words.join(" ");
    let name = fold(without_extension(&written));
    let path = Loading::default().game(&[], 0)?.installed(without_extension(&written))?;
    fs::remove_file(path).map_err(|error| Diagnostic::new(format!("`{name}` could not be removed: {error}")))?;
    say(&format!("Removed `{name}`.\n"))
}

fn say(text: &str) -> Result<(), Failure> {
    Ok(terminal::print(&clean(text))?)
}

fn without_extension(written: &str) -> &str {
    written.rsplit_once('.').filter(|_| disk::is_tbl(Path::new(written))).map_or(written, |(stem, _)| stem)
}

fn installed_path(name: &str) -> Option<PathBuf> {
    let found = Disk::default().installed().into_iter().find(|(own, _)| fold(own) == name);
    found.map(|(_, location)| PathBuf::from(&*location.key))
}

fn new_path(name: &str) -> Fallible<PathBuf> {
    let folder = disk::installed_folder().ok_or_else(|| {
        Diagnostic::new("There is no folder to install files in.").help("Name one in the setting `TUMBLE_HOME`.")
    })?;
    fs::create_dir_all(&folder).map_err(|error| atomic::unwritable(&folder, &error))?;
    Ok(folder.join(format!("{name}.tbl")))
}
