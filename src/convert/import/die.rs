//! Which die a table is rolled on. The keys decide, and what the page says must agree with them.

use crate::convert::import::table::{Doubt, Row};
use crate::dice::{self, shows_nought_for_top};
use crate::source::{FileId, Source};
use crate::syntax;
use crate::syntax::ast::{Node, NodeKind};
use crate::syntax::key::Band;

pub const USUAL_SIDES: [i64; 9] = [3, 4, 6, 8, 10, 12, 20, 30, 100];

/// Dice that a page mentions.
#[derive(Clone, Debug)]
pub struct Die {
    pub written: String,
    pub totals: Band,
    /// The page adds something that it names, as in `2d6 + skill`.
    has_modifier: bool,
}

impl Die {
    /// Reads the dice at the start of `text`, and gives what follows them.
    pub fn parse(text: &str) -> Option<(Die, &str)> {
        let (mut die, mut rest) = term(text)?;
        while let Some(after) = rest.trim_start().strip_prefix(['+', '-', '−']).map(str::trim_start) {
            let adds = rest.trim_start().starts_with('+');
            let (written, totals, after) = match (term(after), number(after)) {
                (Some((more, after)), _) if adds => (more.written, more.totals, after),
                (None, Some((amount, after))) if rest.starts_with(['+', '-', '−']) || adds => {
                    (amount.to_string(), Band::only(if adds { amount } else { -amount }), after)
                }
                _ => {
                    die.has_modifier = adds;
                    break;
                }
            };
            die.written += &format!(" {} {written}", if adds { '+' } else { '-' });
            die.totals =
                Band { from: die.totals.from.checked_add(totals.from)?, to: die.totals.to.checked_add(totals.to)? };
            rest = after;
        }
        Some((die, rest))
    }

    /// Whether it is one die with a face for each of `count` rows.
    pub fn is_one_each_of(&self, count: usize) -> bool {
        self.totals == Band { from: 1, to: count as i64 } || (self.written == "d66" && count == 36)
    }

    pub fn each_total(&self) -> impl Iterator<Item = i64> {
        let digits =
            [dice::Die::Digits(2), dice::Die::Digits(3)].into_iter().find(|die| die.to_string() == self.written);
        (self.totals.from..=self.totals.to).filter(move |&total| digits.is_none_or(|die| die.has_face(total)))
    }
}

fn number(text: &str) -> Option<(i64, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok().filter(|_| digits.len() <= 7)?, rest))
}

fn term(text: &str) -> Option<(Die, &str)> {
    let (count, rest) = number(text).unwrap_or((1, text));
    let rest = rest.strip_prefix(['d', 'D'])?;
    let (sides, rest) = rest.strip_prefix('%').map(|rest| (100, rest)).or_else(|| number(rest))?;
    let sides = if sides == 0 { 100 } else { sides };
    let written = if count == 1 { format!("d{sides}") } else { format!("{count}d{sides}") };
    let from = if matches!((count, sides), (1, 66 | 666)) { sides / 6 } else { count };
    let die = Die { written, totals: Band { from, to: count * sides }, has_modifier: false };
    // `d6Result` is a header whose cells ran together.
    let mut next = rest.chars();
    let ends = next.next().is_none_or(|next_one| {
        !next_one.is_alphanumeric() || next_one.is_uppercase() && next.next().is_some_and(char::is_lowercase)
    });
    (count > 0 && ends).then_some((die, rest))
}

/// Every mention of dice in `text`.
pub fn mentioned(text: &str) -> Vec<Die> {
    let (mut dice, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        rest = match Die::parse(rest) {
            Some((die, after)) => {
                dice.push(die);
                after
            }
            None => rest.trim_start_matches(char::is_alphanumeric),
        };
    }
    dice
}

/// A header that is wholly a roll of the language's, and more than a sum of dice: `2d20kh1`, `4dF`, `d6!`.
pub fn beyond_sums(header: &str) -> Option<String> {
    const LONGEST: usize = 60;
    if header.len() > LONGEST || Die::parse(header).is_some_and(|(_, rest)| rest.is_empty()) {
        return None;
    }
    let written = header.replace('×', "*").replace('−', "-");
    let script = syntax::parse_script(&Source::new(FileId::COMMAND, "header", written.clone()));
    let ([roll], []) = (&script.statements[..], &script.mistakes[..]) else { return None };
    let is_dice = |node: &Node| matches!(node.kind, NodeKind::Dice(_));
    let is_other = |node: &Node| !is_dice(node) && !matches!(node.kind, NodeKind::Number(_) | NodeKind::Arithmetic(..));
    (roll.contains(&is_dice) && !roll.contains(&is_other) && !header.contains(['#', '/'])).then_some(written)
}

/// The dice that a page mentions near a table, from the most telling place to the least.
#[derive(Default)]
pub struct Hints {
    pub header: Vec<Die>,
    pub title: Vec<Die>,
    pub prose: Vec<Die>,
    /// Those of the prose that stand in a line about rolling or about the table.
    pub told: Vec<Die>,
}

