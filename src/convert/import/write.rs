//! Writes plain table data as `.tbl` text. Lining it up is the formatter's job.

use std::collections::HashMap;
use std::ops::Range;

use textwrap::{Options, WordSplitter};

use super::block::{GridRow, Place, is_among, squash, tidy, words};
use super::row_text::{RowText, escaped, roll_again, without_links};
use super::table::{Document, Row, Table, written_key};
use crate::name::{UniqueNames, fold};
use crate::syntax::key::{Band, DASHES, Key};

const COMMENT_WIDTH: usize = 100;
const LONGEST_NAME: usize = 80;
/// What an empty cell becomes, since no roll may give a silent blank.
const NOTHING: &str = "—";

#[derive(Default)]
pub struct Written {
    pub text: String,
    /// Where each table lies in `text`.
    pub tables: Vec<Range<usize>>,
    /// Where each row lies in `text`, and where it stood in the file.
    rows: Vec<(Range<usize>, Place)>,
}

/// Also makes each table's name one that the language takes, and adds to its notes what was rewritten.
pub fn write(document: &mut Document, file_stem: &str) -> Written {
    let header = super::exported::restore(document);
    let mut taken = UniqueNames::default();
    for table in &mut document.tables {
        let name = [&table.name, file_stem].into_iter().map(legal_name).find(|name| !name.is_empty());
        let name = taken.unique(name.unwrap_or_else(|| "Table".to_owned()));
        table.aliases.push(std::mem::replace(&mut table.name, name));
    }
    let names = document.tables.iter().map(|table| (&table.name, table));
    let aliases = document.tables.iter().flat_map(|table| table.aliases.iter().map(move |alias| (alias, table)));
    let by_name = names.chain(aliases).rev().map(|(name, table)| (squash(name), table.name.as_str()));
    let by_name: HashMap<_, _> = by_name.filter(|(name, _)| !name.is_empty()).collect();

    let mut written = Written { text: header, ..Written::default() };
    let notes: Vec<_> = document.tables.iter().map(|table| written.table(table, &by_name)).collect();
    if !document.closing.is_empty() {
        written.text.push('\n');
        written.comments(&document.closing);
    }
    document.tables.iter_mut().zip(notes).for_each(|(table, notes)| table.notes.extend(notes));
    written
}

impl Written {
    /// Where in the user's file the row at this offset of `text` came from.
    pub fn place_of(&self, offset: usize) -> Place {
        let (row, place) = self.rows.get(self.rows.partition_point(|(row, _)| row.end <= offset))?;
        place.filter(|_| row.contains(&offset))
    }

    fn table(&mut self, table: &Table, tables: &HashMap<String, &str>) -> Vec<String> {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.comments(&table.comments);
        self.comments(&Vec::from_iter(table.doubt.iter().map(|doubt| format!("Check this table: {}.", doubt.cause))));
        let start = self.text.len();
        self.text.extend([if table.is_deck { "deck " } else { "table " }, &table.name]);
        self.text.extend(table.die.iter().flat_map(|die| [": ", die]));
        self.text.push('\n');
        let width = table.rows.iter().map(|row| row.cells.len()).chain([table.columns.len(), 1]).max().unwrap_or(1);
        self.header(table, width);

        let mut row_text = RowText { tables, own_name: &table.name, notes: Vec::new() };
        let total: f64 = table.rows.iter().map(breadth).sum();
        for row in &table.rows {
            let row_start = self.text.len();
            let cells = cells(row, breadth(row) / total, &mut row_text);
            self.row(row, &cells, !table.columns.is_empty());
            self.rows.push((row_start..self.text.len(), row.at));
        }
        self.text.push_str("end\n");
        self.tables.push(start..self.text.len());
        row_text.notes
    }

