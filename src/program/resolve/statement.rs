//! Resolves statements.

use super::place::whole;
use super::{Resolver, Within, broken};
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::duration::Unit;
use crate::name::fold;
use crate::number::Number;
use crate::program::definition::{Callable, Holds};
use crate::program::tree::{Apply, Block, Dose, Expr, ExprKind, Given, Root, Statement, StatementKind};
use crate::source::Span;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Name, Node, NodeKind};

impl Resolver<'_> {
    pub(super) fn block(&mut self, nodes: &[Node]) -> Block {
        self.scoped(|resolver| nodes.iter().map(|node| resolver.statement(node)).collect())
    }

    pub(super) fn statement(&mut self, node: &Node) -> Statement {
        self.note_sight(node.span);
        let kind = self.statement_kind(node).at(node.span);
        Statement { kind: self.attempt(kind).unwrap_or_else(|| StatementKind::Run(broken(node.span))), span: node.span }
    }

    /// A statement at a prompt where a `let` lasts for the lines that follow.
    pub(super) fn lasting_statement(&mut self, node: &Node) -> Statement {
        if let NodeKind::Let(name, value) = &node.kind
            && Given::named(&fold(&name.text)).is_none()
            && let Some(id) = self.scope.prompt_variable(&fold(&name.text))
        {
            return Statement { kind: self.first_assignment(id, value), span: node.span };
        }
        self.statement(node)
    }

    fn statement_kind(&mut self, node: &Node) -> Fallible<StatementKind> {
        Ok(match &node.kind {
            NodeKind::Let(name, value) => {
                let value = self.expression(value);
                let holds = match value.kind {
                    ExprKind::Unrolled(_) => Holds::Dice,
                    ExprKind::Table(_) => Holds::Table,
                    _ => Holds::Value,
                };
                let slot = self.new_local(&name.text, holds);
                // A creature joins the campaign whether or not its name is used.
                let is_new_creature = matches!(value.kind, ExprKind::NewCreature(..));
                if is_new_creature {
                    self.note_needed_local(name)
                } else {
                    self.note_local(name, false)
                }
                StatementKind::Assign(whole(Root::Local(slot)), None, value)
            }
            NodeKind::Assign { place, operator, value } => self.assignment(place, *operator, value)?,
            NodeKind::Order(keyword, values) => self.order(*keyword, values)?,
            NodeKind::If { branches, otherwise } => {
                let branches =
                    branches.iter().map(|(condition, body)| (self.expression(condition), self.block(body))).collect();
                StatementKind::If(branches, self.block(otherwise))
            }
            NodeKind::For { name, items, body } => {
                let items = self.expression(items);
                self.scoped(|resolver| {
                    let slot = resolver.new_local(&name.text, Holds::Value);
                    resolver.note_needed_local(name);
                    StatementKind::For(slot, items, resolver.block(body))
                })
            }
            NodeKind::While { condition, body } => StatementKind::While(self.expression(condition), self.block(body)),
            NodeKind::Apply { dose, to, lasting } => {
                let (dose, to) = (self.dose(dose), self.optional(to));
                let lasting = lasting.as_ref().map(|time| self.time(time)).transpose()?;
                StatementKind::Apply(Box::new(Apply { dose: dose?, to, lasting, is_shown: self.in_text }))
            }
            NodeKind::Remove { doses, from } => {
                let doses = doses.iter().map(|dose| self.dose(dose)).collect::<Fallible<_>>();
                StatementKind::Remove(doses?, self.optional(from))
            }
            NodeKind::ExpectRefusal { words, from } => {
                self.needs_a_test()?;
                StatementKind::ExpectRefusal(self.optional(words), self.block(std::slice::from_ref(from)))
            }
            _ => {
                let value = self.expression(node);
                if self.in_text || self.within == Within::Prompt {
                    StatementKind::Show(value)
                } else {
                    self.quietly(value)
                }
            }
        })
    }

    fn order(&mut self, keyword: Keyword, values: &[Node]) -> Fallible<StatementKind> {
        if matches!(keyword, Keyword::Rig | Keyword::Answer | Keyword::Expect) {
            self.needs_a_test()?;
        }
        Ok(match (keyword, values) {
            (Keyword::Say, [value]) => StatementKind::Show(self.expression(value)),
            (Keyword::Return, _)
                if self.in_text || !matches!(self.within, Within::Procedure | Within::Handler | Within::Test) =>
            {
                return Err(Diagnostic::new("`return` works only in a procedure.")
                    .help("Here, a value is printed just by writing it."));
            }
            (Keyword::Return, value) => StatementKind::Return(self.expressions(value).pop()),
            (Keyword::Pass, [time]) => StatementKind::Order(keyword, vec![self.time(time)?]),
            _ => StatementKind::Order(keyword, self.expressions(values)),
        })
    }

    fn needs_a_test(&self) -> Fallible<()> {
        if self.within == Within::Test {
            return Ok(());
        }
        Err(Diagnostic::new("`rig`, `answer` and `expect` work only in a test.")
            .help("Put this between a line such as `test \"what it shows\"` and `end`."))
    }

    /// A length of time, which may be written `turn` or `a day` where nothing has those names.
    pub(super) fn time(&mut self, time: &Node) -> Fallible<Expr> {
        let is_free = |word: &Name| self.is_undeclared(word);
        let unit = match &time.kind {
            NodeKind::Name(unit) if is_free(unit) => Unit::parse(&unit.text),
            NodeKind::Timed(count, unit) if let NodeKind::Name(count) = &count.kind => {
                (matches!(&*fold(&count.text), "a" | "an" | "one") && is_free(count)).then_some(*unit)
            }
            _ => None,
        };
        let Some(unit) = unit else {
            let time = self.expression(time);
            return needs_a_unit(&time).map(|()| time);
        };
        let one = Expr::new(ExprKind::Number(Number::ONE), time.span);
        Ok(Expr::new(ExprKind::Timed(Box::new(one), unit), time.span))
    }

    fn optional(&mut self, node: &Option<Box<Node>>) -> Option<Expr> {
        node.as_ref().map(|node| self.expression(node))
    }

    /// An expression as a statement of a procedure, where only a roll on a table is printed.
    fn quietly(&self, value: Expr) -> StatementKind {
        let branch = |value: Box<Expr>| vec![Statement { span: value.span, kind: self.quietly(*value) }];
        match value.kind {
            ExprKind::Call(ref call) if !self.callable(call.callee).is_ok_and(Callable::is_procedure) => {
                StatementKind::Show(value)
            }
            ExprKind::Either { condition, then, otherwise } => {
                StatementKind::If(vec![(*condition, branch(then))], branch(otherwise))
            }
            _ => StatementKind::Run(value),
        }
    }

    fn dose(&mut self, dose: &ast::Dose) -> Fallible<Dose> {
        let amount = dose.amount.as_ref().map(|amount| self.expression(amount));
        let effect = self.effect_named(dose.file.as_ref(), &dose.effect)?;
        Ok(Dose { effect, amount, is_untimed: dose.is_untimed, is_qualified: dose.file.is_some() })
    }
}

/// Catches `for 3` and `pass 1d4`, which can be seen to have no unit without running them.
fn needs_a_unit(time: &Expr) -> Fallible<()> {
    match time.as_formula() {
        Some(count) => Err(Diagnostic::new("This length of time has no unit.")
            .at(time.span)
            .help(format!("Write `{count} rounds`, or seconds, minutes, turns, hours, days or weeks."))
            .fix(Span { start: time.span.end, ..time.span }, " rounds")),
        None => Ok(()),
    }
}
