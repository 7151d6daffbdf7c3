//! The flags that say which files a game starts with.

use std::sync::Arc;

use crate::error::Error;
use crate::session::{Game, Reading};
use crate::store::disk::Disk;
use crate::terminal::failure;

// Files to load beside any that a subcommand names. A doc comment would replace that subcommand's own help.
#[derive(clap::Args, Default)]
pub struct Loading {
    /// Load this file or folder too; may be repeated
    #[arg(short = 'f', long = "file", value_name = "PATH")]
    pub files: Vec<String>,
    #[command(flatten)]
    pub hints: Hints,
    #[arg(skip)]
    pub is_strict: bool,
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
        Loading { hints, is_strict: true, ..Loading::default() }
    }

    /// A new game, with `first` and then these files loaded.
    pub fn game(&self, first: &[String], seed: u64) -> Result<Game, Error> {
        self.open(first, seed).map(|(game, _)| game)
    }

    /// The same, and the disk that it reads from.
    pub fn open(&self, first: &[String], seed: u64) -> Result<(Game, Arc<Disk>), Error> {
        let disk = Arc::new(Disk { is_strict: self.is_strict, tell: Some(failure::tell), ..Disk::default() });
        Ok((disk.game(&[first, &self.files].concat(), self.hints.reading(), seed)?, disk))
    }
}
