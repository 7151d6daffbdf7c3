//! Loads the program again, after a file is edited or something is forgotten. The state is never touched.

use std::sync::Arc;

use super::Game;
use super::declarations::Declaration;
use super::moves::file_name;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::error::Error;
use crate::name::fold;
use crate::program::{Files, Library, Location, Map, Module, Origin, PROMPT_KEY, Program, Request};
use crate::source::Source;
use crate::world::World;

/// The new text of files, by the key of their location.
pub type Edits = Map<Arc<str>, Arc<Source>>;

/// What belongs to the campaign but cannot be loaded just now. It is saved, and tried again at each reload.
#[derive(Clone, Default)]
pub struct SetAside {
    pub files: Vec<Location>,
    pub declarations: Vec<Declaration>,
}

impl Game {
    /// The files that the user asked for, loaded or not.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = &Location> {
        self.program.root_modules().into_iter().map(|module| &module.location).chain(&self.set_aside.files)
    }

    /// The loaded files that could be edited.
    pub(in crate::session) fn editable(&self) -> impl Iterator<Item = &Module> {
        let modules = self.program.modules.values().map(|module| &**module);
        modules.filter(|module| matches!(module.origin, Origin::User | Origin::Installed))
    }

    /// Takes in the edits that work, and whatever was set aside and now loads. The broken ones are left in `edits`.
    pub(in crate::session) fn reload(&mut self, edits: &mut Edits) -> Vec<Error> {
        let (mut hopeful, mut troubles) = (std::mem::take(edits), Vec::new());
        while !hopeful.is_empty() {
            let (program, mistakes) = self.rebuilt(&hopeful, |_| true);
            if mistakes.is_empty() {
                self.start_again_with(program);
                break;
            }
            let faulty = mistakes.iter().filter_map(|mistake| program.module(mistake.span()?.file));
            let mut broken: Edits =
                faulty.filter_map(|module| hopeful.shift_remove_entry(&module.location.key)).collect();
            // An edit can break a file that was not edited.
            if broken.is_empty() {
                broken = std::mem::take(&mut hopeful);
            }
            let names: Vec<&str> = broken.values().map(|source| source.name.as_str()).collect();
            let words = format!("Keeping the old version of {} until this is put right.", names.join(" and "));
            troubles.extend([program.error(mistakes, None), Diagnostic::warning(words).into()]);
            edits.extend(broken);
        }
        let known = self.program.modules.len();
        troubles.extend(self.take_up_files());
        if self.program.modules.len() > known {
            let program = Arc::make_mut(&mut self.program);
            let new = program.modules.values().skip(known).filter(|module| module.origin == Origin::User);
            program.remembered.extend(new.map(|module| module.key.clone()));
        }
        troubles.extend(self.take_up_declarations());
        troubles
    }

    /// This game, with its files as they read in a `later` state of it.
    pub(in crate::session) fn with_edits_from(&self, later: &Game) -> Game {
        let edit = |module: &Module| {
            let source = &later.program.modules.get(&module.key)?.source;
            let is_same = Arc::ptr_eq(source, &module.source) || source.text == module.source.text;
            (!is_same).then(|| (module.location.key.clone(), source.clone()))
        };
        // Whatever does not fit is found, and reported, by the next look at the files.
        let mut game = self.clone();
        game.reload(&mut self.editable().filter_map(edit).collect());
        game
    }

    /// A new campaign, with those of this one's files that are `kept`.
    pub(in crate::session) fn afresh(&self, kept: impl Fn(&Location) -> bool) -> Result<Game, Error> {
        let mut game = Game { world: World::default(), declared: Vec::new(), known: Arc::default(), ..self.clone() };
        game.set_aside.declarations.clear();
        game.journal = Default::default();
        game.keep_files(kept)?;
        Ok(game)
    }

    /// Unloads the other files that the user asked for. Their state is kept.
    pub(in crate::session) fn keep_files(&mut self, kept: impl Fn(&Location) -> bool) -> Result<(), Error> {
        let (program, mistakes) = self.rebuilt(&Edits::default(), &kept);
        if !mistakes.is_empty() {
            return Err(program.error(mistakes, None));
        }
        self.set_aside.files.retain(kept);
        self.start_again_with(program);
        // Any that are left out are reported at the next reload.
        self.take_up_declarations();
        Ok(())
    }

    /// Takes out what was declared or assigned at the prompt under this name, and tells whether there was any.
    pub(in crate::session) fn forget(&mut self, name: &str) -> Result<bool, Error> {
        let folded = fold(name);
        let is_named = |declaration: &Declaration| match declaration.name() {
            Some((_, own)) => own == folded,
            None => fold(&declaration.0) == format!("use_{folded}"),
        };
        let was_declared = self.declarations().any(is_named);
        if was_declared {
            self.set_declarations_aside();
            self.set_aside.declarations.retain(|declaration| !is_named(declaration));
            self.keep_files(|_| true)?;
        }
        self.program.callables.find(&PROMPT_KEY.into(), &folded).map(|deck| self.world.decks.shift_remove(&deck));
        let variable = self.program.variables.find(&PROMPT_KEY.into(), &folded);
        Ok(variable.and_then(|id| self.world.variables.remove(id)).is_some() || was_declared)
    }

    /// The files loaded again from memory, without the prompt's declarations. Every name keeps its number.
    fn rebuilt(&self, edits: &Edits, kept: impl Fn(&Location) -> bool) -> (Program, Vec<Diagnostic>) {
        let loaded = self.editable().map(|module| (module.location.key.clone(), module.source.clone()));
        let pinned = Pinned { program: self.program.clone(), texts: loaded.chain(edits.clone()).collect() };
        let request = |module: &Arc<Module>| match module.origin {
            Origin::Prompt => None,
            Origin::User => (self.program.roots.contains(&module.id()) && kept(&module.location))
                .then(|| Request::Path(module.key.to_string())),
            Origin::Installed | Origin::Bundled => Some(Request::Library(module.key.to_string())),
        };
        let requests: Vec<Request> = self.program.modules.values().filter_map(request).collect();
        let (mut program, mistakes) = self.program.emptied(Arc::new(pinned)).attempt(&requests);
        program.library = Arc::new(Library::new(self.program.library.files.clone()));
        (program, mistakes)
    }

    fn start_again_with(&mut self, program: Program) {
        self.set_declarations_aside();
        self.set_program(program);
    }

    fn set_declarations_aside(&mut self) {
        self.set_aside.declarations = self.declarations().cloned().collect();
        self.declared.clear();
    }

    fn take_up_files(&mut self) -> Vec<Error> {
        let waiting = std::mem::take(&mut self.set_aside.files);
        if self.load(waiting.iter().map(|file| file.name.clone())).is_ok() {
            return Vec::new();
        }
        let mut troubles = Vec::new();
        for file in waiting {
            let Err(error) = self.load([file.name.clone()]) else { continue };
            let words = format!("Going on without {}. What the campaign holds for it is kept.", file.name);
            let help = format!("It is loaded as soon as it can be. To stop trying, type `:forget {}`.", file.name);
            troubles.extend([error, Diagnostic::warning(words).help(help).into()]);
            self.set_aside.files.push(file);
        }
        troubles
    }

    fn take_up_declarations(&mut self) -> Vec<Error> {
        let (mut hopeful, mut troubles) = (std::mem::take(&mut self.set_aside.declarations), Vec::new());
        while !hopeful.is_empty() {
            let loaded: Vec<Declaration> = self.declared.iter().flat_map(|part| part.to_vec()).collect();
            let (all, parts) = ([&loaded[..], &hopeful].concat(), std::mem::take(&mut self.declared));
            let (program, mistakes) = self.program.attempt(&self.next_part(&all));
            if mistakes.is_empty() {
                self.declared.push(all.into());
                self.set_program(program);
                break;
            }
            self.declared = parts;
            let prompt = program.prompt_part(0).map(|module| module.id());
            let spans = mistakes.iter().filter_map(Diagnostic::span).filter(|span| Some(span.file) == prompt);
            let places: Vec<usize> = spans.map(|span| span.start as usize).collect();
            let mut end: usize = loaded.iter().map(Declaration::length).sum();
            let is_faulty = |declaration: &mut Declaration| {
                let start = end;
                end += declaration.length();
                places.iter().any(|place| (start..end).contains(place))
            };
            let mut faulty: Vec<Declaration> = hopeful.extract_if(.., is_faulty).collect();
            if faulty.is_empty() {
                faulty = std::mem::take(&mut hopeful);
            }
            let names: Vec<String> = faulty.iter().map(|each| format!("`{}`", each.title())).collect();
            let words = format!("Going on without {}, typed at the prompt, until this is put right.", names.join(", "));
            let warning = Diagnostic::warning(words).help("Type it again, or drop it with `:forget NAME`.");
            troubles.extend([program.error(mistakes, None), warning.into()]);
            self.set_aside.declarations.extend(faulty);
        }
        troubles
    }
}

