//! Other formats, to and from plain table data.

pub mod export;
pub mod import;
