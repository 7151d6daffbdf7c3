//! "A" or "an", by the sound that a word starts with.

use super::initialism::is_initialism;

/// Whether the next word in `text` takes "an". `None` if there is no word yet.
pub fn takes_an(text: &str) -> Option<bool> {
    const FURTHEST: usize = 64;
    // Most words are settled by their first letter or two.
    match text.trim_ascii_start().as_bytes() {
        [b'a' | b'i', ..] => return Some(true),
        [b'b' | b'c' | b'd' | b'g' | b'j' | b'k' | b'p' | b'q' | b't' | b'v' | b'w' | b'z', ..]
        | [b'f' | b'l' | b'm' | b'n' | b'r' | b's', b'a' | b'e' | b'i' | b'o' | b'u', ..] => return Some(false),
        _ => {}
    }
    let near = &text[..text.floor_char_boundary(FURTHEST)];
    let Some(start) = near.find(char::is_alphanumeric) else { return (near.len() < text.len()).then_some(false) };
    let (before, rest) = near.split_at(start);
    let first = rest.chars().next()?;
    let word = rest.split(|letter: char| !letter.is_alphabetic()).next()?;
    Some(match first {
        '0'..='9' => !before.ends_with(['+', '-', '−']) && number_takes_an(rest),
        _ if !first.is_ascii() => first.to_lowercase().any(|first| "àáâäåæèéêëìíîïòóôöøœùúûü".contains(first)),
        _ if word.len() == 1 || is_initialism(word) => "AEFHILMNORSX".contains(first.to_ascii_uppercase()),
        _ => word_takes_an(word),
    })
}

/// Eight and eighty, and eleven or eighteen of ones, thousands or millions.
fn number_takes_an(number: &str) -> bool {
    let digits = number.bytes().take_while(u8::is_ascii_digit).count();
    number.starts_with('8') || digits % 3 == 2 && (number.starts_with("11") || number.starts_with("18"))
}

fn word_takes_an(word: &str) -> bool {
    let is = |words: &[&str]| words.iter().any(|other| word.eq_ignore_ascii_case(other));
    let starts = |starts: &[&str]| {
        starts.iter().any(|start| word.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start)))
    };
    match word.as_bytes()[0].to_ascii_lowercase() {
        b'a' | b'i' => true,
        b'e' => !starts(&["eu", "ew"]),
        b'o' => !is(&["one", "ones", "once", "oneness", "onetime", "ouija"]),
        b'h' if is(&["herb", "herbs", "homage", "hors"]) => true,
        b'h' => starts(&["heir", "honest", "honor", "honour", "hour"]) && !starts(&["houri"]),
        b'y' => starts(&["ygg", "yl", "yp", "yt", "yv"]),
        // A "u" sounds as in "use" before one consonant and a vowel, unless it starts "un-" or "up-".
        b'u' if starts(&["unanimi", "unanimo", "unary", "unidir", "upas", "ukr", "utri"]) => false,
        b'u' if starts(&["unid", "unig", "unill", "unim", "unin", "unir", "uniss"]) => true,
        b'u' if starts(&["uni"]) => false,
        b'u' if starts(&["un", "up", "uber", "udon", "umami", "uruk", "urumi", "uzi"]) => true,
        b'u' => !word.as_bytes().get(2).is_some_and(|third| b"aeiou".contains(&third.to_ascii_lowercase())),
        _ => false,
    }
}
