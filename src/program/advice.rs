//! How to write a command that was typed as plain words, and names nothing.

use crate::duration::Unit;
use crate::name::fold;
use crate::syntax::starts_with_dice;

pub fn for_words(typed: &str) -> Option<String> {
    let words: Vec<&str> = typed.split_whitespace().collect();
    versus(&words).or_else(|| time(&words))
}

fn is_amount(word: &str) -> bool {
    word.parse::<i64>().is_ok() || starts_with_dice(word)
}

fn is_any(word: &str, words: &[&str]) -> bool {
    words.contains(&&*fold(word.trim_end_matches('.')))
}

/// `d20+5 vs 15`.
fn versus(words: &[&str]) -> Option<String> {
    let at = words.iter().position(|word| is_any(word, &["vs", "versus"]))?;
    let (roll, other) = (words[..at].join(" "), words[at + 1..].join(" "));
    (starts_with_dice(&roll) && !other.is_empty()).then(|| {
        format!(
            "For \"at least\", write `{roll} >= {other}`, in quotation marks if it follows `tumble`. \
             To compare two rolls, use `tumble odds` with `--vs`."
        )
    })
}

/// `wait 2 hours`.
fn time(words: &[&str]) -> Option<String> {
    let [verb, count @ .., unit] = words else { return None };
    Unit::parse(unit).filter(|_| is_any(verb, &["new", "wait", "advance", "skip"]))?;
    let count = count.iter().find(|word| is_amount(word)).unwrap_or(&"1");
    Some(format!("To move time on, write `pass {count} {unit}`."))
}
