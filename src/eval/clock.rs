//! Passes time, from one event to the next.

use std::collections::BTreeSet;

use super::Machine;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::duration::Duration;
use crate::number::overflow;
use crate::program::EffectId;
use crate::program::definition::Tick;
use crate::program::tree::Expr;
use crate::world::CreatureId;

/// Taking an event off the agenda costs about this many steps.
const STEPS_PER_EVENT: usize = 3;

/// What may happen next, soonest first. An entry is checked when it comes up, so none need be taken back.
pub type Agenda = BTreeSet<Due>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Due {
    time: i64,
    /// Ticks come before endings, so an effect that lasts 3 rounds ticks 3 times.
    is_ending: bool,
    who: CreatureId,
    effect: EffectId,
    /// Which `every` it is.
    tick: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn pass(&mut self, time: &'a Expr) -> Fallible<()> {
        if self.frame.bearing.is_some() {
            return Err(Diagnostic::new("An effect cannot pass time.")
                .help("Time passes for everybody at once, so leave `pass` to the GM."));
        }
        let length = self.time_ahead(time)?;
        let until = self.world.now.checked_add(length.seconds).ok_or_else(overflow)?;
        let before = self.record.passed.unwrap_or(Duration { seconds: 0, ..length });
        self.record.used().passed = Some(Duration {
            seconds: before.seconds.saturating_add(length.seconds),
            unit: before.unit.min(length.unit),
        });
        while let Some(due) = self.next_due(until)? {
            self.spend(STEPS_PER_EVENT)?;
            self.world.to_mut().now = due.time;
            if due.is_ending { self.expire(due)? } else { self.tick(due)? }
        }
        self.world.to_mut().now = until;
        Ok(())
    }

    fn next_due(&mut self, until: i64) -> Fallible<Option<Due>> {
        if self.agenda.is_none() {
            let mut pending = Vec::new();
            for (who, creature) in self.world.present() {
                for (&effect, active) in &creature.effects {
                    pending.extend(
                        active.applications.iter().map(|application| (who, effect, active.since, application.ends)),
                    );
                }
            }
            self.spend(self.world.creatures.len() / 4 + pending.len())?;
            self.agenda = Some(Agenda::new());
            pending.into_iter().try_for_each(|(who, effect, since, ends)| self.schedule(who, effect, since, ends))?;
        }
        Ok(self
            .agenda
            .as_mut()
            .filter(|agenda| agenda.first().is_some_and(|due| due.time <= until))
            .and_then(Agenda::pop_first))
    }

    /// Puts an application's end on the agenda, and its effect's next ticks.
    pub(super) fn schedule(
        &mut self,
        who: CreatureId,
        effect: EffectId,
        since: i64,
        ends: Option<i64>,
    ) -> Fallible<()> {
        let (Some(agenda), now) = (&mut self.agenda, self.world.now) else { return Ok(()) };
        let ticks = self.program.effects.get(effect).map_or(&[][..], |effect| &effect.ticks);
        self.tray.budget.spend((STEPS_PER_EVENT * ticks.len() + 1) as u64)?;
        agenda.extend(ends.map(|time| Due { time: time.max(now), is_ending: true, who, effect, tick: 0 }));
        for (index, tick) in ticks.iter().enumerate() {
            let period = period(tick, self.world.round_seconds);
            let next = now.checked_add(period - now.saturating_sub(since).rem_euclid(period));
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
            || time.saturating_sub(active.since) % period != 0
        {
            return Ok(());
        }
        self.agenda
            .iter_mut()
            .for_each(|agenda| agenda.extend(time.checked_add(period).map(|time| Due { time, ..due })));
        *self.record.ticked.entry((who, effect)).or_default() += 1;
        let amount = self.amount(who, effect)?;
        self.handle(who, effect, amount, &tick.body)
    }

    fn expire(&mut self, Due { time, who, effect, .. }: Due) -> Fallible<()> {
        if self.world.active(who, effect).is_some_and(|active| active.is_over(time)) {
            self.record.ended.insert((who, effect), ());
            return self.end(who, effect);
        }
        self.world
            .to_mut()
            .creature_mut(who)
            .effects
            .get_mut(&effect)
            .into_iter()
            .for_each(|active| active.expire(time));
        self.check_watchers(who)
    }
}

fn period(tick: &Tick, round_seconds: i64) -> i64 {
    tick.count.saturating_mul(tick.unit.seconds(round_seconds))
}
