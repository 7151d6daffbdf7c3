//! Keeps a file that is only being tried out of the default campaign.

use std::path::{Path, PathBuf};

use super::console::Console;
use super::render;
use crate::session::{Game, Location};
use crate::store::campaign::{self, Campaign};
use crate::terminal::{self, failure::Failure};
use crate::wording::counted;

/// The campaign for a game that was not given one: `usual`, unless a new file is to have its own.
pub fn choose(usual: PathBuf, game: &Game, console: &mut Console) -> Result<PathBuf, Failure> {
    // One that cannot be opened is reported when it is resumed.
    let Some(Ok(Some(running))) = game.has_files().then(|| Campaign::look_at(&usual)) else { return Ok(usual) };
    let newcomer = game.files().find(|file| !running.has_known(&file.key));
    let Some(file) = newcomer.filter(|_| running.creature_count() > 0) else { return Ok(usual) };
    let own = own_campaign(&usual, file);
    if own.exists() {
        return Ok(own);
    }
    let (name, creatures) = (&file.name, counted(running.creature_count(), "creature"));
    terminal::print(&render::said(&format!(
        "{name} is new to your usual campaign, which has {creatures}. Give it a campaign of its own? If not, it joins that one."
    )))?;
    loop {
        match console.reply("yes or no [yes]? ", &["yes", "no"].map(String::from))?.trim().to_lowercase().as_str() {
            "" | "y" | "yes" => return Ok(own),
            "n" | "no" => return Ok(usual),
            _ => {}
        }
    }
}

/// Beside the usual one, and named after the file: the one that it has had before, or else a new one.
fn own_campaign(usual: &Path, file: &Location) -> PathBuf {
    let stem = Path::new(&file.name).file_stem().unwrap_or_default().display();
    let first = usual.with_file_name(format!("{stem}.json"));
    let fits =
        |path: &PathBuf| !path.exists() || matches!(Campaign::look_at(path), Ok(Some(it)) if it.has_known(&file.key));
    [first.clone()].into_iter().chain(campaign::numbered(&first)).find(fits).unwrap_or_default()
}
