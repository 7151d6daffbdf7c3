//! Finds what is loaded, for listing and showing.

use std::sync::Arc;

use super::Game;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::name::{self, fold};
use crate::program::definition::About;
use crate::program::{Command, Item, Module, Origin, Request, Space};

/// One declaration, and the file that it is in.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub module: &'a Module,
    pub item: Item,
    pub about: &'a About,
}

impl Game {
    /// Loads every bundled and installed file, and gives the errors of any that cannot be.
    pub(crate) fn load_library(&mut self) -> Vec<Error> {
        let library = self.program.library.clone();
        let request = |key: &Arc<str>| Request::Library(key.to_string());
        let keys = library.volumes().iter().map(|volume| &volume.key);
        let unloaded: Vec<Request> = keys.filter(|key| !self.program.modules.contains_key(*key)).map(request).collect();
        if self.request(unloaded.clone()).is_ok() {
            return Vec::new();
        }
        unloaded.into_iter().filter_map(|request| self.request(vec![request]).err()).collect()
    }

    /// Every loaded file, the user's own first.
    pub(crate) fn modules(&self) -> Vec<&Module> {
        let mut modules: Vec<&Module> = self.program.modules.values().map(|module| &**module).collect();
        modules.sort_by_key(|module| (module.origin, (module.origin > Origin::User).then_some(&module.key)));
        modules
    }

    /// What a file declares, in order, but for what is hidden.
    pub(crate) fn entries<'a>(&'a self, module: &'a Module) -> impl Iterator<Item = Entry<'a>> {
        let entry = move |&item| Some(Entry { module, item, about: self.program.about(item)? });
        module.items.values().filter_map(entry).filter(|entry| !entry.about.is_hidden)
    }

    pub(crate) fn entry(&self, item: Item) -> Option<Entry<'_>> {
        let about = self.program.about(item)?;
        Some(Entry { module: self.program.module(about.span.file)?, item, about })
    }

    /// The table, procedure, variable, effect or stat that `name` means at the prompt.
    pub(crate) fn find(&mut self, name: &str) -> Result<Item, Error> {
        for space in [Space::Value, Space::Trait] {
            if let Some(item) = self.program.look_up(space, name, |_| true)? {
                return Ok(item);
            }
        }
        let own = self.modules().into_iter().flat_map(|module| self.entries(module)).map(|entry| &*entry.about.name);
        let names =
            own.chain([Space::Value, Space::Trait].into_iter().flat_map(|space| self.program.library.names(space)));
        let mistake = Diagnostic::new(format!("Nothing is called `{name}`."))
            .help("`tumble list` shows every table and procedure.");
        Err(mistake.maybe_help(name::did_you_mean(name, names)).into())
    }

    /// The bundled or installed file called `name`, loaded.
    pub(crate) fn library_file(&mut self, name: &str) -> Result<Option<&Module>, Error> {
        let key = fold(name);
        if self.program.library.volume(&key).is_some() {
            self.request(vec![Request::Library(key.clone())])?;
        }
        Ok(self.program.modules.get(key.as_str()).map(|module| &**module))
    }

    /// The command that rolls the first table of the first file loaded, or with no table runs its first procedure.
    pub(crate) fn first_table(&self) -> Result<Command, Error> {
        let module = self.program.roots.first().and_then(|&file| self.program.module(file));
        self.program.first_table(module.ok_or_else(|| Diagnostic::new("No file has been loaded."))?)
    }
}
