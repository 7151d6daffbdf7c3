//! From text to a syntax tree, with every mistake put in plain words.

pub mod ast;
mod block;
mod code;
mod dice;
mod expression;
mod file;
pub mod format;
mod grammar;
pub mod key;
mod layout;
pub mod misplaced;
pub mod outline;
mod prompt;
mod reader;
mod rows;
mod scan;
mod slips;
mod statement;
mod table;
mod text;
mod visit;

pub use file::{parse_file, parse_script};
pub use prompt::{is_faulty_dice, parse_bracket, parse_text, starts_statement};
pub use scan::QUOTES;
