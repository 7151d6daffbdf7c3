//! Where a table's last row ends, since no next key marks that. The rows above show what to expect.

use super::header;
use super::keys::{Mark, Opening, follows};
use super::numbered::Numbered;
use crate::convert::import::block::{Line, LineKind, ends_sentence, has_word};

/// The lines at the start of `after` that are still part of the last row. `bodies` are those of the other rows.
pub fn of<'a>(after: &'a [Line], chain: &[&Numbered], bodies: &[&[Line]]) -> &'a [Line] {
    let (Some(first), Some(last)) = (chain.first(), chain.last()) else { return &[] };
    let paragraphs = |body: &&[Line]| body.iter().filter(|line| line.after_gap).count();
    let mut paragraphs_left = bodies.iter().map(paragraphs).min().unwrap_or_default();
    let fewest_lines = bodies.iter().map(|body| body.len()).min().unwrap_or_default();
    let is_regular = last.opening.mark == Mark::Alone && bodies.iter().all(|body| body.len() == fewest_lines);
    let has_bodies = bodies.iter().any(|body| !body.is_empty());
    let endings = chain.iter().zip(bodies).map(|(row, body)| body.last().unwrap_or(row.line));
    let rows_are_sentences = endings.filter(|line| ends_sentence(&line.text)).count() * 2 > bodies.len();
    let overflow = overflow(chain, bodies);
    let mut count = sub_list(after, last, bodies);
    for (index, line) in after.iter().enumerate().skip(count) {
        let above = index.checked_sub(1).and_then(|above| after.get(above));
        let so_far = above.map_or(last.opening.text, |above| &above.text);
        let opens_table = |line: &Line| {
            line.indent <= last.line.indent
                && Opening::of(&line.text)
                    .is_some_and(|next| next.from() <= 2 && !next.text.starts_with(char::is_lowercase))
        };
        let is_next_title =
            after.get(index + 1).is_some_and(opens_table) && !line.starts_small() || header::names_the_roll(&line.text);
        let is_under = line.indent >= last.line.indent + Line::INDENT
            || line.kind == LineKind::Bullet && last.line.kind == LineKind::Plain && !line.after_gap;
        let is_at_margin = |next: &Line| next.is_continuation() && next.indent <= last.line.indent;
        let opens_paragraph = line.kind == LineKind::Plain
            && line.text.starts_with(char::is_uppercase)
            && line.indent > above.unwrap_or(last.line).indent
            && after.get(index + 1).is_some_and(is_at_margin);
        let belongs =
            if line.is_heading() || line.block_id().is_some() || opens_paragraph && last.opening.mark != Mark::Alone {
                false
            } else if so_far.is_empty() || first.line.is_heading() {
                true
            } else if is_regular {
                index < fewest_lines || line.is_continuation() && !is_next_title
            } else if is_under {
                true
            } else if is_next_title || opens_table(line) {
                false
            } else if line.after_gap {
                paragraphs_left.checked_sub(1).inspect(|left| paragraphs_left = *left).is_some()
            } else if line.starts_small() || rows_are_sentences && !ends_sentence(so_far) {
                true
            } else if let Some(overflow) = overflow {
                // Letters differ in width.
                let is_full = with_next_word(above.unwrap_or(last.line), line) * 10 >= overflow * 9;
                is_full && !(ends_sentence(so_far) && header::is_label(&line.text))
            } else {
                index < fewest_lines || has_bodies && ends_sentence(&line.text)
            };
        if !belongs {
            break;
        }
        count = index + 1;
    }
    after.get(..count).unwrap_or_default()
}

/// How many lines make a sub-list that has lost its indent. The row leads into it, or other rows have one too.
fn sub_list(after: &[Line], last: &Numbered, bodies: &[&[Line]]) -> usize {
    let counts_from_one = |line: &Line| !line.is_heading() && Opening::of(&line.text).is_some_and(|it| it.from() == 1);
    let Some(first) = after.first().filter(|line| counts_from_one(line)) else { return 0 };
    let text = last.opening.text;
    let ends_with_dice = text.rsplit_once('(').is_some_and(|(_, aside)| header::names_the_roll(aside));
    let is_usual = bodies.iter().filter_map(|body| body.first()).any(counts_from_one);
    if !text.ends_with(':') && (first.after_gap || !(ends_with_dice || has_word(text, "roll") || is_usual)) {
        return 0;
    }
    let keys = || after.iter().map_while(|line| Some(Opening::of(&line.text)?.key));
    1 + keys().zip(keys().skip(1)).take_while(|(key, next)| follows(key, next)).count()
}

/// The least that did not fit on a line, unless the lines under each key look like a part of the row's design.
fn overflow(chain: &[&Numbered], bodies: &[&[Line]]) -> Option<usize> {
    let pairs = chain.iter().zip(bodies).flat_map(|(row, body)| std::iter::once(row.line).chain(*body).zip(*body));
    let breaks = pairs.filter(|(_, next)| !next.after_gap && next.kind == LineKind::Plain);
    let is_wrapped = breaks.clone().any(|(_, next)| next.starts_small()) || bodies.iter().any(|body| body.is_empty());
    breaks.map(|(line, next)| with_next_word(line, next)).min().filter(|_| is_wrapped)
}

fn with_next_word(line: &Line, next: &Line) -> usize {
    line.text.chars().count() + 1 + next.text.chars().take_while(|c| !c.is_whitespace()).count()
}
