//! `tumble fmt`.

use proptest::prelude::{Just, ProptestConfig, Strategy, prop, prop_oneof, proptest};
use proptest::test_runner::RngSeed;
use tumble::Game;

use crate::support::Desk;

#[track_caller]
fn tidies(before: &str, after: &str) {
    assert_eq!(tumble::format("a.tbl", before).unwrap(), after);
    assert_eq!(tumble::format("a.tbl", after).unwrap(), after);
}

/// Renumbers a table with these keys, and gives its new first line and keys.
#[track_caller]
fn renumbered(head: &str, keys: &str) -> String {
    let rows: String = keys.split(';').map(|key| format!("{key}  row\n")).collect();
    let tidied = Desk::new().run_with_input(&["fmt", "--renumber", "-"], format!("{head}\n{rows}end\n")).success();
    let lines: Vec<&str> = tidied.lines().map(|line| line.trim_end_matches("row").trim_end()).collect();
    format!("{} / {}", lines[0], lines[1..lines.len() - 1].join(";"))
}

#[test]
fn lines_up_keys_and_the_lines_that_carry_rows_on() {
    tidies(
        "\n\n  table Marsh: 2d6  \n 2 A hag\nwho sings\n   # rare\n3-11\tMud,  deep\n\n\n12: Eels\n  end\nvar x = 1",
        "table Marsh: 2d6\n2     A hag\n      who sings\n# rare\n3-11  Mud,  deep\n\n12:   Eels\nend\n\nvar x = 1\n",
    );
}

#[test]
fn lines_up_columns_by_their_width_on_screen() {
    tidies(
        "table Spell\nname|level\n-|-:\n火球|3\nWeb [a|b]|2\nend\n",
        "table Spell\nname      | level\n--------- | ----:\n火球      | 3\nWeb [a|b] | 2\nend\n",
    );
    tidies(
        "table Loot\n|d4|Item|\n|-|-|\n|1-3|Rope|\n|4|A lantern|\nend\n",
        "table Loot\n| d4  | Item      |\n| --- | --------- |\n| 1-3 | Rope      |\n| 4   | A lantern |\nend\n",
    );
    tidies(
        "table Blow: d2\nname|harm\n---\n1 Cut|2\n2 Great blow|4\nend\n",
        "table Blow: d2\n   name       | harm\n   ---------- | ----\n1  Cut        | 2\n2  Great blow | 4\nend\n",
    );
}

#[test]
fn indents_code_that_a_blog_has_flattened() {
    let tidy = r#"effect burning
  # It hurts.
  every round
    if amount > 1 # still hot
      say "Hot, \
        very hot"
    else if amount > 0
      let xs = [
        1, # one
        max(2,
          3)
      ]
    else
      if yes then say 1 + \
          2
    end
  end
end

table Camp: d2
1  Quiet {
     for i in [1, 2]
       say i
     end
   } night
2  [Wolves|
     Bears]
end
"#;
    tidies(&tidy.lines().map(str::trim).collect::<Vec<_>>().join("\n"), tidy);
}

#[test]
fn keeps_line_endings_and_invisible_marks() {
    tidies(
        "\u{feff}table É\r\n1\u{a0}Quoi\u{a0}? Zau\u{ad}ber\r\n2 “Non”\r\nend",
        "\u{feff}table É\r\n1  Quoi\u{a0}? Zau\u{ad}ber\r\n2  “Non”\r\nend\r\n",
    );
    tidies("table A\r1 x\r2 y\rend\r", "table A\r1  x\r2  y\rend\r");
}

#[test]
fn keeps_the_encoding() {
    let marked = |text: &str| format!("\u{feff}{text}").into_bytes();
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for encode in [&marked as &dyn Fn(&str) -> Vec<u8>, &utf16] {
        let desk = Desk::with("a.tbl", encode("table Café\n1 Crème brûlée\n2 Thé glacé\nend\n"));
        desk.run(&["fmt"]).success();
        let expected = encode("table Café\n1  Crème brûlée\n2  Thé glacé\nend\n");
        assert_eq!(std::fs::read(desk.path("a.tbl")).unwrap(), expected);
    }
}

#[test]
fn check_only_reports() {
    let untidy = "table A\n1 x\n2 y\nend\n";
    let desk = Desk::with("deep/a.tbl", untidy);
    let run = desk.run(&["fmt", "--check"]);
    assert_eq!((run.status, run.stdout.contains("a.tbl is not tidy")), (Some(1), true));
    assert_eq!(std::fs::read_to_string(desk.path("deep/a.tbl")).unwrap(), untidy);
    assert!(desk.run(&["fmt"]).success().starts_with("Tidied"));
    assert_eq!(desk.run(&["fmt", "--check"]).success(), "");
}

#[test]
fn leaves_alone_what_it_cannot_parse_and_tidies_the_rest() {
    let kept =
        [("a.tbl", "table A\n1 [x\n2 y\nend\n"), ("b.tbl", "Loot\n1. Rope\n2.   Oil\n"), ("c.csv", "1,a\n2,b\n")];
    let desk = Desk::with("d.tbl", "table A\n  x\nend\n");
    kept.iter().for_each(|(name, text)| desk.write(name, text));
    desk.run(&["fmt", "--renumber", ".", "c.csv"]).failure(&["never closed", "b.tbl is not in", "c.csv is not in"]);
    for (name, text) in kept.into_iter().chain([("d.tbl", "table A\nx\nend\n")]) {
        assert_eq!(std::fs::read_to_string(desk.path(name)).unwrap(), text);
    }
}

