//! Resolves row text and text in quotes.

use ecow::EcoString;

use super::{Resolver, Within};
use crate::program::tree::{Expr, ExprKind, Part, Prose, Text};
use crate::source::Span;
use crate::syntax::ast::{Mention, Name, Node, NodeKind};

impl Resolver<'_> {
    pub(super) fn text(&mut self, node: &Node) -> Text {
        // Text may make locals of its own, so no part of it can be worked out ahead for a `where`.
        let outer = (std::mem::replace(&mut self.in_text, true), self.filter.take());
        let text = match &node.kind {
            NodeKind::Text(parts) => parts.iter().map(|part| self.part(part)).collect(),
            _ => vec![self.part(node)],
        };
        (self.in_text, self.filter) = outer;
        text
    }

    fn part(&mut self, node: &Node) -> Part {
        match &node.kind {
            NodeKind::Prose(prose) => Part::Prose(Prose::Own(prose.into())),
            NodeKind::Verbatim => Part::Prose(match self.source.slice(node.span) {
                words if words.len() <= EcoString::INLINE_LIMIT => Prose::Own(words.into()),
                _ => Prose::Excerpt(self.source.clone(), node.span),
            }),
            NodeKind::Mention(mention)
                if let Some(link) = mention.link
                    && matches!(self.find_title(&mention.title), Ok(None)) =>
            {
                Part::Prose(Prose::Own(self.source.words(link).into()))
            }
            NodeKind::BareMention => Part::Show(self.bare_mention(node.span)),
            &NodeKind::Article { capital } => Part::Article { capital },
            NodeKind::ProseRoll(dice) => {
                Part::Roll { written: self.source.words(node.span).into(), dice: self.boxed(dice) }
            }
            NodeKind::Choice(options) => Part::Choice(
                options.iter().map(|option| self.scoped(|resolver| resolver.text(option))).collect(),
                node.span,
            ),
            NodeKind::Code(code) => match code.as_slice() {
                [only] if !only.is_statement() => Part::Show(self.expression(only)),
                _ => Part::Code(code.iter().map(|node| self.statement(node)).collect()),
            },
            _ => Part::Show(self.expression(node)),
        }
    }

    /// A big table names the same few others over and over, so its rows share those calls.
    fn bare_mention(&mut self, title: Span) -> Expr {
        let written = self.source.slice(title);
        if let Some(call) = self.shared_calls.get(written) {
            return Expr::new(ExprKind::Call(call.clone()), title);
        }
        let mention = Mention::of(Name::of(written, self.source));
        let value = self.expression(&Node::leaf(NodeKind::Mention(Box::new(mention)), title));
        if let (ExprKind::Call(call), Within::Row(_), None) = (&value.kind, self.within, &self.notes)
            && value.is_bare_call
        {
            self.shared_calls.insert(written, call.clone());
        }
        value
    }
}
