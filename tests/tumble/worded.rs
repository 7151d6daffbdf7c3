//! Commands without brackets, and the names that creatures answer to.

use tumble::Game;

const RULES: &str = r#"
stat hp = 8
effect soaked
end
proc bless(who, amount = 1)
  who.hp += amount
  say "{self} blesses {who} by {amount}"
end
proc shout(words, times_over = 1, loudly = no)
  say "{self} to {target}: {words}, {times_over}, {loudly}"
end
proc label(name, mood = "glad")
  say "{name} is {mood}"
end
proc pack(items, wait = 1 round)
  say "{length([] + items)}: {items}, {wait}"
end
table Bite(jaws = dice(d4)): d2 + 0
1 {self} nips {target} with {text(jaws)}
2+ {self} mauls {target}
end
"#;

fn game() -> Game {
    let mut game = Game::with_files(1, &[("rules.tbl", RULES)]).unwrap();
    let names = ["Goblin 1", "Goblin 1", "Goblin 1", "Old Tom", "Brand", "Brenna", "Giant rat", "Demon 4"];
    names.iter().for_each(|name| _ = game.roll(&format!("creature(\"{name}\")")).unwrap());
    game
}

fn told(game: &mut Game, command: &str) -> String {
    game.roll(command).map_or_else(|error| error.to_string(), |outcome| outcome.text)
}

#[test]
fn words_fill_parameters_and_spare_creatures_act() {
    let cases = [
        ("bless brand 2", "self blesses Brand by 2"),
        ("bless bra bre", "Brenna blesses Brand by 1"),
        ("bless amount: 1d1 + 2 old tom", "self blesses Old Tom by 3"),
        ("shout g3 brand run for it 2 loudly", "Goblin 3 to Brand: run for it, 2, yes"),
        ("shout goblin 2 \"Brand!\"", "Goblin 2 to target: Brand!, 1, no"),
        ("shout brand old", "Brand to target: old, 1, no"),
        ("shout against tom hello", "self to Old Tom: hello, 1, no"),
        ("shout g1,rat boo", "Goblin 1 to target: boo, 1, no\nGiant rat to target: boo, 1, no"),
        ("label al; bite roll: 2 rat", "al is glad\nGiant rat mauls target"),
        ("label bob sad", "bob is sad"),
        ("label Bra", "Bra is glad"),
        ("label g2 mood: very cross", "Goblin 2 is very cross"),
        ("pack long rope, iron spikes 2 turns", "2: long rope and iron spikes, 2 turns"),
        ("bite rat brand 2d6 roll: 1", "Giant rat nips Brand with 2d6"),
        ("bite rat on brand +1", "Giant rat mauls Brand"),
        ("soaked goblins 2 for 3 rounds", ""),
    ];
    for (command, expected) in cases {
        assert_eq!(told(&mut game(), command), expected, "{command}");
    }
}

#[test]
fn a_wrong_or_doubtful_word_is_refused_with_what_to_type_and_changes_nothing() {
    let cases = [
        ("bless br", "Type `bra` or `bre`"),
        ("bless g1 2 3", "no use for `3`"),
        ("bless zed", "Nobody is called `zed`"),
        ("shout brnad hello", "Did you mean `brand`?"),
        ("bless d4", "Type `1d4` for the die"),
        ("bite 2", "`bite roll: 2`"),
        ("soaked g9", "Nobody is called `g9`"),
        ("bless brand amont: 2", "Did you mean `amount`?"),
        ("apply soakd to g1", "Did you mean `soaked`?"),
        ("attack brand", "`attack brand"),
        ("hurt g1 g2 2", "put commas between"),
        ("heal g1 g2 2", "put commas between"),
        ("attack g1 g2 brand", "put commas between"),
        ("save brand g1 breath", "The saves are"),
        ("save brand", "`save brand breath`"),
        ("check brand luck", "no luck"),
    ];
    for (command, expected) in cases {
        let mut game = game();
        let before = game.save().unwrap();
        let error = game.roll(command).unwrap_err().to_string();
        assert!(error.contains(expected) && game.save().unwrap() == before, "{command}: {error}");
    }
}

#[test]
fn a_signed_number_is_a_modifier_and_a_bare_one_is_the_roll() {
    let cases = [
        ("attack brand g1 9 +2", "9 + 2 = 11 misses"),
        ("attack brand g1 roll: 18 +2", "18 + 2 = 20 hits"),
        ("check brand dex 14 -2", "14 against 8"),
        ("hurt brand 4 save breath", "Brand: Save vs Breath"),
        ("reaction -1", " - 1 = "),
        ("attack brand g1 -2 roll: 13", "13 - 2 = 11 misses"),
        ("save brand dragon breath 14", ": 14 against 16"),
        ("save brand death ray -1 14", "14 - 1 = 13 against 13"),
        ("check brand dex 11 +2", "11 against 12"),
    ];
    for (command, expected) in cases {
        let told = told(&mut game(), command);
        assert!(told.contains(expected), "{command}: {told}");
    }
}

#[test]
fn words_that_could_be_code_go_to_a_procedure_that_gives_no_value() {
    let mut game = game();
    told(&mut game, "initiative each");
    assert!(told(&mut game, "next round").starts_with("Round 2: "));
}

