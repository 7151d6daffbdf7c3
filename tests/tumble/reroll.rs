//! Rolling one part of a result again changes that part and what depends on it, and nothing else.

use std::sync::Arc;

use proptest::prelude::*;
use serde_json::json;
use tumble::session::{Nowhere, Options, Reply, Session};
use tumble::{Event, Game, Outcome};

use crate::support::{Desk, project, seeded};

/// A file, a command, a part of its result, and the tables that may change with that part, itself first.
const PARTS: &[(&str, &str, &str, &[&str])] = &[
    ("tavern", "tavern", "keeper", &["Keeper"]),
    ("tavern", "tavern", "tavern name", &["Tavern name", "Epithet", "Emblem"]),
    ("tavern", "tavern", "patron 2", &["Patron"]),
    ("tavern", "tavern", "house", &["House"]),
    ("npc", "npc", "manner", &["Manner"]),
    ("npc", "npc", "job", &["Trade", "Purse"]),
    ("npc", "npc", "they", &["Pronoun", "Human name"]),
    ("npc", "npc", "folk", &["Ancestry", "Human name", "Dwarf name", "Halfling name", "Elf name"]),
    ("hoard", "hoard(6)", "gem", &["Gem"]),
    ("hoard", "hoard(9)", "material 1", &["Material"]),
    ("hoard", "hoard(3)", "mint", &["Mint"]),
    ("village", "settlement", "elder", &["Given name"]),
    ("village", "settlement", "prize", &["Bone of contention"]),
    ("village", "settlement", "rumour 2", &["Rumour"]),
    ("village", "settlement", "houses", &["Surname"]),
];

fn session(seed: u64, files: &[(&str, &str)]) -> Session {
    Session::new(Game::with_files(seed, files).unwrap(), Options::default())
}

fn reply(session: &mut Session, text: &str) -> Reply {
    session.respond(serde_json::from_value(json!({"command": text})).unwrap(), &mut Nowhere).unwrap()
}

fn roll(session: &mut Session, text: &str) -> Arc<Outcome> {
    let Reply::Rolled(report) = reply(session, text) else { panic!("{text} rolled nothing") };
    report.outcome
}

/// Each roll on a table and on dice that is not inside a roll on one of `changing`.
fn rolls_outside(outcome: &Outcome, changing: &[&str]) -> Vec<String> {
    let mut is_inside: Vec<bool> = Vec::new();
    let mut rolls = Vec::new();
    for step in &outcome.steps {
        let is_changing = matches!(&step.event, Event::Table { name, .. } if changing.contains(&&**name));
        // A `same` is worked out inside whatever first needs it, but is no part of that.
        let parent = step.parent.filter(|_| !matches!(step.event, Event::Procedure { .. }));
        is_inside.push(is_changing || parent.is_some_and(|parent| is_inside[parent]));
        rolls.extend(match &step.event {
            _ if is_inside[is_inside.len() - 1] => None,
            Event::Table { name, total, .. } => Some(format!("{name} {total}")),
            // `another` keeps the total that it came to, and not each try on the way.
            Event::Dice { dice, .. } if dice == "d8" => None,
            Event::Dice { dice, total, .. } => Some(format!("{dice} {total}")),
            _ => None,
        });
    }
    rolls.sort();
    rolls
}

fn rows_of(outcome: &Outcome, table: &str) -> Vec<String> {
    let row = |event: &Event| match event {
        Event::Table { name, text, .. } if **name == *table => Some(text.clone()),
        _ => None,
    };
    outcome.steps.iter().filter_map(|step| row(&step.event)).collect()
}

proptest! {
    #![proptest_config(seeded(240))]

    #[test]
    fn in_the_examples(seed: u64, (file, command, part, changing) in proptest::sample::select(PARTS)) {
        let read = |name: &str| std::fs::read_to_string(project(&format!("examples/{name}.tbl"))).unwrap();
        let mut session = session(seed, &[("main.tbl", &read(file)), ("rumours.tbl", &read("rumours"))]);
        let old = roll(&mut session, command);
        let new = roll(&mut session, &format!(":reroll {part}"));
        prop_assert_eq!(rolls_outside(&old, changing), rolls_outside(&new, changing));
        let (before, after) = (rows_of(&old, changing[0]), rows_of(&new, changing[0]));
        prop_assert!(before != after && old.text != new.text, "{}", new.text);
        if part.ends_with(['1', '2']) {
            prop_assert_eq!(before.iter().zip(&after).filter(|(old, new)| old != new).count(), 1);
        }
    }
}

const CAMP: &str = "use conditions
same hero = Name
table Name
Ada
Bors
end
deck Card
ace
king
end
table Wound
{apply damage(1)}
{apply damage(5)}
end
table Tale
{hero} drew é [Card], took [Wound], and {hero} ran.
end";

#[test]
fn effects_and_decks_end_as_if_the_new_result_had_been_the_first() {
    let mut session = session(1, &[("a.tbl", CAMP)]);
    roll(&mut session, "al = creature(\"Al\", hp: 20)");
    let first = roll(&mut session, "Tale(by: al)");
    let hurt = roll(&mut session, ":reroll wound");
    let last = roll(&mut session, ":reroll card");
    assert_ne!(rows_of(&first, "Card"), rows_of(&last, "Card"));
    assert_eq!(rows_of(&hurt, "Wound"), rows_of(&last, "Wound"));
    let hp = if last.text.contains("5 damage") { 15 } else { 19 };
    assert_eq!(roll(&mut session, "{al.hp} {remaining(Card)}").text, format!("{hp} 1"));
    reply(&mut session, ":undo");
    assert_eq!(roll(&mut session, "{al.hp} {remaining(Card)}").text, "20 2");
}

#[test]
fn a_part_that_is_not_there_is_refused_with_those_that_are() {
    let run = Desk::with("a.tbl", CAMP).run_with_input(&["a.tbl"], "tale\n:reroll wuond\n");
    run.failure(&["no part called `wuond`", "Wound"]);
}

#[test]
fn json_gives_each_part_in_characters() {
    let rolled = Desk::with("a.tbl", CAMP).run(&["roll", "a.tbl", "tale", "--dice", "2,1,1", "--json"]).json();
    let letters: Vec<char> = rolled["text"].as_str().unwrap().chars().collect();
    let part = |part: &serde_json::Value| {
        let [from, to] = ["from", "to"].map(|end| part[end].as_u64().unwrap() as usize);
        format!("{} {} {}", part["depth"], part["table"], String::from_iter(&letters[from..to]))
    };
    let parts: Vec<String> = rolled["parts"].as_array().unwrap().iter().map(part).collect();
    assert_eq!(parts[1..], [r#"1 "Name" Bors"#, r#"1 "Card" ace"#, r#"1 "Wound" 1 damage"#]);
}
