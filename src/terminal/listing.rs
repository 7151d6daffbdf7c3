//! What files declare, a line for each.

use crate::program::definition::Callable;
use crate::program::{Item, Module, Origin};
use crate::session::{Entry, Game};
use crate::terminal::{self, QUIET, STRONG, clean, styled};

/// What these files declare that `is_wanted`, file by file.
pub fn listing(game: &Game, modules: &[&Module], is_wanted: impl Fn(Entry) -> bool) -> String {
    let section = |module: &&Module| {
        let entries: Vec<Entry> = game.entries(module).filter(|entry| is_wanted(*entry)).collect();
        let row = |entry: &Entry| {
            let Item::Callable(id) = entry.item else { return None };
            let summary = entry.about.help.split("\n\n").next().unwrap_or_default().replace('\n', " ");
            let summary = summary.split_inclusive(". ").next().unwrap_or_default().trim_end();
            Some(vec![
                clean(&entry.about.name).into_owned(),
                styled(QUIET, &shape(game.program.callables.get(id)?)),
                clean(summary).into_owned(),
            ])
        };
        let others = ["variable", "effect", "stat"].into_iter().filter_map(|noun| {
            let names: Vec<&str> = entries
                .iter()
                .filter(|entry| game.program.noun(entry.item) == noun)
                .map(|entry| &*entry.about.name)
                .collect();
            (!names.is_empty())
                .then(|| vec![styled(QUIET, &format!("{noun}s:")), clean(&names.join(", ")).into_owned()])
        });
        let (rows, others): (Vec<_>, Vec<_>) = (entries.iter().filter_map(row).collect(), others.collect());
        (!entries.is_empty()).then(|| {
            format!(
                "{}\n{}{}",
                heading(module, module.origin != Origin::Bundled),
                terminal::columns(&rows, 2),
                terminal::columns(&others, 2)
            )
        })
    };
    modules.iter().filter_map(section).collect::<Vec<_>>().join("\n")
}

/// A file's name, who wrote it and, `in_full`, its source and licence.
pub fn heading(module: &Module, in_full: bool) -> String {
    let name = if module.origin == Origin::User { &module.location.name } else { &module.alias };
    let credits = &module.credits;
    let facts = [
        credits.title.clone(),
        credits.author.as_ref().map(|author| format!("by {author}")),
        credits.source.as_ref().filter(|_| in_full).map(|source| format!("from {source}")),
        credits.license.clone().filter(|_| in_full),
        (module.origin != Origin::User).then(|| origin(module).to_owned()),
    ];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    format!("{}  {}", styled(STRONG, name), styled(QUIET, &facts.join(", ")))
}

pub fn origin(module: &Module) -> &'static str {
    match module.origin {
        Origin::Prompt => "typed",
        Origin::User => "file",
        Origin::Installed => "installed",
        Origin::Bundled => "bundled",
    }
}

/// Its dice, or its size.
fn shape(callable: &Callable) -> String {
    let noun = callable.signature.kind.noun();
    match callable.table().map(|table| (table.numbered(), table.rows.len())) {
        None => noun.to_owned(),
        Some((Some(numbered), _)) => numbered.written.split(' ').next().unwrap_or_default().to_owned(),
        Some((None, rows)) => format!("{} of {rows}", if noun == "deck" { noun } else { "list" }),
    }
}
