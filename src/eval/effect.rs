//! Applies and removes effects, and runs their handlers.

use smallvec::{SmallVec, smallvec};

use super::record::{Event, HIDDEN, Tally};
use super::{Frame, Machine};
use crate::diagnostic::{At, Diagnostic, Fallible, Kind};
use crate::duration::Duration;
use crate::number::Number;
use crate::program::EffectId;
use crate::program::definition::Effect;
use crate::program::tree::{AMOUNT, Apply, Dose, Expr, Statement};
use crate::world::{Active, CreatureId, Value};

/// An application takes about as much time and memory as this many steps may.
const STEPS_PER_APPLICATION: usize = 6;

/// Nearly always one.
pub type Bearers = SmallVec<[CreatureId; 4]>;

impl<'a> Machine<'a> {
    pub(super) fn effect(&self, id: EffectId) -> Fallible<&'a Effect> {
        self.program.effects.get(id).ok_or_else(super::missing_declaration)
    }

    /// The amount in force, and 0 if the effect is absent.
    pub fn amount(&mut self, who: CreatureId, effect: EffectId) -> Fallible<Number> {
        let Some(active) = self.world.active(who, effect) else { return Ok(Number::ZERO) };
        let amount = active.amount(self.effect(effect)?.stacking);
        self.spend(active.steps_to_add_up())?;
        amount
    }

    /// The creatures that `who` gives, or `self`.
    pub(super) fn bearers(&mut self, who: Option<&'a Expr>) -> Fallible<Bearers> {
        let Some(who) = who else { return Ok(smallvec![self.actor()]) };
        let value = self.eval(who)?;
        if let Value::Creature(only) = value {
            return Ok(smallvec![only]);
        }
        self.spend(value.one_or_many().len())?;
        value.one_or_many().iter().map(|item| self.as_creature(item).at(who.span)).collect()
    }

    /// In a command, an effect's name means the one of that name that the creature bears, from whichever file.
    pub(super) fn effect_meant(&self, who: CreatureId, id: EffectId) -> EffectId {
        let (effects, name) = (&self.world.creature(who).effects, |id| Some(&self.program.effects.identity(id)?.name));
        if !self.is_typed() || effects.contains_key(&id) {
            return id;
        }
        let is_namesake = |other: &EffectId| self.program.effects.get(*other).is_some() && name(*other) == name(id);
        effects.keys().copied().find(is_namesake).unwrap_or(id)
    }

    fn dose_meant(&self, who: CreatureId, dose: &Dose) -> EffectId {
        if dose.is_qualified { dose.effect } else { self.effect_meant(who, dose.effect) }
    }

    /// Those of `bearers` who are still in the campaign. If none is, that is refused.
    pub(super) fn still_here(&self, mut bearers: Bearers) -> Fallible<Bearers> {
        let first = bearers.first().map(|&who| &self.world.creature(who).name);
        bearers.retain(|&mut who| !self.world.creature(who).is_dismissed);
        let Some(name) = first.filter(|_| bearers.is_empty()) else { return Ok(bearers) };
        Err(Diagnostic::of_kind(Kind::Refusal, format!("{name} has been dismissed, and is no longer in the campaign.")))
    }

    pub(super) fn apply(&mut self, apply: &'a Apply) -> Fallible<()> {
        let (id, times) = (apply.dose.effect, self.frame.times);
        let outer = self.rolls_for.replace((self.running.len(), id, false));
        let amount = apply.dose.amount.as_ref().map(|amount| self.number(amount)?.times(times)).transpose()?;
        self.rolls_for = Some((self.running.len(), id, true));
        let bearers = self.bearers(apply.to.as_ref()).and_then(|bearers| self.still_here(bearers))?;
        let lasting = apply.lasting.as_ref().map(|lasting| self.time_ahead(lasting)?.times(times)).transpose()?;
        self.rolls_for = outer;
        if bearers.is_empty() && self.running.is_empty() && self.is_tracing() {
            self.record.used().absences.insert("There is nobody in that group to put it on.".to_owned());
        }
        let (dose, is_told) = (Tally { amount, lasting }, !self.effect(id)?.about.is_hidden);
        if is_told && (apply.is_shown || self.is_tracing()) {
            let (who, length) = (bearers.first().copied().unwrap_or(self.actor()), self.page.text.len());
            let words = if apply.is_shown {
                self.write_effect(true, who, id, dose)?;
                let written = self.page.text.get(length..).filter(|_| self.is_tracing());
                let words = written.unwrap_or_default().trim_start().to_owned();
                self.page.follow(length, self.frame.separator);
                words
            } else {
                self.effect_aside(who, id, dose)?
            };
            for &who in &bearers {
                self.trace(|machine| Event::Effect {
                    on: machine.world.creature(who).name.clone(),
                    words: words.clone(),
                })?;
            }
        }
        if lasting.is_some_and(|lasting| lasting.seconds == 0) {
            return Ok(());
        }
        bearers.into_iter().try_for_each(|who| self.stack(who, self.dose_meant(who, &apply.dose), dose))
    }

    fn stack(&mut self, who: CreatureId, id: EffectId, dose: Tally) -> Fallible<()> {
        let effect = self.effect(id)?;
        if let Some(amount) = dose.amount.filter(|amount| amount.is_negative() && !effect.drains.is_empty()) {
            // With a clock on either side, it could outlast the harm that it mends.
            let is_timed = dose.lasting.is_some() || self.world.active(who, id).is_some_and(Active::has_timed);
            if is_timed || self.amount(who, id)?.plus(amount)?.is_negative() {
                let (name, healed) = (&effect.about.name, Number::ZERO.minus(amount)?);
                let message = format!("`{name}` cannot go below 0. To take some off, write `remove {name}({healed})`.");
                return Err(Diagnostic::of_kind(Kind::Refusal, message));
            }
        }
        let (stacking, world) = (effect.stacking, self.world.to_mut());
        let now = world.moment();
        let active = world.creature_mut(who).effects.entry(id).or_insert_with(|| Active::new(now));
        let ends = active.stack(stacking, dose.amount, dose.lasting, now)?;
        let (since, moved) = (active.since, active.moved_by(ends));
        self.spend(STEPS_PER_APPLICATION + moved / 64)?;
        self.record.used().tally(who, id, stacking, dose)?;
        self.schedule(who, id, since, ends)?;
        self.check_watchers(who)
    }

    pub(super) fn remove(&mut self, doses: &'a [Dose], from: Option<&'a Expr>) -> Fallible<()> {
        let mut amounts = Vec::with_capacity(doses.len());
        for dose in doses {
            let amount = dose.amount.as_ref().map(|amount| self.number(amount)).transpose()?;
            // Taking off less than nothing, as `1d4 - 2` may, takes off nothing.
            amounts.push(amount.map(|amount| amount.larger(Number::ZERO)));
        }
        let (bearers, mut has_found) = (self.bearers(from)?, false);
        for &who in &bearers {
            self.spend(doses.len())?;
            for (dose, amount) in doses.iter().zip(&amounts) {
                let id = self.dose_meant(who, dose);
                let active = self.world.active(who, id);
                if active.is_none_or(|active| dose.is_untimed && active.is_timed()) {
                    continue;
                }
                has_found = true;
                let left = amount.map(|amount| self.amount(who, id)?.minus(amount)).transpose()?;
                match left.filter(|left| left.is_positive()) {
                    Some(left) => self.set_amount(who, id, left)?,
                    None if dose.is_untimed => self.remove_untimed(who, id)?,
                    None => self.end(who, id)?,
                }
            }
        }
        // Tables and procedures remove things just in case, but whoever types it expects something to be there.
        if !has_found && self.running.is_empty() && self.is_tracing() {
            self.note_absence(doses, &bearers)?;
        }
        Ok(())
    }

    fn remove_untimed(&mut self, who: CreatureId, id: EffectId) -> Fallible<()> {
        match self.world.to_mut().active_mut(who, id).filter(|active| active.has_timed()) {
            Some(active) => active.drop_untimed(),
            None => return self.end(who, id),
        }
        self.check_watchers(who)
    }

    fn note_absence(&mut self, doses: &[Dose], bearers: &[CreatureId]) -> Fallible<()> {
        let name = |dose: &Dose| {
            let kind = if dose.is_untimed { "untimed " } else { "" };
            Ok(format!("{kind}{}", self.effect(dose.effect)?.shown_name().replace('_', " ")))
        };
        let names = doses.iter().map(name).collect::<Fallible<Vec<_>>>()?.join("` or `");
        let who = if let [only] = bearers { &*self.world.creature(*only).name } else { "any of them" };
        let notice = format!("There is no `{names}` to remove from {who}.");
        self.spend(2 + notice.len() / 8)?;
        self.record.used().absences.insert(notice);
        Ok(())
    }

    pub(super) fn set_amount(&mut self, who: CreatureId, id: EffectId, amount: Number) -> Fallible<()> {
        let Effect { stacking, ref drains, .. } = *self.effect(id)?;
        let amount = if drains.is_empty() { amount } else { amount.larger(Number::ZERO) };
        let Some(active) = self.world.to_mut().active_mut(who, id) else { return Ok(()) };
        active.set_amount(stacking, amount)?;
        let steps = 2 * active.steps_to_add_up();
        self.spend(steps)?;
        self.check_watchers(who)
    }

    /// Takes all of an effect off, if it is there.
    pub(super) fn end(&mut self, who: CreatureId, id: EffectId) -> Fallible<()> {
        if self.world.active(who, id).is_none() {
            return Ok(());
        }
        let effect = self.program.effects.get(id);
        let amount = effect.map(|_| self.amount(who, id)).transpose()?.unwrap_or(Number::ZERO);
        self.spend(1 + self.world.creature(who).effects.len() / 16)?;
        self.world.to_mut().creature_mut(who).effects.shift_remove(&id);
        for body in effect.iter().flat_map(|effect| &effect.endings) {
            self.handle(who, id, amount, body)?;
        }
        self.check_watchers(who)
    }

    /// Runs each `when` on `who` whose condition has just become true.
    pub(super) fn check_watchers(&mut self, who: CreatureId) -> Fallible<()> {
        self.spend(self.world.creature(who).effects.len() / 16)?;
        if self.borne(who).all(|(_, effect)| effect.watchers.is_empty()) {
            return Ok(());
        }
        let watching: Vec<_> = self.borne(who).filter(|(_, effect)| !effect.watchers.is_empty()).collect();
        for (id, effect) in watching {
            for (index, (condition, body)) in effect.watchers.iter().enumerate() {
                let Some(was_met) = self.world.active(who, id).map(|active| active.met.get(index) == Some(&true))
                else {
                    break;
                };
                let amount = self.amount(who, id)?;
                let is_met = self.as_effect(who, id, amount, |machine| machine.condition(condition))?;
                if is_met != was_met
                    && let Some(active) = self.world.to_mut().active_mut(who, id)
                {
                    active.met.resize(effect.watchers.len(), false);
                    active.met[index] = is_met;
                }
                if is_met && !was_met {
                    self.handle(who, id, amount, body)?;
                }
            }
        }
        Ok(())
    }

    /// Runs a handler. What it says waits until the sentence under way is finished.
    pub(super) fn handle(
        &mut self,
        who: CreatureId,
        id: EffectId,
        amount: Number,
        body: &'a [Statement],
    ) -> Fallible<()> {
        let notices = std::mem::take(&mut self.page.notices);
        let (effect, was_secret) = (self.effect(id)?, self.tray.is_secret);
        let name = || if effect.about.is_hidden { HIDDEN.into() } else { effect.about.name.clone() };
        let step = self.trace(|_| Event::Procedure { name: name() })?;
        self.tray.is_secret |= effect.about.is_hidden;
        let run = |machine: &mut Self| machine.as_effect(who, id, amount, |machine| machine.block(body));
        let said = self.capture(|machine| machine.in_step(step, (who, id), run));
        self.tray.is_secret = was_secret;
        let (said, _) = said?;
        // A handler has a place in the tree of rolls only if something happened in it.
        let is_last = step.is_some_and(|step| self.record.steps.len() == step + 1);
        if is_last && self.record.draws.last().is_none_or(|draw| draw.step != step) {
            self.record.steps.pop();
        }
        self.page.notices = notices;
        self.record.is_used = true;
        self.page.hold_notice(said)
    }

    /// Does `work` with `self` as the bearer, and `amount` set.
    pub(super) fn as_effect<T>(
        &mut self,
        who: CreatureId,
        id: EffectId,
        amount: Number,
        work: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        let effect = self.effect(id)?;
        let frame =
            Frame { base: self.push_frame(effect.slots)?, actor: Some(who), bearing: Some((who, id)), ..Frame::TOP };
        self.spend(2)?;
        self.within(&effect.about, frame, |machine| {
            *machine.local(AMOUNT) = Value::Number(amount);
            work(machine)
        })
    }

    /// A length of time that is not below 0.
    pub(super) fn time_ahead(&mut self, time: &'a Expr) -> Fallible<Duration> {
        let duration = self.duration(time)?;
        if duration.seconds < 0 {
            let message =
                format!("This comes to {}, and time only runs forwards.", duration.in_words(self.world.round_seconds));
            return Err(Diagnostic::new(message)
                .at(time.span)
                .help("Keep it at 0 or more, as in `max(0, 1d4 - 2) rounds`."));
        }
        Ok(duration)
    }
}
