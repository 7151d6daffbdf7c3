//! Turns what is typed at the prompt into something to run.

use std::sync::Arc;

use super::advice;
use super::resolve::Resolver;
use super::scope::Scope;
use super::tree::{Block, Framed};
use super::{CallableId, Item, Module, Origin, PROMPT_KEY, Program, Request, Space, VariableId};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::name::fold;
use crate::source::{FileId, Source, Span};
use crate::syntax;
use crate::syntax::ast::{self, Mention, Name, Node, NodeKind};
use crate::syntax::key::DASHES;

/// One command, resolved against a program and good for as long as that is not reloaded.
#[derive(Debug)]
pub struct Command {
    pub source: Arc<Source>,
    pub body: Framed<Block>,
}

/// What a command needs to know about the prompt that it is typed at.
#[derive(Clone, Copy)]
pub struct Prompt<'a> {
    /// Whether a variable made at the prompt exists now.
    pub is_set: &'a dyn Fn(VariableId) -> bool,
    /// The campaign's creatures with a folded name.
    pub creatures_called: &'a dyn Fn(&str) -> Vec<Namesake>,
    /// Whether a `let` outside any block lasts for later commands.
    pub keeps_lets: bool,
}

/// A creature that has the name asked for.
pub struct Namesake {
    pub number: u32,
    /// In `creatures`, from 1.
    pub position: usize,
}

type Reading = Result<Framed<Block>, Vec<Diagnostic>>;

impl Program {
    /// Resolves a command whose code is `script`, loading any bundled or installed file that it names.
    ///
    /// An exact table name wins, then the inside of a `[ ]`, then code, then the name of such a file.
    pub fn command(
        self: &mut Arc<Self>,
        source: Arc<Source>,
        script: ast::File,
        prompt: Prompt,
    ) -> Result<Command, Error> {
        let body = self.choose_reading(&source, script, prompt)?;
        match body {
            Ok(body) => Ok(Command { source, body }),
            Err(mistakes) => match self.file_meant(&source.text)? {
                Some(command) => Ok(command),
                None => Err(self.error(mistakes, Some(&source))),
            },
        }
    }

    /// The command that rolls the bundled or installed file called `name`, if nothing else is called that.
    fn file_meant(self: &mut Arc<Self>, name: &str) -> Result<Option<Command>, Error> {
        let key = fold(name.trim());
        if self.library.volume(&key).is_none() || self.look_up(Space::Value, &key, |_| true)?.is_some() {
            return Ok(None);
        }
        *self = Arc::new(self.with(&[Request::Library(key.clone())])?);
        self.modules.get(key.as_str()).map(|module| self.first_table(module)).transpose()
    }

    /// The command that runs what a file opens with.
    pub fn first_table(&self, module: &Module) -> Result<Command, Error> {
        let Some(id) = self.opening(module) else {
            let help = match module.origin == Origin::Bundled {
                true => "`tumble list` shows what is in it.",
                false => "A table starts with a line such as `table Weather`, and finishes with `end`.",
            };
            return Err(Diagnostic::new(format!("{} has no table to roll on.", module.location.name))
                .help(help)
                .into());
        };
        self.command_for(id)
    }

    /// The command that rolls on a table or runs a procedure, with no arguments.
    pub fn command_for(&self, id: CallableId) -> Result<Command, Error> {
        let text = self.callables.get(id).map_or("", |callable| &callable.about.name);
        let source = Source::new(FileId::COMMAND, "command", text.to_owned());
        let name = Name { text: text.to_owned(), span: source.span_of(&source.text) };
        let scope = Scope::of_prompt(self, &|_| false);
        let body = Resolver::new(&scope, &source)
            .bare_call(id, &name)
            .map_err(|mistake| self.error(vec![mistake], Some(&source)))?;
        Ok(Command { source, body })
    }

    fn choose_reading(
        self: &mut Arc<Self>,
        source: &Source,
        script: ast::File,
        prompt: Prompt,
    ) -> Result<Reading, Error> {
        let text = source.text.trim();
        let whole = Name { text: text.to_owned(), span: source.span_of(text) };
        // Plain dice need no look through the bundled and installed files, which is most of start-up.
        let is_loaded = |name: &str| self.modules.values().any(|module| module.item(Space::Value, name).is_some());
        if script.mistakes.is_empty()
            && matches!(&script.statements[..], [only] if is_plain_dice(only))
            && !is_loaded(&fold(text))
        {
            return self.read(source, &script.statements, prompt);
        }
        // Folding would make `cave -1` into the name "Cave 1".
        let has_modifier =
            text.split(' ').skip(1).any(|word| word.strip_prefix(DASHES).is_some_and(|rest| !rest.is_empty()));
        if !has_modifier && self.has_callable(&whole, prompt)? {
            return self.read(source, &[exact(whole)], prompt);
        }
        let mut bracket_mistakes = None;
        if let Some(bracket) = syntax::parse_bracket(source) {
            let is_meant = match &bracket.kind {
                NodeKind::Mention(mention) => {
                    !script.mistakes.is_empty() || self.has_callable(&mention.title, prompt)?
                }
                _ => !text.contains("||"),
            };
            let is_only_words = !text.contains(|mark| "=<>*/;".contains(mark)) && !syntax::starts_statement(text);
            // In sound code, a bar is inside quotes, and parts no choices.
            let is_code = text.contains("||") || (text.contains('|') && script.mistakes.is_empty());
            match self.read(source, &[bracket], prompt)? {
                Ok(body) if !is_code => return Ok(Ok(body)),
                Err(mistakes) if is_meant && is_only_words && is_wordy(text, &script) => {
                    let advice = self.at_prompt(prompt, |scope| advice::for_words(scope, &whole)).ok().flatten();
                    bracket_mistakes = Some(mistakes.into_iter().map(|each| each.maybe_help(advice.clone())).collect());
                }
                _ => {}
            }
        }
        let is_text = text.starts_with(['[', '{']) || (!script.mistakes.is_empty() && is_row_text(text));
        if let Some(row_text) = is_text.then(|| syntax::parse_text(source)).flatten() {
            match self.read(source, &[row_text], prompt)? {
                Ok(body) => return Ok(Ok(body)),
                Err(mistakes) if !script.mistakes.is_empty() => return Ok(Err(mistakes)),
                Err(_) => {}
            }
        }
        let code = if script.mistakes.is_empty() {
            self.read(source, &script.statements, prompt)?
        } else {
            Err(script.mistakes)
        };
        Ok(code.map_err(|mistakes| bracket_mistakes.unwrap_or(mistakes)))
    }

