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
struct Turn {
    command: String,
    game: Game,
    /// What it came to, unless it is one of the prompt's own commands.
    rolled: Option<Arc<Outcome>>,
}

#[derive(Default)]
pub struct Timeline {
    past: VecDeque<Turn>,
    future: Vec<Turn>,
}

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
        let left = self.commit(self.game_across(self.timeline.past.back(), "undo")?, storage)?;
        let Some(turn) = self.timeline.past.pop_back() else { return Ok(Reply::Said(String::new())) };
        let reply = turn.said("Undid");
        self.timeline.future.push(Turn { game: left, ..turn });
        self.last = None;
        Ok(reply)
    }

    pub(super) fn redo(&mut self, _: &str, storage: &mut dyn Storage) -> Result<Reply, Error> {
        let left = self.commit(self.game_across(self.timeline.future.last(), "redo")?, storage)?;
        let Some(turn) = self.timeline.future.pop() else { return Ok(Reply::Said(String::new())) };
        let reply = turn.said("Redid");
        self.timeline.past.push_back(Turn { game: left, ..turn });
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
        let turn = self.timeline.past.back().filter(|turn| turn.rolled.is_some());
        let (instead, rolled) =
            (Some(self.game_across(turn, "roll again")?), turn.and_then(|turn| turn.rolled.as_ref()));
        let replay = parts.zip(rolled).map(|(parts, old)| Replay::without(parts, &old.steps, &old.draws));
        Ok(Play { instead, replay, ..self.new_play(turn.map_or("", |turn| &turn.command)) })
    }

    /// The game on the other side of `turn`, with the files as they read now.
    fn game_across(&self, turn: Option<&Turn>, action: &str) -> Fallible<Game> {
        let turn = turn.ok_or_else(|| Diagnostic::new(format!("There is nothing to {action}.")))?;
        Ok(turn.game.with_edits_from(&self.game))
    }
}
