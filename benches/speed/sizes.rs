//! Each feature on a large input and on one a tenth the size. A ratio well over 10 would mean quadratic work.

use std::time::Duration;

use crate::inputs::{lines, phrase, typed_lines, word};
use crate::library;
use crate::timing::{Bench, Outcome, medians, require};

/// Writes an input of some size, and gives the arguments that use it. `N` in them stands for the size.
type Input = fn(&Bench, usize) -> Outcome<()>;

/// A name, the large size, the input, and Tumble's arguments, with `|` between them. `<` pipes `typed.txt` in.
const ROWS: &[(&str, usize, Input, &str)] = &[
    ("numbered rows: load", 100_000, numbered, "roll|t.tbl"),
    ("numbered rows: as many rolls", 100_000, numbered, "roll|t.tbl|-n|N"),
    ("numbered rows: all, `unique`", 100_000, numbered, "roll|t.tbl|length(big(count: N, unique: yes))"),
    ("weighted rows: as many rolls", 100_000, weighted, "roll|t.tbl|-n|N"),
    ("rows with dice and brackets: load", 1_000_000, marked, "roll|t.tbl"),
    ("rows in columns: as many rolls", 100_000, columns, "roll|t.tbl|-n|N"),
    ("rows in columns: `where` that one fits", 100_000, columns, "roll|t.tbl|big where price == N"),
    ("rows in a deck: draw all", 100_000, deck, "roll|t.tbl|for i in range(1, N); big; end"),
    ("tables, ten to a file: load", 5_000, many_files, "roll|files/1.tbl"),
    ("tables, ten to a file: `check`", 5_000, many_files, "check|files"),
    ("tables, ten to a file: `pack`", 5_000, many_files, "pack|files/1.tbl"),
    ("rolls of `crit`", 100_000, nothing, "roll|crit|-n|N"),
    ("rolls of `crit` with `--json`", 100_000, nothing, "roll|crit|-n|N|--json"),
    ("rolls of `crit` with `--explain`", 100_000, nothing, "roll|crit|-n|N|--explain"),
    ("runs of `sorcerer_roll`", 100_000, nothing, "roll|sorcerer_roll(7, 3)|-n|N"),
    ("rolls of `d6`", 10_000_000, nothing, "roll|d6|-n|N"),
    ("ticking effects: `pass 1 minute`", 10_000, effects, "roll|t.tbl|horde(N); pass 1 minute"),
    ("rows: `show`", 100_000, numbered, "show|t.tbl"),
    ("rows: `odds`", 100_000, numbered, "odds|t.tbl|--json"),
    ("rows: `check`", 100_000, marked, "check|t.tbl"),
    ("rows: `fmt`", 100_000, columns, "fmt|t.tbl"),
    ("rows: `import` from CSV", 100_000, sheet, "import|t.csv"),
    ("rows: `export --to foundry`", 100_000, numbered, "export|t.tbl|--to|foundry"),
    ("rows: `export --to page`", 100_000, numbered, "export|t.tbl|--to|page"),
    ("lines piped to the prompt", 100_000, script, "t.tbl|<"),
    ("variables set at the prompt", 10_000, variables, "<"),
    ("declarations at the prompt", 10_000, declarations, "<"),
    ("calls of the library: `4d6kh3`", 100_000, small, "--library|t.tbl|4d6kh3|N"),
    ("calls of the library: a table", 100_000, small, "--library|t.tbl|big|N"),
    ("calls of the library: `crit`", 100_000, small, "--library|t.tbl|crit|N"),
    ("tables in one file: a key, to fresh marks", 5_000, many_tables, "--editor|t.tbl|marks"),
    ("tables in one file: a key, to completions", 5_000, many_tables, "--editor|t.tbl|completions"),
    ("commands, each saved, with 200 creatures and 1,000 effects", 100, night, "t.tbl|--campaign|night.json|<"),
    ("entries in the journal: open, roll and save", 50_000, journal, "roll|crit|--campaign|long.json"),
];

pub fn compare(bench: &Bench) -> Outcome<()> {
    println!("\n| how many | of what | ms | MiB | ms for a tenth | ratio |\n|--:|---|--:|--:|--:|--:|");
    for &(name, large, input, arguments) in ROWS.iter().filter(|(name, ..)| bench.wants(name)) {
        let time = |size: usize| {
            input(bench, size)?;
            let arguments = arguments.replace('N', &size.to_string());
            let words: Vec<&str> = arguments.split('|').filter(|word| *word != "<").collect();
            let is_embedded =
                [library::FLAG, library::EDITOR_FLAG].contains(&words.first().copied().unwrap_or_default());
            let mut job = if is_embedded { bench.job(&std::env::current_exe()?, &words) } else { bench.tumble(&words) };
            job.input = arguments.ends_with('<').then(|| bench.folder.join("typed.txt"));
            let [timing] = medians([&mut job], Duration::ZERO)?;
            require(
                job.output.metadata()?.len() > 0 || arguments.starts_with("check") || arguments.starts_with("fmt"),
                name,
            )?;
            Outcome::Ok(timing)
        };
        let (small, big) = (time(large / 10)?.milliseconds, time(large)?);
        println!(
            "| {large} | {name} | {:.0} | {:.0} | {small:.1} | {:.1} |",
            big.milliseconds,
            big.mebibytes,
            big.milliseconds / small
        );
    }
    Ok(())
}

