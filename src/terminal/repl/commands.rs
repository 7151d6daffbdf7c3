//! The prompt's commands that look things up, or manage files.

use std::path::PathBuf;
use std::sync::Arc;

use super::render::{counted, said, wrapped};
use super::session::Session;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::name::fold;
use crate::odds::Watch;
use crate::program::table::one_line;
use crate::program::{Item, Location, Module};
use crate::session::{Entry, Game, Inquiry, explain};
use crate::store::campaign::Campaign;
use crate::store::disk;
use crate::syntax::QUOTES;
use crate::terminal::{self, QUIET, clean, styled};
use crate::terminal::{chart, description, failure, listing, progress};

/// A path as it is typed, or as a terminal writes one that is dropped on it.
pub fn path_from(typed: &str) -> PathBuf {
    let bare = typed.trim_matches(|mark| QUOTES.contains(&mark) || mark == '\'');
    let path = match (bare.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(bare),
    };
    if path.exists() { path } else { PathBuf::from(path.to_string_lossy().replace("\\ ", " ")) }
}

impl Session {
    /// A copy with every bundled and installed file loaded, so that looking leaves the campaign alone.
    fn with_library(&self) -> Game {
        let mut game = self.game.clone();
        game.load_library().iter().for_each(failure::print);
        game
    }

    pub fn list(&mut self, file: &str) -> Result<String, Error> {
        let game = self.with_library();
        let is_wanted =
            |module: &&Module| file.is_empty() || module.alias == fold(file) || module.location.name == file;
        match game.modules().into_iter().filter(is_wanted).collect::<Vec<_>>() {
            modules if modules.is_empty() => Err(Diagnostic::new(format!("No file called `{file}` is loaded."))
                .help(format!("To search the tables, type `:find {file}`."))
                .into()),
            modules => Ok(listing::listing(&game, &modules, |_| true)),
        }
    }

    pub fn find(&mut self, word: &str) -> Result<String, Error> {
        const MOST_ROWS: usize = 20;
        let (game, folded, lower) = (self.with_library(), fold(word), word.to_lowercase());
        let has_word = |text: &str| text.to_lowercase().contains(&lower);
        let is_match = |entry: Entry| {
            (!folded.is_empty() && fold(&entry.about.name).contains(&folded)) || has_word(&entry.about.help)
        };
        let modules = game.modules();
        let mut sections = vec![listing::listing(&game, &modules, is_match)];
        let tables = modules.iter().flat_map(|module| game.entries(module)).filter_map(|entry| match entry.item {
            Item::Callable(id) => Some((&entry.about.name, game.program.table(id)?)),
            _ => None,
        });
        let mut rows = tables.flat_map(|(name, table)| {
            (0..table.rows.len()).filter(|row| has_word(&table.written(*row))).map(move |row| (name, table, row))
        });
        let shown = rows.by_ref().take(MOST_ROWS).map(|(name, table, row)| {
            vec![
                styled(QUIET, &format!("{name} {}", table.key(row))),
                clean(&one_line(&table.written(row))).into_owned(),
            ]
        });
        sections.push(terminal::columns(&shown.collect::<Vec<_>>(), 0));
        sections.extend(
            Some(rows.count())
                .filter(|more| *more > 0)
                .map(|more| said(&format!("… and {}.", counted(more, "more row")))),
        );
        sections.retain(|section| !section.is_empty());
        Ok(if sections.is_empty() { said(&format!("Nothing mentions `{word}`.")) } else { sections.join("\n") })
    }

    pub fn show(&mut self, name: &str) -> Result<String, Error> {
        let mut game = self.game.clone();
        let items = description::items_called(&mut game, name)?;
        Ok(description::described(&game, &items))
    }

    /// It takes `--of` and `--vs`, as the subcommand does.
    pub fn odds(&mut self, typed: &str) -> Result<String, Error> {
        fn before_flags(text: &str) -> &str {
            [" --of ", " --vs "].iter().fold(text, |text, flag| text.split(flag).next().unwrap_or(text)).trim()
        }
        let after = |flag| typed.split_once(flag).map(|(_, rest)| before_flags(rest));
        let ask = |what| {
            let watch = Watch { cancel: Some(self.cancel.clone()), progress: None };
            progress::with_progress(&self.game, what, Inquiry { of: after(" --of "), watch, ..Inquiry::default() })
        };
        Ok(chart::render(&ask(before_flags(typed))?, after(" --vs ").map(ask).transpose()?.as_ref()))
    }

