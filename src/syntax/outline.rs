//! What a line declares, from its first words alone. It still works on a line with a mistake in it.

use pest::iterators::Pair;

use super::grammar::{self, Rule};
pub use super::keyword::Keyword;
use super::keyword::Position;
use crate::source;

/// The kind and name of the declaration that a trimmed `line` starts. A deck or a text is a kind of table, and a
/// `same` a kind of variable.
pub fn head(line: &str) -> Option<(Keyword, &str)> {
    declared(grammar::read(Rule::declares, starting(line, Position::Declaration)?)?)
}

pub fn is_header(line: &str) -> bool {
    starting(line, Position::File).is_some_and(|line| grammar::read(Rule::credit, line).is_some())
}

pub fn is_use(line: &str) -> bool {
    starting(line, Position::File).is_some_and(|line| grammar::read(Rule::use_line, line).is_some())
}

/// What `text` seems to declare, other than tests. A row that looks like a declaration may be counted too.
pub fn declared_names(text: &str) -> Vec<(Keyword, String)> {
    let named = |(keyword, name): (Keyword, &str)| {
        (keyword != Keyword::Test).then(|| (keyword, source::evened(name).into_owned()))
    };
    if let Some(heads) = super::bundled::heads(text) {
        return heads.iter().filter_map(|(head, name)| named((kind(head)?, name))).collect();
    }
    let lines = source::lines(text)
        .filter_map(|line| starting(line.trim_start_matches(source::is_blank), Position::Declaration));
    let heads: String = lines.flat_map(|line| [line, "\n"]).collect();
    let declared = grammar::read(Rule::outline, &heads).into_iter().flat_map(Pair::into_inner).filter_map(declared);
    declared.filter_map(named).collect()
}

/// Its first word spares the grammar nearly every other line.
fn starting(line: &str, position: Position) -> Option<&str> {
    (keyword(line)?.position() == position).then_some(line)
}

fn declared(declares: Pair<'_, Rule>) -> Option<(Keyword, &str)> {
    Some((kind(declares.as_str())?, source::trim(declares.into_inner().next()?.as_str())))
}

fn kind(head: &str) -> Option<Keyword> {
    Some(match keyword(head)? {
        Keyword::Deck | Keyword::Text => Keyword::Table,
        Keyword::Same => Keyword::Variable,
        keyword => keyword,
    })
}

/// The keyword that a line starts with, after any `hidden`.
pub fn keyword(line: &str) -> Option<Keyword> {
    match Keyword::leading(line)? {
        Keyword::Hidden => Keyword::leading(source::trim(&line[Keyword::Hidden.spelling().len()..])),
        keyword => Some(keyword),
    }
}
