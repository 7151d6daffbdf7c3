//! A page or a snippet that Tumble exported. It carries its own `.tbl`, so nothing needs converting.

use indexmap::IndexSet;
use scraper::Html;
use serde::Deserialize;

use super::html::check_nesting;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::source::Source;

/// The attribute of the script that holds an export's data.
const MARK: &str = "data-tumble";

#[derive(Deserialize)]
struct Payload {
    /// Each one's name and text.
    files: Vec<(String, String)>,
}

/// The text of the file inside `source`, if that is or holds an export.
pub fn carried_file(source: &Source) -> Fallible<Option<String>> {
    if !source.text.contains(MARK) {
        return Ok(None);
    }
    check_nesting(&source.text)?;
    let (page, mut files) = (Html::parse_document(&source.text), IndexSet::new());
    let elements = page.root_element().descendent_elements();
    for script in elements.filter(|element| element.value().name() == "script" && element.attr(MARK).is_some()) {
        let payload: Payload = serde_json::from_str(&script.text().collect::<String>()).map_err(|_| {
            Diagnostic::new(format!("{} was made by Tumble, but the file inside it is damaged.", source.name))
                .help("Save the whole page again, or press its Download button.")
        })?;
        files.extend(payload.files);
    }
    if files.len() > 1 {
        let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
        let message = format!("{} holds {} files: {}.", source.name, names.len(), names.join(", "));
        return Err(Diagnostic::new(message).help("Open it in a browser, and press the Download button under each."));
    }
    Ok(files.pop().map(|(_, text)| text))
}
