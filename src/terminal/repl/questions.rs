//! Puts `ask` and `choose` to the GM.

use std::cell::RefCell;

use super::console::Console;
use super::render::{aside, wrapped};
use crate::diagnostic::Fallible;
use crate::eval::{Answers, Listed, Question};
use crate::terminal::{self, STRONG, clean, styled};

pub struct Questions<'a> {
    pub console: &'a RefCell<Console>,
    /// From `--answer`. They are used first.
    pub listed: &'a mut Listed,
    /// The start of the result, which has been shown already, to lead up to a question.
    pub heard: String,
}

impl Answers for Questions<'_> {
    fn hear(&mut self, lines: &str) {
        if self.console.borrow().is_live()
            && let Some(new) = lines.strip_prefix(&self.heard)
        {
            aside(&wrapped_lines(new.strip_prefix('\n').unwrap_or(new)));
            self.heard.push_str(new);
        }
    }

    fn answer(&mut self, question: &Question) -> Fallible<Option<String>> {
        let mut console = self.console.borrow_mut();
        if !console.is_live() || !self.listed.0.is_empty() {
            return self.listed.answer(question);
        }
        let numbered = |(index, option): (usize, &String)| vec![(index + 1).to_string(), clean(option).into_owned()];
        let options: Vec<_> = question.options.iter().enumerate().map(numbered).collect();
        aside(&(wrapped(&styled(STRONG, &question.text), 0) + &terminal::columns(&options, 2)));
        let (kind, completions) = match question.default.as_str() {
            "yes" | "no" if options.is_empty() => ("yes or no ", &["yes".to_owned(), "no".to_owned()][..]),
            _ => ("", &question.options[..]),
        };
        let prompt = format!("{kind}[{}]? ", clean(question.default.lines().next().unwrap_or_default()));
        loop {
            let answer = console.reply(&prompt, completions)?;
            match question.read(&answer) {
                Ok(_) => return Ok(Some(answer)),
                Err(fault) => aside(&wrapped(&clean(fault.help.as_ref().unwrap_or(&fault.message)), 0)),
            }
        }
    }
}

fn wrapped_lines(text: &str) -> String {
    text.lines().map(|line| wrapped(&clean(line), 0)).collect()
}
