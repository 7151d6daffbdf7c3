//! Numbers: exact, and never silently out of range.

use std::cmp::Ordering;
use std::fmt;

use num_rational::Ratio;
use num_traits::CheckedMul;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Fallible};

/// Past this size an `f64` cannot tell whole numbers apart.
const EXACT_RANGE: f64 = (1u64 << 53) as f64;

/// Wide enough that no one operation on two numbers overflows it.
type Wide = Ratio<i128>;

/// A number in the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    /// A whole number.
    Whole(i64),
    /// Any other.
    Fraction(Fraction),
}

/// A number that is not whole, in its lowest terms. It prints as `7/2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fraction {
    top: i64,
    bottom: std::num::NonZeroU64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unary {
    Negate,
    Abs,
    Floor,
    Ceil,
    Round,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

pub fn overflow() -> Diagnostic {
    Diagnostic::new("This number is too big to work with exactly.")
        .help("Whole numbers go up to about 9,000,000,000,000,000,000.")
}

impl Number {
    pub(crate) const ZERO: Number = Number::Whole(0);
    pub(crate) const ONE: Number = Number::Whole(1);

    /// The simplest fraction that `value` is the nearest `f64` to.
    pub(crate) fn from_f64(value: f64) -> Fallible<Number> {
        let ratio =
            Ratio::<i64>::approximate_float(value).filter(|_| value.abs() < EXACT_RANGE).ok_or_else(overflow)?;
        Number::from_wide(Wide::new((*ratio.numer()).into(), (*ratio.denom()).into()))
    }

    /// A fraction with too many digits to keep, as long compound interest has, is rounded.
    fn from_wide(wide: Wide) -> Fallible<Number> {
        let bottom = i64::try_from(*wide.denom()).ok().and_then(|bottom| bottom.unsigned_abs().try_into().ok());
        match (i64::try_from(*wide.numer()), bottom) {
            (top, _) if wide.is_integer() => top.map(Number::Whole).map_err(|_| overflow()),
            (Ok(top), Some(bottom)) => Ok(Number::Fraction(Fraction { top, bottom })),
            _ => Number::from_f64(*wide.numer() as f64 / *wide.denom() as f64),
        }
    }

    fn wide(self) -> Wide {
        match self {
            Number::Whole(whole) => Wide::from_integer(whole.into()),
            Number::Fraction(Fraction { top, bottom }) => Wide::new_raw(top.into(), bottom.get().into()),
        }
    }

    /// Reads `12`, `-3`, `+2`, `0.5` or `1,000.5`, and nothing else.
    #[inline]
    pub(crate) fn parse(text: &str) -> Option<Number> {
        if text.starts_with(|first: char| first.is_ascii_alphabetic()) { None } else { Number::parse_figures(text) }
    }

    fn parse_figures(text: &str) -> Option<Number> {
        let (sign, digits) = match text.strip_prefix(['-', '−', '–', '—']) {
            Some(digits) => (-1, digits),
            None => (1, text.strip_prefix('+').unwrap_or(text)),
        };
        let all_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        if !digits.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        let (whole, part) = digits.split_once('.').map_or((digits, None), |(whole, part)| (whole, Some(part)));
        let mut groups = whole.split(',');
        let first: i64 = groups.next()?.parse().ok()?;
        let value = groups.try_fold(first, |value, group| {
            let group: i64 = (group.len() == 3 && all_digits(group)).then(|| group.parse().ok())??;
            value.checked_mul(1000)?.checked_add(group)
        })?;
        let Some(part) = part else { return Some(Number::Whole(value * sign)) };
        const MOST_PLACES: usize = 18;
        let places = part.get(..part.len().min(MOST_PLACES)).filter(|_| all_digits(part))?;
        let bottom = 10_i128.pow(places.len() as u32);
        let top = i128::from(value) * bottom + places.parse::<i128>().ok()?;
        Number::from_wide(Wide::new(top * i128::from(sign), bottom)).ok()
    }

    /// The nearest floating-point number.
    pub fn as_f64(self) -> f64 {
        match self {
            Number::Whole(whole) => whole as f64,
            Number::Fraction(Fraction { top, bottom }) => top as f64 / bottom.get() as f64,
        }
    }

    /// The number itself, where `purpose` (such as "The number of dice") needs a whole one.
    #[inline]
    pub(crate) fn whole(self, purpose: &str) -> Fallible<i64> {
        match self {
            Number::Whole(whole) => Ok(whole),
            Number::Fraction(_) => Err(Diagnostic::new(format!("{purpose} must be a whole number, but it is {self}."))
                .help("Round it with `floor(...)`, `ceil(...)` or `round(...)`.")),
        }
    }

    #[inline]
    pub(crate) fn compare(self, other: Number) -> Ordering {
        match (self, other) {
            (Number::Whole(left), Number::Whole(right)) => left.cmp(&right),
            _ => self.compare_fractions(other),
        }
    }

    fn compare_fractions(self, other: Number) -> Ordering {
        let (left, right) = (self.wide(), other.wide());
        (left.numer() * right.denom()).cmp(&(right.numer() * left.denom()))
    }

    pub(crate) fn is_negative(self) -> bool {
        self.compare(Number::ZERO).is_lt()
    }

    pub(crate) fn is_positive(self) -> bool {
        self.compare(Number::ZERO).is_gt()
    }

    pub(crate) fn larger(self, other: Number) -> Number {
        if other.compare(self).is_gt() { other } else { self }
    }

    pub(crate) fn smaller(self, other: Number) -> Number {
        if other.compare(self).is_lt() { other } else { self }
    }

    pub(crate) fn plus(self, other: Number) -> Fallible<Number> {
        Arithmetic::Add.apply(self, other)
    }

    pub(crate) fn minus(self, other: Number) -> Fallible<Number> {
        Arithmetic::Subtract.apply(self, other)
    }

    pub(crate) fn times(self, other: Number) -> Fallible<Number> {
        Arithmetic::Multiply.apply(self, other)
    }

    /// To this many places after the point, or with a negative number before it.
    pub(crate) fn rounded_to(self, places: i64) -> Fallible<Number> {
        let scale = Number::Whole(10_i64.pow(places.unsigned_abs().min(18) as u32));
        let step = if places < 0 { scale } else { Arithmetic::Divide.apply(Number::ONE, scale)? };
        Number::from_wide((self.wide() / step.wide()).round().checked_mul(&step.wide()).ok_or_else(overflow)?)
    }

    /// It is exact wherever it can be.
    pub(crate) fn square_root(self) -> Fallible<Number> {
        if self.is_negative() {
            return Err(Diagnostic::new(format!("{self} has no square root."))
                .help("Keep it at 0 or more, with `max(0, ...)`."));
        }
        let root = Wide::new(self.wide().numer().isqrt(), self.wide().denom().isqrt());
        if root * root == self.wide() { Number::from_wide(root) } else { Number::from_f64(self.as_f64().sqrt()) }
    }

    /// Appends the number as `Display` shows it, but faster.
    #[inline(always)]
    pub(crate) fn write_to(self, text: &mut String) {
        match self {
            // Most totals have one digit or two, and which is a coin toss, so this does not branch on it.
            Number::Whole(small @ 0..100) => {
                let (tens, units, has_tens) = (small as u8 / 10, small as u8 % 10, small > 9);
                let end = text.len() + 1 + usize::from(has_tens);
                text.push(char::from(b'0' + if has_tens { tens } else { units }));
                text.push(char::from(b'0' + units));
                text.truncate(end);
            }
            _ => self.write_long(text),
        }
    }

    #[inline(never)]
    fn write_long(self, text: &mut String) {
        match self {
            Number::Whole(whole) => text.push_str(itoa::Buffer::new().format(whole)),
            Number::Fraction(_) => text.push_str(&self.to_string()),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Number::Whole(whole) => whole.fmt(out),
            _ if self.as_f64().abs() < 0.001 => (self.as_f64() as f32).fmt(out),
            _ => out.pad(format!("{:.4}", self.as_f64()).trim_end_matches('0').trim_end_matches('.')),
        }
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.top, self.bottom)
    }
}

