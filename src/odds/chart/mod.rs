//! Odds laid out as a bar chart, ready for a terminal or a picture.

mod figures;
mod group;
mod svg;

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::answer::{Method, Odds, Possibility, Summary};
use crate::eval::commas;
use crate::number::Number;
pub use figures::{denominator, percent};
use figures::{fraction, rounded};

const LONGEST_LABEL: usize = 24;

/// One or two sets of odds, line by line. Its text is the user's own, and is not yet escaped for anything.
#[derive(Debug)]
pub struct Chart {
    /// What each bar of a line measures.
    pub subjects: Vec<String>,
    /// From the top.
    pub lines: Vec<Line>,
    /// Sentences to go underneath: the mean and spread, and how the chances were found.
    pub notes: Vec<String>,
}

/// One outcome, or several that are grouped.
#[derive(Debug)]
pub struct Line {
    /// The number, the row's key, or the words.
    pub label: String,
    /// A row as written, or words too long for a label.
    pub text: String,
    /// One for each subject.
    pub bars: Vec<Bar>,
}

/// One chance. A figure that does not apply is empty.
#[derive(Debug)]
pub struct Bar {
    /// From 0 to 1, where 1 is the longest in the chart.
    pub length: f64,
    /// Such as `13.89%`.
    pub percent: String,
    /// Such as `5/36`.
    pub fraction: String,
    /// The chance of this line or a later one.
    pub at_least: String,
}

/// A line before its figures are worded.
#[derive(Default)]
struct Draft {
    label: String,
    text: String,
    /// For each subject, `None` if it never comes to this.
    chances: [Option<f64>; 2],
    is_ordered: bool,
}

impl Draft {
    fn add(&mut self, subject: usize, chance: f64) {
        *self.chances[subject].get_or_insert(0.0) += chance;
    }
}

impl Chart {
    /// Lays out `odds`, beside `versus` if it is given, grouped to fit `room` lines. A table keeps all its rows.
    pub fn new(odds: &Odds, versus: Option<&Odds>, room: usize) -> Chart {
        let subjects: Vec<&Odds> = std::iter::once(odds).chain(versus).collect();
        let mut drafts = number_lines(&subjects, room);
        drafts.extend(other_lines(&subjects, room));

        let longest = drafts.iter().flat_map(|draft| draft.chances).flatten().fold(f64::MIN_POSITIVE, f64::max);
        let mut columns: Vec<_> =
            subjects.iter().enumerate().map(|(index, odds)| bars(&drafts, index, odds.method, longest)).collect();
        let line =
            |Draft { label, text, .. }| Line { label, text, bars: columns.iter_mut().filter_map(Vec::pop).collect() };
        Chart {
            subjects: subjects.iter().map(|odds| odds.subject.clone()).collect(),
            lines: drafts.into_iter().map(line).collect(),
            notes: notes(odds, versus),
        }
    }
}

fn number_lines(subjects: &[&Odds], room: usize) -> Vec<Draft> {
    let mut numbers: Vec<(Number, f64)> = subjects.iter().flat_map(|odds| odds.numbers()).collect();
    numbers.sort_by(|left, right| left.0.compare(right.0).then(right.1.total_cmp(&left.1)));
    numbers.dedup_by_key(|(number, _)| *number);
    let mut remaining: Vec<_> = subjects.iter().map(|odds| odds.numbers().peekable()).collect();
    let line = |group: group::Group| {
        let mut draft = Draft { label: group.label, is_ordered: true, ..Draft::default() };
        for (subject, numbers) in remaining.iter_mut().enumerate() {
            while let Some((_, chance)) = numbers.next_if(|(number, _)| number.compare(group.highest).is_le()) {
                draft.add(subject, chance);
            }
        }
        draft
    };
    group::groups(&numbers, room).into_iter().map(line).collect()
}

fn other_lines(subjects: &[&Odds], room: usize) -> Vec<Draft> {
    let (mut rows, mut words) = (IndexMap::new(), IndexMap::new());
    for (subject, odds) in subjects.iter().enumerate() {
        for (outcome, chance) in &odds.outcomes {
            let (lines, label, text, is_ordered) = match outcome {
                Possibility::Number(_) => continue,
                Possibility::Row { key, text, is_numbered } => (&mut rows, key.clone(), text.as_str(), *is_numbered),
                Possibility::Truth(truth) => (&mut words, if *truth { "yes" } else { "no" }.to_owned(), "", false),
                Possibility::Text(text) if text.trim().is_empty() => (&mut words, "(nothing)".to_owned(), "", false),
                Possibility::Text(text) => (&mut words, text.clone(), "", false),
                Possibility::Refusal(message) => (&mut words, format!("(refused: {message})"), "", false),
            };
            let draft = lines.entry((label.clone(), text));
            let draft = draft.or_insert(Draft { label, text: text.to_owned(), is_ordered, ..Draft::default() });
            if *chance > 0.0 {
                draft.add(subject, *chance);
            }
        }
    }
    let mut words: Vec<Draft> = words.into_values().collect();
    if words.len() > room {
        // The bits of a positive float are in the same order as its value.
        words.sort_by_key(|draft| Reverse(draft.chances.iter().flatten().map(|chance| chance.to_bits()).max()));
        let rare = words.split_off(room.saturating_sub(1));
        let mut others =
            Draft { label: format!("({} others)", commas(Number::Whole(rare.len() as i64))), ..Draft::default() };
        for (subject, chance) in rare.iter().flat_map(|draft| draft.chances.into_iter().enumerate()) {
            chance.into_iter().for_each(|chance| others.add(subject, chance));
        }
        words.push(others);
    }
    // Long words read better after the figures, where a row's text goes.
    if words.iter().any(|draft| draft.label.len() > LONGEST_LABEL) {
        words.iter_mut().for_each(|draft| std::mem::swap(&mut draft.label, &mut draft.text));
    }
    rows.into_values().chain(words).collect()
}

