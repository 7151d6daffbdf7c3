//! Runs a row: prints it, or makes it into a result with a field for each column.

use std::sync::{Arc, OnceLock};

use super::Machine;
use super::call::Want;
use super::draw::{Drawing, Landing};
use super::page::Joining;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::number::Number;
use crate::program::table::{Cell, Table};
use crate::program::tree::{Part, Tested};
use crate::world::{List, MarkKind, Rolled, Text, Value};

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
        Drawing { table, .. }: &Drawing<'a, '_>,
        landing: Landing,
        column: Option<usize>,
        want: Want,
        step: Option<usize>,
    ) -> Fallible<Value> {
        self.frame.row = landing.row;
        let (reading, length) = (Reading { table, landing, write: Self::run_cell, step }, self.page.text.len());
        let value = match (column, want) {
            (None, Want::Printed) => {
                self.print_cells(table, table.cells_of(landing.row))?;
                if let Some(step) = step {
                    let words = self.page.mark(length, MarkKind::Roll { step }).to_owned();
                    self.trace_landing(step, landing, words)?;
                }
                return Ok(Value::Nothing);
            }
            (None, _) => self.result(reading)?,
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

    #[inline(never)]
    pub(super) fn print_cells(&mut self, table: &'a Table, cells: &'a [Cell]) -> Fallible<()> {
        if let [only] = cells {
            return self.write_cell(table, only);
        }
        self.spend(cells.len())?;
        self.joined(Joining::Row { headings: &table.form.headings }, cells, |machine, cell| {
            machine.write_cell(table, cell)
        })
    }

    #[inline]
    pub(super) fn write_cell(&mut self, table: &'a Table, cell: &'a Cell) -> Fallible<()> {
        match cell {
            Cell::Plain(span) => self.write(table.source.slice(*span)),
            Cell::Text(text) => self.write_text(&text.0),
            Cell::Value(value) => {
                self.reach(value.1);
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
        self.reach(value.1);
        let value = self.settled(&value.0)?;
        // If a procedure has said something on the way, the cell is all that text.
        let is_alone = self.page.text.len() == start && !matches!(value, Value::Nothing);
        self.write_value(&value)?;
        Ok(is_alone.then_some(value))
    }

    /// As `run_cell`, but a cell that is nothing but dice gives them unrolled.
    fn keep_dice(&mut self, table: &'a Table, cell: &'a Cell) -> Fallible<Option<Value>> {
        let dice = match cell {
            Cell::Text(text) if let [Part::Roll { dice, .. }] = &text.0[..] => dice,
            Cell::Value(value) if !value.0.is_written() && value.0.as_formula().is_some() => &value.0,
            _ => return self.run_cell(table, cell),
        };
        let value = self.unrolled_value(dice)?;
        self.write(&value.to_text(&self.world)).map(|()| Some(value))
    }

    /// Prints a cell with its dice and code left as they are written.
    fn quote_cell(&mut self, table: &'a Table, cell: &'a Cell) -> Fallible<Option<Value>> {
        match cell {
            Cell::Plain(_) => self.run_cell(table, cell),
            Cell::Value(value) if value.0.is_written() => self.run_cell(table, cell),
            Cell::Text(text) if text.0.iter().all(Part::is_words) => self.run_cell(table, cell),
            _ => {
                // How its lines are laid out must not matter.
                self.spend(cell.span().range().len() / 8)?;
                let words = table.source.words(cell.span()).split_whitespace().collect::<Vec<_>>().join(" ");
                self.write(&words).map(|()| Some(Value::text(words)))
            }
        }
    }

    /// One column's value, and its words if they are not what that value prints. The column after the last heading is
    /// the one over the keys.
    #[inline]
    fn column(&mut self, reading: Reading<'a>, column: usize) -> Fallible<(Value, Option<Text>)> {
        let Reading { table, landing, write, step } = reading;
        let (words, value) = match table.cells_of(landing.row).get(column) {
            None if column == table.form.headings.len() => return Ok((Value::whole(landing.total), Some("".into()))),
            None => return Ok((Value::text(""), None)),
            Some(Cell::Plain(span)) if step.is_none() => (table.source.slice(*span).into(), None),
            Some(cell) => self.capture(|machine| {
                let length = machine.page.text.len();
                let value = write(machine, table, cell)?;
                step.map(|step| machine.page.mark(length, MarkKind::Roll { step }));
                Ok(value)
            })?,
        };
        self.spend(2 + words.len() / 32)?;
        Ok(match value.or_else(|| Number::parse(&words).map(Value::Number)) {
            None | Some(Value::Text(_)) => (Value::Text(words), None),
            Some(value) => (value, Some(words)),
        })
    }

    fn cell_value(&mut self, reading: Reading<'a>, column: usize) -> Fallible<Value> {
        self.column(reading, column).map(|(value, _)| value)
    }

    #[inline]
    pub(super) fn result_at(&mut self, table: &'a Table, landing: Landing) -> Fallible<Value> {
        self.result(Reading { table, landing, write: Self::run_cell, step: None })
    }

    fn result(&mut self, reading: Reading<'a>) -> Fallible<Value> {
        let Reading { table, landing, step, .. } = reading;
        let count = table.form.columns.len().max(table.cells_of(landing.row).len());
        let (mut cells, mut other_words) = (List::with_capacity(count), Vec::new());
        for column in 0..count {
            let (value, words) = self.column(reading, column)?;
            let is_plain = |words: &Text| match value {
                Value::Number(Number::Whole(whole)) => step.is_none() && itoa::Buffer::new().format(whole) == &**words,
                _ => false,
            };
            other_words.extend(words.filter(|words| !is_plain(words)).map(|words| (column, words)));
            cells.push(value)?;
        }
        let rolled = Rolled { form: table.form.clone(), roll: landing.total, text: OnceLock::new(), cells };
        let is_marked = |cell: &Value| matches!(cell, Value::Text(Text::Marked(_)));
        if !other_words.is_empty() || step.is_some() || rolled.cells.items().iter().any(is_marked) {
            let mut other_words = other_words.into_iter().peekable();
            let (text, ()) = self.capture(|machine| {
                let (length, how) = (machine.page.text.len(), Joining::Row { headings: &table.form.headings });
                machine.joined(how, rolled.cells.items().iter().enumerate(), |machine, (column, cell)| {
                    let words = other_words.next_if(|(own, _)| *own == column).map(|(_, words)| Value::Text(words));
                    machine.write_value(words.as_ref().unwrap_or(cell))
                })?;
                step.filter(|_| count > 1).map(|step| machine.page.mark(length, MarkKind::Roll { step }));
                Ok(())
            })?;
            rolled.text.get_or_init(|| text);
        }
        Ok(Value::Rolled(Arc::new(rolled)))
    }

    pub(super) fn every_row(&mut self, drawing: &Drawing<'a, '_>) -> Fallible<Value> {
        let Drawing { table, .. } = *drawing;
        let mut rows = List::default();
        let write = if std::mem::take(&mut self.keeps_dice) { Self::keep_dice } else { Self::run_cell };
        for row in 0..table.rows.len() {
            let landing = Landing { row, total: table.total_for(row) };
            if self.allows(drawing, landing)? {
                self.frame.row = row;
                rows.push(self.result(Reading { table, landing, write, step: None })?)?;
            }
        }
        Ok(Value::List(Arc::new(rows)))
    }

    /// What a `where` reads of a row. Nothing in the row is run.
    pub(super) fn peek(&mut self, table: &'a Table, landing: Landing, tested: &Tested) -> Fallible<Value> {
        let reading = Reading { table, landing, write: Self::quote_cell, step: None };
        let field = match tested {
            Tested::Whole => return self.result(reading),
            Tested::Column(column) => return self.cell_value(reading, *column),
            Tested::Field(field) => field,
        };
        self.search(&table.form.columns, field)?;
        let Some(column) = table.form.columns.iter().position(|column| *column == field.name) else {
            return match &*field.name {
                "roll" => Ok(Value::whole(landing.total)),
                _ => self.result(reading).and_then(|row| self.printed(&row)).map(Value::Text),
            };
        };
        let is_known = |cell: &&Cell| match cell {
            Cell::Plain(_) => true,
            Cell::Value(value) => value.0.is_written(),
            Cell::Text(text) => text.0.iter().all(|part| part.is_words() || matches!(part, Part::Roll { .. })),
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
