//! What goes on a page: a file that needs no other, and its tables and procedures in words.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::convert::export::plain::Exporter;
use crate::convert::export::table::{Piece, Table, paragraphs};
use crate::error::Error;
use crate::name::fold;
use crate::program::definition::{Callable, CallableKind, Parameter};
use crate::program::table::Draw;
use crate::program::tree::Weighting;
use crate::program::{CallableId, Item, Memory, Module, Origin, Program, Request, Set, Space};
use crate::syntax::ast::Credits;
use crate::world::World;

pub struct Sheet {
    pub(super) title: String,
    /// Those of the file, and then of all that it uses.
    pub(super) credits: Vec<Credits>,
    pub(super) entries: Vec<Rollable>,
    /// The name and help of each of the file's effects that has help, and is not hidden.
    pub(super) effects: Vec<(String, String)>,
    /// Its name, with no folder, and its text.
    pub(super) file: (String, String),
    /// The bundled files that it uses.
    pub(super) library: Vec<(String, String)>,
}

/// A table or a procedure.
pub(super) struct Rollable {
    /// What it is called at the prompt.
    pub name: String,
    pub title: String,
    pub kind: CallableKind,
    pub help: Vec<String>,
    pub parameters: Vec<Parameter>,
    pub table: Option<Table>,
    /// Whether its rows are keyed by the total of a roll, to which a modifier can be added.
    pub is_numbered: bool,
    /// Whether its rows' chances are the same at every roll.
    pub has_fixed_chances: bool,
}

impl Sheet {
    /// A sheet of `wanted`, which are in `module`, and of every table that they roll on. `text` is that file, packed.
    pub fn of(original: &Program, module: &Module, wanted: &[CallableId], text: String) -> Result<Sheet, Error> {
        let stem = Path::new(&module.location.name).file_stem().unwrap_or_default().to_string_lossy();
        let file = (format!("{}.tbl", stem.replace('\\', "-")), text);

        // Loaded again as the browser will load it, so that names and rows are the ones that it will report.
        let files = Memory::of([(&*file.0, &*file.1)]);
        let program = Program::new(files, crate::eval::builtins()).with(&[Request::Path(file.0.clone())])?;
        // A bundled file that is used in its turn is loaded twice. Its tables must show only once.
        let bundled_twin = program.modules.get(&module.key).map(|twin| &**twin);
        let root = bundled_twin.or(program.root_modules().pop());
        let namesake = |&id| root?.item(Space::Value, &fold(&original.callables.get(id)?.about.name))?.callable();
        let entries = entries(&program, &wanted.iter().filter_map(namesake).collect::<Vec<_>>());
        let title = module.credits.title.clone().or_else(|| Some(entries.first()?.title.clone()));
        let bundled = program.modules.values().filter(|module| module.origin == Origin::Bundled);
        Ok(Sheet {
            title: title.unwrap_or_default(),
            credits: original.with_all_used([module.id()]).map(|module| module.credits.clone()).collect(),
            entries,
            effects: effects(original, module),
            library: bundled.map(|module| (module.key.to_string(), module.source.text.clone())).collect(),
            file,
        })
    }
}

fn entries(program: &Program, wanted: &[CallableId]) -> Vec<Rollable> {
    let (ids, document) = Exporter { program, world: &World::default() }.plain_tables(wanted);
    let mut tables: HashMap<CallableId, Table> = ids.iter().copied().zip(document.tables).collect();
    let is_hidden = |id: &CallableId| program.callables.get(*id).is_some_and(|callable| callable.about.is_hidden);
    let hidden: HashSet<Arc<str>> = tables.extract_if(|id, _| is_hidden(id)).map(|(_, table)| table.name).collect();
    // A hidden table has no place on the page to link to.
    for piece in tables.values_mut().flat_map(|table| &mut table.rows).flat_map(|row| &mut row.cells).flatten() {
        if let Piece::Link(name) = piece
            && hidden.contains(name)
        {
            *piece = Piece::Blank(name.to_string());
        }
    }
    let shown: Set<CallableId> = wanted.iter().chain(&ids).filter(|id| !is_hidden(id)).copied().collect();
    let entry = |id| {
        let callable = program.callables.get(id)?;
        let module = program.module(callable.about.span.file)?;
        Some(Rollable::new(callable, module, tables.remove(&id)))
    };
    shown.into_iter().filter_map(entry).collect()
}

impl Rollable {
    fn new(callable: &Callable, module: &Module, table: Option<Table>) -> Rollable {
        let (name, kind) = (&callable.about.name, callable.signature.kind);
        let draw = callable.table().map(|table| &table.draw);
        Rollable {
            name: if module.origin == Origin::User {
                name.to_string()
            } else {
                format!("{}.{}", module.alias, fold(name))
            },
            title: table.as_ref().map_or_else(|| heading(name), |table| table.name.to_string()),
            kind,
            help: paragraphs(&callable.about.help).collect(),
            parameters: callable.signature.parameters.clone(),
            table: table.filter(|table| !table.is_text),
            is_numbered: matches!(draw, Some(Draw::Numbered(_))),
            has_fixed_chances: match draw {
                _ if kind == CallableKind::Deck => false,
                Some(Draw::Numbered(numbered)) => numbered.roll.as_formula().is_some(),
                Some(Draw::Even | Draw::Weighted(Weighting::Fixed(_))) => true,
                Some(Draw::Weighted(_)) | None => false,
            },
        }
    }
}

/// `light_torch` as "Light torch".
pub(super) fn heading(name: &str) -> String {
    crate::eval::reworded(&name.replace('_', " "), crate::eval::sentence)
}

fn effects(program: &Program, module: &Module) -> Vec<(String, String)> {
    let effects = module.items.values().filter_map(|item| match item {
        Item::Effect(id) => program.effects.get(*id),
        _ => None,
    });
    let told = effects.filter(|effect| !effect.about.is_hidden && !effect.about.help.is_empty());
    told.map(|effect| (heading(&effect.about.name), effect.about.help.replace('\n', " "))).collect()
}
