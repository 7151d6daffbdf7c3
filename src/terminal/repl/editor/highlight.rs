//! Colours a line as it is typed.

use anstyle::{AnsiColor, Style};

use super::context::{KEYWORDS, is_in_word};
use crate::duration::Unit;
use crate::syntax::QUOTES;
use crate::terminal::repl::menu::{self, COMMANDS};
use crate::terminal::{BAD, GOOD, QUIET, styled};

const KEYWORD: Style = AnsiColor::Magenta.on_default();
const NUMBER: Style = AnsiColor::Cyan.on_default();

pub fn highlight(line: &str) -> String {
    let (mut coloured, mut rest) = (String::new(), line);
    if let Some(name) = line.strip_prefix(':').and_then(|rest| rest.split(' ').next()) {
        let could_be = menu::named(name).is_some() || COMMANDS.iter().any(|command| command.name.starts_with(name));
        coloured = styled(if could_be { KEYWORD } else { BAD }, &line[..=name.len()]);
        rest = &line[name.len() + 1..];
    }
    while !rest.is_empty() {
        let (length, style) = token(rest);
        coloured += &styled(style, &rest[..length]);
        rest = &rest[length..];
    }
    coloured
}

/// The length and the style of what `rest` starts with.
fn token(rest: &str) -> (usize, Style) {
    let up_to = |is_end: fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
    if let Some(inside) = rest.strip_prefix(QUOTES) {
        return (rest.len() - inside.split_once(QUOTES).map_or(0, |(_, after)| after.len()), GOOD);
    } else if rest.starts_with('#') {
        return (up_to(|mark| mark == '\n'), QUIET);
    } else if !rest.starts_with(is_in_word) {
        return (up_to(|mark| is_in_word(mark) || mark == '#' || QUOTES.contains(&mark)), Style::new());
    }
    let word = &rest[..up_to(|mark| !is_in_word(mark))];
    let is_dice =
        rest.strip_prefix(['d', 'D']).unwrap_or(rest).starts_with(|next: char| next.is_ascii_digit() || next == '%');
    if is_dice || Unit::parse(word).is_some() {
        (up_to(|mark| !is_in_word(mark) && !"!%".contains(mark)), NUMBER)
    } else if KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)) && !rest[word.len()..].starts_with(':')
    {
        (word.len(), KEYWORD)
    } else {
        (word.len(), Style::new())
    }
}
