//! HTML with no scripts and no styles, which every blog accepts.

use maud::{DOCTYPE, Html, html};

use super::anchor;
use super::table::{Document, Piece, Table};

pub fn write(document: &Document) -> String {
    let title = document.credits.title.as_deref();
    let page = html! {
        (DOCTYPE) "\n"
        html {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (title.or(document.tables.first().map(|table| &*table.name)).unwrap_or_default()) }
            }
            "\n"
            body {
                "\n"
                @if let Some(title) = title { h1 { (title) } "\n" }
                @for each in &document.tables { (table(each)) }
                @for line in document.credit_lines() { p { small { (line) } } "\n" }
            }
        }
        "\n"
    };
    page.into_string()
}

fn table(table: &Table) -> Html {
    let headings = table.headings();
    html! {
        h2 id=(anchor(&table.name)) { (table.name) } "\n"
        @for paragraph in table.preamble() { p { (paragraph) } "\n" }
        table cellpadding="4" {
            "\n"
            thead {
                tr {
                    @for heading in std::iter::once(&table.die).chain(&headings) {
                        th scope="col" align="left" { (heading) }
                    }
                }
            }
            "\n"
            tbody {
                "\n"
                @for row in &table.rows {
                    tr valign="top" {
                        td nowrap { (row.written_key()) }
                        @for cell in &row.cells { td { (phrase(cell)) } }
                    }
                    "\n"
                }
            }
        }
        "\n"
    }
}

pub fn phrase(pieces: &[Piece]) -> Html {
    html! {
        @for piece in pieces {
            @match piece {
                Piece::Words(words) | Piece::Roll { words, .. } => (lines(words)),
                Piece::Link(name) => a href={ "#" (anchor(name)) } { (name) },
                Piece::Blank(name) => i { (name) },
            }
        }
    }
}

/// Text that keeps its line breaks.
pub fn lines(text: &str) -> Html {
    html! {
        @for (index, line) in text.split('\n').enumerate() {
            @if index > 0 { br; }
            (line)
        }
    }
}
