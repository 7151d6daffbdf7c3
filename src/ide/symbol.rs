//! Says what each kind of name is.

use std::ops::Range;

use super::probe::Probe;
use crate::name::fold;
use crate::program::builtin::Builtin;
use crate::program::definition::Callable;
use crate::program::tree::{Given, Role};
use crate::program::{Item, Module, Origin};
use crate::source::{self, Span};
use crate::syntax::Keyword;

/// Something that can be named.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Symbol {
    /// What to type for it.
    pub text: String,
    /// What sort of thing it is.
    pub kind: SymbolKind,
    /// One short line, such as `light_torch(tries = 3)` or `stat speed = 30`.
    pub detail: String,
    /// What it is for. For a declaration, that is the comment above it.
    pub help: String,
    /// Where it is declared, if it is.
    pub definition: Option<Definition>,
}

/// The sorts of [`Symbol`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each is the language's own word")]
pub enum SymbolKind {
    Table,
    Procedure,
    Variable,
    Local,
    Argument,
    Column,
    Stat,
    Effect,
    Creature,
    Builtin,
    Keyword,
    Dice,
    File,
}

/// Where a name is declared.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Definition {
    /// The file's name.
    pub file: String,
    /// The bytes of the name there.
    pub range: Range<usize>,
    /// Whether the file is bundled or installed, and so not one of those that were given.
    pub is_in_library: bool,
}

impl Symbol {
    pub(super) fn new(kind: SymbolKind, text: impl Into<String>, detail: impl Into<String>, help: &str) -> Symbol {
        Symbol { text: text.into(), kind, detail: detail.into(), help: help.to_owned(), definition: None }
    }

    pub(super) fn keyword(keyword: Keyword) -> Symbol {
        let word = keyword.spelling();
        Symbol::new(SymbolKind::Keyword, word, keyword.example().unwrap_or(word), keyword.help())
    }

    pub(super) fn builtin(builtin: &Builtin) -> Symbol {
        Symbol::new(SymbolKind::Builtin, format!("{}(", builtin.name()), builtin.usage, builtin.help)
    }

    pub(super) fn file(text: impl Into<String>, module: &Module) -> Symbol {
        let title = module.credits.title.as_deref().unwrap_or_default();
        let definition = Some(Definition::at(module, 0..0));
        Symbol { definition, ..Symbol::new(SymbolKind::File, text, &module.location.name, title) }
    }

    pub(super) fn given((name, given): (&str, Given)) -> Symbol {
        let (kind, help) = match given {
            Given::Actor | Given::Creature(_) => (SymbolKind::Creature, "Who is acting. In an effect, who bears it."),
            Given::Target => (SymbolKind::Creature, "Who the roll is against."),
            Given::Creatures => (SymbolKind::Creature, "Every creature in the campaign."),
            Given::World => (SymbolKind::Creature, "The bearer of effects that belong to the whole campaign."),
            Given::LastResult => (SymbolKind::Builtin, "The words of the last command that rolled on a table."),
            Given::Now => (SymbolKind::Builtin, "The time since the campaign began."),
            Given::RoundLength => (SymbolKind::Builtin, "How long a round lasts."),
            Given::Times => (SymbolKind::Builtin, "The `times:` in force, or 1."),
        };
        Symbol::new(kind, name, name, help)
    }

    /// Its own parameters, and then the arguments that any call may have.
    pub(super) fn arguments(callable: &Callable) -> impl Iterator<Item = Symbol> {
        let own =
            callable.signature.parameters.iter().enumerate().map(|(slot, own)| (&*own.name, Role::Parameter(slot)));
        let common =
            Role::NAMED.into_iter().filter(|(_, role)| !(callable.is_procedure() && role.is_for_tables_only()));
        own.chain(common).map(|(name, role)| {
            let (detail, help) = match role {
                Role::Parameter(_) => (&*callable.usage(), &*callable.about.help),
                Role::On => ("on: 17", "Looks up the row for a total, with no roll."),
                Role::Roll => ("roll: 9", "What the table's dice showed."),
                Role::Plus => ("plus: 2", "Adds to the roll."),
                Role::By => ("by: self", "Who is acting."),
                Role::Against => ("against: target", "Who it is against."),
                Role::Times => ("times: 2", "Multiplies the amount and duration of every effect applied."),
                Role::Count => ("count: 3", "Does it several times, and gives a list."),
                Role::Unique => ("unique: yes", Keyword::Unique.help()),
            };
            Symbol::new(SymbolKind::Argument, format!("{name}: "), detail, help)
        })
    }
}

impl Definition {
    fn at(module: &Module, range: Range<usize>) -> Definition {
        Definition { file: module.location.name.clone(), range, is_in_library: module.origin > Origin::User }
    }
}

impl Probe<'_> {
    pub fn callable(&self, item: Item) -> Option<&Callable> {
        self.program.callables.get(item.callable()?)
    }

    /// Its text is its name as code spells it.
    pub fn item(&self, item: Item) -> Symbol {
        let (name, about) = (fold(self.program.name(item)), self.program.about(item));
        let first_line = |span: Span| Some(source::first_line(self.program.module(span.file)?.source.slice(span)));
        let detail = match self.callable(item) {
            Some(callable) => callable.usage(),
            None => about.and_then(|about| first_line(about.span)).unwrap_or(&name).to_owned(),
        };
        let kind = match item {
            Item::Callable(id) if self.program.table(id).is_some() => SymbolKind::Table,
            Item::Callable(_) => SymbolKind::Procedure,
            Item::Variable(_) => SymbolKind::Variable,
            Item::Stat(_) => SymbolKind::Stat,
            Item::Effect(_) => SymbolKind::Effect,
        };
        let at = |span: Span| Some(Definition::at(self.program.module(span.file)?, span.range()));
        let definition = about.and_then(|about| at(about.name_span));
        Symbol { definition, ..Symbol::new(kind, name, detail, about.map_or("", |about| &about.help)) }
    }

    /// The locals in sight, nearest first.
    pub fn locals(&self) -> impl Iterator<Item = Symbol> {
        let typable = self.notes.locals_in_sight.iter().filter(|(name, _)| !name.contains('.'));
        typable.map(|(name, note)| self.local(name, *note))
    }

    /// `note` is its place in the notes, if its name was written.
    pub fn local(&self, name: &str, note: Option<usize>) -> Symbol {
        let note = note.and_then(|note| self.notes.locals.get(note));
        let noun = if note.is_some_and(|note| note.is_parameter) { "parameter" } else { "local" };
        let definition = note.and_then(|note| {
            Some(Definition::at(self.program.module(note.name.span.file)?, self.in_whole(note.name.span)))
        });
        Symbol { definition, ..Symbol::new(SymbolKind::Local, name, format!("{noun} {name}"), "") }
    }
}
