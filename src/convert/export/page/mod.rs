//! Writes tables as a page, or as a snippet for a post, with a button to roll each.
//!
//! The markup holds only the tables, so that they show without scripts. The script adds the controls.

mod markup;
mod payload;
mod sheet;

use std::io;

use maud::{DOCTYPE, Html, html};

pub use sheet::Sheet;

/// A page may run its own script and styles, and load nothing.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:";

const SHEET_STYLE: &str = include_str!("../../../web/browser/sheet.css");
const CONTROLS_STYLE: &str = include_str!("../../../web/browser/controls.css");
const PRINT_STYLE: &str = include_str!("../../../web/browser/print.css");
const PAGE_STYLE: &str = include_str!("../../../web/browser/page.css");
const SNIPPET_STYLE: &str = include_str!("../../../web/browser/snippet.css");
const SCRIPT: &str = include_str!("../../../web/script.min.js");

/// One HTML file that needs nothing else.
pub fn page(sheet: &Sheet) -> io::Result<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (sheet.title) }
                style { (Html::from_already_escaped(style(PAGE_STYLE))) }
            }
            body {
                main.tumble-sheet { (markup::body(sheet, markup::Setting::Page)) }
                (scripts(sheet, None)?)
            }
        }
        "\n"
    };
    Ok(page.into_string())
}

/// One element to paste into a post. Its styles come with its script, which keeps them to itself.
pub fn snippet(sheet: &Sheet) -> io::Result<String> {
    let snippet = html! {
        div {
            div.tumble-sheet { (markup::body(sheet, markup::Setting::Post)) }
            (scripts(sheet, Some(style(SNIPPET_STYLE)))?)
        }
        "\n"
    };
    Ok(snippet.into_string())
}

fn style(own: &str) -> String {
    [SHEET_STYLE, CONTROLS_STYLE, own, PRINT_STYLE].concat().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn scripts(sheet: &Sheet, style: Option<String>) -> io::Result<Html> {
    Ok(html! {
        script type="application/json" data-tumble { (Html::from_already_escaped(payload::json(sheet, style)?)) }
        script { (Html::from_already_escaped_const(SCRIPT)) }
    })
}
