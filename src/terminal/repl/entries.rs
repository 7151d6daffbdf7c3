//! Gathers lines into whole commands.

use std::collections::HashSet;

use super::console::{Console, Line};
use crate::diagnostic::Fallible;
use crate::error::Error;
use crate::limits;
use crate::name::fold;
use crate::session::Game;
use crate::syntax::QUOTES;
use crate::syntax::outline::{self, Keyword};

/// One command, or a run of declarations.
pub struct Entry {
    pub text: String,
    first_line: usize,
}

impl Entry {
    /// Counts the lines of its mistakes from the start of a script.
    pub fn placed(&self, mut error: Error) -> Error {
        let places = error.problems.iter_mut().flat_map(|problem| &mut problem.places);
        places.filter(|place| place.file == "command").for_each(|place| place.line += self.first_line - 1);
        error
    }
}

/// Declarations that arrive together are taken in together, so they may come in any order, and are loaded once.
#[derive(Default)]
pub struct Entries {
    /// Declarations, and the comments that are their help.
    held: Option<Entry>,
    /// The folded names of what is held.
    declared: HashSet<String>,
    /// The command that came after them.
    next: Option<Entry>,
}

impl Entries {
    /// `None` at the end of the input.
    pub fn next(&mut self, console: &mut Console, game: &Game) -> Fallible<Option<Entry>> {
        while self.next.is_none() && (self.declared.is_empty() || console.has_more()) {
            let Some(block) = self.block(console, game)? else { break };
            let line = block.text.trim();
            let declared = declared_name(line);
            if declared.is_none() && !line.is_empty() && !line.starts_with('#') {
                self.next = Some(block);
                break;
            }
            self.declared.extend(declared);
            match &mut self.held {
                Some(held) => held.text.extend(["\n", &block.text]),
                None => self.held = Some(block),
            }
            self.held.as_ref().map_or(Ok(()), check_size)?;
        }
        let declarations = self.held.take().filter(|_| !self.declared.is_empty());
        self.declared.clear();
        Ok(declarations.or_else(|| self.next.take()))
    }

    /// Drops the rest of a paste, after a mistake in it.
    pub fn abandon(&mut self, console: &mut Console) {
        *self = Entries::default();
        console.drop_waiting();
    }

    /// A line, and as many more as it takes to finish it.
    fn block(&mut self, console: &mut Console, game: &Game) -> Fallible<Option<Entry>> {
        let mut open: Option<OpenBlock> = None;
        loop {
            let line = match console.command_line(game, open.is_some())? {
                Line::Text(line) => line,
                Line::Cancelled => {
                    open = None;
                    self.abandon(console);
                    continue;
                }
                // A script that stops inside a block is run, for the message that names the block.
                Line::End => return Ok(open.filter(|_| !console.is_live()).map(|open| open.entry)),
            };
            let is_whole =
                open.is_none() && (line.trim_start().starts_with(':') || self.declared.contains(&fold(&line)));
            let block = open.get_or_insert_with(|| OpenBlock::new(console.line_number, &line));
            let may_be_finished = block.add(&line);
            check_size(&block.entry)?;
            if is_whole || (may_be_finished && !game.is_unfinished(&block.entry.text)) {
                console.remember(&block.entry.text);
                return Ok(open.map(|open| open.entry));
            }
        }
    }
}

fn check_size(entry: &Entry) -> Fallible<()> {
    if entry.text.len() > limits::FILE_BYTES { Err(limits::file_too_big("This command")) } else { Ok(()) }
}

/// A `use` line or a header counts as a declaration with no name.
fn declared_name(block: &str) -> Option<String> {
    match outline::head(block) {
        Some((Keyword::Variable | Keyword::Stat, name)) => block.contains('=').then(|| fold(name)),
        Some((_, name)) => block.contains('\n').then(|| fold(name)),
        None => (outline::is_use(block) || outline::is_header(block)).then(String::new),
    }
}

/// Only the parser can say that a block is finished. This spares it from reading a long one again at every line.
struct OpenBlock {
    entry: Entry,
    is_table: bool,
    lines: usize,
    /// Roughly, the brackets and blocks that are open.
    depth: isize,
    /// Whether the last line ended with a `\`.
    is_continued: bool,
    /// The bytes that the parser has been given on a guess.
    parsed: usize,
}

impl OpenBlock {
    fn new(first_line: usize, line: &str) -> OpenBlock {
        let is_table = matches!(outline::head(line.trim()), Some((Keyword::Table, _)));
        OpenBlock {
            entry: Entry { text: String::new(), first_line },
            is_table,
            lines: 0,
            depth: 0,
            is_continued: false,
            parsed: 0,
        }
    }

    /// Tells whether it is worth asking the parser.
    fn add(&mut self, line: &str) -> bool {
        const SHORT: usize = 50;
        const MOST_READINGS: usize = 4;
        self.entry.text.extend([if self.lines == 0 { "" } else { "\n" }, line]);
        self.lines += 1;
        let code = outside_quotes(line).to_ascii_lowercase();
        if self.is_table && self.lines > 1 {
            return code.trim() == "end";
        }
        let backslashes = line.trim_end().bytes().rev().take_while(|byte| *byte == b'\\').count();
        let is_continued = backslashes % 2 == 1 && !line.trim_start().starts_with('#');
        let starts_afresh = !std::mem::replace(&mut self.is_continued, is_continued);
        self.depth += code.matches(['(', '[', '{']).count() as isize - code.matches([')', ']', '}']).count() as isize;
        self.depth += code.split(';').filter(|_| starts_afresh).map(blocks_opened).sum::<isize>();
        // In case the count has gone wrong, a line that looks like the last is tried too, within reason.
        let length = self.entry.text.len();
        let looks_last = matches!(code.trim_end(), "end" | "]" | ")") && self.parsed < MOST_READINGS * length;
        self.parsed += if looks_last { length } else { 0 };
        !is_continued && (self.lines <= SHORT || self.depth <= 0 || looks_last)
    }
}

fn blocks_opened(clause: &str) -> isize {
    match clause.trim_start().split(|mark: char| !mark.is_alphanumeric() && mark != '_').next() {
        Some("end") => -1,
        Some("if") => isize::from(!clause.trim_end().contains("then ")),
        Some("for" | "while" | "every" | "when" | "proc" | "effect" | "test") => isize::from(!is_assignment(clause)),
        _ => 0,
    }
}

fn is_assignment(clause: &str) -> bool {
    let rest = clause.trim_start().trim_start_matches(char::is_alphabetic).trim_start();
    rest.starts_with(['=', '+', '-', '*', '.', ',', ':'])
}

/// A line of code with its texts emptied, and without its comment.
fn outside_quotes(line: &str) -> String {
    let unescaped = line.replace("\\\\", "").replace("\\\"", "");
    let code = unescaped.split(QUOTES).step_by(2).collect::<Vec<_>>().join("\"");
    code.split('#').next().unwrap_or_default().to_owned()
}
