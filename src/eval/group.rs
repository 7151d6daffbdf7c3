//! `by:` with a list, which makes the call once for each.

use super::Machine;
use super::call::{Prepared, Want};
use super::page::{Gap, Joining};
use crate::diagnostic::{At, Diagnostic, Fallible, Kind};
use crate::program::definition::Callable;
use crate::program::tree::{Call, Expr, ExprKind, Given};
use crate::program::walk::Node;
use crate::world::{CreatureId, Value};

impl<'a> Machine<'a> {
    pub(super) fn give_actors(&mut self, prepared: &mut Prepared, who: &'a Expr) -> Fallible<()> {
        let value = self.eval(who)?;
        let Value::List(list) = &value else {
            prepared.frame.actor = Some(self.as_creature(&value).at(who.span)?);
            return Ok(());
        };
        self.spend(list.items().len())?;
        let group = list.items().iter().map(|item| self.as_creature(item)).collect::<Fallible<_>>().at(who.span)?;
        let group = self.still_here(group)?;
        if group.is_empty() && self.is_typed() {
            return Err(Diagnostic::of_kind(Kind::Refusal, "There is nobody in that group who is still up."));
        }
        (prepared.frame.actor, prepared.group) = (group.first().copied(), Some(group));
        Ok(())
    }

    /// The arguments are worked out once for all, but for those of a command that speak of `self`.
    #[inline(never)]
    pub(super) fn call_for_each(
        &mut self,
        call: &'a Call,
        callee: &'a Callable,
        mut prepared: Prepared,
        group: &[CreatureId],
        want: Want,
    ) -> Fallible<Value> {
        if self.survey.is_some() && self.is_typed() && !callee.is_procedure() {
            return Err(Diagnostic::new("A table's odds are for one creature at a time.").help("Give `by:` just one."));
        }
        let is_self = |node: Node| matches!(node.expr(), Some(ExprKind::Given(Given::Actor)));
        let others = call.arguments.iter().filter(|(role, _)| call.is_typed && !role.names_a_creature());
        let own: Vec<_> = others.filter(|(_, value)| Node::Expr(value).contains(&is_self)).collect();
        let arguments = self.locals.split_off(prepared.frame.base);
        let mut once = |machine: &mut Self, (index, &who): (usize, &CreatureId)| {
            machine.spend(2 + arguments.len())?;
            machine.locals.extend_from_slice(&arguments);
            prepared.frame.actor = Some(who);
            for (role, value) in own.iter().filter(|_| index > 0) {
                machine.give_as_named(callee, &mut prepared, *role, value)?;
            }
            machine.call_prepared(call, callee, &prepared, want)
        };
        let group = group.iter().enumerate();
        if want != Want::Printed {
            let values = group.map(|each| once(self, each)).collect::<Fallible<Vec<_>>>()?;
            return Value::list(values.into_iter().filter(|value| !matches!(value, Value::Nothing)));
        }
        if self.frame.in_text {
            self.joined(Joining::List, group, |machine, each| once(machine, each).map(drop))?;
            return Ok(Value::Nothing);
        }
        for each in group {
            let length = self.page.text.len();
            if !callee.is_procedure() {
                self.write(&format!("{}: ", self.world.creature(*each.1).name))?;
            }
            once(self, each)?;
            self.page.follow(length, Gap::Line);
        }
        Ok(Value::Nothing)
    }
}
