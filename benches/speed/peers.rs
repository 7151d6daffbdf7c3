//! Tumble beside the fastest peer at each job, and beside its own first release.

use std::path::Path;
use std::time::Duration;

use crate::inputs::{self, Generator};
use crate::install::{self, rust_peer};
use crate::timing::{Bench, Job, Outcome, Timing, medians, require};

const PATIENCE: Duration = Duration::from_secs(1);

pub fn compare(bench: &Bench) -> Outcome<()> {
    println!("| work | peer | peer, ms | Tumble, ms | ratio | target |\n|---|---|--:|--:|--:|---|");
    dice(bench)?;
    text(bench)?;
    loading(bench)?;
    release(bench)?;
    starting(bench)?;
    odds(bench)
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

fn report(work: &str, peer: &str, [theirs, ours]: [f64; 2], target: f64) {
    let (ratio, verdict) = (theirs / ours, verdict(theirs / ours >= target));
    println!("| {work} | {peer} | {theirs:.1} | {ours:.1} | {ratio:.1}x faster | {target}x: {verdict} |");
}

/// Times both, and checks that they wrote as many lines, with much the same mean `measure`.
fn race(
    mut theirs: Job,
    mut ours: Job,
    lines: usize,
    tolerance: f64,
    measure: fn(&str) -> f64,
) -> Outcome<[Timing; 2]> {
    let timings = medians([&mut theirs, &mut ours], PATIENCE)?;
    let ((their_lines, their_mean), (our_lines, our_mean)) = (theirs.lines(measure)?, ours.lines(measure)?);
    require(their_lines == lines && our_lines == lines, "the number of lines")?;
    require((our_mean / their_mean - 1.0).abs() < tolerance, &format!("means of {their_mean} and {our_mean}"))?;
    Ok(timings)
}

fn times(timings: [Timing; 2]) -> [f64; 2] {
    timings.map(|timing| timing.milliseconds)
}

fn length(line: &str) -> f64 {
    line.len() as f64
}

/// tyche drops by keeping the rest, and its program is told the least face to count.
fn dice(bench: &Bench) -> Outcome<()> {
    const ROLLS: usize = 1_000_000;
    for (dice, in_tyche) in [
        ("2d8+3", "2d8+3"),
        ("8d6", "8d6"),
        ("4d6kh3", "4d6kh3"),
        ("5d10kh2", "5d10kh2"),
        ("2d20kl1", "2d20kl1"),
        ("6d6dl2", "6d6kh4"),
        ("2d6ro<3", "2d6r<3"),
        ("4d6rr1kh3", "4d6rr1kh3"),
        ("3d6!", "3d6x"),
        ("6d10!kh3", "6d10xkh3"),
        ("10d10cs>=8", "10d10 8"),
    ] {
        let (work, count) = (format!("1M rolls of `{dice}`"), ROLLS.to_string());
        if bench.wants(&work) {
            let mut arguments: Vec<&str> = in_tyche.split(' ').collect();
            arguments.insert(1, &count);
            let theirs = bench.job(&rust_peer(bench, "tyche")?, &arguments);
            let ours = bench.tumble(&["roll", dice, "-n", &count]);
            let timings = race(theirs, ours, ROLLS, 0.005, |line| line.parse().unwrap_or(f64::NAN))?;
            report(&work, "tyche", times(timings), 3.0);
        }
    }
    Ok(())
}

/// Writes the generator in both languages, and gives tracery's job and Tumble's.
fn generating(bench: &Bench, generator: &Generator, count: usize) -> Outcome<(Job, Job)> {
    bench.write("lists.tbl", generator.tbl())?;
    bench.write("lists.json", &generator.json())?;
    let count = count.to_string();
    Ok((
        bench.job(&rust_peer(bench, "tracery")?, &["lists.json", &count]),
        bench.tumble(&["roll", "lists.tbl", "-n", &count]),
    ))
}

fn text(bench: &Bench) -> Outcome<()> {
    const RESULTS: usize = 300_000;
    for (work, generator, lines, target) in [
        ("300,000 results of nested text", inputs::nested(), 1, 10.0),
        ("300,000 results of nested text with `sentence`", inputs::nested_with_capitals(), 1, 8.0),
        ("300,000 hooks with capitals, plurals and kept values", inputs::hooks(), 1, 8.0),
        ("300,000 notices with `same` and formatting", inputs::notices(), 4, 8.0),
    ] {
        if bench.wants(work) {
            let (theirs, ours) = generating(bench, &generator, RESULTS)?;
            report(work, "tracery", times(race(theirs, ours, RESULTS * lines, 0.005, length)?), target);
        }
    }
    Ok(())
}

fn loading(bench: &Bench) -> Outcome<()> {
    const SCRIPT: &str =
        "console.log(require('tracery-grammar').createGrammar(require('./lists.json')).flatten('#origin#'))";
    for (work, generator, target) in [
        ("load 100,000 plain rows", inputs::plain_rows as fn(usize) -> Generator, 5.0),
        ("load 100,000 rows with two `[leaf]`", inputs::rows_with_brackets, 2.0),
    ] {
        for peer in ["tracery", "tracery-grammar"].into_iter().filter(|peer| bench.wants(&format!("{work} {peer}"))) {
            let (mut theirs, ours) = generating(bench, &generator(100_000), 1)?;
            if peer == "tracery-grammar" {
                install::node_peer(bench)?;
                theirs = bench.job(Path::new("node"), &["-e", SCRIPT]);
            }
            let timings @ [their, our] = race(theirs, ours, 1, 0.5, length)?;
            let less = verdict(our.mebibytes < their.mebibytes);
            let work = format!("{work} (in {:.0} MiB; less memory: {less})", our.mebibytes);
            report(&work, &format!("{peer} (in {:.0} MiB)", their.mebibytes), times(timings), target);
        }
    }
    Ok(())
}

fn release(bench: &Bench) -> Outcome<()> {
    for (work, arguments, typed) in [
        ("200,000 rolls of `crit`", &["roll", "crit", "-n", "200000"][..], 0),
        ("20,000 rolls of the release's `examples/npc.tbl`", &["roll", "npc.tbl", "-n", "20000"], 0),
        ("10,000 lines piped to the prompt", &["small.tbl"], 10_000),
    ] {
        if !bench.wants(&format!("{work} release")) {
            continue;
        }
        bench.write("npc.tbl", &install::released_file(bench, "examples/npc.tbl")?)?;
        let rows = inputs::lines(100, |row| format!("{row} {}", inputs::phrase(row)));
        bench.write("small.tbl", &format!("table Big: d100\n{rows}end\ntable Colour\nred\nochre\nend\n"))?;
        bench.write("typed.txt", &inputs::typed_lines(typed))?;
        let arguments = [arguments, &["--seed", "1"]].concat();
        let mut jobs = [bench.job(&install::release(bench)?, &arguments), bench.tumble(&arguments)];
        jobs[0].output.set_file_name("release.out");
        jobs.iter_mut().for_each(|job| job.input = Some(bench.folder.join("typed.txt")));
        let timings = medians(jobs.each_mut(), PATIENCE)?;
        let [theirs, ours] = [jobs[0].output.metadata()?.len(), jobs[1].output.metadata()?.len()];
        require(ours.abs_diff(theirs) < theirs / 20, &format!("{theirs} bytes and {ours}"))?;
        report(work, "the release", times(timings), 3.0);
    }
    Ok(())
}

fn starting(bench: &Bench) -> Outcome<()> {
    for (what, target) in [("3d6", 2.0), ("crit", 4.0)] {
        let work = format!("start, and roll `{what}` once");
        if bench.wants(&work) {
            let (mut empty, mut ours) = (bench.job(&rust_peer(bench, "empty")?, &[]), bench.tumble(&["roll", what]));
            let [empty, time] = times(medians([&mut empty, &mut ours], PATIENCE)?);
            require(ours.lines(length)?.0 > 0, &work)?;
            let (ratio, verdict) = (time / empty, verdict(time / empty <= target));
            println!(
                "| {work} | an empty Rust program | {empty:.2} | {time:.2} | {ratio:.1}x as long | within {target}x: {verdict} |"
            );
        }
    }
    Ok(())
}

/// The peers are timed inside their process, after their imports. Tumble is timed whole.
fn odds(bench: &Bench) -> Outcome<()> {
    for (dice, peer, code, target) in [
        ("1000d6", "icepool", "1000 @ icepool.d6", 1000.0),
        ("100d100", "dyce", "100 @ dyce.H(100)", 1000.0),
        ("50d20kh25", "icepool", "icepool.d20.highest(50, 25)", 30.0),
        ("100d10kh50", "icepool", "icepool.d10.highest(100, 50)", 30.0),
        ("10d6!", "icepool", "10 @ icepool.d6.explode(depth=12)", 30.0),
    ] {
        let work = format!("odds of `{dice}`");
        if !bench.wants(&work) {
            continue;
        }
        install::python_peers(bench)?;
        let script = format!(
            "import sys, time; sys.path.insert(0, 'python'); sys.setrecursionlimit(9999); import {peer}; \
             start = time.perf_counter(); die = {code}; print((time.perf_counter() - start) * 1000, float(die.mean()))"
        );
        let (mut theirs, mut ours) =
            (bench.job(Path::new("python3"), &["-c", &script]), bench.tumble(&["odds", dice, "--json"]));
        theirs.run()?;
        let printed = std::fs::read_to_string(&theirs.output)?;
        let (their_time, their_mean) = printed.trim().split_once(' ').ok_or("no timing from the peer")?;
        let [time] = medians([&mut ours], PATIENCE / 2)?;
        let answer: serde_json::Value = serde_json::from_str(&std::fs::read_to_string(&ours.output)?)?;
        require((answer["mean"].as_f64().unwrap_or_default() / their_mean.parse::<f64>()? - 1.0).abs() < 1e-6, &work)?;
        report(&work, peer, [their_time.parse()?, time.milliseconds], target);
    }
    Ok(())
}
