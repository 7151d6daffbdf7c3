//! Resolves row text and text in quotes.

use super::Resolver;
use crate::program::tree::{Part, Text};
use crate::syntax::ast::{Node, NodeKind};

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
            NodeKind::Prose(prose) => Part::Prose(prose.as_str().into()),
            NodeKind::Verbatim => Part::Prose(self.source.slice(node.span).into()),
            NodeKind::Mention(mention)
                if let Some(link) = mention.link
                    && matches!(self.find_title(&mention.title), Ok(None)) =>
            {
                Part::Prose(self.source.words(link).into())
            }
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
}
