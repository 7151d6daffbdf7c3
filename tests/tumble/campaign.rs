//! The campaign's file: what it keeps, and that nothing loses it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use proptest::prelude::{Just, ProptestConfig, Strategy, any, prop, prop_assert_eq, prop_oneof, proptest};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::repl::Sitting;
use crate::support::{Desk, Run, project};

const RULES: &str =
    "use conditions\nvar torches = 6\neffect hex\nmodifies hp by -amount\nend\ndeck Omens\nowl\ncrow\nwolf\nend\n";

fn roll(desk: &Desk, words: &[&str]) -> Run {
    desk.run(&[&["roll", "--campaign", "c.json"], words].concat())
}

fn script(desk: &Desk, input: &str) -> Run {
    desk.run_with_input(&["--campaign", "c.json"], input)
}

fn saved(desk: &Desk) -> String {
    fs::read_to_string(desk.path("c.json")).unwrap()
}

/// A campaign with a little of everything, some of it from `rules.tbl`.
fn under_way() -> Desk {
    let desk = Desk::with("rules.tbl", RULES);
    roll(&desk, &["rules.tbl", "al = creature(\"Al\", hp: 20); apply hex(3) to al for 1 hour; torches -= 1; omens"])
        .success();
    desk
}

/// The committed campaign, and its file. Neither may ever be changed.
fn version_1() -> Desk {
    let desk = Desk::with("c.json", fs::read(project("tests/campaigns/version-1.json")).unwrap());
    desk.write("marsh.tbl", fs::read(project("tests/campaigns/marsh.tbl")).unwrap());
    desk
}

#[test]
fn version_1_opens() {
    let desk = version_1();
    let checks = [
        ("\"{self} {target} {self.hp}\"", "Flynn Hag 19"),
        ("[maximize(flynn.weapon), maximize(odd), torches, remaining(omens)]", "13, 42, 5 and 2"),
        ("[now, round_length, time_left(flynn.fever)]", "20 seconds, 10 seconds and 3 rounds"),
        (
            "[third * 3 == 1, wait, loot.price, loot.text, party[2], ghost, lit]",
            "yes, 2 hours, 40, Ruby (price: 40), Hag, Ghost and no",
        ),
        ("[length(long), long == again, greet, length(creatures)]", "100, yes, Hail, Flynn and 2"),
        ("pass 3 rounds; flynn.hp", "16\nFlynn: 3 damage\nFlynn: fever ended"),
    ];
    for (question, answer) in checks {
        let run = roll(&desk, &[question]);
        assert_eq!(run.stderr, "");
        assert_eq!(run.success(), answer);
    }
}

#[test]
fn each_of_several_results_starts_from_the_last() {
    let desk = under_way();
    assert_eq!(roll(&desk, &["torches -= 1; torches", "-n", "3"]).success(), "4\n3\n2");
    assert_eq!(roll(&desk, &["[torches, al.hp, remaining(omens)]"]).success(), "2, 17 and 2");
    assert_eq!(roll(&desk, &[]).status, Some(2));
}

#[test]
fn a_command_that_fails_changes_nothing() {
    let desk = under_way();
    let before = saved(&desk);
    roll(&desk, &["torches = 0; omens; pass 1 day; refuse \"No.\""]).failure(&["No."]);
    roll(&desk, &["omens", "-n", "3"]).failure(&["empty"]);
    script(&desk, "torches = 0; 1 / 0").failure(&["0"]);
    assert_eq!(saved(&desk), before);
}

#[test]
fn state_outlasts_a_missing_broken_or_changed_file() {
    let desk = under_way();
    fs::remove_file(desk.path("rules.tbl")).unwrap();
    for (text, warning) in
        [(None, "Going on without rules.tbl"), (Some("table X\n"), "has no `end`"), (Some("var other = 1\n"), "")]
    {
        text.inspect(|text| desk.write("rules.tbl", text));
        let run = roll(&desk, &["al.ac += 1; al.hp"]);
        assert!(run.stderr.contains(warning), "{}", run.stderr);
        assert_eq!(run.success(), "20");
    }
    script(&desk, ":forget rules.tbl").success();
    desk.write("rules.tbl", RULES.replace("owl\n", "toad\nbat\nowl\n"));
    assert_eq!(roll(&desk, &["rules.tbl", "[torches, al.hp, al.ac, remaining(omens)]"]).success(), "5, 17, 15 and 4");
}

