//! Articles, plurals and capitals.

mod article;
pub mod figures;
mod head_noun;
mod initialism;
mod plural;

use ecow::EcoString;

pub use article::takes_an;
pub use plural::plural;

/// With its first letter a capital.
pub fn sentence(text: &str) -> EcoString {
    let Some((start, first)) = text.char_indices().find(|(_, letter)| letter.is_alphanumeric()) else {
        return text.into();
    };
    let mut words = EcoString::with_capacity(text.len());
    words.push_str(&text[..start]);
    first.to_uppercase().for_each(|capital| words.push(capital));
    words.push_str(&text[start + first.len_utf8()..]);
    words
}

/// With every word but the small ones starting in a capital.
pub fn title(text: &str) -> EcoString {
    const SMALL: [&str; 12] = ["a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "the", "to"];
    let word = |(index, word): (usize, &str)| {
        if index > 0 && SMALL.contains(&word.trim_end()) { word.into() } else { sentence(word) }
    };
    text.split_inclusive(char::is_whitespace).enumerate().map(word).collect()
}

pub fn upper(text: &str) -> EcoString {
    text.to_uppercase().into()
}

pub fn lower(text: &str) -> EcoString {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        text.into()
    } else {
        text.to_lowercase().into()
    }
}
