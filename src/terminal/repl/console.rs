//! Where lines come from: a GM at a terminal, or a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Stdin};

use super::editor::{Editor, Line, Purpose};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::session::{Game, decode, not_text};
use crate::source;
use crate::store::autosave::Autosave;
use crate::store::disk;

pub struct Console {
    /// `None` for a pipe, which the editor would cut short in the middle of a block.
    pub editor: Option<Editor>,
    pipe: BufReader<Stdin>,
    /// The rest of a paste, or of a block brought back from the history.
    pub waiting: VecDeque<String>,
    /// How many lines have been given out.
    pub line_number: usize,
}

impl Console {
    pub fn new(is_live: bool) -> Fallible<Console> {
        let (editor, pipe) = (is_live.then(Editor::new).transpose()?, BufReader::with_capacity(1 << 16, io::stdin()));
        Ok(Console { editor, pipe, waiting: VecDeque::new(), line_number: 0 })
    }

    /// Whether the next line has arrived already.
    pub fn has_line(&self) -> bool {
        !self.waiting.is_empty() || self.pipe.buffer().contains(&b'\n')
    }

    /// A line of a command. Names are completed from `game` and `store`.
    pub fn command_line(&mut self, game: &Game, store: &Autosave, goes_on: bool) -> Fallible<Line> {
        self.editor.iter_mut().for_each(|editor| editor.follow(game, store.shelf()));
        if goes_on { self.line(". ", Purpose::RestOfBlock) } else { self.line("> ", Purpose::Command) }
    }

    /// A reply in the middle of a command, which is cancelled if none is given.
    pub fn reply(&mut self, prompt: &str, options: &[String]) -> Fallible<String> {
        // The rest of a paste answers nothing.
        let line = match &mut self.editor {
            Some(editor) => editor.read(prompt, Purpose::Reply(options.to_vec()))?,
            None => self.line(prompt, Purpose::Command)?,
        };
        if let Line::Text(text) = line { Ok(source::even_out(text)) } else { Err(Diagnostic::interrupted()) }
    }

    fn line(&mut self, prompt: &str, purpose: Purpose) -> Fallible<Line> {
        if self.waiting.is_empty() {
            match if let Some(editor) = &mut self.editor { editor.read(prompt, purpose)? } else { self.read_piped()? } {
                Line::Text(text) => self.waiting.extend(source::even_out(text).split('\n').map(str::to_owned)),
                other => return Ok(other),
            }
        }
        self.line_number += 1;
        Ok(self.waiting.pop_front().map_or(Line::End, Line::Text))
    }

    fn read_piped(&mut self) -> Fallible<Line> {
        const NAME: &str = "The input";
        let (mut bytes, mut input) = (Vec::new(), (&mut self.pipe).take(limits::FILE_BYTES as u64 + 1));
        let text = match input.read_until(b'\n', &mut bytes).map_err(|error| disk::unreadable(NAME, &error))? {
            0 => return Ok(Line::End),
            length if length > limits::FILE_BYTES => return Err(limits::file_too_big("A line of the input")),
            // UTF-16 cannot be parted into lines before it is read.
            _ if self.line_number == 0 && matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
                decode(NAME, &disk::read_bytes(bytes.chain(&mut self.pipe), NAME)?)?
            }
            _ => String::from_utf8(bytes).map_err(|_| not_text(NAME, self.line_number + 1))?,
        };
        Ok(Line::Text(text.trim_end_matches(['\n', '\r']).to_owned()))
    }
}
