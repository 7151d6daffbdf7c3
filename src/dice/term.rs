//! One term of dice, such as `4d6kh3`.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::number::Comparison;

/// Dice whose numbers are of type `N`: expressions as they are written, and `i64` once worked out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dice<N = i64> {
    pub count: N,
    pub die: Die<N>,
    /// They apply in this order.
    pub modifiers: Vec<Modifier<N>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Die<N = i64> {
    Sides(N),
    /// `dF`: -1, 0 or 1.
    Fudge,
    /// `d66` and `d666`: this many six-sided dice, read as digits.
    Digits(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Modifier<N = i64> {
    Keep(End, N),
    Drop(End, N),
    /// With no test, a die explodes on its highest face.
    Explode(Explosion, Option<Test<N>>),
    RerollOnce(Test<N>),
    RerollAlways(Test<N>),
    Min(N),
    Max(N),
    /// Each die becomes 1 if it passes, and 0 if not.
    Count(Test<N>),
    /// `cs>=7f1`: one for each die that passes the first test, less one for each that passes the second. It comes last.
    Net(Test<N>, Test<N>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Highest,
    Lowest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Explosion {
    /// `!`: each extra roll is a die of its own.
    Plain,
    /// `!!`: extra rolls add to the die that exploded.
    Compound,
    /// `!p`: each extra roll is a die of its own, worth one less than its face.
    Penetrate,
    /// `!o`: each extra roll is a die of its own, and does not explode in its turn.
    Once,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test<N = i64>(pub Comparison, pub N);

impl End {
    pub fn other(self) -> End {
        if self == End::Highest { End::Lowest } else { End::Highest }
    }
}

/// Whether a real die with this many sides has a 0 in place of its top number, as a d10 and percentile dice do.
pub fn shows_nought_for_top(sides: i64) -> bool {
    matches!(sides, 10 | 100 | 1000)
}

impl<N> Modifier<N> {
    /// Whether it turns the dice into a count.
    pub fn counts(&self) -> bool {
        matches!(self, Modifier::Count(_) | Modifier::Net(..))
    }

    /// Whether it can go on adding dice for ever.
    pub(super) fn is_endless(&self) -> bool {
        matches!(self, Modifier::Explode(how, _) if *how != Explosion::Once)
    }
}

/// What a die adds to a [`Modifier::Net`]. One that both succeeds and fails adds nothing.
#[inline]
pub(super) fn net(value: i64, succeeds: Test, fails: Test) -> i64 {
    i64::from(succeeds.passes(value)) - i64::from(fails.passes(value))
}

impl Test {
    #[inline]
    pub fn passes(self, value: i64) -> bool {
        self.passing().contains(&value)
    }

    /// Whether any value passes both.
    pub fn overlaps(self, other: Test) -> bool {
        let (ours, theirs) = (self.passing(), other.passing());
        ours.start().max(theirs.start()) <= ours.end().min(theirs.end())
    }

    /// The values that pass. Dice are never tested with `!=`, so they are one run.
    #[inline]
    pub fn passing(self) -> RangeInclusive<i64> {
        match self.0 {
            Comparison::Equal | Comparison::NotEqual => self.1..=self.1,
            Comparison::Less => i64::MIN..=self.1.saturating_sub(1),
            Comparison::AtMost => i64::MIN..=self.1,
            Comparison::Greater if self.1 == i64::MAX => RangeInclusive::new(1, 0),
            Comparison::Greater => self.1 + 1..=i64::MAX,
            Comparison::AtLeast => self.1..=i64::MAX,
        }
    }
}

impl Die {
    pub fn lowest(self) -> i64 {
        match self {
            Die::Sides(_) => 1,
            Die::Fudge => -1,
            Die::Digits(digits) => (0..digits).fold(0, |number, _| number * 10 + 1),
        }
    }

    #[inline]
    pub fn highest(self) -> i64 {
        match self {
            Die::Sides(sides) => sides,
            Die::Fudge => 1,
            Die::Digits(_) => self.lowest() * 6,
        }
    }

    /// What it comes to, where `face` throws one physical die that is numbered between two ends.
    #[inline]
    pub(super) fn throw<E>(self, mut face: impl FnMut(i64, i64) -> Result<i64, E>) -> Result<i64, E> {
        match self {
            Die::Digits(digits) => (0..digits).try_fold(0, |number, _| Ok(number * 10 + face(1, 6)?)),
            _ => face(self.lowest(), self.highest()),
        }
    }

    pub fn has_face(self, face: i64) -> bool {
        let digits_fit = || face.to_string().bytes().all(|digit| (b'1'..=b'6').contains(&digit));
        (self.lowest()..=self.highest()).contains(&face) && (!matches!(self, Die::Digits(_)) || digits_fit())
    }

    /// The test that `!` uses.
    #[inline]
    pub fn explodes_on(self, written: Option<Test>) -> Test {
        written.unwrap_or(Test(Comparison::Equal, self.highest()))
    }

    fn always_passes(self, test: Test) -> bool {
        test.passes(self.lowest()) && test.passes(self.highest())
    }
}

impl<N> Dice<N> {
    /// The same dice with each number converted, in reading order.
    pub fn try_map<'a, M, E>(&'a self, mut convert: impl FnMut(&'a N) -> Result<M, E>) -> Result<Dice<M>, E> {
        let count = convert(&self.count)?;
        let die = match &self.die {
            Die::Sides(sides) => Die::Sides(convert(sides)?),
            Die::Fudge => Die::Fudge,
            Die::Digits(digits) => Die::Digits(*digits),
        };
        let modifiers = self.modifiers.iter().map(|modifier| {
            Ok(match modifier {
                Modifier::Keep(end, count) => Modifier::Keep(*end, convert(count)?),
                Modifier::Drop(end, count) => Modifier::Drop(*end, convert(count)?),
                Modifier::Explode(how, None) => Modifier::Explode(*how, None),
                Modifier::Explode(how, Some(Test(is, n))) => Modifier::Explode(*how, Some(Test(*is, convert(n)?))),
                Modifier::RerollOnce(Test(is, n)) => Modifier::RerollOnce(Test(*is, convert(n)?)),
                Modifier::RerollAlways(Test(is, n)) => Modifier::RerollAlways(Test(*is, convert(n)?)),
                Modifier::Min(bound) => Modifier::Min(convert(bound)?),
                Modifier::Max(bound) => Modifier::Max(convert(bound)?),
                Modifier::Count(Test(is, n)) => Modifier::Count(Test(*is, convert(n)?)),
                Modifier::Net(Test(is, n), Test(fails, m)) => {
                    Modifier::Net(Test(*is, convert(n)?), Test(*fails, convert(m)?))
                }
            })
        });
        Ok(Dice { count, die, modifiers: modifiers.collect::<Result<_, E>>()? })
    }

    /// Calls `visit` on each number, in reading order.
    pub fn for_each<'a>(&'a self, mut visit: impl FnMut(&'a N)) {
        let _ = self.try_map(|number| {
            visit(number);
            Ok::<_, ()>(())
        });
    }
}

impl Dice {
    /// One die with no modifiers.
    pub fn single(die: Die) -> Dice {
        Dice { count: 1, die, modifiers: Vec::new() }
    }

    /// The dice themselves, if they can be rolled and will stop.
    pub fn checked(self) -> Fallible<Dice> {
        let mistake = |message: String, help: &str| Err(Diagnostic::new(message).help(help));
        if self.count < 0 {
            let help = "Keep the count at 0 or more, as in `(max(0, n))d6`.";
            return mistake(format!("You cannot roll {} dice.", self.count), help);
        }
        if let Die::Sides(sides @ ..=0) = self.die {
            return mistake(format!("A die cannot have {sides} sides."), "Give it at least one side.");
        }
        for modifier in &self.modifiers {
            let (fault, help) = match *modifier {
                Modifier::Keep(_, ..0) | Modifier::Drop(_, ..0) => {
                    ("keeps or drops fewer than no dice", "Use a count of 0 or more.")
                }
                Modifier::Explode(_, test)
                    if modifier.is_endless() && self.die.always_passes(self.die.explodes_on(test)) =>
                {
                    ("explodes on every face, so it would never stop", "Leave at least one face that does not explode.")
                }
                Modifier::RerollAlways(test) if self.die.always_passes(test) => (
                    "rerolls every face, so it would never stop",
                    "Leave at least one face that stands, or reroll once with `ro`.",
                ),
                _ => continue,
            };
            return mistake(format!("`{self}` {fault}."), help);
        }
        Ok(self)
    }
}

impl<N: fmt::Display> fmt::Display for Dice<N> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let count = self.count.to_string();
        write!(out, "{}{}", if count == "1" { "" } else { &count }, self.die)?;
        self.modifiers.iter().try_for_each(|modifier| modifier.fmt(out))
    }
}

impl<N: fmt::Display> fmt::Display for Die<N> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Die::Sides(sides) if matches!(sides.to_string().as_str(), "66" | "666") => write!(out, "d({sides})"),
            Die::Sides(sides) => write!(out, "d{sides}"),
            Die::Fudge => out.write_str("dF"),
            Die::Digits(digits) => write!(out, "d{}", "6".repeat(usize::from(*digits))),
        }
    }
}

