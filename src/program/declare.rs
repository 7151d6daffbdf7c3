//! The first pass over new files: give every declaration a number and an outline.

use std::sync::Arc;

use super::definition::{About, Body, Callable, CallableKind, Effect, Holds, Parameter, Setting, Signature};
use super::tree::Role;
use super::{Item, Map, Origin, Program, Space, Stat, StatId, Variable};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::name::fold;
use crate::source::{FileId, Source, Span};
use crate::syntax::ast::{self, Declaration, DeclarationKind, Node, NodeKind};

/// A file's declarations, each with its number. A test has none, and nor has a name declared twice.
pub type Declared = Vec<(Declaration, Option<Item>)>;

impl Program {
    pub(super) fn declare(
        &mut self,
        files: Vec<(FileId, Vec<Declaration>)>,
        mistakes: &mut Vec<Diagnostic>,
    ) -> Vec<(FileId, Declared)> {
        let number = |(file, declarations)| (file, self.number_all(file, declarations, mistakes));
        let files: Vec<(FileId, Declared)> = files.into_iter().map(number).collect();
        let all = || files.iter().flat_map(|(_, declared)| declared);
        // A stat holds dice if its default is another that does, which may be declared after it.
        for _ in 0..limits::NESTING {
            let stats = all().filter_map(|(declaration, item)| match (item, &declaration.kind) {
                (Some(Item::Stat(id)), DeclarationKind::Stat(start)) => Some((*id, declaration, start)),
                _ => None,
            });
            if stats.filter(|(id, declaration, start)| self.outline_stat(*id, declaration, start)).count() == 0 {
                break;
            }
        }
        for (declaration, item) in all() {
            item.iter().for_each(|item| self.outline(*item, declaration, mistakes));
        }
        files
    }

    fn number_all(&mut self, file: FileId, declarations: Vec<Declaration>, mistakes: &mut Vec<Diagnostic>) -> Declared {
        let Some(owner) = self.module(file).map(|module| module.key.clone()) else { return Vec::new() };
        let mut seen: Map<(Space, String), (Item, Span)> = Map::default();
        let mut number = |declaration: &Declaration| {
            let (name, folded) = (&declaration.name, fold(&declaration.name.text));
            let (space, item) = match declaration.kind {
                DeclarationKind::Test(_) => return None,
                DeclarationKind::Variable { .. } => {
                    (Space::Value, Item::Variable(self.variables.intern(&owner, folded.clone())))
                }
                DeclarationKind::Stat(_) => (Space::Trait, Item::Stat(self.intern_stat(folded.clone()))),
                DeclarationKind::Effect(_) => (Space::Trait, Item::Effect(self.effects.intern(&owner, folded.clone()))),
                _ => (Space::Value, Item::Callable(self.callables.intern(&owner, folded.clone()))),
            };
            let first = seen.entry((space, folded)).or_insert((item, name.span)).1;
            if first != name.span {
                mistakes.push(declared_twice(name, first));
            }
            (first == name.span).then_some(item)
        };
        let numbers: Vec<Option<Item>> = declarations.iter().map(&mut number).collect();
        self.edit_module(file, |module| {
            module.items = seen.into_iter().map(|(name, (item, _))| (name, item)).collect()
        });
        declarations.into_iter().zip(numbers).collect()
    }

    /// Stats belong to no file: two that declare the same one mean the same one.
    pub fn intern_stat(&mut self, folded: String) -> StatId {
        self.stats.intern(&Arc::from(""), folded)
    }

    pub fn find_stat(&self, folded: &str) -> Option<StatId> {
        self.stats.find(&Arc::from(""), folded)
    }

    /// Tells whether that changed anything.
    fn outline_stat(&mut self, id: StatId, declaration: &Declaration, start: &Node) -> bool {
        let holds = self.held_by(start);
        let known = self.stats.get(id).and_then(|stat| stat.in_file(declaration.span.file));
        let is_new = known.is_none_or(|known| known.start.is_some() || known.holds != holds);
        if is_new {
            self.declare_stat(id, Setting { about: About::of(declaration), start: None, holds, is_same: false });
        }
        is_new
    }

    /// Gives a stat one file's declaration, in place of any that it had from that file.
    pub(super) fn declare_stat(&mut self, id: StatId, setting: Setting) {
        let mut declarations = self.stats.get(id).map_or(Vec::new(), |stat| stat.declarations.clone());
        declarations.retain(|other| other.about.span.file != setting.about.span.file);
        declarations.push(Arc::new(setting));
        declarations.sort_by_key(|setting| {
            let origin = self.module(setting.about.span.file).map(|module| module.origin);
            (origin == Some(Origin::Installed), origin, setting.about.span.file)
        });
        self.stats.define(id, Stat { declarations });
    }

