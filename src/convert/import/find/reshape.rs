//! Brings a grid's odd layouts to the usual one: keys down a column, and results beside them.

use super::header;
use super::keys::{self, Opening, follows, is_never, is_range, joins, whole};
use crate::convert::import::block::{GridRow, has_word};
use crate::convert::import::die;
use crate::convert::import::table::written_key;
use crate::syntax::key::Band;

/// No table has more columns, and every step looks at each.
pub const MOST_COLUMNS: usize = 1000;

pub fn width(rows: &[GridRow]) -> usize {
    rows.iter().map(|row| row.cells.len()).max().unwrap_or_default()
}

pub fn drop_blanks(rows: &mut Vec<GridRow>) {
    rows.retain(|row| !row.filled().all(is_never));
    let mut is_used = vec![false; width(rows)];
    for row in rows.iter() {
        is_used.iter_mut().zip(&row.cells).for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
    }
    if is_used.contains(&false) {
        for row in rows {
            let mut is_used = is_used.iter();
            row.cells.retain(|_| is_used.next() == Some(&true));
        }
    }
}

/// The keys that these cells are, if each follows the last. The first cell may be a label.
fn run_of_keys<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Vec<Vec<Band>>> {
    let mut cells = cells.peekable();
    cells.next_if(|first| whole(first).is_none());
    let keys: Vec<_> = cells.filter(|cell| !cell.is_empty() && !is_never(cell)).map(whole).collect::<Option<_>>()?;
    (keys.len() > 1 && joins(keys.iter().map(Vec::as_slice)) * 3 >= (keys.len() - 1) * 2).then_some(keys)
}

fn keys_across(row: &GridRow) -> Option<Vec<Vec<Band>>> {
    run_of_keys(row.cells.iter().map(String::as_str)).filter(|_| !header::is_measure(row.cell(0)))
}

fn start(keys: &[Vec<Band>]) -> i64 {
    keys.first().and_then(|key| key.first()).map_or(0, |band| band.from)
}

fn end(keys: &[Vec<Band>]) -> i64 {
    keys.last().and_then(|key| key.last()).map_or(0, |band| band.to)
}

fn keys_down(rows: &[GridRow]) -> Option<Vec<Vec<Band>>> {
    run_of_keys(rows.iter().map(|row| row.cell(0)))
}

/// Swaps the rows and the columns of a grid whose keys run across.
pub fn turn(rows: &[GridRow]) -> Option<Vec<GridRow>> {
    let (top, below) = rows.split_first().filter(|_| (2..=MOST_COLUMNS).contains(&rows.len()))?;
    let turned = |column| GridRow::new(rows.iter().map(|row| row.cell(column)), top.at);
    (has_keys_on_top(top, below) || has_results_on_top(top, below)).then(|| (0..width(rows)).map(turned).collect())
}

fn has_keys_on_top(top: &GridRow, below: &[GridRow]) -> bool {
    let has_words = |row: &GridRow| row.filled().skip(1).any(|cell| whole(cell).is_none());
    keys_across(top).is_some_and(|keys| start(&keys) <= 3)
        && keys_down(below).is_none()
        && (below.len() == 1 || below.iter().any(has_words))
}

/// Each row gives its own ranges for the results that head the columns.
fn has_results_on_top(top: &GridRow, below: &[GridRow]) -> bool {
    let is_own_table =
        |row: &&GridRow| keys_across(row).is_some_and(|keys| start(&keys) <= 2 && keys.iter().any(|key| is_range(key)));
    top.filled().all(|cell| whole(cell).is_none()) && below.iter().filter(is_own_table).count() * 2 > below.len()
}

/// One die picks the row and another the column. Each cell becomes a row, keyed by the two as digits.
pub fn unfold_square(rows: &[GridRow]) -> Option<Vec<GridRow>> {
    let (top, below) = rows.split_first()?;
    let is_one_die = |keys: &Vec<Vec<Band>>| start(keys) == 1 && (3..=8).contains(&end(keys));
    let across = keys_across(top).filter(is_one_die).filter(|keys| keys.len() + 1 == width(rows))?;
    let down = keys_down(below).filter(is_one_die).filter(|keys| keys.len() == below.len())?;
    // Under a corner that names one die, the numbers along the top may be levels or days.
    if (end(&across), end(&down)) != (6, 6) && die::mentioned(top.cell(0)).len() == 1 {
        return None;
    }
    let mut unfolded = Vec::new();
    for (tens, row) in down.iter().zip(below) {
        let cell = |(units, column): (&Vec<Band>, usize)| {
            GridRow::new([digit_key(tens, units).as_str(), row.cell(column)], row.at)
        };
        unfolded.extend(across.iter().zip(1..).map(cell));
    }
    Some(unfolded)
}

