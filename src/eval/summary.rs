//! Puts in words what a command did, besides its text. Hidden effects are left out.

use std::sync::Arc;

use serde::Serialize;

use super::Machine;
use super::record::{Draw, Step};
use crate::diagnostic::Fallible;
use crate::number::Number;
use crate::program::{EffectId, Map};
use crate::world::{CreatureId, Mark};
use smallvec::SmallVec;

/// All of one effect that a command put on one creature.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Applied {
    /// The creature's name, or `self` or `target` for a stand-in.
    pub on: Arc<str>,
    /// The effect's name.
    pub name: Arc<str>,
    /// The amount that its applications stack up to.
    pub amount: Number,
    /// How long they last between them. `None` lasts until it is removed.
    pub seconds: Option<i64>,
    /// How it reads, such as `soaked for 6 rounds`.
    pub words: String,

    #[serde(skip)]
    pub(crate) creature: CreatureId,
    /// How many were applied before it.
    #[serde(skip)]
    index: usize,
}

/// The time that a command passed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Passage {
    /// How long, in words.
    pub length: String,
    /// Each creature and effect whose `every` handlers ran, and how often.
    pub ticked: Vec<(Arc<str>, Arc<str>, u64)>,
    /// Each creature and effect that ran out.
    pub ended: Vec<(Arc<str>, Arc<str>)>,
}

/// The record of a command, in words. Hidden effects are left out.
#[derive(Debug, Default)]
pub struct Summary {
    /// What [`Machine::write_summary`] writes.
    pub lines: String,
    pub steps: Vec<Step>,
    pub marks: Vec<Mark>,
    pub draws: Vec<Draw>,
    pub effects: Vec<Applied>,
    pub passage: Option<Passage>,
    pub absences: Vec<String>,
    pub remarks: Vec<String>,
}

impl<'a> Machine<'a> {
    /// All there is to tell of the last run.
    pub fn summary(&mut self) -> Fallible<Summary> {
        let (steps, draws) = (std::mem::take(&mut self.record.steps), std::mem::take(&mut self.record.draws));
        let (marks, length, mut effects) = (self.page.take_marks(), self.page.text.len(), Vec::new());
        self.write_lines(Some(&mut effects))?;
        let lines = self.page.text.split_off(length);
        let record = &self.record;
        let named = |(who, effect)| Some((self.world.creature(who).name.clone(), self.shown_name(effect)?.clone()));
        let tick = |(&key, &count)| named(key).map(|(on, name)| (on, name, count));
        let passage = record.passed.map(|length| Passage {
            length: if length.seconds == 0 { "a moment".into() } else { length.in_words(self.world.round_seconds) },
            ticked: record.ticked.iter().filter_map(tick).collect(),
            ended: record.ended.iter().copied().filter_map(named).collect(),
        });
        let (absences, remarks) =
            (record.absences.iter().cloned().collect(), record.remarks.values().cloned().collect());
        Ok(Summary { lines, steps, marks, draws, effects, passage, absences, remarks })
    }

    /// Adds a line to the page for each creature, such as `target: muddy, soaked for 6 rounds`, and for what ran out.
    pub fn write_summary(&mut self) -> Fallible<()> {
        self.write_lines(None)
    }

    fn write_lines(&mut self, mut told: Option<&mut Vec<Applied>>) -> Fallible<()> {
        self.page.begin_afterword();
        let mut last = None;
        for index in by_creature(self.record.applied.keys()) {
            let Some((&(who, effect), &tally)) = self.record.applied.get_index(index) else { break };
            let Some(name) = self.shown_name(effect) else { continue };
            // In JSON, the name stands beside each effect.
            self.spend(self.world.creature(who).name.len() / 8)?;
            self.lead_in(who, &mut last, "\n")?;
            let (passage, ()) = self.passage(|machine| machine.write_effect(true, who, effect, tally))?;
            if let Some(told) = &mut told {
                let (on, words) = (self.world.creature(who).name.clone(), self.page.words_of(&passage).to_owned());
                let (amount, seconds) =
                    (tally.amount.unwrap_or(Number::ONE), tally.lasting.map(|lasting| lasting.seconds));
                told.push(Applied { on, name: name.clone(), amount, seconds, words, creature: who, index });
            }
        }
        told.into_iter().for_each(|told| told.sort_by_key(|applied| applied.index));
        self.page.text.extend(last.take().map(|_| '\n'));
        for index in by_creature(self.record.ended.iter()) {
            let (who, effect) = self.record.ended[index];
            let Some(name) = self.shown_name(effect) else { continue };
            self.lead_in(who, &mut last, " ended\n")?;
            self.write(&name.replace('_', " "))?;
        }
        self.page.text.extend(last.map(|_| " ended\n"));
        self.page.text.extend(self.record.remarks.values().flat_map(|remark| [remark, "\n"]));
        self.page.check_size()
    }

    /// Carries on the line of the `last` creature, or else ends it and starts one for `who`.
    fn lead_in(&mut self, who: CreatureId, last: &mut Option<CreatureId>, ending: &str) -> Fallible<()> {
        match last.replace(who) {
            Some(last) if last == who => self.page.text.push_str(", "),
            last => self.page.text.extend([last.map_or("", |_| ending), &self.world.creature(who).name, ": "]),
        }
        self.page.check_size()
    }

    fn shown_name(&self, effect: EffectId) -> Option<&'a Arc<str>> {
        self.program.effects.get(effect).filter(|effect| !effect.about.is_hidden).map(|effect| effect.shown_name())
    }
}

/// The indices of `keys`, with each creature's together. A few of one creature need no allocation.
fn by_creature<'k>(keys: impl Iterator<Item = &'k (CreatureId, EffectId)>) -> SmallVec<[usize; 8]> {
    let creatures: SmallVec<[CreatureId; 8]> = keys.map(|(who, _)| *who).collect();
    if creatures.iter().all(|who| *who == creatures[0]) {
        return (0..creatures.len()).collect();
    }
    let mut indices: Map<CreatureId, Vec<usize>> = Map::default();
    creatures.into_iter().enumerate().for_each(|(index, who)| indices.entry(who).or_default().push(index));
    indices.into_values().flatten().collect()
}
