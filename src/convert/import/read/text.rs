//! Plain text, as typed or pasted.

use crate::convert::import::block::{Line, LineKind};

/// How many lines are looked at to tell a format.
pub const SAMPLE_LINES: usize = 200;
const BULLETS: [char; 9] = ['•', '◦', '▪', '‣', '·', '●', '○', '■', '\u{f0b7}'];

pub fn read(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let (mut offset, mut after_gap) = (0, true);
    for written in text.split_inclusive('\n') {
        let line = line(written.trim_end(), after_gap, offset);
        offset += written.len();
        after_gap = line.is_none();
        lines.extend(line);
    }
    lines
}

/// A line drawn across the page, or under a header.
pub fn is_rule(line: &str) -> bool {
    let is_stroke = |c| matches!(c, '-' | '=' | '_' | '*' | '—' | '─'..='╿');
    line.chars().all(|c| is_stroke(c) || " \t|+:".contains(c)) && line.chars().filter(|&c| is_stroke(c)).count() >= 2
}

fn line(written: &str, after_gap: bool, offset: usize) -> Option<Line> {
    let unquoted = written.strip_prefix('>').filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit() || c == '='));
    let unquoted = unquoted.unwrap_or(written);
    let text = unquoted.trim_start();
    if text.is_empty() || is_rule(text) {
        return None;
    }
    let margin = unquoted.strip_suffix(text).unwrap_or_default();
    let indent = margin.chars().map(|space| if space == '\t' { 4 } else { 1 }).sum();
    let heading = text.strip_prefix('#').filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit() || c == '\t'));
    let bullet =
        text.strip_prefix(BULLETS).or_else(|| text.strip_prefix(['-', '*', '+', '–'])?.strip_prefix([' ', '\t']));
    let (kind, text) = match (heading, bullet) {
        (Some(title), _) => (LineKind::Heading, title.trim_matches(['#', ' '])),
        (_, Some(item)) => (LineKind::Bullet, item.trim_start()),
        // A leading tab may be an empty first cell.
        _ if text.contains('\t') => (LineKind::Plain, unquoted.trim_start_matches(' ')),
        _ => (LineKind::Plain, text),
    };
    (!text.is_empty()).then(|| Line { text: text.to_owned(), kind, indent, after_gap, at: Some(offset) })
}
