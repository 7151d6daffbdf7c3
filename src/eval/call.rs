//! Calls a table or a procedure: its arguments, its frame, and how many times.

use std::sync::Arc;

use super::draw::{Aim, Drawing};
use super::effect::Bearers;
use super::page::{Gap, Joining};
use super::record::Event;
use super::restriction::Restriction;
use super::{Frame, Machine};
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::dice::Formula;
use crate::number::Number;
use crate::program::definition::{About, Body, Callable, CallableKind};
use crate::program::table::{Cell, Draw, Table};
use crate::program::tree::{Call, Expr, ExprKind, Given, Role, Statement};
use crate::program::walk::Node;
use crate::program::{CallableId, Map};
use crate::world::{CreatureId, List, Value};

/// What the caller will do with the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    Value,
    /// Print it. A table's row is then written as it goes, and no value is made.
    Printed,
    /// `rows(table)`.
    EveryRow,
}

/// A call with its arguments worked out.
pub(super) struct Prepared {
    id: CallableId,
    /// Its locals are on the stack, with the arguments that were given in place.
    pub frame: Frame,
    /// Those that `by:` gave, if it was a list. The frame has the first.
    pub group: Option<Bearers>,
    aim: Aim,
    count: Option<usize>,
    is_unique: bool,
}

impl<'a> Machine<'a> {
    /// The table that `expr` rolls, if that needs no frame: it keeps no state, nothing is asked of it, and nobody is
    /// watching.
    #[inline]
    pub(super) fn frameless(&self, expr: &Expr) -> Option<(&'a About, &'a Table)> {
        let callee = self.program.callables.get(expr.bare_call().filter(|_| !self.is_watched)?)?;
        callee.table().filter(|table| !table.keeps_state).map(|table| (&callee.about, table))
    }

    /// Prints a roll on such a table. Only code can fail or go deeper, so a plain row of a list is not a call.
    #[inline(always)]
    pub(super) fn print_roll(&mut self, about: &'a About, table: &'a Table) -> Fallible<()> {
        self.clear_stand_ins();
        if !matches!(table.draw, Draw::Even) || table.cells.len() != table.rows.len() {
            return self.inside(about, |machine| {
                let row = machine.own_roll(table)?.row;
                machine.print_cells(table, table.cells_of(row))
            });
        }
        match &table.cells[self.pick_evenly(table.cells.len())?] {
            Cell::Plain(span) => self.write(table.source.slice(*span)),
            Cell::Text(text) => self.inside(about, |machine| machine.write_text(&text.0)),
            cell => self.inside(about, |machine| machine.print_cells(table, std::slice::from_ref(cell))),
        }
    }

    /// The result of a roll on such a table.
    #[inline(never)]
    pub(super) fn result_of_roll(&mut self, about: &'a About, table: &'a Table) -> Fallible<Value> {
        self.clear_stand_ins();
        self.inside(about, |machine| machine.own_roll(table).and_then(|landing| machine.result_at(table, landing)))
    }

    /// Prints `expr`, which is `call`.
    pub(super) fn print_call(&mut self, expr: &'a Expr, call: &'a Call) -> Fallible<()> {
        match self.frameless(expr) {
            Some((about, table)) => self.print_roll(about, table),
            None => self.call(call, Want::Printed).map(drop),
        }
        .at(expr.span)
    }

    #[inline(never)]
    pub(super) fn call(&mut self, call: &'a Call, want: Want) -> Fallible<Value> {
        let id = call.through.as_deref().map_or(Ok(call.callee), |holder| self.held_table(holder, call))?;
        self.call_on(id, call, want)
    }

    pub(super) fn call_on(&mut self, id: CallableId, call: &'a Call, want: Want) -> Fallible<Value> {
        let callee = self.program.callables.get(id).ok_or_else(super::missing_declaration)?;
        let mut prepared = self.prepare(id, call, callee)?;
        match prepared.group.take() {
            Some(group) => self.call_for_each(call, callee, prepared, &group, want),
            None => self.call_prepared(call, callee, &prepared, want),
        }
    }

