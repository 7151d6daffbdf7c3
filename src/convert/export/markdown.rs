//! Markdown, with GitHub's pipe tables.

use super::anchor;
use super::formatted::Formatted;
use super::table::{Document, Piece, Table};
use crate::formatting::{Line, LineKind, Run};

pub fn write(document: &Document) -> String {
    let title = document.credits.title.iter().map(|title| format!("# {}\n", escaped(title)));
    let credits = document.credit_lines().into_iter().map(|line| paragraph(&line));
    title.chain(document.tables.iter().map(table)).chain(credits).collect::<Vec<_>>().join("\n")
}

fn table(table: &Table) -> String {
    let mut text = format!("## {}\n\n", escaped(&table.name));
    text.extend(table.preamble().iter().map(|words| paragraph(words) + "\n"));
    if let Some(words) = table.text() {
        return text + &blocks(words);
    }
    let headings = table.headings();
    let mut line = |cells: Vec<String>| text += &format!("| {} |\n", cells.join(" | "));
    line(std::iter::once(&table.die).chain(&headings).map(|heading| escaped(heading)).collect());
    line(vec!["---".to_owned(); headings.len() + 1]);
    for row in &table.rows {
        let cells = row.cells.iter().map(|phrase| cell(phrase));
        line(std::iter::once(row.written_key()).chain(cells).collect());
    }
    text
}

/// A `text` block, whose lines stay lines, under its own heading.
fn blocks(phrase: &[Piece]) -> String {
    let (mut phrase, mut text) = (Formatted::of(phrase), String::new());
    for line in &mut phrase.lines {
        if let LineKind::Heading { level } = &mut line.kind {
            *level = (*level + 1).min(6);
        }
    }
    let mut last = None;
    for line in &phrase.lines {
        if line.runs.is_empty() {
            last = None;
            continue;
        }
        match (last.replace(line.kind), line.kind) {
            _ if text.is_empty() => {}
            (Some(LineKind::Item { .. }), LineKind::Item { .. }) => {}
            (Some(LineKind::Plain), LineKind::Plain) => text.insert_str(text.len() - 1, "<br>"),
            _ => text.push('\n'),
        }
        text += &block(&phrase.text, line, &|run| pieces(&phrase, run));
    }
    text
}

/// A cell holds only one line, so a heading there is bold, and an item keeps its dash as text.
fn cell(phrase: &[Piece]) -> String {
    let phrase = Formatted::of(phrase);
    let line = |line: &Line| {
        let words = inline(&phrase.text, line, &|run| pieces(&phrase, run));
        match line.kind {
            LineKind::Plain => words,
            LineKind::Heading { .. } => format!("**{words}**"),
            LineKind::Item { depth } => format!("{}- {words}", "&emsp;".repeat(depth)),
        }
    };
    phrase.lines.iter().map(line).collect::<Vec<_>>().join("<br>")
}

fn pieces(phrase: &Formatted, run: &Run) -> String {
    let mut text = String::new();
    for piece in phrase.pieces(run) {
        match piece {
            Piece::Blank(name) if run.is_italic => text += &escaped(&name),
            Piece::Blank(name) => text += &format!("*{}*", escaped(&name)),
            Piece::Link(name) => add_markup(&mut text, &format!("[{}](#{})", escaped(&name), anchor(&name))),
            _ => text += &escaped(&piece.in_words()),
        }
    }
    text
}

fn add_markup(text: &mut String, markup: &str) {
    // `![...](...)` would be a picture.
    if markup.starts_with('[') && text.ends_with('!') {
        text.insert(text.len() - 1, '\\');
    }
    text.push_str(markup);
}

/// The body of a line of `text`: its markers as they stand, and between them what `words` makes of each run.
fn inline(text: &str, line: &Line, words: &dyn Fn(&Run) -> String) -> String {
    let (mut written, mut done) = (String::new(), line.body.start);
    for run in &line.runs {
        add_markup(&mut written, &text[done..run.range.start]);
        written += &words(run);
        done = run.range.end;
    }
    written + &text[done..line.body.end]
}

/// The same, as a whole line of a document.
pub fn block(text: &str, line: &Line, words: &dyn Fn(&Run) -> String) -> String {
    let words = unlisted(inline(text, line, words).trim().to_owned());
    match line.kind {
        LineKind::Plain => words,
        LineKind::Heading { level } => format!("{} {words}", "#".repeat(level)),
        LineKind::Item { depth } => format!("{}- {words}", "  ".repeat(depth)),
    }
}

pub fn paragraph(words: &str) -> String {
    unlisted(escaped(words))
}

/// A line that cannot be taken for the start of a list or a rule.
fn unlisted(mut text: String) -> String {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if matches!((digits, text.as_bytes().get(digits)), (0, Some(b'-' | b'+' | b'=')) | (1.., Some(b'.' | b')'))) {
        text.insert(digits, '\\');
    }
    text + "\n"
}

pub fn escaped(words: &str) -> String {
    let mut text = String::with_capacity(words.len());
    for character in words.chars() {
        match character {
            '\n' => text.push_str("<br>"),
            // Older dialects take no backslash before these.
            '<' => text.push_str("&lt;"),
            '>' => text.push_str("&gt;"),
            '&' => text.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '{' | '}' | '|' | '~' | '#' | '$' => text.extend(['\\', character]),
            _ => text.push(character),
        }
    }
    text
}
