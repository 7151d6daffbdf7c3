//! Changes whatever can be assigned to.

use std::sync::Arc;

use super::list::index_in;
use super::{Frame, Machine};
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::number::Arithmetic;
use crate::program::tree::{AMOUNT, Access, Expr, Field, Given, Place, Root, Trait};
use crate::world::Value;

/// What an assignment does, once its parts are worked out.
#[derive(Clone)]
pub struct Change<'p> {
    pub path: &'p [Access<i64, &'p Field>],
    pub operator: Option<Arithmetic>,
    pub value: Value,
}

impl Change<'_> {
    pub fn needs_old(&self) -> bool {
        self.operator.is_some() || !self.path.is_empty()
    }
}

impl<'a> Machine<'a> {
    pub(super) fn assign(&mut self, place: &'a Place, operator: Option<Arithmetic>, value: &'a Expr) -> Fallible<()> {
        let owners = place.owner().map(|who| self.bearers(Some(who))).transpose()?.unwrap_or_default();
        let path = place.path.iter().map(|access| match access {
            Access::Position(position) => self.whole(position, "A position in a list").map(Access::Position),
            Access::Field(field) => Ok(Access::Field(field)),
        });
        let (path, span) = (path.collect::<Fallible<Vec<_>>>()?, value.span);
        let change = Change { path: &path, operator, value: self.eval(value)? };
        let may_reach_a_stat =
            path.iter().any(|access| matches!(access, Access::Field(Field { of_creature: Some(_), .. })));
        // The old value is taken out rather than copied, so that a list can grow in place.
        match &place.root {
            Root::Local(slot)
                if may_reach_a_stat
                    && let root = self.local(*slot).clone()
                    && self.change_creatures(root, &change).at(span)? => {}
            Root::Local(slot) => {
                let old = std::mem::take(self.local(*slot));
                *self.local(*slot) = self.changed(old, change)?;
            }
            Root::Variable(id)
                if may_reach_a_stat
                    && let root = self.variable(*id)?
                    && self.change_creatures(root, &change).at(span)? => {}
            Root::Variable(id) => {
                let old = if change.needs_old() { self.variable(*id)? } else { Value::Nothing };
                self.set_variable(*id, Value::Nothing);
                let new = self.changed(old, change).and_then(|new| self.keepable(new).at(span))?;
                self.set_variable(*id, new);
            }
            Root::Stat(_, stat) => {
                for who in owners {
                    if !(may_reach_a_stat
                        && self.stat(who, *stat).and_then(|root| self.change_creatures(root, &change)).at(span)?)
                    {
                        self.change_stat(who, *stat, change.clone()).at(span)?;
                    }
                }
            }
            Root::Base(_, stat) => {
                owners.into_iter().try_for_each(|who| self.change_base(who, *stat, change.clone())).at(span)?
            }
            Root::Amount => {
                let old = self.local(AMOUNT).clone();
                let new = self.changed(old, change)?;
                let amount = match &new {
                    Value::Dice(formula) => self.roll_formula(formula)?,
                    _ => self.as_number(&new).at(span)?,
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

    /// Makes the change, if its path leads from `holder` to a stat. A name may be both a stat and a column.
    fn change_creatures(&mut self, mut holder: Value, change: &Change) -> Fallible<bool> {
        let mut last = None;
        for (index, access) in change.path.iter().enumerate() {
            if let Access::Field(&Field { of_creature: Some(Trait::Stat(stat)), .. }) = *access
                && let Some(creatures) = holder.one_or_many().iter().map(Value::creature).collect::<Option<Vec<_>>>()
            {
                last = Some((creatures, stat, &change.path[index + 1..]));
            }
            holder = match (*access, &holder) {
                _ if change.path[index + 1..].iter().all(|access| matches!(access, Access::Position(_))) => break,
                (Access::Field(field), _) => self.field(&holder, field)?,
                (Access::Position(position), Value::List(list)) => {
                    list.items()[index_in(list.items(), position)?].clone()
                }
                _ => break,
            };
        }
        let Some((creatures, stat, path)) = last else { return Ok(false) };
        self.spend(creatures.len())?;
        creatures.into_iter().try_for_each(|who| self.change_stat(who, stat, Change { path, ..change.clone() }))?;
        Ok(true)
    }

    pub(super) fn keepable(&self, value: Value) -> Fallible<Value> {
        if matches!(value, Value::Nothing) { Err(self.wrong_kind("a value", &value)) } else { Ok(value) }
    }

    pub(super) fn changed(&mut self, old: Value, change: Change) -> Fallible<Value> {
        let Some((&access, path)) = change.path.split_first() else {
            return match change.operator {
                Some(operator) => self.combine(operator, old, change.value),
                None => Ok(change.value),
            };
        };
        let position = match access {
            Access::Position(position) => position,
            Access::Field(field) => return self.with_column(old, field, change),
        };
        let Value::List(mut list) = old else { return Err(self.wrong_kind("a list", &old)) };
        let (index, items) = (index_in(list.items(), position)?, self.unshared(&mut list)?);
        let old_item = items.replace(index, Value::Nothing)?;
        let new_item = self.changed(old_item, Change { path, ..change })?;
        Arc::make_mut(&mut list).replace(index, new_item)?;
        Ok(Value::List(list))
    }

    /// A result with one column changed, or a list of them. `field` is the first step of the change's path.
    fn with_column(&mut self, old: Value, field: &Field, change: Change) -> Fallible<Value> {
        self.spend(4 + old.bytes() / 8)?;
        match old {
            Value::List(list) => {
                let items = list.items().iter().map(|item| self.with_column(item.clone(), field, change.clone()));
                Value::list(items.collect::<Fallible<Vec<_>>>()?)
            }
            Value::Rolled(ref rolled)
                if let Some(column) = rolled.form.columns.iter().position(|column| *column == field.name) =>
            {
                let mut rolled = rolled.clone();
                let cell = rolled.cells.items().get(column).cloned().unwrap_or_default();
                let new = self.changed(cell, Change { path: &change.path[1..], ..change })?;
                let new = self.keepable(new)?;
                self.spend(new.bytes() / 8)?;
                Arc::make_mut(&mut rolled).set(column, new, &self.world)?;
                Ok(Value::Rolled(rolled))
            }
            // A row that is only `[Gem]` has the fields of that gem.
            Value::Rolled(ref rolled) if let [inner @ Value::Rolled(_)] = rolled.cells.items() => {
                self.with_column(inner.clone(), field, change)
            }
            Value::Table(..) => Err(self.wrong_kind("a result", &old).help("Roll it first, as in `let gem = gems()`.")),
            other => {
                self.field(&other, field)?;
                let help = match field.of_creature {
                    Some(_) => "Change an effect with `apply` or `remove`.",
                    None => "Only a column or a stat can be.",
                };
                Err(Diagnostic::new(format!("`{}` cannot be changed.", field.name)).help(help))
            }
        }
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
