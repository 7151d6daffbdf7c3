//! Tumble is a small language for tabletop random tables, dice, rerolls and stacking effects.
//!
//! A [`Game`] holds some tables and the state of a campaign. [`Game::roll`] takes whatever could be typed at Tumble's
//! prompt, so a chat bot needs little more than one game for each channel:
//!
//! ```
//! use tumble::{Game, Kind};
//!
//! let tables = "
//!     var apples = 1
//!
//!     proc eat
//!       if apples == 0 then refuse \"The basket is empty.\"
//!       apples -= 1
//!       say \"You eat a/an [Colour] apple.\"
//!     end
//!
//!     table Colour
//!     amber
//!     end
//! ";
//! let mut game = Game::with_files(7, &[("orchard.tbl", tables)])?;
//!
//! assert_eq!(game.roll("eat")?.text, "You eat an amber apple.");
//! assert_eq!(game.roll("eat").unwrap_err().kind(), Kind::Refusal);
//! assert_eq!(game.odds("2d6", None)?.mean().map(f64::round), Some(7.0));
//!
//! // A campaign is saved as JSON, and taken up by a game with the same files.
//! let mut next_week = Game::with_files(8, &[("orchard.tbl", tables)])?;
//! next_week.restore(&game.save()?)?;
//! assert_eq!(next_week.roll("apples")?.text, "0");
//! # Ok::<(), tumble::Error>(())
//! ```
//!
//! Commands from strangers are safe to run. They cannot reach the disk or the network, each one ends within the
//! language's limits, and one that fails changes nothing. Their text is not escaped: do that for wherever you post it.
//!
//! Without the default `cli` feature, the library touches no disk or terminal, and builds for WebAssembly.

#![warn(missing_docs, private_interfaces, unnameable_types)]

// The parser that pest generates names this crate.
extern crate alloc;

#[cfg(feature = "cli")]
mod cli;
mod convert;
#[doc(hidden)]
mod diagnostic;
mod dice;
mod duration;
mod error;
mod eval;
#[doc(hidden)]
mod formatting;
#[cfg(fuzzing)]
pub mod fuzzing;
pub mod ide;
mod limits;
mod name;
mod number;
mod odds;
mod program;
// What front ends are built on. It is not yet a promise to other crates.
#[doc(hidden)]
pub mod session;
#[doc(hidden)]
mod source;
#[cfg(feature = "cli")]
mod store;
mod syntax;
#[cfg(feature = "cli")]
mod terminal;
mod web;
mod wording;
mod world;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use diagnostic::Kind;
pub use dice::{Face, Fate};
pub use error::{Error, Fix, Place, Problem};
pub use eval::{Applied, Draw, Event, Fell, Passage, Step};
pub use number::{Fraction, Number};
pub use odds::{Method, Odds, Possibility};
pub use session::{Game, Outcome, Scalar};
pub use syntax::format::format;
pub use world::{Mark, MarkKind};
