//! What the user says about a file that could be read in two ways: `--die` and `--column`.

use super::block::{is_among, squash};
use super::die::Die;
use super::table::Table;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::syntax::key::Band;

/// Whatever it leaves out is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// The dice to roll, or `none` for a list.
    pub die: Option<String>,
    /// The name or number of the column that holds the keys, the weights or the only result wanted.
    pub column: Option<String>,
}

impl Reading {
    pub(super) fn is_list(&self) -> bool {
        self.die.as_deref().is_some_and(|die| is_among(die, "none list"))
    }

    /// Whether it asks for the column at `index`, which is called `name`.
    pub(super) fn picks(&self, index: usize, name: &str) -> bool {
        let is_named = |wanted: &str| wanted == name || !squash(name).is_empty() && squash(wanted) == squash(name);
        self.column.as_deref().is_some_and(|wanted| is_named(wanted) || wanted.parse() == Ok(index + 1))
    }

    /// Gives the dice to every table that is in doubt, or to the first if none is.
    pub(super) fn apply_die(&self, tables: &mut [Table]) -> Fallible<()> {
        let Some(written) = self.die.as_deref().map(str::trim) else { return Ok(()) };
        if self.is_list() {
            for table in tables {
                table.die = None;
                table.rows.iter_mut().for_each(|row| (row.key, row.weight) = (Vec::new(), None));
            }
            return Ok(());
        }
        let written = if written.parse::<u32>().is_ok() { format!("d{written}") } else { written.to_owned() };
        let has_sides = written.contains(|c: char| c.is_ascii_digit() || "%F".contains(c));
        if !written.contains(['d', 'D']) || !has_sides || written.contains(['\n', '#']) {
            let help = "Write them like `--die d20` or `--die 2d6`, or use `--die none` for a list.";
            return Err(Diagnostic::new(format!("`--die {written}` does not name any dice.")).help(help));
        }
        let has_doubts = tables.iter().any(|table| table.doubt.is_some());
        let among = if has_doubts { tables.len() } else { 1 };
        for table in tables.iter_mut().take(among).filter(|table| !has_doubts || table.doubt.is_some()) {
            if table.die.is_none() {
                number_rows(table, &written)?;
            }
            (table.die, table.doubt) = (Some(written.clone()), None);
        }
        Ok(())
    }
}

/// Gives each row of a list one of the totals of the dice.
fn number_rows(table: &mut Table, written: &str) -> Fallible<()> {
    let count = table.rows.len();
    let die = Die::parse(written).filter(|(_, rest)| rest.is_empty());
    let totals: Vec<i64> = die.iter().flat_map(|(die, _)| die.each_total()).take(count + 1).collect();
    if totals.len() != count {
        let message = format!("These {count} rows have no numbers, and `{written}` does not have one total for each.");
        return Err(Diagnostic::new(message).help("Number the rows, or leave out `--die` to make them equally likely."));
    }
    table.rows.iter_mut().zip(totals).for_each(|(row, total)| row.key = vec![Band::only(total)]);
    Ok(())
}
