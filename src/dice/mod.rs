//! What dice mean: how they roll, and what they can come to. No syntax, no I/O.

mod bounds;
mod chance;
mod distribution;
mod formula;
mod random;
mod supplied;
mod term;
mod tray;
mod unwatched;

pub use chance::{Branches, Branching, Chance, Weights, roll_each};
pub use distribution::Distribution;
pub use formula::{Formula, Unrolled};
pub use random::Random;
pub use supplied::Supplied;
pub use term::{Dice, Die, End, Explosion, Modifier, Test, shows_nought_for_top};
pub use tray::{Face, Fate, Tray};
pub use unwatched::running_total;
