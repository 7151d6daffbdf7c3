//! Works out the value of an expression.

use super::Machine;
use super::call::Want;
use crate::diagnostic::{At, Fallible};
use crate::duration::{Duration, Unit};
use crate::number::Number;
use crate::program::tree::{Expr, ExprKind, Given};
use crate::world::{CreatureId, Value};

impl<'a> Machine<'a> {
    /// Dice held in a local, a variable or a stat come back unrolled.
    #[inline]
    pub(super) fn eval(&mut self, expr: &'a Expr) -> Fallible<Value> {
        match &expr.kind {
            ExprKind::Local(slot) => self.spend(1).map(|()| self.local(*slot).clone()),
            ExprKind::Number(number) => Ok(Value::Number(*number)),
            ExprKind::Field(owner, field) => self.field_of(owner, field).at(expr.span),
            _ => self.eval_compound(expr).at(expr.span),
        }
    }

    fn eval_compound(&mut self, expr: &'a Expr) -> Fallible<Value> {
        self.spend(1)?;
        match &expr.kind {
            ExprKind::Dice(dice) => self.roll(dice).map(Value::whole),
            ExprKind::Arithmetic(..) if expr.is_whole && self.survey.is_none() => {
                self.sum_of_two(expr).map(Value::whole)
            }
            ExprKind::Arithmetic(..)
                if self.is_branching()
                    && let Some(sum) = self.sum_at_once(expr)? =>
            {
                Ok(sum)
            }
            ExprKind::Arithmetic(operator, left, right) => match (self.settled(left)?, self.settled(right)?) {
                (Value::Number(left), Value::Number(right)) => operator.apply(left, right).map(Value::Number),
                (left, right) => self.arithmetic(*operator, left, right),
            },
            ExprKind::Compare(..) | ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) => {
                self.condition(expr).map(Value::Truth)
            }
            ExprKind::Call(_) if let Some((about, table)) = self.frameless(expr) => self.result_of_roll(about, table),
            ExprKind::Call(call) => self.call(call, Want::Value),
            ExprKind::Literal(text) => Ok(Value::text(text.clone())),
            ExprKind::Given(Given::Actor) => Ok(Value::Creature(self.actor())),
            ExprKind::Given(Given::Target) => Ok(Value::Creature(self.target())),
            ExprKind::Builtin(builtin, arguments) => self.builtin(builtin, arguments),
            ExprKind::Either { condition, then, otherwise } => {
                let chosen = if self.condition(condition)? { then } else { otherwise };
                self.eval(chosen)
            }
            _ => self.eval_rare(expr),
        }
    }

    /// Apart, so that the common kinds need only a small stack frame.
    #[inline(never)]
    fn eval_rare(&mut self, expr: &'a Expr) -> Fallible<Value> {
        Ok(match &expr.kind {
            ExprKind::Number(_)
            | ExprKind::Dice(_)
            | ExprKind::Local(_)
            | ExprKind::Arithmetic(..)
            | ExprKind::Compare(..)
            | ExprKind::Not(_)
            | ExprKind::And(..)
            | ExprKind::Or(..)
            | ExprKind::Field(..)
            | ExprKind::Literal(_)
            | ExprKind::Builtin(..)
            | ExprKind::Either { .. }
            | ExprKind::Call(_) => {
                return self.eval(expr);
            }
            ExprKind::Truth(truth) => Value::Truth(*truth),
            ExprKind::Text(text) => self.text_value(text)?,
            ExprKind::List(items) => Value::list(self.values(items)?)?,
            ExprKind::WorkedDice(dice) => Value::whole(self.roll_worked(dice)?),
            ExprKind::Unrolled(dice) => self.unrolled_value(dice)?,
            ExprKind::Computed(computed) => self.computed_roll(computed).and_then(|roll| self.eval(roll))?,
            ExprKind::Table(id) => self.table_value(*id)?,
            ExprKind::Variable(id) => self.variable(*id)?,
            ExprKind::Given(given) => self.given(*given)?,

            ExprKind::Index(list, position) => self.item(list, position)?,
            ExprKind::Unary(operator, operand) => Value::Number(operator.apply(self.number(operand)?)?),
            ExprKind::In(item, whole) => {
                let (item, whole) = (self.settled(item)?, self.eval(whole)?);
                Value::Truth(self.contains(&whole, &item)?)
            }
            ExprKind::Timed(count, unit) => self.timed(count, *unit)?,
            ExprKind::Filter(list, filter) => self.filter_list(list, filter)?,
            ExprKind::Rows(call) => self.for_code(|machine| machine.call(call, Want::EveryRow))?,
            ExprKind::ShuffleDeck(deck) => self.shuffle_deck(*deck)?,
            ExprKind::Remaining(deck) => Value::whole(self.remaining(*deck) as i64),
            ExprKind::NewCreature(name, stats) => self.new_creature(name, stats)?,
            ExprKind::TimeLeft(who, effect) => self.time_left(who, *effect)?,
            ExprKind::Base(who, stat) => {
                let who = self.creature(who)?;
                self.base_stat(who, *stat)?
            }
        })
    }

    pub(super) fn values(&mut self, exprs: &'a [Expr]) -> Fallible<Vec<Value>> {
        self.spend(exprs.len())?;
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    /// Its value, with any dice or table rolled.
    #[inline]
    pub(super) fn settled(&mut self, expr: &'a Expr) -> Fallible<Value> {
        match self.eval(expr)? {
            value @ (Value::Dice(_) | Value::Table(..)) => self.settle(value).at(expr.span),
            value => Ok(value),
        }
    }

    /// The value, rolled if it is dice or a table.
    #[inline(never)]
    pub(super) fn settle(&mut self, value: Value) -> Fallible<Value> {
        match value {
            Value::Dice(formula) => self.roll_formula(&formula).map(Value::Number),
            Value::Table(id, _) => self.roll_held(id),
            value => Ok(value),
        }
    }

    #[inline]
    pub(super) fn number(&mut self, expr: &'a Expr) -> Fallible<Number> {
        if expr.is_whole && self.survey.is_none() {
            return self.sum(expr).map(Number::Whole);
        }
        match self.eval(expr)? {
            Value::Number(number) => Ok(number),
            other => self.settle(other).and_then(|value| self.as_number(&value)).at(expr.span),
        }
    }

    /// Whole numbers and dice, added up with no value made.
    #[inline(always)]
    pub(super) fn sum(&mut self, expr: &'a Expr) -> Fallible<i64> {
        match &expr.kind {
            ExprKind::Number(Number::Whole(whole)) => Ok(*whole),
            ExprKind::Dice(dice) => self.roll(dice).at(expr.span),
            _ => self.sum_of_two(expr).at(expr.span),
        }
    }

    fn sum_of_two(&mut self, expr: &'a Expr) -> Fallible<i64> {
        let total = match &expr.kind {
            ExprKind::Arithmetic(operator, left, right) => {
                self.spend(1)?;
                operator.apply(Number::Whole(self.sum(left)?), Number::Whole(self.sum(right)?))?
            }
            _ => self.eval(expr).and_then(|value| self.as_number(&value))?,
        };
        total.whole("A sum")
    }

    #[inline]
    pub(super) fn as_number(&self, value: &Value) -> Fallible<Number> {
        match value.compared() {
            Value::Number(number) => Ok(*number),
            _ => Err(self.wrong_kind("a number", value)),
        }
    }

    /// `purpose` is what a message would call it.
    pub(super) fn whole(&mut self, expr: &'a Expr, purpose: &str) -> Fallible<i64> {
        self.number(expr)?.whole(purpose).at(expr.span)
    }

    pub(super) fn duration(&mut self, expr: &'a Expr) -> Fallible<Duration> {
        let value = self.settled(expr)?;
        match value.compared() {
            Value::Duration(duration) => Ok(*duration),
            _ => Err(self.wrong_kind("a length of time", &value).at(expr.span)),
        }
    }

    pub(super) fn creature(&mut self, expr: &'a Expr) -> Fallible<CreatureId> {
        let value = self.eval(expr)?;
        self.as_creature(&value).at(expr.span)
    }

    pub(super) fn as_creature(&self, value: &Value) -> Fallible<CreatureId> {
        match value.compared() {
            Value::Creature(id) => Ok(*id),
            _ => Err(self.wrong_kind("a creature", value)),
        }
    }

    pub(super) fn condition(&mut self, expr: &'a Expr) -> Fallible<bool> {
        self.spend(1)?;
        match &expr.kind {
            ExprKind::Not(operand) => Ok(!self.condition(operand)?),
            ExprKind::And(left, right) => Ok(self.condition(left)? && self.condition(right)?),
            ExprKind::Or(left, right) => Ok(self.condition(left)? || self.condition(right)?),
            ExprKind::Compare(comparison, left, right) => self.comparison(*comparison, left, right).at(expr.span),
            _ => self.other_condition(expr).at(expr.span),
        }
    }

    #[inline(never)]
    fn other_condition(&mut self, expr: &'a Expr) -> Fallible<bool> {
        let value = match &expr.kind {
            ExprKind::Field(owner, field) => {
                self.eval(owner).and_then(|owner| self.field_as_condition(&owner, field))?
            }
            _ => self.settled(expr)?,
        };
        self.is_yes(&value)
    }

    fn is_yes(&mut self, value: &Value) -> Fallible<bool> {
        match value.compared() {
            Value::Truth(truth) => Ok(*truth),
            Value::Number(number) => Ok(*number != Number::ZERO),
            Value::Dice(formula) => Ok(self.roll_formula(formula)? != Number::ZERO),
            Value::List(list) => Ok(!list.items().is_empty()),
            _ => Err(self
                .wrong_kind("`yes` or `no`", value)
                .help("Compare it with something, as in `weather == \"rain\"`.")),
        }
    }

    pub(super) fn given(&mut self, given: Given) -> Fallible<Value> {
        Ok(match given {
            Given::Actor => Value::Creature(self.actor()),
            Given::Target => Value::Creature(self.target()),
            Given::Now => Value::Duration(self.world.clock()),
            Given::RoundLength => Value::Duration(Duration { seconds: self.world.round_seconds, unit: Unit::Second }),
            Given::Times => Value::Number(self.frame.times),
            Given::Creature(number) => Value::Creature(CreatureId(number)),
            Given::World => Value::Creature(self.the_world()?),
            Given::LastResult => self.spend_bytes(self.last_result.len()).map(|()| Value::text(&*self.last_result))?,
            Given::Creatures => {
                self.spend(self.world.creatures.len())?;
                Value::list(self.world.real_creatures().map(|(id, _)| Value::Creature(id)))?
            }
        })
    }
}
