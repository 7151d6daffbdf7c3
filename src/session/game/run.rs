//! Runs commands, each of them wholly or not at all.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Game;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::dice::{Chance, Supplied};
use crate::error::Error;
use crate::eval::{Answers, Listed, Machine, Replay, Setup, Step};
use crate::limits::Budget;
use crate::program::{Command, Program};
use crate::session::journal;
use crate::session::outcome::{Outcome, Style};
use crate::world::World;

/// Results are handed over once this many bytes have piled up.
const BATCH_BYTES: usize = 1 << 16;

/// How a command is to be run.
#[derive(Default)]
pub(crate) struct Conditions<'a> {
    /// Faces to use before random ones.
    pub dice: &'a [i64],
    /// The total of the first roll on a table.
    pub on: Option<i64>,
    /// Luck to use in place of the game's own, such as the players' real dice.
    pub chance: Option<&'a mut dyn Chance>,
    /// With none, every question takes its default.
    pub answers: Option<&'a mut dyn Answers>,
    /// The luck of an earlier run that is to fall the same way. It needs `traces`.
    pub replay: Option<&'a Replay>,
    /// Whether to keep the tree of rolls.
    pub traces: bool,
    /// Stops the command, once it is set.
    pub cancel: Option<Arc<AtomicBool>>,
}

/// One command, run some number of times.
pub struct Repetition<'a> {
    /// With none, what the first file opens with.
    pub command: &'a str,
    pub count: u64,
    /// Whether each result starts from the state that the last one left.
    pub carries_on: bool,
    /// Faces to use before random ones.
    pub dice: &'a [i64],
    /// The total of the first roll on a table.
    pub on: Option<i64>,
    pub answers: &'a [String],
    pub style: Style,
    /// Writes each result, if that is to be done for a screen.
    pub screen: Option<fn(&Outcome, Style) -> String>,
}

/// One command, ready to be run again and again. Each result's text is added to the machine's page.
struct Series<'a> {
    machine: Machine<'a>,
    program: &'a Program,
    command: &'a Command,
    start: &'a World,
    on: Option<i64>,
    seed: u64,
    /// The results so far, while there is room for them in the journal.
    kept: Vec<Outcome>,
    room: usize,
}

impl Series<'_> {
    /// Runs it once more, on the state that the last run left.
    #[inline]
    fn run(&mut self) -> Fallible<()> {
        match self.on {
            Some(total) => self.machine.run_on(&self.command.body, total),
            None => self.machine.run(&self.command.body),
        }
    }

    /// Fills the page with up to `most` results, and gives how many. A result that fails leaves nothing on it.
    fn batch(&mut self, most: u64, repetition: &Repetition) -> Fallible<u64> {
        let mut done = 0;
        while done < most && self.machine.page.text.len() < BATCH_BYTES {
            if !repetition.carries_on {
                self.machine.rewind(self.start);
            }
            let length = self.machine.page.text.len();
            self.print(repetition, length).inspect_err(|_| self.machine.page.text.truncate(length))?;
            done += 1;
        }
        Ok(done)
    }

    /// Adds one result to the page, which was `length` long.
    #[inline]
    fn print(&mut self, repetition: &Repetition, length: usize) -> Fallible<()> {
        self.run()?;
        if repetition.style != Style::Plain || repetition.screen.is_some() || self.room > 0 {
            return self.print_in_full(repetition, length);
        }
        if self.machine.page.text.len() > length {
            self.machine.page.text.push('\n');
        }
        if self.machine.has_summary() { self.machine.write_summary() } else { Ok(()) }
    }

    #[inline(never)]
    fn print_in_full(&mut self, &Repetition { style, screen, .. }: &Repetition, length: usize) -> Fallible<()> {
        let outcome = Outcome::of(&mut self.machine, self.seed)?;
        self.machine.page.text.truncate(length);
        match screen {
            Some(screen) => self.machine.page.text += &screen(&outcome, style),
            None => outcome.print(style, &mut self.machine.page.text),
        }
        if self.room > 0 {
            let parts = 1 + outcome.steps.len() + outcome.effects.len();
            self.room = self.room.saturating_sub(outcome.text.len() + parts * size_of::<Step>());
            self.kept.push(outcome);
        }
        Ok(())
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
        self.roll_tracing(command, true)
    }

    pub(crate) fn roll_tracing(&mut self, command: &str, traces: bool) -> Result<Outcome, Error> {
        let mut trial = self.clone();
        let command = trial.command(command, true)?;
        trial.run(&command, Conditions { traces, ..Conditions::default() }).inspect(|_| *self = trial)
    }

    /// Hands the results to `write` in batches, but for the last, which is given back to wait for a save.
    /// With it come the results for the journal, if it `carries_on`.
    #[doc(hidden)]
    pub fn repeat<E: From<Error>>(
        &mut self,
        repetition: &Repetition,
        mut write: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(String, Vec<Outcome>), E> {
        let &Repetition { command, count: mut left, dice, on, answers, style, carries_on, .. } = repetition;
        let (command, mut answers) = (self.command_or_opening(command, false)?, Listed(answers.to_vec().into()));
        let traces = style != Style::Plain || carries_on;
        let conditions = Conditions { dice, on, answers: Some(&mut answers), traces, ..Conditions::default() };
        self.series(&command, conditions, |series| {
            series.room = if carries_on { journal::MOST_BYTES } else { 0 };
            loop {
                let done = series.batch(left, repetition).map_err(|mistake| series.error(mistake));
                if done.as_ref().is_ok_and(|done| *done == left) {
                    return Ok((std::mem::take(&mut series.machine.page.text), std::mem::take(&mut series.kept)));
                }
                write(&series.machine.page.text)?;
                series.machine.page.text.clear();
                left -= done?;
            }
        })
    }

    pub(crate) fn run(&mut self, command: &Command, conditions: Conditions) -> Result<Outcome, Error> {
        let outcome = self.series(command, conditions, |series| {
            let outcome = series.run().and_then(|()| Outcome::of(&mut series.machine, series.seed));
            outcome.map_err(|mistake| series.error(mistake))
        })?;
        if outcome.steps.iter().any(|step| step.table.is_some()) {
            self.last_result = outcome.text.as_str().into();
        }
        Ok(outcome)
    }

    /// Lets `work` run a command as often as it likes, and keeps the state that it leaves, unless it fails.
    fn series<T, E: From<Error>>(
        &mut self,
        command: &Command,
        conditions: Conditions,
        work: impl FnOnce(&mut Series) -> Result<T, E>,
    ) -> Result<T, E> {
        let Conditions { dice, on, chance, answers, replay, traces, cancel } = conditions;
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
        let mut machine =
            Machine::new(&self.program, &self.world, Setup { chance, answers, budget: Budget::new(cancel), traces });
        replay.into_iter().for_each(|replay| machine.repeat_luck(replay));
        machine.last_result = self.last_result.clone();
        let (program, start, seed) = (&self.program, &self.world, self.seed);
        let mut series = Series { machine, program, command, start, on, seed, kept: Vec::new(), room: 0 };
        let result = work(&mut series)?;
        let steps = series.machine.steps_taken();
        if let Cow::Owned(world) = series.machine.world {
            self.growth.check(steps, &self.world, &world).map_err(Error::from)?;
            self.world = world;
        }
        Ok(result)
    }
}
