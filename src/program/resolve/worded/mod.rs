//! Resolves a command without brackets, such as `hurt g3 5`, by finding what each of its words is for.

mod call;
mod mistakes;
mod terms;

use super::Resolver;
use super::call::STATS;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::name::{self, fold};
use crate::number::Arithmetic;
use crate::program::builtin::Sort;
use crate::program::tree::{Apply, Block, Dose, Expr, ExprKind, Framed, Given, Statement, StatementKind};
use crate::program::{Called, EffectId, Item, Space};
use crate::source::Span;
use crate::syntax::ast::{Name, Node, Phrase};
use terms::{LONGEST_NAME, Term, joined, name_in, plain};

impl Resolver<'_> {
    /// `None` if a command's first words name nothing to run, or if all of `typed` is more likely a slip for a name.
    pub fn worded(
        mut self,
        commands: Vec<Vec<Phrase>>,
        typed: &Name,
    ) -> Option<Result<Framed<Block>, Vec<Diagnostic>>> {
        let (mut code, mut heads) = (Vec::new(), Vec::new());
        for phrases in commands {
            let span = phrases.first()?.span.to(phrases.last()?.span);
            let (head, kind) = self.worded_statement(phrases, span)?;
            code.extend(self.attempt(kind).map(|kind| Statement { kind, span }));
            heads.push(fold(&head.text));
        }
        if self.mistakes.is_empty() {
            return Some(Ok(Framed { code, slots: self.next_slot }));
        }
        let others = self.scope.names(Space::Value, |_| true).into_iter().filter(|name| name.contains([' ', '_']));
        let nearest = name::nearest(&typed.text, others).filter(|nearest| !heads.contains(&fold(nearest)));
        nearest.is_none().then_some(Err(self.mistakes))
    }

    /// With the words that name what it runs.
    fn worded_statement(&mut self, phrases: Vec<Phrase>, span: Span) -> Option<(Name, Fallible<StatementKind>)> {
        let names: Vec<&Name> = phrases.iter().take(LONGEST_NAME).map_while(plain).collect();
        let is_helper =
            |item| self.scope.is_bundled(item) && self.program.about(item).is_some_and(|about| about.is_hidden);
        let is_command = |item: Item| item.is_callable() && !is_helper(item);
        let named = (1..=names.len()).rev().find_map(|length| {
            let head = joined(names[0], &names[1..length]);
            let callable = self.scope.find_where(Space::Value, &head, is_command).ok()?;
            let effect = || self.scope.find_where(Space::Trait, &head, |item| matches!(item, Item::Effect(_))).ok()?;
            callable.or_else(effect).map(|item| (length, head, Some(item)))
        });
        let (length, head, item) = named.or_else(|| Some((1, (*names.first()?).clone(), None)))?;
        let terms = self.terms(phrases.into_iter().skip(length).collect());
        let at = |kind| Expr::new(kind, span);
        let kind = match (item, self.program.builtin(&fold(&head.text)), &terms[..]) {
            (Some(Item::Callable(id)), ..) => self.worded_call(id, &head, terms).map(|call| {
                // One that makes a creature has told of it, and would only add its name.
                let makes_one =
                    self.callable(id).is_ok_and(|it| it.signature.parameters.iter().any(|own| own.name == STATS));
                let call = at(ExprKind::Call(call.into()));
                if makes_one { StatementKind::Run(call) } else { StatementKind::Show(call) }
            }),
            (Some(Item::Effect(id)), ..) => self.worded_effect(id, &head, terms),
            (_, Some(function), [who]) if function.is("dismiss") => {
                let who = self.value_of(who, Some(Sort::Creature));
                who.map(|who| StatementKind::Run(at(ExprKind::Builtin(function, [who].into()))))
            }
            _ => return None,
        };
        Some((head, kind))
    }

    /// `dazed g1, g2 for 3 rounds`.
    fn worded_effect(&mut self, effect: EffectId, head: &Name, terms: Vec<Term>) -> Fallible<StatementKind> {
        let (mut to, mut amount, mut lasting) = (Vec::new(), None, None);
        for term in terms {
            let is_taken = match term.sort {
                _ if term.label.is_some() => true,
                Sort::Creature => {
                    to.extend(term.items);
                    continue;
                }
                Sort::Text if let Some(words) = term.words() => return Err(self.nobody(words)),
                Sort::Time => lasting.replace(self.value_of(&term, None)?).is_some(),
                _ => amount.replace(self.value_of(&term, None)?).is_some(),
            };
            if is_taken {
                let help = format!("It takes who, how much and how long, as in `{} target 2 for 3 rounds`.", head.text);
                return Err(Diagnostic::new(format!("`{}` has no use for this.", head.text)).at(term.span).help(help));
            }
        }
        let to = Some(Term { label: None, items: to, sort: Sort::Creature, span: head.span })
            .filter(|to| !to.items.is_empty());
        let to = to.map(|to| self.value_of(&to, Some(Sort::Creature))).transpose()?;
        let dose = Dose { effect, amount, is_untimed: false, is_qualified: false };
        Ok(StatementKind::Apply(Box::new(Apply { dose, to, lasting, is_shown: false })))
    }

    fn value_of(&mut self, term: &Term, wanted: Option<Sort>) -> Fallible<Expr> {
        let mut values = term.items.iter().map(|item| self.item_of(item, wanted)).collect::<Fallible<Vec<_>>>()?;
        if let Some(only) = values.pop_if(|_| term.items.len() == 1) {
            return Ok(only);
        }
        // Added to an empty list, a group among them is spread out.
        let add = |list, item| ExprKind::Arithmetic(Arithmetic::Add, Box::new(list), Box::new(item));
        let empty = Expr::new(ExprKind::List(Vec::new()), term.span);
        Ok(values.into_iter().fold(empty, |list, item| Expr::new(add(list, item), term.span)))
    }

    fn item_of(&mut self, item: &Node, wanted: Option<Sort>) -> Fallible<Expr> {
        let Some(name) = name_in(item) else {
            self.no_creature_like_dice(item)?;
            return Ok(self.expression(item));
        };
        let is_variable = self.is_variable(name);
        let is_code = is_variable || Given::named(&fold(&name.text)).or(Given::yielding(&fold(&name.text))).is_some();
        let as_words = ExprKind::Literal(name.text.as_str().into());
        let kind = match (self.sort_of(item), wanted) {
            (Sort::Creature, Some(Sort::Text)) => as_words,
            (Sort::Text, None | Some(Sort::Text)) if !is_variable => as_words,
            (Sort::Creature, None) if self.is_only_a_start(item) => as_words,
            (Sort::Creature, _) if !is_code => self.creature_named(name)?.ok_or_else(|| self.nobody(name))?,
            (Sort::Text, Some(Sort::Creature)) if !is_code => return Err(self.nobody(name)),
            _ => return Ok(self.expression(item)),
        };
        Ok(Expr::new(kind, item.span))
    }

    /// Whether a word does no more than start some creature's name, and so may well be meant as itself.
    fn is_only_a_start(&self, item: &Node) -> bool {
        let called = name_in(item).filter(|name| !self.is_variable(name));
        let called = called.map(|name| self.scope.company.called(&name.text));
        matches!(called, Some(Called::One { is_whole: false, .. } | Called::Doubtful(_)))
    }
}
