//! Reads the little Markdown that a result may hold: `**bold**`, `*italic*`, links, `## headings` and `- items`.
//!
//! It is stricter than CommonMark, since tables are full of stars that multiply or point to a footnote. All that it
//! gives are places in the text, so whoever shows the words still treats them as words.

use std::ops::Range;

use serde::Serialize;

/// The characters that take part in formatting, unless they were escaped.
pub const MARKS: [char; 6] = ['*', '#', '-', '[', ']', '`'];

/// Items that are indented further than this go no deeper.
const DEEPEST: usize = 8;
/// The bytes at the start of a line that are searched for markers, each of which takes far more memory than it fills.
const SEARCHED: usize = 1 << 20;

#[derive(Debug)]
pub struct Line {
    pub kind: LineKind,
    /// What follows the mark of a heading or an item.
    pub body: Range<usize>,
    /// The words of the body. Whatever lies between them is a marker.
    pub runs: Vec<Run>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
pub enum LineKind {
    Plain,
    /// From 2 to 6.
    Heading {
        level: usize,
    },
    /// From 0, and never more than one deeper than the line before.
    Item {
        depth: usize,
    },
}

/// Words that all look alike.
#[derive(Clone, Debug)]
pub struct Run {
    pub range: Range<usize>,
    pub is_bold: bool,
    pub is_italic: bool,
    /// Where the address is, if these are words of a link. It is always http or https.
    pub link: Option<Range<usize>>,
}

impl Line {
    /// The runs in order, with those of one link together.
    pub fn by_link(&self) -> impl Iterator<Item = (Option<Range<usize>>, &[Run])> {
        self.runs.chunk_by(|one, next| one.link == next.link).map(|runs| (runs[0].link.clone(), runs))
    }
}

impl Run {
    /// The same words, parted at each of `cuts`, which are ascending.
    pub fn cut(&self, cuts: &[usize]) -> impl Iterator<Item = Run> {
        let Range { mut start, end } = self.range;
        let inside = cuts[cuts.partition_point(|&cut| cut <= start)..].iter().take_while(move |&&cut| cut < end);
        let up_to = move |cut| Run { range: std::mem::replace(&mut start, cut)..cut, ..self.clone() };
        inside.copied().chain([end]).map(up_to).filter(|run| !run.range.is_empty())
    }
}

/// The lines of `text`. Nothing in the `literal` stretches is a marker.
pub fn read(text: &str, literal: impl IntoIterator<Item = Range<usize>>) -> impl Iterator<Item = Line> {
    let mut masked = text.to_owned();
    for range in literal.into_iter().filter(|range| text.get(range.clone()).is_some()) {
        masked.replace_range(range.clone(), &"\0".repeat(range.len()));
    }
    let (mut start, mut indents) = (0, Vec::new());
    let line = move |written: &str| {
        let end = start + written.len();
        let (kind, body) = opening(&masked[start..end], &mut indents);
        let body = end - body.len()..end;
        start = end + 1;
        Line { kind, runs: runs(&masked, body.clone()), body }
    };
    text.split('\n').map(line)
}

/// What a line is, and its body. `indents` are those of the items that it may lie under.
fn opening<'t>(line: &'t str, indents: &mut Vec<usize>) -> (LineKind, &'t str) {
    let words = line.trim_start_matches([' ', '\t']);
    let (mark, body) = words.split_once(' ').map_or(("", ""), |(mark, body)| (mark, body.trim_start()));
    if mark == "-" && !body.is_empty() {
        let indent = line.len() - words.len();
        indents.truncate(indents.partition_point(|&outer| outer < indent).min(DEEPEST));
        indents.push(indent);
        return (LineKind::Item { depth: indents.len() - 1 }, body);
    }
    indents.clear();
    match (2..=6).contains(&mark.len()) && mark.bytes().all(|byte| byte == b'#') && !body.is_empty() {
        true => (LineKind::Heading { level: mark.len() }, body),
        false => (LineKind::Plain, line),
    }
}

/// What starts or stops at a marker.
enum Change {
    Bold(isize),
    Italic(isize),
    Link(Option<Range<usize>>),
}

