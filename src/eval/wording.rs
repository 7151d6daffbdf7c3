//! The functions of text.

use ecow::EcoString;

use super::english::{Reword, figures};
use super::{Machine, english};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::name;
use crate::number::Number;
use crate::program::Map;
use crate::program::tree::Expr;
use crate::world::{Text, Value};

impl<'a> Machine<'a> {
    pub(super) fn plural(&mut self, word: &'a Expr, count: &'a Expr) -> Fallible<Value> {
        let word = self.words(word)?;
        let is_one = self.number(count)? == Number::ONE;
        self.spend(4 + word.len() / 8)?;
        text_value(if is_one { word } else { word.reworded(english::plural(&word).into()) })
    }

    /// "2 rubies and an opal", in the order that they first come.
    pub(super) fn tally(&mut self, list: &'a Expr) -> Fallible<Value> {
        let mut counts: Map<EcoString, (Text, usize)> = Map::default();
        for item in self.items(list)? {
            let item = self.settle(item)?;
            let words = self.printed(item.compared())?;
            self.spend(4)?;
            counts.entry((*words).into()).or_insert((words, 0)).1 += 1;
        }
        counts.shift_remove("");
        let counted =
            |(words, count): (Text, usize)| Value::Text(words.reworded(figures::counted(&words, count).into()));
        self.printed(&Value::list(counts.into_values().map(counted))?).map(Value::Text)
    }

    pub(super) fn replace(&mut self, given: &'a [Expr]) -> Fallible<Value> {
        let (text, old, new) = (self.words(&given[0])?, self.words(&given[1])?, self.words(&given[2])?);
        let count = if old.is_empty() { 0 } else { text.matches(&*old).count() };
        if count.saturating_mul(new.len()) > limits::VALUE_BYTES {
            return Err(limits::value_too_big());
        }
        self.spend(count + (text.len() + count * new.len()) / 8)?;
        text_value(text.reworded(text.replacen(&*old, &new, count).into()))
    }

    /// With nothing to split it by, its letters.
    pub(super) fn split(&mut self, text: &'a Expr, by: &'a Expr) -> Fallible<Value> {
        let (text, by) = (self.words(text)?, self.words(by)?);
        let pieces = text.split(&*by).filter(|piece| !(piece.is_empty() && (by.is_empty() || text.is_empty())));
        let list = Value::list(pieces.map(Value::text))?;
        self.spend(list.bytes() / 8).map(|()| list)
    }

    /// The letters or items from one position to another, both included. What lies past either end is left out.
    pub(super) fn slice(&mut self, given: &'a [Expr]) -> Fallible<Value> {
        let whole = self.settled(&given[0])?;
        let from = self.whole(&given[1], "A position")?;
        let to = given.get(2).map_or(Ok(-1), |to| self.whole(to, "A position"))?;
        let range = |length: usize| {
            let position =
                |position: i64| if position < 0 { position.saturating_add(length as i64 + 1) } else { position };
            let end = position(to).clamp(0, length as i64);
            (position(from).saturating_sub(1).clamp(0, end) as usize)..end as usize
        };
        self.spend(whole.bytes() / 8)?;
        if let Value::List(list) = whole.compared() {
            return Value::list(list.items()[range(list.items().len())].iter().cloned());
        }
        let text = self.printed(&whole)?;
        let range = range(text.chars().count());
        Ok(Value::Text(text.reworded(text.chars().take(range.end).skip(range.start).collect())))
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

    pub(super) fn reworded(&mut self, text: &'a Expr, reword: Reword) -> Fallible<Value> {
        let text = self.words(text)?;
        self.spend(2 + text.len() / 4)?;
        text_value(text.reworded(self.page.reworded(&text, reword).into()))
    }

    /// Prints the same.
    pub(super) fn write_reworded(&mut self, text: &'a Expr, reword: Reword) -> Fallible<()> {
        let text = self.words(text)?;
        self.spend(2 + text.len() / 4)?;
        match &text {
            Text::Plain(words) => self.page.write_with(|out| reword(words, out)),
            Text::Marked(_) => self.page.write_marked(&text.reworded(english::reworded(&text, reword).into())),
        }
        self.page.check_size()
    }
}

fn text_value(text: Text) -> Fallible<Value> {
    if text.len() > limits::VALUE_BYTES { Err(limits::value_too_big()) } else { Ok(Value::Text(text)) }
}
