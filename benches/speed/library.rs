//! A program that embeds Tumble, as a chat bot would. The benchmark runs itself as this, to be timed like the rest.

use std::io::{self, BufWriter, Write};

use crate::timing::Outcome;

pub const FLAG: &str = "--library";

pub fn roll(file: &str, command: &str, count: usize) -> Outcome<()> {
    let mut game = tumble::Game::with_files(1, &[(file, &std::fs::read_to_string(file)?)])?;
    let mut out = BufWriter::new(io::stdout().lock());
    for _ in 0..count {
        writeln!(out, "{}", game.roll(command)?.text)?;
    }
    Ok(out.flush()?)
}
