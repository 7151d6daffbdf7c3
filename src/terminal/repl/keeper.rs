//! Keeps a sitting's campaign saved, and in step with other processes.

use std::path::Path;

use super::render::{self, counted};
use super::session::Session;
use crate::convert::import::Reading;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::session::Game;
use crate::store::campaign::{Campaign, Lock};
use crate::terminal::failure::{self, Failure};
use crate::terminal::{self, QUIET, styled};

#[derive(Default)]
pub struct Keeper {
    /// A script has none, unless it was given one.
    pub campaign: Option<Campaign>,
    /// Why the last save failed. The GM plays on, and each command tries again.
    pub unsaved: Option<Diagnostic>,
}

impl Session {
    pub fn open(&mut self, path: &Path, reading: &Reading) -> Result<(), Failure> {
        let mut campaign = Campaign::at(path)?;
        let _turn = campaign.lock(&self.cancel, terminal::note)?;
        let troubles = campaign.open(&mut self.game, reading)?;
        if self.is_live {
            terminal::print(&render::wrapped(&styled(QUIET, &opening(&campaign, &self.game)), 0))?;
        }
        self.watch.report(troubles);
        self.keeper.campaign = Some(campaign);
        self.commit(self.game.clone())?;
        self.report_unsaved();
        Ok(())
    }

    /// Takes in what has changed on the disk. No other process can change the campaign while the result is held.
    pub fn catch_up(&mut self) -> Result<Option<Lock>, Error> {
        let lock =
            self.keeper.campaign.as_ref().map(|campaign| campaign.lock(&self.cancel, terminal::note)).transpose()?;
        // Play that is not yet saved must not be replaced. If the file has changed too, the next save says so.
        if let (Some(campaign), None) = (&mut self.keeper.campaign, &self.keeper.unsaved) {
            match campaign.news(self.game.seed) {
                Ok(None) => {}
                Ok(Some((game, troubles))) => {
                    terminal::note(&format!("{} was changed elsewhere. Going on from there.", campaign.name()));
                    self.game = game;
                    // Going back now would undo the work of others.
                    self.timeline.clear();
                    self.watch.report(troubles);
                }
                Err(fault) if self.is_live => failure::print(&fault.into()),
                Err(fault) => return Err(fault.into()),
            }
        }
        self.watch.refresh(&mut self.game);
        Ok(lock)
    }

    /// Saves `game`, makes it the current one, and gives back the one that it replaces.
    pub fn commit(&mut self, game: Game) -> Result<Game, Error> {
        if let Some(campaign) = &mut self.keeper.campaign {
            match campaign.write(campaign.contents(&game)?) {
                Err(fault) if !self.is_live => return Err(fault.into()),
                written => self.keeper.unsaved = written.err(),
            }
        }
        Ok(std::mem::replace(&mut self.game, game))
    }

    pub fn report_unsaved(&self) {
        if let Some(fault) = &self.keeper.unsaved {
            let help = "You can play on, and each command will try again. `:save FILE` saves it somewhere else.";
            failure::print(&Diagnostic::new(format!("The campaign is NOT saved. {}", fault.message)).help(help).into());
        }
    }

    /// Tries once more to save what could not be.
    pub fn close(&mut self) -> Result<(), Failure> {
        if self.keeper.unsaved.is_some() {
            self.cancel.store(false, std::sync::atomic::Ordering::Relaxed);
            let _turn = self.catch_up()?;
            self.commit(self.game.clone())?;
        }
        let Some((fault, campaign)) = self.keeper.unsaved.take().zip(self.keeper.campaign.as_ref()) else {
            return Ok(());
        };
        let rescue = |folder: std::path::PathBuf| {
            let path = Campaign::at(&folder.join("unsaved.json")).ok()?.spare_path();
            campaign.copy_to(&path, &self.game).ok()
        };
        let help = match crate::store::disk::home().and_then(rescue).or_else(|| rescue(std::env::temp_dir())) {
            Some(copy) => format!("It has been put in {} instead. Open that with `--campaign`.", copy.name()),
            None => "The file holds the campaign as it was when it was last saved.".to_owned(),
        };
        Err(Diagnostic::new(format!("The campaign could not be saved. {}", fault.message)).help(help).into())
    }
}

/// What was resumed.
fn opening(campaign: &Campaign, game: &Game) -> String {
    const MOST_NAMED: usize = 5;
    if !campaign.exists() {
        return format!("Starting a new campaign in {}.", campaign.name());
    }
    let world = &game.world;
    let creatures = world.present().filter(|(id, _)| !id.is_stand_in()).count();
    let files: Vec<&str> = game.files().map(|file| file.name.as_str()).collect();
    let facts = [
        Some(counted(creatures, "creature")),
        (world.now > 0).then(|| format!("{} on the clock", world.clock().in_words(world.round_seconds))),
        Some(game.declarations().count()).filter(|count| *count > 0).map(|count| counted(count, "declaration")),
        (files.len() > MOST_NAMED)
            .then(|| counted(files.len(), "file"))
            .or((!files.is_empty()).then(|| files.join(", "))),
    ];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    format!("Resumed {}: {}. `:new` starts afresh.", campaign.name(), facts.join(", "))
}
