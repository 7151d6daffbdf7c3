//! Where the cursor is, judged from a line that is not yet whole enough to parse.

use crate::program::definition::Callable;
use crate::program::{Item, Space};
use crate::session::game::Game;

pub const KEYWORDS: [&str; 39] = [
    "and", "apply", "by", "deck", "effect", "else", "end", "every", "expect", "for", "from", "hidden", "if", "in",
    "let", "modifies", "no", "not", "or", "pass", "proc", "refuse", "remove", "return", "say", "says", "stacks",
    "stat", "table", "then", "to", "unique", "untimed", "use", "var", "when", "where", "while", "yes",
];

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// What comes before the word that `typed` ends with, and that word.
pub fn last_word(typed: &str) -> (&str, &str) {
    typed.split_at(typed.trim_end_matches(is_in_word).len())
}

/// The end of `typed`, if it is in a place where a table's name may have spaces: after a `[` or at the start of the
/// line, and after any count.
pub fn last_phrase(typed: &str) -> &str {
    let phrase = typed.rsplit(['[', '\n']).next().unwrap_or_default().trim_start();
    let counted = [" x unique ", " unique ", " x "].iter().find_map(|word| phrase.split_once(word));
    counted.filter(|(count, _)| !count.contains(' ')).map_or(phrase, |(_, name)| name.trim_start())
}

/// What comes before the innermost `(` that is still open, and the argument being typed in it.
pub fn open_call(typed: &str) -> Option<(&str, &str)> {
    let (mut open, mut in_text) = (Vec::new(), false);
    for (index, character) in typed.char_indices() {
        match (character, open.last_mut()) {
            ('"', _) => in_text = !in_text,
            _ if in_text => {}
            ('(', _) => open.push((index, index)),
            (',', Some((_, comma))) => *comma = index,
            (')', _) => drop(open.pop()),
            _ => {}
        }
    }
    open.pop().map(|(bracket, comma)| (typed[..bracket].trim_end(), typed[comma + 1..].trim_start()))
}

/// The table or procedure whose name `typed` ends with.
pub fn callable<'g>(typed: &str, game: &'g mut Game) -> Option<&'g Callable> {
    let mut look_up = |name: &str| match game.program.look_up(Space::Value, name, |_| true) {
        Ok(Some(Item::Callable(id))) => Some(id),
        _ => None,
    };
    let id = look_up(last_phrase(typed)).or_else(|| look_up(last_word(typed).1))?;
    game.program.callables.get(id)
}
