//! The lines that start with a number, and how they stand to each other.

use super::keys::{Mark, Opening, follows, is_range};
use crate::convert::import::block::{Line, LineKind, ends_sentence};

/// A line that starts with a number.
pub struct Numbered<'a> {
    /// Its index among all lines.
    pub index: usize,
    pub line: &'a Line,
    pub opening: Opening<'a>,
    /// How many headings and how many gaps there have been, up to and including this line.
    pub headings: usize,
    pub gaps: usize,
    /// It carries straight on from a line that stops in mid-sentence.
    pub after_unfinished: bool,
}

impl Numbered<'_> {
    pub fn follows(&self, last: &Numbered) -> bool {
        follows(&last.opening.key, &self.opening.key)
    }

    pub fn is_written_like(&self, other: &Numbered) -> bool {
        self.opening.mark == other.opening.mark && self.line.kind == other.line.kind
    }

    pub fn is_under(&self, other: &Numbered) -> bool {
        match (other.line.kind, self.line.kind) {
            (LineKind::Heading, kind) => kind != LineKind::Heading,
            (LineKind::Plain, LineKind::Bullet) => true,
            _ => self.line.indent >= other.line.indent + Line::INDENT,
        }
    }

    pub fn starts_small(&self) -> bool {
        self.opening.could_be_prose && self.opening.text.starts_with(char::is_lowercase)
    }
}

pub fn among(lines: &[Line]) -> Vec<Numbered<'_>> {
    let mut found: Vec<Numbered> = Vec::new();
    let (mut headings, mut gaps, mut is_unfinished) = (0, 0, false);
    for (index, line) in lines.iter().enumerate() {
        headings += usize::from(line.is_heading());
        gaps += usize::from(line.after_gap);
        let after_unfinished = is_unfinished && !line.after_gap && line.kind == LineKind::Plain;
        is_unfinished = !ends_sentence(&line.text);
        let Some(opening) = Opening::of(&line.text) else { continue };
        found.push(Numbered { index, line, opening, headings, gaps, after_unfinished });
    }
    settle_dashes(&mut found);
    found
}

/// Among rows such as `2 - Rats`, `3 - 10 gold` is no range. Among others, `6- You fail` means "6 or less".
fn settle_dashes(found: &mut [Numbered]) {
    for at in 0..found.len() {
        let has_dash = |at| found.get(at).is_some_and(|near: &Numbered| near.opening.mark == Mark::Dash);
        let is_among_dashes = has_dash(at.wrapping_sub(1)) || has_dash(at + 1);
        let is_beside_range =
            [at.wrapping_sub(1), at + 1].iter().filter_map(|&at| found.get(at)).any(|near| is_range(&near.opening.key));
        let Some(this) = found.get_mut(at) else { return };
        let reread = match this.opening.mark {
            Mark::Space if is_among_dashes => Opening::before_dash(&this.line.text),
            Mark::Dash if !is_among_dashes && is_beside_range => {
                Opening::first_word(&this.line.text).filter(|other| other.from() == i64::MIN)
            }
            _ => None,
        };
        if let Some(opening) = reread {
            this.opening = opening;
        }
    }
}
