//! Writes results and notes in the campaign's journal, and reads them back.
//!
//! The last page is part of the game, so it is saved, undone and redone with everything else. A full page is handed to
//! the storage, and never changes again.

use std::collections::HashSet;

use super::game::{Game, Standing};
use super::outcome::{Outcome, Scalar};
use super::storage::Storage;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::eval::{Event, HIDDEN};
use crate::wording::cropped;
use crate::world::MarkKind;
use crate::world::saved::{Entry, Page};

/// A pause of this many seconds ends a game night.
const LONGEST_BREAK: u64 = 6 * 60 * 60;
/// The most that is kept of what one command printed.
pub const MOST_BYTES: usize = 1 << 20;

impl Game {
    /// Adds what `command` came to. `changed` are the creatures that the result does not tell of.
    pub(super) fn log(&mut self, command: &str, outcome: &Outcome, changed: &[Standing], storage: &mut dyn Storage) {
        let (text, mut effects) = (shortened(&outcome.text), outcome.summary());
        effects.extend(changed.iter().map(|standing| format!("{} now: {standing}", standing.name)));
        let literal =
            outcome.marks.iter().filter(|mark| mark.kind == MarkKind::Literal && mark.range.end <= text.len());
        let entry = Entry {
            passed: outcome.passage.iter().map(|passage| passage.length.to_string()).collect(),
            title: title(command, outcome).unwrap_or_default(),
            literal: literal.map(|mark| (mark.range.start, mark.range.end)).collect(),
            effects: shortened(&effects.join("\n")).lines().map(str::to_owned).collect(),
            text,
            ..Entry::default()
        };
        self.write(entry, storage);
    }

    /// Adds the results of a command that was run outside a sitting, unless it only looked something up.
    #[doc(hidden)]
    pub fn log_run(&mut self, before: &Game, command: &str, outcomes: &[Outcome], storage: &mut dyn Storage) {
        let Some((last, others)) = outcomes.split_last() else { return };
        if last.has_rolls() || !last.draws.is_empty() || !self.is_unchanged_since(before) {
            others.iter().for_each(|outcome| self.log(command, outcome, &[], storage));
            self.log(command, last, &self.standings(before, last).1, storage);
        }
    }

    pub(super) fn note(&mut self, words: &str, storage: &mut dyn Storage) {
        self.write(Entry { note: shortened(words), ..Entry::default() }, storage);
    }

    fn write(&mut self, entry: Entry, storage: &mut dyn Storage) {
        if entry.bytes() == 0 {
            return;
        }
        let (at, last) = (storage.now(), self.journal.entries.last().and_then(|last| last.at));
        let starts_night = at.is_some_and(|at| last.is_none_or(|last| at.saturating_sub(last) > LONGEST_BREAK));
        if self.journal.is_full()
            && let Some(name) = storage.keep_page(&self.journal)
        {
            self.journal = Page { earlier: Some(name), ..Page::default() };
        }
        self.journal.entries.push_back_mut(Entry { at, night: starts_night.then(|| storage.today()), ..entry });
    }

    /// The entries of the latest night, or else all, oldest first. They stop short at a page that cannot be read.
    pub(super) fn read_journal(&self, is_all: bool, storage: &dyn Storage) -> (Vec<Entry>, Fallible<()>) {
        let (mut entries, mut page, mut seen) = (Vec::new(), self.journal.clone(), HashSet::new());
        let ending = 'pages: loop {
            for entry in page.entries.iter().rev() {
                entries.push(entry.clone());
                if entry.night.is_some() && !is_all {
                    break 'pages Ok(());
                }
            }
            let Some(name) = page.earlier else { break Ok(()) };
            match storage.page(&name) {
                Ok(_) if !seen.insert(name) => break Err(Diagnostic::new("Its pages go round in a circle.")),
                Ok(earlier) => page = earlier,
                Err(fault) => break Err(fault),
            }
        };
        entries.reverse();
        (entries, ending)
    }

    /// This game with its whole journal on the last page, so that it can travel as one file.
    pub(super) fn with_whole_journal(&self, storage: &dyn Storage) -> Fallible<Game> {
        let (mut game, (entries, ending)) = (self.clone(), self.read_journal(true, storage));
        game.journal = Page { earlier: None, entries: entries.into_iter().collect() };
        ending.map(|()| game)
    }
}

fn shortened(text: &str) -> String {
    cropped(text, MOST_BYTES, char::len_utf8).into_owned()
}

/// The table that was rolled, or else what a bare number or a few words are the answer to.
fn title(command: &str, outcome: &Outcome) -> Option<String> {
    const LONGEST: usize = 60;
    let is_fragment = !outcome.text.contains(['\n', '!', '?', ':']) && !outcome.text.ends_with('.');
    let mut outermost = outcome.steps.iter().filter(|step| step.depth == 0).map(|step| &step.event);
    let title = match (outermost.next(), &outcome.value) {
        _ if outcome.text.trim().is_empty() => return None,
        (Some(Event::Table { name, .. }), _)
            if outermost.all(|other| matches!(other, Event::Table { name: other, .. } if other == name)) =>
        {
            name.to_string()
        }
        (Some(Event::Procedure { name }), _) if is_fragment && **name != *HIDDEN => name.replace('_', " "),
        (_, Some(Scalar::Number(_) | Scalar::Truth(_))) if is_fragment => {
            command.trim().rsplit([';', '\n']).next()?.trim().to_owned()
        }
        _ => return None,
    };
    (title != outcome.text && title != HIDDEN).then(|| cropped(&title, LONGEST, |_| 1).into_owned())
}
