//! What each name in a file turned out to mean. Checking, packing and editors ask for this; loading notes none of it.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Local, Resolver};
use crate::limits;
use crate::name::fold;
use crate::program::scope::Scope;
use crate::program::tree::{Field, Trait};
use crate::program::{CallableId, Item, Module, Origin, Program, Prompt, Space};
use crate::source::{Source, Span};
use crate::syntax::ast;
use crate::syntax::tree::Tree;

/// How many of the nearest locals each call looks at, so that a huge procedure takes no longer for each line.
const MOST_LOCALS: usize = 200;

#[derive(Default)]
pub struct Notes {
    /// In the order of their places.
    pub references: Vec<Reference>,
    /// Each table that a computed name may mean, and that name's place.
    pub computed: Vec<(Item, Span)>,
    pub locals: Vec<LocalNote>,
    /// Each call made in sight of a local that has a table's name: the call's name and callee, and that table.
    pub calls_past_locals: Vec<(Span, CallableId, CallableId)>,
    /// The place of each declaration, and of its name. A test declares no item.
    pub declarations: Vec<(Option<Item>, Span, Span)>,
    cursor: Option<usize>,
    /// What can be named at the cursor, nearest first.
    pub items_in_sight: Vec<Item>,
    /// The same for locals: each one's folded name, and its place in `locals` if it was written.
    pub locals_in_sight: Vec<(String, Option<usize>)>,
}

/// One use of a table, procedure, variable, stat or effect.
pub struct Reference {
    pub item: Item,
    /// The `file.` before the name, or the empty span there.
    pub qualifier: Span,
    pub name: Span,
    pub naming: Naming,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// A file's name could be put before it.
    Free,
    /// A stat or an effect, which mostly takes no file's name.
    Bare,
    /// A stat or an effect that is also the name of a column. Only running it tells which is meant.
    Shared,
}

/// A parameter, a `let` or the name in a `for`.
pub struct LocalNote {
    pub name: ast::Name,
    pub is_parameter: bool,
    pub is_read: bool,
    /// The table that has the same name.
    hides: Option<CallableId>,
}

impl Program {
    /// Resolves a loaded file again, taking notes.
    pub fn notes(&self, module: &Module) -> Notes {
        Scope::of_file(self, module).notes(&module.source, ast::File::of(&module.tree()), None)
    }

    /// The notes on part of a loaded file, or else on a command, with what is in sight of the byte at `cursor`.
    pub fn notes_at(self: &mut Arc<Self>, tree: &Arc<Tree>, prompt: Prompt, cursor: usize) -> Notes {
        ast::File::of(tree).statements.iter().for_each(|node| self.number_new_variables(node));
        let notes = |scope: &Scope| scope.notes(&tree.source, ast::File::of(tree), Some(cursor));
        match self.module(tree.source.id).filter(|module| module.origin != Origin::Prompt) {
            Some(module) => notes(&Scope::of_file(self, module)),
            None => self.at_prompt(prompt, notes).unwrap_or_default(),
        }
    }
}

impl Scope<'_> {
    fn notes(&self, source: &Arc<Source>, file: ast::File, cursor: Option<usize>) -> Notes {
        let notes = RefCell::new(Notes { cursor, ..Notes::default() });
        let mut resolver = Resolver { notes: Some(notes), ..Resolver::new(self, source) };
        let mut declarations = Vec::new();
        limits::with_stack(|| {
            file.statements.iter().for_each(|node| _ = resolver.statement(node));
            for declaration in file.declarations {
                let space = match declaration.kind {
                    ast::DeclarationKind::Test(_) => None,
                    ast::DeclarationKind::Stat(_) | ast::DeclarationKind::Effect(_) => Some(Space::Trait),
                    _ => Some(Space::Value),
                };
                let item =
                    space.and_then(|space| self.program.module(source.id)?.item(space, &fold(&declaration.name.text)));
                declarations.push((item, declaration.span, declaration.name.span));
                resolver.declaration(declaration, item);
            }
        });
        let items_in_sight = cursor.iter().flat_map(|_| self.items()).collect();
        let mut notes =
            Notes { declarations, items_in_sight, ..resolver.notes.take().unwrap_or_default().into_inner() };
        notes.references.sort_by_key(|reference| reference.qualifier);
        notes
    }
}

impl Resolver<'_> {
    pub(super) fn note(&self, item: Item, file: Option<&ast::Name>, name: &ast::Name, naming: Naming) {
        if let Some(notes) = &self.notes {
            let qualifier = Span { end: name.span.start, ..file.unwrap_or(name).span };
            let Notes { references, locals, calls_past_locals, .. } = &mut *notes.borrow_mut();
            references.push(Reference { item, qualifier, name: name.span, naming });
            if let Item::Callable(callee) = item {
                let hidden =
                    self.locals.iter().rev().take(MOST_LOCALS).filter_map(|local| locals.get(local.note?)?.hides);
                calls_past_locals.extend(hidden.map(|table| (name.span, callee, table)));
            }
        }
    }

    pub(super) fn note_field(&self, name: &ast::Name, field: &Field, is_of_a_creature: bool) {
        let item = match field.of_creature {
            Some(Trait::Stat(id)) => Item::Stat(id),
            Some(Trait::Effect(id)) => Item::Effect(id),
            None => return,
        };
        let is_a_column = self.program.columns.contains(&field.name) || Field::UNDECLARED.contains(&&*field.name);
        let is_shared = is_a_column && !is_of_a_creature;
        self.note(item, None, name, if is_shared { Naming::Shared } else { Naming::Bare });
    }

    /// Notes the local that has just been made.
    pub(super) fn note_local(&mut self, name: &ast::Name, is_parameter: bool) {
        if let (Some(notes), Some(local)) = (&mut self.notes, self.locals.last_mut()) {
            let hides = match self.scope.find(Space::Value, name) {
                Ok(Some(Item::Callable(id))) => self.program.table(id).map(|_| id),
                _ => None,
            };
            let locals = &mut notes.get_mut().locals;
            local.note = Some(locals.len());
            locals.push(LocalNote { name: name.clone(), is_parameter, is_read: false, hides });
        }
    }

    /// The same, for one that has its purpose even if it is never read.
    pub(super) fn note_needed_local(&mut self, name: &ast::Name) {
        self.note_local(name, false);
        self.local(&fold(&name.text)).into_iter().for_each(|local| self.note_read(local));
    }

    /// Notes the locals, if the code at `span` has the cursor in it. The innermost such code comes last.
    pub(super) fn note_sight(&mut self, span: Span) {
        if let Some(notes) = self.notes.as_mut().map(RefCell::get_mut)
            && notes.cursor.is_some_and(|cursor| span.range().contains(&cursor))
        {
            notes.locals_in_sight = self.locals.iter().rev().map(|local| (local.name.clone(), local.note)).collect();
        }
    }

    pub(super) fn note_read(&self, local: &Local) {
        if let (Some(notes), Some(index)) = (&self.notes, local.note) {
            notes.borrow_mut().locals.get_mut(index).into_iter().for_each(|note| note.is_read = true);
        }
    }
}
