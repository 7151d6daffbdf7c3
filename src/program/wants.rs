//! What each parameter of a table or a procedure is for, as far as its code shows.

use super::builtin::Sort;
use super::definition::{Callable, Holds};
use super::tree::{Expr, ExprKind, Given, Role, Root, Slot, Statement, StatementKind};
use super::walk::Node;
use super::{CallableId, Map, Program};

/// How many calls deep a parameter is followed.
const DEPTH: usize = 3;

impl Program {
    /// What a parameter takes. `None` is anything.
    pub(super) fn sort_wanted(&self, callable: &Callable, slot: Slot) -> Option<Sort> {
        let default = callable.defaults.get(slot).and_then(Option::as_ref);
        let by_default = default.and_then(|default| match &default.kind {
            ExprKind::Given(Given::Actor | Given::Target | Given::Creatures | Given::World) => Some(Sort::Creature),
            ExprKind::Number(_) | ExprKind::Dice(_) | ExprKind::WorkedDice(_) | ExprKind::Unrolled(_) => {
                Some(Sort::Number)
            }
            // A table is named in words.
            ExprKind::Literal(_) | ExprKind::Text(_) | ExprKind::Table(_) => Some(Sort::Text),
            ExprKind::Truth(_) => Some(Sort::Truth),
            ExprKind::Timed(..) => Some(Sort::Time),
            _ => (default.is_whole || callable.signature.parameters[slot].holds == Holds::Dice).then_some(Sort::Number),
        });
        by_default.or_else(|| self.uses_as_creature(Node::Callable(callable), slot, DEPTH).then_some(Sort::Creature))
    }

    /// Whether `code` treats a local as a creature, or as a list of them.
    fn uses_as_creature(&self, code: Node, slot: Slot, depth: usize) -> bool {
        let is_it = |expr: &Expr| holds(expr, slot);
        let is_passed_on = |callee, role| match (role, self.callables.get(callee)) {
            (Role::Parameter(slot), Some(callee)) => {
                depth > 0 && self.uses_as_creature(Node::Callable(callee), slot, depth - 1)
            }
            (role, _) => role.names_a_creature(),
        };
        code.contains(&|node| match node {
            Node::Statement(Statement { kind, .. }) => match kind {
                StatementKind::Apply(apply) => apply.to.as_ref().is_some_and(is_it),
                StatementKind::Remove(_, from) => from.as_ref().is_some_and(is_it),
                StatementKind::Assign(place, ..) => {
                    matches!(&place.root, Root::Stat(who, _) | Root::Base(who, _) if is_it(who))
                }
                StatementKind::For(each, items, _) => {
                    depth > 0 && is_it(items) && self.uses_as_creature(node, *each, depth - 1)
                }
                _ => false,
            },
            Node::Expr(Expr { kind, .. }) => match kind {
                ExprKind::Field(owner, field) => field.of_creature.is_some() && is_it(owner),
                ExprKind::Base(who, _) | ExprKind::TimeLeft(who, _) => is_it(who),
                ExprKind::Builtin(builtin, given) => builtin.is("dismiss") && given.iter().any(is_it),
                ExprKind::Call(call) => {
                    call.arguments.iter().any(|(role, value)| is_it(value) && is_passed_on(call.callee, *role))
                }
                _ => false,
            },
            _ => false,
        })
    }

    /// Whether it matters who `self` or `target` is, to this or to anything that it calls as the same creature.
    pub(super) fn has_actors(&self, start: CallableId) -> bool {
        let (mut reached, mut done, mut found) = (Map::from_iter([(start, ())]), 0, false);
        while let Some(callable) = reached.get_index(done).and_then(|(&id, ())| self.callables.get(id)) {
            Node::Callable(callable).walk(&mut |node| match node {
                Node::Expr(Expr { kind: ExprKind::Given(Given::Actor | Given::Target), .. }) => found = true,
                Node::Statement(Statement { kind: StatementKind::Apply(apply), .. }) => found |= apply.to.is_none(),
                Node::Statement(Statement { kind: StatementKind::Remove(_, from), .. }) => found |= from.is_none(),
                _ => reached
                    .extend(node.call().filter(|call| call.argument(Role::By).is_none()).map(|call| (call.callee, ()))),
            });
            done += 1;
        }
        found
    }
}

/// Whether `expr` is the local, or a list made from it.
fn holds(expr: &Expr, slot: Slot) -> bool {
    match &expr.kind {
        ExprKind::Local(own) => *own == slot,
        ExprKind::Filter(list, _) => holds(list, slot),
        ExprKind::Arithmetic(_, left, right) => matches!(left.kind, ExprKind::List(_)) && holds(right, slot),
        _ => false,
    }
}
