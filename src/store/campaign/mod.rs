//! A campaign's file. Each command locks it, takes in what others have saved, and saves before it lets go.

mod lock;
mod pages;
mod paths;
mod shelf;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use lock::Lock;
pub use shelf::Shelf;

use super::atomic;
use super::disk::{self, Disk};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::session::{Game, News, Reading, Saved, SavedFile, decode};

pub struct Campaign {
    /// As the user gave it.
    pub path: PathBuf,
    /// Canonical. The paths in the file start from here.
    folder: PathBuf,
    /// Where it has been, and may have left pages of its journal.
    former_folders: Vec<PathBuf>,
    /// What the file held when this process last read or wrote it.
    known: Option<Vec<u8>>,
    disk: Arc<Disk>,
}

impl Campaign {
    /// Nothing is read or written yet, and the file need not exist.
    pub fn at(path: &Path, disk: &Arc<Disk>) -> Fallible<Campaign> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Diagnostic::new(format!("{} is not a file, so it cannot hold a campaign.", path.display()))
                .help("Give the name of a file, such as `campaign.json`."));
        }
        let folder = atomic::folder_of(&atomic::behind_links(path)).canonicalize();
        let folder = folder.map_err(|error| atomic::unwritable(path, &error))?;
        Ok(Campaign { path: path.to_owned(), folder, former_folders: Vec::new(), known: None, disk: disk.clone() })
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        paths::shown(&self.path)
    }

    /// Whether it has been read or written.
    pub fn exists(&self) -> bool {
        self.known.is_some()
    }

    /// Adds the saved campaign, if there is one, to a game that reads from the same disk.
    pub fn open(&mut self, game: &mut Game) -> Fallible<News> {
        atomic::remove_drafts(&self.path);
        self.read()?.map_or(Ok(News::default()), |bytes| self.resume(game, bytes))
    }

    /// The game as something else has saved it, if anything has since this process last looked.
    pub fn news(&mut self, seed: u64) -> Fallible<Option<(Game, News)>> {
        let Some(bytes) = self.read()?.filter(|bytes| Some(bytes) != self.known.as_ref()) else { return Ok(None) };
        let mut game = Game::reading(self.disk.clone(), seed);
        self.resume(&mut game, bytes).map(|news| Some((game, news)))
    }

    /// What the file should hold for `game`.
    pub(super) fn contents(&self, game: &Game) -> Fallible<Vec<u8>> {
        let mut saved = game.saved()?;
        saved.files.retain(|file| is_ordinary(&file.path));
        saved.other_files.retain(|key| is_ordinary(key));
        for file in &mut saved.files {
            let Reading { die, column } = self.disk.readings().kept.get(&file.path).cloned().unwrap_or_default();
            (file.die, file.column) = (die, column);
        }
        let has_neighbours = !saved.files.is_empty() || saved.journal.earlier.is_some();
        saved.folder = has_neighbours.then(|| self.folder.to_string_lossy().into_owned());
        saved.rename_files(|key| paths::relative(key, &self.folder));
        saved.to_json()
    }

    /// Never writes over what this process has not seen, even where the lock could not be had.
    pub(super) fn write(&mut self, game: &Game, contents: Vec<u8>) -> Fallible<()> {
        let current = self.read()?;
        if current.is_some() && current != self.known {
            let name = self.name();
            return Err(Diagnostic::new(format!("{name} was changed by something else, so it was left as it is.")));
        }
        if current.as_ref() != Some(&contents) {
            self.fetch_pages_before(game.journal())?;
            atomic::write(&self.path, &contents)?;
        }
        self.known = Some(contents);
        Ok(())
    }

    /// Saves `game` to a new file. `source` is the campaign that it was in.
    pub fn create(path: &Path, disk: &Arc<Disk>, game: &Game, source: Option<&Campaign>) -> Fallible<Campaign> {
        let mut new = Campaign::at(path, disk)?;
        if path.exists() {
            let taken = Diagnostic::new(format!("{} already exists.", new.name()));
            return Err(taken.help("Choose a name that is not in use."));
        }
        new.former_folders
            .extend(source.iter().flat_map(|old| old.former_folders.iter().chain([&old.folder])).cloned());
        new.write(game, new.contents(game)?).map(|()| new)
    }

    /// The game in the file at `path`, if there is one, for looking at.
    pub fn look_at(path: &Path) -> Fallible<Option<Game>> {
        Ok(Campaign::at(path, &Arc::new(Disk::default()))?.news(0)?.map(|(game, _)| game))
    }

    pub fn is_at(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.path.canonicalize().is_ok_and(|own| own == path))
    }

    fn read(&self) -> Fallible<Option<Vec<u8>>> {
        match atomic::patiently(|| File::open(&self.path)) {
            Ok(file) => disk::read_bytes(file, &self.name()).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(disk::unreadable(&self.name(), &error)),
        }
    }

    fn resume(&mut self, game: &mut Game, bytes: Vec<u8>) -> Fallible<News> {
        let name = self.name();
        let refused = |fault: Diagnostic| {
            Diagnostic::new(format!("{name} cannot be opened, because {}.", fault.message))
                .maybe_help(fault.help.clone())
        };
        let mut saved = Saved::from_json(decode(&name, &bytes)?.as_bytes()).map_err(refused)?;
        let former = saved.folder.take().map(PathBuf::from);
        saved.rename_files(|path| paths::key(path, &self.folder, former.as_deref()));
        saved.files.retain(|file| is_ordinary(&file.path));
        for SavedFile { path, die, column } in &saved.files {
            let reading = Reading { die: die.clone(), column: column.clone() };
            self.disk.readings().kept.entry(path.clone()).or_insert(reading);
        }
        let news = game.resume(saved, |key| paths::shown(Path::new(key))).map_err(refused)?;
        self.former_folders.extend(former.filter(|former| *former != self.folder));
        self.known = Some(bytes);
        Ok(news)
    }
}

/// `marsh-1.json`, `marsh-2.json` and so on, beside `marsh.json`.
pub fn numbered(path: &Path) -> impl Iterator<Item = PathBuf> {
    let stem = path.file_stem().unwrap_or_default().display();
    (1_u64..).map(move |number| path.with_file_name(format!("{stem}-{number}.json")))
}

pub fn is_campaign(path: &Path) -> bool {
    let is_json = disk::has_extension(path, "json") && path.is_file();
    is_json && disk::read_file(path, "").is_ok_and(|bytes| Saved::from_json(&bytes).is_ok())
}

/// A pipe cannot be read twice, and a device might never end. A missing file may come back.
fn is_ordinary(key: &str) -> bool {
    fs::metadata(key).ok().is_none_or(|metadata| metadata.is_file())
}
