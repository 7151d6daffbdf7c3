//! What an author asks of loaded files, besides rolling them.

use super::Game;
use crate::convert::export::plain::Exporter;
use crate::convert::export::table::Document;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::program::{CallableId, Module};

impl Game {
    /// Looks through the loaded files for what is probably not as their authors meant.
    ///
    /// # Errors
    /// A warning for each such thing.
    pub fn check(&self) -> Result<(), Error> {
        let warnings = self.program.lint();
        if warnings.is_empty() { Ok(()) } else { Err(self.program.error(warnings, None)) }
    }

    /// The first file that was loaded and all that it uses, as one `.tbl` text that gives the same results.
    ///
    /// # Errors
    /// If no file is loaded, if the text would be past the limit for a file, or if two names cannot be kept apart.
    pub fn pack(&self) -> Result<String, Error> {
        self.program.pack(self.first_file()?, None)
    }

    /// The tables among `wanted` and all that they roll on, as plain data, with what each was made from.
    pub(crate) fn plain_tables(&self, wanted: &[CallableId]) -> (Vec<CallableId>, Document) {
        Exporter { program: &self.program, world: &self.world }.plain_tables(wanted)
    }

    pub(crate) fn first_file(&self) -> Result<&Module, Diagnostic> {
        let first = self.program.roots.first().and_then(|&file| self.program.module(file));
        first.ok_or_else(|| Diagnostic::new("No file has been loaded."))
    }
}
