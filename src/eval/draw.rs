//! Chooses a table's row.

use std::borrow::Cow;
use std::sync::Arc;

use super::Machine;
use super::restriction::Restriction;
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::dice::{Branches, Dice, Die, Formula, Weights, shows_nought_for_top};
use crate::number::{Arithmetic, Number, overflow};
use crate::program::definition::Callable;
use crate::program::table::{Draw, Table};
use crate::program::tree::Weighting;
use crate::world::Value;

pub const TOTAL: &str = "The total for a table";

/// What a caller has done to a table's roll.
#[derive(Default)]
pub struct Aim {
    pub on: Option<Box<Formula>>,
    /// Whether `on` stands only for the table's dice, and not for its whole roll.
    pub keeps_modifiers: bool,
    pub plus: i64,
}

#[derive(Clone, Copy)]
pub struct Landing {
    pub row: usize,
    pub total: i64,
}

impl Landing {
    /// On a list, whose total is the row's position.
    fn at(row: usize) -> Landing {
        Landing { row, total: row as i64 + 1 }
    }
}

/// A table's roll with everything but the luck worked out, so that it can be made again and again.
pub enum Roll<'t> {
    Dice(Cow<'t, Formula>),
    Even(usize),
    Weighted(Cow<'t, [f64]>),
}

/// One roll on one table, and all that its caller has asked of it.
pub struct Drawing<'a, 'd> {
    pub callee: &'a Callable,
    pub table: &'a Table,
    pub aim: &'d Aim,
    pub restriction: &'d mut Restriction<'a>,
}

impl Drawing<'_, '_> {
    #[inline]
    pub fn land(&self, total: i64) -> Fallible<Landing> {
        let total = total.checked_add(self.aim.plus).ok_or_else(overflow)?;
        Ok(Landing { row: self.table.row_for(total), total })
    }
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn draw(&mut self, drawing: &mut Drawing<'a, '_>) -> Fallible<Landing> {
        if !drawing.restriction.is_none() {
            return self.draw_restricted(drawing);
        }
        let total = match drawing.aim.on {
            Some(_) => self.ready_roll(drawing).and_then(|roll| self.make_roll(&roll))?,
            _ if drawing.aim.plus == 0 => return self.own_roll(drawing.table),
            _ => self.own_roll(drawing.table)?.total,
        };
        drawing.land(total)
    }

    /// The table's own roll, with nothing asked of it.
    #[inline]
    pub(super) fn own_roll(&mut self, table: &'a Table) -> Fallible<Landing> {
        match &table.draw {
            Draw::Even => self.pick_evenly(table.rows.len()).map(Landing::at),
            _ => self.uneven_roll(table),
        }
    }

    #[inline(never)]
    fn uneven_roll(&mut self, table: &'a Table) -> Fallible<Landing> {
        match &table.draw {
            Draw::Numbered(numbered) => {
                let total = self.whole(&numbered.roll, TOTAL)?;
                Ok(Landing { row: numbered.row_for(total), total })
            }
            Draw::Even => self.pick_evenly(table.rows.len()).map(Landing::at),
            Draw::Weighted(weighting) => self.pick_by(weighting, table.rows.len(), true).map(Landing::at),
        }
    }

    /// One of `count` things, which are the rows of the table that is running if `is_table`.
    pub(super) fn pick_by(&mut self, weighting: &'a Weighting, count: usize, is_table: bool) -> Fallible<usize> {
        let totals = self.running_totals(weighting, count, is_table)?;
        self.pick(Weights::Running(&totals))
    }

    pub(super) fn ready_roll<'d>(&mut self, drawing: &Drawing<'a, 'd>) -> Fallible<Roll<'d>>
    where
        'a: 'd,
    {
        let Drawing { table, aim, .. } = *drawing;
        Ok(match (&aim.on, &table.draw) {
            (Some(shown), Draw::Numbered(numbered)) if aim.keeps_modifiers => {
                let mut replaced = 0;
                let roll = showing(&self.unroll(&numbered.roll)?.0, shown, &mut replaced);
                if replaced != 1 {
                    let message = format!("`roll:` cannot tell which dice of `{}` it stands for.", numbered.written);
                    return Err(Diagnostic::new(message).help("Give the whole total, with `on:`."));
                }
                Roll::Dice(Cow::Owned(roll))
            }
            (Some(on), _) => Roll::Dice(Cow::Borrowed(on)),
            (None, Draw::Numbered(numbered)) => Roll::Dice(Cow::Owned(self.unroll(&numbered.roll)?.0)),
            (None, Draw::Even) => Roll::Even(table.rows.len()),
            (None, Draw::Weighted(weighting)) => {
                Roll::Weighted(self.running_totals(weighting, table.rows.len(), true)?)
            }
        })
    }

    /// Of the weights as they are just now.
    fn running_totals(&mut self, weighting: &'a Weighting, count: usize, is_table: bool) -> Fallible<Cow<'a, [f64]>> {
        let written = match weighting {
            Weighting::Fixed(totals) => return Ok(Cow::Borrowed(totals)),
            Weighting::Varying(written) => written,
        };
        self.spend(count / 16)?;
        let mut weights = vec![1.0; count];
        for (row, weight) in written {
            self.spend(1)?;
            let value = self.settled(weight)?;
            let number = match value {
                Value::Truth(truth) => Number::Whole(i64::from(truth)),
                _ => self.as_number(&value).at(weight.span)?,
            };
            if number.as_f64() < 0.0 {
                return Err(Diagnostic::new(format!("This weight came to {number}, and a weight cannot be below 0."))
                    .at(weight.span)
                    .help("Keep it at 0 or more, with `max(0, ...)`."));
            }
            weights[*row] = number.as_f64();
        }
        if weights.iter().all(|&weight| weight == 0.0) {
            let table = self.running.last().filter(|_| is_table).map(|about| format!("row of `{}`", about.name));
            let help = if is_table { "Add a row that can always come up." } else { "Add one that can always come up." };
            let what = table.as_deref().unwrap_or("option");
            return Err(Diagnostic::new(format!("Every {what} has a weight of 0 just now.")).help(help));
        }
        Ok(Cow::Owned(Weights::running_totals(weights)))
    }

    pub(super) fn make_roll(&mut self, roll: &Roll) -> Fallible<i64> {
        match roll {
            Roll::Dice(formula) => self.roll_formula(formula)?.whole(TOTAL),
            Roll::Even(count) => Ok(self.pick_evenly(*count)? as i64 + 1),
            Roll::Weighted(totals) => Ok(self.pick(Weights::Running(totals))? as i64 + 1),
        }
    }

    pub(super) fn totals_of(&mut self, roll: &Roll) -> Fallible<Branches> {
        Ok(match roll {
            Roll::Dice(formula) => formula.distribution(&mut self.tray.budget)?.into(),
            Roll::Even(count) => Weights::Even(*count).branches(1),
            Roll::Weighted(totals) => Weights::Running(totals).branches(1),
        })
    }
}

/// `roll` with `shown` in place of its dice. Dice that are added together count as one handful.
fn showing(roll: &Formula, shown: &Formula, replaced: &mut usize) -> Formula {
    fn is_handful(roll: &Formula) -> bool {
        match roll {
            Formula::Binary(Arithmetic::Add, left, right) => is_handful(left) && is_handful(right),
            _ => matches!(roll, Formula::Roll(_) | Formula::NestedRoll(_)),
        }
    }
    *replaced += usize::from(is_handful(roll));
    let mut inside = |part: &Formula| Arc::new(showing(part, shown, replaced));
    match (roll, shown) {
        (Formula::Roll(Dice { count: 1, die: Die::Sides(top), .. }), Formula::Constant(Number::ZERO))
            if shows_nought_for_top(*top) =>
        {
            Formula::Constant(Number::Whole(*top))
        }
        _ if is_handful(roll) => shown.clone(),
        (Formula::Unary(operator, operand), _) => Formula::Unary(*operator, inside(operand)),
        (Formula::Binary(operator, left, right), _) => Formula::Binary(*operator, inside(left), inside(right)),
        _ => roll.clone(),
    }
}
