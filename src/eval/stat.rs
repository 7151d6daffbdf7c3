//! What a stat reads, whose default it takes, and how an assignment makes it read what was assigned.

use std::sync::Arc;

use super::Machine;
use super::assign::Change;
use super::compare::{equal, fingerprint};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::number::{Arithmetic, Number, Unary};
use crate::program::definition::{Effect, Setting};
use crate::program::{EffectId, Origin, Stat, StatId};
use crate::world::{Active, Application, CreatureId, Value};

pub type FileKeys = Arc<[Arc<str>]>;

impl<'a> Machine<'a> {
    /// The base value, plus every `modifies`.
    #[inline]
    pub fn stat(&mut self, who: CreatureId, stat: StatId) -> Fallible<Value> {
        if self.world.creature(who).effects.is_empty() {
            self.base_stat(who, stat)
        } else {
            self.modified_stat(who, stat)
        }
    }

    fn modified_stat(&mut self, who: CreatureId, stat: StatId) -> Fallible<Value> {
        // Inside `modifies speed by -self.speed / 2`, the stat is its total so far.
        if let Some((.., so_far)) = self.modifying.iter().find(|(other, which, _)| (*other, *which) == (who, stat)) {
            return Ok(so_far.clone());
        }
        let mut total = self.base_stat(who, stat)?;
        let (program, mut index) = (self.program, 0);
        self.spend(self.world.creature(who).effects.len() / 4)?;
        while let Some((&effect, _)) = self.world.creature(who).effects.get_index(index) {
            index += 1;
            let modifiers = program.effects.get(effect).map_or(&[][..], |effect| &effect.modifiers);
            self.spend(modifiers.len() / 16)?;
            for (_, by) in modifiers.iter().filter(|(modified, _)| *modified == stat) {
                self.modifying.push((who, stat, total.clone()));
                let amount = self.amount(who, effect)?;
                let change = self.as_effect(who, effect, amount, |machine| machine.eval(by))?;
                self.modifying.pop();
                total = self.combine(Arithmetic::Add, total, change).map_err(|mistake| mistake.at(by.span))?;
            }
        }
        Ok(total)
    }

    pub fn base_stat(&mut self, who: CreatureId, stat: StatId) -> Fallible<Value> {
        if let Some(value) = self.world.creature(who).stats.get(&stat) {
            return Ok(value.clone());
        }
        let draws = self.times_drawn;
        let value = self.default_stat(who, stat)?;
        // A default such as `3d6` is rolled once for each creature.
        if self.times_drawn != draws {
            self.set_base(who, stat, value.clone());
        }
        Ok(value)
    }

    pub fn default_stat(&mut self, who: CreatureId, stat: StatId) -> Fallible<Value> {
        let stat = self.program.stats.get(stat).ok_or_else(super::missing_declaration)?;
        let setting = if let [only] = &stat.declarations[..] { only } else { self.default_among(who, stat)? };
        self.starting_value(setting, Some(who))
    }

