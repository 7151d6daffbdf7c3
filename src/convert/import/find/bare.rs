//! Lists with no numbers, in the lines that are left once the numbered tables are out.

use super::draft::{Draft, NEARBY, Piece};
use super::keys::is_stated;
use super::{crowded, header};
use crate::convert::import::block::{Line, LineKind, ends_sentence};
use crate::convert::import::die;
use crate::convert::import::table::Row;

/// Lines that are longer than this on average, each on its own, are paragraphs.
const PROSE_LENGTH: usize = 140;
/// A shorter line did not end for want of room.
const NARROWEST_PAGE: usize = 30;

/// `is_alone` says that the file has no other table, so that these lines must be what was meant.
pub fn find(lines: Vec<Line>, is_alone: bool, pieces: &mut Vec<Piece>) {
    let (mut marked, mut start, mut longest_plain) = (Vec::new(), 0, 0);
    for run in lines.chunk_by(is_one_run) {
        let above = lines.get(start.max(NEARBY) - NEARBY..start).unwrap_or_default();
        start += run.len();
        marked_list(run, above, is_alone, &mut marked);
        let could_be_row = |line: &&Line| line.kind == LineKind::Plain && !line.starts_small();
        longest_plain = longest_plain.max(run.iter().filter(could_be_row).count());
    }
    let rows_marked: usize =
        marked.iter().map(|piece| if let Piece::Table(draft) = piece { draft.rows.len() } else { 0 }).sum();
    if !is_alone || rows_marked > 0 && rows_marked * 2 >= longest_plain {
        return pieces.append(&mut marked);
    }
    let starts_section = |line: &Line| line.is_heading() || line.after_gap && line.text.ends_with(':');
    for section in lines.chunk_by(|_, next| !starts_section(next)) {
        plain_list(section, pieces);
    }
}

/// Whether two lines are of one paragraph, or of one list of bullets.
fn is_one_run(last: &Line, next: &Line) -> bool {
    match (last.kind, next.kind) {
        (LineKind::Heading, _) | (_, LineKind::Heading) => false,
        (LineKind::Bullet, LineKind::Bullet) => true,
        (LineKind::Bullet, LineKind::Plain) => {
            next.block_id().is_none() && (next.indent > last.indent || wraps_onto(last, next))
        }
        (LineKind::Plain, LineKind::Bullet) => last.indent > next.indent || last.is_continuation(),
        (LineKind::Plain, LineKind::Plain) => !next.after_gap,
    }
}

/// Whether a line at the margin is the rest of the bullet above it, and not a title or a paragraph.
fn wraps_onto(bullet: &Line, next: &Line) -> bool {
    let could_overflow = bullet.text.len() >= NARROWEST_PAGE && bullet.text.len() + 10 >= next.text.len();
    !next.after_gap && (next.starts_small() || could_overflow && !next.text.ends_with(':'))
}

/// A list that shows itself: by its bullets, by a die that matches its length, or by numbers along one line.
fn marked_list(run: &[Line], above: &[Line], is_alone: bool, pieces: &mut Vec<Piece>) {
    let Some((first, others)) = run.split_first() else { return };
    let dice_in = |lines: &[Line]| lines.iter().flat_map(|line| die::mentioned(&line.text)).collect::<Vec<_>>();
    let is_counted = |lines: &[Line], count| count > 2 && dice_in(lines).iter().any(|die| die.is_one_each_of(count));
    if first.kind == LineKind::Bullet {
        let rows = items(run, first.indent);
        let is_titled = above.last().is_some_and(Line::is_heading) && rows.len() > 2;
        let has_die = is_counted(above, rows.len());
        if rows.len() > 1 && (is_alone || is_titled || has_die) {
            return pieces.push(Piece::Table(Draft { rows, is_incidental: !has_die, ..Draft::default() }));
        }
    } else if is_counted(std::slice::from_ref(first), others.len()) {
        pieces.push(Piece::Prose(first.clone()));
        return pieces.push(Piece::Table(list(others)));
    } else if is_counted(above, run.len()) {
        return pieces.push(Piece::Table(list(run)));
    }
    for line in run {
        let is_meant = |(before, rows): &(&str, Vec<Row>)| {
            is_alone || before.is_empty() || is_stated(rows, &die::mentioned(before))
        };
        match crowded::one_line(line).filter(is_meant) {
            Some((before, rows)) => {
                pieces.extend((!before.is_empty()).then(|| Piece::Prose(Line::paragraph(before.to_owned(), line.at))));
                pieces.push(Piece::Table(Draft { rows, ..Draft::default() }));
            }
            None => pieces.push(Piece::Prose(line.clone())),
        }
    }
}

