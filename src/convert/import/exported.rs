//! What `export` has to write as prose, turned back into the language's own forms.

use super::table::Document;
use crate::convert::{CREDIT_LABELS, CREDIT_SEPARATOR, DECK};

/// Marks the decks, and takes the first line of credits out of the prose. Gives that as the header of a file.
pub fn restore(document: &mut Document) -> String {
    for table in &mut document.tables {
        table.is_deck |= table.comments.extract_if(.., |paragraph| paragraph == DECK).count() > 0;
    }
    let mut prose = document.closing.iter().chain(document.tables.iter().flat_map(|table| &table.comments));
    let Some((line, header)) = prose.find_map(|line| Some((line.clone(), header(line)?))) else { return String::new() };
    let everywhere = document.tables.iter_mut().map(|table| &mut table.comments).chain([&mut document.closing]);
    everywhere.for_each(|paragraphs| paragraphs.retain(|paragraph| *paragraph != line));
    header
}

fn header(line: &str) -> Option<String> {
    // Each label may come once, in its order.
    let mut labels = CREDIT_LABELS.iter();
    let field = |field: &str| {
        let (label, text) = field.split_once(": ").filter(|(_, text)| !text.contains('\n'))?;
        labels.any(|known| *known == label).then(|| format!("{}: {text}\n", label.to_lowercase()))
    };
    line.split(CREDIT_SEPARATOR).map(field).collect()
}
