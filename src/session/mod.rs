//! The one face that every front end calls: a request in, and a reply out.
//!
//! Nothing here touches a disk or a terminal. Tables come in through [`Files`], and campaigns go out through
//! [`Storage`]. A [`Session`] is a sitting at a [`Game`], with its undo and the prompt's own commands.

mod assist;
mod buttons;
mod campaigns;
mod commands;
mod conversion;
mod explain;
mod formatted;
mod game;
mod interview;
mod journal;
mod json;
mod menu;
mod outcome;
mod parts;
mod play;
mod play_report;
mod real_dice;
mod refresh;
mod reply;
mod script;
mod storage;
mod timeline;

use std::sync::Arc;

pub use assist::{Assistant, starting};
pub use buttons::{Buttons, Press, Pressed};
pub use conversion::{Conversion, as_tbl, import, tidy};
pub use explain::{dice_in_words, tree};
pub use formatted::formatted;
pub use game::*;
pub use interview::{Asked, Wanted};
pub use menu::first_steps;
pub use outcome::{Outcome, Scalar, Style};
pub use reply::{Reply, Report};
pub use script::{Entered, Script};
pub use storage::{Edition, Nowhere, Shelved, Storage};

pub use crate::convert::import::{Reading, decode, not_text};
pub use crate::diagnostic::{Details, Diagnostic};
use crate::error::Error;
pub use crate::eval::{Event, HIDDEN, Step};
pub use crate::formatting::{Line as TextLine, LineKind, Run};
pub use crate::ide::{Colour, Token};
pub use crate::odds::{Bar, Chart, Line, percent};
pub use crate::program::{Files, Location, Memory};
pub use crate::source::{FileId, Source, Span};
pub use crate::world::saved::{Entry, Page, Saved, SavedFile};
pub use crate::world::{Mark, MarkKind};

#[derive(serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Whatever is typed at the prompt. A command that was waiting for an answer is given up.
    Command(String),
    /// The answer to the last [`Reply::Asked`].
    Answer(String),
}

/// What holds for a whole sitting.
#[derive(Default)]
pub struct Options {
    /// Answers to use before any are asked for.
    pub answers: Vec<String>,
    /// Whether somebody is there to be asked. If not, each question takes its default.
    pub is_attended: bool,
    /// Faces to use before random ones, from one command to the next.
    pub dice: Vec<i64>,
    pub watcher: Watcher,
}

pub struct Session {
    game: Game,
    options: Options,
    supplies: play::Supplies,
    /// The command that is waiting for an answer.
    waiting: Option<play::Play>,
    timeline: timeline::Timeline,
    seen: refresh::Seen,
    /// The result that `:why` explains.
    last: Option<Arc<Outcome>>,
    /// The keys of the files asked for in this sitting, which `:new` keeps.
    named: Vec<Arc<str>>,
    /// Whether the GM types what every die shows.
    has_real_dice: bool,
}

impl Session {
    pub fn new(game: Game, options: Options) -> Session {
        Session {
            supplies: play::Supplies::new(game.seed, &options),
            waiting: None,
            timeline: Default::default(),
            seen: Default::default(),
            last: None,
            named: game.files().map(|file| file.key.clone()).collect(),
            has_real_dice: false,
            options,
            game,
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Does what is asked, wholly or not at all. A change is put in `storage` before there is a reply.
    pub fn respond(&mut self, request: Request, storage: &mut dyn Storage) -> Result<Reply, Error> {
        let reply = match (request, self.waiting.take()) {
            (Request::Command(text), _) => match menu::read(&text, &self.game)? {
                Some((command, rest)) => (command.run)(self, rest, storage),
                None => self.play(self.new_play(&text), storage).map_err(|error| menu::with_colon(error, &text)),
            },
            (Request::Answer(answer), Some(mut play)) => {
                play.answers.push(answer);
                self.play(play, storage)
            }
            (Request::Answer(_), None) => Err(Diagnostic::new("Nothing has been asked.").into()),
        };
        reply.map_err(menu::in_own_words)
    }

    /// Saves `game`, makes it the current one, and gives back the one that it replaces.
    fn commit(&mut self, game: Game, storage: &mut dyn Storage) -> Result<Game, Error> {
        storage.save(&game)?;
        Ok(std::mem::replace(&mut self.game, game))
    }
}