impl Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Number::Whole(whole) => serializer.serialize_i64(whole),
            Number::Fraction(_) => serializer.serialize_f64(self.as_f64()),
        }
    }
}

impl Arithmetic {
    #[inline(always)]
    pub fn apply(self, left: Number, right: Number) -> Fallible<Number> {
        let (Number::Whole(a), Number::Whole(b)) = (left, right) else {
            return self.apply_to_fractions(left, right);
        };
        let whole = match self {
            Arithmetic::Add => a.checked_add(b),
            Arithmetic::Subtract => a.checked_sub(b),
            Arithmetic::Multiply => a.checked_mul(b),
            Arithmetic::Divide if a.checked_rem(b) == Some(0) => a.checked_div(b),
            Arithmetic::Remainder if b != 0 => a.checked_rem_euclid(b),
            _ => return self.apply_to_fractions(left, right),
        };
        whole.map(Number::Whole).ok_or_else(overflow)
    }

    fn apply_to_fractions(self, left: Number, right: Number) -> Fallible<Number> {
        let (a, b) = (left.wide(), right.wide());
        match self {
            Arithmetic::Divide | Arithmetic::Remainder if right == Number::ZERO => {
                Err(Diagnostic::new("This divides by zero.").help("Check for 0 first, with `if`."))
            }
            Arithmetic::Add => Number::from_wide(a + b),
            Arithmetic::Subtract => Number::from_wide(a - b),
            Arithmetic::Multiply => Number::from_wide(a * b),
            Arithmetic::Divide => Number::from_wide(a / b),
            Arithmetic::Remainder => {
                let left_over = (a.numer() * b.denom()).rem_euclid(b.numer() * a.denom());
                Number::from_wide(Wide::new(left_over, a.denom() * b.denom()))
            }
            Arithmetic::Min => Ok(left.smaller(right)),
            Arithmetic::Max => Ok(left.larger(right)),
        }
    }

