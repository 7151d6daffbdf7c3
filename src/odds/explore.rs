//! Follows every way that the dice can fall, the likeliest first.
//!
//! The interpreter cannot be paused, so each way is a run of its own. A run repeats the choices that lead to
//! a branch that nobody has taken. From there it takes the likeliest option, and leaves the others for later runs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::answer::Method;
use super::ledger::Ledger;
use super::question::{Runner, STEPS_PER_RUN, Watch};
use crate::diagnostic::{Diagnostic, Fallible, Kind};
use crate::dice::{Branches, Branching, Chance, Dice, Die, Tray, Weights};
use crate::limits::{self, Budget};
use crate::number::Number;

/// Endless rerolls are followed until less than this is left.
const REMAINDER: f64 = 1e-9;
/// A run that has grown this much less likely gives way, since its likeliest option may be to go round for ever.
const GIVE_WAY: f64 = 1e-12;

// Work is counted in the steps of a distribution, of which a full budget takes about a second.
const ALLOWANCE: u64 = limits::STEPS / 4;
/// What may go on the remainder, in case it has an end after all.
const LAST_EFFORT: u64 = limits::STEPS / 50;
const INTERPRETER_STEPS_PER_STEP: u64 = 4;
const STEPS_PER_FORK: u64 = 4;
const STEPS_PER_OPTION: u64 = 2;
const FEWEST_STEPS_PER_RUN: u64 = STEPS_PER_RUN / INTERPRETER_STEPS_PER_STEP;

/// One option of a choice, and the option that led to that choice.
struct Branch {
    parent: Option<usize>,
    chosen: Number,
}

#[derive(Default)]
struct Explorer {
    branches: Vec<Branch>,
    /// The branches not yet taken, by the bits of their chance, which are in the same order as its value.
    waiting: BinaryHeap<(u64, Reverse<Option<usize>>)>,
    /// The chance of all of those.
    unexplored: f64,
    /// The chance of the runs that failed, and of what they cut from endless tails.
    lost: f64,
    budget: Budget,

    /// The choices that this run has still to repeat, the next one last.
    script: Vec<Number>,
    latest: Option<usize>,
    chance: f64,
    /// The chance at which this run gives way. Once it has, its own chance is 0.
    floor: f64,
}

/// Fails with a `Kind::Limit` if there are too many ways.
pub fn explore(runner: &Runner, watch: &mut Watch) -> Fallible<(Ledger, Method)> {
    let (mut explorer, mut ledger) = (Explorer { budget: watch.budget(), ..Explorer::default() }, Ledger::default());
    explorer.wait(None, 1.0);
    while !explorer.waiting.is_empty() && explorer.left() + ledger.left_out >= REMAINDER * 0.99 {
        explorer.check_hope()?;
        match explorer.run(runner, watch, &mut ledger) {
            // One way in billions, such as the reroll that overflows, is no reason to give no answer.
            Err(failure) if failure.kind != Kind::Interrupted && explorer.lost < REMAINDER / 2.0 => {}
            result => result?,
        }
        if ledger.wants_text() && !runner.is_reading() {
            return Ok((ledger, Method::Exact));
        }
        watch.tell("Following every roll", explorer.budget.spent() as f64 / ALLOWANCE as f64);
    }
    // The running total has picked up noise from subtraction.
    let mut left = explorer.lost + explorer.waiting.iter().map(|&(bits, _)| f64::from_bits(bits)).sum::<f64>();
    if let Some(rest) = explorer.finish(runner, watch) {
        ledger.merge(rest);
        left = explorer.lost;
    }
    let method = Method::leaving_out(left + ledger.left_out);
    Ok((ledger, method))
}

fn too_many_ways() -> Diagnostic {
    Diagnostic::of_kind(Kind::Limit, "There are too many ways for this to turn out.")
}

impl Explorer {
    fn left(&self) -> f64 {
        self.unexplored + self.lost
    }

    fn wait(&mut self, branch: Option<usize>, chance: f64) {
        self.waiting.push((chance.to_bits(), Reverse(branch)));
        self.unexplored += chance;
    }

