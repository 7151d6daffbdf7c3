//! A sitting that is played by pressing buttons, as on an exported page. Each press carries its seed and answers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::game::{Game, Verdict};
use super::interview::Asked;
use super::outcome::Outcome;
use super::parts::find_luck;
use super::play::{Play, Supplies};
use super::{Options, Session};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::eval::{Event, Replay, Step};
use crate::program::definition::Parameter;
use crate::program::tree::Given;
use crate::program::{CallableId, Item, Map, Set};
use crate::program::{Called, Company};
use crate::syntax::QUOTES;

pub struct Buttons {
    game: Game,
    fresh: Game,
    /// The game from before the last press that changed it.
    earlier: Game,
    /// What has a button, and the page's name for it.
    shown: Map<CallableId, Arc<str>>,
}

#[derive(Deserialize)]
pub struct Press {
    /// The table or procedure.
    name: String,
    /// Each parameter that the reader filled in, and what they typed.
    values: Vec<(String, String)>,
    answers: Vec<String>,
    seed: u64,
    /// The parts of its result that were then rolled again, in order.
    #[serde(default)]
    rerolls: Vec<Reroll>,
    /// Whether it takes the place of the last press that changed the campaign.
    #[serde(default)]
    instead: bool,
}

#[derive(Deserialize)]
struct Reroll {
    /// A step of the result as it stood.
    part: usize,
    answers: Vec<String>,
    seed: u64,
}

#[derive(Serialize)]
pub struct Pressed {
    #[serde(skip)]
    pub outcome: Outcome,
    /// The rows that came up, as a button's name and a row's index.
    landed: Vec<(Arc<str>, usize)>,
    /// The rows that have left their decks.
    drawn: Vec<(Arc<str>, usize)>,
    /// Whether it changed the campaign.
    changes: bool,
    /// Whether a fresh campaign gives the same result, so that a link to it needs no earlier rolls.
    independent: bool,
}

impl Buttons {
    pub fn new(mut game: Game, names: Vec<String>) -> Result<Buttons, Error> {
        let mut shown = Map::default();
        for name in names {
            if let Item::Callable(id) = game.find(&name)? {
                shown.insert(id, name.into());
            }
        }
        game.world.meet_files(&game.program);
        Ok(Buttons { game: game.clone(), earlier: game.clone(), fresh: game, shown })
    }

    pub fn start_again(&mut self) {
        (self.game, self.earlier) = (self.fresh.clone(), self.fresh.clone());
    }

    pub fn test(&self, seed: u64) -> Vec<Verdict> {
        self.fresh.test(seed)
    }

    /// The result, or the question that stands in its way.
    pub fn press(&mut self, press: &Press) -> Result<Result<Pressed, Asked>, Error> {
        let id = self.shown.iter().find(|(_, name)| ***name == *press.name).map(|(id, _)| *id);
        let id = id.ok_or_else(|| Diagnostic::new("This page has no such table."))?;
        let before = if press.instead { &self.earlier } else { &self.game }.clone();
        Ok(press.on(id, &before)?.map(|(outcome, after)| {
            let is_same_alone = || matches!(press.on(id, &self.fresh), Ok(Ok((alone, _))) if alone == outcome);
            let independent = before.world == self.fresh.world || is_same_alone();
            let changes = after.world != before.world;
            self.game = after;
            if changes {
                self.earlier = before;
            }
            let named = |(id, row): (CallableId, usize)| Some((self.shown.get(&id)?.clone(), row));
            let landed: Set<_> = outcome.steps.iter().filter_map(landing).collect();
            let drawn = self.game.world.decks.iter().flat_map(|(&id, rows)| rows.keys().map(move |&row| (id, row)));
            let (landed, drawn) = (landed.into_iter().filter_map(named).collect(), drawn.filter_map(named).collect());
            Pressed { landed, drawn, changes, independent, outcome }
        }))
    }
}

fn landing(step: &Step) -> Option<(CallableId, usize)> {
    if let Event::Table { row, .. } = step.event { Some((step.table?, row)) } else { None }
}

impl Press {
    /// Its result, and the game that it leaves.
    fn on(&self, id: CallableId, game: &Game) -> Result<Result<(Outcome, Game), Asked>, Error> {
        let (mut session, mut before) =
            (Session::new(game.clone(), Options { is_attended: true, ..Options::default() }), game.clone());
        let parameters = game.program.callables.get(id).map_or(&[][..], |callable| &callable.signature.parameters);
        let argument = |(name, typed): &(String, String)| {
            format!("{name}: {}", as_code(game, parameters.iter().find(|parameter| parameter.name == *name), typed))
        };
        let text = format!("{}({})", self.name, self.values.iter().map(argument).collect::<Vec<_>>().join(", "));
        let command = if self.values.is_empty() { game.program.command_for(id)? } else { before.code(&text)? };
        let mut attempt = |seed, answers: &[String], part: Option<(&Outcome, usize)>| {
            let (mut supplies, mut after) = (Supplies::new(seed, &session.options), before.clone());
            let replay = part.map(|(old, part)| {
                let replay = Replay::without(&[part], &old.steps, &old.draws);
                find_luck(&before, &command, old, &replay, &mut supplies.luck);
                replay
            });
            let play = Play { text: text.clone(), instead: None, replay, supplies, answers: answers.to_vec() };
            Ok::<_, Error>(session.attempt(&play, &command, &mut after)?.map(|outcome| (outcome, after)))
        };
        let mut reply = attempt(self.seed, &self.answers, None)?;
        for Reroll { part, answers, seed } in &self.rerolls {
            let Ok((old, _)) = &reply else { break };
            reply = attempt(*seed, answers, Some((old, *part)))?;
        }
        Ok(reply)
    }
}

/// Readers do not put quotes round words, so whatever does not work as a number, dice or other code is text.
fn as_code(game: &Game, parameter: Option<&Parameter>, typed: &str) -> String {
    let wants_text = parameter.is_some_and(|parameter| parameter.default_text().is_some());
    // A name stays text even when a creature has it, so that one form gives the same call each time.
    let is_code = || {
        matches!(game.world.called(typed), Called::Nobody)
            && Given::yielding(&crate::name::fold(typed)).is_none()
            && game.clone().code(&format!("let value = ({typed})")).is_ok()
    };
    if parameter.is_none() || (!wants_text && is_code()) { typed.to_owned() } else { quoted(typed) }
}

fn quoted(text: &str) -> String {
    let escape = |mark: char| ("\\[]{}|/*".contains(mark) || QUOTES.contains(&mark)).then_some('\\');
    format!("\"{}\"", text.chars().flat_map(|mark| escape(mark).into_iter().chain([mark])).collect::<String>())
}
