//! The bundled rules. Each rule's own test is a `test` block in `tables/tests/`.

use crate::support::{Desk, project};

#[test]
fn every_rule_passes_its_tests() {
    Desk::new().run(&["test", &project("tables").to_string_lossy()]).success();
}

#[test]
fn two_overcrits_deal_four_times_the_damage() {
    let rolled = Desk::new().roll(&["crit", "--dice", "20,20,2"]);
    assert!(rolled.ends_with("target: 32 damage, prone"), "{rolled}");
}

#[test]
fn critical_fumbles_stack() {
    let rolled = Desk::new().roll(&["fumble", "--dice", "1,1,9,9,9"]);
    assert!(rolled.ends_with("self: 3 armour notches"), "{rolled}");
}

#[test]
fn every_table_rolls_100_000_times_without_an_error() {
    let desk = Desk::new();
    let listed = desk.run(&["list", "--json"]).json();
    let tables = listed.as_array().unwrap().iter().filter(|entry| entry["kind"] == "table");
    let names: Vec<&str> = tables.map(|table| table["name"].as_str().unwrap()).collect();
    assert!(names.contains(&"Crit"), "{names:?}");
    for name in names {
        let rolled = desk.roll(&[name, "-n", "100000", "--seed", "1"]);
        assert!(rolled.lines().filter(|line| !line.is_empty()).count() >= 100_000, "{name} gave a blank");
    }
}

#[test]
fn the_list_gives_help_for_every_command_and_leaves_out_hidden_helpers() {
    let listed = Desk::new().run(&["list", "--json"]).json();
    let entries = listed.as_array().unwrap();
    for entry in entries.iter().filter(|entry| entry["kind"] == "table" || entry["kind"] == "procedure") {
        assert_ne!(entry["help"], "", "{entry}");
    }
    assert!(entries.iter().any(|entry| entry["name"] == "cast"));
    assert!(entries.iter().all(|entry| entry["name"] != "sorcerer_cast" && entry["name"] != "familiar_bond"));
}

#[test]
fn no_bookkeeping_reaches_a_result() {
    let night = r#"
        self = new_magic_user("Ysolde", spells: ["Sleep", "Light"], familiar: "toad")
        prepare("Sleep", familiar: yes)
        prepare("Light")
        cast("Sleep")
        pass 3 days
        cast("Light")
        self = new_wizard("Odo", spells: "Sleep")
        cast("Sleep", gambit: "exhausted", roll: 20)
        self = new_sorcerer("Mira")
        learn("Sleep")
        level_up
        spell_fumble(on: 85)
        pass 2 rounds
    "#;
    let told = Desk::new().run_with_input(&["--seed", "1"], night).success();
    for name in ["familiar_spell", "last_casting", "exhausted_tries", "_picks", "freezing_penalty", "restless"] {
        assert!(told.contains("The toad takes Sleep.") && !told.contains(name), "{name} in:\n{told}");
    }
}
