//! How a row of several cells reads as one text.

/// `Rope (price: 2)`, or `Storm: The river rises.`
pub fn joined(texts: &[impl std::ops::Deref<Target: AsRef<str>>], headings: &[String]) -> String {
    let heading = |column: usize| headings.get(column).filter(|heading| !heading.is_empty());
    let filled: Vec<(usize, &str)> =
        texts.iter().map(|text| (**text).as_ref()).enumerate().filter(|(_, text)| !text.is_empty()).collect();
    let labelled = |&(column, text): &(usize, &str)| {
        heading(column).map_or_else(|| text.to_owned(), |heading| format!("{heading}: {text}"))
    };
    match filled[..] {
        [] => String::new(),
        [(_, only)] => only.to_owned(),
        [(_, name), (_, sentence)] if sentence.ends_with(['.', '!', '?']) => {
            format!("{name}{} {sentence}", if name.ends_with(['.', '!', '?', ':']) { "" } else { ":" })
        }
        _ if headings.is_empty() => filled.iter().map(labelled).collect::<Vec<_>>().join(", "),
        [(_, name), ref others @ ..] => {
            format!("{name} ({})", others.iter().map(labelled).collect::<Vec<_>>().join("; "))
        }
    }
}
