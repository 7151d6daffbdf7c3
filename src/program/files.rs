//! Where the text of files comes from. The program itself never touches a disk.

use std::sync::Arc;

use super::Map;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::syntax::BUNDLED;

/// A file that can be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The same however the file is reached. State is saved under it.
    pub key: Arc<str>,
    /// What messages call it.
    pub name: String,
}

/// Somewhere that files can be read from.
pub trait Files: Send + Sync {
    /// Finds a file that the user named, or one that the file `from` names in a `use`.
    fn locate(&self, path: &str, from: Option<&Location>) -> Fallible<Location>;

    /// The file as `.tbl` text.
    fn read(&self, location: &Location) -> Fallible<String>;

    /// Whether a file that has been located is really there.
    fn has(&self, location: &Location) -> bool {
        self.read(location).is_ok()
    }

    /// The files that come with Tumble: each one's name for `use`, and its text.
    fn bundled(&self) -> &'static [(&'static str, &'static str)] {
        BUNDLED
    }

    /// The files installed for this user, each with the name that `use` knows it by.
    fn installed(&self) -> Vec<(String, Location)> {
        Vec::new()
    }
}

/// Files held in memory, by paths with `/` between their parts.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    texts: Map<String, String>,
}

impl Memory {
    /// Each file is given as its path and its text. A later one takes the place of an earlier.
    pub fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Arc<Memory> {
        Arc::new(Memory { texts: files.into_iter().map(|(path, text)| (joined("", path), text.to_owned())).collect() })
    }
}

impl Files for Memory {
    fn locate(&self, path: &str, from: Option<&Location>) -> Fallible<Location> {
        let folder = from.and_then(|from| from.name.rsplit_once('/')).map_or("", |(folder, _)| folder);
        let name = joined(folder, path);
        Ok(Location { key: format!("./{name}").into(), name })
    }

    fn read(&self, location: &Location) -> Fallible<String> {
        let missing = || Diagnostic::new(format!("There is no file called {}.", location.name));
        self.texts.get(&location.name).cloned().ok_or_else(missing)
    }
}

fn joined(folder: &str, path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
