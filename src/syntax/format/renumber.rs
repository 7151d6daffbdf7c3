//! Gives a table new keys after rows were added or removed. Each row keeps as many numbers as it had.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::dice::{Dice, Die, shows_nought_for_top};
use crate::name::fold;
use crate::number::Arithmetic;
use crate::source::{self, Source, Span};
use crate::syntax::ast::{DeclarationKind, File, Node, NodeKind, Table};
use crate::syntax::grammar::{DASHES, Rule};
use crate::syntax::key::{Band, Key};
use crate::syntax::keyword::Keyword;
use crate::syntax::row::Line;
use crate::syntax::tree::{SyntaxNode, Tree};

type Edit = (Span, String);

/// What a table's roll asks of its keys.
#[derive(Clone, Copy)]
enum Roll {
    /// One die, which can be changed to fit. With no sides, the keys imply it.
    Single(Option<i64>),
    /// Dice such as `2d6`, and their totals.
    Fixed(Band),
    /// `d66` or `d666`.
    Digits(Die),
    /// A sum whose ends are not known.
    Sum,
}

/// Also gives the warnings. Fails where a number might be one of a row's words, which must never be changed.
pub fn edits(tree: &Tree, file: &File) -> Fallible<(Vec<Edit>, Vec<Diagnostic>)> {
    let (mut edits, mut warnings, modified) = (Vec::new(), Vec::new(), rolled_with_modifiers(tree));
    for declaration in &file.declarations {
        let DeclarationKind::Table(table) = &declaration.kind else { continue };
        let Some(roll) = Roll::of(table).filter(|_| table.rows.is_numbered) else { continue };
        let is_modified = modified.contains(&fold(&declaration.name.text));
        let keys = Keys { source: &tree.source, table, keys: table.rows.keys().collect(), roll, is_modified };
        let before = edits.len();
        warnings.extend(keys.refit(&mut edits));
        if edits.len() > before {
            keys.check_for_words()?;
        }
    }
    Ok((edits, warnings))
}

/// The folded names of the tables that this file rolls with `plus:` or `on:`, whose rows may go past their die.
fn rolled_with_modifiers(tree: &Tree) -> BTreeSet<String> {
    let modifies = |part: SyntaxNode| {
        let mut names = part.children().filter_map(|argument| argument.child(Rule::word));
        part.rule() == Rule::bonus || names.any(|name| matches!(&*fold(name.text()), "plus" | "on"))
    };
    let mut names = BTreeSet::new();
    for declaration in tree.root().children().filter(|node| Keyword::leading(node.text()) != Some(Keyword::Test)) {
        let calls =
            declaration.descendants().filter(|node| matches!(node.rule(), Rule::mention | Rule::call | Rule::field));
        for call in calls.filter(|call| call.children().any(modifies)) {
            let name = call.child(Rule::title).or(call.children().next());
            let is_again = name.is_some_and(|name| matches!(&*fold(name.text()), "reroll" | "another"));
            let name = if is_again { declaration.children().required().children().next() } else { name };
            names.extend(name.map(|name| fold(&source::evened(name.text()))));
        }
    }
    names
}

impl Roll {
    /// `None` for dice such as `d6 * 10`, whose keys are meant to skip numbers.
    fn of(table: &Table) -> Option<Roll> {
        let Some(roll) = &table.roll else { return Some(Roll::Single(None)) };
        let skips = |node: &Node| match &node.kind {
            NodeKind::Dice(dice) => matches!(dice.die, Die::Digits(_)),
            kind => matches!(kind, NodeKind::Arithmetic(Arithmetic::Multiply, ..)),
        };
        let plain = match &roll.kind {
            NodeKind::Dice(dice) if dice.modifiers.is_empty() => dice.try_map(Node::written_whole).ok(),
            _ => None,
        };
        match plain {
            Some(Dice { count: 1, die: Die::Sides(sides), .. }) => Some(Roll::Single(Some(sides))),
            Some(Dice { count, die: Die::Sides(sides), .. }) => {
                Some(Roll::Fixed(Band { from: count, to: count.saturating_mul(sides) }))
            }
            Some(Dice { count: 1, die: die @ Die::Digits(_), .. }) => Some(Roll::Digits(die)),
            _ => (!roll.contains(&skips)).then_some(Roll::Sum),
        }
    }
}

struct Keys<'a> {
    source: &'a Source,
    table: &'a Table,
    keys: Vec<(Key, Span)>,
    roll: Roll,
    is_modified: bool,
}

