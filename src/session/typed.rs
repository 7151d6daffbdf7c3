//! Reads what is typed at the prompt, and keeps the declarations among it.

use std::sync::Arc;

use super::Game;
use crate::error::Error;
use crate::limits;
use crate::name::fold;
use crate::program::{Command, Map, PROMPT_KEY, Prompt, Request, Space};
use crate::source::{FileId, Source};
use crate::syntax::ast::{self, DeclarationKind};
use crate::syntax::outline::Keyword;
use crate::syntax::{self, outline};

/// A declaration or a `use` line, as it was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typed(pub Arc<str>);

impl Typed {
    /// What it declares. A later one with the same name takes its place.
    pub fn name(&self) -> Option<(Space, String)> {
        let (keyword, name) = self.head()?;
        Some((Space::of(keyword)?, fold(name)))
    }

    /// What a message calls it.
    pub fn title(&self) -> &str {
        self.head().map_or(&self.0, |(_, name)| name)
    }

    fn head(&self) -> Option<(Keyword, &str)> {
        self.0.lines().find_map(|line| outline::head(line.trim()))
    }

    /// All of these as one file to load.
    pub fn request(all: &[Typed]) -> Request {
        Request::Prompt(0, all.iter().flat_map(|typed| [&typed.0, "\n"]).collect())
    }

    /// The bytes that it takes in that file.
    pub fn length(&self) -> usize {
        self.0.len() + 1
    }
}

impl Game {
    /// Takes in any declarations in `text`, and resolves the rest. After a failure, `self` is fit only to be dropped.
    pub(crate) fn command(&mut self, text: &str, keeps_lets: bool) -> Result<Command, Error> {
        let Some(rest) = after_roll(text) else { return self.command_as_typed(text, keeps_lets) };
        // As row text, `roll [Name]` would print the word.
        if rest.starts_with('[') {
            return self.command_as_typed(rest, keeps_lets);
        }
        match self.command_as_typed(text, keeps_lets) {
            Err(_) if matches!(self.program.look_up(Space::Value, text.trim(), |_| true), Ok(None)) => {
                self.command_as_typed(rest, keeps_lets)
            }
            whole => whole,
        }
    }

    fn command_as_typed(&mut self, text: &str, keeps_lets: bool) -> Result<Command, Error> {
        if text.len() > limits::FILE_BYTES {
            return Err(limits::file_too_big("This command").into());
        }
        let source = Source::new(FileId::COMMAND, "command", text.to_owned());
        let script = self.program.parse_command(&source)?;
        if script.mistakes.is_empty() && !(script.declarations.is_empty() && script.uses.is_empty()) {
            self.declare(&source, &script)?;
        }
        let is_set = |id| self.world.variables.contains_key(&id);
        let creatures_called = &|name: &str| self.world.called(name);
        self.program.command(source, script, Prompt { is_set: &is_set, creatures_called, keeps_lets })
    }

    /// Whether `text` stops inside a block or a bracket, so that a prompt should ask for another line.
    pub(crate) fn is_unfinished(&self, text: &str) -> bool {
        let source = Source::new(FileId::COMMAND, "command", text.to_owned());
        // "Deck of many things" starts a deck only if nothing has that name.
        syntax::parse_script(&source).unfinished && (text.contains('\n') || self.clone().command(text, true).is_err())
    }

    fn declare(&mut self, source: &Source, script: &ast::File) -> Result<(), Error> {
        let uses = script.uses.iter().map(|line| Typed(source.slice(line.span).into()));
        let declarations = script.declarations.iter().map(|declaration| {
            let help: String = declaration.help.lines().map(|line| format!("# {line}\n")).collect();
            Typed((help + source.slice(declaration.span)).into())
        });
        // Only the last of each name is kept, and of each `use` line.
        let key = |typed: &Typed| typed.name().ok_or_else(|| typed.0.clone());
        let new: Map<_, Typed> = uses.chain(declarations).map(|typed| (key(&typed), typed)).collect();
        self.typed.retain(|old| !new.contains_key(&key(old)));
        self.set_aside.typed.retain(|old| !new.contains_key(&key(old)));
        self.typed.extend(new.into_values());
        self.request(vec![Typed::request(&self.typed)])?;
        // A path means nothing from another folder, so the campaign keeps the file and not the line.
        for line in script.uses.iter().filter(|line| line.is_path) {
            self.load([line.name.text.clone()])?;
            self.typed.retain(|typed| *typed.0 != *source.slice(line.span));
        }
        self.run_typed_tests()?;
        // Declaring a variable again starts it again, and a new deck starts full.
        for declaration in &script.declarations {
            let (owner, name) = (PROMPT_KEY.into(), fold(&declaration.name.text));
            if let DeclarationKind::Variable(_) | DeclarationKind::Table(_) | DeclarationKind::Procedure { .. } =
                declaration.kind
            {
                self.program.variables.find(&owner, &name).map(|id| self.world.variables.remove(id));
                self.program.callables.find(&owner, &name).map(|id| self.world.decks.shift_remove(&id));
            }
        }
        Ok(())
    }

    /// A test typed at the prompt runs at once, and is not kept.
    fn run_typed_tests(&mut self) -> Result<(), Error> {
        let typed = self.program.prompt_part(0).into_iter().flat_map(|module| module.tests.iter());
        typed.into_iter().try_for_each(|test| self.run_test(test))?;
        self.typed.retain(|typed| typed.name().is_some() || outline::is_use(&typed.0));
        Ok(())
    }
}

/// What follows the `roll` that people put before a one-line command, as they would in a shell or a chat.
fn after_roll(text: &str) -> Option<&str> {
    let (word, rest) = text.trim().split_once(' ')?;
    let rest = rest.trim_start();
    let is_verb =
        word.eq_ignore_ascii_case("roll") && rest.starts_with(|first: char| first.is_alphanumeric() || first == '[');
    (is_verb && !rest.contains('\n')).then_some(rest)
}