    #[inline]
    pub(super) fn call_prepared(
        &mut self,
        call: &'a Call,
        callee: &'a Callable,
        prepared: &Prepared,
        want: Want,
    ) -> Fallible<Value> {
        if !callee.is_procedure() && want != Want::EveryRow {
            self.clear_stand_ins();
        }
        let mut restriction = Restriction {
            deck: (callee.signature.kind == CallableKind::Deck && want != Want::EveryRow).then_some(prepared.id),
            own_row: call.avoids_own_row.then_some(self.frame.row),
            taken: prepared.is_unique.then(Map::default),
            filter: call.filter.as_deref().map(|filter| (filter, self.frame)),
        };
        match prepared.count {
            Some(count) if want != Want::EveryRow => {
                self.several(call, callee, prepared, count, &mut restriction, want)
            }
            _ => self.once(call, callee, prepared, &mut restriction, want),
        }
    }

    #[inline]
    fn prepare(&mut self, id: CallableId, call: &'a Call, callee: &'a Callable) -> Fallible<Prepared> {
        let frame = Frame { base: self.push_frame(callee.slots)?, separator: Gap::Line, ..self.frame };
        let mut prepared = Prepared { id, frame, group: None, aim: Aim::default(), count: None, is_unique: false };
        for (role, value) in &call.arguments {
            if call.is_typed && !role.names_a_creature() {
                self.give_as_named(callee, &mut prepared, *role, value)?;
            } else {
                self.give(callee, &mut prepared, *role, value)?;
            }
        }
        Ok(prepared)
    }

    /// In `check(self.dex, by: tansy)`, typed as a command, `self` is Tansy, unless it could as well be somebody else.
    pub(super) fn give_as_named(
        &mut self,
        callee: &Callable,
        prepared: &mut Prepared,
        role: Role,
        value: &'a Expr,
    ) -> Fallible<()> {
        let Frame { actor, target, .. } = prepared.frame;
        for (word, given, now, named) in
            [("self", Given::Actor, self.actor(), actor), ("target", Given::Target, self.target(), target)]
        {
            let says_it = |node| matches!(node, Node::Expr(Expr { kind: ExprKind::Given(own), .. }) if *own == given);
            if let Some(named) = named.filter(|named| *named != now && !now.is_stand_in())
                && Node::Expr(value).contains(&says_it)
            {
                let [one, other] = [now, named].map(|who| &self.world.creature(who).name);
                return Err(Diagnostic::new(format!("Here `{word}` could be {one} or {other}."))
                    .at(value.span)
                    .help(format!("Write the name in place of `{word}`.")));
            }
        }
        let outer = self.frame;
        self.frame = Frame { actor, target, ..outer };
        let given = self.give(callee, prepared, role, value);
        self.frame = outer;
        given
    }

    fn give(&mut self, callee: &Callable, prepared: &mut Prepared, role: Role, value: &'a Expr) -> Fallible<()> {
        let below_zero = |what: &str| {
            Diagnostic::new(format!("{what} cannot be below 0."))
                .at(value.span)
                .help("Keep it at 0 or more, with `max(0, ...)`.")
        };
        self.spend(1)?;
        match role {
            Role::Parameter(slot) => self.locals[prepared.frame.base + slot] = self.eval(value)?,
            Role::On => prepared.aim.on = Some(Box::new(self.total_given(callee, value)?)),
            Role::Roll => {
                prepared.aim.on = Some(Box::new(self.unroll(value)?.0));
                prepared.aim.keeps_modifiers = true;
            }
            Role::Plus => prepared.aim.plus = self.whole(value, "A modifier")?,
            Role::By => self.give_actors(prepared, value)?,
            Role::Against => prepared.frame.target = Some(self.creature(value)?),
            Role::Times => match self.number(value)? {
                times if times.is_negative() => return Err(below_zero("`times:`")),
                times => prepared.frame.times = prepared.frame.times.times(times)?,
            },
            Role::Count => match self.whole(value, "The number of results")? {
                ..0 => return Err(below_zero("The number of results")),
                count => prepared.count = Some(usize::try_from(count).unwrap_or(usize::MAX)),
            },
            Role::Unique => prepared.is_unique = self.condition(value)?,
        }
        Ok(())
    }

