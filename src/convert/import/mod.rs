//! Turns the tables that GMs already have into `.tbl` text.
//!
//! A reader for each format reaches one plain form, `block`. Tables are found on that form and written as `.tbl`.
//! Rolling a pasted file loads that same text, so it rolls as its import does.

mod block;
mod decode;
mod die;
mod exported;
mod faults;
mod find;
mod read;
mod reading;
mod row_text;
mod table;
mod write;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use decode::{decode, encode_like, not_text, unwrapped};
pub use read::is_tbl;
pub use reading::Reading;
pub use row_text::roll_again;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::source::{FileId, Source, even_out};
use block::Block;
use read::Format;
use table::{Document, Table};

/// A file in another format, as `.tbl`.
pub struct Imported {
    pub text: String,
    pub tables: Vec<Found>,
    /// If not, the text is as its author wrote it, and was taken from an exported page.
    pub is_converted: bool,
}

/// What became of one table.
pub struct Found {
    pub table: Table,
    /// Why it cannot be rolled yet, placed in the user's own file.
    pub fault: Option<Diagnostic>,
    span: Range<usize>,
}

/// What the converted text is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It is always loaded on trial, to find its faults.
    Keeping,
    /// It is about to be loaded, so a trial is needed only to place a likely fault in the user's own file.
    Loading,
}

/// Converts the text of the file called `name`.
pub fn import(name: &str, text: String, reading: &Reading, purpose: Purpose) -> Fallible<Imported> {
    // Text copied from a terminal may bring its colours.
    let text = if text.contains('\x1b') { anstream::adapter::strip_str(&text).to_string() } else { text };
    let source = Source::new(FileId::COMMAND, name, even_out(text));
    if let Some(text) = read::page::carried_file(&source)? {
        return Ok(Imported { text, tables: Vec::new(), is_converted: false });
    }
    let mut document = tables(&source, reading).map_err(|mistake| mistake.within(&source))?;
    reading.apply_die(&mut document.tables)?;
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    let written = write::write(&mut document, &stem);
    if written.text.len() > limits::FILE_BYTES {
        return Err(limits::file_too_big(&format!("Written as `.tbl`, {name}")));
    }
    let faults = match purpose == Purpose::Loading && document.tables.iter().all(faults::is_plainly_sound) {
        true => vec![None; document.tables.len()],
        false => faults::find(&document.tables, &written, &source),
    };
    let found = document.tables.into_iter().zip(faults).zip(written.tables);
    let found = found.map(|((table, fault), span)| Found { table, fault, span });
    Ok(Imported { tables: found.collect(), text: written.text, is_converted: true })
}

fn tables(source: &Arc<Source>, reading: &Reading) -> Fallible<Document> {
    const HELP: &str = "Put each result on a line of its own, with or without its number: `1-3 Rats`.";
    let (name, text) = (&source.name, source.text.as_str());
    if text.trim().is_empty() {
        let help = format!("Paste a table into it, and save it. {HELP}");
        return Err(Diagnostic::new(format!("{name} is empty.")).help(help));
    }
    let document = match Format::of(&decode::extension(name), text) {
        Format::Foundry => read::foundry::read(source)?,
        Format::Text => find::tables(read::text::read(text).into_iter().map(Block::Line).collect(), reading)?,
        Format::Markdown => find::tables(read::markdown::read(text)?, reading)?,
        Format::Html => find::tables(read::html::read(text)?, reading)?,
        Format::Sheet(separator) => find::tables(read::sheet::read(source, separator)?, reading)?,
    };
    if document.tables.is_empty() {
        return Err(Diagnostic::new(format!("There is no table in {name}, or none with more than one row.")).help(HELP));
    }
    Ok(document)
}

impl Imported {
    /// Every table's fault as one message, if there are any.
    pub fn fault(&self) -> Option<Diagnostic> {
        faults::merged(self.tables.iter().filter_map(|table| table.fault.clone()).collect())
    }

    /// Names the faulty tables, for a command that goes on without them.
    pub fn warning(&self) -> Option<Diagnostic> {
        let faulty = self.tables.iter().filter(|table| table.fault.is_some());
        let each = faulty.map(|found| Diagnostic::warning(format!("`{}` cannot be rolled yet.", found.table.name)));
        Some(faults::merged(each.collect())?.help("`tumble check` on this file says what to mend, and where."))
    }

    /// Whether it is a document in which most tables are sound, and so worth loading despite the others.
    pub fn is_mostly_sound(&self) -> bool {
        self.tables.iter().filter(|table| table.fault.is_some()).count() * 2 < self.tables.len()
    }

    /// The text, with each faulty table replaced by a list of its lines that can be shown, but refuses to be rolled.
    pub fn without_faults(self) -> String {
        let (mut text, mut done) = (String::new(), 0);
        for Found { table: Table { name, .. }, fault, span } in &self.tables {
            let Some(fault) = fault else { continue };
            let words = [fault.message.as_str(), fault.help.as_deref().unwrap_or_default()].join(" ");
            text += self.text.get(done..span.start).unwrap_or_default();
            text.extend(fault.message.lines().flat_map(|line| ["# This cannot be rolled yet. ", line, "\n"]));
            text += &format!("table {name}\n");
            // A weight is worked out before any row is picked, and only text in it can hold a statement.
            let mut weight =
                format!(" ^{{\"{{refuse \"{}\"}}\"}}", row_text::escaped(&words.replace(crate::syntax::QUOTES, "'")));
            let written = self.text.get(span.clone()).unwrap_or_default().trim_end_matches("end\n");
            for line in written.lines().skip(1) {
                text += &format!("- {}{}\n", row_text::escaped(line), std::mem::take(&mut weight));
            }
            text += "end\n";
            done = span.end;
        }
        if done == 0 { self.text } else { text + self.text.get(done..).unwrap_or_default() }
    }
}
