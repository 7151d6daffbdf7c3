//! What would make half-written text sound.

use super::{failure, read_again_as};
use crate::source::{self, Span};
use crate::syntax::grammar::Rule;
use crate::syntax::tree::SyntaxNode;

/// What closes all that is open from the last bracket in `root` that nothing matches.
pub fn closers(root: SyntaxNode) -> Option<String> {
    /// Each costs a reading of the rest, and nobody types further in than this.
    const MOST: usize = 12;
    let bracket = root.descendants().rfind(|node| node.rule() == Rule::unmatched)?;
    let is_in_prose = bracket.ancestors().next()?.rule() == Rule::broken_part;
    let (rest, mut closers) = (&root.text()[bracket.range().start..], String::new());
    while closers.len() < MOST && !rest.starts_with([')', ']', '}']) {
        let text = [rest, &closers].concat();
        let Some(innermost) = failure(if is_in_prose { Rule::closed_prose } else { Rule::closed_code }, &text) else {
            return Some(closers);
        };
        closers.push(match text[innermost.offset..].chars().next()? {
            '(' => ')',
            '[' => ']',
            '{' => '}',
            _ => '"',
        });
    }
    None
}

/// Whether the `broken` node could go on with `word`, if it were cut at `offset`.
pub fn takes(broken: SyntaxNode, offset: usize, word: &str) -> bool {
    let before = broken.tree.source.text.get(broken.range().start..offset).unwrap_or_default();
    let reads_past = |rule, next: &str| {
        let text = [before, word, next].concat();
        failure(rule, &text).is_none_or(|failure| failure.offset > before.len() + word.len())
    };
    read_again_as(broken.rule()).is_some_and(|rule| [" x", " \"x\"", " to 1"].iter().any(|next| reads_past(rule, next)))
}

/// Where to add what, for the `end` that is missed at `place` and is most likely that of `block`.
pub(super) fn missing_ends(place: SyntaxNode, block: SyntaxNode) -> (Span, String) {
    let source = &*place.tree.source;
    let at = |offset| Span::new(source.id, offset..offset);
    if place.ancestors().any(|node| node.rule() == Rule::code) {
        return (at(place.range().start), "; end".to_owned());
    }
    // The `end` goes after the last line of code, and so above the help for whatever comes next.
    let stop = block.child(Rule::end).unwrap_or(place);
    let is_code = |node: &SyntaxNode| {
        node.range().end <= stop.range().start
            && !node.rule().is_block()
            && !matches!(
                node.rule(),
                Rule::comment | Rule::block | Rule::arm | Rule::branch | Rule::missing_end | Rule::cut_short
            )
    };
    let last = block.descendants().filter(is_code).map(|node| node.span().end).max().unwrap_or_default() as usize;
    let line = |block: SyntaxNode| {
        let lead = source::lines(&source.text[..block.range().start]).last().unwrap_or_default();
        [source.line_break(), &lead[..lead.len() - lead.trim_start().len()], "end"].concat()
    };
    let open = stop.ancestors().filter(|node| node.rule().is_block());
    let ends = if stop.index == place.index { open.map(line).collect() } else { line(block) };
    (at(last + source::first_line(&source.text[last..]).len()), ends)
}
