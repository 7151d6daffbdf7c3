//! What a command did, besides its text: the rolls made, the effects applied and the time passed.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;

use super::Machine;
use super::draw::Landing;
use crate::diagnostic::Fallible;
use crate::dice::Face;
use crate::duration::{Duration, Moment};
use crate::number::Number;
use crate::program::{CallableId, EffectId, Map, Set, StatId};
use crate::syntax::ast::Stacking;
use crate::world::{Active, CreatureId, MarkKind};

/// What the tree of rolls calls the handler of a hidden effect.
pub const HIDDEN: &str = "(hidden)";

/// A line of the tree of rolls takes about as much time and memory as this many steps may.
const STEPS_PER_LINE: usize = 4;

/// Where in the code a call on luck was made, and inside which roll.
pub type Place = u64;

/// The table, procedure, handler or starting value that is being run.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    pub step: Option<usize>,
    pub place: Place,
    /// How far into its declaration the statement or the part under way starts.
    pub site: u32,
}

/// One line of the tree of rolls.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    /// How many tables, procedures and effects it happened inside.
    pub depth: usize,
    /// What happened.
    pub event: Event,
    /// The index of the step that it happened inside.
    pub parent: Option<usize>,
    /// Whether it is a roll on a `text` block, which has no total worth showing.
    #[serde(skip)]
    pub is_text: bool,
    #[serde(skip)]
    pub(crate) table: Option<CallableId>,
    /// If it worked out a `same` value, the steps inside which that was read.
    #[serde(skip)]
    pub(crate) readers: Vec<Option<usize>>,
}

/// One call on luck.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Draw {
    /// The index of the step for the table, procedure or effect that made it. `None` is the command itself.
    pub step: Option<usize>,
    /// How it fell.
    pub fell: Fell,
    #[serde(skip)]
    pub(super) place: Place,
}

/// How a call on luck fell.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fell {
    /// Dice were rolled.
    Dice {
        /// The index of the step that has their faces.
        step: usize,
    },
    /// One of several things was picked: a row of a list, a choice, or an item.
    Pick {
        /// Which, from 0.
        index: usize,
        /// How many there were.
        among: usize,
    },
    /// A table with some rows ruled out came to one that was not, however many tries that took.
    Row {
        /// Its index, from 0.
        row: usize,
        /// The total that landed on it.
        total: i64,
    },
    /// A question was put.
    Answer {
        /// What was typed, or `None` if nobody was there.
        answer: Option<String>,
    },
}

/// Something that happened in a command.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// Dice were rolled.
    Dice {
        /// As they would be written, such as `4d6kh3`.
        dice: String,
        /// Every die, dropped ones included.
        faces: Vec<Face>,
        /// What they came to.
        total: i64,
    },
    /// A table was rolled on. Its own dice follow, one level deeper.
    Table {
        /// The table's name.
        name: Arc<str>,
        /// The total, or for a list the row's position.
        total: i64,
        /// The row's index, from 0.
        row: usize,
        /// What the row came to, with all that it rolled.
        text: String,
    },
    /// A procedure was run, or the handler of an effect, or a `same` value was worked out.
    Procedure {
        /// The name of the procedure or the effect.
        name: Arc<str>,
    },
    /// An effect was applied.
    Effect {
        /// The name of its bearer.
        on: Arc<str>,
        /// How it reads, such as `soaked for 3 rounds`.
        words: String,
    },
    /// A question was answered, or its default assumed.
    Answer {
        /// What was asked.
        question: String,
        /// What was taken as the answer.
        answer: String,
    },
}

impl Event {
    fn text_bytes(&self) -> usize {
        match self {
            Event::Dice { dice, .. } => dice.len(),
            Event::Table { name, .. } | Event::Procedure { name } => name.len(),
            Event::Effect { on, words } => on.len() + words.len(),
            Event::Answer { question, answer } => question.len() + answer.len(),
        }
    }
}

/// The applications of one effect to one creature, stacked.
#[derive(Clone, Copy)]
pub struct Tally {
    /// `None` if none of them had an amount.
    pub amount: Option<Number>,
    pub lasting: Option<Duration>,
}

impl Tally {
    /// What the two would leave on a creature that had neither.
    fn stacked(self, stacking: Stacking, new: Tally) -> Fallible<Tally> {
        let mut active = Active::new(Moment::default());
        for Tally { amount, lasting } in [self, new] {
            active.stack(stacking, amount, lasting, Moment::default())?;
        }
        let longer = self.lasting.filter(|old| new.lasting.is_some_and(|new| new.seconds < old.seconds));
        active.unit = longer.filter(|_| stacking != Stacking::Replace).map_or(active.unit, |longer| longer.unit);
        let amount = active.has_amount().then(|| active.amount(stacking)).transpose()?;
        Ok(Tally { amount, lasting: active.time_left(0, 0) })
    }
}