/// The files of a program as they were loaded, whatever has become of them since, with some edits.
struct Pinned {
    program: Arc<Program>,
    texts: Edits,
}

impl Files for Pinned {
    fn locate(&self, path: &str, from: Option<&Location>) -> Fallible<Location> {
        let program = &self.program;
        if let (None, Some(module)) = (from, program.modules.get(path)) {
            return Ok(module.location.clone());
        }
        program.library.files.locate(path, from).or_else(|missing| {
            let uses = from.and_then(|from| program.modules.get(&from.key)).into_iter().flat_map(|user| &user.uses);
            let mut used = uses.filter_map(|&file| program.module(file)).map(|module| &module.location);
            used.find(|location| file_name(&location.name) == file_name(path)).cloned().ok_or(missing)
        })
    }

    fn read(&self, location: &Location) -> Fallible<String> {
        let pinned = self.texts.get(&location.key).map(|source| source.text.clone());
        pinned.map_or_else(|| self.program.library.files.read(location), Ok)
    }

    fn installed(&self) -> Vec<(String, Location)> {
        let loaded = self.program.modules.values().filter(|module| module.origin == Origin::Installed);
        let loaded = loaded.map(|module| (module.key.to_string(), module.location.clone()));
        loaded.chain(self.program.library.files.installed()).collect()
    }
}
