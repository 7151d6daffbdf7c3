//! Loading: read each file and all that it uses, declare their names, then resolve their bodies.

use std::collections::VecDeque;
use std::sync::Arc;

use super::files::Location;
use super::{Map, Module, Origin, PROMPT_KEY, Program, Set, Space};
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::error::Error;
use crate::limits;
use crate::name;
use crate::source::{FileId, Source, Span};
use crate::syntax::tree::Tree;
use crate::syntax::{self, ast};

/// Something to load.
#[derive(Clone, Debug)]
pub enum Request {
    /// A file that the user named.
    Path(String),
    /// A bundled or installed file.
    Library(String),
    /// One numbered part of what has been declared at the prompt, in place of any that had its number.
    Prompt(usize, String),
}

/// The files read but not yet resolved.
#[derive(Default)]
struct Batch {
    unlinked: VecDeque<(FileId, Vec<ast::Use>)>,
    declarations: Vec<(FileId, Vec<ast::Declaration>)>,
    /// The stats that are declared outside the bundled files.
    stats: Vec<String>,
    mistakes: Vec<Diagnostic>,
    /// Files with a `use` that failed, in which an unknown name is no news.
    incomplete: Vec<FileId>,
}

impl Program {
    /// This program with more files in it, or every mistake in them.
    pub fn with(&self, requests: &[Request]) -> Result<Program, Error> {
        let (program, mistakes) = self.attempt(requests);
        if mistakes.is_empty() { Ok(program) } else { Err(program.error(mistakes, None)) }
    }

    /// As much of that program as could be loaded, and the mistakes.
    pub fn attempt(&self, requests: &[Request]) -> (Program, Vec<Diagnostic>) {
        let (mut program, mut batch) = (self.clone(), Batch::default());
        for request in requests {
            if let Err(mistake) = program.request(request, &mut batch) {
                batch.mistakes.push(mistake);
            }
        }
        while let Some((file, uses)) = batch.unlinked.pop_front() {
            program.link(file, &uses, &mut batch);
            // A creature that is older than this file goes on following the bundled default.
            let library = program.library.clone();
            for stat in std::mem::take(&mut batch.stats) {
                for volume in library.declaring(Space::Trait, &stat).filter(|volume| volume.origin == Origin::Bundled) {
                    let _ = program.library_file(&volume.key, None, &mut batch);
                }
            }
        }
        let declared = program.declare(batch.declarations, &mut batch.mistakes);
        let wanted = limits::with_stack(|| program.resolve(declared, &batch.incomplete, &mut batch.mistakes));
        // What is declared at the prompt may name anything in the library, with no `use`.
        let is_asked = |key: &str| requests.iter().any(|asked| matches!(asked, Request::Library(name) if name == key));
        let wanted: Set<Arc<str>> = wanted.into_iter().filter(|key| !is_asked(key)).collect();
        if wanted.is_empty() {
            return (program, batch.mistakes);
        }
        let wanted = wanted.iter().map(|key| Request::Library(key.to_string()));
        self.attempt(&wanted.chain(requests.iter().cloned()).collect::<Vec<_>>())
    }

    /// The file that one part of the prompt's declarations is loaded as.
    pub fn prompt_part(&self, part: usize) -> Option<&Module> {
        self.modules.get(format!("{PROMPT_KEY} {part}").as_str()).map(Arc::as_ref)
    }

    /// Whether nothing could have been meant by a name so far, so that declaring it changes no code that is loaded.
    pub fn is_unheard_of(self: &mut Arc<Self>, space: Space, folded: &str) -> bool {
        self.builtin(folded).is_none()
            && (space == Space::Value || !self.columns.contains(folded))
            && matches!(self.look_up(space, folded, |_| true), Ok(None))
    }

    fn request(&mut self, request: &Request, batch: &mut Batch) -> Fallible<()> {
        match request {
            Request::Path(path) => {
                let file = self.user_file(path, None, batch)?;
                if !self.roots.contains(&file) {
                    self.roots.push(file);
                }
            }
            Request::Library(name) => drop(self.library_file(name, None, batch)?),
            Request::Prompt(part, text) => {
                let location = Location { key: format!("{PROMPT_KEY} {part}").into(), name: "prompt".to_owned() };
                self.add(location.key.clone(), location, Origin::Prompt, text.clone(), batch)?;
            }
        }
        Ok(())
    }