/// Nothing here allocates until it is used.
#[derive(Default)]
pub struct Record {
    /// Whether anything has been noted, so that a run which notes nothing has nothing to clear.
    pub is_used: bool,
    pub steps: Vec<Step>,
    pub draws: Vec<Draw>,
    pub scope: Scope,
    /// How often each question has been asked at each site.
    pub times_asked: Map<Place, u32>,
    pub displaced: usize,
    pub applied: Map<(CreatureId, EffectId), Tally>,
    pub passed: Option<Duration>,
    pub ticked: Map<(CreatureId, EffectId), u64>,
    pub ended: Set<(CreatureId, EffectId)>,
    /// The lines that tell which defaults were taken for answers.
    pub assumed: Set<String>,
    /// The lines that tell of a `remove` that found nothing.
    pub absences: Set<String>,
    /// The lines that tell of a maximum that was set.
    pub remarks: Map<(CreatureId, StatId), String>,
}

impl Record {
    /// It keeps its room, for the next run.
    #[inline(never)]
    pub fn clear(&mut self) {
        let Record { is_used, steps, applied, passed, ticked, ended, assumed, absences, remarks, .. } = self;
        (*is_used, *passed) = (false, None);
        applied.clear();
        steps.clear();
        if !(ticked.is_empty() && ended.is_empty() && assumed.is_empty() && absences.is_empty() && remarks.is_empty()) {
            (*ticked, *ended, *assumed, *absences, *remarks) = Default::default();
        }
    }

    /// The record, to note something in.
    pub fn used(&mut self) -> &mut Record {
        self.is_used = true;
        self
    }

    pub fn tally(&mut self, who: CreatureId, effect: EffectId, stacking: Stacking, new: Tally) -> Fallible<()> {
        let mut total = self.applied.get(&(who, effect)).map_or(Ok(new), |old| old.stacked(stacking, new))?;
        if let Stacking::Each { cap: Some(cap) } = stacking {
            total.amount = total.amount.map(|amount| amount.smaller(cap));
        }
        self.applied.insert((who, effect), total);
        Ok(())
    }
}

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn begin_tracing(&mut self) {
        static RESULTS: AtomicU64 = AtomicU64::new(0);
        self.page.result_id = RESULTS.fetch_add(1, Ordering::Relaxed) + 1;
        self.page.marks.clear();
        self.record.draws.clear();
        self.record.times_asked.clear();
        (self.record.is_used, self.record.scope, self.record.displaced) = (true, Scope::default(), 0);
    }

    #[inline]
    pub(super) fn is_tracing(&self) -> bool {
        self.tray.watched
    }

    /// Adds a step to the tree of rolls, if that is being kept, and gives its index.
    #[inline]
    pub(super) fn trace(&mut self, event: impl FnOnce(&Self) -> Event) -> Fallible<Option<usize>> {
        if self.is_tracing() { self.add_step(event).map(Some) } else { Ok(None) }
    }

    #[inline(never)]
    fn add_step(&mut self, event: impl FnOnce(&Self) -> Event) -> Fallible<usize> {
        let (event, depth) = (event(self), self.running.len());
        // It will be shown indented by its depth.
        self.spend(STEPS_PER_LINE + depth / 4 + event.text_bytes() / 8)?;
        let parent = self.record.scope.step;
        self.record.steps.push(Step { depth, event, parent, table: None, is_text: false, readers: Vec::new() });
        Ok(self.record.steps.len() - 1)
    }

    /// Words that code has worked out belong to the rolls that it made, which are the steps from `first`.
    #[inline(never)]
    pub(super) fn mark_as_worked_out(&mut self, first: usize, length: usize) {
        for (step, Step { parent, table, .. }) in self.record.steps.iter().enumerate().skip(first) {
            if table.is_some() && *parent == self.record.scope.step {
                self.page.mark(length, MarkKind::Roll { step });
            }
        }
    }

    /// Completes the step of a table's roll, once its row has been run.
    pub(super) fn trace_landing(&mut self, step: usize, landing: Landing, words: String) -> Fallible<()> {
        self.spend_bytes(words.len())?;
        if let Some(Step { event: Event::Table { total, row, text, .. }, .. }) = self.record.steps.get_mut(step) {
            (*total, *row, *text) = (landing.total, landing.row, words);
        }
        Ok(())
    }

    /// Whether the last run has anything to report besides its text.
    #[inline]
    pub fn has_summary(&self) -> bool {
        self.record.is_used
    }

    /// Ends the text with the answers that were assumed.
    #[inline]
    pub(super) fn write_assumptions(&mut self) {
        for line in &self.record.assumed {
            self.page.write_line(&line.as_str().into());
        }
    }
}
