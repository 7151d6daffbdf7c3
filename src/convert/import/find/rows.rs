//! The rows of a numbered table, once a grid's key column and result columns are known.

use super::draft::Draft;
use super::header;
use super::keys::{is_never, whole};
use crate::convert::import::block::GridRow;
use crate::convert::import::table::{Doubt, Row};

/// `shares_rows` says that other key columns use these results, so that a blank key means "never".
pub fn draft(key_column: usize, results: &[usize], header: &GridRow, body: &[GridRow], shares_rows: bool) -> Draft {
    let cells = |row: &GridRow| results.iter().map(|&column| row.cell(column).to_owned()).collect::<Vec<_>>();
    let mut draft =
        Draft { key_header: header.cell(key_column).to_owned(), columns: cells(header), ..Draft::default() };
    // A header may come again at the top of each page.
    for row in body.iter().filter(|row| row.cells != header.cells) {
        let written = row.cell(key_column);
        let is_wrapped = row.cells.len() == 1 && key_column == 0 && written.starts_with(char::is_lowercase);
        match (whole(written), draft.rows.last_mut()) {
            (Some(key), _) => draft.rows.push(Row::new(key, cells(row), row.at)),
            _ if shares_rows && (written.is_empty() || is_never(written)) => {}
            _ if written.is_empty() && results.iter().all(|&column| row.cell(column).is_empty()) => {}
            (_, Some(above)) if is_wrapped => {
                above.cells.last_mut().into_iter().for_each(|cell| carry_on(cell, written))
            }
            (_, Some(above)) if written.is_empty() => {
                above.cells.iter_mut().zip(cells(row)).for_each(|(cell, more)| carry_on(cell, &more));
                draft.notes.push("A line with no number was joined to the row above it.".to_owned());
            }
            _ => set_aside(row, written, &mut draft),
        }
    }
    draft
}

fn carry_on(cell: &mut String, more: &str) {
    // A cell that spans rows is in each of them.
    if !more.is_empty() && !cell.ends_with(more) {
        cell.extend([if more.starts_with(char::is_lowercase) { " " } else { "\n" }, more]);
    }
}

/// Keeps a row that has `written` in place of a key as a comment.
fn set_aside(row: &GridRow, written: &str, draft: &mut Draft) {
    let text = row.clone().into_line().text;
    let has_result = row.filled().count() > 1 && !header::announces_keys(written);
    if has_result && written.contains(|c: char| c.is_ascii_digit()) {
        draft.doubt.get_or_insert(Doubt {
            cause: format!("`{written}` stands where a number or a range such as `3-5` should"),
            fix: "Mend that cell, or name the dice with `--die` to leave its row out. \
                If a spreadsheet made a date of it, format the column as text and type it again."
                .to_owned(),
            at: row.at,
        });
    }
    if has_result {
        draft.notes.push(format!("`{text}` has no number, and was kept as a comment."));
    }
    draft.asides.push(text);
}
