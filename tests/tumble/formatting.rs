//! Bold, italics, links, headings and items, as the exports and the play report write them.

use proptest::prelude::{Strategy, prop, prop_assert, proptest};
use scraper::{Html, Selector};

use crate::support::{Desk, seeded};

fn export(row: &str, format: &str) -> String {
    let tbl = format!("table T: d1\n1 {row}\nend\ntable Place\nYork\nend\n");
    Desk::with("t.tbl", tbl).run(&["export", "t.tbl", "--to", format]).success()
}

fn cell(row: &str) -> String {
    export(row, "html").split("<td>").nth(1).unwrap().split("</td>").next().unwrap().to_owned()
}

#[test]
fn formatting_becomes_elements() {
    let link = |words: &str| format!("<a href=\"https://x.org/a_(b)\" rel=\"noopener nofollow\">{words}</a>");
    for (row, html) in [
        ("**a** and *b*, ***c***", "<strong>a</strong> and <em>b</em>, <strong><em>c</em></strong>"),
        ("**Trade:** two **wolf**s (*sic*)", "<strong>Trade:</strong> two <strong>wolf</strong>s (<em>sic</em>)"),
        ("**Sword* +1**", "<strong>Sword* +1</strong>"),
        ("赤い**竜**だ", "赤い<strong>竜</strong>だ"),
        ("**[Place]**", "<strong><a href=\"#place\">Place</a></strong>"),
        ("\\[*sic*\\]", "[<em>sic</em>]"),
        ("[a *b*](https://x.org/a_(b))", &link("a <em>b</em>")),
        ("[to [Place]](https://x.org/a_(b))", &link("to [Place]")),
        ("## Inn\\nWarm.\\nDry.\\n### Fare", "<h3>Inn</h3>Warm.<br>Dry.<h4>Fare</h4>"),
        ("A:\\n- a\\n   - b\\n  - c\\n- d", "A:<ul><li>a<ul><li>b</li><li>c</li></ul></li><li>d</li></ul>"),
    ] {
        assert_eq!(cell(row), html, "{row}");
    }
}

#[test]
fn stars_that_mean_something_else_and_escaped_marks_stay_as_they_are() {
    let plain = [
        "2*3*4 and 2**3**4",
        "Sword* and shield*",
        "a * b * c, *",
        "(a)*(b)*(c)",
        "f**k this s**t",
        "'*' or '*'",
        "*one<br>two*",
        "#1 and ##2",
        "-5 speed",
        "[x](ftp://x.org) [y](javascript:a.b) [](https://x.org)",
    ];
    for row in plain {
        assert_eq!(cell(&row.replace("<br>", "\\n")), row);
    }
    for (row, html) in [
        ("\\*a\\* `**b**` *c\\*", "*a* **b** *c*"),
        ("\\- a\\n\\## b\\n`- c`", "- a<br>## b<br>- c"),
        ("\\[a\\](https://x.org)", "[a](https://x.org)"),
    ] {
        assert_eq!(cell(row), html, "{row}");
    }
}

#[test]
fn each_export_keeps_what_it_can() {
    let row = "## Inn\\n- **2d6** *ales* \\*here\\*![map](https://x.org)";
    for (format, written) in [
        ("markdown", r"| **Inn**<br>- **2d6** *ales* \*here\*\![map](https://x.org) |"),
        ("csv", "\"## Inn\n- **2d6** *ales* *here*![map](https://x.org)\""),
        ("foundry", "<h3>Inn</h3><ul><li><strong>[[/r 2d6]]</strong> <em>ales</em> *here*!<a href="),
        ("roll20", "--Inn • 2d6 ales *here*!map (https://x.org) --"),
        ("page", "<td><h3>Inn</h3><ul><li><strong>2d6</strong>"),
    ] {
        assert!(export(row, format).contains(written), "{format}: {:.2000}", export(row, format));
    }
}

#[test]
fn a_pipe_and_the_play_report_get_markdown() {
    let tbl = "table T\n## [Place]\\n- [**[Place]**](https://x.org) \\*a\\* <b>\\n\\- [{1 + 1}](http://x.org/{3})\nend\n\
        table Place\nYork\nend";
    let desk = Desk::with("t.tbl", tbl);
    assert_eq!(desk.roll(&["t.tbl"]), "## York\n- [**York**](https://x.org) *a* <b>\n- [2](http://x.org/3)");
    let report = desk.run_with_input(&["t.tbl"], "t\n:log").success();
    let told = "> ## York\n>\n> - [**York**](https://x.org) \\*a\\* &lt;b&gt;\n>\n> \\- [2](http://x.org/3)";
    assert!(report.ends_with(told), "{report}");
}

/// Code for a text whose marks are all live, as they are when a function has put them together.
pub fn any_text() -> impl Strategy<Value = String> {
    let bits = "*|**| |a|\\n|- |## |`|!|(|)|[<b>](http://x.org)|[a](javascript:b.c)|[a](https://x.org/'onclick=a)|\
        {replace(\"[a](https://x.org/_)\", \"_\", \"\\\"><img>\")}|\
        {replace(\"[a](https://x.org/_)\", \"_\", \"\u{1b}\u{7}\")}|<script>|<img src=x>|&lt;|\\\"|\u{1b}\\[31m|\u{1b}\\]8;;x\u{7}|\u{9b}";
    let bits: Vec<&str> = bits.split('|').collect();
    prop::collection::vec(prop::sample::select(bits), 400).prop_map(|bits| format!("\"{}\"", bits.concat()))
}

fn holds_only_formatting(html: &str) -> bool {
    const TAGS: &str =
        "html head body meta title table thead tbody tr th td p br blockquote h1 h2 h3 h4 h5 h6 ul li strong em i a";
    Html::parse_document(html).select(&Selector::parse("*").unwrap()).all(|element| {
        let is_harmless = |(name, value): (&str, &str)| match name {
            "href" => value.starts_with("http") || value.starts_with('#'),
            _ => !name.starts_with("on") && name != "src" && name != "style",
        };
        TAGS.split(' ').any(|tag| tag == element.value().name()) && element.value().attrs().all(is_harmless)
    })
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_text_becomes_html(text in any_text()) {
        let desk = Desk::with("t.tbl", format!("table T\n{{{text}}}\nend"));
        let export = |format| desk.run(&["export", "t.tbl", "--to", format]);
        let rendered = |markdown: &str| {
            let mut html = String::new();
            pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new_ext(markdown, pulldown_cmark::Options::ENABLE_TABLES));
            html
        };
        let script = desk.run_with_input(&["t.tbl"], "t\n:log").success();
        for html in [
            export("html").success(),
            export("foundry").json()["results"][0]["text"].as_str().unwrap().to_owned(),
            rendered(&export("markdown").success()),
            rendered(script.split_once("# Play report").unwrap().1),
        ] {
            prop_assert!(holds_only_formatting(&html) && html.contains("<a href=\"http"), "{html}");
            prop_assert!(!html.contains(['\u{1b}', '\u{7}', '\u{9b}']), "{html}");
        }
    }
}
