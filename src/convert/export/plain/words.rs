//! Puts a row's text in words that a GM can follow by hand.

use std::sync::Arc;

use indexmap::IndexSet;

use super::gathered::Gathered;
use crate::convert::export::table::{Phrase, Piece, in_words};
use crate::eval::takes_an;
use crate::name::fold;
use crate::program::table::{Cell, Table};
use crate::program::tree::{Expr, ExprKind, Part, Slot};
use crate::program::{CallableId, Map, Program, VariableId};
use crate::source::Span;

pub(super) const CODE: &str = "Code and choices are put in words, for the GM to follow";
/// A row or an option that has no words.
pub(super) const NOTHING: &str = "—";
/// The most bytes of code or words that are spelled out at each mention. More would bury a row, and could fill the memory.
pub(super) const LONGEST_REPEAT: usize = 400;

/// Words the rows of one table.
pub(super) struct Wording<'a> {
    pub program: &'a Program,
    pub table: CallableId,
    pub name: Arc<str>,
    pub gathered: &'a mut Gathered,
    /// What has been said so far.
    pub phrase: Phrase,
    /// Inside a procedure or an effect, what was given for each parameter.
    pub arguments: Map<Slot, Argument>,
    /// What each local that holds a table's row is called, by its folded name.
    pub results: Map<String, String>,
    /// How often each table has been rolled into a local in this row.
    pub rolls_kept: Map<CallableId, usize>,
    /// How many procedures and effects are being spelled out, one inside another.
    pub depth: usize,
    /// How many more may be spelled out in this row.
    pub expansions: usize,
    /// The table's help, and then a line on each procedure and shared value that has only been named.
    pub help: IndexSet<String>,
    /// The variables that have had their line.
    pub explained: IndexSet<VariableId>,
}

pub(super) struct Argument {
    pub phrase: Phrase,
    pub was_said: bool,
}

impl Argument {
    pub fn is_sum(&self) -> bool {
        in_words(&self.phrase).contains(['+', '-', '−'])
    }
}

