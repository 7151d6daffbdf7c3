//! Lengths of game time.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Fallible;
use crate::number::{Number, Unary};

pub const DEFAULT_ROUND_SECONDS: i64 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Second,
    Round,
    Minute,
    Turn,
    Hour,
    Day,
    Week,
}

impl Unit {
    pub const ALL: [Unit; 7] = [Unit::Second, Unit::Round, Unit::Minute, Unit::Turn, Unit::Hour, Unit::Day, Unit::Week];

    /// Reads a unit's name, singular or plural.
    pub fn parse(word: &str) -> Option<Unit> {
        let singular = word.strip_suffix(['s', 'S']).unwrap_or(word);
        Unit::ALL.into_iter().find(|unit| unit.name().eq_ignore_ascii_case(singular))
    }

    pub fn name(self) -> &'static str {
        match self {
            Unit::Second => "second",
            Unit::Round => "round",
            Unit::Minute => "minute",
            Unit::Turn => "turn",
            Unit::Hour => "hour",
            Unit::Day => "day",
            Unit::Week => "week",
        }
    }

    pub fn seconds(self, round_seconds: i64) -> i64 {
        match self {
            Unit::Second => 1,
            Unit::Round => round_seconds.max(1),
            Unit::Minute => 60,
            Unit::Turn => 600,
            Unit::Hour => 3600,
            Unit::Day => 86_400,
            Unit::Week => 604_800,
        }
    }
}

/// A point in game time. The turns of one round share its second, and are told apart by their beats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub seconds: i64,
    /// From 1, while turns are being taken.
    pub beat: u32,
}

impl Moment {
    /// The same beat, that much later.
    pub fn after(self, seconds: i64) -> Option<Moment> {
        Some(Moment { seconds: self.seconds.checked_add(seconds)?, ..self })
    }
}

/// Whole seconds, and the unit that they were given in, so that they read back the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Duration {
    pub seconds: i64,
    pub unit: Unit,
}

impl Duration {
    pub fn new(count: Number, unit: Unit, round_seconds: i64) -> Fallible<Duration> {
        Duration { seconds: unit.seconds(round_seconds), unit }.times(count)
    }

    /// Scales it, to the nearest second.
    pub fn times(self, factor: Number) -> Fallible<Duration> {
        let seconds = Unary::Round.apply(Number::Whole(self.seconds).times(factor)?)?.whole("A time")?;
        Ok(Duration { seconds, ..self })
    }

    /// In its own unit where that fits ("3 rounds"), and otherwise in parts ("2 hours 5 minutes").
    pub fn in_words(self, round_seconds: i64) -> String {
        let mut words = String::new();
        self.write_to(&mut words, round_seconds);
        words
    }

    pub fn write_to(self, text: &mut String, round_seconds: i64) {
        let mut part = |before: &str, count: i64, unit: Unit| {
            let ending = if count == 1 { "" } else { "s" };
            text.extend([before, itoa::Buffer::new().format(count), " ", unit.name(), ending]);
        };
        let size = self.unit.seconds(round_seconds);
        if self.seconds % size == 0 && self.seconds / size < 100 {
            return part("", self.seconds / size, self.unit);
        }
        let (mut left, mut separator) = (self.seconds, "");
        for unit in [Unit::Day, Unit::Hour, Unit::Minute, Unit::Second] {
            let size = unit.seconds(round_seconds);
            if left / size != 0 {
                part(std::mem::replace(&mut separator, " "), left / size, unit);
                left %= size;
            }
        }
    }
}
