//! What loading must know of a built-in function. The functions themselves are the rows of `eval::builtins`.

use crate::number::{Arithmetic, Unary};

/// Every built-in function. A program is handed them, since only the walker can run one.
pub type Builtins = &'static [Builtin];

#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    /// An example of a call. The name is what comes before its parenthesis.
    pub usage: &'static str,
    /// What each argument may be.
    pub takes: &'static [&'static [Sort]],
    /// How many of those must be given.
    pub needs: usize,
    pub purity: Purity,
    pub help: &'static str,
    /// How an export tells a GM to do it by hand, with `{}` for each argument. With none, it is named.
    pub in_words: Option<&'static str>,
    pub form: Form,
    /// Its position among the built-ins.
    pub index: usize,
}

/// What a call does besides giving a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purity {
    /// Nothing, but for any luck that it takes.
    Pure,
    /// It uses up an answer.
    Asks,
    /// It changes the campaign.
    Acts,
}

/// What an expression plainly is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Number,
    Truth,
    Text,
    List,
    Time,
    Creature,
}

/// How a call is resolved. Most take values; the rest look at what is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Values,
    /// Of one number, it is this operator, and so can wait inside `dice(...)`.
    Unary(Unary),
    /// Of several values, it is this operator.
    Extreme(Arithmetic),
    /// It takes a list, and a table given in its place is a mistake. `shuffle` takes a deck too.
    OfList,
    Dice,
    Table,
    Rows,
    Remaining,
    Creature,
    TimeLeft,
    Base,
}

impl Builtin {
    pub fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }

    pub fn is(&self, name: &str) -> bool {
        self.usage.strip_prefix(name).is_some_and(|rest| rest.starts_with('('))
    }

    pub fn most_arguments(&self) -> usize {
        if matches!(self.form, Form::Extreme(_)) { crate::limits::PARAMETERS } else { self.takes.len() }
    }
}
