//! When two names are the same, and which name a misspelling meant.

use std::collections::{HashMap, HashSet};

/// The form in which names are compared: lower case, with `_` between words and no apostrophes.
pub fn fold(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return name.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(name.len());
    let mut between_words = false;
    for character in name.chars() {
        match character {
            '_' | '-' | '–' | '—' | '−' | ' ' | '\t' => between_words = !folded.is_empty(),
            '\'' | '‘' | '’' | '?' | ',' => {}
            _ => {
                if std::mem::take(&mut between_words) {
                    folded.push('_');
                }
                folded.extend(character.to_lowercase());
            }
        }
    }
    folded
}

/// Whether a name in code can have this mark.
pub fn is_in_word(mark: char) -> bool {
    mark.is_alphanumeric() || mark == '_'
}

/// "Goblin 3" as its kind and its number.
pub fn numbered(name: &str) -> (&str, Option<u64>) {
    let parts = name.rsplit_once(' ').filter(|(_, digits)| digits.bytes().all(|byte| byte.is_ascii_digit()));
    parts.and_then(|(kind, digits)| Some((kind, Some(digits.parse().ok()?)))).unwrap_or((name, None))
}

/// The candidate that `wrong` is most likely a slip for, if any is close.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 80;
    let wrong = fold(wrong);
    let length = wrong.chars().count();
    if length > LONGEST_COMPARED {
        return None;
    }
    let distance = |candidate: &str| {
        let candidate = fold(candidate);
        let allowed = (length + 1).max(candidate.chars().count()) / 3;
        let is_a_word_of_it = length > 2 && candidate.split('_').any(|word| word == wrong);
        let is_its_start = length > 3 && candidate.starts_with(&wrong);
        let edits = (candidate.chars().count().abs_diff(length) <= allowed)
            .then(|| strsim::osa_distance(&wrong, &candidate))
            .filter(|&edits| edits <= allowed);
        edits.or((is_a_word_of_it || is_its_start).then_some(length))
    };
    let scored = candidates.into_iter().filter_map(|candidate| Some((distance(candidate)?, candidate)));
    scored.min().map(|(_, candidate)| candidate)
}

/// "Did you mean ...?", where a candidate is close.
pub fn did_you_mean<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(wrong, candidates).map(suggestion)
}

pub fn suggestion(meant: &str) -> String {
    format!("Did you mean `{meant}`?")
}

/// Numbers each name that is the same as an earlier one: `Gem`, `Gem 2`.
#[derive(Default)]
pub struct UniqueNames {
    taken: HashSet<String>,
    /// The last number given to each name that came up twice.
    counts: HashMap<String, usize>,
}

impl UniqueNames {
    pub fn unique(&mut self, name: String) -> String {
        let mut numbered = name.clone();
        while !self.taken.insert(fold(&numbered)) {
            let count = self.counts.entry(fold(&name)).or_insert(1);
            *count += 1;
            numbered = format!("{name} {count}");
        }
        numbered
    }
}

/// FNV-1a. Seeds and links are made with it, so it must never change.
pub fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
