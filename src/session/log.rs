//! The night's results, as Markdown for a play report.

use super::formatted::formatted;
use super::reply::Report;
use crate::convert::export::markdown;
use crate::formatting::Run;
use crate::wording::clean;
use crate::world::{Mark, MarkKind};

pub struct Logged {
    command: String,
    passed: Option<String>,
    told: String,
    /// What was escaped in `told`.
    literal: Vec<Mark>,
    effects: Vec<String>,
}

impl Logged {
    /// `None` if there is nothing to tell.
    pub fn of(command: String, Report { outcome, changed, .. }: &Report) -> Option<Logged> {
        let passed = outcome.passage.as_ref().map(|passage| format!("Time passes: {}.\n", passage.length));
        let (told, mut effects) = (outcome.text.clone(), outcome.summary());
        let literal = outcome.marks.iter().filter(|mark| mark.kind == MarkKind::Literal).cloned().collect();
        effects.extend(changed.iter().map(|standing| format!("{} now: {standing}", standing.name)));
        let has_news = passed.is_some() || !told.trim().is_empty() || !effects.is_empty();
        has_news.then_some(Logged { command, passed, told, literal, effects })
    }

    fn markdown(&self) -> String {
        let (text, words) = (&self.told, |run: &Run| markdown::escaped(&clean(&self.told[run.range.clone()])));
        let lines = formatted(text, &self.literal).filter(|line| !text[line.body.clone()].trim().is_empty());
        let told = self.passed.iter().cloned().chain(lines.map(|line| markdown::block(text, &line, &words)));
        let told = told.map(|line| format!("> {line}"));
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
