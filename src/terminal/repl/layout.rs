//! Finds each table's row within a result, so that names can stand out and nested rows be indented.

use std::ops::Range;

use crate::eval::{Event, Step};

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

struct Row {
    step_depth: usize,
    extent: Range<usize>,
    /// Where to look for the next row inside it.
    searched: usize,
    depth: usize,
}

/// The lines of `text` that start at or after `from`.
pub fn lines<'t>(text: &'t str, steps: &[Step], from: usize) -> Vec<Line<'t>> {
    let rows = rows_set_apart(text, steps);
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
fn rows_set_apart(text: &str, steps: &[Step]) -> Vec<(Range<usize>, usize)> {
    let mut whole = Row { step_depth: 0, extent: 0..text.len(), searched: 0, depth: 0 };
    let (mut open, mut apart): (Vec<Row>, _) = (Vec::new(), Vec::new());
    let rolls = steps.iter().filter_map(|step| match &step.event {
        Event::Table { text, .. } => Some((step.depth, text.trim())),
        _ => None,
    });
    for (step_depth, words) in rolls.take(MOST_ROLLS) {
        while open.pop_if(|row| row.step_depth >= step_depth).is_some() {}
        let outer = open.last_mut().unwrap_or(&mut whole);
        let found = text[outer.searched..outer.extent.end].find(words).map(|start| outer.searched + start);
        let extent = found.map_or(0..0, |start| start..start + words.len());
        let (mut depth, is_nested) = (outer.depth, step_depth > 0 && extent.start > outer.extent.start);
        outer.searched = outer.searched.max(extent.end);
        if !extent.is_empty() && stands_alone(&text[..extent.start], words, &text[extent.end..]) {
            depth += usize::from(is_nested);
            apart.push((extent.clone(), depth));
        }
        open.push(Row { step_depth, searched: extent.start, extent, depth });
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
