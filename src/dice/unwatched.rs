//! Rolling a term that nobody watches: only the values of the dice that still count are kept.
//!
//! It draws the same luck as rolling face by face. A branch on a die's value is a guess that the processor often gets
//! wrong, so the loops here select instead.

use std::cmp::Reverse;
use std::convert::Infallible;
use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use super::random::Random;
use super::term::{Dice, Die, End, Explosion, Modifier, net};
use crate::diagnostic::Fallible;
use crate::limits::Budget;
use crate::number::overflow;

/// The total of ordinary dice that are added or counted, or of which one is kept or dropped. None of those is stored.
#[inline(always)]
pub fn running_total(dice: &Dice, random: &mut Random) -> Option<i64> {
    // Within these bounds no sum can overflow.
    let (Die::Sides(sides @ 1..=0xffff_ffff), count @ 1..=0xffff) = (dice.die, dice.count) else { return None };
    let mut extreme = |end| {
        let flip = if end == End::Highest { 0 } else { -1 };
        let (total, best) =
            fold(random, count, sides, (0, i64::MIN), |(total, best), face| (total + face, best.max(face ^ flip)));
        (total, best ^ flip)
    };
    let less_one = |(total, extreme)| total - extreme;
    Some(match dice.modifiers[..] {
        [] => fold(random, count, sides, 0, |total, face| total + face),
        [Modifier::Keep(end, 1)] => extreme(end).1,
        [Modifier::Keep(end, kept)] if kept == count - 1 => less_one(extreme(end.other())),
        [Modifier::Drop(end, 1)] => less_one(extreme(end)),
        [Modifier::Count(test)] => {
            let passing = test.passing();
            fold(random, count, sides, 0, |total, face| total + i64::from(is_within(face, &passing)))
        }
        _ => return None,
    })
}

/// Apart from its callers, so that the state of the luck stays in registers.
#[inline(never)]
fn fold<T>(random: &mut Random, count: i64, sides: i64, start: T, add: impl Fn(T, i64) -> T) -> T {
    (0..count).fold(start, |so_far, _| add(so_far, 1 + random.below(sides as u64) as i64))
}

/// The total of `dice`, using `values` as room to work in. They must not [`need_order`].
pub fn total(dice: &Dice, random: &mut Random, values: &mut Vec<i64>, budget: &mut Budget) -> Fallible<i64> {
    budget.spend(dice.count.unsigned_abs())?;
    match dice.die {
        Die::Sides(sides) => roll(dice, || 1 + random.below(sides.unsigned_abs()) as i64, values, budget),
        die => {
            let throw = || {
                let Ok(face) = die.throw(|lowest, highest| Ok::<_, Infallible>(random.between(lowest, highest)));
                face
            };
            roll(dice, throw, values, budget)
        }
    }
}

/// Compounding gives each new roll to one particular die, and the modifiers before it here leave the dice in any order.
pub fn need_order(dice: &Dice) -> bool {
    dice.modifiers.iter().skip(1).any(|modifier| matches!(modifier, Modifier::Explode(Explosion::Compound, _)))
}

fn roll(dice: &Dice, mut throw: impl FnMut() -> i64, values: &mut Vec<i64>, budget: &mut Budget) -> Fallible<i64> {
    if dice.modifiers.is_empty() {
        return sum((0..dice.count).map(|_| throw()));
    }
    values.clear();
    values.extend((0..size(dice.count)).map(|_| throw()));
    let mut is_counted = false;
    for (index, modifier) in dice.modifiers.iter().enumerate() {
        if index > 0 {
            budget.spend(values.len().max(1) as u64)?;
        }
        match *modifier {
            Modifier::Keep(end, count) => keep(values, end, size(count)),
            Modifier::Drop(end, count) => keep(values, end.other(), values.len().saturating_sub(size(count))),
            Modifier::Min(bound) => values.iter_mut().for_each(|value| *value = bound.max(*value)),
            Modifier::Max(bound) => values.iter_mut().for_each(|value| *value = bound.min(*value)),
            Modifier::Count(test) => {
                take_out(values, test.passing(), false);
                is_counted = true;
            }
            Modifier::Net(succeeds, fails) => return Ok(values.iter().map(|&value| net(value, succeeds, fails)).sum()),
            Modifier::RerollOnce(test) | Modifier::RerollAlways(test) => {
                let (passing, is_once) = (test.passing(), matches!(modifier, Modifier::RerollOnce(_)));
                let mut owed = take_out(values, test.passing(), true);
                while owed > 0 {
                    budget.spend(1)?;
                    let face = throw();
                    let stands = is_once | !is_within(face, &passing);
                    values.push(face);
                    values.truncate(values.len() - usize::from(!stands));
                    owed -= usize::from(stands);
                }
            }
            Modifier::Explode(Explosion::Compound, test) => {
                let passing = dice.die.explodes_on(test).passing();
                for value in values.iter_mut() {
                    let mut face = *value;
                    while is_within(face, &passing) {
                        budget.spend(1)?;
                        face = throw();
                        *value = value.checked_add(face).ok_or_else(overflow)?;
                    }
                }
            }
            Modifier::Explode(how, test) => {
                let passing = dice.die.explodes_on(test).passing();
                let mut owed = values.iter().filter(|&&value| is_within(value, &passing)).count();
                while owed > 0 {
                    budget.spend(1)?;
                    let face = throw();
                    values.push(face - i64::from(how == Explosion::Penetrate));
                    owed -= usize::from((how == Explosion::Once) | !is_within(face, &passing));
                }
            }
        }
    }
    if is_counted { Ok(values.len() as i64) } else { sum(values.iter().copied()) }
}

fn size(count: i64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

fn sum(mut values: impl Iterator<Item = i64>) -> Fallible<i64> {
    values.try_fold(0, i64::checked_add).ok_or_else(overflow)
}

fn is_within(value: i64, range: &RangeInclusive<i64>) -> bool {
    (*range.start() <= value) & (value <= *range.end())
}

/// Takes out the values that are in `range`, or those that are not, and says how many there were.
fn take_out(values: &mut Vec<i64>, range: RangeInclusive<i64>, within: bool) -> usize {
    let (count, mut left) = (values.len(), 0);
    for index in 0..count {
        let value = values[index];
        values[left] = value;
        left += usize::from(is_within(value, &range) != within);
    }
    values.truncate(left);
    count - left
}

fn keep(values: &mut Vec<i64>, end: End, kept: usize) {
    /// Past this many comparisons, a general selection is quicker.
    const MOST_SIFTING: usize = 256;
    let Some(dropped) = values.len().checked_sub(kept) else { return };
    // Flipping the bits reverses the order, so the dice to keep always rank highest.
    let flip = if end == End::Highest { 0 } else { -1 };
    if kept.min(dropped).saturating_mul(values.len()) > MOST_SIFTING {
        values.select_nth_unstable_by_key(kept, |value| Reverse(value ^ flip));
    } else if kept < dropped {
        for place in 0..kept {
            values[place] = sift(values[place], &mut values[place + 1..], flip);
        }
    } else {
        for place in (kept..values.len()).rev() {
            sift(values[place], &mut values[..place], !flip);
        }
    }
    values.truncate(kept);
}

/// Trades `held` for each of `others` that ranks higher, and gives the highest of all.
fn sift(mut held: i64, others: &mut [i64], flip: i64) -> i64 {
    for other in others {
        let is_higher = *other ^ flip > held ^ flip;
        (held, *other) = (select_unpredictable(is_higher, *other, held), select_unpredictable(is_higher, held, *other));
    }
    held
}
