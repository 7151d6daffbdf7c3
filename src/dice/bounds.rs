//! The lowest and highest totals.

use super::distribution::{Model, kept_ranks, selects};
use super::formula::Formula;
use super::term::{Dice, Die, Explosion, Modifier, Test};
use crate::diagnostic::Fallible;
use crate::limits::Budget;
use crate::number::{Arithmetic, Number, Unary};

/// The lowest and the highest, with `None` for an end that has no limit.
type Bounds = (Option<Number>, Option<Number>);

/// Where an endless tail was cut, an end that is rarer than this is only where the cut fell.
const RARE: f64 = 1e-9;

impl Formula {
    /// The lowest and the highest total, with `None` for an end that has no limit.
    pub fn bounds(&self, budget: &mut Budget) -> Fallible<Bounds> {
        let from_ends = match self {
            Formula::Constant(number) => Some((Some(*number), Some(*number))),
            Formula::Roll(dice) => Some(dice.bounds(budget)?),
            Formula::NestedRoll(dice) => {
                let (mut lows, mut highs) = (Vec::new(), Vec::new());
                let left_out = dice.for_each_term(budget, &mut |term, chance, budget| {
                    let (low, high) = term.bounds(budget)?;
                    lows.push((low, chance));
                    highs.push((high, chance));
                    Ok(())
                })?;
                Some((extreme(&lows, Number::smaller, left_out), extreme(&highs, Number::larger, left_out)))
            }
            Formula::Unary(operator, operand) => unary(*operator, operand.bounds(budget)?)?,
            Formula::Binary(operator, left, right) => binary(*operator, left.bounds(budget)?, right.bounds(budget)?)?,
        };
        if let Some(bounds) = from_ends {
            return Ok(bounds);
        }
        let distribution = self.distribution(budget)?;
        let totals: Vec<_> = distribution.outcomes().map(|(total, chance)| (Some(total), chance)).collect();
        let end = |further| extreme(&totals, further, distribution.left_out());
        Ok((end(Number::smaller), end(Number::larger)))
    }
}

fn extreme(ends: &[(Option<Number>, f64)], further: fn(Number, Number) -> Number, left_out: f64) -> Option<Number> {
    let furthest = ends.iter().map(|&(end, _)| end).reduce(|left, right| Some(further(left?, right?)))?;
    let chance: f64 = ends.iter().filter(|&&(end, _)| end == furthest).map(|&(_, chance)| chance).sum();
    furthest.filter(|_| left_out == 0.0 || chance > RARE)
}

fn is_above_zero(end: Option<Number>) -> bool {
    end.is_some_and(Number::is_positive)
}

fn is_below_zero(end: Option<Number>) -> bool {
    end.is_some_and(Number::is_negative)
}

/// `None` if the ends of the operand do not settle it.
fn unary(operator: Unary, (low, high): Bounds) -> Fallible<Option<Bounds>> {
    let apply = |end: Option<Number>| end.map(|end| operator.apply(end)).transpose();
    Ok(match operator {
        Unary::Negate => Some((apply(high)?, apply(low)?)),
        Unary::Abs if is_below_zero(high) => Some((apply(high)?, apply(low)?)),
        Unary::Abs if low.is_none() || is_below_zero(low) => None,
        _ => Some((apply(low)?, apply(high)?)),
    })
}

/// `None` if the ends of the operands do not settle it.
fn binary(operator: Arithmetic, left: Bounds, right: Bounds) -> Fallible<Option<Bounds>> {
    let apply = |a: Option<Number>, b: Option<Number>| a.zip(b).map(|(a, b)| operator.apply(a, b)).transpose();
    Ok(Some(match operator {
        Arithmetic::Add => (apply(left.0, right.0)?, apply(left.1, right.1)?),
        Arithmetic::Subtract => (apply(left.0, right.1)?, apply(left.1, right.0)?),
        Arithmetic::Min => (apply(left.0, right.0)?, apply(left.1, right.1)?.or(left.1).or(right.1)),
        Arithmetic::Max => (apply(left.0, right.0)?.or(left.0).or(right.0), apply(left.1, right.1)?),
        Arithmetic::Remainder => return Ok(None),
        Arithmetic::Divide if !is_above_zero(right.0) && !is_below_zero(right.1) => return Ok(None),
        Arithmetic::Multiply | Arithmetic::Divide => corners(operator, left, right)?,
    }))
}

/// A product or a quotient is at its most extreme where both of its operands are.
fn corners(operator: Arithmetic, left: Bounds, right: Bounds) -> Fallible<Bounds> {
    let ends = |(low, high): Bounds| [(low, f64::NEG_INFINITY), (high, f64::INFINITY)];
    let (mut finite, mut endless_below, mut endless_above) = (Vec::new(), false, false);
    for (a, a_limit) in ends(left) {
        for (b, b_limit) in ends(right) {
            if let (Some(a), Some(b)) = (a, b) {
                finite.push(operator.apply(a, b)?);
                continue;
            }
            let (a, b) = (a.map_or(a_limit, Number::as_f64), b.map_or(b_limit, Number::as_f64));
            match if operator == Arithmetic::Multiply { a * b } else { a / b } {
                f64::NEG_INFINITY => endless_below = true,
                f64::INFINITY => endless_above = true,
                _ => finite.push(Number::ZERO),
            }
        }
    }
    let end = |further, endless: bool| finite.iter().copied().reduce(further).filter(|_| !endless);
    Ok((end(Number::smaller as fn(_, _) -> _, endless_below), end(Number::larger, endless_above)))
}

