//! What each beginner's mistake in tests/mistakes.txt prints. With `ACCEPT=1`, the test writes the messages in.

use crate::support::{Desk, project};

#[test]
fn each_mistake_gets_a_plain_message() {
    let path = project("tests/mistakes.txt");
    let written = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let mut cases: Vec<String> = written.split("\n== ").map(str::to_owned).collect();
    let mut changed = String::new();
    for case in &mut cases[1..] {
        let input = case.split("\n-- prints\n").next().unwrap().trim_end_matches('\n');
        let (head, file) = input.split_once('\n').unwrap_or((input, ""));
        let arguments = shlex::split(head.split_once(" $ ").map_or("roll my.tbl", |(_, arguments)| arguments)).unwrap();
        let run = Desk::with("my.tbl", file).run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
        let actual = format!("{input}\n-- prints\n{}\n", run.failure(&["help:"]).trim_end());
        if *case != actual {
            changed += &format!("\nEXPECTED {case}\nFOUND {actual}");
            *case = actual;
        }
    }
    match std::env::var_os("ACCEPT") {
        Some(_) => std::fs::write(path, cases.join("\n== ")).unwrap(),
        None => assert!(changed.is_empty(), "{changed}"),
    }
}

#[test]
fn a_file_shows_twenty_messages_and_then_a_count() {
    let rows: String = (1..=25).map(|row| format!("[Missing {row}]\n")).collect();
    let errors = Desk::with("my.tbl", format!("table Many\n{rows}end")).run(&["check"]).failure(&["and 5 more"]);
    assert_eq!(errors.matches('×').count(), 20);
}

#[test]
fn a_very_long_line_is_cropped_around_the_mistake() {
    let padding = "wörd ".repeat(30_000);
    let desk = Desk::with("my.tbl", format!("table Long\n{padding}[Missing]{padding}\nend"));
    assert!(desk.run(&["check"]).failure(&["[Missing]", "my.tbl:2:150002"]).len() < 1000);
}

#[test]
fn roll_may_come_before_a_command() {
    let script = "table Roll call\nhere\nend\nroll 1d1+3\nRoll call\nroll [roll call]\nroll = 2\nroll + 1\n";
    assert_eq!(Desk::new().run_with_input(&[], script).success(), "4\nhere\nhere\n3");
}

#[test]
fn a_creature_answers_to_its_name_when_nothing_else_does() {
    let mut game = tumble::Game::new(1);
    let mut roll = |command| game.roll(command).map(|outcome| outcome.text).map_err(|error| error.to_string());
    roll(r#"creature("Rat"); creature("Old Tom", hp: 9); creature("Max", hp: 3); creature("Rat")"#).unwrap();
    assert_eq!(roll("[rat, r2]").unwrap(), "Rat and Rat 2");
    assert_eq!(roll("dismiss(creatures[1]); old_tom.hp -= 2; max(old_tom.hp, max.hp)").unwrap(), "7");
    assert_eq!(roll("rat.hp = 1; creatures where hp > max.hp").unwrap(), "Old Tom");
    assert_eq!(roll("old_tom = 5; old_tom").unwrap(), "5");
    roll("dismiss(rat)").unwrap();
    assert!(roll("rat.hp").is_err());
}

#[test]
fn hints_at_the_prompt_name_its_own_commands() {
    for line in ["zzyzx", "zzyzx * 2", ":show zzyzx"] {
        assert!(!Desk::new().run_with_input(&[], line).failure(&["`:list`"]).contains("tumble list"));
    }
}

#[test]
fn colour_codes_from_a_terminal_are_named() {
    Desk::with("my.tbl", "table Sky\n\u{1b}[31mred\nend").run(&["check"]).failure(&["colour code"]);
}
