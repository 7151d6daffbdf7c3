//! `tumble fmt`.

use std::io;
use std::path::Path;

use crate::convert::import;
use crate::diagnostic::{Diagnostic, Kind};
use crate::error::Error;
use crate::program::Files;
use crate::store::atomic;
use crate::store::disk::{self, Disk};
use crate::syntax::format;
use crate::terminal;
use crate::terminal::failure::{self, Failure};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble fmt marsh.tbl --renumber
  tumble fmt --check my-tables/")]
pub struct Arguments {
    /// Files or folders to tidy; `-` tidies standard input onto standard output
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<String>,
    /// Change nothing: name the files that are untidy, and fail if there are any
    #[arg(long)]
    check: bool,
    /// Also give new keys to each table that has had rows added or removed
    #[arg(long)]
    renumber: bool,
}

const STANDARD_INPUT: &str = "-";

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let mut all_is_well = true;
    for file in disk::expand(&arguments.paths)? {
        match arguments.tidy_file(&file) {
            Ok(is_well) => all_is_well &= is_well,
            // One file's mistakes are no reason to leave the rest untidy.
            Err(Failure::Input(error)) => {
                failure::print(&error);
                all_is_well = false;
            }
            Err(failure) => return Err(failure),
        }
    }
    if all_is_well { Ok(()) } else { Err(Failure::Reported) }
}

impl Arguments {
    /// Tells whether the file is now as it should be.
    fn tidy_file(&self, file: &str) -> Result<bool, Failure> {
        let (name, saved) = match file {
            STANDARD_INPUT => ("The input", disk::read_bytes(io::stdin(), "The input")?),
            _ => (file, disk::read_saved(&Disk::default().locate(file, None)?)?),
        };
        let (tidied, warnings) = self.tidied(name, &saved)?;
        warnings.iter().for_each(failure::print);
        let is_untidy = tidied != saved;
        if self.check {
            if is_untidy {
                terminal::print(&format!("{} is not tidy.\n", terminal::clean(name)))?;
            }
        } else if file == STANDARD_INPUT {
            terminal::print_file(&tidied)?;
        } else if is_untidy {
            atomic::write(Path::new(file), &tidied)?;
            terminal::print(&format!("Tidied {}\n", terminal::clean(name)))?;
        }
        Ok(warnings.is_none() && !(self.check && is_untidy))
    }

    /// The file's new bytes, in the encoding that it was saved in, and any table that could not be made to fit.
    fn tidied(&self, name: &str, saved: &[u8]) -> Result<(Vec<u8>, Option<Error>), Error> {
        let text = import::decode(name, saved)?;
        if !import::is_tbl(name, &text) {
            if !text.trim().is_empty() {
                let message = format!("{name} is not in Tumble's own language, so it is left as it is.");
                let help = "It rolls all the same. `tumble import` turns it into a tidy `.tbl`.";
                failure::print(&Diagnostic::of_kind(Kind::Warning, message).help(help).into());
            }
            return Ok((saved.to_vec(), None));
        }
        let (renumbered, warnings) = if self.renumber { format::renumber(name, &text)? } else { (text.clone(), None) };
        let formatted = format::format(name, &renumbered)?;
        if formatted == text {
            return Ok((saved.to_vec(), warnings));
        }
        let bytes = import::encode_like(saved, &formatted);
        if import::encode_like(saved, &text) != saved || import::decode(name, &bytes)? != formatted {
            let message = format!("{name} has letters that could not be saved again as they are, so it is left alone.");
            return Err(Diagnostic::new(message).help("Open it, check its accents, and save it as UTF-8.").into());
        }
        Ok((bytes, warnings))
    }
}
