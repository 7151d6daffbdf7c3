//! Who answers to what is typed: a whole name, the start of one with its number, or a plural.

use super::plural;
use crate::diagnostic::Diagnostic;
use crate::name::{fold, numbered};
use crate::program::builtin::Sort;
use crate::program::{Called, Company, VariableId};
use crate::world::{Value, World};

/// A doubtful name is told no more of those that it could mean.
const MOST_OFFERED: usize = 4;

/// A creature's name, taken apart.
struct Known<'a> {
    id: u32,
    name: &'a str,
    /// Folded, without the number.
    kind: String,
    number: Option<u64>,
}

impl Known<'_> {
    /// Its kind from each of its words on: `giant_rat`, and then `rat`.
    fn endings(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(&*self.kind), |kind| kind.split_once('_').map(|(_, rest)| rest))
    }
}

impl Company for World {
    fn called(&self, typed: &str) -> Called {
        let known = self.real_creatures().map(|(id, creature)| {
            let (kind, number) = numbered(&creature.name);
            Known { id: id.0, name: &creature.name, kind: fold(kind), number }
        });
        let (known, folded): (Vec<_>, _) = (known.collect(), fold(typed));
        let (found, is_whole) = answering(&known, &folded);
        let is_plural = |kind: &str| fold(&plural(&kind.replace('_', " "))) == folded;
        let all =
            |fits: &dyn Fn(&Known) -> bool| known.iter().filter(|it| fits(it)).map(|it| it.id).collect::<Vec<_>>();
        match &found[..] {
            [only] if is_whole => return Called::One { number: only.id, is_whole },
            _ if let Some(all) = [all(&|it| is_plural(&it.kind)), all(&|it| it.endings().any(is_plural))]
                .into_iter()
                .find(|all| !all.is_empty()) =>
            {
                return Called::All(all);
            }
            [] => return Called::Nobody,
            [only] => {
                return Called::One { number: only.id, is_whole: folded.ends_with(|last: char| last.is_ascii_digit()) };
            }
            _ => {}
        }
        let offered = &found[..found.len().min(MOST_OFFERED)];
        let more = if found.len() > offered.len() { ", …" } else { "" };
        let names: Vec<&str> = offered.iter().map(|it| it.name).collect();
        let keys: Vec<String> = offered.iter().map(|it| format!("`{}`", shortest(&known, it))).collect();
        let question = format!("Who is `{typed}`: {}{more}?", names.join(", "));
        Called::Doubtful(Diagnostic::new(question).help(format!("Type {}.", keys.join(" or "))))
    }

    fn names(&self) -> Vec<&str> {
        self.real_creatures().map(|(_, creature)| &*creature.name).collect()
    }

    fn sort_of(&self, variable: VariableId) -> Option<Sort> {
        let is_creature = |value: &Value| matches!(value.compared(), Value::Creature(_));
        Some(match self.variables.get(&variable)?.compared() {
            Value::Creature(_) => Sort::Creature,
            Value::List(list) if list.items().iter().all(is_creature) => Sort::Creature,
            Value::Number(_) | Value::Dice(_) => Sort::Number,
            Value::Truth(_) => Sort::Truth,
            Value::Duration(_) => Sort::Time,
            _ => Sort::List,
        })
    }
}

/// Those that fit best, and whether that is by their whole names. The first word of a name is tried before the others.
fn answering<'k>(known: &'k [Known], folded: &str) -> (Vec<&'k Known<'k>>, bool) {
    let start = folded.trim_end_matches(|last: char| last.is_ascii_digit());
    let (start, number) = (start.trim_end_matches('_'), folded[start.len()..].parse::<u64>().ok());
    let has_number = |it: &Known| !start.is_empty() && number.is_none_or(|number| it.number.unwrap_or(1) == number);
    let tests: [&dyn Fn(&Known) -> bool; 5] = [
        &|it| fold(it.name) == folded,
        &|it| has_number(it) && it.kind == start,
        &|it| has_number(it) && it.kind.starts_with(start) && it.number.is_some() && number.is_some(),
        &|it| has_number(it) && it.kind.starts_with(start),
        &|it| has_number(it) && start.len() > 2 && it.endings().any(|ending| ending.starts_with(start)),
    ];
    let found =
        tests.iter().zip(0..).map(|(fits, rank)| (known.iter().filter(|it| fits(it)).collect::<Vec<_>>(), rank < 2));
    found.into_iter().find(|(found, _)| !found.is_empty()).unwrap_or_default()
}

/// The least to type that means this one alone. Two letters keep `de2` from reading as dice.
fn shortest(known: &[Known], it: &Known) -> String {
    let number = it.number.map_or_else(String::new, |number| number.to_string());
    let ends = it.kind.char_indices().map(|(at, letter)| at + letter.len_utf8()).take(40);
    let mut keys = ends.skip(usize::from(it.kind.starts_with('d'))).map(|end| format!("{}{number}", &it.kind[..end]));
    let position = || known.iter().position(|other| other.id == it.id).unwrap_or_default() + 1;
    keys.find(|key| answering(known, &fold(key)).0.len() == 1).unwrap_or_else(|| format!("creatures[{}]", position()))
}
