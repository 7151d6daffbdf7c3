//! A campaign outlives the tidying, editing and moving of its files.

use std::fs;

use proptest::prelude::{prop, prop_assert_eq, proptest};
use tumble::Game;

use crate::support::{Desk, Run, seeded};

const CARDS: &str = "deck Cards\nname | gp\n---- | --\nSun  | 1\nMoon | 2\nStar | 3\nend\n";
const PURSE: &str = "var gold = 10\neffect cursed\nend\ndeck Gems\nruby\nopal\nend\n";

fn roll(desk: &Desk, words: &[&str]) -> Run {
    desk.run(&[&["roll", "--campaign", "c.json"], words].concat())
}

/// The first cells of what is left in a deck of `before`, when its `drawn` rows are out and it comes to read `after`.
fn left(before: &str, drawn: &[&str], after: &str) -> Vec<String> {
    let desk = Desk::with("d.tbl", format!("deck Cards\n{before}\nend\n"));
    for position in drawn {
        roll(&desk, &["d.tbl", &format!("cards(on: {position})")]).success();
    }
    desk.write("d.tbl", format!("deck Cards\n{after}\nend\n"));
    let all = roll(&desk, &["while remaining(cards) > 0; say cards; end"]).success();
    let mut names: Vec<String> = all.lines().map(|line| line.split(" (").next().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn drawn_cards_stay_drawn_when_a_row_is_added_and_the_file_is_tidied() {
    let desk = Desk::with("d.tbl", CARDS);
    roll(&desk, &["d.tbl", "cards; cards", "--dice", "1,2"]).success();
    desk.write("d.tbl", CARDS.replace("end", "Comet | 4\nend"));
    desk.run(&["fmt", "d.tbl"]).success();
    assert_eq!(
        roll(&desk, &["cards; cards; remaining(cards)", "--dice", "3,4"]).success(),
        "Star (gp: 3)\nComet (gp: 4)\n0"
    );
}

#[test]
fn a_drawn_card_is_known_after_an_edit_among_other_changes() {
    let priced = |rows: &str| format!("name | gp\n--- | ---\n{rows}");
    let after = priced("Comet | 4\nMoon | 2\nStar | 3\nSun | 1000");
    assert_eq!(left(&priced("Sun | 1\nMoon | 2\nStar | 3"), &["1"], &after), ["Comet", "Moon", "Star"]);
    assert_eq!(left("owl\ncrow\nwolf", &["2"], "bat\nowl\nraven\nwolf"), ["bat", "owl", "wolf"]);
    assert_eq!(left("owl\na gray wolf", &["2"], "owl\nbat\na grey wolf\nelk"), ["bat", "elk", "owl"]);
}

#[test]
fn no_other_card_is_taken_for_one_that_was_deleted() {
    let after = "toad\nfive of clubs\nowl";
    assert_eq!(left("five of clubs\nfive of cups\nowl", &["2"], after), ["five of clubs", "owl", "toad"]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn formatting_changes_no_campaign(
        rows in prop::collection::vec(("[A-C][a-b]{0,6}( [a-c]{1,4})?", " {0,4}", 1..400), 2..8),
        draws in 1..8usize,
        seed in 0..1000u64,
    ) {
        let cells: String = rows.iter().map(|(name, gap, price)| format!("{gap}{name}{gap} |{gap} {price}\n")).collect();
        let text = format!("var gold = 3d6\neffect hex\nwhen amount > 1\ngold += 1\nend\nend\ndeck Cards\nname | gp\n--- | ---\n{cells}end\n");
        let mut game = Game::with_files(seed, &[("d.tbl", &text)]).unwrap();
        game.roll("al = creature(\"Al\"); apply hex(2) to al for 1 hour; kept = cards").unwrap();
        (1..draws.min(rows.len())).for_each(|_| drop(game.roll("cards").unwrap()));
        let saved = game.save().unwrap();
        let mut tidied = Game::with_files(seed, &[("d.tbl", &tumble::format("d.tbl", &text).unwrap())]).unwrap();
        prop_assert_eq!(tidied.restore(&saved).unwrap().len(), 0);
        prop_assert_eq!(tidied.save().unwrap(), saved);
    }
}

fn with_a_purse() -> Desk {
    let desk = Desk::with("main.tbl", "use \"purse.tbl\"\n");
    desk.write("purse.tbl", PURSE);
    roll(&desk, &["main.tbl", "gold = 77; al = creature(\"Al\"); apply cursed to al; gems"]).success();
    desk
}

fn shift(desk: &Desk, from: &str, to: &str) {
    desk.write(to, fs::read(desk.path(from)).unwrap());
    fs::remove_file(desk.path(from)).unwrap();
}

#[test]
fn a_used_file_keeps_its_state_when_it_is_moved_or_renamed() {
    for path in ["parts/purse.tbl", "wallet.tbl"] {
        let desk = with_a_purse();
        shift(&desk, "purse.tbl", path);
        desk.write("main.tbl", format!("use \"{path}\"\n"));
        let run = roll(&desk, &["[gold, remaining(gems), al.cursed]"]);
        assert!(run.stderr.contains("purse.tbl has moved"), "{}", run.stderr);
        assert_eq!(run.success(), "77, 1 and 1");
        assert_eq!(roll(&desk, &["gold"]).stderr, "");
    }
}

#[test]
fn a_named_file_keeps_its_state_when_it_is_moved_with_what_it_uses() {
    let desk = with_a_purse();
    ["main.tbl", "purse.tbl"].iter().for_each(|name| shift(&desk, name, &format!("new/{name}")));
    assert_eq!(roll(&desk, &["new/main.tbl", "gold"]).success(), "77");
    assert_eq!(roll(&desk, &["gold"]).stderr, "");
}

#[test]
fn a_copy_of_a_file_starts_afresh() {
    let desk = with_a_purse();
    desk.write("other/purse.tbl", PURSE);
    assert_eq!(roll(&desk, &["other/purse.tbl", "gold"]).success(), "10");
}

#[test]
fn a_file_may_be_moved_in_the_middle_of_a_sitting() {
    let desk = with_a_purse();
    let mut sitting = crate::repl::Sitting::new(&desk, &["--campaign", "c.json"]);
    assert_eq!(sitting.ask("gold += 1; gold"), "78");
    shift(&desk, "purse.tbl", "parts/purse.tbl");
    desk.write("main.tbl", "use \"parts/purse.tbl\"\n");
    assert_eq!(sitting.ask("gold"), "78");
}
