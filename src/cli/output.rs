//! Where a subcommand that makes a file puts it.

use std::path::{self, Path, PathBuf};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::store::atomic;
use crate::terminal;
use crate::terminal::failure::Failure;

#[derive(clap::Args)]
pub struct Output {
    /// Write to this file, not to standard output
    #[arg(short = 'o', long = "output", value_name = "PATH")]
    path: Option<PathBuf>,
    /// Replace the file if it is there already
    #[arg(long, requires = "path")]
    force: bool,
}

impl Output {
    pub fn write(&self, text: &str) -> Result<(), Failure> {
        let Some(path) = self.path.as_deref().filter(|path| *path != "-") else {
            return Ok(terminal::print_file(text.as_bytes())?);
        };
        if self.is_folder() {
            return Err(Diagnostic::new(format!("{} is a folder.", path.display())).help("Name a file in it.").into());
        }
        check_way_is_clear(path, self.force)?;
        Ok(atomic::write(path, text.as_bytes())?)
    }

    /// Whether the path is a folder, or ends like one.
    pub fn is_folder(&self) -> bool {
        self.path.as_ref().is_some_and(|path| path.is_dir() || path.to_string_lossy().ends_with(path::is_separator))
    }

    /// Writes these files, each given as its name and its text, into the folder. If one is in the way, none is written.
    pub fn write_all(&self, files: &[(String, String)]) -> Result<(), Failure> {
        let folder = self.path.clone().unwrap_or_default();
        files.iter().try_for_each(|(name, _)| check_way_is_clear(&folder.join(name), self.force))?;
        std::fs::create_dir_all(&folder).map_err(|error| atomic::unwritable(&folder, &error))?;
        Ok(files.iter().try_for_each(|(name, text)| atomic::write(&folder.join(name), text.as_bytes()))?)
    }
}

pub fn check_way_is_clear(path: &Path, force: bool) -> Fallible<()> {
    if path.is_file() && !force {
        let exists = Diagnostic::new(format!("{} already exists.", path.display()));
        return Err(exists.help("Choose another name, or add `--force` to replace it."));
    }
    Ok(())
}
