//! A creature reads what it was given, whatever is assigned, installed or loaded.

use proptest::prelude::{any, prop, proptest};
use proptest::sample::{select, subsequence};
use tumble::Game;

use crate::support::{Desk, seeded};

const DRAGON: &str = "stat hp = 100\nstat weapon = dice(4d12)\nstat hoard = 9\ntable Dragon\n{self.hp} {text(self.weapon)}\nend\n\
                      proc hatch\nreturn creature(\"Wyrm\")\nend\n";

fn play(desk: &Desk, words: &[&str]) -> String {
    let output = desk.roll(&[words, &["--campaign", "c.json", "--seed", "1"]].concat());
    output.lines().next().unwrap_or_default().to_owned()
}

#[test]
fn a_file_gives_its_defaults_only_to_creatures_that_come_after_it() {
    let desk = Desk::with("dragon.tbl", DRAGON);
    play(&desk, &["al = creature(\"Al\"); apply damage(3) to al"]);
    assert_eq!(play(&desk, &["dragon.tbl"]), "100 4d12");
    assert_eq!(play(&desk, &["bo = creature(\"Bo\"); [al.hp, bo.hp, al.hoard]"]), "5, 100 and 9");
    desk.write("imp.tbl", "stat hp = 2\nstat hoard = 1\n");
    assert_eq!(play(&desk, &["imp.tbl", "[al.hp, bo.hp, al.hoard, creature(\"Cy\").hp]"]), "5, 100, 9 and 2");
}

#[test]
fn an_installed_file_has_a_say_only_where_it_is_used() {
    let desk = Desk::with("dragon.tbl", DRAGON);
    desk.run(&["add", "dragon.tbl"]).success();
    assert!(desk.roll(&["let w = text(self.weapon); crit(on: 2)"]).contains("8 damage"));
    assert_eq!(desk.roll(&["dragon; self.hp"]), "100 4d12\n8");
    play(&desk, &["wyrm = hatch"]);
    assert_eq!(play(&desk, &["[wyrm.hp, creature(\"Al\").hp]"]), "100 and 8");
    desk.write("mine.tbl", "use dragon\n");
    assert_eq!(desk.roll(&["mine.tbl", "self.hp"]), "100");
}

#[test]
fn another_files_effect_does_not_take_the_place_of_a_wound() {
    let desk = Desk::with("traps.tbl", "effect damage\nend\ntable Trap\nclick\nend\n");
    desk.run(&["add", "traps.tbl"]).success();
    assert_eq!(play(&desk, &["al = creature(\"Al\"); apply damage(4) to al; al.hp"]), "4");
    assert_eq!(play(&desk, &["traps.tbl", "apply damage(1) to al; [al.hp, al.damage]"]), "3 and 5");
    assert_eq!(play(&desk, &["remove damage from al; al.hp"]), "8");
}

#[test]
fn setting_a_maximum_says_so() {
    let desk = Desk::new();
    play(&desk, &["al = creature(\"Al\")"]);
    assert_eq!(play(&desk, &["al.hp = 12"]), "Al: maximum hp set to 12");
    play(&desk, &["apply damage(2) to al"]);
    assert_eq!(play(&desk, &["al.hp = 11"]), "");
}

#[test]
fn a_stat_that_cannot_read_what_is_assigned_is_refused() {
    let desk = Desk::with("t.tbl", "stat speed = 30\neffect held\nmodifies speed by -self.speed\nend\n");
    desk.run(&["roll", "t.tbl", "apply held; self.speed = 10"]).failure(&["held", "base(who.speed)"]);
}

#[test]
fn by_holds_for_the_other_arguments_of_a_command() {
    let file = "stat dex = 10\nproc tell(number)\nreturn number\nend\nproc own\nreturn self.dex\nend\n\
                proc relay\nreturn tell(self.dex, by: target)\nend\n";
    let desk = Desk::with("t.tbl", file);
    play(&desk, &["t.tbl", "al = creature(\"Al\", dex: 17); bo = creature(\"Bo\", dex: 5)"]);
    assert_eq!(play(&desk, &["tell(self.dex, by: al)"]), "17");
    assert_eq!(play(&desk, &["tell(target.dex, against: bo)"]), "5");
    assert_eq!(play(&desk, &["self = bo; tell(own, by: al)"]), "17");
    assert_eq!(play(&desk, &["relay(against: al)"]), "5");
    desk.run(&["roll", "tell(self.dex, by: al)", "--campaign", "c.json"]).failure(&["Bo or Al"]);
}

