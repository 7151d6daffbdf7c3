//! What files declare, once their names are resolved.

use std::sync::Arc;

use super::StatId;
use super::table::Table;
use super::tree::{Block, Call, Expr, Framed, Role, Text};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::duration::Unit;
use crate::source::Span;
use crate::syntax::QUOTES;
use crate::syntax::ast::{Declaration, Stacking};

/// What every declaration has.
#[derive(Clone, Debug)]
pub struct About {
    /// As its author wrote it.
    pub name: Arc<str>,
    pub name_span: Span,
    /// From its first word to its `end`.
    pub span: Span,
    /// The comment above it.
    pub help: String,
    /// Whether it is left out of listings and, for an effect, of text and summaries.
    pub is_hidden: bool,
}

impl About {
    pub fn of(declaration: &Declaration) -> About {
        let Declaration { name, span, help, .. } = declaration;
        let is_hidden = declaration.says_hidden || declaration.has_hidden_line();
        About { name: name.text.as_str().into(), name_span: name.span, span: *span, help: help.clone(), is_hidden }
    }
}

/// A table or a procedure.
#[derive(Debug)]
pub struct Callable {
    pub about: About,
    pub signature: Signature,
    /// One for each parameter.
    pub defaults: Vec<Option<Expr>>,
    /// The locals that it needs, its parameters first.
    pub slots: usize,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Table(Table),
    Procedure(Block),
}

/// What a caller needs to know. It is in place before any body is resolved, so order in a file is free.
#[derive(Clone, Debug)]
pub struct Signature {
    pub kind: CallableKind,
    pub parameters: Vec<Parameter>,
    /// Folded. The heading over the keys, if there is one, comes last.
    pub columns: Arc<[String]>,
    /// Whether its first line could not be read, so that calls cannot be checked.
    pub is_broken: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallableKind {
    Table,
    Deck,
    /// A table of one row, whose lines stay lines.
    Text,
    Procedure,
}

impl CallableKind {
    pub fn noun(self) -> &'static str {
        match self {
            CallableKind::Table => "table",
            CallableKind::Deck => "deck",
            CallableKind::Text => "text",
            CallableKind::Procedure => "procedure",
        }
    }
}

/// How a name takes what it is given. Its default decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Holds {
    #[default]
    Value,
    /// Dice stay unrolled.
    Dice,
    /// A table stays unrolled.
    Table,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// Folded.
    pub name: String,
    /// As it was written, if it has one.
    pub default: Option<String>,
    pub holds: Holds,
}

impl Parameter {
    /// The words of its default, if that is plain text in quotes.
    pub fn default_text(&self) -> Option<&str> {
        let words = self.default.as_ref()?.strip_prefix(QUOTES)?.strip_suffix(QUOTES)?;
        (!words.contains(QUOTES) && !words.contains(['[', '{', '\\'])).then_some(words)
    }
}

impl Callable {
    pub fn table(&self) -> Option<&Table> {
        if let Body::Table(table) = &self.body { Some(table) } else { None }
    }

    pub fn is_procedure(&self) -> bool {
        self.signature.kind == CallableKind::Procedure
    }

    /// Fails if `call` gives nothing for a parameter that has no default.
    pub fn check_none_missing(&self, call: &Call) -> Fallible<()> {
        let is_missing =
            |(slot, own): &(_, &Parameter)| own.default.is_none() && call.argument(Role::Parameter(*slot)).is_none();
        let Some((_, missing)) = self.signature.parameters.iter().enumerate().find(is_missing) else { return Ok(()) };
        let message = format!("`{}` needs a value for `{}`.", self.about.name, missing.name);
        Err(Diagnostic::new(message).help(self.how_it_goes()))
    }

    pub fn how_it_goes(&self) -> String {
        format!("It goes like this: `{}`.", self.usage())
    }

    /// Its name and parameters, as in `light_torch(tries = 3)`.
    pub fn usage(&self) -> String {
        let written = |parameter: &Parameter| match &parameter.default {
            Some(default) => format!("{} = {default}", parameter.name),
            None => parameter.name.clone(),
        };
        let parameters: Vec<String> = self.signature.parameters.iter().map(written).collect();
        if parameters.is_empty() {
            self.about.name.to_string()
        } else {
            format!("{}({})", self.about.name, parameters.join(", "))
        }
    }
}

/// A `var` or a `stat`: something with a starting value.
#[derive(Debug)]
pub struct Setting {
    pub about: About,
    /// `None` only while its file is being resolved.
    pub start: Option<Framed<Expr>>,
    pub holds: Holds,
    /// Whether it lasts for one result, and not for the campaign.
    pub is_same: bool,
}

#[derive(Debug)]
pub struct Effect {
    pub about: About,
    pub stacking: Stacking,
    pub says: Option<Text>,
    /// What results call it, where that is not its name.
    pub called: Option<Arc<str>>,
    pub modifiers: Vec<(StatId, Expr)>,
    /// The stats whose assignments move its amount. Each is among the modifiers too.
    pub drains: Vec<StatId>,
    pub ticks: Vec<Tick>,
    pub endings: Vec<Block>,
    /// The `when` handlers that have a condition.
    pub watchers: Vec<(Expr, Block)>,
    /// The locals that any one of these needs.
    pub slots: usize,
}

impl Effect {
    pub fn shown_name(&self) -> &Arc<str> {
        self.called.as_ref().unwrap_or(&self.about.name)
    }

    /// The body of each of its handlers.
    pub fn handlers(&self) -> impl Iterator<Item = &Block> {
        let ticks = self.ticks.iter().map(|tick| &tick.body);
        ticks.chain(&self.endings).chain(self.watchers.iter().map(|(_, body)| body))
    }
}

/// An `every` handler.
#[derive(Debug)]
pub struct Tick {
    pub count: i64,
    pub unit: Unit,
    pub body: Block,
}

#[derive(Debug)]
pub struct Test {
    pub about: About,
    pub body: Framed<Block>,
}
