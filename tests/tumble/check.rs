//! What `tumble check` finds beyond the mistakes that stop a file loading.

use tumble::Game;

use crate::support::{Desk, project};

fn warnings(text: &str) -> Vec<String> {
    let found = Game::with_files(0, &[("a.tbl", text)]).unwrap().check().err();
    found.into_iter().flat_map(|error| error.problems).map(|problem| problem.message).collect()
}

/// Each text must have one warning, which holds the words beside it.
#[track_caller]
fn warns(cases: &[(&str, &str)]) {
    for (text, words) in cases {
        let found = warnings(text);
        assert!(matches!(&found[..], [only] if only.contains(words)), "{text}\n{found:?}");
    }
}

#[track_caller]
fn is_healthy(texts: &[&str]) {
    texts.iter().for_each(|text| assert_eq!(warnings(text), [""; 0], "{text}"));
}

#[test]
fn rows_that_no_roll_reaches() {
    warns(&[
        ("table A: 2d6\n1 x\n2-12 y\n13 z\nend", "rows for 1, 13 in `A`"),
        ("table A: d4 + 2\n1-2 x\n3-6 y\nend", "row for 1-2"),
        ("table A: d66\n11-16 x\n17 y\n21-66 z\nend", "row for 17"),
        ("table A: d2 * 10\n10 x\n15 y\n20 z\nend", "row for 15"),
    ]);
    is_healthy(&[
        "table A(bonus = 0): d2 + bonus\n1 x\n2 y\n3+ z\nend",
        "table A: d2\n1-2 x\n3 y\nend\ntable B\n[A +1]\nend",
        "table A: d2\n1-2 x\n3 y\nend\nproc b\na(on: d3)\nend",
        "table A: d2\n1 x\n2 [reroll(plus: 1)]\n3 y\nend",
        "table A: d6!\n1-6 x\n7+ y\nend",
        "table A: d10\n1-9 x\n0 y\nend",
        "table A\nx ^0\ny\nend",
    ]);
}

#[test]
fn tables_that_can_never_finish() {
    warns(&[
        ("table In\n[A]\nend\ntable A\n[B]\nend\ntable B\nx [A]\n{a}\nend", "A → B → A"),
        ("table A\n[reroll]\nsafe ^0\nend", "A → A"),
        ("table A\n[[A]|[1d4 x A]]\nend", "A → A"),
        ("proc f(n)\nif n > 0\nreturn f(n - 1)\nelse\nreturn g\nend\nend\nproc g\nreturn f(1)\nend", "never finish"),
    ]);
    is_healthy(&[
        "table A\n[2 x another]\nx\nend",
        "table A\n[[A]|x]\nend",
        "table A\nx [1d2 - 1 x A]\nend",
        "table A\nx {if d2 == 1 then a}\nend",
        "table A: d2\n1-2 [reroll(on: 3)]\n3 x\nend",
        "table A\nname | friend\n---\nBo | [A.name]\nend",
        "proc f(n)\nif n == 0 then return 1\nreturn f(n - 1)\nend",
        "proc f(n)\nreturn n == 0 or f(n - 1)\nend",
    ]);
}

#[test]
fn more_unique_results_than_there_are_rows() {
    let with = |row: &str| format!("table A\n{row}\nend\ntable Two\nx\ny\nz ^0\nend\ndeck Cards\nx\nend");
    warns(&[
        (&with("[3 unique Two]"), "asks for 3 unique results, but `Two` has only 2 rows"),
        (&with("[1d4 unique Two]"), "can ask for 4"),
        (&with("{two(count: 5, unique: yes)}"), "asks for 5"),
        (&with("[2 x Cards]"), "only 1 row"),
        (&with("x\n[2 unique another]"), "only 1 row"),
    ]);
    is_healthy(&[&with("[2 unique Two] [1d2 unique Two] [9 x Two]")]);
}

#[test]
fn arguments_of_the_wrong_kind() {
    let with = |row: &str| format!("table A\n{row}\nend\ntable B\nx\nend\neffect e\nend");
    warns(&[
        (&with("[B(by: \"Flynn\")]"), "text, where a creature is needed"),
        (&with("[B(plus: \"2\")]"), "text, where a number is needed"),
        (&with("[B(count: -1)]"), "below 0"),
        (&with("[B(on: 1.5)]"), "whole number"),
        (&with("[B(unique: yes)]"), "does nothing"),
        (&with("{sum(3d6)}"), "a number, where a list is needed"),
        (&with("{apply e to \"ogre\"}"), "a creature is needed"),
    ]);
    is_healthy(&[&with("[B(by: target, times: 0.5, on: d4)] {length(\"x\")} {apply e(2) to [self] for 1 round}")]);
}

