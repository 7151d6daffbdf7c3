//! The files in `examples/`. Each rule's own test is a `test` block beside it.

use std::fs;

use crate::support::{Desk, project};

fn example(name: &str) -> String {
    project("examples").join(name).to_string_lossy().into_owned()
}

fn names() -> Vec<String> {
    let entries = fs::read_dir(project("examples")).unwrap().map(|entry| entry.unwrap().file_name());
    entries.map(|name| name.into_string().unwrap()).filter(|name| name.ends_with(".tbl")).collect()
}

#[test]
fn they_pass_their_tests_and_are_tidy_and_free_of_warnings() {
    let desk = Desk::new();
    desk.run(&["test", &example("")]).success();
    desk.run(&["fmt", "--check", &example("")]).success();
    let checked = desk.run(&["check", &example("")]);
    assert_eq!((checked.status, checked.stderr.as_str()), (Some(0), ""));
}

#[test]
fn each_is_credited_tested_and_in_the_readme() {
    let readme = fs::read_to_string(example("README.md")).unwrap();
    for name in names() {
        let text = fs::read_to_string(example(&name)).unwrap();
        assert!(["title: ", "\nauthor: ", "\nlicense: ", "\ntest "].iter().all(|line| text.contains(line)), "{name}");
        assert!(readme.contains(&format!("({name})")), "{name}");
    }
}

#[test]
fn every_table_rolls_many_times_with_no_error_and_no_blank() {
    const ROLLS: usize = 1000;
    let desk = Desk::new();
    // The card game's one table plays a whole game, and has its own test.
    for file in names().iter().filter(|name| *name != "card_game.tbl").map(|name| example(name)) {
        for table in desk.run(&["show", &file, "--json"]).json().as_array().unwrap() {
            let name = table["name"].as_str().unwrap();
            let rolled = desk.roll(&[&file, name, "-n", &ROLLS.to_string(), "--seed", "1"]);
            let filled = rolled.lines().filter(|line| !line.is_empty()).count();
            assert!(
                filled >= ROLLS && !rolled.contains("(nothing)") && !rolled.contains("\n\n\n"),
                "{name} gave a blank"
            );
        }
    }
}

#[test]
fn those_with_a_memory_last_a_long_campaign() {
    let desk = Desk::new();
    let days = "for place in [\"forest\", \"hills\", \"marsh\"]\nterrain = place\nsay Travel(count: 200)\nend";
    let journey = desk.roll(&[&example("wilderness.tbl"), days, "--seed", "1"]);
    assert!(["Day 600, marsh", "a storm", "hot and still"].iter().all(|words| journey.contains(words)));

    let fortunes = desk.roll(&[&example("fortunes.tbl"), "60 x fortune", "--seed", "1"]);
    assert_eq!(fortunes.matches("shuffles").count(), 9);

    let beating = "let who = creature(\"Brand\")\nwhile not who.dead\nInjury(by: who)\npass 1 day\nend\nsay \"Over.\"";
    let beatings = desk.roll(&[&example("injuries.tbl"), beating, "-n", "200", "--seed", "1"]);
    assert_eq!(beatings.matches("Over.").count(), 200);
}

/// A row's words up to the first that a format might escape or rewrite.
fn opening_words(row: &str) -> &str {
    let end = row.find(|mark: char| !mark.is_ascii_alphabetic() && mark != ' ').unwrap_or(row.len());
    row[..end].trim_end().trim_end_matches(['a', 'A'])
}

#[test]
fn every_row_of_every_one_reaches_every_plain_format() {
    let desk = Desk::new();
    for name in names() {
        let tables = desk.run(&["show", &example(&name), "--json"]).json();
        let rows = tables.as_array().unwrap().iter().flat_map(|table| table["rows"].as_array().unwrap());
        // Some formats leave out a row that cannot come up.
        let possible = rows.filter(|row| row["p"].as_f64().is_some_and(|chance| chance > 0.0));
        let mut phrases: Vec<&str> = possible.map(|row| opening_words(row["text"].as_str().unwrap())).collect();
        phrases.push("The Tumble project");
        for format in ["html", "markdown", "csv", "foundry", "roll20"] {
            let exported = desk.run(&["export", &example(&name), "--to", format]).success();
            for phrase in &phrases {
                assert!(exported.contains(phrase), "{name} as {format} has no {phrase:?}");
            }
        }
    }
}

#[test]
fn two_hundred_card_games_each_end_with_one_winner() {
    let games = Desk::new().roll(&[&example("card_game.tbl"), "-n", "200", "--seed", "1"]);
    assert_eq!(games.matches("and wins!").count(), 200);
    for player in ["Fox", "Crow", "Hare"] {
        assert!(games.matches(&format!("{player} lays down all 13")).count() > 30, "{player}");
    }
}

#[test]
fn a_player_who_takes_each_suggested_move_can_win_at_cards() {
    let play = "deal\nwhile not is_over\nplay\nend";
    let games = Desk::new().roll(&[&example("card_game.tbl"), play, "-n", "12", "--seed", "1"]);
    assert_eq!(games.matches("and wins!").count(), 12);
    assert!(games.contains("Stranger lays down all 13"));
}

/// Goes straight for the key, the Horn and the way out, and camps when the party is hurt.
const WALKTHROUGH: &str = r#"
use conditions
use "deeps.tbl"

proc settle
  if boon == "his son's name" and "Demon's son" in foes.name then blow_horn
  while foes and not is_over
    fight(5)
  end
  if not is_over and rations > 0 and sum(party.hp) < 55 then camp
end

proc walk(route)
  for way in route
    if not is_over then go(way)
    settle
  end
end

proc expedition
  begin
  walk(["Mine", "Ledge", "Ruins", "Prison"])
  if is_over then return
  turn_key
  let route = if horn_place == "Bridge" then ["Ruins", "Ledge", "Bridge"] \
    else if horn_place == "Crypt" then ["Ruins", "Ossuary", "Crypt"] else ["Ruins", "Throne room"]
  walk(route)
  if is_over then return
  search
  settle
  walk(if horn_place == "Bridge" then ["Ledge"] else reverse(route - horn_place) + "Ledge")
  walk(["Mine", "Pit head"])
end
"#;

#[test]
fn the_deeps_can_be_won_with_any_boon() {
    let desk = Desk::with("walk.tbl", WALKTHROUGH);
    desk.write("deeps.tbl", fs::read(example("deeps.tbl")).unwrap());
    for boon in ["his son's name", "the Cloak of Night", "a lead on an old enemy", "the dog"] {
        let games = desk.roll(&["walk.tbl", "expedition", "--answer", boon, "-n", "10", "--seed", "1"]);
        let (won, lost) = (games.matches("You have won!").count(), games.matches("The Deeps have won").count());
        assert!(won + lost == 10 && won >= 5, "{boon}: {won} won and {lost} lost");
    }
}

#[test]
fn the_deeps_is_played_a_line_at_a_time_and_remembered() {
    let desk = Desk::new();
    let play = |lines| desk.run_with_input(&[&example("deeps.tbl"), "--campaign", "c.json", "--seed", "1"], lines);
    assert!(play("begin\ngo(\"mine\")\n").success().contains("Fowl Trolls (30 hp)"));
    assert!(play("fight(20)\n").success().contains("Fowl Trolls: destroyed."));
    play("go(\"Ledg\")\n").failure(&["no row called `Ledg`", "Ledge"]);
    assert!(play("go pit head\n").success().contains("Pit head, by"));
}
