//! Lowers the tree to its typed view, noting the mistakes that the grammar lets through and carrying on.

mod declaration;
mod dice;
mod expression;
mod rows;
mod statement;
mod table;
mod text;

use std::sync::Arc;

use super::ast::{DeclarationKind, File, Name, Node, NodeKind, Phrase};
use super::grammar::{self, Rule};
use super::mistakes;
use super::tree::{SyntaxNode, Tree};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::source::{Source, Span};

/// Reads a `.tbl` file. Whatever could be read is there, beside the mistakes.
pub fn parse_file(source: &Arc<Source>) -> File {
    File::of(&Arc::new(Tree::of_file(source)))
}

/// Reads what was typed at the prompt as code and declarations.
pub fn parse_script(source: &Arc<Source>) -> File {
    File::of(&Arc::new(Tree::of_script(source, None))).with_rows_checked()
}

/// Reads a line as commands without brackets, if it could be that.
pub fn parse_words(source: &Arc<Source>) -> Option<Vec<Vec<Phrase>>> {
    const LONGEST: usize = 2000;
    let tree = (source.text.len() <= LONGEST).then(|| Tree::of_script(source, Some(Rule::worded)))?;
    let (mut lowering, mut follows_comma) = (Lowering { mistakes: Vec::new() }, false);
    let mut phrase = |node: SyntaxNode| {
        if node.rule() != Rule::phrase {
            follows_comma = true;
            return None;
        }
        let mut parts = node.children();
        let (label, value) = (parts.optional(Rule::word).map(SyntaxNode::name), parts.required());
        let value = match value.rule() {
            Rule::plain_word => Node::leaf(NodeKind::Name(value.name()), value.span()),
            _ => lowering.value(value),
        };
        Some(Phrase { label, value, span: node.span(), follows_comma: std::mem::take(&mut follows_comma) })
    };
    let nodes = tree.root().children().take_while(|node| node.rule() == Rule::phrases);
    let commands: Vec<Vec<Phrase>> =
        limits::with_stack(|| nodes.map(|command| command.children().filter_map(&mut phrase).collect()).collect());
    let count = commands.iter().map(Vec::len).sum();
    ((2..=limits::PARAMETERS).contains(&count) && lowering.mistakes.is_empty()).then_some(commands)
}

impl File {
    pub fn of(tree: &Arc<Tree>) -> File {
        grammar::with_stack_for(&tree.source.text, || {
            let (mistakes, unfinished) = mistakes::find(tree);
            let mut lowering = Lowering { mistakes };
            let file = lowering.file(tree);
            File { mistakes: lowering.mistakes, unfinished, ..file }
        })
    }

    /// With the mistakes in its tables' cells too, for a caller that will not lower the rows itself.
    pub fn with_rows_checked(mut self) -> File {
        for declaration in &self.declarations {
            let DeclarationKind::Table(table) = &declaration.kind else { continue };
            let check = |row| _ = table.rows.lower(row, &mut Vec::new(), &mut self.mistakes);
            limits::with_stack(|| (0..table.rows.len()).for_each(check));
        }
        self
    }
}

/// Its methods are spread over this module's children, by topic.
struct Lowering {
    mistakes: Vec<Diagnostic>,
}

impl Lowering {
    fn report(&mut self, mistake: Diagnostic) {
        self.mistakes.extend((self.mistakes.len() < limits::MISTAKES).then_some(mistake));
    }

    fn attempt<T>(&mut self, result: Fallible<T>) -> Option<T> {
        result.map_err(|mistake| self.report(mistake)).ok()
    }

    /// A broken node stands in for one that is past the limit on nesting.
    fn node(&mut self, kind: NodeKind, span: Span) -> Node {
        let (node, mut height) = (Node::leaf(kind, span), 0);
        node.for_each_child(&mut |child| height = height.max(child.height + 1));
        if height as usize > limits::NESTING {
            self.built(Err(limits::too_nested()), span)
        } else {
            Node { height, ..node }
        }
    }

    /// A broken node stands in for a mistake.
    fn built(&mut self, kind: Fallible<NodeKind>, span: Span) -> Node {
        let kind = self.attempt(kind.map_err(|mistake| mistake.at(span)));
        self.node(kind.unwrap_or(NodeKind::Broken), span)
    }
}

impl SyntaxNode<'_> {
    fn name(self) -> Name {
        Name::of(self.text(), &self.tree.source)
    }
}
