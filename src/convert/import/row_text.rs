//! From a row's words to `.tbl` row text: prose is escaped, and rolls and links become the language's own.

use std::collections::HashMap;

use super::block::{has_word, is_among, squash, words};
use super::die::Die;
use crate::limits;
use crate::name::fold;
use crate::syntax::is_faulty_dice;
use crate::syntax::key::DASHES;

/// Longer than any link or roll, so that an unclosed bracket costs little.
const LONGEST_MARK: usize = 400;

/// What a `[` opens.
enum Mark<'a> {
    Link {
        label: &'a str,
        target: &'a str,
    },
    Roll(&'a str),
    /// Brackets that may hold a table's name, or only prose.
    Brackets(&'a str),
}

/// Reads the mark at the start of `text`, and gives what follows it.
fn mark(text: &str) -> Option<(Mark<'_>, &str)> {
    let near = text.get(..text.floor_char_boundary(LONGEST_MARK))?;
    if let Some((inside, _)) = near.strip_prefix("[[").and_then(|rest| rest.split_once("]]")) {
        return Some((Mark::Roll(inside), text.get(inside.len() + 4..)?));
    }
    let (label, after) = near.strip_prefix('[')?.split_once(']').filter(|(label, _)| !label.contains('['))?;
    Some(match after.strip_prefix("(#").and_then(|rest| rest.split_once(')')) {
        Some((target, _)) => (Mark::Link { label, target }, text.get(label.len() + target.len() + 5..)?),
        None => (Mark::Brackets(label), text.get(label.len() + 2..)?),
    })
}

/// Rewrites `text`, with `prose` for its plain stretches and `marked` for each mark that it will take.
fn rewrite(text: &str, prose: fn(&str, &mut String), mut marked: impl FnMut(Mark) -> Option<String>) -> String {
    let (mut written, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, from_bracket)) = rest.find('[').and_then(|start| rest.split_at_checked(start)) {
        prose(before, &mut written);
        if let Some((replacement, after)) = mark(from_bracket).and_then(|(mark, after)| Some((marked(mark)?, after))) {
            written.push_str(&replacement);
            rest = after;
        } else {
            prose("[", &mut written);
            rest = from_bracket.get(1..).unwrap_or_default();
        }
    }
    prose(rest, &mut written);
    written
}

/// For titles and comments, where a link is only its label.
pub fn without_links(text: &str) -> String {
    let label = |mark: Mark| if let Mark::Link { label, .. } = mark { Some(label.to_owned()) } else { None };
    rewrite(text, |plain, written| written.push_str(plain), label)
}

fn escape(plain: &str, written: &mut String) {
    let is_break = |mark: char| !mark.is_alphanumeric() && !"!<>=%".contains(mark);
    let mut rest = plain;
    while !rest.is_empty() {
        let too_big = leading_sum(rest).filter(|sum| is_too_big(sum));
        let (word, after) = rest.split_at(too_big.map(str::len).or(rest.find(is_break)).unwrap_or(rest.len()));
        // A misprint such as `1d0` stays as words, and does not spoil its table.
        let quote = if too_big.is_some() || is_faulty_dice(word) { "`" } else { "" };
        written.extend([quote, word, quote]);
        let mark;
        (mark, rest) = after.split_at(if after.starts_with(is_break) { after.ceil_char_boundary(1) } else { 0 });
        match mark {
            "\n" => written.push_str("\\n"),
            "[" | "]" | "{" | "}" | "|" | "^" | "\\" => written.extend(["\\", mark]),
            _ => written.push_str(mark),
        }
    }
}

/// The dice that `text` starts with, and all that might be added to them or multiply them.
fn leading_sum(text: &str) -> Option<&str> {
    let is_digit = |mark: char| mark.is_ascii_digit();
    text.trim_start_matches(is_digit).strip_prefix(['d', 'D'])?.strip_prefix(|mark| is_digit(mark) || mark == '%')?;
    let near = text[..text.floor_char_boundary(LONGEST_MARK)].split(", ").next()?;
    let sum = near.split(|mark| !is_digit(mark) && !DASHES.contains(&mark) && !"dD%xX×*+, ".contains(mark)).next()?;
    Some(sum.trim_end_matches(|mark| !is_digit(mark) && mark != '%'))
}

/// Whether a sum could come to more than a number can hold, or has more dice than one result may roll.
fn is_too_big(sum: &str) -> bool {
    let sum = sum.replace(',', "");
    let number = |digits: &str| digits.parse::<f64>().unwrap_or(1.0).max(1.0);
    let is_between_numbers = |mark: char| !mark.is_ascii_digit();
    // Brackets can multiply what would otherwise be added.
    let terms = sum.split(|mark| mark == '+' && !sum.contains('('));
    let most: f64 = terms.map(|term| term.split(is_between_numbers).map(number).product::<f64>()).sum();
    let counts = sum.rsplit(['d', 'D']).skip(1).filter_map(|before| before.rsplit(is_between_numbers).next());
    most >= i64::MAX as f64 || counts.map(number).sum::<f64>() >= limits::STEPS as f64
}

pub fn escaped(plain: &str) -> String {
    let mut written = String::new();
    escape(plain, &mut written);
    written
}

/// `[Name]`, spelt so that no part of the name reads as a modifier or a filter.
fn mention(name: &str) -> String {
    let is_plain = !name.split(' ').any(|word| word.starts_with(DASHES) || word.eq_ignore_ascii_case("where"));
    if is_plain { format!("[{name}]") } else { format!("[{}]", fold(name)) }
}

