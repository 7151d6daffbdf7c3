//! The `[FILE] [WHAT]...` that several subcommands take.

use std::path::Path;

use crate::session::Game;
use crate::store::disk::has_extension;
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

    /// Fails with `advice` if there are no words, and `game` has no file to stand in for them.
    pub fn require(&self, game: &Game, advice: &str) -> Result<(), Failure> {
        if self.what.is_empty() && !game.has_files() { Err(Failure::Usage(advice.to_owned())) } else { Ok(()) }
    }
}

/// A name that ends like a file's is taken for one even if it is missing, so that the message can say so.
fn is_file(word: &str) -> bool {
    let path = Path::new(word);
    let extensions = ["tbl", "txt", "md", "csv", "tsv", "html", "htm", "json"];
    let ends_like_a_file = extensions.iter().any(|extension| has_extension(path, extension));
    path.metadata().map_or(ends_like_a_file, |metadata| !metadata.is_dir())
}