impl<'a> Wording<'a> {
    pub fn new(program: &'a Program, table: CallableId, gathered: &'a mut Gathered) -> Wording<'a> {
        let name = gathered.name(program, table);
        let help = program.callables.get(table).map(|table| table.about.help.clone()).into_iter().collect();
        let (phrase, arguments, results, rolls_kept) = Default::default();
        Wording {
            program,
            table,
            name,
            gathered,
            phrase,
            arguments,
            results,
            rolls_kept,
            depth: 0,
            expansions: 0,
            help,
            explained: IndexSet::new(),
        }
    }

    pub fn roll(&mut self, roll: &Expr) -> Phrase {
        self.aside(|wording| wording.value(roll))
    }

    pub fn row(&mut self, table: &Table, row: usize) -> Vec<Phrase> {
        const MOST_EXPANSIONS: usize = 24;
        self.expansions = MOST_EXPANSIONS;
        (self.results, self.rolls_kept) = Default::default();
        let cell = |cell: &Cell| {
            let mut phrase = self.aside(|wording| match cell {
                Cell::Plain(span) => wording.say(table.source.slice(*span)),
                Cell::Text(text) => wording.text(&text.0),
                Cell::Value(value) => wording.shown(&value.0),
            });
            if let Some(Piece::Words(words)) = phrase.last_mut() {
                words.truncate(words.trim_end().len());
            }
            if phrase.is_empty() && table.cells_of(row).len() == 1 {
                phrase.push(Piece::Words(NOTHING.to_owned()));
            }
            phrase
        };
        table.cells_of(row).iter().map(cell).collect()
    }

    pub fn text(&mut self, text: &[Part]) {
        for (index, part) in text.iter().enumerate() {
            let follows_code = matches!(text[..index], [.., Part::Code(_)]);
            let follows_nothing = text[..index].last().is_some_and(is_nothing);
            let clings = matches!(part, Part::Prose(prose) if !prose.starts_with(char::is_alphanumeric));
            if follows_code && !clings && !self.phrase.is_empty() && self.ends_with(&[')']) {
                self.say(" ");
            }
            match part {
                Part::Prose(prose) if (follows_code || follows_nothing) && self.ends_with(&[' ']) => {
                    self.say(prose.trim_start())
                }
                Part::Prose(prose) => self.say(prose),
                Part::Literal(mark) => self.push(Piece::Literal(*mark)),
                Part::Article { capital } => self.article(*capital, text.get(index + 1)),
                Part::Roll { written, dice } => match dice.as_formula() {
                    Some(formula) => self.push(Piece::Roll { words: written.to_string(), formula, shows_dice: true }),
                    None => self.say(written),
                },
                Part::Show(expr) => self.shown(expr),
                Part::Code(block) => self.block(block),
                Part::Choice(options, _, weighting) => self.choice(options, weighting.as_deref()),
            }
        }
    }

    fn article(&mut self, capital: bool, next: Option<&Part>) {
        let is_an = if let Some(Part::Prose(prose)) = next { takes_an(prose) } else { None };
        self.say(if capital { "A" } else { "a" });
        self.say(is_an.map_or("/an", |is_an| if is_an { "n" } else { "" }));
    }

    pub fn say(&mut self, words: &str) {
        match self.phrase.last_mut() {
            Some(Piece::Words(so_far)) => so_far.push_str(words),
            _ if words.is_empty() => {}
            _ => self.phrase.push(Piece::Words(words.to_owned())),
        }
    }

    pub fn push(&mut self, piece: Piece) {
        if let Piece::Words(words) = &piece { self.say(words) } else { self.phrase.push(piece) }
    }

    pub fn extend(&mut self, phrase: Phrase) {
        phrase.into_iter().for_each(|piece| self.push(piece));
    }

    /// The name of a value that the GM fills in.
    pub fn blank(&mut self, name: &str) {
        self.lose(CODE);
        self.push(Piece::Blank(name.replace('_', " ")));
    }

    pub fn local_named(&mut self, name: &str) {
        let label = self.results.get(&fold(name)).cloned();
        self.blank(label.as_deref().unwrap_or(name));
    }

    /// A parameter: what was given for it, without rolling anything a second time.
    pub fn local(&mut self, slot: Slot, span: Span) {
        let Some(argument) = self.arguments.get_mut(&slot) else { return self.local_named(self.written(span)) };
        let is_luck = argument.phrase.iter().any(|piece| matches!(piece, Piece::Roll { .. } | Piece::Link(_)));
        let phrase = match std::mem::replace(&mut argument.was_said, true) && is_luck {
            true => vec![Piece::Words(format!("the same {}", in_words(&argument.phrase).replace(['[', ']'], "")))],
            false => argument.phrase.clone(),
        };
        self.extend(phrase);
    }

    /// Whether nothing has been said yet, or the last thing said was one of `marks`.
    pub fn ends_with(&self, marks: &[char]) -> bool {
        self.phrase.last().is_none_or(|last| matches!(last, Piece::Words(words) if words.ends_with(marks)))
    }

    pub fn starts_sentence(&self) -> bool {
        let ends_one = |words: &str| words.trim_end_matches(' ').ends_with(['.', '!', '?', '\n']);
        self.phrase.last().is_none_or(|last| matches!(last, Piece::Words(words) if ends_one(words)))
    }

    /// What `work` would have said.
    pub fn aside(&mut self, work: impl FnOnce(&mut Self)) -> Phrase {
        let outer = std::mem::take(&mut self.phrase);
        crate::limits::with_stack(|| work(self));
        std::mem::replace(&mut self.phrase, outer)
    }

    /// Whether there is room to spell out another procedure or effect.
    pub fn can_expand(&self) -> bool {
        const DEEPEST: usize = 4;
        self.depth < DEEPEST && self.expansions > 0
    }

    /// Spells out a procedure or an effect, with these words for its parameters.
    pub fn expand(&mut self, arguments: Vec<(Slot, Phrase)>, work: impl FnOnce(&mut Self)) {
        let outer = (std::mem::take(&mut self.arguments), std::mem::take(&mut self.results));
        arguments.into_iter().for_each(|(slot, phrase)| self.give(slot, phrase));
        (self.depth, self.expansions) = (self.depth + 1, self.expansions.saturating_sub(1));
        work(self);
        ((self.arguments, self.results), self.depth) = (outer, self.depth - 1);
    }

    /// Has a local stand for `phrase`. A long one is only named.
    pub fn give(&mut self, slot: Slot, phrase: Phrase) {
        if in_words(&phrase).len() <= LONGEST_REPEAT {
            self.arguments.insert(slot, Argument { phrase, was_said: false });
        }
    }

    pub fn written(&self, span: Span) -> &'a str {
        self.program.module(span.file).map_or("", |module| module.source.slice(span))
    }

    pub fn lose(&mut self, loss: &'static str) {
        self.gathered.losses.add(loss, &self.name);
    }
}

/// Whether it is `[nothing]`.
pub(super) fn is_nothing(part: &Part) -> bool {
    matches!(part, Part::Show(Expr { kind: ExprKind::Literal(words), .. }) if words.is_empty())
}
