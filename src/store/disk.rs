//! Reads files from the disk, and knows the per-user folder.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::atomic;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::error::Error;
use crate::limits;
use crate::name;
use crate::session::{self, Files, Game, Location, News, Reading};

/// What stands for standard input, in place of a file's name.
pub const STANDARD_INPUT: &str = "-";

/// A location's key is the file's canonical path.
#[derive(Default)]
pub struct Disk {
    /// Whether one faulty table stops a whole document loading, as it does in a `.tbl`.
    pub is_strict: bool,
    /// Is told what became of a file that is not in the language, when that is first read.
    pub tell: Option<fn(&News)>,
    pub readings: Mutex<Readings>,
}

/// The `--die` and `--column` for files that are not in the language.
#[derive(Default)]
pub struct Readings {
    /// What each was first read with, by its key.
    pub kept: HashMap<Arc<str>, Reading>,
    next: Reading,
}

impl Disk {
    /// A new game with these files and folders loaded, and any pasted tables among them read by `reading`.
    pub fn game(self: &Arc<Self>, paths: &[String], reading: Reading, seed: u64) -> Result<Game, Error> {
        let has_hints = reading != Reading::default();
        self.readings().next = reading;
        let game = Game::loading(self.clone(), expand(paths)?, seed)?;
        self.readings().next = Reading::default();
        if has_hints && self.readings().kept.is_empty() {
            let message = "`--die` and `--column` are only for pasted tables, and no such file was given.";
            return Err(Diagnostic::new(message).help("To say what the dice show, use `--dice` or `--on`.").into());
        }
        Ok(game)
    }

    pub(super) fn readings(&self) -> MutexGuard<'_, Readings> {
        self.readings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Disk {
    fn locate(&self, path: &str, from: Option<&Location>) -> Fallible<Location> {
        let Some(from) = from else { return location(Path::new(path), path.to_owned()) };
        let beside = |file: &str| Path::new(file).parent().unwrap_or(Path::new("")).join(path.replace('\\', "/"));
        let found = location(&beside(&from.key), beside(&from.name).to_string_lossy().into_owned())?;
        // A link or a device must not lead a stranger's file to anything but another table.
        if !is_tbl(Path::new(&*found.key)) || !Path::new(&*found.key).is_file() {
            return Err(Diagnostic::new(format!("{} is not an ordinary `.tbl` file.", found.name)));
        }
        Ok(found)
    }

    fn read(&self, location: &Location) -> Fallible<String> {
        let mut readings = self.readings();
        let reading = readings.kept.get(&location.key).unwrap_or(&readings.next).clone();
        let (text, news) = session::as_tbl(&location.name, &read_saved(location)?, &reading, self.is_strict)?;
        if let Some(news) = news.filter(|_| readings.kept.insert(location.key.clone(), reading).is_none()) {
            self.tell.inspect(|tell| tell(&news));
        }
        Ok(text)
    }

    fn has(&self, location: &Location) -> bool {
        Path::new(&*location.key).exists()
    }

    fn installed(&self) -> Vec<(String, Location)> {
        let named = |path: PathBuf| {
            let name = path.file_name()?.to_str()?.to_owned();
            Some((path.file_stem()?.to_str()?.to_owned(), Location { key: path.to_str()?.into(), name }))
        };
        let paths = installed_folder().into_iter().flat_map(|folder| entries(&folder));
        paths.filter(|path| is_tbl(path)).filter_map(named).collect()
    }
}

/// The folder for installed files, history and the default campaign. It may not exist yet.
pub fn home() -> Option<PathBuf> {
    let chosen = std::env::var_os("TUMBLE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.or_else(|| directories::ProjectDirs::from("", "", "tumble").map(|folders| folders.data_dir().to_owned()))
}

pub fn installed_folder() -> Option<PathBuf> {
    home().map(|home| home.join("tables"))
}

/// A path as it is typed, or as a terminal writes one that is dropped on it.
pub fn path_from(typed: &str) -> PathBuf {
    let bare = typed.trim_matches(['"', '“', '”', '\'']);
    let path = match (bare.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(bare),
    };
    if path.exists() { path } else { PathBuf::from(path.to_string_lossy().replace("\\ ", " ")) }
}

/// What is in the folder that was `typed`, with a `/` after each folder.
pub fn names_in(typed: &str) -> Vec<String> {
    let name = |path: &PathBuf| Some(path.file_name()?.to_str()?.to_owned() + if path.is_dir() { "/" } else { "" });
    entries(&Path::new(".").join(path_from(typed))).iter().filter_map(name).collect()
}

/// A file's bytes.
pub fn read_saved(location: &Location) -> Fallible<Vec<u8>> {
    if *location.key == *STANDARD_INPUT {
        return read_bytes(io::stdin(), &location.name);
    }
    read_file(Path::new(&*location.key), &location.name)
}

pub fn read_file(path: &Path, name: &str) -> Fallible<Vec<u8>> {
    read_bytes(atomic::patiently(|| File::open(path)).map_err(|error| unreadable(name, &error))?, name)
}

/// All of `source`, unless it is past the limit for a file.
pub fn read_bytes(source: impl Read, name: &str) -> Fallible<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() > limits::FILE_BYTES { Err(limits::file_too_big(name)) } else { Ok(bytes) }
}

/// The files named, with each folder replaced by the `.tbl` files in and under it.
pub fn expand(paths: &[String]) -> Fallible<Vec<String>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        if Path::new(path).is_dir() {
            gather(Path::new(path), &mut files)
        } else {
            files.push(path.clone())
        }
        if files.len() == before {
            return Err(Diagnostic::new(format!("There is no `.tbl` file in the folder `{path}`.")));
        }
    }
    Ok(files)
}

fn gather(folder: &Path, files: &mut Vec<String>) {
    let is_hidden = |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    for path in entries(folder).iter().filter(|path| !is_hidden(path)) {
        if path.is_dir() && !path.is_symlink() {
            gather(path, files);
        } else if is_tbl(path) && path.is_file() {
            files.push(path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned());
        }
    }
}

/// In order of name, so that results do not depend on the file system.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn is_tbl(path: &Path) -> bool {
    has_extension(path, "tbl")
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn location(path: &Path, name: String) -> Fallible<Location> {
    if path == STANDARD_INPUT {
        return Ok(Location { key: STANDARD_INPUT.into(), name: "Pasted table".to_owned() });
    }
    match path.canonicalize() {
        Ok(canonical) => Ok(Location { key: canonical.to_string_lossy().into(), name }),
        // A pipe, such as `/dev/stdin`, has no canonical path.
        Err(_) if path.exists() => Ok(Location { key: path.to_string_lossy().into(), name }),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let file_name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let folder = atomic::folder_of(path);
            let neighbours: Vec<String> =
                entries(folder).iter().filter(|other| is_tbl(other)).map(|other| file_name(other)).collect();
            Err(Diagnostic::new(format!("There is no file called {name}."))
                .help("Check its name, and which folder it is in.")
                .maybe_help(name::did_you_mean(&file_name(path), neighbours.iter().map(String::as_str))))
        }
        Err(error) => Err(unreadable(&name, &error)),
    }
}

pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("{name} could not be read: {error}"))
}
