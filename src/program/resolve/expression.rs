//! Resolves expressions.

use super::{Resolver, already_reported, broken};
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::dice::Dice;
use crate::number::Unary;
use crate::program::definition::Holds;
use crate::program::tree::{Expr, ExprKind, Part};
use crate::syntax::ast::{Node, NodeKind};

impl Resolver<'_> {
    pub(super) fn expression(&mut self, node: &Node) -> Expr {
        if self.is_swamped() {
            return broken(node.span);
        }
        self.note_sight(node.span);
        if let Some(fixed) = self.fixed_part(node) {
            return fixed;
        }
        let kind = self.expression_kind(node).at(node.span);
        self.attempt(kind).map_or_else(|| broken(node.span), |kind| Expr::new(kind, node.span))
    }

    pub(super) fn boxed(&mut self, node: &Node) -> Box<Expr> {
        Box::new(self.expression(node))
    }

    pub(super) fn expressions(&mut self, nodes: &[Node]) -> Vec<Expr> {
        nodes.iter().map(|node| self.expression(node)).collect()
    }

    /// A value for something that may hold dice or a table, and so take it unrolled.
    pub(super) fn value_for(&mut self, holds: Holds, node: &Node) -> Expr {
        let value = self.expression(node);
        match holds {
            Holds::Value => value,
            Holds::Dice => Expr::new(ExprKind::Unrolled(Box::new(value)), node.span),
            Holds::Table => self.unrolled_table(value),
        }
    }

    fn expression_kind(&mut self, node: &Node) -> Fallible<ExprKind> {
        Ok(match &node.kind {
            NodeKind::Number(number) => ExprKind::Number(*number),
            NodeKind::Truth(truth) => ExprKind::Truth(*truth),
            NodeKind::List(items) => ExprKind::List(self.expressions(items)),
            NodeKind::Dice(dice) => self.dice(dice)?,
            NodeKind::Name(name) => self.name(name)?,
            NodeKind::Call { file, name, arguments } => self.call_in_code(file.as_ref(), name, arguments)?,
            NodeKind::Mention(mention) => match &mention.pattern {
                Some(pattern) => self.computed(mention, pattern, node.span)?,
                None => self.mention(mention, &mention.title, node.span)?,
            },
            NodeKind::Field(owner, name) => self.field_of(owner, name)?,
            NodeKind::Index(list, position) => ExprKind::Index(self.boxed(list), self.boxed(position)),
            NodeKind::Negate(operand) => match operand.kind {
                NodeKind::Number(number) => ExprKind::Number(Unary::Negate.apply(number)?),
                _ => ExprKind::Unary(Unary::Negate, self.boxed(operand)),
            },
            NodeKind::Not(operand) => ExprKind::Not(self.boxed(operand)),
            NodeKind::Arithmetic(operator, left, right) => {
                ExprKind::Arithmetic(*operator, self.boxed(left), self.boxed(right))
            }
            NodeKind::Compare(comparison, left, right) => {
                ExprKind::Compare(*comparison, self.boxed(left), self.boxed(right))
            }
            NodeKind::And(left, right) => ExprKind::And(self.boxed(left), self.boxed(right)),
            NodeKind::Or(left, right) => ExprKind::Or(self.boxed(left), self.boxed(right)),
            NodeKind::In(item, whole) => ExprKind::In(self.boxed(item), self.boxed(whole)),
            NodeKind::Where(subject, condition) => self.filtered(subject, condition)?,
            NodeKind::Timed(count, unit) => ExprKind::Timed(self.boxed(count), *unit),
            NodeKind::Either { condition, then, otherwise } => ExprKind::Either {
                condition: self.boxed(condition),
                then: self.boxed(then),
                otherwise: self.boxed(otherwise),
            },
            NodeKind::Text(_) | NodeKind::Choice(_) => {
                let text = self.scoped(|resolver| resolver.text(node));
                match text.as_slice() {
                    [Part::Prose(prose)] => ExprKind::Literal((**prose).into()),
                    _ => ExprKind::Text(text),
                }
            }
            NodeKind::Broken => return Err(already_reported()),
            _ => {
                return Err(Diagnostic::new("This does something, but has no value to give.")
                    .help("Put it on a line of its own."));
            }
        })
    }

    fn dice(&mut self, dice: &Dice<Node>) -> Fallible<ExprKind> {
        Ok(match dice.try_map(Node::written_whole) {
            Ok(dice) => ExprKind::Dice(Box::new(dice.checked()?)),
            Err(()) => {
                ExprKind::WorkedDice(Box::new(dice.try_map(|number| Ok::<_, Diagnostic>(self.expression(number)))?))
            }
        })
    }
}
