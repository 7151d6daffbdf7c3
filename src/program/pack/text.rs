//! Writes a pack's text.

use super::names::Names;
use super::{Pack, Part, credits};
use crate::program::definition::Callable;
use crate::program::{Item, Module};
use crate::source::Span;
use crate::syntax::{QUOTES, outline};

pub fn write(pack: &Pack, names: &Names) -> String {
    let Some((first, others)) = pack.parts.split_first() else { return String::new() };
    let mut text = credits::header(first.module, others) + "\n";
    text.extend(pack.bundled.iter().map(|module| format!("use {}\n", module.alias)));
    if let Some((item, procedure)) = first_procedure(pack) {
        let (name, prefix) = (&procedure.about.name, names.prefix(item));
        text += &format!("\n# What this file rolls when no name is given.\ntable {}\n", names.for_first_table);
        text += &format!("[{prefix}{name}]\nend\n");
    }
    text += "\n";
    write_part(&mut text, pack, first, names);
    for part in others {
        text += &format!("\n\n{}\n", credits::banner(part.module));
        write_part(&mut text, pack, part, names);
    }
    text
}

/// A file with no table runs its first procedure. If that rolls no table, a pack would roll another file's instead.
pub fn first_procedure<'a>(pack: &Pack<'a>) -> Option<(Item, &'a Callable)> {
    let program = pack.program;
    let callables = |module: &'a Module| module.callables().filter_map(|id| Some((id, program.callables.get(id)?)));
    let has_table = |part: &Part<'a>| callables(part.module).any(|(_, callable)| !callable.is_procedure());
    let first = pack.parts.first().filter(|first| !has_table(first) && pack.parts.iter().any(has_table))?;
    let id = program.opening(first.module).filter(|&id| !program.leads(id, None))?;
    let procedure = program.callables.get(id)?;
    procedure.defaults.iter().all(Option::is_some).then_some((Item::Callable(id), procedure))
}

fn write_part(text: &mut String, pack: &Pack, part: &Part, names: &Names) {
    let source = &part.module.source;
    let between = |from: u32, to: u32| source.words(Span { file: source.id, start: from, end: to });
    let (mut references, mut done) = (pack.references(part).peekable(), 0);
    for &(item, span, name) in &part.notes.declarations {
        text.extend(between(done, span.start).split_inclusive('\n').map(without_header));
        done = span.end;
        if !pack.is_kept(item, span) {
            *text += "# Left out, because this stat has its default above:\n";
            text.extend(source.words(span).lines().map(|line| format!("# {line}\n")));
            continue;
        }
        let (mut whole, mut copied) = (String::new(), name.start);
        whole.extend([&*between(span.start, name.start), item.map_or("", |item| names.prefix(item))]);
        while let Some(reference) = references.next_if(|reference| reference.qualifier.start < span.end) {
            if let Some(qualifier) = names.qualifier(pack, reference) {
                whole.extend([&*between(copied, reference.qualifier.start), qualifier]);
                copied = reference.qualifier.end;
            }
        }
        whole += &between(copied, span.end);
        *text += &match item.filter(|item| needs_its_old_name(pack, names, *item)) {
            Some(_) => whole.replacen('\n', &format!("\n  called \"{}\"\n", source.words(name)), 1),
            None => whole,
        };
    }
    text.extend(between(done, source.text.len() as u32).split_inclusive('\n').map(without_header));
}

/// An effect's name is printed, so one that is renamed must still be called what it was.
fn needs_its_old_name(pack: &Pack, names: &Names, item: Item) -> bool {
    let Item::Effect(id) = item else { return false };
    !names.prefix(item).is_empty() && pack.program.effects.get(id).is_some_and(|effect| effect.called.is_none())
}

/// A line outside any declaration, or what is left of it once a header field or a `use` is taken out.
fn without_header(line: &str) -> &str {
    if outline::is_header(line.trim()) {
        return "\n";
    }
    if !outline::is_use(line.trim()) {
        return line;
    }
    let is_quoted = line.split('#').next().is_some_and(|code| code.contains(QUOTES));
    let after_path = line.splitn(3, QUOTES).nth(2).filter(|_| is_quoted).unwrap_or(line);
    after_path.find('#').map_or("\n", |comment| &after_path[comment..])
}
