//! Plain table data: tables with their chances worked out and their code put in words.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::convert::{CREDIT_LABELS, CREDIT_SEPARATOR, DECK};
use crate::dice::Formula;
use crate::syntax::ast::Credits;
use crate::syntax::key::Band;

#[derive(Debug, Default)]
pub struct Document {
    /// Those of the file that was asked for.
    pub credits: Credits,
    pub tables: Vec<Table>,
    pub losses: Losses,
}

#[derive(Debug)]
pub struct Table {
    /// No other table of the document has it.
    pub name: Arc<str>,
    /// The comment above it.
    pub help: String,
    /// Those of the file that it is in.
    pub credits: Arc<Credits>,
    /// What to roll, in words. A list is given a die of its own.
    pub die: String,
    /// The same roll in a new campaign, if it comes down to dice.
    pub formula: Option<Formula>,
    pub is_deck: bool,
    /// Whether it is a `text` block: one row of one cell, with nothing to roll for it.
    pub is_text: bool,
    /// The names of the result columns, or none.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Debug)]
pub struct Row {
    /// Empty for a row of a list that cannot come up.
    pub key: Vec<Share>,
    pub cells: Vec<Phrase>,
}

/// One run of totals that gives a row.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub written: Band,
    /// With no open end, and widened to every total of the table's own roll that lands here.
    pub reached: Band,
    /// Out of the sum of the table's weights.
    pub weight: u64,
}

pub type Phrase = Vec<Piece>;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Words(String),
    /// A mark that was escaped, and so is no part of any formatting.
    Literal(char),
    /// Dice to roll. With `shows_dice`, Tumble prints them beside their total.
    Roll {
        words: String,
        formula: Formula,
        shows_dice: bool,
    },
    /// A roll on the table of this name.
    Link(Arc<str>),
    /// The name of a value that the GM fills in.
    Blank(String),
}

impl Piece {
    /// How it reads where there are no links, buttons or italics.
    pub fn in_words(&self) -> String {
        match self {
            Piece::Words(words) | Piece::Roll { words, .. } => words.clone(),
            Piece::Literal(mark) => mark.to_string(),
            Piece::Link(name) => format!("[{name}]"),
            Piece::Blank(name) => format!("‹{name}›"),
        }
    }
}

pub fn in_words(phrase: &[Piece]) -> String {
    phrase.iter().map(Piece::in_words).collect()
}

impl Row {
    pub fn weight(&self) -> u64 {
        self.key.iter().map(|share| share.weight).sum()
    }

    /// Such as `3-5` or `1, 3`. A dash means never.
    pub fn written_key(&self) -> String {
        let bands: Vec<String> = self.key.iter().map(|share| share.written.to_string()).collect();
        if bands.is_empty() { "—".to_owned() } else { bands.join(", ") }
    }
}

impl Table {
    /// A heading for every result column, whether or not its author named them.
    pub fn headings(&self) -> Vec<String> {
        let width = self.rows.iter().map(|row| row.cells.len()).fold(self.columns.len().max(1), usize::max);
        let unnamed = || if width == 1 { "Result" } else { "" }.to_owned();
        (0..width).map(|column| self.columns.get(column).cloned().unwrap_or_else(unnamed)).collect()
    }

    /// What a reader should know before rolling, a paragraph at a time.
    pub fn preamble(&self) -> Vec<String> {
        let deck = self.is_deck.then(|| DECK.to_owned());
        // Without a full stop, a short one would read as the table's title.
        let stopped = |words: String| if words.ends_with(char::is_alphanumeric) { words + "." } else { words };
        paragraphs(&self.help).map(stopped).chain(deck).collect()
    }

    /// What a `text` block says.
    pub fn text(&self) -> Option<&Phrase> {
        self.rows.first()?.cells.first().filter(|_| self.is_text)
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.rows.iter().flat_map(|row| &row.cells).flatten()
    }
}

/// The paragraphs of a comment, each on one line.
pub fn paragraphs(help: &str) -> impl Iterator<Item = String> {
    // Indented lines are commands to type, which mean nothing outside Tumble.
    let prose = help.split("\n\n").filter(|paragraph| !paragraph.starts_with("  "));
    prose.map(|paragraph| paragraph.trim().replace('\n', " ")).filter(|paragraph| !paragraph.is_empty())
}

/// The fields that a file has filled in, each with its label.
pub fn credit_fields(credits: &Credits) -> impl Iterator<Item = (&'static str, &str)> {
    let Credits { title, author, source, license } = credits;
    let fields = CREDIT_LABELS.into_iter().zip([title, author, source, license]);
    fields.filter_map(|(label, text)| Some((label, text.as_deref()?)))
}

/// A file's credits on one line, if it has any.
pub fn credit_line(credits: &Credits) -> Option<String> {
    let fields: Vec<String> = credit_fields(credits).map(|(label, text)| format!("{label}: {text}")).collect();
    (!fields.is_empty()).then(|| fields.join(CREDIT_SEPARATOR))
}

impl Document {
    /// For each table, a name of letters, digits and hyphens that no other has in any case.
    pub fn simple_names(&self) -> Vec<String> {
        const LONGEST: usize = 60;
        let mut taken = HashSet::new();
        let simple = |(index, table): (usize, &Table)| {
            let words = table.name.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty());
            let mut name: String = words.collect::<Vec<_>>().join("-").chars().take(LONGEST).collect();
            while name.is_empty() || !taken.insert(name.to_lowercase()) {
                name += &format!("{}{}", if name.is_empty() { "Table-" } else { "-" }, index + 1);
            }
            name
        };
        self.tables.iter().enumerate().map(simple).collect()
    }

    /// The credits of each file that has any, once each.
    pub fn credit_lines(&self) -> IndexSet<String> {
        let tables = self.tables.chunk_by(|one, next| Arc::ptr_eq(&one.credits, &next.credits));
        let others = tables.filter_map(|run| run.first()).map(|table| &*table.credits);
        std::iter::once(&self.credits).chain(others).filter_map(credit_line).collect()
    }
}

/// What could not be carried over: each kind of loss, with the names that it touches.
#[derive(Clone, Debug, Default)]
pub struct Losses(IndexMap<&'static str, IndexSet<Arc<str>>>);

impl Losses {
    pub fn add(&mut self, loss: &'static str, name: &Arc<str>) {
        self.0.entry(loss).or_default().insert(name.clone());
    }

    /// Adds each of these losses that was found.
    pub fn add_found(&mut self, name: &Arc<str>, found: &[(&'static str, bool)]) {
        found.iter().filter(|(_, is_found)| *is_found).for_each(|(loss, _)| self.add(loss, name));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &IndexSet<Arc<str>>)> {
        self.0.iter().map(|(loss, names)| (*loss, names))
    }
}
