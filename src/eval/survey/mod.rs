//! What the walker does differently when it is asked for odds. None of it changes the chance of anything
//! that is being measured: it leaves out what nobody will look at, and makes one choice where there were many.

mod dice;
mod plan;
mod reach;
mod table;

pub use plan::Plan;

use super::Machine;
use super::call::Want;
use crate::diagnostic::{At, Diagnostic, Fallible, Kind};
use crate::dice::{Branches, Distribution};
use crate::number::Number;
use crate::program::Program;
use crate::program::definition::CallableKind;
use crate::program::tree::{Block, Call, Expr, ExprKind, Framed, Statement, StatementKind};
use crate::world::{Value, World};

/// What odds are asked about. Every run starts from `world`.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub program: &'a Program,
    pub world: &'a World,
    /// What is run first, when something else is measured afterwards.
    pub before: Option<&'a Framed<Block>>,
    pub measured: &'a Framed<Block>,
    /// The answers to `ask` and `choose`, the same in every run.
    pub answers: &'a [String],
}

pub(super) struct Survey<'a> {
    plan: &'a Plan,
    audience: Audience,
    /// The roll whose rows are being counted.
    watched: Option<&'a Call>,
    rows: Vec<(usize, f64)>,
}

/// Who will see the text that is being written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Nobody,
    /// It names an outcome, so dice in prose are better left as they are written.
    Reader,
    /// It becomes a value, which code may test.
    Code,
}

/// What one run came to.
pub enum Finding {
    Value(Value),
    /// There was no value, and this is what was printed for the audience.
    Printed(String),
    /// The run ended with these dice, which were not rolled.
    Totals(Distribution),
    /// The run ended with a roll on a table: each row that came up or could have, with its chance.
    Rows(Vec<(usize, f64)>),
}

/// The expression that a command ends with.
fn last_expression(command: &[Statement]) -> Option<&Expr> {
    command.last().and_then(|last| if let StatementKind::Show(expr) = &last.kind { Some(expr) } else { None })
}

/// The roll on a table that a command ends with, if it is for whole rows.
pub fn last_roll<'a>(program: &Program, command: &'a [Statement]) -> Option<&'a Call> {
    let ExprKind::Call(call) = &last_expression(command)?.kind else { return None };
    let kind = program.callables.get(call.callee)?.signature.kind;
    (call.column.is_none() && matches!(kind, CallableKind::Table | CallableKind::Deck)).then_some(call)
}

impl<'a> Machine<'a> {
    /// Runs `before`, if there is one, and then finds what `question` comes to.
    pub fn survey(
        &mut self,
        plan: &'a Plan,
        before: Option<&'a Framed<Block>>,
        question: &'a Framed<Block>,
        audience: Audience,
    ) -> Fallible<Finding> {
        let watched = last_roll(self.program, &question.code);
        self.survey = Some(Survey { plan, audience: Audience::Nobody, watched, rows: Vec::new() });
        (self.is_command, self.is_watched) = (true, true);
        if let Some(before) = before {
            self.enter(before.slots)?;
            self.block(&before.code)?;
            self.is_command = false;
            self.page.begin();
        }
        self.enter(question.slots)?;
        self.last = Value::Nothing;
        self.set_audience(audience);
        let (leading, last) = question.code.split_at(question.code.len().saturating_sub(1));
        self.block(leading)?;
        if let Some((call, expr)) = watched.zip(last_expression(last)) {
            self.call(call, Want::Printed).at(expr.span)?;
            return Ok(Finding::Rows(self.survey.take().map(|survey| survey.rows).unwrap_or_default()));
        }
        if let Some(totals) = last_expression(last).map(|expr| self.totals(expr).at(expr.span)).transpose()?.flatten() {
            return Ok(Finding::Totals(totals));
        }
        self.block(last)?;
        self.page.finish()?;
        Ok(match std::mem::take(&mut self.last) {
            Value::Nothing => Finding::Printed(self.page.result().to_owned()),
            value => Finding::Value(value),
        })
    }

    /// The lines that tell which answers were assumed.
    pub fn assumptions(&self) -> impl Iterator<Item = &String> {
        self.record.assumed.iter()
    }

    pub fn steps_taken(&self) -> u64 {
        self.tray.budget.spent()
    }

    /// Whether this statement, cell or part of a text can be passed over.
    #[inline]
    pub(super) fn skips<T>(&self, piece: &T) -> bool {
        self.survey.as_ref().is_some_and(|survey| survey.audience == Audience::Nobody && survey.plan.is_idle(piece))
    }

    #[inline]
    pub(super) fn leaves_prose_unrolled(&self) -> bool {
        self.survey.as_ref().is_some_and(|survey| survey.audience == Audience::Reader)
    }

    fn set_audience(&mut self, audience: Audience) -> Audience {
        self.survey.as_mut().map_or(audience, |survey| std::mem::replace(&mut survey.audience, audience))
    }

    /// Does `work`, whose text becomes a value.
    #[inline]
    pub(super) fn for_code<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.set_audience(Audience::Code);
        let result = work(self);
        self.set_audience(outer);
        result
    }

    /// Whether every way that the dice can fall is being followed.
    #[inline]
    pub(super) fn is_branching(&mut self) -> bool {
        self.survey.is_some() && self.luck.chance().branching().is_some()
    }

    /// Makes one choice among `branches`, which are worked out only the first time that a run gets here.
    fn decide(&mut self, branches: impl FnOnce(&mut Self) -> Fallible<Branches>) -> Fallible<Number> {
        self.times_drawn += 1;
        if let Some(chosen) = self.luck.chance().branching().and_then(|branching| branching.recall()) {
            return Ok(chosen);
        }
        let branches = self.without_luck(branches)?;
        self.luck.chance().branching().ok_or_else(cannot_follow)?.branch(&branches)
    }

    /// Does `work`, and gives up if that takes any luck, as a `where` that rolls for each row does.
    fn without_luck<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let times_drawn = self.times_drawn;
        let result = work(self)?;
        if self.times_drawn == times_drawn { Ok(result) } else { Err(cannot_follow()) }
    }
}

/// Like any limit met on the way, this has the question sampled instead.
fn cannot_follow() -> Diagnostic {
    Diagnostic::of_kind(Kind::Limit, "These chances cannot be followed one by one.")
}
