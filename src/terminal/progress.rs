//! Shows how far along odds are, when they take a while.
//!
//! It is drawn by hand because a progress-bar crate links the system's maths library, and loading that slows every start.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crate::session::Progress;

/// The line that is drawn, which is wiped when the work is over.
struct Meter(Option<u64>);

impl Drop for Meter {
    fn drop(&mut self) {
        self.0.inspect(|_| draw(""));
    }
}

pub fn meter() -> Progress {
    const PATIENCE: Duration = Duration::from_millis(200);
    let (start, mut meter) = (Instant::now(), Meter(None));
    Box::new(move |doing, share| {
        let (percent, Meter(shown)) = ((share * 100.0) as u64, &mut meter);
        if *shown != Some(percent) && start.elapsed() > PATIENCE && io::stderr().is_terminal() {
            *shown = Some(percent);
            draw(&format!("{doing} {percent}%"));
        }
    })
}

fn draw(line: &str) {
    let _ = write!(io::stderr(), "\r{line:40}\r");
}
