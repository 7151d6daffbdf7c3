//! `tumble odds`.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::loading::Loading;
use super::output;
use super::roll::parse_whole;
use super::seed;
use super::subject::Subject;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::session::{Chart, Game, Inquiry, Watcher};
use crate::store::campaign::Campaign;
use crate::store::{atomic, disk};
use crate::terminal::failure::{self, Failure};
use crate::terminal::{self, chart, progress};

/// How many lines a picture groups its numbers into.
const PICTURE_LINES: usize = 40;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble odds 4d6kh3 --vs 3d6
  tumble odds \"d20 + 5 >= 15\"
  tumble odds marsh.tbl weather +3
  tumble odds marsh.tbl mud --of self.speed --svg mud.svg")]
pub struct Arguments {
    /// A file, if you like, and then a table's name, dice or code. A file alone means what it opens with
    #[arg(value_name = "WHAT")]
    words: Vec<String>,
    #[command(flatten)]
    loading: Loading,
    /// Measure this afterwards, in place of the result itself
    #[arg(long, value_name = "EXPR")]
    of: Option<String>,
    /// Look this total up on the table, in place of its roll
    #[arg(long, value_name = "N", value_parser = parse_whole)]
    on: Option<i64>,
    /// Compare with another roll
    #[arg(long, value_name = "WHAT")]
    vs: Option<String>,
    /// The answer to the next question that a script asks; may be repeated
    #[arg(long = "answer", value_name = "A")]
    answers: Vec<String>,
    /// Get the same figures every time, even if they are sampled
    #[arg(long, value_parser = seed::parse)]
    seed: Option<u64>,
    /// Start from the campaign in this file, which is left as it is
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
    /// Save the chart as a picture too; `-` writes only the picture, to standard output
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    svg: Option<PathBuf>,
    /// Replace the picture if it is there already
    #[arg(long, requires = "svg")]
    force: bool,
    /// Write the chances as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let subject = Subject::of(&arguments.words);
    let (mut game, disk) =
        arguments.loading.open(subject.file.as_slice(), arguments.seed.unwrap_or_else(seed::fresh))?;
    subject
        .require(&game, "Say what to give the odds of: dice such as `3d6`, a name from `tumble list`, or a file.")?;
    if let Some(path) = &arguments.campaign {
        read_campaign(Campaign::at(path, &disk)?, &mut game)?;
    }
    let watcher = Watcher { progress: Some(progress::meter), ..Watcher::default() };
    let inquiry = Inquiry { of: arguments.of.as_deref(), answers: &arguments.answers, on: arguments.on, watcher };
    let odds = game.compare(&subject.what, arguments.vs.as_deref(), inquiry)?;
    if let Some(path) = &arguments.svg {
        let picture = Chart::new(&odds.0, odds.1.as_ref(), PICTURE_LINES).svg();
        if path.as_os_str() == "-" {
            return Ok(terminal::print(&picture)?);
        }
        save(path, &picture, arguments.force)?;
    }
    Ok(if arguments.json { terminal::print_json(&odds) } else { terminal::print(&chart::render(&odds)) }?)
}

fn read_campaign(mut campaign: Campaign, game: &mut Game) -> Fallible<()> {
    if campaign.path.exists() {
        let _turn = campaign.lock(&AtomicBool::new(false), terminal::note)?;
        failure::tell(&campaign.open(game)?);
    } else {
        let message = format!("{} does not exist, so these are the odds in a new campaign.", campaign.name());
        failure::print(&Diagnostic::warning(message).into());
    }
    Ok(())
}

/// Not even `--force` replaces a file of another kind: `--svg marsh.tbl 2d6` is an easy slip.
fn save(path: &Path, picture: &str, force: bool) -> Fallible<()> {
    if path.is_file() && !disk::has_extension(path, "svg") {
        return Err(Diagnostic::new(format!("{} is not a picture, so it was left as it is.", path.display()))
            .help("Follow `--svg` with a name for the picture, as in `--svg chart.svg`."));
    }
    output::check_way_is_clear(path, force)?;
    atomic::write(path, picture.as_bytes())
}
