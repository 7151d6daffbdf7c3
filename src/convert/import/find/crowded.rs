//! Several rows on one line: `1. Rats 2. Bats`, or the columns of a page side by side.

use super::keys::{LONGEST, Mark, Opening, end, follows, is_seamless, is_stated, joins};
use crate::convert::import::block::Line;
use crate::convert::import::die::Die;
use crate::convert::import::table::Row;
use crate::syntax::key::Band;

/// The first key in `text` that `is_wanted`, and the text before it.
fn find_key<'a>(text: &'a str, is_wanted: impl Fn(&Opening) -> bool) -> Option<(&'a str, Opening<'a>)> {
    text.match_indices([' ', '\t']).find_map(|(at, space)| {
        let (before, after) = (text.get(..at)?, text.get(at + space.len()..)?);
        // Only the start is read at first, or a long line of numbers would be read again for each of them.
        let start =
            after.get(..after.floor_char_boundary(2 * LONGEST)).filter(|start| !start.starts_with([' ', '\t']))?;
        let opening = Opening::of(start).filter(&is_wanted).and_then(|_| Opening::of(after))?;
        let before = before.trim_end_matches([' ', '\t', ',', ';']);
        (!before.is_empty()).then_some((before, opening))
    })
}

fn text_of(row: &Row) -> &str {
    row.cells.first().map_or("", String::as_str)
}

/// Splits a row wherever the next number turns up in it.
fn split_across(row: &Row, mark: Mark) -> Vec<Row> {
    let (mut rows, mut key, mut text) = (Vec::new(), row.key.clone(), text_of(row));
    while let Some((before, next)) = find_key(text, |next| next.mark == mark && follows(&key, &next.key)) {
        rows.push(Row::new(key, vec![before.to_owned()], row.at));
        (key, text) = (next.key, next.text);
    }
    rows.push(Row::new(key, vec![text.to_owned()], row.at));
    rows
}

/// Peels off one column after another, each carrying on from the foot of the one before.
fn split_down(rows: &[Row], mark: Mark) -> Vec<Row> {
    const MOST_COLUMNS: usize = 10;
    let (mut done, mut column) = (Vec::new(), rows.to_vec());
    for _ in 1..MOST_COLUMNS {
        let mut key: Vec<Band> = column.last().map(|row| row.key.clone()).unwrap_or_default();
        let mut next_column = Vec::new();
        for row in &mut column {
            let Some((before, next)) = find_key(text_of(row), |next| next.mark == mark && follows(&key, &next.key))
            else {
                break;
            };
            key.clone_from(&next.key);
            next_column.push(Row::new(next.key, vec![next.text.to_owned()], row.at));
            row.cells = vec![before.to_owned()];
        }
        done.append(&mut column);
        column = next_column;
    }
    done.append(&mut column);
    done
}

/// The rows that are packed into these, if they plainly are.
pub fn unpack(rows: &[Row], mark: Mark, dice: &[Die]) -> Option<Vec<Row>> {
    if rows.len() < 2 || rows.iter().any(|row| row.cells.len() != 1) {
        return None;
    }
    if !is_seamless(rows) {
        let unpacked: Vec<_> = rows.iter().flat_map(|row| split_across(row, mark)).collect();
        return (is_seamless(&unpacked) && unpacked.len() * 2 >= rows.len() * 3).then_some(unpacked);
    }
    // Most tables are turned down here, before anything is copied.
    let (first, last) = (rows.first()?, rows.last()?);
    find_key(text_of(first), |next| follows(&last.key, &next.key)).filter(|_| !is_stated(rows, dice))?;
    let unpacked = split_down(rows, mark);
    (is_stated(&unpacked, dice) || rows.len() >= 3 && unpacked.len() + 1 >= rows.len() * 2).then_some(unpacked)
}

/// Whether a second column of numbers runs down through the rows' text.
pub fn is_tangled(rows: &[Row]) -> bool {
    let top = rows.last().map_or(0, |row| end(&row.key));
    let is_later_row = |next: &Opening| next.from() > top && next.text.starts_with(char::is_uppercase);
    let inner = rows.iter().take(8).map_while(|row| Some(find_key(text_of(row), is_later_row)?.1.key));
    joins(inner.collect::<Vec<_>>().iter().map(Vec::as_slice)) >= 4
}

/// A whole table on one line: the words before it, and its rows.
pub fn one_line(line: &Line) -> Option<(&str, Vec<Row>)> {
    let is_start = |opening: &Opening| matches!(opening.from(), 1 | 2) && opening.mark != Mark::Alone;
    let at_start = Opening::of(&line.text).filter(is_start).map(|opening| ("", opening));
    let (before, opening) = at_start.or_else(|| find_key(&line.text, is_start))?;
    let rows = split_across(&Row::new(opening.key, vec![opening.text.to_owned()], line.at), opening.mark);
    (rows.len() >= if opening.could_be_prose { 4 } else { 3 }).then_some((before, rows))
}
