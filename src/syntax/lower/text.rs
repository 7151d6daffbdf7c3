//! Lowers row text, text in quotes and what is inside square brackets.

use super::Lowering;
use crate::diagnostic::Diagnostic;
use crate::formatting;
use crate::source::{self, Source, Span};
use crate::syntax::ast::{Mention, Node, NodeKind};
use crate::syntax::grammar::{QUOTES, Rule};
use crate::syntax::row::Stretch;
use crate::syntax::tree::SyntaxNode;

/// The parts of a text so far.
pub struct Pieces<'a> {
    source: &'a Source,
    pub nodes: Vec<Node>,
    open_parentheses: usize,
}

impl<'a> Pieces<'a> {
    pub fn new(source: &'a Source) -> Pieces<'a> {
        Pieces { source, nodes: Vec::with_capacity(8), open_parentheses: 0 }
    }

    pub fn push_space(&mut self, span: Span) {
        if !self.last_prose().ends_with([' ', '\n']) {
            self.push_prose(" ", span);
        }
    }

    /// Adds `words`, which are what `span` stands for.
    fn push_prose(&mut self, words: &str, span: Span) {
        let is_verbatim = std::ptr::eq(words, self.source.slice(span));
        match self.nodes.last_mut() {
            _ if words.is_empty() => {}
            Some(Node { kind: NodeKind::Prose(prose), .. }) => prose.push_str(words),
            Some(Node { kind: NodeKind::Verbatim, span: last, .. }) if is_verbatim && last.end == span.start => {
                last.end = span.end;
            }
            Some(Node { kind: kind @ NodeKind::Verbatim, span: last, .. }) => {
                *kind = NodeKind::Prose([self.source.slice(*last), words].concat());
            }
            _ if is_verbatim => self.nodes.push(Node::leaf(NodeKind::Verbatim, span)),
            _ => self.nodes.push(Node::leaf(NodeKind::Prose(words.to_owned()), span)),
        }
    }

    /// Adds `words` so that nothing in them can be taken for formatting.
    fn push_escaped(&mut self, words: &str, span: Span) {
        for piece in words.split_inclusive(formatting::MARKS) {
            let mark = piece.chars().next_back().filter(|last| formatting::MARKS.contains(last));
            self.push_prose(piece.trim_end_matches(formatting::MARKS), span);
            self.nodes.extend(mark.map(|mark| Node::leaf(NodeKind::Literal(mark), span)));
        }
    }

    /// Adds prose as it was written, where a line break and the space after it are one space.
    fn push_written(&mut self, written: &str) {
        let (span, words) = (self.source.span_of(written), source::evened(written));
        let mut has_breaks = false;
        for at in memchr::memchr3_iter(b'(', b')', b'\n', words.as_bytes()) {
            match words.as_bytes()[at] {
                b'(' => self.open_parentheses += 1,
                b')' => self.open_parentheses = self.open_parentheses.saturating_sub(1),
                _ => has_breaks = true,
            }
        }
        let Some((first, rest)) = has_breaks.then(|| words.split_once('\n')).flatten() else {
            return self.push_prose(&words, span);
        };
        self.push_prose(first, span);
        for line in rest.split('\n') {
            self.push_space(span);
            self.push_prose(line.trim_start(), span);
        }
    }

    fn last_prose(&self) -> &str {
        match self.nodes.last() {
            Some(Node { kind: NodeKind::Prose(prose), .. }) => prose,
            Some(Node { kind: NodeKind::Verbatim, span, .. }) => self.source.slice(*span),
            _ => "",
        }
    }

    /// Whether dice here are talked about, as in "(d6 uses)" or "roll a d30", and not rolled.
    fn only_names_dice(&self) -> bool {
        let last_word = self.last_prose().strip_suffix(' ').and_then(|words| words.trim_end().rsplit(' ').next());
        let is_article = |word: &str| ["a", "an", "the"].iter().any(|article| article.eq_ignore_ascii_case(word));
        let is_end_of_word = matches!(self.nodes[..], [.., Node { kind: NodeKind::Literal(_), .. }, _])
            && !self.last_prose().trim_end().contains(' ');
        self.open_parentheses > 0 || last_word.is_some_and(is_article) && !is_end_of_word
    }

    fn trim(&mut self) {
        let (source, last) = (self.source, self.nodes.len().saturating_sub(1));
        let mut trim = |index: usize, trimmed: fn(&str) -> &str| match self.nodes.get_mut(index) {
            Some(Node { kind: NodeKind::Prose(prose), .. }) => *prose = trimmed(prose).to_owned(),
            Some(Node { kind: NodeKind::Verbatim, span, .. }) => *span = source.span_of(trimmed(source.slice(*span))),
            _ => {}
        };
        trim(0, |words| words.trim_start_matches([' ', '\t']));
        trim(last, |words| words.trim_end_matches([' ', '\t']));
    }
}

impl Lowering {
    pub fn text(&mut self, node: SyntaxNode) -> NodeKind {
        let (mut stretch, mut pieces) = (node.stretch(), Pieces::new(&node.tree.source));
        if node.rule() == Rule::string {
            let inside = stretch.text.strip_prefix(QUOTES).and_then(|text| text.strip_suffix(QUOTES));
            stretch.text = inside.unwrap_or(stretch.text);
        }
        self.gather(stretch, &mut pieces);
        if node.rule() == Rule::line_of_text {
            pieces.trim();
        }
        NodeKind::Text(pieces.nodes)
    }

