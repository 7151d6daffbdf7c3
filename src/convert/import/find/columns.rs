//! Which columns of a grid hold keys, and the tables that they make.

use std::ops::Range;

use super::draft::Draft;
use super::keys::{end, is_never, is_range, joins, start, whole};
use super::rows::draft;
use super::{header, reshape};
use crate::convert::import::block::GridRow;
use crate::convert::import::die::USUAL_SIDES;
use crate::convert::import::reading::Reading;
use crate::syntax::key::Band;

/// A column that is mostly numbers.
struct Numbers<'a> {
    column: usize,
    heading: &'a str,
    /// In order.
    keys: Vec<Vec<Band>>,
}

impl<'a> Numbers<'a> {
    fn of(column: usize, header: &'a GridRow, body: &[GridRow]) -> Option<Numbers<'a>> {
        let full_rows = || body.iter().filter(|row| row.filled().nth(1).is_some());
        let cells = || full_rows().map(|row| row.cell(column)).filter(|cell| !cell.is_empty() && !is_never(cell));
        cells().take(8).find_map(whole)?;
        let mut keys: Vec<_> = cells().filter_map(whole).collect();
        keys.sort_unstable();
        (keys.len() * 5 >= cells().count() * 3).then(|| Numbers { column, heading: header.cell(column), keys })
    }

    fn lowest(&self) -> i64 {
        self.keys.first().map_or(0, |key| start(key))
    }

    fn has_ranges(&self) -> bool {
        self.keys.iter().any(|key| is_range(key))
    }

    fn highest(&self) -> i64 {
        self.keys.last().map_or(0, |key| end(key))
    }

    fn runs_on(&self) -> bool {
        runs_on(self.keys.iter().map(Vec::as_slice).collect()) && (self.keys.len() > 1 || self.highest() >= 20)
    }

    fn starts_like_dice(&self) -> bool {
        matches!(self.lowest(), i64::MIN..=4 | 11 | 111)
    }

    /// Whether it holds keys, when no column to its left does.
    fn is_first_keys(&self, is_last_column: bool) -> bool {
        let is_first_column = self.column == 0;
        if header::announces_keys(self.heading) {
            return is_first_column || is_last_column || self.runs_on();
        }
        let is_banded = self.has_ranges() && self.runs_on();
        if header::is_measure(self.heading) {
            return is_first_column && is_banded && self.lowest() == 1 && USUAL_SIDES.contains(&self.highest());
        }
        // Elsewhere, 1, 2, 3 is more often a rating. Taking it for one keeps the odds and the column.
        let is_bell_curve = is_last_column && self.lowest() > 1 && self.keys.len() > 6 && self.runs_on();
        self.starts_like_dice()
            && if is_first_column { self.runs_on() || self.has_ranges() } else { is_banded || is_bell_curve }
    }

    /// Whether it holds the keys of another table than `first` does.
    fn is_more_keys(&self, first: &Numbers, is_last_column: bool) -> bool {
        let has_results = !is_last_column || first.column > 0;
        let is_like_first =
            self.has_ranges() && first.has_ranges() || self.heading == first.heading && self.column > first.column + 1;
        let is_unannounced = is_like_first && self.starts_like_dice() && !header::is_measure(self.heading);
        has_results && self.runs_on() && (header::announces_keys(self.heading) || is_unannounced)
    }
}

fn runs_on(mut keys: Vec<&[Band]>) -> bool {
    keys.sort_unstable();
    let steps = keys.len().saturating_sub(1);
    let joins = joins(keys.iter().copied());
    joins * 3 >= steps * 2 || joins * 2 >= steps && keys.iter().any(|key| is_range(key))
}

/// Key columns, and the result columns that they share.
struct Group<'a> {
    keys: Vec<&'a Numbers<'a>>,
    results: Vec<usize>,
}

/// The numbered tables in `rows`, unless no column holds keys.
pub fn find(rows: &[GridRow], reading: &Reading) -> Option<Vec<Draft>> {
    let (headers, body) = rows.split_at(header_rows(rows));
    let blank = GridRow::default();
    let naming_roll =
        headers.iter().rfind(|row| row.filled().nth(1).is_some() && row.filled().any(header::names_the_roll));
    let header = naming_roll.or(headers.last()).unwrap_or(&blank);
    let with_asides = |mut draft: Draft| {
        let others = headers.iter().filter(|row| row.cells != header.cells);
        draft.asides.splice(..0, others.map(|row| row.clone().into_line().text));
        draft
    };
    let width = reshape::width(rows);
    let numbers: Vec<_> = (0..width).filter_map(|column| Numbers::of(column, header, body)).collect();
    let is_chosen = numbers.iter().any(|each| reading.picks(each.column, each.heading));
    if let Some(draft) = side_by_side(&numbers, header, body, width).filter(|_| !is_chosen) {
        return Some(vec![with_asides(draft)]);
    }
    let key_columns = key_columns(&numbers, width, reading);
    let groups = groups(&key_columns, width);
    let is_key_chosen = key_columns.iter().any(|keys| reading.picks(keys.column, keys.heading));
    let mut drafts = Vec::new();
    for group in &groups {
        for keys in group.keys.iter().filter(|keys| !is_key_chosen || reading.picks(keys.column, keys.heading)) {
            let mut draft = draft(keys.column, &used(&group.results, body), header, body, group.keys.len() > 1);
            draft.is_column_chosen = is_key_chosen;
            if group.keys.len() > 1 && !header::names_the_roll(keys.heading) {
                draft.variant = Some(keys.heading.to_owned());
            } else if groups.len() > 1 {
                draft.variant = draft.columns.first().cloned();
            }
            drafts.push(if drafts.is_empty() { with_asides(draft) } else { Draft { shares_title: true, ..draft } });
        }
    }
    drafts.retain(|draft| !draft.rows.is_empty());
    (!drafts.is_empty()).then_some(drafts)
}

