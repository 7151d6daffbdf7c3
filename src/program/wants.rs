//! What each parameter of a table or a procedure is for, as far as its code shows.

use super::builtin::Sort;
use super::definition::{Callable, Holds};
use super::tree::{Expr, ExprKind, Given, Role, Slot, StatementKind};
use super::walk::Node;
use super::{CallableId, Program};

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
        let in_statement = |node: Node| match node.statement() {
            Some(StatementKind::Apply(apply)) => apply.to.as_ref().is_some_and(is_it),
            Some(StatementKind::Remove(_, from)) => from.as_ref().is_some_and(is_it),
            Some(StatementKind::Assign(place, ..)) => place.owner().is_some_and(is_it),
            Some(StatementKind::For(each, items, _)) => {
                depth > 0 && is_it(items) && self.uses_as_creature(node, *each, depth - 1)
            }
            _ => false,
        };
        code.contains(&|node| match node.expr() {
            Some(ExprKind::Field(owner, field)) => field.of_creature.is_some() && is_it(owner),
            Some(ExprKind::Base(who, _) | ExprKind::TimeLeft(who, _)) => is_it(who),
            Some(ExprKind::Builtin(builtin, given)) => builtin.is("dismiss") && given.iter().any(is_it),
            Some(ExprKind::Call(call)) => {
                call.arguments.iter().any(|(role, value)| is_it(value) && is_passed_on(call.callee, *role))
            }
            _ => in_statement(node),
        })
    }

    /// Whether it matters who `self` or `target` is, to this or to anything that it calls with the same one.
    pub(super) fn heeds(&self, start: CallableId, role: Role) -> bool {
        let who = if role == Role::By { Given::Actor } else { Given::Target };
        // A parameter that defaults to a creature is filled before any is spare.
        let defaults = self.callables.get(start).map_or(&[][..], |callable| &callable.defaults);
        let is_default = |kind: &ExprKind| defaults.iter().flatten().any(|default| std::ptr::eq(&default.kind, kind));
        let names_it = |node: Node| match (node.statement(), node.expr()) {
            (Some(StatementKind::Apply(apply)), _) => role == Role::By && apply.to.is_none(),
            (Some(StatementKind::Remove(_, from)), _) => role == Role::By && from.is_none(),
            (_, Some(kind @ ExprKind::Given(given))) => *given == who && !is_default(kind),
            _ => false,
        };
        let reached = self.called_from(start, |call| call.argument(role).is_none());
        reached.iter().filter_map(|&id| self.callables.get(id)).any(|code| Node::Callable(code).contains(&names_it))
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
