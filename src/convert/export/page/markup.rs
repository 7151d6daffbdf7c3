//! The tables and the credits, as HTML.

use indexmap::IndexSet;
use maud::{Html, html};

use super::sheet::{Rollable, Sheet};
use crate::convert::export::anchor;
use crate::convert::export::html::phrase;
use crate::convert::export::table::{Row, Table, credit_fields};
use crate::odds::percent;
use crate::syntax::ast::Credits;

/// A table with more rows than this scrolls in a box of its own.
const MOST_ROWS_IN_FULL: usize = 36;
/// A page with more entries than this starts with a list of them.
const MOST_ENTRIES_UNLISTED: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Page,
    /// Under the post's own title, so every heading is a level lower.
    Post,
}

pub fn body(sheet: &Sheet, setting: Setting) -> Html {
    let own = sheet.credits.first();
    let credits: IndexSet<String> = sheet.credits.iter().filter_map(credit).map(Html::into_string).collect();
    html! {
        div.masthead {
            @match setting {
                Setting::Page => h1.title { (sheet.title) },
                Setting::Post => @if let Some(title) = own.and_then(|own| own.title.as_ref()) { h2.title { (title) } },
            }
            @if let Some(author) = own.and_then(|own| own.author.as_ref()) { p.byline { "by " (author) } }
            @if setting == Setting::Page && sheet.entries.len() > MOST_ENTRIES_UNLISTED {
                nav.contents aria-label="Contents" {
                    ul { @for entry in &sheet.entries { li { a href={ "#" (anchor(&entry.title)) } { (entry.title) } } } }
                }
            }
        }
        div.entries {
            @for each in &sheet.entries { (entry(each, setting)) }
            @if !sheet.effects.is_empty() {
                section.glossary {
                    div.heading { (name("Effects", setting)) }
                    dl { @for (name, help) in &sheet.effects { dt { (name) } dd { (prose(help)) } } }
                }
            }
        }
        div.credits { @for line in credits { (Html::from_already_escaped(line)) } }
    }
}

fn name(name: &str, setting: Setting) -> Html {
    html! {
        @match setting {
            Setting::Page => h2.name { (name) },
            Setting::Post => h3.name { (name) },
        }
    }
}

/// A comment's words, in which backticks mark code.
fn prose(text: &str) -> Html {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 0 { (part) } @else { code { (part) } }
        }
    }
}

fn entry(entry: &Rollable, setting: Setting) -> Html {
    html! {
        section.entry id=(anchor(&entry.title)) {
            div.heading {
                (name(&entry.title, setting))
                @for paragraph in &entry.help { p.help { (prose(paragraph)) } }
            }
            @if let Some(table) = &entry.table {
                // It may scroll, so the keyboard must be able to reach it.
                div.rows.long[table.rows.len() > MOST_ROWS_IN_FULL] tabindex="0" role="group" aria-label=(entry.title) {
                    (rows(table, entry.has_fixed_chances))
                }
            }
        }
    }
}

fn rows(table: &Table, has_fixed_chances: bool) -> Html {
    let headings = table.headings();
    let total: f64 = table.rows.iter().map(|row| row.weight() as f64).sum();
    // Where the rows are all alike, the die says as much.
    let shows_chances = has_fixed_chances && table.rows.chunk_by(|one, next| one.weight() == next.weight()).count() > 1;
    let row = |row: &Row| {
        html! {
            th scope="row" { (row.written_key()) }
            @for column in 0..headings.len() { td { (phrase(row.cells.get(column).map_or(&[], Vec::as_slice))) } }
            @if shows_chances { td.chance { (percentage(row.weight() as f64 / total)) } }
        }
    };
    html! {
        table {
            thead {
                tr {
                    th scope="col" { (table.die) }
                    @for heading in &headings { @if heading.is_empty() { td {} } @else { th scope="col" { (heading) } } }
                    @if shows_chances { th.chance scope="col" { "Chance" } }
                }
            }
            tbody { @for each in &table.rows { tr { (row(each)) } } }
        }
    }
}

/// Two figures or so.
fn percentage(chance: f64) -> String {
    if chance == 0.0 { "0%".to_owned() } else { percent(chance, usize::from(chance < 0.1)).replace(".0%", "%") }
}

fn credit(credits: &Credits) -> Option<Html> {
    let is_address = |text: &str| ["https://", "http://"].iter().any(|scheme| text.starts_with(scheme));
    // A title alone credits nobody.
    credits.author.as_ref().or(credits.source.as_ref()).or(credits.license.as_ref())?;
    Some(html! {
        p {
            @for (index, (label, text)) in credit_fields(credits).enumerate() {
                @if index > 0 { " · " }
                (label) ": "
                @if is_address(text) && !text.contains(' ') { a href=(text) rel="noopener" { (text) } } @else { (text) }
            }
        }
    })
}
