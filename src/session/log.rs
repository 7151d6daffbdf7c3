//! The night's results, as Markdown for a play report.

use super::formatted::formatted;
use super::reply::Report;
use crate::convert::export::markdown;
use crate::wording::clean;

pub struct Logged {
    command: String,
    /// Lines of Markdown.
    told: Vec<String>,
    effects: Vec<String>,
}

impl Logged {
    /// `None` if there is nothing to tell.
    pub fn of(command: String, Report { outcome, changed, .. }: &Report) -> Option<Logged> {
        let (text, mut effects) = (&outcome.text, outcome.summary());
        let mut told =
            Vec::from_iter(outcome.passage.iter().map(|passage| format!("Time passes: {}.\n", passage.length)));
        for line in formatted(text, &outcome.marks).iter().filter(|line| !text[line.body.clone()].trim().is_empty()) {
            told.push(markdown::block(text, line, &|run| markdown::escaped(&clean(&text[run.range.clone()]))));
        }
        effects.extend(changed.iter().map(|standing| format!("{} now: {standing}", standing.name)));
        (!told.is_empty() || !effects.is_empty()).then_some(Logged { command, told, effects })
    }

    fn markdown(&self) -> String {
        let told = self.told.iter().map(|line| format!("> {line}"));
        let effects =
            self.effects.iter().map(|line| format!("- {}", markdown::paragraph(&clean(line.trim())))).collect();
        let command = markdown::escaped(&clean(&self.command.split_whitespace().collect::<Vec<_>>().join(" ")));
        let parts = [format!("**{command}**\n"), told.collect::<Vec<_>>().join(">\n"), effects];
        parts.into_iter().filter(|part| !part.is_empty()).flat_map(|part| ["\n".to_owned(), part]).collect()
    }
}

pub fn play_report(log: &[Logged]) -> String {
    log.iter().fold("# Play report\n".to_owned(), |page, logged| page + &logged.markdown())
}
