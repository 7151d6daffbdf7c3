//! Finds the tables that cannot be rolled, and says why in terms of the user's own file.

use std::sync::Arc;

use super::die::Die;
use super::table::Table;
use super::write::Written;
use crate::diagnostic::Diagnostic;
use crate::program::{Memory, Program, Request};
use crate::source::{Source, Span};

/// Whether it needs no trial load: a list of even rows, or keys that plainly cover a sum of dice.
pub fn is_plainly_sound(table: &Table) -> bool {
    let Some(die) = &table.die else {
        return table.doubt.is_none() && table.rows.iter().all(|row| row.weight.is_none());
    };
    let Some((die, "")) = Die::parse(die) else { return false };
    let mut bands = table.rows.iter().flat_map(|row| &row.key);
    let next = bands.try_fold(die.totals.from, |next, band| band.to.checked_add(1).filter(|_| band.from == next));
    table.doubt.is_none() && next.is_some_and(|next| next > die.totals.to)
}

/// For each table, what is wrong with it.
pub fn find(tables: &[Table], written: &Written, source: &Arc<Source>) -> Vec<Option<Diagnostic>> {
    let mut mistakes: Vec<Vec<Diagnostic>> = vec![Vec::new(); tables.len()];
    let (_, found) = Program::new(Arc::new(Memory::default()), crate::eval::builtins())
        .attempt(&[Request::Prompt(0, written.text.clone())]);
    for mistake in found {
        let at = mistake.span().map_or(0, |span| span.start as usize);
        let index = written.tables.partition_point(|table| table.start <= at).saturating_sub(1);
        if let Some(mistakes) = mistakes.get_mut(index) {
            mistakes.push(mistake);
        }
    }
    let fault = |(table, mistakes): (&Table, Vec<Diagnostic>)| {
        let fault = doubt(table, source).or_else(|| in_own_file(table, mistakes, written, source))?;
        Some(fault.within(source))
    };
    tables.iter().zip(mistakes).map(fault).collect()
}

fn doubt(table: &Table, source: &Source) -> Option<Diagnostic> {
    let doubt = table.doubt.as_ref()?;
    let unsure =
        Diagnostic::new(format!("Tumble is not sure how to read `{}`: {}.", table.name, doubt.cause)).help(&doubt.fix);
    Some(doubt.at.into_iter().fold(unsure, |unsure, at| unsure.at(line_at(source, at))))
}

fn in_own_file(table: &Table, mut mistakes: Vec<Diagnostic>, written: &Written, source: &Source) -> Option<Diagnostic> {
    mistakes.sort_by_key(Diagnostic::span);
    let help = |mistake: &Diagnostic| match &table.die {
        Some(die) if ["gap", "overlap"].iter().any(|word| mistake.message.contains(word)) => format!(
            "Mend {}, so that each number has one row. If `{die}` is the wrong roll, name another with `--die`, \
             or use `--die none` if the numbers are not rolls.",
            source.name
        ),
        _ => "Mend it there, or run `tumble import` on the file and mend the `.tbl` that it writes.".to_owned(),
    };
    let moved = mistakes.iter().map(|mistake| {
        let places =
            mistake.labels.iter().filter_map(|(span, words)| Some((written.place_of(span.start as usize)?, words)));
        let moved = Diagnostic::new(format!("In `{}`: {}", table.name, mistake.message)).help(help(mistake));
        places.fold(moved, |moved, (at, words)| moved.label(line_at(source, at), words))
    });
    merged(moved.collect())
}

/// The line that starts at `at`, or the first after it that is not blank.
fn line_at(source: &Source, at: usize) -> Span {
    let rest = source.text.get(at..).unwrap_or_default().trim_start();
    source.span_of(rest.lines().next().unwrap_or(rest))
}

/// One message for several, since a file that cannot be read has only one.
pub fn merged(faults: Vec<Diagnostic>) -> Option<Diagnostic> {
    const SHOWN: usize = 5;
    let (count, mut faults) = (faults.len(), faults.into_iter().take(SHOWN));
    let merged = faults.next().map(|first| faults.fold(first, Diagnostic::and))?;
    Some(if count > SHOWN { merged.and(Diagnostic::new(format!("… and {} more.", count - SHOWN))) } else { merged })
}
