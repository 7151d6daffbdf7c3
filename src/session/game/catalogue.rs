//! What is loaded, for listing, searching and showing.

use std::sync::Arc;

use serde::Serialize;

use super::Game;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::name::{self, fold};
use crate::odds::row_chances;
use crate::program::definition::{About, Callable, CallableKind};
use crate::program::table::{Table, one_line};
use crate::program::{Item, Module, Origin, Request, Space};
use crate::syntax::ast::Credits;

const MOST_ROWS_FOUND: usize = 20;

#[derive(Default, Serialize)]
pub struct Catalogue {
    /// Each table has the number of its rows.
    pub files: Vec<Listing<Option<usize>>>,
    /// The first rows that a search found, each after its table's name and its key.
    pub rows: Vec<(String, String)>,
    pub more_rows: usize,
    /// Why some bundled or installed files could not be loaded.
    pub troubles: Vec<Error>,
}

/// One file, and some of what it declares.
#[derive(Serialize)]
pub struct Listing<Rows> {
    pub credits: FileCredits,
    pub items: Vec<Description<Rows>>,
}

#[derive(Serialize)]
pub struct FileCredits {
    pub file: String,
    /// What comes before the dot in `treasure.trinket`.
    pub alias: String,
    pub origin: &'static str,
    pub title: Option<String>,
    pub author: Option<String>,
    pub source: Option<String>,
    pub license: Option<String>,
}

#[derive(Serialize)]
pub struct Description<Rows> {
    pub name: Arc<str>,
    pub kind: &'static str,
    /// For a table or a procedure, its name and parameters.
    pub usage: Option<String>,
    pub die: Option<String>,
    pub columns: Vec<String>,
    pub rows: Rows,
    pub help: String,
    /// For a `text` block or anything else, its declaration.
    pub code: Option<String>,
}

#[derive(Serialize)]
pub struct Row {
    pub key: String,
    pub from: Option<i64>,
    pub to: Option<i64>,
    pub text: String,
    pub cells: Vec<String>,
    /// Its chance, unless the table needs arguments.
    pub p: Option<f64>,
}

/// One declaration, and the file that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub module: &'a Module,
    pub item: Item,
    pub about: &'a About,
    pub callable: Option<&'a Callable>,
}

impl Declared<'_> {
    /// A `text` block is shown as it is written, and not as a table of one row.
    fn table(&self) -> Option<&Table> {
        self.callable.filter(|callable| callable.signature.kind != CallableKind::Text)?.table()
    }
}

impl Game {
    /// What the user's own files declare, or `with_library` all that is in reach.
    #[doc(hidden)]
    pub fn list(&self, with_library: bool) -> Catalogue {
        self.catalogue(with_library, |declared| with_library || declared.module.origin == Origin::User).1
    }

    /// What the file called `name` declares. With no name, all that is in reach.
    pub(in crate::session) fn list_file(&self, name: &str) -> Result<Catalogue, Error> {
        let is_named = |module: &Module| name.is_empty() || module.alias == fold(name) || module.location.name == name;
        let (game, catalogue) = self.catalogue(true, |declared| is_named(declared.module));
        let unknown = Diagnostic::new(format!("No file called `{name}` is loaded."))
            .help(format!("To search the tables, type `:find {name}`."));
        if game.modules().into_iter().any(is_named) { Ok(catalogue) } else { Err(unknown.into()) }
    }

    /// Whatever has `word` in its name, its help or its rows, if anything has.
    pub(in crate::session) fn search(&self, word: &str) -> Option<Catalogue> {
        let (folded, lower) = (fold(word), word.to_lowercase());
        let has_word = |text: &str| text.to_lowercase().contains(&lower);
        let (game, mut found) = self.catalogue(true, |Declared { about, .. }| {
            (!folded.is_empty() && fold(&about.name).contains(&folded)) || has_word(&about.help)
        });
        for declared in game.modules().into_iter().flat_map(|module| game.shown_in(module)) {
            let Some(table) = declared.callable.and_then(Callable::table) else { continue };
            let mut rows = (0..table.rows.len()).filter(|row| has_word(&table.written(*row)));
            let worded = |row| (format!("{} {}", declared.about.name, table.key(row)), one_line(&table.written(row)));
            found.rows.extend(rows.by_ref().take(MOST_ROWS_FOUND - found.rows.len()).map(worded));
            found.more_rows += rows.count();
        }
        (!found.files.is_empty() || !found.rows.is_empty()).then_some(found)
    }

    /// The thing called `name` in full, or all that is in the bundled file of that name, or with none in the first file.
    #[doc(hidden)]
    pub fn show(&self, name: &str) -> Result<Vec<Listing<Vec<Row>>>, Error> {
        let mut game = self.clone();
        let items = game.items_called(name)?;
        Ok(game.listings(items.into_iter().filter_map(|item| game.declared(item)), |declared| game.rows_of(declared)))
    }

    /// It is made on a copy, which is given too, so that looking leaves the campaign alone.
    fn catalogue(&self, with_library: bool, is_wanted: impl Fn(&Declared) -> bool) -> (Game, Catalogue) {
        let mut game = self.clone();
        let troubles = if with_library { game.load_library() } else { Vec::new() };
        let wanted = game.modules().into_iter().flat_map(|module| game.shown_in(module)).filter(is_wanted);
        let files = game.listings(wanted, |declared| declared.table().map(|table| table.rows.len()));
        (game, Catalogue { files, troubles, ..Catalogue::default() })
    }