    pub fn why(&mut self, _: &str) -> Result<String, Error> {
        let outcome = self.last.as_ref().ok_or_else(|| Diagnostic::new("There is no result to explain."))?;
        if outcome.steps.is_empty() {
            return Ok(said("Nothing was rolled for that."));
        }
        let line = |line: &str| wrapped(&clean(line.trim_start()), line.len() - line.trim_start().len());
        Ok(explain::tree(&outcome.steps).lines().map(line).collect())
    }

    pub fn load(&mut self, typed: &str) -> Result<String, Error> {
        let paths = disk::expand(&[path_from(typed).to_string_lossy().into_owned()])?;
        let mut game = self.game.clone();
        game.load(paths.clone())?;
        let locations = paths.iter().filter_map(|path| game.program.library.files.locate(path, None).ok());
        let modules: Vec<_> = locations.filter_map(|file| game.program.modules.get(&file.key).cloned()).collect();
        let is_named = |key: &Arc<str>| modules.iter().any(|module| module.key == *key);
        Arc::make_mut(&mut game.program).remembered.retain(|key, ()| !is_named(key));
        let callables = modules
            .iter()
            .flat_map(|module| game.entries(module))
            .filter_map(|entry| if let Item::Callable(id) = entry.item { Some(id) } else { None });
        let (tables, procedures): (Vec<_>, Vec<_>) = callables.partition(|id| game.program.table(*id).is_some());
        let name = if let [only] = &paths[..] { only.clone() } else { counted(paths.len(), "file") };
        self.change(format!(":load {typed}"), game)?;
        self.named.extend(modules.iter().map(|module| module.key.clone()));
        let procedures = (!procedures.is_empty()).then(|| format!(", {}", counted(procedures.len(), "procedure")));
        Ok(said(&format!("Loaded {name}: {}{}.", counted(tables.len(), "table"), procedures.unwrap_or_default())))
    }

    pub fn forget(&mut self, name: &str) -> Result<String, Error> {
        let (mut game, path) = (self.game.clone(), path_from(name));
        let canonical = path.canonicalize().ok();
        let is_named = |file: &Location| {
            let key = std::path::Path::new(&*file.key);
            key.ends_with(&path) || canonical.as_ref().is_some_and(|canonical| key.starts_with(canonical))
        };
        let reply = if game.forget(name)? {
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
        self.change(format!(":forget {name}"), game)?;
        self.watch.refresh(&mut self.game);
        Ok(said(&reply))
    }

    pub fn save_as(&mut self, typed: &str) -> Result<String, Error> {
        if typed.is_empty() {
            self.commit(self.game.clone())?;
        } else {
            let path = path_from(typed);
            let copy = match &self.keeper.campaign {
                Some(current) => current.copy_to(&path, &self.game),
                None => Campaign::at(&path)?.copy_to(&path, &self.game),
            };
            (self.keeper.campaign, self.keeper.unsaved) = (Some(copy?), None);
        }
        match &self.keeper.campaign {
            Some(_) if self.keeper.unsaved.is_some() => Ok(String::new()),
            Some(campaign) => Ok(said(&format!("The campaign is saved in {} after each command.", campaign.name()))),
            None => Err(Diagnostic::new("This campaign has no file.").help("Give it one: `:save FILE`.").into()),
        }
    }

    pub fn start_afresh(&mut self, _: &str) -> Result<String, Error> {
        let fresh = self.game.afresh(|file| self.named.contains(&file.key))?;
        let keep = |campaign: &Campaign| campaign.copy_to(&campaign.spare_path(), &self.game);
        let old = self.keeper.campaign.as_ref().map(keep).transpose()?;
        self.change(":new".to_owned(), fresh)?;
        let old = old.map(|old| format!(" The old one is kept in {}.", old.name()));
        Ok(said(&format!("Started a new campaign.{}", old.unwrap_or_default())))
    }
}
