//! The one door through which luck comes in.

use super::distribution::Distribution;
use super::random::Random;
use super::term::Dice;
use super::tray::Tray;
use super::unwatched;
use crate::diagnostic::Fallible;
use crate::limits::Budget;
use crate::number::Number;

/// A source of chance: random, supplied by the players, rigged by a test, or enumerated for odds.
pub trait Chance {
    /// The face of one physical die, numbered from `lowest` to `highest`.
    fn face(&mut self, lowest: i64, highest: i64) -> Fallible<i64>;

    /// The index of one of several things, at least one of which has some weight.
    fn pick(&mut self, weights: Weights) -> Fallible<usize>;

    /// The total of a whole term. A source may answer without rolling each die.
    fn total(&mut self, dice: &Dice, tray: &mut Tray) -> Fallible<i64> {
        roll_each(dice, self, tray)
    }

    /// This source, if it is nothing but seeded luck, which a hot loop can then call directly.
    fn random(&mut self) -> Option<&mut Random> {
        None
    }

    /// This source, if it follows every way that the dice can fall.
    fn branching(&mut self) -> Option<&mut dyn Branching> {
        None
    }

    /// Queues faces for a test. Only the source that tests run with has a queue.
    fn rig(&mut self, _faces: &[i64]) {}
}

/// The total of `dice`, asking `chance` for each face.
pub fn roll_each(dice: &Dice, chance: &mut (impl Chance + ?Sized), tray: &mut Tray) -> Fallible<i64> {
    tray.roll(dice, &mut || dice.die.throw(|lowest, highest| chance.face(lowest, highest)))
}

impl Chance for Random {
    fn random(&mut self) -> Option<&mut Random> {
        Some(self)
    }

    #[inline]
    fn face(&mut self, lowest: i64, highest: i64) -> Fallible<i64> {
        Ok(self.between(lowest, highest))
    }

    #[inline]
    fn pick(&mut self, weights: Weights) -> Fallible<usize> {
        Ok(match weights {
            Weights::Even(count) => self.below(count as u64) as usize,
            Weights::Running(totals) => self.by_weight(totals),
        })
    }

    fn total(&mut self, dice: &Dice, tray: &mut Tray) -> Fallible<i64> {
        if tray.watched || unwatched::need_order(dice) {
            return roll_each(dice, self, tray);
        }
        unwatched::total(dice, self, &mut tray.values, &mut tray.budget)
    }
}

/// A source of chance that tries each option of a choice in turn, so is best given few and whole choices.
pub trait Branching {
    /// What was chosen here, if this run is still repeating an earlier one.
    fn recall(&mut self) -> Option<Number>;

    /// Takes one of `branches`, where there was nothing to recall.
    fn branch(&mut self, branches: &Branches) -> Fallible<Number>;

    /// Notes that this share of the ways from here will not be followed.
    fn leave_out(&mut self, share: f64);

    /// What working out the branches is charged to.
    fn budget(&mut self) -> &mut Budget;
}

/// The options of one choice.
pub struct Branches {
    pub chances: Vec<(Number, f64)>,
    /// The chance of those that were cut from an endless tail.
    pub left_out: f64,
}

impl From<Distribution> for Branches {
    fn from(distribution: Distribution) -> Branches {
        Branches { chances: distribution.outcomes().collect(), left_out: distribution.left_out() }
    }
}

/// How likely each of several things is.
#[derive(Clone, Copy, Debug)]
pub enum Weights<'a> {
    /// This many, all alike.
    Even(usize),
    /// The running totals of the weights.
    Running(&'a [f64]),
}

impl Weights<'_> {
    pub fn count(self) -> usize {
        match self {
            Weights::Even(count) => count,
            Weights::Running(totals) => totals.len(),
        }
    }

    /// The chance of the thing at `index`.
    pub fn chance(self, index: usize) -> f64 {
        match self {
            Weights::Even(count) => 1.0 / count as f64,
            Weights::Running(totals) => {
                let before = index.checked_sub(1).map_or(0.0, |previous| totals[previous]);
                (totals[index] - before) / totals[totals.len() - 1]
            }
        }
    }

    pub fn chances(self) -> impl Iterator<Item = f64> {
        (0..self.count()).map(move |index| self.chance(index))
    }

    /// Each thing's chance, with the things numbered from `first`.
    pub fn branches(self, first: i64) -> Branches {
        Branches { chances: (first..).map(Number::Whole).zip(self.chances()).collect(), left_out: 0.0 }
    }

    /// The running totals of `weights`, for [`Weights::Running`].
    pub fn running_totals(weights: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let add = |total: &mut f64, weight| {
            *total += weight;
            Some(*total)
        };
        weights.into_iter().scan(0.0, add).collect()
    }
}
