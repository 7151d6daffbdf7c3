//! The one tree-walker. It is handed its chance, its answers and its budget, and never prints.

mod aside;
mod ask;
mod assign;
mod builtins;
mod call;
mod clock;
mod company;
mod compare;
mod creature;
mod dice;
mod draw;
mod effect;
mod english;
mod expect;
mod expression;
mod frame;
mod group;
mod indirect;
mod list;
mod look_up;
mod luck;
mod mentions;
mod naming;
mod operator;
mod page;
mod record;
mod replay;
mod restriction;
mod row;
mod says;
mod stat;
mod statement;
mod summary;
mod survey;
mod text;
mod variable;
mod wording;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

pub use aside::NoLuck;
pub use ask::{Answers, Listed, Question};
pub use builtins::builtins;
pub use english::figures::commas;
pub use english::{plural, reworded, sentence, takes_an};
pub use naming::roll_call;
pub use record::{Draw, Event, Fell, HIDDEN, Step};
pub use replay::Replay;
pub use summary::{Applied, Passage, Summary};
pub use survey::{Audience, Finding, Inputs, Plan, last_roll};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::dice::{Chance, Tray};
use crate::limits::{self, Budget};
use crate::program::definition::About;
use crate::program::tree::{Block, Framed, Statement, StatementKind};
use crate::program::{EffectId, Program, StatId};
use crate::source::FileId;
use crate::world::{CreatureId, Value, World};
use frame::Frame;
use luck::Luck;
use page::Page;
use record::Record;

/// Runs code against a copy of a world. Its methods are spread over this module's children, by topic.
pub struct Machine<'a> {
    program: &'a Program,
    /// Copied on the first change, so a command that changes nothing costs nothing.
    pub world: Cow<'a, World>,
    luck: Luck<'a>,
    answers: &'a mut dyn Answers,
    /// Answers queued by a test.
    rigged_answers: VecDeque<String>,
    tray: Tray,
    pub page: Page,
    record: Record,
    replay: Option<&'a Replay>,
    /// The locals of every frame, the innermost last.
    locals: Vec<Value>,
    frame: Frame,
    /// The `same` values that this result has worked out so far.
    sames: Vec<variable::Same>,
    /// The tables, procedures and effects that are running.
    running: Vec<&'a About>,
    /// The stats whose `modifies` are being added up, each with its total so far.
    modifying: Vec<(CreatureId, StatId, Value)>,
    /// The files that give defaults, and the installed file that was running when they were found.
    known_defaults: Option<(Option<FileId>, stat::FileKeys)>,
    /// Built by the first `pass`, and then kept up.
    agenda: Option<clock::Agenda>,
    /// Whether `halt` has been called since the clock was last set going.
    is_halted: bool,
    /// How many calls deep an effect is being applied, which, and whether it is its length that is being worked out.
    rolls_for: Option<(usize, EffectId, bool)>,
    /// Built when a creature is first made, and then kept up.
    names_taken: Option<naming::Taken>,
    /// Whether the next `rows(...)` is inside `dice(...)`.
    keeps_dice: bool,
    /// The words of the last command that rolled on a table.
    pub last_result: Arc<str>,
    /// How many times luck has been called on, or a question asked.
    times_drawn: u64,
    /// Whether it is a command that is being run, where each table first clears the stand-ins' effects, and not a test.
    is_command: bool,
    /// Whether each roll on a table must be seen: for the tree of rolls, for odds, or to be given `next_total`.
    is_watched: bool,
    /// The stack has room for another call, as long as it has not reached this address.
    stack_floor: usize,
    /// A total to use in place of the next table's roll.
    next_total: Option<i64>,
    /// The value of the last expression at the top level.
    last: Value,
    /// Set while the walker is being run for odds.
    survey: Option<survey::Survey<'a>>,
}

