//! Odds that are marked exact agree with rolling.

use std::collections::BTreeMap;

use proptest::prelude::{prop, proptest};
use proptest::sample::select;
use tumble::{Game, Method, Possibility};

use crate::support::{Desk, seeded};

const SETTINGS: &str = "
var level = 1
var reward = level * 100
var purse = level + d2
var seen = 0
stat rank = 1
stat vigour = self.rank * 10 + d2
stat pace = 3
effect eager
  says \"eager for {reward}\"
  modifies pace by purse
end
table Boast
{reward} gold
nothing much
end
";

const PIECES: [&str; 16] = [
    "{reward}",
    "{purse}",
    "{self.vigour}",
    "{self.pace}",
    "{base(self.vigour)}",
    "[Boast]",
    "[{reward}|quiet]",
    "2d6 rats",
    "{level += 1}",
    "{level += d2}",
    "{self.rank += 1}",
    "{self.vigour += 1}",
    "{seen += d3 / 3}",
    "{apply eager}",
    "{remove eager}",
    "{if d2 == 1 then seen = purse}",
];

const MEASURES: [&str; 6] = ["reward", "purse", "self.vigour", "self.pace", "seen", "level"];

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn on_programs_whose_values_are_fixed_when_first_read(
        rows in prop::collection::vec(prop::collection::vec(select(&PIECES[..]), 1..5), 1..3),
        measured in select(&MEASURES[..]),
    ) {
        const ROLLS: u32 = 300;
        let rows: String = rows.iter().map(|pieces| format!("- So {}\n", pieces.join(" "))).collect();
        let file = format!("{SETTINGS}table Quest\n{rows}end\n");
        let start = Game::with_files(1, &[("t.tbl", &file)]).unwrap();
        let odds = start.odds("Quest", Some(measured)).unwrap();
        assert_eq!(odds.method, Method::Exact, "{rows}");

        let (mut game, empty, mut misses) = (start.clone(), start.save().unwrap(), BTreeMap::<String, f64>::new());
        for (outcome, chance) in &odds.outcomes {
            let Possibility::Number(number) = outcome else { panic!("{outcome:?}") };
            misses.insert(number.to_string(), *chance);
        }
        for _ in 0..ROLLS {
            game.restore(&empty).unwrap();
            game.roll("Quest").unwrap();
            let rolled = game.roll(measured).unwrap().text;
            *misses.get_mut(&rolled).unwrap_or_else(|| panic!("{measured} was {rolled} after:\n{rows}")) -= 1.0 / f64::from(ROLLS);
        }
        assert!(misses.values().all(|miss| miss.abs() < 0.11), "{measured}: {misses:?} after:\n{rows}");
    }
}

#[test]
fn thirds_add_up() {
    let odds = Desk::new().run(&["odds", "d6/3 + d6/3 + d6/3 >= 4"]).success();
    assert!(odds.contains(" 3/8 ") && odds.ends_with("Exact."), "{odds}");
}

#[test]
fn a_mistake_in_words_that_nobody_measures_is_reported() {
    for (row, message) in [
        ("Each gets {60 / (d6 - 1)} gp", "divides by zero"),
        ("{1 % (d1000 - 1)}", "divides by zero"),
        ("The {[1, 2][d3]}", "no item 3"),
        ("[fine|{level + \"gp\"}]", "does not work between"),
    ] {
        let desk = Desk::with("t.tbl", format!("var level = 1\ntable Split\n{row} {{level += 1}}\nend\n"));
        desk.run(&["odds", "t.tbl", "--of", "level"]).failure(&[message]);
    }
    Desk::with("t.tbl", "table Split\n{60 / (d6 - 1)} gp\nend\n").run(&["odds", "t.tbl"]).failure(&["divides by zero"]);
}
