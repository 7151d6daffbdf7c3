//! The prompt's own commands: their names, their help, and how they are told from a roll.

use super::Session;
use super::game::Game;
use super::reply::Reply;
use super::storage::Storage;
use crate::diagnostic::{Diagnostic, Fallible, Kind};
use crate::error::Error;
use crate::name;

pub struct ColonCommand {
    pub name: &'static str,
    /// What may follow it. In brackets, it can be left out.
    pub takes: &'static str,
    pub help: &'static str,
    pub run: Action,
}

type Action = fn(&mut Session, &str, &mut dyn Storage) -> Result<Reply, Error>;

const fn command(name: &'static str, takes: &'static str, help: &'static str, run: Action) -> ColonCommand {
    ColonCommand { name, takes, help, run }
}

pub static COMMANDS: [ColonCommand; 20] = [
    command("status", "[NAME or all]", "The fight at a glance, or one creature", |it, name, _| {
        Ok(Reply::Status(it.game.status(name)?))
    }),
    command("undo", "", "Take back the last command", Session::undo),
    command("redo", "", "Put it back, just as it fell", Session::redo),
    command("reroll", "[PART]", "Roll it again, or just one part of it", Session::reroll),
    command("why", "", "Every roll behind the last result", Session::why),
    command("dice", "[FACES]", "Type in the players' real dice", Session::dice),
    command("list", "[FILE]", "Every table and procedure", |it, name, _| it.game.list_file(name).map(Reply::Listed)),
    command("find", "WORD", "Search names, help and rows", find),
    command("show", "NAME", "A table, or a procedure's help", |it, name, _| it.game.show(name).map(Reply::Shown)),
    command("odds", "WHAT", "The chances, without rolling", Session::odds),
    command("load", "PATH", "Load a file or a folder", Session::load),
    command("forget", "NAME", "Drop a file, or a name made here", Session::forget),
    command("note", "WORDS", "Write in the journal", Session::note),
    command("log", "[all] [FILE]", "The night's play report, or every night's", Session::write_log),
    command("save", "[FILE]", "Go on saving under a new name", Session::save_as),
    command("campaigns", "", "List your campaigns", |_, _, storage| Ok(Reply::Campaigns(storage.campaigns()))),
    command("open", "NAME", "Go over to another campaign", Session::open),
    command("new", "[NAME]", "A new campaign; the old one is kept", Session::start_afresh),
    command("help", "[NAME]", "This list", help),
    command("quit", "", "Leave; so does Ctrl-D", |_, _, _| Ok(Reply::Quit)),
];

pub fn colon_command(word: &str) -> Option<&'static ColonCommand> {
    let word = word.to_lowercase();
    let name = match word.as_str() {
        "q" | "exit" => "quit",
        "h" | "?" => "help",
        name => name,
    };
    COMMANDS.iter().find(|command| command.name == name)
}

pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The command that `text` is, if it is one, and what follows its name.
pub fn read<'t>(text: &'t str, game: &Game) -> Fallible<Option<(&'static ColonCommand, &'t str)>> {
    let Some(text) = text.trim_start().strip_prefix(':') else {
        let (word, rest) = first_word(text);
        let is_bare = match word.to_lowercase().as_str() {
            "quit" | "exit" | "?" => rest.is_empty(),
            "help" => rest.is_empty() || game.clone().command(text, true).is_err(),
            _ => false,
        };
        return Ok(colon_command(word).filter(|_| is_bare).map(|command| (command, rest)));
    };
    let (word, rest) = first_word(text);
    let Some(command) = colon_command(word) else {
        let nearest = name::nearest(word, COMMANDS.iter().map(|command| command.name));
        return Err(Diagnostic::new(format!("There is no command called `:{word}`."))
            .help(nearest.map_or("`:help` lists them.".to_owned(), |name| format!("Did you mean `:{name}`?"))));
    };
    let usage = format!("Type `{}`.", usage(command));
    match (command.takes, rest) {
        ("", "") => Ok(Some((command, rest))),
        ("", _) => Err(Diagnostic::new(format!("`:{}` takes nothing after it.", command.name)).help(usage)),
        (takes, "") if !takes.starts_with('[') => {
            Err(Diagnostic::new(format!("`:{}` needs something after it.", command.name)).help(usage))
        }
        _ => Ok(Some((command, rest))),
    }
}

/// Adds to the mistake in a line that would have been a command, had it had its colon.
pub fn with_colon(mut error: Error, text: &str) -> Error {
    if let (Some(command), [problem]) = (colon_command(first_word(text).0), &mut error.problems[..])
        && problem.kind == Kind::Mistake
        && problem.trail.is_empty()
        && !text.contains(['=', '(', '\n'])
        && first_word(text).0.len() > 1
    {
        problem.help = Some(format!("The prompt's own commands start with a colon: `{}`.", usage(command)));
    }
    error
}

/// Makes advice that was worded for the shell name the prompt's own command.
pub fn in_own_words(mut error: Error) -> Error {
    for help in error.problems.iter_mut().filter_map(|problem| problem.help.as_mut()) {
        *help = help.replace("`tumble list`", "`:list`").replace("`tumble odds`", "`:odds`");
    }
    error
}

fn usage(command: &ColonCommand) -> String {
    format!(":{} {}", command.name, command.takes).trim_end().to_owned()
}

/// Things to type, each with what it shows. They name bundled tables, so they are kept beside those.
pub fn first_steps() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../../tables/first-steps.txt").lines().filter_map(|line| line.split_once(" | "))
}

fn find(session: &mut Session, word: &str, _: &mut dyn Storage) -> Result<Reply, Error> {
    Ok(session.game.search(word).map_or_else(|| Reply::Said(format!("Nothing mentions `{word}`.")), Reply::Listed))
}

fn help(session: &mut Session, topic: &str, _: &mut dyn Storage) -> Result<Reply, Error> {
    let line = |command: &ColonCommand| (usage(command), command.help);
    match colon_command(topic.trim_start_matches(':')) {
        _ if topic.is_empty() => Ok(Reply::Help {
            examples: first_steps().map(|(typed, meaning)| (typed.to_owned(), meaning)).collect(),
            commands: COMMANDS.iter().map(line).collect(),
        }),
        Some(command) if topic.starts_with(':') || session.game.clone().find(topic).is_err() => {
            Ok(Reply::Help { examples: Vec::new(), commands: vec![line(command)] })
        }
        _ => session.game.show(topic).map(Reply::Shown),
    }
}
