//! Chat commands for Roll20's TableExport script, version 0.2.4.

use super::formatted::Formatted;
use super::table::{Document, Losses, Piece, Table};
use super::{WORD_JOINER, defused};
use crate::dice::{Dice, Explosion, Modifier, Test};
use crate::program::joining;

const BY_HAND: &str = "Roll20 rolls nothing inside a result, so dice and other tables are named for the GM to roll";
const NO_MODIFIERS: &str = "Roll20 has only fixed weights, so rows that cannot come up as things stand are left out";
const NO_DECKS: &str = "Roll20's tables do not remember what was drawn, so a deck can repeat itself";

pub fn write(document: &Document, losses: &mut Losses) -> String {
    // The script takes a name as it stands, and `/roll 1t[name]` must be able to hold it.
    let (mut text, names) = (String::new(), document.simple_names());
    for (table, name) in document.tables.iter().zip(&names) {
        note_losses(table, losses);
        let rows = table.rows.iter().filter(|row| row.weight() > 0).map(|row| {
            let cells: Vec<String> = row.cells.iter().map(|cell| Formatted::of(cell).unstyled(in_words)).collect();
            (joining::joined(&cells, &table.columns), row.weight())
        });
        text += &commands(name, "show", rows);
    }
    // A table has no description, so the credits are a table too, hidden from the players.
    let credits = document.credit_lines();
    if let Some(first) = names.first().filter(|_| !credits.is_empty()) {
        text += &commands(&format!("{first}_credits"), "hide", credits.into_iter().map(|line| (line, 1)));
    }
    text
}

/// Dice that Roll20 would read otherwise, or not at all, are written as the GM must type them.
fn in_words(piece: &Piece) -> String {
    let Piece::Roll { formula, words, .. } = piece else { return piece.in_words() };
    let (ours, mut theirs) = (formula.to_string(), formula.to_string());
    for dice in formula.terms() {
        let plain = Dice { modifiers: Vec::new(), ..dice.clone() };
        let written = match dice.modifiers[..] {
            [Modifier::Count(succeeds)] => format!("{plain}{}", target(succeeds)),
            [Modifier::Net(succeeds, fails)] => format!("{plain}{}f{}", target(succeeds), target(fails)),
            [Modifier::Explode(Explosion::Once, None)] => format!("{plain} (exploding once)"),
            _ => continue,
        };
        theirs = theirs.replacen(&dice.to_string(), &written, 1);
    }
    if theirs == ours { words.clone() } else { theirs }
}

/// There, `>` and `<` take in the number itself.
fn target(test: Test) -> String {
    match test.passing().into_inner() {
        (i64::MIN, most) => format!("<{most}"),
        (least, i64::MAX) => format!(">{least}"),
        (only, _) => format!("={only}"),
    }
}

fn note_losses(table: &Table, losses: &mut Losses) {
    let found = [
        (BY_HAND, table.pieces().any(|piece| matches!(piece, Piece::Roll { .. } | Piece::Link(_)))),
        (NO_MODIFIERS, table.rows.iter().any(|row| row.weight() == 0)),
        (NO_DECKS, table.is_deck),
    ];
    losses.add_found(&table.name, &found);
}

fn commands(name: &str, visibility: &str, items: impl Iterator<Item = (String, u64)>) -> String {
    let items = items.map(|(words, weight)| format!("!import-table-item --{name} --{} --{weight} --\n", item(&words)));
    std::iter::once(format!("!import-table --{name} --{visibility}\n")).chain(items).collect()
}

/// Text that the chat leaves alone, both as it is pasted and when it is rolled.
fn item(words: &str) -> String {
    let line = words.split_whitespace().collect::<Vec<_>>().join(" ");
    let starts_markup = |last, next: char| match last {
        '@' | '%' | '?' | '&' | '^' | '{' if next == '{' => true,
        '[' => next == '[',
        ']' => next == '(',
        '<' | '#' | '&' => next != ' ',
        _ => false,
    };
    let mut line = defused(&line, starts_markup);
    if line.starts_with(['/', '!', '`']) {
        line.insert(0, WORD_JOINER);
    }
    let line = line.replace('[', "<%%91%%>").replace(']', "<%%93%%>");
    line.replace(" --", "[TABLEEXPORT:ESCAPE]").replace("--", "<%%-%%>")
}