/// One subject's bars, from the bottom line up.
fn bars(drafts: &[Draft], subject: usize, method: Method, longest: f64) -> Vec<Bar> {
    let is_sampled = matches!(method, Method::Sampled { .. });
    let decimals = if is_sampled { 1 } else { 2 };
    let mut chances = drafts.iter().filter_map(|draft| draft.chances[subject]);
    let has_fractions = method == Method::Exact && chances.all(|chance| fraction(chance).is_some());
    // Rows that come up together, as in `3 x Name`, have no "at least".
    let is_one_roll = drafts.iter().filter_map(|draft| draft.chances[subject]).sum::<f64>() < 1.0 + 1e-9;
    let first_possible = drafts.iter().position(|draft| draft.chances[subject].is_some());
    let shown = |chance: Option<f64>| chance.map_or("-".to_owned(), |chance| percent(chance, decimals));

    let mut at_least = None;
    let bar = |(index, draft): (usize, &Draft)| {
        let chance = draft.chances[subject];
        if let Some(chance) = chance.filter(|_| draft.is_ordered) {
            *at_least.get_or_insert(0.0) += chance;
        }
        // Only the lowest outcome is certain to be reached, and it is so even where a tail was cut.
        let reached = at_least.map(|sum: f64| match Some(index) <= first_possible {
            true if sum > 1.0 - 1e-8 => 1.0,
            _ => sum.min(1.0 - 1e-9),
        });
        Bar {
            length: chance.unwrap_or(0.0) / longest,
            percent: shown(chance),
            fraction: chance.filter(|_| has_fractions).and_then(fraction).unwrap_or_default(),
            at_least: if draft.is_ordered && is_one_roll { shown(reached) } else { String::new() },
        }
    };
    drafts.iter().enumerate().rev().map(bar).collect()
}

fn notes(odds: &Odds, versus: Option<&Odds>) -> Vec<String> {
    let Some(other) = versus else {
        return summary(odds).into_iter().chain([method(odds.method)]).chain(odds.notes.iter().cloned()).collect();
    };
    let about = |odds: &Odds| {
        let sentences: Vec<String> = summary(odds).into_iter().chain([method(odds.method)]).collect();
        format!("{}: {}", odds.subject, sentences.join(" "))
    };
    let mut notes = vec![about(odds), about(other)];
    notes.extend(odds.contest(other).map(|contest| {
        let decimals = if odds.method.error().max(other.method.error()) > 1e-6 { 1 } else { 2 };
        let [higher, equal, lower] = [contest.higher, contest.equal, contest.lower]
            .map(|chance| if chance > 0.0 { percent(chance, decimals) } else { "0%".to_owned() });
        format!("Rolling both, {} is higher {higher} of the time, equal {equal} and lower {lower}.", odds.subject)
    }));
    notes.extend(odds.notes.iter().chain(other.notes.iter().filter(|note| !odds.notes.contains(note))).cloned());
    notes
}

fn summary(odds: &Odds) -> Option<String> {
    let summary = odds.summary()?;
    let (mean, spread) = (rounded(summary.mean), rounded(summary.spread));
    let Summary { lowest, highest, median, .. } = summary;
    Some(match odds.method {
        Method::Exact => format!("Mean {mean}, spread {spread}, median {median}, from {lowest} to {highest}."),
        Method::Bounded { .. } => format!("Mean {mean}, spread {spread}, median {median}."),
        Method::Sampled { .. } => {
            let margin = rounded(odds.method.margin(summary.spread));
            format!("Mean {mean} (give or take {margin}), spread {spread}, median {median}.")
        }
    })
}

fn method(method: Method) -> String {
    match method {
        Method::Exact => "Exact.".to_owned(),
        Method::Bounded { left_out } => format!("Exact but for an endless tail, whose chance is {left_out:.1e}."),
        Method::Sampled { rolls } => format!(
            "Sampled from {} rolls: each chance is within {} points, 19 times in 20.",
            commas(Number::Whole(rolls as i64)),
            rounded(method.error() * 100.0)
        ),
    }
}