#[test]
fn renumbers_rows_and_fits_a_single_die() {
    for (head, keys, expected) in [
        ("table A: d6", "1-2;3;3;4-6", "table A: d7 / 1-2;3;4;5-7"),
        ("table A: 1d6", "2.;3–5.;6.", "table A: 1d5 / 1.;2–4.;5."),
        ("table A: d4", "1;2-4;5", "table A: d5 / 1;2-4;5"),
        ("table A", "1;1;1", "table A / 1;2;3"),
        ("table A: d100", "01-10;21-00", "table A: d90 / 01-10;11-90"),
        ("table A: d100", "01-10;1;12-00", "table A: d100 / 01-10;11;12-00"),
        ("table A: d60", "1-60;1-6", "table A: d(66) / 1-60;61-66"),
        ("table A: d4", "1;2;2;3-4;5+", "table A: d5 / 1;2;3;4-5;6+"),
        ("table A: 2d6", "2-6;2;8-12", "table A: 2d6 / 2-6;7;8-12"),
        ("table A: d66", "11-26;11-16;41-66", "table A: d66 / 11-26;31-36;41-66"),
        ("table A: d4 + d2 - 1", "1;1;2-4", "table A: d4 + d2 - 1 / 1;2;3-5"),
    ] {
        assert_eq!(renumbered(head, keys), expected);
    }
}

#[test]
fn renumbering_leaves_a_sound_table_as_it_is() {
    for (head, keys) in [
        ("table A: d10", "1-8;9;0"),
        ("table A: d100", "00-49;50-99"),
        ("table A: d4", "1, 3;2, 4"),
        ("table A: d6", "2 or less;3;4+"),
        ("table A: d3 * 10", "10;20;30"),
        ("table A: d66", "11-36;41-66"),
        ("table A: d2", "1;2  [reroll +1];3"),
    ] {
        assert_eq!(renumbered(head, keys), format!("{head} / {keys}"));
    }
}

#[test]
fn renumbering_says_when_the_rows_cannot_fit_the_dice() {
    let desk = Desk::with("a.tbl", "table A: 2d6\n2-7 x\n7-12 y\nend\n");
    desk.run(&["fmt", "--renumber"]).failure(&["`2d6` has 11 totals", "take up 12"]);
}

/// Files that are laid out badly, from pieces chosen to sit on the edges of the grammar.
fn untidy_file() -> impl Strategy<Value = String> {
    let space = || prop::sample::select(vec!["", "", " ", "  ", "\t", "\u{a0}"]);
    let piece = prop::sample::select(vec![
        "rat",
        "é火",
        " ",
        "  ",
        "|",
        "|",
        " | ",
        "-",
        "- ",
        "#",
        "# ",
        "2d6",
        "a/an ",
        "7",
        ".",
        "\\|",
        "\\",
        "\\\n  ",
        "\n",
        "\n\n",
        " ^2",
        "[x|y]",
        "[x  \n y|\n z ]",
        "{1d4}",
        "{if d2 > 1\nsay 1\nelse\n   say 2\nend}",
        "[Other]",
        "{\"a \\\n b\"}",
        "\u{ad}",
        "End",
        "(",
        ":",
    ]);
    let row = (space(), space(), prop::collection::vec(piece, 1..5), space());
    let key = prop::sample::select(vec!["", "N ", "N.", "N|", "| N |", "N\n", "|"]);
    let headings = prop_oneof![3 => Just(""), 1 => Just("a|b|c|d\n-|-\n"), 1 => Just("| # | b | c |\n|:-|--|\n")];
    (key, headings, prop::collection::vec(row, 1..5), prop::bool::ANY).prop_map(|(key, headings, rows, is_windows)| {
        let row = |(index, (before, between, pieces, after)): (usize, &(&str, &str, Vec<&str>, &str))| {
            format!("{before}{}{between}{}{after}\n", key.replace('N', &(index + 1).to_string()), pieces.concat())
        };
        let rows: String = rows.iter().enumerate().map(row).collect();
        let text = format!("table Main\n{headings}{rows} end\ntable Other\n  one\ntwo\nend");
        if is_windows { text.replace('\n', "\r\n") } else { text }
    })
}

fn results(text: &str) -> Option<Vec<String>> {
    let mut game = Game::with_files(1, &[("a.tbl", text)]).ok()?;
    let commands = ["main", "main", "main", "rows(main)", "rows(main where length(text) % 2 == 0)"];
    let result = |command| game.roll(command).map_or_else(|error| error.problems[0].message.clone(), |roll| roll.text);
    Some(commands.into_iter().map(result).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn is_idempotent_and_keeps_every_word_and_every_result(text in untidy_file()) {
        let Ok(tidy) = tumble::format("a.tbl", &text) else {
            assert_eq!(results(&text), None);
            return Ok(());
        };
        assert_eq!(tumble::format("a.tbl", &tidy).unwrap(), tidy);
        assert_eq!(results(&tidy), results(&text), "{tidy}");
        let words = |text: &str| text.replace(|mark: char| mark.is_whitespace() || "-|:\u{ad}".contains(mark), "");
        assert_eq!(words(&tidy), words(&text));
    }
}
