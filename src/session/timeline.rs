//! Undo and redo. Each step is a whole game, so nothing can be left out of it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Session;
use super::game::Game;
use super::outcome::Outcome;
use super::play::Play;
use super::reply::Reply;
use super::storage::Storage;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::error::Error;
use crate::eval::Replay;
use crate::limits;

const MOST_STEPS: usize = 200;

/// A command, and the game on the other side of it.
#[derive(Clone)]
struct Turn {
    command: String,
    game: Game,
    /// What it came to, unless it is one of the prompt's own commands.
    rolled: Option<Arc<Outcome>>,
}

#[derive(Default)]
pub struct Timeline {
    past: VecDeque<Turn>,
    future: VecDeque<Turn>,
}

type Sides = fn(&mut Timeline) -> (&mut VecDeque<Turn>, &mut VecDeque<Turn>);

impl Turn {
    fn said(&self, verb: &str) -> Reply {
        let mut lines = self.command.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        let first = lines.next().unwrap_or_default();
        Reply::Said(format!("{verb} `{first}{}`.", if lines.next().is_some() { " …" } else { "" }))
    }
}

impl Session {
    /// Notes that `command` has led from `game` to the current one.
    pub(super) fn record(&mut self, command: &str, game: Game, rolled: Option<Arc<Outcome>>) {
        let Timeline { past, future } = &mut self.timeline;
        past.drain(..past.len().saturating_sub(MOST_STEPS - 1));
        // A huge campaign that changes a lot cannot be kept so many times over.
        let growth_since = |old: &Turn| game.growth.total.saturating_sub(old.game.growth.total);
        while past.pop_front_if(|oldest| growth_since(oldest) > limits::CAMPAIGN_BYTES as u64).is_some() {}
        past.push_back(Turn { command: command.to_owned(), game, rolled });
        future.clear();
    }

    /// Takes the last command out of the timeline.
    pub(super) fn strike_last_turn(&mut self) {
        self.timeline.past.pop_back();
    }

    pub(super) fn undo(&mut self, _: &str, storage: &mut dyn Storage) -> Result<Reply, Error> {
        self.cross("undo", "Undid", |Timeline { past, future }| (past, future), storage)
    }

    pub(super) fn redo(&mut self, _: &str, storage: &mut dyn Storage) -> Result<Reply, Error> {
        self.cross("redo", "Redid", |Timeline { past, future }| (future, past), storage)
    }

    /// Goes over the nearest turn on the first of `sides`, which leaves that turn on the second.
    fn cross(&mut self, action: &str, done: &str, sides: Sides, storage: &mut dyn Storage) -> Result<Reply, Error> {
        let turn = sides(&mut self.timeline).0.back().cloned().ok_or_else(|| nothing_to(action))?;
        let left = self.commit(turn.game.with_edits_from(&self.game), storage)?;
        let (reply, (from, to)) = (turn.said(done), sides(&mut self.timeline));
        from.pop_back();
        to.push_back(Turn { game: left, ..turn });
        self.last = None;
        Ok(reply)
    }

    /// The result of the last command, if that can be rolled again.
    pub(super) fn last_roll(&self) -> Option<&Outcome> {
        self.timeline.past.back()?.rolled.as_deref()
    }

    pub(super) fn reroll(&mut self, part: &str, storage: &mut dyn Storage) -> Result<Reply, Error> {
        let parts = self.last_roll().filter(|_| !part.is_empty()).map(|old| old.steps_called(part)).transpose()?;
        self.play(self.play_again(parts.as_deref())?, storage)
    }

    /// The last command again: only these steps of it, or else all. If the new roll fails or is given up, the old one
    /// stands.
    pub(super) fn play_again(&self, parts: Option<&[usize]>) -> Fallible<Play> {
        let (turn, old) = self.timeline.past.back().zip(self.last_roll()).ok_or_else(|| nothing_to("roll again"))?;
        let replay = parts.map(|parts| Replay::without(parts, &old.steps, &old.draws));
        Ok(Play { instead: Some(turn.game.with_edits_from(&self.game)), replay, ..self.new_play(&turn.command) })
    }
}

fn nothing_to(action: &str) -> Diagnostic {
    Diagnostic::new(format!("There is nothing to {action}."))
}