#[test]
fn unused_parameters_and_locals() {
    warns(&[
        ("proc f(a, b)\nsay a\nend", "parameter `b`"),
        ("table A(size = 1)\nx\n[reroll]\nend", "parameter `size`"),
        ("proc f\nlet a = 1\na += 1\nend", "local `a`"),
        ("table A\nx {let a = d6}\n{let a = d6; a}\nend", "local `a`"),
    ]);
    is_healthy(&[
        "proc f(a, b = a)\nfor i in range(1, b)\nsay \"x\"\nend\nend",
        "proc f(_a)\nlet _ = d6\nlet ogre = creature(\"Ogre\")\nend",
        "proc f(n)\nreturn [1, 2] where it > n\nend",
        "table A(w = 1)\nx ^{w}\ny\nend",
    ]);
}

#[test]
fn values_that_are_thrown_away() {
    let with = |line: &str| {
        format!(
            "var n = 0\ndeck D\nx\nend\nproc two\nreturn 2\nend\nproc act\nn += 1\nreturn n\nend\nproc f\n{line}\nend"
        )
    };
    for line in ["\"Hello\"", "n == 1", "2d6", "sort([2, 1])", "two", "if n > 1 then \"a\" else say \"b\""] {
        warns(&[(&with(line), "thrown away")]);
    }
    is_healthy(&[&with("d\nshuffle(d)\nact\nn > 1 and act\ndismiss(creature(\"x\"))")]);
}

#[test]
fn rows_that_can_only_print_nothing() {
    let with = |row: &str| format!("var n = 0\ntable A\nx\n{row}\nend\nproc quiet\nn += 1\nend\nproc loud\nsay n\nend");
    for row in ["{n += 1}", "[quiet]", "{n = 1} {if n > 1 then n = 2}"] {
        warns(&[(&with(row), "only print nothing")]);
    }
    is_healthy(&[&with("{n += 1; n}\n[loud]\n{\"\"}\n{n = 1} Done\n{refuse \"No\"}\n[|x]")]);
}

#[test]
fn takes_folders_and_writes_json() {
    let desk = Desk::with("deep/a.tbl", "table A: d2\n1-2 x\n3 y\nend\n");
    desk.run(&["check"]).failure(&["a.tbl:3", "No roll of `d2`"]);
    let run = desk.run(&["check", "--json"]);
    let found: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.status, &found[0]["severity"], &found[0]["line"]), (Some(1), &"warning".into(), &3.into()));
    desk.write("b.tbl", "use \"deep/a.tbl\"\ntable B\n[A +1]\nend\n");
    let run = desk.run(&["check"]);
    assert_eq!((run.status, run.stdout + &run.stderr), (Some(0), String::new()));
}

#[test]
fn the_bundled_tables_are_healthy() {
    assert_eq!(Desk::new().run(&["check", project("tables").to_str().unwrap()]).success(), "");
}

#[test]
fn an_effect_that_never_adds_up() {
    let with = |effect: &str, rows: &str| format!("effect cut {effect}\nend\ntable A\n{rows}\nend");
    let counted = "\nsays \"{amount} cuts\"";
    warns(&[(&with(counted, "{apply cut}\n{apply cut for 1 day}"), "never adds up")]);
    is_healthy(&[
        &with(counted, "{apply cut}\n{apply cut(2)}"),
        &with(counted, "never applied"),
        &with("\nsays \"a cut\"", "{apply cut}"),
        &with(&format!("stacks extend{counted}"), "{apply cut}"),
        &with(&format!("{counted}\nevery day\namount += 1\nend"), "{apply cut}"),
        "table NPC\nname | job\n---\nBo | cook\nAl | spy\nend\ntable A\n[NPC.name] the [NPC.job]\nend",
    ]);
}

#[test]
fn a_fresh_roll_where_a_local_was_meant() {
    let with_names = |text: &str| format!("{text}\ntable Name\nAda\nBors\nend");
    let doubtful = [
        "table A\n{let name = Name}{name} is [name]\nend",
        "table A\n{let name = Name}{name}: [B]\nend\ntable B\nI am {name}\nend",
        "proc a(name = \"Al\")\nsay name\nb\nend\ntable B\n[C]\nend\ntext C\nI am {upper(name)}\nend",
    ];
    for text in doubtful.map(with_names) {
        warns(&[(&text, "rolls `Name` afresh")]);
        assert!(Desk::with("a.tbl", &text).run(&["check", "a.tbl"]).stderr.contains("the_name"));
    }
    let sound = [
        "table A\n{let hero = Name}{hero} is [Name]\nend",
        "table A\n{let name = Name}{name} and [2 x Name]\n[Name]\nend",
        "table A\n{let name = B}{name}\nend\ntable B\n[Name] the Bold\nend",
        "table A\n{let name = Name}[B(name)]\nend\ntable B(name = \"\")\nI am {name}\nend",
    ];
    is_healthy(&sound.map(with_names).each_ref().map(String::as_str));
}
