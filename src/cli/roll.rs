//! `tumble roll`.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use super::loading::Loading;
use super::seed;
use super::subject::Subject;
use crate::session::{Repetition, Storage, Style};
use crate::store::autosave::Autosave;
use crate::store::campaign::Campaign;
use crate::terminal;
use crate::terminal::failure::{self, Failure};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble roll 4d6kh3 -n 6
  tumble roll marsh.tbl weather +3 --explain
  tumble roll marsh.tbl 3 unique trinket
  tumble roll pasted.txt --dice 4,2")]
pub struct Arguments {
    /// A file, if you like, and then a table's name, dice or code. A file alone rolls what it opens with
    #[arg(value_name = "WHAT")]
    words: Vec<String>,
    #[command(flatten)]
    loading: Loading,
    /// Roll this many times
    #[arg(short = 'n', long = "count", value_name = "N", default_value_t = 1)]
    count: u64,
    /// Get the same results every time, from a number or any words
    #[arg(long, value_parser = seed::parse)]
    seed: Option<u64>,
    /// The faces that real dice showed, in reading order
    #[arg(long, value_name = "FACES", value_delimiter = ',', value_parser = parse_whole)]
    dice: Vec<i64>,
    /// Look this total up on the first table, in place of its roll
    #[arg(long, value_name = "N", value_parser = parse_whole)]
    on: Option<i64>,
    /// The answer to the next question that a script asks; may be repeated
    #[arg(long = "answer", value_name = "A")]
    answers: Vec<String>,
    /// Show the tree of rolls, with every die
    #[arg(long)]
    explain: bool,
    /// Write each result as a line of JSON
    #[arg(long)]
    json: bool,
    /// Start from the campaign in this file, and save it afterwards
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
}

pub fn parse_whole(text: &str) -> Result<i64, String> {
    text.trim().parse().map_err(|_| "it must be a whole number".to_owned())
}

pub fn style(is_json: bool, explains: bool) -> Style {
    match (is_json, explains) {
        (true, _) => Style::Json,
        (false, true) => Style::Explained,
        (false, false) => Style::Plain,
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { words, loading, count, seed, dice, on, answers, explain, json, campaign } = &arguments;
    let subject = Subject::of(words);
    let (mut game, disk) = loading.open(subject.file.as_slice(), seed.unwrap_or_else(seed::fresh))?;
    subject.require(&game, "Say what to roll: dice such as `3d6`, a name from `tumble list`, or a file.")?;
    let mut campaign = campaign.as_deref().map(|path| Campaign::at(path, &disk)).transpose()?;
    let turn = campaign.as_ref().map(|campaign| campaign.lock(&AtomicBool::new(false), terminal::note)).transpose()?;
    if let Some(campaign) = &mut campaign {
        failure::tell(&campaign.open(&mut game)?);
    }
    let (command, carries_on, style) = (&subject.what, campaign.is_some(), style(*json, *explain));
    let screen = terminal::formatted::is_wanted(style).then_some(terminal::formatted::result as _);
    let write = |results: &str| match screen {
        Some(_) => Ok(terminal::print(results)?),
        None => Ok(terminal::print_results(results, *json)?),
    };
    let before = game.clone();
    let (last_batch, outcomes) =
        game.repeat(&Repetition { command, count: *count, carries_on, dice, on: *on, answers, style, screen }, write)?;
    let mut store = Autosave { disk, campaign, ..Autosave::default() };
    game.log_run(&before, command, &outcomes, &mut store);
    store.save(&game)?;
    drop(turn);
    // The process is about to end, and freeing a big file row by row would only delay that.
    std::mem::forget((game, before));
    write(&last_batch)
}
