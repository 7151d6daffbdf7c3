//! One press of a roll button, and the command that it stands for.

use serde::Deserialize;

use crate::error::Error;
use crate::program::definition::Parameter;
use crate::program::{CallableId, Command};
use crate::session::Game;
use crate::syntax::QUOTES;

#[derive(Deserialize)]
pub struct Call {
    /// The table or procedure.
    pub name: String,
    /// Each parameter that the reader filled in, and what they typed.
    values: Vec<(String, String)>,
    pub answers: Vec<String>,
    pub seed: u64,
}

impl Call {
    pub fn command(&self, game: &mut Game, id: CallableId) -> Result<Command, Error> {
        let Some(callable) = game.program.callables.get(id).filter(|_| !self.values.is_empty()) else {
            return game.program.command_for(id);
        };
        let argument = |(name, typed): &(String, String)| {
            let parameter = callable.signature.parameters.iter().find(|parameter| parameter.name == *name);
            format!("{name}: {}", as_code(game, parameter, typed))
        };
        let arguments: Vec<String> = self.values.iter().map(argument).collect();
        let text = format!("{}({})", self.name, arguments.join(", "));
        game.command(&text, false)
    }
}

/// Readers do not put quotes round words, so whatever does not work as a number, dice or other code is text.
fn as_code(game: &Game, parameter: Option<&Parameter>, typed: &str) -> String {
    let wants_text = parameter.is_some_and(|parameter| parameter.default_text().is_some());
    // A name stays text even when a creature has it, so that one form gives the same call each time.
    let is_code = || {
        game.world.called(&crate::name::fold(typed)).is_empty()
            && game.clone().command(&format!("let value = ({typed})"), false).is_ok()
    };
    if parameter.is_none() || (!wants_text && is_code()) { typed.to_owned() } else { quoted(typed) }
}

fn quoted(text: &str) -> String {
    let escape = |mark: char| ("\\[]{}|/".contains(mark) || QUOTES.contains(&mark)).then_some('\\');
    format!("\"{}\"", text.chars().flat_map(|mark| escape(mark).into_iter().chain([mark])).collect::<String>())
}
