//! Help while a line is typed. `ide` answers for the language, and this adds the prompt's own commands.

use std::sync::Arc;

use super::game::{Game, after_roll, is_path};
use super::menu::{COMMANDS, ColonCommand, colon_command};
use crate::ide::{self, Analysis, Colour, Token};
use crate::program::{PROMPT_KEY, Program};

/// Each method takes all that has been typed of one command, with the earlier lines of its block.
pub struct Assistant {
    /// A copy, into which files are loaded as their names are wanted.
    game: Game,
    original: Arc<Program>,
}

impl Assistant {
    /// One for `game`, which keeps what the `last` one has loaded if it can.
    pub fn following(game: &Game, last: Option<Assistant>) -> Assistant {
        let mut copy = game.clone();
        if let Some(last) = last.filter(|last| Arc::ptr_eq(&last.original, &game.program)) {
            copy.program = last.game.program;
        }
        Assistant { game: copy, original: game.program.clone() }
    }

    pub fn colours(&mut self, typed: &str) -> Vec<Token> {
        let command = typed.trim_start().strip_prefix(':').and_then(|rest| rest.split(' ').next()).map(|name| {
            let could_be = colon_command(name).is_some() || COMMANDS.iter().any(|own| own.name.starts_with(name));
            let range = 0..typed.len() - typed.trim_start().len() + 1 + name.len();
            Token { range, colour: if could_be { Colour::Keyword } else { Colour::Mistake } }
        });
        let Some(code) = code_in(typed) else { return command.into_iter().collect() };
        let start = typed.len() - code.len();
        let moved = |Token { range, colour }| Token { range: start + range.start..start + range.end, colour };
        command.into_iter().chain(self.game.analyse(code).colours().into_iter().map(moved)).collect()
    }

    /// What to show beside the cursor: the parameters of whatever is being called.
    pub fn hint(&mut self, typed: &str) -> Option<String> {
        let Some(code) = code_in(typed).filter(|code| !code.is_empty()) else {
            let name = typed.trim_start().strip_prefix(':')?;
            let command = colon_command(name.trim_end()).filter(|command| !command.takes.is_empty())?;
            return Some(format!("{}{}", if name.ends_with(' ') { "" } else { " " }, command.takes));
        };
        let ide::Hover { range, symbol } = self.game.analyse(code).signature(code.len())?;
        match symbol.detail.find('(') {
            Some(parameters) if range.end == code.len() => Some(symbol.detail[parameters..].to_owned()),
            _ => Some(format!("  {}", symbol.detail)),
        }
    }

    /// Where the part to replace starts, and what it could be. `in_folder` gives the names in a folder.
    pub fn complete(
        &mut self,
        typed: &str,
        in_folder: fn(&str) -> Vec<String>,
        campaigns: impl Fn() -> Vec<String>,
    ) -> (usize, Vec<String>) {
        // One that is broken has no names to offer.
        self.game.load_library();
        if let Some(code) = code_in(typed) {
            let ide::Completions { range, symbols } = self.game.analyse(code).completions(code.len());
            return (typed.len() - range.len(), symbols.into_iter().map(|symbol| symbol.text).collect());
        }
        let command = &typed.trim_start()[1..];
        let (part, words) = match command.split_once(' ').map(|(name, rest)| (colon_command(name), rest.trim_start())) {
            Some((Some(ColonCommand { name: "open", .. }), name)) if !is_path(name) => {
                (name, starting(name, campaigns()))
            }
            Some((Some(ColonCommand { name: "load" | "log" | "open" | "save", .. }), path)) => {
                paths(path.strip_prefix("all ").unwrap_or(path), in_folder)
            }
            Some((command, rest)) => (rest, starting(rest, command.map_or(Vec::new(), |it| self.names_after(it.name)))),
            None => {
                let space = |own: &ColonCommand| if own.takes.starts_with(char::is_alphabetic) { " " } else { "" };
                (command, starting(command, COMMANDS.iter().map(|own| [own.name, space(own)].concat()).collect()))
            }
        };
        (typed.len() - part.len(), words)
    }

    fn names_after(&self, command: &str) -> Vec<String> {
        let (game, program) = (&self.game, &self.game.program);
        match command {
            "show" | "help" => {
                let items = program.modules.values().flat_map(|module| module.items.values());
                let shown = items.filter_map(|item| program.about(*item)).filter(|about| !about.is_hidden);
                shown.map(|about| about.name.to_lowercase()).collect()
            }
            "list" => program.modules.values().map(|module| module.alias.clone()).collect(),
            "status" => game.world.present().map(|(_, creature)| creature.name.to_lowercase()).collect(),
            "forget" => {
                let declared = game.declarations().map(|declared| declared.title().to_lowercase());
                let variables = game.world.variables.iter().filter_map(|(id, _)| program.variables.identity(id));
                let made = variables.filter(|variable| *variable.owner == *PROMPT_KEY).map(|made| made.name.clone());
                game.files().map(|file| file.name.clone()).chain(declared).chain(made).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Game {
    /// What an editor can ask of a `command` that is half typed. Of the bundled and installed files, completion offers
    /// those that have been used so far.
    pub fn analyse(&mut self, command: &str) -> Analysis {
        Analysis::of_command(&mut self.program, self.world.clone(), command)
    }
}

/// Those that start as `typed` does, or failing that have a later word that does.
pub fn starting(typed: &str, candidates: Vec<String>) -> Vec<String> {
    ide::starting(typed, candidates, String::as_str)
}

/// The end of `typed` that is in the language, if any is.
fn code_in(typed: &str) -> Option<&str> {
    let Some(command) = typed.trim_start().strip_prefix(':') else {
        return Some(after_roll(typed).map_or(typed, |rest| &typed[typed.trim_end().len() - rest.len()..]));
    };
    let (name, rest) = command.split_once(' ')?;
    (colon_command(name)?.name == "odds").then_some(rest)
}

fn paths(typed: &str, in_folder: fn(&str) -> Vec<String>) -> (&str, Vec<String>) {
    let (folder, start) = typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
    let names = in_folder(folder).into_iter();
    (start, names.filter(|name| name.starts_with(start) && name.starts_with('.') == start.starts_with('.')).collect())
}
