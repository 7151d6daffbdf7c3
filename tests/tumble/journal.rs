//! The journal: what goes in it, how it reads, and that nothing loses it. Also going from one campaign to another.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use proptest::prelude::{prop, prop_assert_eq, proptest};
use serde_json::{Value, json};

use crate::support::{Desk, Run, seeded};

/// Counts up, in results so long that every third one starts a page.
const COUNT: &str = "n += 1; \"#{n} {join(range(1, 2000), \" \")}\"\n";

fn script(desk: &Desk, input: &str) -> Run {
    desk.run_with_input(&["--campaign", "c.json"], input)
}

fn edit(desk: &Desk, change: impl FnOnce(&mut Value)) {
    let mut campaign = serde_json::from_slice(&fs::read(desk.path("c.json")).unwrap()).unwrap();
    change(&mut campaign);
    desk.write("c.json", campaign.to_string());
}

/// The numbers that `COUNT` has left in a campaign's journal.
fn counts(desk: &Desk, campaign: &str) -> Vec<usize> {
    let report = desk.run_with_input(&["--campaign", campaign], ":log all").success();
    report.lines().filter_map(|line| line.strip_prefix("> \\#")?.split(' ').next()?.parse().ok()).collect()
}

fn up_to(last: usize) -> Vec<usize> {
    (1..=last).collect()
}

fn counted_to(last: usize) -> Desk {
    let desk = Desk::new();
    script(&desk, &format!("n = 0\n{}", COUNT.repeat(last))).success();
    desk
}

#[test]
fn the_report_outlasts_a_restart_and_has_no_commands_for_headings() {
    let desk = Desk::with("t.tbl", "table Weather\nsleet\nend\nproc open_door\nsay \"It creaks.\"\nend\n");
    script(&desk, ":load t.tbl\n:note 1. We set <out>, *late* [d6]\nweather()\n:dice 3 4\n2d6\nopen_door()").success();
    desk.roll(&["--campaign", "c.json", "al = creature(\"Al\"); apply prone to al; pass 1 turn"]);
    desk.roll(&["--campaign", "c.json", "al.hp"]);
    desk.roll(&["--campaign", "c.json", "weather", "-n", "2", "--json"]);
    let report = script(&desk, ":log").success();
    let [title, date, rest @ ..] = &report.split("\n\n").collect::<Vec<_>>()[..] else { panic!("{report}") };
    assert!(*title == "# Play report" && date.starts_with("## ") && date.contains("day "), "{report}");
    let (note, weather) = ("1\\. We set &lt;out&gt;, \\*late\\* \\[d6\\]", "> **Weather:** sleet");
    let told =
        [note, weather, "> **2d6:** 7", "> It creaks.", "> Time passes: 1 turn.", "- Al: prone", weather, weather];
    assert_eq!(rest, told);
}

#[test]
fn a_long_pause_starts_a_new_night() {
    let desk = Desk::new();
    for (note, hours) in [("first", 5), ("second", 7), ("third", 0)] {
        script(&desk, &format!(":note {note}")).success();
        edit(&desk, |campaign| {
            let at = &mut campaign["journal"]["entries"].as_array_mut().unwrap().last_mut().unwrap()["at"];
            *at = json!(at.as_u64().unwrap() - hours * 3600);
        });
    }
    let shape = |report: String| report.lines().filter_map(|line| line.split(' ').next()).collect::<String>();
    assert_eq!(shape(script(&desk, ":log").success()), "###third");
    assert_eq!(script(&desk, ":log all all.md").success(), "Wrote 0 results and 3 notes to all.md.");
    assert_eq!(shape(fs::read_to_string(desk.path("all.md")).unwrap()), "###firstsecond##third");
}

#[test]
fn a_reroll_takes_the_place_of_what_it_rerolls() {
    let desk = Desk::with("t.tbl", "table Pair\n[Big] and d1000000\nend\ntable Big\nd1000000\nend\n");
    let output = script(&desk, ":load t.tbl\n:note kept\n:note gone\n:undo\npair\n:reroll\n:reroll big").success();
    let report = script(&desk, ":log").success();
    assert!(report.ends_with(&format!("kept\n\n> **Pair:** {}", output.lines().last().unwrap())), "{report}");
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn the_journal_keeps_step_with_undo_and_redo_across_pages(moves in prop::collection::vec(0..6_u8, 30)) {
        let (desk, mut input, mut done, mut undone) = (Desk::new(), "n = 0\n".to_owned(), 0, 0);
        for choice in moves {
            let command;
            (command, done, undone) = match choice {
                0 | 1 if done > 0 => (":undo\n", done - 1, undone + 1),
                2 if undone > 0 => (":redo\n", done + 1, undone - 1),
                3 if done > 0 => (":reroll\n", done, 0),
                _ => (COUNT, done + 1, 0),
            };
            input += command;
        }
        script(&desk, &input).success();
        prop_assert_eq!(counts(&desk, "c.json"), up_to(done));
    }
}

