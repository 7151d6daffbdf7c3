//! A result, laid out to be read aloud: the words, then the dice quietly, then the effects.

use anstyle::{AnsiColor, Style};

use super::layout::{self, Line};
use super::status::{standing_in_words, stat_in_words};
use crate::eval::{Event, HIDDEN, Passage, Step};
use crate::program::Map;
use crate::session::changes::Standing;
use crate::session::{Game, Outcome, explain};
use crate::terminal::{self, QUIET, STRONG, clean, styled};

pub const NAME: Style = AnsiColor::Cyan.on_default().bold();
pub const EFFECT: Style = AnsiColor::Yellow.on_default();
/// A no-break space, which loaded text never has.
const GLUE: &str = "\u{a0}";

/// One line of cleaned text, indented and wrapped to the terminal, with its line break.
pub fn wrapped(line: &str, indent: usize) -> String {
    hanging(line, indent, indent)
}

/// As [`wrapped`], with another indent for all but the first line.
pub fn hanging(line: &str, first: usize, others: usize) -> String {
    with_margins(line, &" ".repeat(first), &" ".repeat(others))
}

fn with_margins(line: &str, first: &str, others: &str) -> String {
    let width =
        terminal::width_of(std::io::stdout()).filter(|width| *width > 2 * textwrap::core::display_width(others));
    let Some(width) = width else { return format!("{first}{line}\n").replace(GLUE, " ") };
    let options = textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(line, options.initial_indent(first).subsequent_indent(others)).replace(GLUE, " ") + "\n"
}

/// Keeps a short phrase on one line when it is wrapped.
pub fn glued(phrase: &str) -> String {
    const LONGEST: usize = 28;
    if phrase.len() <= LONGEST { phrase.replace(' ', GLUE) } else { phrase.to_owned() }
}

/// Something that the prompt says in its own voice.
pub fn said(words: &str) -> String {
    wrapped(&styled(QUIET, words), 0)
}

/// Prints in the middle of a command. If that fails, so will printing its result.
pub fn aside(text: &str) {
    let _ = terminal::print(text);
}

pub use crate::wording::counted;

/// `heard` is the start of the text, if that has been shown already.
pub fn result(outcome: &Outcome, heard: &str, game: &Game) -> String {
    const LONGEST_HEADLINE: usize = 40;
    let from = if outcome.text.starts_with(heard) { heard.len() } else { 0 };
    let words = match &layout::lines(&outcome.text, &outcome.steps, from)[..] {
        [Line { name: "", rest, .. }] if rest.len() <= LONGEST_HEADLINE && !rest.ends_with('.') => {
            wrapped(&styled(NAME, rest), 0)
        }
        lines => lines.iter().map(|line| wrapped(&line_in_words(line), 2 * line.depth)).collect(),
    };
    let passage = outcome.passage.as_ref();
    let time = passage.map(|passage| {
        let clock = game.world.clock().in_words(game.world.round_seconds);
        said(&format!("Time passes: {}. The clock is at {clock}.", passage.length))
    });
    [time.unwrap_or_default(), words, dice(&outcome.steps), effects(outcome, passage, game)].concat()
}

fn line_in_words(line: &Line) -> String {
    if line.name.is_empty() { clean(line.rest).into_owned() } else { styled(NAME, line.name) + &clean(line.rest) }
}

/// A line for each table or procedure that rolled dice, such as `Weather 9 · d20: 9 · d4: 3`.
fn dice(steps: &[Step]) -> String {
    const MOST_LINES: usize = 8;
    const MOST_PARTS: usize = 12;
    const MOST_FACES: usize = 40;
    let mut lines: Vec<(usize, Vec<String>)> = vec![(0, Vec::new())];
    // The depth of each step that encloses this one, and its line, unless it is hidden.
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    for Step { depth, event, .. } in steps {
        while open.pop_if(|(outer, _)| *outer >= *depth).is_some() {}
        let line = open.last().map_or(Some(0), |(_, line)| *line);
        let heading = match event {
            Event::Table { name, total, .. } => Some(format!("{name} {total}")),
            Event::Procedure { name } => (**name != *HIDDEN).then(|| name.replace('_', " ")),
            Event::Dice { dice, faces, total } => {
                let faces = if faces.len() > MOST_FACES { &[] } else { &faces[..] };
                let parts = line.map(|line| &mut lines[line].1).filter(|parts| parts.len() <= MOST_PARTS);
                parts.into_iter().for_each(|parts| parts.push(glued(&explain::dice_in_words(dice, faces, *total))));
                continue;
            }
            _ => continue,
        };
        let heading = heading.filter(|_| line.is_some());
        open.push((*depth, heading.as_ref().map(|_| lines.len())));
        lines.extend(heading.map(|heading| (open.len(), vec![heading])));
    }
    // A pick from a list has no dice to show.
    lines.retain(|(depth, parts)| parts.len() > usize::from(*depth > 0));
    let is_cut = lines.len() > MOST_LINES || lines.iter().any(|(_, parts)| parts.len() > MOST_PARTS);
    let (mut shown, mut enclosing) = (String::new(), Vec::new());
    for (depth, parts) in lines.iter().take(MOST_LINES) {
        while enclosing.pop_if(|outer| *outer >= *depth || *outer == 0).is_some() {}
        enclosing.push(*depth);
        shown += &quietly(&parts.join(" · "), enclosing.len() - 1);
    }
    if is_cut { shown + &quietly("… `:why` shows every roll.", 0) } else { shown }
}

