//! Text as a value, and the marks that say where its parts came from.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use ecow::EcoString;
use serde::Serialize;

/// A stretch of a result's text, and what it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// In bytes.
    pub range: Range<usize>,
    /// What the stretch is.
    pub kind: MarkKind,
}

/// What a stretch of text is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MarkKind {
    /// Words that a roll on a table gave. A result that is kept may be mentioned any number of times.
    Roll {
        /// The roll's index among the result's steps.
        step: usize,
    },
    /// What its author escaped, as in `\*`, so that it is no part of any formatting.
    Literal,
}

/// Two are equal if their words are.
#[derive(Clone)]
pub enum Text {
    Plain(EcoString),
    Marked(Arc<Marked>),
}

#[derive(Clone)]
pub struct Marked {
    words: EcoString,
    marks: Vec<Mark>,
    /// The result whose steps the marks speak of. Those of rolls mean nothing in a later one.
    result: u64,
}

impl Text {
    pub fn marked(words: EcoString, marks: Vec<Mark>, result: u64) -> Text {
        if marks.is_empty() { Text::Plain(words) } else { Text::Marked(Arc::new(Marked { words, marks, result })) }
    }

    #[inline]
    pub fn marks(&self, result: u64) -> impl Iterator<Item = &Mark> {
        let (marks, is_current) = match self {
            Text::Marked(marked) => (&marked.marks[..], marked.result == result),
            Text::Plain(_) => (&[][..], false),
        };
        marks.iter().filter(move |mark| is_current || mark.kind == MarkKind::Literal)
    }

    #[inline]
    pub fn into_words(self) -> EcoString {
        match self {
            Text::Plain(words) => words,
            Text::Marked(marked) => marked.words.clone(),
        }
    }

    /// The two as one, which belongs to no result. It grows in place where nothing else shares it.
    pub fn followed_by(self, more: &Text) -> Text {
        let Marked { mut words, mut marks, .. } = match self {
            Text::Plain(words) => Marked { words, marks: Vec::new(), result: 0 },
            Text::Marked(marked) => Arc::unwrap_or_clone(marked),
        };
        let moved = |Mark { range, kind }: &Mark| Mark {
            range: words.len() + range.start..words.len() + range.end,
            kind: kind.clone(),
        };
        marks.extend(more.marks(0).map(moved));
        words.push_str(more);
        Text::marked(words, marks, 0)
    }

    /// Other words for the same thing. If they are of another length, only the marks that cover the whole still hold,
    /// and if any of it was literal, all of it is.
    #[inline]
    pub fn reworded(&self, words: EcoString) -> Text {
        let Text::Marked(old) = self else { return Text::Plain(words) };
        let still_fits = |mark: &Mark| words.len() == old.words.len() && words.get(mark.range.clone()).is_some();
        let moved = |mark: &Mark| match mark.range == (0..old.words.len()) {
            true => Some(Mark { range: 0..words.len(), kind: mark.kind.clone() }),
            false => still_fits(mark).then(|| mark.clone()),
        };
        let is_lost = |mark: &Mark| mark.kind == MarkKind::Literal && moved(mark).is_none();
        let all = old.marks.iter().any(is_lost).then(|| Mark { range: 0..words.len(), kind: MarkKind::Literal });
        let marks = old.marks.iter().filter_map(moved).chain(all).collect();
        Text::marked(words, marks, old.result)
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Text::Plain(words) => words,
            Text::Marked(marked) => &marked.words,
        }
    }
}

impl<T: Into<EcoString>> From<T> for Text {
    #[inline]
    fn from(words: T) -> Text {
        Text::Plain(words.into())
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(out)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self)
    }
}