#[test]
fn a_spell_may_name_its_target() {
    let mut game = game();
    told(&mut game, "new_sorcerer Mira spells: light");
    assert!(told(&mut game, "cast mira light on brand").starts_with("Mira casts Light."));
}

#[test]
fn a_monsters_name_may_be_several_words() {
    let mut game = Game::with_files(1, &[]).unwrap();
    for command in ["meet 2 giant rats", "meet giant spider", "meet 1 giant rat", "meet black pudding hp: 9"] {
        game.roll(command).unwrap();
    }
    assert_eq!(told(&mut game, "roll_call(creatures)"), "Giant rats 1-3, Giant spider and Black pudding");
}

#[test]
fn a_party_of_plain_names_does_not_stop_a_fight() {
    let mut game = Game::with_files(1, &[("own.tbl", "var party = [\"Ann\"]")]).unwrap();
    for command in ["new_fighter Kit", "meet orc", "initiative", "end_combat", "camp kit"] {
        game.roll(command).unwrap();
    }
    assert!(told(&mut game, "camp").contains("name them"));
}

#[test]
fn a_plural_is_those_still_up() {
    let mut game = game();
    told(&mut game, "hurt g2 8");
    assert_eq!(told(&mut game, "goblins"), "Goblin 1 and Goblin 3");
    told(&mut game, "dismiss goblins");
    assert_eq!(told(&mut game, "[goblin, creature(\"Goblin 2\")]"), "Goblin 2 and Goblin 3");
}

#[test]
fn a_group_shares_its_arguments_but_for_those_about_self() {
    let mut game = game();
    told(&mut game, "g2.hp = 3");
    let each = told(&mut game, "shout(self.hp, d1000000, by: [g1, g2])");
    let lines: Vec<Vec<&str>> = each.lines().map(|line| line.split([':', ',']).collect()).collect();
    assert_eq!((lines[0][1], lines[1][1], lines[0][2]), (" 8", " 3", lines[1][2]), "{each}");
}

#[test]
fn any_condition_can_be_applied_and_is_kept() {
    let mut game = game();
    game.roll("apply hexed to g1 for a turn").unwrap();
    game.restore(&game.save().unwrap()).unwrap();
    assert_eq!(told(&mut game, "g1.hexed"), "1");
    assert_eq!(told(&mut game, "pass turn; g1.hexed"), "0");
}

#[test]
fn a_game_masters_own_names_win() {
    let own = "var next = 7\nproc attack\nsay \"mine\"\nend\nvar party = [creature(\"Ada\")]\n";
    let files = [("night.tbl", "use conditions\nuse \"own.tbl\"\nvar size = length(party)"), ("own.tbl", own)];
    let mut game = Game::with_files(1, &files).unwrap();
    assert_eq!(["next", "attack", "size"].map(|command| told(&mut game, command)), ["7", "mine", "1"]);
    told(&mut game, "hurt ada 1");
    assert!(told(&mut game, "camp").contains("Ada heals 1"));
    assert_eq!(told(&mut game, "torch = 3; 0") + &told(&mut game, "torch"), "03");
}

#[test]
fn meet_brings_on_what_the_last_table_named() {
    let crypt = "table Crypt\n1d1 + 2 hungry giant rats, led by an ogre\nend";
    let mut game = Game::with_files(1, &[("crypt.tbl", crypt)]).unwrap();
    for command in ["crypt", "reaction", "meet", "spell fumble on: 81", "meet", "summon 3", "meet"] {
        game.roll(command).unwrap();
    }
    assert_eq!(
        told(&mut game, "roll_call([rats[1], rats[3], creatures[4], creatures[6]])"),
        "Giant rats 1, 3, Ogre and Summon"
    );
    assert_eq!(told(&mut game, "length(creatures) == 6 and creatures[5].level >= 5"), "yes");
}

#[test]
fn a_game_masters_own_tables_are_wandered_and_met() {
    let marsh = "table Bestiary\nname | hd | ac | attacks | damage | morale | number | notes\n--- | ---\n\
        Bog hag | 3 | 14 | 2 | 1d4 | 9 | 2 | Wet.\nend\ntable Deep marsh\nTwo bog hags and a wolf\nend";
    let mut game = Game::with_files(1, &[("marsh.tbl", marsh)]).unwrap();
    told(&mut game, "wander deep marsh 6");
    assert!(told(&mut game, "pass hour").ends_with("Time stops after 20 minutes, with 40 minutes still to pass."));
    told(&mut game, "meet");
    assert_eq!(told(&mut game, "creatures"), "Bog hag 1, Bog hag 2 and Wolf");
}

#[test]
fn a_stat_that_is_out_of_sight_is_told_its_file() {
    let file = [("night.tbl", "use meeting\nproc start\nmeet(2, \"orcs\", hp: 3)\nend")];
    assert!(Game::with_files(1, &file).err().unwrap().to_string().contains("`use conditions`"));
}

#[test]
fn a_turn_in_mid_round_outlasts_a_save() {
    let mut game = game();
    game.roll("pass_to_beat(3); apply soaked to brand for 1 round").unwrap();
    game.restore(&game.save().unwrap()).unwrap();
    assert_eq!(told(&mut game, "pass_to_beat(2); time_left(brand.soaked)"), "1 round");
    assert_eq!(told(&mut game, "pass_to_beat(3); brand.soaked"), "0");
}
