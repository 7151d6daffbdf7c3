//! `:status` for a screen: a row for each creature, or all about some of them.

use textwrap::core::display_width;

use super::render::{EFFECT, glued, hanging, said};
use crate::session::{EffectLine, Screen, Standing, StatLine, Status};
use crate::terminal::{self, BAD, NAME, QUIET, STRONG, fitted, padding, styled};
use crate::wording::{clean, counted};

pub fn status(Status { screen, creatures, world, variables, decks, clock }: &Status) -> String {
    let variables = variables.iter().map(|(name, value)| format!("{name} = {value}"));
    let decks = decks.iter().map(|(name, left, size)| format!("{name}: {left} of {size} left"));
    let clock = clock.iter().map(|clock| format!("The clock is at {clock}."));
    let (mut text, rest): (String, Vec<String>) = match screen {
        Some(screen) => {
            let lines: [Vec<_>; 3] =
                [variables.collect(), decks.collect(), world.iter().map(briefly).chain(clock).collect()];
            (rows(screen, creatures), lines.map(|parts| on_one_line(&parts.join(" · "), 0)).into())
        }
        None => (creatures.iter().map(in_full).collect(), variables.chain(decks).chain(clock).collect()),
    };
    if creatures.is_empty() {
        text = said("There are no creatures yet. Make one: `al = creature(\"Al\")`.");
    }
    text.extend(rest.iter().filter(|line| !line.is_empty()).map(|line| hanging(&styled(QUIET, line), 0, 4)));
    text
}

/// No row wraps, so that the whole fight stays in view.
fn rows(Screen { round, columns }: &Screen, creatures: &[Standing]) -> String {
    let title = round.iter().map(|round| format!("Round {round}")).collect();
    let headings = [title].into_iter().chain(columns.iter().map(|name| name.replace('_', " ").to_uppercase()));
    let cells = |creature: &Standing| {
        let name = format!("{} {}{}", if creature.has_turn { "▶" } else { " " }, creature.name, roles(creature));
        [name].into_iter().chain(creature.stats.iter().map(in_a_cell)).collect()
    };
    let mut table: Vec<Vec<String>> = [headings.collect()].into_iter().chain(creatures.iter().map(cells)).collect();
    for column in 0..=columns.len() {
        align(table.iter_mut().filter_map(|row| row.get_mut(column)).collect(), column == 0);
    }
    let mut text = styled(QUIET, &table[0].join("  ")) + "\n";
    for (creature, cells) in creatures.iter().zip(&table[1..]) {
        let conditions = creature.effects.iter().map(briefly).chain(undeclared(creature));
        let told: Vec<String> = creature.note.iter().cloned().chain(conditions).collect();
        let told = on_one_line(&told.join(", "), display_width(&cells.join("  ")) + 2);
        let look = if creature.has_turn { NAME } else { STRONG };
        text += &styled(if creature.note.is_some() { QUIET } else { look }, &cells[0]);
        for (cell, stat) in cells[1..].iter().zip(&creature.stats) {
            text += &format!("  {}", if stat.base.is_some() { styled(EFFECT, cell) } else { cell.clone() });
        }
        if !told.is_empty() {
            text += &format!("  {}", styled(if creature.note.is_some() { BAD } else { EFFECT }, &told));
        }
        text.push('\n');
    }
    text
}

/// Makes the cells of a column as wide as each other.
fn align(mut cells: Vec<&mut String>, is_to_the_left: bool) {
    const WIDEST: usize = 32;
    cells.iter_mut().for_each(|cell| **cell = fitted(cell, WIDEST));
    let width = cells.iter().map(|cell| display_width(cell)).max().unwrap_or_default();
    for cell in cells {
        cell.insert_str(if is_to_the_left { cell.len() } else { 0 }, &padding(cell, width));
    }
}

/// As much as fits on a line of the terminal, after the columns that are `used`.
fn on_one_line(words: &str, used: usize) -> String {
    const LEAST: usize = 12;
    let width = terminal::width_of(std::io::stdout()).filter(|width| *width > 0);
    fitted(words, width.map_or(usize::MAX, |width| width.saturating_sub(used).max(LEAST)))
}

fn in_a_cell(StatLine { value, base, is_drained, .. }: &StatLine) -> String {
    if *is_drained { format!("{value}/{}", base.as_ref().unwrap_or(value)) } else { value.clone() }
}

/// With only the largest unit of its time, as in `asleep for 1 hour+`.
fn briefly(EffectLine { words, time_left, .. }: &EffectLine) -> String {
    let Some(left) = time_left else { return words.clone() };
    match left.match_indices(' ').nth(1) {
        Some((end, _)) => format!("{words} for {}+", &left[..end]),
        None => format!("{words} for {left}"),
    }
}

fn roles(Standing { roles, .. }: &Standing) -> String {
    if roles.is_empty() { String::new() } else { format!(" ({})", roles.join(", ")) }
}

fn undeclared(&Standing { undeclared, .. }: &Standing) -> Option<String> {
    (undeclared > 0).then(|| format!("{} not declared just now; see `:status all`", counted(undeclared, "effect")))
}

fn in_full(creature: &Standing) -> String {
    let stats: Vec<String> = creature.stats.iter().map(|stat| glued(&stat.to_string())).collect();
    let name = styled(NAME, &creature.name) + &styled(QUIET, &roles(creature));
    let heading = format!("{name}  {}", clean(&stats.join(" · ")));
    let lines = creature.effects.iter().map(effect).chain(undeclared(creature).map(|words| styled(QUIET, &words)));
    lines.fold(hanging(heading.trim_end(), 0, 4), |text, line| text + &hanging(&line, 2, 4))
}

fn effect(effect: &EffectLine) -> String {
    let notes = [
        effect.time_left.as_ref().map(|left| format!(", {left} left")),
        effect.next_change.as_ref().map(|change| format!("; {change}")),
        effect.is_hidden.then(|| " (hidden)".to_owned()),
        effect.is_idle.then(|| " (not declared, so it does nothing)".to_owned()),
    ];
    styled(EFFECT, &effect.words) + &notes.into_iter().flatten().collect::<String>()
}
