//! Articles, plurals and capitals.

mod article;
pub mod figures;
mod head_noun;
mod initialism;
mod plural;

pub use article::takes_an;
pub use plural::{plural, write_plural};

/// Adds other words for `text` to `out`.
pub type Reword = fn(text: &str, out: &mut String);

pub fn reworded(text: &str, reword: Reword) -> String {
    let mut words = String::with_capacity(text.len() + 4);
    reword(text, &mut words);
    words
}

/// With its first letter a capital.
pub fn sentence(text: &str, out: &mut String) {
    let start = text.find(char::is_alphanumeric).unwrap_or(text.len());
    let (length, mut rest) = (out.len(), text[start..].chars());
    match rest.next() {
        Some(first) if !first.is_ascii() => {
            out.push_str(&text[..start]);
            out.extend(first.to_uppercase());
            out.push_str(rest.as_str());
        }
        _ => {
            out.push_str(text);
            out.get_mut(length + start..=length + start).into_iter().for_each(str::make_ascii_uppercase);
        }
    }
}

/// With every word but the small ones starting in a capital.
pub fn title(text: &str, out: &mut String) {
    const SMALL: [&str; 12] = ["a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "the", "to"];
    for (index, word) in text.split_inclusive(char::is_whitespace).enumerate() {
        if index > 0 && SMALL.contains(&word.trim_end()) { out.push_str(word) } else { sentence(word, out) }
    }
}

pub fn upper(text: &str, out: &mut String) {
    out.push_str(&text.to_uppercase());
}

pub fn lower(text: &str, out: &mut String) {
    out.push_str(&text.to_lowercase());
}
