//! The prompt, with its input piped in as a script.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use crate::support::{Desk, Run};

const FLYNN: &str = "flynn = creature(\"Flynn\", hp: 31)\n";
const CARDS: &str = "deck Cards\nace\nking\nqueen\njack\nend\n";

fn script(input: &str) -> Run {
    Desk::new().run_with_input(&["--seed", "1"], input)
}

/// A script that is fed a line at a time, so that things can happen in between.
pub struct Sitting {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Sitting {
    pub fn new(desk: &Desk, arguments: &[&str]) -> Sitting {
        let mut command = desk.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Sitting { replies: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// The next line printed, after sending `lines`.
    pub fn ask(&mut self, lines: &str) -> String {
        writeln!(self.child.stdin.as_mut().unwrap(), "{lines}").unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        reply.trim_end().to_owned()
    }

    /// All that it wrote to standard error.
    pub fn finish(self) -> String {
        String::from_utf8(self.child.wait_with_output().unwrap().stderr).unwrap()
    }
}

#[test]
fn a_script_prints_what_roll_prints_and_touches_no_campaign() {
    let desk = Desk::new();
    for what in ["4d6kh3", "crit +3", "fumble(on: 1)", "spell fumble", "apply dazed for 1 round; pass 2 rounds"] {
        assert_eq!(desk.run_with_input(&["--seed", "5"], what).success(), desk.roll(&[what, "--seed", "5"]));
    }
    assert!(!desk.path(".home").exists());
}

#[test]
fn a_script_stops_at_its_first_mistake_and_names_the_line() {
    let run = script("1 + 1\n\n# a comment\ncrti\n3 + 3\n");
    assert_eq!(run.stdout, "2\n");
    run.failure(&[":4:1", "Did you mean `crit`?"]);
    script("table Hue\nred\n").failure(&["has no `end`"]);
    script(":stats").failure(&["Did you mean `:status`?"]);
    script("undo").failure(&["`:undo`"]);
    script(":undo").failure(&["nothing to undo"]);
    script(":undo 3").failure(&["takes nothing"]);
}

#[test]
fn quit_needs_no_colon() {
    for word in ["quit", "exit", ":quit", "QUIT"] {
        assert_eq!(script(&format!("1\n{word}\n2\n")).success(), "1");
    }
    assert!(script("help").success().contains(":reroll"));
    assert!(script("help crit").success().contains("OVERCRIT"));
}

#[test]
fn a_script_may_be_saved_on_windows() {
    assert_eq!(script("\u{feff}:dice 2\r\ntable Hue\r\nred\r\nblue\r\nend\r\nhue\r\n").success(), "blue");
}

#[test]
fn declarations_come_in_any_order_and_may_name_the_library() {
    let input = "# Opens.\ntable Door\n[Hue] door\nend\ntable Hue\nred\nend\nproc blow\n  crit(on: 5)\nend\ndoor\nblow\n:show door\n";
    let output = script(input).success();
    assert!(output.starts_with("red door\nHuge Hit") && output.contains("Opens."), "{output}");
    assert_eq!(script("deck Deck of things\nstar\nend\ndeck of things\n").success(), "star");
    assert_eq!(script("hero = 3\ntext hero\nBob\nend\nhero\n:status\n").success().matches("hero = 3").count(), 0);
}

#[test]
fn blocks_brackets_and_backslashes_continue() {
    let input = "for n in [1,\n2]\nif n > 1\nsay \"a \\\nb\"\nend\nend\n1 + \\\n2\n";
    assert_eq!(script(input).success(), "a b\n3");
}

#[test]
fn long_blocks_end_where_they_should() {
    let rows: String = (1..=3000).map(|row| format!("{row} row {row}\n")).collect();
    let steps = "if yes\nn += 1\nend\n".repeat(300);
    let items = "[1, 2],\n".repeat(1000);
    let input = format!(
        "table Long\n{rows}end\nlong(on: 777)\nproc count\nlet n = 0\n{steps}return n\nend\ncount\nn = length([\n{items}]); n\n:undo\n"
    );
    assert_eq!(script(&input).success(), "row 777\n300\n1000\nUndid `n = length([ …`.");
}

#[test]
fn undo_and_redo_cover_creatures_decks_and_the_clock() {
    let change = "cards; apply damage(3) to flynn; apply dazed to flynn for 1 hour; x = 2; pass 2 minutes";
    let output = script(&format!("{FLYNN}{CARDS}cards\n\"--\"\n:status\n\"--\"\n")).success();
    let before = output.split("--").nth(1).unwrap().trim();
    let input = format!("{FLYNN}{CARDS}cards\n{change}\n:status\n:undo\n:status\n:redo\n:status\n");
    let output = script(&input).success();
    let (after, rest) = output.split_once(&format!("Undid `{change}`.\n")).unwrap();
    let (undone, redone) = rest.split_once(&format!("\nRedid `{change}`.\n")).unwrap();
    assert_eq!(undone.trim(), before);
    assert!(after.trim_end().ends_with(redone) && redone.contains("Cards: 2 of 4 left"), "{output}");
    script("table Hue\nred\nend\n:undo\nhue\n").failure(&["hue"]);
}

#[test]
fn reading_is_no_step_but_rolling_is() {
    let output = script("x = 1\nx = 2\n:undo\nx\nfighter_xp[2]\nx = 1\n:redo\nx\n").success();
    assert_eq!(output, "Undid `x = 2`.\n1\n2000\nRedid `x = 2`.\n2");
    let input = format!("{FLYNN}fumble(on: 9, by: flynn)\nflynn.armour_notches\n:undo\nflynn.armour_notches\n");
    assert!(script(&input).success().ends_with("Undid `fumble(on: 9, by: flynn)`.\n0"));
    for roll in ["d6", "pick([1, 2, 3])", "use_notches = no"] {
        assert!(script(&format!("x = 1\n{roll}\nx\n:undo\n")).success().ends_with(&format!("Undid `{roll}`.")));
    }
}

#[test]
fn healing_is_logged_but_a_script_does_not_print_it() {
    let input =
        format!("{FLYNN}apply damage(5) to flynn\nremove damage(3) from flynn\n:undo\n:redo\nremove prone\n:log\n");
    let output = script(&input).success();
    let (printed, log) = output.split_once("# Play report").unwrap();
    assert!(!printed.contains("now:") && !printed.contains("prone"), "{output}");
    assert!(log.ends_with("- Flynn now: hp 29 (base 31) · 2 damage"), "{output}");
}

#[test]
fn status_tells_when_an_amount_next_drops() {
    let input = "effect sore\nend\neffect numb stacks strongest\nend\napply sore(1) for 2 days; apply sore(1) for 3 days\n\
        apply numb(1) for 1 day; apply numb(3) for 2 days; apply numb(2) for 4 days\n\
        apply dazed for 1 day; apply dazed for 2 days\n:status self\n";
    let output = script(input).success();
    for line in
        ["sore 2, 3 days left; drops to 1 in 2 days", "numb 3, 4 days left; drops to 2 in 2 days", "dazed, 2 days left"]
    {
        assert!(output.lines().any(|shown| shown.trim() == line), "no {line} in {output}");
    }
}

#[test]
fn status_is_a_row_for_each_creature_in_turn_order() {
    let input = "new_fighter Brand hp: 20 ac: 16\nfor n in range(1, 2); creature(\"Rat\", hp: 4); end\ngold = 3; gems = 1\ntorch\n\
        :dice 1 6\ninitiative\nhurt r2 5\nhurt brand 12\napply blinded to brand for 2 rounds\ncreature(\"大鼠\")\n\"--\"\n:status\n";
    let screen = [
        "Round 1    HP  AC",
        "▶ Rat     4/4  12",
        "▶ Rat 2  -1/4  12  down",
        "  Brand  8/20  16  blinded for 2 rounds",
        "  大鼠    8/8  12",
        "gems = 1 · gold = 3",
        "torchlight for 6 turns",
    ];
    assert_eq!(script(input).success().split_once("--\n").unwrap().1, screen.join("\n"));
}

#[test]
fn status_takes_any_name_that_a_command_would() {
    let names = |wanted: &str| {
        let output = script(&format!("new_fighter Gwen\nmeet 2 goblins\n\"--\"\n:status {wanted}")).success();
        output.split_once("--\n").unwrap().1.lines().map(|line| line.split("  ").next().unwrap()).collect::<String>()
    };
    assert_eq!(["g2", "goblins", "party", "gw"].map(names), ["Goblin 2", "Goblin 1Goblin 2", "Gwen", "Gwen"]);
    script("new_fighter Gwen\nmeet 2 goblins\n:status g").failure(&["Who is `g`"]);
}

#[test]
fn only_status_all_lists_bookkeeping() {
    let input = "use known_spells\nal = creature(\"Al\", level_picks: 2)\n:status al\n:status all\n";
    assert_eq!(script(input).success(), "Al  hp 8 · ac 12\nAl  hp 8 · ac 12 · level_picks 2");
}

#[test]
fn a_script_takes_the_flags_of_roll() {
    let desk = Desk::new();
    assert_eq!(desk.run_with_input(&["--dice", "3,4,17"], "2d6\nx = 1\nd20\n").success(), "7\n17");
    for flag in ["--json", "--explain"] {
        let flags = [flag, "--seed", "5", "--dice", "9"];
        assert_eq!(desk.run_with_input(&flags, "crit").success(), desk.roll(&[&["crit"], &flags[..]].concat()));
    }
}

#[test]
fn luck_is_fresh_after_an_undo_and_on_a_reroll() {
    let output = script("n = 0\nn += 1; d1000000\n:reroll\n:undo\nn += 1; d1000000\nn\n").success();
    let [first, second, _, third, count] = output.lines().collect::<Vec<_>>()[..] else { panic!("{output}") };
    assert!(first != second && second != third && first != third, "{output}");
    assert_eq!(count, "1");
}

#[test]
fn status_shows_hit_points_changed_stats_and_time_left() {
    let input = "effect cursed\nhidden\nend\nstat luck = 3d6\nstatus_stats += \"luck\"\nogre = creature(\"Ogre\")\nself = flynn\n\
        apply damage(4); apply winded(2) for 3 rounds; apply cursed\npass 1 round\n\"--\"\n:status\n:status flynn\n\"--\"\n:status all\n";
    let output = script(&format!("{FLYNN}{input}")).success();
    let [_, everyday, all] = output.split("--\n").collect::<Vec<_>>()[..] else { panic!("{output}") };
    for words in [
        "27/31  12     ?  winded (-2 on all actions) for 2 rounds\n",
        "Flynn (self)  hp 27 (base 31) · ac 12 · luck ?",
        "actions -2 (base 0)",
        "2 rounds left",
        "8/8",
        "6 seconds",
    ] {
        assert!(everyday.contains(words), "no {words} in {everyday}");
    }
    assert!(!everyday.contains("cursed") && all.contains("cursed (hidden)"));
    let holder = "stat hand = []\nfox = creature(\"Fox\", hand: [\"ace\"])\n:status fox\n";
    assert_eq!(script(holder).success(), "Fox  hp 8 · ac 12 · hand ace");
}

#[test]
fn real_dice_are_read_from_the_next_lines() {
    let output = script(":dice\n3d6\n1 2 3\n3d6\n17\nd66\n41\nd100\n00\nd6!\n6\n2\n").success();
    assert_eq!(output.lines().skip(1).collect::<Vec<_>>(), ["6", "17", "41", "100", "8"]);
    script(":dice\nd6\n7\n").failure(&["A d6 cannot show 7."]);
    assert_eq!(
        script(":dice\n2d6!ocs>=5f1\n6 1\n6\n:why\n").success().lines().last(),
        Some("2d6!ocs>=5f1: 6! 1f 6 = 1")
    );
    assert_eq!(script(":dice 6 1 4 4\nx = 1\n4d6kh3\n:why\n").success(), "14\n4d6kh3: 6 (1) 4 4 = 14");
}

#[test]
fn questions_take_listed_answers_and_then_defaults() {
    let run = Desk::new().run_with_input(&["--answer", "yes"], "ask(\"Wet?\", no)\nask(\"Cold?\", no)\n");
    assert_eq!(run.success(), "yes\nno\n(Cold? Assumed: no.)");
}

#[test]
fn the_log_is_markdown_without_what_was_undone() {
    let desk = Desk::with("notes.md", "mine");
    let input = "\"<b>*1*\"\nx = 0; \"gone\"\n\"gone too\"\n:undo\nx = 1\napply prone\n:log night.md\n2 + 2\n:log night.md\n:log notes.md\n";
    desk.run_with_input(&[], input).failure(&["notes.md already holds something else"]);
    let log = std::fs::read_to_string(desk.path("night.md")).unwrap();
    assert!(
        log.contains("> &lt;b&gt;\\*1\\*\n") && log.contains("- self: prone\n") && log.ends_with("> **2 + 2:** 4\n"),
        "{log}"
    );
    assert!(!log.contains("gone") && !log.contains("x = 1"));
    assert_eq!(std::fs::read_to_string(desk.path("notes.md")).unwrap(), "mine");
}

#[test]
fn things_can_be_looked_up_loaded_and_forgotten() {
    let desk = Desk::with("my tables/hue.tbl", "table Hue\nvermilion\nend\n");
    let input = ":load \"my tables\"\n:list hue\n:find vermil\n:odds 2d6 --vs d12\n:forget hue.tbl\n:undo\nhue\n:forget hue.tbl\nhue\n";
    let run = desk.run_with_input(&[], input);
    for words in ["1 table.", "list of 1", "Hue 1  vermilion", "16.67%", "Unloaded hue.tbl", "\nvermilion\n"] {
        assert!(run.stdout.contains(words), "no {words} in {}", run.stdout);
    }
    run.failure(&["hue"]);
    script("x = 1\n:forget x\nx\n").failure(&["`x`"]);
}

#[test]
fn an_edit_is_picked_up_and_a_broken_one_is_not() {
    let rules = |by: i32| format!("use conditions\neffect hex\nmodifies hp by {by}\nend\n");
    let desk = Desk::with("rules.tbl", rules(-1));
    desk.write("hue.tbl", "table Hue\nred\nend\n");
    let mut sitting = Sitting::new(&desk, &["rules.tbl", "hue.tbl"]);
    assert_eq!(sitting.ask(&format!("{FLYNN}apply hex to flynn")), "Flynn: hex");
    desk.write("rules.tbl", rules(-2));
    assert_eq!(sitting.ask("flynn.hp"), "29");
    desk.write("rules.tbl", "effect hex\nmodifies\n");
    desk.write("hue.tbl", "table Hue\nblue\nend\n");
    assert_eq!(sitting.ask("\"{flynn.hp} [Hue]\""), "29 blue");
    std::fs::remove_file(desk.path("hue.tbl")).unwrap();
    desk.write("rules.tbl", rules(-3));
    assert_eq!(sitting.ask("\"{flynn.hp} [Hue]\""), "28 blue");
    // Undo takes back commands, and never an edit.
    assert!(sitting.ask(":undo").starts_with("Undid"));
    assert!(sitting.ask(":undo").starts_with("Undid"));
    assert_eq!(sitting.ask("\"{flynn.hp} [Hue]\""), "28 blue");
    let messages = sitting.finish();
    assert_eq!(messages.matches("Keeping the old version of rules.tbl").count(), 1, "{messages}");
    assert_eq!(messages.matches("Keeping the old version of hue.tbl").count(), 1, "{messages}");
}

#[test]
fn a_deck_stays_drawn_through_edits() {
    let deck = |cards: &str| format!("deck Cards\n{}\nend\n", cards.replace(' ', "\n"));
    let desk = Desk::with("cards.tbl", deck("ace king qeen jack"));
    let mut sitting = Sitting::new(&desk, &["cards.tbl"]);
    assert_eq!(sitting.ask("\"[Cards(on: 1)] [Cards(on: 3)]\""), "ace qeen");
    for (cards, left) in [("ace king queen jack", "2"), ("joker jack queen king ace", "3"), ("jack king queen", "2")] {
        desk.write("cards.tbl", deck(cards));
        assert_eq!(sitting.ask("remaining(cards)"), left, "{cards}");
    }
    desk.write("cards.tbl", deck("queen ace ten"));
    assert_eq!(sitting.ask("\"[Cards] {remaining(cards)}\""), "ten 0");
}

#[test]
fn a_declaration_waits_for_what_it_needs() {
    let desk = Desk::with("hue.tbl", "table Hue\nred\nend\n");
    let mut sitting = Sitting::new(&desk, &["hue.tbl"]);
    assert_eq!(sitting.ask("table Door\n[Hue] door\nend\ntable Key\nkey\nend\ndoor"), "red door");
    desk.write("hue.tbl", "table Tint\nred\nend\n");
    assert_eq!(sitting.ask("key"), "key");
    desk.write("hue.tbl", "table Hue\nblue\nend\n");
    assert_eq!(sitting.ask("door"), "blue door");
    assert!(sitting.finish().contains("Going on without `Door`"));
}

#[test]
fn a_word_that_is_no_file_of_tables_gets_advice() {
    let desk = Desk::new();
    desk.roll(&["d6", "--campaign", "c.json"]);
    for (word, advice) in [("rol", "`tumble roll`"), ("crit", "`tumble roll crit`"), ("c.json", "--campaign c.json")] {
        let run = desk.run(&[word]);
        assert!(run.status == Some(2) && run.stderr.contains(advice), "{run:?}");
    }
}

#[test]
fn status_shows_a_stat_that_has_come_back_to_its_default() {
    let status = script("use sorcerer\nmira = new_sorcerer(\"Mira\")\nmira.points = 0\n:status mira\n").success();
    assert!(status.contains(" points 0"), "{status}");
    let status =
        script("stat luck = 3\nal = creature(\"Al\", luck: 3)\nbo = creature(\"Bo\")\n:status all\n").success();
    assert_eq!(status, "Al  hp 8 · ac 12 · luck 3\nBo  hp 8 · ac 12");
}

#[test]
fn a_number_names_the_option_that_starts_with_it() {
    let chosen = |options: &str, answer| {
        Desk::new().run(&["roll", &format!("say choose(\"Which?\", {options})"), "--answer", answer])
    };
    let hand = "[\"5 of cups\", \"King of cups\", \"10 of wands\", \"2 of wands\", \"9 of cups\"]";
    assert_eq!(chosen(hand, "5").success(), "5 of cups");
    assert_eq!(chosen(hand, "2").success(), "2 of wands");
    assert_eq!(chosen("[30, 1, 20]", "1").success(), "1");
    assert_eq!(chosen("[\"north\", \"south\"]", "2").success(), "south");
    for neither in ["1", "3"] {
        chosen(hand, neither).failure(&["one of these"]);
    }
}

#[test]
fn a_result_in_json_has_its_remarks_and_its_effects_stacked() {
    let run = |command: &str| Desk::new().run(&["roll", command, "--json"]).json();
    assert!(run("al = creature(\"Al\"); al.hp = 30")["remarks"][0].as_str().unwrap().contains("30"));
    let twice = run("effect venom stacks strongest\nend\napply venom(3) to target; apply venom(2) to target");
    assert_eq!(twice["effects"][0]["amount"], 3);
}

#[test]
fn declarations_made_one_at_a_time_reach_and_replace_each_other() {
    let mut lines = "var v0 = 1\nv0\n".to_owned();
    lines.extend((1..40).map(|n| format!("proc p{n}\nreturn v{} + 1\nend\nvar v{n} = p{n}\nv{n}\n", n - 1)));
    let printed = script(&(lines + "var v5 = 100\np6\n:undo\np6\n:forget p39\n:forget v39\nv38\n")).success();
    assert!(printed.contains("39\n40\n101\nUndid `var v5 = 100`.\n7\n") && printed.ends_with("39"), "{printed}");
}
