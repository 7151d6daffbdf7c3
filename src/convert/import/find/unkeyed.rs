//! Grids with no keys, which are lists.

use super::draft::{Draft, Piece};
use super::{header, reshape};
use crate::convert::import::block::{GridRow, squash};
use crate::convert::import::reading::Reading;
use crate::convert::import::table::{Doubt, Row};

pub fn find(mut rows: Vec<GridRow>, has_header: bool, reading: &Reading, pieces: &mut Vec<Piece>) {
    let header =
        if has_header || starts_with_header(&rows, reading) { rows.drain(..rows.len().min(1)).next() } else { None };
    if rows.len() < 2 {
        return pieces.extend(header.into_iter().chain(rows).map(|row| Piece::Prose(row.into_line())));
    }
    let width = reshape::width(&rows);
    let is_unsure_of_header = header.is_none() && width > 1;
    let columns = header.map(|header| header.cells).unwrap_or_default();
    if is_list_per_column(&rows, &columns) {
        for (column, name) in columns.into_iter().enumerate() {
            let cells = rows.iter().filter(|row| !row.cell(column).is_empty());
            let rows = cells.map(|row| Row::new(Vec::new(), vec![row.cell(column).to_owned()], row.at)).collect();
            let list = Draft { rows, columns: vec![name.clone()], is_incidental: true, ..Draft::default() };
            pieces.push(Piece::Table(Draft { variant: Some(name), shares_title: column > 0, ..list }));
        }
        return;
    }
    let rows = rows.into_iter().map(|row| Row::new(Vec::new(), row.cells, row.at)).collect();
    let mut draft = Draft { rows, columns, is_incidental: true, ..Draft::default() };
    if is_unsure_of_header {
        draft.notes.push("Its first row does not look like a header, and can be rolled like the others.".to_owned());
    }
    weigh(&mut draft, reading);
    pieces.push(Piece::Table(draft));
}

fn starts_with_header(rows: &[GridRow], reading: &Reading) -> bool {
    let Some((first, others)) = rows.split_first() else { return false };
    let has_digits = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let heads_numbers = |(column, cell): (usize, &String)| {
        !cell.is_empty() && !has_digits(cell) && others.iter().all(|row| has_digits(row.cell(column)))
    };
    let is_asked_for = |cell: &str| reading.column.as_deref().is_some_and(|name| squash(name) == squash(cell));
    first.filled().all(header::is_label)
        && (first.filled().any(|cell| header::is_usual(cell) || is_asked_for(cell))
            || first.cells.iter().enumerate().any(heads_numbers)
            || is_list_per_column(others, &first.cells))
}

/// Columns of words that stop at different heights have nothing to do with each other.
fn is_list_per_column(rows: &[GridRow], names: &[String]) -> bool {
    let height = |column| {
        let height = rows.iter().take_while(|row| !row.cell(column).is_empty()).count();
        rows.iter().skip(height).all(|row| row.cell(column).is_empty()).then_some(height).filter(|&height| height > 1)
    };
    let heights: Option<Vec<_>> = (0..names.len()).map(height).collect();
    names.len() == reshape::width(rows)
        && !names.iter().skip(1).any(|name| header::is_usual(name))
        && heights.is_some_and(|heights| heights.iter().any(|&height| height < rows.len()))
}

/// Turns a column of chances into the rows' weights.
fn weigh(draft: &mut Draft, reading: &Reading) {
    let weights = |column: usize| -> Option<Vec<f64>> {
        let weight = |row: &Row| row.cells.get(column)?.trim_end_matches(['%', ' ']).replace(',', ".").parse().ok();
        draft.rows.iter().map(|row| weight(row).filter(|weight: &f64| (0.0..1e12).contains(weight))).collect()
    };

    let mut candidates = draft.columns.iter().enumerate().filter(|(_, name)| header::could_be_weights(name));
    let found = candidates.find_map(|(column, name)| Some((column, name.clone(), weights(column)?)));
    let Some((column, name, weights)) = found.filter(|_| draft.columns.len() > 1 && !reading.is_list()) else { return };
    draft.is_column_chosen = reading.picks(column, &name);
    if header::is_chance(&name) || draft.is_column_chosen {
        draft.columns.remove(column);
        for (row, weight) in draft.rows.iter_mut().zip(weights) {
            row.cells.remove(column);
            row.weight = Some(weight);
        }
        draft.notes.push(format!("The column `{name}` says how likely each row is."));
    } else if draft.columns.len() == 2 {
        let cause = format!("its column `{name}` could say how likely each row is, or how heavy");
        let fix = format!("Use `--column {name}` for how likely, or `--die none` to make every row equally likely.");
        draft.doubt = Some(Doubt { cause, fix, at: draft.rows.first().and_then(|row| row.at) });
    } else {
        draft.notes.push(format!("Every row is equally likely. If `{name}` says how likely, use `--column {name}`."));
    }
}