    fn header(&mut self, table: &Table, width: usize) {
        if table.columns.is_empty() {
            return;
        }
        let mut taken = UniqueNames::default();
        let written =
            |column| table.columns.get(column).map(|name: &String| legal_name(name)).filter(|name| !name.is_empty());
        let names = (0..width).map(|column| written(column).unwrap_or_else(|| format!("column {}", column + 1)));
        let names: Vec<_> =
            table.die.iter().map(|_| "roll".to_owned()).chain(names).map(|name| taken.unique(name)).collect();
        self.text += &format!("{}\n{}\n", names.join(" | "), vec!["---"; names.len()].join(" | "));
    }

    fn row(&mut self, row: &Row, cells: &str, has_columns: bool) {
        if row.key.is_empty() {
            let is_keyword = |word| is_among(word, "end table deck proc effect stat var use test");
            let starts_like_code =
                !cells.starts_with(char::is_alphabetic) || cells.contains(':') || words(cells).take(1).any(is_keyword);
            self.text.push_str(if starts_like_code { "- " } else { "" });
        } else {
            let key = written_key(&row.key);
            // `1` and `-2 to hit` must not run together as a range.
            let line = format!("{key}  {cells}");
            let stays_apart = Key::parse(&line).is_some_and(|(_, rest)| rest.trim_start() == cells);
            // The language would drop a dash that stands after the key.
            let stays_apart = stays_apart && !cells.starts_with(DASHES);
            self.text.extend([key.as_str(), if has_columns || !stays_apart { " | " } else { "  " }]);
        }
        self.text.push_str(cells);
        if let Some(weight) = row.weight.filter(|weight| row.key.is_empty() && *weight != 1.0) {
            self.text += &format!(" ^{weight}");
        }
        self.text.push('\n');
    }

    fn comments(&mut self, paragraphs: &[String]) {
        let layout = Options::new(COMMENT_WIDTH).break_words(false).word_splitter(WordSplitter::NoHyphenation);
        for paragraph in paragraphs {
            let paragraph = tidy(&without_links(paragraph)).replace('\n', " ");
            for line in textwrap::wrap(&paragraph, &layout).iter().filter(|line| !line.is_empty()) {
                self.text.extend(["# ", line, "\n"]);
            }
        }
    }
}

/// How many totals a row takes, or its weight.
fn breadth(row: &Row) -> f64 {
    let totals =
        |band: &Band| band.lower_end().zip(band.upper_end()).map_or(1.0, |(from, to)| to as f64 - from as f64 + 1.0);
    if row.key.is_empty() { row.weight.unwrap_or(1.0) } else { row.key.iter().map(totals).sum() }
}

fn cells(row: &Row, share: f64, row_text: &mut RowText) -> String {
    let cells = GridRow::new(&row.cells, None).cells;
    let is_only_cell = cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
    if cells.is_empty() {
        row_text.notes.push(format!("Row {} is empty, and now says `{NOTHING}`.", written_key(&row.key)));
        return NOTHING.to_owned();
    }
    let cell = |cell: &String| match roll_again(cell, share).filter(|_| is_only_cell && share < 1.0) {
        Some(again) => {
            row_text.notes.push(format!("`{cell}` now rolls by itself, with {again}."));
            format!("{}: {again}", escaped(cell.trim_end_matches(['.', '!'])))
        }
        None if cell.is_empty() => NOTHING.to_owned(),
        None => row_text.cell(cell),
    };
    cells.iter().map(cell).collect::<Vec<_>>().join(" | ")
}

/// Without the characters that the language keeps for itself.
fn legal_name(name: &str) -> String {
    let legal = |c| if "()[]{}|:\"“”„″#\\^`\n".contains(c) { ' ' } else { c };
    let spaced: String = without_links(name).chars().map(legal).take(LONGEST_NAME).collect();
    let name = tidy(spaced.replace(" +", " plus ").trim_start_matches(|c: char| !c.is_alphanumeric()));
    match fold(&name).as_str() {
        "reroll" | "another" | "self" | "target" => format!("{name} table"),
        _ => name,
    }
}