/// The bar sets dice apart from the words to read out, even with no colour.
fn quietly(line: &str, depth: usize) -> String {
    let margin = |depth: usize| format!("│ {}", "  ".repeat(depth));
    with_margins(&clean(line), &margin(depth), &margin(depth + 1))
        .lines()
        .map(|line| styled(QUIET, line) + "\n")
        .collect()
}

/// A line for each creature: what ticked, what was applied, what ended, and how that leaves it.
fn effects(outcome: &Outcome, passage: Option<&Passage>, game: &Game) -> String {
    // Two creatures may share a name. What time did is told by name alone, so it goes with the first of them.
    let mut lines: Map<_, Vec<String>> = Map::default();
    let mut first_called = Map::default();
    for effect in &outcome.effects {
        first_called.entry(&effect.on).or_insert(effect.creature);
        lines.entry((&effect.on, Some(effect.creature))).or_default().push(effect.words.clone());
    }
    let often = |count: u64| if count == 1 { "once".to_owned() } else { format!("{count} times") };
    let ticked = passage.iter().flat_map(|passage| &passage.ticked);
    let ticked = ticked.map(|(on, name, count)| (on, format!("{name} ticked {}", often(*count))));
    let ended = passage.iter().flat_map(|passage| &passage.ended).map(|(on, name)| (on, format!("{name} ended")));
    for (on, words) in ticked.chain(ended) {
        lines.entry((on, first_called.get(on).copied())).or_default().push(words.replace('_', " "));
    }
    let status = std::cell::LazyCell::new(|| game.status());
    let line = |((on, who), words): ((&std::sync::Arc<str>, Option<crate::world::CreatureId>), Vec<String>)| {
        let stats = who.filter(|who| !who.is_stand_in()).into_iter().flat_map(|who| status.stats(who));
        let changed = stats.filter(|stat| stat.is_always_shown && stat.base.is_some());
        let standing: String = changed.map(|stat| styled(QUIET, &format!(" · {}", stat_in_words(&stat)))).collect();
        let words = format!("{} {}{standing}", styled(STRONG, &format!("{on}:")), styled(EFFECT, &words.join(", ")));
        with_margins(&words, "→ ", "  ")
    };
    lines.into_iter().map(line).collect()
}

/// Confirms healing and changes of stats, which print nothing themselves.
pub fn changes(outcome: &Outcome, standings: &[Standing]) -> String {
    let line = |standing: &Standing| {
        let name = styled(STRONG, &format!("{} now:", standing.name));
        with_margins(&format!("{name} {}", clean(&standing_in_words(standing))), "→ ", "  ")
    };
    outcome
        .absences
        .iter()
        .chain(&outcome.remarks)
        .map(|absence| said(absence))
        .chain(standings.iter().map(line))
        .collect()
}

/// Confirms the declarations that a command added, which print nothing themselves.
pub fn declared(before: &Game, after: &Game) -> String {
    let old: std::collections::HashSet<_> = before.declarations().map(|typed| typed.0.as_ptr()).collect();
    let new = after.declarations().filter(|typed| typed.name().is_some() && !old.contains(&typed.0.as_ptr()));
    match &new.map(|typed| typed.title()).collect::<Vec<_>>()[..] {
        [] => String::new(),
        names @ ([_] | [_, _] | [_, _, _]) => said(&format!("Added {}.", names.join(", "))),
        names => said(&format!("Added {}.", counted(names.len(), "declaration"))),
    }
}
