//! The one face that the command line, the REPL, the web page and embedders all call.

mod authoring;
pub mod campaign;
mod catalogue;
pub mod changes;
pub mod explain;
mod json;
mod odds;
mod outcome;
mod reload;
mod run;
mod scales;
pub mod status;
mod testing;
mod typed;

use std::sync::Arc;

pub use catalogue::Entry;
pub use odds::Inquiry;
pub use outcome::{Outcome, Scalar};
pub use reload::Edits;
pub use run::{Conditions, Series};

use crate::dice::Random;
use crate::error::Error;
use crate::program::{CallableId, Files, Memory, Program, Request};
use crate::world::{World, deck};

/// Some tables and the state of a campaign. The bundled tables are always in reach.
///
/// A clone shares almost everything with its original, so it is a cheap way to keep a state to go back to.
#[derive(Clone)]
pub struct Game {
    pub(crate) program: Arc<Program>,
    pub(crate) world: World,
    pub(crate) random: Random,
    pub(crate) seed: u64,
    /// The declarations typed at the prompt, in order.
    pub(crate) typed: Vec<typed::Typed>,
    set_aside: reload::SetAside,
    pub(crate) scales: scales::Scales,
}

impl Game {
    /// A new campaign. The same seed and the same commands give the same results on every platform.
    pub fn new(seed: u64) -> Game {
        Game::reading(Arc::new(Memory::default()), seed)
    }

    /// A new campaign with these files loaded, each given as its name and its `.tbl` text. They may `use` each other.
    ///
    /// # Errors
    /// Every mistake in any of them.
    pub fn with_files(seed: u64, files: &[(&str, &str)]) -> Result<Game, Error> {
        let mut memory = Memory::default();
        files.iter().for_each(|(name, text)| memory.insert(name, text));
        let mut game = Game::reading(Arc::new(memory), seed);
        game.load(files.iter().map(|(name, _)| (*name).to_owned()))?;
        Ok(game)
    }

    pub(crate) fn reading(files: Arc<dyn Files>, seed: u64) -> Game {
        let program = Arc::new(Program::new(files, crate::eval::builtins()));
        let (typed, set_aside, scales) = Default::default();
        Game { program, world: World::default(), random: Random::new(seed), seed, typed, set_aside, scales }
    }

    /// Loads all of these files, or none of them.
    pub(crate) fn load(&mut self, paths: impl IntoIterator<Item = String>) -> Result<(), Error> {
        self.request(paths.into_iter().map(Request::Path).collect())
    }

    fn request(&mut self, requests: Vec<Request>) -> Result<(), Error> {
        if !requests.is_empty() {
            self.set_program(self.program.with(&requests)?);
        }
        Ok(())
    }

    fn set_program(&mut self, program: Program) {
        let old = std::mem::replace(&mut self.program, Arc::new(program));
        self.realign_decks(|deck| old.table(deck).map(|table| table.rows.len()));
    }

    /// Finds each drawn row again, in case its deck has been edited.
    fn realign_decks(&mut self, old_size: impl Fn(CallableId) -> Option<usize>) {
        for (&id, drawn) in &mut self.world.decks {
            if let Some(new) = self.program.table(id).and_then(|table| deck::realigned(drawn, table, old_size(id))) {
                *drawn = Arc::new(new);
            }
        }
    }
}
