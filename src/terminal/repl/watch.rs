//! Notices that a loaded file has been edited.

use std::collections::HashMap;
use std::fs;
use std::sync::{Arc, Weak};
use std::time::{Duration, SystemTime};

use crate::diagnostic::{Diagnostic, Kind};
use crate::error::Error;
use crate::program::Module;
use crate::session::{Edits, Game};
use crate::source::Source;
use crate::terminal;
use crate::terminal::failure;

/// Some file systems keep times only this finely, so a newer file could change again without its time changing.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Watch {
    /// By key: the time and size that a file had when it was last seen to match the text that is loaded.
    matched: HashMap<Arc<str>, (SystemTime, u64, Weak<Source>)>,
    /// What was wrong at the last look, which need not be said again.
    reported: Vec<String>,
}

impl Watch {
    /// Takes in every edit that works. A broken one is tried again before each command.
    pub fn refresh(&mut self, game: &mut Game) {
        let (mut edits, mut troubles) = (Edits::default(), Vec::new());
        for module in game.editable() {
            match self.new_text(module, game) {
                Ok(source) => edits.extend(source.map(|source| (module.location.key.clone(), source))),
                Err(fault) => {
                    let words = format!("Keeping the old version of {}.", module.location.name);
                    troubles.extend([fault.into(), Diagnostic::of_kind(Kind::Warning, words).into()]);
                }
            }
        }
        let edited = edits.clone();
        let absent: Vec<_> =
            game.files().filter(|file| !game.program.modules.contains_key(&file.key)).cloned().collect();
        troubles.extend(game.reload(&mut edits));
        let reloaded = edited.iter().filter(|(key, _)| !edits.contains_key(*key)).map(|(_, source)| &source.name);
        let returned = absent.iter().filter(|file| game.program.modules.contains_key(&file.key)).map(|file| &file.name);
        let names: Vec<&str> = reloaded.chain(returned).map(String::as_str).collect();
        if !names.is_empty() {
            terminal::note(&format!("Reloaded {}.", names.join(", ")));
        }
        self.report(troubles);
    }

    /// Shows what is wrong, unless it is just what was wrong before.
    pub fn report(&mut self, troubles: Vec<Error>) {
        let wording: Vec<String> = troubles.iter().map(Error::to_string).collect();
        if wording.iter().any(|trouble| !self.reported.contains(trouble)) {
            troubles.iter().for_each(failure::print);
        }
        self.reported = wording;
    }

    fn new_text(&mut self, module: &Module, game: &Game) -> Result<Option<Arc<Source>>, Diagnostic> {
        let (location, loaded) = (&module.location, Arc::downgrade(&module.source));
        let metadata = fs::metadata(&*location.key).ok();
        // A pipe has nothing more to give.
        if metadata.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok(None);
        }
        let stamp = metadata.and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())));
        let known = self.matched.get(&location.key);
        if known.is_some_and(|(time, size, source)| stamp == Some((*time, *size)) && source.ptr_eq(&loaded)) {
            return Ok(None);
        }
        let source = Source::new(module.id(), location.name.clone(), game.program.library.files.read(location)?);
        if source.text != module.source.text {
            return Ok(Some(source));
        }
        let is_settled = |time: &SystemTime| time.elapsed().unwrap_or_else(|ahead| ahead.duration()) > COARSEST_CLOCK;
        if let Some((time, size)) = stamp.filter(|(time, _)| is_settled(time)) {
            self.matched.insert(location.key.clone(), (time, size, loaded));
        }
        Ok(None)
    }
}
