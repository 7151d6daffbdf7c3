//! `tumble check`.

use serde_json::json;

use super::loading::{Hints, Loading};
use crate::error::{Error, Problem};
use crate::terminal;
use crate::terminal::failure::Failure;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble check marsh.tbl
  tumble check my-tables/ --json")]
pub struct Arguments {
    /// Files or folders to check
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<String>,
    /// Write the problems as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    hints: Hints,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let error = Loading::strict(arguments.hints).game(&arguments.paths, 0).and_then(|game| game.check()).err();
    if !arguments.json {
        return error.map_or(Ok(()), |error| Err(error.into()));
    }
    terminal::print_json(&error.iter().flat_map(problems_as_json).collect::<Vec<_>>())?;
    error.map_or(Ok(()), |_| Err(Failure::Reported))
}

pub fn problems_as_json(error: &Error) -> impl Iterator<Item = serde_json::Value> {
    error.problems.iter().map(|Problem { kind, message, places, help, .. }| {
        let place = places.first();
        json!({
            "severity": if *kind == crate::diagnostic::Kind::Warning { "warning" } else { "error" },
            "message": message,
            "help": help,
            "file": place.map(|place| &place.file),
            "line": place.map(|place| place.line),
            "column": place.map(|place| place.column),
        })
    })
}