#[test]
fn a_summary_tells_what_stacking_leaves() {
    let file = "effect poison stacks strongest\nend\neffect sleep stacks extend\nend\neffect bleed stacks each up to 3\nend\n\
                effect mark stacks replace\nend\n\
                proc bite(n)\napply poison(n)\napply sleep for 2 rounds\napply bleed(2)\napply mark(n) for n rounds\nend\n";
    let desk = Desk::with("t.tbl", file);
    let bitten = desk.roll(&["t.tbl", "bite(3); bite(2)"]);
    assert_eq!(bitten, "self: poison 3, sleep for 4 rounds, bleed 3, mark 2 for 2 rounds");
    let effects = &desk.run(&["roll", "t.tbl", "bite(3); bite(2)", "--json"]).json()["effects"];
    assert_eq!([&effects[0]["amount"], &effects[1]["seconds"], &effects[2]["amount"]], [3, 24, 3]);
}

#[test]
fn two_files_of_one_name_are_told_apart_by_their_folders() {
    let desk = Desk::with("a/loot.tbl", "table Loot\nA\nend\n");
    desk.write("b/loot.tbl", "table Loot\nB\nend\n");
    let file = |row| desk.write("t.tbl", format!("use \"a/loot.tbl\"\nuse \"b/loot.tbl\"\ntable T\n{row}\nend\n"));
    for row in ["[loot.Loot]", "[Loot]", "{loot.loot}"] {
        file(row);
        desk.run(&["roll", "t.tbl"]).failure(&["a_loot.loot", "b_loot.loot"]);
    }
    file("[b_loot.Loot] {a_loot.loot}");
    assert_eq!(desk.roll(&["t.tbl"]), "B A");
    desk.write("packed.tbl", desk.run(&["pack", "t.tbl"]).success());
    assert_eq!(desk.roll(&["packed.tbl"]), "B A");
}

const MODIFIERS: [&str; 7] =
    ["3", "-amount", "self.speed", "-self.speed / 2", "self.speed * 0.15", "-floor(self.speed / 3)", "self.level * 2"];

const RIVALS: [&str; 7] = [
    "stat hp = 100\n",
    "stat level = 3d6\n",
    "stat weapon = 2\n",
    "stat speed = 7\nstat ac = 1\nstat str = 3\n",
    "effect damage\nmodifies luck by 1\nend\n",
    "effect dazed\nend\n",
    "stat luck = 77\n",
];

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_stat_reads_back_what_was_assigned(
        modifiers in prop::collection::vec(select(&MODIFIERS[..]), 0..4),
        operator in select(&["=", "+=", "-=", "*="][..]),
        value in -40..200,
    ) {
        let effect = |(index, by)| format!("effect e{index}\nmodifies speed by {by}\nend\n");
        let file = "stat speed = 30\nstat level = 2\n".to_owned() + &modifiers.iter().enumerate().map(effect).collect::<String>();
        let mut game = Game::with_files(1, &[("t.tbl", &file)]).unwrap();
        (0..modifiers.len()).for_each(|index| drop(game.roll(&format!("apply e{index}(2)")).unwrap()));
        let command = format!("x = self.speed; x {operator} {value}; self.speed {operator} {value}; self.speed == x");
        assert_eq!(game.roll(&command).unwrap().text, "yes", "{file}{command}");
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn a_file_that_nothing_uses_changes_no_value(rivals in subsequence(&RIVALS[..6], 1..5), installs in any::<bool>()) {
        const VALUES: &str = "[al.hp, al.level, text(al.weapon), al.speed, al.ac, al.damage, al.dazed, al.luck]";
        let desk = Desk::with("mine.tbl", "stat luck = 4\nstat ac = 15\n");
        desk.write("rival.tbl", [&rivals.concat(), RIVALS[6], "table Rival\nhello\nend\n"].concat());
        play(&desk, &["mine.tbl", "al = creature(\"Al\"); apply damage(3) to al; apply dazed to al"]);
        let before = play(&desk, &[VALUES]);
        if installs {
            desk.run(&["add", "rival.tbl"]).success();
        }
        play(&desk, &[if installs { "rival" } else { "rival.tbl" }]);
        assert_eq!(play(&desk, &[VALUES]), before);
    }
}
