//! Keeps a sitting's campaign saved, and in step with other processes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use super::atomic;
use super::campaign::{self, Campaign, Shelf};
use super::disk::{self, Disk, path_from};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::session::{Edition, Game, Location, News, Nowhere, Page, Session, Shelved, Storage};

#[derive(Default)]
pub struct Autosave {
    pub disk: Arc<Disk>,
    /// A script has none, unless it was given one.
    pub campaign: Option<Campaign>,
    /// Whether play goes on when the campaign cannot be read or saved. Each command then tries again.
    pub plays_on: bool,
    /// Why the last save failed.
    pub unsaved: Option<Diagnostic>,
    /// The last log written, and what was put in it. Only that may be written over.
    pub log: Option<(PathBuf, String)>,
}

impl Autosave {
    /// Takes in what another process has saved.
    pub fn catch_up(&mut self, session: &mut Session) -> Fallible<News> {
        // Play that is not yet saved must not be replaced. If the file has changed too, the next save says so.
        let (Some(campaign), None) = (&mut self.campaign, &self.unsaved) else { return Ok(News::default()) };
        match campaign.news(session.game().seed()) {
            Ok(None) => Ok(News::default()),
            Ok(Some((game, mut news))) => {
                news.notes.insert(0, format!("{} was changed elsewhere. Going on from there.", campaign.name()));
                Ok(session.take_up(game, news))
            }
            Err(fault) if self.plays_on => Ok(News { troubles: vec![fault.into()], ..News::default() }),
            Err(fault) => Err(fault),
        }
    }

    /// Tries once more to save what could not be, and failing that puts it wherever it can.
    pub fn close(&mut self, game: &Game) -> Fallible<()> {
        self.save(game)?;
        let Some(fault) = self.unsaved.take() else { return Ok(()) };
        let rescue = |folder: PathBuf| self.copy_beside(&folder.join("unsaved.json"), game).ok();
        let help = match disk::home().and_then(rescue).or_else(|| rescue(std::env::temp_dir())) {
            Some(copy) => format!("It has been put in {copy} instead. Open that with `--campaign`."),
            None => "The file holds the campaign as it was when it was last saved.".to_owned(),
        };
        Err(Diagnostic::new(format!("The campaign could not be saved. {}", fault.message)).help(help))
    }

    fn copy_beside(&self, path: &Path, game: &Game) -> Fallible<String> {
        let spare = campaign::numbered(path).find(|path| path.symlink_metadata().is_err());
        Campaign::create(&spare.unwrap_or_default(), &self.disk, game, self.campaign.as_ref()).map(|copy| copy.name())
    }

    pub fn shelf(&self) -> Shelf {
        Shelf::beside(self.campaign.as_ref().map(|campaign| &*campaign.path))
    }

    fn is_open(&self, path: &Path) -> bool {
        self.campaign.as_ref().is_some_and(|campaign| campaign.is_at(path))
    }
}

impl Storage for Autosave {
    fn save(&mut self, game: &Game) -> Fallible<()> {
        let Some(campaign) = &mut self.campaign else { return Ok(()) };
        match campaign.write(game, campaign.contents(game)?) {
            Err(fault) if !self.plays_on => return Err(fault),
            written => self.unsaved = written.err(),
        }
        Ok(())
    }

    fn save_as(&mut self, path: &str, game: &Game) -> Fallible<Option<String>> {
        if path.is_empty() {
            self.save(game)?;
        } else {
            (self.campaign, self.unsaved) =
                (Some(Campaign::create(&path_from(path), &self.disk, game, self.campaign.as_ref())?), None);
        }
        let nowhere = || Diagnostic::new("This campaign has no file.").help("Give it one: `:save FILE`.");
        let name = self.campaign.as_ref().ok_or_else(nowhere)?.name();
        Ok(self.unsaved.is_none().then_some(name))
    }

