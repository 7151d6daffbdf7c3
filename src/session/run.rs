//! Runs commands, each of them wholly or not at all.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Game, Outcome};
use crate::diagnostic::Diagnostic;
use crate::dice::{Chance, Supplied};
use crate::error::Error;
use crate::eval::{Answers, Listed, Machine, Setup};
use crate::limits::Budget;
use crate::program::{Command, Program};
use crate::world::World;

/// How a command is to be run.
#[derive(Default)]
pub struct Conditions<'a> {
    /// Faces to use before random ones.
    pub dice: &'a [i64],
    /// The total of the first roll on a table.
    pub on: Option<i64>,
    /// Luck to use in place of the game's own, such as the players' real dice.
    pub chance: Option<&'a mut dyn Chance>,
    /// With none, every question takes its default.
    pub answers: Option<&'a mut dyn Answers>,
    /// Whether to keep the tree of rolls.
    pub traces: bool,
    /// Stops the command, once it is set.
    pub cancel: Option<Arc<AtomicBool>>,
}

/// One command, ready to be run again and again. Each result's text is added to the machine's page.
pub struct Series<'a> {
    pub machine: Machine<'a>,
    program: &'a Program,
    command: &'a Command,
    start: &'a World,
    on: Option<i64>,
    seed: u64,
}

impl Series<'_> {
    /// Runs it once more, on the state that the last run left.
    #[inline(always)]
    pub fn run(&mut self) -> Result<(), Error> {
        let result = match self.on {
            Some(total) => self.machine.run_on(&self.command.body, total),
            None => self.machine.run(&self.command.body),
        };
        result.map_err(|mistake| self.error(mistake))
    }

    /// Goes back to the state that the series started from.
    #[inline]
    pub fn rewind(&mut self) {
        self.machine.rewind(self.start);
    }

    /// All there is to tell of the last run.
    pub fn outcome(&mut self) -> Result<Outcome, Error> {
        Outcome::of(&mut self.machine, self.seed).map_err(|mistake| self.error(mistake))
    }

    #[cold]
    fn error(&self, mistake: Diagnostic) -> Error {
        self.program.error(vec![mistake], Some(&self.command.source))
    }
}

impl Game {
    /// Runs whatever could be typed at the prompt: a table's name, dice, code or a declaration.
    ///
    /// # Errors
    /// A mistake, a refusal or a limit. The game is then just as it was.
    pub fn roll(&mut self, command: &str) -> Result<Outcome, Error> {
        self.roll_with(command, Conditions { traces: true, ..Conditions::default() })
    }

    pub(crate) fn roll_with(&mut self, text: &str, conditions: Conditions) -> Result<Outcome, Error> {
        let mut trial = self.clone();
        let command = trial.command(text, true)?;
        let outcome = trial.series(&command, conditions, |series| series.run().and_then(|()| series.outcome()))?;
        *self = trial;
        Ok(outcome)
    }

    /// Lets `work` run a command as often as it likes, and keeps the state that it leaves, unless it fails.
    pub(crate) fn series<T, E: From<Error>>(
        &mut self,
        command: &Command,
        conditions: Conditions,
        work: impl FnOnce(&mut Series) -> Result<T, E>,
    ) -> Result<T, E> {
        let Conditions { dice, on, chance, answers, traces, cancel } = conditions;
        let (mut nobody, mut supplied) = (Listed::default(), None);
        let luck: &mut dyn Chance = match chance {
            Some(chance) => chance,
            None => &mut self.random,
        };
        let chance: &mut dyn Chance = if dice.is_empty() { luck } else { supplied.insert(Supplied::new(dice, luck)) };
        let answers: &mut dyn Answers = match answers {
            Some(answers) => answers,
            None => &mut nobody,
        };
        self.world.meet_files(&self.program);
        let machine =
            Machine::new(&self.program, &self.world, Setup { chance, answers, budget: Budget::new(cancel), traces });
        let mut series = Series { machine, program: &self.program, command, start: &self.world, on, seed: self.seed };
        let result = work(&mut series)?;
        let steps = series.machine.steps_taken();
        if let Cow::Owned(world) = series.machine.world {
            self.scales.weigh(steps, &self.world, &world).map_err(Error::from)?;
            self.world = world;
        }
        Ok(result)
    }
}
