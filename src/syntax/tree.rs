//! The lossless tree: each rule of the grammar that matched, at the file's own offsets.
//!
//! Any text has one, however half-written. Prose, spacing, punctuation and most keywords have no nodes of their own:
//! they are what lies between a node's children.

use std::ops::Range;
use std::sync::Arc;

use super::grammar::Rule;
use crate::source::{self, Source, Span};

#[derive(Debug)]
pub struct Tree {
    pub source: Arc<Source>,
    /// Each node comes before those inside it. The first is the root, and covers the whole text.
    pub(super) nodes: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(Rust, packed)]
pub(super) struct Slot {
    pub rule: Rule,
    pub start: u32,
    pub end: u32,
    /// The index just past all that is inside it.
    pub after: u32,
}

#[derive(Clone, Copy)]
pub struct SyntaxNode<'a> {
    pub tree: &'a Tree,
    pub index: u32,
}

/// A run of nodes that stand side by side, without the comments among them.
#[derive(Clone)]
pub struct Siblings<'a> {
    tree: &'a Tree,
    indices: Range<u32>,
}

impl Tree {
    pub fn root(&self) -> SyntaxNode<'_> {
        SyntaxNode { tree: self, index: 0 }
    }

    pub fn siblings(&self, indices: Range<u32>) -> Siblings<'_> {
        Siblings { tree: self, indices }
    }
}

impl<'a> SyntaxNode<'a> {
    fn slot(self) -> Slot {
        self.tree.nodes[self.index as usize]
    }

    pub fn rule(self) -> Rule {
        self.slot().rule
    }

    pub fn range(self) -> Range<usize> {
        self.slot().start as usize..self.slot().end as usize
    }

    /// As it stands in the file.
    pub fn text(self) -> &'a str {
        &self.tree.source.text[self.range()]
    }

    /// Its place, without any space at its end.
    pub fn span(self) -> Span {
        self.tree.source.span_of(self.text().trim_end_matches(source::is_blank))
    }

    pub fn children(self) -> Siblings<'a> {
        self.tree.siblings(self.index + 1..self.slot().after)
    }

    /// Its first child that is a `rule`.
    pub fn child(self, rule: Rule) -> Option<SyntaxNode<'a>> {
        self.children().find(|child| child.rule() == rule)
    }

    /// All that is inside it, comments too, in the order of the text.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = SyntaxNode<'a>> + ExactSizeIterator {
        (self.index + 1..self.slot().after).map(move |index| SyntaxNode { index, ..self })
    }

    /// The innermost node here that has the byte at `offset`.
    pub fn leaf_at(self, offset: usize) -> SyntaxNode<'a> {
        self.descendants().rfind(|node| node.range().contains(&offset)).unwrap_or(self)
    }

    /// All that it is inside, nearest first. This looks back through the tree, so it is no way to walk it.
    pub fn ancestors(self) -> impl Iterator<Item = SyntaxNode<'a>> {
        let earlier = (0..self.index).rev().map(move |index| SyntaxNode { index, ..self });
        earlier.filter(move |node| node.slot().after > self.index)
    }
}

impl<'a> Siblings<'a> {
    /// The next, which the grammar guarantees.
    pub fn required(&mut self) -> SyntaxNode<'a> {
        let next = self.next();
        debug_assert!(next.is_some(), "the grammar gives no such node");
        next.unwrap_or(self.tree.root())
    }

    pub fn skip_one(&mut self) -> &mut Self {
        self.next();
        self
    }

    pub fn peek(&self) -> Option<SyntaxNode<'a>> {
        self.clone().next()
    }

    /// The next, if it is a `rule`.
    pub fn optional(&mut self, rule: Rule) -> Option<SyntaxNode<'a>> {
        self.peek().filter(|next| next.rule() == rule).and_then(|_| self.next())
    }

    /// Those that come before `node`.
    pub fn before(&self, node: SyntaxNode) -> Siblings<'a> {
        self.tree.siblings(self.indices.start..node.index)
    }

    /// Those that come after `node`.
    pub fn after(&self, node: SyntaxNode) -> Siblings<'a> {
        self.tree.siblings(node.slot().after..self.indices.end)
    }
}

impl<'a> Iterator for Siblings<'a> {
    type Item = SyntaxNode<'a>;

    fn next(&mut self) -> Option<SyntaxNode<'a>> {
        while !self.indices.is_empty() {
            let node = SyntaxNode { tree: self.tree, index: self.indices.start };
            self.indices.start = node.slot().after;
            if node.rule() != Rule::comment {
                return Some(node);
            }
        }
        None
    }
}

impl Rule {
    /// Whether it takes in what the sound rules could not.
    pub fn is_broken(self) -> bool {
        use Rule as R;
        matches!(self, R::broken_head | R::broken_effect_line | R::broken_statement | R::broken_end | R::broken_part)
    }

    pub fn is_declaration(self) -> bool {
        matches!(self, Rule::table | Rule::procedure | Rule::effect | Rule::text_block | Rule::setting)
    }

    /// Whether it runs to an `end`, unless it is an `if` on one line.
    pub fn is_block(self) -> bool {
        use Rule as R;
        matches!(self, R::table | R::procedure | R::effect | R::handler | R::conditional | R::for_each | R::while_loop)
            || matches!(self, R::text_block | R::broken_block)
    }
}
