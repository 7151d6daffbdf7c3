//! The prompt as a GM meets it: the real binary in a pseudo-terminal, read from an emulated screen.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::Desk;

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const UP: &str = "\x1b[A";
/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    pty: File,
    child: Child,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
}

impl Terminal {
    fn open(desk: &Desk, arguments: &[&str]) -> Terminal {
        Terminal::with(desk, arguments, 80, &[])
    }

    fn with(desk: &Desk, arguments: &[&str], columns: u16, variables: &[(&str, &str)]) -> Terminal {
        let mut terminal = Terminal::start(desk, arguments, columns, variables);
        terminal.wait_for("\n>");
        terminal
    }

    fn start(desk: &Desk, arguments: &[&str], columns: u16, variables: &[(&str, &str)]) -> Terminal {
        const ROWS: u16 = 200;
        let ends = openpty(&Winsize { ws_row: ROWS, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        // Copies are closed in the children of other tests, as the originals would not be.
        let [pty, far_end] = [ends.master, ends.slave].map(|end| File::from(end.try_clone().unwrap()));
        let mut command = desk.command(arguments);
        command.env("TERM", "xterm").env_remove("CLICOLOR").envs(variables.iter().copied());
        command.stdin(far_end.try_clone().unwrap()).stdout(far_end.try_clone().unwrap()).stderr(far_end);
        let (child, (sender, output)) = (command.spawn().unwrap(), mpsc::channel());
        let (mut reader, mut buffer) = (pty.try_clone().unwrap(), [0; 4096]);
        std::thread::spawn(move || {
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        let emulator = vt100::Parser::new(ROWS.try_into().unwrap(), columns.try_into().unwrap(), 0);
        Terminal { pty, child, output, emulator }
    }

    fn screen(&self) -> String {
        let rows = self.emulator.screen().rows(0, u16::MAX).map(|row| row.trim_end().to_owned());
        rows.collect::<Vec<_>>().join("\n").trim_end().to_owned()
    }

    #[track_caller]
    fn wait_until(&mut self, is_ready: impl Fn(&Terminal) -> bool) {
        while !is_ready(self) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else { panic!("stuck at:\n{}", self.screen()) };
            self.emulator.process(&bytes);
        }
    }

    /// Waits until the screen ends with `ending`.
    #[track_caller]
    fn wait_for(&mut self, ending: &str) {
        self.wait_until(|terminal| terminal.screen().ends_with(ending));
    }

    #[track_caller]
    fn press(&mut self, keys: &str, ending: &str) {
        self.pty.write_all(keys.as_bytes()).unwrap();
        self.wait_for(ending);
    }

    /// Sends `keys`, waits for a new prompt, and gives the lines printed in between.
    #[track_caller]
    fn finish_with(&mut self, keys: &str) -> String {
        let before = self.screen().lines().count();
        self.pty.write_all(keys.as_bytes()).unwrap();
        self.wait_until(|terminal| terminal.screen().lines().count() > before && terminal.screen().ends_with("\n>"));
        let screen = self.screen();
        screen.lines().skip(before).take(screen.lines().count() - before - 1).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    fn enter(&mut self, line: &str) -> String {
        self.finish_with(&format!("{line}\r"))
    }

    /// The first cell of the last place where `words` are on the screen.
    fn cell(&self, words: &str) -> &vt100::Cell {
        let screen = self.screen();
        let found = screen
            .lines()
            .enumerate()
            .filter_map(|(row, line)| Some((row, line[..line.rfind(words)?].chars().count())));
        let (row, column) = found.last().unwrap();
        self.emulator.screen().cell(row as u16, column as u16).unwrap()
    }

    /// Presses Ctrl-D, and gives the exit status and the last screen.
    fn leave(mut self) -> (Option<i32>, String) {
        self.pty.write_all(CTRL_D.as_bytes()).unwrap();
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.emulator.process(&bytes);
        }
        (self.child.wait().unwrap().code(), self.screen())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

const TABLES: &str = "use conditions
table Marsh trouble: d2
1 Bog: The ground gives way under all of you, for {apply damage(2d6kh1)}.
2 Double! It gets worse. [Marsh trouble(on: 1)] Then it rains.
end
proc light_torch(tries = 3, oiled = no)
  say \"You strike a spark.\"
  if ask(\"Is it raining?\", no) then refuse \"Too wet.\"
  say \"You go {choose(\"Which way?\", [\"left\", \"right\"])}.\"
end
effect burning
  every round
    apply damage(1)
  end
end
effect doomed
  hidden
  every round
    let omen = d13
  end
end
";

#[test]
fn it_saves_without_being_asked_and_says_what_it_resumed() {
    let desk = Desk::with("marsh.tbl", TABLES);
    let mut terminal = Terminal::open(&desk, &["marsh.tbl"]);
    assert!(terminal.screen().contains("Starting a new campaign"));
    terminal.enter("flynn = creature(\"Flynn\", hp: 31)");
    terminal.enter("apply burning to flynn; pass 1 minute");
    drop(terminal);
    let mut terminal = Terminal::open(&desk, &[]);
    let screen = terminal.screen().replace('\n', " ");
    assert!(screen.contains("Resumed .home/campaign.json: 1 creature, 1 minute on the clock, marsh.tbl."), "{screen}");
    terminal.press(UP, "> apply burning to flynn; pass 1 minute");
    terminal.finish_with(CTRL_C);
    assert_eq!(terminal.enter("flynn.hp"), "21");
    assert_eq!(terminal.leave().0, Some(0));
}

#[test]
fn results_are_laid_out_to_be_read_aloud() {
    let desk = Desk::with("marsh.tbl", TABLES);
    let mut terminal = Terminal::with(&desk, &["marsh.tbl"], 40, &[]);
    terminal.enter("self = creature(\"Al\")");
    terminal.enter(":dice 2 3 5");
    let expected = "Double! It gets worse.
  Bog: The ground gives way under all of
  you, for 5 damage.
Then it rains.
│ Marsh trouble 2 · d2: 2
│   Marsh trouble 1 · 2d6kh1: (3) 5 = 5
→ Al: 5 damage · hp 3 (base 8)";
    assert_eq!(terminal.enter("marsh trouble"), expected);
    assert!(terminal.cell("Bog:").bold() && !terminal.cell("The ground").bold() && terminal.cell("2d6kh1").dim());
    terminal.enter(":dice 6 2");
    assert_eq!(terminal.enter("d6!"), "8\n│ d6!: 6! 2 = 8");
}

#[test]
fn pass_tells_what_ended_but_not_what_is_hidden() {
    let desk = Desk::with("marsh.tbl", TABLES);
    let mut terminal = Terminal::open(&desk, &["marsh.tbl"]);
    terminal.enter("apply burning for 2 rounds; apply doomed for 2 rounds");
    terminal.enter(":dice");
    let expected = "Time passes: 3 rounds. The clock is at 18 seconds.\n→ self: 2 damage, burning ended";
    assert_eq!(terminal.enter("pass 3 rounds"), expected);
    assert!(terminal.enter(":why").contains("d13"));
}

#[test]
fn tab_completes_and_hints_show_parameters() {
    let desk = Desk::with("marsh.tbl", TABLES);
    let mut terminal = Terminal::open(&desk, &["marsh.tbl"]);
    terminal.enter("flynn = creature(\"Flynn\")");
    let cases = [
        ("Marsh t\t", "marsh trouble"),
        ("\"[2 x marsh t\t", "\"[2 x marsh trouble"),
        ("x = marsh_\t", "x = marsh_trouble"),
        ("spell fum\t", "spell fumble"),
        ("light_\t", "light_torch(tries = 3, oiled = no)"),
        ("light_torch(oi\tyes, ag\tfl\t)", "light_torch(oiled: yes, against: flynn)"),
        ("light_torch(1, ", "light_torch(1,   light_torch(tries = 3, oiled = no)"),
        ("flynn.fighter\t", "flynn.fighter_level"),
        ("apply burn\t to f\t for 2 ro\t", "apply burning to flynn for 2 rounds"),
        ("roll marsh t\t", "roll marsh trouble"),
        (":odds light_torch(oi\tno)", ":odds light_torch(oiled: no)"),
        (":show marsh t\t", ":show marsh trouble"),
        (":rer\t", ":reroll [PART]"),
        (":op\tca\t", ":open campaign"),
        (":loa\tmar\t", ":load marsh.tbl"),
    ];
    for (keys, line) in cases {
        terminal.press(keys, &format!("\n> {line}"));
        terminal.finish_with(CTRL_C);
    }
    terminal.press("proc greet(visitor)\r", "Ctrl-C gives up");
    terminal.press("say \"Hail, {vis\t", "\n. say \"Hail, {visitor");
}

#[test]
fn input_is_coloured_unless_no_color_is_set() {
    for (variables, is_coloured) in [(&[][..], true), (&[("NO_COLOR", "1")], false)] {
        let desk = Desk::new();
        let mut terminal = Terminal::with(&desk, &[], 80, variables);
        terminal.press("say 2d6 + 99", "say 2d6 + 99");
        for words in ["say", "2d6"] {
            assert_eq!(terminal.cell(words).fgcolor() != vt100::Color::Default, is_coloured);
        }
    }
}

#[test]
fn lines_that_are_typed_ahead_are_all_run() {
    let desk = Desk::new();
    Terminal::open(&desk, &[]).press("n = 1\rn += 20\rn * 2\r", "\n42\n>");
}

#[test]
fn fourteen_creatures_fit_in_eighteen_lines() {
    let desk = Desk::new();
    let mut terminal = Terminal::with(&desk, &[], 60, &[]);
    for line in
        ["new_fighter Brand", "meet 13 goblins", "torch", "initiative", "pass 1 round", "a = range(1, 90); b = 2"]
    {
        terminal.enter(line);
    }
    terminal
        .enter("for g in goblins; apply prone to g; apply blinded to g for 1 day; apply dazed to g for 2 days; end");
    let screen = terminal.enter(":status");
    assert!(screen.lines().count() <= 18 && screen.matches("prone, blinded for 1 day").count() == 13, "{screen}");
}

#[test]
fn a_block_continues_and_a_paste_stops_at_its_mistake() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, &[]);
    terminal.press("table Hue\r", "Ctrl-C gives up");
    terminal.press("red\r", "red\n. `end` finishes; Ctrl-C gives up");
    assert_eq!(terminal.enter("end"), "Added Hue.");
    terminal.press("table Hue\r", "Ctrl-C gives up");
    terminal.finish_with(CTRL_C);
    let pasted = terminal.enter("\x1b[200~x = hue\nhew(\n)\nx = 2\x1b[201~");
    assert!(pasted.contains("`hew`"), "{pasted}");
    assert_eq!(terminal.enter("x"), "red");
}

#[test]
fn questions_are_put_to_the_gm() {
    let desk = Desk::with("marsh.tbl", TABLES);
    let mut terminal = Terminal::open(&desk, &["marsh.tbl"]);
    terminal.press("light_torch\r", "You strike a spark.\nIs it raining?\nyes or no [no]?");
    terminal.press("perhaps\r", "Answer with yes or no.\nyes or no [no]?");
    terminal.press("\r", "Which way?\n  1  left\n  2  right\n[left]?");
    assert_eq!(terminal.enter("2"), "You go right.");
}

#[test]
fn the_gm_types_the_real_dice() {
    let desk = Desk::with("marsh.tbl", TABLES);
    let mut terminal = Terminal::open(&desk, &["marsh.tbl"]);
    terminal.enter(":dice");
    terminal.press("marsh trouble\r", "Marsh trouble: d2?");
    terminal.press("3\r", "A d2 cannot show 3. Enter rolls for you, and Ctrl-C cancels.\nMarsh trouble: d2?");
    terminal.press("1\r", "Marsh trouble (damage): 2d6kh1?");
    assert!(terminal.enter("6, 2").contains("for 6 damage"));
    terminal.press(":reroll\r", "Marsh trouble: d2?");
    assert_eq!(terminal.finish_with(CTRL_C), "Cancelled. Nothing has changed.");
    assert_eq!(terminal.enter("self.damage"), "6");
}

#[test]
fn ctrl_c_stops_a_running_command_and_changes_nothing() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, &[]);
    terminal.enter("n = 1");
    terminal.press("n = 2; ask(\"Go?\", yes); while yes; n += 1; end\r", "[yes]?");
    // The editor gives up the terminal before it ends the line, and from then on Ctrl-C arrives as this signal.
    let row = terminal.emulator.screen().cursor_position().0;
    terminal.press("\r", "[yes]?");
    terminal.wait_until(|terminal| terminal.emulator.screen().cursor_position().0 > row);
    kill(Pid::from_raw(terminal.child.id() as i32), Signal::SIGINT).unwrap();
    terminal.wait_for("Cancelled. Nothing has changed.\n>");
    assert_eq!(terminal.enter("n"), "1");
}

#[test]
fn a_failed_save_is_reported_at_once_and_nothing_is_lost() {
    let desk = Desk::with("saves/other.txt", "");
    let mut terminal = Terminal::open(&desk, &["--campaign", "saves/c.json"]);
    fs::rename(desk.path("saves"), desk.path("away")).unwrap();
    assert!(terminal.enter("n = 1").contains("The campaign is NOT saved"));
    fs::rename(desk.path("away"), desk.path("saves")).unwrap();
    assert_eq!(terminal.enter("n += 1; n"), "2");
    assert_eq!(desk.roll(&["n", "--campaign", "saves/c.json"]), "2");
    desk.write("saves/c.json", "{ half an edit");
    assert!(terminal.enter("n += 1").contains("NOT saved"));
    let (status, screen) = terminal.leave();
    assert!(status == Some(1) && screen.contains("unsaved-1.json"), "{screen}");
    assert_eq!(fs::read_to_string(desk.path("saves/c.json")).unwrap(), "{ half an edit");
    assert_eq!(desk.roll(&["n", "--campaign", ".home/unsaved-1.json"]), "3");
}

#[test]
fn a_strangers_text_cannot_drive_the_terminal() {
    let desk = Desk::with("bad.tbl", "table Bad\nName: \x1bcgone.\nend\n");
    let mut terminal = Terminal::open(&desk, &["bad.tbl"]);
    for line in ["bad", "self = creature(bad); apply prone", ":status", ":find gone", ":log"] {
        assert!(terminal.enter(line).contains("cgone"), "{line}");
    }
}

#[test]
fn healing_and_changes_of_stats_are_confirmed() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, &[]);
    terminal.enter("vex = creature(\"Vex\", hp: 20); apply damage(5) to vex");
    assert_eq!(terminal.enter("remove damage(3) from vex"), "→ Vex now: hp 18 (base 20) · 2 damage");
    assert_eq!(terminal.enter("vex.hp -= 7"), "→ Vex now: hp 11 (base 20) · 9 damage");
    assert_eq!(terminal.enter("remove damage from vex; vex.ac = 12"), "→ Vex now: hp 20 · ac 12 · no effects");
    assert_eq!(terminal.enter("remove prone from vex"), "There is no `prone` to remove from Vex.");
    assert_eq!(terminal.enter("end_combat"), "The fight is over.");
}

