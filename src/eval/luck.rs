//! Where the walker calls on chance, and notes how it fell.

use super::record::{Event, Fell};
use super::{Machine, NoLuck};
use crate::diagnostic::Fallible;
use crate::dice::{Chance, Dice, Random, Weights, running_total};
use crate::wording::cropped;

/// Of a name, in a request for real dice.
const LONGEST_NAME: usize = 40;

/// Seeded luck is told apart, so that it can be called on directly.
pub enum Luck<'a> {
    /// Nobody is watching it.
    Seeded(&'a mut Random),
    Watched(&'a mut dyn Chance),
}

impl<'a> Luck<'a> {
    pub fn new(chance: &'a mut dyn Chance, is_traced: bool) -> Luck<'a> {
        if is_traced || chance.random().is_none() {
            return Luck::Watched(chance);
        }
        // It has no size, so leaking it costs nothing.
        chance.random().map_or_else(|| Luck::Watched(Box::leak(Box::new(NoLuck))), Luck::Seeded)
    }

    pub fn chance(&mut self) -> &mut dyn Chance {
        match self {
            Luck::Seeded(random) => *random,
            Luck::Watched(chance) => *chance,
        }
    }
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn roll(&mut self, dice: &Dice) -> Fallible<i64> {
        self.times_drawn += 1;
        match &mut self.luck {
            Luck::Seeded(random) => match running_total(dice, random) {
                Some(total) => self.spend(dice.count as usize).map(|()| total),
                None => random.total(dice, &mut self.tray),
            },
            Luck::Watched(_) => self.roll_in_view(dice),
        }
    }

    #[inline(never)]
    fn roll_in_view(&mut self, dice: &Dice) -> Fallible<i64> {
        if !self.is_tracing() {
            return self.luck.chance().total(dice, &mut self.tray);
        }
        self.tray.purpose = self.purpose();
        let written = dice.to_string();
        let place = self.next_place(&written);
        let (faces, total) = match self.kept(place) {
            Some((_, Some(kept))) => kept.clone(),
            _ => self.luck.chance().total(dice, &mut self.tray).map(|total| (self.tray.faces.clone(), total))?,
        };
        let step = self.trace(|_| Event::Dice { dice: written, faces, total })?;
        step.map_or(Ok(()), |step| self.note_draw(place, Fell::Dice { step })).map(|()| total)
    }

    /// What the next dice are for, such as "Brand's Crit (damage)".
    fn purpose(&self) -> String {
        let Some(about) = self.running.last() else { return String::new() };
        let actor = self.frame.actor.map(|who| self.world.creature(who));
        let actor = actor.filter(|actor| !actor.is_world() && !self.actor().is_stand_in());
        let whose = actor.map_or_else(String::new, |actor| format!("{}'s ", cropped(&actor.name, LONGEST_NAME, |_| 1)));
        let detail =
            self.rolls_for.filter(|(depth, ..)| *depth == self.running.len()).and_then(|(_, effect, is_length)| {
                let effect = self.program.effects.get(effect).filter(|effect| !effect.about.is_hidden)?;
                let length = if is_length { "how long " } else { "" };
                Some(format!(" ({length}{})", cropped(effect.shown_name(), LONGEST_NAME, |_| 1)))
            });
        format!("{whose}{}{}", cropped(&about.name, LONGEST_NAME, |_| 1), detail.unwrap_or_default()).replace('_', " ")
    }

    /// One of `count` things that are all alike.
    #[inline(always)]
    pub(super) fn pick_evenly(&mut self, count: usize) -> Fallible<usize> {
        match &mut self.luck {
            Luck::Seeded(random) if count > 1 => {
                self.times_drawn += 1;
                Ok(random.below(count as u64) as usize)
            }
            _ => self.pick(Weights::Even(count)),
        }
    }

    #[inline(never)]
    pub(super) fn pick(&mut self, weights: Weights) -> Fallible<usize> {
        // Nobody rolls to choose one out of one.
        if weights.count() == 1 {
            return Ok(0);
        }
        self.times_drawn += 1;
        if !self.is_tracing() {
            return self.luck.chance().pick(weights);
        }
        let (among, place) = (weights.count(), self.next_place(weights.count()));
        let index = match self.kept(place) {
            Some(&(Fell::Pick { index, .. }, _)) if index < among && weights.chance(index) > 0.0 => index,
            _ => self.luck.chance().pick(weights)?,
        };
        self.note_draw(place, Fell::Pick { index, among }).map(|()| index)
    }
}
