//! How to write a command that was typed as plain words, and names no table.

use super::definition::Callable;
use super::scope::Scope;
use super::{Item, Space};
use crate::duration::Unit;
use crate::name::{self, fold};
use crate::syntax::ast::Name;
use crate::syntax::starts_with_dice;

/// Anything longer is a sentence, not a command.
const MOST_WORDS: usize = 12;

/// Nothing, where the words are more likely a slip for a table's name.
pub fn for_words(scope: &Scope, typed: &Name) -> Option<String> {
    let words: Vec<&str> = typed.text.split_whitespace().take(MOST_WORDS + 1).collect();
    if words.len() > MOST_WORDS || typed.text.contains(['(', '"']) {
        return None;
    }
    // The longest run of first words that names something, and the words after it.
    let opening = |space| {
        (1..words.len()).rev().find_map(|length| {
            let name = Name { text: words[..length].join("_"), span: typed.span };
            let item = scope.find_where(space, &name, |item| matches!(item, Item::Callable(_) | Item::Effect(_)));
            Some((item.ok()??, fold(&name.text), &words[length..]))
        })
    };
    let callable = opening(Space::Value).and_then(|(item, name, rest)| match item {
        Item::Callable(id) => Some((scope.program.callables.get(id)?, name, rest)),
        _ => None,
    });
    if let Some((callable, name, rest)) = &callable
        && callable.is_procedure()
        && !callable.signature.parameters.is_empty()
    {
        return Some(arguments(callable, name, rest));
    }
    let nearest = name::nearest(&typed.text, scope.names(Space::Value, |_| true)).map(fold);
    if nearest.is_some_and(|nearest| callable.as_ref().is_none_or(|(_, name, _)| *name != nearest)) {
        return None;
    }
    (versus(&words).or_else(|| time(&words)))
        .or_else(|| opening(Space::Trait).and_then(|(_, name, rest)| application(&name, rest)))
        .or_else(|| callable.and_then(|(callable, name, rest)| roll(callable, &name, rest)))
}

fn is_amount(word: &str) -> bool {
    word.parse::<i64>().is_ok() || starts_with_dice(word)
}

fn is_any(word: &str, words: &[&str]) -> bool {
    words.contains(&&*fold(word.trim_end_matches('.')))
}

/// `go north`.
fn arguments(callable: &Callable, name: &str, rest: &[&str]) -> String {
    let (noun, given) = (callable.signature.kind.noun(), rest.join(" "));
    let quote = if matches!(rest, [only] if is_amount(only)) { "" } else { "\"" };
    format!("What a {noun} is given goes in parentheses: `{name}({quote}{given}{quote})`.")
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

/// `next round`, or `wait 2 hours`.
fn time(words: &[&str]) -> Option<String> {
    let [verb, count @ .., unit] = words else { return None };
    Unit::parse(unit).filter(|_| is_any(verb, &["next", "new", "wait", "advance", "skip"]))?;
    let count = count.iter().find(|word| is_amount(word)).unwrap_or(&"1");
    Some(format!("To move time on, write `pass {count} {unit}`."))
}

/// `soaked ada 2`, or `soaked ada for 3 rounds`.
fn application(effect: &str, rest: &[&str]) -> Option<String> {
    let (rest, lasting) = match rest {
        [rest @ .., count, unit] if is_amount(count) && Unit::parse(unit).is_some() => {
            (rest, format!(" for {count} {unit}"))
        }
        _ => (rest, String::new()),
    };
    let (amounts, who): (Vec<&str>, Vec<&str>) =
        rest.iter().filter(|word| !is_any(word, &["to", "on", "for", "the"])).partition(|word| is_amount(word));
    let amount = match amounts[..] {
        [] => String::new(),
        [amount] => format!("({amount})"),
        _ => return None,
    };
    let who = if who.is_empty() { "target".to_owned() } else { who.join("_") };
    Some(format!("`{effect}` is an effect. Write `apply {effect}{amount} to {who}{lasting}`."))
}

/// `bite wolf ada`, or `bite 3`.
fn roll(callable: &Callable, name: &str, rest: &[&str]) -> Option<String> {
    if callable.signature.parameters.iter().any(|parameter| parameter.default.is_none()) {
        return Some(arguments(callable, name, rest));
    }
    let is_against = |word: &&str| is_any(word, &["against", "on", "at", "vs"]);
    let is_name = |word: &str| !is_amount(word) && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let named: Vec<&str> = rest.iter().copied().filter(|word| !is_against(word) && !is_any(word, &["by"])).collect();
    let roles = match named[..] {
        [total] if is_amount(total) && !callable.is_procedure() => {
            return Some(format!(
                "To look up a row, write `{name}(on: {total})`. To add to the roll, write `{name} +{total}`."
            ));
        }
        [who] if is_name(who) && rest.first().is_some_and(is_against) => format!("against: {who}"),
        [who] if is_name(who) => format!("by: {who}"),
        [who, whom] if is_name(who) && is_name(whom) => format!("by: {who}, against: {whom}"),
        _ => return None,
    };
    Some(format!("To say who it is by or against, write `{name}({roles})`."))
}