    fn archive(&mut self, game: &Game) -> Fallible<Option<String>> {
        self.campaign.as_ref().map(|campaign| self.copy_beside(&campaign.path, game)).transpose()
    }

    fn campaigns(&self) -> Vec<Shelved> {
        let shelved = |(name, path): (String, PathBuf)| {
            let overview = Campaign::look_at(&path)
                .map_or_else(|fault| Some(fault.message.clone()), |game| Some(game?.overview()));
            Some(Shelved { name, overview: overview?, is_open: self.is_open(&path) })
        };
        self.shelf().campaigns().into_iter().filter_map(shelved).collect()
    }

    fn leave(&mut self, game: &Game) -> Fallible<()> {
        if self.unsaved.is_some() {
            self.save(game)?;
        }
        let stay = Diagnostic::new("This campaign is not saved, so it has been left open.");
        self.unsaved.as_ref().map_or(Ok(()), |_| Err(stay.help("Type `:save FILE` first.")))
    }

    // A file is always whole, so reading it needs no lock. Waiting for one while holding another could last for ever.
    fn open(&mut self, name: &str, seed: u64) -> Fallible<Option<(String, Game, News)>> {
        let path = self.shelf().find(name)?;
        if self.is_open(&path) {
            return Ok(None);
        }
        let mut campaign = Campaign::at(&path, &self.disk)?;
        Ok(campaign.news(seed)?.map(|(game, news)| (self.campaign.insert(campaign).name(), game, news)))
    }

    fn start(&mut self, name: &str, game: &Game) -> Fallible<String> {
        let campaign = Campaign::create(&self.shelf().place_for(name)?, &self.disk, game, None)?;
        Ok(self.campaign.insert(campaign).name())
    }

    fn keep_page(&mut self, page: &Page) -> Option<String> {
        self.campaign.as_ref()?.keep_page(page).ok()
    }

    fn page(&self, name: &str) -> Fallible<Page> {
        self.campaign.as_ref().map_or_else(|| Nowhere.page(name), |campaign| campaign.page(name))
    }

    // A script with no campaign gives the same report on any day.
    fn now(&self) -> Option<u64> {
        self.campaign.as_ref().and(UNIX_EPOCH.elapsed().ok()).map(|time| time.as_secs())
    }

    fn today(&self) -> String {
        jiff::ZonedDateTime::now().strftime("%A %-d %B %Y").to_string()
    }

    fn write_log(&mut self, path: &str, markdown: String) -> Fallible<String> {
        let (path, log) = (path_from(path), self.log.as_ref());
        let is_ours =
            |(own, text): &(_, String)| *own == path && std::fs::read(own).is_ok_and(|now| now == text.as_bytes());
        if path.is_file() && !log.is_some_and(is_ours) {
            let taken = Diagnostic::new(format!("{} already holds something else.", path.display()));
            return Err(taken.help("Choose a name that is not in use."));
        }
        atomic::write(&path, markdown.as_bytes())?;
        Ok(self.log.insert((path, markdown)).0.display().to_string())
    }

    fn files_at(&self, path: &str) -> Fallible<Vec<String>> {
        disk::expand(&[path_from(path).to_string_lossy().into_owned()])
    }

    fn edition(&self, file: &Location) -> Edition {
        // Some file systems keep times only this finely, so a newer file could change without its time changing.
        const COARSEST_CLOCK: Duration = Duration::from_secs(2);
        match std::fs::metadata(&*file.key).and_then(|metadata| Ok((metadata.modified()?, metadata))) {
            Ok((_, metadata)) if !metadata.is_file() => Edition::Final,
            Ok((time, metadata)) if time.elapsed().unwrap_or_else(|ahead| ahead.duration()) > COARSEST_CLOCK => {
                Edition::Stamped(time.duration_since(UNIX_EPOCH).unwrap_or_default(), metadata.len())
            }
            _ => Edition::Unknown,
        }
    }
}
