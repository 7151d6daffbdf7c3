//! Finds the things that some prose names, and how many of each.

use super::{Machine, plural};
use crate::diagnostic::Fallible;
use crate::name::fold;
use crate::program::Map;
use crate::program::tree::Expr;
use crate::world::Value;

const COUNTS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// How far before a name its count may stand, as in "3 hungry grey wolves".
const REACH: usize = 3;
/// No longer name is looked for.
const MOST_WORDS: usize = 6;

impl<'a> Machine<'a> {
    /// Each of `items` that `text` names, with its count. That is 0 for a plural with no number.
    pub(super) fn mentions(&mut self, text: &'a Expr, items: &'a Expr) -> Fallible<Value> {
        let (text, items) = (self.words(text)?, self.items(items)?);
        let mut forms = Map::default();
        for item in &items {
            let name = self.printed(item.compared())?;
            self.spend(8 + name.len())?;
            forms.entry(words_of(&name).join(" ")).or_insert((item, false));
            forms.entry(words_of(&plural(&name)).join(" ")).or_insert((item, true));
        }
        self.spend(text.len())?;
        let mut found = Vec::new();
        for clause in text.split([',', '.', ';', ':', '!', '?', '\n']) {
            let (words, mut start, mut at) = (words_of(clause), 0, 0);
            while at < words.len() {
                let mut ends = (at + 1..=words.len().min(at + MOST_WORDS)).rev();
                let Some((end, &(item, is_plural))) =
                    ends.find_map(|end| Some((end, forms.get(&words[at..end].join(" "))?)))
                else {
                    at += 1;
                    continue;
                };
                let count =
                    words[start..at].iter().rev().take(if is_plural { REACH } else { 1 }).find_map(|word| count(word));
                found.push(Value::list([item.clone(), Value::whole(count.unwrap_or(i64::from(!is_plural)))])?);
                (start, at) = (end, end);
            }
        }
        Value::list(found)
    }
}

fn words_of(text: &str) -> Vec<String> {
    let is_gap = |letter: char| !letter.is_alphanumeric() && !matches!(letter, '\'' | '’');
    text.split(is_gap).map(fold).filter(|word| !word.is_empty()).collect()
}

fn count(word: &str) -> Option<i64> {
    word.parse().ok().or_else(|| COUNTS.iter().zip(1..).find_map(|(name, count)| (*name == word).then_some(count)))
}