fn key_columns<'a>(numbers: &'a [Numbers<'a>], width: usize, reading: &Reading) -> Vec<&'a Numbers<'a>> {
    let mut found: Vec<&Numbers> = Vec::new();
    let announced = numbers.iter().find(|each| header::names_the_roll(each.heading)).map_or(0, |each| each.column);
    for each in numbers {
        let is_last_column = each.column + 1 == width;
        let is_chosen = reading.picks(each.column, each.heading) && !header::could_be_weights(each.heading);
        let is_keys = match found.first() {
            None => is_chosen || each.column >= announced && each.is_first_keys(is_last_column),
            Some(first) => is_chosen && each.runs_on() || each.is_more_keys(first, is_last_column),
        };
        found.extend(is_keys.then_some(each));
    }
    // Whoever names the dice has said that the first column holds rolls.
    if found.is_empty() && reading.die.is_some() {
        found.extend(numbers.first().filter(|first| first.column == 0));
    }
    found
}

/// How many rows stand above the first that has a key.
fn header_rows(rows: &[GridRow]) -> usize {
    let top = || rows.iter().take(4);
    let starts_with_key = |row: &GridRow| whole(row.cell(0)).is_some() || is_never(row.cell(0));
    let has_key =
        |row: &GridRow| !header::announces_keys(row.cell(0)) && row.filled().any(|cell| whole(cell).is_some());
    // What should be a key is no second header, even if it cannot be read.
    let is_botched = |(index, row): (usize, &GridRow)| {
        index > 0 && row.cell(0).starts_with(|c: char| c.is_ascii_digit()) && !header::announces_keys(row.cell(0))
    };
    let or_botched = |keyed| top().enumerate().take(keyed).position(is_botched).unwrap_or(keyed);
    let first_keyed = top().position(starts_with_key).map(or_botched);
    let count = first_keyed.or_else(|| top().position(has_key)).unwrap_or(rows.len().min(1));
    // A header may say `2-12` where others say `2d6`.
    let band = |row: &GridRow| whole(row.cell(0))?.first().copied();
    let spans_the_rest = matches!(rows.get(count..), Some([top, first, .., last])
    if band(first).zip(band(last)).is_some_and(|(first, last)| band(top) == Some(Band { to: last.to, ..first })));
    count + usize::from(spans_the_rest)
}

/// Pairs of key and result that make one table when they are put end to end.
fn side_by_side(numbers: &[Numbers], header: &GridRow, body: &[GridRow], width: usize) -> Option<Draft> {
    let first = numbers.first().filter(|first| first.column == 0 && !header::is_measure(first.heading))?;
    let stride = numbers.iter().map(|each| each.column).filter(|&stride| stride > 1).take(8).find(|&stride| {
        let parts: Vec<_> = numbers.iter().filter(|each| each.column % stride == 0).collect();
        let keys: Vec<_> = parts.iter().flat_map(|each| &each.keys).map(Vec::as_slice).collect();
        let is_headed_alike =
            |heading: &str| heading.is_empty() || heading == first.heading || header::announces_keys(heading);
        let carries_on =
            parts.iter().skip(1).all(|each| each.lowest() > first.lowest() && is_headed_alike(each.heading));
        parts.len() == width.div_ceil(stride) && width % stride != 1 && carries_on && runs_on(keys)
    })?;
    let part = |start: usize| draft(start, &Vec::from_iter(start + 1..start + stride), header, body, false);
    let mut whole_table = part(0);
    for start in (stride..width).step_by(stride) {
        let mut next = part(start);
        whole_table.rows.append(&mut next.rows);
        whole_table.asides.append(&mut next.asides);
        whole_table.doubt = whole_table.doubt.or(next.doubt);
    }
    Some(whole_table)
}

fn groups<'a>(key_columns: &[&'a Numbers<'a>], width: usize) -> Vec<Group<'a>> {
    let runs: Vec<_> = key_columns.chunk_by(|last, next| last.column + 1 == next.column).collect();
    let span = |run: &[&Numbers]| -> Range<usize> {
        run.first().map_or(0, |keys| keys.column)..run.last().map_or(0, |keys| keys.column + 1)
    };
    let group = |(index, run): (usize, &&[&'a Numbers<'a>])| {
        let before = if index == 0 { 0..span(run).start } else { 0..0 };
        let after = span(run).end..runs.get(index + 1).map_or(width, |next| span(next).start);
        Group { keys: run.to_vec(), results: before.chain(after).collect() }
    };
    runs.iter().enumerate().map(group).filter(|group| !group.results.is_empty()).collect()
}

/// Those of `columns` that have anything in them.
fn used(columns: &[usize], body: &[GridRow]) -> Vec<usize> {
    columns.iter().copied().filter(|&column| body.iter().any(|row| !row.cell(column).is_empty())).collect()
}
