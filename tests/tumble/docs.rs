//! Runs the examples in the README and in docs/.
//!
//! | fence | what is done with it |
//! |---|---|
//! | `tbl` | It must load, and its tests must pass. |
//! | any, followed by a file's name | It is saved under that name, for the blocks that follow. |
//! | `console` | Each `$ tumble` line is run, and must print what is under it. |
//! | `repl`, with any arguments | The `> ` and `. ` lines are piped in, and must print the others. |
//!
//! In expected output, a line that is only `...` stands for any lines.

use std::path::{Path, PathBuf};

use crate::support::{Desk, project};

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

fn pages() -> Vec<PathBuf> {
    [files_in(&project(""), "md"), files_in(&project("docs"), "md"), files_in(&project("examples"), "md")].concat()
}

/// Each fenced block's info words and lines.
fn blocks(page: &str) -> Vec<(Vec<&str>, Vec<&str>)> {
    let (mut blocks, mut lines) = (Vec::new(), page.lines());
    while let Some(info) = lines.find_map(|line| line.strip_prefix("```")) {
        blocks.push((info.split_whitespace().collect(), lines.by_ref().take_while(|line| *line != "```").collect()));
    }
    blocks
}

fn fits(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((&"...", rest)) => (0..=actual.len()).any(|skipped| fits(rest, &actual[skipped..])),
        Some((line, rest)) => actual.first() == Some(line) && fits(rest, &actual[1..]),
    }
}

fn compare(what: &str, expected: &[&str], printed: &str) -> Option<String> {
    let filled = |lines: &mut dyn Iterator<Item = &str>| -> Vec<String> {
        lines.map(|line| line.trim_end().to_owned()).filter(|line| !line.is_empty()).collect()
    };
    let (expected, actual) = (filled(&mut expected.iter().copied()), filled(&mut printed.lines()));
    let (expected, actual): (Vec<&str>, Vec<&str>) =
        (expected.iter().map(AsRef::as_ref).collect(), actual.iter().map(AsRef::as_ref).collect());
    (!fits(&expected, &actual)).then(|| format!("{what}\nprinted:\n{printed}"))
}

fn console(desk: &Desk, lines: &[&str]) -> Vec<String> {
    let run = |transcript: &[&str]| {
        let words = shlex::split(transcript[0].strip_prefix("$ tumble").expect("a `$ tumble` line")).unwrap();
        let run = desk.run(&words.iter().map(String::as_str).collect::<Vec<_>>());
        compare(transcript[0], &transcript[1..], &(run.stdout + &run.stderr))
    };
    lines.chunk_by(|_, next| !next.starts_with("$ ")).filter_map(run).collect()
}

fn repl(desk: &Desk, arguments: &[&str], lines: &[&str]) -> Option<String> {
    // A play report quotes with `> ` too, so it runs to the end of its block.
    let (lines, report) = lines.split_at(lines.iter().position(|line| *line == "# Play report").unwrap_or(lines.len()));
    let (typed, mut expected): (Vec<&str>, Vec<&str>) =
        lines.iter().partition(|line| line.starts_with("> ") || line.starts_with(". "));
    expected.extend(report);
    let input: String = typed.iter().map(|line| format!("{}\n", &line[2..])).collect();
    let seed: &[&str] = if arguments.contains(&"--seed") { &[] } else { &["--seed", "1"] };
    let run = desk.run_with_input(&[seed, arguments].concat(), &input);
    compare(&input, &expected, &(run.stdout + &run.stderr))
}

fn run_page(page: &Path) -> Vec<String> {
    let (desk, text, mut faults) = (Desk::new(), std::fs::read_to_string(page).unwrap(), Vec::new());
    for example in files_in(&project("examples"), "tbl") {
        desk.write(&format!("examples/{}", example.file_name().unwrap().display()), std::fs::read(&example).unwrap());
    }
    for (info, lines) in blocks(&text) {
        match info[..] {
            ["console"] => faults.extend(console(&desk, &lines)),
            ["repl", ref arguments @ ..] => faults.extend(repl(&desk, arguments, &lines)),
            ["tbl", ..] | [_, _] => {
                let name = info.get(1).unwrap_or(&"block.tbl");
                desk.write(name, lines.join("\n") + "\n");
                let run = (info[0] == "tbl").then(|| desk.run(&["test", name]));
                faults.extend(run.filter(|run| run.status != Some(0)).map(|run| run.stdout + &run.stderr));
            }
            _ => {}
        }
    }
    faults.into_iter().map(|fault| format!("{}: {fault}", page.display())).collect()
}

#[test]
fn every_example_does_what_its_page_says() {
    let faults: Vec<String> = pages().iter().flat_map(|page| run_page(page)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn no_command_in_the_fight_is_over_25_keys() {
    let page = std::fs::read_to_string(project("docs/night.md")).unwrap();
    let fight = page.split("\n## ").find(|section| section.starts_with("The fight")).unwrap();
    let commands: Vec<&str> = fight.lines().filter_map(|line| line.strip_prefix("> ")).collect();
    // One key is Enter.
    assert!(commands.len() > 20 && commands.iter().all(|command| command.len() < 25), "{commands:?}");
}
