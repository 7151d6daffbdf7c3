//! What has been drawn from a deck, and how it is found again after the deck is edited.

use std::sync::Arc;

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

/// What is drawn from the deck as it now reads, if that has changed. It had `old_size` rows.
pub fn realigned(drawn: &Drawn, deck: &Table, old_size: Option<usize>) -> Option<Drawn> {
    let size = deck.rows.len();
    let is_in_place = |row: usize, text: &str| row < size && deck.written(row) == text;
    if drawn.iter().all(|(row, text)| is_in_place(*row, text)) {
        return None;
    }
    let mut free: Map<_, Vec<usize>> = Map::default();
    for row in (0..size).rev().filter(|row| !drawn.get(row).is_some_and(|text| is_in_place(*row, text))) {
        free.entry(deck.written(row)).or_default().push(row);
    }
    let mut find = |row: usize, text: &str| if is_in_place(row, text) { Some(row) } else { free.get_mut(text)?.pop() };
    let found: Vec<Option<usize>> = drawn.iter().map(|(row, text)| find(*row, text)).collect();
    // If nothing has moved, a row that is not found has been reworded where it stands.
    let is_unmoved =
        old_size == Some(size) && drawn.keys().zip(&found).all(|(row, new)| new.is_none_or(|new| new == *row));
    let (mut gone, mut present) = (Drawn::default(), Vec::new());
    for ((&row, text), new) in drawn.iter().zip(found) {
        match new.or((is_unmoved && row < size).then_some(row)) {
            Some(row) => present.push((row, deck.written(row).into())),
            None => drop(gone.insert(departed(gone.len()), text.clone())),
        }
    }
    gone.extend(present);
    Some(gone)
}
