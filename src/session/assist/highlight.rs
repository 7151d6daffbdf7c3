//! Colours a line as it is typed.

use super::context::{KEYWORDS, is_in_word};
use crate::duration::Unit;
use crate::session::menu::{self, COMMANDS};
use crate::syntax::QUOTES;

#[derive(Clone, Copy)]
pub enum Token {
    Plain,
    Keyword,
    Number,
    Text,
    Comment,
    Mistake,
}

/// The whole line, in pieces.
pub fn highlight(line: &str) -> Vec<(&str, Token)> {
    let (mut pieces, mut rest) = (Vec::new(), line);
    if let Some(name) = line.strip_prefix(':').and_then(|rest| rest.split(' ').next()) {
        let could_be = menu::colon_command(name).is_some() || COMMANDS.iter().any(|it| it.name.starts_with(name));
        pieces.push((&line[..=name.len()], if could_be { Token::Keyword } else { Token::Mistake }));
        rest = &line[name.len() + 1..];
    }
    while !rest.is_empty() {
        let (length, kind) = token(rest);
        pieces.push((&rest[..length], kind));
        rest = &rest[length..];
    }
    pieces
}

/// The length and the kind of what `rest` starts with.
fn token(rest: &str) -> (usize, Token) {
    let up_to = |is_end: fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
    if let Some(inside) = rest.strip_prefix(QUOTES) {
        return (rest.len() - inside.split_once(QUOTES).map_or(0, |(_, after)| after.len()), Token::Text);
    } else if rest.starts_with('#') {
        return (up_to(|mark| mark == '\n'), Token::Comment);
    } else if !rest.starts_with(is_in_word) {
        return (up_to(|mark| is_in_word(mark) || mark == '#' || QUOTES.contains(&mark)), Token::Plain);
    }
    let word = &rest[..up_to(|mark| !is_in_word(mark))];
    let is_dice =
        rest.strip_prefix(['d', 'D']).unwrap_or(rest).starts_with(|next: char| next.is_ascii_digit() || next == '%');
    if is_dice || Unit::parse(word).is_some() {
        (up_to(|mark| !is_in_word(mark) && !"!%".contains(mark)), Token::Number)
    } else if KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)) && !rest[word.len()..].starts_with(':')
    {
        (word.len(), Token::Keyword)
    } else {
        (word.len(), Token::Plain)
    }
}
