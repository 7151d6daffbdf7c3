//! `tumble roll`, `list`, `show` and `test`: their words, flags, JSON and exit status.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::support::Desk;

const CAVE: &str = r#"author: Cave Blog
effect damage
  says "{amount} damage"
end
effect blinded
end
var visits = 0

# Something in the dark.
table Cave: d4
1 or less Bats
2-3 [Fall] into [Fall]
4+ Nothing
end

table Fall
a pit ({apply damage(d6) to target})
soot ({apply blinded to target for 1d4 rounds})
end

table Cave 1
The first cave
end

table Deck of bones
skull
end

# Go in, if the door is open.
proc enter(lamp = yes)
  visits += 1
  if not ask("Is the door open?", yes) then refuse "It is shut."
  return visits
end
"#;

fn cave() -> Desk {
    Desk::with("cave.tbl", CAVE)
}

#[test]
fn it_prints_the_result_and_then_the_effects() {
    assert_eq!(
        cave().roll(&["cave.tbl", "--dice", "2,1,3,1,4"]),
        "a pit (3 damage) into a pit (4 damage)\ntarget: 7 damage"
    );
}

#[test]
fn json_has_the_rolls_and_the_summed_effects() {
    let result = cave().run(&["roll", "cave.tbl", "--dice", "2,2,1,2,3", "--seed", "7", "--json"]).json();
    let roll = |table, total, depth, row| json!({"table": table, "total": total, "depth": depth, "row": row});
    let part = |table, depth, from, to| json!({"table": table, "depth": depth, "from": from, "to": to});
    let expected = json!({
        "text": "soot (blinded for 1 round) into soot (blinded for 3 rounds)", "value": null, "seed": 7,
        "rolls": [roll("Cave", 2, 0, 2), roll("Fall", 2, 1, 2), roll("Fall", 2, 1, 2)],
        "parts": [part("Cave", 0, 0, 59), part("Fall", 1, 0, 26), part("Fall", 1, 32, 59)],
        "effects": [{"on": "target", "name": "blinded", "amount": 1, "seconds": 18, "text": "blinded for 3 rounds"}],
    });
    assert_eq!(result, expected);
}

#[test]
fn json_has_the_last_value() {
    for (code, value) in [
        ("1; 7 / 2", json!(3.5)),
        ("2 > 1", json!(true)),
        ("\"a\"", json!("a")),
        ("[1]", json!(null)),
        ("enter", json!(1)),
    ] {
        assert_eq!(cave().run(&["roll", "cave.tbl", code, "--json"]).json()["value"], value, "{code}");
    }
}

#[test]
fn the_seed_in_json_gives_the_result_again() {
    let first = cave().run(&["roll", "100d100", "--json"]).json();
    assert_eq!(cave().roll(&["100d100", "--seed", &first["seed"].to_string()]), first["text"]);
}

#[test]
fn an_exact_name_wins_then_brackets_then_code() {
    let desk = cave();
    assert_eq!(desk.roll(&["cave.tbl", "cave", "1"]), "The first cave");
    assert_eq!(desk.roll(&["cave.tbl", "deck", "of", "bones"]), "skull");
    assert_eq!(desk.roll(&["cave.tbl", "cave", "-1", "--dice", "2"]), "Bats");
    assert_eq!(desk.roll(&["cave.tbl", "cave", "-d4", "--dice", "3,4"]), "Bats");
    assert_eq!(desk.roll(&["cave.tbl", "2", "x", "cave-1"]), "The first cave and The first cave");
    assert_eq!(desk.roll(&["cave.tbl", "enter + 3", "--answer", "y"]), "4");
    assert_eq!(desk.roll(&["heads|tails", "--dice", "2"]), "tails");
}

#[test]
fn your_own_files_shadow_bundled_ones() {
    let desk = Desk::with("mine.tbl", "table Crit\nMine\nend");
    assert_eq!(desk.roll(&["crit", "-f", "mine.tbl"]), "Mine");
    assert_ne!(desk.roll(&["crit.crit", "-f", "mine.tbl"]), "Mine");
}

#[test]
fn on_looks_up_only_the_first_roll() {
    assert!(cave().roll(&["cave.tbl", "--on", "3", "--dice", "1,1,1,1"]).starts_with("a pit (1 damage) into a pit"));
    assert_eq!(cave().roll(&["cave.tbl", "--on", "-5"]), "Bats");
    assert_eq!(cave().roll(&["cave.tbl", "2 x cave", "--on", "4", "--dice", "1"]), "Nothing and Bats");
    cave().run(&["roll", "3d6", "--on", "3"]).failure(&["No table was rolled"]);
}

