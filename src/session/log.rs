//! The night's results, as Markdown for a play report.

use super::reply::Report;
use crate::convert::export::markdown;
use crate::wording::clean;

pub struct Logged {
    command: String,
    told: String,
    effects: Vec<String>,
}

impl Logged {
    /// `None` if there is nothing to tell.
    pub fn of(command: String, Report { outcome, changed, .. }: &Report) -> Option<Logged> {
        let passed = outcome.passage.as_ref().map(|passage| format!("Time passes: {}.\n", passage.length));
        let (told, mut effects) = (passed.unwrap_or_default() + &outcome.text, outcome.summary());
        effects.extend(changed.iter().map(|standing| format!("{} now: {standing}", standing.name)));
        (!told.trim().is_empty() || !effects.is_empty()).then_some(Logged { command, told, effects })
    }

    fn markdown(&self) -> String {
        let marked = |mark: &str, line: &str| format!("{mark} {}", markdown::paragraph(&clean(line.trim())));
        let told = self.told.lines().filter(|line| !line.trim().is_empty()).map(|line| marked(">", line));
        let effects = self.effects.iter().map(|line| marked("-", line)).collect();
        let command = markdown::escaped(&clean(&self.command.split_whitespace().collect::<Vec<_>>().join(" ")));
        let parts = [format!("**{command}**\n"), told.collect::<Vec<_>>().join(">\n"), effects];
        parts.into_iter().filter(|part| !part.is_empty()).flat_map(|part| ["\n".to_owned(), part]).collect()
    }
}

pub fn play_report(log: &[Logged]) -> String {
    log.iter().fold("# Play report\n".to_owned(), |page, logged| page + &logged.markdown())
}