#[test]
fn it_opens_after_a_move_with_or_without_its_files() {
    let desk = under_way();
    fs::create_dir_all(desk.path("moved/saves")).unwrap();
    let hp = |campaign: &str| desk.run(&["roll", "al.hp", "--campaign", campaign]).success();
    for name in ["c.json", "rules.tbl"] {
        fs::rename(desk.path(name), desk.path("moved").join(name)).unwrap();
    }
    assert_eq!(hp("moved/c.json"), "17");
    fs::rename(desk.path("moved/c.json"), desk.path("moved/saves/c.json")).unwrap();
    assert_eq!(hp("moved/saves/c.json"), "17");
    fs::rename(desk.path("moved"), desk.path("again")).unwrap();
    assert_eq!(hp("again/saves/c.json"), "17");
}

#[test]
fn the_file_named_last_wins_over_one_that_is_remembered() {
    let desk = Desk::with("old.tbl", "table Hue\nred\nend\n");
    desk.write("new.tbl", "table Hue\nblue\nend\n");
    assert_eq!(roll(&desk, &["old.tbl"]).success(), "red");
    assert_eq!(roll(&desk, &["new.tbl", "hue"]).success(), "blue");
    assert_eq!(script(&desk, "hue\nold.hue\n:load old.tbl\nhue").success(), "blue\nred\nLoaded old.tbl: 1 table.\nred");
    assert_eq!(roll(&desk, &["hue"]).success(), "red");
}

#[test]
fn files_are_found_and_read_as_they_were_the_first_time() {
    let desk = Desk::with("hue.tbl", "table Hue\nred\nend\n");
    desk.write("loot.csv", "d2,name,price\n1-2,ruby,40\n");
    roll(&desk, &["loot.csv", "--column", "name"]).success();
    script(&desk, "use \"hue.tbl\"\n").success();
    fs::create_dir(desk.path("elsewhere")).unwrap();
    let mut command = desk.command(&["roll", "[Hue] [Loot]", "--campaign", "../c.json"]);
    assert_eq!(command.current_dir(desk.path("elsewhere")).output().unwrap().stdout, b"red ruby\n");
}

