//! Lowers whatever has a value.

use super::Lowering;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::duration::Unit;
use crate::limits;
use crate::number::{Arithmetic, Comparison, Number, overflow};
use crate::syntax::ast::{Argument, Node, NodeKind};
use crate::syntax::grammar::Rule;
use crate::syntax::keyword::Keyword;
use crate::syntax::tree::{Siblings, SyntaxNode};

/// How tightly an operator binds.
fn precedence(operator: Rule) -> u8 {
    match operator {
        Rule::filter => 1,
        Rule::or => 2,
        Rule::and => 3,
        Rule::not => 4,
        Rule::compare | Rule::is_in | Rule::not_in => 5,
        Rule::unit => 6,
        Rule::add | Rule::subtract => 7,
        Rule::multiply | Rule::divide | Rule::remainder => 8,
        Rule::negate => 9,
        Rule::field | Rule::index => 10,
        _ => 0,
    }
}

impl SyntaxNode<'_> {
    pub(super) fn comparison(self) -> Comparison {
        match self.text() {
            "!=" | "≠" => Comparison::NotEqual,
            "<" => Comparison::Less,
            "<=" | "≤" => Comparison::AtMost,
            ">" => Comparison::Greater,
            ">=" | "≥" => Comparison::AtLeast,
            _ => Comparison::Equal,
        }
    }

    pub(super) fn number(self) -> Fallible<Number> {
        Number::parse(self.text()).ok_or_else(|| overflow().at(self.span()))
    }

    pub(super) fn unit(self) -> Fallible<Unit> {
        Unit::parse(self.text()).ok_or_else(|| Diagnostic::new("This is no unit of time.").at(self.span()))
    }
}

impl Lowering {
    pub fn value(&mut self, node: SyntaxNode) -> Node {
        let (span, mut parts) = (node.span(), node.children());
        let kind = match node.rule() {
            Rule::expression | Rule::count | Rule::bonus | Rule::prose_roll => return self.operation(&mut parts, 0),
            Rule::bracket => {
                let mut inside = self.value(parts.required());
                if let NodeKind::Mention(mention) = &mut inside.kind {
                    mention.link = parts.next().map(|_| span);
                }
                return inside;
            }
            Rule::group => match (self.value(parts.required()), parts.peek()) {
                (inner, None) => return Node { span, ..inner },
                (count, _) => self.dice(Some(count), parts),
            },
            Rule::dice | Rule::prose_dice => {
                let count = parts.optional(Rule::whole).map(|count| self.value(count));
                self.dice(count, parts)
            }
            Rule::number | Rule::whole | Rule::amount => node.number().map(NodeKind::Number),
            Rule::truth => Ok(NodeKind::Truth(Keyword::named(node.text()) == Some(Keyword::Yes))),
            Rule::list => Ok(NodeKind::List(self.values(parts))),
            Rule::repeated => self.repeated(parts.required(), parts.required()),
            Rule::either => {
                let (condition, then) = (self.boxed(parts.required()), self.boxed(parts.skip_one().required()));
                Ok(NodeKind::Either { condition, then, otherwise: self.boxed(parts.skip_one().required()) })
            }
            Rule::call => Ok(match (parts.required().name(), parts.next()) {
                (name, None) => NodeKind::Name(name),
                (name, Some(arguments)) => NodeKind::Call { file: None, name, arguments: self.arguments(arguments) },
            }),
            Rule::string | Rule::line_of_text | Rule::pattern => Ok(self.text(node)),
            Rule::code => Ok(self.code(node)),
            Rule::choice => Ok(self.choice(node)),
            Rule::mention | Rule::computed => Ok(self.mention(node)),
            _ => Ok(NodeKind::Broken),
        };
        self.built(kind, span)
    }

    pub fn values(&mut self, nodes: Siblings) -> Vec<Node> {
        nodes.map(|node| self.value(node)).collect()
    }

    pub fn boxed(&mut self, node: SyntaxNode) -> Box<Node> {
        Box::new(self.value(node))
    }

    pub fn arguments(&mut self, list: SyntaxNode) -> Vec<Argument> {
        let argument = |argument: SyntaxNode| {
            let mut parts = argument.children();
            Argument { name: parts.optional(Rule::word).map(SyntaxNode::name), value: self.value(parts.required()) }
        };
        list.children().map(argument).collect()
    }

