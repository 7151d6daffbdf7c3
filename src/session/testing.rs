//! Runs `test` blocks.

use super::Game;
use crate::dice::{Random, Supplied};
use crate::error::Error;
use crate::eval::{Listed, Machine, Setup};
use crate::limits::Budget;
use crate::program::definition::Test;
use crate::world::World;

impl Game {
    /// The tests in the files that the user named, in order.
    pub(crate) fn tests(&self) -> impl Iterator<Item = &Test> {
        self.program.roots.iter().filter_map(|&file| self.program.module(file)).flat_map(|module| module.tests.iter())
    }

    /// Runs a test in a fresh campaign. Dice that it does not rig follow the game's seed.
    pub(crate) fn run_test(&self, test: &Test) -> Result<(), Error> {
        let (world, mut random) = (World::default(), Random::new(self.seed));
        let (chance, answers) = (&mut Supplied::new(&[], &mut random), &mut Listed::default());
        let mut machine =
            Machine::new(&self.program, &world, Setup { chance, answers, budget: Budget::new(None), traces: false });
        machine.run_plainly(&test.body).map_err(|mistake| self.program.error(vec![mistake], None))
    }
}
