//! Gives each table its name, its die and the prose above it.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use super::draft::{Draft, NEARBY, Piece};
use super::{header, keys, title};
use crate::convert::import::block::{Line, has_word, squash};
use crate::convert::import::die::{self, Hints};
use crate::convert::import::reading::Reading;
use crate::convert::import::table::{Document, Row, Table};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::dice::shows_nought_for_top;
use crate::syntax::key::Band;

/// What the page says above a table.
#[derive(Default)]
struct Above {
    title: String,
    /// The title stands right above this table, and not above an earlier one.
    is_own_title: bool,
    prose: Vec<String>,
    /// The headings that it stands under, outermost first.
    outline: Vec<Line>,
}

pub fn document(pieces: Vec<Piece>, reading: &Reading) -> Fallible<Document> {
    let (mut tables, mut lines, mut above) = (Vec::new(), Vec::new(), Above::default());
    let (mut first_meant, mut is_column_found, mut columns) = (None, false, Vec::new());
    let mut sections = Vec::new();
    for piece in joined_up(pieces) {
        let mut draft = match piece {
            Piece::Prose(line) => {
                match line.block_id().filter(|_| lines.is_empty()).zip(tables.last_mut()) {
                    Some((id, table)) => identify(table, id, above.is_own_title),
                    None => lines.push(line),
                }
                continue;
            }
            Piece::Table(draft) => draft,
        };
        if !draft.shares_title {
            above = above.next(take(&mut lines));
        }
        columns.extend(draft.columns.iter().filter(|name| !name.is_empty()).map(|name| format!("`{name}`")));
        is_column_found |= draft.is_column_chosen || keep_chosen_column(&mut draft, reading);
        first_meant = first_meant.or((!draft.is_incidental).then_some(tables.len()));
        tables.push(table(draft, &above));
        sections.push(above.section());
    }
    if let Some(name) = reading.column.as_ref().filter(|_| !is_column_found && !tables.is_empty()) {
        columns.truncate(12);
        let listed = format!("There are {}.", columns.join(", "));
        let help = if columns.is_empty() { "Give its number instead, as in `--column 2`." } else { &listed };
        return Err(Diagnostic::new(format!("No table here has a column called `{name}`.")).help(help));
    }
    tell_apart(&mut tables, &sections);
    // A file alone rolls its first table, which should not be a menu or a price list.
    if let Some(leading) = first_meant.and_then(|first| tables.get_mut(..=first)) {
        leading.rotate_right(1);
    }
    Ok(Document { tables, closing: lines.into_iter().map(|line| line.text).collect() })
}

/// Lets links find a table by its block id. One that somebody chose, unlike a random one, can be its name.
fn identify(table: &mut Table, id: &str, has_title: bool) {
    table.aliases.push(id.to_owned());
    if !has_title && !id.contains(|c: char| c.is_ascii_digit()) {
        table.aliases.push(std::mem::replace(&mut table.name, id.to_owned()));
    }
}

/// Two tables called "Weather" become "Spring Weather" and "Summer Weather".
fn tell_apart(tables: &mut [Table], sections: &[String]) {
    let mut first_sections = HashMap::new();
    let named = tables.iter().zip(sections);
    let clashing = named.filter(|(table, section)| first_sections.entry(&table.name).or_insert(*section) != section);
    let clashing: HashSet<String> = clashing.map(|(table, _)| table.name.clone()).collect();
    for (table, section) in tables.iter_mut().zip(sections).filter(|(table, _)| clashing.contains(&table.name)) {
        table.name = format!("{section} {}", table.name);
    }
}

/// Puts a table together again where a page break or a repeated header has cut it in two.
fn joined_up(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut joined: Vec<Piece> = Vec::new();
    for piece in pieces {
        let Piece::Table(mut next) = piece else {
            joined.push(piece);
            continue;
        };
        let between = joined.iter().rev().take(3).position(|piece| matches!(piece, Piece::Table(_)));
        let start = between.map_or(joined.len(), |between| joined.len() - between - 1);
        match joined.get_mut(start..) {
            Some([Piece::Table(last), ..]) if carries_on(last, &next) => {
                last.rows.append(&mut next.rows);
                last.asides.append(&mut next.asides);
                last.doubt = last.doubt.take().or(next.doubt);
            }
            _ => joined.push(Piece::Table(next)),
        }
    }
    joined
}

