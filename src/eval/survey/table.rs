//! A table's row is one choice, however many totals lead to it.

use super::{Audience, cannot_follow};
use crate::diagnostic::Fallible;
use crate::dice::Branches;
use crate::eval::Machine;
use crate::eval::call::Want;
use crate::eval::draw::{Drawing, Landing, Roll};
use crate::number::Number;
use crate::program::Map;
use crate::program::table::{Cell, Table};
use crate::program::tree::{Call, Role};
use crate::world::Value;

/// How much of a roll makes any difference.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Total,
    Row,
    /// The row, except that all those that do nothing are alike.
    ActiveRow,
}

impl<'a> Machine<'a> {
    /// Draws a row and runs it, as far as either matters.
    #[cold]
    pub(in crate::eval) fn survey_table(
        &mut self,
        call: &'a Call,
        drawing: &mut Drawing<'a, '_>,
        want: Want,
    ) -> Fallible<Value> {
        let Drawing { callee, table, aim, ref restriction } = *drawing;
        let is_restricted = !restriction.is_none();
        let survey = self.survey.as_ref().ok_or_else(cannot_follow)?;
        let is_watched = survey.watched.is_some_and(|watched| std::ptr::eq(watched, call));
        let is_last = is_watched && call.argument(Role::Count).is_none();
        let is_printed = want == Want::Printed && call.column.is_none();
        let is_unseen = is_printed && survey.audience == Audience::Nobody;
        let detail = if is_unseen && !is_watched && restriction.deck.is_none() && restriction.taken.is_none() {
            Detail::ActiveRow
        } else if is_printed || !survey.plan.reads_totals(call, callee) {
            Detail::Row
        } else {
            Detail::Total
        };

        if is_last && self.is_branching() {
            let roll = self.ready_roll(drawing)?;
            let rows = self.without_luck(|machine| machine.branches(drawing, &roll, detail))?;
            self.luck.chance().branching().ok_or_else(cannot_follow)?.leave_out(rows.left_out);
            self.note_rows(rows.chances.iter().map(|&(total, chance)| (landing(table, total).row, chance)));
            return Ok(Value::Nothing);
        }
        let is_one_pick =
            table.numbered().is_none() && aim.on.is_none() && !is_restricted && detail != Detail::ActiveRow;
        let landing = if self.is_branching() && !is_one_pick {
            let roll = self.ready_roll(drawing)?;
            let total = self.decide(|machine| machine.branches(drawing, &roll, detail))?;
            self.take(drawing, landing(table, total))?
        } else {
            self.draw(drawing)?
        };
        if is_watched {
            self.note_rows([(landing.row, 1.0)].into_iter());
        }
        if is_last {
            return Ok(Value::Nothing);
        }
        if is_unseen {
            self.frame.row = landing.row;
            for cell in table.cells_of(landing.row) {
                if !self.skips(cell) {
                    self.write_cell(table, cell)?;
                }
            }
            return Ok(Value::Nothing);
        }
        let run = |machine: &mut Self| machine.run_row(drawing, landing, call.column, want, None);
        if is_printed { run(self) } else { self.for_code(run) }
    }

    fn note_rows(&mut self, rows: impl Iterator<Item = (usize, f64)>) {
        if let Some(survey) = &mut self.survey {
            survey.rows.extend(rows);
        }
    }

    /// The totals that can come up. One stands for all those that `detail` does not tell from it.
    fn branches(&mut self, drawing: &Drawing<'a, '_>, roll: &Roll, detail: Detail) -> Fallible<Branches> {
        let Drawing { table, restriction, .. } = drawing;
        let totals = match roll {
            Roll::Dice(formula) => self.distribution(formula)?.into(),
            _ => self.totals_of(roll)?,
        };
        let landings = self.landings(drawing, &totals.chances)?;
        let allowed: f64 = landings.iter().map(|(_, chance)| chance).sum();
        let whole = if restriction.is_none() { 1.0 } else { allowed + totals.left_out };
        let mut merged = Map::default();
        for (Landing { row, total }, chance) in landings {
            let is_idle = |cell| matches!(cell, &Cell::Plain(_)) || self.skips(cell);
            let kind = match detail {
                Detail::ActiveRow if table.cells_of(row).iter().all(is_idle) => -1,
                Detail::ActiveRow | Detail::Row => row as i64,
                Detail::Total => total,
            };
            merged.entry(kind).or_insert((Number::Whole(total), 0.0)).1 += chance / whole;
        }
        Ok(Branches { chances: merged.into_values().collect(), left_out: totals.left_out / whole })
    }
}

fn landing(table: &Table, total: Number) -> Landing {
    let total = if let Number::Whole(total) = total { total } else { 0 };
    Landing { row: table.row_for(total), total }
}
