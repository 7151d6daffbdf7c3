//! Resolves calls of built-in functions.

use std::sync::Arc;

use super::Resolver;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::program::CallableId;
use crate::program::builtin::{Builtin, Form};
use crate::program::definition::{CallableKind, Holds};
use crate::program::tree::{Expr, ExprKind};
use crate::syntax::ast::{Argument, Name, NodeKind};

fn may_hold_a_table(kind: &ExprKind) -> bool {
    use ExprKind as K;
    matches!(kind, K::Local(_) | K::Variable(_) | K::Field(..) | K::Index(..) | K::Table(_))
}

impl Resolver<'_> {
    pub(super) fn builtin(
        &mut self,
        function: &'static Builtin,
        name: &Name,
        arguments: &[Argument],
    ) -> Fallible<ExprKind> {
        let misuse = |message: String| {
            Diagnostic::new(message).at(name.span).help(format!("It goes like this: `{}`.", function.usage))
        };
        let (named, values): (Vec<_>, Vec<_>) = arguments.iter().partition(|argument| argument.name.is_some());
        let (Some(first), true) =
            (values.first(), (function.needs..=function.most_arguments()).contains(&values.len()))
        else {
            let amount = if values.len() < function.needs { "few" } else { "many" };
            return Err(misuse(format!("`{}` is given too {amount} values.", function.name())));
        };
        let first = &first.value;
        if !named.is_empty() && !matches!(function.form, Form::Creature) {
            return Err(misuse(format!("`{}` takes its values in order, without names.", function.name())));
        }
        Ok(match function.form {
            Form::Unary(operator) if values.len() == 1 => ExprKind::Unary(operator, self.boxed(first)),
            Form::Dice => ExprKind::Unrolled(self.boxed(first)),
            Form::Table => match self.value_for(Holds::Table, first).kind {
                table @ (ExprKind::Table(_) | ExprKind::Either { .. }) => table,
                ExprKind::List(broken) if broken.is_empty() && !self.mistakes.is_empty() => ExprKind::List(broken),
                _ => return Err(misuse("`table` needs the name of a table, and nothing more.".to_owned())),
            },
            Form::Rows => match self.expression(first) {
                Expr { kind: ExprKind::Call(call), .. } => {
                    if call.through.is_none() {
                        self.require_table(call.callee, "`rows`", first.span)?;
                    }
                    ExprKind::Rows(call)
                }
                held if may_hold_a_table(&held.kind) => ExprKind::Rows(Arc::new(self.call_through(held, &[])?)),
                _ => return Err(misuse("`rows` needs the name of a table.".to_owned())),
            },
            Form::Remaining => {
                let deck = self.expression(first);
                let no_deck = || misuse("`remaining` needs the name of a deck.".to_owned());
                ExprKind::Remaining(self.deck(&deck).ok_or_else(no_deck)?)
            }
            Form::Creature => {
                if let NodeKind::Name(name) = &first.kind
                    && (name.text.starts_with(char::is_uppercase) || self.scope.is_prompt())
                    && self.is_undeclared(name)
                    && !self.forgives_names
                {
                    return Err(Diagnostic::new("A creature's name goes in quotation marks.")
                        .at(name.span)
                        .help(format!("Write `\"{}\"`.", name.text))
                        .fix(name.span, format!("\"{}\"", name.text)));
                }
                let name = self.boxed(first);
                let stats = named.iter().filter_map(|argument| {
                    let stat = self.stat(argument.name.as_ref()?);
                    let stat = self.attempt(stat)?;
                    Some((stat, self.value_for(self.stat_holds(stat), &argument.value)))
                });
                ExprKind::NewCreature(name, stats.collect())
            }
            Form::TimeLeft => {
                let (who, effect) = self.whose(first, "time_left(self.soaked)")?;
                ExprKind::TimeLeft(who, self.effect_named(None, effect)?)
            }
            Form::Base => {
                let (who, stat) = self.whose(first, "base(self.speed)")?;
                ExprKind::Base(who, self.stat(stat)?)
            }
            Form::Values | Form::Unary(_) | Form::Extreme(_) | Form::OfList => {
                let values = values.iter().map(|argument| self.expression(&argument.value)).collect();
                self.function_of_values(function, values)?
            }
        })
    }

    fn function_of_values(&self, builtin: &'static Builtin, values: Vec<Expr>) -> Fallible<ExprKind> {
        Ok(match (builtin.form, values.as_slice()) {
            (_, [deck])
                if builtin.is("shuffle")
                    && let Some(deck) = self.deck(deck) =>
            {
                ExprKind::ShuffleDeck(deck)
            }
            (Form::OfList, [Expr { kind: ExprKind::Call(call), span, .. }])
                if call.arguments.is_empty() && self.program.is_table(call.callee) =>
            {
                return Err(Diagnostic::new("This is a table, not a list or a deck.")
                    .at(*span)
                    .help("For a list of its rows, write `rows(...)` around it. To draw without repeats, declare it with `deck`."));
            }
            // As arithmetic, `max(1, d6 - 2)` can stay unrolled and have exact odds.
            (Form::Extreme(operator), [_, _, ..]) => {
                let pair = |left: Expr, right: Expr| {
                    let span = left.span.to(right.span);
                    Expr::new(ExprKind::Arithmetic(operator, Box::new(left), Box::new(right)), span)
                };
                values.into_iter().reduce(pair).ok_or_else(super::already_reported)?.kind
            }
            _ => ExprKind::Builtin(builtin, values.into()),
        })
    }

    fn deck(&self, value: &Expr) -> Option<CallableId> {
        let ExprKind::Call(call) = &value.kind else { return None };
        let is_deck = self.callable(call.callee).ok()?.signature.kind == CallableKind::Deck;
        (is_deck && call.arguments.is_empty() && call.filter.is_none()).then_some(call.callee)
    }
}
