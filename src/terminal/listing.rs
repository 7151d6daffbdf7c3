//! What files declare: a line for each thing, or each laid out in full.

use std::io;

use crate::session::{Catalogue, Description, FileCredits, Listing, Row, percent};
use crate::terminal::{self, QUIET, STRONG, columns, styled};
use crate::wording::{clean, counted};

pub fn catalogue(Catalogue { files, rows, more_rows, .. }: &Catalogue) -> String {
    let rows: Vec<_> = rows.iter().map(|(place, text)| vec![styled(QUIET, place), clean(text).into_owned()]).collect();
    let more = (*more_rows > 0).then(|| styled(QUIET, &format!("… and {}.", counted(*more_rows, "more row"))) + "\n");
    let sections = files.iter().map(in_brief).chain([columns(&rows, 0)]).chain(more);
    sections.filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

fn in_brief(Listing { credits, items }: &Listing<Option<usize>>) -> String {
    let row = |item: &Description<Option<usize>>| {
        let summary = item.help.split("\n\n").next().unwrap_or_default().replace('\n', " ");
        let summary = summary.split_inclusive(". ").next().unwrap_or_default().trim_end();
        let shape = match (&item.die, item.rows) {
            (Some(die), _) => die.split(' ').next().unwrap_or_default().to_owned(),
            (None, Some(rows)) => format!("{} of {rows}", if item.kind == "deck" { "deck" } else { "list" }),
            (None, None) => item.kind.to_owned(),
        };
        vec![clean(&item.name).into_owned(), styled(QUIET, &shape), clean(summary).into_owned()]
    };
    let others = ["variable", "effect", "stat"].into_iter().filter_map(|kind| {
        let names: Vec<&str> = items.iter().filter(|item| item.kind == kind).map(|item| &*item.name).collect();
        (!names.is_empty()).then(|| vec![styled(QUIET, &format!("{kind}s:")), clean(&names.join(", ")).into_owned()])
    });
    let rows: Vec<_> = items.iter().filter(|item| item.usage.is_some()).map(row).collect();
    heading(credits, credits.origin != "bundled") + &columns(&rows, 2) + &columns(&Vec::from_iter(others), 2)
}

/// A file's name, who wrote it and, `in_full`, its source and licence.
fn heading(credits: &FileCredits, in_full: bool) -> String {
    let is_own = credits.origin == "file";
    let facts = [
        credits.title.clone(),
        credits.author.as_ref().map(|author| format!("by {author}")),
        credits.source.as_ref().filter(|_| in_full).map(|source| format!("from {source}")),
        credits.license.clone().filter(|_| in_full),
        (!is_own).then(|| credits.origin.to_owned()),
    ];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    let name = if is_own { &credits.file } else { &credits.alias };
    format!("{}  {}\n", styled(STRONG, name), styled(QUIET, &facts.join(", ")))
}

/// Each thing laid out, and then the credits of its file.
pub fn in_full(files: &[Listing<Vec<Row>>]) -> String {
    let sections = files.iter().flat_map(|file| file.items.iter().map(laid_out).chain([heading(&file.credits, true)]));
    sections.collect::<Vec<_>>().join("\n")
}

fn laid_out(item: &Description<Vec<Row>>) -> String {
    let written = clean(item.code.as_ref().or(item.usage.as_ref()).map_or("", String::as_str)) + "\n";
    let (first, rest) = written.split_once('\n').unwrap_or_default();
    let die = item.die.as_ref().map(|die| format!(": {}", clean(die))).unwrap_or_default();
    let top = format!("{}{die}\n{}{rest}", styled(STRONG, first), help(&clean(&item.help)));
    let row = |row: &Row| {
        let chance = row.p.map(|chance| if chance > 0.0 { percent(chance, 1) } else { "-".to_owned() });
        let start = [row.key.clone()].into_iter().chain(chance.map(|chance| styled(QUIET, &format!("{chance:>5}"))));
        start.chain(row.cells.iter().map(|cell| clean(cell).into_owned())).collect()
    };
    let mut headings = vec![String::new(); 1 + usize::from(item.rows.first().is_some_and(|row| row.p.is_some()))];
    headings.extend(item.columns.iter().map(|heading| styled(QUIET, heading)));
    let rows = (!item.columns.is_empty()).then_some(headings).into_iter().chain(item.rows.iter().map(row));
    terminal::wrapped(&top, io::stdout()) + &columns(&Vec::from_iter(rows), 2)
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
