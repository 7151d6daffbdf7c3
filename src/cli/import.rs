//! `tumble import`.

use std::io::Write;

use indexmap::IndexMap;

use super::loading::Hints;
use super::output::Output;
use crate::convert::import::{self, Found, Purpose};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::error;
use crate::limits;
use crate::program::Files;
use crate::store::disk::{self, Disk};
use crate::syntax;
use crate::terminal;
use crate::terminal::failure::{self, Failure};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble import pasted.txt -o marsh.tbl
  tumble import shop.csv --die none")]
pub struct Arguments {
    /// Plain text, Markdown, CSV, TSV, HTML or Foundry VTT JSON; `-` reads standard input
    #[arg(value_name = "FILE")]
    file: String,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    hints: Hints,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (name, text) = read(&arguments.file)?;
    if import::is_tbl(&name, &text) {
        let help = format!("It can be rolled as it is, with `tumble roll {name}`.");
        return Err(Diagnostic::new(format!("{name} is already written in Tumble's own language.")).help(help).into());
    }
    let imported = import::import(&name, text, &arguments.hints.reading(), Purpose::Keeping)?;
    // A guess is written only among sound tables, and under a comment that says so.
    if !imported.is_mostly_sound() && imported.tables.iter().any(|table| table.is_unsure) {
        return imported.fault().map_or(Ok(()), |fault| Err(fault.into()));
    }
    // Text that the formatter turns down has a fault, which is reported below.
    let tidied = imported.is_converted.then(|| syntax::format::format(&name, &imported.text).ok()).flatten();
    arguments.output.write(&terminal::clean(tidied.as_ref().unwrap_or(&imported.text)))?;
    let report: String = imported.tables.iter().map(report).collect();
    // The table has been written, so a report that cannot be is no failure.
    let _ = anstream::stderr().write_all(terminal::clean(&report).as_bytes());
    let Some(fault) = imported.fault() else { return Ok(()) };
    let help = "The `.tbl` has been written all the same. Mend it there, and `tumble check` will say when it is right.";
    failure::print(&if imported.tables.iter().any(|table| table.is_unsure) { fault } else { fault.help(help) }.into());
    Err(Failure::Reported)
}

/// What to call the input, and its text.
fn read(file: &str) -> Fallible<(String, String)> {
    let location = Disk::default().locate(file, None)?;
    Ok((location.name.clone(), disk::read_text(&location)?))
}

fn report(table: &Found) -> String {
    let rows = if table.rows == 1 { "1 row".to_owned() } else { format!("{} rows", table.rows) };
    let mut text = format!("Found {}: {}, {rows}\n", table.name, table.die.as_deref().unwrap_or("a list"));
    let mut notes: IndexMap<&str, usize> = IndexMap::new();
    table.notes.iter().for_each(|note| *notes.entry(note).or_default() += 1);
    for (note, count) in notes.iter().take(limits::MESSAGES) {
        let note = error::abridged(note);
        text += &if *count == 1 { format!("  {note}\n") } else { format!("  {note} ({count} times)\n") };
    }
    if notes.len() > limits::MESSAGES {
        text += &format!("  … and {} more.\n", notes.len() - limits::MESSAGES);
    }
    text
}
