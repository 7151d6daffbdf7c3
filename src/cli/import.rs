//! `tumble import`.

use super::loading::Hints;
use super::output::Output;
use crate::session::{self, Files};
use crate::store::disk::{self, Disk};
use crate::terminal::failure::{self, Failure};
use crate::wording::clean;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble import pasted.txt -o marsh.tbl
  tumble import shop.csv --die none")]
pub struct Arguments {
    /// Plain text, Markdown, CSV, TSV, HTML or Foundry VTT JSON; `-` reads standard input
    #[arg(value_name = "FILE")]
    file: String,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    hints: Hints,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let file = Disk::default().locate(&arguments.file, None)?;
    let imported = session::import(&file.name, &disk::read_saved(&file)?, &arguments.hints.reading())?;
    arguments.output.write(&clean(&imported.content))?;
    failure::tell(&imported.news);
    if imported.is_sound { Ok(()) } else { Err(Failure::Reported) }
}