    /// A creature keeps to the files that it was made with, so that no later one changes it.
    fn default_among(&mut self, who: CreatureId, stat: &'a Stat) -> Fallible<&'a Setting> {
        let own =
            if who.is_stand_in() { self.files_with_stats()? } else { self.world.creature(who).defaults_from.clone() };
        self.spend(stat.declarations.len() * (1 + own.len() / 4))?;
        let rank = |setting: &&Arc<Setting>| {
            let Some(module) = self.program.module(setting.about.span.file) else { return (u8::MAX, None) };
            let among = |keys: &[Arc<str>]| keys.iter().position(|key| *key == module.key);
            match (module.origin, among(&own)) {
                (Origin::Prompt, _) => (0, None),
                (_, Some(position)) => (1, Some(position)),
                (Origin::Bundled, _) => (2, None),
                _ => (3, among(&self.world.files_with_stats).or(Some(usize::MAX))),
            }
        };
        Ok(stat.declarations.iter().min_by_key(rank).map_or(stat.nearest(), |setting| setting))
    }

    /// The files whose defaults a creature would have, if it were made now.
    pub(super) fn files_with_stats(&mut self) -> Fallible<FileKeys> {
        let is_installed =
            |file: &_| self.program.module(*file).is_some_and(|module| module.origin == Origin::Installed);
        let guest = self.running.iter().map(|about| about.span.file).find(is_installed);
        if self.known_defaults.as_ref().is_none_or(|(known, _)| *known != guest) {
            self.spend(self.program.modules.len())?;
            let files = self.program.files_with_stats(self.program.own_files().chain(guest));
            self.known_defaults = Some((guest, files.into()));
        }
        Ok(self.known_defaults.as_ref().map(|(_, files)| files.clone()).unwrap_or_default())
    }

    fn set_base(&mut self, who: CreatureId, stat: StatId, value: Value) {
        self.world.to_mut().creature_mut(who).stats.insert(stat, value);
    }

    /// `base(who.stat) = value`.
    pub(super) fn change_base(&mut self, who: CreatureId, stat: StatId, change: Change) -> Fallible<()> {
        // The old value is taken out rather than copied, so that a list can grow in place.
        let old = if change.needs_old() { self.base_stat(who, stat)? } else { Value::Nothing };
        self.set_base(who, stat, Value::Nothing);
        let new = self.changed(old, change).and_then(|new| self.keepable(new))?;
        self.set_base(who, stat, new);
        self.check_watchers(who)
    }

    /// `who.stat = value`, after which the stat reads that value, whatever effects it is under.
    pub(super) fn change_stat(&mut self, who: CreatureId, stat: StatId, mut change: Change) -> Fallible<()> {
        let Some(modifier) = self.borne(who).find(|(_, effect)| effect.modifiers.iter().any(|(own, _)| *own == stat))
        else {
            self.change_base(who, stat, change)?;
            return self.remark_on_maximum(who, stat);
        };
        let drains = self.drains(who, stat)?;
        let needs_base = change.needs_old() || !drains.is_empty();
        let base = if needs_base { self.base_stat(who, stat)? } else { self.keepable(change.value.clone())? };
        let reading = self.aside(|machine| {
            machine.set_base(who, stat, base.clone());
            machine.stat(who, stat)
        })?;
        // Adding to a list, to dice or to a number that an effect rolls for comes to the same at the base.
        let adds = matches!(change.operator, Some(Arithmetic::Add | Arithmetic::Subtract)) || !change.path.is_empty();
        if adds && !matches!(reading, Some(Value::Number(_))) {
            return self.change_base(who, stat, change);
        }
        let (name, effect) = (self.program.stats.identity(stat).map_or("", |stat| &stat.name), modifier.1.shown_name());
        let cannot = || {
            Diagnostic::new(format!("`{name}` cannot be made to read that while `{effect}` changes it."))
                .help(format!("Remove the effect first, or set what lies under it: `base(who.{name}) = ...`."))
        };
        let reading = reading.ok_or_else(cannot)?;
        change.value = self.changed(reading.clone(), change.clone())?;
        match (change.value.compared(), &reading) {
            (&Value::Number(wanted), &Value::Number(reading)) if !drains.is_empty() => {
                self.move_drains(who, stat, &drains, wanted.compare(reading).is_lt(), wanted)?.ok_or_else(cannot)
            }
            _ => {
                let found = self.aside(|machine| machine.base_for(who, stat, &change.value))?.flatten();
                self.change_base(who, stat, Change { path: &[], operator: None, value: found.ok_or_else(cannot)? })?;
                self.remark_on_maximum(who, stat)
            }
        }
    }

    pub(super) fn borne(&self, who: CreatureId) -> impl Iterator<Item = (EffectId, &'a Effect)> {
        let program = self.program;
        self.world.creature(who).effects.keys().filter_map(move |&id| Some((id, program.effects.get(id)?)))
    }

    /// If any effect is draining the stat, all of that effect's file that can, in the order declared.
    fn drains(&mut self, who: CreatureId, stat: StatId) -> Fallible<Vec<EffectId>> {
        let (borne, mut drains): (Vec<_>, _) = (self.borne(who).collect(), Vec::new());
        for (id, effect) in borne {
            if effect.drains.contains(&stat) && !drains.contains(&id) && self.amount(who, id)?.is_positive() {
                drains.extend(self.program.drains_in(effect.about.span.file, stat));
            }
        }
        Ok(drains)
    }

    /// Harm goes to the first of `drains`. Healing clears each in turn, and stops when none is left.
    fn move_drains(
        &mut self,
        who: CreatureId,
        stat: StatId,
        drains: &[EffectId],
        is_harm: bool,
        wanted: Number,
    ) -> Fallible<Option<()>> {
        for &drain in drains {
            if !is_harm && self.world.active(who, drain).is_none() {
                continue;
            }
            let start = self.amount(who, drain)?;
            let set = |machine: &mut Machine, amount| machine.put_amount(who, drain, amount);
            match self.aside(|machine| machine.solve(who, stat, wanted, start, set))?.flatten() {
                Some(amount) if amount.is_positive() => {
                    self.put_amount(who, drain, amount)?;
                    return self.check_watchers(who).map(Some);
                }
                Some(_) => self.end(who, drain)?,
                None => return Ok(None),
            }
        }
        Ok(Some(()))
    }

    /// Makes `amount` the amount in force, whether or not the effect is there. No handler runs.
    fn put_amount(&mut self, who: CreatureId, id: EffectId, amount: Number) -> Fallible<()> {
        let (stacking, now) = (self.effect(id)?.stacking, self.world.moment());
        let fresh = || Active { applications: [Application { amount: None, ends: None }].into(), ..Active::new(now) };
        self.agenda = None;
        self.world.to_mut().creature_mut(who).effects.entry(id).or_insert_with(fresh).set_amount(stacking, amount)
    }

    /// The base that makes the stat read `wanted`. The creature is left with whatever was tried last.
    fn base_for(&mut self, who: CreatureId, stat: StatId, wanted: &Value) -> Fallible<Option<Value>> {
        self.set_base(who, stat, wanted.clone());
        let reading = self.stat(who, stat)?;
        let base = match (wanted.compared(), &reading) {
            _ if equal(wanted, &reading) == Some(true) => return Ok(Some(wanted.clone())),
            (&Value::Number(wanted), _) => {
                let set = |machine: &mut Machine, base| {
                    machine.set_base(who, stat, Value::Number(base));
                    Ok(())
                };
                return Ok(self.solve(who, stat, wanted, wanted, set)?.map(Value::Number));
            }
            // Whatever the effects add to nothing is taken off first.
            (Value::Dice(_), _) => {
                self.set_base(who, stat, Value::whole(0));
                let added = self.stat(who, stat)?;
                self.combine(Arithmetic::Subtract, wanted.clone(), added)?
            }
            _ => {
                let added = self.combine(Arithmetic::Subtract, reading, wanted.clone())?;
                self.combine(Arithmetic::Subtract, wanted.clone(), added)?
            }
        };
        self.set_base(who, stat, base.clone());
        let sorted = |value: &Value| value.one_or_many().iter().map(fingerprint).collect();
        let [mut read, mut asked]: [Vec<String>; 2] = [&self.stat(who, stat)?, wanted].map(sorted);
        read.sort();
        asked.sort();
        Ok((read == asked).then_some(base))
    }

    /// The number that, once `set`, makes the stat read `wanted`. It is found by the secant method, which is exact in
    /// one step where effects only add and multiply. Whole numbers are tried first, for effects that round.
    fn solve(
        &mut self,
        who: CreatureId,
        stat: StatId,
        wanted: Number,
        start: Number,
        set: impl Fn(&mut Machine, Number) -> Fallible<()>,
    ) -> Fallible<Option<Number>> {
        const MOST_TRIES: usize = 40;
        let before = self.world.creature(who).clone();
        let mut miss = |tried| {
            self.world.to_mut().creature_mut(who).clone_from(&before);
            set(self, tried)?;
            let reading = self.stat(who, stat)?;
            wanted.minus(self.as_number(&reading)?)
        };
        let (mut tried, mut missed, mut step) = (start, miss(start)?, Number::ONE);
        for _ in 0..MOST_TRIES {
            if missed == Number::ZERO {
                return Ok(Some(tried));
            }
            tried = tried.plus(step)?;
            let gained = missed;
            missed = miss(tried)?;
            step = match gained.minus(missed)? {
                Number::ZERO => step.times(Number::Whole(-2))?,
                gained => Arithmetic::Divide.apply(step.times(missed)?, gained)?,
            };
            let whole = if step.is_negative() { Unary::Ceil } else { Unary::Floor }.apply(step)?;
            step = if whole == Number::ZERO { step } else { whole };
        }
        Ok(None)
    }

    /// Whoever types `brand.hp = 25` for somebody unhurt may have meant a wound, so is told what it did.
    fn remark_on_maximum(&mut self, who: CreatureId, id: StatId) -> Fallible<()> {
        let stat = self.program.stats.get(id).filter(|_| self.is_typed() && !who.is_stand_in());
        let Some(about) = stat.map(|stat| &stat.nearest().about) else { return Ok(()) };
        let uses = self.program.module(about.span.file).into_iter().flat_map(|module| &module.uses);
        if uses.chain([&about.span.file]).any(|&file| self.program.drains_in(file, id).next().is_some())
            && let Some(maximum) = self.aside(|machine| Ok(machine.stat(who, id)?.to_text(&machine.world)))?
        {
            let remark = format!("{}: maximum {} set to {maximum}", self.world.creature(who).name, about.name);
            self.spend_bytes(remark.len())?;
            self.record.used().remarks.insert((who, id), remark);
        }
        Ok(())
    }
}