    /// What a default holds: `dice(...)`, `table(...)`, or whatever a stat's own default does.
    fn held_by(&self, default: &Node) -> Holds {
        match &default.kind {
            NodeKind::Call { file: None, name, .. } if name.text.eq_ignore_ascii_case("dice") => Holds::Dice,
            NodeKind::Call { file: None, name, .. } if name.text.eq_ignore_ascii_case("table") => Holds::Table,
            NodeKind::Field(_, name) => {
                let stat = self.find_stat(&fold(&name.text)).and_then(|id| self.stats.get(id));
                stat.map_or(Holds::Value, |stat| stat.in_file(name.span.file).unwrap_or(stat.nearest()).holds)
            }
            _ => Holds::Value,
        }
    }

    fn outline(&mut self, item: Item, declaration: &Declaration, mistakes: &mut Vec<Diagnostic>) {
        let about = About::of(declaration);
        match (item, &declaration.kind) {
            (Item::Variable(id), &DeclarationKind::Variable { ref start, is_same }) => {
                let holds = self.held_by(start);
                self.variables.define(id, Variable(Setting { about, start: None, holds, is_same }));
            }
            (Item::Effect(id), DeclarationKind::Effect(effect)) => {
                self.effects.define(id, Effect::outline(about, effect))
            }
            (Item::Callable(id), kind) => {
                let Some(source) = self.module(about.span.file).map(|module| module.source.clone()) else { return };
                let signature = self.signature(kind, &source, mistakes);
                self.columns.extend(signature.columns.iter().cloned());
                let body = Body::Procedure(Vec::new());
                self.callables.define(id, Callable { about, signature, defaults: Vec::new(), slots: 0, body });
            }
            _ => {}
        }
    }

    fn signature(&self, declaration: &DeclarationKind, source: &Source, mistakes: &mut Vec<Diagnostic>) -> Signature {
        let (kind, written, columns) = match declaration {
            DeclarationKind::Table(table) => {
                let kind = if table.is_deck { CallableKind::Deck } else { CallableKind::Table };
                (kind, table.parameters.as_ref(), table.columns.iter().chain(&table.key_column).collect())
            }
            DeclarationKind::Text { parameters, .. } => (CallableKind::Text, parameters.as_ref(), Vec::new()),
            DeclarationKind::Procedure { parameters, .. } => (CallableKind::Procedure, parameters.as_ref(), Vec::new()),
            _ => (CallableKind::Procedure, None, Vec::new()),
        };
        let parameters = written.into_iter().flatten();
        mistakes.extend(repeats(parameters.clone().map(|parameter| &parameter.name)));
        mistakes.extend(repeats(columns.iter().copied().filter(|column| !column.text.is_empty())));
        mistakes.extend(parameters.clone().filter_map(|parameter| taken_name(&parameter.name, kind)));
        let parameter = |ast::Parameter { name, default }: &ast::Parameter| Parameter {
            name: fold(&name.text),
            default: default.as_ref().map(|default| source.words(default.span).into_owned()),
            holds: default.as_ref().map_or(Holds::Value, |default| self.held_by(default)),
        };
        let columns = columns.iter().map(|column| fold(&column.text)).collect();
        Signature { kind, parameters: parameters.map(parameter).collect(), columns, is_broken: written.is_none() }
    }
}

impl Effect {
    /// The effect without any of its code.
    pub(super) fn outline(about: About, effect: &ast::Effect) -> Effect {
        Effect {
            about,
            stacking: effect.stacking,
            says: None,
            called: effect.called.as_deref().map(Arc::from),
            modifiers: Vec::new(),
            drains: Vec::new(),
            ticks: Vec::new(),
            endings: Vec::new(),
            watchers: Vec::new(),
            slots: 0,
        }
    }
}

fn declared_twice(name: &ast::Name, first: Span) -> Diagnostic {
    Diagnostic::new(format!("The name `{}` is used twice.", name.text))
        .label(name.span, "and again here")
        .label(first, "first here")
        .help("Rename one. Capitals, spaces and hyphens do not make a name different.")
}

fn repeats<'a>(names: impl Iterator<Item = &'a ast::Name>) -> impl Iterator<Item = Diagnostic> {
    let mut seen: Map<String, Span> = Map::default();
    names.filter_map(move |name| seen.insert(fold(&name.text), name.span).map(|first| declared_twice(name, first)))
}

/// A parameter cannot share a name with an argument that every call takes.
fn taken_name(name: &ast::Name, kind: CallableKind) -> Option<Diagnostic> {
    // A table's own `roll` parameter takes that argument's place.
    let role = Role::named(&fold(&name.text)).filter(|role| *role != Role::Roll)?;
    let message =
        format!("Every {} already takes `{}:`, so a parameter cannot be called that.", kind.noun(), name.text);
    let is_taken = kind != CallableKind::Procedure || matches!(role, Role::By | Role::Against | Role::Times);
    is_taken.then(|| Diagnostic::new(message).at(name.span).help("Choose another name for it."))
}
