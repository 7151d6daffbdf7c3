//! `tumble export`.

use clap::builder::{PossibleValue, PossibleValuesParser};

use super::loading::Loading;
use super::output::Output;
use super::subject::Subject;
use crate::session::FORMATS;
use crate::store::disk;
use crate::terminal;
use crate::terminal::failure::Failure;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble export marsh.tbl --to page -o marsh.html
  tumble export marsh.tbl --to markdown
  tumble export marsh.tbl trinket --to csv -o trinkets.csv
  tumble export marsh.tbl --to foundry -o foundry/")]
pub struct Arguments {
    /// A file (`-` reads standard input), a bundled or installed name, or a file and a table in it
    #[arg(value_name = "FILE", required = true)]
    words: Vec<String>,
    /// What to write
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats())]
    to: String,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    loading: Loading,
}

fn formats() -> PossibleValuesParser {
    let value = |(name, help)| PossibleValue::new(name).help(help).aliases((name == "markdown").then_some("md"));
    FORMATS.map(value).into()
}

pub fn run(mut arguments: Arguments) -> Result<(), Failure> {
    let subject = match arguments.words.split_first() {
        Some((first, rest)) if first == disk::STANDARD_INPUT => {
            Subject { file: Some(first.clone()), what: rest.join(" ") }
        }
        _ => Subject::of(&arguments.words),
    };
    // A faulty table must not go out as if it were sound.
    arguments.loading.is_strict = true;
    let (format, output) = (arguments.to.to_lowercase().replace("md", "markdown"), &arguments.output);
    let export =
        arguments.loading.game(subject.file.as_slice(), 0)?.export(&subject.what, &format, output.is_folder())?;
    match &export.files[..] {
        [(name, text)] if name.is_empty() => output.write(text)?,
        files => output.write_all(files)?,
    }
    export.notes.iter().for_each(|note| terminal::note(note));
    Ok(())
}