fn runs(text: &str, body: Range<usize>) -> Vec<Run> {
    let (mut runs, mut start, mut bold, mut italic, mut link) = (Vec::new(), body.start, 0, 0, None);
    let searched = body.start..text.floor_char_boundary(body.end.min(body.start + SEARCHED));
    for (marker, change) in markers(text, searched).into_iter().chain([(body.end..body.end, Change::Link(None))]) {
        if start < marker.start {
            runs.push(Run { range: start..marker.start, is_bold: bold > 0, is_italic: italic > 0, link: link.clone() });
        }
        start = marker.end;
        match change {
            Change::Bold(by) => bold += by,
            Change::Italic(by) => italic += by,
            Change::Link(address) => link = address,
        }
    }
    runs
}

/// The markers that have found their partners, in order.
fn markers(text: &str, body: Range<usize>) -> Vec<(Range<usize>, Change)> {
    let (mut found, mut at) = (Vec::new(), body.start);
    // The markers that still wait: single stars, double stars and square brackets.
    let (mut stars, mut brackets): ([Vec<Range<usize>>; 2], _) = Default::default();
    while let Some(start) = text[at..body.end].find(['*', '[', ']', '`']).map(|offset| at + offset) {
        let rest = &text[start + 1..body.end];
        at = start + 1;
        match text.as_bytes()[start] {
            b'`' => at += rest.find('`').map_or(0, |end| end + 1),
            b'[' => Vec::push(&mut brackets, start),
            b']' => {
                if let Some((opener, address)) = brackets.pop().filter(|opener| opener + 1 < start).zip(address(rest)) {
                    at += address.len() + 2;
                    found.extend([
                        (opener..opener + 1, Change::Link(Some(start + 2..at - 1))),
                        (start..at, Change::Link(None)),
                    ]);
                    brackets.clear();
                }
            }
            _ => {
                at = body.end - rest.trim_start_matches('*').len();
                let (before, after) = (text[body.start..start].chars().next_back(), text[at..body.end].chars().next());
                for marker in (start..at).step_by(2).map(|first| first..at.min(first + 2)) {
                    let (is_double, waiting) = (marker.len() == 2, &mut stars[marker.len() - 1]);
                    let change = if is_double { Change::Bold } else { Change::Italic };
                    match waiting.pop_if(|opener| opener.end < start && closes(before, after, is_double)) {
                        Some(opener) => found.extend([(opener, change(1)), (marker, change(-1))]),
                        None => waiting.extend(opens(before, after).then_some(marker)),
                    }
                }
            }
        }
    }
    found.sort_unstable_by_key(|(marker, _)| marker.start);
    found
}

/// Scripts that have no capitals often have no spaces either, so their letters do not count.
fn is_in_word(letter: char) -> bool {
    letter.is_lowercase() || letter.is_uppercase() || letter.is_numeric()
}

/// Whether stars between these two can start something. They cannot in `2*3`, `(d6)*10`, `"*"` or `*, `.
fn opens(before: Option<char>, after: Option<char>) -> bool {
    before.is_none_or(|before| !is_in_word(before) && !")]}>%.".contains(before))
        && after.is_some_and(|after| !after.is_whitespace() && !",;:)".contains(after))
        && !(before == after && matches!(before, Some('"' | '\'')))
}

/// Whether they can end it. Only bold may end inside a word, as in `**wolf**s`.
fn closes(before: Option<char>, after: Option<char>, is_double: bool) -> bool {
    before.is_some_and(|before| !before.is_whitespace())
        && after.is_none_or(|after| if is_double { !after.is_numeric() } else { !is_in_word(after) })
}

/// The web address in the parentheses that `text` starts with. It holds nothing that could end a tag or a table's cell.
fn address(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('(')?;
    let is_scheme = |scheme: &&str| inside.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    let (scheme, mut open) = (["https://", "http://"].into_iter().find(is_scheme)?, 1);
    let end = inside.find(|mark: char| {
        open += i32::from(mark == '(') - i32::from(mark == ')');
        open == 0 || mark.is_whitespace() || mark.is_control() || "<>\"[]{}|\\`".contains(mark)
    })?;
    (open == 0 && end > scheme.len()).then(|| &inside[..end])
}
