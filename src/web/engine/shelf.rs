//! The files that a page carries.

use std::sync::Arc;

use serde::Deserialize;

use crate::diagnostic::Fallible;
use crate::error::Error;
use crate::session::{Buttons, Files, Game, Location, Memory};

/// Every text is given as a name and its content.
#[derive(Deserialize)]
pub struct Shelf {
    /// The first is loaded, and may use the others.
    files: Vec<(String, String)>,
    /// The bundled files that those use. The engine has none of its own, so that a page carries only what it needs.
    library: Vec<(String, String)>,
    /// The tables and procedures that have buttons, as they would be named at the prompt.
    names: Vec<String>,
}

impl Shelf {
    pub fn open(self) -> Result<Buttons, Error> {
        let memory = Memory::of(self.files.iter().map(|(name, text)| (&**name, &**text)));
        let first = self.files.into_iter().take(1).map(|(name, _)| name).collect();
        Buttons::new(Game::loading(Arc::new(Carried { memory, library: self.library }), first, 0)?, self.names)
    }
}

struct Carried {
    memory: Arc<Memory>,
    library: Vec<(String, String)>,
}

impl Files for Carried {
    fn locate(&self, path: &str, from: Option<&Location>) -> Fallible<Location> {
        self.memory.locate(path, from)
    }

    fn read(&self, location: &Location) -> Fallible<String> {
        let volume = self.library.iter().find(|(name, _)| **name == *location.key);
        volume.map_or_else(|| self.memory.read(location), |(_, text)| Ok(text.clone()))
    }

    fn bundled(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn installed(&self) -> Vec<(String, Location)> {
        let location = |name: &str| Location { key: name.into(), name: format!("{name}.tbl") };
        self.library.iter().map(|(name, _)| (name.clone(), location(name))).collect()
    }
}
