//! What is running: its locals, its `self` and `target`, and how deep it has gone.

use super::Machine;
use super::page::Gap;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::number::Number;
use crate::program::EffectId;
use crate::program::definition::About;
use crate::program::tree::Slot;
use crate::world::{CreatureId, Value};

/// What a call changes, and puts back when it returns.
#[derive(Clone, Copy)]
pub struct Frame {
    /// Where its locals start.
    pub base: usize,
    /// `None` leaves `self` and `target` to the campaign's defaults.
    pub actor: Option<CreatureId>,
    pub target: Option<CreatureId>,
    pub times: Number,
    /// The row that is being run, for `[another]`.
    pub row: usize,
    /// The effect whose code is running, or which led to this.
    pub bearing: Option<(CreatureId, EffectId)>,
    /// What comes after each thing that a statement prints.
    pub separator: Gap,
    /// Whether a sentence is under way, which a handler must not break into.
    pub in_text: bool,
}

impl Frame {
    pub const TOP: Frame = Frame {
        base: 0,
        actor: None,
        target: None,
        times: Number::ONE,
        row: 0,
        bearing: None,
        separator: Gap::Line,
        in_text: false,
    };
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn local(&mut self, slot: Slot) -> &mut Value {
        &mut self.locals[self.frame.base + slot]
    }

    /// Makes room for a new frame's locals, and gives where they start.
    #[inline]
    pub(super) fn push_frame(&mut self, slots: usize) -> Fallible<usize> {
        let base = self.locals.len();
        if slots > 0 {
            self.spend(slots / 4)?;
            self.locals.resize_with(base + slots, Value::default);
        }
        Ok(base)
    }

    /// Does `work` as the table, procedure or effect `about`, in `frame`, whose locals it then drops.
    #[inline]
    pub(super) fn within<T>(
        &mut self,
        about: &'a About,
        frame: Frame,
        work: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = self.inside(about, work);
        self.frame = outer;
        self.locals.truncate(frame.base);
        result
    }

    /// Does `work` one call deeper.
    #[inline(always)]
    pub(super) fn inside<T>(&mut self, about: &'a About, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.is_out_of_room() {
            return self.with_more_room(about, work);
        }
        self.running.push(about);
        let result = work(self);
        self.leave(result)
    }

    #[inline]
    fn is_out_of_room(&self) -> bool {
        self.running.len() >= limits::CALL_DEPTH || limits::stack_address() <= self.stack_floor
    }

    #[inline(always)]
    fn leave<T>(&mut self, result: Fallible<T>) -> Fallible<T> {
        let result = result.map_err(|mistake| self.with_trail(mistake));
        self.running.pop();
        result
    }

    #[cold]
    #[inline(never)]
    fn with_more_room<T>(&mut self, about: &'a About, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.running.len() >= limits::CALL_DEPTH {
            return Err(self.too_deep(&about.name));
        }
        self.running.push(about);
        let result = self.with_more_stack(work);
        self.leave(result)
    }

    /// A loop that stands just where the stack runs out makes a new one each time round, so that is paid for. Shallow
    /// calls go free, because they say more about the thread than about the command.
    fn with_more_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        const STEPS_PER_STACK: usize = 200;
        if let Some(floor) = limits::stack_floor() {
            self.stack_floor = floor;
            return work(self);
        }
        self.spend(if self.running.len() > 3 { STEPS_PER_STACK } else { 0 })?;
        let outer = self.stack_floor;
        let result = limits::with_stack(|| {
            self.stack_floor = limits::stack_floor().unwrap_or(usize::MAX);
            work(self)
        });
        self.stack_floor = outer;
        result
    }

    #[cold]
    fn with_trail(&self, mistake: Diagnostic) -> Diagnostic {
        if mistake.trail.is_empty() { mistake.inside(&self.trail()) } else { mistake }
    }

    #[cold]
    fn too_deep(&self, next: &str) -> Diagnostic {
        let trail = self.trail();
        let start = trail.iter().rposition(|name| *name == next).unwrap_or(trail.len() - 3);
        // Named from where it was first entered, so that the message starts with what the GM rolled.
        let mut cycle = trail[start..].to_vec();
        let entry = trail.iter().find_map(|name| cycle.iter().position(|other| other == name));
        cycle.rotate_left(entry.unwrap_or_default());
        cycle.push(if cycle.contains(&next) { cycle[0] } else { next });
        limits::calls_too_deep(&cycle.join(" → "))
    }

    #[cold]
    fn trail(&self) -> Vec<&'a str> {
        self.running.iter().map(|about| &*about.name).collect()
    }

    /// Whether the code that is running is a command's own, and not a test's, a table's or a procedure's.
    pub(super) fn is_typed(&self) -> bool {
        self.running.is_empty() && (self.is_command || self.survey.is_some())
    }

    pub(super) fn actor(&self) -> CreatureId {
        self.frame.actor.unwrap_or(self.world.actor)
    }

    pub(super) fn target(&self) -> CreatureId {
        self.frame.target.unwrap_or(self.world.target)
    }
}
