//! When two values are equal, and which comes first.

use std::cmp::Ordering;

use super::Machine;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::number::Comparison;
use crate::program::tree::{Expr, ExprKind};
use crate::world::Value;

/// Whether they are equal, or `None` if they are of unlike kinds.
pub fn equal(left: &Value, right: &Value) -> Option<bool> {
    match (left.compared(), right.compared()) {
        (Value::Text(left), Value::Text(right)) => Some(is_same_text(left, right)),
        (Value::Truth(left), Value::Truth(right)) => Some(left == right),
        (Value::Creature(left), Value::Creature(right)) => Some(left == right),
        (Value::Table(left, _), Value::Table(right, _)) => Some(left == right),
        (Value::Dice(left), Value::Dice(right)) => Some(left == right),
        (Value::List(left), Value::List(right)) => {
            let (left, right) = (left.items(), right.items());
            let are_equal = |(left, right)| equal(left, right) == Some(true);
            Some(left.len() == right.len() && left.iter().zip(right).all(are_equal))
        }
        (left, right) => order(left, right).map(Ordering::is_eq),
    }
}

fn is_same_text(left: &str, right: &str) -> bool {
    match left.bytes().zip(right.bytes()).find(|(one, other)| one != other) {
        None => left.len() == right.len(),
        Some((one, other)) => !(one.is_ascii() && other.is_ascii()) && as_typed(left).eq(as_typed(right)),
    }
}

/// The text with the marks that blogs and word processors curl or stretch put back.
fn as_typed(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|mark| match mark {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' | '−' => '-',
        '×' => 'x',
        other => other,
    })
}

/// Which comes first, for the kinds that have an order. Text goes as in a dictionary.
pub fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left.compared(), right.compared()) {
        (Value::Number(left), Value::Number(right)) => Some(left.compare(*right)),
        (Value::Duration(left), Value::Duration(right)) => Some(left.seconds.cmp(&right.seconds)),
        (Value::Text(left), Value::Text(right)) => {
            let (one, other) = (left.chars().flat_map(char::to_lowercase), right.chars().flat_map(char::to_lowercase));
            Some(one.cmp(other).then_with(|| left.cmp(right)))
        }
        _ => None,
    }
}

/// Text that is the same for two values exactly when they are equal, for hashing.
pub fn fingerprint(value: &Value) -> String {
    match value.compared() {
        Value::Duration(duration) => format!("{}s", duration.seconds),
        Value::List(list) => format!("[{}]", list.items().iter().map(fingerprint).collect::<Vec<_>>().join(",")),
        Value::Text(text) => format!("{}'{}", text.chars().count(), as_typed(text).collect::<String>()),
        other => format!("{other:?}"),
    }
}

impl<'a> Machine<'a> {
    pub(super) fn comparison(&mut self, comparison: Comparison, left: &'a Expr, right: &'a Expr) -> Fallible<bool> {
        // Two short texts that are at hand, as a `where` mostly has, are compared where they lie.
        let at_hand = |expr: &Expr| {
            if let ExprKind::Local(slot) = expr.kind { self.locals.get(self.frame.base + slot) } else { None }
        };
        if comparison == Comparison::Equal
            && let (Some(Value::Text(left)), Some(Value::Text(right))) =
                (at_hand(left).map(Value::compared), at_hand(right).map(Value::compared))
            && left.len() < 64
        {
            return Ok(is_same_text(left, right));
        }
        if self.is_branching() {
            return self.compare_at_once(comparison, left, right);
        }
        let (left, right) = (self.settled(left)?, self.settled(right)?);
        self.compare(comparison, &left, &right)
    }

    #[inline]
    pub(super) fn compare(&mut self, comparison: Comparison, left: &Value, right: &Value) -> Fallible<bool> {
        if let (Value::Number(left), Value::Number(right)) = (left, right) {
            return Ok(comparison.holds(left.compare(*right)));
        }
        // Putting text in order is slower than matching it, because capitals are ignored.
        let bytes_per_step = if matches!(comparison, Comparison::Equal | Comparison::NotEqual) { 16 } else { 4 };
        self.spend(left.bytes().min(right.bytes()) / bytes_per_step)?;
        let holds = match comparison {
            Comparison::Equal => equal(left, right),
            Comparison::NotEqual => equal(left, right).map(|equal| !equal),
            _ => order(left, right).map(|ordering| comparison.holds(ordering)),
        };
        holds.ok_or_else(|| self.cannot_compare(left, right))
    }

    #[cold]
    pub(super) fn cannot_compare(&self, left: &Value, right: &Value) -> Diagnostic {
        let (one, other) = (left.described(&self.world), right.described(&self.world));
        let help = match (left, right) {
            (Value::Nothing, _) | (_, Value::Nothing) => return self.wrong_kind("a value", &Value::Nothing),
            (Value::Rolled(_), Value::Number(_)) => "For the total that was rolled, write `.roll` after the result.",
            (Value::List(_), _) | (_, Value::List(_)) => "To look for something in a list, write `item in list`.",
            _ => "Compare numbers with numbers, and text with text.",
        };
        Diagnostic::new(format!("This compares {one} with {other}.")).help(help)
    }

    /// `item in whole`.
    pub(super) fn contains(&mut self, whole: &Value, item: &Value) -> Fallible<bool> {
        let text = match (whole, whole.compared()) {
            (_, Value::List(list)) => return Ok(self.position(list.items(), item)?.is_some()),
            (Value::Rolled(rolled), _) => rolled.text(),
            (Value::Text(text), _) => text,
            _ => return Err(self.wrong_kind("a list or text", whole)),
        };
        let Value::Text(part) = item.compared() else { return Err(self.wrong_kind("text", item)) };
        self.spend_bytes(text.len() + part.len())?;
        if text.is_ascii() && part.is_ascii() {
            return Ok(text.contains(&**part));
        }
        self.spend((text.len() + part.len()) / 8)?;
        Ok(as_typed(text).collect::<String>().contains(&as_typed(part).collect::<String>()))
    }

    pub(super) fn position(&mut self, items: &[Value], item: &Value) -> Fallible<Option<usize>> {
        let found = items.iter().position(|other| equal(other, item) == Some(true));
        let searched = found.map_or(items.len(), |index| index + 1);
        self.spend(searched.saturating_mul(1 + item.bytes() / 16) / 8)?;
        Ok(found)
    }
}
