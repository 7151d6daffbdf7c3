//! Diagnostics made ready to show: placed in their files, cropped and counted.

use std::fmt;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Kind};
use crate::limits;
use crate::source::{self, FileId, Source, Span};
use crate::wording::cropped;

/// Everything that is wrong with a file or a command. Printing it gives plain text, a problem at a time.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Error {
    /// At least one, in the order of their places.
    pub problems: Vec<Problem>,
    /// How many more there were, past the limit for one file.
    pub omitted: usize,
}

/// One thing that is wrong.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it is a mistake, a refusal, and so on.
    pub kind: Kind,
    /// What is wrong, in a sentence.
    pub message: String,
    /// Where, with the chief place first.
    pub places: Vec<Place>,
    /// How to put it right.
    pub help: Option<String>,
    /// The edit that the help names, in the file of the chief place.
    pub fix: Option<Fix>,
    /// The tables and procedures that were running, outermost first.
    pub trail: Vec<String>,
}

/// An edit that puts a problem right.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// The bytes to take out.
    pub range: Range<usize>,
    /// What to put there.
    pub text: String,
}

/// A place in a file or a command.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The file's name.
    pub file: String,
    /// Its bytes in the file.
    pub range: Range<usize>,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// The line on which it ends.
    pub end_line: usize,
    /// The column just past its end.
    pub end_column: usize,
    /// The line, cropped if it is long.
    pub excerpt: String,
    /// The bytes of the excerpt that are at fault.
    pub marked: Range<usize>,
    /// A few words about this place, or none.
    pub label: String,
}

impl Error {
    pub(crate) fn new<'a>(mut diagnostics: Vec<Diagnostic>, source: impl Fn(FileId) -> Option<&'a Source>) -> Error {
        let file = |diagnostic: &Diagnostic| diagnostic.span().map(|span| span.file);
        diagnostics.sort_by_key(Diagnostic::span);
        diagnostics.dedup_by(|one, other| one.span() == other.span() && one.message == other.message);
        let shown = diagnostics.chunk_by(|one, other| file(one) == file(other));
        let shown = shown.flat_map(|in_one_file| in_one_file.iter().take(limits::MESSAGES));
        let problem = |diagnostic: &Diagnostic| Problem {
            kind: diagnostic.kind,
            message: abridged(&diagnostic.message),
            places: (diagnostic.labels.iter())
                .filter_map(|(span, label)| {
                    Place::new(diagnostic.source.as_deref().or_else(|| source(span.file))?, *span, label)
                })
                .collect(),
            help: diagnostic.help.as_deref().map(abridged),
            fix: diagnostic.fix.clone().map(|(span, text)| Fix { range: span.range(), text }),
            trail: diagnostic.trail.clone(),
        };
        let problems: Vec<Problem> = shown.map(problem).collect();
        Error { omitted: diagnostics.len() - problems.len(), problems }
    }

    /// A line that counts the problems left out, if there are any.
    pub fn omitted_in_words(&self) -> Option<String> {
        match self.omitted {
            0 => None,
            count @ ..=limits::COUNTED_MESSAGES => Some(format!("… and {count} more.")),
            _ => Some(format!("… and over {} more.", limits::COUNTED_MESSAGES)),
        }
    }

    /// Whether it is a mistake, a refusal, and so on.
    pub fn kind(&self) -> Kind {
        self.problems.first().map_or(Kind::Mistake, |problem| problem.kind)
    }
}

/// For a diagnostic that has no place.
impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error::new(vec![diagnostic], |_| None)
    }
}

/// Messages quote users' text, which can be of any length.
pub(crate) fn abridged(message: &str) -> String {
    const EACH_END: usize = 500;
    let (head, tail) = message.split_at(message.floor_char_boundary(message.len().saturating_sub(EACH_END)));
    cropped(head, EACH_END, char::len_utf8).into_owned() + tail
}

impl Place {
    fn new(source: &Source, span: Span, label: &str) -> Option<Place> {
        const MARGIN: usize = 60;
        let (before, after) = source.text.split_at_checked(span.start as usize)?;
        let inside = source.slice(span);
        // No editor counts a byte order mark as a column.
        let (lines_above, lead) = source::lines(before.trim_start_matches('\u{feff}')).enumerate().last()?;
        let (lines_inside, last) = source::lines(inside).enumerate().last()?;
        let (line, column) = (lines_above + 1, lead.chars().count() + 1);
        let [lead, inside, rest] = [lead, source::first_line(inside), source::first_line(after)].map(source::evened);
        let (lead, rest) = (&*lead, &*rest);
        let marked = rest.floor_char_boundary(inside.len().min(MARGIN));
        let kept_lead = &lead[lead.ceil_char_boundary(lead.len().saturating_sub(MARGIN))..];
        let kept_rest = &rest[..rest.floor_char_boundary(marked + MARGIN)];
        let ellipsis = |kept: &str, whole: &str| if kept.len() < whole.len() { "…" } else { "" };
        let start = ellipsis(kept_lead, lead).len() + kept_lead.len();
        Some(Place {
            file: source.name.clone(),
            range: span.range(),
            line,
            column,
            end_line: line + lines_inside,
            end_column: last.chars().count() + if lines_inside == 0 { column } else { 1 },
            excerpt: [ellipsis(kept_lead, lead), kept_lead, kept_rest, ellipsis(kept_rest, rest)].concat(),
            marked: start..start + marked,
            label: label.to_owned(),
        })
    }
}

impl Problem {
    /// The trail as one line, with the middle of a long one left out.
    pub fn trail_in_words(&self) -> Option<String> {
        const EACH_END: usize = 4;
        let (names, count) = (&self.trail, self.trail.len());
        let chain = match count {
            0 => return None,
            _ if count <= 2 * EACH_END + 1 => names.join(" → "),
            _ => format!("{} → … → {}", names[..EACH_END].join(" → "), names[count - EACH_END..].join(" → ")),
        };
        Some(format!("This happened in: {chain}"))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.kind == Kind::Refusal {
            return out.write_str(&self.message);
        }
        if let Some(place) = self.places.first() {
            write!(out, "{}:{}:{}: ", place.file, place.line, place.column)?;
        }
        out.write_str(&self.message)?;
        self.help.iter().chain(&self.trail_in_words()).try_for_each(|line| write!(out, "\n  {line}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let problems: Vec<String> = self.problems.iter().map(Problem::to_string).collect();
        out.write_str(&problems.join("\n"))?;
        self.omitted_in_words().map_or(Ok(()), |count| write!(out, "\n{count}"))
    }
}

impl std::error::Error for Error {}
