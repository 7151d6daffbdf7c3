//! From a saved form to a world. Nothing in a file is trusted: what comes out is what commands could have made.

use std::sync::Arc;

use super::value::{SavedResult, SavedValue, Tagged};
use super::{Saved, SavedApplication, SavedCreature, SavedEffect, damaged, dice, read_fraction};
use crate::diagnostic::Fallible;
use crate::duration::Moment;
use crate::name::fold;
use crate::program::table::RowForm;
use crate::program::{CallableId, Map, Program, Set};
use crate::world::deck::{Former, departed};
use crate::world::{Active, Application, Creature, CreatureId, List, Rolled, Value, World};

struct Restorer {
    /// The file's numbers for its creatures, in the world's order.
    creatures: Set<u32>,
    shared: Vec<Value>,
    tables: Vec<Value>,
}

impl Saved {
    /// Its world, and how each deck read. Names that `program` lacks are given numbers in it.
    pub(crate) fn into_world(mut self, program: &mut Program) -> Fallible<(World, Map<CallableId, Former>)> {
        if self.version == 1 {
            self.follow_own_files(program);
        }
        let creatures: Set<u32> = self.creatures.iter().map(|creature| creature.id).collect();
        let is_stand_in = |id: &CreatureId| {
            self.creatures.get(id.0 as usize).is_some_and(|creature| creature.id == id.0 && !creature.dismissed)
        };
        if creatures.len() < self.creatures.len() {
            return Err(damaged("two creatures have the same id"));
        } else if !CreatureId::STAND_INS.iter().all(is_stand_in) {
            return Err(damaged("the creatures must start with the two stand-ins, 0 and 1"));
        } else if self.clock < 0 || self.round_length < 1 {
            return Err(damaged("its clock is below 0, or its rounds take no time"));
        }
        let table = |(file, name): (Arc<str>, Arc<str>)| {
            let id = program.callables.intern(&file, fold(&name));
            let missing = || Arc::new(RowForm { table: name, ..RowForm::default() });
            Value::Table(id, program.table(id).map_or_else(missing, |table| table.form.clone()))
        };
        let mut restorer =
            Restorer { creatures, shared: Vec::new(), tables: self.tables.into_iter().map(table).collect() };
        for saved in self.shared {
            let value = restorer.value(saved)?;
            restorer.shared.push(value);
        }
        let creatures = self.creatures.into_iter().map(|saved| restorer.creature(saved, program).map(Arc::new));
        let mut world = World {
            creatures: creatures.collect::<Fallible<_>>()?,
            now: self.clock,
            beat: self.beat,
            round_seconds: self.round_length,
            actor: restorer.id(self.actor)?,
            target: restorer.id(self.target)?,
            files_with_stats: self.files_with_stats,
            ..World::default()
        };
        for (file, variables) in self.variables {
            for (name, value) in variables {
                world.variables.insert(program.variables.intern(&file, fold(&name)), restorer.value(value)?);
            }
        }
        let mut former = Map::default();
        for (file, decks) in self.decks {
            for (name, deck) in decks {
                let id = program.callables.intern(&file, fold(&name));
                let drawn = deck.drawn.into_iter().enumerate().map(|(index, (position, text))| {
                    (position.map_or(departed(index), |position| position.get() as usize - 1), text)
                });
                world.decks.insert(id, Arc::new(drawn.collect()));
                former.insert(id, Former { size: deck.size, fingerprints: deck.fingerprints });
            }
        }
        Ok((world, former))
    }

    /// In version 1, every creature took its defaults from the campaign's files. One that is missing may come back.
    fn follow_own_files(&mut self, program: &Program) {
        let loaded = self.files.iter().filter_map(|file| Some(program.modules.get(&file.path)?.id()));
        let missing = self.files.iter().map(|file| file.path.clone()).filter(|key| !program.modules.contains_key(key));
        self.files_with_stats =
            program.files_with_stats(loaded.chain(program.prompt_parts())).into_iter().chain(missing).collect();
        for creature in self.creatures.iter_mut().skip(CreatureId::STAND_INS.len()) {
            creature.defaults_from.clone_from(&self.files_with_stats);
        }
    }
}

