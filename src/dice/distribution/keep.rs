//! Keeping some of several like dice, by dynamic programming over the faces.

use std::ops::Range;

use super::binomial::Binomial;
use super::entries::both;
use super::tally::{Mixture, Tally};
use crate::diagnostic::Fallible;
use crate::dice::term::{End, Modifier};
use crate::limits::Budget;

/// One value that a die can show when the dice are ranked.
pub struct Rank {
    pub chance: f64,
    /// What such a die adds to the total if it is kept.
    pub worth: Tally,
}

/// Whether it keeps or drops.
pub fn selects(modifier: &Modifier) -> bool {
    matches!(modifier, Modifier::Keep(..) | Modifier::Drop(..))
}

/// Which of so many `dice`, lowest first, are left by the `modifiers` that keep or drop.
pub fn kept_ranks(dice: usize, modifiers: &[Modifier]) -> Range<usize> {
    modifiers.iter().fold(0..dice, |Range { start, end }, modifier| {
        let size = |count: i64| usize::try_from(count).unwrap_or(usize::MAX).min(end - start);
        match *modifier {
            Modifier::Keep(End::Highest, count) => end - size(count)..end,
            Modifier::Keep(End::Lowest, count) => start..start + size(count),
            Modifier::Drop(End::Highest, count) => start..end - size(count),
            Modifier::Drop(End::Lowest, count) => start + size(count)..end,
            _ => start..end,
        }
    })
}

/// The total of the `kept` ones among so many `dice`. Both `ranks` and `kept` go from the lowest.
pub fn total(ranks: &[Rank], dice: usize, kept: Range<usize>, budget: &mut Budget) -> Fallible<Tally> {
    if kept.is_empty() {
        return Ok(Tally::zero());
    }
    let from_top = dice - kept.end < kept.start;
    let kept = if from_top { dice - kept.end..dice - kept.start } else { kept };
    // From the end that is kept, each rank with the chance of all those behind it.
    let mut order: Vec<(&Rank, f64)> = ranks.iter().map(|rank| (rank, 0.0)).collect();
    if from_top {
        order.reverse();
    }
    let mut behind = 0.0;
    for (rank, rest) in order.iter_mut().rev() {
        *rest = behind;
        behind += rank.chance;
    }
    if kept.start == 0 { first(&order, dice, kept.end, budget) } else { middle(&order, dice, kept, budget) }
}

/// Goes by the rank of the last die kept. The dice ahead of it are then simply like dice, to be added up.
fn first(order: &[(&Rank, f64)], dice: usize, kept: usize, budget: &mut Budget) -> Fallible<Tally> {
    let mut totals = Mixture::default();
    let (mut ahead, mut chance_ahead) = (Tally::default(), 0.0);
    for &(rank, behind) in order {
        let how_many_ahead = Binomial::new(dice, chance_ahead, rank.chance + behind, budget)?;
        let die_ahead = ahead.clone().normalized();
        // Horner's rule, in powers of `die_ahead`.
        let (mut sums, mut tied) = (Tally::default(), Tally::zero());
        for count in (0..kept).rev() {
            let enough_ties = Binomial::new(dice - count, rank.chance, behind, budget)?.at_least(kept - count);
            tied = tied.plus(&rank.worth, budget)?;
            let term = tied.clone().scaled(both(how_many_ahead.exactly(count), enough_ties));
            sums = sums.plus(&die_ahead, budget)?.or(&term, budget)?;
        }
        totals.add(&sums, 1.0, budget)?;
        chance_ahead += rank.chance;
        if kept > 1 {
            ahead = ahead.or(&rank.worth.clone().scaled(rank.chance), budget)?;
        }
    }
    Ok(totals.finish())
}

/// Deals the dice out to one rank after another. `placed[n]` is the total so far, once `n` have been dealt.
fn middle(order: &[(&Rank, f64)], dice: usize, kept: Range<usize>, budget: &mut Budget) -> Fallible<Tally> {
    budget.spend((kept.end as u64).saturating_mul(kept.end as u64))?;
    let mut totals = Mixture::default();
    let mut placed = vec![Tally::zero()];
    for &(rank, behind) in order {
        let mut next = vec![Mixture::default(); kept.end];
        for (before, mut sums) in placed.into_iter().enumerate() {
            let here = Binomial::new(dice - before, rank.chance, behind, budget)?;
            for (after, mixture) in next.iter_mut().enumerate().skip(before) {
                mixture.add(&sums, here.exactly(after - before), budget)?;
                if kept.contains(&after) {
                    sums = sums.plus(&rank.worth, budget)?;
                }
            }
            totals.add(&sums, here.at_least(kept.end - before), budget)?;
        }
        placed = next.into_iter().map(Mixture::finish).collect();
    }
    Ok(totals.finish())
}