/// The key for two dice read as digits: `1-2` and `4-6` make `14-16, 24-26`.
fn digit_key(tens: &[Band], units: &[Band]) -> String {
    let faces = tens.iter().flat_map(|band| band.from.max(1)..=band.to.min(9));
    let after =
        |ten: i64, unit: &Band| Band { from: ten * 10 + unit.from.clamp(0, 9), to: ten * 10 + unit.to.clamp(0, 9) };
    let bands = faces.flat_map(|ten| units.iter().map(move |unit| after(ten, unit)));
    written_key(&bands.collect::<Vec<_>>())
}

/// Splits cells such as `1. Rats` in two, in each column that is made of them.
pub fn split_keyed_cells(rows: &mut [GridRow]) {
    let opening =
        |cell: &str| Opening::of(cell).filter(|it| !it.text.is_empty()).map(|it| (it.key, it.text.to_owned()));
    if rows.iter().filter(|row| whole(row.cell(0)).is_some()).count() * 2 >= rows.len() {
        return;
    }
    let keys_in = |column| rows.iter().filter_map(|row| Some(opening(row.cell(column))?.0)).collect();
    let keys: Vec<Vec<_>> = (0..width(rows)).map(keys_in).collect();
    let filled = |column| rows.iter().filter(|row| !row.cell(column).is_empty()).count();
    let mut sorted: Vec<_> = keys.iter().flatten().map(Vec::as_slice).collect();
    sorted.sort_unstable();
    sorted.dedup();
    let is_keyed: Vec<_> =
        keys.iter().zip(0..).map(|(keys, column)| !keys.is_empty() && keys.len() + 1 >= filled(column)).collect();
    let runs_on = joins(sorted.iter().copied()) + 1 >= sorted.len() && sorted.len() >= rows.len().max(3) - 1;
    if is_keyed.first() != Some(&true) || !runs_on {
        return;
    }
    let split = |(cell, is_keyed): (String, &bool)| match (is_keyed, opening(&cell)) {
        (false, _) => vec![cell],
        (true, None) if die::mentioned(&cell).is_empty() => vec![String::new(), cell],
        (true, None) => vec![cell.clone(), cell],
        (true, Some((key, text))) => vec![written_key(&key), text],
    };
    rows.iter_mut().for_each(|row| row.cells = row.cells.drain(..).zip(&is_keyed).flat_map(split).collect());
}

/// Joins the first two columns where together they make one key: `from` and `to`, or a first and a second die.
pub fn join_key_columns(rows: &mut [GridRow]) {
    let mut tens = Vec::new();
    let pair = |row: &GridRow| {
        let units = whole(row.cell(1))?;
        if !row.cell(0).is_empty() {
            tens = whole(row.cell(0))?;
        }
        (!tens.is_empty()).then(|| (tens.clone(), units))
    };
    let pairs: Vec<_> = rows.iter().map(pair).collect();
    let keyed = || pairs.iter().flatten();
    let steps = || keyed().zip(keyed().skip(1));
    if keyed().count() < 2 || keyed().count() * 2 < rows.len() || width(rows) < 3 {
        return;
    }
    let names_ends =
        |row: &GridRow| has_word(row.cell(0), "from min low start") && has_word(row.cell(1), "to max high end");
    let is_named = rows.iter().take(3).any(names_ends);
    let are_ends = keyed().all(|(from, to)| !is_range(from) && !is_range(to) && from <= to)
        && (is_named || keyed().any(|(from, to)| from != to) && steps().all(|((_, to), (from, _))| follows(to, from)));
    let is_digit = |key: &[Band]| key.iter().all(|band| band.from >= 1 && band.to <= 8);
    let are_digits = keyed().all(|(tens, units)| is_digit(tens) && is_digit(units))
        && steps().any(|(last, next)| last.0 == next.0)
        && steps().any(|(last, next)| last.0 != next.0)
        && steps().all(|(last, next)| {
            if last.0 == next.0 {
                follows(&last.1, &next.1)
            } else {
                follows(&last.0, &next.0) && keys::start(&next.1) == 1
            }
        });
    if !are_ends && !are_digits {
        return;
    }
    for (row, pair) in rows.iter_mut().zip(pairs).filter(|(row, _)| row.cells.len() > 1) {
        let key = match pair {
            Some((tens, units)) if are_digits => digit_key(&tens, &units),
            Some(_) => format!("{} to {}", row.cell(0), row.cell(1)),
            None if row.filled().count() > 1 => "Roll".to_owned(),
            None => continue,
        };
        row.cells.splice(..2, [key]);
    }
}