    #[inline]
    fn once(
        &mut self,
        call: &'a Call,
        callee: &'a Callable,
        prepared: &Prepared,
        restriction: &mut Restriction<'a>,
        want: Want,
    ) -> Fallible<Value> {
        self.spend(1)?;
        if let Some(filter) = &call.filter {
            self.fix_filter(filter)?;
        }
        let given = self.next_total.take_if(|_| !callee.is_procedure() && want != Want::EveryRow);
        let given = given.map(|total| Aim {
            on: Some(Box::new(Formula::Constant(Number::Whole(total)))),
            keeps_modifiers: false,
            ..prepared.aim
        });
        let event = |_: &Self| match callee.body {
            Body::Table(_) => Event::Table { name: callee.about.name.clone(), total: 0, row: 0, text: String::new() },
            Body::Procedure(_) => Event::Procedure { name: callee.about.name.clone() },
        };
        // Listing the rows is not a roll.
        let step = if want == Want::EveryRow { None } else { self.trace(event)? };
        if let Some(traced) = step.and_then(|step| self.record.steps.get_mut(step)) {
            traced.table = callee.table().map(|_| prepared.id);
            traced.is_text = callee.signature.kind == CallableKind::Text;
        }
        let run = |machine: &mut Self| {
            machine.fill_defaults(call, callee)?;
            let table = match &callee.body {
                Body::Procedure(body) => return machine.procedure(body, want),
                Body::Table(table) => table,
            };
            let drawing = &mut Drawing { callee, table, aim: given.as_ref().unwrap_or(&prepared.aim), restriction };
            if want == Want::EveryRow {
                return machine.every_row(drawing);
            }
            if machine.survey.is_some() {
                return machine.survey_table(call, drawing, want);
            }
            let landing = machine.draw(drawing)?;
            machine.run_row(drawing, landing, call.column, want, step)
        };
        self.in_step(step, prepared.id, |machine| machine.within(&callee.about, prepared.frame, run))
    }

    fn several(
        &mut self,
        call: &'a Call,
        callee: &'a Callable,
        prepared: &Prepared,
        count: usize,
        restriction: &mut Restriction<'a>,
        want: Want,
    ) -> Fallible<Value> {
        if let Some(table) = callee.table().filter(|table| prepared.is_unique && count > table.rows.len()) {
            let message = format!(
                "This asks for {count} unique results, but `{}` has only {} rows.",
                callee.about.name,
                table.rows.len()
            );
            return Err(Diagnostic::new(message)
                .help("Ask for fewer, add rows, or write `x` in place of `unique` to allow repeats."));
        }
        let arguments = self.locals.split_off(prepared.frame.base);
        let mut once = |machine: &mut Self| {
            machine.spend(2 + arguments.len())?;
            machine.locals.extend_from_slice(&arguments);
            machine.once(call, callee, prepared, restriction, want)
        };
        if want == Want::Printed {
            return self.joined(Joining::List, 0..count, |machine, _| once(machine).map(drop)).map(|()| Value::Nothing);
        }
        let mut results = List::default();
        (0..count).try_for_each(|_| results.push(once(self)?))?;
        Ok(Value::List(Arc::new(results)))
    }

    #[inline]
    fn fill_defaults(&mut self, call: &'a Call, callee: &'a Callable) -> Fallible<()> {
        for (slot, default) in callee.defaults.iter().enumerate() {
            if let Some(default) = default
                && matches!(self.local(slot), Value::Nothing)
                && call.argument(Role::Parameter(slot)).is_none()
            {
                *self.local(slot) = self.eval(default)?;
            }
        }
        Ok(())
    }

    fn procedure(&mut self, body: &'a [Statement], want: Want) -> Fallible<Value> {
        let value = self.block(body)?.unwrap_or_default();
        if want != Want::Printed {
            return Ok(value);
        }
        let value = self.settle(value)?;
        self.write_value(&value)?;
        Ok(value)
    }

    /// A table rolled at the prompt finds the stand-ins with no effects on them.
    #[inline(always)]
    pub(super) fn clear_stand_ins(&mut self) {
        let bears_any = |id| !self.world.creature(id).effects.is_empty();
        if self.running.is_empty() && self.is_command && CreatureId::STAND_INS.into_iter().any(bears_any) {
            self.take_effects_off_stand_ins();
        }
    }

    #[inline(never)]
    fn take_effects_off_stand_ins(&mut self) {
        for id in CreatureId::STAND_INS {
            if !self.world.creature(id).effects.is_empty() {
                self.world.to_mut().creature_mut(id).effects.clear();
            }
        }
    }
}
