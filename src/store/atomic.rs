//! Writes a file so that a crash at any moment leaves it whole: either as it was, or as it should be.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::diagnostic::{Diagnostic, Fallible};

const DRAFT_LETTERS: usize = 6;
const DRAFT_SUFFIX: &str = ".tumble-draft";

/// Replaces the file at `path`, or makes it. The file keeps its permissions, a link to it stays a link, and the
/// contents are on the disk when this returns. Its folder must exist.
pub fn write(path: &Path, contents: &[u8]) -> Fallible<()> {
    replace(path, contents).map_err(|error| unwritable(path, &error))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device is written to, never replaced. A folder gives the error that it should.
        return fs::write(path, contents);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let target = behind_links(path);
    let folder = folder_of(&target);
    let mut draft = tempfile::Builder::new()
        .prefix(&hidden_prefix(&target))
        .rand_bytes(DRAFT_LETTERS)
        .suffix(DRAFT_SUFFIX)
        .make_in(folder, |draft| File::create_new(draft))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(contents)?;
    draft.as_file().sync_all()?;
    // The file and its folder can both be written, so Windows denies this only while the file is open elsewhere.
    let truly = |error: io::Error| match error.kind() {
        io::ErrorKind::PermissionDenied if cfg!(windows) => io::ErrorKind::ResourceBusy.into(),
        _ => error,
    };
    patiently(|| fs::rename(draft.path(), &target).map_err(truly))?;
    draft.disable_cleanup(true);
    // This makes the new name last. Not every system can open or flush a folder, and the file is whole either way.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Tries again for a moment while the file is in use. A virus scanner or a cloud drive soon lets go.
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in [10, 40, 150, 300, 500].map(Duration::from_millis) {
        match attempt() {
            Err(error) if is_in_use(&error) => std::thread::sleep(pause),
            settled => return settled,
        }
    }
    attempt()
}

fn is_in_use(error: &io::Error) -> bool {
    const SHARING_AND_LOCK_VIOLATIONS: [Option<i32>; 2] = [Some(32), Some(33)];
    error.kind() == io::ErrorKind::ResourceBusy
        || (cfg!(windows) && SHARING_AND_LOCK_VIOLATIONS.contains(&error.raw_os_error()))
}

/// The file that `path` leads to, which need not exist yet.
pub fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Clears away the half-written copies of a file that crashes have left. Nothing else may be writing it.
pub fn remove_drafts(path: &Path) {
    let target = behind_links(path);
    let prefix = hidden_prefix(&target);
    let is_draft = |name: &str| {
        let letters = name.strip_prefix(&prefix).and_then(|rest| rest.strip_suffix(DRAFT_SUFFIX));
        letters.is_some_and(|letters| letters.len() == DRAFT_LETTERS)
    };
    let entries = fs::read_dir(folder_of(&target)).into_iter().flatten().flatten();
    for draft in entries.filter(|entry| entry.file_name().to_str().is_some_and(is_draft)) {
        // One that stays does no harm.
        let _ = fs::remove_file(draft.path());
    }
}

/// How the name of a working file beside `target` starts. It is cut short to leave room for the rest.
pub fn hidden_prefix(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    format!(".{}.", &name[..name.floor_char_boundary(200)])
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let (cause, fix) = match error.kind() {
        _ if is_in_use(error) => ("another program has it open".to_owned(), "Close it there, and try again."),
        io::ErrorKind::NotFound => ("its folder does not exist".to_owned(), "Make the folder, or choose another."),
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            ("it or its folder is read-only".to_owned(), "Allow changes to it, or choose another place.")
        }
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            ("the disk is full".to_owned(), "Make some room, or choose another place.")
        }
        io::ErrorKind::IsADirectory => ("it is a folder".to_owned(), "Give the name of a file."),
        _ => (error.to_string(), "Try again, or choose another place."),
    };
    Diagnostic::new(format!("{} could not be written: {cause}.", path.display())).help(fix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_in_use_is_tried_again_and_then_reported_truly() {
        let mut answers = [io::ErrorKind::ResourceBusy; 2].into_iter();
        assert!(patiently(|| answers.next().map_or(Ok(()), |kind| Err(kind.into()))).is_ok());
        let error = patiently::<()>(|| Err(io::ErrorKind::ResourceBusy.into())).unwrap_err();
        assert!(unwritable(Path::new("a.json"), &error).message.ends_with("another program has it open."));
    }
}
