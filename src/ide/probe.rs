//! Asks the grammar and the resolver about one place. Only the declaration that it is in is read again.

use std::ops::Range;
use std::sync::Arc;

use super::Analysis;
use crate::program::{Item, Notes, Program};
use crate::source::{Source, Span};
use crate::syntax::tree::{SyntaxNode, Tree};
use crate::syntax::{Rule, mending};

/// Stands for the rest of a name that is being typed. No keyword or dice end so.
pub const STAND_IN: &str = "_z";

/// What code may need after a name, besides its closing brackets.
const ENDINGS: [&str; 4] = ["", " by 0", " then 0 else 0", " else 0"];

pub struct Probe<'a> {
    pub analysis: &'a Analysis,
    /// With any bundled or installed file that a command has named.
    pub program: Arc<Program>,
    pub tree: Arc<Tree>,
    /// Where the tree's text starts in the whole.
    pub start: usize,
    /// The byte of the tree's text that is asked about.
    pub at: usize,
    pub notes: Notes,
}

impl Analysis {
    /// The byte at `offset`, in the text as it stands.
    pub(super) fn probe(&self, offset: usize) -> Probe<'_> {
        let (mut program, part) = (self.program.clone(), self.part_at(offset));
        let tree = self.parsed(&mut program, self.text()[part.clone()].to_owned());
        self.noted(program, tree, part.start, offset - part.start)
    }

    /// The last byte of `added`, with that typed at `offset` and all that is then open closed. What follows is left out.
    pub(super) fn probe_typing(&self, offset: usize, added: &str) -> Probe<'_> {
        let (mut program, start) = (self.program.clone(), self.part_at(offset).start);
        let typed = [&self.text()[start..offset], added].concat();
        let at = typed.len().saturating_sub(1);
        let is_sound = |tree: &Tree| {
            matches!(tree.root().leaf_at(at).rule(), Rule::name | Rule::word | Rule::title | Rule::quoted)
        };
        let mut closed = |ending: &&str| {
            let mut tree = self.parsed(&mut program, typed.clone() + ending);
            // The first bracket in a row can hide one that was opened on an earlier line.
            for _ in 0..2 {
                let Some(closers) = mending::closers(tree.root()).filter(|_| !is_sound(&tree)) else { break };
                tree = self.parsed(&mut program, tree.source.text.clone() + &closers);
            }
            tree
        };
        let plain = closed(&ENDINGS[0]);
        let is_broken = around(plain.root().leaf_at(at)).any(|node| node.rule().is_broken());
        let mended = is_broken.then(|| ENDINGS[1..].iter().map(closed).find(is_sound)).flatten();
        self.noted(program, mended.unwrap_or(plain), start, at)
    }

    /// The declaration at or before `offset`. A command is kept whole.
    fn part_at(&self, offset: usize) -> Range<usize> {
        let earlier = self.tree.root().children().take_while(|node| node.range().start <= offset);
        match earlier.last() {
            _ if self.world.is_some() => 0..self.text().len(),
            last => last.map_or(0..offset, |node| node.range().start..node.range().end.max(offset)),
        }
    }

    fn parsed(&self, program: &mut Arc<Program>, text: String) -> Tree {
        let source = Source::new(self.tree.source.id, "", text);
        if self.world.is_some() { program.command_tree(&source) } else { Tree::of_file(&source) }
    }

    fn noted(&self, mut program: Arc<Program>, tree: Tree, start: usize, at: usize) -> Probe<'_> {
        let tree = Arc::new(tree);
        let notes = self.at_prompt(|prompt| program.notes_at(&tree, prompt, at));
        Probe { analysis: self, program, tree, start, at, notes }
    }
}

impl Probe<'_> {
    pub fn node(&self) -> SyntaxNode<'_> {
        self.tree.root().leaf_at(self.at)
    }

    /// Where some of the tree's text is in the whole.
    pub fn in_whole(&self, span: Span) -> Range<usize> {
        self.start + span.start as usize..self.start + span.end as usize
    }

    /// The first thing that is named in `node`.
    pub fn item_in(&self, node: SyntaxNode) -> Option<Item> {
        let mut references = self.notes.references.iter();
        references
            .find(|reference| node.range().contains(&reference.name.range().start))
            .map(|reference| reference.item)
    }
}

/// `node`, and all that it is in.
pub fn around(node: SyntaxNode<'_>) -> impl Iterator<Item = SyntaxNode<'_>> {
    std::iter::once(node).chain(node.ancestors())
}

/// What comes just before `node`, in whatever holds them both. For arguments, that is the name of what they are for.
pub fn previous(node: SyntaxNode<'_>) -> Option<SyntaxNode<'_>> {
    node.ancestors().next()?.children().before(node).last()
}
