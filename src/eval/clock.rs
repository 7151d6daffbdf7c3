//! Passes time, from one event to the next.

use std::collections::BTreeSet;

use super::Machine;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::duration::{Duration, Moment, Unit};
use crate::number::overflow;
use crate::program::EffectId;
use crate::program::definition::Tick;
use crate::program::tree::Expr;
use crate::world::{Active, CreatureId, Value};

/// Taking an event off the agenda costs about this many steps.
const STEPS_PER_EVENT: usize = 3;

/// What may happen next, soonest first. An entry is checked when it comes up, so none need be taken back.
pub type Agenda = BTreeSet<Due>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Due {
    time: Moment,
    /// Ticks come before endings, so an effect that lasts 3 rounds ticks 3 times.
    is_ending: bool,
    who: CreatureId,
    effect: EffectId,
    /// Which `every` it is.
    tick: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn pass(&mut self, time: &'a Expr) -> Fallible<()> {
        self.must_be_free_to_pass()?;
        let length = self.time_ahead(time)?;
        self.run_clock(self.world.moment().after(length.seconds).ok_or_else(overflow)?, length.unit, true)
    }

    /// On to that turn of this round, or of the next if it has gone by. 0 ends the taking of turns.
    pub(super) fn pass_to_beat(&mut self, beat: &'a Expr) -> Fallible<Value> {
        self.must_be_free_to_pass()?;
        let wrong = |_| Diagnostic::new("The beats of a round count from 1, and 0 ends them.").at(beat.span);
        let beat = u32::try_from(self.whole(beat, "A beat")?).map_err(wrong)?;
        if beat == 0 {
            self.spend(self.world.creatures.len())?;
            let world = self.world.to_mut();
            let bearers: Vec<_> = world.present().filter(|(_, it)| !it.effects.is_empty()).map(|(id, _)| id).collect();
            for who in bearers {
                world.creature_mut(who).effects.values_mut().for_each(Active::forget_beats);
            }
            (world.beat, self.agenda) = (0, None);
        }
        let ahead = if (1..=self.world.beat).contains(&beat) { self.world.round_seconds } else { 0 };
        let until = Moment { seconds: self.world.now, beat }.after(ahead).ok_or_else(overflow)?;
        self.run_clock(until, Unit::Round, false).map(|()| Value::Nothing)
    }

    /// Says why, and stops any `pass` that is under way once this moment's events are over.
    pub(super) fn halt(&mut self, why: &'a Expr) -> Fallible<Value> {
        let why = self.words(why)?;
        self.page.write_line(&why);
        self.is_halted = true;
        Ok(Value::Nothing)
    }

    fn must_be_free_to_pass(&self) -> Fallible<()> {
        if self.frame.bearing.is_some() {
            return Err(Diagnostic::new("An effect cannot pass time.")
                .help("Time passes for everybody at once, so leave `pass` to the GM."));
        }
        Ok(())
    }

    fn run_clock(&mut self, wanted: Moment, unit: Unit, can_halt: bool) -> Fallible<()> {
        let (start, mut until) = (self.world.now, wanted);
        self.is_halted = false;
        while let Some(due) = self.next_due(until)? {
            self.spend(STEPS_PER_EVENT)?;
            self.set_clock(due.time);
            if due.is_ending {
                self.expire(due)?
            } else {
                self.tick(due)?
            }
            if self.is_halted && can_halt {
                until = until.min(Moment { beat: wanted.beat.max(due.time.beat), ..due.time });
            }
        }
        self.set_clock(until);
        let [passed, left] =
            [until.seconds - start, wanted.seconds - until.seconds].map(|seconds| Duration { seconds, unit });
        let before = self.record.passed.unwrap_or(Duration { seconds: 0, unit });
        let seconds = before.seconds.saturating_add(passed.seconds);
        // A turn that takes no time is not worth telling of, unless something ends with it.
        if can_halt || seconds > 0 || !self.record.ended.is_empty() {
            self.record.used().passed = Some(Duration { seconds, unit: before.unit.min(unit) });
        }
        if left.seconds > 0 {
            let [passed, left] = [passed, left].map(|time| time.in_words(self.world.round_seconds));
            self.page.hold_notice(format!("Time stops after {passed}, with {left} still to pass.").as_str().into())?;
        }
        Ok(())
    }

    fn set_clock(&mut self, to: Moment) {
        let world = self.world.to_mut();
        (world.now, world.beat) = (to.seconds, to.beat);
    }

    fn next_due(&mut self, until: Moment) -> Fallible<Option<Due>> {
        if self.agenda.is_none() {
            let mut pending = Vec::new();
            for (who, creature) in self.world.present() {
                for (&effect, active) in &creature.effects {
                    pending.extend(active.applications.iter().map(|each| (who, effect, active.since, each.ends)));
                }
            }
            self.spend(self.world.creatures.len() / 4 + pending.len())?;
            self.agenda = Some(Agenda::new());
            pending.into_iter().try_for_each(|(who, effect, since, ends)| self.schedule(who, effect, since, ends))?;
        }
        let agenda = self.agenda.get_or_insert_default();
        Ok(if agenda.first().is_some_and(|due| due.time <= until) { agenda.pop_first() } else { None })
    }

    /// Puts an application's end on the agenda, and its effect's next ticks.
    pub(super) fn schedule(
        &mut self,
        who: CreatureId,
        effect: EffectId,
        since: Moment,
        ends: Option<Moment>,
    ) -> Fallible<()> {
        let (Some(agenda), now) = (&mut self.agenda, self.world.moment()) else { return Ok(()) };
        let ticks = self.program.effects.get(effect).map_or(&[][..], |effect| &effect.ticks);
        self.tray.budget.spend((STEPS_PER_EVENT * ticks.len() + 1) as u64)?;
        agenda.extend(ends.map(|time| Due { time: time.max(now), is_ending: true, who, effect, tick: 0 }));
        for (index, tick) in ticks.iter().enumerate() {
            let period = period(tick, self.world.round_seconds);
            let gone = now.seconds.saturating_sub(since.seconds).rem_euclid(period);
            let is_this_round = gone == 0 && since.beat > now.beat;
            let next = Moment { beat: since.beat, ..now }.after(if is_this_round { 0 } else { period - gone });
            agenda.extend(next.map(|time| Due { time, is_ending: false, who, effect, tick: index }));
        }
        Ok(())
    }

    fn tick(&mut self, due: Due) -> Fallible<()> {
        let Due { time, who, effect, .. } = due;
        let tick = self.program.effects.get(effect).and_then(|effect| effect.ticks.get(due.tick));
        let (Some(tick), Some(active)) = (tick, self.world.active(who, effect)) else { return Ok(()) };
        let period = period(tick, self.world.round_seconds);
        // It may have been taken off and put on again since this was scheduled.
        if self.world.creature(who).is_dismissed
            || time <= active.since
            || time.beat != active.since.beat
            || time.seconds.saturating_sub(active.since.seconds) % period != 0
        {
            return Ok(());
        }
        self.agenda.iter_mut().for_each(|agenda| agenda.extend(time.after(period).map(|time| Due { time, ..due })));
        *self.record.ticked.entry((who, effect)).or_default() += 1;
        let amount = self.amount(who, effect)?;
        self.handle(who, effect, amount, &tick.body)
    }

    fn expire(&mut self, Due { time, who, effect, .. }: Due) -> Fallible<()> {
        if self.world.active(who, effect).is_some_and(|active| active.is_over(time)) {
            self.record.ended.insert((who, effect));
            return self.end(who, effect);
        }
        if let Some(active) = self.world.to_mut().active_mut(who, effect) {
            active.expire(time);
        }
        self.check_watchers(who)
    }
}

fn period(tick: &Tick, round_seconds: i64) -> i64 {
    tick.count.saturating_mul(tick.unit.seconds(round_seconds))
}
