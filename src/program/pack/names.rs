//! Decides what everything is called in a pack. Names are kept where they can be, the first file's above all.

use super::{Pack, Part};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::name::fold;
use crate::program::resolve::notes::{Naming, Reference};
use crate::program::tree::Given;
use crate::program::{Item, Map, Program, Set, Space};
use crate::source::Span;

/// What to rename besides the names that two files declare. Each is tried only if the one before changed a meaning.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caution {
    Clashes,
    /// Tables, procedures and variables of other files that could be taken for a local, a column or a built-in.
    Values,
    /// Their stats and effects too.
    Traits,
    /// The first file's names too.
    FirstFile,
}

impl Caution {
    pub const ALL: [Caution; 4] = [Caution::Clashes, Caution::Values, Caution::Traits, Caution::FirstFile];
}

#[derive(Default)]
pub struct Names {
    /// What goes before a name: `treasure_` for one that is renamed.
    prefixes: Map<Item, String>,
    /// And `conditions.` for a bundled one that the pack shadows.
    qualifiers: Map<Item, String>,
    /// A name that is free for a table of the pack's own.
    pub for_first_table: String,
    taken: Set<String>,
}

/// What the files say between them, before anything is renamed.
#[derive(Default)]
struct Survey {
    /// The bundled tables, procedures and variables that are used with no file's name.
    bundled_values: Vec<Item>,
    /// Names that must go on meaning a bundled stat or effect.
    bundled_traits: Map<String, Item>,
    qualified: Set<Item>,
    locals: Set<String>,
}

impl Names {
    pub fn choose(pack: &Pack, caution: Caution, installed_as: Option<&str>) -> Fallible<Names> {
        let (survey, library) = (Survey::of(pack), &pack.program.library);
        let declared = pack.parts.iter().flat_map(|part| part.module.items.keys()).map(|(_, name)| name.clone());
        let bundled = pack.bundled.iter().flat_map(|module| module.items.keys()).map(|(_, name)| name.clone());
        let built_in =
            pack.program.builtins.iter().map(|builtin| builtin.name()).chain(Given::NAMED.map(|(name, _)| name));
        let others =
            survey.locals.iter().chain(pack.program.columns.iter()).cloned().chain(built_in.map(str::to_owned));
        let mut names = Names { taken: declared.chain(bundled).chain(others).collect(), ..Names::default() };
        let mut claimed: Map<&(Space, String), Item> = Map::default();
        for (index, part) in pack.parts.iter().enumerate() {
            for (key @ (space, name), &item) in &part.module.items {
                if pack.kept.get(&item).is_none_or(|span| span.file != part.module.id()) {
                    continue;
                }
                let needed = match (index, space) {
                    (0, _) => Caution::FirstFile,
                    (_, Space::Value) => Caution::Values,
                    (_, Space::Trait) => Caution::Traits,
                };
                let bundled = survey.bundled_traits.get(name).filter(|_| *space == Space::Trait);
                let is_in_library = |own: &str| library.declaring(*space, name).any(|volume| *volume.key != *own);
                let must_move = claimed.contains_key(key)
                    || (index > 0 && !matches!(item, Item::Stat(_)) && installed_as.is_some_and(is_in_library))
                    || bundled.is_some_and(|&bundled| bundled != item)
                    || (caution >= needed && bundled.is_none() && survey.is_risky(pack, key, item));
                if must_move {
                    let prefix = names.fresh_prefix(name, part);
                    names.prefixes.insert(item, prefix);
                } else {
                    claimed.insert(key, item);
                }
            }
        }
        if let Some(first) = pack.parts.first() {
            names.for_first_table = names.fresh_prefix("roll", first) + "roll";
        }
        for &item in &survey.bundled_values {
            let is_shadowed = claimed.contains_key(&(Space::Value, fold(pack.program.name(item))));
            let shadowed = pack.program.module_of(item).filter(|_| is_shadowed);
            names.qualifiers.extend(shadowed.map(|module| (item, format!("{}.", module.alias))));
        }
        pack.parts.iter().flat_map(|part| pack.references(part)).try_for_each(|used| names.allow(pack, used))?;
        let has_lost_its_name = |&(item, _): &(Item, Span)| {
            let claimant = claimed.get(&(Space::Value, fold(pack.program.name(item))));
            names.prefixes.contains_key(&item) || claimant.is_some_and(|other| *other != item)
        };
        let mut computed = pack.parts.iter().flat_map(|part| part.notes.computed.iter().copied());
        if let Some((item, span)) = computed.find(has_lost_its_name) {
            let name = pack.program.name(item);
            let message = format!("`{name}` is in two files, and this finds one of them by its name.");
            return Err(Diagnostic::new(message).at(span).help("Rename the other."));
        }
        Ok(names)
    }