impl Restorer {
    fn id(&self, number: u32) -> Fallible<CreatureId> {
        let index = self.creatures.get_index_of(&number);
        index.map(|index| CreatureId(index as u32)).ok_or_else(|| damaged(format!("no creature has the id {number}")))
    }

    fn creature(&self, saved: SavedCreature, program: &mut Program) -> Fallible<Creature> {
        let mut creature = Creature {
            name: saved.name,
            is_dismissed: saved.dismissed,
            defaults_from: saved.defaults_from.into(),
            ..Creature::default()
        };
        for (name, value) in saved.stats {
            creature.stats.insert(program.intern_stat(fold(&name)), self.value(value)?);
        }
        for SavedEffect { name, file, since, beat, unit, applications, conditions_met } in saved.effects {
            let applications = applications.into_iter().map(|saved| self.application(saved));
            let mut applications = applications.collect::<Fallible<Vec<_>>>()?;
            applications.sort_by_key(|application| application.order());
            let is_empty = applications.is_empty();
            let since = Moment { seconds: since, beat };
            let active = Active { since, applications: applications.into(), unit, met: conditions_met };
            if creature.effects.insert(program.effects.intern(&file, fold(&name)), active).is_some() || is_empty {
                return Err(damaged(format!("`{name}` on {} is there twice, or has no applications", creature.name)));
            }
        }
        Ok(creature)
    }

    fn application(&self, SavedApplication { amount, ends, beat }: SavedApplication) -> Fallible<Application> {
        let ends = ends.map(|seconds| Moment { seconds, beat });
        match amount.map(|amount| self.value(amount)).transpose()? {
            None => Ok(Application { amount: None, ends }),
            Some(Value::Number(amount)) => Ok(Application { amount: Some(amount), ends }),
            Some(_) => Err(damaged("the amount of an effect is not a number")),
        }
    }

    fn value(&self, saved: SavedValue) -> Fallible<Value> {
        Ok(match saved {
            SavedValue::Nothing => Value::Nothing,
            SavedValue::Whole(whole) => Value::whole(whole),
            SavedValue::Truth(truth) => Value::Truth(truth),
            SavedValue::Text(text) => Value::text(text),
            SavedValue::List(items) => Value::List(Arc::new(self.list(items)?)),
            SavedValue::Tagged(tagged) => match *tagged {
                Tagged::Fraction(text) => Value::Number(read_fraction(&text)?),
                Tagged::Dice(parts) => Value::dice(dice::read(&parts)?),
                Tagged::Time(duration) => Value::Duration(duration),
                Tagged::Result(result) => Value::Rolled(Arc::new(self.result(result)?)),
                Tagged::Table(index) => {
                    self.tables.get(index).cloned().ok_or_else(|| damaged(format!("table {index} is missing")))?
                }
                Tagged::Creature(number) => Value::Creature(self.id(number)?),
                Tagged::Shared(index) => (self.shared.get(index).cloned()).ok_or_else(|| {
                    damaged(format!("shared value {index} is missing, or is used before it is given"))
                })?,
            },
        })
    }

    fn list(&self, items: Vec<SavedValue>) -> Fallible<List> {
        let items = items.into_iter().map(|item| self.value(item)).collect::<Fallible<Vec<_>>>()?;
        List::new(items).map_err(|_| damaged("a list is past the limit for size or depth"))
    }

    fn result(&self, SavedResult { table, roll, text, columns, headings, cells }: SavedResult) -> Fallible<Rolled> {
        let cells = self.list(cells)?;
        match (text.map(|text| self.value(text)).transpose()?, cells.items()) {
            (Some(Value::Text(ref text)), [_, ..]) | (None, &[Value::Text(ref text), ..])
                if columns.len() <= cells.items().len() =>
            {
                let form = Arc::new(RowForm { table, columns, headings });
                Ok(Rolled { form, roll, text: text.clone().into(), cells })
            }
            _ => Err(damaged(format!("a result from {table} lacks its text or a cell"))),
        }
    }
}
