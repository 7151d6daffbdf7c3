//! Work that a step does not obviously stand for. If it were free, a command could run for minutes or fill the memory.

use crate::support::Desk;

/// Makes `big` a text of 8 MiB.
fn big(of: &str) -> String {
    format!("let big = \"{of}\"; for i in range(1, 23); big += big; end")
}

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[track_caller]
fn reaches_a_limit(file: &str, arguments: &[&str]) {
    let desk = Desk::with("t.tbl", format!("{file}\ntable Sentence\nIt ends.\nend"));
    desk.run(&[&["roll", "t.tbl"], arguments].concat()).failure(&["limit of"]);
}

/// Each of these goes through a thousand things or more. 20,000 plain steps fit in what the dice leave of the limit.
#[test]
fn one_step_that_goes_through_much_counts_as_much() {
    let (numbers, modifiers) = ("let xs = range(1, 9999)", "min1".repeat(1000));
    for (start, work) in [
        (numbers, "xs in [xs]"),
        (numbers, "upper(xs)"),
        (numbers, "join([xs], \"\")"),
        (numbers, "choose(\"?\", [xs])"),
        ("let xs = []; for i in range(1, 2048); xs += \"a\"; end", "sort(xs)"),
        ("for i in range(1, 4000); apply e(0.5) for i rounds; end", "self.e"),
        ("", "maximize(d100 % d100)"),
        ("", &format!("0d6{modifiers}")),
        ("", &format!("dice(d6{modifiers})")),
    ] {
        let repeat = |work: &str| {
            let command = format!("{start}\nlet spent = 9600000d1\nfor i in range(1, 20000)\nlet y = {work}\nend");
            Desk::with("t.tbl", format!("effect e\nend\nproc f\n{command}\nend")).run(&["roll", "t.tbl"])
        };
        repeat("1").success();
        repeat(work).failure(&["10 million"]);
    }
}

#[test]
fn spaces_that_are_dropped() {
    reaches_a_limit("", &[&format!("{}; \"[2 x Sentence]{{while yes; say big; end}}\"", big(" "))]);
}

#[test]
fn the_tree_of_rolls() {
    let file =
        format!("table Long{}\nx\nend\nproc f\nfor i in range(1, 99999)\nlet y = Long{0}\nend\nend", "g".repeat(9999));
    reaches_a_limit(&file, &["f", "--json"]);
    let file = "proc f(n)\nif n > 0 then return f(n - 1)\nfor i in range(1, 999999)\nlet y = d6\nend\nend";
    reaches_a_limit(file, &["f(250)", "--explain"]);
}

#[test]
fn a_long_name_in_every_line_of_a_summary() {
    let (effects, applies) =
        (numbered(50, |n| format!("effect e{n}\nend\n")), numbered(50, |n| format!("apply e{n}; ")));
    reaches_a_limit(&effects, &[&format!("{}; self = creature(big); {applies}", big("x"))]);
}

#[test]
fn effects_with_many_handlers() {
    let file = format!("effect e\n{}end", "every week\nend\n".repeat(2000));
    reaches_a_limit(&file, &["pass 1 round; while yes; apply e; end"]);
}

#[test]
fn a_file_of_tables_with_difficult_dice() {
    let file = numbered(300, |n| format!("table T{n}: d700 % d700\n0+ fine\nend\n"));
    assert_eq!(Desk::with("t.tbl", file).roll(&["t.tbl"]), "fine");
}

#[test]
fn a_mistake_at_the_end_of_many_joined_lines() {
    let file = format!("proc f\n{})\nend", "say 1; \\\n".repeat(50_000));
    Desk::with("t.tbl", file).run(&["check", "t.tbl"]).failure(&["closes nothing"]);
}

#[test]
fn the_parameters_of_a_procedure() {
    let file = |count| format!("proc f({})\nreturn p0\nend", numbered(count, |n| format!("p{n} = 7, ")));
    assert_eq!(Desk::with("t.tbl", file(100)).roll(&["t.tbl"]), "7");
    reaches_a_limit(&file(101), &["f"]);
}

#[test]
fn a_chain_of_megabytes() {
    for file in ["var x = 1CHAIN", "table X\n1d6CHAIN\nend"] {
        reaches_a_limit(&file.replace("CHAIN", &"+1".repeat(2 << 20)), &["x"]);
    }
}

#[test]
fn a_file_of_nothing_but_mistakes() {
    let file = format!("table T\n{}end", "]\n".repeat(1 << 20));
    Desk::with("t.tbl", file).run(&["roll", "t.tbl"]).failure(&["and over 100000 more"]);
}

#[test]
fn mistakes_that_each_quote_something_long() {
    let file = format!("proc f(a, b = [{}])\nend\ntable T\n{}end", " ".repeat(200_000), "[f]\n".repeat(20_000));
    Desk::with("t.tbl", file).run(&["roll", "t.tbl"]).failure(&["needs a value for `a`"]);
}

#[test]
fn a_campaign_that_grows_from_one_command_to_the_next() {
    let mut game = tumble::Game::new(1);
    game.roll(&big("x")).unwrap();
    // What is shared counts once.
    (0..30).for_each(|n| drop(game.roll(&format!("same{n} = big; length(big)")).unwrap()));
    let refused = (0..30).find_map(|n| Some((n, game.roll(&format!("other{n} = big + \"!\"")).err()?)));
    let (kept, error) = refused.unwrap();
    // Sixteen texts of this size would fill it, and `big` is one.
    assert!((12..16).contains(&kept) && error.to_string().contains("128 MiB"), "after {kept}: {error}");
    assert!(game.roll(&format!("other{kept}")).is_err());
    game.roll(&format!("other0 = 0; other{kept} = big + \"!\"")).unwrap();
}