#[test]
fn new_keeps_the_old_campaign_and_save_never_replaces_a_file() {
    let desk = under_way();
    assert!(script(&desk, ":new\nx = 1\n:new\n:undo\nx").success().ends_with("kept in c-2.json.\nUndid `:new`.\n1"));
    roll(&desk, &["al"]).failure(&["`al`"]);
    assert_eq!(desk.roll(&["al.hp", "--campaign", "c-1.json"]), "17");
    script(&desk, ":save other.json\nx = 2\n:save c-1.json").failure(&["already exists"]);
    assert_eq!([desk.roll(&["x", "--campaign", "other.json"]), roll(&desk, &["x"]).success()], ["2", "1"]);
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_left_untouched() {
    let desk = version_1();
    let good = saved(&desk);
    let with = |pointer: &str, value: Value| {
        let mut campaign: Value = serde_json::from_str(&good).unwrap();
        *campaign.pointer_mut(pointer).unwrap() = value;
        campaign.to_string()
    };
    let variable = |value: Value| with("/variables/(prompt)/lit", value);
    let deep = |depth: usize| variable(json!("?")).replace("\"?\"", &("[".repeat(depth) + &"]".repeat(depth)));
    let cases = [
        (with("/version", json!(3)).replace("\"clock\"", "\"calendar\""), "a newer Tumble"),
        (String::new(), "it is empty"),
        (RULES.to_owned(), "not a Tumble campaign"),
        ("{\"name\": \"Loot\", \"version\": 1}".to_owned(), "not a Tumble campaign"),
        (good[..good.len() / 2].to_owned(), "damaged"),
        (good.replace("\"stats\"", "\"statz\""), "statz"),
        (with("/self", json!(99)), "id 99"),
        (with("/creatures", json!([])), "stand-ins"),
        (with("/creatures/3/id", json!(2)), "same id"),
        (with("/round_length", json!(0)), "no time"),
        (with("/creatures/2/effects/0/applications", json!([])), "no applications"),
        (with("/shared/0", json!([{"shared": 0}])), "shared value 0"),
        (variable(json!({"creature": 77})), "id 77"),
        (variable(json!({"fraction": "NaN"})), "not a number"),
        (variable(json!({"dice": ["1d0"]})), "cannot be rolled"),
        (variable(json!({"dice": [1, "add"]})), "cannot be rolled"),
        (
            variable(json!({"dice": [{"roll": {"count": 1, "die": {"digits": 99}, "modifiers": []}}]})),
            "cannot be rolled",
        ),
        (variable(json!({"result": {"table": "T", "roll": 1, "text": "t", "cells": []}})), "lacks"),
        (deep(40), "limit"),
        (deep(100_000), "damaged"),
    ];
    for (text, words) in cases {
        desk.write("c.json", &text);
        roll(&desk, &["x = 1"]).failure(&["c.json cannot be opened", words]);
        script(&desk, "x = 1").failure(&["c.json cannot be opened", words]);
        assert_eq!(saved(&desk), text);
    }
    desk.write("c.json", format!("\u{feff}{}", good.replace('\n', "\r\n")));
    assert_eq!(roll(&desk, &["torches"]).success(), "5");
}

#[test]
fn values_at_their_limits_come_back() {
    let desk = Desk::new();
    let input = "table Box(inside = 0)\n{inside}\nend\nboxed = 1\n\
        stat w = dice(d4)\nfor n in range(1, 199); self.w *= 1; end\n\
        for n in range(1, 32); boxed = box(boxed); end\nself.ac = boxed\n";
    script(&desk, input).success();
    assert_eq!(roll(&desk, &["maximize(self.w) + self.ac"]).success(), "5");
    roll(&desk, &["boxed = box(boxed)"]).failure(&["limit of 32"]);
}

#[test]
fn the_file_grows_with_what_is_held_and_not_with_who_holds_it() {
    let desk = Desk::new();
    let crowd = "big = range(1, 5000); for n in range(1, 500); creature(\"x\").ac = big; end; \
        for n in range(1, 5000); dismiss(creature(\"gone\")); end";
    roll(&desk, &[crowd]).success();
    roll(&desk, &["x = 1"]).success();
    assert!(saved(&desk).len() < 100_000, "{}", saved(&desk).len());
    assert_eq!(roll(&desk, &["sum(creatures[500].ac)"]).success(), "12502500");
    let before = saved(&desk);
    let huge = "t = \"x\"; for n in range(1, 23); t += t; end; a = t + \"a\"; b = t + \"b\"; c = t + \"c\"";
    roll(&desk, &[huge]).failure(&["campaign past the limit"]);
    assert_eq!(saved(&desk), before);
}

#[test]
fn a_kill_at_any_moment_leaves_a_whole_command() {
    let desk = Desk::new();
    roll(&desk, &["a = 0; z = 0; middle = range(1, 3000)"]).success();
    for round in 0..60 {
        let mut command = desk.command(&["--campaign", "c.json"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all("a += 1; z += 1; a\n".repeat(200).as_bytes()).unwrap();
        let mut shown =
            BufReader::new(child.stdout.take().unwrap()).lines().map(|line| line.unwrap().parse::<i64>().unwrap());
        let first = shown.next().unwrap();
        // Nearly all of its time goes on saving, so this lands on a different part of a save each round.
        std::thread::sleep(Duration::from_micros(round * 311));
        child.kill().unwrap();
        child.wait().unwrap();
        let last = shown.last().unwrap_or(first);
        let state = roll(&desk, &["[a, z]"]).success();
        assert!([last, last + 1].iter().any(|count| state == format!("{count} and {count}")), "{state} after {last}");
    }
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 2, "only the campaign and its lock are left");
}

#[test]
fn processes_never_overwrite_each_other() {
    let desk = Desk::new();
    roll(&desk, &["n = 0"]).success();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| script(&desk, &"n += 1\n".repeat(30)).success());
            scope.spawn(|| (0..10).for_each(|_| drop(roll(&desk, &["n += 1"]).success())));
        }
    });
    assert_eq!(roll(&desk, &["n"]).success(), "120");
}

#[test]
fn undo_does_not_reach_past_the_work_of_another_process() {
    let desk = Desk::new();
    let mut sitting = Sitting::new(&desk, &["--campaign", "c.json"]);
    assert_eq!(sitting.ask("n = 1; n"), "1");
    roll(&desk, &["n += 1"]).success();
    assert_eq!(sitting.ask(":undo"), "");
    assert!(sitting.finish().contains("nothing to undo"));
    assert_eq!(roll(&desk, &["n"]).success(), "2");
}

