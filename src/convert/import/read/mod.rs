//! A reader for each format, and which of them a file needs.

pub mod foundry;
pub mod html;
pub mod markdown;
pub mod page;
pub mod sheet;
pub mod text;

use super::block::is_among;
use super::decode::extension;
use crate::source;
use crate::syntax::{Keyword, Position, outline, starts_with_dice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Markdown,
    /// CSV and its kin, with the byte between cells.
    Sheet(u8),
    Html,
    Foundry,
}

impl Format {
    /// A telling extension decides. Anything may be pasted into a `.txt`, so there the text does.
    pub fn of(extension: &str, text: &str) -> Format {
        match extension {
            "md" | "markdown" | "mdx" => Format::Markdown,
            "html" | "htm" | "xhtml" => Format::Html,
            "json" => Format::Foundry,
            "csv" | "tsv" | "tab" => Format::Sheet(sheet::separator(text)),
            _ if is_json(text) => Format::Foundry,
            _ if is_html(text) => Format::Html,
            _ if is_markdown(text) => Format::Markdown,
            _ => sheet::evident_separator(text).map_or(Format::Text, Format::Sheet),
        }
    }
}

fn is_json(text: &str) -> bool {
    let inside = text.trim_start().trim_start_matches('[').trim_start().strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with('"'))
}

fn is_html(text: &str) -> bool {
    const OPENERS: &str = "doctype xml html head meta body div table tbody tr p ol ul li h1 h2 h3 h4 span b article";
    let Some(tag) = text.trim_start().strip_prefix('<') else { return false };
    tag.starts_with("!--") || super::block::words(tag).next().is_some_and(|name| is_among(name, OPENERS))
}

fn is_markdown(text: &str) -> bool {
    text.lines().take(text::SAMPLE_LINES).any(|line| {
        line.starts_with("## ")
            || line.matches("**").count() >= 2
            || line.contains("](")
            || line.contains("<table")
            || (line.contains('|') && text::is_rule(line))
    })
}

/// Whether `text` is in the language, and not a pasted table that happens to have a row such as "table lamp".
pub fn is_tbl(name: &str, text: &str) -> bool {
    let extension = extension(name);
    let lines = || source::lines(text).map(source::trim);
    let is_closed = || {
        let mut from_head = lines().skip_while(|line| outline::head(line).is_none());
        from_head.any(|line| line.eq_ignore_ascii_case("end"))
    };
    let mut said = lines().filter(|line| !line.is_empty() && !line.starts_with('#') && !outline::is_header(line));
    let Some(first) = said.next() else { return extension == "tbl" && lines().any(|line| !line.is_empty()) };
    let is_code = outline::head(first).is_some() || outline::is_use(first);
    match extension.as_str() {
        // With a lower-case keyword on top, a missing `end` is a mistake to report.
        "tbl" if is_code && first.starts_with(char::is_lowercase) => true,
        "tbl" => is_misspelt_head(first, lines()) || is_closed() || said.last() == Some("end"),
        "txt" | "" => (is_code || lines().any(|line| line.starts_with("table ") && line.contains(':'))) && is_closed(),
        _ => is_code && is_closed(),
    }
}

/// Whether a file's first line is like `tabel Foo`, and is not just a row such as "stable boy".
fn is_misspelt_head<'a>(line: &str, mut lines: impl Iterator<Item = &'a str>) -> bool {
    let Some((written, name)) = line.split_once(char::is_whitespace) else { return false };
    let word = written.to_lowercase();
    let is_near = |keyword: &&str| {
        keyword.len() > 3 && !matches!(*keyword, "same" | "text") && strsim::osa_distance(&word, keyword) == 1
    };
    Keyword::spellings(Position::Declaration).find(is_near).is_some_and(|keyword| {
        let has_its_letters = word.len() == keyword.len() && keyword.chars().all(|letter| word.contains(letter));
        let has_dice = name.split_once(':').is_some_and(|(_, roll)| starts_with_dice(roll.trim()));
        let has_name = written == word && name.starts_with(char::is_uppercase);
        has_its_letters || has_dice || has_name || lines.any(|line| line.eq_ignore_ascii_case("end"))
    })
}
