//! The line editor, with its history, completion, hints and colours.

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::{ColorMode, CompletionType, Config, Context};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::session::{self, Assistant, Colour, Game, Token};
use crate::store::campaign::Shelf;
use crate::store::disk;
use crate::terminal::{BAD, GOOD, QUIET, STRONG, styled};
use crate::wording::clean;

const HISTORY_LINES: usize = 5000;

pub struct Editor {
    inner: rustyline::Editor<Helper, FileHistory>,
    history: Option<PathBuf>,
}

pub enum Line {
    Text(String),
    /// Ctrl-C.
    Cancelled,
    End,
}

/// What a line is being typed for.
#[derive(Default)]
pub enum Purpose {
    #[default]
    Command,
    RestOfBlock,
    /// With the answers to complete.
    Reply(Vec<String>),
}

#[derive(Default)]
struct Helper {
    assistant: Option<RefCell<Assistant>>,
    shelf: Shelf,
    purpose: Purpose,
    /// The earlier lines of the block that is being typed.
    above: String,
}

impl Editor {
    pub fn new() -> Fallible<Editor> {
        let is_coloured = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .color_mode(if is_coloured { ColorMode::Enabled } else { ColorMode::Disabled })
            .max_history_size(HISTORY_LINES);
        let mut inner = config.and_then(|config| rustyline::Editor::with_config(config.build())).map_err(unusable)?;
        inner.set_helper(Some(Helper::default()));
        // A game can be run without its history, so nothing that goes wrong with that is worth a message.
        let history =
            disk::home().filter(|home| std::fs::create_dir_all(home).is_ok()).map(|home| home.join("history"));
        let _ = history.as_ref().map(|path| inner.load_history(path));
        Ok(Editor { inner, history })
    }

    pub fn follow(&mut self, game: &Game, campaigns: Shelf) {
        if let Some(Helper { assistant, shelf, .. }) = self.inner.helper_mut() {
            *shelf = campaigns;
            *assistant = Some(Assistant::following(game, assistant.take().map(RefCell::into_inner)).into());
        }
    }

    pub fn read(&mut self, prompt: &str, purpose: Purpose) -> Fallible<Line> {
        if let Some(helper) = self.inner.helper_mut() {
            if let Purpose::Command = purpose {
                helper.above.clear();
            }
            helper.purpose = purpose;
        }
        loop {
            return match self.inner.readline(&(prompt, styled(STRONG, prompt))) {
                Ok(line) => {
                    self.inner.helper_mut().into_iter().for_each(|helper| helper.above.extend([&line, "\n"]));
                    Ok(Line::Text(line))
                }
                Err(ReadlineError::Interrupted) => Ok(Line::Cancelled),
                Err(ReadlineError::Eof) => Ok(Line::End),
                // A key that is not UTF-8 must not end the night.
                Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => continue,
                Err(error) => Err(unusable(error)),
            };
        }
    }

    pub fn remember(&mut self, command: &str) {
        if !command.trim().is_empty() && self.inner.add_history_entry(command).is_ok_and(|is_new| is_new) {
            let _ = self.history.as_ref().map(|path| self.inner.append_history(path));
        }
    }
}

fn unusable(error: ReadlineError) -> Diagnostic {
    Diagnostic::new(format!("The terminal could not be read: {error}"))
}

impl Helper {
    fn whole(&self, line: &str) -> String {
        [&self.above, line].concat()
    }
}

impl rustyline::Helper for Helper {}

impl rustyline::validate::Validator for Helper {}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(&self, line: &str, position: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = line.get(..position).unwrap_or(line);
        let (start, mut words) = match (&self.purpose, &self.assistant) {
            (Purpose::Reply(options), _) => (0, session::starting(typed, options.clone())),
            (_, Some(assistant)) => {
                let campaigns = || self.shelf.campaigns().into_iter().map(|(name, _)| name).collect();
                let (start, words) = assistant.borrow_mut().complete(&self.whole(typed), disk::names_in, campaigns);
                (start.saturating_sub(self.above.len()), words)
            }
            (_, None) => (0, Vec::new()),
        };
        words.sort_unstable();
        words.dedup();
        let pair = |word: String| Pair { display: clean(word.trim_end()).into(), replacement: clean(&word).into() };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

/// Words beside the cursor, which the right arrow does not type in.
struct Advice(String);

impl Hint for Advice {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Helper {
    type Hint = Advice;

    fn hint(&self, line: &str, position: usize, _: &Context) -> Option<Advice> {
        let advice = match (&self.purpose, &self.assistant) {
            (Purpose::RestOfBlock, _) if line.is_empty() => Some("`end` finishes; Ctrl-C gives up".to_owned()),
            (Purpose::Command | Purpose::RestOfBlock, Some(assistant)) if position == line.len() => {
                assistant.borrow_mut().hint(&self.whole(line))
            }
            _ => None,
        };
        advice.map(|advice| Advice(clean(&advice).replace('\n', " ")))
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let (Purpose::Command | Purpose::RestOfBlock, Some(assistant)) = (&self.purpose, &self.assistant) else {
            return Cow::Borrowed(line);
        };
        let whole = self.whole(line);
        let (mut coloured, mut done) = (String::new(), self.above.len());
        let tokens = assistant.borrow_mut().colours(&whole);
        for Token { range, colour } in tokens.into_iter().filter(|token| token.range.start >= self.above.len()) {
            coloured.extend([&whole[done..range.start], &styled(style(colour), &whole[range.clone()])]);
            done = range.end;
        }
        Cow::Owned(coloured + &whole[done..])
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        Cow::Owned(styled(QUIET, hint))
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

fn style(colour: Colour) -> Style {
    match colour {
        Colour::Keyword => AnsiColor::Magenta.on_default(),
        Colour::Number | Colour::Dice => AnsiColor::Cyan.on_default(),
        Colour::Markup => AnsiColor::Yellow.on_default(),
        Colour::Name => STRONG,
        Colour::Label => Style::new(),
        Colour::Text => GOOD,
        Colour::Comment => QUIET,
        Colour::Mistake => BAD,
    }
}
