//! The one shape of everything that goes wrong.

use std::ops::Deref;
use std::sync::Arc;

use crate::name;
use crate::source::{Source, Span};

pub type Fallible<T> = Result<T, Diagnostic>;

/// Why a command stopped, or a file was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Something in a file or a command is wrong.
    Mistake,
    /// A file works, but probably not as its author meant.
    Warning,
    /// A script said `refuse`.
    Refusal,
    /// The input is past one of the limits.
    Limit,
    /// The user cancelled the command.
    Interrupted,
}

/// Boxed, so that a `Fallible` costs little more than its value.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub kind: Kind,
    pub message: String,
    /// The places at fault, chief one first, each with a few words or none.
    pub labels: Vec<(Span, String)>,
    pub help: Option<String>,
    /// The edit that the help names: a place, and what to put there.
    pub fix: Option<(Span, String)>,
    /// The tables and procedures that were running, outermost first.
    pub trail: Vec<String>,
    /// The text that the labels lie in, where that is not a loaded file.
    pub source: Option<Arc<Source>>,
}

impl Diagnostic {
    #[cold]
    pub fn of_kind(kind: Kind, message: impl Into<String>) -> Diagnostic {
        let (labels, help, fix, trail, source) = Default::default();
        Diagnostic(Box::new(Details { kind, message: message.into(), labels, help, fix, trail, source }))
    }

    pub fn new(message: impl Into<String>) -> Diagnostic {
        Diagnostic::of_kind(Kind::Mistake, message)
    }

    pub fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic::of_kind(Kind::Warning, message)
    }

    pub fn interrupted() -> Diagnostic {
        Diagnostic::of_kind(Kind::Interrupted, "Cancelled. Nothing has changed.")
    }

    /// Gives it a place, unless code nearer the fault already has.
    #[cold]
    pub fn at(self, span: Span) -> Diagnostic {
        if self.labels.is_empty() && self.source.is_none() { self.label(span, "") } else { self }
    }

    pub fn label(mut self, span: Span, words: impl Into<String>) -> Diagnostic {
        self.0.labels.push((span, words.into()));
        self
    }

    pub fn help(self, help: impl Into<String>) -> Diagnostic {
        self.maybe_help(Some(help.into()))
    }

    /// New help takes the place of the old, and of its fix.
    pub fn maybe_help(mut self, help: Option<String>) -> Diagnostic {
        if help.is_some() {
            (self.0.help, self.0.fix) = (help, None);
        }
        self
    }

    /// Gives the help its edit, if there is a place for it.
    pub fn fix(mut self, place: impl Into<Option<Span>>, text: impl Into<String>) -> Diagnostic {
        self.0.fix = place.into().map(|place| (place, text.into()));
        self
    }

    /// Suggests the candidate that the word at fault is a slip for, if any is close.
    pub fn or_meant<'a>(self, wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        let (Some(meant), place) = (name::nearest(wrong, candidates), self.span()) else { return self };
        self.help(name::suggestion(meant)).fix(place, meant)
    }

    /// Notes what was running, unless code nearer the fault already has.
    #[cold]
    pub fn inside(mut self, trail: &[&str]) -> Diagnostic {
        if self.trail.is_empty() {
            const LONGEST: usize = 200;
            self.0.trail = trail.iter().map(|name| name[..name.floor_char_boundary(LONGEST)].to_owned()).collect();
        }
        self
    }

    /// Says that its labels lie in `source`, a file that is being converted.
    pub fn within(mut self, source: &Arc<Source>) -> Diagnostic {
        self.0.source = Some(source.clone());
        self
    }

    /// Adds the message and the places of another fault in the same text.
    pub fn and(mut self, other: Diagnostic) -> Diagnostic {
        self.0.message.extend(["\n", &other.message]);
        self.0.labels.extend(other.0.labels);
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|(span, _)| *span)
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

/// Lets a caller add the place to an error from code that knows no syntax.
pub trait At {
    fn at(self, span: Span) -> Self;
}

impl<T> At for Fallible<T> {
    #[inline(always)]
    fn at(self, span: Span) -> Self {
        self.map_err(|diagnostic| diagnostic.at(span))
    }
}
