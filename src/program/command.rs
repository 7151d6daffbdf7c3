//! Turns what is typed at the prompt into something to run.

use std::sync::Arc;

use super::advice;
use super::builtin::Sort;
use super::definition::Callable;
use super::resolve::Resolver;
use super::scope::Scope;
use super::tree::{Block, ExprKind, Framed, StatementKind};
use super::walk::Node as Walked;
use super::{CallableId, Item, Map, Module, Origin, PROMPT_KEY, Program, Request, Space, VariableId};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::limits;
use crate::name::{self, fold};
use crate::source::{self, FileId, Source, Span};
use crate::syntax::ast::{self, Mention, Name, Node, NodeKind};
use crate::syntax::tree::Tree;
use crate::syntax::{self, DASHES, Opening};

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
    pub company: &'a dyn Company,
    /// Whether a `let` outside any block lasts for later commands.
    pub keeps_lets: bool,
}

/// What a command may ask about the campaign. With `()` there is none.
pub trait Company {
    /// Who answers to a name.
    fn called(&self, _name: &str) -> Called {
        Called::Nobody
    }

    /// The names of its creatures.
    fn names(&self) -> Vec<&str> {
        Vec::new()
    }

    /// What a variable holds, if it is set. A list of nothing but creatures counts as a creature.
    fn sort_of(&self, _variable: VariableId) -> Option<Sort> {
        None
    }
}

impl Company for () {}

/// Creatures are given by their numbers.
pub enum Called {
    Nobody,
    /// `is_whole` says that it was called by more than the start of its name.
    One {
        number: u32,
        is_whole: bool,
    },
    /// A plural.
    All(Vec<u32>),
    Doubtful(Diagnostic),
}

#[derive(PartialEq)]
enum Shape {
    /// The whole command is the name of a table or a procedure.
    Name,
    /// It opens with a table to roll on.
    Roll,
    Other,
}

impl Prompt<'_> {
    /// One that has no variables and no creatures.
    pub const BARE: Prompt<'static> = Prompt { is_set: &|_| false, company: &(), keeps_lets: false };
}

impl Program {
    pub fn parse_command(
        self: &mut Arc<Self>,
        source: &Arc<Source>,
        is_set: &dyn Fn(VariableId) -> bool,
    ) -> Result<ast::File, Error> {
        let shape = self.shape_of(source, Prompt { is_set, ..Prompt::BARE })?;
        if shape != Shape::Name {
            return Ok(syntax::parse_command(source, shape == Shape::Roll));
        }
        let whole = Name::of(source::trim(&source.text), source);
        let span = whole.span;
        let roll = Node::leaf(NodeKind::Mention(Box::new(Mention::of(whole))), span);
        Ok(ast::File { statements: vec![roll], ..ast::File::default() })
    }

    pub fn command_tree(self: &mut Arc<Self>, source: &Arc<Source>) -> Tree {
        Tree::of_command(source, self.shape_of(source, Prompt::BARE).is_ok_and(|shape| shape != Shape::Other))
    }

    /// `crit +2` and `gold +2` differ only in what the name means, so that is looked up first.
    fn shape_of(self: &mut Arc<Self>, source: &Arc<Source>, prompt: Prompt) -> Result<Shape, Error> {
        let (opening, whole) = (Opening::of(source), Name::of(source::trim(&source.text), source));
        // Plain dice need no look through the bundled and installed files, which is most of start-up.
        let is_loaded = |name: &str| self.modules.values().any(|module| module.item(Space::Value, name).is_some());
        if matches!(opening, Opening::Dice) && !is_loaded(&fold(&whole.text)) {
            return Ok(Shape::Other);
        }
        // Folding would make `cave -1` into the name "Cave 1".
        let is_negative = |word: &str| word.strip_prefix(DASHES).is_some_and(|rest| !rest.is_empty());
        let may_be_name = !whole.text.split(' ').skip(1).any(is_negative);
        self.at_prompt(prompt, |scope| match &opening {
            _ if may_be_name && !matches!(scope.command_named(&whole), Ok(None)) => Shape::Name,
            Opening::Title { title, is_code } if Resolver::new(scope, source).can_roll(title, *is_code) => Shape::Roll,
            _ => Shape::Other,
        })
    }

    /// Resolves `script` or gives its mistakes, loading any bundled or installed file that it names.
    pub fn code(
        self: &mut Arc<Self>,
        source: &Arc<Source>,
        script: &ast::File,
        prompt: Prompt,
    ) -> Result<Result<Command, Vec<Diagnostic>>, Error> {
        if !script.mistakes.is_empty() {
            return Ok(Err(script.mistakes.clone()));
        }
        script.statements.iter().for_each(|node| self.number_new_variables(node));
        let resolve = |scope: &Scope| Resolver::new(scope, source).command(&script.statements, prompt.keeps_lets);
        Ok(self.at_prompt(prompt, resolve)?.map(|body| Command { source: source.clone(), body }))
    }