    /// The lines of a `text` block, without the indentation that they share or the blank ones at either end.
    pub fn text_block(&mut self, block: SyntaxNode) -> Node {
        let (source, is_filled) = (&block.tree.source, |line: &SyntaxNode| !source::trim(line.text()).is_empty());
        let lines = block.children().filter(|line| line.rule() == Rule::text_line);
        let mut lines: Vec<_> = lines.skip_while(|line| !is_filled(line)).collect();
        while lines.pop_if(|line| !is_filled(line)).is_some() {}
        let indent = |line: &SyntaxNode| line.text().chars().take_while(|mark| source::is_blank(*mark)).count();
        let (shared, mut pieces) = (lines.iter().filter(|line| is_filled(line)).map(indent).min(), Pieces::new(source));
        for (index, line) in lines.iter().enumerate() {
            pieces.push_prose(if index > 0 { "\n" } else { "" }, line.span());
            pieces.open_parentheses = 0;
            let deeper = if is_filled(line) { indent(line) - shared.unwrap_or(0) } else { 0 };
            pieces.push_prose(&" ".repeat(deeper), line.span());
            self.gather(Stretch { text: source::trim(line.text()), nodes: line.children() }, &mut pieces);
        }
        let Some((first, last)) = lines.first().zip(lines.last()) else {
            let mistake = Diagnostic::new("This text has no words.").help("Write them above the `end`.");
            let kind = if block.child(Rule::end).is_some() { Err(mistake) } else { Ok(NodeKind::Broken) };
            return self.built(kind, block.children().required().span());
        };
        self.node(NodeKind::Text(pieces.nodes), first.span().to(last.span()))
    }

    /// Adds `stretch` to `pieces`. A node that means nothing in text, such as the key of a row in a list, is prose.
    pub fn gather(&mut self, stretch: Stretch, pieces: &mut Pieces) {
        let mut done = 0;
        for node in stretch.nodes.clone() {
            let node = if node.rule() == Rule::weight { node.children().required() } else { node };
            let (start, written) = (stretch.offset_of(node), node.text());
            pieces.push_written(stretch.text.get(done..start).unwrap_or_default());
            let (span, after) = (node.span(), stretch.text.get(start + written.len()..).unwrap_or_default());
            done = start + written.len();
            match node.rule() {
                Rule::escape if written.len() > 1 && written.ends_with(source::is_blank) => {
                    done += after.len() - after.trim_start_matches(source::is_blank).len();
                    pieces.push_space(span);
                }
                Rule::escape => pieces.push_escaped(unescape(written), span),
                Rule::kept => pieces.push_escaped(&source::evened(written.trim_matches('`')), span),
                Rule::link_words => {
                    let words = node.children().required();
                    pieces.push_prose("[", span);
                    self.gather(words.stretch(), pieces);
                    pieces.push_prose("]", span);
                }
                Rule::article => {
                    pieces.nodes.push(Node::leaf(NodeKind::Article { capital: written.starts_with('A') }, span));
                }
                Rule::bracket
                    if let Some(title) = node.descendants().next_back()
                        && title.index == node.index + 2
                        && title.rule() == Rule::title =>
                {
                    pieces.nodes.push(Node::leaf(NodeKind::BareMention, title.span()));
                }
                Rule::code | Rule::bracket | Rule::broken_part => pieces.nodes.push(self.value(node)),
                Rule::prose_roll if !pieces.only_names_dice() => {
                    let roll = NodeKind::ProseRoll(Box::new(self.value(node)));
                    pieces.nodes.push(self.node(roll, span));
                    // A unit stands apart from the total, but the `k` of thousands does not.
                    let has_unit = after.chars().take(2).filter(|letter| letter.is_alphabetic()).count() == 2;
                    pieces.push_prose(if has_unit { " " } else { "" }, span);
                }
                _ => done = start,
            }
        }
        pieces.push_written(stretch.text.get(done..).unwrap_or_default());
    }

