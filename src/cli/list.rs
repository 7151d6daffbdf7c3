//! `tumble list`.

use serde_json::json;

use super::loading::Loading;
use crate::program::definition::Callable;
use crate::program::{Item, Module, Origin};
use crate::session::{Entry, Game};
use crate::terminal::failure::{self, Failure};
use crate::terminal::listing::{listing, origin};
use crate::terminal::{self};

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
    let mut game = arguments.loading.game(&arguments.paths, 0)?;
    if arguments.paths.is_empty() {
        game.load_library().iter().for_each(failure::print);
    }
    let is_wanted = |module: &&Module| arguments.paths.is_empty() || module.origin == Origin::User;
    let modules: Vec<&Module> = game.modules().into_iter().filter(is_wanted).collect();
    if arguments.json {
        let entries = modules.iter().flat_map(|module| game.entries(module));
        return Ok(terminal::print_json(&entries.map(|entry| as_json(&game, entry)).collect::<Vec<_>>())?);
    }
    Ok(terminal::print(&listing(&game, &modules, |_| true))?)
}

fn as_json(game: &Game, Entry { module, item, about }: Entry) -> serde_json::Value {
    let callable = if let Item::Callable(id) = item { game.program.callables.get(id) } else { None };
    let table = callable.and_then(Callable::table);
    json!({
        "name": about.name,
        "kind": game.program.noun(item),
        "usage": callable.map(Callable::usage),
        "die": table.and_then(|table| table.numbered()).map(|numbered| &numbered.written),
        "rows": table.map(|table| table.rows.len()),
        "help": about.help,
        "file": module.location.name,
        "origin": origin(module),
        "author": module.credits.author,
        "source": module.credits.source,
        "license": module.credits.license,
    })
}
