//! The parts of a result: what each is called, where its words are, and rolling one of them again.

use serde::Serialize;

use super::game::{Conditions, Game};
use super::outcome::Outcome;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::dice::Random;
use crate::eval::{Event, HIDDEN, Replay, Step};
use crate::name::{did_you_mean, fold};
use crate::program::{Command, Set};
use crate::world::MarkKind;

/// A roll on a table, and its words.
#[derive(Serialize)]
pub struct Part<'a> {
    pub table: &'a str,
    /// How many rolls on tables it is inside. Procedures do not count.
    pub depth: usize,
    /// In characters. A roll that is mentioned more than once has its first mention, and one that is never mentioned
    /// has no width, at the start of the roll that it is inside.
    pub from: usize,
    pub to: usize,
}

impl Outcome {
    pub(super) fn parts(&self) -> Vec<Part<'_>> {
        let mut first_marks = vec![None; self.steps.len()];
        for mark in &self.marks {
            if let MarkKind::Roll { step } = mark.kind
                && let Some(first) = first_marks.get_mut(step)
            {
                // Of two that start together, the whole row is longer than its first cell.
                let is_better =
                    |old: &&std::ops::Range<usize>| (mark.range.start, old.end) < (old.start, mark.range.end);
                *first = first.filter(|old| !is_better(old)).or(Some(&mark.range));
            }
        }
        let starts: Vec<usize> =
            if self.text.is_ascii() { Vec::new() } else { self.text.char_indices().map(|(start, _)| start).collect() };
        let in_characters =
            |offset| if starts.is_empty() { offset } else { starts.partition_point(|start| *start < offset) };
        // For each step, the depth and the start that it gives to the rolls inside it.
        let (mut parts, mut inner) = (Vec::new(), Vec::<(usize, usize)>::with_capacity(self.steps.len()));
        for (step, words) in self.steps.iter().zip(first_marks) {
            let (depth, start) = step.parent.and_then(|parent| inner.get(parent).copied()).unwrap_or_default();
            let Event::Table { name, .. } = &step.event else {
                inner.push((depth, start));
                continue;
            };
            let (from, to) =
                words.map_or((start, start), |words| (in_characters(words.start), in_characters(words.end)));
            parts.push(Part { table: name, depth, from, to });
            inner.push((depth + 1, from));
        }
        parts
    }

    /// The steps that `typed` names: every roll of that name, or with a number after it just one.
    pub(super) fn steps_called(&self, typed: &str) -> Fallible<Vec<usize>> {
        let called = |wanted: &str| -> Vec<usize> {
            let wanted = fold(wanted);
            // A `same hero` hides a table called Hero, as it does in code.
            let is_called = |step| name_of(step).is_some_and(|name| fold(name) == wanted);
            let all = self.steps.iter().enumerate().filter(|(_, step)| is_called(*step));
            let has_same = all.clone().any(|(_, step)| !step.readers.is_empty());
            all.filter(|(_, step)| !has_same || !step.readers.is_empty()).map(|(index, _)| index).collect()
        };
        let found = called(typed);
        if !found.is_empty() {
            return Ok(found);
        }
        if let Some((name, number)) = typed.rsplit_once(' ')
            && let Ok(number) = number.parse::<usize>()
            && let found @ [_, ..] = &called(name)[..]
        {
            let message = format!("The last result has {} of `{name}`, so there is no number {number}.", found.len());
            let only = number.checked_sub(1).and_then(|index| found.get(index));
            return only.map(|only| vec![*only]).ok_or_else(|| Diagnostic::new(message));
        }
        let names = Vec::from_iter(self.steps.iter().filter_map(name_of).collect::<Set<_>>());
        let help = match names.is_empty() {
            true => "`:reroll` alone rolls all of it again.".to_owned(),
            false => format!("Its parts are: {}.", names.join(", ")),
        };
        let mistake = Diagnostic::new(format!("The last result has no part called `{typed}`.")).help(help);
        Err(mistake.maybe_help(did_you_mean(typed, names)))
    }
}

fn name_of(step: &Step) -> Option<&str> {
    match &step.event {
        Event::Table { name, .. } | Event::Procedure { name } => Some(&**name).filter(|name| *name != HIDDEN),
        _ => None,
    }
}

/// Moves `luck` on to where it gives `old` another result, and takes no row that another part has, if it soon can.
pub fn find_luck(game: &Game, command: &Command, old: &Outcome, replay: &Replay, luck: &mut Random) {
    const MOST_TRIES: usize = 200;
    const MOST_STEPS: usize = 200_000;
    let mut best = None;
    for _ in 0..MOST_TRIES.min(MOST_STEPS / (1 + old.steps.len() + old.draws.len() + old.text.len() / 8)) {
        let start = luck.clone();
        let conditions = Conditions { chance: Some(luck), replay: Some(replay), traces: true, ..Conditions::default() };
        let Ok(new) = game.clone().run(command, conditions) else {
            // A question needs an answer, or the real attempt will report the mistake.
            *luck = start;
            break;
        };
        let faults = (new.rows_displaced, new.text == old.text && new.effects == old.effects);
        let needs_no_luck = start == *luck;
        best = best.filter(|(fewest, _)| *fewest <= faults).or(Some((faults, start)));
        if faults == (0, false) || needs_no_luck {
            break;
        }
    }
    best.into_iter().for_each(|(_, best)| *luck = best);
}