    /// Gives up as soon as the allowance cannot be enough: no run will settle more than the likeliest branch.
    fn check_hope(&self) -> Fallible<()> {
        let (spent, likeliest) = (self.budget.spent(), self.waiting.peek().map_or(0.0, |top| f64::from_bits(top.0)));
        let runs_left = (ALLOWANCE.saturating_sub(spent) / FEWEST_STEPS_PER_RUN) as f64;
        let is_hopeless = likeliest * runs_left < self.unexplored - REMAINDER;
        if is_hopeless || spent > ALLOWANCE { Err(too_many_ways()) } else { Ok(()) }
    }

    /// What the remaining ways come to, if they all end soon.
    fn finish(&mut self, runner: &Runner, watch: &Watch) -> Option<Ledger> {
        let (mut rest, limit) = (Ledger::default(), self.budget.spent() + LAST_EFFORT);
        while let Some(&(likeliest, _)) = self.waiting.peek() {
            if self.budget.spent() > limit || f64::from_bits(likeliest) < 1e-250 {
                return None;
            }
            self.run(runner, watch, &mut rest).ok()?;
        }
        Some(rest)
    }

    /// Takes the likeliest branch that is waiting.
    fn run(&mut self, runner: &Runner, watch: &Watch, ledger: &mut Ledger) -> Fallible<()> {
        let Some((bits, Reverse(start))) = self.waiting.pop() else { return Ok(()) };
        (self.latest, self.chance) = (start, f64::from_bits(bits));
        self.floor = self.chance * GIVE_WAY;
        self.unexplored -= self.chance;
        let path = std::iter::successors(start, |&branch| self.branches[branch].parent);
        self.script.clear();
        self.script.extend(path.map(|branch| self.branches[branch].chosen));

        let run = runner.run(self, watch, ledger);
        let entered = if self.chance > 0.0 { ledger.enter(run.finding, self.chance) } else { Ok(()) };
        let paid = self.budget.spend(run.steps / INTERPRETER_STEPS_PER_STEP);
        if entered.is_err() {
            self.lost += self.chance;
        }
        entered.and(paid)
    }

    /// Repeats a choice, or makes it among `branches`.
    fn choose(&mut self, branches: impl FnOnce(&mut Budget) -> Fallible<Branches>) -> Fallible<i64> {
        let chosen = match self.recall() {
            Some(chosen) => chosen,
            None => branches(&mut self.budget).and_then(|branches| self.branch(&branches))?,
        };
        chosen.whole("A choice")
    }
}

impl Branching for Explorer {
    fn recall(&mut self) -> Option<Number> {
        self.script.pop()
    }

    fn branch(&mut self, branches: &Branches) -> Fallible<Number> {
        self.budget.spend(STEPS_PER_FORK + STEPS_PER_OPTION * branches.chances.len() as u64)?;
        self.leave_out(branches.left_out);
        let options = branches.chances.iter().enumerate();
        let likeliest =
            options.clone().rev().max_by(|one, other| one.1.1.total_cmp(&other.1.1)).map(|(index, _)| index);
        let (parent, before, mut taken) = (self.latest, self.chance, None);
        self.chance = 0.0;
        for (index, &(chosen, share)) in options.filter(|(_, (_, share))| share * before > 0.0) {
            let (branch, chance) = (Some(self.branches.len()), share * before);
            self.branches.push(Branch { parent, chosen });
            if Some(index) == likeliest && chance >= self.floor {
                (self.latest, self.chance, taken) = (branch, chance, Some(chosen));
            } else {
                self.wait(branch, chance);
            }
        }
        taken.ok_or_else(too_many_ways)
    }

    fn leave_out(&mut self, share: f64) {
        self.lost += self.chance * share;
    }

    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }
}

impl Chance for Explorer {
    fn face(&mut self, lowest: i64, highest: i64) -> Fallible<i64> {
        let die = Dice::single(Die::Sides(highest - lowest + 1));
        Ok(lowest - 1 + self.choose(|budget| Ok(die.distribution(budget)?.into()))?)
    }

    fn pick(&mut self, weights: Weights) -> Fallible<usize> {
        self.choose(|_| Ok(weights.branches(0))).map(|index| index as usize)
    }

    fn total(&mut self, dice: &Dice, tray: &mut Tray) -> Fallible<i64> {
        tray.budget.spend(1)?;
        self.choose(|budget| Ok(dice.distribution(budget)?.into()))
    }

    fn branching(&mut self) -> Option<&mut dyn Branching> {
        Some(self)
    }
}
