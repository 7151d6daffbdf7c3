//! Every limit, just under and far over.

use tumble::{Error, Game, Kind, Place};

use crate::support::{Desk, Run};

fn run(file: &str, what: &str) -> Run {
    Desk::with("t.tbl", file).run(&["roll", "t.tbl", what])
}

/// Makes something nested `depth` deep into a table called T.
type Nester = fn(usize) -> String;

fn wrapped(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

fn row(text: String) -> String {
    format!("table T\n{text}\nend\nproc f(x = 1)\nreturn 1\nend")
}

const NESTERS: [Nester; 12] = [
    |depth| row(format!("{{{}}}", wrapped("(", "1", ")", depth))),
    |depth| row(format!("{{{}}}", wrapped("f(", "1", ")", depth))),
    |depth| row(format!("{{{}}}", wrapped("d(", "1", ")", depth))),
    |depth| row(format!("{{{}}}", wrapped("-", "1", "", depth / 2 * 2))),
    |depth| row(format!("{{{}}}", wrapped("", "1", " * 1", depth))),
    |depth| row(format!("{{{}}}", wrapped("if no then 0 else ", "1", "", depth))),
    |depth| row(format!("{{1 * {}}}", wrapped("if yes then ", "1", " else 0", depth))),
    |depth| row(wrapped("{\"", "1", "\"}", depth / 2)),
    |depth| row(wrapped("[1|", "1", "]", depth / 2)),
    |depth| row(wrapped("[f(\"", "1", "\")]", depth / 3)),
    |depth| row(format!("[f({})]", wrapped("(", "1", ")", depth))),
    |depth| format!("proc T\n{}end", wrapped("if yes\n", "say 1\n", "end\n", depth)),
];

#[test]
fn nesting() {
    for nester in NESTERS {
        assert_eq!(run(&nester(195), "T").success(), "1", "{}", nester(6));
        for depth in [330, 20_000] {
            run(&nester(depth), "T").failure(&["200"]);
        }
    }
}

/// What is wrong with a file, none of which may be that it is past a limit.
#[track_caller]
fn mistakes(file: &str) -> Error {
    let error = Game::with_files(1, &[("t.tbl", file)]).err().expect("it has a mistake");
    assert!(error.problems.iter().all(|problem| problem.kind == Kind::Mistake), "{error}");
    error
}

#[test]
fn a_mistake_deep_in_a_nest_is_found_without_trying_every_reading() {
    for nester in NESTERS {
        let text = nester(150);
        let middle = text.match_indices('1').map(|(at, _)| at).min_by_key(|at| at.abs_diff(text.len() / 2)).unwrap();
        let (before, after) = (&text[..middle], &text[middle + 1..]);
        let (line, column) = (before.lines().count(), before.lines().last().unwrap().len() + 1);
        let is_on_its_line = |place: &Place| place.line == line && place.column >= column;
        let error = mistakes(&format!("{before}{{1 1 ?}}{after}"));
        assert!(error.problems.iter().flat_map(|problem| &problem.places).any(is_on_its_line), "{error}");

        let error = mistakes(&text.replace([')', ']', '}'], "").replace("end", "")).to_string();
        assert!(error.contains("closed") || error.contains("`end`"), "{error}");
    }
}

#[test]
fn calls() {
    let file = "proc down(n)\nreturn if n == 0 then 0 else up(n - 1)\nend\nproc up(n)\nreturn down(n)\nend";
    assert_eq!(run(file, "up(127)").success(), "0");
    run(file, "down(128)").failure(&["256", "down → up → down"]);
}

#[test]
fn the_deepest_calls_of_the_deepest_code() {
    let file = format!("proc f(n)\nif n == 0 then return 0\nreturn {}\nend", wrapped("abs(", "f(n - 1)", ")", 190));
    assert_eq!(run(&file, "f(255)").success(), "0");
    // An embedder's thread has a much smaller stack than a program's first.
    let on_a_small_stack = std::thread::Builder::new().stack_size(2 << 20);
    let rolled = on_a_small_stack.spawn(move || Game::with_files(1, &[("t.tbl", &file)])?.roll("f(255)"));
    assert_eq!(rolled.unwrap().join().unwrap().unwrap().text, "0");
}

#[test]
fn handlers_and_defaults_that_lead_back_to_themselves() {
    let file = "stat a = self.b\nstat b = self.a\nvar v = v\neffect e\nwhen ended\napply e\nremove e\nend\nend";
    for what in ["self.a", "v", "apply e; remove e"] {
        run(file, what).failure(&["256"]);
    }
}

#[test]
fn work() {
    let file = "table T\n[2 x U]\nend\ntable U\nx\nend\neffect e\nevery second\nend\nend";
    assert_eq!(run(file, "9999000d1").success(), "9999000");
    for what in ["10000001d6", "9999999999999d6kh1", "while yes; end", "apply e; pass 99 weeks"] {
        run(file, what).failure(&["10 million"]);
    }
    run(file, "999999999999 x U").failure(&["limit"]);
}

#[test]
fn the_size_of_a_value() {
    let double =
        |start: &str, times: usize| format!("let x = {start}; for i in range(1, {times}); x = x + x; end; length(x)");
    let file = "table T\n[T][T]\nend";
    assert_eq!(run(file, &double("\"a\"", 24)).success(), "16777216");
    assert_eq!(run(file, &double("[1]", 20)).success(), "1048576");
    for what in [
        &double("\"a\"", 25),
        &double("[1]", 99),
        "range(1, 999999999999)",
        "let x = \"a\"; while yes; x = \"{x}{x}\"; end",
    ] {
        run(file, what).failure(&["16 MiB"]);
    }
}

#[test]
fn the_text_of_a_result() {
    let file = format!("table Page\n{}\nend", "x".repeat(1 << 20));
    assert_eq!(run(&file, "for i in range(1, 15); page; end").success().len(), 15 * (1 << 20) + 14);
    run(&file, "while yes; page; end").failure(&["16 MiB"]);
}

#[test]
fn values_that_hold_themselves() {
    let file = "stat friend = 0\nstat weapon = dice(d6)";
    assert_eq!(run(file, "self.friend = [self]; self.friend[1].friend").success(), "self");
    run(file, "let x = [1]; while yes; x = [x]; end").failure(&["32 deep"]);
    run(file, "let x = [1]; while yes; x = [x, x]; end").failure(&["limit"]);
    run(file, "while yes; self.weapon = self.weapon * self.weapon; end").failure(&["limit"]);
}

#[test]
fn values_that_grow_from_one_command_to_the_next() {
    let mut game = Game::new(1);
    game.roll("x = \"a\"").unwrap();
    let error = (0..99).find_map(|_| game.roll("x += x").err()).unwrap();
    assert_eq!(error.kind(), Kind::Limit);
    assert_eq!(game.roll("length(x)").unwrap().text, "16777216");
}

#[test]
fn whole_numbers() {
    let most = i64::MAX.to_string();
    assert_eq!(Desk::new().roll(&[&format!("{most} - 1 + 1")]), most);
    for what in ["X + 1", "-X - 2", "X * 2", "X0", "(-X - 1) / -1", "abs(-X - 1)", "X + 0.5", "X weeks", "9d(X)min(X)"]
    {
        Desk::new().run(&["roll", &format!("({})", what.replace('X', &most))]).failure(&["too big"]);
    }
}

#[test]
fn the_size_of_a_file() {
    let start = "table T\nfine\nend\n#";
    let desk = Desk::with("t.tbl", format!("{start}{}", "x".repeat((32 << 20) - start.len())));
    assert_eq!(desk.roll(&["t.tbl"]), "fine");
    std::fs::File::options().append(true).open(desk.path("t.tbl")).unwrap().set_len(1 << 30).unwrap();
    desk.run(&["roll", "t.tbl"]).failure(&["32 MiB"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "takes minutes unless it is built with --release"]
fn the_biggest_files_fit_in_a_gibibyte() {
    let run_capped = |rows: String| {
        let desk = Desk::with("t.tbl", format!("table T\n{rows}end\ntable Monster\norc\nend\ntable Place\nford\nend"));
        let mut capped = std::process::Command::new("sh");
        capped.args(["-c", "ulimit -v 1048576; exec \"$0\" roll \"$1\"", env!("CARGO_BIN_EXE_tumble")]);
        capped.arg(desk.path("t.tbl")).env("TUMBLE_HOME", desk.path(".home")).output().unwrap()
    };
    let overlapping = run_capped("1 a\n".repeat(7_000_000));
    assert!(overlapping.status.code() == Some(1) && String::from_utf8_lossy(&overlapping.stderr).contains("overlap"));
    assert!(run_capped("2d4 [Monster] near the [Place]\n".repeat(1_000_000)).stdout.ends_with(b"orc near the ford\n"));
}

#[test]
fn a_flood_of_unclosed_things_is_counted() {
    let blocks: String = (0..2000).map(|number| format!("proc p{number}\nsay \"hi\n")).collect();
    Desk::with("t.tbl", blocks).run(&["check"]).failure(&["no closing quotation mark", "has no `end`", "3980 more"]);
}
