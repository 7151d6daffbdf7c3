//! The chance of every total, worked out without listing rolls.
//!
//! Nothing here subtracts one chance from another, so even the far tails are accurate, and only
//! `+ - * /` are used, so every platform gets the same bits.

mod binomial;
mod convolve;
mod die;
mod entries;
mod keep;
mod pools;
mod tally;
mod term;
#[cfg(test)]
mod tests;

use super::formula::Formula;
use super::term::{Dice, Modifier};
use crate::diagnostic::Fallible;
use crate::limits::Budget;
use crate::number::{Arithmetic, Number, Unary};
pub(super) use die::Model;
use entries::{VISIBLE, both, merged, reserve};
pub(super) use keep::{kept_ranks, selects};
use tally::Tally;

/// How much of an endless tail one term leaves out.
const TAIL: f64 = 1e-12;

/// The totals that some dice can come to, each with its chance.
#[derive(Clone, Debug)]
pub struct Distribution {
    outcomes: Vec<(Number, f64)>,
    left_out: f64,
}

impl Distribution {
    /// The possible totals, ascending. A chance too small for an `f64` to work with is 0.
    pub fn outcomes(&self) -> impl DoubleEndedIterator<Item = (Number, f64)> + ExactSizeIterator {
        self.outcomes.iter().map(|&(total, chance)| (total, if chance < VISIBLE { 0.0 } else { chance }))
    }

    /// The chance of the totals that were cut from an endless tail.
    pub fn left_out(&self) -> f64 {
        self.left_out
    }

    fn of_wholes(totals: &[(i64, f64)], left_out: f64) -> Distribution {
        let outcomes = totals.iter().map(|&(total, chance)| (Number::Whole(total), chance)).collect();
        Distribution { outcomes, left_out }
    }

    fn gather(outcomes: Vec<(Number, f64)>, left_out: f64) -> Distribution {
        Distribution { outcomes: merged(outcomes, |left, right| left.compare(*right)), left_out }
    }

    fn wholes(&self) -> Option<Tally> {
        let whole = |&(total, chance)| if let Number::Whole(total) = total { Some((total, chance)) } else { None };
        self.outcomes.iter().map(whole).collect::<Option<_>>().map(Tally::gather)
    }

    fn map(&self, operator: Unary, budget: &mut Budget) -> Fallible<Distribution> {
        reserve(self.outcomes.len(), budget)?;
        let outcomes = self.outcomes.iter().map(|&(total, chance)| Ok((operator.apply(total)?, chance)));
        Ok(Distribution::gather(outcomes.collect::<Fallible<_>>()?, self.left_out))
    }

    fn combine(&self, operator: Arithmetic, other: &Distribution, budget: &mut Budget) -> Fallible<Distribution> {
        let left_out = self.left_out + other.left_out;
        if operator == Arithmetic::Subtract {
            return self.combine(Arithmetic::Add, &other.map(Unary::Negate, budget)?, budget);
        }
        if let (Arithmetic::Add, Some(left), Some(right)) = (operator, self.wholes(), other.wholes()) {
            return Ok(Distribution::of_wholes(left.plus(&right, budget)?.entries(), left_out));
        }
        let pairs = self.outcomes.len().saturating_mul(other.outcomes.len());
        reserve(pairs, budget)?;
        budget.spend(pairs as u64)?;
        let mut outcomes = Vec::with_capacity(pairs);
        for &(left, left_chance) in &self.outcomes {
            for &(right, right_chance) in &other.outcomes {
                outcomes.push((operator.apply(left, right)?, both(left_chance, right_chance)));
            }
        }
        Ok(Distribution::gather(outcomes, left_out))
    }
}

impl Dice {
    /// The chance of each total. A full `budget` is about a second of work.
    pub fn distribution(&self, budget: &mut Budget) -> Fallible<Distribution> {
        let totals = Model::whole(self.die, budget)?.totals(self.count, &self.modifiers)?;
        let mut totals = totals.entries();
        let mut left_out = 0.0;
        if self.modifiers.iter().any(Modifier::is_endless) {
            totals = &totals[..totals.len() - endless_tail(totals.iter().rev(), &mut left_out)];
            if totals.first().is_some_and(|&(lowest, _)| lowest < 0) {
                totals = &totals[endless_tail(totals.iter(), &mut left_out)..];
            }
        }
        Ok(Distribution::of_wholes(totals, left_out))
    }
}

/// How many `totals` to cut from this end. An end that explosions were still pushing outwards when they
/// were no longer followed is less likely than [`die::NEGLIGIBLE`], and the chances near it are too low.
fn endless_tail<'a>(totals: impl Iterator<Item = &'a (i64, f64)>, left_out: &mut f64) -> usize {
    let mut chances = totals.map(|&(_, chance)| chance).peekable();
    let (mut count, mut tail) = (0, 0.0);
    if chances.peek().is_some_and(|&chance| chance < die::NEGLIGIBLE) {
        while let Some(chance) = chances.next_if(|chance| tail + chance < TAIL) {
            count += 1;
            tail += chance;
        }
    }
    *left_out += tail;
    count
}

impl Formula {
    /// The chance of each total. A full `budget` is about a second of work.
    pub fn distribution(&self, budget: &mut Budget) -> Fallible<Distribution> {
        match self {
            Formula::Constant(number) => Ok(Distribution { outcomes: vec![(*number, 1.0)], left_out: 0.0 }),
            Formula::Roll(dice) => dice.distribution(budget),
            Formula::NestedRoll(dice) => {
                let (mut outcomes, mut left_out) = (Vec::new(), 0.0);
                left_out += dice.for_each_term(budget, &mut |term, weight, budget| {
                    let inner = term.distribution(budget)?;
                    left_out += weight * inner.left_out;
                    outcomes.extend(inner.outcomes.iter().map(|&(total, chance)| (total, both(weight, chance))));
                    if outcomes.len() > 1 << 20 {
                        outcomes = Distribution::gather(std::mem::take(&mut outcomes), 0.0).outcomes;
                        reserve(outcomes.len(), budget)?;
                    }
                    Ok(())
                })?;
                Ok(Distribution::gather(outcomes, left_out))
            }
            Formula::Unary(operator, operand) => operand.distribution(budget)?.map(*operator, budget),
            Formula::Binary(operator, left, right) => {
                left.distribution(budget)?.combine(*operator, &right.distribution(budget)?, budget)
            }
        }
    }
}

impl Dice<Formula> {
    /// Visits each term that these dice can turn out to be, with its chance. Returns the chance left out.
    pub(super) fn for_each_term(
        &self,
        budget: &mut Budget,
        visit: &mut dyn FnMut(Dice, f64, &mut Budget) -> Fallible<()>,
    ) -> Fallible<f64> {
        let parts = self.try_map(|part| part.distribution(budget))?;
        let (mut terms, mut left_out) = (1_usize, 0.0);
        parts.for_each(|part| {
            terms = terms.saturating_mul(part.outcomes.len());
            left_out += part.left_out;
        });
        budget.spend((terms as u64).saturating_mul(8))?;
        for mut index in 0..terms {
            let mut weight = 1.0;
            let term = parts.try_map(|part| {
                let (number, chance) = part.outcomes[index % part.outcomes.len()];
                index /= part.outcomes.len();
                weight = both(weight, chance);
                number.whole("Each number in a roll of dice")
            })?;
            visit(term.checked()?, weight, budget)?;
        }
        Ok(left_out)
    }
}
