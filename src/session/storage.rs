//! Where a session keeps things. Each front end has its own.

use std::time::Duration;

use super::game::{Game, News};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::program::Location;
use crate::world::saved::Page;

/// What tells whether a file has changed, without reading it.
#[derive(Clone, Copy, PartialEq)]
pub enum Edition {
    Unknown,
    /// Its time and size.
    Stamped(Duration, u64),
    /// It cannot be read again, as a pipe cannot.
    Final,
}

/// A campaign that could be opened.
#[derive(serde::Serialize)]
pub struct Shelved {
    pub name: String,
    /// What it holds, in a phrase.
    pub overview: String,
    pub is_open: bool,
}

/// Paths are as they were typed. Whatever is not implemented keeps nothing.
pub trait Storage {
    /// Keeps the campaign. If this fails, so does the command.
    fn save(&mut self, _game: &Game) -> Fallible<()> {
        Ok(())
    }

    /// Keeps the campaign at `path` from now on, unless that is empty. Gives where it is, if it could be saved.
    fn save_as(&mut self, _path: &str, _game: &Game) -> Fallible<Option<String>> {
        Err(Diagnostic::new("There is nowhere to save the campaign."))
    }

    /// Puts a copy of the campaign aside, and gives where.
    fn archive(&mut self, _game: &Game) -> Fallible<Option<String>> {
        Ok(None)
    }

    fn campaigns(&self) -> Vec<Shelved> {
        Vec::new()
    }

    /// Makes sure that nothing would be lost by going over to another campaign.
    fn leave(&mut self, _game: &Game) -> Fallible<()> {
        Ok(())
    }

    /// Goes over to the campaign with this name, unless it is the open one. Gives where it is, and what it holds.
    fn open(&mut self, name: &str, _seed: u64) -> Fallible<Option<(String, Game, News)>> {
        Err(Diagnostic::new(format!("There is no campaign called `{name}`.")))
    }

    /// Goes over to a new campaign with this name, and gives where it is.
    fn start(&mut self, _name: &str, _game: &Game) -> Fallible<String> {
        Err(Diagnostic::new("There is nowhere to keep another campaign.").help("`:new` alone starts afresh."))
    }

    /// Keeps a full page of the journal for good, and gives its name. Otherwise the page stays in the campaign.
    fn keep_page(&mut self, _page: &Page) -> Option<String> {
        None
    }

    fn page(&self, _name: &str) -> Fallible<Page> {
        Err(Diagnostic::new("It was not brought along with the campaign."))
    }

    /// Seconds since 1970. Without them, the journal is one long night.
    fn now(&self) -> Option<u64> {
        None
    }

    /// The date where the GM is, in words.
    fn today(&self) -> String {
        String::new()
    }

    /// Gives where it was written.
    fn write_log(&mut self, _path: &str, _markdown: String) -> Fallible<String> {
        Err(Diagnostic::new("There is nowhere to write the log.").help("`:log` alone shows it."))
    }

    /// The file at `path`, or the tables in that folder.
    fn files_at(&self, path: &str) -> Fallible<Vec<String>> {
        Ok(vec![path.to_owned()])
    }

    fn edition(&self, _file: &Location) -> Edition {
        Edition::Unknown
    }
}

/// For a sitting that is not saved.
pub struct Nowhere;

impl Storage for Nowhere {}
