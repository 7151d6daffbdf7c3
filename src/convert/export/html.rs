//! HTML with no scripts and no styles, which every blog accepts.

use std::mem::discriminant;

use maud::{DOCTYPE, Html, html};

use super::anchor;
use super::formatted::Formatted;
use super::table::{Document, Piece, Table};
use crate::formatting::{Line, LineKind, Run};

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
    html! {
        h2 id=(anchor(&table.name)) { (table.name) } "\n"
        @for paragraph in table.preamble() { p { (paragraph) } "\n" }
        @match table.text() {
            Some(text) => { div { (phrase(text)) } "\n" },
            None => (rows(table)),
        }
    }
}

fn rows(table: &Table) -> Html {
    let headings = table.headings();
    html! {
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
    formatted(pieces, |pieces| {
        html! {
            @for piece in pieces {
                @match piece {
                    Piece::Link(name) => a href={ "#" (anchor(name)) } { (name) },
                    Piece::Blank(name) => i { (name) },
                    _ => (piece.in_words()),
                }
            }
        }
    })
}

/// A phrase with its formatting as elements. `words` writes the pieces inside them.
pub fn formatted(phrase: &[Piece], words: fn(&[Piece]) -> Html) -> Html {
    let phrase = Formatted::of(phrase);
    let run = |run: &Run| {
        let words = words(&phrase.pieces(run));
        let words = if run.is_italic {
            html! { em { (words) } }
        } else {
            words
        };
        if run.is_bold {
            html! { strong { (words) } }
        } else {
            words
        }
    };
    let line = |line: &Line| {
        html! {
            @for (link, runs) in line.by_link() {
                @let words = html! { @for each in runs { (run(each)) } };
                @match link {
                    Some(address) => a href=(phrase.text[address]) rel="noopener nofollow" { (words) },
                    None => (words),
                }
            }
        }
    };
    let is_same_block = |one: &Line, next: &Line| discriminant(&one.kind) == discriminant(&next.kind);
    html! {
        @for block in phrase.lines.chunk_by(is_same_block) {
            @match block[0].kind {
                LineKind::Item { .. } => (list(block, &line)),
                _ => @for (index, each) in block.iter().enumerate() {
                    @match each.kind {
                        // It lies under the table's own heading.
                        LineKind::Heading { level: 2 } => h3 { (line(each)) },
                        LineKind::Heading { .. } => h4 { (line(each)) },
                        _ => { @if index > 0 { br; } (line(each)) }
                    }
                },
            }
        }
    }
}

/// `items` start with one that is no deeper than any other.
fn list(items: &[Line], line: &dyn Fn(&Line) -> Html) -> Html {
    html! {
        ul {
            @for family in items.chunk_by(|_, next| next.kind != items[0].kind) {
                li { (line(&family[0])) @if family.len() > 1 { (list(&family[1..], line)) } }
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