#[test]
fn a_failed_save_is_reported_in_place_of_the_result() {
    let desk = under_way();
    let mut permissions = fs::metadata(desk.path("c.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.path("c.json"), permissions).unwrap();
    for run in [roll(&desk, &["omens"]), script(&desk, "omens")] {
        assert_eq!(run.stdout, "");
        run.failure(&["c.json could not be written", "read-only"]);
    }
    desk.run(&["roll", "d6", "--campaign", "nowhere/c.json"]).failure(&["its folder does not exist"]);
    desk.run(&["roll", "d6", "--campaign", "."]).failure(&["is not a file"]);
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::with("real/other.txt", "");
    symlink("real/game.json", desk.path("c.json")).unwrap();
    roll(&desk, &["n = 1"]).success();
    fs::set_permissions(desk.path("real/game.json"), fs::Permissions::from_mode(0o640)).unwrap();
    roll(&desk, &["n += 1"]).success();
    assert!(desk.path("c.json").is_symlink());
    assert_eq!(fs::metadata(desk.path("real/game.json")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(desk.roll(&["n", "--campaign", "real/game.json"]), "2");
}

fn value() -> impl Strategy<Value = String> {
    let fixed = [
        "yes",
        "spell",
        "3 turns",
        "dice(4d6kh3 - d66)",
        "dice((d4)d6!)",
        "dice(3d10!o + (d4)d10cs>=7f<=2)",
        "dice(max(d%, 2dF) * 1.5)",
        "al",
    ];
    let leaf = prop_oneof![
        any::<i32>().prop_map(|whole| format!("({whole}) / 7")),
        "[a-zé☃ ]{1,8}".prop_map(|text| format!("\"{text}\\n\"")),
        prop::sample::select(fixed.to_vec()).prop_map(String::from),
        Just("range(1, 40)".to_owned()),
    ];
    leaf.prop_recursive(3, 12, 4, |item| {
        prop::collection::vec(item, 0..4).prop_map(|items| format!("[{}]", items.join(", ")))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_value_is_the_same_after_a_save(value in value()) {
        let desk = Desk::new();
        let shown = script(&desk, &format!("al = creature(\"Al\")\nx = [{value}]; al.ac = x\n:status all")).success();
        let before = saved(&desk);
        prop_assert_eq!(script(&desk, "x = x\n:status all").success(), shown);
        prop_assert_eq!(saved(&desk), before);
    }
}

#[test]
fn a_version_1_creature_keeps_its_stats_when_a_new_file_is_named_in_the_same_command() {
    let desk = version_1();
    let question = "[flynn.hp, target.hp, flynn.speed]";
    let before = version_1().run(&["roll", "--campaign", "c.json", question]).success();
    let unset = |desk: &Desk| desk.write("c.json", saved(desk).replace("\"hp\"", "\"morale\""));
    desk.write("dragon.tbl", "stat hp = 100\nstat speed = 90\n");
    assert_eq!(roll(&desk, &["dragon.tbl", question]).success(), before);
    assert_eq!(serde_json::from_str::<Value>(&saved(&desk)).unwrap()["version"], 2);
    assert_eq!(roll(&desk, &[question]).success(), before);

    let (alone, beside) = (version_1(), version_1());
    [&alone, &beside].into_iter().for_each(unset);
    beside.write("dragon.tbl", "stat hp = 100\n");
    assert_eq!(roll(&beside, &["dragon.tbl", question]).success(), roll(&alone, &[question]).success());
}

/// Once it has been released, the committed campaign may never be changed.
#[test]
fn version_2_opens() {
    let desk = version_1();
    desk.write("c.json", fs::read(project("tests/campaigns/version-2.json")).unwrap());
    let run = roll(&desk, &["[flynn.hp, third * 3 == 1, remaining(omens), torches, length(creatures)]"]);
    assert_eq!(run.stderr, "");
    assert_eq!(run.success(), "19, yes, 2, 5 and 2");
    let report = script(&desk, ":log").success();
    assert!(report.contains("## Friday 8 January 2027\n\nInto the marsh.") && report.contains("**Omens:** \\*owl"));
}
