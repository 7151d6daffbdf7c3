//! The bundled and installed files, and an index of what they declare.
//!
//! None is parsed until a name in it is wanted, which is what keeps start-up quick.

use std::sync::{Arc, OnceLock};

use super::files::{Files, Location};
use super::{Origin, Space};
use crate::diagnostic::Fallible;
use crate::name;
use crate::syntax::outline;

pub struct Library {
    pub files: Arc<dyn Files>,
    shelf: OnceLock<Vec<Volume>>,
    index: OnceLock<Vec<Entry>>,
}

/// One bundled or installed file.
pub struct Volume {
    /// Its folded name for `use`, which is also the key that its state is saved under.
    pub key: Arc<str>,
    content: Content,
}

enum Content {
    Bundled(&'static str),
    Installed(Location),
}

struct Entry {
    space: Space,
    written: String,
    folded: String,
    volume: usize,
}

impl Volume {
    pub fn origin(&self) -> Origin {
        match self.content {
            Content::Bundled(_) => Origin::Bundled,
            Content::Installed(_) => Origin::Installed,
        }
    }

    pub fn location(&self) -> Location {
        match &self.content {
            Content::Bundled(_) => Location { key: self.key.clone(), name: format!("{}.tbl", self.key) },
            Content::Installed(location) => location.clone(),
        }
    }
}

impl Library {
    pub fn new(files: Arc<dyn Files>) -> Library {
        Library { files, shelf: OnceLock::new(), index: OnceLock::new() }
    }

    /// The bundled files, then the installed ones.
    pub fn volumes(&self) -> &[Volume] {
        self.shelf.get_or_init(|| {
            let installed: Vec<Volume> = (self.files.installed().into_iter())
                .map(|(name, location)| Volume { key: name::fold(&name).into(), content: Content::Installed(location) })
                .collect();
            // A file that was installed before its name was bundled keeps the name.
            let is_taken = |name: &str| installed.iter().any(|volume| *volume.key == *name);
            let bundled = self.files.bundled().iter().map(|&(name, text)| Volume {
                key: if is_taken(name) { displaced(name).into() } else { name.into() },
                content: Content::Bundled(text),
            });
            let bundled: Vec<Volume> = bundled.collect();
            bundled.into_iter().chain(installed).collect()
        })
    }

    pub fn volume(&self, folded: &str) -> Option<&Volume> {
        self.volumes().iter().find(|volume| *volume.key == *folded)
    }

    /// The key of the file that a bundled one means by `use name`.
    pub fn bundled_key(&self, name: &str) -> String {
        let is_taken = self.volume(name).is_some_and(|volume| volume.origin() == Origin::Installed);
        if is_taken { displaced(name) } else { name.to_owned() }
    }

    pub fn read(&self, volume: &Volume) -> Fallible<String> {
        match &volume.content {
            Content::Bundled(text) => Ok((*text).to_owned()),
            Content::Installed(location) => self.files.read(location),
        }
    }

    /// The files that seem to declare a name.
    pub fn declaring(&self, space: Space, folded: &str) -> impl Iterator<Item = &Volume> {
        let entries = self.index().iter().filter(move |entry| entry.space == space && entry.folded == folded);
        entries.filter_map(|entry| self.volumes().get(entry.volume))
    }

    /// Every name in one space, as written.
    pub fn names(&self, space: Space) -> impl Iterator<Item = &str> {
        self.index().iter().filter(move |entry| entry.space == space).map(|entry| entry.written.as_str())
    }

    fn index(&self) -> &[Entry] {
        self.index.get_or_init(|| {
            let mut entries = Vec::new();
            let mut add = |volume: usize, text: &str| {
                for (keyword, written) in outline::declared_names(text) {
                    let entry = |space| Entry { space, written: written.clone(), folded: name::fold(&written), volume };
                    entries.extend(Space::of(keyword).map(entry));
                }
            };
            for (index, volume) in self.volumes().iter().enumerate() {
                match &volume.content {
                    Content::Bundled(text) => add(index, text),
                    // One that cannot be read is reported when it is asked for by name.
                    Content::Installed(location) => add(index, &self.files.read(location).unwrap_or_default()),
                }
            }
            entries
        })
    }
}

fn displaced(name: &str) -> String {
    format!("bundled_{name}")
}
