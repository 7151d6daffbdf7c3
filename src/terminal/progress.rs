//! Shows how far along odds are, when they take a while.
//!
//! It is drawn by hand because a progress-bar crate links the system's maths library, and loading that slows every start.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crate::error::Error;
use crate::odds::{Odds, Watch};
use crate::session::{Game, Inquiry};

/// The odds of `what`. If they are slow to come, a terminal shows how far along the work is.
pub fn with_progress(game: &Game, what: &str, inquiry: Inquiry) -> Result<Odds, Error> {
    const PATIENCE: Duration = Duration::from_millis(200);
    const WIDTH: usize = 40;
    let (start, mut shown) = (Instant::now(), None);
    let draw = |line: &str| drop(write!(io::stderr(), "\r{line:WIDTH$}\r"));
    let mut progress = |doing: &'static str, share: f64| {
        let percent = (share * 100.0) as u64;
        if shown != Some(percent) && start.elapsed() > PATIENCE && io::stderr().is_terminal() {
            shown = Some(percent);
            draw(&format!("{doing} {percent}%"));
        }
    };
    let watch = Watch { cancel: inquiry.watch.cancel, progress: Some(&mut progress) };
    let odds = game.odds_with(what, &mut Inquiry { of: inquiry.of, answers: inquiry.answers, on: inquiry.on, watch });
    shown.inspect(|_| draw(""));
    odds
}
