//! `tumble export`.

use std::io::Write;

use clap::ValueEnum;

use super::loading::Loading;
use super::output::Output;
use super::subject::Subject;
use crate::convert::export::page::{self, Sheet};
use crate::convert::export::table::{Document, Losses, Table, credit_line};
use crate::convert::export::{csv, foundry, html, markdown, roll20};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::limits;
use crate::program::{CallableId, Item, Origin};
use crate::session::Game;
use crate::store::disk;
use crate::store::disk::OnFault;
use crate::terminal;
use crate::terminal::description;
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
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    loading: Loading,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// One HTML file with a roll button for each table, that works offline
    Page,
    /// The same, to paste into a blog post
    Snippet,
    /// Plain tables with no scripts, for any blog
    Html,
    /// Pipe tables, for notes, wikis and forums
    #[value(alias = "md")]
    Markdown,
    /// For a spreadsheet. `-o FOLDER/` gives a file for each table
    Csv,
    /// Foundry VTT rollable tables. `-o FOLDER/` gives a file for each table
    Foundry,
    /// Chat commands for Roll20's TableExport script
    Roll20,
}

pub fn run(mut arguments: Arguments) -> Result<(), Failure> {
    let subject = match arguments.words.split_first() {
        Some((first, rest)) if first == disk::STANDARD_INPUT => {
            Subject { file: Some(first.clone()), what: rest.join(" ") }
        }
        _ => Subject::of(&arguments.words),
    };
    // A faulty table must not go out as if it were sound.
    arguments.loading.on_fault = OnFault::Stop;
    let mut game = arguments.loading.game(subject.file.as_slice(), 0)?;
    let items = description::items_called(&mut game, &subject.what)?;
    let callable = |item| if let Item::Callable(id) = item { Some(id) } else { None };
    let wanted: Vec<CallableId> = items.into_iter().filter_map(callable).collect();

    let (output, names_a_part) = (&arguments.output, subject.file.is_some() && !subject.what.is_empty());
    let text = |text: String| output.write(&terminal::clean(&text));
    let plain = |write: &dyn Fn(&Document, &mut Losses) -> Result<(), Failure>| {
        let (_, document) = game.plain_tables(&wanted);
        if document.tables.is_empty() {
            let message = format!("There is no table to export in `{}`.", arguments.words.join(" "));
            let help = "This format holds only tables. `tumble list` names them.";
            return Err(Diagnostic::new(message).help(help).into());
        }
        let mut losses = document.losses.clone();
        write(&document, &mut losses)?;
        tell(&report(&losses));
        Ok(())
    };
    match arguments.to {
        // Whoever picks out one table does not mean to publish the rest.
        Format::Page | Format::Snippet if names_a_part => {
            let mistake = Diagnostic::new("A page or a snippet carries the whole of its file, for anyone to download.");
            Err(mistake.help("Leave out the table's name, or move the table to a file of its own.").into())
        }
        Format::Page => text(page::page(&sheet(&game, &wanted)?)?).inspect(|()| tell_of_comments(&game)),
        Format::Snippet => text(page::snippet(&sheet(&game, &wanted)?)?).inspect(|()| tell_of_comments(&game)),
        Format::Html => plain(&|document, _| text(html::write(document))),
        Format::Markdown => plain(&|document, _| text(markdown::write(document))),
        Format::Csv => plain(&|document, losses| write_csv(document, losses, output)),
        Format::Foundry => plain(&|document, losses| write_foundry(document, losses, output)),
        Format::Roll20 => plain(&|document, losses| text(roll20::write(document, losses))),
    }
}

fn sheet(game: &Game, wanted: &[CallableId]) -> Result<Sheet, Error> {
    let Some(first) = wanted.first().and_then(|&id| game.entry(Item::Callable(id))) else {
        return Err(Diagnostic::new("There is no table or procedure here to give a button.").into());
    };
    // A bundled file uses only other bundled files, so there is nothing to join on.
    let is_bundled = first.module.origin == Origin::Bundled;
    let packed = if is_bundled { first.module.source.text.clone() } else { game.program.pack(first.module, None)? };
    Sheet::of(&game.program, first.module, wanted, terminal::clean(&packed).into_owned())
}

/// A comment is where a GM would keep a secret.
fn tell_of_comments(game: &Game) {
    let own = game.program.modules.values().filter(|module| module.origin != Origin::Bundled);
    let mut lines = own.flat_map(|module| module.source.text.lines());
    if lines.any(|line| line.trim_start().starts_with('#') || line.contains(" # ")) {
        tell("The source goes with the page, comments included, and any reader can download it.\n");
    }
}

fn write_csv(document: &Document, losses: &mut Losses, output: &Output) -> Result<(), Failure> {
    if !output.is_folder() {
        return output.write(&terminal::clean(&csv::write(&document.tables, &document.credit_lines(), losses)?));
    }
    write_each(document, output, "csv", |table| {
        let credits = credit_line(&table.credits).into_iter().collect();
        Ok(csv::write(std::slice::from_ref(table), &credits, losses)?)
    })
}

fn write_foundry(document: &Document, losses: &mut Losses, output: &Output) -> Result<(), Failure> {
    match &document.tables[..] {
        _ if output.is_folder() => {
            write_each(document, output, "json", |table| json(&foundry::roll_table(table, losses)))
        }
        [only] => output.write(&json(&foundry::roll_table(only, losses))?),
        tables => {
            output.write(&json(&tables.iter().map(|table| foundry::roll_table(table, losses)).collect::<Vec<_>>())?)?;
            tell("Foundry imports one table at a time. For a file of each, name a folder: `-o foundry/`.\n");
            Ok(())
        }
    }
}

fn tell(news: &str) {
    // The tables have been written, so a report that cannot be is no failure.
    let _ = anstream::stderr().write_all(terminal::clean(news).as_bytes());
}

fn write_each(
    document: &Document,
    output: &Output,
    extension: &str,
    mut text: impl FnMut(&Table) -> Result<String, Failure>,
) -> Result<(), Failure> {
    let mut files = Vec::new();
    for (table, stem) in document.tables.iter().zip(document.simple_names()) {
        files.push((format!("{}.{extension}", stem.to_lowercase()), terminal::clean(&text(table)?).into_owned()));
    }
    output.write_all(&files)
}

fn json(value: &impl serde::Serialize) -> Result<String, Failure> {
    Ok(serde_json::to_string_pretty(value).map_err(std::io::Error::from)? + "\n")
}

fn report(losses: &Losses) -> String {
    let mut text = String::new();
    for (loss, names) in losses.iter() {
        let shown: Vec<&str> = names.iter().take(limits::MESSAGES).map(|name| &**name).collect();
        let others = names.len() - shown.len();
        let more = if others == 0 { String::new() } else { format!(" and {others} more") };
        text += &format!("{loss}: {}{more}.\n", shown.join(", "));
    }
    text
}
