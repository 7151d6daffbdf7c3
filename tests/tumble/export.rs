//! `tumble export`, to the plain formats.

use serde_json::{Value, json};

use crate::support::{Desk, Run};

const FORMATS: [&str; 5] = ["html", "markdown", "csv", "foundry", "roll20"];
/// The formats that `import` reads, with their extensions.
const READABLE: [(&str, &str); 4] = [("html", "html"), ("markdown", "md"), ("csv", "csv"), ("foundry", "json")];

fn run(tbl: &str, format: &str) -> Run {
    Desk::with("t.tbl", tbl).run(&["export", "t.tbl", "--to", format])
}

fn export(tbl: &str, format: &str) -> String {
    run(tbl, format).success()
}

fn roll20_weights(tbl: &str) -> Vec<u64> {
    export(tbl, "roll20").lines().filter_map(|line| line.split(" --").nth(3)?.parse().ok()).collect()
}

/// The formula, and each result's range and weight.
fn foundry_draw(tbl: &str) -> Value {
    let table = run(tbl, "foundry").json();
    let results = table["results"].as_array().unwrap().iter();
    json!([table["formula"], results.map(|r| json!([r["range"][0], r["range"][1], r["weight"]])).collect::<Vec<_>>()])
}

#[test]
fn a_plain_table_survives_every_round_trip() {
    let d66: String = (1..=6).map(|tens| format!("{tens}1-{tens}6 Door {tens}\n")).collect();
    let tables = [
        "table Road: 2d6\n2 Wolves\n3-5 2d4 pilgrims, \"singing\"\n6-8 Mud & rain\n9-11 A café\n12 A star* <falls>\nend",
        "table Loot: d100\n01-50 Coins\n51-99 Gems; small ones\n00 A crown\nend",
        "table Mood: d6\n1, 3 Calm\n2 Sour\n4-6 Merry\nend",
        "table Omen: d4\n1 =SUM(A1)\n2 +1 sword\n3 @home\n4 one\\ntwo \\[sic\\] \\{a\\|b\\}\nend",
        "# Seen at dusk\ntable Pair: d4\n1 Bob | tall\n2-4 Al | short\nend",
        "table Edge: 2d20kh1\n1-10 Low\n11-20 High\nend",
        "table Burst: d6!\n1-5 Small\n6+ Big\nend",
        "table Mixed: d8 + d12\n2-10 Common\n11-20 Rare\nend",
        "table Fate: 4dF\n-4 to -1 Poor\n0 Fair\n1-4 Great\nend",
        &format!("table Doors: d66\n{d66}end"),
    ];
    let credits = "title: Tales\nauthor: A. Blog\nsource: https://example.com/a\nlicense: CC0-1.0\n";
    for (tbl, credits) in tables.iter().flat_map(|tbl| [(tbl, ""), (tbl, credits)]) {
        let desk = Desk::with("t.tbl", format!("{credits}{tbl}"));
        let rolls = |file: &str| desk.roll(&[file, "--seed", "1", "-n", "200"]);
        let name = |file: &str| desk.run(&["show", file, "--json"]).json()[0]["name"].clone();
        let expected = (name("t.tbl"), rolls("t.tbl"));
        for (format, extension) in READABLE {
            let file = format!("out.{extension}");
            desk.run(&["export", "t.tbl", "--to", format, "-o", &file]).success();
            assert_eq!((name(&file), rolls(&file)), expected, "{format}: {credits}{tbl}");
        }
    }
}

#[test]
fn links_and_columns_come_back_too() {
    let tbl = "table Find: d4\n1-2 A [Hue] hat\n3-4 [Hue]\nend\ntable Hue: d4\n1 red\n2 green\n3-4 blue\nend";
    let columns = "table Spell\nname | level\n--- | ---\nSleep | 1\nWeb | 2\nFly | 3\nend";
    for (format, extension) in READABLE {
        let file = format!("out.{extension}");
        assert_eq!(Desk::with(&file, export(tbl, format)).roll(&[&file, "--dice", "1,2"]), "A green hat", "{format}");
        assert_eq!(Desk::with(&file, export(columns, format)).roll(&[&file, "--on", "2"]), "Web (level: 2)");
    }
}

