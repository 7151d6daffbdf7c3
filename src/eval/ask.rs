//! Questions for the GM.

use std::collections::VecDeque;

use super::Machine;
use super::list::empty_list;
use super::record::{Event, Fell};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::name::fold;
use crate::number::Number;
use crate::program::tree::Expr;
use crate::world::{Mark, Value};

/// Whoever answers `ask` and `choose`.
pub trait Answers {
    /// The answer as it was typed, or `None` if nobody is there. An empty one takes the default.
    fn answer(&mut self, question: &Question) -> Fallible<Option<String>>;

    /// Is told, before each question, the lines that the command has printed so far, and their marks.
    fn hear(&mut self, _lines: &str, _marks: &[Mark]) {}
}

/// Answers that are known beforehand, in order. Once they run out, nobody is there.
#[derive(Clone, Debug, Default)]
pub struct Listed(pub VecDeque<String>);

impl Answers for Listed {
    fn answer(&mut self, _: &Question) -> Fallible<Option<String>> {
        Ok(self.0.pop_front())
    }
}

pub struct Question {
    pub text: String,
    /// The default, as it would be printed.
    pub default: String,
    /// For `choose`, each option as it would be printed. Empty for `ask`.
    pub options: Vec<String>,
    /// For `ask`, just the default, whose kind the answer must have.
    values: Vec<Value>,
    /// Which of those is the default.
    usual: usize,
}

impl Question {
    /// What an answer means, or what is wrong with it.
    pub fn read(&self, answer: &str) -> Fallible<Value> {
        let (answer, default) = (answer.trim(), &self.values[self.usual]);
        let (value, wanted) = match default.compared() {
            _ if answer.is_empty() => return Ok(default.clone()),
            _ if !self.options.is_empty() => {
                (self.option(answer), format!("one of these: {}", self.options.join(", ")))
            }
            Value::Truth(_) => {
                let is_any = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(answer));
                let (is_yes, is_no) = (is_any(["yes", "y", "true"]), is_any(["no", "n", "false"]));
                ((is_yes || is_no).then_some(Value::Truth(is_yes)), "yes or no".to_owned())
            }
            Value::Number(_) => (Number::parse(answer).map(Value::Number), "a number".to_owned()),
            _ => return Ok(Value::text(answer)),
        };
        value.ok_or_else(|| {
            Diagnostic::new(format!("\"{answer}\" does not answer \"{}\"", self.text))
                .help(format!("Answer with {wanted}."))
        })
    }

    /// Whether an option can be chosen by its position. Where any starts with a number, a number means that one.
    pub fn is_numbered(&self) -> bool {
        !self.options.iter().any(|option| option.trim_start_matches(['+', '-']).starts_with(char::is_numeric))
    }

    /// An option by its name, its position, or a start that only it has.
    fn option(&self, answer: &str) -> Option<Value> {
        let only = |fits: &dyn Fn(&str) -> bool| {
            let mut fitting = (0..self.options.len()).filter(|&index| fits(&self.options[index]));
            fitting.next().filter(|&first| fitting.all(|other| self.options[other] == self.options[first]))
        };
        let (folded, is_number) = (fold(answer), Number::parse(answer).is_some());
        // 1 is not the start of 10, of 1.5 or of -1.
        let is_cut_short =
            |rest: &str| rest.strip_prefix(['.', ',', '/']).unwrap_or(rest).starts_with(char::is_numeric);
        let unsigned = answer.trim_start_matches('+');
        let starts = |option: &str| match is_number {
            true => option.trim_start_matches('+').strip_prefix(unsigned).is_some_and(|rest| !is_cut_short(rest)),
            false => fold(option).starts_with(&folded),
        };
        let named = || self.options.iter().position(|option| !is_number && fold(option) == folded);
        let numbered = || answer.parse::<usize>().ok().filter(|_| self.is_numbered())?.checked_sub(1);
        let index = only(&|option| option == answer).or_else(named).or_else(numbered).or_else(|| only(&starts))?;
        self.values.get(index).cloned()
    }
}

impl<'a> Machine<'a> {
    pub(super) fn ask(&mut self, question: &'a Expr, default: &'a Expr) -> Fallible<Value> {
        let (text, value) = (self.words(question)?.to_string(), self.settled(default)?);
        if !matches!(value.compared(), Value::Truth(_) | Value::Number(_) | Value::Text(_)) {
            let mistake = self.wrong_kind("`yes`, `no`, a number or text", &value).at(default.span);
            return Err(mistake.help("To pick from a list, use `choose`."));
        }
        let default = value.to_text(&self.world);
        self.put(Question { text, default, options: Vec::new(), values: vec![value], usual: 0 })
    }

    pub(super) fn choose(
        &mut self,
        question: &'a Expr,
        options: &'a Expr,
        default: Option<&'a Expr>,
    ) -> Fallible<Value> {
        let (text, values) = (self.words(question)?.to_string(), self.items(options)?);
        let mut names = Vec::with_capacity(values.len());
        for value in &values {
            self.spend(2)?;
            names.push(self.printed(value.compared())?.to_string());
        }
        let usual = default.map_or(Ok(0), |default| self.position_among(&names, default))?;
        let default = names.get(usual).ok_or_else(|| empty_list().at(options.span))?.clone();
        self.put(Question { text, default, options: names, values, usual })
    }

    fn position_among(&mut self, names: &[String], default: &'a Expr) -> Fallible<usize> {
        let wanted = self.settled(default)?.compared().to_text(&self.world);
        names.iter().position(|name| *name == wanted).ok_or_else(|| {
            Diagnostic::new(format!("The default, `{wanted}`, is not one of the options."))
                .at(default.span)
                .help("Add it to the list, or leave it out to take the first option.")
        })
    }

    fn put(&mut self, question: Question) -> Fallible<Value> {
        self.times_drawn += 1;
        self.spend(10 + question.default.len() / 8)?;
        let lines = self.page.finished_lines();
        self.answers.hear(lines, &self.page.marks);
        self.spend((self.page.result().len() - lines.len()) / 256)?;
        let place = self.is_tracing().then(|| self.next_place((&question.text, &question.options)));
        let answer = match (place.and_then(|place| self.kept(place)), self.rigged_answers.pop_front()) {
            (Some((Fell::Answer { answer }, _)), _) => answer.clone(),
            (_, None) => self.answers.answer(&question)?,
            (_, rigged) => rigged,
        };
        place.map_or(Ok(()), |place| self.note_draw(place, Fell::Answer { answer: answer.clone() }))?;
        if answer.is_none() {
            self.record.used().assumed.insert(format!("({} Assumed: {}.)", question.text, question.default));
        }
        let value = question.read(answer.as_deref().unwrap_or_default())?;
        self.trace(|machine| Event::Answer {
            question: question.text,
            answer: value.compared().to_text(&machine.world),
        })?;
        Ok(value)
    }
}
