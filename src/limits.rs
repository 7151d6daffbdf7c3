//! Every cap, and the budget that makes every command end.

use std::cell::{RefCell, RefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Diagnostic, Fallible, Kind};

pub const FILE_BYTES: usize = 32 << 20;
pub const NESTING: usize = 200;
pub const CALL_DEPTH: usize = 256;
/// A fuzzer writes endless loops all the time, and learns nothing from waiting for them.
pub const STEPS: u64 = if cfg!(fuzzing) { 70_000 } else { 10_000_000 };
pub const VALUE_BYTES: usize = 16 << 20;
/// All that a campaign holds in memory, whether or not it is ever saved.
pub const CAMPAIGN_BYTES: usize = 128 << 20;
/// Lists and results inside each other. Low enough that any value can be saved and read back.
pub const VALUE_DEPTH: u32 = 32;
/// The numbers, rolls and operators in one `dice(...)`.
pub const DICE_PARTS: usize = 10_000;
pub const PARAMETERS: usize = 100;
/// The tables that fit the computed names of one file, added up.
pub const COMPUTED_ROLLS: usize = 250_000;
pub const MESSAGES: usize = 20;
/// How far the rest are counted.
pub const COUNTED_MESSAGES: usize = 100_000;
/// Where looking for more mistakes stops. Some turn out to be repeats, so it is well past what is counted.
pub const MISTAKES: usize = 2 * COUNTED_MESSAGES;

const STACK_ROOM: usize = if cfg!(debug_assertions) { 6 << 20 } else { 1 << 20 };
/// Copying this many bytes counts as one step, which also bounds a command's memory.
const BYTES_PER_STEP: usize = 32;
/// How many steps run between looks at the cancel flag.
const STEPS_PER_SLICE: u64 = 1 << 16;

pub fn limit(message: String, help: &str) -> Diagnostic {
    Diagnostic::of_kind(Kind::Limit, message).help(help)
}

pub fn file_too_big(name: &str) -> Diagnostic {
    let message = format!("{name} is over the limit of {} MiB for a file.", FILE_BYTES >> 20);
    limit(message, "Split it into smaller files, and join them with `use`.")
}

pub fn campaign_too_big() -> Diagnostic {
    let message = format!("This would take the campaign past the limit of {} MiB for a file.", FILE_BYTES >> 20);
    limit(message, "Nothing has changed. Keep less in variables and stats.")
}

pub fn campaign_holds_too_much() -> Diagnostic {
    let message = format!("This would take the campaign past the limit of {} MiB in memory.", CAMPAIGN_BYTES >> 20);
    limit(message, "Nothing has changed. Keep less in variables and stats.")
}

pub fn too_nested() -> Diagnostic {
    let message = format!("This is nested or chained past the limit of {NESTING} levels.");
    limit(message, "Work it out in smaller steps, with `let` or another table.")
}

pub fn too_many_computed() -> Diagnostic {
    let message =
        format!("The computed names in this file fit more than the limit of {COMPUTED_ROLLS} tables between them.");
    limit(message, "Write more of each name out, as in `[{race} name]`, so that it fits fewer.")
}

pub fn too_many_parameters() -> Diagnostic {
    limit(format!("This is past the limit of {PARAMETERS} parameters."), "Pass those that belong together as one list.")
}

pub fn calls_too_deep(cycle: &str) -> Diagnostic {
    let message = format!("Tables and procedures have called each other past the limit of {CALL_DEPTH} deep: {cycle}.");
    limit(message, "Give one of them a way to finish without calling the next.")
}

pub fn value_too_big() -> Diagnostic {
    let message = format!("This has grown past the limit of {} MiB for one text or list.", VALUE_BYTES >> 20);
    limit(message, "Look for a loop or a reroll that keeps adding to it.")
}

pub fn value_too_deep() -> Diagnostic {
    let message = format!("This puts values inside each other past the limit of {VALUE_DEPTH} deep.");
    limit(message, "To add to a list rather than wrap it in another, use `+=`.")
}

/// Runs `work` with room on the stack for a syntax tree as deep as the limit allows.
#[inline]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    if cfg!(target_arch = "wasm32") { work() } else { stacker::maybe_grow(STACK_ROOM, 8 * STACK_ROOM, work) }
}

/// Where the top of the stack is. It grows downwards.
#[inline]
pub fn stack_address() -> usize {
    let here = 0_u8;
    std::ptr::from_ref(&here).addr()
}

/// How far the stack can grow and still have that room, if it has it now.
pub fn stack_floor() -> Option<usize> {
    Some(stack_address().saturating_sub(stacker::remaining_stack()?.checked_sub(STACK_ROOM)?))
}

/// How far any thread's stack can grow. Asking the system is slow the first time, and most commands never need to.
#[inline]
pub fn sure_stack_floor() -> usize {
    const SURE: usize = if cfg!(debug_assertions) { 0 } else { 16 << 10 };
    if cfg!(target_arch = "wasm32") { 0 } else { stack_address().saturating_sub(SURE) }
}

/// The work left for one result.
#[derive(Debug, Default)]
pub struct Budget {
    slice: u64,
    reserve: u64,
    cancel: Option<Arc<AtomicBool>>,
}

impl Budget {
    /// A full budget, which runs out early once `cancel` is set.
    pub fn new(cancel: Option<Arc<AtomicBool>>) -> Budget {
        let mut budget = Budget { cancel, ..Budget::default() };
        budget.refill();
        budget
    }

    #[inline]
    pub fn refill(&mut self) {
        self.slice = STEPS_PER_SLICE;
        self.reserve = STEPS - STEPS_PER_SLICE;
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: u64) -> Fallible<()> {
        match self.slice.checked_sub(steps) {
            Some(left) => {
                self.slice = left;
                Ok(())
            }
            None => self.spend_from_reserve(steps),
        }
    }

    pub fn spent(&self) -> u64 {
        STEPS - self.slice - self.reserve
    }

    #[inline]
    pub fn spend_bytes(&mut self, bytes: usize) -> Fallible<()> {
        self.spend((bytes / BYTES_PER_STEP) as u64)
    }

    #[cold]
    fn spend_from_reserve(&mut self, steps: u64) -> Fallible<()> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Diagnostic::interrupted());
        }
        let left = (self.slice + self.reserve).checked_sub(steps).ok_or_else(|| {
            let message =
                format!("This takes more work than the limit of {} million steps and dice.", STEPS / 1_000_000);
            limit(message, "Look for a loop or a reroll that never stops, or roll fewer dice.")
        })?;
        self.slice = left.min(STEPS_PER_SLICE);
        self.reserve = left - self.slice;
        Ok(())
    }
}

/// One budget for many jobs, such as checking the dice of every table in a file. Once it is spent, each still gets
/// enough for ordinary dice.
#[derive(Debug)]
pub struct SharedBudget(RefCell<Budget>);

impl Default for SharedBudget {
    fn default() -> SharedBudget {
        SharedBudget(RefCell::new(Budget::new(None)))
    }
}

impl SharedBudget {
    pub fn for_one_job(&self) -> RefMut<'_, Budget> {
        const FEWEST_STEPS: u64 = 2000;
        let mut budget = self.0.borrow_mut();
        budget.slice = budget.slice.max(FEWEST_STEPS.saturating_sub(budget.reserve));
        budget
    }
}