    fn link(&mut self, file: FileId, uses: &[ast::Use], batch: &mut Batch) {
        let Some((from, origin)) = self.module(file).map(|module| (module.location.clone(), module.origin)) else {
            return;
        };
        let mut used = Vec::new();
        for ast::Use { name, is_path, .. } in uses {
            let found = match is_path {
                true => check_use_path(name).and_then(|()| self.user_file(&name.text, Some(&from), batch)),
                false if origin == Origin::Bundled => {
                    self.library_file(&self.library.bundled_key(&name.text), Some(name.span), batch)
                }
                false => self.library_file(&name.text, Some(name.span), batch),
            };
            match found.at(name.span) {
                Ok(other) if other == file || used.contains(&other) => {}
                Ok(other) => used.push(other),
                Err(mistake) => {
                    batch.mistakes.push(mistake);
                    batch.incomplete.push(file);
                }
            }
        }
        self.edit_module(file, |module| module.uses = used);
    }

    pub(super) fn edit_module(&mut self, file: FileId, edit: impl FnOnce(&mut Module)) {
        if let Some((_, module)) = self.modules.get_index_mut(file.0 as usize) {
            edit(Arc::make_mut(module));
        }
    }

    fn user_file(&mut self, path: &str, from: Option<&Location>, batch: &mut Batch) -> Fallible<FileId> {
        let location = self.library.files.locate(path, from)?;
        if let Some(module) = self.modules.get(&location.key) {
            return Ok(module.id());
        }
        let text = self.library.files.read(&location)?;
        self.add(location.key.clone(), location, Origin::User, text, batch)
    }

    fn library_file(&mut self, written: &str, place: Option<Span>, batch: &mut Batch) -> Fallible<FileId> {
        let (library, key) = (self.library.clone(), name::fold(written));
        if let Some(module) = self.modules.get(key.as_str()) {
            return Ok(module.id());
        }
        let volume = library.volume(&key).ok_or_else(|| {
            let mistake = Diagnostic::new(format!("No bundled or installed file is called `{written}`."));
            (place.into_iter().fold(mistake, Diagnostic::at))
                .help(format!("For a file of your own, write `use \"{written}.tbl\"`."))
                .fix(place, format!("\"{written}.tbl\""))
                .or_meant(written, library.volumes().iter().map(|volume| &*volume.key))
        })?;
        self.add(volume.key.clone(), volume.location.clone(), volume.origin, library.read(volume)?, batch)
    }

    fn add(
        &mut self,
        key: Arc<str>,
        location: Location,
        origin: Origin,
        text: String,
        batch: &mut Batch,
    ) -> Fallible<FileId> {
        if text.len() > limits::FILE_BYTES {
            return Err(limits::file_too_big(&location.name));
        }
        // The prompt's declarations are loaded again and again, each time into the same place.
        let file = FileId(self.modules.get_index_of(&key).unwrap_or(self.modules.len()) as u32);
        let source = Source::new(file, location.name.clone(), text);
        let tree = self.keeps_trees.then(|| Arc::new(Tree::of_file(&source)));
        let parsed = tree.as_ref().map_or_else(|| syntax::parse_file(&source), ast::File::of);
        let ast::File { credits, uses, declarations, mistakes, .. } = parsed;
        batch.mistakes.extend(mistakes);
        batch.unlinked.push_back((file, uses));
        let is_stat = |declaration: &&ast::Declaration| matches!(declaration.kind, ast::DeclarationKind::Stat(_));
        let stats: Vec<String> = declarations.iter().filter(is_stat).map(|stat| name::fold(&stat.name.text)).collect();
        let has_stats = !stats.is_empty();
        batch.stats.extend(stats.into_iter().filter(|_| origin != Origin::Bundled));
        batch.declarations.push((file, declarations));
        let file_name = location.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let alias = name::fold(file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem));
        let (uses, items, tests) = (Vec::new(), Map::default(), Arc::default());
        // All the prompt's parts keep their state under one key.
        let (place, key) = (key.clone(), if origin == Origin::Prompt { PROMPT_KEY.into() } else { key });
        let module = Module { source, tree, key, location, alias, origin, credits, uses, items, has_stats, tests };
        self.modules.insert(place, Arc::new(module));
        Ok(file)
    }
}

/// A stranger's file must not be able to read anything but other tables.
fn check_use_path(ast::Name { text: path, span }: &ast::Name) -> Fallible<()> {
    if path.starts_with(['/', '\\', '~']) || path.contains(':') {
        return Err(Diagnostic::new("`use` takes only a path that starts from this file's own folder.")
            .help("Put the other file beside this one, and write just its name."));
    }
    if !path.to_ascii_lowercase().ends_with(".tbl") {
        let mistake = Diagnostic::new("`use` takes only `.tbl` files.");
        return Err(match path.rsplit(['/', '\\']).next().is_some_and(|name| name.contains('.')) {
            true => mistake.help("Convert it first, with `tumble import`."),
            false => mistake
                .help(format!("Write `use \"{path}.tbl\"`, or `use {path}` for a bundled or installed file."))
                .fix(*span, format!("{path}.tbl")),
        });
    }
    Ok(())
}
