//! What Tab offers. Names ignore case, so all are offered in lower case, and share as long a start as they can.

use super::Assistant;
use super::context::{self, KEYWORDS, last_phrase, last_word};
use crate::name::fold;
use crate::program::tree::Role;
use crate::program::{Item, PROMPT_KEY};
use crate::session::game::Game;
use crate::session::menu::{self, COMMANDS};
use crate::world::Value;

const ALWAYS_THERE: [&str; 5] = ["self", "target", "creatures", "now", "round_length"];
const UNITS: [&str; 7] = ["seconds", "rounds", "minutes", "turns", "hours", "days", "weeks"];

impl Assistant {
    /// Where the part to replace starts, and what it could be. `in_folder` gives the names in a folder.
    pub fn complete(&mut self, typed: &str, in_folder: fn(&str) -> Vec<String>) -> (usize, Vec<String>) {
        // One that is broken has no names to offer.
        self.game.load_library();
        let (part, words) = match typed.trim_start().strip_prefix(':') {
            Some(command) => after_colon(command, &mut self.game, in_folder),
            None => in_code(typed, &mut self.game),
        };
        (typed.len() - part.len(), words)
    }
}

/// Those that start as `typed` does, or failing that have a later word that does.
pub fn starting(typed: &str, candidates: impl Iterator<Item = String>) -> Vec<String> {
    let start = fold(typed) + if typed.ends_with([' ', '_', '-']) { "_" } else { "" };
    let (later_word, mut first, mut later) = (format!("_{start}"), Vec::new(), Vec::new());
    for candidate in candidates {
        match fold(&candidate) {
            folded if folded.starts_with(&start) => first.push(candidate),
            folded if folded.contains(&later_word) => later.push(candidate),
            _ => {}
        }
    }
    if first.is_empty() { later } else { first }
}

fn after_colon<'t>(typed: &'t str, game: &mut Game, in_folder: fn(&str) -> Vec<String>) -> (&'t str, Vec<String>) {
    let Some((name, rest)) = typed.split_once(' ') else {
        let word = |command: &menu::ColonCommand| {
            format!("{}{}", command.name, if command.takes.starts_with(char::is_alphabetic) { " " } else { "" })
        };
        return (typed, starting(typed, COMMANDS.iter().map(word)));
    };
    let rest = rest.trim_start();
    let candidates: Vec<String> = match menu::colon_command(name).map(|command| command.name) {
        Some("load" | "log" | "save") => return paths(rest, in_folder),
        Some("odds") => return in_code(rest, game),
        Some("show" | "help") => names(game, |_| true).map(str::to_lowercase).collect(),
        Some("list") => game.modules().iter().map(|module| module.alias.clone()).collect(),
        Some("status") => game.world.present().map(|(_, creature)| creature.name.to_lowercase()).collect(),
        Some("forget") => {
            let declared = game.declarations().map(|declared| declared.title().to_lowercase());
            game.files().map(|file| file.name.clone()).chain(declared).chain(made_at_prompt(game)).collect()
        }
        _ => Vec::new(),
    };
    (rest, starting(rest, candidates.into_iter()))
}

fn paths(typed: &str, in_folder: fn(&str) -> Vec<String>) -> (&str, Vec<String>) {
    let (folder, start) = typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
    let names = in_folder(folder).into_iter();
    (start, names.filter(|name| name.starts_with(start) && name.starts_with('.') == start.starts_with('.')).collect())
}

