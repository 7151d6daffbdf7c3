//! What a command came to.

use super::explain::tree;
use crate::diagnostic::Fallible;
use crate::eval::{Applied, Draw, Event, Machine, Passage, Step, Summary};
use crate::number::Number;
use crate::world::{Mark, Value};

/// What a command came to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// All that it printed.
    pub text: String,
    /// The value of its last expression, if that is a number, text, or yes or no.
    pub value: Option<Scalar>,
    /// The seed that the game started from.
    pub seed: u64,
    /// The tree of rolls, in the order made.
    pub steps: Vec<Step>,
    /// Where in `text` each of those rolls put its words. A mark comes after those inside it.
    pub marks: Vec<Mark>,
    /// Every call on luck, in order.
    pub draws: Vec<Draw>,
    /// The effects that it applied, stacked for each creature.
    pub effects: Vec<Applied>,
    /// The time that it passed, if any.
    pub passage: Option<Passage>,
    /// A sentence for each `remove` in the command itself that found nothing to take off.
    pub absences: Vec<String>,
    /// A line for each thing that the command did which whoever typed it may not expect, such as setting a maximum.
    pub remarks: Vec<String>,
    lines: String,
    /// How many rows that were to fall as before had been taken by a part that was rolled again.
    pub(super) rows_displaced: usize,
}

/// How a result is printed where nobody is reading it aloud.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    /// With the tree of rolls.
    Explained,
    Json,
}

/// A simple value.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Scalar {
    /// A number.
    Number(Number),
    /// Text.
    Text(String),
    /// `yes` or `no`.
    Truth(bool),
}

impl Scalar {
    pub(crate) fn of(value: &Value) -> Option<Scalar> {
        match value {
            Value::Number(number) => Some(Scalar::Number(*number)),
            Value::Text(text) => Some(Scalar::Text(text.to_string())),
            Value::Truth(truth) => Some(Scalar::Truth(*truth)),
            _ => None,
        }
    }
}

impl Outcome {
    pub(super) fn of(machine: &mut Machine, seed: u64) -> Fallible<Outcome> {
        let (text, value) = (machine.page.result().to_owned(), Scalar::of(machine.value()));
        let Summary { lines, steps, marks, draws, effects, passage, absences, remarks } = machine.summary()?;
        Ok(Outcome {
            text,
            value,
            seed,
            lines,
            steps,
            marks,
            draws,
            effects,
            passage,
            absences,
            remarks,
            rows_displaced: machine.rows_displaced(),
        })
    }

    pub(super) fn has_rolls(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.event, Event::Dice { .. } | Event::Table { .. }))
    }

    /// Adds its lines to `page`.
    #[doc(hidden)]
    pub fn print(&self, style: Style, page: &mut String) {
        if style == Style::Json {
            return page.extend([&serde_json::to_string(self).unwrap_or_default(), "\n"]);
        }
        page.extend([self.text.as_str(), if self.text.is_empty() { "" } else { "\n" }, &self.lines]);
        if style == Style::Explained && !self.steps.is_empty() {
            page.extend(["\n", &tree(&self.steps)]);
        }
    }

    /// A line for each creature, such as `target: muddy, soaked for 6 rounds`, with what ran out in the time passed.
    pub fn summary(&self) -> Vec<String> {
        self.lines.lines().map(str::to_owned).collect()
    }
}
