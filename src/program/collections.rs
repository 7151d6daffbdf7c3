//! Maps and sets that keep their order. Hashing with a fixed key asks the platform for no entropy.

use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

pub type Map<K, V> = IndexMap<K, V, FixedState>;
pub type Set<T> = IndexSet<T, FixedState>;

/// `starts`, and all that they lead to, nearest first. `extend` adds what one of them leads to.
pub fn reachable<T: Copy + Hash + Eq>(starts: impl IntoIterator<Item = T>, extend: impl Fn(T, &mut Set<T>)) -> Set<T> {
    let (mut reached, mut done) = (Set::from_iter(starts), 0);
    while let Some(&next) = reached.get_index(done) {
        extend(next, &mut reached);
        done += 1;
    }
    reached
}
