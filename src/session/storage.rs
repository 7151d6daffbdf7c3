//! Where a session keeps things. Each front end has its own.

use std::time::Duration;

use super::game::Game;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::program::Location;

/// What tells whether a file has changed, without reading it.
#[derive(Clone, Copy, PartialEq)]
pub enum Edition {
    Unknown,
    /// Its time and size.
    Stamped(Duration, u64),
    /// It cannot be read again, as a pipe cannot.
    Final,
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
