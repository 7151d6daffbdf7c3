//! How big a world is.

use std::sync::Arc;

use super::value::BYTES_PER_ITEM;
use super::{Active, Creature, List, Value, World};
use crate::program::Set;

/// Roughly what a creature, an effect, a stat or a variable takes, besides its contents.
const BYTES_PER_PART: usize = 64;
/// Smaller values are counted again wherever they are held, which is quicker than looking them up.
const SMALLEST_COUNTED_ONCE: usize = 256;

impl World {
    /// How many things would have to be copied to change all of it.
    pub fn parts(&self) -> usize {
        let of_effect = |active: &Active| 1 + active.applications.len();
        let of_creature = |creature: &Arc<Creature>| {
            1 + creature.stats.len() + creature.effects.values().map(of_effect).sum::<usize>()
        };
        let decks = self.decks.values().map(|drawn| 1 + drawn.len());
        self.creatures.iter().map(of_creature).chain(decks).sum::<usize>() + self.variables.values().count()
    }

    /// Whether any variable or stat holds a table as a value.
    pub fn holds_a_table(&self) -> bool {
        fn holds(value: &Value, seen: &mut Set<usize>) -> bool {
            let items = match value {
                Value::List(list) => list.items(),
                Value::Rolled(rolled) => rolled.cells.items(),
                other => return matches!(other, Value::Table(..)),
            };
            value.address().is_some_and(|address| seen.insert(address)) && items.iter().any(|item| holds(item, seen))
        }
        let (stats, mut seen) = (self.creatures.iter().flat_map(|creature| creature.stats.values()), Set::default());
        stats.chain(self.variables.values()).any(|value| holds(value, &mut seen))
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let mut seen = Set::default();
        let stats = self.creatures.iter().flat_map(|creature| creature.stats.values());
        let values = stats.chain(self.variables.values()).map(|value| unseen_bytes(value, &mut seen));
        let names = self.creatures.iter().map(|creature| creature.name.len());
        values.chain(names).fold(self.parts().saturating_mul(BYTES_PER_PART), usize::saturating_add)
    }
}

impl Value {
    /// Where it lies in memory, if it can be held in several places at once.
    pub(super) fn address(&self) -> Option<usize> {
        match self {
            Value::Text(text) => Some(text.as_ptr().addr()),
            Value::List(list) => Some(Arc::as_ptr(list).addr()),
            Value::Dice(formula) => Some(Arc::as_ptr(formula).addr()),
            Value::Rolled(rolled) => Some(Arc::as_ptr(rolled).addr()),
            _ => None,
        }
    }
}

fn unseen_bytes(value: &Value, seen: &mut Set<usize>) -> usize {
    let Some(address) = value.address().filter(|_| value.bytes() >= SMALLEST_COUNTED_ONCE) else {
        return value.bytes();
    };
    if !seen.insert(address) {
        return 0;
    }
    let mut of_items =
        |list: &List| list.items().iter().map(|item| BYTES_PER_ITEM + unseen_bytes(item, seen)).sum::<usize>();
    match value {
        Value::List(list) => of_items(list),
        Value::Rolled(rolled) => rolled.text.get().map_or(0, |text| text.len()) + of_items(&rolled.cells),
        _ => value.bytes(),
    }
}
