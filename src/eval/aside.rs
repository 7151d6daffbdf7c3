//! Works something out without touching the campaign or the luck.

use std::borrow::Cow;

use super::{Answers, Machine, Question, Setup};
use crate::diagnostic::{Diagnostic, Fallible, Kind};
use crate::dice::{Chance, Weights};

/// Will neither roll nor answer, since the real result would be another.
pub struct NoLuck;

impl Chance for NoLuck {
    fn face(&mut self, _: i64, _: i64) -> Fallible<i64> {
        Err(Diagnostic::new("This needs a roll."))
    }

    fn pick(&mut self, _: Weights) -> Fallible<usize> {
        self.face(0, 0).map(|_| 0)
    }
}

impl Answers for NoLuck {
    fn answer(&mut self, _: &Question) -> Fallible<Option<String>> {
        Err(Diagnostic::new("This needs an answer."))
    }
}

impl Machine<'_> {
    /// Does `work` on a machine of its own. `None` if that needs luck, or has a mistake.
    pub(super) fn aside<T>(&mut self, work: impl FnOnce(&mut Machine) -> Fallible<T>) -> Fallible<Option<T>> {
        let (budget, chance, answers) = (std::mem::take(&mut self.tray.budget), &mut NoLuck, &mut NoLuck);
        let mut aside = Machine::new(self.program, &self.world, Setup { chance, answers, budget, traces: false });
        aside.running.clone_from(&self.running);
        aside.sames.clone_from(&self.sames);
        let result = work(&mut aside);
        let copied = if matches!(aside.world, Cow::Owned(_)) { self.world.creatures.len() / 4 } else { 0 };
        self.tray.budget = aside.tray.budget;
        self.spend(2 + self.sames.len() + copied)?;
        match result {
            Err(stop) if matches!(stop.kind, Kind::Interrupted | Kind::Limit) => Err(stop),
            result => Ok(result.ok()),
        }
    }
}
