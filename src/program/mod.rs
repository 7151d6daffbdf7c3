//! Loaded files, with their names resolved to numbers and their mistakes found.

mod advice;
pub mod builtin;
mod bundled;
pub mod cells;
mod command;
mod declare;
pub mod definition;
mod files;
mod library;
mod link;
#[cfg(feature = "cli")]
mod lint;
mod numbering;
#[cfg(feature = "cli")]
mod pack;
pub mod padded;
mod prose;
mod registry;
mod resolve;
mod scope;
pub mod table;
pub mod tree;
pub mod walk;

use std::sync::Arc;

pub use command::{Command, Namesake, Prompt};
pub use files::{Files, Location, Memory};
pub use library::Library;
#[cfg(feature = "cli")]
pub use library::Volume;
pub use link::Request;
pub use registry::{Id, Map, Registry};

use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::source::{FileId, Source};
use crate::syntax::ast::Credits;
use crate::syntax::outline::Keyword;
use definition::{About, Callable, Effect, Setting, Test};

pub type CallableId = Id<Callable>;
pub type EffectId = Id<Effect>;
pub type VariableId = Id<Variable>;
pub type StatId = Id<Stat>;

#[derive(Debug)]
pub struct Variable(pub Setting);

#[derive(Debug)]
pub struct Stat(pub Setting);

/// The key under which whatever is typed at the prompt is kept. No file can have it.
pub const PROMPT_KEY: &str = "(prompt)";

#[derive(Clone)]
pub struct Program {
    pub library: Arc<Library>,
    /// By key. A file's position here is its `FileId`.
    pub modules: Map<Arc<str>, Arc<Module>>,
    /// The files that the user asked for, in order.
    pub roots: Vec<FileId>,
    /// The keys of the files that are here only because a campaign had them. At the prompt their names give way.
    pub remembered: Map<Arc<str>, ()>,
    pub callables: Registry<Callable>,
    pub variables: Registry<Variable>,
    pub stats: Registry<Stat>,
    pub effects: Registry<Effect>,
    /// The folded name of every column of every table.
    columns: Map<String, ()>,
}

/// One file.
#[derive(Clone, Debug)]
pub struct Module {
    pub source: Arc<Source>,
    pub key: Arc<str>,
    pub location: Location,
    /// What comes before the dot in `treasure.trinket`.
    pub alias: String,
    pub origin: Origin,
    pub credits: Credits,
    pub uses: Vec<FileId>,
    /// What it declares, in order, by folded name.
    pub items: Map<(Space, String), Item>,
    pub tests: Arc<Vec<Test>>,
}

/// Where a file came from. An earlier one shadows a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Prompt,
    User,
    Installed,
    Bundled,
}

/// Names in different spaces never clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Tables, procedures and variables: whatever a bare name can mean.
    Value,
    /// Stats and effects: whatever can follow `who.`.
    Trait,
}

impl Space {
    pub fn of(keyword: Keyword) -> Option<Space> {
        match keyword {
            Keyword::Table | Keyword::Procedure | Keyword::Variable => Some(Space::Value),
            Keyword::Stat | Keyword::Effect => Some(Space::Trait),
            Keyword::Test => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Callable(CallableId),
    Variable(VariableId),
    Stat(StatId),
    Effect(EffectId),
}

impl Program {
    pub fn new(files: Arc<dyn Files>) -> Program {
        Program {
            library: Arc::new(Library::new(files)),
            modules: Map::default(),
            roots: Vec::new(),
            remembered: Map::default(),
            callables: Registry::default(),
            variables: Registry::default(),
            stats: Registry::default(),
            effects: Registry::default(),
            columns: Map::default(),
        }
    }

    /// A program with no files, that gives every name the number it has in this one.
    pub fn emptied(&self, files: Arc<dyn Files>) -> Program {
        Program {
            remembered: self.remembered.clone(),
            callables: self.callables.emptied(),
            variables: self.variables.emptied(),
            stats: self.stats.emptied(),
            effects: self.effects.emptied(),
            ..Program::new(files)
        }
    }

    pub fn module(&self, file: FileId) -> Option<&Module> {
        self.modules.get_index(file.0 as usize).map(|(_, module)| &**module)
    }

    /// The files that the user asked for, and after them those that a campaign remembers.
    pub fn root_modules(&self) -> Vec<&Module> {
        let mut roots: Vec<&Module> = self.roots.iter().filter_map(|&file| self.module(file)).collect();
        roots.sort_by_key(|module| self.remembered.get_index_of(&module.key));
        roots
    }

    pub fn table(&self, id: CallableId) -> Option<&table::Table> {
        self.callables.get(id)?.table()
    }

    pub fn about(&self, item: Item) -> Option<&About> {
        match item {
            Item::Callable(id) => self.callables.get(id).map(|callable| &callable.about),
            Item::Variable(id) => self.variables.get(id).map(|variable| &variable.0.about),
            Item::Stat(id) => self.stats.get(id).map(|stat| &stat.0.about),
            Item::Effect(id) => self.effects.get(id).map(|effect| &effect.about),
        }
    }

    /// What a message calls this kind of thing.
    pub fn noun(&self, item: Item) -> &'static str {
        match item {
            Item::Callable(id) => self.callables.get(id).map_or("table", |callable| callable.signature.kind.noun()),
            Item::Variable(_) => "variable",
            Item::Stat(_) => "stat",
            Item::Effect(_) => "effect",
        }
    }

    /// Places diagnostics in this program's files, and in `command`.
    pub fn error(&self, diagnostics: Vec<Diagnostic>, command: Option<&Source>) -> Error {
        Error::new(diagnostics, |file| self.module(file).map(|module| &*module.source).or(command))
    }
}

impl Module {
    pub fn id(&self) -> FileId {
        self.source.id
    }

    pub fn item(&self, space: Space, folded: &str) -> Option<Item> {
        self.items.get(&(space, folded.to_owned())).copied()
    }

    /// Its tables and procedures, in order.
    pub fn callables(&self) -> impl Iterator<Item = CallableId> {
        self.items.values().filter_map(|item| if let Item::Callable(id) = item { Some(*id) } else { None })
    }
}
