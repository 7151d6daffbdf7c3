//! Adds up the chance of each outcome, as runs finish.

use super::answer::{Method, Odds, Possibility};
use crate::diagnostic::{Diagnostic, Fallible, Kind};
use crate::eval::{Finding, Inputs, last_roll};
use crate::limits;
use crate::program::table::one_line;
use crate::program::tree::Role;
use crate::program::{Map, Set};
use crate::world::Value;

#[derive(Default)]
pub struct Ledger {
    /// By their index in the table that is asked about.
    rows: Map<usize, f64>,
    chances: Map<Possibility, f64>,
    /// The chance of what has been cut from endless tails.
    pub left_out: f64,
    notes: Set<String>,
    first_refusal: Option<Diagnostic>,
    /// Whether some run had no value, so that only its text could tell it from another.
    has_no_value: bool,
}

impl Ledger {
    /// Enters a run that had this `weight`. A refusal is an outcome like any other, but other failures are handed back.
    pub fn enter(&mut self, finding: Fallible<Finding>, weight: f64) -> Fallible<()> {
        match finding {
            Ok(Finding::Value(Value::Number(number))) => self.add(Possibility::Number(number), weight),
            Ok(Finding::Value(Value::Truth(truth))) => self.add(Possibility::Truth(truth), weight),
            Ok(Finding::Value(Value::Text(text))) => self.add(Possibility::Text(text.to_string()), weight),
            Ok(Finding::Value(_)) => self.add(Possibility::Text(String::new()), weight),
            Ok(Finding::Printed(text)) => {
                self.has_no_value = true;
                self.add(Possibility::Text(text), weight);
            }
            Ok(Finding::Totals(totals)) => {
                totals.outcomes().for_each(|(total, chance)| self.add(Possibility::Number(total), chance * weight));
                self.left_out += totals.left_out() * weight;
            }
            Ok(Finding::Rows(mut rows)) => {
                // A row that came up twice in one run counts once.
                rows.sort_by_key(|&(row, _)| row);
                rows.dedup_by_key(|&mut (row, _)| row);
                rows.into_iter().for_each(|(row, chance)| *self.rows.entry(row).or_default() += chance * weight);
            }
            Err(refusal) if refusal.kind == Kind::Refusal => {
                self.add(Possibility::Refusal(refusal.message.clone()), weight);
                self.first_refusal.get_or_insert(refusal);
            }
            Err(failure) => return Err(failure),
        }
        Ok(())
    }

    fn add(&mut self, key: Possibility, weight: f64) {
        *self.chances.entry(key).or_default() += weight;
    }

    pub fn note(&mut self, line: &str) {
        if self.notes.len() < limits::MESSAGES && !self.notes.contains(line) {
            self.notes.insert(line.to_owned());
        }
    }

    pub fn merge(&mut self, other: Ledger) {
        other.chances.into_iter().for_each(|(key, chance)| self.add(key, chance));
        other.rows.into_iter().for_each(|(row, chance)| *self.rows.entry(row).or_default() += chance);
        other.notes.iter().for_each(|line| self.note(line));
        self.left_out += other.left_out;
        self.has_no_value |= other.has_no_value;
    }

    pub fn wants_text(&self) -> bool {
        self.has_no_value
    }

    pub fn into_odds(mut self, subject: &str, inputs: &Inputs, method: Method) -> Fallible<Odds> {
        let only = |test: fn(&Possibility) -> bool| self.rows.is_empty() && self.chances.keys().all(test);
        if only(|key| matches!(key, Possibility::Refusal(_)))
            && let Some(refusal) = self.first_refusal
        {
            return Err(refusal);
        }
        if self.has_no_value && only(|key| matches!(key, Possibility::Text(text) if text.is_empty())) {
            return Err(Diagnostic::new("This has no value and prints nothing, so there is nothing to give odds of.")
                .help("Say what to measure afterwards, as in `--of self.speed`."));
        }
        if let Method::Sampled { rolls } = method {
            self.chances.values_mut().chain(self.rows.values_mut()).for_each(|count| *count /= rolls as f64);
        }
        let mut notes: Vec<String> = self.notes.into_iter().collect();
        let mut outcomes = Vec::with_capacity(self.chances.len());
        if let Some(call) = last_roll(inputs.program, &inputs.measured.code)
            && let Some(table) = inputs.program.table(call.callee)
        {
            let is_numbered = table.numbered().is_some();
            outcomes.extend((0..table.rows.len()).map(|row| {
                let outcome =
                    Possibility::Row { key: table.key(row), text: one_line(&table.written(row)), is_numbered };
                (outcome, self.rows.get(&row).copied().unwrap_or(0.0))
            }));
            if call.argument(Role::Count).is_some() {
                notes.insert(0, "Each is the chance that the row is among the results.".to_owned());
            }
        }
        self.chances.sort_by(|one, its_chance, other, chance| in_order((one, *its_chance), (other, *chance)));
        outcomes.extend(self.chances);
        Ok(Odds { subject: subject.to_owned(), method, outcomes, notes })
    }
}

fn in_order((one, one_chance): (&Possibility, f64), (other, other_chance): (&Possibility, f64)) -> std::cmp::Ordering {
    let kind = |outcome: &Possibility| match outcome {
        Possibility::Row { .. } | Possibility::Number(_) => 0,
        Possibility::Truth(true) => 1,
        Possibility::Truth(false) => 2,
        Possibility::Text(_) => 3,
        Possibility::Refusal(_) => 4,
    };
    match (one, other) {
        (Possibility::Number(one), Possibility::Number(other)) => one.compare(*other),
        // Narrowed, so that noise in the last digits does not shuffle outcomes that are equally likely.
        _ => kind(one).cmp(&kind(other)).then((other_chance as f32).total_cmp(&(one_chance as f32))),
    }
}
