//! The JSON shape of a result.

use serde::Serialize;
use serde_json::json;

use super::outcome::{Outcome, Scalar};
use super::parts::Part;
use crate::eval::Event;
use crate::number::Number;

#[derive(Serialize)]
struct Shape<'a> {
    text: &'a str,
    value: &'a Option<Scalar>,
    seed: u64,
    rolls: Vec<Roll<'a>>,
    effects: Vec<Effect<'a>>,
    parts: &'a [Part<'a>],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    remarks: &'a [String],
}

#[derive(Serialize)]
struct Roll<'a> {
    table: &'a str,
    total: i64,
    /// How many table rolls it is inside. Procedures do not count.
    depth: usize,
    /// Its position, from 1.
    row: usize,
}

#[derive(Serialize)]
struct Effect<'a> {
    on: &'a str,
    name: &'a str,
    amount: Number,
    seconds: Option<i64>,
    text: &'a str,
}

impl Serialize for Outcome {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parts = self.parts();
        let landings = self.steps.iter().filter_map(|step| match step.event {
            Event::Table { total, row, .. } => Some((total, row)),
            _ => None,
        });
        let roll = |(&Part { table, depth, .. }, (total, row))| Roll { table, total, depth, row: row + 1 };
        let rolls = parts.iter().zip(landings).map(roll).collect();
        let effects = self.effects.iter().map(|effect| Effect {
            on: &effect.on,
            name: &effect.name,
            amount: effect.amount,
            seconds: effect.seconds,
            text: &effect.words,
        });
        let (text, value, remarks) = (&self.text, &self.value, &self.remarks);
        Shape { text, value, seed: self.seed, rolls, effects: effects.collect(), parts: &parts, remarks }
            .serialize(serializer)
    }
}

/// The same, with all that a front end needs to lay it out.
pub fn in_full<S: serde::Serializer>(outcome: &Outcome, serializer: S) -> Result<S::Ok, S::Error> {
    let Outcome { steps, marks, draws, passage, absences, .. } = outcome;
    json!({"result": outcome, "steps": steps, "marks": marks, "draws": draws, "passage": passage, "absences": absences})
        .serialize(serializer)
}
