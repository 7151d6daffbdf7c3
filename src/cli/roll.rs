//! `tumble roll`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use super::loading::Loading;
use super::seed;
use super::subject::Subject;
use crate::eval::Listed;
use crate::session::{Conditions, Series, explain};
use crate::store::campaign::Campaign;
use crate::terminal;
use crate::terminal::failure::{self, Failure};

/// Results are written out once this many bytes have piled up.
const BATCH_BYTES: usize = 1 << 16;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble roll 4d6kh3 -n 6
  tumble roll marsh.tbl weather +3 --explain
  tumble roll marsh.tbl 3 unique trinket
  tumble roll pasted.txt --dice 4,2")]
pub struct Arguments {
    /// A file, if you like, and then a table's name, dice or code. A file alone rolls its first table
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

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let subject = Subject::of(&arguments.words);
    let mut game = arguments.loading.game(subject.file.as_slice(), arguments.seed.unwrap_or_else(seed::fresh))?;
    // With nothing to roll, a file that the campaign remembers must not stand in for it.
    let has_something_to_roll = !subject.what.is_empty() || !game.program.roots.is_empty();
    let mut campaign = arguments.campaign.as_deref().filter(|_| has_something_to_roll).map(Campaign::at).transpose()?;
    let turn = campaign.as_ref().map(|campaign| campaign.lock(&AtomicBool::new(false), terminal::note)).transpose()?;
    if let Some(campaign) = &mut campaign {
        campaign.open(&mut game, &arguments.loading.hints.reading())?.iter().for_each(failure::print);
    }
    let command = subject.command(&mut game)?;
    let mut answers = Listed(arguments.answers.iter().cloned().collect());
    let conditions = Conditions {
        dice: &arguments.dice,
        on: arguments.on,
        answers: Some(&mut answers),
        traces: arguments.explain || arguments.json,
        ..Conditions::default()
    };
    let mut last_batch = game.series(&command, conditions, |series| stream(series, &arguments))?;
    if let Some(campaign) = &mut campaign {
        campaign.write(campaign.contents(&game)?)?;
    }
    drop(turn);
    Ok(flush(&mut last_batch, &arguments)?)
}

/// Gives the results not yet written, so that they can wait for the campaign to be saved.
fn stream(series: &mut Series, arguments: &Arguments) -> Result<String, Failure> {
    let mut left = arguments.count;
    loop {
        match batch(series, arguments, left) {
            Ok(done) if done == left => return Ok(std::mem::take(&mut series.machine.page.text)),
            done => {
                flush(&mut series.machine.page.text, arguments)?;
                left -= done?;
            }
        }
    }
}

/// Fills the page with up to `most` results, and gives how many. A result that fails leaves nothing on it.
fn batch(series: &mut Series, arguments: &Arguments, most: u64) -> Result<u64, Failure> {
    let mut done = 0;
    while done < most && series.machine.page.text.len() < BATCH_BYTES {
        if arguments.campaign.is_none() {
            series.rewind();
        }
        let length = series.machine.page.text.len();
        roll_once(series, arguments, length).inspect_err(|_| series.machine.page.text.truncate(length))?;
        done += 1;
    }
    Ok(done)
}

/// Adds one result to the page, which was `length` long.
#[inline]
fn roll_once(series: &mut Series, arguments: &Arguments, length: usize) -> Result<(), Failure> {
    series.run()?;
    let has_more_to_tell = arguments.json || series.machine.has_summary();
    let page = &mut series.machine.page.text;
    if page.len() > length {
        page.push('\n');
    }
    if has_more_to_tell { tell_more(series, arguments, length) } else { Ok(()) }
}

fn tell_more(series: &mut Series, arguments: &Arguments, length: usize) -> Result<(), Failure> {
    let mut outcome = series.outcome()?;
    let page = &mut series.machine.page.text;
    outcome.text.pop();
    if arguments.json {
        page.truncate(length);
        page.extend([&serde_json::to_string(&outcome).map_err(io::Error::from)?, "\n"]);
        return Ok(());
    }
    page.extend(outcome.summary().iter().flat_map(|line| [line, "\n"]));
    if arguments.explain {
        page.extend(["\n", &explain::tree(&outcome.steps)]);
    }
    Ok(())
}

fn flush(page: &mut String, arguments: &Arguments) -> io::Result<()> {
    let text = if arguments.json { terminal::clean_json(page) } else { terminal::clean(page) };
    io::stdout().write_all(text.as_bytes())?;
    page.clear();
    Ok(())
}
