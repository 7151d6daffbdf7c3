//! Keys as other people write them, and whether they run on from each other.

use crate::convert::import::die::Die;
use crate::convert::import::table::Row;
use crate::syntax::key::{Band, DASHES, Key};

/// No key is longer, so longer text is turned down unread.
pub const LONGEST: usize = 64;

/// What stands between a key and its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Space,
    Tab,
    Dash,
    Stop(char),
    /// The text is on the next line.
    Alone,
    /// `1Goblins`, as some browsers copy a table.
    Nothing,
}

/// The start of a line that may be a row.
#[derive(Clone, Debug)]
pub struct Opening<'a> {
    pub key: Vec<Band>,
    pub mark: Mark,
    pub text: &'a str,
    /// A lone number and one space, which is also how `40 feet` starts.
    pub could_be_prose: bool,
}

impl<'a> Opening<'a> {
    pub fn of(line: &'a str) -> Option<Opening<'a>> {
        let line = line.trim_start();
        if !line.starts_with(|c: char| c.is_ascii_digit() || DASHES.contains(&c) || "([#<>≤≥".contains(c)) {
            return None;
        }

        let parsed = || Key::parse(line).map(|(key, rest)| (key.bands().collect::<Vec<_>>(), rest));
        if let Some(key) = whole(line) {
            return Some(Opening { key, mark: Mark::Alone, text: "", could_be_prose: false });
        }
        // `3- Rats` is a number and a dash, though `3-` alone is "3 or less".
        let Some((key, rest)) = parsed().or_else(|| glued(line)) else { return Opening::first_word(line) };
        if key.iter().any(|band| band.from > band.to)
            && let Some(opening) = Opening::before_dash(line)
        {
            return Some(opening);
        }
        Some(Opening::after(key, line.get(..line.len() - rest.len())?, rest))
    }

    /// Where the first word is a key in a spelling that the language lacks.
    pub fn first_word(line: &'a str) -> Option<Opening<'a>> {
        let (word, rest) = line.split_at(line.find(char::is_whitespace)?);
        Some(Opening::after(whole(word)?, word, rest))
    }

    /// `3 - 10 gold`, read as the number 3 and a dash.
    pub fn before_dash(line: &'a str) -> Option<Opening<'a>> {
        let (number, rest) = line.split_once(' ')?;
        let text = rest.strip_prefix(DASHES)?.trim_start();
        Some(Opening { key: whole(number)?, mark: Mark::Dash, text, could_be_prose: false })
    }

    fn after(key: Vec<Band>, written: &str, rest: &'a str) -> Opening<'a> {
        let text = rest.trim_start();
        let separator = text.strip_prefix(['-', '–', '—', '=', ':', '|', '→']);
        let separated = separator.filter(|after| !after.starts_with(|c: char| c.is_ascii_digit()));
        let mark = match written.trim_end().chars().last() {
            Some(stop @ ('.' | ')' | ':' | ']')) => Mark::Stop(stop),
            _ if separated.is_some() => Mark::Dash,
            _ if rest.starts_with('\t') || rest.starts_with(" \t") => Mark::Tab,
            _ if rest.len() == text.len() && !written.ends_with(' ') => Mark::Nothing,
            _ => Mark::Space,
        };
        let is_number = written.bytes().all(|byte| byte.is_ascii_digit()) && !written.starts_with('0');
        let could_be_prose = mark == Mark::Space && is_number && !rest.starts_with("  ");
        Opening { key, mark, text: separated.unwrap_or(text).trim(), could_be_prose }
    }

    pub fn from(&self) -> i64 {
        start(&self.key)
    }
}

/// `1Goblins`, `2-5Orcs` and `3-Rats`, but not `1D6` or `10-foot pole`.
fn glued(line: &str) -> Option<(Vec<Band>, &str)> {
    let start = line.find(|c: char| !c.is_ascii_digit() && !DASHES.contains(&c))?;
    let written = line.get(..start)?.trim_end_matches(DASHES);
    let mut letters = line.get(start..)?.chars();
    let (first, second) = (letters.next()?, letters.next().unwrap_or(' '));
    let starts_text = first.is_uppercase() && !second.is_ascii_digit() || first == ' ' && written.len() < start;
    Some((whole(written).filter(|_| starts_text)?, line.get(written.len()..)?))
}

/// The key that a cell wholly is.
pub fn whole(cell: &str) -> Option<Vec<Band>> {
    let exact = |text: &str| {
        let (key, rest) = Key::parse(text)?;
        let bands: Vec<_> = key.bands().collect();
        (rest.trim().is_empty() && bands.iter().all(|band| band.from <= band.to)).then_some(bands)
    };
    if cell.len() > LONGEST || !cell.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    exact(cell).or_else(|| exact(&respelt(cell)?))
}

/// Other spellings of a key, in the language's own.
fn respelt(cell: &str) -> Option<String> {
    const SPELLINGS: [(&str, &str); 11] = [
        ("--", "-"),
        ("..", "-"),
        ("through", "-"),
        ("thru", "-"),
        (" and ", " or "),
        ("or up", "or more"),
        (" +", "+"),
        ("<=", "≤"),
        (">=", "≥"),
        ("up to", "≤"),
        ("%", ""),
    ];
    let bare = cell.trim_matches(['(', ')', '[', ']', '#', '*', '\'', '=', '"', ' ']).to_lowercase();
    let bare = bare.strip_suffix(".0").unwrap_or(&bare).replace(['‐', '‑', '‒', '―', '~'], "-").replace('\n', " ");
    let text = SPELLINGS.iter().fold(bare, |text, (theirs, ours)| text.replace(theirs, ours));
    // `11-20+`
    if let Some((from, _)) =
        text.strip_suffix('+').and_then(|range| range.split_once(DASHES)).filter(|(from, _)| !from.is_empty())
    {
        return Some(format!("{}+", from.trim()));
    }
    let number = |digits: &str| digits.trim().parse::<i32>().ok().map(i64::from);
    if let Some(most) = text.strip_prefix('≤').or_else(|| text.strip_suffix(DASHES)).and_then(number) {
        return Some(format!("{most} or less"));
    }
    Some(match text.split_at_checked(text.chars().next()?.len_utf8())? {
        ("<", bound) => format!("{} or less", number(bound)? - 1),
        (">", bound) => format!("{}+", number(bound)? + 1),
        ("≥", bound) => format!("{}+", number(bound)?),
        _ => match text.split_once(" or ").filter(|(_, other)| number(other).is_some()) {
            Some((one, other)) => format!("{one}, {other}"),
            None => range_from_date(&text).unwrap_or(text),
        },
    })
}

/// A spreadsheet turns `3-5` into `3-May` or `5-Mar`, by country. Either way the smaller number came first.
fn range_from_date(text: &str) -> Option<String> {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let month = |name| MONTHS.iter().position(|month| *month == name).map(|index| index + 1);
    let (left, right) = text.split_once('-')?;
    let (month, day) = month(left).zip(right.parse().ok()).or_else(|| month(right).zip(left.parse().ok()))?;
    Some(format!("{}-{}", month.min(day), month.max(day)))
}

/// A dash in a key column: this row never comes up.
pub fn is_never(cell: &str) -> bool {
    !cell.is_empty() && (cell.chars().all(|c| DASHES.contains(&c)) || cell.eq_ignore_ascii_case("n/a"))
}

/// Whether `next` starts where `last` ends: 7 after 6, 21 after 16 on a d66, 0 after 9 on a d10.
pub fn follows(last: &[Band], next: &[Band]) -> bool {
    let Some(&Band { from, .. }) = next.first() else { return false };
    last.iter().any(|&Band { to, .. }| {
        let rolls_over =
            |step| (2..=8).contains(&(to % 10)) && to > 10 && to / step * step + step + (step - 1) / 9 == from;
        to.checked_add(1) == Some(from)
            || (to == 9 && from == 0)
            || to < 1000 && (rolls_over(10) || to % 100 == 66 && rolls_over(100))
    })
}

/// How many of the keys follow the one before.
pub fn joins<'a>(keys: impl IntoIterator<Item = &'a [Band]> + Clone) -> usize {
    keys.clone().into_iter().zip(keys.into_iter().skip(1)).filter(|(last, next)| follows(last, next)).count()
}

/// The first number of a key, or 0 if it has none.
pub fn start(key: &[Band]) -> i64 {
    key.first().map_or(0, |band| band.from)
}

pub fn end(key: &[Band]) -> i64 {
    key.last().map_or(0, |band| band.to)
}

/// Whether the last of `rows` ends on the highest total of one of `dice`.
pub fn is_stated(rows: &[Row], dice: &[Die]) -> bool {
    rows.last().is_some_and(|last| dice.iter().any(|die| die.totals.to == end(&last.key)))
}

pub fn is_seamless(rows: &[Row]) -> bool {
    joins(rows.iter().map(|row| row.key.as_slice())) + 1 == rows.len()
}

pub fn is_range(key: &[Band]) -> bool {
    key.iter().any(|band| band.from != band.to)
}
