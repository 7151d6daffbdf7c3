//! The `[FILE] [WHAT]...` that several subcommands take.

use std::path::Path;

use crate::program::Command;
use crate::session::Game;
use crate::terminal::failure::Failure;

/// A subcommand's words, parted into a file and the rest.
pub struct Subject {
    pub file: Option<String>,
    /// The other words, joined.
    pub what: String,
}

impl Subject {
    pub fn of(words: &[String]) -> Subject {
        let (file, what) = match words.split_first() {
            Some((first, rest)) if is_file(first) => (Some(first.clone()), rest),
            _ => (None, words),
        };
        Subject { file, what: what.iter().map(|word| word.trim()).collect::<Vec<_>>().join(" ") }
    }

    /// What to run: the words, or with a file alone its first table.
    pub fn command(&self, game: &mut Game) -> Result<Command, Failure> {
        match (self.what.is_empty(), game.program.roots.is_empty()) {
            (true, true) => {
                Err(Failure::usage("Say what to roll: dice such as `3d6`, a name from `tumble list`, or a file."))
            }
            (true, false) => Ok(game.first_table()?),
            (false, _) => Ok(game.command(&self.what, false)?),
        }
    }
}

/// A name that ends like a file's is taken for one even if it is missing, so that the message can say so.
fn is_file(word: &str) -> bool {
    let path = Path::new(word);
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default().to_ascii_lowercase();
    let ends_like_a_file = ["tbl", "txt", "md", "csv", "tsv", "html", "htm", "json"].contains(&extension.as_str());
    path.metadata().map_or(ends_like_a_file, |metadata| !metadata.is_dir())
}
