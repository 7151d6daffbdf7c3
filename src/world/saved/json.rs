//! A campaign to and from the text of its file.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::{Page, Saved, damaged};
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

    pub fn to_json(&self) -> Fallible<Vec<u8>> {
        to_json(self)
    }
}

impl Page {
    pub fn to_json(&self) -> Fallible<Vec<u8>> {
        to_json(self)
    }
}

/// It is indented, unless it is too long for anyone to read. It is refused if it would be too big to read back.
fn to_json(value: &impl Serialize) -> Fallible<Vec<u8>> {
    const LONGEST_INDENTED: usize = 1 << 16;
    let mut text = Capped { bytes: Vec::new(), room: LONGEST_INDENTED };
    if serde_json::to_writer_pretty(&mut text, value).is_err() {
        text = Capped { bytes: Vec::new(), room: limits::FILE_BYTES - 1 };
        serde_json::to_writer(&mut text, value).map_err(|_| limits::campaign_too_big())?;
    }
    text.bytes.push(b'\n');
    Ok(text.bytes)
}

struct Capped {
    bytes: Vec<u8>,
    room: usize,
}

impl Write for Capped {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.room = self.room.checked_sub(bytes.len()).ok_or(io::ErrorKind::FileTooLarge)?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
