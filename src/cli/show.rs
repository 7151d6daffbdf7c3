//! `tumble show`.

use serde_json::json;

use super::loading::Loading;
use super::subject::Subject;
use crate::session::{Description, Row};
use crate::terminal::failure::Failure;
use crate::terminal::{self, listing};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble show marsh.tbl
  tumble show marsh.tbl trinket")]
pub struct Arguments {
    /// A file, a name, or a file and a name in it
    #[arg(value_name = "NAME")]
    words: Vec<String>,
    #[command(flatten)]
    loading: Loading,
    /// Write the tables as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let subject = Subject::of(&arguments.words);
    let game = arguments.loading.game(subject.file.as_slice(), 0)?;
    subject.require(&game, "Say what to show: a name from `tumble list`, or a file.")?;
    let files = game.show(&subject.what)?;
    if !arguments.json {
        return Ok(terminal::print(&listing::in_full(&files))?);
    }
    let items: Vec<_> = files.iter().flat_map(|file| &file.items).collect();
    // Whatever is not a table is given only if it was asked for by name.
    let was_named = !subject.what.is_empty() && items.len() == 1;
    let shown = items.into_iter().filter(|item| was_named || !item.rows.is_empty());
    Ok(terminal::print_json(&shown.map(as_json).collect::<Vec<_>>())?)
}

fn as_json(Description { name, kind, die, columns, rows, help, .. }: &Description<Vec<Row>>) -> serde_json::Value {
    let row =
        |Row { key, from, to, text, p, .. }: &Row| json!({"key": key, "from": from, "to": to, "text": text, "p": p});
    let rows: Vec<_> = rows.iter().map(row).collect();
    json!({"name": name, "kind": kind, "die": die, "columns": columns, "rows": rows, "help": help})
}
