//! Loaded files, with their names resolved to numbers and their mistakes found.

mod advice;
pub mod builtin;
mod collections;
mod command;
mod declare;
pub mod definition;
mod files;
mod id;
pub mod joining;
mod library;
mod link;
mod lint;
pub mod numbering;
mod opening;
mod pack;
mod registry;
mod resolve;
mod scope;
pub mod table;
pub mod tree;
pub mod walk;
mod wants;

use std::sync::Arc;

pub use collections::{Map, Set, reachable};
pub use command::{Called, Command, Company, Prompt};
pub use files::{Files, Location, Memory};
pub use id::{Id, IdMap};
pub use library::{Library, Volume};
pub use link::Request;
pub use registry::Registry;
pub use resolve::notes::Notes;

use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::name::fold;
use crate::source::{FileId, Source};
use crate::syntax::ast::Credits;
use crate::syntax::outline::Keyword;
use crate::syntax::tree::Tree;
use builtin::{Builtin, Builtins};
use definition::{About, Callable, Effect, Setting, Test};

pub type CallableId = Id<Callable>;
pub type EffectId = Id<Effect>;
pub type VariableId = Id<Variable>;
pub type StatId = Id<Stat>;

#[derive(Debug)]
pub struct Variable(pub Setting);

/// Files that declare the same stat mean the same one, and each gives it a default.
#[derive(Debug)]
pub struct Stat {
    /// At least one: the prompt's, then those of the user's files, then the bundled, then the installed.
    pub declarations: Vec<Arc<Setting>>,
}

impl Stat {
    pub fn nearest(&self) -> &Setting {
        &self.declarations[0]
    }

    pub fn in_file(&self, file: FileId) -> Option<&Setting> {
        self.declarations.iter().find(|setting| setting.about.span.file == file).map(|setting| &**setting)
    }
}

/// The key under which whatever is typed at the prompt is kept. No file can have it.
pub const PROMPT_KEY: &str = "(prompt)";

#[derive(Clone)]
pub struct Program {
    pub library: Arc<Library>,
    pub builtins: Builtins,
    /// By key. A file's position here is its `FileId`.
    pub modules: Map<Arc<str>, Arc<Module>>,
    /// The files that the user asked for, in order.
    pub roots: Vec<FileId>,
    /// The keys of the files that are here only because a campaign had them. At the prompt their names give way.
    pub remembered: Set<Arc<str>>,
    pub callables: Registry<Callable>,
    pub variables: Registry<Variable>,
    pub stats: Registry<Stat>,
    pub effects: Registry<Effect>,
    /// Whether each file keeps its tree, which spares an editor reading it again.
    pub keeps_trees: bool,
    /// The folded name of every column of every table.
    columns: Set<String>,
}

/// One file.
#[derive(Clone, Debug)]
pub struct Module {
    pub source: Arc<Source>,
    tree: Option<Arc<Tree>>,
    pub key: Arc<str>,
    pub location: Location,
    /// What comes before the dot in `treasure.trinket`.
    pub alias: String,
    pub origin: Origin,
    pub credits: Credits,
    pub uses: Vec<FileId>,
    /// What it declares, in order, by folded name.
    pub items: Map<(Space, String), Item>,
    pub has_stats: bool,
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
            _ => None,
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

impl Item {
    pub fn callable(self) -> Option<CallableId> {
        if let Item::Callable(id) = self { Some(id) } else { None }
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Item::Callable(_))
    }

    pub fn space(self) -> Space {
        if matches!(self, Item::Callable(_) | Item::Variable(_)) { Space::Value } else { Space::Trait }
    }
}

