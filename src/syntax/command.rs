//! Reads a command: a roll on a table, a choice, row text or a script.

use std::sync::Arc;

use super::ast::{File, Name, Node, NodeKind};
use super::grammar::{self, Rule};
use super::keyword::first_word;
use super::tree::Tree;
use crate::source::{FileId, Source};

/// What a command starts with. `crit +2` and `gold +2` differ only in what the name means, so that is asked first.
pub enum Opening {
    /// It is nothing but dice and numbers.
    Dice,
    /// `is_code` says that code could start with this name too.
    Title {
        title: Name,
        is_code: bool,
    },
    Other,
}

impl Opening {
    pub fn of(source: &Source) -> Opening {
        let opening = grammar::read(Rule::opening, &source.text);
        match opening.and_then(|opening| opening.into_inner().next_back()) {
            Some(last) if last.as_rule() == Rule::plain_dice => Opening::Dice,
            Some(last) if last.as_rule() == Rule::title => {
                let is_first = crate::source::trim(&source.text[..last.as_span().start()]).is_empty();
                let is_code = is_first && last.as_str().split('.').all(|name| first_word(name) == name);
                Opening::Title { title: Name::of(last.as_str(), source), is_code }
            }
            _ => Opening::Other,
        }
    }
}

/// `opens_with_table` says that its [`Opening`] is to be rolled on.
pub fn parse_command(source: &Arc<Source>, opens_with_table: bool) -> File {
    File::of(&Arc::new(Tree::of_command(source, opens_with_table))).with_rows_checked()
}

impl Tree {
    pub fn of_command(source: &Arc<Source>, opens_with_table: bool) -> Tree {
        Tree::of_script(source, Some(if opens_with_table { Rule::table_command } else { Rule::command }))
    }
}

/// Whether a word of prose, with no brackets in it, reads as dice that cannot be rolled: `1d0`, `4d6r1`.
pub fn is_faulty_dice(word: &str) -> bool {
    let is_faulty = |node: &Node| {
        let NodeKind::Dice(dice) = &node.kind else { return false };
        dice.try_map(Node::written_whole).is_ok_and(|dice| dice.checked().is_err())
    };
    word.contains(|digit: char| digit.is_ascii_digit() || digit == '%') && word.contains(['d', 'D']) && {
        let text = Tree::of_script(&Source::new(FileId::COMMAND, "", word.to_owned()), Some(Rule::text_command));
        let text = File::of(&Arc::new(text));
        !text.mistakes.is_empty() || text.statements.iter().any(|text| text.contains(&is_faulty))
    }
}
