//! The interpreter as a page sees it: one JSON request in, one JSON reply out.
//!
//! `src/web/browser/engine.mjs` is the other side. Run `src/web/build-engine` to bring the committed build up to date.

mod boundary;
mod lines;
mod shelf;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::session::{self, Asked, Buttons, Event, Press, Pressed, Step};
use crate::wording::cropped;
use lines::Line;
use shelf::Shelf;

/// A browser would take minutes to lay out the longest result that the language allows.
const SHOWN_BYTES: usize = 100_000;
const SHOWN_STEPS: usize = 500;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// Loads a file, and starts a fresh campaign.
    Open(Shelf),
    Roll(Press),
    /// Goes back to a fresh campaign.
    Reset,
    /// Runs the file's `test` blocks with this seed.
    Test(u64),
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Reply {
    Ready(bool),
    Rolled {
        /// As a pipe would get it.
        text: String,
        lines: Vec<Line>,
        /// The name of the table that each step rolled on, if it did.
        parts: Vec<Option<Arc<str>>>,
        /// A line for each creature that took effects.
        effects: Vec<String>,
        tree: String,
        #[serde(flatten)]
        pressed: Box<Pressed>,
    },
    /// The roll needs one more answer. Nothing has changed.
    Asked {
        /// What has been said so far.
        lines: Vec<Line>,
        #[serde(flatten)]
        asked: Asked,
    },
    Tested(Vec<Verdict>),
    Failed(String),
}

#[derive(Serialize)]
struct Verdict {
    name: String,
    failure: Option<String>,
}

fn respond(buttons: &mut Option<Buttons>, request: &[u8]) -> Reply {
    let reply = match (serde_json::from_slice(request), buttons.as_mut()) {
        (Ok(Request::Open(shelf)), _) => {
            shelf.open().map(|opened| *buttons = Some(opened)).map(|()| Reply::Ready(true))
        }
        (Ok(Request::Roll(press)), Some(buttons)) => {
            buttons.press(&press).map(|reply| reply.map_or_else(asked, rolled))
        }
        (Ok(Request::Reset), Some(buttons)) => {
            buttons.start_again();
            Ok(Reply::Ready(true))
        }
        (Ok(Request::Test(seed)), Some(buttons)) => {
            let verdict = |session::Verdict { name, error }| Verdict { name, failure: error.as_ref().map(in_words) };
            Ok(Reply::Tested(buttons.test(seed).into_iter().map(verdict).collect()))
        }
        _ => return Reply::Failed("This is not a roll that the page can make. Its link may be damaged.".to_owned()),
    };
    reply.unwrap_or_else(|error| Reply::Failed(in_words(&error)))
}

fn rolled(pressed: Pressed) -> Reply {
    let (outcome, shown) = (&pressed.outcome, |text: &str| cropped(text, SHOWN_BYTES, char::len_utf8).into_owned());
    let (steps, unshown) = outcome.steps.split_at(outcome.steps.len().min(SHOWN_STEPS));
    let tree = shown(&(session::tree(steps) + if unshown.is_empty() { "" } else { "…" }));
    let effects = outcome.summary().iter().map(|line| shown(line)).collect();
    let name = |step: &Step| if let Event::Table { name, .. } = &step.event { Some(name.clone()) } else { None };
    let parts = steps.iter().map(name).collect();
    let text = shown(&outcome.text);
    Reply::Rolled { lines: lines::of(&text, &outcome.marks, 0), text, parts, effects, tree, pressed: Box::new(pressed) }
}

/// The latest lines are the ones that the question is about.
fn asked(asked: Asked) -> Reply {
    let start = asked.said.ceil_char_boundary(asked.said.len().saturating_sub(SHOWN_BYTES));
    Reply::Asked { lines: lines::of(&asked.said, &asked.marks, start), asked: Asked { said: String::new(), ..asked } }
}

/// A reader has no file to mend, so places and advice are left out.
fn in_words(error: &Error) -> String {
    error.problems.iter().map(|problem| problem.message.as_str()).collect::<Vec<_>>().join("\n")
}
