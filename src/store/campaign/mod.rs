//! A campaign's file. Each command locks it, takes in what others have saved, and saves before it lets go.

mod lock;
mod paths;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use lock::Lock;

use super::atomic;
use super::disk::{self, Disk};
use crate::convert::import::Reading;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::error::Error;
use crate::program::{Files, Library, Location, Map};
use crate::session::Game;
use crate::world::saved::{Saved, SavedFile};

pub struct Campaign {
    /// As the user gave it.
    path: PathBuf,
    /// Canonical. The paths in the file start from here.
    folder: PathBuf,
    /// What the file held when this process last read or wrote it.
    known: Option<Vec<u8>>,
    readings: Readings,
}

impl Campaign {
    /// Nothing is read or written yet, and the file need not exist.
    pub fn at(path: &Path) -> Fallible<Campaign> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Diagnostic::new(format!("{} is not a file, so it cannot hold a campaign.", path.display()))
                .help("Give the name of a file, such as `campaign.json`."));
        }
        let folder = atomic::folder_of(&atomic::behind_links(path)).canonicalize();
        let folder = folder.map_err(|error| atomic::unwritable(path, &error))?;
        Ok(Campaign { path: path.to_owned(), folder, known: None, readings: Readings::default() })
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        paths::shown(&self.path)
    }

    /// Whether it has been read or written.
    pub fn exists(&self) -> bool {
        self.known.is_some()
    }

    /// Adds the saved campaign, if there is one, to a game whose own files were read by `reading`.
    /// Gives the reasons for anything that had to be set aside.
    pub fn open(&mut self, game: &mut Game, reading: &Reading) -> Fallible<Vec<Error>> {
        let converted = game.files().filter(|file| !disk::is_tbl(Path::new(&*file.key)));
        self.readings.0 = converted.map(|file| (file.key.clone(), reading.clone())).collect();
        atomic::remove_drafts(&self.path);
        self.read()?.map_or(Ok(Vec::new()), |bytes| self.resume(game, bytes))
    }

    /// The game as something else has saved it, if anything has since this process last looked.
    pub fn news(&mut self, seed: u64) -> Fallible<Option<(Game, Vec<Error>)>> {
        let Some(bytes) = self.read()?.filter(|bytes| Some(bytes) != self.known.as_ref()) else { return Ok(None) };
        let mut game = Game::reading(Arc::new(self.readings.clone()), seed);
        self.resume(&mut game, bytes).map(|troubles| Some((game, troubles)))
    }

    /// What the file should hold for `game`.
    pub fn contents(&self, game: &Game) -> Fallible<Vec<u8>> {
        let mut saved = game.saved()?;
        saved.files.retain(is_ordinary);
        for file in &mut saved.files {
            let Reading { die, column } = self.readings.0.get(&file.path).cloned().unwrap_or_default();
            (file.die, file.column) = (die, column);
        }
        saved.folder = (!saved.files.is_empty()).then(|| self.folder.to_string_lossy().into_owned());
        saved.rename_files(|key| paths::relative(key, &self.folder));
        saved.to_json()
    }

    /// Never writes over what this process has not seen, even where the lock could not be had.
    pub fn write(&mut self, contents: Vec<u8>) -> Fallible<()> {
        let current = self.read()?;
        if current.is_some() && current != self.known {
            return Err(Diagnostic::new(format!(
                "{} was changed by something else, so it was left as it is.",
                self.name()
            )));
        }
        if current.as_ref() != Some(&contents) {
            atomic::write(&self.path, &contents)?;
        }
        self.known = Some(contents);
        Ok(())
    }

    /// Saves `game` to a new file, and gives that as a campaign.
    pub fn copy_to(&self, path: &Path, game: &Game) -> Fallible<Campaign> {
        let mut copy = Campaign { readings: self.readings.clone(), ..Campaign::at(path)? };
        if path.exists() {
            return Err(
                Diagnostic::new(format!("{} already exists.", copy.name())).help("Choose a name that is not in use.")
            );
        }
        copy.write(copy.contents(game)?)?;
        Ok(copy)
    }

    /// A name beside it that is not in use: `marsh-1.json`, then `marsh-2.json`.
    pub fn spare_path(&self) -> PathBuf {
        let stem = self.path.file_stem().unwrap_or_default().display();
        let mut numbered = (1_u64..).map(|number| self.path.with_file_name(format!("{stem}-{number}.json")));
        numbered.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
    }

    fn read(&self) -> Fallible<Option<Vec<u8>>> {
        match File::open(&self.path) {
            Ok(file) => disk::read_bytes(file, &self.name()).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(disk::unreadable(&self.name(), &error)),
        }
    }

    fn resume(&mut self, game: &mut Game, bytes: Vec<u8>) -> Fallible<Vec<Error>> {
        let name = self.name();
        let refused = |fault: Diagnostic| {
            Diagnostic::new(format!("{name} cannot be opened, because {}.", fault.message))
                .maybe_help(fault.help.clone())
        };
        let mut saved = Saved::from_json(&bytes).map_err(refused)?;
        let former = saved.folder.take().map(PathBuf::from);
        saved.rename_files(|path| paths::key(path, &self.folder, former.as_deref()));
        saved.files.retain(is_ordinary);
        for SavedFile { path, die, column } in &saved.files {
            self.readings.0.entry(path.clone()).or_insert(Reading { die: die.clone(), column: column.clone() });
        }
        Arc::make_mut(&mut game.program).library = Arc::new(Library::new(Arc::new(self.readings.clone())));
        let troubles = game.resume(saved, |key| paths::shown(Path::new(key))).map_err(refused)?;
        self.known = Some(bytes);
        Ok(troubles)
    }
}

pub fn is_campaign(path: &Path) -> bool {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) && path.is_file();
    let bytes = || disk::read_bytes(File::open(path).ok()?, "").ok();
    is_json && bytes().is_some_and(|bytes| Saved::from_json(&bytes).is_ok())
}

/// A pipe cannot be read twice, and a device might never end. A missing file may come back.
fn is_ordinary(file: &SavedFile) -> bool {
    fs::metadata(&*file.path).ok().is_none_or(|metadata| metadata.is_file())
}

/// The disk, with the `--die` and `--column` that each pasted table was first loaded with.
#[derive(Clone, Default)]
struct Readings(Map<Arc<str>, Reading>);

impl Files for Readings {
    fn locate(&self, path: &str, from: Option<&Location>) -> Fallible<Location> {
        Disk::default().locate(path, from)
    }

    fn read(&self, location: &Location) -> Fallible<String> {
        Disk { reading: self.0.get(&location.key).cloned().unwrap_or_default(), ..Disk::default() }.read(location)
    }

    fn installed(&self) -> Vec<(String, Location)> {
        Disk::default().installed()
    }
}
