//! CSV and TSV, as spreadsheets save them.

use super::text::SAMPLE_LINES;
use crate::convert::import::block::{Block, Grid, GridRow, Line};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::source::{Source, Span};
use crate::syntax::key::Key;

/// From the likeliest to turn up in prose to the least, so that the last wins a tie.
const SEPARATORS: [u8; 4] = *b",;|\t";

pub fn read(source: &Source, separator: u8) -> Fallible<Vec<Block>> {
    let text = source.text.as_str();
    let skipped = usize::from(declared_separator(text).is_some());
    let mut rows = Vec::new();
    for record in records(text, separator).skip(skipped) {
        let at = record.position().map(|position| position.byte() as usize);
        rows.push(GridRow::new(record.iter().map(unguarded), at));
    }
    check_quotes(source, &rows, separator)?;
    if rows.iter().any(|row| row.cells.len() > 1) {
        return Ok(vec![Block::Grid(Grid { rows, has_header: false })]);
    }
    let mut after_gap = true;
    let lines = rows.into_iter().filter_map(|row| {
        // The parser passes over blank lines, and counts them as the start of the next record.
        let follows_blank = row.at.and_then(|at| text.get(at..)).is_some_and(|rest| rest.starts_with('\n'));
        let after_gap = std::mem::replace(&mut after_gap, row.cells.is_empty()) || follows_blank;
        (!row.cells.is_empty()).then(|| Block::Line(Line { after_gap, ..row.into_line() }))
    });
    Ok(lines.collect())
}

/// An apostrophe before what looks like a formula is only there to keep a spreadsheet from running it.
fn unguarded(cell: &str) -> &str {
    cell.trim_start().strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    // Reading text from memory, with rows of any length, cannot fail.
    builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes()).into_records().flatten()
}

/// A quote that is never closed swallows the rows after it, and the parser does not object.
fn check_quotes(source: &Source, rows: &[GridRow], separator: u8) -> Fallible<()> {
    let Some(GridRow { cells, at: Some(at) }) = rows.last() else { return Ok(()) };
    let written = source.text.get(*at..).unwrap_or_default();
    let swallows = cells.last().is_some_and(|cell| cell.contains('\n'));
    let is_closed = written.trim_end().trim_end_matches(char::from(separator)).ends_with('"');
    if !swallows || is_closed || written.matches('"').count() % 2 == 0 {
        return Ok(());
    }
    let quote = at + written.rfind('"').unwrap_or_default();
    Err(Diagnostic::new("This quotation mark is never closed, so the rows after it would become one cell.")
        .at(Span::new(source.id, quote..quote + 1))
        .help("Add a \" at the end of the cell, or take this one out."))
}

/// Excel's `sep=;` first line.
fn declared_separator(text: &str) -> Option<u8> {
    match text.lines().next()?.strip_prefix("sep=")?.as_bytes() {
        [separator] => Some(*separator),
        _ => None,
    }
}

/// The separator of a file that is known to be a sheet.
pub fn separator(text: &str) -> u8 {
    let likeliest =
        || SEPARATORS.into_iter().map(|each| (Split::of(text, each), each)).max_by_key(|(split, _)| split.score());
    // With no separator in use there is one column, and a comma is only a comma.
    let found = || likeliest().filter(|(split, _)| split.is_regular()).map_or(b'\t', |(_, separator)| separator);
    declared_separator(text).unwrap_or_else(found)
}

/// The separator of text that is a sheet beyond doubt, though its name does not say so.
pub fn evident_separator(text: &str) -> Option<u8> {
    let is_evident = |separator: &u8| {
        let split = Split::of(text, *separator);
        let is_quoted = *separator != b'\t' || text.contains("\t\"");
        split.rows >= 2 && split.tight * 4 >= split.rows * 3 && is_quoted
    };
    declared_separator(text).or_else(|| b"\t;,".iter().copied().find(is_evident))
}

/// How the first rows fall apart at one separator.
#[derive(Default)]
struct Split {
    rows: usize,
    /// Rows of more than one cell.
    divided: usize,
    /// Those that have no space after the first separator, as prose would, or have a number before it.
    tight: usize,
    /// The most rows that have the same number of cells, above one.
    alike: usize,
}

impl Split {
    fn of(text: &str, separator: u8) -> Split {
        let mut split = Split::default();
        let mut widths = Vec::new();
        for record in records(text, separator).take(SAMPLE_LINES) {
            split.rows += 1;
            let (Some(first), Some(second)) = (record.get(0), record.get(1)) else { continue };
            let is_key = Key::parse(first).is_some_and(|(_, rest)| rest.trim().is_empty());
            split.divided += 1;
            split.tight += usize::from(is_key || !second.starts_with(' '));
            widths.push(record.len());
        }
        widths.sort_unstable();
        split.alike = widths.chunk_by(PartialEq::eq).map(<[usize]>::len).max().unwrap_or_default();
        split
    }

    fn score(&self) -> usize {
        self.alike + self.tight
    }

    fn is_regular(&self) -> bool {
        self.tight * 3 >= self.rows || self.divided * 4 >= self.rows * 3
    }
}
