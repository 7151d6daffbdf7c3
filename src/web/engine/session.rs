//! One page's campaign: decks run down and variables change, until the reader starts again.

use std::sync::Arc;

use serde::Serialize;

use super::call::Call;
use super::questions::{Asked, Reader};
use super::shelf::Shelf;
use super::{Reply, SHOWN_BYTES, in_words};
use crate::diagnostic::Diagnostic;
use crate::dice::Random;
use crate::error::Error;
use crate::eval::{Event, Step};
use crate::program::{CallableId, Item, Map};
use crate::session::{Conditions, Game, Outcome, explain};
use crate::world::World;

const SHOWN_STEPS: usize = 500;

pub struct Session {
    game: Game,
    /// What has a button, by the page's name for it.
    shown: Map<Arc<str>, CallableId>,
}

#[derive(Serialize)]
pub struct Rolled {
    text: String,
    /// A line for each creature that took effects.
    effects: Vec<String>,
    /// The tree of rolls.
    tree: String,
    /// The rows of the page's tables that came up, as a table's name and a row's index.
    landed: Vec<(Arc<str>, usize)>,
    /// The rows that have left the page's decks.
    drawn: Vec<(Arc<str>, usize)>,
    /// Whether it changed the campaign.
    changes: bool,
    /// Whether a fresh campaign gives the same result, so that a link to it needs no earlier rolls.
    independent: bool,
}

#[derive(Serialize)]
pub struct Verdict {
    name: Arc<str>,
    failure: Option<String>,
}

enum Attempt {
    Done(Outcome),
    Waiting(Asked),
}

impl Session {
    pub fn open(shelf: Shelf) -> Result<Session, Error> {
        let (mut game, mut shown) = (Game::reading(Arc::new(shelf.to_files()), 0), Map::default());
        game.load(shelf.files.into_iter().take(1).map(|(name, _)| name))?;
        for name in shelf.names {
            if let Item::Callable(id) = game.find(&name)? {
                shown.insert(name.into(), id);
            }
        }
        Ok(Session { game, shown })
    }

    pub fn reset(&mut self) {
        self.game.world = World::default();
    }

    pub fn test(&self, seed: u64) -> Vec<Verdict> {
        let mut game = self.game.clone();
        game.seed = seed;
        let verdict =
            |test| Verdict { failure: game.run_test(test).err().as_ref().map(in_words), name: test.about.name.clone() };
        game.tests().map(verdict).collect()
    }

    pub fn roll(&mut self, call: &Call) -> Result<Reply, Error> {
        let mut game = self.game.clone();
        let outcome = match self.attempt(&mut game, call)? {
            Attempt::Done(outcome) => outcome,
            Attempt::Waiting(asked) => return Ok(Reply::Asked(asked)),
        };
        let mut fresh = self.game.clone();
        fresh.world = World::default();
        let independent = self.game.world == fresh.world
            || matches!(self.attempt(&mut fresh, call), Ok(Attempt::Done(alone)) if alone == outcome);
        let changes = game.world != self.game.world;
        self.game = game;
        let (steps, unshown) = outcome.steps.split_at(outcome.steps.len().min(SHOWN_STEPS));
        Ok(Reply::Rolled(Rolled {
            text: cropped(&outcome.text),
            effects: outcome.summary().iter().map(|line| cropped(line)).collect(),
            tree: cropped(&(explain::tree(steps) + if unshown.is_empty() { "" } else { "…" })),
            landed: self.landed(&outcome.steps),
            drawn: self.drawn(),
            changes,
            independent,
        }))
    }

    fn attempt(&self, game: &mut Game, call: &Call) -> Result<Attempt, Error> {
        (game.random, game.seed) = (Random::new(call.seed), call.seed);
        let id = self.shown.get(call.name.as_str()).ok_or_else(|| Diagnostic::new("This page has no such table."))?;
        let command = call.command(game, *id)?;
        let mut reader = Reader::new(&call.answers);
        let conditions = Conditions { answers: Some(&mut reader), traces: true, ..Conditions::default() };
        let outcome = game.series(&command, conditions, |series| series.run().and_then(|()| series.outcome()));
        reader.open.map_or_else(|| outcome.map(Attempt::Done), |asked| Ok(Attempt::Waiting(asked)))
    }

    fn landed(&self, steps: &[Step]) -> Vec<(Arc<str>, usize)> {
        // A step has only a table's name. Two files may share a name, but not its address.
        let address = |id| self.game.program.callables.get(id).map(|callable| callable.about.name.as_ptr());
        let names: Map<_, _> = self.shown.iter().map(|(name, &id)| (address(id), name)).collect();
        let landing = |step: &Step| match &step.event {
            Event::Table { name, row, .. } => Some((Arc::clone(names.get(&Some(name.as_ptr()))?), *row)),
            _ => None,
        };
        let mut landed = Map::default();
        steps.iter().filter_map(landing).for_each(|landing| landed.extend([(landing, ())]));
        landed.into_keys().collect()
    }

    fn drawn(&self) -> Vec<(Arc<str>, usize)> {
        let decks = self.shown.iter().filter_map(|(name, id)| Some((name, self.game.world.decks.get(id)?)));
        decks.flat_map(|(name, rows)| rows.keys().map(|&row| (name.clone(), row))).collect()
    }
}

fn cropped(text: &str) -> String {
    let shown = text.get(..text.floor_char_boundary(SHOWN_BYTES)).unwrap_or_default();
    [shown, if shown.len() < text.len() { "…" } else { "" }].concat()
}
