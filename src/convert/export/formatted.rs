//! A phrase, read for the formatting in its words.

use std::ops::Range;

use super::table::{Phrase, Piece};
use crate::formatting::{self, Line, LineKind, Run};

pub struct Formatted<'a> {
    /// The phrase in words, markers and all.
    pub text: String,
    pub lines: Vec<Line>,
    /// Each piece, and where it is in `text`.
    pieces: Vec<(Range<usize>, &'a Piece)>,
}

impl Formatted<'_> {
    pub fn of(phrase: &[Piece]) -> Formatted<'_> {
        let (mut text, mut pieces) = (String::new(), Vec::new());
        for piece in phrase {
            let start = text.len();
            text += &piece.in_words();
            pieces.push((start..text.len(), piece));
        }
        let literal = pieces.iter().filter(|(_, piece)| !matches!(piece, Piece::Words(_)));
        Formatted { lines: formatting::read(&text, literal.map(|(range, _)| range.clone())).collect(), text, pieces }
    }

    /// What a run is made of. A link can hold no link or button, so there they are only words.
    pub fn pieces(&self, run: &Run) -> Phrase {
        let first = self.pieces.partition_point(|(range, _)| range.end <= run.range.start);
        let mut phrase = Phrase::new();
        for (range, piece) in self.pieces[first..].iter().take_while(|(range, _)| range.start < run.range.end) {
            let words = &self.text[range.start.max(run.range.start)..range.end.min(run.range.end)];
            match (piece, phrase.last_mut()) {
                (Piece::Blank(_), _) => phrase.push(Piece::clone(piece)),
                (Piece::Roll { .. } | Piece::Link(_), _) if run.link.is_none() => phrase.push(Piece::clone(piece)),
                (_, Some(Piece::Words(so_far))) => so_far.push_str(words),
                _ => phrase.push(Piece::Words(words.to_owned())),
            }
        }
        phrase
    }

    /// For where there are no styles. A link's address follows its words.
    pub fn unstyled(&self, in_words: fn(&Piece) -> String) -> String {
        let line = |line: &Line| {
            let mut words = String::from(if let LineKind::Item { .. } = line.kind { "• " } else { "" });
            for (link, runs) in line.by_link() {
                words.extend(runs.iter().flat_map(|run| self.pieces(run)).map(|piece| in_words(&piece)));
                words.extend(link.map(|address| format!(" ({})", &self.text[address])));
            }
            words
        };
        self.lines.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}
