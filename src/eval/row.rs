//! Runs a row: prints it, or makes it into a result with a field for each column.

use std::sync::Arc;

use super::Machine;
use super::call::Want;
use super::draw::{Drawing, Landing};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::number::Number;
use crate::program::cells;
use crate::program::definition::Callable;
use crate::program::table::{Cell, Table};
use crate::program::tree::{Field, Part};
use crate::world::{List, Rolled, Value};

impl<'a> Machine<'a> {
    /// `step` is the roll's place in the trace, if there is one.
    #[inline]
    pub(super) fn run_row(
        &mut self,
        callee: &'a Callable,
        table: &'a Table,
        landing: Landing,
        column: Option<usize>,
        want: Want,
        step: usize,
    ) -> Fallible<Value> {
        self.frame.row = landing.row;
        if let ([cell], None, Want::Printed) = (table.cells_of(landing.row), column, want) {
            let start = self.page.text.len();
            self.write_cell(table, cell)?;
            if self.is_tracing() {
                let words = self.page.text.get(start..).unwrap_or_default().trim_start().to_owned();
                self.trace_landing(step, landing, words)?;
            }
            return Ok(Value::Nothing);
        }
        let value = match column {
            Some(column) => self.column_value(table, landing, column)?,
            None => self.result(callee, table, landing, Self::cell)?,
        };
        if self.is_tracing() {
            let words = self.printed(&value)?;
            self.trace_landing(step, landing, words)?;
        }
        if want != Want::Printed {
            return Ok(value);
        }
        self.write_value(&value)?;
        Ok(if column.is_some() { value } else { Value::Nothing })
    }

    #[inline]
    pub(super) fn write_cell(&mut self, table: &'a Table, cell: &'a Cell) -> Fallible<()> {
        match cell {
            Cell::Plain(span) => self.write(table.source.slice(*span)),
            Cell::Text(text) => self.write_text(&text.0),
            Cell::Value(value) => {
                self.frame.in_text = true;
                self.show(&value.0)
            }
        }
    }

    /// A cell's text, and its value.
    fn cell(&mut self, table: &'a Table, cell: &'a Cell) -> Fallible<(Arc<String>, Value)> {
        let (text, value) = match cell {
            Cell::Plain(span) => (table.source.slice(*span).to_owned(), None),
            Cell::Text(text) => (self.capture(|machine| machine.write_text(&text.0))?.0, None),
            Cell::Value(value) => self.capture(|machine| {
                let start = machine.page.text.len();
                let value = machine.settled(&value.0)?;
                // If a procedure has said something on the way, the cell is all that text.
                let is_alone = machine.page.text.len() == start && value != Value::Nothing;
                machine.write_value(&value)?;
                Ok(is_alone.then_some(value))
            })?,
        };
        self.spend(2 + text.len() / 32)?;
        let text = Arc::new(text);
        let value =
            value.or_else(|| Number::parse(&text).map(Value::Number)).unwrap_or_else(|| Value::Text(text.clone()));
        Ok((text, value))
    }

    fn column_value(&mut self, table: &'a Table, landing: Landing, column: usize) -> Fallible<Value> {
        // It may need a `let` from one of the cells before it.
        for earlier in table.cells_of(landing.row).iter().take(if table.shares_locals { column } else { 0 }) {
            self.cell(table, earlier)?;
        }
        self.column_by(table, landing, column, Self::cell).map(|(_, value)| value)
    }

    /// The column after the last heading is the one over the keys.
    fn column_by(
        &mut self,
        table: &'a Table,
        landing: Landing,
        column: usize,
        read: ReadCell<'a>,
    ) -> Fallible<(Arc<String>, Value)> {
        match table.cells_of(landing.row).get(column) {
            Some(cell) => read(self, table, cell),
            None if column == table.headings.len() => Ok((Arc::default(), Value::whole(landing.total))),
            None => Ok((Arc::default(), Value::text(""))),
        }
    }

