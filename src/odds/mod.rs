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
pub use question::{Question, Watch, row_chances};

use crate::diagnostic::{Fallible, Kind};
use crate::dice::Random;
use crate::eval::{Audience, last_roll};
use question::Runner;

impl Question<'_> {
    /// The odds. Any sampling takes its luck from `random`.
    pub fn answer(&self, random: &Random, watch: &mut Watch) -> Fallible<Odds> {
        let mut runner = Runner::new(self);
        let mut find = |runner: &Runner| match explore::explore(runner, watch) {
            Err(limit) if limit.kind == Kind::Limit => sample::sample(runner, random.clone(), watch),
            found => found,
        };
        let mut found = find(&runner)?;
        if found.0.wants_text() {
            runner.audience = Audience::Reader;
            found = find(&runner)?;
        }
        if runner.plan.leaves_out_code() || last_roll(self.inputs.program, &self.inputs.measured.code).is_some() {
            sample::look_for_mistakes(&self.inputs, watch)?;
        }
        let (ledger, method) = found;
        ledger.into_odds(&self.subject, &self.inputs, method)
    }

    /// The odds, unless they would have to be sampled.
    pub fn exact_answer(&self) -> Fallible<Odds> {
        let (ledger, method) = explore::explore(&Runner::new(self), &mut Watch::default())?;
        ledger.into_odds(&self.subject, &self.inputs, method)
    }
}