impl Keys<'_> {
    /// Adds the edits that the table needs, and gives a warning if they cannot make it fit its dice.
    fn refit(&self, edits: &mut Vec<Edit>) -> Option<Diagnostic> {
        let mut bands: Vec<Band> = self.all().flat_map(Key::bands).map(|band| self.places(band)).collect();
        bands.sort();
        let is_unbroken = bands.windows(2).all(|pair| pair[0].to.saturating_add(1) == pair[1].from);
        let now = Band { from: bands.first()?.from, to: bands.iter().map(|band| band.to).max()? };
        let count = bands.iter().map(|band| width(*band)).fold(0, i64::saturating_add);
        let is_open = self.all().flat_map(Key::bands).any(|band| band.lower_end().and(band.upper_end()).is_none());
        let may_overrun = self.is_modified || is_open;
        let wanted = match self.roll {
            Roll::Single(sides) => Band { from: 1, to: sides.unwrap_or(count) },
            Roll::Fixed(totals) => totals,
            Roll::Digits(die) => self.places(Band { from: die.lowest(), to: die.highest() }),
            Roll::Sum => now,
        };
        let starts_at_nought = now == Band { from: 0, to: wanted.to - 1 } && shows_nought_for_top(wanted.to);
        let covers = |keys: Band| keys == wanted || (may_overrun && self.reaches(keys, wanted));
        if is_unbroken && (covers(now) || starts_at_nought) {
            return None;
        }
        let keeps_start = match self.roll {
            Roll::Single(_) => now.from < 1 || self.all().next()?.first().lower_end().is_none(),
            _ => count != width(wanted) || may_overrun,
        };
        let from = if keeps_start { now.from } else { wanted.from };
        let fits = covers(Band { from, to: from.saturating_add(count - 1) });
        if fits || !matches!(self.roll, Roll::Digits(_)) {
            let top = self.rekey(from, if may_overrun { wanted.to } else { i64::MAX }, edits);
            if let (Roll::Single(Some(sides)), Some(roll), true) = (self.roll, &self.table.roll, top > 0) {
                edits.extend((top != sides).then(|| self.new_die(roll.span, top)));
            }
        }
        let roll =
            self.table.roll.as_ref().filter(|_| !fits && matches!(self.roll, Roll::Fixed(_) | Roll::Digits(_)))?;
        let (dice, totals) = (self.source.slice(roll.span), width(wanted));
        let message = format!("`{dice}` has {totals} totals, and the rows of this table take up {count}.");
        let help = "Widen or narrow a row, or change the dice. Then renumber it again.";
        Some(Diagnostic::warning(message).at(roll.span).help(help))
    }

    /// Fails if a line that starts with a number looks more like the rest of the row above: "You meet", "2 ogres".
    fn check_for_words(&self) -> Fallible<()> {
        let rows = &self.table.rows;
        let column =
            |span: Span| self.source.text[..span.start as usize].rsplit(['\n', '\r']).next().map_or(0, str::len);
        let words = |line: Option<Line<'_>>| line.map(|line| line.words.text.to_owned()).unwrap_or_default();
        for (row, [(above, above_span), (key, span)]) in self.keys.array_windows().enumerate() {
            let (opening, unfinished) = (words(rows.lines(row).next()), words(rows.lines(row).last()));
            let reads_on = opening.starts_with(char::is_uppercase)
                && !unfinished.ends_with(['.', '!', '?'])
                && words(rows.lines(row + 1).next()).starts_with(char::is_lowercase);
            let is_in_turn = above.bands().any(|band| band.to.checked_add(1) == Some(key.first().from));
            let next_is_same = self.keys.get(row + 2).is_some_and(|(next, _)| next.first().from <= key.first().to);
            let is_indented =
                column(*span) > column(*above_span) + above_span.range().len().min(column(*above_span) + 1);
            let has_no_stop = !self.source.slice(*span).ends_with(['.', ')', ':']);
            if has_no_stop && (is_indented || reads_on) && (!is_in_turn || next_is_same) {
                let number = self.source.slice(*span);
                let message = format!("`{number}` could be a key, or part of the row above.");
                let help = format!("If it is part of that row, join the two lines. If it is a key, write `{number}.`");
                return Err(Diagnostic::new(message).at(*span).help(help));
            }
        }
        Ok(())
    }

    fn all(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter().map(|(key, _)| key)
    }

    /// Whether keys that run over `keys` take in every total that is `wanted`, counting their open ends.
    fn reaches(&self, keys: Band, wanted: Band) -> bool {
        let any = |test: fn(Band) -> bool| self.all().flat_map(Key::bands).any(test);
        (keys.from <= wanted.from || any(|band| band.lower_end().is_none()))
            && (keys.to >= wanted.to || any(|band| band.upper_end().is_none()))
    }

    /// A band as a closed run of places. On a d66, 16 and 21 are neighbours, and on a d10 a last `0` is 10.
    fn places(&self, band: Band) -> Band {
        let (from, to) = (band.lower_end().unwrap_or(band.to), band.upper_end().unwrap_or(band.from));
        let ends_in_nought = self.keys.len() > 1 && self.all().next().is_some_and(|key| key.first().from == 1);
        let place = |total: i64| match self.roll {
            Roll::Digits(_) => {
                total.to_string().bytes().fold(0, |place, digit| place * 6 + i64::from(digit) - i64::from(b'1'))
            }
            Roll::Single(_) if total == 0 && ends_in_nought => 10,
            _ => total,
        };
        Band { from: place(from.min(to)), to: place(from.max(to)) }
    }

    fn total_at(&self, place: i64) -> i64 {
        let Roll::Digits(Die::Digits(digits)) = self.roll else { return place };
        (0..u32::from(digits)).map(|digit| (place / 6_i64.pow(digit) % 6 + 1) * 10_i64.pow(digit)).sum()
    }

    /// Numbers the rows in order. Gives the last new number of the rows that started at or under `die_top`.
    fn rekey(&self, first: i64, die_top: i64, edits: &mut Vec<Edit>) -> i64 {
        let style = Style::of(self.keys.iter().map(|(_, span)| self.source.slice(*span)));
        let (mut from, mut top) = (first, 0);
        for (row, (key, span)) in self.keys.iter().enumerate() {
            let count = key.bands().map(|band| width(self.places(band))).fold(0, i64::saturating_add);
            let (old, to) = (key.first(), from.saturating_add(count - 1));
            let new = Band {
                from: if old.lower_end().is_none() && row == 0 { old.from } else { self.total_at(from) },
                to: if old.upper_end().is_none() && row + 1 == self.keys.len() { old.to } else { self.total_at(to) },
            };
            if !key.bands().eq([new]) {
                edits.push((*span, style.key(new, self.source.slice(*span))));
            }
            top = if old.from <= die_top { to } else { top };
            from = to.saturating_add(1);
        }
        top
    }

    fn new_die(&self, roll: Span, sides: i64) -> Edit {
        let die = Dice::single(Die::Sides(sides)).to_string();
        let count = if self.source.slice(roll).starts_with('1') { "1" } else { "" };
        (roll, format!("{count}{}", die.trim_start_matches('1')))
    }
}

