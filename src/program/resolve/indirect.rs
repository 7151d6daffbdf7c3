//! Resolves rolls on a table that is not known until they are made: computed names, and tables held as values.

use std::sync::Arc;

use super::Resolver;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::name::fold;
use crate::program::definition::Holds;
use crate::program::tree::{Call, Computed, Expr, ExprKind, Role};
use crate::program::{CallableId, Item, Map, Set, Space};
use crate::source::Span;
use crate::syntax::ast::{Argument, Mention, Name, Node, NodeKind};

/// Stands for the code in a pattern. No name has it.
const WILD: char = '{';

#[derive(Default)]
pub struct Patterns {
    /// The rolls of each pattern that is a name and nothing more.
    known: Map<String, Arc<Map<String, Expr>>>,
    /// How many names have been tried, with each roll that was resolved counting for many.
    work: usize,
}

impl Resolver<'_> {
    /// `[{race} name]`, as a whole roll on each table that fits.
    pub(super) fn computed(&mut self, mention: &Mention, pattern: &Node, span: Span) -> Fallible<ExprKind> {
        let NodeKind::Text(parts) = &pattern.kind else { return Err(super::already_reported()) };
        let shape = |part: &Node| match &part.kind {
            NodeKind::Verbatim => self.source.slice(part.span).to_owned(),
            NodeKind::Prose(words) => words.clone(),
            _ => WILD.to_string(),
        };
        let (shape, name) = (fold(&parts.iter().map(shape).collect::<String>()), self.expression(pattern));
        let is_bare = span == mention.title.span && self.notes.is_none();
        let rolls = match self.patterns.known.get(&shape).filter(|_| is_bare) {
            Some(rolls) => rolls.clone(),
            None => Arc::new(self.rolls_fitting(&shape, mention, span)?),
        };
        self.patterns.known.extend(is_bare.then(|| (shape, rolls.clone())));
        Ok(ExprKind::Computed(Box::new(Computed { name, rolls })))
    }

    /// A table that cannot be rolled as the mention asks does not fit, unless none can.
    fn rolls_fitting(&mut self, shape: &str, mention: &Mention, span: Span) -> Fallible<Map<String, Expr>> {
        const WORK_PER_ROLL: usize = 40;
        let column = shape.rfind('.').map(|dot| &shape[dot..]).filter(|column| !column.contains(WILD)).unwrap_or("");
        let names = self.scope.names(Space::Value, Item::is_callable);
        self.patterns.work += names.len();
        let titles = names.into_iter().map(|name| fold(name) + column);
        let titles: Set<String> = titles.filter(|title| fits(shape, title)).collect();
        let (mut rolls, mut first_mistakes, first_slot) = (Map::default(), None, self.next_slot);
        for text in titles {
            self.patterns.work += WORK_PER_ROLL;
            if self.patterns.work > limits::COMPUTED_ROLLS * WORK_PER_ROLL {
                return Err(limits::too_many_computed());
            }
            // What it is given is noted only once.
            let notes = self.notes.take_if(|_| first_mistakes.is_some());
            let (known, slots) = (self.mistakes.len(), std::mem::replace(&mut self.next_slot, first_slot));
            let title = Name { text, span: mention.title.span };
            let roll = self.mention(mention, &title, span).map_err(|mistake| mistake.at(span));
            let roll = self.attempt(roll).filter(|_| self.mistakes.len() == known);
            self.notes = notes.or(self.notes.take());
            let table = roll.as_ref().and_then(|_| self.unnoted(|resolver| resolver.find_title(&title)).ok().flatten());
            if let (Some(notes), Some((call, _))) = (&mut self.notes, table) {
                notes.get_mut().computed.push((Item::Callable(call.callee), title.span));
            }
            first_mistakes.get_or_insert(self.mistakes.split_off(known));
            self.next_slot = self.next_slot.max(slots);
            rolls.extend(roll.map(|roll| (title.text, Expr::new(roll, span))));
        }
        match first_mistakes.filter(|_| rolls.is_empty()) {
            Some(mistakes) => self.mistakes.extend(mistakes),
            None if rolls.is_empty() && !self.forgives_names => {
                let example = shape.replace(WILD, "Elf").replace('_', " ");
                let help = match shape.contains("_x_") || shape.contains("_unique_") {
                    true => "A count needs no curly brackets: `[3 x Name]`, `[guests x Name]`.".to_owned(),
                    false => format!("The code gives part of a table's name. Declare one, such as `table {example}`."),
                };
                return Err(Diagnostic::new(format!("No table has a name that fits `{}`.", mention.title.text))
                    .at(mention.title.span)
                    .help(help));
            }
            None => {}
        }
        Ok(rolls)
    }

    /// `value`, with a table that it would roll left as a table.
    pub(super) fn unrolled_table(&self, value: Expr) -> Expr {
        let kind = match (value.bare_call().filter(|&id| self.program.is_table(id)), value.kind) {
            (Some(id), _) => ExprKind::Table(id),
            (_, ExprKind::Either { condition, then, otherwise }) => {
                let [then, otherwise] = [then, otherwise].map(|branch| Box::new(self.unrolled_table(*branch)));
                ExprKind::Either { condition, then, otherwise }
            }
            (_, kind) => kind,
        };
        Expr::new(kind, value.span)
    }

    /// Whether rolling `name` means a table that a local or a variable holds. One that is not known to hold a table is
    /// taken to only if the roll `is_plain_call`, and nothing else has its name.
    pub(super) fn means_held_table(&self, name: &Name, is_plain_call: bool) -> bool {
        let folded = fold(&name.text);
        let (holds, may_hold) = match (self.local(&folded), self.scope.prompt_variable(&folded)) {
            (Some(local), _) => (local.holds, true),
            (None, made) => match self.value_named(name) {
                Ok(Some(Item::Variable(id))) => {
                    self.program.variables.get(id).map_or((Holds::Value, made.is_some()), |it| (it.0.holds, false))
                }
                _ => return false,
            },
        };
        let is_alone = || {
            self.program.builtin(&folded).is_none()
                && matches!(self.scope.find_where(Space::Value, name, Item::is_callable), Ok(None))
        };
        holds == Holds::Table || (is_plain_call && may_hold && is_alone())
    }

    /// Does `work` with no notes taken, for a name that is not written in the file.
    pub(super) fn unnoted<T>(&mut self, work: impl FnOnce(&Self) -> T) -> T {
        let notes = self.notes.take();
        let result = work(self);
        self.notes = notes;
        result
    }

    /// A roll on whatever table `holder` comes to. Its own parameters can only be given in order.
    pub(super) fn call_through(&mut self, holder: Expr, arguments: &[Argument]) -> Fallible<Call> {
        let mut call = Call { through: Some(Box::new(holder)), ..Call::new(CallableId::NONE) };
        for (position, Argument { name, value }) in arguments.iter().enumerate().take(limits::PARAMETERS) {
            let named = |name: &Name| {
                Role::named(&fold(&name.text)).ok_or_else(|| {
                    Diagnostic::new(format!("Not every table takes `{}:`, and this could be any table.", name.text))
                        .at(name.span)
                        .help("Give a table's own parameters in order, without their names.")
                })
            };
            call.arguments.push((name.as_ref().map_or(Ok(Role::Parameter(position)), named)?, self.expression(value)));
        }
        Ok(call)
    }
}

/// Whether `name` has the fixed pieces of `shape` in order. Code may come to nothing, and take a space with it.
fn fits(shape: &str, name: &str) -> bool {
    let mut pieces = shape.split(WILD).map(|piece| piece.trim_matches('_'));
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
    let between = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between.and_then(|between| pieces.try_fold(between, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}
