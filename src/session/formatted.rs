//! The formatting of a result's text.

use crate::formatting::{self, Line};
use crate::world::{Mark, MarkKind};

/// The lines of `text`, whose `marks` tell what its author escaped.
pub fn formatted(text: &str, marks: &[Mark]) -> impl Iterator<Item = Line> {
    formatting::read(text, marks.iter().filter(|mark| mark.kind == MarkKind::Literal).map(|mark| mark.range.clone()))
}
