//! Writes plain table data in other formats, a file for each. Users' text stays text in all of them.

pub mod csv;
mod formatted;
pub mod foundry;
pub mod html;
pub mod markdown;
pub mod page;
pub mod plain;
pub mod roll20;
pub mod table;

/// Invisible, and enough to keep a tabletop from reading two marks as one of its commands.
const WORD_JOINER: char = '\u{2060}';

/// `text` with a word joiner wherever `parts` says that two neighbours must be kept apart.
fn defused(text: &str, parts: impl Fn(char, char) -> bool) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if safe.chars().next_back().is_some_and(|last| parts(last, character)) {
            safe.push(WORD_JOINER);
        }
        // JSON would otherwise carry a control character through, escaped.
        safe.push(if character.is_control() && !character.is_ascii_whitespace() { '\u{fffd}' } else { character });
    }
    safe
}

/// What a link to a heading calls it, by the rule that GitHub and most blogs follow.
pub fn anchor(name: &str) -> String {
    let kept = name.chars().filter(|&mark| mark.is_alphanumeric() || matches!(mark, ' ' | '-' | '_'));
    kept.flat_map(char::to_lowercase).map(|mark| if mark == ' ' { '-' } else { mark }).collect()
}
