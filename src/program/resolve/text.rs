//! Resolves row text and text in quotes.

use ecow::EcoString;

use super::{Resolver, Within};
use crate::diagnostic::Diagnostic;
use crate::dice::Weights;
use crate::program::tree::{Expr, ExprKind, Part, Prose, Text, Weighting};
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
                if let Some(link) = mention.link.filter(|_| mention.pattern.is_none())
                    && matches!(self.find_title(&mention.title), Ok(None)) =>
            {
                Part::Prose(Prose::Own(self.source.words(link).into()))
            }
            NodeKind::BareMention => Part::Show(self.bare_mention(node.span)),
            &NodeKind::Literal(mark) => Part::Literal(mark),
            &NodeKind::Article { capital } => Part::Article { capital },
            NodeKind::ProseRoll(dice) => {
                Part::Roll { written: self.source.words(node.span).into(), dice: self.boxed(dice) }
            }
            NodeKind::Choice(options) => self.choice(options, node.span),
            NodeKind::Code(code) => match code.as_slice() {
                [only] if !only.is_statement() => Part::Show(self.expression(only)),
                _ => Part::Code(code.iter().map(|node| self.statement(node)).collect()),
            },
            _ => Part::Show(self.expression(node)),
        }
    }

    fn choice(&mut self, options: &[Node], span: Span) -> Part {
        let (mut texts, mut weights) = (Vec::new(), Vec::new());
        for (index, option) in options.iter().enumerate() {
            let words = match &option.kind {
                NodeKind::Weighted(words, weight) => {
                    weights.push((index, &**weight));
                    words
                }
                _ => option,
            };
            texts.push(self.scoped(|resolver| resolver.text(words)));
        }
        let weighting = self.weighting(weights.into_iter(), options.len(), ("option", "choice"), span);
        Part::Choice(texts.into(), span, weighting.map(Box::new))
    }

    /// The weights of `count` things, if any is `written`. `nouns` is what one is called, and what they all are.
    pub(super) fn weighting<'n>(
        &mut self,
        written: impl Iterator<Item = (usize, &'n Node)>,
        count: usize,
        (one, all): (&str, &str),
        place: Span,
    ) -> Option<Weighting> {
        let written: Vec<(usize, Expr)> = written.map(|(index, weight)| (index, self.expression(weight))).collect();
        let mut weights = (!written.is_empty()).then(|| vec![1.0; count])?;
        for (index, weight) in &written {
            let ExprKind::Number(number) = weight.kind else { return Some(Weighting::Varying(written)) };
            if number.is_negative() {
                let help = format!("To leave the {one} out, write `^0`.");
                self.mistakes.push(Diagnostic::new("A weight cannot be below 0.").at(weight.span).help(help));
            }
            weights[*index] = number.as_f64();
        }
        if weights.iter().all(|&weight| weight == 0.0) {
            let mistake = Diagnostic::new(format!("Every {one} of this {all} has a weight of 0."));
            self.mistakes.push(mistake.at(place).help("Give at least one a weight above 0."));
        }
        Some(Weighting::Fixed(Weights::running_totals(weights)))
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
