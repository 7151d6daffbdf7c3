//! The full pages of journals, which are files in a folder beside their campaigns.
//!
//! A page is named after what it holds, and is on the disk before a campaign mentions it. So it never changes, a crash
//! cannot tear it, and copies of a campaign share it.

use std::fs::{self};
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use super::{Campaign, paths};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::session::{Page, decode};
use crate::store::{atomic, disk};

const FOLDER: &str = "tumble-journal";

impl Campaign {
    /// Gives the name by which to find it again.
    pub fn keep_page(&self, page: &Page) -> Fallible<String> {
        let (json, mut hasher) = (page.to_json()?, DefaultHasher::new());
        hasher.write(&json);
        let name = format!("{:016x}", hasher.finish());
        self.fetch_pages_before(page)?;
        self.write_page(&name, &json).map(|()| name)
    }

    pub fn page(&self, name: &str) -> Fallible<Page> {
        let mut places = self.former_folders.iter().map(|folder| place(folder, name));
        let own = place(&self.folder, name);
        let path = if own.is_file() { own } else { places.find(|path| path.is_file()).unwrap_or(own) };
        let shown = paths::shown(&path);
        if !name.bytes().all(|byte| byte.is_ascii_alphanumeric()) || !path.is_file() {
            return Err(Diagnostic::new(format!("There is no page called {shown}.")));
        }
        serde_json::from_str(&decode(&shown, &disk::read_file(&path, &shown)?)?)
            .map_err(|error| Diagnostic::new(format!("{shown} is damaged: {error}.")))
    }

    /// Copies the pages that were left behind in another folder.
    pub(super) fn fetch_pages_before(&self, last: &Page) -> Fallible<()> {
        let (mut wanted, mut left_behind) = (last.earlier.clone(), indexmap::IndexMap::new());
        while let Some(name) =
            wanted.filter(|name| !place(&self.folder, name).exists() && !left_behind.contains_key(name))
            && let Ok(page) = self.page(&name)
        {
            wanted = page.earlier.clone();
            left_behind.insert(name, page);
        }
        // With the oldest first, a page that is here shows that all before it are.
        left_behind.iter().rev().try_for_each(|(name, page)| self.write_page(name, &page.to_json()?))
    }

    fn write_page(&self, name: &str, json: &[u8]) -> Fallible<()> {
        let path = place(&self.folder, name);
        fs::create_dir_all(self.folder.join(FOLDER)).map_err(|error| atomic::unwritable(&path, &error))?;
        atomic::remove_drafts(&path);
        atomic::write(&path, json)?;
        // A private campaign has a private journal, wherever that can be arranged.
        let _ = fs::metadata(&self.path).and_then(|campaign| fs::set_permissions(&path, campaign.permissions()));
        Ok(())
    }
}

fn place(folder: &Path, name: &str) -> PathBuf {
    folder.join(FOLDER).join(format!("{name}.json"))
}
