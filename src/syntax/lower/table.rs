//! Lowers the outline of a table: its headings, whether it is numbered or a list, and where each row starts.

use std::sync::Arc;

use super::Lowering;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::syntax::ast::{Name, Node, Parameter, Rows, Table};
use crate::syntax::grammar::Rule;
use crate::syntax::key::{Band, Key};
use crate::syntax::keyword::Keyword;
use crate::syntax::outline;
use crate::syntax::row::Line;
use crate::syntax::tree::{SyntaxNode, Tree};

impl Lowering {
    pub fn table(&mut self, tree: &Arc<Tree>, node: SyntaxNode, parameters: Option<Vec<Parameter>>) -> Table {
        let mut parts = node.children();
        let (head, headings) = (parts.required(), parts.optional(Rule::headings));
        let lines = parts.filter(|part| matches!(part.rule(), Rule::row | Rule::carried_on));
        let heading_die = || {
            lines.clone().next().and_then(first_band)?;
            headings?.child(Rule::heading)?.child(Rule::prose_roll)
        };
        let roll = head.child(Rule::expression).or_else(heading_die);
        let is_numbered = is_numbered(lines.clone(), roll, parameters.is_none(), headings.is_some());
        let is_numbered = self.attempt(is_numbered).unwrap_or(false);

        let starts_row = |line: &SyntaxNode| line.rule() == Rule::row && (!is_numbered || line.key().is_some());
        let mut starts: Vec<u32> = lines.filter(starts_row).map(|line| line.index).collect();
        let last = node.descendants().next_back().unwrap_or(node);
        if starts.is_empty() && last.rule() == Rule::end {
            let mistake = Diagnostic::new("This table has no rows.").help("Put one on each line, above the `end`.");
            self.report(mistake.at(head.span()));
        }
        starts.push(last.index + 1);
        let rows = Rows { tree: tree.clone(), starts, is_numbered };
        let mut table = Table {
            is_deck: outline::keyword(head.text()) == Some(Keyword::Deck),
            parameters,
            roll: roll.filter(|_| is_numbered).map(|roll| self.value(roll)),
            key_column: None,
            columns: Vec::new(),
            weights: self.weights(node, &rows),
            rows,
        };
        headings.into_iter().for_each(|headings| self.columns(headings, &mut table));
        self.check_last_key(&table.rows);
        table
    }

    fn columns(&mut self, headings: SyntaxNode, table: &mut Table) {
        let (source, rows) = (&headings.tree.source, &table.rows);
        let name =
            |text| Name { text: crate::source::evened(text).trim_matches('*').to_owned(), span: source.span_of(text) };
        table.columns = Line::of(headings, false).cells().map(|cell| name(cell.text)).collect();
        let width = |row| 1 + rows.lines(row).map(|line| line.cells().count() - 1).sum::<usize>();
        let has_bar_after_key = |row| rows.lines(row).take(1).any(|line| line.words.text.starts_with('|'));
        if rows.is_numbered
            && table.columns.len() > 1
            && (table.roll.is_some() || (0..rows.len()).any(has_bar_after_key))
            && (0..rows.len()).all(|row| width(row) < table.columns.len())
        {
            table.key_column = Some(table.columns.remove(0));
        }
        let columns = table.columns.len();
        for row in (0..rows.len()).filter(|&row| width(row) > columns) {
            let message = format!("This row has {} cells, but the table has headings for {columns}.", width(row));
            let help = "Add a heading, or write `\\|` for the character itself.";
            self.report(Diagnostic::new(message).at(rows.lower(row, &mut Vec::new(), &mut Vec::new())).help(help));
        }
    }

    fn weights(&mut self, table: SyntaxNode, rows: &Rows) -> Vec<(usize, Node)> {
        let mut weights = Vec::new();
        let has_any = table.descendants().any(|node| node.rule() == Rule::weight);
        for row in (0..rows.len()).take_while(|_| has_any) {
            let Some(weight) = rows.lines(row).last().and_then(|line| line.weight()) else { continue };
            if !rows.is_numbered {
                weights.push((row, self.weight(weight)));
            } else if weight.follows_space() {
                let help = "Give the row more numbers, as in `3-5`, or write `\\^` for the character itself.";
                self.report(Diagnostic::new("A numbered row cannot have a weight.").at(weight.span()).help(help));
            }
        }
        weights
    }

    /// After rows such as `3 - a sword`, a last row of `4 - 10 gp` is hardly a range. Anywhere else it would overlap.
    fn check_last_key(&mut self, rows: &Rows) {
        let first_line = |row| rows.lines(row).next().filter(|_| rows.is_numbered);
        let Some(last) = rows.len().checked_sub(1).filter(|&last| last > 0) else { return };
        let has_bullet = |row| first_line(row).is_some_and(|line| line.node.child(Rule::bullet).is_some());
        if has_bullet(last - 1) && !has_bullet(last) {
            rows.doubtful_range(last).into_iter().for_each(|mistake| self.report(mistake));
        }
    }
}

fn first_band(line: SyntaxNode) -> Option<Band> {
    Key::parse(line.key()?.text()).map(|(key, _)| key.first())
}

/// Fails where both readings are plausible.
fn is_numbered<'a>(
    mut lines: impl Iterator<Item = SyntaxNode<'a>> + Clone,
    roll: Option<SyntaxNode>,
    has_broken_head: bool,
    has_headings: bool,
) -> Fallible<bool> {
    let Some(first) = lines.clone().next() else { return Ok(false) };
    let unsure = |message: &str, help: String| Err(Diagnostic::new(message).at(first.span()).help(help));
    let first_key = first_band(first);
    if let (None, Some(roll)) = (first_key, roll) {
        let help = format!("Start each row with its number, or take out `: {}` to make it a list.", roll.text());
        return unsure("This table is rolled with dice, but its first row has no number.", help);
    }
    if roll.is_some() || has_broken_head {
        return Ok(first_key.is_some());
    }
    let (mut count, mut keyed, mut in_order, mut last) = (0, 0, 0, None::<Band>);
    for line in lines.clone() {
        count += 1;
        let Some(band) = first_band(line) else { continue };
        keyed += 1;
        in_order += usize::from(last.is_some_and(|last| last.to.checked_add(1) == Some(band.from)));
        last = Some(band);
    }
    let is_run = in_order > 0 && 2 * in_order >= keyed - 1 && 2 * keyed >= count;
    let as_list = "If the numbers are part of the text, start those rows with a dash, as in `- 3 lanterns`.";
    match first_key {
        Some(band)
            if band.from == 1
                && (keyed > 1 || count == 1 || band.to > 1)
                && (in_order > 0 || !has_headings || keyed == 1) =>
        {
            Ok(true)
        }
        Some(band) if band.from == 1 && !has_headings => unsure(
            "Only the first row has a number, so this could be a numbered table or a list.",
            format!("Number the other rows too. {as_list}"),
        ),
        Some(_) if is_run || (keyed == count && !has_headings) => unsure(
            "These rows start with numbers, but not from 1, so Tumble cannot tell which dice to roll.",
            format!("Put the dice after the table's name, as in `table Name: 2d6`. {as_list}"),
        ),
        None if is_run
            || (keyed > 0
                && keyed + 1 == count
                && lines.nth(1).and_then(first_band).is_some_and(|band| band.from == 2)) =>
        {
            unsure("The rows below are numbered, but this first one is not.", format!("Give it its number. {as_list}"))
        }
        _ => Ok(false),
    }
}
