//! Unrolled dice and the arithmetic around them: the value of `dice(2d6 + 1)`.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::term::Dice;
use crate::diagnostic::Fallible;
use crate::number::{Arithmetic, Number, Unary};

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Constant(Number),
    /// Dice that have been checked.
    Roll(Dice),
    /// Dice whose own numbers are rolled first, such as `(d4)d6`.
    NestedRoll(Arc<Dice<Formula>>),
    Unary(Unary, Arc<Formula>),
    Binary(Arithmetic, Arc<Formula>, Arc<Formula>),
}

/// A formula as a value. It remembers its size, which every list that takes it in asks for.
#[derive(Debug, PartialEq)]
pub struct Unrolled {
    formula: Formula,
    pub parts: usize,
}

impl Unrolled {
    pub fn new(formula: Formula) -> Arc<Unrolled> {
        Arc::new(Unrolled { parts: formula.size().0, formula })
    }
}

impl Deref for Unrolled {
    type Target = Formula;

    fn deref(&self) -> &Formula {
        &self.formula
    }
}

impl Formula {
    /// Rolls it in reading order, with `roll` giving the total of each term.
    pub fn evaluate(&self, roll: &mut dyn FnMut(&Dice) -> Fallible<i64>) -> Fallible<Number> {
        match self {
            Formula::Constant(number) => Ok(*number),
            Formula::Roll(dice) => roll(dice).map(Number::Whole),
            Formula::NestedRoll(dice) => {
                let dice = dice.try_map(|part| part.evaluate(roll)?.whole("Each number in a roll of dice"))?;
                roll(&dice.checked()?).map(Number::Whole)
            }
            Formula::Unary(operator, operand) => operator.apply(operand.evaluate(roll)?),
            Formula::Binary(operator, left, right) => operator.apply(left.evaluate(roll)?, right.evaluate(roll)?),
        }
    }

    /// The dice in it whose numbers are known, in reading order.
    pub fn terms(&self) -> Vec<&Dice> {
        match self {
            Formula::Constant(_) | Formula::NestedRoll(_) => Vec::new(),
            Formula::Roll(dice) => vec![dice],
            Formula::Unary(_, operand) => operand.terms(),
            Formula::Binary(_, left, right) => [left.terms(), right.terms()].concat(),
        }
    }

    /// How many parts it has, and how deep they lie.
    pub fn size(&self) -> (usize, usize) {
        let modifiers = match self {
            Formula::Roll(dice) => dice.modifiers.len(),
            Formula::NestedRoll(dice) => dice.modifiers.len(),
            _ => 0,
        };
        let (mut parts, mut depth) = (1 + modifiers, 1);
        let mut include = |inner: &Formula| {
            let (inner_parts, inner_depth) = inner.size();
            parts += inner_parts;
            depth = depth.max(inner_depth + 1);
        };
        match self {
            Formula::Constant(_) | Formula::Roll(_) => {}
            Formula::NestedRoll(dice) => dice.for_each(include),
            Formula::Unary(_, operand) => include(operand),
            Formula::Binary(_, left, right) => [left, right].into_iter().for_each(|side| include(side)),
        }
        (parts, depth)
    }

    /// Higher binds tighter.
    fn precedence(&self) -> u8 {
        match self {
            Formula::Binary(Arithmetic::Add | Arithmetic::Subtract, ..) => 1,
            Formula::Binary(Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::Remainder, ..) => 2,
            _ => 3,
        }
    }

    fn bracketed_if(&self, needed: bool) -> String {
        if needed { format!("({self})") } else { self.to_string() }
    }
}

/// As it would be written in code.
impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Formula::Constant(Number::Whole(whole)) => whole.fmt(out),
            Formula::Constant(fraction) => fraction.as_f64().fmt(out),
            Formula::Roll(dice) => dice.fmt(out),
            Formula::NestedRoll(dice) => {
                let plain = |part: &Formula| matches!(part, Formula::Constant(Number::Whole(0..)));
                dice.try_map(|part| Ok(part.bracketed_if(!plain(part))))?.fmt(out)
            }
            Formula::Unary(Unary::Negate, operand) => {
                write!(out, "-{}", operand.bracketed_if(operand.precedence() < 3))
            }
            Formula::Unary(function, operand) => write!(out, "{}({operand})", function.symbol()),
            Formula::Binary(function @ (Arithmetic::Min | Arithmetic::Max), left, right) => {
                write!(out, "{}({left}, {right})", function.symbol())
            }
            Formula::Binary(operator, left, right) => {
                let left = left.bracketed_if(left.precedence() < self.precedence());
                let right = right.bracketed_if(right.precedence() <= self.precedence());
                write!(out, "{left} {} {right}", operator.symbol())
            }
        }
    }
}
