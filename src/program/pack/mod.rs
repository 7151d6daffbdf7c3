//! Joins a file and all that it uses into one. Bundled files stay as `use` lines.
//!
//! The files' own text is kept, and a name that would clash gets its file's name in front. The result is loaded, and
//! every name in it must mean what it did before.

mod credits;
mod names;
mod text;

use super::resolve::notes::{Naming, Notes, Reference};
use super::{Item, Map, Memory, Module, Origin, Program, Request, reachable};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::limits;
use crate::source::{FileId, Span};
use crate::syntax::format::format;
use names::{Caution, Names};

const PACKED: &str = "packed.tbl";

struct Pack<'a> {
    program: &'a Program,
    /// The file asked for, and then the others, nearest first.
    parts: Vec<Part<'a>>,
    bundled: Vec<&'a Module>,
    /// The one declaration that is kept for each item. Only a stat can have several.
    kept: Map<Item, Span>,
}

/// A file that goes into the pack.
struct Part<'a> {
    module: &'a Module,
    notes: Notes,
}

impl Program {
    /// One self-contained file that does all that `root` does.
    ///
    /// If it is to be installed under a name, the files joined on take no name from the rest of the library.
    pub fn pack(&self, root: &Module, installed_as: Option<&str>) -> Result<String, Error> {
        let pack = Pack::gather(self, root);
        let mut mistake = None;
        for caution in Caution::ALL {
            let names =
                Names::choose(&pack, caution, installed_as).map_err(|mistake| self.error(vec![mistake], None))?;
            let text = text::write(&pack, &names);
            if text.len() > limits::FILE_BYTES {
                return Err(limits::file_too_big("The packed file").into());
            }
            match pack.verify(&text, &names) {
                Ok(()) => return format(PACKED, &text),
                Err(changed) => mistake = changed.or(mistake),
            }
        }
        let unjoined = Diagnostic::new("These files cannot be joined without changing what a name in them means.");
        let mistake = mistake.into_iter().fold(unjoined, |mistake, span| mistake.label(span, "here or just before"));
        Err(self.error(vec![mistake.help("Give it a name that none of the other files has.")], None))
    }
}

impl<'a> Pack<'a> {
    fn gather(program: &'a Program, root: &'a Module) -> Pack<'a> {
        let is_joined = |module: &&Module| module.origin != Origin::Bundled || module.id() == root.id();
        let reached = reachable([root.id()], |file, reached| {
            reached.extend(program.module(file).filter(is_joined).iter().flat_map(|module| &module.uses));
        });
        let (joined, bundled): (Vec<_>, _) =
            reached.iter().filter_map(|&file| program.module(file)).partition(is_joined);
        let mut parts: Vec<Part> =
            joined.into_iter().map(|module| Part { module, notes: program.notes(module) }).collect();
        // The user's own files shadow installed ones, in names and in the defaults of stats.
        parts.get_mut(1..).unwrap_or_default().sort_by_key(|part| part.module.origin);
        let mut kept = Map::default();
        for &(item, span, _) in parts.iter().flat_map(|part| &part.notes.declarations) {
            item.into_iter().for_each(|item| _ = kept.entry(item).or_insert(span));
        }
        Pack { program, parts, bundled, kept }
    }

    fn is_kept(&self, item: Option<Item>, declaration: Span) -> bool {
        item.is_none_or(|item| self.kept.get(&item) == Some(&declaration))
    }

    /// The references in `part`, but for those in a stat's default that another file's takes the place of.
    fn references(&self, part: &'a Part) -> impl Iterator<Item = &'a Reference> {
        let (declarations, references) = (&part.notes.declarations, &part.notes.references);
        let from = |offset| references.partition_point(|reference| reference.qualifier.start < offset);
        let kept = declarations.iter().filter(|(item, span, _)| self.is_kept(*item, *span));
        kept.flat_map(move |(_, span, _)| &references[from(span.start)..from(span.end)])
    }

    /// Loads `text`, and holds each name in it against the original. Gives the first place that differs, if known.
    fn verify(&self, text: &str, names: &Names) -> Result<(), Option<Span>> {
        let empty = Program::new(Memory::of([(PACKED, text)]), self.program.builtins);
        let (packed, mistakes) = empty.attempt(&[Request::Path(PACKED.to_owned())]);
        let notes = packed.notes(packed.module(FileId(0)).ok_or(None)?);
        // A column may come into sight of a stat of its name, which changes nothing. `Names` renames no such stat.
        let is_sure = |reference: &&Reference| reference.naming != Naming::Shared;
        let mut found = notes.references.iter().filter(is_sure).map(|reference| meaning(&packed, reference.item, ""));
        // The table that is added to run a first procedure has a reference of its own.
        found.by_ref().take(text::first_procedure(self).into_iter().count()).for_each(drop);
        for reference in self.parts.iter().flat_map(|part| self.references(part)).filter(is_sure) {
            if found.next() != Some(meaning(self.program, reference.item, names.prefix(reference.item))) {
                return Err(Some(reference.qualifier));
            }
        }
        if mistakes.is_empty() && found.next().is_none() { Ok(()) } else { Err(None) }
    }
}

/// What tells an item from every other in a pack: its kind, its name there, and whether it is bundled.
fn meaning(program: &Program, item: Item, prefix: &str) -> Option<(&'static str, String, bool)> {
    let about = program.about(item)?;
    let is_bundled = !matches!(item, Item::Stat(_)) && program.module(about.span.file)?.origin == Origin::Bundled;
    Some((program.noun(item), crate::name::fold(&format!("{prefix}{}", about.name)), is_bundled))
}
