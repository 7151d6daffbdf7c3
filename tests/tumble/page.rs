//! `export --to page` and `--to snippet`, as far as they can be checked without a browser. tests/browser has the rest.

use scraper::{Html, Selector};

use crate::support::Desk;

const FORMATS: [&str; 2] = ["page", "snippet"];
const FEN: &str = include_str!("../browser/tables/fen.tbl");
const HOSTILE: &str = include_str!("../browser/tables/hostile.tbl");

fn export(desk: &Desk, file: &str, format: &str) -> String {
    desk.run(&["export", file, "--to", format]).success()
}

fn texts(html: &str, selector: &str) -> Vec<String> {
    Html::parse_document(html).select(&Selector::parse(selector).unwrap()).map(|found| found.text().collect()).collect()
}

#[test]
fn the_markup_alone_shows_rows_chances_and_credits() {
    for format in FORMATS {
        let html = export(&Desk::with("fen.tbl", FEN), "fen.tbl", format);
        assert_eq!(texts(&html, ".entry .name"), ["Fen encounter", "Hue", "Keepsake", "Omen", "Light lantern", "Ford"]);
        assert_eq!(
            texts(&html, "#hue tbody tr > *"),
            ["1-3", "ashen", "50%", "4-5", "ivory", "33%", "6", "umber", "17%"]
        );
        assert_eq!(texts(&html, "#fen-encounter td.chance"), ["2.8%", "14%", "25%", "17%", "25%", "14%", "2.8%"]);
        assert!(texts(&html, ".credits").concat().contains("Author: The Tumble project"));
        assert_eq!(texts(&html, ".credits a"), ["https://example.com/fen"]);
    }
}

#[test]
fn bundled_tables_that_roll_on_each_other_show_once() {
    assert_eq!(texts(&export(&Desk::new(), "crit", "page"), ".entry .name"), ["Crit", "Fumble"]);
}

#[test]
fn chances_that_can_change_are_not_shown() {
    let desk = Desk::with("luck.tbl", "table Luck(bonus = 0): d6 + bonus\n1-5 Bad\n6+ Good\nend\n");
    assert!(texts(&export(&desk, "luck.tbl", "page"), ".chance").is_empty());
}

#[test]
fn import_and_roll_get_the_file_back() {
    for (format, text) in FORMATS.into_iter().zip([FEN, HOSTILE]) {
        let desk = Desk::with("own.tbl", text);
        desk.write("own.html", export(&desk, "own.tbl", format));
        assert_eq!(desk.run(&["import", "own.html"]).success(), desk.run(&["pack", "own.tbl"]).success());
        assert_eq!(desk.roll(&["own.html", "--seed", "4"]), desk.roll(&["own.tbl", "--seed", "4"]));
    }
}

#[test]
fn the_files_that_it_uses_come_too_with_their_credits() {
    let desk = Desk::with("cave.tbl", "use \"loot/gems.tbl\"\n\ntable Cave\n[Gem] in a pool\n[Gem] on a ledge\nend\n");
    desk.write("loot/gems.tbl", "author: Gem Blog\n\ntable Gem\njet\nopal\nend\n");
    let html = export(&desk, "cave.tbl", "page");
    assert_eq!(texts(&html, ".entry .name"), ["Cave", "Gem"]);
    assert_eq!(texts(&html, ".credits p"), ["Author: Gem Blog"]);
    assert!(!html.contains("loot/"));
    let rolls = |desk: Desk, file| desk.roll(&[file, "-n", "9", "--seed", "2"]);
    assert_eq!(rolls(Desk::with("cave.html", html), "cave.html"), rolls(desk, "cave.tbl"));
}

#[test]
fn import_names_the_trouble_with_two_files_or_half_of_one() {
    let desk = Desk::with("fen.tbl", FEN);
    let (fen, crit) = (export(&desk, "fen.tbl", "snippet"), export(&desk, "crit", "snippet"));
    desk.run_with_input(&["import", "-"], format!("{fen}{crit}")).failure(&["2 files", "fen.tbl, crit.tbl"]);
    desk.run_with_input(&["import", "-"], &fen[..fen.len() / 2]).failure(&["damaged"]);
    desk.run_with_input(&["import", "-"], format!("{fen}{fen}")).success();
}

#[test]
fn hostile_text_makes_no_element_and_no_escape_code() {
    let desk = Desk::with(
        "hostile.tbl",
        format!("{HOSTILE}\ntable Paint\n\x1b[31m] red \u{9b}2J\nend\n").replace("[31m]", "\\[31m"),
    );
    for format in FORMATS {
        let html = export(&desk, "hostile.tbl", format);
        assert_eq!(texts(&html, "script").len(), 2);
        assert!(texts(&html, "img, b, a[href^=javascript]").is_empty());
        assert!(texts(&html, "td")[0].starts_with("</script><script>window.breached = 1</script> <!-- <script> <img"));
        assert!(!html.contains(char::is_control) && !html.contains("\\u001b"));
    }
}

#[test]
fn nothing_gets_in_but_the_file() {
    let desk = Desk::with("private/fen.tbl", FEN);
    desk.write("private/plot.tbl", "title: Whodunit\ntable Culprit\nThe butler\nend\n");
    let (fen, plot) = (desk.path("private/fen.tbl"), desk.path("private/plot.tbl"));
    let html = desk.run(&["export", fen.to_str().unwrap(), "-f", plot.to_str().unwrap(), "--to", "page"]).success();
    assert_eq!(html, export(&Desk::with("fen.tbl", FEN), "fen.tbl", "page"));
    desk.run(&["export", "private/fen.tbl", "hue", "--to", "snippet"]).failure(&["whole of its file"]);
}

#[test]
fn a_small_file_is_under_500_kb() {
    let desk = Desk::with("fen.tbl", FEN);
    for format in FORMATS {
        let size = export(&desk, "fen.tbl", format).len();
        assert!(size < 500_000, "the {format} is {size} bytes");
    }
}

#[test]
fn what_is_packed_has_no_mark_that_a_blog_would_act_on() {
    let data = texts(&export(&Desk::new(), "crit", "snippet"), "script[data-tumble]").concat();
    let data: serde_json::Value = serde_json::from_str(&data).unwrap();
    for packed in ["engine", "library"].map(|key| data[key].as_str().unwrap()) {
        assert!(packed.len() > 1000);
        assert_eq!(packed.chars().find(|mark| !mark.is_ascii_graphic() || "{[<>&\"'`\\".contains(*mark)), None);
    }
}

#[test]
fn a_pasted_table_can_be_exported_and_a_file_with_nothing_to_roll_cannot() {
    let desk = Desk::with("torches.tbl", "var torches = 6\n");
    desk.run(&["export", "torches.tbl", "--to", "page"]).failure(&["no table or procedure"]);
    let html = desk.run_with_input(&["export", "-", "--to", "page"], "1-3 Rats\n4 Bats\n").success();
    assert_eq!(texts(&html, "tbody th"), ["1-3", "4"]);
}

#[test]
fn it_says_that_comments_are_published_if_there_are_any() {
    for format in FORMATS {
        for (comment, is_told) in [("# The abbot did it.\n", true), ("", false)] {
            let desk = Desk::with("hue.tbl", format!("use conditions\n{comment}\ntable Hue\nred\nend\n"));
            let run = desk.run(&["export", "hue.tbl", "--to", format]);
            assert_eq!((run.status, run.stderr.contains("comments included")), (Some(0), is_told));
        }
    }
}
