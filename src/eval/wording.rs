//! The functions of text.

use ecow::EcoString;

use super::{Machine, english};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::name;
use crate::number::Number;
use crate::program::tree::Expr;
use crate::world::{Text, Value};

impl<'a> Machine<'a> {
    pub(super) fn plural(&mut self, word: &'a Expr, count: Option<&'a Expr>) -> Fallible<Value> {
        let word = self.words(word)?;
        let is_one = count.map(|count| self.number(count)).transpose()? == Some(Number::ONE);
        self.spend(4 + word.len() / 8)?;
        text_value(if is_one { word } else { word.reworded(english::plural(&word).into()) })
    }

    pub(super) fn number_in(&mut self, text: &'a Expr) -> Fallible<Value> {
        let words = self.words(text)?;
        let number = Number::parse(words.trim()).map(Value::Number);
        number.ok_or_else(|| Diagnostic::new(format!("\"{words}\" is not a number.")).at(text.span))
    }

    pub(super) fn length(&mut self, of: &'a Expr) -> Fallible<Value> {
        let value = self.eval(of)?;
        match value.compared() {
            Value::List(list) => Ok(Value::whole(list.items().len() as i64)),
            Value::Text(text) => self.spend_bytes(text.len()).map(|()| Value::whole(text.chars().count() as i64)),
            _ => Err(self.wrong_kind("a list or text", &value).at(of.span)),
        }
    }

    pub(super) fn join(&mut self, list: &'a Expr, separator: Option<&'a Expr>) -> Fallible<Value> {
        let list = self.list(list)?;
        let Some(separator) = separator else { return text_value(self.printed(&Value::List(list))?) };
        let separator = self.words(separator)?;
        let (text, ()) = self.capture(|machine| {
            for (index, item) in list.items().iter().enumerate() {
                machine.spend(2)?;
                machine.write(if index > 0 { &separator } else { "" })?;
                let words = machine.printed(item)?;
                machine.write_value(&Value::Text(words))?;
            }
            Ok(())
        })?;
        Ok(Value::Text(text))
    }

    pub(super) fn did_you_mean(&mut self, wrong: &'a Expr, candidates: &'a Expr) -> Fallible<Value> {
        let (wrong, mut names) = (self.words(wrong)?, Vec::new());
        self.spend(wrong.len() / 4)?;
        for candidate in self.items(candidates)? {
            let name = self.printed(candidate.compared())?;
            // Comparing two names costs far more than copying them.
            self.spend(4 + 2 * name.len())?;
            names.push(name);
        }
        Ok(Value::text(name::did_you_mean(&wrong, names.iter().map(|name| &**name)).unwrap_or_default()))
    }

    pub(super) fn reworded(&mut self, text: &'a Expr, reword: fn(&str) -> EcoString) -> Fallible<Value> {
        let text = self.words(text)?;
        self.spend(text.len() / 4)?;
        text_value(text.reworded(reword(&text)))
    }
}

fn text_value(text: Text) -> Fallible<Value> {
    if text.len() > limits::VALUE_BYTES { Err(limits::value_too_big()) } else { Ok(Value::Text(text)) }
}
