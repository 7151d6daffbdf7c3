//! Each row's share of a table's roll, in whole numbers.

use super::Exporter;
use crate::convert::export::table::Share;
use crate::dice::{Dice, Die, Formula, Weights};
use crate::limits::Budget;
use crate::number::Number;
use crate::odds::{denominator, row_chances};
use crate::program::CallableId;
use crate::program::numbering::fixed_part;
use crate::program::table::{Draw, Numbered, Table};
use crate::program::tree::Weighting;
use crate::syntax::key::Band;

const VARIES: &str = "The chances depend on the campaign or on an argument, and are those of a new campaign";
const UNMODIFIED: &str = "The chances depend on a modifier, and are those without it";
const UNKNOWN: &str = "The chances cannot be worked out ahead, so every number counts as equally likely";
const ROUNDED: &str = "The chances are rounded to the nearest millionth";

/// The largest die that exact chances are written on.
const MOST_SIDES: u64 = 1_000_000_000;
/// The die for chances that do not fit on that one.
const ROUNDED_SIDES: f64 = 1e6;

/// A table's roll, and for each row the totals that give it.
type Shares = (Option<Formula>, Vec<Vec<Share>>);

/// Notes something that could not be carried over.
type Lose<'a> = &'a mut dyn FnMut(&'static str);

impl Exporter<'_> {
    pub(super) fn shares(&self, id: CallableId, table: &Table, lose: Lose) -> Shares {
        let chances = match &table.draw {
            Draw::Numbered(numbered) => return self.numbered_shares(id, table, numbered, lose),
            Draw::Even => None,
            Draw::Weighted(Weighting::Fixed(totals)) => Some(Weights::Running(totals).chances().collect()),
            Draw::Weighted(_) => {
                let chances = row_chances(self.program, self.world, id);
                lose(if chances.is_some() { VARIES } else { UNKNOWN });
                chances
            }
        };
        on_one_die(&chances.map_or_else(|| vec![1; table.rows.len()], |chances| weights(&chances, lose)))
    }

    fn numbered_shares(&self, id: CallableId, table: &Table, numbered: &Numbered, lose: Lose) -> Shares {
        let formula = fixed_part(&numbered.roll);
        let of_dice = formula.as_ref().and_then(|formula| rolled_shares(formula, numbered, lose));
        let of_dice = of_dice.map(|shares| by_row(table, numbered, shares));
        let is_fixed = numbered.roll.as_formula().is_some();
        let chances = (!is_fixed || of_dice.is_none()).then(|| row_chances(self.program, self.world, id)).flatten();
        match (of_dice, chances) {
            (Some(rows), None) => {
                if !is_fixed {
                    lose(UNMODIFIED);
                }
                (formula, rows)
            }
            (Some(rows), Some(chances)) if agree(&rows, &chances) => {
                lose(VARIES);
                (formula, rows)
            }
            (_, Some(chances)) => {
                lose(VARIES);
                let mut rows = by_row(table, numbered, unweighted(numbered));
                for (row, weight) in rows.iter_mut().zip(weights(&chances, lose)) {
                    row.iter_mut().take(1).for_each(|share| share.weight = weight);
                }
                (None, rows)
            }
            (None, None) => {
                lose(UNKNOWN);
                let breadth = |share: Share| Share { weight: breadth(share.reached), ..share };
                (None, by_row(table, numbered, unweighted(numbered).into_iter().map(breadth).collect()))
            }
        }
    }
}