fn width(band: Band) -> i64 {
    band.to.saturating_sub(band.from).saturating_add(1)
}

/// How a table's author writes keys.
struct Style {
    /// 2 where they write `01`.
    digits: usize,
    /// Whether 100 is `00`.
    has_noughts: bool,
    dash: char,
}

impl Style {
    fn of<'a>(keys: impl Iterator<Item = &'a str> + Clone) -> Style {
        let numbers = keys.clone().flat_map(|key| key.split(|mark: char| !mark.is_ascii_digit()));
        let padded = numbers.filter(|number| number.len() > 1 && number.starts_with('0'));
        Style {
            digits: padded.clone().map(str::len).max().unwrap_or(1),
            has_noughts: padded.clone().any(|number| number.bytes().all(|digit| digit == b'0')),
            dash: keys.flat_map(|key| key.chars().skip(1)).find(|mark| DASHES.contains(mark)).unwrap_or('-'),
        }
    }

    /// `band` as a key, with the full stop or the like that `old` has.
    fn key(&self, band: Band, old: &str) -> String {
        let number = |number: i64| match format!("{number:00$}", self.digits) {
            written if self.has_noughts && written.strip_prefix('1') == Some(&"0".repeat(self.digits)) => {
                "0".repeat(self.digits)
            }
            written => written,
        };
        let key = match (band.lower_end(), band.upper_end()) {
            (Some(from @ 1..), Some(to)) if from == to => number(from),
            (Some(from @ 1..), Some(to)) => format!("{}{}{}", number(from), self.dash, number(to)),
            _ => band.to_string(),
        };
        key + &old[old.trim_end_matches(['.', ')', ':']).len()..]
    }
}
