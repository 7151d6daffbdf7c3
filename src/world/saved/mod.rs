//! A campaign as it is written down. docs/campaigns.md describes it, and version 1 must always open.
//!
//! Everything is known by its file and its name, never by its number in one run, so the state of a file that is not
//! loaded goes out just as it came in.

mod dice;
mod journal;
mod json;
mod read;
mod value;
mod write;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::duration::Unit;
use crate::number::{Arithmetic, Number};
pub use journal::{Entry, Page};
use value::SavedValue;

/// By the key of a file, and then by name.
type ByFile<T> = BTreeMap<Arc<str>, BTreeMap<String, T>>;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved {
    format: String,
    version: u64,
    /// Where it was when it was saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub files: Vec<SavedFile>,
    /// The user's other files that it has had: those that are used by one of `files`, or were unloaded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_files: Vec<Arc<str>>,
    /// What was declared at the prompt, as it was typed.
    pub declarations: Vec<Arc<str>>,
    clock: i64,
    #[serde(default, skip_serializing_if = "is_zero")]
    beat: u32,
    round_length: i64,
    #[serde(rename = "self")]
    actor: u32,
    target: u32,
    creatures: Vec<SavedCreature>,
    variables: ByFile<SavedValue>,
    decks: ByFile<SavedDeck>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    files_with_stats: Vec<Arc<str>>,
    /// The file and the name of each table that is held as a value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tables: Vec<(Arc<str>, Arc<str>)>,
    /// Large values that are held in several places. Each may refer only to those before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shared: Vec<SavedValue>,
    #[serde(default, skip_serializing_if = "Page::is_blank")]
    pub journal: Page,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedFile {
    pub path: Arc<str>,
    /// With `column`, how to read a file that is not a `.tbl`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub die: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedCreature {
    id: u32,
    name: Arc<str>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    stats: BTreeMap<String, SavedValue>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    effects: Vec<SavedEffect>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    defaults_from: Vec<Arc<str>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    dismissed: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedEffect {
    name: String,
    file: Arc<str>,
    since: i64,
    #[serde(default, skip_serializing_if = "is_zero")]
    beat: u32,
    unit: Unit,
    applications: Vec<SavedApplication>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    conditions_met: Vec<bool>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedApplication {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    amount: Option<SavedValue>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ends: Option<i64>,
    #[serde(default, skip_serializing_if = "is_zero")]
    beat: u32,
}

fn is_zero(beat: &u32) -> bool {
    *beat == 0
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedDeck {
    /// How many rows it had, if its file was loaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    size: Option<usize>,
    /// A hash of each of those rows, which tells a new row from an old one after an edit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fingerprints: Vec<u32>,
    /// Each row's position from 1, unless the deck no longer has it, and its text.
    drawn: Vec<(Option<std::num::NonZeroU32>, Arc<str>)>,
}

impl Saved {
    /// Changes the key of every file that is mentioned. It is asked once for each.
    pub fn rename_files(&mut self, rename: impl Fn(&str) -> String) {
        fn rekey<T>(state: &mut ByFile<T>, mut rename: impl FnMut(&Arc<str>) -> Arc<str>) {
            for (file, names) in std::mem::take(state) {
                state.entry(rename(&file)).or_default().extend(names);
            }
        }
        let mut known: BTreeMap<Arc<str>, Arc<str>> = BTreeMap::new();
        let mut rename = |key: &Arc<str>| known.entry(key.clone()).or_insert_with(|| rename(key).into()).clone();
        self.files.iter_mut().for_each(|file| file.path = rename(&file.path));
        let effects = self.creatures.iter_mut().flat_map(|creature| &mut creature.effects);
        effects.for_each(|effect| effect.file = rename(&effect.file));
        let followed = self.creatures.iter_mut().flat_map(|creature| &mut creature.defaults_from);
        let listed = self.files_with_stats.iter_mut().chain(&mut self.other_files);
        let held = self.tables.iter_mut().map(|(file, _)| file);
        followed.chain(listed).chain(held).for_each(|key| *key = rename(key));
        rekey(&mut self.variables, &mut rename);
        rekey(&mut self.decks, &mut rename);
    }

    /// The names of the variables that belong to one file.
    pub fn variables_of(&self, file: &str) -> impl Iterator<Item = &String> {
        self.variables.get(file).into_iter().flat_map(BTreeMap::keys)
    }

    /// The names of the variables, decks and effects that belong to one file, with repeats.
    pub fn names_held_for<'a>(&'a self, file: &'a str) -> impl Iterator<Item = &'a String> {
        let effects = self.creatures.iter().flat_map(|creature| &creature.effects);
        let effects = effects.filter(move |effect| *effect.file == *file).map(|effect| &effect.name);
        self.variables_of(file).chain(self.decks.get(file).into_iter().flat_map(BTreeMap::keys)).chain(effects)
    }

    /// Every file that it mentions, with repeats.
    pub fn known_files(&self) -> impl Iterator<Item = &Arc<str>> {
        let listed = self.files.iter().map(|file| &file.path).chain(&self.other_files);
        listed.chain(self.variables.keys()).chain(self.declaring_files())
    }

    /// The files that declare its effects, its decks and its creatures' defaults, with repeats.
    pub fn declaring_files(&self) -> impl Iterator<Item = &Arc<str>> {
        let effects = self.creatures.iter().flat_map(|creature| &creature.effects).map(|effect| &effect.file);
        let followed = self.creatures.iter().flat_map(|creature| &creature.defaults_from);
        effects.chain(self.decks.keys()).chain(followed).chain(self.tables.iter().map(|(file, _)| file))
    }
}

/// Reads `1/3`, or the decimal that version 1 wrote for it.
fn read_fraction(text: &str) -> Fallible<Number> {
    let number = || match text.split_once('/') {
        Some((top, bottom)) => Arithmetic::Divide.apply(Number::parse(top)?, Number::parse(bottom)?).ok(),
        None => Number::from_f64(text.parse().ok()?).ok(),
    };
    number().ok_or_else(|| damaged(format!("\"{text}\" is not a number")))
}

/// What is wrong with a campaign, as the end of a sentence.
fn damaged(fault: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("it is damaged: {fault}"))
        .help("It has been left as it is. Mend it or put back a copy, or choose another file with `--campaign`.")
}
