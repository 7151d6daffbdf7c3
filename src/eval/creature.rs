//! Creatures, and the fields of any value.

use std::sync::Arc;

use super::Machine;
use super::assign::Change;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::duration::{Duration, Unit};
use crate::name;
use crate::program::tree::{Expr, ExprKind, Field, Given, Trait};
use crate::program::{EffectId, StatId};
use crate::world::{Creature, CreatureId, Rolled, Value};

/// A creature takes about as much memory as this many steps may.
const STEPS_PER_CREATURE: usize = 16;

impl<'a> Machine<'a> {
    /// `owner.field`. A result that is kept in a local is read where it lies.
    pub(super) fn field_of(&mut self, owner: &'a Expr, field: &Field) -> Fallible<Value> {
        self.spend(2)?;
        let who = match owner.kind {
            ExprKind::Given(Given::Actor) => self.actor(),
            ExprKind::Given(Given::Target) => self.target(),
            ExprKind::Local(slot)
                if let Value::Rolled(rolled) = self.local(slot)
                    && rolled.form.columns.len() < 16
                    && let Some(value) = rolled.field(&field.name) =>
            {
                return Ok(value);
            }
            _ => return self.eval(owner).and_then(|owner| self.field(&owner, field)),
        };
        self.of_creature(who, field)
    }

    #[inline]
    fn of_creature(&mut self, who: CreatureId, field: &Field) -> Fallible<Value> {
        match field.of_creature {
            Some(Trait::Stat(stat)) => self.stat(who, stat),
            Some(Trait::Effect(_)) if self.world.creature(who).effects.is_empty() => Ok(Value::whole(0)),
            Some(Trait::Effect(effect)) => self.amount(who, self.effect_meant(who, effect)).map(Value::Number),
            None => self.field(&Value::Creature(who), field),
        }
    }

    pub(super) fn field(&mut self, owner: &Value, field: &Field) -> Fallible<Value> {
        if let Value::Rolled(rolled) = owner {
            self.search(&rolled.form.columns, field)?;
        }
        match (owner, field.of_creature) {
            (Value::Creature(who), Some(_)) => self.of_creature(*who, field),
            (Value::Creature(who), None) if field.name == "name" => {
                let name = self.world.creature(*who).name.clone();
                self.spend_bytes(name.len()).map(|()| Value::text(&*name))
            }
            (Value::Rolled(rolled), _) => match rolled.field(&field.name) {
                Some(value) => Ok(value),
                // A row that is only `[Gem]` has the fields of that gem.
                None => match rolled.cells.items() {
                    [inner @ (Value::Rolled(_) | Value::Creature(_))] => self.field(inner, field),
                    _ => Err(no_column(rolled, &field.name)),
                },
            },
            (&Value::Table(id, _), _) => self.roll_held(id).and_then(|result| self.field(&result, field)),
            (Value::List(list), _) => {
                self.spend(list.items().len())?;
                Value::list(list.items().iter().map(|item| self.field(item, field)).collect::<Fallible<Vec<_>>>()?)
            }
            (Value::Creature(_), None) => {
                let stats = self.program.stats.identities().map(|(_, identity)| identity.name.as_str());
                let effects = self.program.effects.identities().map(|(_, identity)| identity.name.as_str());
                let name = &field.name;
                Err(Diagnostic::new(format!("There is no stat or effect called `{name}`."))
                    .help(format!("Declare it, with a line such as `stat {name} = 0`."))
                    .maybe_help(name::did_you_mean(name, stats.chain(effects).filter(|other| other != name))))
            }
            _ => Err(self.wrong_kind("a creature or a table's result", owner)),
        }
    }

    /// Pays for looking through `columns`.
    pub(super) fn search(&mut self, columns: &[String], field: &Field) -> Fallible<()> {
        self.spend(columns.len().saturating_mul(1 + field.name.len() / 64) / 16)
    }

    /// As a condition, an effect asks whether it is present, even at amount 0.
    pub(super) fn field_as_condition(&mut self, owner: &Value, field: &Field) -> Fallible<Value> {
        match (owner, field.of_creature) {
            (Value::Creature(who), Some(Trait::Effect(effect))) => {
                Ok(Value::Truth(self.world.active(*who, self.effect_meant(*who, effect)).is_some()))
            }
            _ => self.field(owner, field),
        }
    }

    pub(super) fn new_creature(&mut self, name: &'a Expr, stats: &'a [(StatId, Expr)]) -> Fallible<Value> {
        let (name_text, defaults_from) = (Arc::from(&*self.words(name)?), self.files_with_stats()?);
        let mut creature = Creature { name: name_text, defaults_from, ..Creature::default() };
        if creature.name.trim().is_empty() {
            return Err(Diagnostic::new("A creature needs a name.").at(name.span));
        }
        self.spend(STEPS_PER_CREATURE + 2 * stats.len())?;
        for (stat, value) in stats {
            creature.stats.insert(*stat, self.eval(value)?);
        }
        creature.name = self.free_name(&creature.name)?;
        Ok(Value::Creature(self.world.to_mut().add_creature(creature)))
    }

    /// Gives a creature the stats that a procedure was handed, each as its name and its value.
    pub(super) fn set_stats(&mut self, who: &'a Expr, stats: &'a Expr) -> Fallible<Value> {
        let who = self.creature(who)?;
        for pair in self.items(stats)? {
            let stat = |name: &Value| self.program.find_stat(&name::fold(name.as_text()?));
            let ([_, value], Some(stat)) = (pair.one_or_many(), pair.one_or_many().first().and_then(stat)) else {
                return Err(self.wrong_kind("a stat's name and a value, such as `[\"hp\", 9]`", &pair).at(stats.span));
            };
            self.change_base(who, stat, Change { path: &[], operator: None, value: value.clone() })?;
        }
        Ok(Value::Nothing)
    }

    /// Takes creatures out of the campaign, wounds and all. Whatever had a clock ends, and no handler runs.
    pub(super) fn dismiss(&mut self, who: &'a Expr) -> Fallible<Value> {
        let [own, other] = CreatureId::STAND_INS;
        for id in self.bearers(Some(who))? {
            if !id.is_stand_in() && !self.world.creature(id).is_dismissed {
                self.give_up_name(id);
            }
            let world = self.world.to_mut();
            let creature = world.creature_mut(id);
            creature.effects.retain(|_, active| {
                active.applications.retain(|application| application.ends.is_none());
                !id.is_stand_in() && !active.applications.is_empty()
            });
            creature.is_dismissed = !id.is_stand_in();
            world.actor = if world.actor == id { own } else { world.actor };
            world.target = if world.target == id { other } else { world.target };
        }
        Ok(Value::Nothing)
    }

    pub(super) fn time_left(&mut self, who: &'a Expr, effect: EffectId) -> Fallible<Value> {
        let who = self.creature(who)?;
        let Some(active) = self.world.active(who, self.effect_meant(who, effect)) else {
            return Ok(Value::Duration(Duration { seconds: 0, unit: Unit::Round }));
        };
        let left = active.time_left(self.world.now, self.world.round_seconds);
        Ok(left.map_or_else(|| Value::text("until removed"), Value::Duration))
    }
}

fn no_column(rolled: &Rolled, name: &str) -> Diagnostic {
    let columns = rolled.form.columns.iter().map(String::as_str);
    let all: Vec<&str> = columns.clone().chain(["roll", "text"]).collect();
    Diagnostic::new(format!("A result from `{}` has no column called `{name}`.", rolled.form.table))
        .help(format!("It has: {}.", all.join(", ")))
        .maybe_help(name::did_you_mean(name, columns))
}
