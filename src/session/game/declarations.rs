//! Reads what is typed at the prompt, and keeps the declarations among it.

use std::sync::Arc;

use super::Game;
use crate::error::Error;
use crate::limits;
use crate::name::fold;
use crate::program::{Command, Map, PROMPT_KEY, Prompt, Request, Set, Space};
use crate::source::{FileId, Source};
use crate::syntax::ast::{self, DeclarationKind, Node, NodeKind};
use crate::syntax::outline::Keyword;
use crate::syntax::{self, outline};

/// A declaration or a `use` line, as it was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration(pub Arc<str>);

impl Declaration {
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

    /// The bytes that it takes in the file that it is loaded as.
    pub fn length(&self) -> usize {
        self.0.len() + 1
    }
}

impl Game {
    /// What was declared at the prompt, loaded or not.
    pub(crate) fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.set_aside.declarations.iter().chain(self.declared.iter().flat_map(|part| &**part))
    }

    /// The names that have been declared since the game was as `before`.
    pub(in crate::session) fn declared_since(&self, before: &Game) -> Vec<String> {
        let shared = self.declared.iter().zip(&before.declared).take_while(|(new, old)| Arc::ptr_eq(new, old)).count();
        let old = before.declared[shared..].iter().flat_map(|part| &**part);
        let old: Set<_> = old.map(|declaration| declaration.0.as_ptr()).collect();
        let new = self.declared[shared..].iter().flat_map(|part| &**part);
        new.filter(|it| !old.contains(&it.0.as_ptr()) && it.name().is_some()).map(|it| it.title().to_owned()).collect()
    }

    /// What loads `declarations` as the next part, in place of any later ones.
    pub(super) fn next_part(&self, declarations: &[Declaration]) -> Vec<Request> {
        let (next, text) = (self.declared.len(), declarations.iter().flat_map(|each| [&each.0, "\n"]).collect());
        let later = (next + 1..).take_while(|part| self.program.prompt_part(*part).is_some());
        later.map(|part| Request::Prompt(part, String::new())).chain([Request::Prompt(next, text)]).collect()
    }

    /// With no `text`, what the first file opens with.
    pub(super) fn command_or_opening(&mut self, text: &str, keeps_lets: bool) -> Result<Command, Error> {
        if text.is_empty() { self.program.first_table(self.first_file()?) } else { self.command(text, keeps_lets) }
    }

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
        let source = as_source(text);
        let script = self.program.parse_command(&source, &|id| self.world.variables.contains_key(&id))?;
        if script.mistakes.is_empty() && !(script.declarations.is_empty() && script.uses.is_empty()) {
            self.declare(&source, &script)?;
        }
        let conditions = self.program.new_conditions(&script)?;
        if script.mistakes.is_empty() && !conditions.is_empty() {
            let declaration = |name| format!("effect {name} stacks strongest\nend\n");
            let source = as_source(conditions.iter().map(declaration).collect::<String>());
            self.declare(&source, &syntax::parse_script(&source))?;
        }
        self.resolve(source, script, keeps_lets)
    }

    /// Resolves `text`, which is code that declares nothing. A page calls only this, so its engine has no other reading.
    pub(in crate::session) fn code(&mut self, text: &str) -> Result<Command, Error> {
        let source = as_source(text);
        let is_set = |id| self.world.variables.contains_key(&id);
        let script = self.program.parse_command(&source, &is_set)?;
        let prompt = Prompt { is_set: &is_set, company: &self.world, keeps_lets: false };
        self.program.code(&source, &script, prompt)?.map_err(|mistakes| self.program.error(mistakes, Some(&source)))
    }

    fn resolve(&mut self, source: Arc<Source>, script: ast::File, keeps_lets: bool) -> Result<Command, Error> {
        let is_set = |id| self.world.variables.contains_key(&id);
        self.program.command(source, script, Prompt { is_set: &is_set, company: &self.world, keeps_lets })
    }

    /// Whether `text` stops inside a block or a bracket, so that a prompt should ask for another line.
    pub(in crate::session) fn is_unfinished(&self, text: &str) -> bool {
        let source = as_source(text);
        syntax::parse_script(&source).unfinished && (text.contains('\n') || !self.clone().has_a_meaning(&source))
    }

    /// "Deck of many things" starts a deck only if nothing has that name.
    fn has_a_meaning(&mut self, line: &Arc<Source>) -> bool {
        let Ok(script) = self.program.parse_command(line, &|_| false) else { return false };
        // Resolving an unknown name would search every other for one to suggest.
        let is_unknown = matches!(&script.statements[..], [Node { kind: NodeKind::Mention(mention), .. }]
            if !mention.title.text.contains('.')
                && matches!(self.program.look_up(Space::Value, &mention.title.text, |_| true), Ok(None))
                && self.program.library.volume(&fold(&line.text)).is_none());
        !is_unknown && self.resolve(line.clone(), script, true).is_ok()
    }

    fn declare(&mut self, source: &Source, script: &ast::File) -> Result<(), Error> {
        let uses = script.uses.iter().map(|line| Declaration(source.slice(line.span).into()));
        let declarations = script.declarations.iter().map(|declaration| {
            let help: String = declaration.help.lines().map(|line| format!("# {line}\n")).collect();
            Declaration((help + source.slice(declaration.span)).into())
        });
        // Only the last of each name is kept, and of each `use` line.
        let key = |declaration: &Declaration| declaration.name().ok_or_else(|| declaration.0.clone());
        let new: Map<_, Declaration> = uses.chain(declarations).map(|each| (key(&each), each)).collect();
        self.set_aside.declarations.retain(|old| !new.contains_key(&key(old)));
        // Earlier parts are loaded again if their meaning could change. So are small ones, which keeps the parts few.
        let mut names = new.keys().map(Result::as_ref);
        let only_adds = names.all(|name| name.is_ok_and(|(space, name)| self.program.is_unheard_of(*space, name)));
        let mut part: Vec<Declaration> = new.values().cloned().collect();
        while let Some(earlier) = self.declared.pop_if(|earlier| !only_adds || earlier.len() <= part.len()) {
            part.splice(..0, earlier.iter().filter(|old| !new.contains_key(&key(old))).cloned());
        }
        self.request(self.next_part(&part))?;
        // A path means nothing from another folder, so the campaign keeps the file and not the line.
        for line in script.uses.iter().filter(|line| line.is_path) {
            self.load([line.name.text.clone()])?;
            part.retain(|declaration| *declaration.0 != *source.slice(line.span));
        }
        // A test runs at once, and is not kept.
        let mut tests = self.program.prompt_part(self.declared.len()).into_iter().flat_map(|part| part.tests.iter());
        tests.try_for_each(|test| self.run_test(test, self.seed))?;
        part.retain(|declaration| declaration.name().is_some() || outline::is_use(&declaration.0));
        self.declared.push(part.into());
        // Declaring a variable again starts it again, and a new deck starts full.
        for declaration in &script.declarations {
            let (owner, name) = (PROMPT_KEY.into(), fold(&declaration.name.text));
            if !matches!(
                declaration.kind,
                DeclarationKind::Stat(_) | DeclarationKind::Effect(_) | DeclarationKind::Test(_)
            ) {
                self.program.variables.find(&owner, &name).map(|id| self.world.variables.remove(id));
                self.program.callables.find(&owner, &name).map(|id| self.world.decks.shift_remove(&id));
            }
        }
        Ok(())
    }
}

fn as_source(text: impl Into<String>) -> Arc<Source> {
    Source::new(FileId::COMMAND, "command", text.into())
}

/// What follows the `roll` that people put before a one-line command, as they would in a shell or a chat.
pub fn after_roll(text: &str) -> Option<&str> {
    let (word, rest) = text.trim().split_once(' ')?;
    let rest = rest.trim_start();
    let is_verb =
        word.eq_ignore_ascii_case("roll") && rest.starts_with(|first: char| first.is_alphanumeric() || first == '[');
    (is_verb && !rest.contains('\n')).then_some(rest)
}
