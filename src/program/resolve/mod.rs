//! The second pass: turn syntax into the tree that is walked, and find every name that means nothing.

mod builtin;
mod call;
mod declaration;
mod expression;
mod filter;
mod indirect;
mod locals;
mod names;
pub mod notes;
mod place;
mod statement;
mod text;
mod worded;

use std::cell::RefCell;
use std::sync::Arc;

use super::scope::Scope;
use super::tree::{Block, Call, Expr, ExprKind, Framed, Slot, Statement, StatementKind};
use super::{CallableId, Map, Program, Set, VariableId};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits::{self, SharedBudget};
use crate::name::fold;
use crate::program::definition::Holds;
use crate::source::{Source, Span};
use crate::syntax::ast::{Name, Node};
use locals::{Local, Locals};

/// Its methods are spread over this module's children, by topic.
pub struct Resolver<'a> {
    scope: &'a Scope<'a>,
    program: &'a Program,
    source: &'a Arc<Source>,
    mistakes: Vec<Diagnostic>,
    /// The length of their words, which may quote long parts of the file.
    mistake_bytes: usize,
    /// Whether a `use` failed, so that an unknown name is probably in that file.
    forgives_names: bool,
    within: Within,
    /// Whether the code stands in the `{ }` of some text.
    in_text: bool,
    locals: Locals,
    next_slot: Slot,
    patterns: indirect::Patterns,
    filter: Option<filter::Open>,
    /// The variables that this command has made so far.
    made: Set<VariableId>,
    /// The calls that the rows of this table have made by a name alone, as it was written.
    shared_calls: Map<&'a str, Arc<Call>>,
    /// For working out what the dice of tables can come to.
    budget: SharedBudget,
    /// Kept only for checking, packing and editors.
    notes: Option<RefCell<notes::Notes>>,
}

/// What kind of declaration the code is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Prompt,
    Row(CallableId),
    Procedure,
    /// An `every` or a `when` that runs while its effect is in force.
    Handler,
    Test,
    /// A default, a table's roll, a weight or a `modifies`.
    Setting,
}

impl<'a> Resolver<'a> {
    pub fn new(scope: &'a Scope<'a>, source: &'a Arc<Source>) -> Resolver<'a> {
        Resolver {
            scope,
            program: scope.program,
            source,
            mistakes: Vec::new(),
            mistake_bytes: 0,
            forgives_names: false,
            within: Within::Prompt,
            in_text: false,
            locals: Locals::default(),
            next_slot: 0,
            patterns: Default::default(),
            filter: None,
            made: Set::default(),
            shared_calls: Map::default(),
            budget: SharedBudget::default(),
            notes: None,
        }
    }

    pub fn command(mut self, code: &[Node], keeps_lets: bool) -> Result<Framed<Block>, Vec<Diagnostic>> {
        let resolve = if keeps_lets { Resolver::lasting_statement } else { Resolver::statement };
        let code = code.iter().map(|node| resolve(&mut self, node)).collect();
        if self.mistakes.is_empty() { Ok(Framed { code, slots: self.next_slot }) } else { Err(self.mistakes) }
    }

    /// A command that is just a call of `callee`, with no arguments.
    pub fn bare_call(mut self, callee: CallableId, name: &Name) -> Fallible<Framed<Block>> {
        let call = Expr::new(ExprKind::Call(Arc::new(self.call(Call::new(callee), name, &[])?)), name.span);
        Ok(Framed { code: vec![Statement { kind: StatementKind::Show(call), span: name.span }], slots: 0 })
    }

    /// Starts a new frame, with no locals.
    fn enter(&mut self, within: Within) {
        (self.within, self.next_slot) = (within, 0);
        self.locals.truncate(0);
        self.shared_calls.clear();
    }

    /// Does `work`, and then puts the locals that it made out of sight.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let in_sight = self.locals.len();
        let result = work(self);
        self.locals.truncate(in_sight);
        result
    }

    fn new_slot(&mut self) -> Slot {
        self.next_slot += 1;
        self.next_slot - 1
    }

    fn new_local(&mut self, name: &str, holds: Holds) -> Slot {
        let slot = self.new_slot();
        self.locals.push(Local { name: fold(name), slot, holds, note: None });
        slot
    }

    fn local(&self, folded: &str) -> Option<&Local> {
        self.locals.named(folded)
    }

    /// Advice can be slow to find, and past the limit a mistake is counted but not shown.
    fn shows_mistakes(&self) -> bool {
        self.mistakes.len() <= limits::MESSAGES
    }

    /// Notes a mistake and carries on. A program that has one is never run.
    fn attempt<T>(&mut self, result: Fallible<T>) -> Option<T> {
        let note = |mistake: Diagnostic| {
            if !mistake.message.is_empty() && !self.is_swamped() {
                self.mistake_bytes += mistake.message.len() + mistake.help.as_ref().map_or(0, String::len);
                self.mistakes.push(mistake);
            }
        };
        result.map_err(note).ok()
    }

    /// Whether there are too many mistakes to look for more.
    fn is_swamped(&self) -> bool {
        self.mistakes.len() >= limits::MISTAKES || self.mistake_bytes > 2 * limits::FILE_BYTES
    }
}

/// A mistake that follows from one already reported, and so has nothing to add.
fn already_reported() -> Diagnostic {
    Diagnostic::new("")
}

/// Stands in for an expression that has a mistake.
fn broken(span: Span) -> Expr {
    Expr::new(ExprKind::List(Vec::new()), span)
}
