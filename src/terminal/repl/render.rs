//! Replies, for a screen. A result is laid out to be read aloud: the words, then the dice quietly, then the effects.

use anstyle::{AnsiColor, Style};

use super::layout::{self, Line};
use super::status::status;
use crate::session::{self, Asked, Event, HIDDEN, Reply, Report, Shelved, Standing, Step, Wanted};
use crate::terminal::{self, NAME, QUIET, STRONG, chart, listing, styled};
use crate::wording::{clean, counted};

pub const EFFECT: Style = AnsiColor::Yellow.on_default();
/// A no-break space, which loaded text never has.
const GLUE: &str = "\u{a0}";

/// `heard` is the start of the result, which was shown to lead up to a question.
pub fn reply(reply: &Reply, heard: &str) -> String {
    match reply {
        Reply::Rolled(report) => result(report, heard),
        Reply::Asked(asked) => question(asked, heard),
        Reply::Said(words) | Reply::Opened { words, .. } => words.lines().map(said).collect(),
        Reply::Status(it) => status(it),
        Reply::Explained(steps) => terminal::wrapped(&clean(&session::tree(steps)), std::io::stdout()),
        Reply::Listed(catalogue) => listing::catalogue(catalogue),
        Reply::Shown(files) => listing::in_full(files),
        Reply::Odds(odds) => chart::render(odds),
        Reply::Log(markdown) => markdown.clone(),
        Reply::Campaigns(shelf) => campaigns(shelf),
        Reply::Help { examples, commands } => help(examples, commands),
        Reply::Quit => String::new(),
    }
}

/// One line of cleaned text, indented and wrapped to the terminal, with its line break.
fn wrapped(line: &str, indent: usize) -> String {
    hanging(line, indent, indent)
}

/// As [`wrapped`], with another indent for all but the first line.
pub fn hanging(line: &str, first: usize, others: usize) -> String {
    with_margins(line, &" ".repeat(first), &" ".repeat(others))
}

