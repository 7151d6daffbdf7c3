//! The chances of whatever a command can come to, found by running it on the one interpreter.
//!
//! Every way that the dice can fall is followed if that is affordable, and otherwise the command is sampled.
//! Both stop by counting their work, never by a clock, so the same seed always gives the same answer.

mod answer;
mod chart;
mod explore;
mod json;
mod ledger;
mod question;
mod sample;

pub use answer::{Method, Odds, Possibility};
pub use chart::{Bar, Chart, Line, denominator, percent};
pub use question::Watch;

use crate::diagnostic::{Fallible, Kind};
use crate::dice::Random;
use crate::eval::{Audience, Inputs, last_roll};
use crate::program::{CallableId, Program};
use crate::world::World;
use question::Runner;

/// The odds of `inputs`, which were asked for as `subject`. Any sampling takes its luck from `random`.
pub fn find(subject: &str, inputs: Inputs, random: &Random, watch: &mut Watch) -> Fallible<Odds> {
    let mut runner = Runner::new(inputs);
    let mut find = |runner: &Runner| match explore::explore(runner, watch) {
        Err(limit) if limit.kind == Kind::Limit => sample::sample(runner, random.clone(), watch),
        found => found,
    };
    let (mut ledger, mut method) = find(&runner)?;
    if ledger.wants_text() {
        runner.audience = Audience::Reader;
        (ledger, method) = find(&runner)?;
    }
    if runner.plan.leaves_out_code() || last_roll(inputs.program, &inputs.measured.code).is_some() {
        sample::look_for_mistakes(&inputs, watch)?;
    }
    ledger.into_odds(subject, &inputs, method)
}

/// The chance of each row of a table, if it needs no arguments and no sampling.
pub fn row_chances(program: &Program, world: &World, table: CallableId) -> Option<Vec<f64>> {
    let command = program.command_for(table).ok()?;
    let inputs = Inputs { program, world, before: None, measured: &command.body, answers: &[] };
    let (ledger, method) = explore::explore(&Runner::new(inputs), &mut Watch::default()).ok()?;
    Some(ledger.into_odds("", &inputs, method).ok()?.outcomes.into_iter().map(|(_, chance)| chance).collect())
}
