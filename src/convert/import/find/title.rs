//! What a table is called, from the lines above it.

use super::header;
use super::keys::{Mark, Opening};
use crate::convert::import::block::{Line, LineKind, ends_sentence, has_word, is_among, tidy, words};
use crate::convert::import::die::Die;
use crate::convert::import::row_text::without_links;

const LONGEST: usize = 80;

/// Which of the lines above a table is its title: a short line close by, or else the last heading.
pub fn position(above: &[Line]) -> Option<usize> {
    let heading = above.iter().rposition(Line::is_heading);
    let is_title = |&(index, line): &(usize, &Line)| {
        let before = index.checked_sub(1).and_then(|before| above.get(before));
        let follows_long_line = before.is_some_and(|before| before.text.len() > 60 && !ends_sentence(&before.text));
        let is_item = |other: &Line| {
            [other.kind, line.kind] == [LineKind::Bullet; 2] && name(&line.text) == line.text
                || !line.after_gap && [other, line].iter().all(|field| field.text.contains(": "))
        };
        let is_among_items = before.into_iter().chain(above.get(index + 1)).any(is_item);
        let is_wrapped = !line.after_gap && follows_long_line || above.get(index + 1).is_some_and(is_continuation);
        // On a page with no blank lines, a short line above a paragraph may be anything.
        let is_set_off = line.after_gap || !above.iter().skip(index + 1).any(is_continuation);
        let is_close = heading.is_none() || index + 1 == above.len() && !line.text.ends_with(':');
        let stands_alone = line.after_gap && index + 1 == above.len() && !ends_sentence(&line.text);
        (header::is_label(&line.text) || stands_alone && line.text.len() <= LONGEST)
            && !line.text.starts_with(['^', '\\', '[', '!', '(', '{', '—'])
            && !line.text.contains("[[")
            && !is_sentence(line)
            && !is_wrapped
            && !is_among_items
            && is_set_off
            && is_close
            && !header::is_generic(&name(&line.text))
    };
    let below_heading = above.iter().enumerate().skip(heading.map_or(0, |heading| heading + 1));
    below_heading.rev().take(6).find(is_title).map(|(index, _)| index).or(heading)
}

fn is_continuation(line: &Line) -> bool {
    line.is_continuation() && Die::parse(&line.text).is_none()
}

/// `On a 6, roll again:` is a sentence, and `On the old road (d6)` is not.
fn is_sentence(line: &Line) -> bool {
    let text = line.text.as_str();
    let opens_with = |list| words(text).next().is_some_and(|word| is_among(word, list));
    let has_clause =
        || text.ends_with(':') || has_word(text, "roll") || name(text).contains(|c: char| c.is_ascii_digit());
    opens_with("roll then use posted published")
        || opens_with("when if on") && has_clause()
        || text.ends_with(':') && (words(text).count() > 5 || text.contains("roll "))
        || line.starts_small() && Die::parse(text).is_none()
}

/// A title without its dice and its "Table 3:".
pub fn name(title: &str) -> String {
    let title = without_links(title);
    let mut kept = String::new();
    let numbered =
        Opening::of(&title).filter(|opening| matches!(opening.mark, Mark::Stop(_)) && !opening.text.is_empty());
    let mut rest = numbered.map_or(title.as_str(), |opening| opening.text);
    while let Some(first) = rest.chars().next() {
        let is_word_start = !kept.ends_with(char::is_alphanumeric);
        let aside = rest.strip_prefix(['(', '[']).and_then(|inside| inside.split_once([')', ']']));
        if let Some((_, after)) = aside.filter(|(inside, _)| header::announces_keys(inside)) {
            rest = after;
        } else if let Some((_, after)) = Die::parse(rest).filter(|_| is_word_start) {
            rest = after;
        } else {
            kept.push(first);
            rest = rest.get(first.len_utf8()..).unwrap_or_default();
        }
    }
    let is_loose = |c: char| c.is_whitespace() || "-–—:.…,*_=#".contains(c);
    let name = without_numbering(kept.trim_matches(is_loose)).trim_start_matches(is_loose);
    // "What went wrong? Roll 1d6"
    let question = name.strip_suffix("Roll").filter(|rest| rest.trim_end().ends_with(['?', '.', ':', '-', '–']));
    tidy(question.unwrap_or(name).trim_end_matches(is_loose))
}

fn without_numbering(title: &str) -> &str {
    let numbered = title.split_at_checked("table".len()).filter(|(word, _)| word.eq_ignore_ascii_case("table"));
    let lettered = numbered.and_then(|(_, rest)| rest.strip_prefix(' ')?.split_once(':'));
    if let Some((_, rest)) = lettered.filter(|(label, rest)| label.len() <= 4 && rest.contains(char::is_alphabetic)) {
        return rest;
    }
    let after_number =
        numbered.map(|(_, rest)| rest.trim_start_matches(|c: char| c.is_ascii_digit() || " .-–".contains(c)));
    let is_marked = |rest: &&str| {
        rest.starts_with([':', '—'])
            || title.strip_suffix(*rest).is_some_and(|before| before.trim().len() > "table".len())
    };
    after_number.filter(is_marked).filter(|rest| rest.contains(char::is_alphabetic)).unwrap_or(title)
}
