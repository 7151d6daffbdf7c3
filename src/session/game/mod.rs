//! Some tables and the state of a campaign, and all that can be asked of them.

mod authoring;
mod campaign;
mod catalogue;
mod changes;
mod declarations;
mod export;
mod growth;
mod moves;
mod odds;
mod reload;
mod run;
mod status;

use std::sync::Arc;

pub use authoring::{Package, Verdict};
pub use campaign::is_path;
pub use catalogue::{Catalogue, Description, FileCredits, Listing, Row};
pub(super) use declarations::after_roll;
pub use export::{Export, FORMATS};
pub use odds::{Comparison, Inquiry, Progress, Watcher};
pub(super) use reload::Edits;
pub(super) use run::Conditions;
pub use run::Repetition;
pub use status::{EffectLine, Screen, Standing, StatLine, Status};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::dice::Random;
use crate::error::Error;
use crate::program::{CallableId, Files, Memory, Module, Program, Request, Set};
use crate::world::World;
use crate::world::deck::{self, Former};
use crate::world::saved::Page;

/// What there is to tell besides a result.
#[derive(Default, serde::Serialize)]
pub struct News {
    pub notes: Vec<String>,
    /// What is wrong, but stops nothing.
    pub troubles: Vec<Error>,
}

/// Some tables and the state of a campaign. The bundled tables are always in reach.
///
/// A clone shares almost everything with its original, so it is a cheap way to keep a state to go back to.
#[derive(Clone)]
pub struct Game {
    pub(super) program: Arc<Program>,
    pub(super) world: World,
    random: Random,
    pub(super) seed: u64,
    /// What has been declared at the prompt, in order, and in the parts that it is loaded as.
    declared: Vec<Arc<[declarations::Declaration]>>,
    pub(super) set_aside: reload::SetAside,
    /// The key of each of the user's files that the campaign has ever had.
    known: Arc<Set<Arc<str>>>,
    pub(super) growth: growth::Growth,
    /// The words of the last command that rolled on a table. It is not saved.
    last_result: Arc<str>,
    /// The last page of the journal.
    pub(super) journal: Page,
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
        let names = files.iter().map(|(name, _)| (*name).to_owned()).collect();
        Game::loading(Memory::of(files.iter().copied()), names, seed)
    }

    #[doc(hidden)]
    pub fn loading(files: Arc<dyn Files>, paths: Vec<String>, seed: u64) -> Result<Game, Error> {
        let (game, requests) = (Game::reading(files, seed), Vec::from_iter(paths.into_iter().map(Request::Path)));
        Ok(Game { program: Arc::new(game.program.with(&requests)?), ..game })
    }

    #[doc(hidden)]
    pub fn reading(files: Arc<dyn Files>, seed: u64) -> Game {
        let (program, random) = (Arc::new(Program::new(files, crate::eval::builtins())), Random::new(seed));
        let (world, declared, set_aside, known, growth, last_result, journal) = Default::default();
        Game { program, world, random, seed, declared, set_aside, known, growth, last_result, journal }
    }

    /// Loads all of these files, or none of them.
    pub(super) fn load(&mut self, paths: impl IntoIterator<Item = String>) -> Result<(), Error> {
        self.request(paths.into_iter().map(Request::Path).collect())
    }

    #[doc(hidden)]
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether any file of the user's is loaded.
    #[doc(hidden)]
    pub fn has_files(&self) -> bool {
        !self.program.roots.is_empty()
    }

    pub(crate) fn first_file(&self) -> Fallible<&Module> {
        let first = self.program.roots.first().and_then(|&file| self.program.module(file));
        first.ok_or_else(|| Diagnostic::new("No file has been loaded."))
    }

    pub(super) fn key_of(&self, path: &str) -> Option<Arc<str>> {
        self.program.library.files.locate(path, None).ok().map(|file| file.key)
    }

    fn request(&mut self, requests: Vec<Request>) -> Result<(), Error> {
        if !requests.is_empty() {
            self.set_program(self.program.with(&requests)?);
        }
        Ok(())
    }

    fn set_program(&mut self, program: Program) {
        let old = std::mem::replace(&mut self.program, Arc::new(program));
        self.realign_decks(|deck| old.table(deck).map(Former::of).unwrap_or_default());
    }

    /// Finds each drawn row again, in case its deck has been edited.
    fn realign_decks(&mut self, former: impl Fn(CallableId) -> Former) {
        for (&id, drawn) in &mut self.world.decks {
            if let Some(new) = self.program.table(id).and_then(|table| deck::realigned(drawn, table, || former(id))) {
                *drawn = Arc::new(new);
            }
        }
    }
}