impl Program {
    pub fn new(files: Arc<dyn Files>, builtins: Builtins) -> Program {
        Program {
            library: Arc::new(Library::new(files)),
            builtins,
            modules: Map::default(),
            roots: Vec::new(),
            remembered: Set::default(),
            callables: Registry::default(),
            variables: Registry::default(),
            stats: Registry::default(),
            effects: Registry::default(),
            keeps_trees: false,
            columns: Set::default(),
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
            ..Program::new(files, self.builtins)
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

    /// The keys of the files that give defaults to a creature made by `entered`, nearest first: the user's own, and the
    /// installed files that they use. Any other installed file has a say only while its own code runs.
    pub fn files_with_stats(&self, entered: impl Iterator<Item = FileId>) -> Vec<Arc<str>> {
        let has_a_say =
            |module: &&Module| matches!(module.origin, Origin::User | Origin::Installed) && module.has_stats;
        let mut modules: Vec<&Module> = self.with_all_used(entered).filter(has_a_say).collect();
        modules.sort_by_key(|module| (module.origin, module.id()));
        modules.into_iter().map(|module| module.key.clone()).collect()
    }

    /// These files and all that they use, nearest first.
    pub fn with_all_used(&self, files: impl IntoIterator<Item = FileId>) -> impl Iterator<Item = &Module> {
        let reached =
            reachable(files, |file, reached| reached.extend(self.module(file).iter().flat_map(|it| &it.uses)));
        reached.into_iter().filter_map(|file| self.module(file))
    }

    /// The effects in a file that drain a stat, in the order declared.
    pub fn drains_in(&self, file: FileId, stat: StatId) -> impl Iterator<Item = EffectId> {
        let items = self.module(file).into_iter().flat_map(|module| module.items.values());
        let effects = items.filter_map(|item| if let Item::Effect(id) = item { Some(*id) } else { None });
        effects.filter(move |&id| self.effects.get(id).is_some_and(|effect| effect.drains.contains(&stat)))
    }

    /// The prompt, and the files that the user asked for.
    pub fn own_files(&self) -> impl Iterator<Item = FileId> {
        self.roots.iter().copied().chain(self.prompt_parts())
    }

    /// The files that the prompt's declarations are loaded as.
    pub fn prompt_parts(&self) -> impl Iterator<Item = FileId> {
        self.modules.values().filter(|module| module.origin == Origin::Prompt).map(|module| module.id())
    }

    pub fn builtin(&self, folded: &str) -> Option<&'static Builtin> {
        self.builtins.iter().find(|builtin| builtin.is(folded))
    }

    pub fn table(&self, id: CallableId) -> Option<&table::Table> {
        self.callables.get(id)?.table()
    }

    /// Unlike [`Program::table`], it can be asked before the table's rows are resolved.
    pub fn is_table(&self, id: CallableId) -> bool {
        self.callables.get(id).is_some_and(|callable| !callable.is_procedure())
    }

    /// The files that the user named, and those that they use by path.
    pub fn user_modules(&self) -> impl Iterator<Item = &Arc<Module>> {
        self.modules.values().filter(|module| module.origin == Origin::User)
    }

    /// The file that declares it.
    pub fn module_of(&self, item: Item) -> Option<&Module> {
        self.module(self.about(item)?.span.file)
    }

    pub fn about(&self, item: Item) -> Option<&About> {
        match item {
            Item::Callable(id) => self.callables.get(id).map(|callable| &callable.about),
            Item::Variable(id) => self.variables.get(id).map(|variable| &variable.0.about),
            Item::Stat(id) => self.stats.get(id).map(|stat| &stat.nearest().about),
            Item::Effect(id) => self.effects.get(id).map(|effect| &effect.about),
        }
    }

    /// As it was written. A variable made at the prompt has only its folded name.
    pub fn name(&self, item: Item) -> &str {
        match (self.about(item), item) {
            (Some(about), _) => &about.name,
            (None, Item::Variable(id)) if let Some(identity) = self.variables.identity(id) => &identity.name,
            _ => "",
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

    pub fn tree(&self) -> Arc<Tree> {
        self.tree.clone().unwrap_or_else(|| Arc::new(Tree::of_file(&self.source)))
    }

    /// What can stand before the dot in `loot.Gem`: `loot`, and to tell it from another of that name, `caves_loot` or
    /// `north_caves_loot` for north/caves/loot.tbl.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let mut folders = self.location.name.rsplit(['/', '\\']).skip(1).filter(|folder| !folder.starts_with('.'));
        std::iter::successors(Some(self.alias.clone()), move |name| Some(fold(&format!("{} {name}", folders.next()?))))
    }

    /// What follows `use` for it, in the file called `user`.
    pub fn path_from(&self, user: &str) -> String {
        let [own, user] = [&*self.location.name, user].map(|path| path.split(['/', '\\']).collect::<Vec<_>>());
        let shared = own.iter().zip(&user[..user.len() - 1]).take_while(|(one, other)| one == other).count();
        "../".repeat(user.len() - 1 - shared) + &own[shared..].join("/")
    }

    pub fn is_called(&self, name: &str) -> bool {
        let folded = fold(name);
        folded.ends_with(&self.alias) && self.names().any(|own| own == folded)
    }

    pub fn item(&self, space: Space, folded: &str) -> Option<Item> {
        self.items.get(&(space, folded.to_owned())).copied()
    }

    /// Its tables and procedures, in order.
    pub fn callables(&self) -> impl Iterator<Item = CallableId> {
        self.items.values().filter_map(|item| item.callable())
    }
}
