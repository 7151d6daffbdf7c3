//! Where lines come from: a GM at a terminal, or a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use super::editor::{Editor, Purpose};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::session::Game;
use crate::source;
use crate::store::disk;

pub struct Console {
    /// `None` for a pipe, which the editor would cut short in the middle of a block.
    editor: Option<Editor>,
    /// The rest of a paste, or of a block brought back from the history.
    waiting: VecDeque<String>,
    /// How many lines have been given out.
    pub line_number: usize,
}

pub enum Line {
    Text(String),
    /// Ctrl-C.
    Cancelled,
    End,
}

impl Console {
    pub fn terminal() -> Fallible<Console> {
        Ok(Console { editor: Some(Editor::new()?), ..Console::pipe() })
    }

    pub fn pipe() -> Console {
        Console { editor: None, waiting: VecDeque::new(), line_number: 0 }
    }

    /// Whether somebody is typing.
    pub fn is_live(&self) -> bool {
        self.editor.is_some()
    }

    /// Whether another line can be asked for without keeping the GM waiting.
    pub fn has_more(&self) -> bool {
        !self.is_live() || !self.waiting.is_empty()
    }

    pub fn drop_waiting(&mut self) {
        self.waiting.clear();
    }

    /// A line of a command. Names are completed from `game`.
    pub fn command_line(&mut self, game: &Game, goes_on: bool) -> Fallible<Line> {
        while self.waiting.is_empty() {
            let purpose = if goes_on { Purpose::RestOfBlock } else { Purpose::Command };
            self.editor.iter_mut().for_each(|editor| editor.follow(game));
            match self.read(if goes_on { ". " } else { "> " }, purpose)? {
                Line::Text(text) => self.waiting.extend(text.split('\n').map(str::to_owned)),
                other => return Ok(other),
            }
        }
        self.line_number += 1;
        Ok(self.waiting.pop_front().map_or(Line::End, Line::Text))
    }

    /// A reply in the middle of a command, which is cancelled if none is given.
    pub fn reply(&mut self, prompt: &str, options: &[String]) -> Fallible<String> {
        self.line_number += 1;
        match self.read(prompt, Purpose::Reply(options.to_vec()))? {
            Line::Text(text) => Ok(text),
            Line::Cancelled | Line::End => Err(Diagnostic::interrupted()),
        }
    }

    pub fn remember(&mut self, command: &str) {
        self.editor.iter_mut().for_each(|editor| editor.remember(command));
    }

    fn read(&mut self, prompt: &str, purpose: Purpose) -> Fallible<Line> {
        let line = self.editor.as_mut().map_or_else(read_piped, |editor| editor.read(prompt, purpose))?;
        Ok(if let Line::Text(text) = line { Line::Text(source::even_out(text)) } else { line })
    }
}

fn read_piped() -> Fallible<Line> {
    const NAME: &str = "A line of the input";
    let mut line = String::new();
    match io::stdin().lock().take(limits::FILE_BYTES as u64 + 1).read_line(&mut line) {
        Ok(0) => Ok(Line::End),
        Ok(length) if length > limits::FILE_BYTES => Err(limits::file_too_big(NAME)),
        Ok(_) => Ok(Line::Text(line.trim_end_matches(['\n', '\r']).to_owned())),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => {
            Err(crate::convert::import::not_text("The input", 1))
        }
        Err(error) => Err(disk::unreadable(NAME, &error)),
    }
}
