//! Gathers lines into whole commands.

use std::collections::{HashSet, VecDeque};

use super::game::Game;
use crate::diagnostic::Fallible;
use crate::error::Error;
use crate::limits;
use crate::name::{fold, is_in_word};
use crate::syntax::{Keyword, Position, QUOTES, outline};

/// One command, or a run of declarations.
#[derive(Default)]
pub struct Entered {
    pub text: String,
    first_line: usize,
}

impl Entered {
    /// Counts the lines of its mistakes from the start of a script.
    pub fn placed(&self, mut error: Error) -> Error {
        let places = error.problems.iter_mut().flat_map(|problem| &mut problem.places);
        for place in places.filter(|place| place.file == "command") {
            place.line += self.first_line - 1;
            place.end_line += self.first_line - 1;
        }
        error
    }

    fn add(&mut self, lines: &str, first_line: usize) -> Fallible<()> {
        if self.first_line == 0 {
            self.first_line = first_line
        } else {
            self.text.push('\n')
        }
        self.text.push_str(lines);
        if self.text.len() > limits::FILE_BYTES { Err(limits::file_too_big("This command")) } else { Ok(()) }
    }
}

/// Declarations that arrive together are taken in together, so they may come in any order, and are loaded once.
#[derive(Default)]
pub struct Script {
    open: Option<OpenBlock>,
    /// Declarations, and the comments that are their help.
    held: Entered,
    /// The folded names of what is held.
    declared: HashSet<String>,
    ready: VecDeque<Entered>,
}

impl Script {
    /// Takes in the line with this `number`, from 1. If it finishes a block, `finished` is told of that.
    pub fn add(&mut self, line: &str, number: usize, game: &Game, finished: impl FnOnce(&str)) -> Fallible<()> {
        let is_declared = || !self.declared.is_empty() && self.declared.contains(&fold(line));
        let is_whole =
            self.open.is_none() && (line.trim_start().starts_with(':') || opens_nothing(line) || is_declared());
        let block = self.open.get_or_insert_default();
        block.entered.add(line, number)?;
        if is_whole || (block.may_end_with(line) && !game.is_unfinished(&block.entered.text)) {
            finished(&block.entered.text);
            self.close()?;
        }
        Ok(())
    }

    /// Whether it is in the middle of a block.
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Ends the open block, finished or not.
    pub fn close(&mut self) -> Fallible<()> {
        let Some(OpenBlock { entered, .. }) = self.open.take() else { return Ok(()) };
        let text = entered.text.trim();
        let declared = declared_name(text);
        if declared.is_some() || text.is_empty() || text.starts_with('#') {
            self.declared.extend(declared);
            return self.held.add(&entered.text, entered.first_line);
        }
        self.release();
        self.ready.push_back(entered);
        Ok(())
    }

    /// The next thing to run. While more lines `are_coming`, declarations wait for them.
    pub fn next(&mut self, are_coming: bool) -> Option<Entered> {
        if !are_coming && !self.is_open() && !self.declared.is_empty() {
            self.release();
        }
        self.ready.pop_front()
    }

    fn release(&mut self) {
        let held = std::mem::take(&mut self.held);
        self.ready.extend((!self.declared.is_empty()).then_some(held));
        self.declared.clear();
    }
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
#[derive(Default)]
struct OpenBlock {
    entered: Entered,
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
    /// Tells whether it is worth asking the parser.
    fn may_end_with(&mut self, line: &str) -> bool {
        const SHORT: usize = 50;
        const MOST_READINGS: usize = 4;
        self.is_table |= self.lines == 0 && matches!(outline::head(line.trim()), Some((Keyword::Table, _)));
        self.lines += 1;
        let code = outside_quotes(line).to_ascii_lowercase();
        if self.is_table && self.lines > 1 {
            return code.trim() == "end";
        }
        let backslashes = line.trim_end().bytes().rev().take_while(|byte| *byte == b'\\').count();
        let is_continued = backslashes % 2 == 1 && !line.trim_start().starts_with('#');
        let starts_afresh = !std::mem::replace(&mut self.is_continued, is_continued);
        self.depth += brackets_opened(&code);
        self.depth += code.split(';').filter(|_| starts_afresh).map(blocks_opened).sum::<isize>();
        // In case the count has gone wrong, a line that looks like the last is tried too, within reason.
        let length = self.entered.text.len();
        let looks_last = matches!(code.trim_end(), "end" | "]" | ")") && self.parsed < MOST_READINGS * length;
        self.parsed += if looks_last { length } else { 0 };
        !is_continued && (self.lines <= SHORT || self.depth <= 0 || looks_last)
    }
}

/// Whether a line is plainly whole, which spares most commands a second reading.
fn opens_nothing(line: &str) -> bool {
    let opens_a_block = |keyword: Keyword| {
        matches!(keyword, Keyword::If | Keyword::For | Keyword::While)
            || matches!(keyword.position(), Position::Declaration | Position::EffectLine)
    };
    let mut words = line.split(|mark| !is_in_word(mark));
    !line.contains('\\')
        && !words.any(|word| Keyword::named(word).is_some_and(opens_a_block))
        && (!line.contains(['(', '[', '{']) || [line, &outside_quotes(line)].map(brackets_opened) == [0, 0])
}

fn brackets_opened(code: &str) -> isize {
    code.matches(['(', '[', '{']).count() as isize - code.matches([')', ']', '}']).count() as isize
}

fn blocks_opened(clause: &str) -> isize {
    match clause.trim_start().split(|mark| !is_in_word(mark)).next() {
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