/// A row for each bullet, with whatever stands under it.
fn items(run: &[Line], indent: usize) -> Vec<Row> {
    let is_within = |_: &Line, next: &Line| next.kind != LineKind::Bullet || next.indent >= indent + Line::INDENT;
    let row = |item: &[Line]| {
        let parts = item.iter().flat_map(|line| [if line.kind == LineKind::Bullet { "\n" } else { " " }, &line.text]);
        Row::new(Vec::new(), vec![parts.collect()], item.first().and_then(|line| line.at))
    };
    run.chunk_by(is_within).map(row).collect()
}

fn list(lines: &[Line]) -> Draft {
    let rows = lines.iter().map(|line| Row::new(Vec::new(), vec![line.text.clone()], line.at)).collect();
    Draft { rows, ..Draft::default() }
}

/// A row for each line, less a title and paragraphs around them.
fn plain_list(section: &[Line], pieces: &mut Vec<Piece>) {
    let (above, rows, below) = without_prose(section);
    pieces.extend(above.iter().cloned().map(Piece::Prose));
    let length: usize = rows.iter().map(|line| line.text.len()).sum();
    let are_paragraphs = rows.iter().all(|line| line.after_gap) && length > rows.len() * PROSE_LENGTH;
    match rows {
        [line] if !ends_sentence(&line.text) && line.text.matches([',', ';']).count() > 1 => {
            let parts =
                line.text.split(if line.text.contains(';') { ';' } else { ',' }).filter(|part| !part.trim().is_empty());
            let parts: Vec<_> = parts.map(|part| Line::paragraph(part.to_owned(), line.at)).collect();
            pieces.push(Piece::Table(list(&parts)));
        }
        [_, _, ..] if !are_paragraphs => {
            let is_guess = |line: &&Line| !line.is_heading() && !line.text.ends_with(':');
            let note = |line: &Line| format!("`{}` stands apart from the rows, and is not one of them.", line.text);
            let notes = above.iter().chain(below).filter(is_guess).map(note).collect();
            pieces.push(Piece::Table(Draft { notes, ..list(rows) }));
        }
        _ => pieces.extend(rows.iter().cloned().map(Piece::Prose)),
    }
    pieces.extend(below.iter().cloned().map(Piece::Prose));
}

/// The lines above a plain list, its rows, and the lines below.
fn without_prose(section: &[Line]) -> (&[Line], &[Line], &[Line]) {
    let paragraphs: Vec<&[Line]> = section.chunk_by(|last, next| !next.after_gap && !last.is_heading()).collect();
    let longest = paragraphs.iter().copied().max_by_key(|paragraph| paragraph.len()).unwrap_or_default();
    let rows_are_sentences = longest.iter().filter(|line| ends_sentence(&line.text)).count() * 2 > longest.len();
    let is_unlike_rows = |line: &Line| {
        line.text.ends_with(':') || !rows_are_sentences && ends_sentence(&line.text) && line.text.len() > 20
    };
    let is_prose = |paragraph: &[Line]| paragraph.len() < longest.len() && paragraph.last().is_some_and(is_unlike_rows);
    let is_title = |index: usize, paragraph: &[Line]| match paragraph {
        [line] => line.is_heading() || index == 0 && longest.len() > 2,
        _ => false,
    };
    let opening = paragraphs.iter().zip(0..).take_while(|(lines, index)| is_title(*index, lines) || is_prose(lines));
    let start: usize = opening.map(|(lines, _)| lines.len()).sum();
    let has_header = section.get(start).is_some_and(|line| line.text.ends_with(':') || header::is_usual(&line.text));
    // With no blank line to part them, a colon may still end the words that lead into the rows.
    let mut colons = section.iter().skip(start).enumerate().filter(|(_, line)| line.text.ends_with(':'));
    let lead_in = match (colons.next(), colons.next()) {
        (Some((index, _)), None) if index < NEARBY && index * 2 + 2 < section.len() - start => index + 1,
        _ => usize::from(has_header),
    };
    let closing = paragraphs.iter().rev().take_while(|paragraph| paragraph.len() == 1 && is_prose(paragraph)).count();
    let (above, rest) = section.split_at_checked(start + lead_in).unwrap_or((section, &[]));
    let (rows, below) = rest.split_at(rest.len().saturating_sub(closing));
    (above, rows, below)
}
