//! Every test that goes through the binary or the library's public face. They share one executable, to link once.

mod campaign;
mod cases;
mod chance;
mod check;
mod costs;
mod docs;
mod edits;
mod exact;
mod examples;
mod export;
mod files;
mod fmt;
mod formatting;
mod generated;
mod ide;
mod import;
mod install;
mod language;
mod layers;
mod limits;
mod marks;
mod mistakes;
mod odds;
mod pack;
mod packaging;
mod page;
mod repl;
mod roll;
mod rules;
mod session;
mod stats;
mod support;
mod syntax;
#[cfg(unix)]
mod terminal;
mod worded;
