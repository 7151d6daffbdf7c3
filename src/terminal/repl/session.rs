//! A sitting at the prompt. Each command catches up with the disk, runs, is saved, and only then is shown.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::console::Console;
use super::keeper::Keeper;
use super::log::Log;
use super::questions::Questions;
use super::real_dice::RealDice;
use super::timeline::{Timeline, Turn};
use super::watch::Watch;
use super::{menu, render};
use crate::diagnostic::Diagnostic;
use crate::dice::{Chance, Random, Supplied};
use crate::error::Error;
use crate::eval::{Event, Listed, Step};
use crate::session::{Conditions, Game, Outcome, explain};
use crate::terminal::failure::Failure;
use crate::terminal::{self, clean};

/// What the command line asks of a whole sitting.
pub struct Options {
    pub answers: Listed,
    /// Faces to use before random ones, from one command to the next.
    pub dice: Vec<i64>,
    /// Whether each result is followed by its tree of rolls.
    pub explains: bool,
    pub is_json: bool,
}

/// Its methods are spread over this module's siblings, by topic.
pub struct Session {
    pub game: Game,
    pub console: RefCell<Console>,
    pub is_live: bool,
    pub is_over: bool,
    /// Set by Ctrl-C.
    pub cancel: Arc<AtomicBool>,
    pub keeper: Keeper,
    pub timeline: Timeline,
    pub log: Log,
    pub watch: Watch,
    /// The result that `:why` explains.
    pub last: Option<Outcome>,
    /// The keys of the files asked for in this sitting, which `:new` keeps.
    pub named: Vec<Arc<str>>,
    /// Whether the GM types what every die shows.
    pub has_real_dice: bool,
    /// Faces for the next roll.
    pub faces: Vec<i64>,
    options: Options,
    /// Kept outside the game, so that going back in time never brings the same luck again.
    luck: Random,
}

impl Session {
    pub fn new(game: Game, console: Console, options: Options) -> Session {
        Session {
            is_live: console.is_live(),
            is_over: false,
            console: RefCell::new(console),
            cancel: Arc::default(),
            keeper: Keeper::default(),
            timeline: Timeline::default(),
            log: Log::default(),
            watch: Watch::default(),
            last: None,
            named: game.files().map(|file| file.key.clone()).collect(),
            has_real_dice: false,
            faces: Vec::new(),
            options,
            luck: Random::new(game.seed),
            game,
        }
    }

    /// Does whatever was typed, and prints the reply.
    pub fn take(&mut self, text: &str) -> Result<(), Failure> {
        self.cancel.store(false, Ordering::Relaxed);
        let reply = match menu::read(text, &self.game)? {
            Some((command, _)) if command.name == "quit" => {
                self.is_over = true;
                return Ok(());
            }
            command => {
                let _turn = self.catch_up()?;
                match command {
                    Some((command, rest)) => (command.run)(self, rest),
                    None => self.roll(text, self.game.clone()).map_err(|error| menu::with_colon(error, text)),
                }
            }
        };
        let printed = reply.map_err(menu::in_own_words).map_err(Failure::from).and_then(|reply| self.print(&reply));
        self.report_unsaved();
        printed
    }

    /// Runs a command on `game`, and makes that the campaign.
    pub fn roll(&mut self, text: &str, game: Game) -> Result<String, Error> {
        let (before, mut after) = (game.clone(), game);
        let faces = std::mem::take(&mut self.faces);
        let (old_luck, dice_in_hand) = (self.luck.clone(), self.options.dice.len());
        let mut real_dice = RealDice::new(&self.console, &mut self.luck);
        let chance: &mut dyn Chance = if self.has_real_dice { &mut real_dice } else { real_dice.luck };
        let mut supplied = None;
        let chance: &mut dyn Chance =
            if dice_in_hand == 0 { chance } else { supplied.insert(Supplied::new(&self.options.dice, chance)) };
        let mut questions =
            Questions { console: &self.console, listed: &mut self.options.answers, heard: String::new() };
        let conditions = Conditions {
            dice: &faces,
            chance: Some(chance),
            answers: Some(&mut questions),
            traces: true,
            cancel: Some(self.cancel.clone()),
            ..Conditions::default()
        };
        let (outcome, heard) = (after.roll_with(text, conditions), questions.heard);
        let unused = supplied.map(Supplied::into_unused).unwrap_or_default();
        // The faces wait through a mistyped name, or a line that rolls nothing.
        let is_luck = |step: &Step| matches!(step.event, Event::Dice { .. } | Event::Table { .. });
        let is_mistyped = || before.clone().command(text, true).is_err();
        if !faces.is_empty()
            && outcome.as_ref().map_or_else(|_| is_mistyped(), |outcome| !outcome.steps.iter().any(is_luck))
        {
            self.faces = faces;
        }
        let outcome = outcome?;
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Diagnostic::interrupted().into());
        }
        self.commit(after)?;
        // A `pick` or a `shuffle` leaves no step behind it.
        let has_rolled = outcome.steps.iter().any(is_luck) || self.luck != old_luck || unused.len() != dice_in_hand;
        self.options.dice = unused;
        let standings = self.game.standings(&before, &outcome);
        let mut reply = if self.options.is_json {
            let json = serde_json::to_string(&outcome).map_err(|fault| Diagnostic::new(fault.to_string()))?;
            format!("{}\n", terminal::clean_json(&json))
        } else if self.is_live {
            let result = render::result(&outcome, &heard, &self.game);
            result + &render::changes(&outcome, &standings) + &render::declared(&before, &self.game)
        } else {
            plain(&outcome)
        };
        if self.options.explains && !self.options.is_json && !outcome.steps.is_empty() {
            reply.extend(["\n", &clean(&explain::tree(&outcome.steps))]);
        }
        let log_length = self.log.entries.len();
        self.log.add(text, &outcome, &standings);
        if has_rolled || !self.game.is_unchanged_since(&before) {
            self.timeline.record(Turn { command: text.trim().to_owned(), game: before, is_roll: true, log_length });
        }
        self.last = Some(outcome);
        Ok(reply)
    }

    /// Makes `game` the campaign, by one of the prompt's own commands, in a way that can be undone.
    pub fn change(&mut self, command: String, game: Game) -> Result<(), Error> {
        let before = self.commit(game)?;
        self.timeline.record(Turn { command, game: before, is_roll: false, log_length: self.log.entries.len() });
        Ok(())
    }

    /// Ctrl-C cuts a long reply short.
    fn print(&self, reply: &str) -> Result<(), Failure> {
        const PIECE: usize = 1 << 14;
        let mut rest = reply;
        while !rest.is_empty() {
            let line_end = rest.as_bytes().iter().skip(PIECE).position(|byte| *byte == b'\n');
            let (piece, after) = rest.split_at(line_end.map_or(rest.len(), |end| PIECE + end + 1));
            terminal::print(piece)?;
            rest = after;
            if !rest.is_empty() && self.cancel.load(Ordering::Relaxed) {
                terminal::note("The command had finished, so only its printing was stopped.");
                break;
            }
        }
        Ok(())
    }
}

/// As `roll` prints it.
fn plain(outcome: &Outcome) -> String {
    let lines = (!outcome.text.is_empty()).then(|| outcome.text.clone()).into_iter().chain(outcome.summary());
    lines.map(|line| format!("{}\n", clean(&line))).collect()
}
