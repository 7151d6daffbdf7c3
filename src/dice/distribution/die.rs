//! What the modifiers that treat each die alone make of one die.

use super::entries::reserve;
use super::tally::{Mixture, Tally};
use crate::diagnostic::Fallible;
use crate::dice::term::{Die, Explosion, Modifier, Test, net};
use crate::limits::Budget;

/// Explosions are followed until the chance of another is below this, far past what an `f64` sum can feel.
pub const NEGLIGIBLE: f64 = 1e-20;

/// A kind of die, and how closely to follow it.
pub struct Model<'a> {
    pub die: Die,
    /// A fresh roll.
    pub faces: Tally,
    /// How many times in a row an extra die may explode, or `None` for as long as it matters.
    pub links: Option<usize>,
    /// Whether the dice that are left are counted, rather than added.
    pub(super) counting: bool,
    pub budget: &'a mut Budget,
}

impl<'a> Model<'a> {
    /// A die that shows only `faces`, which are ascending.
    pub fn new(die: Die, faces: &[i64], links: Option<usize>, budget: &'a mut Budget) -> Model<'a> {
        let faces = Tally(faces.iter().map(|&face| (face, 1.0 / faces.len() as f64)).collect());
        Model { die, faces, links, counting: false, budget }
    }

    /// The die as it really is.
    pub fn whole(die: Die, budget: &'a mut Budget) -> Fallible<Model<'a>> {
        Ok(Model::new(die, &Model::every_face(die, budget)?, None, budget))
    }

    pub fn every_face(die: Die, budget: &mut Budget) -> Fallible<Vec<i64>> {
        reserve(usize::try_from(die.highest() - die.lowest()).unwrap_or(usize::MAX), budget)?;
        Ok((die.lowest()..=die.highest()).filter(|&face| die.has_face(face)).collect())
    }

    /// Whether to go on to explosion number `link` in a row, when `chance` is still at stake.
    pub(super) fn follows(&self, link: usize, chance: f64) -> bool {
        self.links.map_or(chance >= NEGLIGIBLE, |links| link <= links)
    }

    /// What a die with one of these `values` shows afterwards, if `modifier` always leaves exactly one die.
    pub(super) fn change(&mut self, values: &Tally, modifier: Modifier) -> Fallible<Option<Tally>> {
        reserve(values.entries().len() + self.faces.entries().len(), self.budget)?;
        let (changed, unchanged) = match modifier {
            Modifier::Min(bound) => return Ok(Some(values.clone().map(|value| value.max(bound)))),
            Modifier::Max(bound) => return Ok(Some(values.clone().map(|value| value.min(bound)))),
            Modifier::RerollOnce(test) | Modifier::RerollAlways(test) => {
                let (passing, failing) = values.split(test);
                (passing.replaced_by(self.reroll(modifier)), failing)
            }
            Modifier::Explode(Explosion::Compound, test) => {
                let test = self.die.explodes_on(test);
                let (passing, failing) = values.split(test);
                (passing.plus(&self.compounded(test)?, self.budget)?, failing)
            }
            _ => return Ok(None),
        };
        unchanged.or(&changed, self.budget).map(Some)
    }

    /// The die that a reroll ends with.
    pub(super) fn reroll(&self, modifier: Modifier) -> Tally {
        match modifier {
            Modifier::RerollAlways(test) => self.faces.split(test).1.normalized(),
            _ => self.faces.clone(),
        }
    }

    /// What is added to a die that compounds.
    pub(super) fn compounded(&mut self, test: Test) -> Fallible<Tally> {
        let (again, last) = self.faces.split(test);
        self.chain(&again, &last)
    }

    /// The values of an extra die: those that explode again, and those that do not.
    pub(super) fn extra_die(&self, how: Explosion, test: Test) -> (Tally, Tally) {
        if how == Explosion::Once {
            return (Tally::default(), self.faces.clone());
        }
        let (again, last) = self.faces.split(test);
        let lessen = |face| face - i64::from(how == Explosion::Penetrate);
        (again.map(lessen), last.map(lessen))
    }

    /// The sum of any number from `again` and then one from `last`.
    pub(super) fn chain(&mut self, again: &Tally, last: &Tally) -> Fallible<Tally> {
        let (mut sums, mut run) = (Mixture::default(), Tally::zero());
        for link in 1.. {
            sums.add(&run, 1.0, self.budget)?;
            if run.is_empty() || !self.follows(link, run.mass()) {
                break;
            }
            run = run.plus(again, self.budget)?;
        }
        sums.finish().plus(last, self.budget)
    }

    /// What a die with one of these `values` adds to the total, with every die that it sets off.
    /// None of the `modifiers` keeps or drops.
    pub(super) fn worth(&mut self, mut values: Tally, modifiers: &[Modifier]) -> Fallible<Tally> {
        let mut settled = Tally::default();
        for (index, &modifier) in modifiers.iter().enumerate() {
            if values.is_empty() {
                break;
            } else if let Some(changed) = self.change(&values, modifier)? {
                values = changed;
            } else if let Modifier::Count(test) = modifier {
                let (passing, failing) = values.split(test);
                settled = settled.or(&failing.replaced_by(Tally::zero()), self.budget)?;
                values = passing;
            } else if let Modifier::Net(succeeds, fails) = modifier {
                return settled.or(&values.map(|value| net(value, succeeds, fails)), self.budget);
            } else if let Modifier::Explode(how, test) = modifier {
                let (test, rest) = (self.die.explodes_on(test), &modifiers[index + 1..]);
                let (passing, failing) = values.split(test);
                if !passing.is_empty() {
                    let (again, last) = self.extra_die(how, test);
                    let (again, last) = (self.worth(again, rest)?, self.worth(last, rest)?);
                    let exploded = self.worth(passing, rest)?.plus(&self.chain(&again, &last)?, self.budget)?;
                    settled = settled.or(&exploded, self.budget)?;
                }
                values = failing;
            }
        }
        settled.or(&if self.counting { values.map(|_| 1) } else { values }, self.budget)
    }
}
