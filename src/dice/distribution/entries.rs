//! Lists of outcomes with their chances: how small a chance can be, and what a list costs.

use std::cmp::Ordering;

use crate::diagnostic::Fallible;
use crate::limits::Budget;

/// No chance falls below this, so a total that is possible never looks impossible.
pub const FAINT: f64 = 1e-305;
/// Chances from here up owe nothing to [`FAINT`].
pub const VISIBLE: f64 = 1e-290;

const MOST_ENTRIES: usize = 1 << 22;
const ENTRIES_PER_STEP: usize = 8;

/// The chance that two independent, possible things both happen.
#[inline]
pub fn both(first: f64, second: f64) -> f64 {
    (first * second).max(FAINT)
}

/// Pays for a list of this many entries, before it is made.
pub fn reserve(entries: usize, budget: &mut Budget) -> Fallible<()> {
    budget.spend(if entries > MOST_ENTRIES { u64::MAX } else { 1 + (entries / ENTRIES_PER_STEP) as u64 })
}

/// `entries` in order, with the chances of equal ones added.
pub fn merged<T>(mut entries: Vec<(T, f64)>, order: impl Fn(&T, &T) -> Ordering) -> Vec<(T, f64)> {
    entries.sort_by(|left, right| order(&left.0, &right.0));
    entries.dedup_by(|next, kept| {
        let same = order(&next.0, &kept.0).is_eq();
        if same {
            kept.1 += next.1;
        }
        same
    });
    entries
}
