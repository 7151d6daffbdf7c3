//! What is done to a file's text before any game has it: importing and tidying.

use indexmap::IndexMap;

use super::game::News;
use crate::convert::import::{self, Found, Purpose, Reading, decode, encode_like, is_tbl, unwrapped};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::error::{self, Error};
use crate::limits;
use crate::syntax::format::{format, renumber};
use crate::wording::counted;

/// A file in a new form.
pub struct Conversion<T> {
    pub content: T,
    pub news: News,
    /// Whether all is well with it.
    pub is_sound: bool,
}

/// A file as text to load, and what became of it if it had to be converted.
///
/// A faulty table among sound ones refuses to be rolled, unless `is_strict` has it stop the whole file.
pub fn as_tbl(name: &str, bytes: &[u8], reading: &Reading, is_strict: bool) -> Fallible<(String, Option<News>)> {
    let text = unwrapped(decode(name, bytes)?);
    if is_tbl(name, &text) {
        return Ok((text, None));
    }
    let imported = import::import(name, text, reading, Purpose::Loading)?;
    if let Some(fault) = imported.fault().filter(|_| is_strict || !imported.is_mostly_sound()) {
        return Err(fault);
    }
    let notes = imported.tables.iter().filter(|found| !found.table.notes.is_empty()).map(report).collect();
    let troubles = imported.warning().into_iter().map(Error::from).collect();
    Ok((imported.without_faults(), Some(News { notes, troubles })))
}

/// A file in another format as a `.tbl` to keep, even if there is something to mend in it.
pub fn import(name: &str, bytes: &[u8], reading: &Reading) -> Fallible<Conversion<String>> {
    let text = unwrapped(decode(name, bytes)?);
    if is_tbl(name, &text) {
        let help = format!("It can be rolled as it is, with `tumble roll {name}`.");
        return Err(Diagnostic::new(format!("{name} is already written in Tumble's own language.")).help(help));
    }
    let imported = import::import(name, text, reading, Purpose::Keeping)?;
    let help = "The `.tbl` has been written all the same. Mend it there, and `tumble check` will say when it is right.";
    let troubles = match (imported.fault(), imported.tables.iter().any(|found| found.table.doubt.is_some())) {
        // A guess is written only among sound tables, and under a comment that says so.
        (Some(fault), true) if !imported.is_mostly_sound() => return Err(fault),
        (fault, is_unsure) => {
            Vec::from_iter(fault.map(|fault| if is_unsure { fault } else { fault.help(help) }.into()))
        }
    };
    // Text that the formatter turns down has a fault, which is among the troubles.
    let tidied = imported.is_converted.then(|| format(name, &imported.text).ok()).flatten();
    let news = News { notes: imported.tables.iter().map(report).collect(), troubles };
    Ok(Conversion { content: tidied.unwrap_or(imported.text), is_sound: news.troubles.is_empty(), news })
}

fn report(Found { table, .. }: &Found) -> String {
    let die = table.die.as_deref().unwrap_or("a list");
    let mut text = format!("Found {}: {die}, {}", table.name, counted(table.rows.len(), "row"));
    let mut notes: IndexMap<&str, usize> = IndexMap::new();
    table.notes.iter().for_each(|note| *notes.entry(note).or_default() += 1);
    for (note, count) in notes.iter().take(limits::MESSAGES) {
        let times = if *count == 1 { String::new() } else { format!(" ({count} times)") };
        text += &format!("\n  {}{times}", error::abridged(note));
    }
    if notes.len() > limits::MESSAGES {
        text += &format!("\n  … and {} more.", notes.len() - limits::MESSAGES);
    }
    text
}

/// A file formatted, in the encoding that it was saved in. It is not sound if a table could not be renumbered.
pub fn tidy(name: &str, saved: &[u8], renumbers: bool) -> Result<Conversion<Vec<u8>>, Error> {
    let text = decode(name, saved)?;
    if !is_tbl(name, &text) || unwrapped(text.clone()) != text {
        let warning = Diagnostic::warning(format!("{name} is not in Tumble's own language, so it is left as it is."))
            .help("It rolls all the same. `tumble import` turns it into a tidy `.tbl`.");
        let troubles = Vec::from_iter((!text.trim().is_empty()).then(|| warning.into()));
        return Ok(Conversion { content: saved.to_vec(), news: News { troubles, ..News::default() }, is_sound: true });
    }
    let (text, warnings) = if renumbers { renumber(name, &text)? } else { (text, None) };
    let news = News { troubles: warnings.into_iter().collect(), ..News::default() };
    Ok(Conversion { content: encode_like(saved, &format(name, &text)?), is_sound: news.troubles.is_empty(), news })
}
