//! One run of what is asked, and whoever is waiting for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::ledger::Ledger;
use crate::diagnostic::{Diagnostic, Fallible, Kind};
use crate::dice::Chance;
use crate::eval::{Audience, Finding, Inputs, Listed, Machine, Plan, Setup};
use crate::limits::Budget;
use crate::world::Value;

/// What it costs to start a run and note its outcome, in the interpreter's steps.
pub(super) const STEPS_PER_RUN: u64 = 12;

/// Whoever is waiting for an answer.
#[derive(Default)]
pub struct Watch<'a> {
    /// Stops the work, once it is set.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Is told now and then what is being done, and how much of that, from 0 to 1.
    pub progress: Option<&'a mut dyn FnMut(&'static str, f64)>,
}

impl Watch<'_> {
    pub(super) fn budget(&self) -> Budget {
        Budget::new(self.cancel.clone())
    }

    pub(super) fn check(&self) -> Fallible<()> {
        let is_cancelled = self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        if is_cancelled { Err(Diagnostic::interrupted()) } else { Ok(()) }
    }

    pub(super) fn tell(&mut self, doing: &'static str, share: f64) {
        if let Some(progress) = &mut self.progress {
            progress(doing, share);
        }
    }
}

pub(super) struct Runner<'a> {
    inputs: Inputs<'a>,
    pub plan: Plan,
    pub audience: Audience,
}

/// One run that has finished.
pub(super) struct Run {
    pub finding: Fallible<Finding>,
    pub steps: u64,
}

impl<'a> Runner<'a> {
    pub fn new(inputs: Inputs<'a>) -> Runner<'a> {
        Runner { inputs, plan: Plan::new(&inputs), audience: Audience::Nobody }
    }

    pub fn run(&self, chance: &mut dyn Chance, watch: &Watch, ledger: &mut Ledger) -> Run {
        let Inputs { program, world, before, measured, answers } = self.inputs;
        let mut answers = Listed(answers.iter().cloned().collect());
        let setup = Setup { chance, answers: &mut answers, budget: watch.budget(), traces: false };
        let mut machine = Machine::new(program, world, setup);
        let finding = machine.survey(&self.plan, before, measured, self.audience).map(|finding| match finding {
            // A table's result counts as its first cell, and whatever is not a number as it prints.
            Finding::Value(value) => Finding::Value(match value.compared() {
                plain @ (Value::Number(_) | Value::Truth(_) | Value::Text(_)) => plain.clone(),
                other => Value::text(other.to_text(&machine.world)),
            }),
            other => other,
        });
        if finding.as_ref().err().is_none_or(|stop| stop.kind == Kind::Refusal) {
            machine.assumptions().for_each(|line| ledger.note(line));
        }
        let bytes = match &finding {
            Ok(Finding::Value(value)) => value.bytes(),
            Ok(Finding::Printed(text)) => text.len(),
            _ => 0,
        };
        Run { finding, steps: machine.steps_taken() + STEPS_PER_RUN + bytes as u64 / 4 }
    }

    pub fn is_reading(&self) -> bool {
        self.audience != Audience::Nobody
    }
}