#[test]
fn a_kill_at_any_moment_leaves_the_journal_in_step_with_the_campaign() {
    let desk = counted_to(1);
    for round in 0..30 {
        let mut command = desk.command(&["--campaign", "c.json"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(COUNT.repeat(6).as_bytes()).unwrap();
        let mut shown = BufReader::new(child.stdout.take().unwrap());
        shown.read_line(&mut String::new()).unwrap();
        std::thread::sleep(Duration::from_micros(round * 911));
        child.kill().unwrap();
        child.wait().unwrap();
        let count = desk.roll(&["n", "--campaign", "c.json"]).parse().unwrap();
        assert_eq!(counts(&desk, "c.json"), up_to(count));
    }
}

#[test]
fn racing_writers_lose_no_entry() {
    let desk = counted_to(0);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| script(&desk, &COUNT.repeat(12)).success());
            scope.spawn(|| (0..4).for_each(|_| drop(desk.roll(&[COUNT, "--campaign", "c.json"]))));
        }
    });
    assert_eq!(counts(&desk, "c.json"), up_to(48));
    assert!(fs::metadata(desk.path("c.json")).unwrap().len() < 40_000, "only the last page is in the campaign");
}

#[test]
fn the_journal_goes_wherever_its_campaign_does() {
    let desk = counted_to(10);
    ["moved", "copy", "on"].into_iter().for_each(|folder| fs::create_dir(desk.path(folder)).unwrap());
    script(&desk, ":save copy/whole.json").success();
    script(&desk, &format!(":save on/c.json\n{COUNT}")).success();
    fs::copy(desk.path("c.json"), desk.path("moved/renamed.json")).unwrap();
    assert_eq!(counts(&desk, "moved/renamed.json"), up_to(10));
    script(&desk, ":new\n:undo\n:new").success();
    assert_eq!([counts(&desk, "c.json"), counts(&desk, "c-2.json")], [up_to(0), up_to(10)]);

    fs::remove_dir_all(desk.path("tumble-journal")).unwrap();
    assert_eq!([counts(&desk, "moved/renamed.json"), counts(&desk, "on/c.json")], [up_to(10), up_to(11)]);
    let elsewhere = Desk::with("c.json", fs::read(desk.path("copy/whole.json")).unwrap());
    script(&elsewhere, COUNT).success();
    assert_eq!(counts(&elsewhere, "c.json"), up_to(11));
}

#[test]
fn a_lost_page_is_reported_and_play_goes_on() {
    let desk = counted_to(1);
    desk.write("tumble-journal/torn.json", "{\"entries\": [");
    desk.write("tumble-journal/round.json", "{\"earlier\": \"round\", \"entries\": []}");
    for (page, words) in
        [("gone", "no page called"), ("../c", "no page called"), ("torn", "damaged"), ("round", "circle")]
    {
        edit(&desk, |campaign| campaign["journal"]["earlier"] = json!(page));
        let report = script(&desk, ":note still here\n:log all").success();
        assert!(report.contains(words) && report.contains("\\#1 ") && report.ends_with("still here"), "{report:.300}");
    }
}

#[test]
fn a_page_that_cannot_be_written_stays_in_the_campaign() {
    let desk = Desk::with("tumble-journal", "in the way");
    script(&desk, &format!("n = 0\n{}", COUNT.repeat(8))).success();
    assert_eq!(counts(&desk, "c.json"), up_to(8));
}

#[test]
fn campaigns_are_listed_opened_and_started_by_name() {
    let desk = Desk::with("loot.json", "{\"name\": \"Loot\"}");
    let input =
        "x = 1\n:note one\n:new Old Marsh\nx = creature(\"Al\")\n:campaigns\n:open c\nx\n:open old marsh\nx\n:log";
    let output = script(&desk, input).success();
    let lines: Vec<&str> = output.lines().filter(|line| !line.is_empty() && !line.starts_with(['`', '#'])).collect();
    let expected = [
        "Noted.",
        "Started a new campaign in Old Marsh.json.",
        "▶ Old Marsh  1 creature",
        "  c          0 creatures",
        "Resumed c.json: 0 creatures.",
        "1",
        "Resumed Old Marsh.json: 1 creature.",
        "Al",
        "> Al",
    ];
    assert_eq!(lines, expected);
    script(&desk, ":open old mersh").failure(&["no campaign called", "Old Marsh"]);
    script(&desk, ":new old marsh").failure(&["already", ":open old marsh"]);
    script(&desk, ":open loot").failure(&["not a Tumble campaign"]);
    script(&desk, ":new loot").failure(&["already exists"]);
    script(&desk, "x = 2\n:open Old Marsh.json\n:undo").failure(&["nothing to undo"]);
    assert!(script(&desk, "x = 3\n:open ./c.json\n:undo\nx").success().ends_with("Undid `x = 3`.\n2"));
}
