//! Lowers blocks and statements.

use super::Lowering;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::number::Arithmetic;
use crate::syntax::ast::{Block, Dose, Name, Node, NodeKind};
use crate::syntax::grammar::Rule;
use crate::syntax::keyword::Keyword;
use crate::syntax::tree::{Siblings, SyntaxNode};

impl Lowering {
    pub fn block(&mut self, block: SyntaxNode) -> Block {
        block.children().map(|statement| self.statement(statement)).collect()
    }

    pub fn statement(&mut self, node: SyntaxNode) -> Node {
        let (span, mut parts) = (node.span(), node.children());
        let kind = match node.rule() {
            Rule::plain => {
                let place = self.value(parts.required());
                let Some(sign) = parts.next() else { return place };
                let value = self.boxed(parts.required());
                NodeKind::Assign { place: Box::new(place), operator: assignment(sign.text()), value }
            }
            Rule::order if let Some(keyword) = Keyword::leading(node.text()) => {
                NodeKind::Order(keyword, self.values(parts))
            }
            Rule::local => NodeKind::Let(parts.required().name(), self.boxed(parts.skip_one().required())),
            Rule::conditional | Rule::if_line => {
                let kind = self.conditional(parts);
                return self.built(kind, span);
            }
            Rule::for_each => {
                let (name, items) = (parts.required().name(), self.boxed(parts.skip_one().required()));
                NodeKind::For { name, items, body: self.block(parts.required()) }
            }
            Rule::while_loop => {
                NodeKind::While { condition: self.boxed(parts.required()), body: self.block(parts.required()) }
            }
            Rule::apply => NodeKind::Apply {
                dose: Box::new(self.dose(parts.required())),
                to: self.clause(node, Rule::bearer),
                lasting: self.clause(node, Rule::lasting),
            },
            Rule::remove => NodeKind::Remove {
                doses: parts.filter(|part| part.rule() != Rule::loser).map(|dose| self.dose(dose)).collect(),
                from: self.clause(node, Rule::loser),
            },
            Rule::expect_refusal => NodeKind::ExpectRefusal {
                words: parts.optional(Rule::string).map(|words| self.boxed(words)),
                from: Box::new(self.statement(parts.required())),
            },
            // A broken `for` or `let` still makes its name, so that one mistake gives one message.
            Rule::broken_block => match (Keyword::leading(node.text()), parts.peek().and_then(name_made)) {
                (Some(Keyword::For), Some(name)) => {
                    NodeKind::For { name, items: self.boxed(parts.required()), body: self.block(parts.required()) }
                }
                _ => self.conditional(parts).unwrap_or(NodeKind::Broken),
            },
            Rule::broken_statement => match (Keyword::leading(node.text()), name_made(node)) {
                (Some(Keyword::Let), Some(name)) => NodeKind::Let(name, self.boxed(node)),
                _ => NodeKind::Broken,
            },
            _ => return self.value(node),
        };
        self.node(kind, span)
    }

    /// The value in a part of `statement` such as `to target`, if it has that part.
    fn clause(&mut self, statement: SyntaxNode, rule: Rule) -> Option<Box<Node>> {
        statement.child(rule).map(|clause| self.boxed(clause.children().required()))
    }

    fn conditional(&mut self, mut parts: Siblings) -> Fallible<NodeKind> {
        let condition = self.value(parts.required());
        parts.optional(Rule::then);
        let Some(arm) = parts.optional(Rule::arm) else { return self.one_line_if(condition, parts) };
        let (mut branches, mut otherwise) = (vec![(condition, self.block(arm))], None);
        while let Some(branch) = parts.optional(Rule::branch) {
            let mut parts = branch.children();
            let (head, body) = (parts.required(), self.block(parts.required()));
            match if head.rule().is_broken() { Some(head) } else { head.child(Rule::expression) } {
                _ if otherwise.is_some() => {
                    let mistake = Diagnostic::new("This `if` has already had its `else`.");
                    self.report(mistake.at(head.span()).help("The plain `else` must come last."));
                }
                Some(condition) => branches.push((self.value(condition), body)),
                None => otherwise = Some(body),
            }
        }
        Ok(NodeKind::If { branches, otherwise: otherwise.unwrap_or_default() })
    }

    fn one_line_if(&mut self, condition: Node, mut parts: Siblings) -> Fallible<NodeKind> {
        let mut next = || parts.next().map(|statement| self.statement(statement));
        Ok(match (next(), next()) {
            (None, _) => {
                return Err(Diagnostic::new("This `if` needs `then`, and what to do, on the same line.")
                    .at(condition.span)
                    .help("Or start it on a line of its own, and close it with `end`."));
            }
            (Some(then), Some(otherwise)) if !then.is_statement() && !otherwise.is_statement() => NodeKind::Either {
                condition: Box::new(condition),
                then: Box::new(then),
                otherwise: Box::new(otherwise),
            },
            (Some(then), otherwise) => {
                NodeKind::If { branches: vec![(condition, vec![then])], otherwise: otherwise.into_iter().collect() }
            }
        })
    }

    fn dose(&mut self, node: SyntaxNode) -> Dose {
        let mut parts = node.children();
        let first = parts.required().name();
        let (file, effect) = match parts.optional(Rule::name) {
            Some(second) => (Some(first), second.name()),
            None => (None, first),
        };
        Dose { file, effect, amount: self.values(parts).pop(), is_untimed: node.rule() == Rule::untimed }
    }
}

fn name_made(broken: SyntaxNode) -> Option<Name> {
    broken.descendants().filter(|node| node.rule() == Rule::loose_word).nth(1).map(SyntaxNode::name)
}

fn assignment(sign: &str) -> Option<Arithmetic> {
    match sign {
        "=" => None,
        "+=" => Some(Arithmetic::Add),
        "*=" | "×=" => Some(Arithmetic::Multiply),
        _ => Some(Arithmetic::Subtract),
    }
}