    fn has_callable(self: &mut Arc<Self>, name: &Name, prompt: Prompt) -> Result<bool, Error> {
        let found = self.at_prompt(prompt, |scope| {
            scope.find_where(Space::Value, name, |item| matches!(item, Item::Callable(_)))
        })?;
        Ok(!matches!(found, Ok(None)))
    }

    /// What a name typed at the prompt means, of those that `fit`.
    pub fn look_up(
        self: &mut Arc<Self>,
        space: Space,
        name: &str,
        fits: impl Fn(Item) -> bool,
    ) -> Result<Option<Item>, Error> {
        let name = Name { text: name.to_owned(), span: Span::new(FileId::COMMAND, 0..0) };
        let found = self.at_prompt(
            Prompt { is_set: &|_| false, creatures_called: &|_| Vec::new(), keeps_lets: false },
            |scope| match (scope.find_where(space, &name, &fits)?, name.text.split_once('.')) {
                (None, Some((file, own))) => scope.find_in(&Name { text: file.to_owned(), ..name }, space, own),
                (found, _) => Ok(found),
            },
        )?;
        found.map_err(|clash: Diagnostic| clash.into())
    }

    fn read(self: &mut Arc<Self>, source: &Source, code: &[Node], prompt: Prompt) -> Result<Reading, Error> {
        code.iter().for_each(|node| self.number_new_variables(node));
        self.at_prompt(prompt, |scope| Resolver::new(scope, source).command(code, prompt.keeps_lets))
    }

    /// Numbers each name that `node` assigns to, in case it turns out to be a new variable.
    fn number_new_variables(self: &mut Arc<Self>, node: &Node) {
        let assigned = match &node.kind {
            NodeKind::Let(name, _) => Some(name),
            NodeKind::Assign { place, .. } if let NodeKind::Name(name) = &place.kind => Some(name),
            _ => None,
        };
        if let Some(name) = assigned.map(|name| fold(&name.text))
            && self.variables.find(&PROMPT_KEY.into(), &name).is_none()
        {
            Arc::make_mut(self).variables.intern(&PROMPT_KEY.into(), name);
        }
        node.for_each_child(&mut |child| self.number_new_variables(child));
    }

    /// Does `work` in the prompt's scope, and again whenever it wants a file that is not yet loaded.
    fn at_prompt<T>(self: &mut Arc<Self>, prompt: Prompt, work: impl Fn(&Scope) -> T) -> Result<T, Error> {
        loop {
            let scope = Scope::of_prompt(self, prompt.is_set).with_creatures(prompt.creatures_called);
            let result = work(&scope);
            let wanted: Vec<Request> =
                scope.wanted.take().iter().map(|key| Request::Library(key.to_string())).collect();
            if wanted.is_empty() {
                return Ok(result);
            }
            *self = Arc::new(self.with(&wanted)?);
        }
    }
}

fn is_plain_dice(node: &Node) -> bool {
    !node.contains(&|part| !matches!(part.kind, NodeKind::Number(_) | NodeKind::Dice(_) | NodeKind::Arithmetic(..)))
}

fn exact(title: Name) -> Node {
    let span = title.span;
    let mention = Mention {
        count: None,
        unique: false,
        title,
        arguments: Vec::new(),
        column: None,
        bonus: None,
        condition: None,
    };
    Node::leaf(NodeKind::Mention(Box::new(mention)), span)
}

/// Whether a command that fails as code was more likely meant as a table's name than as dice.
fn is_wordy(text: &str, script: &ast::File) -> bool {
    let is_word =
        |word: &str| word.len() > 1 && word.chars().all(|letter| letter.is_alphabetic() || "_-'’".contains(letter));
    script.mistakes.is_empty() || text.split([' ', '(', '.']).any(is_word)
}

fn is_row_text(text: &str) -> bool {
    (text.contains(['[', '{']) || text.to_ascii_lowercase().contains("a/an"))
        && !text.contains(['=', '"'])
        && !syntax::starts_statement(text)
}
