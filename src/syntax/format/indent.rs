//! Writes a file out a line at a time. A line is indented one step past the line that opened what it is inside.

use super::grid::{LaidOut, STEP};
use crate::source;
use crate::syntax::grammar::Rule;
use crate::syntax::keyword::Keyword;
use crate::syntax::tree::{SyntaxNode, Tree};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A block or a bracket that has started and not finished.
struct Open<'a> {
    node: SyntaxNode<'a>,
    /// That of the line on which it starts.
    indent: usize,
}

pub fn write(tree: &Tree, table_lines: impl Iterator<Item = LaidOut>) -> String {
    let (text, root) = (tree.source.text.as_str(), tree.root());
    let after_first_line = &text[source::first_line(text).len()..];
    let line_ending = ["\r\n", "\r"].into_iter().find(|ending| after_first_line.starts_with(ending)).unwrap_or("\n");
    let (mut openers, mut table_lines) = (root.descendants().filter(indents).peekable(), table_lines.peekable());
    let mut blocks = root.children().filter(|node| node.rule().is_block()).peekable();
    // The lines of a `text` block are its words, so they stay as they are.
    let lines_of = |block: SyntaxNode| {
        let mut lines = block.children().filter(|line| line.rule() == Rule::text_line).map(SyntaxNode::range);
        lines.next().map(|first| first.start..lines.last().map_or(first.end, |last| last.end))
    };
    let mut texts = root.children().filter(|node| node.rule() == Rule::text_block).filter_map(lines_of).peekable();
    let (mut out, mut open) = (String::with_capacity(text.len()), Vec::<Open>::new());
    let (mut wants_blank, mut is_carried_on) = (false, false);
    for whole in source::lines(text) {
        let (line, line_end) = (source::trim(whole), tree.source.span_of(whole).end as usize);
        while texts.next_if(|text| text.end < line_end).is_some() {}
        if texts.peek().is_some_and(|text| text.start <= line_end) {
            out.extend([whole.trim_end_matches(source::is_blank), line_ending]);
            continue;
        }
        if line.is_empty() {
            (wants_blank, is_carried_on) = (!out.is_empty(), false);
            continue;
        }
        if wants_blank {
            out += line_ending;
        }
        let indent = match table_lines.next_if(|laid_out| laid_out.start <= line_end) {
            Some(laid_out) => {
                out += &laid_out.text;
                laid_out.indent
            }
            None => {
                let indent = open.last().map_or(0, |innermost| innermost.indent_of(line, line_end));
                let is_in_brackets = open.last().is_some_and(|innermost| !innermost.node.rule().is_block());
                let hang = if is_carried_on && !is_in_brackets { 2 * STEP } else { 0 };
                out.extend([&" ".repeat(indent + hang), line]);
                indent + hang
            }
        };
        open.retain(|open| open.node.range().end > line_end);
        while let Some(node) = openers.next_if(|node| node.range().start < line_end) {
            open.extend((node.range().end > line_end).then_some(Open { node, indent }));
        }
        // Inside a `[ ]`, the spaces at the end of a line are part of the text.
        if open.last().is_some_and(|innermost| matches!(innermost.node.rule(), Rule::bracket | Rule::link_words)) {
            out += &whole[whole.trim_end_matches(source::is_blank).len()..];
        }
        out += line_ending;
        wants_blank = blocks.next_if(|block| block.range().end <= line_end).is_some();
        is_carried_on = line.ends_with('\\') && !line.starts_with('#');
    }
    out.insert_str(0, if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" });
    out
}

/// Whether the lines inside it are indented.
fn indents(node: &SyntaxNode) -> bool {
    match node.rule() {
        Rule::table | Rule::text_block => false,
        Rule::code | Rule::bracket | Rule::string | Rule::list | Rule::index | Rule::group => true,
        Rule::arguments | Rule::parameters | Rule::dose | Rule::die | Rule::modifier | Rule::link_words => true,
        rule => rule.is_block() && node.child(Rule::end).is_some(),
    }
}

impl Open<'_> {
    fn indent_of(&self, line: &str, line_end: usize) -> usize {
        let is_last = self.node.range().end <= line_end;
        let stands_outside = match (self.node.rule().is_block(), Keyword::leading(line)) {
            (true, keyword) => keyword == Some(Keyword::Else) || (is_last && keyword == Some(Keyword::End)),
            (false, _) => is_last && line.starts_with([')', ']', '}']),
        };
        if stands_outside { self.indent } else { self.indent + STEP }
    }
}
