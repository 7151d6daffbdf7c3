//! The plural of a noun or a phrase.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::head_noun::through_head_noun;
use super::initialism::is_initialism;

/// No entry in `plurals.txt` is longer.
const LONGEST: usize = 13;

/// What `plurals.txt` makes of a whole word, and of the end of one.
#[derive(Default)]
struct Forms {
    whole: Option<&'static str>,
    ending: Option<&'static str>,
}

static FORMS: LazyLock<HashMap<&str, Forms>> = LazyLock::new(|| {
    let mut forms = HashMap::<_, Forms>::default();
    let lines = include_str!("plurals.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    for entry in lines.flat_map(|line| line.split(", ")) {
        let (one, many) = entry.split_once(' ').unwrap_or((entry, entry));
        // A plural is its own plural.
        for form in [one, many] {
            let known = forms.entry(form.trim_start_matches('-')).or_default();
            let place = if form.starts_with('-') { &mut known.ending } else { &mut known.whole };
            place.get_or_insert(many.trim_start_matches('-'));
        }
    }
    forms
});

/// "Wolves", "potions of healing", "swords +1". What is already plural stays as it is.
pub fn plural(phrase: &str) -> String {
    let has_capitals = phrase.bytes().any(|letter| letter.is_ascii_uppercase());
    let lower = if has_capitals { Cow::Owned(phrase.to_ascii_lowercase()) } else { Cow::Borrowed(phrase) };
    let is_one_word = lower.bytes().all(|letter| letter.is_ascii_lowercase());
    let head = if is_one_word { &lower } else { through_head_noun(&lower) };
    if head.is_empty() {
        return phrase.to_owned();
    }
    let (one, many) = change_for(head).unwrap_or(("", "s"));
    // The letters that both forms share keep their capitals.
    let shared = one.bytes().zip(many.bytes()).take_while(|(a, b)| a == b).count();
    let (kept, added) = (head.len() - one.len() + shared, &many[shared..]);
    let mut plural = [&phrase[..kept], added, &phrase[head.len()..]].concat();
    if has_capitals && ends_in_capitals(&phrase[..head.len()]) {
        plural[kept..kept + added.len()].make_ascii_uppercase();
    }
    plural
}

/// The longest end of `words` that has a plural of its own, and that plural.
fn change_for(words: &str) -> Option<(&str, &'static str)> {
    (words.len().saturating_sub(LONGEST)..words.len()).find_map(|start| {
        let (before, end) = words.split_at_checked(start)?;
        let forms = FORMS.get(end)?;
        let whole = forms.whole.filter(|_| !before.ends_with(char::is_alphabetic));
        Some((end, whole.or(forms.ending)?))
    })
}

/// "WOLF" does, and "NPC" and "D6" do not.
fn ends_in_capitals(words: &str) -> bool {
    let last = words.rsplit(|mark: char| !mark.is_alphabetic()).next().unwrap_or_default();
    last.len() > 1 && !last.contains(char::is_lowercase) && !is_initialism(last)
}