    /// Resolves a command that was parsed as `script`: as code, or else as a file's name or as words without brackets.
    pub fn command(
        self: &mut Arc<Self>,
        source: Arc<Source>,
        script: ast::File,
        prompt: Prompt,
    ) -> Result<Command, Error> {
        let as_code = match self.code(&source, &script, prompt)? {
            Ok(command) if !self.counts_on_nothing(&command) => return Ok(command),
            as_code => as_code,
        };
        let typed = Name::of(source::trim(&source.text), &source);
        if let Some(command) = self.file_meant(&typed.text)? {
            return Ok(command);
        }
        let is_words = matches!(&script.statements[..], [Node { kind: NodeKind::Mention(_), .. }]);
        let worded = |scope: &Scope| Resolver::new(scope, &source).worded(syntax::parse_words(&source)?, &typed);
        match self.at_prompt(prompt, worded)? {
            Some(Ok(body)) => return Ok(Command { source, body }),
            Some(Err(found)) => return Err(self.error(found, Some(&source))),
            None => {}
        }
        let advice = is_words.then(|| advice::for_words(&typed.text)).flatten();
        let advised = |mistake: Diagnostic| mistake.maybe_help(advice.clone());
        as_code.map_err(|mistakes| self.error(mistakes.into_iter().map(advised).collect(), Some(&source)))
    }

    /// As code, `reaction +1` and `next round` would take for a number a procedure that gives no value.
    fn counts_on_nothing(&self, command: &Command) -> bool {
        let gives_nothing =
            |it: &Callable| it.is_procedure() && !Walked::Callable(it).contains(&Walked::returns_a_value);
        command.body.code.iter().any(|statement| {
            if let StatementKind::Show(shown) = &statement.kind
                && let ExprKind::Arithmetic(_, first, _) | ExprKind::Timed(first, _) = &shown.kind
                && let ExprKind::Call(call) = &first.kind
            {
                return self.callables.get(call.callee).is_some_and(gives_nothing);
            }
            false
        })
    }

    /// The conditions that `script` applies which nothing declares, and which are no slip for one that is declared.
    pub fn new_conditions(self: &mut Arc<Self>, script: &ast::File) -> Result<Vec<String>, Error> {
        fn gather(node: &Node, names: &mut Map<String, Name>) {
            if let NodeKind::Apply { dose, .. } = &node.kind
                && dose.file.is_none()
            {
                names.insert(fold(&dose.effect.text), dose.effect.clone());
            }
            node.for_each_child(&mut |child| gather(child, names));
        }
        let mut names = Map::default();
        script.statements.iter().for_each(|node| gather(node, &mut names));
        if names.is_empty() {
            return Ok(Vec::new());
        }
        self.at_prompt(Prompt::BARE, |scope| {
            let is_effect = |item| matches!(item, Item::Effect(_));
            let unknown = names.values().filter(|name| matches!(scope.find(Space::Trait, name), Ok(None)));
            let is_new = |name: &&Name| name::nearest(&name.text, scope.names(Space::Trait, is_effect)).is_none();
            unknown.take(limits::MESSAGES).filter(is_new).map(|name| name.text.clone()).collect()
        })
    }

    /// The command that rolls the bundled or installed file called `name`, if nothing else is called that.
    fn file_meant(self: &mut Arc<Self>, name: &str) -> Result<Option<Command>, Error> {
        let key = fold(name);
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
            let message = format!("{} has no table to roll on.", module.location.name);
            return Err(Diagnostic::new(message).help(help).into());
        };
        self.command_for(id)
    }

    /// The command that rolls on a table or runs a procedure, with no arguments.
    pub fn command_for(&self, id: CallableId) -> Result<Command, Error> {
        let text = self.callables.get(id).map_or("", |callable| &callable.about.name);
        let source = Source::new(FileId::COMMAND, "command", text.to_owned());
        let name = Name { text: text.to_owned(), span: source.span_of(&source.text) };
        let body = Resolver::new(&Scope::of_prompt(self, Prompt::BARE), &source).bare_call(id, &name);
        let body = body.map_err(|mistake| self.error(vec![mistake], Some(&source)))?;
        Ok(Command { source, body })
    }

    /// What a name typed at the prompt means, of those that `fit`.
    pub fn look_up(
        self: &mut Arc<Self>,
        space: Space,
        name: &str,
        fits: impl Fn(Item) -> bool,
    ) -> Result<Option<Item>, Error> {
        let name = Name { text: name.to_owned(), span: Span::new(FileId::COMMAND, 0..0) };
        let found = self.at_prompt(Prompt::BARE, |scope| {
            match (scope.find_where(space, &name, &fits)?, name.text.split_once('.')) {
                (None, Some((file, own))) => scope.find_in(&Name { text: file.to_owned(), ..name }, space, own),
                (found, _) => Ok(found),
            }
        })?;
        found.map_err(|clash: Diagnostic| clash.into())
    }

    /// Numbers each name that `node` assigns to, in case it turns out to be a new variable.
    pub(super) fn number_new_variables(self: &mut Arc<Self>, node: &Node) {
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
    pub(super) fn at_prompt<T>(self: &mut Arc<Self>, prompt: Prompt, work: impl Fn(&Scope) -> T) -> Result<T, Error> {
        loop {
            let scope = Scope::of_prompt(self, prompt);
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