/// The share of each of the table's bands, unless the dice are too many to work out.
fn rolled_shares(formula: &Formula, numbered: &Numbered, lose: Lose) -> Option<Vec<Share>> {
    let (totals, chances): (Vec<_>, Vec<_>) = formula.distribution(&mut Budget::new(None)).ok()?.outcomes().unzip();
    // Counting total by total keeps a 2d6 table out of 36, where its rows alone might reduce to twelfths.
    let by_total = exact_weights(&chances);
    let mut shares = unweighted(numbered);
    let mut sums = vec![0.0; shares.len()];
    for (position, (total, chance)) in totals.into_iter().zip(chances).enumerate() {
        let Number::Whole(total) = total else { return None };
        let index = numbered.band_for(total);
        let (share, sum) = shares.get_mut(index).zip(sums.get_mut(index))?;
        share.reached = Band { from: share.reached.from.min(total), to: share.reached.to.max(total) };
        share.weight += by_total.as_ref().and_then(|weights| weights.get(position)).unwrap_or(&0);
        *sum += chance;
    }
    if by_total.is_none() {
        shares.iter_mut().zip(weights(&sums, lose)).for_each(|(share, weight)| share.weight = weight);
    }
    Some(shares)
}

fn agree(rows: &[Vec<Share>], chances: &[f64]) -> bool {
    let weight = |row: &Vec<Share>| row.iter().map(|share| share.weight as f64).sum::<f64>();
    let total: f64 = rows.iter().map(weight).sum();
    rows.iter().zip(chances).all(|(row, chance)| (weight(row) / total - chance).abs() < 2.0 / ROUNDED_SIDES)
}

fn breadth(band: Band) -> u64 {
    band.to.abs_diff(band.from).saturating_add(1).min(MOST_SIDES)
}

fn unweighted(numbered: &Numbered) -> Vec<Share> {
    let share = |&(written, _): &(Band, u32)| {
        let from = written.lower_end().unwrap_or(written.to);
        Share { written, reached: Band { from, to: written.upper_end().unwrap_or(from) }, weight: 0 }
    };
    numbered.bands.iter().map(share).collect()
}

fn by_row(table: &Table, numbered: &Numbered, shares: Vec<Share>) -> Vec<Vec<Share>> {
    let mut rows = vec![Vec::new(); table.rows.len()];
    for (share, &(_, row)) in shares.into_iter().zip(&numbered.bands) {
        rows.get_mut(row as usize).into_iter().for_each(|row| row.push(share));
    }
    rows
}

/// Numbers the rows of a list, giving each as many faces as its weight.
fn on_one_die(weights: &[u64]) -> Shares {
    let mut top = 0;
    let faces = |&weight: &u64| {
        let band = Band { from: top + 1, to: top + weight as i64 };
        top = band.to;
        Vec::from_iter((weight > 0).then_some(Share { written: band, reached: band, weight }))
    };
    let rows = weights.iter().map(faces).collect();
    (Some(Formula::Roll(Dice::single(Die::Sides(top)))), rows)
}

pub(super) fn weights(chances: &[f64], lose: Lose) -> Vec<u64> {
    exact_weights(chances).unwrap_or_else(|| {
        lose(ROUNDED);
        chances.iter().map(|chance| ((chance * ROUNDED_SIDES).round() as u64).max(u64::from(*chance > 0.0))).collect()
    })
}

/// The smallest whole numbers in the same proportions, if they fit on a die.
fn exact_weights(chances: &[f64]) -> Option<Vec<u64>> {
    let mut sides = 1_u64;
    for &chance in chances {
        sides = sides.checked_mul(denominator(chance * sides as f64, MOST_SIDES / sides)?)?;
    }
    let weights: Vec<u64> = chances.iter().map(|chance| (chance * sides as f64).round() as u64).collect();
    (weights.iter().sum::<u64>() == sides).then_some(weights)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::proptest;
    use proptest::test_runner::{Config, RngSeed};

    use super::exact_weights;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn whole_weights_are_found_again_from_their_chances(mut weights in vec(0..500_u64, 0..40)) {
            weights.push(1);
            let sum: u64 = weights.iter().sum();
            let chances: Vec<f64> = weights.iter().map(|&weight| weight as f64 / sum as f64).collect();
            assert_eq!(exact_weights(&chances), Some(weights));
        }
    }
}
