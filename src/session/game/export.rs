//! Tables for a blog, a spreadsheet or a virtual tabletop.

use super::Game;
use crate::convert::export::page::{self, Sheet};
use crate::convert::export::plain::Exporter;
use crate::convert::export::table::{Document, Losses, Table, credit_line};
use crate::convert::export::{csv, foundry, html, markdown, roll20};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::limits;
use crate::program::{CallableId, Item, Origin};
use crate::wording::clean;

/// Each format's name, and what it is for.
pub const FORMATS: [(&str, &str); 7] = [
    ("page", "One HTML file with a roll button for each table, that works offline"),
    ("snippet", "The same, to paste into a blog post"),
    ("html", "Plain tables with no scripts, for any blog"),
    ("markdown", "Pipe tables, for notes, wikis and forums"),
    ("csv", "For a spreadsheet. `-o FOLDER/` gives a file for each table"),
    ("foundry", "Foundry VTT rollable tables. `-o FOLDER/` gives a file for each table"),
    ("roll20", "Chat commands for Roll20's TableExport script"),
];

#[derive(Default)]
pub struct Export {
    /// Each one's name and text. One that holds everything has no name.
    pub files: Vec<(String, String)>,
    /// What could not be carried over, or is worth knowing.
    pub notes: Vec<String>,
}

impl Game {
    /// What [`Game::show`] would show, in one of the [`FORMATS`]. If it `is_split`, some have a file for each table.
    #[doc(hidden)]
    pub fn export(&self, name: &str, format: &str, is_split: bool) -> Result<Export, Error> {
        let mut game = self.clone();
        let wanted: Vec<CallableId> = game.items_called(name)?.into_iter().filter_map(Item::callable).collect();
        let mut export = match format {
            "page" | "snippet" => game.with_buttons(&wanted, !name.is_empty(), format == "page")?,
            _ => {
                let (_, document) = Exporter { program: &game.program, world: &game.world }.plain_tables(&wanted);
                if document.tables.is_empty() {
                    let place = if name.is_empty() { &game.first_file()?.location.name } else { name };
                    let mistake = Diagnostic::new(format!("There is no table to export in `{place}`."));
                    return Err(mistake.help("This format holds only tables. `tumble list` names them.").into());
                }
                plain(&document, format, is_split)?
            }
        };
        export.files.iter_mut().for_each(|(_, text)| *text = clean(text).into_owned());
        Ok(export)
    }

    fn with_buttons(&self, wanted: &[CallableId], is_named: bool, is_page: bool) -> Result<Export, Error> {
        let Some(file) = wanted.first().and_then(|&id| self.program.module_of(Item::Callable(id))) else {
            return Err(Diagnostic::new("There is no table or procedure here to give a button.").into());
        };
        // Whoever picks out one table does not mean to publish the rest.
        if is_named && self.has_files() {
            let mistake = Diagnostic::new("A page or a snippet carries the whole of its file, for anyone to download.");
            return Err(mistake.help("Leave out the table's name, or move the table to a file of its own.").into());
        }
        // A bundled file uses only other bundled files, so there is nothing to join on.
        let packed =
            if file.origin == Origin::Bundled { file.source.text.clone() } else { self.program.pack(file, None)? };
        let sheet = Sheet::of(&self.program, file, wanted, clean(&packed).into_owned())?;
        let text = if is_page { page::page(&sheet) } else { page::snippet(&sheet) }.map_err(unwritten)?;
        // A comment is where a GM would keep a secret.
        let own = self.program.modules.values().filter(|module| module.origin != Origin::Bundled);
        let is_comment = |line: &str| line.trim_start().starts_with('#') || line.contains(" # ");
        let has_comments = own.flat_map(|module| module.source.text.lines()).any(is_comment);
        let note = "The source goes with the page, comments included, and any reader can download it.";
        Ok(Export { files: vec![(String::new(), text)], notes: Vec::from_iter(has_comments.then(|| note.to_owned())) })
    }
}

fn plain(document: &Document, format: &str, is_split: bool) -> Result<Export, Error> {
    let (mut export, losses, tables) = (Export::default(), &mut document.losses.clone(), &document.tables[..]);
    let mut write = |tables: &[Table], credits| match (format, tables) {
        ("html", _) => Ok(html::write(document)),
        ("markdown", _) => Ok(markdown::write(document)),
        ("roll20", _) => Ok(roll20::write(document, losses)),
        ("csv", _) => csv::write(tables, &credits, losses).map_err(unwritten),
        ("foundry", [only]) => json(&foundry::roll_table(only, losses)),
        ("foundry", _) => json(&Vec::from_iter(tables.iter().map(|table| foundry::roll_table(table, losses)))),
        _ => Err(Diagnostic::new(format!("There is no format called `{format}`."))),
    };
    if is_split && matches!(format, "csv" | "foundry") {
        for (table, stem) in tables.iter().zip(document.simple_names()) {
            let name = format!("{}.{}", stem.to_lowercase(), format.replace("foundry", "json"));
            let credits = credit_line(&table.credits).into_iter().collect();
            export.files.push((name, write(std::slice::from_ref(table), credits)?));
        }
    } else {
        export.files.push((String::new(), write(tables, document.credit_lines())?));
        let advice = "Foundry imports one table at a time. For a file of each, name a folder: `-o foundry/`.";
        export.notes.extend((format == "foundry" && tables.len() > 1).then(|| advice.to_owned()));
    }
    export.notes.extend(in_words(losses));
    Ok(export)
}

fn json(value: &impl serde::Serialize) -> Result<String, Diagnostic> {
    Ok(serde_json::to_string_pretty(value).map_err(unwritten)? + "\n")
}

fn unwritten(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("The export could not be made: {error}"))
}

fn in_words(losses: &Losses) -> impl Iterator<Item = String> {
    losses.iter().map(|(loss, names)| {
        let shown: Vec<&str> = names.iter().take(limits::MESSAGES).map(|name| &**name).collect();
        let more = (names.len() > shown.len()).then(|| format!(" and {} more", names.len() - shown.len()));
        format!("{loss}: {}{}.", shown.join(", "), more.unwrap_or_default())
    })
}
