//! Finds effects that are written to add up, but are never given anything to add.

use super::warning;
use crate::diagnostic::Diagnostic;
use crate::program::definition::Effect;
use crate::program::tree::{AMOUNT, ExprKind, Place, Root, Statement, StatementKind};
use crate::program::walk::Node;
use crate::program::{EffectId, Map, Origin, Program};
use crate::source::Span;
use crate::syntax::ast::Stacking;

/// For each effect that is applied: where it first is, and whether it is ever given an amount.
#[derive(Default)]
pub struct Applications(Map<EffectId, (Span, bool)>);

impl Applications {
    pub fn note(&mut self, node: Node) {
        if let Node::Statement(Statement { kind: StatementKind::Apply(apply), span }) = node {
            self.0.entry(apply.dose.effect).or_insert((*span, false)).1 |= apply.dose.amount.is_some();
        }
    }

    pub fn never_adding_up(&self, program: &Program) -> impl Iterator<Item = Diagnostic> {
        self.0.iter().filter(|(_, (_, has_amount))| !has_amount).filter_map(|(&id, &(span, _))| {
            let effect = program.effects.get(id)?;
            let is_own = program.module(effect.about.span.file)?.origin == Origin::User;
            let name = &effect.about.name;
            (is_own && is_meant_to_add_up(effect)).then(|| {
                warning(format!("`{name}` uses its `amount`, but is never given one, so it never adds up."), span)
                    .help(format!("Write `{name}(1)` to add 1 each time. With no number, its amount stays at 1."))
            })
        })
    }
}

/// One that changes its own amount can grow without being given any.
fn is_meant_to_add_up(effect: &Effect) -> bool {
    let reads = |node: Node| matches!(node.expr(), Some(ExprKind::Local(AMOUNT)));
    let changes =
        |node: Node| matches!(node.statement(), Some(StatementKind::Assign(Place { root: Root::Amount, .. }, ..)));
    let code = Node::Effect(effect);
    matches!(effect.stacking, Stacking::Each { .. }) && code.contains(&reads) && !code.contains(&changes)
}
