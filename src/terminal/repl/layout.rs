//! Parts a result at its tables' rows, so that names can stand out and nested rows be indented.

use std::cmp::Reverse;
use std::ops::Range;

use crate::session::{self, LineKind, Mark, MarkKind, Step};
use crate::terminal::formatted;

/// Past this many rolls, nobody is reading the result aloud.
const MOST_ROLLS: usize = 200;

/// A line for the screen.
pub struct Line {
    /// Its indent, and any bullet.
    pub margin: String,
    /// Cleaned and styled.
    pub words: String,
}

/// The lines of `text` that start at or after `from`. With no `steps`, its rows are left where they are.
pub fn lines(text: &str, marks: &[Mark], steps: &[Step], from: usize) -> Vec<Line> {
    let written = || session::formatted(text, marks);
    // An author who has used a `text` block, headings or items has laid it out already.
    let is_laid_out = steps.iter().any(|step| step.is_text) || written().any(|line| line.kind != LineKind::Plain);
    let rows = if is_laid_out { Vec::new() } else { rows_set_apart(text, marks, steps) };
    let mut cuts: Vec<usize> = rows.iter().flat_map(|(extent, _)| [extent.start, extent.end]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let mut lines = Vec::new();
    for line in written().filter(|line| line.body.start >= from && !text.is_empty()) {
        let Range { mut start, end } = line.body;
        for cut in cuts.iter().copied().filter(|cut| (line.body.start + 1..end).contains(cut)).chain([end]) {
            let piece = text[start..cut].trim_end();
            let words = if start > line.body.start { piece.trim_start() } else { piece };
            let within = start + piece.len() - words.len()..start + piece.len();
            let row = rows.iter().rfind(|(extent, _)| extent.contains(&start));
            let name = if row.is_some_and(|(extent, _)| extent.start == start) { name_length(words) } else { 0 };
            // A blank line stays, but not the space between two rows.
            if !words.is_empty() || line.body == (start..cut) {
                let margin = "  ".repeat(row.map_or(0, |(_, depth)| *depth)) + &formatted::margin(line.kind);
                lines.push(Line { margin, words: formatted::words(text, &line, within, start + name) });
            }
            start = cut;
        }
    }
    lines
}

/// The rows that read as whole sentences of their own, outermost first, each with its depth.
fn rows_set_apart(text: &str, marks: &[Mark], steps: &[Step]) -> Vec<(Range<usize>, usize)> {
    let rolls = marks.iter().filter_map(|mark| {
        let (MarkKind::Roll { step }, words) = (&mark.kind, text.get(mark.range.clone())?) else { return None };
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
