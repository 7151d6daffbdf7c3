//! Runs a row: prints it, or makes it into a result with a field for each column.

use std::sync::Arc;

use super::Machine;
use super::call::Want;
use super::draw::{Drawing, Landing};
use super::page::Joining;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::number::Number;
use crate::program::definition::Callable;
use crate::program::table::{Cell, Table};
use crate::program::tree::{Part, Tested};
use crate::world::{List, MarkKind, Rolled, Value};

/// Prints a cell, and gives its value if that is more than its words.
type WriteCell<'a> = fn(&mut Machine<'a>, &'a Table, &'a Cell) -> Fallible<Option<Value>>;

/// A row that is being made into a value.
#[derive(Clone, Copy)]
struct Reading<'a> {
    table: &'a Table,
    landing: Landing,
    write: WriteCell<'a>,
    /// The roll's place in the tree of rolls, if that is kept.
    step: Option<usize>,
}

impl<'a> Machine<'a> {
    /// `step` is the roll's place in the tree of rolls, if that is kept.
    pub(super) fn run_row(
        &mut self,
        Drawing { callee, table, .. }: &Drawing<'a, '_>,
        landing: Landing,
        column: Option<usize>,
        want: Want,
        step: Option<usize>,
    ) -> Fallible<Value> {
        self.frame.row = landing.row;
        let (reading, length) = (Reading { table, landing, write: Self::run_cell, step }, self.page.text.len());
        let value = match (column, want) {
            (None, Want::Printed) => {
                self.print_row(table, landing.row)?;
                if let Some(step) = step {
                    let words = self.page.mark(length, MarkKind::Roll { step }).to_owned();
                    self.trace_landing(step, landing, words)?;
                }
                return Ok(Value::Nothing);
            }
            (None, _) => self.result(callee, reading)?,
            (Some(column), _) => {
                // It may need a `let` from one of the cells before it.
                for earlier in 0..if table.shares_locals { column } else { 0 } {
                    self.cell_value(reading, earlier)?;
                }
                self.cell_value(reading, column)?
            }
        };
        if let Some(step) = step {
            self.trace_landing(step, landing, value.to_text(&self.world))?;
        }
        if want == Want::Printed {
            self.write_value(&value)?;
            step.filter(|_| value.as_text().is_none()).map(|step| self.page.mark(length, MarkKind::Roll { step }));
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn print_row(&mut self, table: &'a Table, row: usize) -> Fallible<()> {
        match table.cells_of(row) {
            [cell] => self.write_cell(table, cell),
            cells => self.print_cells(table, cells),
        }
    }

    #[inline(never)]
    fn print_cells(&mut self, table: &'a Table, cells: &'a [Cell]) -> Fallible<()> {
        self.spend(cells.len())?;
        self.joined(Joining::Row { headings: &table.headings }, cells, |machine, cell| machine.write_cell(table, cell))
    }

    #[inline]
    pub(super) fn write_cell(&mut self, table: &'a Table, cell: &'a Cell) -> Fallible<()> {
        match cell {
            Cell::Plain(span) => self.write(table.source.slice(*span)),
            Cell::Text(text) => self.write_text(&text.0),
            Cell::Value(value) => {
                let was_in_text = std::mem::replace(&mut self.frame.in_text, true);
                self.spend(1).and_then(|()| self.show(&value.0))?;
                self.frame.in_text = was_in_text;
                Ok(())
            }
        }
    }

    fn run_cell(&mut self, table: &'a Table, cell: &'a Cell) -> Fallible<Option<Value>> {
        let Cell::Value(value) = cell else { return self.write_cell(table, cell).map(|()| None) };
        let start = self.page.text.len();
        let value = self.settled(&value.0)?;
        // If a procedure has said something on the way, the cell is all that text.
        let is_alone = self.page.text.len() == start && !matches!(value, Value::Nothing);
        self.write_value(&value)?;
        Ok(is_alone.then_some(value))
    }

    /// Prints a cell with its dice and code left as they are written.
    fn quote_cell(&mut self, table: &'a Table, cell: &'a Cell) -> Fallible<Option<Value>> {
        match cell {
            Cell::Plain(_) => self.run_cell(table, cell),
            Cell::Value(value) if value.0.is_written() => self.run_cell(table, cell),
            Cell::Text(text) if matches!(text.0[..], [Part::Prose(_)]) => self.run_cell(table, cell),
            _ => {
                // How its lines are laid out must not matter.
                self.spend(cell.span().range().len() / 8)?;
                let words = table.source.words(cell.span()).split_whitespace().collect::<Vec<_>>().join(" ");
                self.write(&words).map(|()| Some(Value::text(words)))
            }
        }
    }

    /// Prints one column as a passage that waits to be joined, and gives its value. The column after the last heading
    /// is the one over the keys.
    #[inline]
    fn write_column(&mut self, Reading { table, landing, write, step }: Reading<'a>, column: usize) -> Fallible<Value> {
        let (passage, value) = self.passage(|machine| {
            let length = machine.page.text.len();
            let value = match table.cells_of(landing.row).get(column) {
                Some(cell) => write(machine, table, cell)?,
                None => (column == table.headings.len()).then(|| Value::whole(landing.total)),
            };
            step.map(|step| machine.page.mark(length, MarkKind::Roll { step }));
            Ok(value)
        })?;
        self.spend(2)?;
        let value = value.or_else(|| Number::parse(self.page.words_of(&passage)).map(Value::Number));
        let value = value.unwrap_or_else(|| Value::Text(self.page.copy(&passage)));
        self.page.passages.push(passage);
        Ok(value)
    }

    fn cell_value(&mut self, reading: Reading<'a>, column: usize) -> Fallible<Value> {
        if let (Some(Cell::Plain(span)), None) = (reading.table.cells_of(reading.landing.row).get(column), reading.step)
        {
            let words = reading.table.source.slice(*span);
            self.spend_bytes(words.len())?;
            return Ok(Number::parse(words).map_or_else(|| Value::text(words), Value::Number));
        }
        let value = self.write_column(reading, column)?;
        self.page.passages.pop().map(|passage| self.page.erase(passage));
        Ok(value)
    }

    fn result(&mut self, callee: &'a Callable, reading: Reading<'a>) -> Fallible<Value> {
        let (Reading { table, landing, .. }, columns) = (reading, callee.signature.columns.clone());
        let count = columns.len().max(table.cells_of(landing.row).len());
        let (text, cells) = self.capture(|machine| {
            let (first, length, mut cells) =
                (machine.page.passages.len(), machine.page.text.len(), List::with_capacity(count));
            for column in 0..count {
                cells.push(machine.write_column(reading, column)?)?;
            }
            if count == 1 {
                machine.page.passages.pop();
            } else {
                machine.page.join(first, Joining::Row { headings: &table.headings });
                reading.step.map(|step| machine.page.mark(length, MarkKind::Roll { step }));
            }
            Ok(cells)
        })?;
        Ok(Value::Rolled(Arc::new(Rolled {
            table: callee.about.name.clone(),
            roll: landing.total,
            text,
            columns,
            cells,
        })))
    }

    pub(super) fn every_row(&mut self, drawing: &Drawing<'a, '_>, step: Option<usize>) -> Fallible<Value> {
        let Drawing { callee, table, .. } = *drawing;
        // Listing the rows is not a roll.
        step.into_iter().for_each(|step| self.record.steps.truncate(step));
        let mut rows = List::default();
        for row in 0..table.rows.len() {
            let landing = Landing { row, total: table.total_for(row) };
            if self.allows(drawing, landing)? {
                self.frame.row = row;
                rows.push(self.result(callee, Reading { table, landing, write: Self::run_cell, step: None })?)?;
            }
        }
        Ok(Value::List(Arc::new(rows)))
    }

    /// What a `where` reads of a row. Nothing in the row is run.
    pub(super) fn peek(
        &mut self,
        callee: &'a Callable,
        table: &'a Table,
        landing: Landing,
        tested: &Tested,
    ) -> Fallible<Value> {
        let reading = Reading { table, landing, write: Self::quote_cell, step: None };
        let field = match tested {
            Tested::Whole => return self.result(callee, reading),
            Tested::Column(column) => return self.cell_value(reading, *column),
            Tested::Field(field) => field,
        };
        self.search(&callee.signature.columns, field)?;
        let Some(column) = callee.signature.columns.iter().position(|column| *column == field.name) else {
            return match &*field.name {
                "roll" => Ok(Value::whole(landing.total)),
                _ => self.result(callee, reading).and_then(|row| self.printed(&row)).map(Value::Text),
            };
        };
        let is_known = |cell: &&Cell| match cell {
            Cell::Plain(_) => true,
            Cell::Value(value) => value.0.is_written(),
            Cell::Text(text) => text.0.iter().all(|part| matches!(part, Part::Prose(_) | Part::Roll { .. })),
        };
        match table.cells_of(landing.row).get(column).filter(|cell| !is_known(cell)) {
            None => self.cell_value(reading, column),
            Some(cell) => {
                Err(Diagnostic::new("`where` cannot test this cell, because it is not known until its row is rolled.")
                    .at(cell.span())
                    .help("Test a column that holds only plain words or numbers."))
            }
        }
    }
}
