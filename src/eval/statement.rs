//! Runs statements.

use std::borrow::Cow;

use super::Machine;
use super::call::Want;
use super::page::BLANK;
use crate::diagnostic::{At, Diagnostic, Fallible, Kind};
use crate::number::Number;
use crate::program::tree::{Expr, ExprKind, Part, Place, Root, Slot, Statement, StatementKind};
use crate::syntax::Keyword;
use crate::world::Value;

/// The value of a `return`, if one has been reached.
pub type Returned = Option<Value>;

impl<'a> Machine<'a> {
    pub(super) fn block(&mut self, block: &'a [Statement]) -> Fallible<Returned> {
        for statement in block {
            self.spend(1).at(statement.span)?;
            self.reach(statement.span);
            let returned = match &statement.kind {
                _ if self.skips(statement) => continue,
                StatementKind::Show(expr) => self.show_statement(expr).at(statement.span).map(|()| None)?,
                StatementKind::Assign(Place { root: Root::Local(slot), path }, None, value) if path.is_empty() => {
                    *self.local(*slot) = self.eval(value).at(statement.span)?;
                    None
                }
                _ => self.statement(statement).at(statement.span)?,
            };
            if !self.page.notices.is_empty() && !self.frame.in_text {
                self.page.write_notices();
            }
            if returned.is_some() {
                return Ok(returned);
            }
        }
        Ok(None)
    }

    #[inline]
    fn show_statement(&mut self, expr: &'a Expr) -> Fallible<()> {
        let length = self.page.text.len();
        if self.running.is_empty() && !self.frame.in_text {
            self.show_last(expr)?;
        } else {
            self.show(expr)?;
        }
        self.page.follow(length, self.frame.separator);
        Ok(())
    }

    /// A command's own expression, whose value is kept. If words were asked for and none came, it says so.
    #[inline(always)]
    pub(super) fn show_last(&mut self, expr: &'a Expr) -> Fallible<()> {
        if !expr.is_whole || self.survey.is_some() {
            return self.show_last_words(expr);
        }
        let total = Number::Whole(self.sum(expr)?);
        self.page.write_number(total);
        match &mut self.last {
            Value::Number(last) => *last = total,
            last => *last = Value::Number(total),
        }
        Ok(())
    }

    #[inline(never)]
    fn show_last_words(&mut self, expr: &'a Expr) -> Fallible<()> {
        let length = self.page.text.len();
        self.last = match &expr.kind {
            _ if let Some((about, table)) = self.frameless(expr) => {
                self.print_roll(about, table).at(expr.span)?;
                Value::Nothing
            }
            ExprKind::Call(call) if call.column.is_none() && self.program.table(call.callee).is_some() => {
                self.call(call, Want::Printed).at(expr.span)?;
                Value::Nothing
            }
            _ => self.show_value(expr)?,
        };
        if self.page.text.len() == length && self.asks_for_words(expr) {
            self.page.write(BLANK);
        }
        Ok(())
    }

    /// A procedure that is run by name may be run for what it does, and not for what it says.
    #[cold]
    fn asks_for_words(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Call(call) => self.program.table(call.callee).is_some() || matches!(self.world, Cow::Borrowed(_)),
            ExprKind::Text(parts) => {
                parts.iter().any(|part| matches!(part, Part::Show(Expr { kind: ExprKind::Call(_), .. })))
            }
            _ => false,
        }
    }

    #[inline(never)]
    fn statement(&mut self, statement: &'a Statement) -> Fallible<Returned> {
        match &statement.kind {
            StatementKind::Show(expr) => self.show_statement(expr)?,
            StatementKind::Run(expr) => drop(self.eval(expr)?),
            StatementKind::Assign(place, operator, value) => self.assign(place, *operator, value)?,
            StatementKind::Return(value) => {
                return value.as_ref().map_or(Ok(Value::Nothing), |value| self.eval(value)).map(Some);
            }
            StatementKind::If(branches, otherwise) => {
                for (condition, body) in branches {
                    self.spend(1)?;
                    if self.condition(condition)? {
                        return self.block(body);
                    }
                }
                return self.block(otherwise);
            }
            StatementKind::For(slot, items, body) => return self.for_each(*slot, items, body),
            StatementKind::While(condition, body) => {
                while self.condition(condition)? {
                    self.spend(1)?;
                    if let returned @ Some(_) = self.block(body)? {
                        return Ok(returned);
                    }
                }
            }
            StatementKind::Apply(apply) => self.apply(apply)?,
            StatementKind::Remove(doses, from) => self.remove(doses, from.as_ref())?,
            StatementKind::Order(keyword, values) => match (keyword, &values[..]) {
                (Keyword::Refuse, [reason]) => return Err(Diagnostic::of_kind(Kind::Refusal, &*self.words(reason)?)),
                (Keyword::Pass, [time]) => self.pass(time)?,
                (Keyword::Rig, faces) => self.rig(faces)?,
                (Keyword::Answer, answers) => self.rig_answers(answers)?,
                (Keyword::Expect, [condition]) => self.expect(condition)?,
                _ => return Err(Diagnostic::new(format!("`{}` cannot be used like this.", keyword.spelling()))),
            },
            StatementKind::ExpectRefusal(words, body) => self.expect_refusal(words.as_ref(), body)?,
        }
        Ok(None)
    }

    fn for_each(&mut self, slot: Slot, items: &'a Expr, body: &'a [Statement]) -> Fallible<Returned> {
        // A range is counted through, so a long loop needs no long list.
        if let ExprKind::Builtin(builtin, ends) = &items.kind
            && builtin.is("range")
        {
            let numbers = self.range(ends)?;
            return self.repeat(slot, numbers.map(Value::whole), body);
        }
        let list = self.list(items).map_err(|mistake| {
            let counts = matches!(items.kind, ExprKind::Number(_) | ExprKind::Dice(_));
            mistake.maybe_help(counts.then(|| "To repeat something, write `for i in range(1, 3)`.".to_owned()))
        })?;
        self.repeat(slot, list.items().iter().cloned(), body)
    }

    fn repeat(&mut self, slot: Slot, items: impl Iterator<Item = Value>, body: &'a [Statement]) -> Fallible<Returned> {
        for item in items {
            self.spend(1)?;
            *self.local(slot) = item;
            if let returned @ Some(_) = self.block(body)? {
                return Ok(returned);
            }
        }
        Ok(None)
    }
}
