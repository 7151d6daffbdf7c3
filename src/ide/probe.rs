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
        let (mut program, (start, text)) = (self.program.clone(), self.part_at(offset));
        let tree = self.parsed(&mut program, text);
        self.noted(program, tree, start, offset - start)
    }

    /// The last byte of `added`, with that typed at `offset` and all that is then open closed. What follows is left out.
    pub(super) fn probe_typing(&self, offset: usize, added: &str) -> Probe<'_> {
        let (mut program, (start, text)) = (self.program.clone(), self.part_at(offset));
        let typed = [&text[..offset - start], added].concat();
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

    /// Where the declaration at or before `offset` starts, and its text. A command is kept whole.
    fn part_at(&self, offset: usize) -> (usize, String) {
        /// One row can have a `let` or a bracket this many lines above the cursor.
        const NEAR: usize = 20;
        let earlier = self.tree.root().children().take_while(|node| node.range().start <= offset);
        let Some(part) = earlier.last().filter(|_| self.world.is_none()) else { return (0, self.text().to_owned()) };
        let rows = part.children().filter(|line| line.rule() == Rule::row).map(|row| row.range().start);
        let (above, below): (Vec<usize>, Vec<usize>) = rows.partition(|&start| start <= offset);
        let (start, end) = (part.range().start, below.get(NEAR).copied().unwrap_or(part.range().end));
        let mut text = self.text()[start..end.max(offset)].to_owned();
        // Empty lines stand for the far rows of a long table, so that the near ones keep their places.
        if let [first, .., last] = above[..above.len().saturating_sub(NEAR)] {
            text.replace_range(first - start..last - start, &"\n".repeat(last - first));
        }
        (start, text)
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
        let found = self.notes.references.iter().find(|it| node.range().contains(&it.name.range().start));
        found.map(|reference| reference.item)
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
