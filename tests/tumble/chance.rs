//! That dice and weights are fair, and that a seed always gives the same results.

use std::collections::BTreeMap;

use crate::support::Desk;

const TABLES: &str = "
table Weighted\na ^3\nb ^0.5\nc\nd ^0\nend
table Bell: 2d6\n2-4 a\n5-9 b\n10-12 c\nend
table Skewed\na ^1000000\nb ^1\nc ^2\nend
deck Cards\na\nb\nc\nd\nend
table Scene\n[Weighted] [x|y|z] 2d6 {4d6kh3} {d66} {3d6!} {4dF} [2 unique Bell] {join(shuffle([1, 2, 3, 4]), \"\")} [Cards]\nend";

/// Rolls `what`, and holds the counts against `weights` with a chi-squared test that a fair source fails once in a million.
#[track_caller]
fn assert_fair(what: &str, weights: &[(&str, f64)]) {
    const ROLLS: usize = 30_000;
    let output = Desk::with("t.tbl", TABLES).roll(&["t.tbl", what, "-n", &ROLLS.to_string(), "--seed", "11"]);
    let mut counts: BTreeMap<&str, f64> = BTreeMap::new();
    output.lines().for_each(|line| *counts.entry(line).or_default() += 1.0);
    assert_eq!(counts.len(), weights.len(), "{what}: {counts:?}");
    let whole: f64 = weights.iter().map(|(_, weight)| weight).sum();
    let expected = |weight: f64| weight / whole * ROLLS as f64;
    let chi_squared: f64 =
        weights.iter().map(|&(value, weight)| (counts[value] - expected(weight)).powi(2) / expected(weight)).sum();
    // The Wilson–Hilferty approximation, 4.75 standard deviations out.
    let freedom = (weights.len() - 1) as f64;
    let limit = freedom * (1.0 - 2.0 / (9.0 * freedom) + 4.75 * (2.0 / (9.0 * freedom)).sqrt()).powi(3);
    assert!(chi_squared < limit, "{what}: {chi_squared} is over {limit}: {counts:?}");
}

#[test]
fn every_face_is_as_likely_as_the_next() {
    for sides in [2, 6, 7, 20, 100] {
        let faces: Vec<String> = (1..=sides).map(|face| face.to_string()).collect();
        assert_fair(&format!("d{sides}"), &faces.iter().map(|face| (face.as_str(), 1.0)).collect::<Vec<_>>());
    }
}

#[test]
fn one_die_says_nothing_of_the_next() {
    assert_fair("2dF", &[("-2", 1.0), ("-1", 2.0), ("0", 3.0), ("1", 2.0), ("2", 1.0)]);
}

#[test]
fn a_huge_die_has_no_bias_towards_low_faces() {
    assert_fair("d6917529027641081856 <= 2305843009213693952", &[("yes", 1.0), ("no", 2.0)]);
}

#[test]
fn rows_come_up_by_their_weights() {
    assert_fair("weighted", &[("a", 3.0), ("b", 0.5), ("c", 1.0)]);
    assert_fair("bell", &[("a", 6.0), ("b", 24.0), ("c", 6.0)]);
}

#[test]
fn ruling_rows_out_keeps_the_rest_in_proportion() {
    assert_fair("bell where it != \"a\"", &[("b", 24.0), ("c", 6.0)]);
    assert_fair("skewed where it != \"a\"", &[("b", 1.0), ("c", 2.0)]);
    assert_fair("cards(count: 4)[4]", &[("a", 1.0), ("b", 1.0), ("c", 1.0), ("d", 1.0)]);
}

#[test]
fn every_order_of_a_shuffle_is_as_likely() {
    assert_fair(
        "join(shuffle([1, 2, 3]), \"\")",
        &["123", "132", "213", "231", "312", "321"].map(|order| (order, 1.0)),
    );
}

/// Users keep seeds. If this fails, the change is wrong: do not update what it expects.
#[test]
fn a_seed_gives_these_results_for_ever() {
    let desk = Desk::with("t.tbl", TABLES);
    assert_eq!(desk.roll(&["d1000000", "-n", "3", "--seed", "0"]), "324576\n382240\n359618");
    assert_eq!(desk.roll(&["d1000000", "--seed", "the old mill"]), "182371");
    assert_eq!(
        desk.roll(&["t.tbl", "scene", "-n", "2", "--seed", "7"]),
        "a x 2d6 (8) 14 61 8 -3 a and c 2413 d\na x 2d6 (4) 11 53 10 3 a and b 2134 d"
    );
}

#[test]
fn watching_a_roll_does_not_change_it() {
    let desk = Desk::with("t.tbl", TABLES);
    for (seed, what) in (0..12).zip(["scene", "crit", "spell fumble"].into_iter().cycle()) {
        let arguments = ["roll", "t.tbl", what, "--seed", &seed.to_string()];
        let (plain, json) = (desk.run(&arguments).success(), desk.run(&[&arguments[..], &["--json"]].concat()).json());
        assert!(plain.starts_with(json["text"].as_str().unwrap()), "{plain}\n{json}");
        assert!(desk.run(&[&arguments[..], &["--explain"]].concat()).success().starts_with(&plain));
    }
}

#[test]
fn dice_that_are_added_as_they_fall_agree_with_those_that_are_shown() {
    let desk = Desk::new();
    for dice in ["8d6", "2d20kh1", "3d20kl1", "4d6kh3", "4d6kl3", "4d6dl1", "5d8dh1", "1d6dl1", "10d10cs>=8"] {
        let roll = [dice, "-n", "50", "--seed", "4"];
        let shown = desk.roll(&[&roll[..], &["--json"]].concat());
        let totals =
            shown.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["value"].to_string());
        assert_eq!(desk.roll(&roll), totals.collect::<Vec<_>>().join("\n"), "{dice}");
    }
}
