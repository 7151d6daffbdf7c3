//! Lowers a table's rows, one at a time.

use std::borrow::Cow;

use super::Lowering;
use super::text::Pieces;
use crate::diagnostic::Diagnostic;
use crate::number::Number;
use crate::source::{self, Span};
use crate::syntax::ast::{Cell, Node, NodeKind, Rows};
use crate::syntax::grammar::{DASHES, Rule};
use crate::syntax::key::Key;
use crate::syntax::row::{Line, Stretch};
use crate::syntax::tree::SyntaxNode;

impl Rows {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Each row's key and its place, in a numbered table.
    pub fn keys(&self) -> impl Iterator<Item = (Key, Span)> {
        let keys = (0..self.len()).filter_map(|row| self.first_line(row).key());
        keys.filter_map(|key| Some((Key::parse(key.text())?.0, key.span())))
    }

    pub fn key_span(&self, row: usize) -> Span {
        self.first_line(row).key().unwrap_or(self.first_line(row)).span()
    }

    /// The mistake, if a row starts like `4 - 10 gp`, and no other key is written with such spaces.
    pub fn doubtful_range(&self, row: usize) -> Option<Diagnostic> {
        let (from, to) = self.spaced_range(row)?;
        (0..self.len()).all(|other| other == row || self.spaced_range(other).is_none()).then(|| {
            Diagnostic::new(format!(
                "This could be the key {from}-{to}, or the key {from} and words that start with {to}."
            ))
            .at(self.key_span(row))
            .help(format!("For a range, write `{from}-{to}`. If `{to}` is part of the text, write `{from}. {to}`."))
        })
    }

    fn spaced_range(&self, row: usize) -> Option<(u64, u64)> {
        let key = self.tree.source.words(self.key_span(row));
        let (from, to) = key.split_once(DASHES)?;
        Some((from.trim().parse().ok()?, to.strip_prefix(' ')?.trim().parse().ok()?))
    }

    /// Adds a row's cells to `cells`, and gives the place of its text, without its key and its weight.
    pub fn lower(&self, row: usize, cells: &mut Vec<Cell>, mistakes: &mut Vec<Diagnostic>) -> Span {
        let mut lowering = Lowering { mistakes: std::mem::take(mistakes) };
        let (first, span) = (self.first_line(row), lowering.row(self, row, cells));
        if span.is_none() {
            let help = "Say what happens, even if it is only `Nothing`.";
            lowering.report(Diagnostic::new("This row is blank.").at(first.span()).help(help));
        }
        *mistakes = lowering.mistakes;
        span.unwrap_or_else(|| first.span())
    }

    pub(in crate::syntax) fn lines(&self, row: usize) -> impl Iterator<Item = Line<'_>> {
        let nodes = self.tree.siblings(self.starts[row]..self.starts[row + 1]);
        let lines = nodes.filter(|node| matches!(node.rule(), Rule::row | Rule::carried_on));
        lines.map(|line| Line::of(line, self.is_numbered))
    }

    fn first_line(&self, row: usize) -> SyntaxNode<'_> {
        SyntaxNode { tree: &self.tree, index: self.starts[row] }
    }
}

impl Lowering {
    fn row(&mut self, rows: &Rows, row: usize, cells: &mut Vec<Cell>) -> Option<Span> {
        let (source, first) = (&*rows.tree.source, Line::of(rows.first_line(row), rows.is_numbered));
        let is_one_line = first.node.descendants().len() as u32 + 1 == rows.starts[row + 1] - rows.starts[row];
        let is_one_cell = first.words.nodes.clone().all(|node| !matches!(node.rule(), Rule::bar | Rule::weight));
        // Most rows are one cell on one line, and many of those are only words.
        if is_one_line && is_one_cell && !first.words.text.is_empty() && !first.has_outer_bars() {
            let span = source.span_of(first.words.text);
            let is_plain =
                first.words.nodes.peek().is_none() && matches!(source::evened(first.words.text), Cow::Borrowed(_));
            cells.push(if is_plain {
                Cell::Plain(span)
            } else {
                let mut pieces = Pieces::new(source);
                self.gather(first.words, &mut pieces);
                self.cell(pieces, span)
            });
            return Some(span);
        }
        let (mut pieces, mut cell, mut start, mut end) = (Pieces::new(source), None::<Span>, None, None);
        let mut lines = rows.lines(row).peekable();
        while let Some(mut line) = lines.next() {
            if let Some(weight) = line.weight().filter(|_| !rows.is_numbered && lines.peek().is_none()) {
                line.words = line.words.before(weight);
            }
            let mut stretches = line.cells().peekable();
            while let Some(stretch) = stretches.next() {
                let (span, ends_cell) = (source.span_of(stretch.text), stretches.peek().is_some());
                if !rows.is_numbered {
                    self.check_weights(&stretch, start.is_none(), ends_cell || lines.peek().is_some());
                }
                start = start.or((ends_cell || !stretch.text.is_empty()).then_some(span));
                if !stretch.text.is_empty() {
                    cell.iter().for_each(|_| pieces.push_space(span));
                    (cell, end) = (Some(cell.unwrap_or(span).to(span)), Some(span));
                    self.gather(stretch, &mut pieces);
                }
                if ends_cell || lines.peek().is_none() {
                    cells.push(
                        self.cell(std::mem::replace(&mut pieces, Pieces::new(source)), cell.take().unwrap_or(span)),
                    );
                }
            }
        }
        Some(start?.to(end?))
    }

    fn cell(&mut self, pieces: Pieces, span: Span) -> Cell {
        match &pieces.nodes[..] {
            [] if span.range().is_empty() => Cell::Plain(span),
            [only] if matches!(only.kind, NodeKind::Verbatim) && only.span == span => Cell::Plain(span),
            _ => Cell::Text(self.node(NodeKind::Text(pieces.nodes), span)),
        }
    }

    /// Reports a weight that starts a row of a list, or ends a cell that is not its last.
    fn check_weights(&mut self, cell: &Stretch, is_first: bool, goes_on: bool) {
        for weight in cell.nodes.clone().filter(|node| node.rule() == Rule::weight) {
            let place = match cell.offset_of(weight) {
                0 if is_first => "the words",
                _ if goes_on
                    && weight.follows_space()
                    && cell.after(weight).text.is_empty()
                    && weight.child(Rule::decimal).is_some() =>
                {
                    "the last cell"
                }
                _ => continue,
            };
            let help = format!("Move it after {place}, or write `\\^` for the character itself.");
            self.report(Diagnostic::new("A weight goes at the very end of its row.").at(weight.span()).help(help));
        }
    }

    pub fn weight(&mut self, weight: SyntaxNode) -> Node {
        let (value, span) = (weight.children().required(), weight.span());
        if value.rule() == Rule::decimal {
            let number = value.number().or_else(|mistake| Number::parse(&format!("0{}", value.text())).ok_or(mistake));
            return self.built(number.map(NodeKind::Number), span);
        }
        match <[Node; 1]>::try_from(self.block(value)) {
            Ok([only]) if !only.is_statement() => only,
            _ => {
                let mistake = Diagnostic::new("A weight in `{ }` must be one number or sum.");
                self.built(Err(mistake.help("Write it like `^{level * 2}`.")), span)
            }
        }
    }
}
