//! Numbers as they are written in prose.

use crate::number::Number;

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const THOUSANDS: [&str; 6] = ["thousand", "million", "billion", "trillion", "quadrillion", "quintillion"];

/// "8,000".
pub fn commas(number: Number) -> String {
    let mut text = number.to_string();
    let first = usize::from(number.is_negative());
    let units = text.find('.').unwrap_or(text.len());
    (first + 1..units)
        .rev()
        .filter(|place| (units - place).is_multiple_of(3))
        .for_each(|place| text.insert(place, ','));
    text
}

/// "one hundred and five".
pub fn words(whole: i64) -> String {
    let size = whole.unsigned_abs();
    if whole < 0 { format!("minus {}", spelt(size)) } else { spelt(size) }
}

fn spelt(number: u64) -> String {
    let (unit, name) = match number {
        ..20 => return SMALL[number as usize].to_owned(),
        20..100 if number.is_multiple_of(10) => return TENS[number as usize / 10 - 2].to_owned(),
        20..100 => return format!("{}-{}", spelt(number - number % 10), spelt(number % 10)),
        100..1000 => (100, "hundred"),
        _ => (1000_u64.pow(number.ilog(1000)), THOUSANDS[number.ilog(1000) as usize - 1]),
    };
    match number % unit {
        0 => format!("{} {name}", spelt(number / unit)),
        rest => format!("{} {name}{} {}", spelt(number / unit), if rest < 100 { " and" } else { "" }, spelt(rest)),
    }
}

/// "3rd".
pub fn ordinal(whole: i64) -> String {
    let ending = match (whole.unsigned_abs() % 100 / 10, whole.unsigned_abs() % 10) {
        (1, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        _ => "rd",
    };
    format!("{whole}{ending}")
}

/// "+2".
pub fn signed(number: Number) -> String {
    format!("{}{number}", if number.is_negative() { "" } else { "+" })
}

/// "2 rubies", or "an opal". Words that count themselves already, as "3 coins" and "the crown" do, are not changed.
pub fn counted(words: &str, count: usize) -> String {
    let (first, rest) = words.split_once(' ').unwrap_or_default();
    let is_any = |articles: &[&str]| articles.iter().any(|article| article.eq_ignore_ascii_case(first));
    let has_article = is_any(&["a", "an"]);
    let counts_itself = is_any(&["the", "some"])
        || first.starts_with(|digit: char| digit.is_ascii_digit()) && !first.ends_with(char::is_alphabetic);
    let many = super::plural(if has_article { rest } else { words });
    let is_plural = many == words && words.split(" of ").next().is_some_and(|head| head.ends_with('s'));
    match count {
        1 if has_article || counts_itself || is_plural => words.to_owned(),
        1 => format!("{} {words}", if super::takes_an(words) == Some(true) { "an" } else { "a" }),
        _ if counts_itself => format!("{count} × {words}"),
        _ => format!("{count} {many}"),
    }
}