fn in_code<'t>(typed: &'t str, game: &mut Game) -> (&'t str, Vec<String>) {
    let ((before, word), phrase) = (last_word(typed), last_phrase(typed));
    let is_callable = |item| matches!(item, Item::Callable(_));
    let spelt = |name: &str| if phrase.contains('_') { fold(name) } else { name.to_lowercase() };
    if phrase.len() > word.len() && phrase.chars().all(|mark| mark.is_alphanumeric() || " _-'’".contains(mark)) {
        let titles = starting(phrase, names(game, is_callable).map(spelt));
        if !titles.is_empty() {
            return (phrase, titles);
        }
    }
    let clause = before.rsplit([';', '{', '\n']).next().unwrap_or_default().to_lowercase();
    let clause: Vec<&str> = clause.split_whitespace().collect();
    let folded = |fits: fn(Item) -> bool| names(game, fits).map(fold);
    let candidates: Vec<String> = match clause[..] {
        _ if before.ends_with('.') => {
            folded(|item| matches!(item, Item::Stat(_) | Item::Effect(_))).chain(["name".to_owned()]).collect()
        }
        [.., "apply" | "remove" | "untimed"] => folded(|item| matches!(item, Item::Effect(_))).collect(),
        ["remove", .., last] if last.ends_with(',') => folded(|item| matches!(item, Item::Effect(_))).collect(),
        [.., "pass" | "for", count] if count.ends_with(|last: char| last.is_ascii_digit()) => {
            UNITS.map(String::from).into()
        }
        [.., last] if ["by:", "against:"].iter().any(|role| last.ends_with(role)) => creatures(game),
        ["apply" | "remove", .., "to" | "from"] | ["self" | "target", "="] => creatures(game),
        ["use"] => game.program.library.volumes().iter().map(|volume| volume.key.to_string()).collect(),
        _ => {
            let mut arguments = named_arguments(before, game);
            arguments.retain(|name| name.starts_with(&fold(word)));
            match arguments.is_empty() {
                true => values(game, |name| if phrase == word { spelt(name) } else { fold(name) }, !word.is_empty()),
                false if word.is_empty() => arguments,
                false => arguments.into_iter().chain(made_at_prompt(game)).collect(),
            }
        }
    };
    (word, starting(word, candidates.into_iter()))
}

/// Whatever a bare name can mean, and perhaps the language's own words.
fn values(game: &Game, spelt: impl Fn(&str) -> String, with_keywords: bool) -> Vec<String> {
    let keywords = KEYWORDS.iter().chain(&ALWAYS_THERE).filter(|_| with_keywords);
    (names(game, |item| matches!(item, Item::Callable(_))).map(spelt))
        .chain(names(game, |item| matches!(item, Item::Variable(_))).map(fold))
        .chain(made_at_prompt(game))
        .chain(game.program.builtins.iter().map(|builtin| format!("{}(", builtin.name())))
        .chain(keywords.map(|keyword| (*keyword).to_owned()))
        .collect()
}

/// The variables that hold a creature, or a list of them.
fn creatures(game: &Game) -> Vec<String> {
    let holds_one = |value: &Value| match value {
        Value::List(list) => matches!(list.items(), [Value::Creature(_), ..]),
        other => matches!(other, Value::Creature(_)),
    };
    let holders = game.world.variables.iter().filter(|(_, value)| holds_one(value));
    let names = holders.filter_map(|(id, _)| Some(game.program.variables.identity(id)?.name.clone()));
    names.chain(["self", "target", "creatures"].map(String::from)).collect()
}

/// Each with its colon, if an argument starts here.
fn named_arguments(before: &str, game: &mut Game) -> Vec<String> {
    let Some((callee, "")) = context::open_call(before) else { return Vec::new() };
    let named: Vec<String> = match context::callable(callee, game) {
        Some(callable) => {
            let roles = Role::NAMED.iter().filter(|(_, role)| !(callable.is_procedure() && role.is_for_tables_only()));
            let own = callable.signature.parameters.iter().map(|parameter| parameter.name.clone());
            own.chain(roles.map(|(name, _)| (*name).to_owned())).collect()
        }
        None if last_word(callee).1.eq_ignore_ascii_case("creature") => {
            names(game, |item| matches!(item, Item::Stat(_))).map(fold).collect()
        }
        None => Vec::new(),
    };
    named.into_iter().map(|name| name + ": ").collect()
}

fn names(game: &Game, fits: impl Fn(Item) -> bool) -> impl Iterator<Item = &str> {
    let entries = game.program.modules.values().flat_map(|module| game.shown_in(module));
    entries.filter(move |entry| fits(entry.item)).map(|entry| &*entry.about.name)
}

fn made_at_prompt(game: &Game) -> impl Iterator<Item = String> {
    let identities = game.world.variables.iter().filter_map(|(id, _)| game.program.variables.identity(id));
    identities.filter(|identity| *identity.owner == *PROMPT_KEY).map(|identity| identity.name.clone())
}