    /// `6 x 3d6`, as a list that has the dice in it six times.
    fn repeated(&mut self, count: SyntaxNode, dice: SyntaxNode) -> Fallible<NodeKind> {
        let count = count.text().parse().unwrap_or(usize::MAX);
        if count.saturating_mul(dice.descendants().count()) > limits::DICE_PARTS * 10 {
            let mistake = Diagnostic::new("This is too many totals for one result.");
            return Err(mistake.help("To roll as often as you like, use `tumble roll` with `-n`."));
        }
        Ok(NodeKind::List((0..count).map(|_| self.value(dice)).collect()))
    }

    /// Takes operands and operators from `parts`, up to an operator that binds no tighter than `floor`.
    fn operation(&mut self, parts: &mut Siblings, floor: u8) -> Node {
        let first = parts.required();
        let mut left = match first.rule() {
            rule @ (Rule::not | Rule::negate) => {
                let operand = Box::new(self.operation(parts, precedence(rule)));
                let span = first.span().to(operand.span);
                self.node(if rule == Rule::not { NodeKind::Not(operand) } else { NodeKind::Negate(operand) }, span)
            }
            _ => self.value(first),
        };
        while let Some(operator) = parts.peek().filter(|operator| precedence(operator.rule()) > floor) {
            parts.next();
            let (span, kind) = match operator.rule() {
                Rule::unit | Rule::field | Rule::index => (left.span.to(operator.span()), self.postfix(left, operator)),
                rule => {
                    let right = self.operation(parts, precedence(rule));
                    (left.span.to(right.span), self.infix(left, operator, right))
                }
            };
            left = self.built(kind, span);
        }
        left
    }

    fn postfix(&mut self, operand: Node, operator: SyntaxNode) -> Fallible<NodeKind> {
        let mut parts = operator.children();
        Ok(match operator.rule() {
            Rule::unit => NodeKind::Timed(Box::new(operand), operator.unit()?),
            Rule::index => NodeKind::Index(Box::new(operand), self.boxed(parts.required())),
            _ => match (parts.required().name(), parts.next(), &operand.kind) {
                (name, None, _) => NodeKind::Field(Box::new(operand), name),
                (name, Some(arguments), NodeKind::Name(file)) => {
                    NodeKind::Call { file: Some(file.clone()), name, arguments: self.arguments(arguments) }
                }
                (name, ..) => {
                    return Err(Diagnostic::new("Only a file's name can come before the dot of a call.")
                        .at(name.span)
                        .help(format!("Put the value inside the parentheses: `{}(...)`.", name.text)));
                }
            },
        })
    }

    fn infix(&mut self, left: Node, operator: SyntaxNode, right: Node) -> Fallible<NodeKind> {
        let (span, source) = (left.span.to(right.span), &operator.tree.source);
        let is_chained = matches!(left.kind, NodeKind::Compare(..)) && !source.slice(left.span).starts_with('(');
        let (left, right) = (Box::new(left), Box::new(right));
        Ok(match operator.rule() {
            Rule::add => NodeKind::Arithmetic(Arithmetic::Add, left, right),
            Rule::subtract => NodeKind::Arithmetic(Arithmetic::Subtract, left, right),
            Rule::multiply => NodeKind::Arithmetic(Arithmetic::Multiply, left, right),
            Rule::divide => NodeKind::Arithmetic(Arithmetic::Divide, left, right),
            Rule::remainder => NodeKind::Arithmetic(Arithmetic::Remainder, left, right),
            Rule::compare if is_chained => {
                let help = "Join two of them with `and`, as in `1 < x and x < 5`.";
                return Err(Diagnostic::new("Comparisons cannot be chained.").help(help));
            }
            Rule::compare => NodeKind::Compare(operator.comparison(), left, right),
            Rule::and => NodeKind::And(left, right),
            Rule::or => NodeKind::Or(left, right),
            Rule::is_in => NodeKind::In(left, right),
            Rule::not_in => NodeKind::Not(Box::new(self.node(NodeKind::In(left, right), span))),
            _ => NodeKind::Where(left, right),
        })
    }
}
