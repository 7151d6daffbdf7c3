//! A table, ready to roll on.

use std::borrow::Cow;
use std::sync::Arc;

use super::tree::{Expr, Text, Weighting};
use crate::source::{Source, Span};
use crate::syntax::key::Band;

#[derive(Debug)]
pub struct Table {
    /// Plain cells are printed straight from here.
    pub source: Arc<Source>,
    pub draw: Draw,
    pub form: Arc<RowForm>,
    pub rows: Vec<Row>,
    /// Every row's cells, in order.
    pub cells: Vec<Cell>,
    /// Whether a roll on it must keep track of anything: locals, the row that it is in, or what has been drawn.
    pub keeps_state: bool,
    /// Whether a `let` in one cell is in sight of another, so that no cell can be worked out alone.
    pub shares_locals: bool,
}

/// What all the results of one table share.
#[derive(Debug, Default, PartialEq)]
pub struct RowForm {
    pub table: Arc<str>,
    /// Folded. The heading over the keys, if there is one, comes last.
    pub columns: Arc<[String]>,
    /// As they were written, without the one over the keys.
    pub headings: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Its text as written, without its key and its weight.
    pub span: Span,
    /// Where its cells start, among the table's. They run to the next row's.
    pub first_cell: u32,
}

/// How a row is chosen.
#[derive(Debug)]
#[repr(u8)]
pub enum Draw {
    Numbered(Numbered),
    /// A list whose rows are equally likely.
    Even,
    Weighted(Weighting),
}

#[derive(Debug)]
pub struct Numbered {
    pub roll: Expr,
    /// The roll as written, or the die that the keys imply.
    pub written: String,
    /// Each run of totals and its row, in ascending order.
    pub bands: Vec<(Band, u32)>,
    /// The first and last total of each row.
    pub extents: Vec<Band>,
}

#[derive(Debug)]
pub enum Cell {
    Plain(Span),
    Text(Box<(Text, Span)>),
    /// A cell that is one `{expression}` or `[Name]`, and so keeps the kind of its value.
    Value(Box<(Expr, Span)>),
}

impl Cell {
    pub fn span(&self) -> Span {
        match self {
            Cell::Plain(span) => *span,
            Cell::Text(text) => text.1,
            Cell::Value(value) => value.1,
        }
    }
}

impl Numbered {
    /// Past either end this is the end row, and between rows it is the next one up.
    #[inline]
    pub fn row_for(&self, total: i64) -> usize {
        self.bands.get(self.band_for(total)).map_or(0, |(_, row)| *row as usize)
    }

    /// Where in `bands` a total lands.
    #[inline]
    pub fn band_for(&self, total: i64) -> usize {
        self.bands.partition_point(|(band, _)| band.to < total).min(self.bands.len().saturating_sub(1))
    }
}

impl Table {
    pub fn numbered(&self) -> Option<&Numbered> {
        if let Draw::Numbered(numbered) = &self.draw { Some(numbered) } else { None }
    }

    #[inline]
    pub fn cells_of(&self, row: usize) -> &[Cell] {
        if self.cells.len() == self.rows.len() {
            return self.cells.get(row..row + 1).unwrap_or_default();
        }
        let start = |row: usize| self.rows.get(row).map_or(self.cells.len(), |row| row.first_cell as usize);
        self.cells.get(start(row)..start(row + 1)).unwrap_or_default()
    }

    /// A row's text as its author wrote it, all cells included.
    pub fn written(&self, row: usize) -> Cow<'_, str> {
        self.rows.get(row).map(|row| self.source.words(row.span)).unwrap_or_default()
    }

    /// The first and last total of a row. In a list, both are its position.
    pub fn extent(&self, row: usize) -> Band {
        self.numbered().and_then(|numbered| numbered.extents.get(row).copied()).unwrap_or(Band::only(row as i64 + 1))
    }

    /// A row's key, such as `3-5` or `1, 3`. In a list, its position.
    pub fn key(&self, row: usize) -> String {
        let extent = self.extent(row);
        let Some(Numbered { bands, .. }) = self.numbered() else { return extent.to_string() };
        let first = bands.partition_point(|(band, _)| band.from < extent.from);
        let within = bands[first..].iter().take_while(|(band, _)| band.to <= extent.to);
        within.filter(|(_, own)| *own as usize == row).map(|(band, _)| band.to_string()).collect::<Vec<_>>().join(", ")
    }

    /// A total that gives `row`.
    pub fn total_for(&self, row: usize) -> i64 {
        let extent = self.extent(row);
        extent.lower_end().unwrap_or(extent.to)
    }

    /// The row for a total, or at a position in a list.
    pub fn row_for(&self, total: i64) -> usize {
        match self.numbered() {
            Some(numbered) => numbered.row_for(total),
            None => (total.clamp(1, self.rows.len().max(1) as i64) - 1) as usize,
        }
    }
}

/// A row that runs over several lines, without its comments and the backslashes that join them.
pub fn one_line(written: &str) -> String {
    if !written.contains('\n') {
        return written.to_owned();
    }
    let lines = written.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# "));
    lines.map(|line| line.strip_suffix('\\').unwrap_or(line).trim_end()).collect::<Vec<_>>().join(" ")
}
