//! The prompt: `tumble` with no subcommand. Piped input is run as a script, and printed as `roll` would print it.

mod commands;
mod console;
mod editor;
mod entries;
mod keeper;
mod layout;
mod log;
mod menu;
mod questions;
mod real_dice;
mod render;
mod session;
mod status;
mod timeline;
mod watch;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::Ordering;

use crate::convert::import::Reading;
use crate::session::Game;
use crate::terminal::failure::{self, Failure};
use crate::terminal::{self, QUIET, styled};
use console::Console;
use entries::Entries;
pub use session::Options;
use session::Session;

/// Takes commands until the input ends. With a `campaign`, it is resumed, and saved after each command.
pub fn run(game: Game, campaign: Option<&Path>, reading: &Reading, options: Options) -> Result<(), Failure> {
    let is_live = io::stdin().is_terminal();
    let console = if is_live { Console::terminal()? } else { Console::pipe() };
    let mut session = Session::new(game, console, options);

    if is_live {
        let cancel = session.cancel.clone();
        // Without this, Ctrl-C ends the program, and even that loses nothing.
        let _ = ctrlc::set_handler(move || cancel.store(true, Ordering::Relaxed));
        let ideas: Vec<&str> = menu::first_steps().map(|(typed, _)| typed).take(2).collect();
        let greeting = format!("Tumble {}. Try `{}`, or type `help`.", env!("CARGO_PKG_VERSION"), ideas.join("` or `"));
        terminal::print(&render::wrapped(&styled(QUIET, &greeting), 0))?;
    }
    if let Some(path) = campaign {
        session.open(path, reading)?;
    }
    let mut entries = Entries::default();
    while !session.is_over {
        let Some(entry) = entries.next(session.console.get_mut(), &session.game)? else { break };
        match session.take(&entry.text) {
            Ok(()) => {}
            Err(Failure::Input(error)) if is_live => {
                failure::print(&error);
                entries.abandon(session.console.get_mut());
            }
            Err(Failure::Input(error)) => return Err(entry.placed(error).into()),
            Err(other) => return Err(other),
        }
    }
    session.close()
}
