//! The flags that say which files a game starts with.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use crate::convert::import::Reading;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::session::Game;
use crate::store::disk::{self, Disk, OnFault};

// Files to load beside any that a subcommand names. A doc comment would replace that subcommand's own help.
#[derive(clap::Args, Default)]
pub struct Loading {
    /// Load this file or folder too; may be repeated
    #[arg(short = 'f', long = "file", value_name = "PATH")]
    pub files: Vec<String>,
    #[command(flatten)]
    pub hints: Hints,
    #[arg(skip)]
    pub on_fault: OnFault,
}

// What settles an unsure reading of a file that is not a `.tbl`.
#[derive(clap::Args, Default)]
pub struct Hints {
    /// The dice for a pasted table, or `none` if its numbers are not rolls
    #[arg(long, value_name = "DICE")]
    die: Option<String>,
    /// The column of a pasted table that holds the rolls, the weights or the only results wanted
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
}

impl Hints {
    pub fn reading(&self) -> Reading {
        Reading { die: self.die.clone(), column: self.column.clone() }
    }
}

impl Loading {
    /// For a file that is being checked or passed on, in which no table may be faulty.
    pub fn strict(hints: Hints) -> Loading {
        Loading { hints, on_fault: OnFault::Stop, ..Loading::default() }
    }

    /// A new game, with `first` and then these files loaded.
    pub fn game(&self, first: &[String], seed: u64) -> Result<Game, Error> {
        let disk = Arc::new(Disk { reading: self.hints.reading(), on_fault: self.on_fault, ..Disk::default() });
        let mut game = Game::reading(disk.clone(), seed);
        game.load(disk::expand(&[first, &self.files].concat())?)?;
        if (self.hints.die.is_some() || self.hints.column.is_some()) && !disk.has_converted.load(Ordering::Relaxed) {
            let message = "`--die` and `--column` are only for pasted tables, and no such file was given.";
            return Err(Diagnostic::new(message).help("To say what the dice show, use `--dice` or `--on`.").into());
        }
        Ok(game)
    }
}
