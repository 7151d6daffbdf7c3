//! Reads variables, and changes whatever can be assigned to.

use std::sync::Arc;

use super::list::index_in;
use super::{Frame, Machine};
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::number::Arithmetic;
use crate::program::VariableId;
use crate::program::definition::{About, Setting};
use crate::program::tree::{AMOUNT, Expr, ExprKind, Given, Place, Root};
use crate::world::{CreatureId, Value};

/// What an assignment does, once its parts are worked out.
#[derive(Clone)]
pub struct Change<'p> {
    pub path: &'p [i64],
    pub operator: Option<Arithmetic>,
    pub value: Value,
}

impl Change<'_> {
    pub fn needs_old(&self) -> bool {
        self.operator.is_some() || !self.path.is_empty()
    }
}

impl<'a> Machine<'a> {
    pub(super) fn variable(&mut self, id: VariableId) -> Fallible<Value> {
        if let Some(value) = self.world.variables.get(&id) {
            return Ok(value.clone());
        }
        let Some(variable) = self.program.variables.get(id) else {
            let name = self.program.variables.identity(id).map_or("", |identity| &identity.name);
            return Err(Diagnostic::new(format!("`{name}` has not been given a value yet."))
                .help(format!("Set it first: `{name} = ...`.")));
        };
        let value = self.starting_value(&variable.0, None)?;
        // A written value is not kept, so that editing it in the file still takes effect.
        if !variable.0.start.as_ref().is_some_and(|start| start.code.is_written()) {
            self.world.to_mut().variables.insert(id, value.clone());
        }
        Ok(value)
    }

    /// The value after the `=` of a `var`, or of a `stat` for the creature `owner`.
    pub fn starting_value(&mut self, setting: &'a Setting, owner: Option<CreatureId>) -> Fallible<Value> {
        self.start_in(None, setting, owner)
    }

    fn start_in(&mut self, step: Option<usize>, setting: &'a Setting, owner: Option<CreatureId>) -> Fallible<Value> {
        let start = setting.start.as_ref().ok_or_else(super::missing_declaration)?;
        match &start.code.kind {
            ExprKind::Number(number) => return Ok(Value::Number(*number)),
            ExprKind::Literal(text) => return Ok(Value::text(text.clone())),
            ExprKind::Unrolled(dice) if dice.is_whole => return self.unrolled_value(dice),
            _ => {}
        }
        let frame = Frame {
            base: self.push_frame(start.slots)?,
            actor: owner,
            in_text: self.frame.in_text,
            bearing: self.frame.bearing,
            ..Frame::TOP
        };
        let About { name, span, .. } = &setting.about;
        self.at_own_place(step, (name, span.file, owner), |machine| {
            machine.within(&setting.about, frame, |machine| machine.eval(&start.code))
        })
    }

    pub(super) fn assign(&mut self, place: &'a Place, operator: Option<Arithmetic>, value: &'a Expr) -> Fallible<()> {
        let owner =
            if let Root::Stat(who, _) | Root::Base(who, _) = &place.root { self.creature(who)? } else { self.actor() };
        let path = place
            .path
            .iter()
            .map(|position| self.whole(position, "A position in a list"))
            .collect::<Fallible<Vec<_>>>()?;
        let span = value.span;
        let change = Change { path: &path, operator, value: self.eval(value)? };
        // The old value is taken out rather than copied, so that a list can grow in place.
        match &place.root {
            Root::Local(slot) => {
                let old = std::mem::take(self.local(*slot));
                *self.local(*slot) = self.changed(old, change)?;
            }
            Root::Variable(id) => {
                let old = if change.needs_old() { self.variable(*id)? } else { Value::Nothing };
                self.world.to_mut().variables.insert(*id, Value::Nothing);
                let new = self.changed(old, change).and_then(|new| self.keepable(new).at(span))?;
                self.world.to_mut().variables.insert(*id, new);
            }
            Root::Stat(_, stat) => self.change_stat(owner, *stat, change).at(span)?,
            Root::Base(_, stat) => self.change_base(owner, *stat, change).at(span)?,
            Root::Amount => {
                let old = self.local(AMOUNT).clone();
                let new = self.changed(old, change)?;
                let amount = if let Value::Dice(formula) = &new {
                    self.roll_formula(formula)?
                } else {
                    self.as_number(&new).at(span)?
                };
                *self.local(AMOUNT) = Value::Number(amount);
                self.frame.bearing.map_or(Ok(()), |(who, effect)| self.set_amount(who, effect, amount))?;
            }
            Root::Given(given) => {
                let old = self.given(*given)?;
                let new = self.changed(old, change)?;
                self.set_given(*given, &new).at(span)?;
            }
        }
        Ok(())
    }

    pub(super) fn keepable(&self, value: Value) -> Fallible<Value> {
        if matches!(value, Value::Nothing) { Err(self.wrong_kind("a value", &value)) } else { Ok(value) }
    }

    pub(super) fn changed(&mut self, old: Value, change: Change) -> Fallible<Value> {
        let Some((&position, path)) = change.path.split_first() else {
            return match change.operator {
                Some(operator) => self.combine(operator, old, change.value),
                None => Ok(change.value),
            };
        };
        let Value::List(mut list) = old else { return Err(self.wrong_kind("a list", &old)) };
        let (index, items) = (index_in(list.items(), position)?, self.unshared(&mut list)?);
        let old_item = items.replace(index, Value::Nothing)?;
        let new_item = self.changed(old_item, Change { path, ..change })?;
        Arc::make_mut(&mut list).replace(index, new_item)?;
        Ok(Value::List(list))
    }

    fn set_given(&mut self, given: Given, value: &Value) -> Fallible<()> {
        if given == Given::RoundLength {
            let Value::Duration(length) = value else { return Err(self.wrong_kind("a length of time", value)) };
            if length.seconds < 1 {
                return Err(Diagnostic::new("A round must last at least 1 second."));
            }
            self.world.to_mut().round_seconds = length.seconds;
            self.agenda = None;
            return Ok(());
        }
        // Under `by:` or `against:` the change lasts only as long as they do.
        let who = self.as_creature(value)?;
        match (given, &mut self.frame) {
            (Given::Actor, Frame { actor: Some(current), .. })
            | (Given::Target, Frame { target: Some(current), .. }) => *current = who,
            (Given::Actor, _) => self.world.to_mut().actor = who,
            _ => self.world.to_mut().target = who,
        }
        Ok(())
    }
}
