//! Help while a line is typed: completion, hints and colours.

mod complete;
mod context;
mod highlight;
mod hint;

use std::sync::Arc;

pub use complete::starting;
pub use highlight::{Token, highlight};

use super::game::Game;
use crate::program::Program;

pub struct Assistant {
    /// A copy, into which files are loaded as their names are wanted.
    game: Game,
    original: Arc<Program>,
}

impl Assistant {
    /// One for `game`, which keeps what the `last` one has loaded if it can.
    pub fn following(game: &Game, last: Option<Assistant>) -> Assistant {
        let mut copy = game.clone();
        if let Some(last) = last.filter(|last| Arc::ptr_eq(&last.original, &game.program)) {
            copy.program = last.game.program;
        }
        Assistant { game: copy, original: game.program.clone() }
    }
}
