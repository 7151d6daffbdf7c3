//! The locals that are in sight at one point in some code.

use crate::program::Map;
use crate::program::definition::Holds;
use crate::program::tree::Slot;

pub struct Local {
    pub name: String,
    pub slot: Slot,
    pub holds: Holds,
    /// Its place in the notes, if its name was written.
    pub note: Option<usize>,
}

#[derive(Default)]
pub struct Locals {
    /// The latest last.
    all: Vec<Local>,
    /// Where those of each name are. The last hides the others.
    positions: Map<String, Vec<usize>>,
}

impl Locals {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Local> {
        self.all.iter()
    }

    pub fn last_mut(&mut self) -> Option<&mut Local> {
        self.all.last_mut()
    }

    pub fn named(&self, folded: &str) -> Option<&Local> {
        self.all.get(*self.positions.get(folded)?.last()?)
    }

    pub fn push(&mut self, local: Local) {
        self.positions.entry(local.name.clone()).or_default().push(self.all.len());
        self.all.push(local);
    }

    /// Puts all but the first `kept` out of sight.
    pub fn truncate(&mut self, kept: usize) {
        for local in self.all.drain(kept.min(self.all.len())..) {
            self.positions.get_mut(&local.name).and_then(Vec::pop);
        }
    }
}
