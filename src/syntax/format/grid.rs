//! Lines up the keys and columns of one table.

use unicode_width::UnicodeWidthStr;

use crate::source;
use crate::syntax::ast::Table;
use crate::syntax::grammar::{DASHES, Rule};
use crate::syntax::row::Stretch;
use crate::syntax::tree::SyntaxNode;

pub const STEP: usize = 2;
/// A cell wider than this juts out, rather than padding every other row to its width.
const WIDEST: usize = 60;
const FEWEST_DASHES: usize = 3;
const BAR: &str = " | ";

/// The first line of a row, or another line of a table, ready to write.
pub struct LaidOut {
    pub start: usize,
    pub text: String,
    /// Where the lines inside its brackets are indented from.
    pub indent: usize,
}

/// A line, cut at its key and its bars.
struct Cut<'a> {
    has_outer_bar: bool,
    /// The key, or the heading over the keys.
    key: Option<&'a str>,
    has_bar_after_key: bool,
    /// A bar at the end of the line leaves an empty one last.
    cells: Vec<&'a str>,
}

/// The widths that a table's lines share.
#[derive(Default)]
struct Grid {
    margin: usize,
    key: usize,
    after_key: usize,
    columns: Vec<usize>,
}

pub fn lay_out(node: SyntaxNode, table: &Table) -> Vec<LaidOut> {
    let is_line =
        |line: &SyntaxNode| matches!(line.rule(), Rule::headings | Rule::dashes | Rule::row | Rule::carried_on);
    let cut = |line| (line, Cut::of(line, table));
    let lines: Vec<(SyntaxNode, Option<Cut>)> = node.children().filter(is_line).map(cut).collect();
    let headings = lines.first().filter(|(line, _)| line.rule() == Rule::headings).and_then(|(_, cut)| cut.as_ref());
    let grid = Grid::fitting(lines.iter().filter_map(|(_, cut)| cut.as_ref()), headings);
    let text_column = grid.margin + grid.key + grid.after_key;
    let lay_out = |(line, cut): &(SyntaxNode, Option<Cut>)| {
        let written = first_line(*line);
        let (text, indent) = match (cut, headings.filter(|_| line.rule() == Rule::dashes)) {
            (Some(cut), _) => (grid.line(cut, |_, text| text.to_owned()), text_column),
            (None, Some(headings)) => (grid.dashes(headings, written), text_column),
            (None, None) if grid.margin > 0 && written.starts_with('|') => (written.to_owned(), 0),
            (None, None) => (" ".repeat(text_column.max(STEP)) + written, text_column.max(STEP)),
        };
        LaidOut { start: line.range().start, text, indent }
    };
    lines.iter().map(lay_out).collect()
}

/// From the start of `node` to the end of that line.
fn first_line<'a>(node: SyntaxNode<'a>) -> &'a str {
    source::trim(source::first_line(&node.tree.source.text[node.range().start..]))
}

impl<'a> Cut<'a> {
    /// `None` for the dashes, and for a line that carries a row on.
    fn of(node: SyntaxNode<'a>, table: &Table) -> Option<Cut<'a>> {
        let key = node.key().filter(|_| table.rows.is_numbered);
        let starts_row = node.rule() == Rule::row && (key.is_some() || !table.rows.is_numbered);
        (starts_row || node.rule() == Rule::headings).then_some(())?;
        let line = Stretch { text: first_line(node), nodes: node.children() };
        let outer_bar = line.leading(Rule::bar);
        let rest = key.or(outer_bar).map_or(line.clone(), |before| line.after(before));
        let bar_after_key = key.and(rest.leading(Rule::bar));
        // A space between a leading `-` or `#` and a bar would make it a list's dash, or a comment.
        let after_mark =
            if key.is_some() { &rest } else { &line }.text.strip_prefix(DASHES).or(line.text.strip_prefix('#'));
        let must_touch = after_mark.is_some_and(|after| after.starts_with('|'));
        let rest = bar_after_key.map_or(rest.clone(), |bar| rest.after(bar));
        let mut cells: Vec<&str> = rest.split(must_touch.into()).map(|cell| cell.text).collect();
        let (key, has_bar_after_key) = match node.rule() == Rule::headings && table.key_column.is_some() {
            true => (Some(cells.remove(0)), true),
            false => (key.map(SyntaxNode::text), bar_after_key.is_some()),
        };
        Some(Cut { has_outer_bar: outer_bar.is_some(), key, has_bar_after_key, cells })
    }
}

impl Grid {
    fn fitting<'a>(cuts: impl Iterator<Item = &'a Cut<'a>>, headings: Option<&Cut>) -> Grid {
        let narrowest = if headings.is_some() { FEWEST_DASHES } else { 0 };
        let widen = |widest: &mut usize, text: &str| {
            *widest = Some(width(text)).filter(|&width| width <= WIDEST).unwrap_or(0).max(*widest);
        };
        let mut grid = Grid::default();
        for cut in cuts {
            grid.margin = grid.margin.max(if cut.has_outer_bar { "| ".len() } else { 0 });
            if let Some(key) = cut.key {
                widen(&mut grid.key, key);
                grid.after_key = grid.after_key.max(if cut.has_bar_after_key { BAR.len() } else { STEP });
            }
            let padded = cut.cells.len().saturating_sub(1);
            grid.columns.resize(grid.columns.len().max(padded), narrowest);
            grid.columns.iter_mut().zip(&cut.cells[..padded]).for_each(|(widest, cell)| widen(widest, cell));
        }
        if headings.is_some_and(|headings| headings.key.is_some()) {
            grid.key = grid.key.max(narrowest);
        }
        grid
    }

    /// `spell` gives what to write for a key or a cell, given the width of its column.
    fn line(&self, cut: &Cut, mut spell: impl FnMut(usize, &str) -> String) -> String {
        let mut line = pad(if cut.has_outer_bar { "|" } else { "" }.to_owned(), self.margin);
        line += &pad(cut.key.map(|key| spell(self.key, key)).unwrap_or_default(), self.key);
        line += &pad(if cut.has_bar_after_key { BAR } else { "" }.to_owned(), self.after_key);
        if let Some((last, others)) = cut.cells.split_last() {
            for (cell, &room) in others.iter().zip(&self.columns) {
                line.extend([&pad(spell(room, cell), room), BAR]);
            }
            if !last.is_empty() || others.is_empty() {
                line += &spell(width(last).min(WIDEST), last);
            }
        }
        line.truncate(line.trim_end().len());
        line
    }

    /// A line of dashes in the shape of the headings, with any colons that Markdown aligns by.
    fn dashes(&self, headings: &Cut, written: &str) -> String {
        let mut written = written.trim_start_matches('|').split('|').map(source::trim);
        self.line(headings, |width, _| {
            let cell = written.next().unwrap_or_default();
            let [left, right] = [cell.starts_with(':'), cell.ends_with(':')].map(|has| if has { ":" } else { "-" });
            [left, &"-".repeat(width.max(FEWEST_DASHES) - 2), right].concat()
        })
    }
}

fn width(text: &str) -> usize {
    source::evened(text).width()
}

fn pad(text: String, room: usize) -> String {
    let missing = room.saturating_sub(width(&text));
    text + &" ".repeat(missing)
}
