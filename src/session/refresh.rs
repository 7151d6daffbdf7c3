//! Keeps a sitting in step with files that are edited, and with a campaign that changes elsewhere.

use std::sync::{Arc, Weak};

use super::Session;
use super::game::{Edits, Game, News};
use super::storage::{Edition, Storage};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::error::Error;
use crate::program::{Map, Module};
use crate::source::Source;

#[derive(Default)]
pub struct Seen {
    /// By key: the edition of each file that was last seen to match the text that is loaded.
    matched: Map<Arc<str>, (Edition, Weak<Source>)>,
    /// What was wrong at the last look, which need not be said again.
    reported: Vec<String>,
}

impl Session {
    /// Goes on from a game that was saved before, or elsewhere. Undo stops here, so as to spare the work of others.
    pub fn take_up(&mut self, game: Game, news: News) -> News {
        (self.game, self.timeline, self.last) = (game, Default::default(), None);
        self.seen.sift(news)
    }

    /// Takes in every edit that works. A broken one is tried again each time.
    pub fn refresh(&mut self, storage: &dyn Storage) -> News {
        let (game, mut edits, mut troubles) = (&mut self.game, Edits::default(), Vec::new());
        for module in game.editable() {
            match self.seen.new_text(module, game, storage) {
                Ok(source) => edits.extend(source.map(|source| (module.location.key.clone(), source))),
                Err(fault) => {
                    let keeping = Diagnostic::warning(format!("Keeping the old version of {}.", module.location.name));
                    troubles.extend([fault.into(), keeping.into()]);
                }
            }
        }
        let (edited, absent) = (edits.clone(), game.set_aside.files.clone());
        troubles.extend(game.reload(&mut edits));
        let reloaded = edited.iter().filter(|(key, _)| !edits.contains_key(*key)).map(|(_, source)| &source.name);
        let returned = absent.iter().filter(|file| !game.set_aside.files.contains(file)).map(|file| &file.name);
        let names: Vec<&str> = reloaded.chain(returned).map(String::as_str).collect();
        let notes = Vec::from_iter((!names.is_empty()).then(|| format!("Reloaded {}.", names.join(", "))));
        match game.follow_moves() {
            Some(moved) => self.seen.sift(News { notes: [notes, moved.notes].concat(), ..moved }),
            None => self.seen.sift(News { notes, troubles }),
        }
    }
}

impl Seen {
    /// Leaves out what is wrong, if it is just what was wrong before.
    fn sift(&mut self, mut news: News) -> News {
        let wording: Vec<String> = news.troubles.iter().map(Error::to_string).collect();
        if wording.iter().all(|trouble| self.reported.contains(trouble)) {
            news.troubles.clear();
        }
        self.reported = wording;
        news
    }

    fn new_text(&mut self, module: &Module, game: &Game, storage: &dyn Storage) -> Fallible<Option<Arc<Source>>> {
        let (location, loaded) = (&module.location, Arc::downgrade(&module.source));
        let (edition, known) = (storage.edition(location), self.matched.get(&location.key));
        if edition == Edition::Final || known.is_some_and(|(known, text)| edition == *known && text.ptr_eq(&loaded)) {
            return Ok(None);
        }
        let source = Source::new(module.id(), location.name.clone(), game.program.library.files.read(location)?);
        if source.text != module.source.text {
            return Ok(Some(source));
        }
        if edition != Edition::Unknown {
            self.matched.insert(location.key.clone(), (edition, loaded));
        }
        Ok(None)
    }
}
