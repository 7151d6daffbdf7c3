//! The parser that pest makes from the grammar.

use pest::Parser;
use pest::iterators::Pair;

use crate::limits;

pub const QUOTES: [char; 5] = ['"', '“', '”', '„', '″'];
pub const DASHES: [char; 4] = ['-', '–', '—', '−'];

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/tbl.pest"]
pub struct Grammar;

/// The start of `text` as `rule`, if it is one.
pub fn read(rule: Rule, text: &str) -> Option<Pair<'_, Rule>> {
    with_stack_for(text, || Grammar::parse(rule, text).ok()?.next())
}

/// Runs `work` with room for anything that `text` could nest.
pub fn with_stack_for<T>(text: &str, work: impl FnOnce() -> T) -> T {
    // Nothing this short nests deeply, and asking about the stack would slow every start-up.
    const SHALLOW: usize = 32;
    if text.len() <= SHALLOW { work() } else { limits::with_stack(work) }
}

/// Whether `text` starts with dice, such as `d8`, `2d6+1` or `d%`.
pub fn starts_with_dice(text: &str) -> bool {
    read(Rule::prose_roll, text).is_some()
}

/// Whether code would read `word` as dice.
pub fn is_dice(word: &str) -> bool {
    word.starts_with(['d', 'D']) && read(Rule::dice, word).is_some_and(|dice| dice.as_str() == word)
}
