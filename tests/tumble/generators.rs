//! What generators use, beyond one roll: across results, in odds, in a campaign, packed, and run away.

use crate::support::Desk;

const FOLK: &str = "same hero = Name
same count = 0
var source = table(Name)

table Tale
{count += 1}{hero} and {hero}, {count}
end

table Name
Ada
Bors
end

hidden table Race
elf ^3
dwarf
end

table Elf name
Ilveth
end

table Dwarf name
[Orm ^3|Yrsa]
end

text Stranger
[{Race} name]
{source}
end
";

fn chances(desk: &Desk, command: &str) -> Vec<(String, f64)> {
    let odds = desk.run(&["odds", "folk.tbl", command, "--json"]).json();
    assert_eq!(odds["method"], "exact", "{odds}");
    let row = |row: &serde_json::Value| (row["value"].as_str().unwrap().to_owned(), row["p"].as_f64().unwrap());
    let mut rows: Vec<_> = odds["outcomes"].as_array().unwrap().iter().map(row).collect();
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    rows
}

#[test]
fn a_same_starts_afresh_for_each_result_and_is_not_saved() {
    let desk = Desk::with("folk.tbl", FOLK);
    let many = desk.roll(&["folk.tbl", "-n", "40", "--seed", "1", "--campaign", "c.json"]);
    let typed = desk.run_with_input(&["folk.tbl", "--seed", "1"], "tale\n".repeat(40)).success();
    for rolled in [many, typed] {
        let different: std::collections::BTreeSet<_> = rolled.lines().collect();
        assert_eq!(Vec::from_iter(different), ["Ada and Ada, 1", "Bors and Bors, 1"]);
    }
    assert!(!std::fs::read_to_string(desk.path("c.json")).unwrap_or_default().contains("hero"));
}

#[test]
fn odds_follow_shared_values_computed_names_and_held_tables() {
    let desk = Desk::with("folk.tbl", FOLK);
    let owned = |rows: &[(&str, f64)]| Vec::from_iter(rows.iter().map(|(text, p)| ((*text).to_owned(), *p)));
    assert_eq!(chances(&desk, "{hero}{hero}"), owned(&[("AdaAda", 0.5), ("BorsBors", 0.5)]));
    assert_eq!(chances(&desk, "[{Race} name]"), owned(&[("Ilveth", 0.75), ("Orm", 0.1875), ("Yrsa", 0.0625)]));
    assert_eq!(chances(&desk, "{source}{source}").len(), 4);
}

#[test]
fn a_held_table_is_saved_unrolled() {
    let desk = Desk::with("folk.tbl", FOLK);
    desk.roll(&["folk.tbl", "source = Elf_name", "--campaign", "c.json"]);
    assert_eq!(desk.roll(&["folk.tbl", "[2 x source]", "--campaign", "c.json"]), "Ilveth and Ilveth");
}

#[test]
fn a_pack_carries_every_table_that_a_computed_name_fits() {
    let desk = Desk::with("folk.tbl", FOLK);
    desk.write("top.tbl", "use \"folk.tbl\"\ntable Top\n[{Race} name] [Stranger]\nend\n");
    desk.write("packed.tbl", desk.run(&["pack", "top.tbl"]).success());
    let rolled = |file| desk.roll(&[file, "-n", "50", "--seed", "2"]);
    assert_eq!(rolled("packed.tbl"), rolled("top.tbl"));
    assert!(rolled("packed.tbl").contains("Yrsa"));
}

#[test]
fn fmt_leaves_the_lines_of_a_text_and_list_leaves_out_helpers() {
    let text = "text Poem\n    one   two | 3\n\n      - if four\nend\n";
    let desk = Desk::with("folk.tbl", format!("{FOLK}\n{text}"));
    desk.run(&["fmt", "--check", "folk.tbl"]).success();
    let listed = desk.run(&["list", "folk.tbl"]).success();
    assert!(listed.contains("Poem") && !listed.contains("Race"), "{listed}");
}

#[test]
fn a_runaway_stops_at_the_usual_limits() {
    for text in [
        "table Loop a\n[Loop {\"a\"}]\nend",
        "var next = table(A)\ntable A\n{next}\nend",
        "var next = table(A)\ntable A\n[2 x next]\nend",
        "same x = A\ntable A\n{x}\nend",
    ] {
        Desk::with("a.tbl", text).run(&["roll", "a.tbl"]).failure(&["256"]);
    }
}