impl Dice {
    /// Works out the totals of a much smaller roll that has the same ends: as few dice as will do, only
    /// the faces beside a number that a modifier names, and only as many explosions as could matter.
    fn bounds(&self, budget: &mut Budget) -> Fallible<Bounds> {
        if self.modifiers.is_empty() {
            let end = |face| Number::Whole(face).times(Number::Whole(self.count)).map(Some);
            return Ok((end(self.die.lowest())?, end(self.die.highest())?));
        }
        let (count, modifiers, copies) = self.fewest_dice();
        let compounds = |modifier: &Modifier| matches!(modifier, Modifier::Explode(Explosion::Compound, _));
        let after_compounding = modifiers.iter().skip_while(|modifier| !compounds(modifier)).skip(1);
        let furthest = after_compounding.flat_map(|modifier| self.thresholds(modifier)).map(i64::unsigned_abs).max();
        let faces = match (furthest, self.die) {
            // Compounding moves a value, so any face may end up beside a threshold.
            (Some(_), _) | (_, Die::Digits(_)) => Model::every_face(self.die, budget)?,
            _ => self.telling_faces(),
        };
        let links = modifiers.iter().fold(furthest.unwrap_or(0), |links, modifier| match modifier {
            Modifier::Keep(_, count) | Modifier::Drop(_, count) => links.saturating_add(count.unsigned_abs()),
            _ => links,
        });
        let links = usize::try_from(links).unwrap_or(usize::MAX);
        let mut ends = |more: usize| -> Fallible<(i64, i64)> {
            let mut model = Model::new(self.die, &faces, Some(links.saturating_add(more)), budget);
            Ok(model.totals(count, &modifiers)?.ends().unwrap_or_default())
        };
        if copies == 0 {
            return Ok((Some(Number::ZERO), Some(Number::ZERO)));
        }
        // An end that one more explosion still moves has no limit.
        let near = ends(1)?;
        let far = if modifiers.iter().any(Modifier::is_endless) { ends(2)? } else { near };
        let end = |near, far| (near == far).then(|| Number::Whole(near).times(Number::Whole(copies))).transpose();
        Ok((end(near.0, far.0)?, end(near.1, far.1)?))
    }

    /// A count and modifiers to stand in for this term's, and what to multiply their ends by.
    fn fewest_dice(&self) -> (i64, Vec<Modifier>, i64) {
        let resizes = |modifier: &Modifier| {
            modifier.counts() || matches!(modifier, Modifier::Explode(how, _) if *how != Explosion::Compound)
        };
        if !self.modifiers.iter().skip_while(|modifier| !resizes(modifier)).any(selects) {
            // A known number of dice is kept, and all of them can fall the same way.
            let dropped_from = usize::try_from(self.count).unwrap_or(usize::MAX);
            let copies = match self.modifiers.iter().any(selects) {
                true => kept_ranks(dropped_from, &self.modifiers).len() as i64,
                false => self.count,
            };
            return (1, self.modifiers.iter().copied().filter(|modifier| !selects(modifier)).collect(), copies);
        }
        let count = match self.modifiers.iter().find(|modifier| selects(modifier)) {
            // One die that is not kept stands for any number of them.
            Some(Modifier::Keep(_, kept)) => self.count.min(kept.saturating_add(1)),
            _ => self.count,
        };
        (count, self.modifiers.clone(), 1)
    }

    /// The numbers at which `modifier` starts to treat a die differently.
    fn thresholds(&self, modifier: &Modifier) -> Vec<i64> {
        match *modifier {
            Modifier::Keep(..) | Modifier::Drop(..) => Vec::new(),
            Modifier::Explode(_, test) => vec![self.die.explodes_on(test).1],
            Modifier::Net(succeeds, fails) => vec![succeeds.1, fails.1],
            Modifier::Min(number) | Modifier::Max(number) => vec![number],
            Modifier::RerollOnce(Test(_, number))
            | Modifier::RerollAlways(Test(_, number))
            | Modifier::Count(Test(_, number)) => vec![number],
        }
    }

    /// The first and last of each stretch of faces that the modifiers treat alike, even after penetration.
    fn telling_faces(&self) -> Vec<i64> {
        let (lowest, highest) = (self.die.lowest(), self.die.highest());
        let thresholds = self.modifiers.iter().flat_map(|modifier| self.thresholds(modifier));
        let beside = thresholds.flat_map(|number| number.saturating_sub(1)..=number.saturating_add(2));
        let mut faces: Vec<i64> = beside.map(|face| face.clamp(lowest, highest)).chain([lowest, highest]).collect();
        faces.sort_unstable();
        faces.dedup();
        faces
    }
}
