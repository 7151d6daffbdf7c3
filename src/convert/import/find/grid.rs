//! Tables in a grid: where each starts and ends, and which row is its header.

use super::draft::Piece;
use super::keys::{follows, is_never, joins, start, whole};
use super::{columns, header, reshape, unkeyed};
use crate::convert::import::block::{Grid, GridRow, Line};
use crate::convert::import::die;
use crate::convert::import::reading::Reading;
use crate::syntax::key::Band;

pub fn find(grid: Grid, reading: &Reading, pieces: &mut Vec<Piece>) {
    let has_header = grid.has_header && grid.rows.first().is_some_and(|row| row.filled().next().is_some());
    let mut rows = grid.rows;
    reshape::drop_blanks(&mut rows);
    let titles = take_titles(&mut rows, pieces);
    reshape::drop_blanks(&mut rows);
    let has_header = has_header && titles == 0;
    if reading.is_list() {
        return unkeyed::find(rows, has_header, reading, pieces);
    }
    let square = reshape::unfold_square(&rows);
    let note = square.is_some().then_some("The first die picks a row of the grid, and the second a column.");
    let mut rows = square.or_else(|| reshape::turn(&rows)).unwrap_or(rows);
    reshape::split_keyed_cells(&mut rows);
    reshape::join_key_columns(&mut rows);
    for mut section in sections(rows) {
        take_titles(&mut section, pieces);
        let footnotes = section.iter().rev().take_while(|row| is_caption(row)).count();
        let footnotes = section.split_off(section.len() - footnotes);
        match columns::find(&section, reading) {
            Some(mut drafts) => {
                drafts.iter_mut().for_each(|draft| draft.notes.extend(note.map(str::to_owned)));
                pieces.extend(drafts.into_iter().map(Piece::Table));
            }
            None => {
                section.extend(footnotes);
                unkeyed::find(section, has_header, reading, pieces);
                continue;
            }
        }
        pieces.extend(footnotes.into_iter().map(|row| Piece::Prose(row.into_line())));
    }
}

/// A row with one cell in it, which is no key.
fn is_caption(row: &GridRow) -> bool {
    row.filled().count() == 1 && row.filled().all(|cell| whole(cell).is_none())
}

/// Moves the lone cells above a wider table out of it, and says how many there were.
fn take_titles(rows: &mut Vec<GridRow>, pieces: &mut Vec<Piece>) -> usize {
    let lone = rows.iter().take_while(|row| is_caption(row)).count();
    let heads_column =
        |row: &GridRow| row.cell(0).is_empty() && !row.cell(1).is_empty() || header::names_the_roll(row.cell(0));
    let is_header = lone.checked_sub(1).and_then(|last| rows.get(last)).is_some_and(heads_column)
        && rows.get(lone).is_some_and(|row| whole(row.cell(0)).is_some());
    let titles = if (rows.len() - lone) * 2 < lone { 0 } else { lone - usize::from(is_header) };
    pieces.extend(rows.drain(..titles).map(|row| {
        let line = row.into_line();
        let title = line.text.strip_prefix('#').map(|title| title.trim_start_matches(['#', ' ']).to_owned());
        Piece::Prose(title.map_or(line.clone(), |title| Line::heading(title, 1, line.at)))
    }));
    titles
}

/// Parts tables that are stacked in one grid: the keys start again, or a new header names another die.
fn sections(mut rows: Vec<GridRow>) -> Vec<Vec<GridRow>> {
    let keys: Vec<(usize, Vec<Band>)> =
        rows.iter().enumerate().filter_map(|(index, row)| Some((index, whole(row.cell(0))?))).collect();
    // Only keys that mostly run on can be said to start again.
    let is_orderly = joins(keys.iter().map(|(_, key)| key.as_slice())) * 2 >= keys.len();
    let mut starts = Vec::new();
    let mut run = 1;
    for step in keys.windows(3) {
        let [(last_index, last), (index, key), (_, next)] = step else { continue };
        let is_plain = |row: &GridRow| row.cell(0).is_empty() && row.filled().count() == 1 || is_never(row.cell(0));
        let header = (last_index + 1..*index).find(|&between| rows.get(between).is_some_and(|row| !is_plain(row)));
        let from = start(key);
        let goes_back = is_orderly && key <= last && !follows(last, key);
        let names_its_die = |row: &GridRow| die::mentioned(row.cell(0)).iter().any(|die| die.totals.from == from);
        let starts_table = match header {
            Some(header) => goes_back || rows.get(header..*index).unwrap_or_default().iter().any(names_its_die),
            None => goes_back && from <= 3 && follows(key, next) && run > 2,
        };
        if starts_table {
            starts.push(header.unwrap_or(*index));
        }
        run = if follows(last, key) { run + 1 } else { 1 };
    }

    let mut sections: Vec<_> = starts.into_iter().rev().map(|start| rows.split_off(start)).collect();
    sections.push(rows);
    sections.reverse();
    without_interruptions(sections)
}

/// Gives a table back the rows that come after a sub-table in its midst.
fn without_interruptions(sections: Vec<Vec<GridRow>>) -> Vec<Vec<GridRow>> {
    let key = |row: &GridRow| whole(row.cell(0)).unwrap_or_default();
    let mut parted: Vec<Vec<GridRow>> = Vec::new();
    let mut outer = 0;
    for mut section in sections {
        let end = parted.get(outer).and_then(|rows| rows.last()).map(key).unwrap_or_default();
        let resumes = |(last, next): (&GridRow, &GridRow)| {
            follows(&end, &key(next)) && !key(last).is_empty() && !follows(&key(last), &key(next))
        };
        let resumption =
            if end.is_empty() { None } else { section.iter().zip(section.iter().skip(1)).position(resumes) };
        match resumption.zip(parted.get_mut(outer)) {
            Some((last, outer)) => outer.extend(section.drain(last + 1..)),
            None => outer = parted.len(),
        }
        parted.push(section);
    }
    parted
}
