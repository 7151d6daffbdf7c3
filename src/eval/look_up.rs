//! `on:`, which gives a table its total, or names the row wanted.

use super::Machine;
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::dice::Formula;
use crate::name::{did_you_mean, fold};
use crate::number::Number;
use crate::program::definition::Callable;
use crate::program::table::Table;
use crate::program::tree::{Expr, ExprKind};
use crate::source::evened;
use crate::world::Value;

impl<'a> Machine<'a> {
    /// What is rolled in place of the table's own roll.
    pub(super) fn total_given(&mut self, callee: &Callable, on: &'a Expr) -> Fallible<Formula> {
        match &on.kind {
            ExprKind::Either { condition, then, otherwise } => {
                let chosen = if self.condition(condition)? { then } else { otherwise };
                self.total_given(callee, chosen)
            }
            ExprKind::Dice(_) | ExprKind::WorkedDice(_) | ExprKind::Unary(..) | ExprKind::Arithmetic(..) => {
                Ok(self.unroll(on)?.0)
            }
            _ => {
                let value = self.eval(on)?;
                self.spend(value.bytes() / 4)?;
                let (Value::Text(name), Some(table)) = (value.compared(), callee.table()) else {
                    return self.as_formula(&value).at(on.span);
                };
                let row = self.row_called(name, callee, table).at(on.span)?;
                Ok(Formula::Constant(Number::Whole(table.total_for(row))))
            }
        }
    }

    /// The first row whose first cell is written as `name`.
    fn row_called(&mut self, name: &str, callee: &Callable, table: &Table) -> Fallible<usize> {
        let first_cell = |row| table.cells_of(row).first().map_or("", |cell| table.source.slice(cell.span()));
        let wanted = std::cell::LazyCell::new(|| fold(name));
        let is_one_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_it = |cell: &str| {
            if is_one_word(name) && is_one_word(cell) {
                cell.eq_ignore_ascii_case(name)
            } else {
                fold(&evened(cell)) == *wanted
            }
        };
        for row in 0..table.rows.len() {
            self.spend(1 + first_cell(row).len() / 8)?;
            if is_it(first_cell(row)) {
                return Ok(row);
            }
        }
        Err(Diagnostic::new(format!("`{}` has no row called `{name}`.", callee.about.name))
            .help("`on:` takes a total, or the words of a row's first cell.")
            .maybe_help(did_you_mean(name, (0..table.rows.len()).map(first_cell))))
    }
}
