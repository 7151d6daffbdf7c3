//! A campaign to and from the text of its file.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::ser::Formatter;

use super::{Saved, damaged};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;

pub const FORMAT: &str = "tumble campaign";
pub const VERSION: u64 = 2;

/// What every version starts with.
#[derive(Deserialize)]
struct Header {
    format: Option<serde_json::Value>,
    version: Option<serde_json::Value>,
}

impl Saved {
    /// Its mistakes are worded to follow "... cannot be opened, because".
    pub fn from_json(bytes: &[u8]) -> Fallible<Saved> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_end();
        let stranger = || {
            Diagnostic::new("it is not a Tumble campaign")
                .help("It has been left as it is. Give `--campaign` a name that is not in use, to start a new one.")
        };
        match bytes.trim_ascii_start().first() {
            None => return Err(Diagnostic::new("it is empty").help("Put back a copy, or delete it to start afresh.")),
            Some(b'{') => {}
            Some(_) => return Err(stranger()),
        }
        let header: Header = serde_json::from_slice(bytes).map_err(damaged)?;
        match header.version.and_then(|version| version.as_u64()) {
            _ if header.format.is_none_or(|format| format != FORMAT) => Err(stranger()),
            Some(1..=VERSION) => serde_json::from_slice(bytes).map_err(damaged),
            Some(newer) if newer > VERSION => Err(Diagnostic::new(format!(
                "a newer Tumble saved it, as version {newer}, and this one reads up to version {VERSION}"
            ))
            .help("It has been left as it is. Update Tumble to go on with it.")),
            _ => Err(damaged("it has no version")),
        }
    }

    /// It is refused if it would be too big to read back.
    pub fn to_json(&self) -> Fallible<Vec<u8>> {
        let mut text = Capped(Vec::new());
        self.serialize(&mut serde_json::Serializer::with_formatter(&mut text, Layout::default()))
            .ok()
            .and_then(|()| text.write_all(b"\n").ok())
            .ok_or_else(limits::campaign_too_big)?;
        Ok(text.0)
    }
}

struct Capped(Vec<u8>);

impl Write for Capped {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > limits::FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A line for each variable and each field of a creature. Indenting deeper would multiply the size of a long list.
#[derive(Default)]
struct Layout {
    /// Whether each list or object that is open has a line for each entry.
    open: Vec<bool>,
    is_empty: bool,
}

impl Layout {
    fn open<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.open.push(self.open.len() < if bracket == b"{" { 3 } else { 2 });
        self.is_empty = true;
        out.write_all(bracket)
    }

    fn next<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.is_empty = false;
        match (self.open.last() == Some(&true), is_first) {
            (true, true) => self.new_line(out),
            (true, false) => out.write_all(b",").and_then(|()| self.new_line(out)),
            (false, true) => Ok(()),
            (false, false) => out.write_all(b", "),
        }
    }

    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        if (self.open.pop(), std::mem::take(&mut self.is_empty)) == (Some(true), false) {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }

    fn new_line<W: Write + ?Sized>(&self, out: &mut W) -> io::Result<()> {
        out.write_all(b"\n")?;
        self.open.iter().try_for_each(|_| out.write_all(b"  "))
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.next(out, first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.next(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }
}
