//! Prints text and values.

use super::Machine;
use super::builtins::rewording;
use super::call::Want;
use super::page::{Gap, Joining, Passage};
use super::variable::Same;
use crate::diagnostic::{At, Fallible};
use crate::program::tree::{Expr, ExprKind, Part};
use crate::world::{Text, Value};

impl<'a> Machine<'a> {
    pub(super) fn write_text(&mut self, text: &'a [Part]) -> Fallible<()> {
        let (start, was_in_text) = (self.page.text.len(), std::mem::replace(&mut self.frame.in_text, true));
        self.spend(text.len())?;
        for part in text {
            let length = self.page.text.len();
            match part {
                Part::Prose(prose) => {
                    self.page.write(prose);
                    continue;
                }
                Part::Show(expr) if let Some((about, table)) = self.frameless(expr) => {
                    self.print_roll(about, table).at(expr.span)?
                }
                Part::Show(expr) if !self.is_watched => self.show(expr)?,
                _ => self.write_part(part)?,
            }
            self.page.end_part(length);
        }
        self.page.settle_articles(start);
        self.frame.in_text = was_in_text;
        self.page.check_size()
    }

    #[inline(never)]
    fn write_part(&mut self, part: &'a Part) -> Fallible<()> {
        part.span().filter(|_| self.is_tracing()).into_iter().for_each(|span| self.reach(span));
        match part {
            _ if self.skips(part) => {}
            Part::Prose(prose) => self.page.write(prose),
            Part::Literal(mark) => self.spend(3).map(|()| self.page.write_literal(*mark))?,
            Part::Show(expr) => self.show(expr)?,
            Part::Article { capital } => self.page.write_article(*capital),
            Part::Roll { written, .. } if self.leaves_prose_unrolled() => self.page.write(written),
            Part::Roll { written, dice } => {
                let total = self.number(dice)?;
                self.page.write_roll(written, total);
            }
            Part::Code(block) => {
                let separator = std::mem::replace(&mut self.frame.separator, Gap::Space);
                self.block(block)?;
                self.frame.separator = separator;
            }
            Part::Choice(options, span, weighting) => {
                let index = match weighting {
                    Some(weighting) => self.pick_by(weighting, options.len(), false),
                    None => self.pick_evenly(options.len()),
                }
                .at(*span)?;
                self.write_text(&options[index])?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn write(&mut self, words: &str) -> Fallible<()> {
        self.page.write(words);
        self.page.check_size()
    }

    /// Prints an expression. Tables and text are written as they go, with no value made.
    pub(super) fn show(&mut self, expr: &'a Expr) -> Fallible<()> {
        match &expr.kind {
            ExprKind::Call(call) => self.print_call(expr, call),
            ExprKind::Text(text) => self.write_text(text).at(expr.span),
            ExprKind::Computed(computed) => self.computed_roll(computed).and_then(|roll| self.show(roll)),
            ExprKind::Either { condition, then, otherwise } => {
                let chosen = if self.condition(condition)? { then } else { otherwise };
                self.show(chosen)
            }
            _ if self.is_watched => self.show_value(expr).map(drop),
            ExprKind::Builtin(builtin, arguments) if let Some((text, reword)) = rewording(builtin, arguments) => {
                self.write_reworded(text, reword).at(expr.span)
            }
            _ if let Some(Text::Plain(words)) = held_text(expr, &self.locals[self.frame.base..], &self.sames) => {
                self.page.write(words);
                self.spend(1 + self.sames.len() / 16).and_then(|()| self.page.check_size()).at(expr.span)
            }
            _ => self.show_value(expr).map(drop),
        }
    }

    /// Prints an expression, and gives its value too, unless that is a table's result.
    #[inline]
    pub(super) fn show_value(&mut self, expr: &'a Expr) -> Fallible<Value> {
        if let ExprKind::Call(call) = &expr.kind {
            return self.call(call, Want::Printed).at(expr.span);
        }
        let steps = self.record.steps.len();
        let value = self.settled(expr)?;
        let (length, marks) = (self.page.text.len(), self.page.marks.len());
        self.write_value(&value).at(expr.span)?;
        if self.record.steps.len() > steps && self.page.marks.len() == marks {
            self.mark_as_worked_out(steps, length);
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn write_value(&mut self, value: &Value) -> Fallible<()> {
        match value {
            Value::Number(number) => {
                self.page.write_number(*number);
                Ok(())
            }
            _ => self.write_other(value),
        }
    }

    fn write_other(&mut self, value: &Value) -> Fallible<()> {
        match (value, value.as_text()) {
            (_, Some(text)) => {
                self.spend(text.marks(self.page.result_id).count())?;
                self.page.write_marked(text);
            }
            (Value::List(list), _) => {
                self.spend(list.items().len())?;
                self.joined(Joining::List, list.items(), |machine, item| machine.write_value(item))?;
            }
            _ => {
                self.spend(value.bytes() / 8)?;
                self.page.write_with(|text| value.write_to(text, &self.world));
            }
        }
        self.page.check_size()
    }

    /// Has `write` print each of `items` as a passage of its own, and then joins them.
    #[inline]
    pub(super) fn joined<T>(
        &mut self,
        how: Joining,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Fallible<()>,
    ) -> Fallible<()> {
        let first = self.page.passages.len();
        for item in items {
            let (passage, ()) = self.passage(|machine| write(machine, item))?;
            self.page.passages.push(passage);
        }
        self.page.join(first, how);
        self.page.check_size()
    }

    /// Text in quotes. In a test's own code it takes in what handlers say meanwhile, so that this can be checked too.
    pub(super) fn text_value(&mut self, text: &'a [Part]) -> Fallible<Value> {
        let takes_notices = !self.is_command && self.running.is_empty() && !self.frame.in_text;
        let (words, ()) = self.capture(|machine| {
            machine.for_code(|machine| machine.write_text(text))?;
            if takes_notices {
                machine.page.write_notices();
            }
            Ok(())
        })?;
        Ok(Value::Text(words))
    }

    /// Whatever it is, as it would be printed.
    pub(super) fn words(&mut self, expr: &'a Expr) -> Fallible<Text> {
        if let Some((about, table)) = self.frameless(expr) {
            // Only its words are wanted, so no result is put together.
            return Ok(self.capture(|machine| machine.print_roll(about, table)).at(expr.span)?.0);
        }
        if let Some(text) =
            held_text(expr, &self.locals[self.frame.base..], &self.sames).filter(|_| !self.is_watched).cloned()
        {
            return self.spend(1 + self.sames.len() / 16).and_then(|()| self.spend_bytes(text.len())).map(|()| text);
        }
        match self.settled(expr)? {
            Value::Nothing => Err(self.wrong_kind("text", &Value::Nothing).at(expr.span)),
            Value::Text(text) => self.spend_bytes(text.len()).map(|()| text),
            Value::Rolled(rolled) => self.spend_bytes(rolled.text().len()).map(|()| rolled.text().clone()),
            value => self.printed(&value),
        }
    }

    /// A value as it would be printed, paid for.
    pub(super) fn printed(&mut self, value: &Value) -> Fallible<Text> {
        Ok(self.capture(|machine| machine.write_value(value))?.0)
    }

    /// Gives what `work` would have printed, and its own result.
    #[inline]
    pub(super) fn capture<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<(Text, T)> {
        let (passage, result) = self.passage(work)?;
        Ok((self.page.cut(passage), result))
    }

    /// Has `work` print as if nothing stood before or after it. After a failure, its words are taken back.
    #[inline]
    pub(super) fn passage<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<(Passage, T)> {
        let (opening, was_in_text) = (self.page.open(), std::mem::replace(&mut self.frame.in_text, true));
        let result = work(self);
        self.frame.in_text = was_in_text;
        let passage = self.page.close(opening);
        // A test may carry on after a refusal, so even text that is thrown away is paid for.
        match (result, self.spend_bytes(self.page.words_of(&passage).len())) {
            (Ok(result), Ok(())) => Ok((passage, result)),
            (Err(stop), _) | (_, Err(stop)) => {
                self.page.erase(passage);
                Err(stop)
            }
        }
    }
}

/// The words that a local or a `same` holds ready, so that they can be read where they lie.
#[inline]
fn held_text<'v>(expr: &Expr, locals: &'v [Value], sames: &'v [Same]) -> Option<&'v Text> {
    match expr.kind {
        ExprKind::Local(slot) => locals.get(slot)?.as_text(),
        ExprKind::Variable(id) => sames.iter().find(|same| same.id == id)?.value.as_text(),
        _ => None,
    }
}
