//! What has been drawn from a deck, and how it is found again after the deck is edited.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::name::stable_hash;
use crate::program::Map;
use crate::program::table::Table;

/// The rows drawn, each with its text. Those that an edit took out of the deck come first, under keys that no row has.
pub type Drawn = Map<usize, Arc<str>>;

/// A key for a drawn row that the deck no longer has. It is kept in case it comes back.
pub fn departed(index: usize) -> usize {
    usize::MAX - index
}

pub fn remaining(drawn: Option<&Drawn>, rows: usize) -> usize {
    let out = |drawn: &Drawn| drawn.len() - drawn.keys().take_while(|row| **row >= rows).count();
    rows.saturating_sub(drawn.map_or(0, out))
}

/// How a deck read when its rows were drawn.
#[derive(Clone, Default)]
pub struct Former {
    pub size: Option<usize>,
    /// One for each row. Version 1 campaigns have none.
    pub fingerprints: Vec<u32>,
}

impl Former {
    pub fn of(deck: &Table) -> Former {
        let fingerprints = (0..deck.rows.len()).map(|row| fingerprint(&deck.written(row))).collect();
        Former { size: Some(deck.rows.len()), fingerprints }
    }
}

/// A row's words, cell by cell. How they are lined up makes no difference.
fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split('|').flat_map(|cell| cell.split_whitespace().chain(["|"]))
}

fn fingerprint(row: &str) -> u32 {
    words(row).fold(0, |hash: u64, word| hash.rotate_left(7) ^ stable_hash(word)) as u32
}

/// What is drawn from the deck as it now reads, if that has changed.
pub fn realigned(drawn: &Drawn, deck: &Table, former: impl FnOnce() -> Former) -> Option<Drawn> {
    let size = deck.rows.len();
    let is_in_place = |row: usize, text: &str| row < size && words(&deck.written(row)).eq(words(text));
    if drawn.iter().all(|(row, text)| is_in_place(*row, text)) {
        return None;
    }
    let (mut free, new) = (Map::<u32, Vec<usize>>::default(), Former::of(deck).fingerprints);
    for row in (0..size).rev().filter(|row| !drawn.get(row).is_some_and(|text| is_in_place(*row, text))) {
        free.entry(new[row]).or_default().push(row);
    }
    let mut find =
        |row, text| is_in_place(row, text).then_some(row).or_else(|| free.get_mut(&fingerprint(text))?.pop());
    let mut found: Vec<Option<usize>> = drawn.iter().map(|(row, text)| find(*row, text)).collect();
    let Former { size: old_size, fingerprints: old } = former();
    if !old.is_empty() {
        find_reworded(drawn, &mut found, deck, &old, &new);
    } else if old_size == Some(size) && drawn.keys().zip(&found).all(|(row, new)| new.is_none_or(|new| new == *row)) {
        // Nothing has moved, so a row that is not found has been reworded where it stands.
        found = drawn.keys().map(|&row| (row < size).then_some(row)).collect();
    }
    let (mut gone, mut present) = (Drawn::default(), Vec::new());
    for (text, row) in drawn.values().zip(found) {
        match row {
            Some(row) => present.push((row, (*deck.written(row)).into())),
            None => drop(gone.insert(departed(gone.len()), text.clone())),
        }
    }
    gone.extend(present);
    Some(gone)
}

/// Looks among the rows that are new for those not yet `found`: by the first cell, the place, and then likeness.
fn find_reworded(drawn: &Drawn, found: &mut [Option<usize>], deck: &Table, old: &[u32], new: &[u32]) {
    const MOST_COMPARED: usize = 20_000;
    const LEAST_LIKENESS: f64 = 0.5;
    let (vanished, fresh) = (runs_missing_from(old, new), runs_missing_from(new, old));
    let mut free: BTreeSet<usize> = fresh.values().flatten().copied().collect();
    found.iter().flatten().for_each(|row| _ = free.remove(row));
    let first_cell = |row: &str| fingerprint(row.split('|').next().unwrap_or_default());
    let mut named = Map::<u32, Vec<usize>>::default();
    free.iter().for_each(|&row| named.entry(first_cell(&deck.written(row))).or_default().push(row));
    let named = drawn.values().map(|text| named.get(&first_cell(text)).filter(|rows| rows.len() == 1)?.first());
    let replaced = vanished
        .iter()
        .filter_map(|(after, run)| Some(run.iter().zip(fresh.get(after).filter(|new| new.len() == run.len())?)));
    let replaced: Map<&usize, &usize> = replaced.flatten().collect();
    let placed = drawn.keys().map(|row| replaced.get(row).copied());
    for (index, heir) in named.enumerate().chain(placed.enumerate()) {
        found[index] = found[index].or_else(|| free.take(heir?));
    }
    let lost = drawn.iter().zip(found).filter(|((row, _), found)| found.is_none() && **row < old.len());
    for ((_, text), found) in lost.take(MOST_COMPARED / free.len().max(1)) {
        let likeness = |row: &usize| (strsim::sorensen_dice(text, &deck.written(*row)), *row);
        let nearest = free.iter().map(likeness).max_by(|one, other| one.0.total_cmp(&other.0));
        *found = nearest.filter(|(likeness, _)| *likeness >= LEAST_LIKENESS).and_then(|(_, row)| free.take(&row));
    }
}

/// The rows of `deck` that `other` lacks, by the last row before them that both have.
fn runs_missing_from(deck: &[u32], other: &[u32]) -> Map<Option<u32>, Vec<usize>> {
    let (shared, mut runs, mut after) = (BTreeSet::from_iter(other), Map::<_, Vec<usize>>::default(), None);
    for (row, fingerprint) in deck.iter().enumerate() {
        if shared.contains(fingerprint) { after = Some(*fingerprint) } else { runs.entry(after).or_default().push(row) }
    }
    runs
}
