//! Gives each call on luck a place, so that a command can be run again with one part rolled afresh.
//!
//! A place says where in the code the call was made, and inside which roll. It does not say when, so a part that now
//! takes more luck or less moves nothing else.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use super::Machine;
use super::record::{Draw, Event, Fell, Place, Scope, Step};
use crate::diagnostic::Fallible;
use crate::dice::Face;
use crate::program::Map;
use crate::source::Span;

/// The luck of an earlier run that is to fall the same way again.
#[derive(Clone, Default)]
pub struct Replay(Map<Place, Kept>);

/// How a call on luck fell, with the faces and total of any dice.
type Kept = (Fell, Option<(Vec<Face>, i64)>);

impl Replay {
    /// All of a result's luck but for that of these `parts`, which are indices of its steps.
    ///
    /// A `same` value goes with the parts only if nothing else has read it.
    pub fn without(parts: &[usize], steps: &[Step], draws: &[Draw]) -> Replay {
        const MOST_PASSES: usize = 32;
        let mut is_fresh = vec![false; steps.len()];
        parts.iter().for_each(|&part| is_fresh.get_mut(part).into_iter().for_each(|is_fresh| *is_fresh = true));
        for _ in 0..MOST_PASSES {
            let mut has_spread = false;
            for (index, step) in steps.iter().enumerate() {
                let owners = if step.readers.is_empty() { std::slice::from_ref(&step.parent) } else { &step.readers };
                if !is_fresh[index]
                    && owners.iter().all(|owner| owner.is_some_and(|owner| is_fresh.get(owner) == Some(&true)))
                {
                    (is_fresh[index], has_spread) = (true, true);
                }
            }
            if !has_spread {
                break;
            }
        }
        let kept = draws.iter().filter(|draw| draw.step.is_none_or(|step| is_fresh.get(step) != Some(&true)));
        let dice = |fell: &Fell| match fell {
            Fell::Dice { step } if let Event::Dice { faces, total, .. } = &steps.get(*step)?.event => {
                Some((faces.clone(), *total))
            }
            _ => None,
        };
        Replay(kept.map(|draw| (draw.place, (draw.fell.clone(), dice(&draw.fell)))).collect())
    }
}

impl<'a> Machine<'a> {
    /// Has the next run repeat `replay`. It must be keeping the tree of rolls.
    pub fn repeat_luck(&mut self, replay: &'a Replay) {
        self.replay = Some(replay);
    }

    /// How many rows that were to be kept had been taken by another part.
    pub fn rows_displaced(&self) -> usize {
        self.record.displaced
    }

    /// Notes that the code at `span` is about to run.
    #[inline]
    pub(super) fn reach(&mut self, span: Span) {
        if self.is_tracing() {
            self.record.scope.site = span.start.wrapping_sub(self.running.last().map_or(0, |about| about.span.start));
        }
    }

    /// The place of the next call on luck that asks `question` here.
    pub(super) fn next_place(&mut self, question: impl Hash) -> Place {
        let Scope { place, site, .. } = self.record.scope;
        let asked = FixedState::default().hash_one((place, site, question));
        let times = self.record.times_asked.entry(asked).or_default();
        *times += 1;
        FixedState::default().hash_one((asked, *times))
    }

    /// How it fell there before, if that is to be kept.
    pub(super) fn kept(&self, place: Place) -> Option<&'a Kept> {
        self.replay?.0.get(&place)
    }

    pub(super) fn note_draw(&mut self, place: Place, fell: Fell) -> Fallible<()> {
        self.record.draws.push(Draw { step: self.record.scope.step, fell, place });
        self.spend(1)
    }

    /// Does `work` inside `step`, which is the next roll here on whatever is `called` so.
    #[inline]
    pub(super) fn in_step<T>(
        &mut self,
        step: Option<usize>,
        called: impl Hash,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let scope = step.map(|_| Scope { step, place: self.next_place(called), site: 0 });
        self.in_scope(scope, work)
    }

    /// Works out the starting value of whatever is `called` so, which has one place wherever it is first needed.
    #[inline]
    pub(super) fn at_own_place<T>(
        &mut self,
        step: Option<usize>,
        called: impl Hash,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let step = step.or(self.record.scope.step);
        let scope = self.is_tracing().then(|| Scope { step, place: FixedState::default().hash_one(called), site: 0 });
        self.in_scope(scope, work)
    }

    #[inline]
    fn in_scope<T>(&mut self, scope: Option<Scope>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = scope.map(|scope| std::mem::replace(&mut self.record.scope, scope));
        let result = work(self);
        outer.into_iter().for_each(|outer| self.record.scope = outer);
        result
    }
}
