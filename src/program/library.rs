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
    index: OnceLock<Vec<DeclaredName>>,
}

/// One bundled or installed file.
pub struct Volume {
    /// Its folded name for `use`, which is also the key that its state is saved under.
    pub key: Arc<str>,
    pub location: Location,
    pub origin: Origin,
    /// That of a bundled one.
    text: Option<&'static str>,
}

struct DeclaredName {
    space: Space,
    written: String,
    folded: String,
    volume: usize,
}

impl Library {
    pub fn new(files: Arc<dyn Files>) -> Library {
        Library { files, shelf: OnceLock::new(), index: OnceLock::new() }
    }

    /// The bundled files, then the installed ones.
    pub fn volumes(&self) -> &[Volume] {
        self.shelf.get_or_init(|| {
            let installed = self.files.installed().into_iter();
            let volume = |(name, location): (String, _)| Volume {
                key: name::fold(&name).into(),
                location,
                origin: Origin::Installed,
                text: None,
            };
            let installed: Vec<Volume> = installed.map(volume).collect();
            // A file that was installed before its name was bundled keeps the name.
            let is_taken = |name: &str| installed.iter().any(|volume| *volume.key == *name);
            let bundled = self.files.bundled().iter().map(|&(name, text)| {
                let key: Arc<str> = if is_taken(name) { displaced(name).into() } else { name.into() };
                let location = Location { key: key.clone(), name: format!("{key}.tbl") };
                Volume { key, location, origin: Origin::Bundled, text: Some(text) }
            });
            Vec::from_iter(bundled).into_iter().chain(installed).collect()
        })
    }

    pub fn volume(&self, folded: &str) -> Option<&Volume> {
        self.volumes().iter().find(|volume| *volume.key == *folded)
    }

    /// The key of the file that a bundled one means by `use name`.
    pub fn bundled_key(&self, name: &str) -> String {
        let is_taken = self.volume(name).is_some_and(|volume| volume.origin == Origin::Installed);
        if is_taken { displaced(name) } else { name.to_owned() }
    }

    pub fn read(&self, volume: &Volume) -> Fallible<String> {
        volume.text.map_or_else(|| self.files.read(&volume.location), |text| Ok(text.to_owned()))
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

    fn index(&self) -> &[DeclaredName] {
        let names_in = |(volume, file): (usize, &Volume)| {
            // One that cannot be read is reported when it is asked for by name.
            let of_installed = || outline::declared_names(&self.read(file).unwrap_or_default());
            let declared = file.text.map_or_else(of_installed, outline::declared_names);
            declared.into_iter().filter_map(move |(keyword, written)| {
                Some(DeclaredName { space: Space::of(keyword)?, folded: name::fold(&written), written, volume })
            })
        };
        self.index.get_or_init(|| self.volumes().iter().enumerate().flat_map(names_in).collect())
    }
}

fn displaced(name: &str) -> String {
    format!("bundled_{name}")
}
