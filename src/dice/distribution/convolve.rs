//! Adding independent numbers. An FFT would be quicker on the very largest, but it buries the tails in noise.

use super::entries::{FAINT, both, merged, reserve};
use crate::diagnostic::Fallible;
use crate::limits::Budget;
use crate::number::overflow;

type Entries = [(i64, f64)];

const PRODUCTS_PER_STEP: u64 = 256;
const SLIDES_PER_STEP: u64 = 32;
/// From this width up, adding a flat die by a sliding window beats multiplying.
const SLIDING_WIDTH: usize = 24;
/// Chances below this add nothing that can be seen.
const FELT: f64 = FAINT * 1e5;
/// 2^500. Scaling by it keeps products clear of subnormal numbers, which processors are very slow with.
const SCALE: f64 = f64::from_bits((1023 + 500) << 52);

/// The sum of a number from each. Neither is empty, and no sum overflows.
pub fn sum(left: &Entries, right: &Entries, budget: &mut Budget) -> Fallible<Vec<(i64, f64)>> {
    let (short, long) = if left.len() <= right.len() { (left, right) } else { (right, left) };
    let width = width(short).saturating_add(width(long)) - 1;
    let pairs = short.len().saturating_mul(long.len());
    if short.len() == 1 || width / 4 > pairs {
        reserve(pairs, budget)?;
        let shifted = |&(by, weight): &(i64, f64)| long.iter().map(move |&(n, chance)| (n + by, both(chance, weight)));
        return Ok(merged(short.iter().flat_map(shifted).collect(), i64::cmp));
    }
    reserve(width, budget)?;
    let lowest = short[0].0 + long[0].0;
    let chances = match [(short, long), (long, short)].into_iter().find(|(flat, _)| slides(flat)) {
        Some((flat, other)) => slide(&dense(other, 1.0), flat.len(), flat[0].1),
        None => multiply(short, long, width, budget)?,
    };
    // Which sums are possible is settled apart from their chances, which may have been too small to see.
    let (short_runs, long_runs) = (runs(short), runs(long));
    budget.spend((short_runs.len() as u64).saturating_mul(long_runs.len() as u64) / SLIDES_PER_STEP)?;
    let mut reach = vec![0; width];
    for (start, length) in short_runs {
        for &(other_start, other_length) in &long_runs {
            let reach = &mut reach[start + other_start];
            *reach = (start + other_start + length + other_length - 1).max(*reach);
        }
    }
    let mut until = 0;
    let possible = chances.into_iter().zip(reach).enumerate().filter_map(|(index, (chance, reach))| {
        until = reach.max(until);
        (index < until).then(|| (lowest + index as i64, chance.max(FAINT)))
    });
    Ok(possible.collect())
}

/// Whether these are a wide stretch of numbers, all as likely as each other.
pub fn slides(entries: &Entries) -> bool {
    entries.len() >= SLIDING_WIDTH && width(entries) == entries.len() && entries.iter().all(|e| e.1 == entries[0].1)
}

/// The sum of `count` numbers from `flat`, which [`slides`].
pub fn repeat_flat(flat: &Entries, count: usize, budget: &mut Budget) -> Fallible<Vec<(i64, f64)>> {
    let times = |&(end, _): &(i64, f64)| end.checked_mul(count as i64).ok_or_else(overflow);
    let totals = times(&flat[0])?..=times(&flat[flat.len() - 1])?;
    budget.spend(count as u64 * count as u64 * flat.len() as u64 / 2 / SLIDES_PER_STEP)?;
    let chances = (0..count).fold(vec![1.0], |chances, _| slide(&chances, flat.len(), flat[0].1));
    Ok(totals.zip(chances).map(|(total, chance)| (total, chance.max(FAINT))).collect())
}

fn width(entries: &Entries) -> usize {
    let gap = entries[entries.len() - 1].0.abs_diff(entries[0].0);
    usize::try_from(gap).unwrap_or(usize::MAX).saturating_add(1)
}

/// The chance of every number from the first to the last, times `scale`.
fn dense(entries: &Entries, scale: f64) -> Vec<f64> {
    let mut chances = vec![0.0; width(entries)];
    for &(value, chance) in entries {
        chances[(value - entries[0].0) as usize] = chance * scale;
    }
    chances
}

/// Each stretch of consecutive numbers, as its distance from the first number and its length.
fn runs(entries: &Entries) -> Vec<(usize, usize)> {
    let stretches = entries.chunk_by(|before, after| before.0 + 1 == after.0);
    stretches.map(|run| ((run[0].0 - entries[0].0) as usize, run.len())).collect()
}

fn multiply(short: &Entries, long: &Entries, width: usize, budget: &mut Budget) -> Fallible<Vec<f64>> {
    let mut sums = vec![0.0; width];
    let (Some(outer), Some(inner)) = (felt(short), felt(long)) else { return Ok(sums) };
    let row = dense(inner, SCALE);
    let squaring = std::ptr::eq(short, long);
    budget.spend(outer.len() as u64 * row.len() as u64 / PRODUCTS_PER_STEP / if squaring { 2 } else { 1 })?;
    for &(value, chance) in outer {
        let sums = &mut sums[(value - short[0].0 + (inner[0].0 - long[0].0)) as usize..];
        let (mut from, mut factor) = (0, chance * SCALE);
        if squaring {
            // Each pair of different numbers comes up in two orders, so one order is counted twice.
            let own = (value - inner[0].0) as usize;
            sums[own] += factor * factor;
            (from, factor) = (own + 1, 2.0 * factor);
        }
        sums[from..].iter_mut().zip(&row[from..]).for_each(|(sum, chance)| *sum += factor * chance);
    }
    sums.iter_mut().for_each(|sum| *sum = sum.max(FAINT * SCALE * SCALE) * (1.0 / SCALE / SCALE));
    Ok(sums)
}

/// Without the tails that are too faint to matter.
fn felt(entries: &Entries) -> Option<&Entries> {
    let is_felt = |&(_, chance): &(i64, f64)| chance > FELT;
    Some(&entries[entries.iter().position(is_felt)?..=entries.iter().rposition(is_felt)?])
}

/// The sum of every `window` neighbours, times `weight`. Cut into blocks of that size, a window is the end
/// of one block and the start of the next, so nothing has to be subtracted as it moves.
fn slide(chances: &[f64], window: usize, weight: f64) -> Vec<f64> {
    let mut sums = vec![0.0; chances.len() + window - 1];
    let floor = FAINT / weight;
    for (block, sums_from) in chances.chunks(window).zip((0..).step_by(window)) {
        let (starts, ends) = sums[sums_from..].split_at_mut(window);
        let mut running = 0.0;
        for (index, sum) in starts.iter_mut().enumerate() {
            running += block.get(index).unwrap_or(&0.0);
            *sum = (*sum + running).max(floor) * weight;
        }
        running = 0.0;
        for (sum, chance) in ends.iter_mut().zip(&block[1..]).rev() {
            running += chance;
            *sum = running;
        }
    }
    let finished = chances.len().next_multiple_of(window);
    sums.iter_mut().skip(finished).for_each(|sum| *sum *= weight);
    sums
}