fn nothing(_: &Bench, _: usize) -> Outcome<()> {
    Ok(())
}

fn table(bench: &Bench, head: &str, rows: usize, row: impl Fn(usize) -> String) -> Outcome<()> {
    bench.write("t.tbl", &format!("{head}\n{}end\ntable Colour\nred\nochre\nend\n", lines(rows, row)))
}

fn numbered(bench: &Bench, rows: usize) -> Outcome<()> {
    table(bench, &format!("table Big: d{}", 2 * rows), rows, |row| {
        format!("{}-{} {}", 2 * row - 1, 2 * row, phrase(row))
    })
}

fn weighted(bench: &Bench, rows: usize) -> Outcome<()> {
    table(bench, "table Big", rows, |row| format!("{} ^{}", phrase(row), row % 7 + 1))
}

fn marked(bench: &Bench, rows: usize) -> Outcome<()> {
    table(bench, "table Big", rows, |row| format!("2d6 [Colour] {} rats", word(row)))
}

fn columns(bench: &Bench, rows: usize) -> Outcome<()> {
    table(bench, "table Big\nname | price | home\n--- | --- | ---", rows, |row| {
        format!("{} | {row} | {}", word(row), word(row + 9))
    })
}

fn deck(bench: &Bench, rows: usize) -> Outcome<()> {
    table(bench, "deck Big", rows, phrase)
}

fn sheet(bench: &Bench, rows: usize) -> Outcome<()> {
    bench.write("t.csv", &format!("d{rows},Rumour\n{}", lines(rows, |row| format!("{row},\"{}\"", phrase(row)))))
}

/// Each file uses the next, and each of its tables can lead to one there.
fn many_files(bench: &Bench, tables: usize) -> Outcome<()> {
    let files = tables / 10;
    std::fs::remove_dir_all(bench.folder.join("files")).ok();
    (1..=files).try_for_each(|file| {
        let next = file % files + 1;
        let table = |table| format!("table T{file} {table}\n{}[T{next} {table}]\nend", lines(19, phrase));
        bench.write(&format!("files/{file}.tbl"), &format!("use \"{next}.tbl\"\n{}", lines(10, table)))
    })
}

/// The file stops in the middle of a name, as it would while that is typed.
fn many_tables(bench: &Bench, tables: usize) -> Outcome<()> {
    let table =
        |table| format!("table Room {table}\n{}2d6 rats and [Room {}]\nend", lines(7, phrase), table % tables + 1);
    bench.write("t.tbl", &(lines(tables, table) + "table Door\nIt opens on [Ro"))
}

fn effects(bench: &Bench, _: usize) -> Outcome<()> {
    let kinds = lines(5, |kind| format!("effect curse{kind}\nevery round\nself.hp -= amount\nend\nend"));
    let applied = lines(5, |kind| format!("apply curse{kind}(d4) to who for 5 + d1000 rounds"));
    let horde = format!(
        "proc horde(effects)\nfor i in range(1, effects / 5)\nlet who = creature(\"Orc {{i}}\")\n{applied}end\nend"
    );
    bench.write("t.tbl", &format!("stat hp = 8\n{kinds}{horde}"))
}

fn small(bench: &Bench, _: usize) -> Outcome<()> {
    numbered(bench, 100)
}

fn script(bench: &Bench, commands: usize) -> Outcome<()> {
    small(bench, 0)?;
    bench.write("typed.txt", &typed_lines(commands))
}

fn variables(bench: &Bench, count: usize) -> Outcome<()> {
    bench.write("typed.txt", &(lines(count, |line| format!("gold{line} = {line}")) + "gold1\n"))
}

fn declarations(bench: &Bench, count: usize) -> Outcome<()> {
    let declaration = |line| match line % 2 {
        0 => format!("proc purse{line}\nreturn {line}\nend"),
        _ => format!("table Rumour{line}\n{}\nend", phrase(line)),
    };
    bench.write("typed.txt", &(lines(count, declaration) + "rumour1\n"))
}

fn night(bench: &Bench, commands: usize) -> Outcome<()> {
    effects(bench, 0)?;
    std::fs::remove_file(bench.folder.join("night.json")).ok();
    bench.tumble(&["roll", "t.tbl", "horde(1000)", "--campaign", "night.json"]).run()?;
    bench.write("typed.txt", &lines(commands, |line| format!("creatures[{line}].hp += d6; crit")))
}

fn journal(bench: &Bench, entries: usize) -> Outcome<()> {
    const AT_ONCE: usize = 250;
    std::fs::remove_file(bench.folder.join("long.json")).ok();
    for _ in 0..entries / AT_ONCE {
        bench.tumble(&["roll", "crit", "-n", &AT_ONCE.to_string(), "--campaign", "long.json"]).run()?;
    }
    let mut job = bench.tumble(&["--campaign", "long.json"]);
    bench.write("typed.txt", ":log all long.md\n")?;
    std::fs::remove_file(bench.folder.join("long.md")).ok();
    job.input = Some(bench.folder.join("typed.txt"));
    job.run()?;
    let report = std::fs::read_to_string(bench.folder.join("long.md"))?;
    require(report.matches("\n\n> ").count() == entries, "the journal holds every result")
}
