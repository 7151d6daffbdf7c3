//! Views of a table's lines, cut at their keys and bars.

use super::grammar::Rule;
use super::tree::{Siblings, SyntaxNode};
use crate::source;

/// Some text, and the nodes in it.
#[derive(Clone)]
pub struct Stretch<'a> {
    pub text: &'a str,
    pub nodes: Siblings<'a>,
}

/// A row's first line, a line that carries it on, or the headings.
pub struct Line<'a> {
    pub node: SyntaxNode<'a>,
    /// All but its key, its bullet and any weight that has been taken off.
    pub words: Stretch<'a>,
}

impl<'a> SyntaxNode<'a> {
    /// What this line starts with that reads as a key.
    pub fn key(self) -> Option<SyntaxNode<'a>> {
        self.children().take(2).find(|child| child.rule() == Rule::key)
    }

    pub fn follows_space(self) -> bool {
        self.tree.source.text[..self.range().start].ends_with(source::is_blank)
    }

    pub fn stretch(self) -> Stretch<'a> {
        Stretch { text: self.text(), nodes: self.children() }
    }
}

impl<'a> Stretch<'a> {
    /// What stands before one of its nodes, trimmed.
    pub fn before(&self, node: SyntaxNode) -> Stretch<'a> {
        Stretch { text: source::trim(&self.text[..self.offset_of(node)]), nodes: self.nodes.before(node) }
    }

    /// What stands after one of its nodes, trimmed.
    pub fn after(&self, node: SyntaxNode) -> Stretch<'a> {
        let text = self.text.get(self.offset_of(node) + node.range().len()..).unwrap_or(&self.text[self.text.len()..]);
        Stretch { text: source::trim(text), nodes: self.nodes.after(node) }
    }

    /// Cuts it at all its bars but the first `kept_whole`.
    pub fn split(self, kept_whole: usize) -> impl Iterator<Item = Stretch<'a>> {
        let whole = self.clone();
        let is_bar = move |node: &SyntaxNode| node.rule() == Rule::bar && whole.offset_of(*node) < whole.text.len();
        let bars = self.nodes.clone().filter(is_bar);
        let (mut bars, mut rest) = (bars.skip(kept_whole), Some(self));
        std::iter::from_fn(move || {
            let cell = rest.take()?;
            let Some(bar) = bars.next() else { return Some(cell) };
            rest = Some(cell.after(bar));
            Some(cell.before(bar))
        })
    }

    pub fn offset_of(&self, node: SyntaxNode) -> usize {
        node.text().as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// Its first node, if that is a `rule` and nothing stands before it.
    pub fn leading(&self, rule: Rule) -> Option<SyntaxNode<'a>> {
        self.nodes.peek().filter(|&first| first.rule() == rule && self.offset_of(first) == 0)
    }

    /// Its last node, if that is a `rule` and nothing stands after it.
    pub fn trailing(&self, rule: Rule) -> Option<SyntaxNode<'a>> {
        self.nodes.clone().last().filter(|&last| last.rule() == rule && self.after(last).text.is_empty())
    }
}

impl<'a> Line<'a> {
    pub fn of(node: SyntaxNode<'a>, is_numbered: bool) -> Line<'a> {
        let whole = Stretch { text: source::trim(node.text()), nodes: node.children() };
        let key = node.key().filter(|_| is_numbered);
        let words = key.map_or(whole.clone(), |key| whole.after(key));
        let bullet = words.leading(Rule::bullet).filter(|_| key.is_some() || !is_numbered);
        Line { node, words: bullet.map_or(words.clone(), |bullet| words.after(bullet)) }
    }

    pub fn has_outer_bars(&self) -> bool {
        self.node.text().starts_with('|')
    }

    pub fn weight(&self) -> Option<SyntaxNode<'a>> {
        self.words.trailing(Rule::weight)
    }

    /// There is at least one. The outer bars of a Markdown table part nothing, and nor does one after the key.
    pub fn cells(&self) -> impl Iterator<Item = Stretch<'a>> + use<'a> {
        let words = self.words.leading(Rule::bar).map_or(self.words.clone(), |bar| self.words.after(bar));
        let last_bar = self.has_outer_bars().then(|| words.trailing(Rule::bar)).flatten();
        last_bar.map_or(words.clone(), |bar| words.before(bar)).split(0)
    }
}