/// What a machine is handed.
pub struct Setup<'a> {
    pub chance: &'a mut dyn Chance,
    pub answers: &'a mut dyn Answers,
    pub budget: Budget,
    /// Whether to keep the tree of rolls.
    pub traces: bool,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, world: &'a World, setup: Setup<'a>) -> Machine<'a> {
        let luck = Luck::new(setup.chance, setup.traces);
        Machine {
            program,
            world: Cow::Borrowed(world),
            is_watched: matches!(luck, Luck::Watched(_)),
            luck,
            answers: setup.answers,
            rigged_answers: VecDeque::new(),
            tray: Tray::new(setup.budget, setup.traces),
            page: Page::new(),
            record: Record::default(),
            replay: None,
            locals: Vec::new(),
            frame: Frame::TOP,
            sames: Vec::new(),
            running: Vec::new(),
            modifying: Vec::new(),
            known_defaults: None,
            agenda: None,
            is_halted: false,
            rolls_for: None,
            names_taken: None,
            keeps_dice: false,
            last_result: Arc::default(),
            times_drawn: 0,
            is_command: false,
            stack_floor: limits::sure_stack_floor(),
            next_total: None,
            last: Value::Nothing,
            survey: None,
        }
    }

    /// Goes back to `world`, dropping whatever the last run changed.
    #[inline]
    pub fn rewind(&mut self, world: &'a World) {
        if let Cow::Owned(changed) = &mut self.world {
            changed.go_back_to(world);
            (self.agenda, self.names_taken) = (None, None);
        }
    }

    /// Runs a command, adding its text to the page. After a failure, the machine is fit only to be dropped.
    #[inline(always)]
    pub fn run(&mut self, command: &'a Framed<Block>) -> Fallible<()> {
        self.is_command = true;
        self.run_block(command)
    }

    /// The same, with `total` in place of the first roll on a table.
    pub fn run_on(&mut self, command: &'a Framed<Block>, total: i64) -> Fallible<()> {
        (self.next_total, self.is_watched) = (Some(total), true);
        self.run(command)?;
        let unused =
            |_| Err(Diagnostic::new(format!("No table was rolled, so there was nothing to look up {total} on.")));
        self.next_total.map_or(Ok(()), unused)
    }

    /// Runs a test's body, leaving the stand-ins' effects alone.
    pub fn run_plainly(&mut self, code: &'a Framed<Block>) -> Fallible<()> {
        self.is_command = false;
        self.run_block(code)
    }

    #[inline(always)]
    fn run_block(&mut self, code: &'a Framed<Block>) -> Fallible<()> {
        self.tray.budget.refill();
        self.page.begin();
        if !self.sames.is_empty() {
            self.sames.clear();
        }
        if self.record.is_used {
            self.record.clear();
        }
        if self.is_tracing() {
            self.begin_tracing();
        }
        self.enter(code.slots)?;
        match &code.code[..] {
            [Statement { kind: StatementKind::Show(only), .. }] => self.show_last(only)?,
            statements => {
                self.last = Value::Nothing;
                self.block(statements)?;
            }
        }
        if self.record.is_used {
            self.page.write_notices();
            self.write_assumptions();
        }
        self.page.finish()
    }

    /// Starts a command that needs this many locals.
    #[inline(always)]
    fn enter(&mut self, slots: usize) -> Fallible<()> {
        if slots > 0 {
            self.locals.clear();
            self.push_frame(slots)?;
        }
        Ok(())
    }

    /// The value of the last expression that was run. A table that was only printed leaves none.
    pub fn value(&self) -> &Value {
        &self.last
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Fallible<()> {
        self.tray.budget.spend(steps as u64)
    }

    fn spend_bytes(&mut self, bytes: usize) -> Fallible<()> {
        self.tray.budget.spend_bytes(bytes)
    }

    /// The mistake for a value of the wrong kind.
    #[cold]
    fn wrong_kind(&self, wanted: &str, value: &Value) -> Diagnostic {
        let mistake = Diagnostic::new(format!("This should be {wanted}, but it is {}.", value.described(&self.world)));
        match value.compared() {
            Value::Nothing => mistake.help("A procedure gives a value only if it reaches a `return` that has one."),
            Value::Text(text) if wanted == "a number" && text.contains(|digit: char| digit.is_ascii_digit()) => {
                mistake.help("A cell is a number only if it is nothing else. For dice, write the cell as `{2d6}`.")
            }
            Value::Number(number) if wanted == "a length of time" => {
                mistake.help(format!("Give it a unit, as in `{number} rounds`."))
            }
            Value::List(_) if wanted == "a creature" => mistake.help("Name just one of them."),
            Value::Text(text) if wanted == "a creature" => {
                mistake.help(format!("Make one first, with `creature(\"{text}\")`."))
            }
            _ => mistake,
        }
    }
}

/// For state whose declaration is in a file that is no longer loaded.
fn missing_declaration() -> Diagnostic {
    Diagnostic::new("This needs something from a file that is no longer loaded.").help("Load that file again.")
}
