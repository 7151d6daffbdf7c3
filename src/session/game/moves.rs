//! Carries a file's state over when the file is moved.

use std::sync::Arc;

use super::{Game, News};
use crate::program::{Map, Module};

impl Game {
    /// Gives each file that is new to the campaign the state of one that has gone, if it is plainly the same file.
    pub(in crate::session) fn follow_moves(&mut self) -> Option<News> {
        let own = self.program.user_modules();
        let mut newcomers: Vec<Arc<Module>> = own.filter(|file| !self.known.contains(&file.key)).cloned().collect();
        if newcomers.is_empty() {
            return None;
        }
        let gone: Vec<Arc<str>> = self.known.iter().filter(|key| self.has_gone(key)).cloned().collect();
        Arc::make_mut(&mut self.known).extend(newcomers.iter().map(|file| file.key.clone()));
        let (mut saved, mut heirs) = ((!gone.is_empty()).then(|| self.saved())?.ok()?, Map::default());
        for old in gone {
            let names: Vec<&String> = saved.names_held_for(&old).collect();
            let fits = |new: &Arc<Module>| self.could_be(new, &old, &names);
            if let [index] = (0..newcomers.len()).filter(|index| fits(&newcomers[*index])).collect::<Vec<_>>()[..] {
                heirs.insert(old, newcomers.remove(index));
            }
        }
        if heirs.is_empty() {
            return None;
        }
        let mut game = self.clone();
        game.keep_files(|file| !heirs.contains_key(&file.key)).ok()?;
        saved.files.retain(|file| !heirs.contains_key(&file.path));
        saved.rename_files(|key| heirs.get(key).map_or(key, |new| &new.key).to_string());
        let name_of = |key: &str| self.files().find(|file| *file.key == *key).map_or(key, |file| &file.name).to_owned();
        let news = game.resume(saved, name_of).ok()?;
        *self = game;
        let note = |(old, new): (&Arc<str>, &Arc<Module>)| {
            format!("{} has moved to {}, and its state has gone with it.", file_name(old), new.location.name)
        };
        Some(News { notes: heirs.iter().map(note).collect(), ..news })
    }

    pub(super) fn has_lost_one_called(&self, key: &str) -> bool {
        self.known.iter().any(|old| file_name(old) == file_name(key) && self.has_gone(old))
    }

    /// Whether a file cannot be read any more, and no other still uses it as it was.
    fn has_gone(&self, key: &str) -> bool {
        let (files, modules) = (&self.program.library.files, &self.program.modules);
        let is_used = |file: &Arc<Module>| modules.values().any(|user| user.uses.contains(&file.id()));
        !modules.get(key).is_some_and(is_used) && !files.locate(key, None).is_ok_and(|file| files.has(&file))
    }

    /// A file that keeps its name may have been edited too. One that was renamed is known only by the `use` that leads
    /// to it, and by declaring all the `names` that have state.
    fn could_be(&self, new: &Module, old: &str, names: &[&String]) -> bool {
        let declared = names.iter().filter(|name| new.items.keys().any(|(_, own)| own == **name)).count();
        if file_name(&new.key) == file_name(old) {
            return declared > 0 || names.is_empty();
        }
        declared == names.len().max(1) && !self.files().any(|file| *file.key == *old || file.key == new.key)
    }
}

pub(super) fn file_name(key: &str) -> &str {
    key.rsplit(['/', '\\']).next().unwrap_or(key)
}