/// The die for these rows, or the likeliest one and why it is in doubt.
pub fn choose(rows: &[Row], hints: &Hints) -> (String, Option<Doubt>) {
    let bands = || rows.iter().flat_map(|row| &row.key);
    let ends = || bands().flat_map(|band| [band.lower_end(), band.upper_end()]).flatten();
    let written = Band { from: ends().min().unwrap_or(1), to: ends().max().unwrap_or(1) };
    let covered = extent(rows).unwrap_or(Band::only(1));
    let is_open = covered != written;
    let covers = |die: &&Die| covered.from <= die.totals.from && die.totals.to <= covered.to;
    let fits = |die: &&Die| die.totals == covered || (is_open || die.has_modifier || covered.from < 1) && covers(die);
    let sure = |die: &str| (die.to_owned(), None);
    let unsure = |die: String, cause: String, fix: String| {
        (die, Some(Doubt { cause, fix, at: rows.first().and_then(|row| row.at) }))
    };

    if let Some(die) = digit_dice(rows) {
        return sure(&die);
    }
    // Of several dice in a sentence, the one that reaches the most rows is meant.
    let reach = |die: &&Die| written.to.min(die.totals.to) - written.from.max(die.totals.from);
    let places = [&hints.header, &hints.title, &hints.prose];
    if let Some(die) = places.into_iter().find_map(|dice| dice.iter().filter(fits).max_by_key(reach)) {
        return sure(&die.written);
    }
    let plain = from_keys(covered);
    let is_usual = plain.is_some() && (covered.from != 1 || USUAL_SIDES.contains(&covered.to));
    // A d7 under "roll 1d6" more likely has a row for a modifier, and 3 to 12 under "2d6" has lost a row.
    let is_rare = if covered.from == 1 { !is_usual } else { covered.from > 2 && plain.as_deref() != Some("3d6") };
    let is_near = |die: &&Die| {
        is_rare && die.totals.from.abs_diff(covered.from).saturating_add(die.totals.to.abs_diff(covered.to)) == 1
    };
    let titled = hints.title.first().filter(|die| !is_usual && die.totals.from == covered.from);
    let stated = hints.header.first().or(titled).or(hints.told.iter().find(is_near));
    match (stated, plain) {
        (_, Some(plain)) if is_from_nought(covered) => sure(&plain),
        // Rows are missing at one end, which loading reports as a gap.
        (Some(die), _) if !covers(&die) && (!is_usual || die.totals.from != covered.from) && reach(&die) > 0 => {
            sure(&die.written)
        }
        (Some(die), Some(plain)) => {
            let cause = format!("the page says {}, but its rows are numbered {written}", die.written);
            let fix = format!("Say which is right, with `--die {plain}` or `--die {}`.", die.written.replace(' ', ""));
            unsure(plain, cause, fix)
        }
        (Some(die), None) => sure(&die.written),
        (None, Some(plain)) => sure(&plain),
        (None, None) => match (covered.from, written.to) {
            (2 | i64::MIN, 10..=12) if is_open && written.from >= 2 => sure("2d6"),
            (3, 16..=18) if is_open => sure("3d6"),
            _ => {
                let guess =
                    format!("d{}", USUAL_SIDES.into_iter().find(|&sides| sides >= written.to).unwrap_or(written.to));
                let beyond = if is_open { " and beyond" } else { "" };
                let cause = format!("its rows are numbered {written}{beyond}, and nothing says which dice to roll");
                let fix = format!(
                    "Name the dice, as in `--die {guess}`, or use `--die none` if these numbers are not rolls."
                );
                unsure(guess, cause, fix)
            }
        },
    }
}

/// 0 to 9 or 00 to 99, as some dice are printed. The language reads that 0 as the top face.
fn is_from_nought(covered: Band) -> bool {
    covered.from == 0 && shows_nought_for_top(covered.to.saturating_add(1))
}

fn from_keys(covered: Band) -> Option<String> {
    let Band { from, to } = covered;
    covered.lower_end().and(covered.upper_end())?;
    match from {
        0 if is_from_nought(covered) => Some(format!("d{}", to + 1)),
        1 => Some(dice::Die::Sides(to).to_string()),
        2..=5 if to % from == 0 && to / from > 3 && USUAL_SIDES.contains(&(to / from)) => {
            Some(format!("{from}d{}", to / from))
        }
        _ => None,
    }
}

/// From the lowest end of any key to the highest.
fn extent(rows: &[Row]) -> Option<Band> {
    let bands = rows.iter().flat_map(|row| &row.key).copied();
    bands.reduce(|all, band| Band { from: all.from.min(band.from), to: all.to.max(band.to) })
}

/// Dice read as digits: 11 to 66, or 11 to 46 for a d4 and a d6.
pub fn digit_dice(rows: &[Row]) -> Option<String> {
    let (mut bands, written) = (rows.iter().flat_map(|row| &row.key), extent(rows)?);
    let fits =
        |total: i64, place: i64| written.to < place || (1..=written.to / place % 10).contains(&(total / place % 10));
    let within = |total| [1, 10, 100].into_iter().all(|place| fits(total, place));
    if !matches!((written.from, written.to), (11, 22..=88) | (111, 666))
        || !bands.all(|band| within(band.from) && within(band.to))
    {
        return None;
    }
    Some(match written.to {
        66 | 666 => format!("d{}", written.to),
        top => format!("d{} * 10 + d{}", top / 10, top % 10),
    })
}
