//! The text of files, and byte spans within it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

/// Which source a span lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    /// The command being run, which is not kept among a program's files.
    pub const COMMAND: FileId = FileId(u32::MAX);
    /// What is measured after that command, for its odds.
    pub const FOLLOW_UP: FileId = FileId(u32::MAX - 1);
}

/// A run of bytes in one source. The limit on file size keeps offsets within `u32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A file's text, just as it was saved.
#[derive(Debug)]
pub struct Source {
    pub id: FileId,
    /// What messages call it.
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(id: FileId, name: impl Into<String>, text: String) -> Arc<Source> {
        Arc::new(Source { id, name: name.into(), text })
    }

    #[inline]
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// What stands at `span`, evened out.
    pub fn words(&self, span: Span) -> Cow<'_, str> {
        evened(self.slice(span))
    }

    /// `inside` with the square brackets round it, if it has them.
    pub fn bracketed(&self, inside: Span) -> Option<Span> {
        let before = self.text.get(..inside.start as usize)?.trim_end().strip_suffix('[')?;
        let after = self.text.get(inside.end as usize..)?.trim_start().strip_prefix(']')?;
        Some(Span::new(self.id, before.len()..self.text.len() - after.len()))
    }

    /// How its lines end.
    pub fn line_break(&self) -> &'static str {
        if self.text[first_line(&self.text).len()..].starts_with("\r\n") { "\r\n" } else { "\n" }
    }

    /// The span of `part`, which must be borrowed from this source's text.
    pub fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        Span::new(self.id, start..start.wrapping_add(part.len()))
    }
}

/// `text` as it is printed: every line ends in `\n`, every space is plain, and invisible marks are dropped.
///
/// Curly quotes and dashes are left alone: prose keeps them, and the grammar accepts them in code.
#[inline]
pub fn evened(text: &str) -> Cow<'_, str> {
    let is_even = |character| even(character) == Some(character);
    if text.bytes().fold(true, |is_plain, byte| is_plain & byte.is_ascii() & (byte != b'\r'))
        || text.chars().all(is_even)
    {
        return Cow::Borrowed(text);
    }
    text.replace("\r\n", "\n").chars().filter_map(even).collect()
}

/// [`evened`], for text that is owned.
pub fn even_out(text: String) -> String {
    if let Cow::Owned(evened) = evened(&text) { evened } else { text }
}

/// What one character becomes, if it stays.
fn even(character: char) -> Option<char> {
    match character {
        '\r' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}' => None,
        other => Some(other),
    }
}

pub fn is_invisible(character: char) -> bool {
    even(character).is_none()
}

/// Whether it is a space, a line break or an invisible mark.
#[inline]
pub fn is_blank(character: char) -> bool {
    !character.is_ascii_graphic() && (character.is_whitespace() || is_invisible(character))
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// The lines of `text`, however they end. After a last line break comes an empty one.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    const STARTS_SEPARATOR: u8 = "\u{2028}".as_bytes()[0];
    let mut unread = Some(text);
    std::iter::from_fn(move || {
        let text = unread.take()?;
        for at in memchr::memchr3_iter(b'\n', b'\r', STARTS_SEPARATOR, text.as_bytes()) {
            let (line, rest) = text.split_at(at);
            unread = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\n', '\r', '\u{2028}', '\u{2029}']));
            if unread.is_some() {
                return Some(line);
            }
        }
        Some(text)
    })
}

pub fn first_line(text: &str) -> &str {
    lines(text).next().unwrap_or_default()
}
