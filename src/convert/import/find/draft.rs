//! A document as it is being made out: prose, and tables that have yet to be named.

use crate::convert::import::block::Line;
use crate::convert::import::table::{Doubt, Row};

/// How many lines above a table may name its die.
pub const NEARBY: usize = 4;

pub enum Piece {
    Prose(Line),
    Table(Draft),
}

/// A table whose rows are known, but not yet its name or its die.
#[derive(Default)]
pub struct Draft {
    pub key_header: String,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// What tells it from the other tables of the same grid.
    pub variant: Option<String>,
    /// It comes from the same grid as the table before.
    pub shares_title: bool,
    /// Nothing says that it is meant to be rolled.
    pub is_incidental: bool,
    /// `--column` has had its effect on it.
    pub is_column_chosen: bool,
    /// Text from among its rows that belongs to none.
    pub asides: Vec<String>,
    pub notes: Vec<String>,
    pub doubt: Option<Doubt>,
}