    pub fn prefix(&self, item: Item) -> &str {
        self.prefixes.get(&item).map_or("", String::as_str)
    }

    /// What takes the place of a reference's `file.`, if anything does.
    pub fn qualifier(&self, pack: &Pack, Reference { item, qualifier, .. }: &Reference) -> Option<&str> {
        match pack.kept.contains_key(item) {
            true => Some(self.prefix(*item)),
            false => self.qualifiers.get(item).filter(|_| qualifier.range().is_empty()).map(String::as_str),
        }
    }

    /// Takes a name that nothing has, made from the file's name and `name`, and gives what goes before `name`.
    fn fresh_prefix(&mut self, name: &str, part: &Part) -> String {
        let words: String = part.module.alias.split(|mark: char| !mark.is_alphanumeric()).collect::<Vec<_>>().join("_");
        let stem = fold(&if words.starts_with(char::is_alphabetic) { words } else { format!("file_{words}") });
        let mut prefixes = (1..).map(|count| if count == 1 { format!("{stem}_") } else { format!("{stem}{count}_") });
        prefixes.find(|prefix| self.taken.insert(format!("{prefix}{name}"))).unwrap_or_default()
    }

    fn allow(&self, pack: &Pack, reference: &Reference) -> Fallible<()> {
        let is_unsure = reference.naming == Naming::Shared && self.prefixes.contains_key(&reference.item);
        let Some(about) = pack.program.about(reference.item).filter(|_| is_unsure) else { return Ok(()) };
        let noun = pack.program.noun(reference.item);
        let message = format!("`{}` is in two files, and here it could be the {noun} or a column.", about.name);
        Err(Diagnostic::new(message).at(reference.qualifier).help(format!("Give the {noun} another name.")))
    }
}

impl Survey {
    fn of(pack: &Pack) -> Survey {
        let mut survey = Survey::default();
        for module in &pack.bundled {
            // A stat that a bundled file declares too is the same stat, so it must keep its name.
            let shared = module.items.iter().filter(|(_, item)| pack.kept.contains_key(*item));
            survey.bundled_traits.extend(shared.map(|((_, name), item)| (name.clone(), *item)));
        }
        for part in &pack.parts {
            survey.locals.extend(part.notes.locals.iter().map(|local| fold(&local.name.text)));
            for &Reference { item, qualifier, naming, .. } in pack.references(part) {
                match (pack.kept.contains_key(&item), qualifier.range().is_empty(), naming) {
                    (true, false, _) => _ = survey.qualified.insert(item),
                    (false, true, Naming::Free) => survey.bundled_values.push(item),
                    (false, true, _) => _ = survey.bundled_traits.insert(fold(pack.program.name(item)), item),
                    _ => {}
                }
            }
        }
        survey
    }

    /// Whether a name could be read as something else, once it is in sight of all the files and has lost its `file.`.
    fn is_risky(&self, pack: &Pack, (space, name): &(Space, String), item: Item) -> bool {
        let is_a_field = || pack.program.columns.contains(name) || pack.program.find_stat(name).is_some();
        let is_a_file = || pack.bundled.iter().any(|module| module.alias == *name);
        match space {
            Space::Value => {
                self.qualified.contains(&item) || is_built_in(pack.program, name) || is_a_field() || is_a_file()
            }
            Space::Trait => self.locals.contains(name) || pack.parts.iter().any(|part| has_variable(part, name)),
        }
    }
}

fn has_variable(part: &Part, name: &str) -> bool {
    matches!(part.module.item(Space::Value, name), Some(Item::Variable(_)))
}

fn is_built_in(program: &Program, folded: &str) -> bool {
    program.builtin(folded).is_some() || Given::named(folded).or(Given::yielding(folded)).is_some()
}
