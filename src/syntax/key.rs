//! What a row's key covers.

use std::fmt;

pub use super::grammar::DASHES;
use super::grammar::{self, Rule};
use super::simple_row;

/// The totals from `from` to `to`. An open end is `i64::MIN` or `i64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Band {
    pub from: i64,
    pub to: i64,
}

impl Band {
    pub fn only(total: i64) -> Band {
        Band { from: total, to: total }
    }

    pub fn lower_end(self) -> Option<i64> {
        (self.from != i64::MIN).then_some(self.from)
    }

    pub fn upper_end(self) -> Option<i64> {
        (self.to != i64::MAX).then_some(self.to)
    }
}

impl fmt::Display for Band {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.lower_end(), self.upper_end()) {
            (None, _) => write!(out, "{} or less", self.to),
            (_, None) => write!(out, "{}+", self.from),
            _ if self.from == self.to => write!(out, "{}", self.from),
            _ if self.from < 0 => write!(out, "{} to {}", self.from, self.to),
            _ => write!(out, "{}-{}", self.from, self.to),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    first: Band,
    /// The rest of a key such as `1, 3, 5`. Apart, so that the usual key needs no allocation.
    others: Vec<Band>,
}

impl Key {
    /// Reads a key from the start of `line`, and gives what follows it, untrimmed.
    pub fn parse(line: &str) -> Option<(Key, &str)> {
        if let Some((from, to, length)) = simple_row::key(line) {
            return Some((Key { first: written_band(from, to), others: Vec::new() }, &line[length..]));
        }
        Key::by_grammar(line)
    }

    pub(super) fn by_grammar(line: &str) -> Option<(Key, &str)> {
        line.starts_with(|first: char| first.is_ascii_digit() || DASHES.contains(&first)).then_some(())?;
        let key = grammar::read(Rule::key_parts, line)?;
        let rest = &line[key.as_span().end()..];
        let mut bands = key.into_inner().filter_map(|band| {
            let mut parts = band.into_inner();
            let from = parts.next()?.as_str();
            Some(match parts.next() {
                Some(end) if end.as_rule() == Rule::upwards => Band { from: total(from), to: i64::MAX },
                Some(end) if end.as_rule() == Rule::downwards => Band { from: i64::MIN, to: total(from) },
                to => written_band(from, to.map(|to| to.as_str())),
            })
        });
        Some((Key { first: bands.next()?, others: bands.collect() }, rest))
    }

    pub fn first(&self) -> Band {
        self.first
    }

    pub fn bands(&self) -> impl Iterator<Item = Band> + use<'_> {
        std::iter::once(self.first).chain(self.others.iter().copied())
    }
}

fn written_band(from: &str, to: Option<&str>) -> Band {
    let Some(to) = to.map(total) else { return Band::only(total(from)) };
    // `00-04` starts at nought, and `9-0` ends at ten.
    let from = if from.bytes().all(|digit| digit == b'0') { 0 } else { total(from) };
    Band { from, to: if to == 0 && (1..10).contains(&from) { 10 } else { to } }
}

/// `00` stands for 100, and `000` for 1000.
fn total(written: &str) -> i64 {
    let (sign, digits) = written.strip_prefix(DASHES).map_or((1, written), |digits| (-1, digits));
    match digits.parse().unwrap_or_default() {
        0 if digits.len() > 1 => 10_i64.pow(digits.len() as u32),
        value => value * sign,
    }
}