impl<N: fmt::Display> fmt::Display for Modifier<N> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Modifier::Keep(End::Highest, count) => write!(out, "kh{count}"),
            Modifier::Keep(End::Lowest, count) => write!(out, "kl{count}"),
            Modifier::Drop(End::Highest, count) => write!(out, "dh{count}"),
            Modifier::Drop(End::Lowest, count) => write!(out, "dl{count}"),
            Modifier::Explode(how, test) => {
                out.write_str(match how {
                    Explosion::Plain => "!",
                    Explosion::Compound => "!!",
                    Explosion::Penetrate => "!p",
                    Explosion::Once => "!o",
                })?;
                test.iter().try_for_each(|test| test.fmt(out))
            }
            Modifier::RerollOnce(test) => write!(out, "ro{test}"),
            Modifier::RerollAlways(test) => write!(out, "rr{test}"),
            Modifier::Min(bound) => write!(out, "min{bound}"),
            Modifier::Max(bound) => write!(out, "max{bound}"),
            Modifier::Count(test) => write!(out, "cs{test}"),
            Modifier::Net(succeeds, fails) => write!(out, "cs{succeeds}f{fails}"),
        }
    }
}

impl<N: fmt::Display> fmt::Display for Test<N> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", if self.0 == Comparison::Equal { "" } else { self.0.symbol() }, self.1)
    }
}
