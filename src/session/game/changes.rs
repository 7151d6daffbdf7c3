//! What a command changed, found by comparing the game with how it was.

use std::cell::LazyCell;
use std::ops::Deref;
use std::sync::Arc;

use super::Game;
use super::status::{Detail, EffectLine, Onlooker, Standing};
use crate::eval::roll_call;
use crate::program::{Map, StatId, VariableId};
use crate::session::outcome::Outcome;
use crate::world::{Creature, CreatureId, Value, World};

impl Game {
    /// Whether the campaign is as it was `before`. Reading a variable may work out its starting value, which is no change.
    pub(crate) fn is_unchanged_since(&self, before: &Game) -> bool {
        let World { creatures, variables, decks, now, beat, round_seconds, actor, target, files_with_stats: _ } =
            &self.world;
        let old = &before.world;
        let is_kept = |(id, value): (VariableId, &Value)| match (old.variables.get(&id), value) {
            (Some(Value::List(old)), Value::List(new)) if Arc::ptr_eq(old, new) => true,
            (Some(old), _) => old == value,
            (None, _) => self.start_of(id).is_some_and(|start| start == *value),
        };
        (*now, *round_seconds, *actor, *target) == (old.now, old.round_seconds, old.actor, old.target)
            && *beat == old.beat
            && creatures.len() == old.creatures.len()
            && creatures.iter().zip(&old.creatures).all(|(new, old)| Arc::ptr_eq(new, old) || new == old)
            && variables.beside(&old.variables).all(is_kept)
            && old.variables.beside(variables).all(|(id, _)| variables.contains_key(&id))
            && *decks == old.decks
            && self.declared.iter().map(Arc::as_ptr).eq(before.declared.iter().map(Arc::as_ptr))
            && self.files().map(|file| &file.key).eq(before.files().map(|file| &file.key))
    }

    /// How the command that led from `before` leaves the creatures that it tells of, and those that it does not.
    pub(crate) fn standings(&self, before: &Game, outcome: &Outcome) -> (Vec<Standing>, Vec<Standing>) {
        let onlooker = LazyCell::new(|| self.onlooker());
        (affected(outcome, &onlooker), self.changed(before, outcome, &onlooker))
    }

    /// Each creature that had a stat set, or an effect lessened.
    fn changed(&self, before: &Game, outcome: &Outcome, onlooker: &impl Deref<Target = Onlooker>) -> Vec<Standing> {
        let has_rolled = outcome.steps.iter().any(|step| step.table.is_some());
        let standing = |(who, new): (CreatureId, &Creature)| {
            let old = before.world.creatures.get(who.0 as usize).filter(|old| !std::ptr::eq(&***old, new))?;
            let is_set = |(stat, value): &(&StatId, &Value)| old.stats.get(*stat) != Some(*value);
            let set: Vec<StatId> = new.stats.iter().filter(is_set).map(|(stat, _)| *stat).collect();
            // Moving the clock tells what ended, and a stand-in is cleared before each table.
            let is_expected =
                outcome.passage.is_some() || before.world.beat != self.world.beat || (who.is_stand_in() && has_rolled);
            // An assignment to a drained stat moves an effect without applying it.
            let is_drained = || {
                let mut effects = new.effects.keys().filter_map(|id| self.program.effects.get(*id));
                outcome.effects.iter().all(|effect| effect.creature != who)
                    && old.effects != new.effects
                    && effects.any(|effect| !effect.drains.is_empty())
            };
            let is_news = (!is_expected && (is_drained() || self.is_relieved(old, new)))
                || set.iter().any(|stat| onlooker.stat(who, *stat, Detail::Everyday).is_some());
            is_news.then(|| onlooker.standing(who, &set, Detail::Everyday))
        };
        self.world.present().filter_map(standing).collect()
    }

    /// Whether any effect that is not hidden has come off, wholly or in part.
    fn is_relieved(&self, old: &Creature, new: &Creature) -> bool {
        old.effects.iter().any(|(id, was)| {
            let Some(effect) = self.program.effects.get(*id).filter(|effect| !effect.about.is_hidden) else {
                return false;
            };
            new.effects.get(id).is_none_or(|is| {
                let loss = was.amount(effect.stacking).and_then(|amount| amount.minus(is.amount(effect.stacking)?));
                loss.is_ok_and(|loss| loss.is_positive()) || (is.is_timed() && !was.is_timed())
            })
        })
    }
}

fn affected(outcome: &Outcome, onlooker: &impl Deref<Target = Onlooker>) -> Vec<Standing> {
    let (mut told, mut first_called) = (Map::<_, Vec<EffectLine>>::default(), Map::default());
    let line = |words| EffectLine { words, ..EffectLine::default() };
    for effect in &outcome.effects {
        first_called.entry(&effect.on).or_insert(effect.creature);
        told.entry((&effect.on, Some(effect.creature))).or_default().push(line(effect.words.clone()));
    }
    // Two creatures may share a name. What ended is told by name alone, so it goes with the first of them.
    for (on, name) in outcome.passage.iter().flat_map(|passage| &passage.ended) {
        let words = format!("{} ended", name.replace('_', " "));
        told.entry((on, first_called.get(on).copied())).or_default().push(line(words));
    }
    let standing = |((name, who), effects): ((&Arc<str>, Option<CreatureId>), _)| {
        let shown = |who| onlooker.always_shown.iter().filter_map(move |id| onlooker.stat(who, *id, Detail::Everyday));
        let stats = who.filter(|who| !who.is_stand_in()).into_iter().flat_map(shown).filter(|stat| stat.base.is_some());
        Standing { name: name.clone(), stats: stats.collect(), effects, ..Standing::default() }
    };
    together(told.into_iter().map(standing).collect())
}

/// Three or more in a row who stand alike share a line.
fn together(standings: Vec<Standing>) -> Vec<Standing> {
    let mut runs: Vec<(Vec<Standing>, String)> = Vec::new();
    for standing in standings {
        let words = standing.to_string();
        match runs.last_mut().filter(|(_, last)| *last == words) {
            Some((run, _)) => run.push(standing),
            None => runs.push((vec![standing], words)),
        }
    }
    let shortened = |(mut run, _): (Vec<Standing>, _)| {
        if run.len() > 2 {
            run[0].name = roll_call(run.iter().map(|it| &*it.name)).join(", ").into();
            run.truncate(1);
        }
        run
    };
    runs.into_iter().flat_map(shortened).collect()
}