#[test]
fn each_of_many_results_starts_from_the_same_state() {
    assert_eq!(cave().roll(&["cave.tbl", "visits += 1; visits", "-n", "3"]), "1\n1\n1");
}

#[test]
fn stand_ins_are_cleared_before_each_table() {
    let code = "fall(on: 1); fall(on: 1); target.damage";
    assert_eq!(cave().run(&["roll", "cave.tbl", code, "--dice", "5,2", "--json"]).json()["value"], 2);
}

#[test]
fn it_says_what_it_assumed_and_takes_answers() {
    assert_eq!(cave().roll(&["cave.tbl", "enter"]), "1\n(Is the door open? Assumed: yes.)");
    assert_eq!(cave().run(&["roll", "cave.tbl", "enter", "--answer", "no"]).failure(&[]), "It is shut.\n");
}

#[test]
fn explain_shows_every_die() {
    assert_eq!(cave().roll(&["2d6!kh2", "--dice", "6,1,3", "--explain"]), "9\n\n2d6!kh2: 6! (1) 3 = 9");
}

#[test]
fn wrong_usage_has_a_status_of_its_own() {
    for arguments in [&["roll"][..], &["roll", "d6", "--loudly"], &["roll", "d6", "-n", "many"], &["show"]] {
        assert_eq!(Desk::new().run(arguments).status, Some(2), "{arguments:?}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let desk = Desk::new();
    let mut child = desk
        .command(&["roll", "d6", "-n", "9999999999"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 16]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn escape_codes_never_reach_the_terminal() {
    let desk = Desk::with("t.tbl", "# \u{1b}[2J\ntable A\u{7}b\n\u{1b}\\[31mred\u{9b}\nend");
    desk.write("bad.tbl", "table A\n\u{1b}c [B\u{1b}]\nend");
    for arguments in [
        &["roll", "t.tbl", "--explain"][..],
        &["roll", "t.tbl", "--json"],
        &["show", "t.tbl"],
        &["list", "t.tbl"],
        &["check", "bad.tbl"],
    ] {
        let output = desk.command(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            text.contains(['\u{fffd}', '\\'])
                && !["\u{7}", "\u{9b}", "\u{1b}c", "\u{1b}[2J"].iter().any(|code| text.contains(code)),
            "{text:?}"
        );
    }
}

#[test]
fn show_gives_tables_as_json() {
    let tables = cave().run(&["show", "cave.tbl", "--json"]).json();
    assert_eq!(tables.as_array().unwrap().len(), 4);
    let ends = |table: usize, row: usize| json!([tables[table]["rows"][row]["from"], tables[table]["rows"][row]["to"]]);
    assert_eq!(
        [ends(0, 0), ends(0, 1), ends(0, 2), ends(1, 1)],
        [json!([null, 1]), json!([2, 3]), json!([4, null]), json!([2, 2])]
    );
    assert_eq!((&tables[0]["die"], &tables[1]["die"]), (&json!("d4"), &json!(null)));
    assert_eq!(tables[0]["rows"][1]["text"], "[Fall] into [Fall]");
}

#[test]
fn show_and_list_give_help() {
    assert!(
        cave()
            .run(&["show", "cave.tbl", "enter"])
            .success()
            .starts_with("enter(lamp = yes)\n  Go in, if the door is open.")
    );
    let listing = cave().run(&["list", "-f", "cave.tbl"]).success();
    for words in ["by Cave Blog", "Something in the dark.", "Spell fumble", "bundled"] {
        assert!(listing.contains(words), "{words}: {listing}");
    }
}

#[test]
fn test_counts_and_fails() {
    let desk = Desk::with("t.tbl", "test \"good\"\nexpect 1\nend\ntest \"bad\"\nexpect refusal from 1\nend");
    let run = desk.run(&["test", "--json"]);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.status, &report["passed"], &report["failed"]), (Some(1), &json!(1), &json!(1)));
    assert_eq!(report["tests"][1]["problems"][0]["line"], 5);
}

#[test]
fn a_bar_inside_quotes_parts_no_choices() {
    let desk = Desk::new();
    assert_eq!(desk.roll(&["upper(\"a | b\")"]), "A | B");
    assert_eq!(desk.roll(&["red|green", "--dice", "2"]), "green");
}

#[test]
fn a_row_that_comes_to_no_words_says_so() {
    assert_eq!(Desk::with("t.tbl", "table Hush\n[|]\nend").roll(&["t.tbl", "-n", "2"]), "(nothing)\n(nothing)");
}