fn with_margins(line: &str, first: &str, others: &str) -> String {
    terminal::filled(line, terminal::width_of(std::io::stdout()), first, others).replace(GLUE, " ") + "\n"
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

fn help(examples: &[(String, &str)], commands: &[(String, &str)]) -> String {
    let rows = |rows: &[(String, &str)]| {
        let row = |(typed, meaning): &(String, &str)| vec![styled(STRONG, typed), (*meaning).to_owned()];
        terminal::columns(&rows.iter().map(row).collect::<Vec<_>>(), 2)
    };
    if examples.is_empty() {
        return rows(commands);
    }
    let keys = said("Tab completes names. Ctrl-C cancels, and changes nothing.");
    [wrapped("Type what to roll:", 0), rows(examples), wrapped("Or a command:", 0), rows(commands), keys].concat()
}

fn campaigns(shelf: &[Shelved]) -> String {
    let row = |Shelved { name, overview, is_open }: &Shelved| {
        vec![if *is_open { "▶ " } else { "  " }.to_owned() + &styled(NAME, name), clean(overview).into_owned()]
    };
    terminal::columns(&shelf.iter().map(row).collect::<Vec<_>>(), 0)
        + &said("`:open NAME` goes over to one, and `:new NAME` starts one.")
}

/// All that comes before the answer's own prompt.
fn question(asked: &Asked, heard: &str) -> String {
    let said_so_far = if asked.said.starts_with(heard) { asked.said.as_str() } else { "" };
    let lead: String = layout::lines(said_so_far, &asked.marks, &[], heard.len()).iter().map(laid_out).collect();
    let option = |(index, option): (usize, &String)| {
        let number = (asked.wanted == Wanted::Choice).then(|| (index + 1).to_string());
        number.into_iter().chain([clean(option).into_owned()]).collect()
    };
    let options: Vec<_> = asked.options.iter().enumerate().map(option).collect();
    lead + &match (&asked.complaint, asked.wanted) {
        (Some(complaint), Wanted::Dice) => said(&format!("{complaint} Enter rolls for you, and Ctrl-C cancels.")),
        (Some(complaint), _) => wrapped(&clean(complaint), 0),
        (None, Wanted::Dice) => String::new(),
        (None, Wanted::YesOrNo) => wrapped(&styled(STRONG, &asked.text), 0),
        (None, _) => wrapped(&styled(STRONG, &asked.text), 0) + &terminal::columns(&options, 2),
    }
}

fn result(Report { outcome, clock, affected, changed, declared }: &Report, heard: &str) -> String {
    const LONGEST_HEADLINE: usize = 40;
    let is_headline = |words: &str| words.len() <= LONGEST_HEADLINE && !words.ends_with('.');
    let mut text = String::new();
    if let (Some(passage), Some(clock)) = (&outcome.passage, clock) {
        text = said(&format!("Time passes: {}. The clock is at {clock}.", passage.length));
    }
    let from = if outcome.text.starts_with(heard) { heard.len() } else { 0 };
    match &layout::lines(&outcome.text, &outcome.marks, &outcome.steps, from)[..] {
        [Line { words, .. }] if is_headline(words) && outcome.text[from..].trim() == words => {
            text += &wrapped(&styled(NAME, words), 0);
        }
        lines => text.extend(lines.iter().map(laid_out)),
    }
    text += &dice(&outcome.steps);
    for Standing { name, stats, effects, .. } in affected {
        let effects: Vec<&str> = effects.iter().map(|effect| effect.words.as_str()).collect();
        let mut line = format!("{} {}", styled(STRONG, &format!("{name}:")), styled(EFFECT, &effects.join(", ")));
        line.extend(stats.iter().map(|stat| styled(QUIET, &format!(" · {}", glued(&stat.to_string())))));
        text += &with_margins(&line, "→ ", "  ");
    }
    text.extend(outcome.absences.iter().chain(&outcome.remarks).map(|line| said(line)));
    for standing in changed {
        let name = styled(STRONG, &format!("{} now:", standing.name));
        text += &with_margins(&format!("{name} {}", clean(&standing.to_string())), "→ ", "  ");
    }
    match declared.len() {
        0 => text,
        1..=3 => text + &said(&format!("Added {}.", declared.join(", "))),
        count => text + &said(&format!("Added {}.", counted(count, "declaration"))),
    }
}

fn laid_out(Line { margin, words }: &Line) -> String {
    with_margins(words, margin, &" ".repeat(margin.chars().count()))
}

/// A line for each table or procedure that rolled dice, such as `Weather 9 · d20: 9 · d4: 3`.
fn dice(steps: &[Step]) -> String {
    const MOST_LINES: usize = 8;
    const MOST_PARTS: usize = 12;
    const MOST_FACES: usize = 40;
    let mut lines: Vec<(usize, Vec<String>)> = vec![(0, Vec::new())];
    // The depth of each step that encloses this one, and its line, unless it is hidden.
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    for Step { depth, event, is_text, .. } in steps {
        while open.pop_if(|(outer, _)| *outer >= *depth).is_some() {}
        let line = open.last().map_or(Some(0), |(_, line)| *line);
        let heading = match event {
            Event::Table { name, .. } if *is_text => Some(name.to_string()),
            Event::Table { name, total, .. } => Some(format!("{name} {total}")),
            Event::Procedure { name } => (**name != *HIDDEN).then(|| name.replace('_', " ")),
            Event::Dice { dice, faces, total } => {
                let faces = if faces.len() > MOST_FACES { &[] } else { &faces[..] };
                let parts = line.map(|line| &mut lines[line].1).filter(|parts| parts.len() <= MOST_PARTS);
                parts.into_iter().for_each(|parts| parts.push(glued(&session::dice_in_words(dice, faces, *total))));
                continue;
            }
            _ => continue,
        };
        let heading = heading.filter(|_| line.is_some());
        // A procedure that is run again, as for each of eight goblins, goes on with its line.
        let is_same =
            |(depth, parts): &(usize, Vec<String>)| *depth == open.len() + 1 && parts.first() == heading.as_ref();
        let may_share = heading.is_some() && matches!(event, Event::Procedure { .. });
        let earlier = lines.iter().take(4 * MOST_LINES).position(is_same).filter(|_| may_share);
        open.push((*depth, heading.as_ref().map(|_| earlier.unwrap_or(lines.len()))));
        lines.extend(heading.filter(|_| earlier.is_none()).map(|heading| (open.len(), vec![heading])));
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
    let lines = with_margins(&clean(line), &margin(depth), &margin(depth + 1));
    lines.lines().map(|line| styled(QUIET, line) + "\n").collect()
}
