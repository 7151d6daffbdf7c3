//! The subcommands. Each keeps its own flags beside its code.

use std::ffi::OsString;

use clap::Parser;

use super::{check, export, fmt, import, install, list, manual, odds, pack, prompt, roll, show, test};

/// Random tables, dice, rerolls and stacking effects for tabletop games.
///
/// With no command, it opens a prompt to run a game from. Piped input is run as a script.
#[derive(Parser)]
#[command(name = "tumble", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:
  tumble roll 3d6
  tumble roll pasted.txt
  tumble odds 4d6kh3
  tumble list
  tumble my-tables/ --campaign marsh.json")]
pub struct Arguments {
    #[command(subcommand)]
    pub subcommand: Option<Subcommand>,
    #[command(flatten)]
    pub prompt: prompt::Arguments,
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Subcommand {
    /// Roll dice or a table, or run a line of code
    Roll(roll::Arguments),
    /// Chart the chances of dice, a table or a line of code
    Odds(odds::Arguments),
    /// List the tables and procedures in reach
    List(list::Arguments),
    /// Lay out a table, or show the help for a procedure or an effect
    Show(show::Arguments),
    /// Find the mistakes in files
    Check(check::Arguments),
    /// Tidy files: line up keys and columns, and indent code
    Fmt(fmt::Arguments),
    /// Run the `test` blocks in files
    Test(test::Arguments),
    /// Turn a pasted table, a page, a spreadsheet or a Foundry table into a `.tbl`
    Import(import::Arguments),
    /// Write tables for a blog, a spreadsheet or a virtual tabletop
    Export(export::Arguments),
    /// Join a file and all that it uses into one file to send
    Pack(pack::Arguments),
    /// Install a file, so that its tables can be rolled from any folder
    Add(install::Adding),
    /// Uninstall a file
    Remove(install::Removing),
    /// Write a script that lets a shell complete Tumble's commands and flags
    Completions(manual::Completions),
    /// Write the manual page, for `man`
    #[command(after_help = "Examples:
  tumble man > tumble.1")]
    Man,
}

impl Arguments {
    pub fn read() -> Arguments {
        Arguments::parse_from(std::env::args_os().map(protect_modifier))
    }
}

/// `-1` and `-d4` are modifiers. A space in front keeps them from being read as flags.
fn protect_modifier(argument: OsString) -> OsString {
    let starts_amount = |next: char| next.is_ascii_digit() || next == '(';
    let is_modifier = |rest: &&str| rest.strip_prefix('d').unwrap_or(rest).starts_with(starts_amount);
    let rest = argument.to_str().and_then(|text| text.strip_prefix('-')).filter(is_modifier);
    rest.map(|rest| format!(" -{rest}").into()).unwrap_or(argument)
}