#[test]
fn credits_and_decks_come_back_as_they_were() {
    let header = "title: Omens\nauthor: A. Blog\nsource: https://example.com/a\nlicense: CC0-1.0\n";
    for (format, extension) in READABLE {
        let file = format!("out.{extension}");
        let desk = Desk::with(&file, export(&format!("{header}deck Card\nAce\nKing\nend"), format));
        let tbl = desk.run(&["import", &file]).success();
        assert!(tbl.starts_with(header) && (format == "csv" || tbl.contains("deck Card")), "{format}:\n{tbl}");
    }
}

#[test]
fn weights_are_the_true_chances() {
    assert_eq!(roll20_weights("table T: 2d6\n2-6 a\n7 b\n8-12 c\nend"), [15, 6, 15]);
    assert_eq!(roll20_weights("table T: 2d20kh1\n1-10 a\n11-20 b\nend"), [100, 300]);
    assert_eq!(roll20_weights("table T: d66\n11-26 a\n31-66 b\nend"), [12, 24]);
    assert_eq!(roll20_weights("table T\na ^0.5\nb ^3\nc ^0\nd\nend"), [1, 6, 2]);
    assert_eq!(roll20_weights("table T: d6!\n1-5 a\n6+ b\nend"), [5, 1]);
    assert_eq!(roll20_weights("var n = 2\ntable T: d6 + n\n1-3 a\n4-6 b\nend"), [1, 5]);
    assert_eq!(roll20_weights("var n = 4\ntable T\na ^{n}\nb\nend"), [4, 1]);
    assert!(export("table T\na ^2\nb ^0\nc\nend", "markdown").ends_with("| 1-2 | a |\n| — | b |\n| 3 | c |"));
}

#[test]
fn foundry_has_a_range_for_every_total() {
    assert_eq!(foundry_draw("table T: 2d6\n6 or less a\n7+ b\nend"), json!(["2d6", [[2, 6, 15], [7, 12, 21]]]));
    assert_eq!(foundry_draw("table T: d4\n1, 4 a\n2-3 b\nend"), json!(["1d4", [[1, 1, 1], [2, 3, 2], [4, 4, 1]]]));
    assert_eq!(foundry_draw("table T: 2d6cs>4\n0 a\n1-2 b\nend"), json!(["1d9", [[1, 4, 4], [5, 9, 5]]]));
    assert_eq!(foundry_draw("table T: d66\n11-36 a\n41-66 b\nend")[0], "(1d6 * 10 + 1d6)");
    assert_eq!(foundry_draw("table T(bonus): 2d6 + bonus\n2-6 a\n7-12 b\nend")[0], "2d6");
    assert_eq!(run("deck T\na\nb\nend", "foundry").json()["replacement"], false);
}

const CODE: &str = r#"
stat weapon = dice(d8)
var torches = 3
effect dazed
end
effect hurt
  says "{amount} damage"
end
proc strike(extra)
  say "{apply hurt(maximize(self.weapon) + extra) to target}"
end
table Trouble: d8
1 A/an [Hue] hag, and a/an ogre
2 2d4 rats and {1d4 * 10} feet of mud
3 [Rats|Bats]! You are {apply dazed for 1d4 rounds}.
4 Twice: [2 x another]
5 [strike(1d6)]
6 {let n = d6}{n} in, {n * 2} out
7 {if torches > 0 then "Lit" else "Dark"} {torches -= 1}
8 [2 unique Hue] and [Hue +1]
end
table Hue
red
blue
end
"#;

#[test]
fn code_is_put_in_words_and_reported() {
    let run = run(CODE, "markdown");
    insta::assert_snapshot!(format!("{}\n{}", run.stdout, run.stderr));
}

#[test]
fn foundry_gets_its_own_rolls_and_links() {
    let results = &run(CODE, "foundry").json()[0]["results"];
    assert_eq!(results[0]["text"], "A/an @RollTable[Hue]{Hue} hag, and an ogre");
    assert_eq!(results[1]["text"], "[[/r 2d4]] rats and [[1d4 * 10]] feet of mud");
}

#[test]
fn each_tabletop_gets_counts_and_single_explosions_in_its_own_notation() {
    let tbl = "table T\n3d10!o, 5d10cs>=7f1, {1 + 4d6cs>4f<3}, {2d6cs6}, {2d6cs>2f3}\nend";
    let foundry = "[[/r 3d10xo]], [[/r 5d10cs&gt;=7df=1]], [[1 + 4d6cs&gt;4df&lt;3]], [[2d6cs=6]], 2d6cs&gt;2f3";
    assert_eq!(run(tbl, "foundry").json()["results"][0]["text"], foundry);
    let roll20 = "--3d10 (exploding once), 5d10>7f=1, 1 + 4d6>5f<2, 2d6=6, 2d6>3f=3 --";
    assert!(export(tbl, "roll20").replace('\u{2060}', "").contains(roll20));
}

