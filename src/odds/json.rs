//! The shape of `odds --json`.

use serde::Serialize;
use serde_json::{Value, json};

use super::answer::{Contest, Method, Odds, Possibility};

#[derive(Serialize)]
struct Report<'a> {
    method: &'static str,
    error: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<u64>,
    mean: Option<f64>,
    spread: Option<f64>,
    outcomes: Vec<OutcomeReport<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    vs: Option<Box<Report<'a>>>,
    #[serde(flatten)]
    contest: Option<Contest>,
}

#[derive(Serialize)]
struct OutcomeReport<'a> {
    value: Value,
    p: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refused: Option<&'a str>,
}

impl Odds {
    /// These odds as JSON would have them, beside those of `versus` if it is given.
    pub fn json<'a>(&'a self, versus: Option<&'a Odds>) -> impl Serialize {
        let vs = versus.map(|other| Box::new(other.report()));
        Report { vs, contest: versus.and_then(|other| self.contest(other)), ..self.report() }
    }

    fn report(&self) -> Report<'_> {
        let (method, samples) = match self.method {
            Method::Exact => ("exact", None),
            Method::Bounded { .. } => ("bounded", None),
            Method::Sampled { rolls } => ("sampled", Some(rolls)),
        };
        let summary = self.summary();
        Report {
            method,
            error: self.method.error(),
            samples,
            mean: summary.map(|summary| summary.mean),
            spread: summary.map(|summary| summary.spread),
            outcomes: self.outcomes.iter().map(|(outcome, chance)| outcome_report(outcome, *chance)).collect(),
            notes: &self.notes,
            vs: None,
            contest: None,
        }
    }
}

fn outcome_report(outcome: &Possibility, p: f64) -> OutcomeReport<'_> {
    let plain = |value| OutcomeReport { value, p, text: None, refused: None };
    match outcome {
        Possibility::Row { key, text, .. } => {
            let key = key.parse().map_or_else(|_| json!(key), |total: i64| json!(total));
            OutcomeReport { text: Some(text), ..plain(key) }
        }
        Possibility::Number(number) => plain(json!(number)),
        Possibility::Truth(truth) => plain(json!(truth)),
        Possibility::Text(text) => plain(json!(text)),
        Possibility::Refusal(message) => OutcomeReport { refused: Some(message), ..plain(Value::Null) },
    }
}
