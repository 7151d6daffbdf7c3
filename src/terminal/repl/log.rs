//! The night's results, as Markdown for a play report.

use std::path::PathBuf;

use super::commands::path_from;
use super::render::{counted, said};
use super::session::Session;
use super::status::standing_in_words;
use crate::convert::export::markdown;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::session::Outcome;
use crate::session::changes::Standing;
use crate::store::atomic;
use crate::terminal::clean;

#[derive(Default)]
pub struct Log {
    /// In Markdown.
    pub entries: Vec<String>,
    /// The last file written, and what was put in it. Only that may be written over.
    written: Option<(PathBuf, String)>,
}

impl Log {
    pub fn add(&mut self, command: &str, outcome: &Outcome, standings: &[Standing]) {
        let passed = outcome.passage.iter().map(|passage| format!("Time passes: {}.", passage.length));
        let lines = passed.chain(outcome.text.lines().map(str::to_owned)).filter(|line| !line.trim().is_empty());
        let marked = |mark: &str, line: String| format!("{mark} {}", markdown::paragraph(&clean(line.trim())));
        let told: Vec<String> = lines.map(|line| marked(">", line)).collect();
        let standings =
            standings.iter().map(|standing| format!("{} now: {}", standing.name, standing_in_words(standing)));
        let effects: String = outcome.summary().into_iter().chain(standings).map(|line| marked("-", line)).collect();
        if told.is_empty() && effects.is_empty() {
            return;
        }
        let command = markdown::escaped(&clean(&command.split_whitespace().collect::<Vec<_>>().join(" ")));
        let parts = [format!("**{command}**\n"), told.join(">\n"), effects];
        self.entries.push(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"));
    }

    /// Takes out the entries from `start` on.
    pub fn cut(&mut self, start: usize) -> Vec<String> {
        self.entries.split_off(start.min(self.entries.len()))
    }

    fn markdown(&self) -> String {
        self.entries.iter().fold("# Play report\n".to_owned(), |page, entry| page + "\n" + entry)
    }
}

impl Session {
    pub fn write_log(&mut self, typed: &str) -> Result<String, Error> {
        let markdown = self.log.markdown();
        if typed.is_empty() {
            return Ok(markdown);
        }
        let path = path_from(typed);
        let is_ours = |(written, text): &(PathBuf, String)| {
            *written == path && std::fs::read(&path).is_ok_and(|now| now == text.as_bytes())
        };
        if path.is_file() && !self.log.written.as_ref().is_some_and(is_ours) {
            return Err(Diagnostic::new(format!("{} already holds something else.", path.display()))
                .help("Choose a name that is not in use.")
                .into());
        }
        atomic::write(&path, markdown.as_bytes())?;
        let reply = said(&format!("Wrote {} to {}.", counted(self.log.entries.len(), "result"), path.display()));
        self.log.written = Some((path, markdown));
        Ok(reply)
    }
}
