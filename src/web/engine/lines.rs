//! A result as a page shows it: lines of words, each with its look and its part. No marker is left in them.

use serde::Serialize;

use crate::session::{self, LineKind, Mark, MarkKind, Run};

#[derive(Serialize)]
pub struct Line {
    #[serde(flatten)]
    kind: LineKind,
    runs: Vec<Words>,
}

#[derive(Serialize)]
struct Words {
    words: String,
    bold: bool,
    italic: bool,
    link: Option<String>,
    /// The step of the innermost roll that gave these words, unless that is the whole result.
    part: Option<usize>,
}

/// The lines of `text`, with the words from `start` on. It may stop short of its `marks`.
pub fn of(text: &str, marks: &[Mark], start: usize) -> Vec<Line> {
    let parts = marks.iter().filter_map(|mark| match mark.kind {
        MarkKind::Roll { step: step @ 1.. } if text.get(mark.range.clone()).is_some() => Some((&mark.range, step)),
        _ => None,
    });
    let mut cuts: Vec<usize> = parts.clone().flat_map(|(range, _)| [range.start, range.end]).collect();
    cuts.push(start);
    cuts.sort_unstable();
    let stretch = |offset: usize| cuts.partition_point(|&cut| cut <= offset);
    let mut owners = vec![None; cuts.len() + 1];
    // A mark comes after those inside it.
    for (range, step) in parts.rev() {
        owners[stretch(range.start)..stretch(range.end)].fill(Some(step));
    }
    let words = |run: Run| Words {
        part: owners[stretch(run.range.start)],
        words: text[run.range].to_owned(),
        bold: run.is_bold,
        italic: run.is_italic,
        link: run.link.map(|address| text[address].to_owned()),
    };
    let runs = |runs: &[Run]| {
        runs.iter().flat_map(|run| run.cut(&cuts)).filter(|run| run.range.start >= start).map(words).collect()
    };
    session::formatted(text, marks)
        .filter(|line| line.body.end >= start)
        .map(|line| Line { kind: line.kind, runs: runs(&line.runs) })
        .collect()
}
