//! Articles, plurals and capitals.

mod article;
mod head_noun;
mod initialism;
mod plural;

pub use article::takes_an;
pub use plural::plural;

/// With its first letter a capital.
pub fn sentence(text: &str) -> String {
    let Some((start, first)) = text.char_indices().find(|(_, letter)| letter.is_alphanumeric()) else {
        return text.to_owned();
    };
    format!("{}{}{}", &text[..start], first.to_uppercase(), &text[start + first.len_utf8()..])
}

/// With every word but the small ones starting in a capital.
pub fn title(text: &str) -> String {
    const SMALL: [&str; 12] = ["a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "the", "to"];
    let word = |(index, word): (usize, &str)| {
        if index > 0 && SMALL.contains(&word.trim_end()) { word.to_owned() } else { sentence(word) }
    };
    text.split_inclusive(char::is_whitespace).enumerate().map(word).collect()
}
