//! A table laid out with its chances, or the help for anything else.

use std::io;

use super::listing;
use crate::error::Error;
use crate::odds::percent;
use crate::program::definition::Callable;
use crate::program::table::{Table, one_line};
use crate::program::{Item, Module};
use crate::session::{Entry, Game};
use crate::terminal::{self, QUIET, STRONG, clean, styled};

/// The one thing called `name`, or all that is in the bundled file of that name, or with no name all in the first file.
pub fn items_called(game: &mut Game, name: &str) -> Result<Vec<Item>, Error> {
    let file = if name.is_empty() {
        game.program.roots.first().copied()
    } else {
        match game.find(name) {
            Ok(item) => return Ok(vec![item]),
            Err(unknown) => Some(game.library_file(name)?.map(Module::id).ok_or(unknown)?),
        }
    };
    let module = file.and_then(|file| game.program.module(file));
    Ok(module.into_iter().flat_map(|module| game.entries(module)).map(|entry| entry.item).collect())
}

/// Each item laid out, and then the credits of the file.
pub fn described(game: &Game, items: &[Item]) -> String {
    let entries: Vec<Entry> = items.iter().filter_map(|&item| game.entry(item)).collect();
    let mut sections: Vec<String> = entries.iter().map(|&entry| description(game, entry)).collect();
    sections.extend(entries.first().map(|entry| listing::heading(entry.module, true) + "\n"));
    sections.join("\n")
}

pub fn callable<'a>(game: &'a Game, entry: Entry) -> Option<&'a Callable> {
    if let Item::Callable(id) = entry.item { game.program.callables.get(id) } else { None }
}

fn description(game: &Game, entry: Entry) -> String {
    let help = help(&clean(&entry.about.help));
    let Some(callable) = callable(game, entry) else {
        let written = entry.module.source.words(entry.about.span);
        let written = clean(&written);
        let (first, rest) =
            written.split_once('\n').map_or((&*written, String::new()), |(first, rest)| (first, format!("{rest}\n")));
        return terminal::wrapped(&format!("{}\n{help}{rest}", styled(STRONG, first)), io::stdout());
    };
    let die = callable
        .table()
        .and_then(Table::numbered)
        .map(|numbered| format!(": {}", clean(&numbered.written)))
        .unwrap_or_default();
    let rows = callable.table().map(|table| layout(table, &chances(game, entry)));
    let heading = format!("{}{die}\n{help}", styled(STRONG, &callable.usage()));
    terminal::wrapped(&heading, io::stdout()) + &rows.unwrap_or_default()
}

/// Indented. A line that is too long for the terminal runs on into the next, so that wrapping leaves no stubs.
fn help(written: &str) -> String {
    const INDENT: &str = "  ";
    let width = terminal::width_of(io::stdout()).unwrap_or(usize::MAX);
    let (mut text, mut has_overflowed) = (String::new(), false);
    for line in written.lines() {
        let is_prose = !line.starts_with([' ', '-', '*']) && !line.is_empty();
        let runs_on = has_overflowed && is_prose;
        if runs_on {
            text.pop();
        }
        text.extend([if runs_on { " " } else { INDENT }, line, "\n"]);
        has_overflowed = is_prose && INDENT.len() + textwrap::core::display_width(line) > width;
    }
    text
}

/// The chance of each row, or none if the table needs arguments.
pub fn chances(game: &Game, entry: Entry) -> Vec<f64> {
    if let Item::Callable(id) = entry.item { game.row_chances(id).unwrap_or_default() } else { Vec::new() }
}

fn layout(table: &Table, chances: &[f64]) -> String {
    let chance = |row: usize| {
        let figure = chances.get(row).map(|&chance| if chance > 0.0 { percent(chance, 1) } else { "-".to_owned() });
        figure.map(|figure| styled(QUIET, &format!("{figure:>5}")))
    };
    let headings = std::iter::once(String::new())
        .chain(chances.first().map(|_| String::new()))
        .chain(table.headings.iter().map(|heading| styled(QUIET, heading)));
    let row = |row: usize| {
        let cells =
            table.cells_of(row).iter().map(|cell| clean(&one_line(&table.source.words(cell.span()))).into_owned());
        std::iter::once(table.key(row)).chain(chance(row)).chain(cells).collect()
    };
    let rows: Vec<Vec<String>> = (!table.headings.is_empty())
        .then(|| headings.collect())
        .into_iter()
        .chain((0..table.rows.len()).map(row))
        .collect();
    terminal::columns(&rows, 2)
}
