//! A sitting that is played by pressing buttons, as on an exported page. Each press carries its seed and answers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::game::{Game, Verdict};
use super::interview::Asked;
use super::outcome::Outcome;
use super::play::{Play, Supplies};
use super::{Options, Session};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::eval::{Event, Step};
use crate::program::definition::Parameter;
use crate::program::tree::Given;
use crate::program::{CallableId, Item, Map};
use crate::program::{Called, Company};
use crate::syntax::QUOTES;

pub struct Buttons {
    session: Session,
    fresh: Game,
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
        Ok(Buttons { session: sitting(&game), fresh: game, shown })
    }

    pub fn start_again(&mut self) {
        self.session = sitting(&self.fresh);
    }

    pub fn test(&self, seed: u64) -> Vec<Verdict> {
        self.fresh.test(seed)
    }

    /// The result, or the question that stands in its way.
    pub fn press(&mut self, press: &Press) -> Result<Result<Pressed, Asked>, Error> {
        let id = self.shown.iter().find(|(_, name)| ***name == *press.name).map(|(id, _)| *id);
        let id = id.ok_or_else(|| Diagnostic::new("This page has no such table."))?;
        let before = self.session.game.world.clone();
        Ok(press.on(id, &mut self.session)?.map(|outcome| {
            let is_same_alone = || matches!(press.on(id, &mut sitting(&self.fresh)), Ok(Ok(alone)) if alone == outcome);
            let (world, independent) = (&self.session.game.world, before == self.fresh.world || is_same_alone());
            let named = |(id, row): (CallableId, usize)| Some((self.shown.get(&id)?.clone(), row));
            let landed: Map<_, ()> = outcome.steps.iter().filter_map(|step| Some((landing(step)?, ()))).collect();
            let drawn = world.decks.iter().flat_map(|(&id, rows)| rows.keys().map(move |&row| (id, row)));
            let (landed, drawn) = (landed.into_keys().filter_map(named).collect(), drawn.filter_map(named).collect());
            Pressed { landed, drawn, changes: *world != before, independent, outcome }
        }))
    }
}

fn landing(step: &Step) -> Option<(CallableId, usize)> {
    if let Event::Table { row, .. } = step.event { Some((step.table?, row)) } else { None }
}

fn sitting(game: &Game) -> Session {
    Session::new(game.clone(), Options { is_attended: true, ..Options::default() })
}

impl Press {
    fn on(&self, id: CallableId, session: &mut Session) -> Result<Result<Outcome, Asked>, Error> {
        let (game, mut after) = (&session.game, session.game.clone());
        let parameters = game.program.callables.get(id).map_or(&[][..], |callable| &callable.signature.parameters);
        let argument = |(name, typed): &(String, String)| {
            format!("{name}: {}", as_code(game, parameters.iter().find(|parameter| parameter.name == *name), typed))
        };
        let text = format!("{}({})", self.name, self.values.iter().map(argument).collect::<Vec<_>>().join(", "));
        let command = if self.values.is_empty() { game.program.command_for(id)? } else { after.code(&text)? };
        let supplies = Supplies::new(self.seed, &session.options);
        let play = Play { text, instead: None, replay: None, supplies, answers: self.answers.clone() };
        Ok(session.attempt(&play, &command, &mut after)?.inspect(|_| session.game = after))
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
    let escape = |mark: char| ("\\[]{}|/".contains(mark) || QUOTES.contains(&mark)).then_some('\\');
    format!("\"{}\"", text.chars().flat_map(|mark| escape(mark).into_iter().chain([mark])).collect::<String>())
}
