//! Words the mistakes in which something sound is written in the wrong place.

use super::keyword::{Keyword, Position, first_word};
use crate::diagnostic::Diagnostic;
use crate::source::{Source, Span};

/// The error for `dice` among the parameters of `table`, or with none those of a procedure.
/// `head` is the place of the table's name and parentheses, where those hold nothing else.
pub fn dice_as_parameter(table: Option<&str>, dice: &str, head: Option<Span>) -> Diagnostic {
    match table.map(|table| format!("{table}: {dice}")) {
        Some(sound) => Diagnostic::new("A table's dice go after a colon, not in parentheses.")
            .help(format!("Write `{sound}`."))
            .fix(head, sound),
        None => Diagnostic::new(format!("`{dice}` reads as dice, so it cannot be a parameter's name."))
            .help(format!("Give it a name, as in `(roll = {dice})`.")),
    }
}

/// The error for what is `inside` square brackets, if that is a statement.
pub fn statement_in_brackets(source: &Source, place: Span) -> Option<Diagnostic> {
    let inside = source.words(place);
    let inside = inside.trim();
    let has_keyword = Keyword::leading(inside).is_some_and(|keyword| keyword.position() == Position::Statement)
        && inside[first_word(inside).len()..].starts_with(' ');
    let assigns = inside
        .split_once('=')
        .is_some_and(|(place, value)| !place.contains(['(', '<', '>', '!', '"']) && !value.starts_with('='));
    let is_statement =
        (has_keyword && inside.starts_with(char::is_lowercase)) || (assigns && !inside.contains(" where "));
    (is_statement && !inside.contains(['|', '{', '\n'])).then(|| {
        Diagnostic::new("Square brackets roll on a table, and this is code.")
            .help(format!("Use curly ones: `{{{inside}}}`."))
            .fix(source.bracketed(place), format!("{{{inside}}}"))
    })
}

/// The error for a line inside an effect that says how it stacks or how long it lasts.
pub fn effect_line(line: &str) -> Option<Diagnostic> {
    let word = first_word(line).to_ascii_lowercase();
    let rest = line[word.len()..].trim_matches([' ', '\t', ':', '=']);
    let or = |example| if rest.is_empty() { example } else { rest };
    if matches!(&*word, "stacks" | "stack") {
        let help = format!("Put it after the name: `effect NAME stacks {}`.", or("each"));
        return Some(Diagnostic::new("`stacks` goes on an effect's first line.").help(help));
    }
    matches!(&*word, "lasts" | "last" | "duration" | "for").then_some(())?;
    (!rest.contains(" in ")).then(|| {
        let time = or("3 rounds").trim_start_matches("for ");
        Diagnostic::new("How long an effect lasts is said where it is applied.")
            .help(format!("Take this line out, and write `apply NAME to target for {time}`."))
    })
}
