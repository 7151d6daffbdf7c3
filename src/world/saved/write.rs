//! From a world to its saved form.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::json::{FORMAT, VERSION};
use super::value::{SavedResult, SavedValue, Tagged};
use super::{ByFile, Saved, SavedApplication, SavedCreature, SavedDeck, SavedEffect, dice};
use crate::diagnostic::Fallible;
use crate::limits;
use crate::program::{EffectId, Map, Program, Set};
use crate::world::deck::Former;
use crate::world::{Active, Application, CreatureId, Rolled, Value, World};

/// A value smaller than this is written out wherever it is held.
const SMALLEST_SHARED: usize = 512;
/// Writing gives up after this many values, which would all but fill a file.
const MOST_VALUES: usize = limits::FILE_BYTES / 3;

struct Writer<'a> {
    program: &'a Program,
    world: &'a World,
    /// The creatures to write, each numbered by its position. One that is dismissed and forgotten is left out.
    creatures: Set<CreatureId>,
    /// How many places hold each large value, by its address.
    holders: Map<usize, usize>,
    shared: Map<usize, SavedValue>,
    tables: Set<(Arc<str>, Arc<str>)>,
    values: usize,
}

impl Saved {
    /// The world alone, with no files or declarations.
    pub(crate) fn of(world: &World, program: &Program) -> Fallible<Saved> {
        let creatures = world.present().map(|(id, _)| id).collect();
        let (holders, shared, tables) = Default::default();
        let mut writer = Writer { program, world, creatures, holders, shared, tables, values: 0 };
        let stats = world.present().flat_map(|(_, creature)| creature.stats.values());
        stats.chain(world.variables.values()).for_each(|value| writer.count_holders(value));
        let (actor, target) = (writer.number(world.actor), writer.number(world.target));
        let mut variables = ByFile::new();
        for (id, value) in world.variables.iter() {
            let Some(identity) = program.variables.identity(id) else { continue };
            variables.entry(identity.owner.clone()).or_default().insert(identity.name.clone(), writer.value(value)?);
        }
        // Writing one may bring in a dismissed creature that it holds.
        let mut creatures = Vec::new();
        while let Some(&id) = writer.creatures.get_index(creatures.len()) {
            creatures.push(writer.creature(id)?);
        }
        Ok(Saved {
            format: FORMAT.to_owned(),
            version: VERSION,
            clock: world.now,
            beat: world.beat,
            round_length: world.round_seconds,
            actor,
            target,
            creatures,
            variables,
            decks: decks(world, program),
            files_with_stats: world.files_with_stats.clone(),
            tables: writer.tables.into_iter().collect(),
            shared: writer.shared.into_values().collect(),
            ..Saved::default()
        })
    }
}

fn decks(world: &World, program: &Program) -> ByFile<SavedDeck> {
    let mut decks = ByFile::new();
    for (id, drawn) in &world.decks {
        let Some(identity) = program.callables.identity(*id) else { continue };
        // A row that has left the deck has a number too high for this.
        let position = |row: usize| u32::try_from(row).ok().filter(|row| *row < u32::MAX / 2);
        let drawn =
            drawn.iter().map(|(row, text)| (position(*row).and_then(|row| NonZeroU32::new(row + 1)), text.clone()));
        let Former { size, fingerprints } = program.table(*id).map(Former::of).unwrap_or_default();
        let deck = SavedDeck { size, fingerprints, drawn: drawn.collect() };
        decks.entry(identity.owner.clone()).or_default().insert(identity.name.clone(), deck);
    }
    decks
}

/// Where a large value lies in memory.
fn address(value: &Value) -> Option<usize> {
    value.address().filter(|_| value.bytes() >= SMALLEST_SHARED)
}

/// A result's text, unless its first cell says the same.
fn own_text(rolled: &Rolled) -> Option<Value> {
    Some(Value::Text(rolled.text().clone())).filter(|text| rolled.cells.items().first() != Some(text))
}

