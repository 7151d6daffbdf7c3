//! Rolls a command as often as a fixed amount of work allows.

use super::answer::Method;
use super::ledger::Ledger;
use super::question::{Runner, STEPS_PER_RUN, Watch};
use crate::diagnostic::{Fallible, Kind};
use crate::dice::{Chance, Dice, Random, Tray, Weights};
use crate::eval::{Inputs, Listed, Machine, Setup};

/// In the interpreter's steps: about half a second.
const ALLOWANCE: u64 = 15_000_000;
const MOST_ROLLS: u64 = 500_000;
/// The limit on one result counts a die as a step, but a plain one takes far less time.
const PLAIN_DICE_PER_STEP: u64 = 12;

struct Sampler {
    random: Random,
    plain_dice: u64,
}

impl Chance for Sampler {
    fn face(&mut self, lowest: i64, highest: i64) -> Fallible<i64> {
        self.random.face(lowest, highest)
    }

    fn pick(&mut self, weights: Weights) -> Fallible<usize> {
        self.random.pick(weights)
    }

    fn total(&mut self, dice: &Dice, tray: &mut Tray) -> Fallible<i64> {
        let total = self.random.total(dice, tray)?;
        self.plain_dice += if dice.modifiers.is_empty() { dice.count.unsigned_abs() } else { 0 };
        Ok(total)
    }
}

pub fn sample(runner: &Runner, random: Random, watch: &mut Watch) -> Fallible<(Ledger, Method)> {
    let (mut sampler, mut ledger) = (Sampler { random, plain_dice: 0 }, Ledger::default());
    let (mut rolls, mut spent) = (0, 0);
    while spent < ALLOWANCE && rolls < MOST_ROLLS && (runner.is_reading() || !ledger.wants_text()) {
        let run = runner.run(&mut sampler, watch, &mut ledger);
        ledger.enter(run.finding, 1.0)?;
        let plain_dice = std::mem::take(&mut sampler.plain_dice);
        spent += run.steps.saturating_sub(plain_dice - plain_dice / PLAIN_DICE_PER_STEP);
        rolls += 1;
        watch.check()?;
        watch.tell("Sampling", spent as f64 / ALLOWANCE as f64);
    }
    Ok((ledger, Method::Sampled { rolls }))
}

/// Rolls the command in full a few thousand times, for a mistake in the code that the odds passed over.
pub fn look_for_mistakes(inputs: &Inputs, watch: &Watch) -> Fallible<()> {
    const ALLOWANCE: u64 = 100_000;
    let (mut random, mut spent) = (Random::new(0), 0);
    while spent < ALLOWANCE {
        let answers = &mut Listed(inputs.answers.iter().cloned().collect());
        let setup = Setup { chance: &mut random, answers, budget: watch.budget(), traces: false };
        let mut machine = Machine::new(inputs.program, inputs.world, setup);
        match machine.run(inputs.before.unwrap_or(inputs.measured)) {
            Err(stop) if matches!(stop.kind, Kind::Mistake | Kind::Interrupted) => return Err(stop),
            _ => spent += machine.steps_taken() + STEPS_PER_RUN,
        }
    }
    Ok(())
}
