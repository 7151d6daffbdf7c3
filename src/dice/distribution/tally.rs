//! Whole numbers with their chances, which need not add up to 1.

use super::convolve;
use super::entries::{both, merged, reserve};
use crate::diagnostic::Fallible;
use crate::dice::term::Test;
use crate::limits::Budget;
use crate::number::overflow;

/// Ascending, and holding only the numbers that are possible.
#[derive(Clone, Debug, Default)]
pub struct Tally(pub(super) Vec<(i64, f64)>);

impl Tally {
    pub fn point(value: i64, chance: f64) -> Tally {
        Tally(vec![(value, chance)])
    }

    /// The sum of no dice.
    pub fn zero() -> Tally {
        Tally::point(0, 1.0)
    }

    pub fn gather(entries: Vec<(i64, f64)>) -> Tally {
        Tally(merged(entries, i64::cmp))
    }

    pub fn entries(&self) -> &[(i64, f64)] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn ends(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.0))
    }

    pub fn mass(&self) -> f64 {
        self.0.iter().map(|&(_, chance)| chance).sum()
    }

    pub fn scaled(mut self, weight: f64) -> Tally {
        self.0.iter_mut().for_each(|(_, chance)| *chance = both(*chance, weight));
        self
    }

    /// The same numbers, given that one of them comes up.
    pub fn normalized(mut self) -> Tally {
        let mass = self.mass();
        self.0.iter_mut().for_each(|(_, chance)| *chance /= mass);
        self
    }

    /// Changes each number.
    pub fn map(mut self, change: impl Fn(i64) -> i64) -> Tally {
        self.0.iter_mut().for_each(|(value, _)| *value = change(*value));
        Tally::gather(self.0)
    }

    /// The numbers that pass, and those that fail.
    pub fn split(&self, test: Test) -> (Tally, Tally) {
        let (passing, failing) = self.0.iter().partition(|&&(value, _)| test.passes(value));
        (Tally(passing), Tally(failing))
    }

    /// `next`, as likely as all of this was: what a die becomes when another takes its place.
    pub fn replaced_by(&self, next: Tally) -> Tally {
        if self.is_empty() { Tally::default() } else { next.scaled(self.mass()) }
    }

    /// One or the other, where they cannot both happen.
    pub fn or(mut self, other: &Tally, budget: &mut Budget) -> Fallible<Tally> {
        reserve(self.0.len() + other.0.len(), budget)?;
        self.0.extend(&other.0);
        Ok(Tally::gather(self.0))
    }

    /// The sum of a number from each.
    pub fn plus(&self, other: &Tally, budget: &mut Budget) -> Fallible<Tally> {
        let (Some(ours), Some(theirs)) = (self.ends(), other.ends()) else { return Ok(Tally::default()) };
        ours.0.checked_add(theirs.0).and(ours.1.checked_add(theirs.1)).ok_or_else(overflow)?;
        convolve::sum(&self.0, &other.0, budget).map(Tally)
    }

    /// The sum of `count` numbers from this.
    pub fn repeated(&self, count: u64, budget: &mut Budget) -> Fallible<Tally> {
        if convolve::slides(&self.0) {
            // Known to be too much long before the last and largest sum is reached.
            reserve(usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(self.0.len()), budget)?;
            return convolve::repeat_flat(&self.0, count as usize, budget).map(Tally);
        }
        let mut sum = Tally::zero();
        for bit in (0..u64::BITS - count.leading_zeros()).rev() {
            sum = sum.plus(&sum, budget)?;
            if count >> bit & 1 == 1 {
                sum = sum.plus(self, budget)?;
            }
        }
        Ok(sum)
    }
}

/// Many tallies that cannot happen together, being gathered into one.
#[derive(Clone, Default)]
pub struct Mixture {
    entries: Vec<(i64, f64)>,
    /// How many entries there were when they were last merged.
    distinct: usize,
}

impl Mixture {
    pub fn add(&mut self, tally: &Tally, weight: f64, budget: &mut Budget) -> Fallible<()> {
        reserve(tally.0.len(), budget)?;
        self.entries.extend(tally.0.iter().map(|&(value, chance)| (value, both(chance, weight))));
        if self.entries.len() > 2 * self.distinct + 64 {
            self.entries = Tally::gather(std::mem::take(&mut self.entries)).0;
            self.distinct = self.entries.len();
            reserve(self.distinct, budget)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Tally {
        Tally::gather(self.entries)
    }
}
