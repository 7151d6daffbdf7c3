//! `tumble pack`.

use std::path::Path;

use super::loading::{Hints, Loading};
use super::output::Output;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::session::Game;
use crate::terminal::failure::Failure;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble pack marsh.tbl -o to-send.tbl")]
pub struct Arguments {
    /// A file in any format that Tumble reads
    #[arg(value_name = "FILE")]
    file: String,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    hints: Hints,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    arguments.output.write(&load_one(&arguments.file, arguments.hints)?.pack()?)
}

/// A game with one sound file in it, and all that the file uses.
pub fn load_one(file: &str, hints: Hints) -> Result<Game, Error> {
    if Path::new(file).is_dir() {
        let help = "Name one file. To take several, write a file with a `use` line for each, and name that.";
        return Err(Diagnostic::new(format!("{file} is a folder.")).help(help).into());
    }
    Loading::strict(hints).game(&[file.to_owned()], 0)
}