#[test]
fn a_plain_table_has_nothing_to_report() {
    for format in FORMATS {
        assert_eq!(run("table T\na\nb\nend", format).stderr, "", "{format}");
    }
}

#[test]
fn hostile_text_stays_text() {
    let tbl = "title: <script>t\nsource: javascript:alert(1)\n# <img src=x onerror=a>\ntable Very <b>Evil\n\
        </script><script>alert(1)</script>\n[x](javascript:alert(1))\n=SUM(A1)\n/w gm hi\\n!import-table --x\n\
        \\[\\[/r 7\\]\\] \\[{\"\\[\"}4\\]\\] @UUID\\[Macro.x\\] @\\{selected\\|hp\\} ?\\{q\\} %\\{a\\} #macro\n\
        \u{1b}\\[31mred\u{9b}\nend";
    let absent: [(&str, &[&str]); 5] = [
        ("html", &["<script", "<img", "<b>", "href"]),
        ("markdown", &["<script", "<img", "<b>", "[x]("]),
        ("csv", &["\"="]),
        ("foundry", &["<script", "<img", "<b>", "[[", "@UUID"]),
        ("roll20", &["<script", "<b>", "[[", "<%%91%%><%%91%%>", "@{", "?{", "%{", "#macro", "--/w", " --x"]),
    ];
    for (format, marks) in absent {
        let run = run(tbl, format);
        assert!(run.stdout.contains("SUM(A1)") && run.stdout.contains("alert(1)"), "{format}: {run:?}");
        for mark in marks.iter().chain(&["\u{1b}", "\u{9b}", "\\u001b"]) {
            assert!(!run.stdout.contains(mark), "{mark:?} in {format}:\n{}", run.stdout);
        }
    }
    assert!(
        export(tbl, "roll20").lines().all(|line| line.starts_with("!import-table") && line.contains(" --Very-b-Evil"))
    );
}

#[test]
fn credits_travel_and_nothing_else_does() {
    let desk = Desk::with("secret/t.tbl", "author: First Blog\nuse \"more/gems.tbl\"\ntable T\n[Gem]\nDust\nend");
    desk.write("secret/more/gems.tbl", "license: CC-BY-4.0\ntable Gem\nJet\nOpal\nend\ntable Unused\nSpoiler\nend");
    for format in FORMATS {
        let text = desk.run(&["export", desk.path("secret/t.tbl").to_str().unwrap(), "--to", format]).success();
        assert!(["First Blog", "CC-BY-4.0", "Opal"].iter().all(|words| text.contains(words)), "{text}");
        assert!(["secret", "gems.tbl", "Spoiler"].iter().all(|words| !text.contains(words)), "{text}");
    }
}

#[test]
fn it_takes_standard_input_a_bundled_name_or_one_table() {
    let desk = Desk::with("t.tbl", "table One\na\nb\nend\ntable Two\nc\nd\nend");
    let piped = |input| desk.run_with_input(&["export", "-", "--to", "csv"], input).success();
    assert_eq!(piped("table T\na\nb\nend"), "\"d2\",\"T\"\n1,\"a\"\n2,\"b\"");
    assert!(piped("1-3 Rats\n4-6 Bats").contains("\"4–6\",\"Bats\""));
    assert!(desk.run(&["export", "crit", "--to", "md"]).success().contains("## Fumble"));
    assert_eq!(desk.run(&["export", "t.tbl", "two", "--to", "foundry"]).json()["name"], "Two");
    desk.run(&["export", "t.tbl", "tow", "--to", "csv"]).failure(&["Two"]);
    run("proc p\n  say 1\nend", "csv").failure(&["no table"]);
}

