//! Puts a command's questions to whoever is there.
//!
//! A browser cannot wait in the middle of a command. So the command stops at the first open question, and is run again
//! with the same luck and one more answer.

use std::cell::RefCell;

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::eval::{Answers, Listed, Question};
use crate::world::{Mark, Value};

#[derive(Default, Serialize)]
pub struct Asked {
    /// The lines that the command had printed by its last question.
    pub said: String,
    #[serde(skip)]
    pub marks: Vec<Mark>,
    pub text: String,
    pub wanted: Wanted,
    /// What an empty answer means.
    pub default: String,
    pub options: Vec<String>,
    /// What was wrong with the last answer, if it was turned down.
    pub complaint: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Wanted {
    /// Any words, or one of the options by name.
    #[default]
    Words,
    /// One of the options, by name or by position.
    Choice,
    YesOrNo,
    /// What real dice show.
    Dice,
}

#[derive(Default)]
pub struct Interview<'a> {
    answers: std::slice::Iter<'a, String>,
    said: (String, Vec<Mark>),
    pub open: Option<Asked>,
}

impl<'a> Interview<'a> {
    pub fn new(answers: &'a [String]) -> Interview<'a> {
        Interview { answers: answers.iter(), ..Interview::default() }
    }

    /// What the next answer means. If there is none, or `read` complains of it, the command stops to ask.
    pub fn next<T>(&mut self, read: impl Fn(&str) -> Result<T, String>, ask: impl Fn() -> Asked) -> Fallible<T> {
        let complaint = match self.answers.next().map(|answer| read(answer)) {
            Some(Ok(meaning)) => return Ok(meaning),
            other => other.and_then(Result::err),
        };
        let (said, marks) = std::mem::take(&mut self.said);
        self.open = Some(Asked { said, marks, complaint, ..ask() });
        Err(Diagnostic::interrupted())
    }
}

/// Answers `ask` and `choose`: from a list while that lasts, and then from the interview, if anybody is there.
pub struct Questions<'a, 'i> {
    pub listed: &'a mut Listed,
    pub interview: Option<&'a RefCell<Interview<'i>>>,
}

impl Answers for Questions<'_, '_> {
    fn answer(&mut self, question: &Question) -> Fallible<Option<String>> {
        let Some(interview) = self.interview.filter(|_| self.listed.0.is_empty()) else {
            return self.listed.answer(question);
        };
        let read = |answer: &str| match question.read(answer) {
            Ok(_) => Ok(Some(answer.to_owned())),
            Err(mistake) => Err(mistake.help.clone().unwrap_or_else(|| mistake.message.clone())),
        };
        interview.borrow_mut().next(read, || {
            let (wanted, options) = match &question.options[..] {
                [] if matches!(question.read("yes"), Ok(Value::Truth(_))) => {
                    (Wanted::YesOrNo, vec!["yes".to_owned(), "no".to_owned()])
                }
                options @ [_, ..] if question.is_numbered() => (Wanted::Choice, options.to_vec()),
                options => (Wanted::Words, options.to_vec()),
            };
            Asked {
                text: question.text.clone(),
                default: question.default.clone(),
                wanted,
                options,
                ..Asked::default()
            }
        })
    }

    fn hear(&mut self, lines: &str, marks: &[Mark]) {
        // Only the last answer can be turned down, so the command goes past every question before it.
        if let Some(interview) = self.interview.filter(|interview| interview.borrow().answers.len() <= 1) {
            interview.borrow_mut().said = (lines.to_owned(), marks.to_vec());
        }
    }
}