    fn result(
        &mut self,
        callee: &'a Callable,
        table: &'a Table,
        landing: Landing,
        read: ReadCell<'a>,
    ) -> Fallible<Value> {
        let columns = callee.signature.columns.clone();
        let (mut texts, mut cells) = (Vec::new(), List::default());
        for column in 0..columns.len().max(table.cells_of(landing.row).len()) {
            self.spend(1)?;
            let (text, value) = self.column_by(table, landing, column, read)?;
            texts.push(text);
            cells.push(value)?;
        }
        let text = joined_cells(&texts, &table.headings);
        self.spend(2 + text.len() / 32)?;
        Ok(Value::Rolled(Arc::new(Rolled {
            table: callee.about.name.clone(),
            roll: landing.total,
            text,
            columns,
            cells,
        })))
    }

    pub(super) fn every_row(&mut self, drawing: &Drawing<'a, '_>, step: usize) -> Fallible<Value> {
        let Drawing { callee, table, .. } = *drawing;
        // Listing the rows is not a roll.
        self.record.steps.truncate(step);
        let mut rows = List::default();
        for row in 0..table.rows.len() {
            let landing = Landing { row, total: table.total_for(row) };
            if self.allows(drawing, landing)? {
                self.frame.row = row;
                rows.push(self.result(callee, table, landing, Self::cell)?)?;
            }
        }
        Ok(Value::List(Arc::new(rows)))
    }

    /// A field of a row, or with none the whole row, for a `where`. Nothing in the row is run.
    pub(super) fn peek(
        &mut self,
        callee: &'a Callable,
        table: &'a Table,
        landing: Landing,
        field: Option<&Field>,
    ) -> Fallible<Value> {
        let Some(field) = field else {
            return self.result(callee, table, landing, |machine, table, cell| machine.written_cell(table, cell));
        };
        self.search(&callee.signature.columns, field)?;
        let Some(column) = callee.signature.columns.iter().position(|column| *column == field.name) else {
            if field.name == "roll" {
                return Ok(Value::whole(landing.total));
            }
            let row = self.peek(callee, table, landing, None)?;
            return Ok(Value::Text(row.to_text(&self.world).into()));
        };
        let tested = |machine: &mut Self, table, cell: &'a Cell| match cell {
            Cell::Value(value) if value.0.is_written() => machine.cell(table, cell),
            Cell::Plain(_) => machine.cell(table, cell),
            Cell::Text(text) if text.0.iter().all(|part| matches!(part, Part::Prose(_) | Part::Roll { .. })) => {
                machine.written_cell(table, cell)
            }
            _ => {
                Err(Diagnostic::new("`where` cannot test this cell, because it is not known until its row is rolled.")
                    .at(cell.span())
                    .help("Test a column that holds only plain words or numbers."))
            }
        };
        self.column_by(table, landing, column, tested).map(|(_, value)| value)
    }

    /// A cell with its dice and code left as they are written.
    fn written_cell(&mut self, table: &'a Table, cell: &'a Cell) -> Fallible<(Arc<String>, Value)> {
        match cell {
            Cell::Plain(_) => self.cell(table, cell),
            Cell::Value(value) if value.0.is_written() => self.cell(table, cell),
            Cell::Text(text) if matches!(text.0[..], [Part::Prose(_)]) => self.cell(table, cell),
            _ => {
                // How its lines are laid out must not matter.
                self.spend(cell.span().range().len() / 8)?;
                let words: Vec<&str> = table.source.slice(cell.span()).split_whitespace().collect();
                let text = Arc::new(words.join(" "));
                Ok((text.clone(), Value::Text(text)))
            }
        }
    }
}

type ReadCell<'a> = fn(&mut Machine<'a>, &'a Table, &'a Cell) -> Fallible<(Arc<String>, Value)>;

fn joined_cells(texts: &[Arc<String>], headings: &[String]) -> Arc<String> {
    if let [only] = texts { only.clone() } else { Arc::new(cells::joined(texts, headings)) }
}
