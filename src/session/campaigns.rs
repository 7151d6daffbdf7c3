//! The prompt's commands for the campaign as a whole: its journal, its file, and going over to another.

use super::Session;
use super::menu::first_word;
use super::play_report::play_report;
use super::reply::Reply;
use super::storage::Storage;
use crate::error::Error;
use crate::wording::counted;

impl Session {
    pub(super) fn note(&mut self, words: &str, storage: &mut dyn Storage) -> Result<Reply, Error> {
        let mut game = self.game.clone();
        game.note(words, storage);
        self.change(&format!(":note {words}"), game, "Noted.".to_owned(), storage)
    }

    pub(super) fn write_log(&mut self, typed: &str, storage: &mut dyn Storage) -> Result<Reply, Error> {
        let (first, rest) = first_word(typed);
        let is_all = first.eq_ignore_ascii_case("all");
        let (path, (entries, ending)) = (if is_all { rest } else { typed }, self.game.read_journal(is_all, storage));
        let report = play_report(&entries, ending.as_ref().err());
        if path.is_empty() {
            return Ok(Reply::Log(report));
        }
        let (place, notes) =
            (storage.write_log(path, report)?, entries.iter().filter(|it| !it.note.is_empty()).count());
        let results = counted(entries.len() - notes, "result");
        let written = if notes == 0 { results } else { format!("{results} and {}", counted(notes, "note")) };
        let gap = ending.err().map(|gap| format!(" The journal before them is missing. {}", gap.message));
        Ok(Reply::Said(format!("Wrote {written} to {place}.{}", gap.unwrap_or_default())))
    }

    pub(super) fn save_as(&mut self, path: &str, storage: &mut dyn Storage) -> Result<Reply, Error> {
        // A journal that is too long for one file goes as pages.
        let whole = (!path.is_empty()).then(|| self.game.with_whole_journal(storage).ok()).flatten();
        let place = match whole.map(|whole| storage.save_as(path, &whole)) {
            Some(Ok(place)) => place,
            _ => storage.save_as(path, &self.game)?,
        };
        let words = |place| format!("The campaign is saved in {place} after each command.");
        Ok(Reply::Said(place.map(words).unwrap_or_default()))
    }

    pub(super) fn start_afresh(&mut self, name: &str, storage: &mut dyn Storage) -> Result<Reply, Error> {
        let fresh = self.game.afresh(|file| self.named.contains(&file.key))?;
        if name.is_empty() {
            let old = storage.archive(&self.game)?.map(|place| format!(" The old one is kept in {place}."));
            return self.change(":new", fresh, format!("Started a new campaign.{}", old.unwrap_or_default()), storage);
        }
        storage.leave(&self.game)?;
        let words = format!("Started a new campaign in {}.", storage.start(name, &fresh)?);
        Ok(Reply::Opened { words, news: self.take_up(fresh, Default::default()) })
    }

    pub(super) fn open(&mut self, name: &str, storage: &mut dyn Storage) -> Result<Reply, Error> {
        storage.leave(&self.game)?;
        let Some((place, game, news)) = storage.open(name, self.game.seed)? else {
            return Ok(Reply::Said("That campaign is open already.".to_owned()));
        };
        Ok(Reply::Opened { words: format!("Resumed {place}: {}.", game.overview()), news: self.take_up(game, news) })
    }
}
