//! What the words at the top of a column say about it.

use crate::convert::import::block::{ends_sentence, has_word, is_among, words};
use crate::convert::import::die;

const ROLL_WORDS: &str = "roll rolls rolled die dice range total sum d";
const COUNTING_WORDS: &str = "no nr num number n id index key result results score";
const MEASURES: &str = "price cost value worth gold coins weight level quantity count amount age year slots size \
    speed damage page rank tier bonus modifier";
const GENERIC: &str = "result results outcome effect effects entry text description item items name value table";
const COMMON: &str = "type kind notes note details title category rarity source encounter event monster creature";

/// Short enough to head a column or a table.
pub fn is_label(text: &str) -> bool {
    text.len() <= 80
        && words(text).count() <= 10
        && !(ends_sentence(text) && !text.ends_with(['?', '…']) && !text.ends_with("..."))
}

/// `d20`, `Roll`, `Roll (1d6)`, `dice: 1d100`, `#`.
pub fn names_the_roll(cell: &str) -> bool {
    if cell.len() > 30 {
        return false;
    }
    let is_roll_word = |word| is_among(word, ROLL_WORDS) || die::Die::parse(word).is_some();
    let is_filler =
        |word| is_among(word, "a on the of modified") || is_among(word, COUNTING_WORDS) || word.parse::<u8>().is_ok();
    matches!(cell, "#" | "%")
        || cell.contains(['d', 'D'])
            && cell.contains(|mark: char| mark.is_ascii_digit())
            && die::beyond_sums(cell).is_some()
        || words(cell).any(is_roll_word) && words(cell).all(|word| is_roll_word(word) || is_filler(word))
}

/// Says that the numbers below are rolls, perhaps among other words.
pub fn announces_keys(cell: &str) -> bool {
    names_the_roll(cell) || is_label(cell) && (!die::mentioned(cell).is_empty() || has_word(cell, "roll"))
}

/// Says that the numbers below are prices, levels or the like.
pub fn is_measure(cell: &str) -> bool {
    !announces_keys(cell) && (has_word(cell, MEASURES) || words(cell).any(is_unit))
}

/// Units and scores are abbreviated: two or three letters, in capitals or with no vowel.
fn is_unit(word: &str) -> bool {
    let is_consonant = |letter: u8| letter.is_ascii_alphabetic() && !b"aeiou".contains(&letter.to_ascii_lowercase());
    (2..=3).contains(&word.len())
        && (word.bytes().all(|letter| letter.is_ascii_uppercase()) || word.bytes().all(is_consonant))
        && !is_among(word, COUNTING_WORDS)
}

/// Says that the numbers below are how likely each row is.
pub fn is_chance(cell: &str) -> bool {
    is_among(cell, "chance chances probability odds frequency likelihood")
}

/// `Weight` may be how likely, or how heavy.
pub fn could_be_weights(cell: &str) -> bool {
    is_chance(cell) || is_among(cell, "weight weights")
}

/// Could head any table, and so cannot name one.
pub fn is_generic(cell: &str) -> bool {
    words(cell).all(|word| is_among(word, GENERIC) || is_among(word, ROLL_WORDS))
}

/// A word that heads columns far more often than it is rolled.
pub fn is_usual(cell: &str) -> bool {
    names_the_roll(cell)
        || is_chance(cell)
        || [GENERIC, COMMON, "price cost weight level"].iter().any(|list| is_among(cell, list))
}
