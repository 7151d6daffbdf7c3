//! Numbered tables among lines of text.

use super::chain;
use super::draft::{Draft, NEARBY, Piece};
use super::keys::{Mark, Opening, is_range, is_stated, joins, whole};
use super::numbered::{self, Numbered};
use super::{crowded, header, tail};
use crate::convert::import::block::{Line, LineKind, ends_sentence};
use crate::convert::import::die::{self, Die};
use crate::convert::import::table::{Doubt, Row};
use crate::syntax::key::Band;

pub fn find(lines: &[Line], pieces: &mut Vec<Piece>) {
    let numbered = numbered::among(lines);
    let mut candidates = numbered.as_slice();
    let (mut done, splits_words) = (0, splits_words(lines));
    while let Some((first, others)) = candidates.split_first() {
        let chain = chain::rows(candidates);
        let last = chain.last().unwrap_or(&first);
        let above = lines.get(done..first.index).unwrap_or_default();
        let Some((mut draft, end)) = draft(lines, above, &chain, splits_words) else {
            // A sub-list of a false start may still be a table, but its fellow rows are not.
            let skipped = chain.iter().skip(1).zip(others).take_while(|(row, next)| row.index == next.index).count();
            candidates = others.get(skipped..).unwrap_or_default();
            continue;
        };
        let header_lines = take_header(above, &mut draft);
        pieces.extend(above.iter().take(above.len() - header_lines).cloned().map(Piece::Prose));
        pieces.push(Piece::Table(draft));
        done = end.max(last.index + 1);
        candidates = candidates.get(candidates.partition_point(|next| next.index < done)..).unwrap_or_default();
    }
    pieces.extend(lines.iter().skip(done).cloned().map(Piece::Prose));
}

/// The table that `chain` makes, if it is one, and the index of the line after it.
fn draft(lines: &[Line], above: &[Line], chain: &[&Numbered], splits_words: bool) -> Option<(Draft, usize)> {
    let (first, last) = (chain.first()?, chain.last().filter(|_| chain.len() > 1)?);
    let dice: Vec<Die> = above.iter().rev().take(NEARBY).flat_map(|line| die::mentioned(&line.text)).collect();
    let between = |(row, next): (&&Numbered, &&Numbered)| lines.get(row.index + 1..next.index).unwrap_or_default();
    let mut bodies: Vec<&[Line]> = chain.iter().zip(chain.iter().skip(1)).map(between).collect();
    let tail = tail::of(lines.get(last.index + 1..)?, chain, &bodies);
    bodies.push(tail);

    let mut draft = Draft::default();
    let has_cell_per_line = first.opening.mark == Mark::Alone && is_cell_per_line(above, &bodies);
    for (row, body) in chain.iter().zip(&bodies) {
        // A heading or a repeated header between two rows belongs to neither.
        let is_aside = |line: &&Line| {
            line.is_heading() && !first.line.is_heading() || above.last().is_some_and(|header| header.text == line.text)
        };
        let (asides, body): (Vec<&Line>, Vec<&Line>) = body.iter().partition(is_aside);
        draft.asides.extend(asides.into_iter().map(|line| line.text.clone()));
        let cells = if has_cell_per_line {
            body.iter().map(|line| line.text.clone()).collect()
        } else {
            vec![joined(row, &body, splits_words)]
        };
        draft.rows.push(Row::new(row.opening.key.clone(), cells, row.line.at));
    }
    let end = last.index + 1 + tail.len();
    let is_close = |line: &&Line| !line.after_gap && !line.is_heading() && line.block_id().is_none();
    let could_be_cut =
        !ends_sentence(&tail.last().unwrap_or(last.line).text) && bodies.iter().any(|body| !body.is_empty());
    if let Some(next) = lines.get(end).filter(is_close).filter(|_| could_be_cut) {
        draft.notes.push(format!("`{}` stands right under the last row, and was not taken as part of it.", next.text));
    }
    if chain.iter().all(|row| row.opening.key == [Band::only(1)]) {
        draft.rows.iter_mut().zip(1..).for_each(|(row, number)| row.key = vec![Band::only(number)]);
    }
    if let Some(rows) = crowded::unpack(&draft.rows, first.opening.mark, &dice) {
        draft.rows = rows;
        draft.notes.push("Several rows stood on each line, and were put in order.".to_owned());
    } else if crowded::is_tangled(&draft.rows) {
        let cause = "its lines seem to hold several rows each, but their numbers do not join up".to_owned();
        let fix =
            "Put each row on a line of its own. If it is right as it stands, name its dice with `--die`.".to_owned();
        draft.doubt = Some(Doubt { cause, fix, at: first.line.at });
    }
    if draft.rows.first().map(|row| &row.key) > draft.rows.last().map(|row| &row.key) && last.opening.from() != 0 {
        draft.rows.reverse();
    }
    is_table(&draft.rows, chain, &bodies, &dice, lines).then_some((draft, end))
}

