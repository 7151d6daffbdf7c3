//! A game to and from its saved form.

use std::sync::Arc;

use super::Game;
use super::reload::{Edits, SetAside};
use super::typed::Typed;
use crate::diagnostic::{Diagnostic, Fallible, Kind};
use crate::error::Error;
use crate::name::fold;
use crate::program::{Location, Map, PROMPT_KEY, Request, Space};
use crate::world::World;
use crate::world::saved::{Saved, SavedFile};

/// Whether a file's key is a path, and not the name of a bundled or installed file.
pub fn is_path(key: &str) -> bool {
    key.contains(['/', '\\'])
}

impl Game {
    /// The campaign as JSON: creatures, variables, effects, decks, the clock and whatever was declared in commands.
    ///
    /// # Errors
    /// If it has grown past the limit for a campaign.
    pub fn save(&self) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.saved()?.to_json()?).into_owned())
    }

    /// Takes up what [`Game::save`] gave, in place of this game's campaign.
    ///
    /// State that belongs to a file which this game lacks is kept for later, and the reasons are given.
    ///
    /// # Errors
    /// If the JSON is damaged, or from a later release. The game is then just as it was.
    pub fn restore(&mut self, json: &str) -> Result<Vec<Error>, Error> {
        Ok(self.resume(Saved::from_json(json.as_bytes())?, str::to_owned)?)
    }
    pub(crate) fn saved(&self) -> Fallible<Saved> {
        let mut saved = Saved::of(&self.world, &self.program)?;
        saved.files = self.files().map(|file| SavedFile { path: file.key.clone(), die: None, column: None }).collect();
        saved.declarations = self.declarations().map(|typed| typed.0.clone()).collect();
        Ok(saved)
    }

    /// Takes up a saved campaign, beside the files already loaded. `name_of` gives the path by which to ask for a file.
    ///
    /// Whatever can no longer be loaded is set aside, with its state, and the reasons are given.
    pub(crate) fn resume(&mut self, mut saved: Saved, name_of: impl Fn(&str) -> String) -> Fallible<Vec<Error>> {
        let mut game = Game { world: World::default(), ..self.clone() };
        let files = saved.files.iter().map(|file| Location { key: file.path.clone(), name: name_of(&file.path) });
        game.set_aside = SetAside { files: files.collect(), typed: saved.declarations.drain(..).map(Typed).collect() };
        // A declaration may use a variable that was made at the prompt.
        for name in saved.variables_of(PROMPT_KEY) {
            Arc::make_mut(&mut game.program).variables.intern(&PROMPT_KEY.into(), fold(name));
        }
        let mut troubles = game.reload(&mut Edits::default());
        let libraries = saved.declaring_files().filter(|key| !is_path(key) && ***key != *PROMPT_KEY);
        for key in libraries.map(|key| (key.clone(), ())).collect::<Map<_, _>>().into_keys() {
            if let Err(error) = game.request(vec![Request::Library(key.to_string())]) {
                let words = format!("Going on without `{key}`. What the campaign holds for it is kept.");
                troubles.extend([error, Diagnostic::of_kind(Kind::Warning, words).into()]);
            }
        }
        let (world, sizes) = saved.into_world(Arc::make_mut(&mut game.program))?;
        game.world = world;
        game.realign_decks(|deck| sizes.get(&deck).copied());
        game.load_declarations_of_stats();
        *self = game;
        Ok(troubles)
    }

    /// A stat names no file, so one that is in use but not declared is looked for in the library.
    fn load_declarations_of_stats(&mut self) {
        let program = self.program.clone();
        for (id, identity) in program.stats.identities() {
            if self.program.stats.get(id).is_none()
                && let Some(volume) = program.library.declaring(Space::Trait, &identity.name).next()
            {
                // If that file is broken, it is reported when the stat is next named.
                let _ = self.request(vec![Request::Library(volume.key.to_string())]);
            }
        }
    }
}
