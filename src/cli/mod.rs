//! The command line.

mod args;
mod check;
mod export;
mod fmt;
mod import;
mod install;
mod list;
mod loading;
mod manual;
mod odds;
mod output;
mod pack;
mod prompt;
mod roll;
mod seed;
mod show;
mod subject;
mod test;

use std::process::ExitCode;

use args::{Arguments, Subcommand};
use clap::CommandFactory;

use crate::terminal::failure::Failure;

/// Runs the `tumble` command with this process's arguments.
pub fn main() -> ExitCode {
    let arguments = Arguments::read();
    let result = match arguments.subcommand {
        None => prompt::run(arguments.prompt, Arguments::command),
        Some(Subcommand::Roll(arguments)) => roll::run(arguments),
        Some(Subcommand::Odds(arguments)) => odds::run(arguments),
        Some(Subcommand::List(arguments)) => list::run(arguments),
        Some(Subcommand::Show(arguments)) => show::run(arguments),
        Some(Subcommand::Export(arguments)) => export::run(arguments),
        Some(Subcommand::Import(arguments)) => import::run(arguments),
        Some(Subcommand::Check(arguments)) => check::run(arguments),
        Some(Subcommand::Fmt(arguments)) => fmt::run(arguments),
        Some(Subcommand::Pack(arguments)) => pack::run(arguments),
        Some(Subcommand::Add(arguments)) => install::add(arguments),
        Some(Subcommand::Remove(arguments)) => install::remove(arguments),
        Some(Subcommand::Test(arguments)) => test::run(arguments),
        Some(Subcommand::Completions(arguments)) => manual::completions(arguments, Arguments::command()),
        Some(Subcommand::Man) => manual::man(Arguments::command()),
    };
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
