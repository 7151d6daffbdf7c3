//! Rolls dice, or keeps them unrolled.

use std::sync::Arc;

use super::Machine;
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::dice::{Dice, Formula};
use crate::limits;
use crate::number::{Arithmetic, Number};
use crate::program::tree::{Expr, ExprKind};
use crate::world::Value;

impl<'a> Machine<'a> {
    pub(super) fn roll_worked(&mut self, dice: &'a Dice<Expr>) -> Fallible<i64> {
        self.spend(dice.modifiers.len())?;
        let dice = dice.try_map(|expr| self.whole(expr, "Each number in a roll of dice"))?;
        self.roll(&dice.checked()?)
    }

    pub(super) fn roll_formula(&mut self, formula: &Formula) -> Fallible<Number> {
        self.spend(formula.size().0)?;
        formula.evaluate(&mut |dice| self.roll(dice))
    }

    /// `dice(...)`.
    pub(super) fn unrolled_value(&mut self, expr: &'a Expr) -> Fallible<Value> {
        if matches!(expr.kind, ExprKind::Rows(_)) {
            self.keeps_dice = true;
            return self.eval(expr);
        }
        let (formula, _) = self.unroll(expr)?;
        self.dice_value(formula)
    }

    pub(super) fn dice_value(&mut self, formula: Formula) -> Fallible<Value> {
        let (parts, depth) = formula.size();
        self.spend(parts)?;
        if depth > limits::NESTING || parts > limits::DICE_PARTS {
            return Err(limits::too_nested());
        }
        Ok(Value::dice(formula))
    }

    /// The expression with its dice left unrolled and all else worked out, and whether it has any dice.
    pub(super) fn unroll(&mut self, expr: &'a Expr) -> Fallible<(Formula, bool)> {
        self.spend(1)?;
        let (formula, has_dice) = match &expr.kind {
            ExprKind::Dice(dice) => {
                self.spend(dice.modifiers.len())?;
                (Formula::Roll((**dice).clone()), true)
            }
            ExprKind::WorkedDice(dice) => return Ok((self.unroll_worked(dice).at(expr.span)?, true)),
            ExprKind::Either { condition, then, otherwise } => {
                let chosen = if self.condition(condition)? { then } else { otherwise };
                return self.unroll(chosen);
            }
            ExprKind::Unary(operator, operand) => {
                let (operand, has_dice) = self.unroll(operand)?;
                (Formula::Unary(*operator, Arc::new(operand)), has_dice)
            }
            ExprKind::Arithmetic(operator, left, right) => {
                let ((left, one), (right, other)) = (self.unroll(left)?, self.unroll(right)?);
                (Formula::Binary(*operator, Arc::new(left), Arc::new(right)), one || other)
            }
            _ => {
                let value = match self.eval(expr)? {
                    Value::Table(id, _) => self.roll_held(id)?,
                    value => value,
                };
                self.spend_bytes(if let Value::Dice(_) = value { value.bytes() } else { 0 })?;
                return Ok((self.as_formula(&value).at(expr.span)?, matches!(value, Value::Dice(_))));
            }
        };
        Ok((if has_dice { formula } else { Formula::Constant(self.roll_formula(&formula).at(expr.span)?) }, has_dice))
    }

    fn unroll_worked(&mut self, dice: &'a Dice<Expr>) -> Fallible<Formula> {
        self.spend(dice.modifiers.len())?;
        let dice = dice.try_map(|expr| self.unroll(expr).map(|(formula, _)| formula))?;
        let fixed =
            dice.try_map(|part| if let Formula::Constant(Number::Whole(whole)) = part { Ok(*whole) } else { Err(()) });
        fixed.map_or_else(|()| Ok(Formula::NestedRoll(Arc::new(dice))), |fixed| fixed.checked().map(Formula::Roll))
    }

    pub(super) fn as_formula(&self, value: &Value) -> Fallible<Formula> {
        match value {
            Value::Dice(formula) => Ok(Formula::clone(formula)),
            _ => self.as_number(value).map(Formula::Constant),
        }
    }

    /// Arithmetic that leaves dice unrolled, for a stat that holds them.
    pub(super) fn combine(&mut self, operator: Arithmetic, left: Value, right: Value) -> Fallible<Value> {
        use Arithmetic::{Add, Subtract};
        if !matches!(left, Value::Dice(_)) {
            let right = self.settle(right)?;
            return self.arithmetic(operator, left, right);
        }
        let (left, right) = (self.as_formula(&left)?, self.as_formula(&right)?);
        // Folding keeps `+= 1` from growing the formula each time.
        let (dice, bonus) = match &left {
            Formula::Binary(sign @ (Add | Subtract), dice, bonus) if let Formula::Constant(bonus) = **bonus => {
                (dice.clone(), sign.apply(Number::ZERO, bonus)?)
            }
            _ => (Arc::new(left.clone()), Number::ZERO),
        };
        let formula = match (operator, &right) {
            (Add | Subtract, &Formula::Constant(more)) => match operator.apply(bonus, more)? {
                Number::ZERO => Formula::clone(&dice),
                less if less.is_negative() => {
                    Formula::Binary(Subtract, dice, Arc::new(Formula::Constant(Number::ZERO.minus(less)?)))
                }
                more => Formula::Binary(Add, dice, Arc::new(Formula::Constant(more))),
            },
            _ => Formula::Binary(operator, Arc::new(left), Arc::new(right)),
        };
        self.dice_value(formula)
    }

    /// `maximize` and `minimize`.
    pub(super) fn bound(&mut self, expr: &'a Expr, highest: bool) -> Fallible<Value> {
        let (formula, has_dice) = self.unroll(expr)?;
        if !has_dice {
            let message = format!("This is the number {formula}. If it came from dice, they have already been rolled.");
            return Err(Diagnostic::new(message)
                .at(expr.span)
                .help("Keep them unrolled, as in `let catch = dice(2d6)`."));
        }
        self.spend(10 * formula.size().0)?;
        let (least, most) = formula.bounds(&mut self.tray.budget)?;
        let end = if highest { most } else { least };
        end.map(Value::Number).ok_or_else(|| {
            Diagnostic::new(format!("`{formula}` can go on exploding, so it has no such total."))
                .at(expr.span)
                .help("Use dice that do not explode.")
        })
    }
}
