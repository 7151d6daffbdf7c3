//! The disk: tables, the per-user folder and campaigns.

pub mod atomic;
pub mod autosave;
pub mod campaign;
pub mod disk;