    pub fn code(&mut self, node: SyntaxNode) -> NodeKind {
        let ranges = node.descendants().filter(|inner| inner.rule() == Rule::expression);
        ranges.filter_map(|expression| range_for_dice(expression, node)).for_each(|mistake| self.report(mistake));
        NodeKind::Code(self.block(node))
    }

    pub fn choice(&mut self, node: SyntaxNode) -> NodeKind {
        // `[big |]dog` needs its space, and `[red | green]` does not want them.
        let written = source::evened(node.text());
        let is_padded = written.contains(" | ") || written.contains('\n');
        let option = |option: SyntaxNode| {
            let (mut words, mut pieces) = (option.stretch(), Pieces::new(&node.tree.source));
            // In `m^2` it is no weight.
            let weight =
                words.trailing(Rule::weight).filter(|weight| weight.follows_space() || words.offset_of(*weight) == 0);
            if let Some(weight) = weight {
                let before = &words.text[..words.offset_of(weight)];
                words = Stretch {
                    text: before.strip_suffix(source::is_blank).unwrap_or(before),
                    nodes: words.nodes.before(weight),
                };
            }
            self.gather(words, &mut pieces);
            if is_padded {
                pieces.trim();
            }
            let text = self.node(NodeKind::Text(pieces.nodes), option.span());
            let Some(weight) = weight.map(|weight| Box::new(self.weight(weight))) else { return text };
            self.node(NodeKind::Weighted(Box::new(text), weight), option.span())
        };
        NodeKind::Choice(node.children().filter(|child| child.rule() == Rule::text).map(option).collect())
    }

    pub fn mention(&mut self, node: SyntaxNode) -> NodeKind {
        let mut parts = node.children();
        let count = parts.optional(Rule::count).map(|count| self.value(count));
        let unique = parts.optional(Rule::how).is_some_and(|how| how.text().ends_with(['e', 'E']));
        let title = parts.required();
        let pattern = (title.rule() == Rule::pattern).then(|| self.value(title));
        let mut mention = Mention { count, unique, pattern, ..Mention::of(title.name()) };
        for part in parts {
            match part.rule() {
                Rule::arguments => mention.arguments = self.arguments(part),
                Rule::word => mention.column = Some(part.name()),
                Rule::bonus => mention.bonus = Some(self.value(part)),
                _ => mention.condition = Some(self.value(part.children().required())),
            }
        }
        NodeKind::Mention(Box::new(mention))
    }
}

/// What a backslash and the character after it stand for.
fn unescape(written: &str) -> &str {
    match written.strip_prefix('\\') {
        Some("n") => "\n",
        Some("") | None => written,
        Some(character) => character,
    }
}

/// The mistake, if an expression in `braces` starts as `1-6` does. Other generators roll that, and here it would be -5.
fn range_for_dice(expression: SyntaxNode, braces: SyntaxNode) -> Option<Diagnostic> {
    let mut parts = expression.children();
    let (from, _, to) = (parts.optional(Rule::number)?, parts.optional(Rule::subtract)?, parts.optional(Rule::number)?);
    let (span, source) = (from.span().to(to.span()), &braces.tree.source);
    let is_alone = source::trim(braces.text().trim_matches(['{', '}'])) == source.slice(span);
    let (from, to) = (from.text().parse::<u32>().ok()?, to.text().parse::<u32>().ok()?);
    (from < to && (is_alone || !source.slice(span).contains(source::is_blank))).then(|| {
        let dice = match (from, to.checked_div(from)) {
            (0, _) => format!("d{} - 1", u64::from(to) + 1),
            (1, _) if matches!(to, 66 | 666) => format!("d({to})"),
            (1, _) => format!("d{to}"),
            (_, Some(sides @ (4 | 6 | 8 | 10 | 12 | 20))) if to % from == 0 && from < 10 => format!("{from}d{sides}"),
            _ => format!("d{} + {}", to - from + 1, from - 1),
        };
        let written = if is_alone {
            format!("{{{dice}}}")
        } else if dice.contains(' ') {
            format!("({dice})")
        } else {
            dice
        };
        Diagnostic::new(format!("This takes {to} away from {from}. It does not roll a number between them."))
            .at(span)
            .help(format!("To roll from {from} to {to}, write `{written}`."))
    })
}