fn is_table(rows: &[Row], chain: &[&Numbered], bodies: &[&[Line]], dice: &[Die], lines: &[Line]) -> bool {
    let (Some(first), Some(last)) = (chain.first(), chain.last()) else { return false };
    let joins = joins(rows.iter().map(|row| row.key.as_slice()));
    let mostly_runs_on = joins * 2 >= rows.len() - 1;
    let is_stated = is_stated(rows, dice);
    if rows.iter().all(|row| row.cells.iter().all(String::is_empty)) {
        return false;
    }
    if first.line.is_heading() {
        // The numbered chapters of a document hold tables of their own.
        let holds_lists =
            bodies.iter().copied().flatten().any(|line| Opening::of(&line.text).is_some_and(|inner| inner.from() == 1));
        return mostly_runs_on
            && (is_stated || matches!(first.opening.from(), 1 | 11) && rows.len() > 2 && !holds_lists);
    }
    if chain.iter().all(|row| row.opening.could_be_prose) && !is_stated {
        // `1 rope`, `2 torches` and `A mule` are three rows of a list.
        let is_plain_row = |line: &Line| !line.after_gap && line.text.starts_with(char::is_uppercase);
        let counts_things = chain.iter().all(|row| row.opening.text.starts_with(char::is_lowercase));
        let has_plain_rows = bodies.iter().copied().flatten().chain(lines.get(last.index + 1)).any(is_plain_row);
        return mostly_runs_on && !(counts_things && has_plain_rows) && (rows.len() > 3 || first.opening.from() == 1);
    }
    let is_compact = bodies.iter().all(|body| body.len() <= usize::from(first.opening.mark == Mark::Alone));
    let starts_low = first.opening.from() <= 3 || rows.iter().any(|row| is_range(&row.key));
    mostly_runs_on && (rows.len() > 2 || starts_low || is_stated)
        || is_stated && starts_low
        || is_compact && starts_low && rows.is_sorted_by_key(|row| &row.key)
}

/// A table copied from a page with each cell on a line, rather than one whose rows wrap.
fn is_cell_per_line(above: &[Line], bodies: &[&[Line]]) -> bool {
    let width = bodies.first().map_or(0, |body| body.len());
    let has_header = above.iter().rev().nth(width).is_some_and(|line| header::names_the_roll(&line.text));
    let wraps = bodies.iter().copied().flatten().any(Line::starts_small);
    width > 1 && bodies.iter().all(|body| body.len() == width) && (has_header || !wraps)
}

/// Text taken from a PDF may have `at -` and `tack`. That is no dash, if the page has none in mid-line.
fn splits_words(lines: &[Line]) -> bool {
    let is_split = |(line, next): &(&Line, &Line)| line.text.ends_with(" -") && next.starts_small();
    lines.iter().zip(lines.iter().skip(1)).filter(is_split).nth(1).is_some()
        && !lines.iter().any(|line| line.text.contains(" - "))
}

fn joined(row: &Numbered, body: &[&Line], splits_words: bool) -> String {
    let mut text = row.opening.text.to_owned();
    for line in body {
        let is_item =
            line.kind == LineKind::Bullet || Opening::of(&line.text).is_some_and(|opening| !opening.could_be_prose);
        let is_broken_word = text.strip_suffix('-').is_some_and(|stem| stem.ends_with(char::is_alphabetic));
        if line.after_gap || is_item {
            text.push('\n');
        } else if let Some(stem) = text.strip_suffix(" -").filter(|_| splits_words && line.starts_small()) {
            text.truncate(stem.len());
        } else if !is_broken_word {
            text.push(' ');
        }
        text.push_str(&line.text);
    }
    text
}

/// Moves the header from the end of `above` into `draft`, and says how many lines it had.
fn take_header(above: &[Line], draft: &mut Draft) -> usize {
    let width = draft.rows.first().map_or(0, |row| row.cells.len());
    let last_lines = above.len().checked_sub(width + 1).and_then(|start| above.get(start..)).unwrap_or_default();
    if let [roll, names @ ..] = last_lines
        && last_lines.iter().all(|line| !line.is_heading() && header::is_label(&line.text))
        && header::names_the_roll(&roll.text)
    {
        draft.key_header.clone_from(&roll.text);
        draft.columns = names.iter().map(|line| line.text.clone()).collect();
        return last_lines.len();
    }
    let Some(line) =
        above.last().filter(|line| !line.is_heading() && !ends_sentence(&line.text) || line.text.contains('\t'))
    else {
        return 0;
    };
    let after_roll = || {
        let parts = line.text.split_at_checked(line.text.find(" Roll ")? + " Roll".len());
        parts.filter(|(roll, _)| header::names_the_roll(roll))
    };
    let after_die = || Die::parse(&line.text).and_then(|(_, rest)| Some((line.text.strip_suffix(rest)?, rest)));
    let parted =
        line.text.split_once('\t').or_else(after_roll).or_else(after_die).or_else(|| line.text.split_once(' '));
    let (roll, name) = parted.unwrap_or((&line.text, ""));
    // The header comes again over each of a page's columns.
    let repeat = name.split_once(roll).filter(|(once, rest)| rest.trim_start().starts_with(once.trim()));
    let name = repeat.map_or(name, |(once, _)| once);
    let is_header = header::names_the_roll(roll) || whole(roll).is_none() && line.text.contains('\t');
    // `Roll a d6 for the weather:` is a sentence.
    if !is_header || !header::is_label(name) || !die::mentioned(name).is_empty() || width != 1 {
        return 0;
    }
    draft.key_header = roll.to_owned();
    draft.columns = vec![name.trim().to_owned()];
    1
}