    fn listings<'a, R>(
        &self,
        all: impl Iterator<Item = Declared<'a>>,
        rows: impl Fn(&Declared) -> R,
    ) -> Vec<Listing<R>> {
        let description = |declared @ Declared { module, item, about, callable }: &Declared| Description {
            name: about.name.clone(),
            kind: self.program.noun(*item),
            usage: callable.map(Callable::usage),
            die: declared.table().and_then(Table::numbered).map(|numbered| numbered.written.clone()),
            columns: declared.table().map(|table| table.form.headings.clone()).unwrap_or_default(),
            rows: rows(declared),
            help: about.help.clone(),
            code: callable
                .is_none_or(|callable| callable.signature.kind == CallableKind::Text)
                .then(|| module.source.words(about.span).into_owned()),
        };
        let listing = |own: &[Declared]| Listing {
            credits: credits(own[0].module),
            items: own.iter().map(description).collect(),
        };
        Vec::from_iter(all).chunk_by(|one, other| one.module.key == other.module.key).map(listing).collect()
    }

    fn rows_of(&self, declared: &Declared) -> Vec<Row> {
        let (Item::Callable(id), Some(table)) = (declared.item, declared.table()) else { return Vec::new() };
        let chances = row_chances(&self.program, &self.world, id).unwrap_or_default();
        let row = |row: usize| Row {
            key: table.key(row),
            from: table.extent(row).lower_end(),
            to: table.extent(row).upper_end(),
            text: one_line(&table.written(row)),
            cells: table.cells_of(row).iter().map(|cell| one_line(&table.source.words(cell.span()))).collect(),
            p: chances.get(row).copied(),
        };
        (0..table.rows.len()).map(row).collect()
    }

    /// Loads every bundled and installed file, and gives the errors of any that cannot be.
    pub(crate) fn load_library(&mut self) -> Vec<Error> {
        let keys = self.program.library.volumes().iter().map(|volume| &volume.key);
        let unloaded = keys.filter(|key| !self.program.modules.contains_key(*key));
        let requests: Vec<Request> = unloaded.map(|key| Request::Library(key.to_string())).collect();
        if self.request(requests.clone()).is_ok() {
            return Vec::new();
        }
        requests.into_iter().filter_map(|request| self.request(vec![request]).err()).collect()
    }

    /// Every loaded file, the user's own first.
    pub(crate) fn modules(&self) -> Vec<&Module> {
        let mut modules: Vec<&Module> = self.program.modules.values().map(|module| &**module).collect();
        modules.sort_by_key(|module| (module.origin, (module.origin > Origin::User).then_some(&module.key)));
        modules
    }

    /// What a file declares, in order, but for what is hidden.
    pub(crate) fn shown_in<'a>(&'a self, module: &'a Module) -> impl Iterator<Item = Declared<'a>> {
        let declared = move |&item| Some(Declared { module, ..self.declared(item)? });
        module.items.values().filter_map(declared).filter(|declared| !declared.about.is_hidden)
    }

    pub(super) fn declared(&self, item: Item) -> Option<Declared<'_>> {
        let callable = item.callable().and_then(|id| self.program.callables.get(id));
        let about = self.program.about(item)?;
        Some(Declared { module: self.program.module_of(item)?, item, about, callable })
    }

    pub(super) fn items_called(&mut self, name: &str) -> Result<Vec<Item>, Error> {
        let file = match (!name.is_empty()).then(|| self.find(name)) {
            None => Some(self.first_file()?),
            Some(Ok(item)) => return Ok(vec![item]),
            Some(Err(unknown)) if self.program.library.volume(&fold(name)).is_none() => return Err(unknown),
            Some(Err(_)) => {
                self.request(vec![Request::Library(fold(name))])?;
                self.program.modules.get(fold(name).as_str()).map(Arc::as_ref)
            }
        };
        Ok(file.into_iter().flat_map(|module| self.shown_in(module)).map(|declared| declared.item).collect())
    }

    /// The table, procedure, variable, effect or stat that `name` means at the prompt.
    pub(in crate::session) fn find(&mut self, name: &str) -> Result<Item, Error> {
        const SPACES: [Space; 2] = [Space::Value, Space::Trait];
        for space in SPACES {
            if let Some(item) = self.program.look_up(space, name, |_| true)? {
                return Ok(item);
            }
        }
        let own = self.modules().into_iter().flat_map(|module| self.shown_in(module)).map(|it| &*it.about.name);
        let names = own.chain(SPACES.into_iter().flat_map(|space| self.program.library.names(space)));
        let mistake = Diagnostic::new(format!("Nothing is called `{name}`."))
            .help("`tumble list` shows every table and procedure.");
        Err(mistake.maybe_help(name::did_you_mean(name, names)).into())
    }
}

fn credits(module: &Module) -> FileCredits {
    let origin = match module.origin {
        Origin::Prompt => "typed",
        Origin::User => "file",
        Origin::Installed => "installed",
        Origin::Bundled => "bundled",
    };
    let (file, alias) = (module.location.name.clone(), module.alias.clone());
    let Credits { title, author, source, license } = module.credits.clone();
    FileCredits { file, alias, origin, title, author, source, license }
}
