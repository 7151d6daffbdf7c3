//! A game to and from its saved form.

use std::sync::Arc;

use super::declarations::Declaration;
use super::reload::{Edits, SetAside};
use super::{Game, News};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::error::Error;
use crate::name::fold;
use crate::program::{Location, PROMPT_KEY, Request, Set, Space};
use crate::wording::counted;
use crate::world::World;
use crate::world::saved::{Page, Saved, SavedFile};

/// Whether a file's key is a path, and not the name of a bundled or installed file.
pub fn is_path(key: &str) -> bool {
    key.contains(['/', '\\'])
}

impl Game {
    /// The campaign as JSON: creatures, variables, effects, decks, the clock, the journal and whatever was declared in commands.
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
        Ok(self.resume(Saved::from_json(json.as_bytes())?, str::to_owned)?.troubles)
    }

    #[doc(hidden)]
    pub fn saved(&self) -> Fallible<Saved> {
        let mut saved = Saved::of(&self.world, &self.program)?;
        saved.files = self.files().map(|file| SavedFile { path: file.key.clone(), die: None, column: None }).collect();
        saved.journal = self.journal.clone();
        saved.declarations = self.declarations().map(|declaration| declaration.0.clone()).collect();
        let newcomers = self.program.user_modules().map(|module| &module.key).filter(|key| !self.known.contains(*key));
        let is_listed = |key: &Arc<str>| saved.files.iter().any(|file| file.path == *key);
        saved.other_files = self.known.iter().chain(newcomers).filter(|key| !is_listed(key)).cloned().collect();
        Ok(saved)
    }

    /// Takes up a saved campaign, beside the files already loaded. `name_of` gives the path by which to ask for a file.
    ///
    /// Whatever can no longer be loaded is set aside, with its state, and the reasons are given.
    #[doc(hidden)]
    pub fn resume(&mut self, mut saved: Saved, name_of: impl Fn(&str) -> String) -> Fallible<News> {
        let known = Arc::new(saved.known_files().filter(|key| is_path(key)).cloned().collect());
        let mut game = Game { world: World::default(), known, journal: saved.journal.clone(), ..self.clone() };
        let files = saved.files.iter().map(|file| Location { key: file.path.clone(), name: name_of(&file.path) });
        game.set_aside =
            SetAside { files: files.collect(), declarations: saved.declarations.drain(..).map(Declaration).collect() };
        // A declaration may use a variable that was made at the prompt.
        for name in saved.variables_of(PROMPT_KEY) {
            Arc::make_mut(&mut game.program).variables.intern(&PROMPT_KEY.into(), fold(name));
        }
        let mut troubles = game.reload(&mut Edits::default());
        let libraries = saved.declaring_files().filter(|key| !is_path(key) && ***key != *PROMPT_KEY);
        for key in libraries.cloned().collect::<Set<_>>() {
            if let Err(error) = game.request(vec![Request::Library(key.to_string())]) {
                let words = format!("Going on without `{key}`. What the campaign holds for it is kept.");
                troubles.extend([error, Diagnostic::warning(words).into()]);
            }
        }
        let (world, former) = saved.into_world(Arc::make_mut(&mut game.program))?;
        game.world = world;
        game.realign_decks(|deck| former.get(&deck).cloned().unwrap_or_default());
        game.load_declarations_of_stats();
        *self = game;
        Ok(self.follow_moves().unwrap_or(News { troubles, ..News::default() }))
    }

    #[doc(hidden)]
    pub fn journal(&self) -> &Page {
        &self.journal
    }

    /// How many creatures have been made and not dismissed.
    #[doc(hidden)]
    pub fn creature_count(&self) -> usize {
        self.world.real_creatures().count()
    }

    /// Whether the file with this key, or one that has moved there, has been part of the campaign.
    #[doc(hidden)]
    pub fn has_known(&self, key: &str) -> bool {
        self.known.contains(key) || self.has_lost_one_called(key)
    }

    /// What the campaign holds, in a phrase.
    #[doc(hidden)]
    pub fn overview(&self) -> String {
        const MOST_NAMED: usize = 5;
        let files: Vec<&str> = self.files().map(|file| file.name.as_str()).collect();
        let facts = [
            Some(counted(self.creature_count(), "creature")),
            (self.world.now > 0).then(|| format!("{} on the clock", self.clock())),
            Some(self.declarations().count()).filter(|count| *count > 0).map(|count| counted(count, "declaration")),
            Some(if files.len() > MOST_NAMED { counted(files.len(), "file") } else { files.join(", ") }),
        ];
        facts.into_iter().flatten().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(", ")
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
