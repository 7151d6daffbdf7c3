//! Keeps creatures' names apart, so that a second Goblin is Goblin 2.

use std::sync::Arc;

use super::{Machine, plural};
use crate::diagnostic::Fallible;
use crate::name::{fold, numbered};
use crate::program::tree::Expr;
use crate::program::{Map, Set};
use crate::world::{Creature, CreatureId, Value};

/// For each folded kind, the numbers in use, and one below which all are. A name with no number counts as 1.
pub type Taken = Map<String, (Set<u64>, u64)>;

impl<'a> Machine<'a> {
    /// `name` if nobody has it, and otherwise with the lowest number that is free.
    pub(super) fn free_name(&mut self, name: &str) -> Fallible<Arc<str>> {
        if self.names_taken.is_none() {
            let mut taken = Taken::default();
            for (_, creature) in self.world.present().filter(|(id, _)| !id.is_stand_in()) {
                self.tray.budget.spend(2 + creature.name.len() as u64 / 8)?;
                let (kind, number) = numbered(&creature.name);
                taken.entry(fold(kind)).or_default().0.insert(number.unwrap_or(1));
            }
            self.names_taken = Some(taken);
        }
        let (kind, number) = numbered(name);
        let (numbers, searched) = self.names_taken.get_or_insert_default().entry(fold(kind)).or_default();
        if numbers.insert(number.unwrap_or(1)) {
            return Ok(name.into());
        }
        loop {
            self.tray.budget.spend(1)?;
            *searched += 1;
            if *searched > 1 && numbers.insert(*searched) {
                return Ok(format!("{kind} {searched}").into());
            }
        }
    }

    /// Those of a kind are told together: "Goblins 1-3, 5".
    pub(super) fn roll_call(&mut self, who: &'a Expr) -> Fallible<Value> {
        let names: Vec<_> = self.bearers(Some(who))?.iter().map(|&who| self.world.creature(who).name.clone()).collect();
        self.spend(names.iter().map(|name| 4 + name.len()).sum())?;
        let words = roll_call(names.iter().map(|name| &**name));
        Value::list(words.into_iter().map(Value::text))
    }

    /// Lets another creature have the name of one that has left.
    pub(super) fn give_up_name(&mut self, who: CreatureId) {
        let (kind, number) = numbered(&self.world.creature(who).name);
        if let Some((numbers, searched)) = self.names_taken.as_mut().and_then(|taken| taken.get_mut(&fold(kind))) {
            let number = number.unwrap_or(1);
            numbers.swap_remove(&number);
            *searched = (*searched).min(number.saturating_sub(1));
        }
    }

    /// The bearer of what belongs to the whole campaign.
    pub(super) fn the_world(&mut self) -> Fallible<CreatureId> {
        self.spend(self.world.creatures.len() / 4)?;
        if let Some((id, _)) = self.world.present().find(|(_, creature)| creature.is_world()) {
            return Ok(id);
        }
        let defaults_from = self.files_with_stats()?;
        self.names_taken = None;
        let world = Creature { name: Creature::WORLD.into(), defaults_from, ..Creature::default() };
        Ok(self.world.to_mut().add_creature(world))
    }
}

/// An entry for each kind that is numbered, and for each name that is not.
pub fn roll_call<'n>(names: impl Iterator<Item = &'n str>) -> Vec<String> {
    let mut kinds: Map<(&str, Option<usize>), Vec<u64>> = Map::default();
    for (index, (kind, number)) in names.map(numbered).enumerate() {
        kinds.entry((kind, number.is_none().then_some(index))).or_default().extend(number);
    }
    let run = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(u64::to_string).collect(),
    };
    let entry = |((kind, _), mut numbers): ((&str, _), Vec<u64>)| {
        numbers.sort_unstable();
        let runs: Vec<String> = numbers.chunk_by(|one, next| next - one == 1).map(run).collect();
        match numbers.len() {
            0 => kind.to_owned(),
            1 => format!("{kind} {}", runs[0]),
            _ => format!("{} {}", plural(kind), runs.join(", ")),
        }
    };
    kinds.into_iter().map(entry).collect()
}