#[test]
fn help_and_refusals_wrap_between_words() {
    let words = "extraordinarily ".repeat(6);
    let desk = Desk::with("rest.tbl", format!("# {words}\n# {words}\nproc nap\n  refuse \"{words}{words}\"\nend\n"));
    let mut terminal = Terminal::with(&desk, &["rest.tbl"], 40, &[]);
    for line in [":show nap", "nap"] {
        let reply = terminal.enter(line);
        assert_eq!(reply.matches("extraordinarily extraordinarily").count(), 6, "{reply}");
    }
}

#[test]
fn a_new_file_asks_before_it_joins_a_usual_campaign_that_has_creatures() {
    let desk = Desk::with("trial.tbl", "var depth = 1\n");
    desk.write("extra.tbl", "var rope = 50\n");
    let answering = |file, answer: &str| {
        let mut terminal = Terminal::start(&desk, &[file], 80, &[]);
        terminal.wait_for("yes or no [yes]?");
        terminal.enter(answer);
        terminal
    };
    let mut terminal = Terminal::open(&desk, &[]);
    terminal.enter("al = creature(\"Al\")");
    terminal.leave();
    let usual = fs::read(desk.path(".home/campaign.json")).unwrap();

    let mut terminal = answering("trial.tbl", "");
    assert_eq!(terminal.enter("depth = 3; length(creatures)"), "0");
    terminal.leave();
    assert_eq!(fs::read(desk.path(".home/campaign.json")).unwrap(), usual);
    assert_eq!(Terminal::open(&desk, &["trial.tbl"]).enter("depth"), "3");

    answering("extra.tbl", "no").leave();
    assert_eq!(Terminal::open(&desk, &["extra.tbl"]).enter("rope + al.hp"), "58");
}