/// Writes the cells of one table.
pub struct RowText<'a> {
    /// The document's tables, by their squashed names and aliases.
    pub tables: &'a HashMap<String, &'a str>,
    pub own_name: &'a str,
    pub notes: Vec<String>,
}

impl<'a> RowText<'a> {
    pub fn cell(&mut self, text: &str) -> String {
        if let Some(name) = self.table_to_roll_on(text) {
            self.notes.push(format!("`{text}` now rolls on [{name}]."));
            return format!("{}: {}", escaped(text.trim_end_matches(['.', '!'])), mention(name));
        }
        rewrite(text, escape, |mark| match mark {
            Mark::Roll(formula) => Some(self.roll(formula)),
            Mark::Brackets(label) => self.other_table(label).map(|name| self.rolls_on(name)),
            Mark::Link { label, target } => Some(self.link(label, target, text)),
        })
    }

    fn link(&mut self, label: &str, target: &str, cell: &str) -> String {
        let is_whole_cell = label.len() + target.len() + "[](#)".len() == cell.len();
        match self.other_table(target).or_else(|| self.other_table(label)) {
            // "Roll on the Gems table" still has to read as a sentence.
            Some(name) if !is_whole_cell && has_word(cell, "roll see table consult") => {
                format!("{} ({})", escaped(label), self.rolls_on(name))
            }
            Some(name) => self.rolls_on(name),
            None => {
                if is_whole_cell && squash(label) != squash(self.own_name) && Die::parse(label).is_none() {
                    self.notes
                        .push(format!("`{label}` links to something that is not in this file, and stays as words."));
                }
                escaped(label)
            }
        }
    }

    fn other_table(&self, name: &str) -> Option<&'a str> {
        self.tables.get(&squash(name)).copied().filter(|name| *name != self.own_name)
    }

    fn rolls_on(&mut self, name: &str) -> String {
        self.notes.push(format!("A link now rolls on [{name}]."));
        mention(name)
    }

    /// A cell that is wholly "Roll on the Gems table".
    fn table_to_roll_on(&self, text: &str) -> Option<&'a str> {
        let name =
            text.split_at_checked("roll on ".len()).filter(|(start, _)| start.eq_ignore_ascii_case("roll on "))?.1;
        let name = squash(Some(name).filter(|name| !name.contains('['))?);
        let bare = name.strip_prefix("the").unwrap_or(&name);
        let names = [&name, name.trim_end_matches("table"), bare, bare.trim_end_matches("table")];
        names.into_iter().find_map(|name| self.other_table(name))
    }

    fn roll(&mut self, formula: &str) -> String {
        // `[[Note^name]]` is a link to a block of a note.
        if let Some(name) = self.other_table(formula.rsplit('^').next().unwrap_or(formula)) {
            return self.rolls_on(name);
        }
        if is_plain_formula(formula) {
            return format!("{{{}}}", formula.trim());
        }
        self.notes.push(format!("`[[{formula}]]` is not a roll that Tumble knows, and stays as words."));
        escaped(formula)
    }
}

/// Dice and numbers with `+`, `-` and `*` between them, which mean the same in every tool.
fn is_plain_formula(formula: &str) -> bool {
    let mut depth = 0_usize;
    let is_operand = |operand: &str| {
        let unopened = operand.trim_start_matches(['(', ' ']);
        let bare = unopened.trim_end_matches([')', ' ']);
        let opened = depth + operand.matches('(').count();
        let Some(left_open) = opened.checked_sub(operand.matches(')').count()) else { return false };
        depth = left_open;
        let keeps = |word: &str| bare.trim_end_matches(|last: char| last.is_ascii_digit()).strip_suffix(word);
        let dice = ["kh", "kl", "dh", "dl"].into_iter().find_map(keeps).unwrap_or(bare);
        bare.parse::<u32>().is_ok() || matches!(Die::parse(dice), Some((_, "")))
    };
    formula.len() < 100 && formula.split(['+', '-', '*']).all(is_operand) && depth == 0 && !is_too_big(formula)
}

/// The language's form of a row that is wholly "roll twice" or the like.
///
/// `share` is how much of the table the row takes. A row that would keep multiplying never picks itself again.
pub fn roll_again(text: &str, share: f64) -> Option<String> {
    const FILLER: &str = "roll rolls reroll re again on this the same table chart more times time and then combine use \
        take apply keep both all results result them together of additional extra";
    const EXCLUDING: &str = "ignore ignoring disregard disregarding rerolling except";
    const EXCLUDED: &str = "any further future other subsequent duplicate duplicates repeats entry row one that it if \
        comes up rolled for or s to higher above";
    let first = words(text).next().filter(|first| text.len() < 160 && is_among(first, "roll reroll re"))?;
    let (mut times, mut excludes, mut repeats) = (1, false, !first.eq_ignore_ascii_case("roll"));
    for word in words(text) {
        let counts = ["once one", "twice two 2", "thrice three 3", "four 4"];
        match counts.iter().position(|count| is_among(word, count)).filter(|_| !excludes) {
            Some(index) => (times, repeats) = (index + 1, true),
            None if is_among(word, EXCLUDING) => excludes = true,
            None if is_among(word, FILLER) => repeats |= is_among(word, "again"),
            None if excludes && (is_among(word, EXCLUDED) || word.trim_end_matches('s').parse::<u32>().is_ok()) => {}
            None => return None,
        }
    }
    let roll = if excludes || share * times as f64 > 0.5 { "another" } else { "reroll" };
    let count = if times == 1 { String::new() } else { format!("{times} x ") };
    repeats.then(|| format!("[{count}{roll}]"))
}