#[test]
fn no_file_is_replaced_unless_forced() {
    let desk = Desk::with("t.tbl", "table One\na\nb\nend\ntable ../Two\nc\nd\nend");
    desk.write("out/two.json", "mine");
    let export = |more: &[&str]| desk.run(&[&["export", "t.tbl", "--to", "foundry", "-o"], more].concat());
    export(&["out/two.json"]).failure(&["already exists", "--force"]);
    export(&["out"]).failure(&["two.json already exists"]);
    assert!(!desk.path("out/one.json").exists());
    assert_eq!(std::fs::read_to_string(desk.path("out/two.json")).unwrap(), "mine");

    export(&["out", "--force"]).success();
    export(&["new/"]).success();
    for file in ["out/two.json", "new/two.json"] {
        assert_eq!(desk.roll(&[file, "--on", "2"]), "d");
    }
}

#[test]
fn procedures_that_multiply_are_not_spelled_out_for_ever() {
    let tbl = "# Grows.\nproc p(x)\n  say \"{p(x + x + x)}{p(x + x + x)}\"\nend\ntable T\n[p(1)]\nb\nend";
    let run = run(tbl, "markdown");
    assert!(run.stdout.len() < 20_000 && run.stderr.contains("only named"), "{run:?}");
    assert_eq!(run.stdout.matches("“p”: Grows.").count(), 1);
}

#[test]
fn a_kept_row_goes_by_its_table_and_a_reroll_is_told_once() {
    let tables = "table Meeting: d5\n1 {let n = NPC}{n.name} the {n.job}\n2 {let a = NPC; let b = NPC}{a.name} hates {b.name}\n\
        3 Roll twice and combine: [2 x reroll]\n4 Roll twice: [2 x another]\n5 Roll again: [2 x reroll]\nend\n\
        table NPC\nname | job\n--- | ---\nAl | cook\nBo | smith\nend\n";
    let markdown = run(tables, "markdown").success();
    for row in [
        "| (roll once on [NPC](#npc)) *NPC name* the *NPC job* |",
        "(roll again on [NPC](#npc) for *NPC",
        "| Roll twice and combine |",
        "| Roll twice, ignoring this result |",
        "| Roll again: roll twice |",
    ] {
        assert!(markdown.contains(row), "no {row} in {markdown}");
    }
}

#[test]
fn numbers_that_are_known_are_worked_out() {
    let tbl = "effect slow\nsays \"{if amount > 1 then \"crawling\" else \"slow\"}\"\nend\n\
        proc trip(extra)\nsay \"{apply slow(extra) for 1 + extra rounds}\"\nend\n\
        table T\n[trip(times, times: 1 / times)]\n[trip(3)]\n[trip(d4)]\nend";
    let markdown = export(tbl, "markdown");
    for row in ["| slow for 2 rounds |", "| crawling for 4 rounds |", "| (if d4 is over 1: crawling; otherwise slow)"] {
        assert!(markdown.contains(row), "no {row} in {markdown}");
    }
}

const GENERATOR: &str = r#"
same hero = Name
same folk = "[elf ^3|dwarf]"
var pockets = table(Gem)
text Stranger
## {hero}
**Trade:** [smith ^2|thief ^0|[nothing]]. [Boast]
A [nothing] friend of [{folk} name]

- Carries {tally(Gem(count: 1d4 + 1))} and [2 x pockets]
  - Owes {commas(2d6 * 1000)} gp to a {ordinal(d4)} cousin, {slice(hero, 2)}
Is [rich ^{d4}|poor].
end
hidden table Boast
I am {hero}.
[nothing]
end
hidden table Name
Ada
end
hidden table Elf name
Ilveth
end
hidden table Dwarf name
Orm
end
hidden table Gem
ruby
end
"#;

#[test]
fn a_generator_is_put_in_words() {
    insta::assert_snapshot!(export(GENERATOR, "markdown"));
    for format in FORMATS {
        let text = export(GENERATOR, format);
        assert!(["Trade:", "Ada", "Ilveth", "Orm", "ruby"].iter().all(|words| text.contains(words)), "{text}");
    }
    assert!(export(GENERATOR, "html").contains("<div><h3><i>hero</i></h3><strong>Trade:</strong>"));
}

#[test]
fn a_text_block_is_shown_as_it_is_written() {
    let desk = Desk::with("t.tbl", GENERATOR);
    let written = &GENERATOR[GENERATOR.find("text ").unwrap()..GENERATOR.find("hidden").unwrap()];
    assert!(desk.run(&["show", "t.tbl", "stranger"]).success().starts_with(written));
    assert!(desk.run(&["list", "t.tbl"]).success().contains("Stranger  text"));
}