#[test]
fn a_row_is_set_apart_where_it_was_rolled_and_not_where_its_words_first_come() {
    let desk = Desk::with("a.tbl", "table Outer\nFog: thick. Then this. [Inner]\nend\ntable Inner\nFog: thick.\nend\n");
    assert_eq!(Terminal::open(&desk, &["a.tbl"]).enter("outer"), "Fog: thick. Then this.\n  Fog: thick.");
}

#[test]
fn setting_a_maximum_is_remarked_on() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, &[]);
    terminal.enter("al = creature(\"Al\")");
    assert!(terminal.enter("al.hp = 30").contains("maximum"));
}

const INN: &str = r#"table Inn
## The [Sign] Inn\n\n**Ale:** *thin*, 2*3 \*cp\*\n- A [map](https://x.org) of a road that winds a long way north\n  - [Sign]
end
table Sign
Goat
end
proc knock
  say "**Hush**, \*you\*."
  say ask("Again?", no)
end
text Stay
Welcome. [Rule]
[Rule] {d1}
end
table Rule
Beds: Two to each.
end
var kept = 0"#;

#[test]
fn formatting_is_styled_at_the_prompt_and_by_roll() {
    let desk = Desk::with("t.tbl", INN);
    let top = "The Goat Inn\n\nAle: thin, 2*3 *cp*\n• A map (https://x.org) of a road that";
    let mut prompt = Terminal::with(&desk, &["t.tbl"], 40, &[]);
    assert_eq!(prompt.enter("inn"), format!("{top}\n  winds a long way north\n  • Goat"));
    for (variables, is_styled) in [(&[][..], true), (&[("NO_COLOR", "1")], false)] {
        let mut roll = Terminal::start(&desk, &["roll", "t.tbl"], 80, variables);
        roll.wait_for("• Goat");
        assert_eq!(roll.screen(), format!("{top} winds a long way north\n  • Goat"));
        for (terminal, is_styled) in [(&prompt, true), (&roll, is_styled)] {
            let cell = |words| terminal.cell(words);
            assert_eq!(
                [cell("Inn").bold(), cell("Ale").bold(), cell("thin").italic(), cell("map").underline()],
                [is_styled; 4]
            );
            assert!(!cell("cp").italic() && !cell("road").underline());
        }
    }
    assert_eq!(prompt.enter("stay"), "Welcome. Beds: Two to each.\nBeds: Two to each. 1\n│ Stay · d1: 1");
    prompt.press("knock\r", "Hush, *you*.\nAgain?\nyes or no [no]?");
}

