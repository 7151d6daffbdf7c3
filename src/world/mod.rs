//! Everything that lasts from one command to the next: creatures, variables, decks and the clock.
//!
//! A command works on a copy, which shares all that it does not change. That is the whole of rollback and undo.

mod active;
pub mod deck;
#[doc(hidden)]
pub mod saved;
mod size;
mod text;
mod value;

use std::sync::Arc;

pub use active::{Active, Application};
pub use text::{Mark, MarkKind, Text};
pub use value::{List, Rolled, Value};

use crate::duration::{DEFAULT_ROUND_SECONDS, Duration, Moment, Unit};
use crate::program::{CallableId, EffectId, IdMap, Map, Origin, Program, StatId, Variable};
use deck::Drawn;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CreatureId(pub u32);

impl CreatureId {
    /// Who `self` and `target` are until the GM says otherwise.
    pub const STAND_INS: [CreatureId; 2] = [CreatureId(0), CreatureId(1)];

    pub fn is_stand_in(self) -> bool {
        CreatureId::STAND_INS.contains(&self)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Creature {
    pub name: Arc<str>,
    /// The base values that are not simply the defaults.
    pub stats: Map<StatId, Value>,
    pub effects: Map<EffectId, Active>,
    /// The keys of the files whose defaults it was made with, nearest first. The bundled ones come after these.
    pub defaults_from: Arc<[Arc<str>]>,
    /// It has left the campaign, though a variable may still hold it.
    pub is_dismissed: bool,
}

impl Creature {
    /// The name of the one that bears what belongs to the whole campaign. It is made when it is first wanted.
    pub const WORLD: &str = "world";

    pub fn is_world(&self) -> bool {
        *self.name == *Creature::WORLD
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct World {
    /// By `CreatureId`, the stand-ins first. None is ever taken out.
    pub creatures: Vec<Arc<Creature>>,
    /// Those that have been set, or have had their starting value worked out.
    pub variables: IdMap<Variable, Value>,
    pub decks: Map<CallableId, Arc<Drawn>>,
    /// The keys of the files that declare stats, in the order that they joined. A stat that is new to a creature takes
    /// its default from the first.
    pub files_with_stats: Vec<Arc<str>>,
    /// In seconds since the campaign began.
    pub now: i64,
    /// Which turn of the round it is, or 0 if turns are not being taken.
    pub beat: u32,
    pub round_seconds: i64,
    /// Who `self` is by default.
    pub actor: CreatureId,
    pub target: CreatureId,
}

impl Default for World {
    fn default() -> World {
        let [actor, target] = CreatureId::STAND_INS;
        let creatures = ["self", "target"].map(|name| Arc::new(Creature { name: name.into(), ..Creature::default() }));
        let (variables, decks) = Default::default();
        World {
            creatures: creatures.into(),
            variables,
            decks,
            files_with_stats: Vec::new(),
            now: 0,
            beat: 0,
            round_seconds: DEFAULT_ROUND_SECONDS,
            actor,
            target,
        }
    }
}

impl World {
    pub fn creature(&self, id: CreatureId) -> &Creature {
        &self.creatures[id.0 as usize]
    }

    pub fn creature_mut(&mut self, id: CreatureId) -> &mut Creature {
        Arc::make_mut(&mut self.creatures[id.0 as usize])
    }

    /// Becomes a copy of `earlier`, keeping the room that it has.
    pub fn go_back_to(&mut self, earlier: &World) {
        let World { creatures, variables, decks, files_with_stats: _, now, beat, round_seconds, actor, target } =
            earlier;
        self.creatures.truncate(creatures.len());
        for (own, old) in self.creatures.iter_mut().zip(creatures).filter(|(own, old)| !Arc::ptr_eq(own, old)) {
            let Creature { stats, effects, is_dismissed, name: _, defaults_from: _ } = Arc::make_mut(own);
            copy(&old.stats, stats);
            copy(&old.effects, effects);
            *is_dismissed = old.is_dismissed;
        }
        self.variables.clone_from(variables);
        copy(decks, &mut self.decks);
        self.beat = *beat;
        (self.now, self.round_seconds, self.actor, self.target) = (*now, *round_seconds, *actor, *target);
    }

    /// Notes the files with stats that have joined since it last looked.
    pub fn meet_files(&mut self, program: &Program) {
        for module in program.modules.values().filter(|module| module.has_stats && module.origin != Origin::Bundled) {
            if !self.files_with_stats.contains(&module.key) {
                self.files_with_stats.push(module.key.clone());
            }
        }
    }

    pub fn add_creature(&mut self, creature: Creature) -> CreatureId {
        self.creatures.push(Arc::new(creature));
        CreatureId(self.creatures.len() as u32 - 1)
    }

    /// The stand-ins, and every creature that has not been dismissed.
    pub fn present(&self) -> impl Iterator<Item = (CreatureId, &Creature)> {
        let all = self.creatures.iter().enumerate().map(|(index, creature)| (CreatureId(index as u32), &**creature));
        all.filter(|(_, creature)| !creature.is_dismissed)
    }

    /// What `creatures` lists.
    pub fn real_creatures(&self) -> impl Iterator<Item = (CreatureId, &Creature)> {
        self.present().filter(|(id, creature)| !id.is_stand_in() && !creature.is_world())
    }

    pub fn active_mut(&mut self, who: CreatureId, effect: EffectId) -> Option<&mut Active> {
        self.creature_mut(who).effects.get_mut(&effect)
    }

    pub fn active(&self, who: CreatureId, effect: EffectId) -> Option<&Active> {
        self.creature(who).effects.get(&effect)
    }

    /// How many of a deck's `rows` have not been drawn.
    pub fn remaining(&self, deck: CallableId, rows: usize) -> usize {
        deck::remaining(self.decks.get(&deck).map(|drawn| &**drawn), rows)
    }

    pub fn moment(&self) -> Moment {
        Moment { seconds: self.now, beat: self.beat }
    }

    pub fn clock(&self) -> Duration {
        Duration { seconds: self.now, unit: if self.now == 0 { Unit::Second } else { Unit::Week } }
    }
}

/// Most of these maps are empty, and clearing one is much quicker than copying into it.
fn copy<K: Clone, V: Clone>(from: &Map<K, V>, to: &mut Map<K, V>) {
    match (from.is_empty(), to.is_empty()) {
        (true, true) => {}
        (true, false) => to.clear(),
        (false, _) => to.clone_from(from),
    }
}
