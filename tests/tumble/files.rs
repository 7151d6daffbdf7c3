//! What every subcommand agrees on about a file: its encoding, what it opens with, and what became of it.

use crate::support::Desk;

const ROAD: &str = "proc journey\n  say \"You meet [Foe].\"\nend\n\ntable Foe\na toad\nend\n";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn another_encoding_is_refused_at_its_line_wherever_a_file_is_read() {
    let windows = b"table Price\r\nfree\r\n\xa35\r\nend\r\n";
    let desk = Desk::with("a.tbl", windows);
    desk.write("a.txt", b"1 caf\xc3\xa9\n2 tea\n3 \xff\n");
    desk.write("user.tbl", "use \"a.tbl\"\n");
    desk.write("c.json", b"{\n\n\xa3}");
    let commands = [
        "roll a.tbl",
        "check a.tbl",
        "fmt a.tbl",
        "add a.tbl",
        "roll user.tbl",
        "import a.txt",
        "roll d6 --campaign c.json",
    ];
    for command in commands {
        desk.run(&command.split(' ').collect::<Vec<_>>()).failure(&["line 3", "Save As", "UTF-8"]);
    }
    desk.run_with_input(&[], b"1\n2\n\"\xa35\"\n").failure(&["line 3", "UTF-8"]);
    assert_eq!(std::fs::read(desk.path("a.tbl")).unwrap(), windows);
}

#[test]
fn a_campaign_and_a_script_may_be_utf_16() {
    let desk = Desk::new();
    desk.roll(&["--campaign", "c.json", "price = \"£5\""]);
    desk.write("c.json", utf16(&std::fs::read_to_string(desk.path("c.json")).unwrap()));
    assert_eq!(desk.run_with_input(&["--campaign", "c.json"], utf16("price\r\n\"é\"\r\n")).success(), "£5\né");
}

#[test]
fn a_file_that_opens_with_a_procedure_runs_it_everywhere() {
    let desk = Desk::with("road.tbl", ROAD);
    assert_eq!(desk.roll(&["road.tbl"]), "You meet a toad.");
    assert!(desk.run(&["odds", "road.tbl"]).success().contains("You meet a toad."));
    desk.run(&["pack", "road.tbl", "-o", "packed.tbl"]).success();
    assert_eq!(desk.roll(&["packed.tbl"]), "You meet a toad.");
    desk.run(&["add", "road.tbl"]).success();
    assert_eq!(desk.roll(&["road"]), "You meet a toad.");
}

#[test]
fn a_helper_at_the_top_of_a_file_is_passed_over() {
    for helper in ["proc twice(n)\n  return [Foe] \nend", "proc two\n  return 2\nend"] {
        let desk = Desk::with("a.tbl", format!("{helper}\ntable Foe\na toad\nend\n"));
        assert_eq!(desk.roll(&["a.tbl"]), "a toad");
    }
}

#[test]
fn rolling_a_pasted_table_reports_what_importing_it_does() {
    let desk = Desk::with("a.txt", "Loot\n1 A sword\n2 A shield\n3 A cloak\n4 Roll twice\n");
    let report = desk.run(&["import", "a.txt"]).stderr;
    assert!(report.lines().count() > 1, "{report}");
    assert_eq!(desk.run(&["roll", "a.txt", "-n", "3"]).stderr, report);
    assert_eq!(desk.run_with_input(&[], ":load a.txt\nloot\nloot\n").stderr, report);
    desk.write("plain.txt", "1 A sword\n2 A shield\n");
    assert_eq!(desk.run(&["roll", "plain.txt"]).stderr, "");
}

#[test]
fn a_picture_replaces_another_only_by_force() {
    let desk = Desk::with("map.svg", "<svg>my map</svg>");
    desk.run(&["odds", "2d6", "--svg", "map.svg"]).failure(&["already exists", "--force"]);
    assert_eq!(std::fs::read_to_string(desk.path("map.svg")).unwrap(), "<svg>my map</svg>");
    desk.run(&["odds", "2d6", "--svg", "map.svg", "--force"]).success();
    assert!(std::fs::read_to_string(desk.path("map.svg")).unwrap().contains("Odds of 2d6"));
}