#[test]
fn an_escaped_star_stays_a_star_wherever_its_text_goes() {
    let desk = Desk::with("t.tbl", format!("{INN}\ntable Pair\n\\*a\\* | b\nend"));
    let code = r#"let row = Pair; say "{row} {plural("\*cat\* box")} {"\*" + "c\*"} {upper("\*d\*")} *e*""#;
    let mut roll = Terminal::start(&desk, &["roll", "t.tbl", code, "-n", "2"], 80, &[]);
    roll.wait_until(|roll| roll.screen().matches(" e").count() == 2);
    assert_eq!(roll.screen(), ["*a*, b *cat* boxes *c* *D* e"; 2].join("\n"));
    let mut prompt = Terminal::open(&desk, &["t.tbl"]);
    prompt.enter("kept = Pair");
    assert_eq!(prompt.enter("kept"), "*a*, b");
}

proptest::proptest! {
    #![proptest_config(crate::support::seeded(12))]

    #[test]
    fn no_text_becomes_a_terminal_code(text in crate::formatting::any_text()) {
        let desk = Desk::with("t.tbl", format!("table T\n{{{text}}}\\nThe end\nend"));
        let (roll, mut bytes) = (Terminal::start(&desk, &["roll", "t.tbl"], 80, &[]), Vec::new());
        while !bytes.ends_with(b"The end\r\n") {
            bytes.extend(roll.output.recv_timeout(PATIENCE).unwrap());
        }
        let own_codes = ["0", "1", "2", "3", "4", "36"].map(|code| format!("\x1b[{code}m"));
        let words = own_codes.iter().fold(String::from_utf8(bytes).unwrap(), |text, code| text.replace(code, ""));
        proptest::prop_assert!(!words.replace("\r\n", "").contains(char::is_control), "{words:?}");
    }
}
