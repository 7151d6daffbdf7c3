//! How many of several dice do something.

use super::entries::{FAINT, reserve};
use crate::diagnostic::Fallible;
use crate::limits::Budget;

pub struct Binomial {
    /// The count that `chances` starts at. Counts outside it are too unlikely to see.
    first: usize,
    chances: Vec<f64>,
}

impl Binomial {
    /// For `dice` that each do it with odds of `yes` to `no`.
    pub fn new(dice: usize, yes: f64, no: f64, budget: &mut Budget) -> Fallible<Binomial> {
        // Working outwards from the likeliest count needs no factorials, which would overflow.
        let likeliest = (((dice + 1) as f64 * (yes / (yes + no))) as usize).min(dice);
        let outwards = |from: usize, towards: f64, away: f64| {
            let next = move |weight: &mut f64, count: usize| {
                *weight *= ((dice - count) as f64 * towards) / ((count + 1) as f64 * away);
                (*weight > FAINT).then_some(*weight)
            };
            (from..dice).scan(1.0, next)
        };
        let mut chances: Vec<f64> = outwards(dice - likeliest, no, yes).collect();
        let first = likeliest - chances.len();
        chances.reverse();
        chances.push(1.0);
        chances.extend(outwards(likeliest, yes, no));
        reserve(chances.len(), budget)?;
        let whole: f64 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= whole);
        Ok(Binomial { first, chances })
    }

    pub fn exactly(&self, count: usize) -> f64 {
        count.checked_sub(self.first).and_then(|index| self.chances.get(index)).copied().unwrap_or(0.0)
    }

    pub fn at_least(&self, count: usize) -> f64 {
        self.chances.iter().skip(count.saturating_sub(self.first)).sum()
    }
}
