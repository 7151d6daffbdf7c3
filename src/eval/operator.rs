//! Arithmetic on whatever is not two plain numbers: text, lists and time.

use super::Machine;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::duration::{Duration, Unit};
use crate::limits;
use crate::number::{Arithmetic, Number};
use crate::program::tree::{Expr, ExprKind};
use crate::world::Value;

impl<'a> Machine<'a> {
    /// `left` is changed in place where nothing else shares it, which keeps `+=` in a loop cheap.
    pub(super) fn arithmetic(&mut self, operator: Arithmetic, left: Value, right: Value) -> Fallible<Value> {
        use Arithmetic::{Add, Divide, Max, Min, Multiply, Remainder, Subtract};
        let left = if matches!(left, Value::Rolled(_)) { left.compared().clone() } else { left };
        let seconds = |time: Duration| Number::Whole(time.seconds);
        Ok(match (operator, left, right.compared()) {
            (_, Value::Number(left), Value::Number(right)) => Value::Number(operator.apply(left, *right)?),
            (Add, Value::List(list), _) if right != Value::Nothing => self.add_items(list, &right)?,
            (Subtract, Value::List(list), _) => self.take_items(list, &right)?,
            (Add, Value::Text(text), Value::Text(more)) => {
                if text.len() + more.len() > limits::VALUE_BYTES {
                    return Err(limits::value_too_big());
                }
                self.spend(4 * more.marks(0).count())?;
                let (before, text) = (text.as_ptr(), text.followed_by(more));
                self.spend_bytes(if text.as_ptr() == before { more.len() } else { text.len() })?;
                Value::text(text)
            }
            (Add | Subtract | Remainder | Min | Max, Value::Duration(left), &Value::Duration(right)) => {
                let seconds = operator.apply(seconds(left), seconds(right))?.whole("A time")?;
                Value::Duration(Duration { seconds, unit: left.unit.min(right.unit) })
            }
            (Divide, Value::Duration(left), &Value::Duration(right)) => {
                Value::Number(Divide.apply(seconds(left), seconds(right))?)
            }
            (Divide, Value::Duration(time), &Value::Number(parts)) => {
                Value::Duration(time.times(Divide.apply(Number::ONE, parts)?)?)
            }
            (Multiply, Value::Duration(time), &Value::Number(factor))
            | (Multiply, Value::Number(factor), &Value::Duration(time)) => Value::Duration(time.times(factor)?),
            (_, left, _) => return Err(self.cannot_combine(operator, &left, &right)),
        })
    }

    #[cold]
    fn cannot_combine(&self, operator: Arithmetic, left: &Value, right: &Value) -> Diagnostic {
        if let Some(nothing) = [left, right].into_iter().find(|value| **value == Value::Nothing) {
            return self.wrong_kind("a number", nothing);
        }
        let (one, other) = (left.described(&self.world), right.described(&self.world));
        let mistake = Diagnostic::new(format!("`{}` does not work between {one} and {other}.", operator.symbol()));
        match (left, right.compared()) {
            (Value::Duration(_), Value::Number(_)) | (Value::Number(_), Value::Duration(_)) => mistake.help("Give the number a unit, such as `rounds`."),
            (Value::Text(_), _) | (_, Value::Text(_)) => {
                mistake.help("To put a value into text, write it in curly brackets: \"{gold} gp\". To make a cell a number, write it as `{2d6}`.")
            }
            _ => mistake,
        }
    }

    /// A unit takes the whole sum before it, except for any part that is already a time: `now + 1d4 + 1 hours`.
    pub(super) fn timed(&mut self, sum: &'a Expr, unit: Unit) -> Fallible<Value> {
        match self.terms(sum, unit)? {
            Terms::Count(count) => self.in_unit(count, unit),
            Terms::Finished(value) => Ok(value),
        }
    }

    fn terms(&mut self, sum: &'a Expr, unit: Unit) -> Fallible<Terms> {
        use Arithmetic::{Add, Divide, Remainder, Subtract};
        let ExprKind::Arithmetic(operator @ (Add | Subtract | Divide | Remainder), left, right) = &sum.kind else {
            let value = self.settled(sum)?;
            return if let Value::Duration(_) = value {
                Ok(Terms::Finished(value))
            } else {
                self.as_number(&value).map(Terms::Count)
            };
        };
        self.spend(1)?;
        let (left, right) = match (self.terms(left, unit)?, self.terms(right, unit)?) {
            (Terms::Count(left), Terms::Count(right)) => return operator.apply(left, right).map(Terms::Count),
            (Terms::Count(left), Terms::Finished(right)) => (self.in_unit(left, unit)?, right),
            (Terms::Finished(left), Terms::Count(right)) => (left, self.in_unit(right, unit)?),
            (Terms::Finished(left), Terms::Finished(right)) => (left, right),
        };
        self.arithmetic(*operator, left, right).map(Terms::Finished)
    }

    fn in_unit(&self, count: Number, unit: Unit) -> Fallible<Value> {
        Duration::new(count, unit, self.world.round_seconds).map(Value::Duration)
    }
}

enum Terms {
    /// A number that is still waiting for its unit.
    Count(Number),
    Finished(Value),
}