impl Writer<'_> {
    fn count_holders(&mut self, value: &Value) {
        let Some(address) = address(value) else { return };
        let holders = self.holders.entry(address).or_default();
        *holders += 1;
        match value {
            _ if *holders > 1 => {}
            Value::List(list) => list.items().iter().for_each(|item| self.count_holders(item)),
            Value::Rolled(rolled) => {
                rolled.cells.items().iter().chain(&own_text(rolled)).for_each(|part| self.count_holders(part));
            }
            _ => {}
        }
    }

    fn number(&mut self, id: CreatureId) -> u32 {
        self.creatures.insert_full(id).0 as u32
    }

    fn creature(&mut self, id: CreatureId) -> Fallible<SavedCreature> {
        let (creature, program) = (self.world.creature(id), self.program);
        let named = creature.stats.iter().filter_map(|(stat, value)| Some((program.stats.identity(*stat)?, value)));
        Ok(SavedCreature {
            id: self.number(id),
            name: creature.name.clone(),
            stats: named.map(|(stat, value)| Ok((stat.name.clone(), self.value(value)?))).collect::<Fallible<_>>()?,
            effects: creature.effects.iter().filter_map(|(effect, active)| self.effect(*effect, active)).collect(),
            defaults_from: creature.defaults_from.to_vec(),
            dismissed: creature.is_dismissed,
        })
    }

    fn effect(&self, id: EffectId, active: &Active) -> Option<SavedEffect> {
        let identity = self.program.effects.identity(id)?;
        let saved = |&Application { amount, ends }| SavedApplication {
            amount: amount.map(SavedValue::from),
            ends: ends.map(|ends| ends.seconds),
            beat: ends.map_or(0, |ends| ends.beat),
        };
        Some(SavedEffect {
            name: identity.name.clone(),
            file: identity.owner.clone(),
            since: active.since.seconds,
            beat: active.since.beat,
            unit: active.unit,
            applications: active.applications.iter().map(saved).collect(),
            conditions_met: active.met.clone(),
        })
    }

    fn value(&mut self, value: &Value) -> Fallible<SavedValue> {
        self.values += 1;
        if self.values > MOST_VALUES {
            return Err(limits::campaign_too_big());
        }
        // The count passes over dismissed creatures, so a value that it missed may be held any number of times.
        let Some(address) = address(value).filter(|address| self.holders.get(address) != Some(&1)) else {
            return self.in_full(value);
        };
        let index = match self.shared.get_index_of(&address) {
            Some(index) => index,
            None => {
                let saved = self.in_full(value)?;
                self.shared.insert_full(address, saved).0
            }
        };
        Ok(Tagged::Shared(index).into())
    }

    fn in_full(&mut self, value: &Value) -> Fallible<SavedValue> {
        Ok(match value {
            Value::Nothing => SavedValue::Nothing,
            Value::Number(number) => (*number).into(),
            Value::Truth(truth) => SavedValue::Truth(*truth),
            Value::Text(text) => SavedValue::Text(text.clone().into_words()),
            Value::List(list) => SavedValue::List(self.items(list.items())?),
            Value::Dice(formula) => {
                let mut parts = Vec::new();
                dice::write(formula, &mut parts);
                self.values += parts.len();
                Tagged::Dice(parts).into()
            }
            Value::Duration(duration) => Tagged::Time(*duration).into(),
            Value::Table(id, form) => {
                let file = self.program.callables.identity(*id).map(|table| table.owner.clone()).unwrap_or_default();
                Tagged::Table(self.tables.insert_full((file, form.table.clone())).0).into()
            }
            Value::Creature(id) => Tagged::Creature(self.number(*id)).into(),
            Value::Rolled(rolled) => Tagged::Result(self.result(rolled)?).into(),
        })
    }

    fn result(&mut self, rolled: &Rolled) -> Fallible<SavedResult> {
        let (table, columns) = (rolled.form.table.clone(), rolled.form.columns.clone());
        let headings = if *rolled.form.headings == *columns { Vec::new() } else { rolled.form.headings.clone() };
        let text = own_text(rolled).map(|text| self.value(&text)).transpose()?;
        Ok(SavedResult { table, roll: rolled.roll, text, columns, headings, cells: self.items(rolled.cells.items())? })
    }

    fn items(&mut self, items: &[Value]) -> Fallible<Vec<SavedValue>> {
        items.iter().map(|item| self.value(item)).collect()
    }
}
