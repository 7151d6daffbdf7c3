//! The prompt's commands that look things up, or manage files.

use std::path::Path;
use std::sync::Arc;

use super::Session;
use super::game::{Game, Inquiry};
use super::real_dice::numbers;
use super::reply::Reply;
use super::storage::Storage;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::program::Location;
use crate::wording::counted;

impl Session {
    /// It takes `--of` and `--vs`, as the subcommand does.
    pub(super) fn odds(&mut self, typed: &str, _: &mut dyn Storage) -> Result<Reply, Error> {
        fn before_flags(text: &str) -> &str {
            [" --of ", " --vs "].iter().fold(text, |text, flag| text.split(flag).next().unwrap_or(text)).trim()
        }
        let after = |flag| typed.split_once(flag).map(|(_, rest)| before_flags(rest));
        let inquiry = Inquiry { of: after(" --of "), watcher: self.options.watcher.clone(), ..Inquiry::default() };
        Ok(Reply::Odds(Box::new(self.game.compare(before_flags(typed), after(" --vs "), inquiry)?)))
    }

    pub(super) fn why(&mut self, _: &str, _: &mut dyn Storage) -> Result<Reply, Error> {
        match self.last.as_ref().map(|outcome| &outcome.steps[..]) {
            None => Err(Diagnostic::new("There is no result to explain.").into()),
            Some([]) => Ok(Reply::Said("Nothing was rolled for that.".to_owned())),
            Some(steps) => Ok(Reply::Explained(steps.to_vec())),
        }
    }

    pub(super) fn dice(&mut self, typed: &str, _: &mut dyn Storage) -> Result<Reply, Error> {
        self.has_real_dice = match typed.to_lowercase().as_str() {
            "" => !self.has_real_dice,
            "on" => true,
            "off" => false,
            faces => {
                self.supplies.faces = numbers(faces).ok_or_else(|| {
                    Diagnostic::new(format!("`{typed}` is not a list of faces."))
                        .help("Type `:dice` to be asked for each die, or give the next roll's, as in `:dice 20 9 3`.")
                })?;
                return Ok(Reply::Said(String::new()));
            }
        };
        let on = "Type what the real dice show. Enter rolls one for you, `*` the rest. `:dice` again stops.";
        Ok(Reply::Said(if self.has_real_dice { on } else { "Tumble rolls the dice again." }.to_owned()))
    }

    pub(super) fn load(&mut self, typed: &str, storage: &mut dyn Storage) -> Result<Reply, Error> {
        let (paths, mut game) = (storage.files_at(typed)?, self.game.clone());
        game.load(paths.clone())?;
        let keys: Vec<Arc<str>> = paths.iter().filter_map(|path| game.key_of(path)).collect();
        Arc::make_mut(&mut game.program).remembered.retain(|key| !keys.contains(key));
        let shown = keys.iter().filter_map(|key| game.program.modules.get(key)).flat_map(|file| game.shown_in(file));
        let callables = shown.filter_map(|declared| declared.callable);
        let (procedures, tables): (Vec<_>, Vec<_>) = callables.partition(|callable| callable.is_procedure());
        let name = if let [only] = &paths[..] { only.clone() } else { counted(paths.len(), "file") };
        let procedures = (!procedures.is_empty()).then(|| format!(", {}", counted(procedures.len(), "procedure")));
        let loaded = format!("Loaded {name}: {}{}.", counted(tables.len(), "table"), procedures.unwrap_or_default());
        let words = [vec![loaded], game.follow_moves().unwrap_or_default().notes].concat().join(" ");
        self.change(&format!(":load {typed}"), game, words, storage).inspect(|_| self.named.extend(keys))
    }

    pub(super) fn forget(&mut self, name: &str, storage: &mut dyn Storage) -> Result<Reply, Error> {
        let (paths, mut game) = (storage.files_at(name).unwrap_or_default(), self.game.clone());
        let keys: Vec<Arc<str>> = paths.iter().filter_map(|path| game.key_of(path)).collect();
        let is_named = |file: &Location| {
            keys.contains(&file.key) || paths.iter().any(|path| Path::new(&*file.key).ends_with(path))
        };
        let words = if game.forget(name)? {
            format!("Forgot `{name}`.")
        } else if game.files().any(is_named) {
            game.keep_files(|file| !is_named(file))?;
            format!("Unloaded {name}. What the campaign holds for it is kept.")
        } else {
            let files: Vec<&str> = self.game.files().map(|file| file.name.as_str()).collect();
            return Err(Diagnostic::new(format!("`{name}` is not a loaded file, or a name made at the prompt."))
                .maybe_help((!files.is_empty()).then(|| format!("The files are: {}.", files.join(", "))))
                .into());
        };
        self.change(&format!(":forget {name}"), game, words, storage)
    }

    /// Makes `game` the campaign in a way that can be undone, and says `words`.
    pub(super) fn change(
        &mut self,
        command: &str,
        game: Game,
        words: String,
        storage: &mut dyn Storage,
    ) -> Result<Reply, Error> {
        let before = self.commit(game, storage)?;
        self.record(command, before, None);
        Ok(Reply::Said(words))
    }
}
