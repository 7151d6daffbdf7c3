//! What a question about odds comes back with.

use serde::Serialize;

use crate::number::Number;

/// The chances of everything that can come of one command.
#[derive(Clone, Debug)]
pub struct Odds {
    /// The question, as it was asked.
    pub subject: String,
    /// How the chances were found.
    pub method: Method,
    /// Rows in their table's order, then numbers ascending, then the rest from the likeliest.
    pub outcomes: Vec<(Possibility, f64)>,
    /// What else a reader needs to know, such as the answers assumed for `ask`.
    pub notes: Vec<String>,
}

/// How far the chances can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Every way that the dice can fall is accounted for.
    Exact,
    /// An endless tail was cut.
    Bounded {
        /// The chance of what was cut.
        left_out: f64,
    },
    /// There were too many ways to follow, so the command was rolled many times.
    Sampled {
        /// How many times.
        rolls: u64,
    },
}

/// One thing that can come of a command.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Possibility {
    /// A row of a table.
    Row {
        /// Its key, or its position in a list.
        key: String,
        /// The row as written.
        text: String,
        /// Whether the table is numbered, so that its rows have an order that means something.
        is_numbered: bool,
    },
    /// A number.
    Number(Number),
    /// `yes` or `no`.
    Truth(bool),
    /// Anything else, as it prints.
    Text(String),
    /// The command was refused, with this message.
    Refusal(String),
}

/// The middle and the width of a set of numbers.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub lowest: Number,
    pub highest: Number,
    pub median: Number,
    pub mean: f64,
    /// The standard deviation.
    pub spread: f64,
}

/// How one roll of each of two things compares.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Contest {
    pub higher: f64,
    pub equal: f64,
    pub lower: f64,
}

/// 95 in 100 normal samples fall within this many standard deviations.
const CONFIDENCE: f64 = 1.96;

impl Method {
    /// Nothing if it is exact, the chance left out if it is bounded, and the 95% margin if it is sampled.
    pub fn error(self) -> f64 {
        match self {
            Method::Exact => 0.0,
            Method::Bounded { left_out } => left_out,
            // The margin is widest at a chance of one half, so this holds for every figure shown.
            Method::Sampled { .. } => self.margin(0.5),
        }
    }

    /// The 95% margin on the mean of something with this standard deviation.
    pub(super) fn margin(self, spread: f64) -> f64 {
        match self {
            Method::Sampled { rolls } => CONFIDENCE * spread / (rolls as f64).sqrt(),
            _ => 0.0,
        }
    }

    pub(super) fn leaving_out(left_out: f64) -> Method {
        if left_out > 0.0 { Method::Bounded { left_out } } else { Method::Exact }
    }
}

impl Odds {
    /// The outcomes that are numbers, ascending.
    pub fn numbers(&self) -> impl DoubleEndedIterator<Item = (Number, f64)> {
        self.outcomes.iter().filter_map(|(outcome, chance)| match outcome {
            Possibility::Number(number) => Some((*number, *chance)),
            _ => None,
        })
    }

    /// The mean of the outcomes that are numbers, if any are.
    pub fn mean(&self) -> Option<f64> {
        self.summary().map(|summary| summary.mean)
    }

    pub(super) fn summary(&self) -> Option<Summary> {
        let (lowest, highest) = (self.numbers().next()?.0, self.numbers().next_back()?.0);
        let whole: f64 = self.numbers().map(|(_, chance)| chance).sum();
        let mut so_far = 0.0;
        let (median, _) = self.numbers().find(|&(_, chance)| {
            so_far += chance;
            so_far >= whole * (0.5 - 1e-12)
        })?;
        let average = |of: &dyn Fn(f64) -> f64| {
            self.numbers().map(|(number, chance)| of(number.as_f64()) * chance).sum::<f64>() / whole
        };
        let mean = median.as_f64() + average(&|number| number - median.as_f64());
        let spread = average(&|number| (number - mean) * (number - mean)).sqrt();
        Some(Summary { lowest, highest, median, mean: without_noise(mean, spread), spread })
    }

    /// How this compares with `other`, if both are nothing but numbers.
    pub(super) fn contest(&self, other: &Odds) -> Option<Contest> {
        if [self, other].iter().any(|odds| odds.numbers().count() < odds.outcomes.len()) {
            return None;
        }
        let ((higher, equal), (lower, _)) = (self.beats(other), other.beats(self));
        Some(Contest { higher, equal, lower })
    }

    /// The chances of being above `other`, and level with it.
    fn beats(&self, other: &Odds) -> (f64, f64) {
        let mut theirs = other.numbers().peekable();
        let (mut above, mut level, mut below) = (0.0, 0.0, 0.0);
        for (ours, chance) in self.numbers() {
            while let Some((_, passed)) = theirs.next_if(|(number, _)| number.compare(ours).is_lt()) {
                below += passed;
            }
            above += chance * below;
            level += chance * theirs.peek().filter(|(number, _)| *number == ours).map_or(0.0, |(_, chance)| *chance);
        }
        (above, level)
    }
}

/// Rounds off what adding many chances leaves in the last digits, so that 3.5 is not 3.4999999999999996.
fn without_noise(mean: f64, spread: f64) -> f64 {
    if mean.abs() < spread * 1e-12 { 0.0 } else { format!("{mean:.11e}").parse().unwrap_or(mean) }
}
