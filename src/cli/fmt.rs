//! `tumble fmt`.

use std::io;
use std::path::Path;

use crate::session::{self, Conversion, Files};
use crate::store::atomic;
use crate::store::disk::{self, Disk, STANDARD_INPUT};
use crate::terminal;
use crate::terminal::failure::{self, Failure};
use crate::wording::clean;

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
        let Conversion { content: tidied, news, is_sound } = session::tidy(name, &saved, self.renumber)?;
        failure::tell(&news);
        let is_untidy = tidied != saved;
        if self.check {
            if is_untidy {
                terminal::print(&format!("{} is not tidy.\n", clean(name)))?;
            }
        } else if file == STANDARD_INPUT {
            terminal::print_file(&tidied)?;
        } else if is_untidy {
            atomic::write(Path::new(file), &tidied)?;
            terminal::print(&format!("Tidied {}\n", clean(name)))?;
        }
        Ok(is_sound && !(self.check && is_untidy))
    }
}
