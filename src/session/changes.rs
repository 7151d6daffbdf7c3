//! What a command changed, found by comparing the game with how it was.

use std::sync::Arc;

use super::status::{EffectLine, StatLine};
use super::{Game, Outcome};
use crate::eval::Event;
use crate::program::{StatId, VariableId};
use crate::world::{Active, Creature, CreatureId, Value, World};

/// How a creature stands after a change that the command's result does not tell of.
pub struct Standing {
    pub name: Arc<str>,
    pub stats: Vec<StatLine>,
    pub effects: Vec<EffectLine>,
}

impl Game {
    /// Whether the campaign is as it was `before`. Reading a variable may work out its starting value, which is no change.
    pub(crate) fn is_unchanged_since(&self, before: &Game) -> bool {
        let World { creatures, variables, decks, now, round_seconds, actor, target, files_with_stats: _ } = &self.world;
        let old = &before.world;
        let is_kept = |(id, value): (VariableId, &Value)| match (old.variables.get(&id), value) {
            (Some(Value::List(old)), Value::List(new)) if Arc::ptr_eq(old, new) => true,
            (Some(old), _) => old == value,
            (None, _) => self.start_of(id).is_some_and(|start| start == *value),
        };
        (*now, *round_seconds, *actor, *target) == (old.now, old.round_seconds, old.actor, old.target)
            && creatures.len() == old.creatures.len()
            && creatures.iter().zip(&old.creatures).all(|(new, old)| Arc::ptr_eq(new, old) || new == old)
            && variables.beside(&old.variables).all(is_kept)
            && old.variables.beside(variables).all(|(id, _)| variables.contains_key(&id))
            && *decks == old.decks
            && self.typed == before.typed
            && self.files().map(|file| &file.key).eq(before.files().map(|file| &file.key))
    }

    fn start_of(&self, id: VariableId) -> Option<Value> {
        let setting = &self.program.variables.get(id)?.0;
        self.peek(|machine| machine.starting_value(setting, None))
    }

    /// Each creature that had a stat set, or an effect lessened, by the command that led from `before` to `outcome`.
    pub(crate) fn standings(&self, before: &Game, outcome: &Outcome) -> Vec<Standing> {
        let status = std::cell::LazyCell::new(|| self.status());
        let has_rolled = outcome.steps.iter().any(|step| matches!(step.event, Event::Table { .. }));
        let standing = |(who, new): (CreatureId, &Creature)| {
            let old = before.world.creatures.get(who.0 as usize).filter(|old| !std::ptr::eq(&***old, new))?;
            let is_set = |(stat, value): &(&StatId, &Value)| old.stats.get(*stat) != Some(*value);
            let set: Vec<StatId> = new.stats.iter().filter(is_set).map(|(stat, _)| *stat).collect();
            // `pass` tells what ended, and a stand-in is cleared before each table.
            let is_expected = outcome.passage.is_some() || (who.is_stand_in() && has_rolled);
            // An assignment to a drained stat moves an effect without applying it.
            let is_drained = old.effects != new.effects
                && outcome.effects.iter().all(|effect| effect.creature != who)
                && self.is_drained(new);
            let is_relieved = !is_expected && (is_drained || self.is_relieved(old, new));
            if set.is_empty() && !is_relieved {
                return None;
            }
            let stats: Vec<_> = status.lines(who, set.clone()).filter(|(_, line)| line.is_everyday()).collect();
            (is_relieved || stats.iter().any(|(stat, _)| set.contains(stat))).then(|| Standing {
                name: new.name.clone(),
                stats: stats.into_iter().map(|(_, line)| line).collect(),
                effects: status.effects(who).into_iter().filter(|line| !line.is_hidden && !line.is_idle).collect(),
            })
        };
        self.world.present().filter_map(standing).collect()
    }

    fn is_drained(&self, creature: &Creature) -> bool {
        creature.effects.keys().filter_map(|id| self.program.effects.get(*id)).any(|effect| !effect.drains.is_empty())
    }

    /// Whether any effect that is not hidden has come off, wholly or in part.
    fn is_relieved(&self, old: &Creature, new: &Creature) -> bool {
        old.effects.iter().any(|(id, was)| {
            let Some(effect) = self.program.effects.get(*id).filter(|effect| !effect.about.is_hidden) else {
                return false;
            };
            new.effects.get(id).is_none_or(|is| {
                let loss = was.amount(effect.stacking).and_then(|amount| amount.minus(is.amount(effect.stacking)?));
                let has_clock = |active: &Active| active.time_left(self.world.now).is_some();
                loss.is_ok_and(|loss| loss.is_positive()) || (has_clock(is) && !has_clock(was))
            })
        })
    }
}
