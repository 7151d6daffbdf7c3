//! The plural of a noun or a phrase.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::head_noun::through_head_noun;
use super::initialism::is_initialism;

/// What `plurals.txt` makes of a whole word, and of the end of one. Every end of an entry has one, if only a blank.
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
            let word = form.trim_start_matches('-');
            word.char_indices().for_each(|(start, _)| _ = forms.entry(&word[start..]).or_default());
            let known = forms.entry(word).or_default();
            let place = if form.starts_with('-') { &mut known.ending } else { &mut known.whole };
            place.get_or_insert(many.trim_start_matches('-'));
        }
    }
    forms
});

/// "Wolves", "potions of healing", "swords +1". What is already plural stays as it is.
pub fn plural(phrase: &str) -> String {
    super::reworded(phrase, write_plural)
}

pub fn write_plural(phrase: &str, out: &mut String) {
    let is_one_word = phrase.bytes().all(|letter| letter.is_ascii_lowercase());
    let has_capitals = !is_one_word && phrase.bytes().any(|letter| letter.is_ascii_uppercase());
    let lower = if has_capitals { Cow::Owned(phrase.to_ascii_lowercase()) } else { Cow::Borrowed(phrase) };
    let is_one_word = is_one_word || lower.bytes().all(|letter| letter.is_ascii_lowercase());
    let head = if is_one_word { &lower } else { through_head_noun(&lower) };
    if head.is_empty() {
        return out.push_str(phrase);
    }
    let (one, many) = change_for(head).unwrap_or(("", "s"));
    // The letters that both forms share keep their capitals.
    let shared = one.bytes().zip(many.bytes()).take_while(|(a, b)| a == b).count();
    let (kept, added) = (head.len() - one.len() + shared, &many[shared..]);
    out.push_str(&phrase[..kept]);
    if has_capitals && ends_in_capitals(&phrase[..head.len()]) {
        out.push_str(&added.to_ascii_uppercase())
    } else {
        out.push_str(added)
    }
    out.push_str(&phrase[head.len()..]);
}

/// The longest end of `words` that has a plural of its own, and that plural.
fn change_for(words: &str) -> Option<(&str, &'static str)> {
    let ends =
        words.char_indices().rev().map_while(|(start, _)| Some((words.split_at(start), FORMS.get(&words[start..])?)));
    let change = ends.filter_map(|((before, end), forms)| {
        let whole = forms.whole.filter(|_| !before.ends_with(char::is_alphabetic));
        Some((end, whole.or(forms.ending)?))
    });
    change.last()
}

/// "WOLF" does, and "NPC" and "D6" do not.
fn ends_in_capitals(words: &str) -> bool {
    let last = words.rsplit(|mark: char| !mark.is_alphabetic()).next().unwrap_or_default();
    last.len() > 1 && !last.contains(char::is_lowercase) && !is_initialism(last)
}
