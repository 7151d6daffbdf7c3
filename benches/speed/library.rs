//! A program that embeds Tumble, as a chat bot or an editor would. The benchmark runs itself as this, to be timed like the rest.

use std::io::{self, BufWriter, Write};

use crate::timing::Outcome;

pub const FLAG: &str = "--library";
pub const EDITOR_FLAG: &str = "--editor";

pub fn roll(file: &str, command: &str, count: usize) -> Outcome<()> {
    let mut game = tumble::Game::with_files(1, &[(file, &std::fs::read_to_string(file)?)])?;
    let mut out = BufWriter::new(io::stdout().lock());
    for _ in 0..count {
        writeln!(out, "{}", game.roll(command)?.text)?;
    }
    Ok(out.flush()?)
}

/// Prints how many answers there are, with the cursor at the end of the file.
pub fn edit(file: &str, wanted: &str) -> Outcome<()> {
    let text = std::fs::read_to_string(file)?;
    let analysis = tumble::ide::Analysis::of_file(file, &text, &[]);
    let count = match wanted {
        "completions" => analysis.completions(text.len()).symbols.len(),
        _ => analysis.colours().len() + analysis.problems().len(),
    };
    crate::timing::require(count > 0, wanted)?;
    Ok(writeln!(io::stdout(), "{count}")?)
}
