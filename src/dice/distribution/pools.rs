//! The way that works for any modifiers in any order: follow each pool that the dice can form,
//! ignoring the order in which they fell.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use indexmap::map::Entry;

use super::die::Model;
use super::entries::both;
use super::keep::kept_ranks;
use super::tally::{Mixture, Tally};
use crate::diagnostic::Fallible;
use crate::dice::term::{Explosion, Modifier};
use crate::limits::Budget;
use crate::number::overflow;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Pool {
    /// Ascending.
    dice: Vec<i64>,
    /// For each die that is still to be rolled, what is added to it.
    owed: Vec<i64>,
}

#[derive(Default)]
struct Pools(IndexMap<Pool, f64, FixedState>);

impl Pools {
    fn add(&mut self, pool: Pool, chance: f64, budget: &mut Budget) -> Fallible<()> {
        budget.spend(3 + (pool.dice.len() + pool.owed.len()) as u64 / 4)?;
        *self.0.entry(pool).or_default() += chance;
        Ok(())
    }
}

impl Pool {
    fn select(&mut self, selection: Modifier) {
        let kept = kept_ranks(self.dice.len(), &[selection]);
        self.dice.truncate(kept.end);
        self.dice.drain(..kept.start);
    }
}

impl Model<'_> {
    /// The totals of so many `dice` that show `values`, and go through `modifiers` and then `after`.
    pub(super) fn by_pools(
        &mut self,
        values: &Tally,
        dice: usize,
        modifiers: &[Modifier],
        after: &[Modifier],
    ) -> Fallible<Tally> {
        let mut pools = Pools::default();
        pools.add(Pool { dice: Vec::new(), owed: vec![0; dice] }, 1.0, self.budget)?;
        pools = self.roll_owed(pools, &Tally::default(), values, modifiers.first())?;
        for (index, &modifier) in modifiers.iter().enumerate() {
            let mut next = Pools::default();
            for (pool, chance) in pools.0 {
                next.add(self.begin(pool, modifier), chance, self.budget)?;
            }
            let (again, last) = match modifier {
                Modifier::Explode(Explosion::Compound, test) => {
                    (Tally::default(), self.compounded(self.die.explodes_on(test))?)
                }
                Modifier::Explode(how, test) => self.extra_die(how, self.die.explodes_on(test)),
                _ => (Tally::default(), self.reroll(modifier)),
            };
            pools = self.roll_owed(next, &again, &last, modifiers.get(index + 1))?;
        }
        let (mut totals, mut worths) = (Mixture::default(), IndexMap::<_, _, FixedState>::default());
        for (pool, chance) in pools.0 {
            let mut sum = Tally::zero();
            for value in pool.dice {
                let worth = match worths.entry(value) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(unknown) => unknown.insert(self.worth(Tally::point(value, 1.0), after)?),
                };
                sum = sum.plus(worth, self.budget)?;
            }
            totals.add(&sum, chance, self.budget)?;
        }
        Ok(totals.finish())
    }

    /// Does all of `modifier` but the rolling.
    fn begin(&self, mut pool: Pool, modifier: Modifier) -> Pool {
        let Pool { dice, owed } = &mut pool;
        match modifier {
            Modifier::Min(bound) => dice.iter_mut().for_each(|value| *value = bound.max(*value)),
            Modifier::Max(bound) => dice.iter_mut().for_each(|value| *value = bound.min(*value)),
            Modifier::Count(test) => dice.retain(|&value| test.passes(value)),
            Modifier::RerollOnce(test) | Modifier::RerollAlways(test) => {
                owed.extend(dice.extract_if(.., |value| test.passes(*value)).map(|_| 0));
            }
            Modifier::Explode(Explosion::Compound, test) => {
                owed.extend(dice.extract_if(.., |value| self.die.explodes_on(test).passes(*value)));
            }
            Modifier::Explode(_, test) => {
                owed.extend(dice.iter().filter(|&&value| self.die.explodes_on(test).passes(value)).map(|_| 0));
            }
            Modifier::Keep(..) | Modifier::Drop(..) => pool.select(modifier),
            // It comes last, so it is among those that are applied `after`.
            Modifier::Net(..) => {}
        }
        pool
    }

    /// Rolls the dice that are owed, one at a time. A value from `again` leaves another owed.
    fn roll_owed(&mut self, mut pools: Pools, again: &Tally, last: &Tally, next: Option<&Modifier>) -> Fallible<Pools> {
        let most_owed = pools.0.keys().map(|pool| pool.owed.len()).max().unwrap_or(0);
        let mut done = Pools::default();
        for round in 1.. {
            let at_stake = pools.0.values().sum();
            let mut rolled = Pools::default();
            for (mut pool, chance) in pools.0 {
                let Some(base) = pool.owed.pop() else {
                    done.add(pool, chance, self.budget)?;
                    continue;
                };
                for (draws, owes_another) in [(again, true), (last, false)] {
                    for &(value, weight) in draws.entries() {
                        let (mut pool, value) = (pool.clone(), value.checked_add(base).ok_or_else(overflow)?);
                        pool.dice.insert(pool.dice.partition_point(|&other| other < value), value);
                        pool.owed.extend(owes_another.then_some(0));
                        // Dice that are sure to be dropped are forgotten now, which makes many pools the same.
                        if let Some(&keep @ Modifier::Keep(..)) = next {
                            pool.select(keep);
                        }
                        rolled.add(pool, both(chance, weight), self.budget)?;
                    }
                }
            }
            pools = rolled;
            if pools.0.is_empty() || round > most_owed && !self.follows(round - most_owed, at_stake) {
                break;
            }
        }
        Ok(done)
    }
}
