//! Asks for odds, on a copy of the game.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Game;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::error::Error;
use crate::eval::Inputs;
use crate::number::Number;
use crate::odds::{self, Odds, Watch};
use crate::program::tree::{Expr, ExprKind, Role, Root, Statement, StatementKind};
use crate::program::walk::Node;
use crate::program::{Command, Prompt};
use crate::source::{FileId, Source};

/// Is told now and then what is being done, and how much of that, from 0 to 1.
pub type Progress = Box<dyn FnMut(&'static str, f64)>;

/// Whoever is waiting for work to be done.
#[derive(Clone, Default)]
pub struct Watcher {
    /// Stops the work, once it is set.
    pub cancel: Arc<AtomicBool>,
    /// Is called as each long piece of work starts.
    pub progress: Option<fn() -> Progress>,
}

/// What is measured, and how.
#[derive(Default)]
pub struct Inquiry<'a> {
    /// An expression to measure after the command, in place of the command's own result.
    pub of: Option<&'a str>,
    /// The answers to `ask` and `choose`, in order.
    pub answers: &'a [String],
    /// A total to look up in place of the roll, if the command is one roll on a table.
    pub on: Option<i64>,
    pub watcher: Watcher,
}

/// Some odds, and any that they are set beside.
pub struct Comparison(pub Odds, pub Option<Odds>);

impl serde::Serialize for Comparison {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.json(self.1.as_ref()).serialize(serializer)
    }
}

impl Game {
    /// The chances of what `command` can come to, or with `of` those of that expression afterwards.
    ///
    /// Nothing in the game changes, not even its luck. It takes about a second at most.
    ///
    /// # Errors
    /// A mistake or a limit that rolling the command could run into, or a refusal that is certain.
    pub fn odds(&self, command: &str, of: Option<&str>) -> Result<Odds, Error> {
        self.odds_with(command, &Inquiry { of, ..Inquiry::default() })
    }

    /// An empty `command` means what the first file opens with.
    #[doc(hidden)]
    pub fn compare(&self, command: &str, versus: Option<&str>, inquiry: Inquiry) -> Result<Comparison, Error> {
        let (odds, inquiry) = (self.odds_with(command, &inquiry)?, Inquiry { on: None, ..inquiry });
        Ok(Comparison(odds, versus.map(|other| self.odds_with(other, &inquiry)).transpose()?))
    }

    fn odds_with(&self, text: &str, inquiry: &Inquiry) -> Result<Odds, Error> {
        let (mut game, mut progress) = (self.clone(), inquiry.watcher.progress.map(|start| start()));
        let progress = progress.as_mut().map(|progress| &mut **progress as _);
        let mut watch = Watch { cancel: Some(inquiry.watcher.cancel.clone()), progress };
        // A `let` has to last, for the expression that is measured afterwards to see it.
        let mut command = game.command_or_opening(text, inquiry.of.is_some())?;
        inquiry.on.map(|total| game.aim(&mut command, total)).transpose()?;
        let of = inquiry.of.map(|of| game.follow_up(of, &command)).transpose()?;
        let on = inquiry.on.map(|total| format!(" on {total}")).unwrap_or_default();
        let subject = match inquiry.of {
            Some(of) => format!("{} after {}{on}", of.trim(), command.source.text.trim()),
            None => format!("{}{on}", command.source.text.trim()),
        };
        let (before, measured) = of.as_ref().map_or((None, &command.body), |of| (Some(&command.body), &of.body));
        let (program, world) = (&*game.program, &game.world);
        let inputs = Inputs { program, world, before, measured, answers: inquiry.answers };
        odds::find(&subject, inputs, &game.random, &mut watch).map_err(|mistake| {
            let is_in_of = mistake.span().is_some_and(|span| span.file == FileId::FOLLOW_UP);
            program.error(vec![mistake], Some(&of.as_ref().filter(|_| is_in_of).unwrap_or(&command).source))
        })
    }

    /// Gives the command's roll the argument `on: total`.
    fn aim(&self, command: &mut Command, total: i64) -> Fallible<()> {
        if let [Statement { kind: StatementKind::Show(only), .. }] = &mut command.body.code[..]
            && let Expr { kind: ExprKind::Call(call), span, is_bare_call, .. } = only
            && let Some(call) = Arc::get_mut(call)
            && self.program.table(call.callee).is_some()
            && !call.arguments.iter().any(|(role, _)| role.replaces_the_dice() || *role == Role::Count)
        {
            let total = Expr::new(ExprKind::Number(Number::Whole(total)), *span);
            call.arguments.push((Role::On, total));
            *is_bare_call = false;
            return Ok(());
        }
        Err(Diagnostic::new("`--on` needs one roll on a table, with no `on:` of its own.")
            .help(format!("In code, write `(on: {total})` after the table's name.")))
    }

    /// Resolves `text`, which may use the variables that `command` makes.
    fn follow_up(&mut self, text: &str, command: &Command) -> Result<Command, Error> {
        let mut made = Vec::new();
        for statement in &command.body.code {
            Node::Statement(statement).walk(&mut |node| {
                if let Some(StatementKind::Assign(place, ..)) = node.statement()
                    && let Root::Variable(id) = place.root
                {
                    made.push(id);
                }
            });
        }
        let source = Source::new(FileId::FOLLOW_UP, "--of", text.to_owned());
        let is_set = |id| made.contains(&id) || self.world.variables.contains_key(&id);
        let script = self.program.parse_command(&source, &is_set)?;
        self.program.command(source, script, Prompt { is_set: &is_set, company: &self.world, keeps_lets: false })
    }
}
