//! `tumble` with no subcommand.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::loading::Loading;
use super::roll::{parse_whole, style};
use super::seed;
use crate::diagnostic::Diagnostic;
use crate::name;
use crate::session::{Options, Watcher};
use crate::store::{campaign, disk};
use crate::terminal::failure::Failure;
use crate::terminal::progress;
use crate::terminal::repl::{self, Resumed};

#[derive(clap::Args)]
#[group(id = "prompt")]
pub struct Arguments {
    /// Files or folders to load before the prompt opens
    #[arg(value_name = "FILE or FOLDER")]
    paths: Vec<String>,
    #[command(flatten)]
    loading: Loading,
    /// Get the same results every time, from a number or any words
    #[arg(long, value_parser = seed::parse)]
    seed: Option<u64>,
    /// Resume the campaign in this file, or start one, and save it after each command
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
    /// The answer to the next question that a script asks; may be repeated
    #[arg(long = "answer", value_name = "A")]
    answers: Vec<String>,
    /// The faces that real dice showed, in reading order, from one command to the next
    #[arg(long, value_name = "FACES", value_delimiter = ',', value_parser = parse_whole)]
    dice: Vec<i64>,
    /// Show the tree of rolls after each result
    #[arg(long)]
    explain: bool,
    /// Write each result as a line of JSON
    #[arg(long)]
    json: bool,
}

/// `definition` gives that of the whole command line, for suggesting a subcommand.
pub fn run(arguments: Arguments, definition: fn() -> clap::Command) -> Result<(), Failure> {
    check_paths(&arguments.paths, definition)?;
    let (game, disk) = arguments.loading.open(&arguments.paths, arguments.seed.unwrap_or_else(seed::fresh))?;
    let is_attended = io::stdin().is_terminal();
    let resumed = match arguments.campaign {
        Some(path) => Resumed::Named(path),
        None if is_attended => Resumed::Usual(default_campaign()?),
        None => Resumed::Nothing,
    };
    let watcher = Watcher { progress: Some(progress::meter), ..Watcher::default() };
    let options = Options { answers: arguments.answers, is_attended, dice: arguments.dice, watcher };
    repl::run(game, disk, resumed, options, style(arguments.json, arguments.explain))
}

fn default_campaign() -> Result<PathBuf, Diagnostic> {
    let help = "Name a file with `--campaign`, or set `TUMBLE_HOME` to a folder.";
    let home = disk::home().ok_or_else(|| Diagnostic::new("There is nowhere to keep the campaign.").help(help))?;
    std::fs::create_dir_all(&home)
        .map_err(|error| Diagnostic::new(format!("{} could not be made: {error}", home.display())).help(help))?;
    Ok(home.join("campaign.json"))
}

/// `tumble d20` and `tumble rol d20` name no file, and a campaign is not a file of tables.
fn check_paths(paths: &[String], definition: fn() -> clap::Command) -> Result<(), Failure> {
    if let Some(path) = paths.iter().find(|path| campaign::is_campaign(Path::new(path))) {
        return Err(Failure::Usage(format!("{path} is a campaign. To resume it, type `tumble --campaign {path}`.")));
    }
    let is_a_word = |word: &&String| !word.contains(['.', '/', '\\']) && !Path::new(word).exists();
    let Some(word) = paths.first().filter(is_a_word) else { return Ok(()) };
    let advice = match name::nearest(word, definition().get_subcommands().map(clap::Command::get_name)) {
        Some(subcommand) => format!("Did you mean `tumble {subcommand}`?"),
        None => format!("To roll it, type `tumble roll {}`.", paths.join(" ")),
    };
    Err(Failure::Usage(format!("`{word}` is not a command, a file or a folder. {advice}")))
}
