//! Unrolled dice as they are written down: `2d6 + 1` is `["2d6", 1, "add"]`.
//!
//! Each operator follows its operands, so that the deepest formula is still a flat list.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{damaged, read_fraction};
use crate::diagnostic::Fallible;
use crate::dice::{Dice, Die, Formula, Modifier};
use crate::limits;
use crate::number::{Arithmetic, Number, Unary};

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "some dice have a part that is not a number, a roll or an operator")]
pub enum Part {
    Whole(i64),
    Binary(Arithmetic),
    Unary(Unary),
    /// A count, `d`, and a number of sides.
    Plain(String),
    Tagged(Box<Rarer>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rarer {
    Fraction(String),
    Roll(Dice),
    /// Its numbers come before it, in reading order.
    RollWith(Dice<()>),
}

pub fn write(formula: &Formula, parts: &mut Vec<Part>) {
    let rarer = |part| Part::Tagged(Box::new(part));
    let last = match formula {
        Formula::Constant(Number::Whole(whole)) => Part::Whole(*whole),
        Formula::Constant(Number::Fraction(fraction)) => rarer(Rarer::Fraction(fraction.to_string())),
        Formula::Roll(Dice { count, die: Die::Sides(sides), modifiers }) if modifiers.is_empty() => {
            Part::Plain(format!("{count}d{sides}"))
        }
        Formula::Roll(dice) => rarer(Rarer::Roll(dice.clone())),
        Formula::NestedRoll(dice) => {
            let Ok(shape) = dice.try_map(|number| {
                write(number, parts);
                Ok::<_, std::convert::Infallible>(())
            });
            rarer(Rarer::RollWith(shape))
        }
        Formula::Unary(operator, operand) => {
            write(operand, parts);
            Part::Unary(*operator)
        }
        Formula::Binary(operator, left, right) => {
            write(left, parts);
            write(right, parts);
            Part::Binary(*operator)
        }
    };
    parts.push(last);
}

pub fn read(parts: &[Part]) -> Fallible<Formula> {
    let checked = || {
        let mut finished = Vec::new();
        for part in parts {
            let start = finished.len().checked_sub(part.operands())?;
            let (operands, depths): (Vec<Formula>, Vec<usize>) = finished.drain(start..).unzip();
            let depth = Some(1 + depths.into_iter().max().unwrap_or(0)).filter(|depth| *depth <= limits::NESTING)?;
            finished.push((part.formula(operands)?, depth));
        }
        finished.pop().filter(|(formula, _)| finished.is_empty() && formula.size().0 <= limits::DICE_PARTS)
    };
    checked().map(|(formula, _)| formula).ok_or_else(|| damaged("it has dice that cannot be rolled"))
}

impl Part {
    fn operands(&self) -> usize {
        match self {
            Part::Binary(_) => 2,
            Part::Unary(_) => 1,
            Part::Tagged(rarer) if let Rarer::RollWith(shape) = &**rarer => {
                let mut count = 0;
                shape.for_each(|()| count += 1);
                count
            }
            _ => 0,
        }
    }

    fn formula(&self, operands: Vec<Formula>) -> Option<Formula> {
        let mut operands = operands.into_iter();
        Some(match self {
            Part::Whole(whole) => Formula::Constant(Number::Whole(*whole)),
            Part::Binary(operator) => Formula::Binary(*operator, operands.next()?.into(), operands.next()?.into()),
            Part::Unary(operator) => Formula::Unary(*operator, operands.next()?.into()),
            Part::Plain(text) => {
                let (count, sides) = text.split_once('d')?;
                let dice = Dice { count: count.parse().ok()?, ..Dice::single(Die::Sides(sides.parse().ok()?)) };
                Formula::Roll(dice.checked().ok()?)
            }
            Part::Tagged(rarer) => match &**rarer {
                Rarer::Fraction(text) => Formula::Constant(read_fraction(text).ok()?),
                Rarer::Roll(dice) => Formula::Roll(writable(dice)?.clone().checked().ok()?),
                Rarer::RollWith(shape) => {
                    Formula::NestedRoll(Arc::new(writable(shape)?.try_map(|()| operands.next().ok_or(())).ok()?))
                }
            },
        })
    }
}

/// The dice, if the grammar would have allowed their shape.
fn writable<N>(dice: &Dice<N>) -> Option<&Dice<N>> {
    let counts_early = dice.modifiers.iter().rev().skip(1).any(Modifier::counts);
    (matches!(dice.die, Die::Sides(_) | Die::Fudge | Die::Digits(2 | 3)) && !counts_early).then_some(dice)
}
