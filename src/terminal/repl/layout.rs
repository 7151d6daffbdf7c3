//! Parts a result at its tables' rows, so that names can stand out and nested rows be indented.

use std::cmp::Reverse;
use std::ops::Range;

use crate::session::{MarkKind, Outcome};

/// Past this many rolls, nobody is reading the result aloud.
const MOST_ROLLS: usize = 200;

/// A line of the result.
#[derive(Debug, PartialEq)]
pub struct Line<'t> {
    /// How many rows it lies inside.
    pub depth: usize,
    /// The name of the row that it starts, if any.
    pub name: &'t str,
    pub rest: &'t str,
}

/// The lines that start at or after `from`.
pub fn lines(outcome: &Outcome, from: usize) -> Vec<Line<'_>> {
    let (text, rows) = (&outcome.text, rows_set_apart(outcome));
    let mut cuts: Vec<usize> = rows.iter().flat_map(|(extent, _)| [extent.start, extent.end]).collect();
    cuts.extend([from, text.len()]);
    cuts.retain(|cut| *cut >= from);
    cuts.sort_unstable();
    let mut lines = Vec::new();
    for pair in cuts.windows(2) {
        let (start, piece) = (pair[0], &text[pair[0]..pair[1]]);
        let row = rows.iter().rfind(|(extent, _)| extent.contains(&start));
        let starts_row = row.is_some_and(|(extent, _)| extent.start == start);
        let piece = if start == 0 { piece.trim_end() } else { piece.trim() };
        for (index, line) in piece.lines().enumerate() {
            let (name, rest) = line.split_at(if starts_row && index == 0 { name_length(line) } else { 0 });
            lines.push(Line { depth: row.map_or(0, |(_, depth)| *depth), name, rest });
        }
    }
    lines
}

/// The rows that read as whole sentences of their own, outermost first, each with its depth.
fn rows_set_apart(Outcome { text, marks, steps, .. }: &Outcome) -> Vec<(Range<usize>, usize)> {
    let rolls = marks.iter().filter_map(|mark| {
        let (MarkKind::Roll { step }, words) = (&mark.kind, text.get(mark.range.clone())?);
        let start = mark.range.end - words.trim_start().len();
        Some((start..start + words.trim().len(), steps.get(*step)?.depth)).filter(|(extent, _)| !extent.is_empty())
    });
    let mut rolls: Vec<(Range<usize>, usize)> = rolls.collect();
    rolls.sort_by_key(|(extent, step_depth)| (extent.start, Reverse(extent.end), *step_depth));
    let (mut open, mut apart): (Vec<(Range<usize>, usize)>, _) = (Vec::new(), Vec::new());
    for (extent, step_depth) in rolls.into_iter().take(MOST_ROLLS) {
        while open.pop_if(|(outer, _)| outer.end < extent.end).is_some() {}
        let (outer_start, mut depth) = open.last().map_or((0, 0), |(outer, depth)| (outer.start, *depth));
        if stands_alone(&text[..extent.start], &text[extent.clone()], &text[extent.end..]) {
            depth += usize::from(step_depth > 0 && extent.start > outer_start);
            apart.push((extent.clone(), depth));
        }
        open.push((extent, depth));
    }
    apart
}

fn stands_alone(before: &str, row: &str, after: &str) -> bool {
    let (starts_line, ends_line) =
        (before.is_empty() || before.ends_with('\n'), after.is_empty() || after.starts_with('\n'));
    let is_named_sentence = name_length(row) > 0 && row.ends_with(['.', '!', '?']);
    let follows_a_stop = before.strip_suffix(' ').is_some_and(|before| before.ends_with(['.', '!', '?', ':']));
    (starts_line && ends_line)
        || (is_named_sentence && (starts_line || follows_a_stop) && (ends_line || after.starts_with(' ')))
}

/// The length of `Storm:`, `Fog!` or the `Rope` of `Rope (price: 2)` at the start of a row, or 0.
fn name_length(row: &str) -> usize {
    const LONGEST: usize = 40;
    const MOST_WORDS: usize = 5;
    let end = match row.char_indices().take(LONGEST).find(|(_, mark)| ":!?.;(\n".contains(*mark)) {
        Some((end, ':' | '!')) if row[end + 1..].starts_with([' ', '\n']) || end + 1 == row.len() => end + 1,
        Some((end, '(')) if row.ends_with(')') && row[end..].contains(": ") => row[..end].trim_end().len(),
        _ => 0,
    };
    if row[..end].split(' ').count() <= MOST_WORDS { end } else { 0 }
}
