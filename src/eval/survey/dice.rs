//! A sum of several dice is one choice, and so is a comparison, however many ways there are to pass it.

use std::sync::Arc;

use super::cannot_follow;
use crate::diagnostic::{Fallible, Kind};
use crate::dice::{Branches, Distribution, Formula};
use crate::eval::Machine;
use crate::number::{Arithmetic, Comparison, Number};
use crate::program::tree::{Expr, ExprKind};
use crate::program::walk::Node;
use crate::world::Value;

/// Whether working it out changes nothing, so that no harm is done by starting again.
fn is_plain(expr: &Expr) -> bool {
    use ExprKind as K;
    let is_sum = |kind: &K| {
        matches!(kind, K::Number(_) | K::Dice(_) | K::WorkedDice(_) | K::Unrolled(_) | K::Unary(..) | K::Arithmetic(..))
    };
    let is_name = |kind: &K| matches!(kind, K::Local(_) | K::Variable(_) | K::Given(_) | K::Field(..));
    !Node::Expr(expr).contains(&|node| !node.expr().is_some_and(|kind| is_sum(kind) || is_name(kind)))
}

impl<'a> Machine<'a> {
    /// The expression with its dice unrolled, if it is a sum of dice and numbers.
    fn as_sum(&mut self, expr: &'a Expr) -> Fallible<Option<Value>> {
        let may_roll_a_table = !expr.is_whole && self.survey.as_ref().is_some_and(|survey| survey.plan.holds_tables);
        if !is_plain(expr) || may_roll_a_table {
            return Ok(None);
        }
        // Only a look at its value tells whether a name holds a number.
        if !matches!(
            expr.kind,
            ExprKind::Dice(_) | ExprKind::WorkedDice(_) | ExprKind::Unary(..) | ExprKind::Arithmetic(..)
        ) {
            return self.eval(expr).map(Some);
        }
        match self.unroll(expr) {
            Ok((Formula::Constant(number), false)) => Ok(Some(Value::Number(number))),
            Ok((formula, _)) => Ok(Some(Value::dice(formula))),
            // It adds text or lists, or has a mistake that will be met again.
            Err(mistake) if mistake.kind == Kind::Mistake => Ok(None),
            Err(other) => Err(other),
        }
    }

    pub(super) fn distribution(&mut self, formula: &Formula) -> Fallible<Distribution> {
        formula.distribution(self.luck.chance().branching().ok_or_else(cannot_follow)?.budget())
    }

    /// The chances of `expr`, if it is nothing but dice and every way is being followed.
    pub(super) fn totals(&mut self, expr: &'a Expr) -> Fallible<Option<Distribution>> {
        match if self.is_branching() { self.as_sum(expr)? } else { None } {
            Some(Value::Dice(formula)) => self.distribution(&formula).map(Some),
            _ => Ok(None),
        }
    }

    /// The value of a piece of arithmetic, unless it has to be worked out in the usual way.
    #[cold]
    pub(in crate::eval) fn sum_at_once(&mut self, expr: &'a Expr) -> Fallible<Option<Value>> {
        self.as_sum(expr)?.map(|value| self.settle_at_once(value)).transpose()
    }

    fn settle_at_once(&mut self, value: Value) -> Fallible<Value> {
        let Value::Dice(formula) = value else { return self.settle(value) };
        self.decide(|machine| Ok(machine.distribution(&formula)?.into())).map(Value::Number)
    }

    #[cold]
    pub(in crate::eval) fn compare_at_once(
        &mut self,
        comparison: Comparison,
        left: &'a Expr,
        right: &'a Expr,
    ) -> Fallible<bool> {
        let mut operand = |expr| self.as_sum(expr)?.map_or_else(|| self.eval(expr), Ok);
        let (left, right) = (operand(left)?, operand(right)?);
        let formula = |value: &Value| match value.compared() {
            Value::Dice(formula) => Some(Arc::new(Formula::clone(formula))),
            Value::Number(number) => Some(Arc::new(Formula::Constant(*number))),
            _ => None,
        };
        if [&left, &right].iter().any(|side| matches!(side, Value::Dice(_)))
            && let (Some(left), Some(right)) = (formula(&left), formula(&right))
        {
            let branches = |machine: &mut Self| {
                let difference = machine.distribution(&Formula::Binary(Arithmetic::Subtract, left, right))?;
                let mut chances = vec![(Number::ZERO, 0.0), (Number::ONE, 0.0)];
                for (by, chance) in difference.outcomes() {
                    chances[usize::from(comparison.holds(by.compare(Number::ZERO)))].1 += chance;
                }
                Ok(Branches { chances, left_out: difference.left_out() })
            };
            return Ok(self.decide(branches)? == Number::ONE);
        }
        let (left, right) = (self.settle_at_once(left)?, self.settle_at_once(right)?);
        self.compare(comparison, &left, &right)
    }
}
