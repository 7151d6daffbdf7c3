//! `tumble show`.

use serde::Serialize;

use super::loading::Loading;
use super::subject::Subject;
use crate::program::definition::Callable;
use crate::program::table::{Table, one_line};
use crate::session::{Entry, Game};
use crate::store::disk::OnFault;
use crate::terminal::description::{callable, chances, described, items_called};
use crate::terminal::failure::{self, Failure};
use crate::terminal::{self};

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
    let mut game =
        Loading { on_fault: OnFault::Warn(failure::print), ..arguments.loading }.game(subject.file.as_slice(), 0)?;
    if subject.what.is_empty() && game.program.roots.is_empty() {
        return Err(Failure::usage("Say what to show: a name from `tumble list`, or a file."));
    }
    let items = items_called(&mut game, &subject.what)?;
    if arguments.json {
        let entries = items.iter().filter_map(|&item| game.entry(item));
        let shown = entries.filter_map(|entry| as_json(&game, entry, !subject.what.is_empty() && items.len() == 1));
        return Ok(terminal::print_json(&shown.collect::<Vec<_>>())?);
    }
    Ok(terminal::print(&described(&game, &items))?)
}

#[derive(Serialize)]
struct Shown<'a> {
    name: &'a str,
    kind: &'static str,
    die: Option<&'a str>,
    columns: &'a [String],
    rows: Vec<ShownRow>,
    help: &'a str,
}

#[derive(Serialize)]
struct ShownRow {
    key: String,
    from: Option<i64>,
    to: Option<i64>,
    text: String,
    p: Option<f64>,
}

/// Whatever is not a table is given only if it was asked for by name.
fn as_json<'a>(game: &'a Game, entry: Entry<'a>, was_named: bool) -> Option<Shown<'a>> {
    let table = callable(game, entry).and_then(Callable::table);
    let chances = if table.is_some() { chances(game, entry) } else { Vec::new() };
    let row = &|table: &Table, row: usize| ShownRow {
        key: table.key(row),
        from: table.extent(row).lower_end(),
        to: table.extent(row).upper_end(),
        text: one_line(&table.written(row)),
        p: chances.get(row).copied(),
    };
    (table.is_some() || was_named).then(|| Shown {
        name: &entry.about.name,
        kind: game.program.noun(entry.item),
        die: table.and_then(Table::numbered).map(|numbered| numbered.written.as_str()),
        columns: table.map_or(&[], |table| &table.headings),
        rows: table.into_iter().flat_map(|table| (0..table.rows.len()).map(move |index| row(table, index))).collect(),
        help: &entry.about.help,
    })
}
