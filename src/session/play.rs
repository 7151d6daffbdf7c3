//! Runs a command in a sitting: with its luck and answers, and then into the journal and the timeline.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::game::{Conditions, Game};
use super::interview::{Asked, Interview, Questions};
use super::outcome::Outcome;
use super::parts::find_luck;
use super::real_dice::RealDice;
use super::reply::{Reply, Report};
use super::storage::Storage;
use super::{Options, Session};
use crate::diagnostic::Diagnostic;
use crate::dice::{Chance, Random, Supplied};
use crate::error::Error;
use crate::eval::{Listed, Replay};
use crate::program::Command;

/// What commands use up. It is kept outside the game, so that going back in time never brings the same luck again.
#[derive(Clone)]
pub struct Supplies {
    pub luck: Random,
    dice: Vec<i64>,
    /// For the next roll alone.
    pub faces: Vec<i64>,
    answers: Listed,
}

impl Supplies {
    pub fn new(seed: u64, options: &Options) -> Supplies {
        let answers = Listed(options.answers.iter().cloned().collect());
        Supplies { luck: Random::new(seed), dice: options.dice.clone(), faces: Vec::new(), answers }
    }
}

/// All that it takes to run a command in just the same way again.
pub struct Play {
    pub text: String,
    /// The game from before the last command, if this is to take the place of that.
    pub instead: Option<Game>,
    /// The luck of that command which is to fall as it did.
    pub replay: Option<Replay>,
    pub supplies: Supplies,
    pub answers: Vec<String>,
}

impl Session {
    pub(super) fn new_play(&self, text: &str) -> Play {
        let supplies = self.supplies.clone();
        Play { text: text.to_owned(), instead: None, replay: None, supplies, answers: Vec::new() }
    }

    pub(super) fn play(&mut self, mut play: Play, storage: &mut dyn Storage) -> Result<Reply, Error> {
        let mut after = play.instead.as_ref().unwrap_or(&self.game).clone();
        let command = after.command(&play.text, true)?;
        if let (Some(replay), Some(old), true) = (&play.replay, self.last_roll(), play.answers.is_empty()) {
            find_luck(&after, &command, old, replay, &mut play.supplies.luck);
        }
        let outcome = match self.attempt(&play, &command, &mut after)? {
            Ok(outcome) => Arc::new(outcome),
            Err(asked) => {
                play.answers.truncate(play.answers.len() - usize::from(asked.complaint.is_some()));
                self.waiting = Some(play);
                return Ok(Reply::Asked(asked));
            }
        };
        if self.options.watcher.cancel.load(Ordering::Relaxed) {
            return Err(Diagnostic::interrupted().into());
        }
        let (affected, changed) = after.standings(play.instead.as_ref().unwrap_or(&self.game), &outcome);
        after.log(&play.text, &outcome, &changed, storage);
        let replaced = self.commit(after, storage)?;
        if play.instead.is_some() {
            self.strike_last_turn();
        }
        let (before, game) = (play.instead.unwrap_or(replaced), &self.game);
        let clock = outcome.passage.as_ref().map(|_| game.clock());
        let report = Report { clock, affected, changed, declared: game.declared_since(&before), outcome };
        // A `pick` or a `shuffle` leaves no step behind it.
        let has_used_luck = (&self.supplies.luck, &self.supplies.dice) != (&play.supplies.luck, &play.supplies.dice);
        if !report.outcome.has_rolls() {
            self.supplies.faces = play.supplies.faces;
        }
        if report.outcome.has_rolls()
            || !report.outcome.draws.is_empty() && play.replay.is_some()
            || has_used_luck
            || !game.is_unchanged_since(&before)
        {
            self.record(play.text.trim(), before, Some(report.outcome.clone()));
        }
        self.last = Some(report.outcome.clone());
        Ok(Reply::Rolled(report))
    }

    /// Runs the command from its start. Gives its result, or the question that stands in its way.
    pub(super) fn attempt(
        &mut self,
        play: &Play,
        command: &Command,
        game: &mut Game,
    ) -> Result<Result<Outcome, Asked>, Error> {
        self.supplies = Supplies { faces: Vec::new(), ..play.supplies.clone() };
        let Supplies { luck, dice, answers: listed, .. } = &mut self.supplies;
        let interview = RefCell::new(Interview::new(&play.answers));
        let (mut real_dice, mut supplied) = (RealDice::new(&interview, luck), None);
        let chance: &mut dyn Chance = if self.has_real_dice { &mut real_dice } else { real_dice.luck };
        let conditions = Conditions {
            dice: &play.supplies.faces,
            chance: Some(if dice.is_empty() { chance } else { supplied.insert(Supplied::new(dice, chance)) }),
            answers: Some(&mut Questions { listed, interview: self.options.is_attended.then_some(&interview) }),
            replay: play.replay.as_ref(),
            traces: true,
            cancel: Some(self.options.watcher.cancel.clone()),
            ..Conditions::default()
        };
        let outcome = game.run(command, conditions);
        if let Some(unused) = supplied.map(Supplied::into_unused).filter(|_| outcome.is_ok()) {
            *dice = unused;
        }
        interview.into_inner().open.map_or(outcome.map(Ok), |asked| Ok(Err(asked)))
    }
}