    /// As it is written in code.
    pub fn symbol(self) -> &'static str {
        match self {
            Arithmetic::Add => "+",
            Arithmetic::Subtract => "-",
            Arithmetic::Multiply => "*",
            Arithmetic::Divide => "/",
            Arithmetic::Remainder => "%",
            Arithmetic::Min => "min",
            Arithmetic::Max => "max",
        }
    }
}

impl Unary {
    pub fn apply(self, number: Number) -> Fallible<Number> {
        match (self, number) {
            (Unary::Negate, _) => Number::ZERO.minus(number),
            (Unary::Abs, _) => Ok(number.larger(Number::ZERO.minus(number)?)),
            (_, Number::Whole(_)) => Ok(number),
            (Unary::Floor, _) => Number::from_wide(number.wide().floor()),
            (Unary::Ceil, _) => Number::from_wide(number.wide().ceil()),
            (Unary::Round, _) => Number::from_wide(number.wide().round()),
        }
    }

    /// As it is written in code.
    pub fn symbol(self) -> &'static str {
        match self {
            Unary::Negate => "-",
            Unary::Abs => "abs",
            Unary::Floor => "floor",
            Unary::Ceil => "ceil",
            Unary::Round => "round",
        }
    }
}

impl Comparison {
    #[inline]
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Comparison::Equal => ordering.is_eq(),
            Comparison::NotEqual => ordering.is_ne(),
            Comparison::Less => ordering.is_lt(),
            Comparison::AtMost => ordering.is_le(),
            Comparison::Greater => ordering.is_gt(),
            Comparison::AtLeast => ordering.is_ge(),
        }
    }

    /// As it is written in code.
    pub fn symbol(self) -> &'static str {
        match self {
            Comparison::Equal => "==",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
        }
    }
}
