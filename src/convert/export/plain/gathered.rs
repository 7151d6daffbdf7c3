//! The names, credits and losses of a document, while it is being written.

use std::sync::Arc;

use crate::convert::export::table::Losses;
use crate::name::UniqueNames;
use crate::program::{CallableId, Item, Map, Program};
use crate::source::FileId;
use crate::syntax::ast::Credits;

#[derive(Default)]
pub struct Gathered {
    /// Every table met so far, with its name in the document.
    pub names: Map<CallableId, Arc<str>>,
    taken: UniqueNames,
    credits: Map<FileId, Arc<Credits>>,
    pub losses: Losses,
}

impl Gathered {
    /// Takes a table into the document. Two files may each have one of the same name.
    pub fn name(&mut self, program: &Program, id: CallableId) -> Arc<str> {
        let unused = || self.taken.unique(program.name(Item::Callable(id)).to_owned()).into();
        self.names.entry(id).or_insert_with(unused).clone()
    }

    pub fn credits(&mut self, program: &Program, file: FileId) -> Arc<Credits> {
        let own = || Arc::new(program.module(file).map(|module| module.credits.clone()).unwrap_or_default());
        self.credits.entry(file).or_insert_with(own).clone()
    }
}
