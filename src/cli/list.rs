//! `tumble list`.

use serde_json::json;

use super::loading::Loading;
use crate::session::{Description, FileCredits, Listing};
use crate::terminal::failure::{self, Failure};
use crate::terminal::{self, listing};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble list
  tumble list my-tables/")]
pub struct Arguments {
    /// Files or folders to list, in place of the bundled and installed ones
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    #[command(flatten)]
    loading: Loading,
    /// Write the list as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let catalogue = arguments.loading.game(&arguments.paths, 0)?.list(arguments.paths.is_empty());
    catalogue.troubles.iter().for_each(failure::print);
    if arguments.json {
        return Ok(terminal::print_json(&catalogue.files.iter().flat_map(as_json).collect::<Vec<_>>())?);
    }
    Ok(terminal::print(&listing::catalogue(&catalogue))?)
}

fn as_json(Listing { credits, items }: &Listing<Option<usize>>) -> impl Iterator<Item = serde_json::Value> {
    let FileCredits { file, origin, author, source, license, .. } = credits;
    items.iter().map(move |Description { name, kind, usage, die, rows, help, .. }| {
        json!({
            "name": name, "kind": kind, "usage": usage, "die": die, "rows": rows, "help": help,
            "file": file, "origin": origin, "author": author, "source": source, "license": license,
        })
    })
}
