//! Undo and redo. Each step is a whole game, so nothing can be left out of it.

use std::collections::VecDeque;

use super::render::said;
use super::session::Session;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::limits;
use crate::session::Game;

const MOST_STEPS: usize = 200;

/// A command, and the game on the other side of it.
pub struct Turn {
    pub command: String,
    pub game: Game,
    /// Whether it can be run again, as the prompt's own commands cannot.
    pub is_roll: bool,
    /// How long the log was before it. Whatever was only read since then is undone along with it.
    pub log_length: usize,
}

#[derive(Default)]
pub struct Timeline {
    past: VecDeque<Turn>,
    /// Each with what was taken out of the log.
    future: Vec<(Turn, Vec<String>)>,
}

impl Timeline {
    pub fn record(&mut self, turn: Turn) {
        if self.past.len() == MOST_STEPS {
            self.past.pop_front();
        }
        // A huge campaign that changes a lot cannot be kept so many times over.
        let weight_since = |old: &Turn| turn.game.scales.total.saturating_sub(old.game.scales.total);
        while self.past.pop_front_if(|oldest| weight_since(oldest) > limits::CAMPAIGN_BYTES as u64).is_some() {}
        self.past.push_back(turn);
        self.future.clear();
    }

    pub fn clear(&mut self) {
        *self = Timeline::default();
    }
}

impl Turn {
    /// Its first line.
    fn title(&self) -> String {
        let mut lines = self.command.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        format!("`{}{}`", lines.next().unwrap_or_default(), if lines.next().is_some() { " …" } else { "" })
    }
}

impl Session {
    pub fn undo(&mut self, _: &str) -> Result<String, Error> {
        let left = self.commit(self.game_across(self.timeline.past.back(), "undo")?)?;
        let Some(turn) = self.timeline.past.pop_back() else { return Ok(String::new()) };
        let reply = said(&format!("Undid {}.", turn.title()));
        let unlogged = self.log.cut(turn.log_length);
        self.timeline.future.push((Turn { game: left, ..turn }, unlogged));
        self.last = None;
        Ok(reply)
    }

    pub fn redo(&mut self, _: &str) -> Result<String, Error> {
        let left = self.commit(self.game_across(self.timeline.future.last().map(|(turn, _)| turn), "redo")?)?;
        let Some((turn, unlogged)) = self.timeline.future.pop() else { return Ok(String::new()) };
        let reply = said(&format!("Redid {}.", turn.title()));
        self.timeline.past.push_back(Turn { game: left, log_length: self.log.entries.len(), ..turn });
        self.log.entries.extend(unlogged);
        self.last = None;
        Ok(reply)
    }

    /// If the new roll fails or is cancelled, the old one stands.
    pub fn reroll(&mut self, _: &str) -> Result<String, Error> {
        let before = self.game_across(self.timeline.past.back().filter(|turn| turn.is_roll), "roll again")?;
        let Some(turn) = self.timeline.past.pop_back() else { return Ok(String::new()) };
        let unlogged = self.log.cut(turn.log_length);
        let reply = self.roll(&turn.command, before);
        if reply.is_err() {
            self.log.entries.extend(unlogged);
            self.timeline.past.push_back(turn);
        }
        reply
    }

    /// The game on the other side of `turn`, with the files as they read now.
    fn game_across(&self, turn: Option<&Turn>, action: &str) -> Result<Game, Diagnostic> {
        let turn = turn.ok_or_else(|| Diagnostic::new(format!("There is nothing to {action}.")))?;
        let mut game = self.game.clone();
        game.go_back_to(turn.game.clone());
        Ok(game)
    }
}
