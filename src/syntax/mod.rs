//! From text to a lossless tree, and from that to what it says, what is wrong with it and how it is laid out.

pub mod ast;
mod bundled;
mod command;
pub mod format;
mod grammar;
pub mod key;
mod keyword;
mod lower;
pub mod misplaced;
mod mistakes;
pub mod outline;
mod parse;
mod row;
mod simple_row;
pub mod tree;
mod visit;

pub use bundled::BUNDLED;
pub use command::{Opening, is_faulty_dice, parse_command};
pub use grammar::{DASHES, QUOTES, Rule, starts_with_dice};
pub use keyword::{Keyword, Position, first_word};
pub use lower::{parse_file, parse_script, parse_words};
pub use mistakes::mending;
