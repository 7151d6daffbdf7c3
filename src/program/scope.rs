//! Which declarations a file, or the prompt, can see.

use std::cell::RefCell;
use std::sync::Arc;

use smallvec::SmallVec;

use super::definition::Setting;
use super::{Company, Item, Module, Origin, PROMPT_KEY, Program, Prompt, Space, Stat, VariableId};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::name::fold;
use crate::source::Source;
use crate::syntax::ast::Name;

pub struct Scope<'a> {
    pub program: &'a Program,
    /// The nearest files first. A name found twice in one tier is a mistake.
    tiers: Vec<Vec<&'a Module>>,
    /// Only at the prompt: which of the variables made there exist now.
    is_set: Option<&'a dyn Fn(VariableId) -> bool>,
    /// Only a command knows of any creatures.
    pub company: &'a dyn Company,
    /// Bundled and installed files that a name was looked for in, but which are not loaded.
    pub wanted: RefCell<Vec<Arc<str>>>,
}

/// How many of the prompt's tiers hold the user's own files and those that they use.
const USER_TIERS: usize = 4;

impl<'a> Scope<'a> {
    pub fn of_file(program: &'a Program, module: &'a Module) -> Scope<'a> {
        if module.origin == Origin::Prompt {
            return Scope::of_prompt(program, Prompt { is_set: &|_| true, ..Prompt::BARE });
        }
        let used = module.uses.iter().filter_map(|&file| program.module(file)).collect();
        Scope { program, tiers: vec![vec![module], used], is_set: None, company: &(), wanted: RefCell::default() }
    }

    pub fn of_prompt(program: &'a Program, Prompt { is_set, company, .. }: Prompt<'a>) -> Scope<'a> {
        let from = |origin| program.modules.values().map(Arc::as_ref).filter(|it| it.origin == origin).collect();
        let (typed, roots): (Vec<&Module>, Vec<&Module>) = (from(Origin::Prompt), program.root_modules());
        let used = typed.iter().chain(&roots).flat_map(|module| &module.uses).filter_map(|&file| program.module(file));
        let used = used.collect();
        let tiers = vec![typed, roots, used, from(Origin::User), from(Origin::Installed), from(Origin::Bundled)];
        Scope { program, tiers, is_set: Some(is_set), company, wanted: RefCell::default() }
    }

    pub fn is_prompt(&self) -> bool {
        self.is_set.is_some()
    }

    /// The variable that `name = ...` at the prompt made, or would make.
    pub fn prompt_variable(&self, folded: &str) -> Option<VariableId> {
        self.is_set.and_then(|_| self.program.variables.find(&PROMPT_KEY.into(), folded))
    }

    pub fn find(&self, space: Space, name: &Name) -> Fallible<Option<Item>> {
        let made = self.prompt_variable(&fold(&name.text)).filter(|&id| self.is_set.is_some_and(|is_set| is_set(id)));
        match made {
            Some(id) if space == Space::Value => Ok(Some(Item::Variable(id))),
            _ => self.find_where(space, name, |_| true),
        }
    }

    /// The nearest declaration of `name` that `fits`.
    pub fn find_where(&self, space: Space, name: &Name, fits: impl Fn(Item) -> bool) -> Fallible<Option<Item>> {
        let key = (space, fold(&name.text));
        for (index, tier) in self.tiers.iter().enumerate() {
            if index == USER_TIERS {
                self.want(self.program.library.declaring(space, &key.1).map(|volume| &volume.key));
            }
            let fits = |item: Item| fits(item) && !(index == USER_TIERS && self.is_kept_for_bundled(&key, item));
            if let Some(item) = self.only_one(tier.iter().copied(), &key, name, fits)? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    pub fn is_bundled(&self, item: Item) -> bool {
        self.program.module_of(item).is_some_and(|module| module.origin == Origin::Bundled)
    }

    /// The table or procedure that a command of just this name runs. A bundled procedure gives way to a variable.
    pub fn command_named(&self, name: &Name) -> Fallible<Option<Item>> {
        let is_hidden = |item: &Item| {
            matches!(item, Item::Callable(id) if self.program.table(*id).is_none())
                && self.is_bundled(*item)
                && matches!(self.find(Space::Value, name), Ok(Some(Item::Variable(_))))
        };
        Ok(self.find_where(Space::Value, name, Item::is_callable)?.filter(|item| !is_hidden(item)))
    }

    /// An installed file that nothing uses may shadow a bundled table, but nothing that a campaign holds.
    fn is_kept_for_bundled(&self, key: &(Space, String), installed: Item) -> bool {
        let mut bundled = self.tiers.last().into_iter().flatten().filter_map(|module| module.items.get(key));
        bundled.any(|bundled| !matches!((installed, bundled), (Item::Callable(_), Item::Callable(_))))
    }

    /// The declaration of a stat that code here goes by: that of the user's files, or else its own.
    pub fn declaration_of(&self, stat: &'a Stat) -> &'a Setting {
        let is_users = |file| self.program.module(file).is_some_and(|module| module.origin <= Origin::User);
        let in_sight = self.tiers.iter().take(USER_TIERS).flatten().find_map(|module| stat.in_file(module.id()));
        in_sight.filter(|_| !is_users(stat.nearest().about.span.file)).unwrap_or(stat.nearest())
    }

    /// What `file.name` means, if `file` names a file that declares it.
    pub fn find_in(&self, file: &Name, space: Space, name: &str) -> Fallible<Option<Item>> {
        let key = (space, fold(name));
        if self.is_prompt() {
            let (alias, declaring) = (fold(&file.text), self.program.library.declaring(space, &key.1));
            self.want(declaring.map(|volume| &volume.key).filter(|key| ***key == alias));
        }
        for tier in &self.tiers {
            let called = tier.iter().copied().filter(|module| module.is_called(&file.text));
            if let Some(item) = self.only_one(called, &key, file, |_| true)? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    /// The one thing that these files declare under `key`. Two are a mistake, at `place`.
    fn only_one(
        &self,
        modules: impl Iterator<Item = &'a Module>,
        key: &(Space, String),
        place: &Name,
        fits: impl Fn(Item) -> bool,
    ) -> Fallible<Option<Item>> {
        let found = modules.filter_map(|module| Some((module, *module.items.get(key).filter(|item| fits(**item))?)));
        let mut found: SmallVec<[_; 2]> = found.collect();
        // A name that the bundled rules gain must not break a file that had it first.
        if found.iter().any(|(module, _)| module.origin != Origin::Bundled) {
            found.retain(|(module, _)| module.origin != Origin::Bundled);
        }
        let mut found = found.into_iter();
        let Some((module, item)) = found.next() else { return Ok(None) };
        let gives_way = |module: &Module| self.is_prompt() && self.program.remembered.contains(&module.key);
        match found.find(|(module, other)| *other != item && !gives_way(module)) {
            Some((other, _)) => Err(self.clash(key, [module, other]).at(place.span)),
            None => Ok(Some(item)),
        }
    }

    fn clash(&self, (space, folded): &(Space, String), modules: [&Module; 2]) -> Diagnostic {
        let written = modules[0].item(*space, folded).and_then(|item| self.program.about(item));
        let written = written.map_or(&**folded, |about| &about.name);
        let [one, other] = modules.map(|module| {
            let is_its_own = |name: &String| self.files_called(name).all(|other| other.id() == module.id());
            module.names().find(is_its_own).unwrap_or_else(|| module.alias.clone())
        });
        let help = match space {
            _ if one == other => "Rename one of them, or one of their files.".to_owned(),
            Space::Value => format!("Say which you mean: `{one}.{folded}` or `{other}.{folded}`."),
            Space::Trait => format!("Rename one of them. `apply` can also say which it means: `apply {one}.{folded}`."),
        };
        let [one, other] = modules.map(|module| &module.location.name);
        Diagnostic::new(format!("`{written}` is in both {one} and {other}.")).help(help)
    }

    pub fn files_called(&self, name: &str) -> impl Iterator<Item = &'a Module> {
        self.tiers.iter().flatten().copied().filter(move |module| module.is_called(name))
    }

    /// All that is in sight in the files that are loaded, nearest first.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        let typed = self.is_set.into_iter().flat_map(|is_set| {
            let identities = self.program.variables.identities();
            identities.filter(move |(id, identity)| *identity.owner == *PROMPT_KEY && is_set(*id))
        });
        let declared = self.tiers.iter().flatten().flat_map(|module| module.items.values().copied());
        typed.map(|(id, _)| Item::Variable(id)).chain(declared)
    }

    /// Every name in sight that `fits`, as written. Those in files not yet loaded are all taken to fit.
    pub fn names(&self, space: Space, fits: impl Fn(Item) -> bool) -> Vec<&'a str> {
        let program = self.program;
        let loaded = self.items().filter(|&item| item.space() == space && fits(item)).map(|item| program.name(item));
        loaded.chain(self.is_prompt().then(|| program.library.names(space)).into_iter().flatten()).collect()
    }

    /// Advises the `use` line that would bring `name` into sight of `source`, if there is one.
    pub fn or_missing_use(&self, mistake: Diagnostic, source: &Source, space: Space, name: &str) -> Diagnostic {
        let folded = fold(name);
        let is_in_sight = |key: &str| self.tiers.iter().flatten().any(|module| *module.key == *key);
        let mut loaded = self.program.user_modules().filter(|module| !is_in_sight(&module.key));
        let own = loaded.find(|module| module.item(space, &folded).is_some());
        let line = own.map(|module| format!("use \"{}\"", module.path_from(&source.name)));
        let volume = || self.program.library.declaring(space, &folded).find(|volume| !is_in_sight(&volume.key));
        let Some(line) = line.or_else(|| volume().map(|volume| format!("use {}", volume.key))) else { return mistake };
        let top = source.span_of(&source.text.trim_start_matches('\u{feff}')[..0]);
        mistake.help(format!("Add the line `{line}` at the top of this file.")).fix(top, line + source.line_break())
    }

    fn want<'k>(&self, keys: impl Iterator<Item = &'k Arc<str>>) {
        self.wanted.borrow_mut().extend(keys.filter(|key| !self.program.modules.contains_key(*key)).cloned());
    }
}