fn carries_on(last: &Draft, next: &Draft) -> bool {
    let (Some(end), Some(start)) = (last.rows.last(), next.rows.first()) else { return false };
    let is_alike = !next.shares_title && end.cells.len() == start.cells.len();
    is_alike && keys::follows(&end.key, &start.key) && keys::start(&start.key) > 3
}

impl Above {
    /// For the table that comes after `lines`.
    fn next(self, mut lines: Vec<Line>) -> Above {
        let mut outline = self.outline;
        for heading in lines.iter().filter(|line| line.is_heading()) {
            outline.retain(|outer| outer.indent < heading.indent);
            outline.push(heading.clone());
        }
        let position = title::position(&lines);
        let title = position.map_or(self.title, |position| lines.remove(position).text);
        let prose = lines.into_iter().map(|line| line.text).collect();
        Above { title, is_own_title: position.is_some(), prose, outline }
    }

    /// The heading of the part of the document that holds it.
    fn section(&self) -> String {
        let outer = self.outline.iter().rev().find(|heading| heading.text != self.title);
        outer.map(|heading| title::name(&heading.text)).unwrap_or_default()
    }
}

fn keep_chosen_column(draft: &mut Draft, reading: &Reading) -> bool {
    // Columns are counted as the user sees them, with the keys first.
    let skipped = usize::from(draft.rows.first().is_some_and(|row| !row.key.is_empty()));
    let width = draft.rows.first().map_or(0, |row| row.cells.len()).max(draft.columns.len());
    let is_chosen =
        |&column: &usize| reading.picks(column + skipped, draft.columns.get(column).map_or("", String::as_str));
    let Some(column) = (0..width).find(is_chosen) else { return false };
    let keep = |cells: &mut Vec<String>| *cells = vec![cells.get_mut(column).map(take).unwrap_or_default()];
    keep(&mut draft.columns);
    draft.rows.iter_mut().for_each(|row| keep(&mut row.cells));
    true
}

fn table(mut draft: Draft, above: &Above) -> Table {
    let mut table = Table { name: name(&draft, above), notes: draft.notes, doubt: draft.doubt, ..Table::default() };
    if !draft.shares_title {
        table.comments.clone_from(&above.prose);
        table.aliases.extend(above.is_own_title.then(|| above.title.clone()));
    }
    table.comments.append(&mut draft.asides);
    if draft.rows.iter().any(|row| !row.key.is_empty()) {
        let nearby = || above.prose.iter().rev().take(NEARBY);
        let hints = Hints {
            header: die::mentioned(&draft.key_header),
            title: if above.is_own_title { die::mentioned(&above.title) } else { Vec::new() },
            prose: nearby().flat_map(|line| die::mentioned(line)).collect(),
            told: nearby().filter(|line| has_word(line, "roll table")).flat_map(|line| die::mentioned(line)).collect(),
        };
        put_in_order(&mut draft.rows);
        let (die, doubt) = match die::beyond_sums(&draft.key_header) {
            Some(die) => (die, None),
            None => die::choose(&draft.rows, &hints),
        };
        table.die = Some(die);
        table.doubt = table.doubt.or(doubt);
    }
    if draft.columns.len() > 1 && draft.columns.iter().any(|name| !name.is_empty()) {
        table.columns = draft.columns;
    } else {
        let is_lost =
            |name: &String| !header::is_generic(name) && !squash(&table.name).contains(&squash(&title::name(name)));
        table.comments.extend(draft.columns.into_iter().filter(is_lost));
    }
    Table { rows: draft.rows, ..table }
}

/// Sorts the rows, once the `0` of a d10 or a d100 has been read as its top face.
fn put_in_order(rows: &mut [Row]) {
    let top = rows.iter().flat_map(|row| &row.key).map(|band| band.to.saturating_add(1)).max();
    if let Some(top) = top.filter(|&top| shows_nought_for_top(top))
        && let Some(nought) = rows.iter_mut().find(|row| row.key == [Band::only(0)])
    {
        nought.key = vec![Band::only(top)];
    }
    rows.sort_by(|one, other| one.key.cmp(&other.key));
}

fn name(draft: &Draft, above: &Above) -> String {
    let title = title::name(&above.title);
    let from_header = match draft.columns.as_slice() {
        [only] if !header::is_generic(only) => title::name(only),
        _ => String::new(),
    };
    match &draft.variant {
        Some(variant) => format!("{title} {}", title::name(variant)).trim().to_owned(),
        None if from_header.is_empty() || above.is_own_title && !title.is_empty() => title,
        None => from_header,
    }
}
