//! The prompt: `tumble` with no subcommand. Piped input is run as a script, and printed as `roll` would print it.

mod console;
mod editor;
mod joining;
mod layout;
mod render;
mod status;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::session::{self, Asked, Game, News, Options, Reply, Request, Script, Session, Storage, Style, Wanted};
use crate::store::autosave::Autosave;
use crate::store::campaign::{Campaign, Lock};
use crate::store::disk::Disk;
use crate::terminal::failure::{self, Failure};
use crate::terminal::{self, formatted};
use crate::wording::clean;
use console::Console;
use editor::Line;

/// Output is written in pieces of about this size.
const PIECE: usize = 1 << 14;

/// Which campaign is resumed, and saved after each command.
pub enum Resumed {
    Named(PathBuf),
    /// The one for whoever names none.
    Usual(PathBuf),
    Nothing,
}

struct Prompt {
    session: Session,
    console: Console,
    store: Autosave,
    style: Style,
    is_live: bool,
    /// Whether a script's results go to a screen.
    shows_formatting: bool,
    /// Set by Ctrl-C.
    cancel: Arc<AtomicBool>,
    /// A script's results, which are written before anything else is said or waited for.
    unwritten: String,
    /// Whether there has been a chance to edit the files since they were last looked at.
    may_be_edited: bool,
}

/// Takes commands until the input ends. `game` reads its files from `disk`.
pub fn run(game: Game, disk: Arc<Disk>, resumed: Resumed, options: Options, style: Style) -> Result<(), Failure> {
    let (is_live, cancel) = (options.is_attended, options.watcher.cancel.clone());
    let mut console = Console::new(is_live)?;
    if is_live {
        let cancel = cancel.clone();
        // Without this, Ctrl-C ends the program, and even that loses nothing.
        let _ = ctrlc::set_handler(move || cancel.store(true, Ordering::Relaxed));
        let ideas: Vec<&str> = session::first_steps().map(|(typed, _)| typed).take(2).collect();
        let greeting = format!("Tumble {}. Try `{}`, or type `help`.", env!("CARGO_PKG_VERSION"), ideas.join("` or `"));
        terminal::print(&render::said(&greeting))?;
    }
    let campaign = match resumed {
        Resumed::Named(path) => Some(Campaign::at(&path, &disk)?),
        Resumed::Usual(path) => Some(Campaign::at(&joining::choose(path, &game, &mut console)?, &disk)?),
        Resumed::Nothing => None,
    };
    let (session, store) =
        (Session::new(game, options), Autosave { disk, campaign, plays_on: is_live, ..Default::default() });
    let mut prompt = Prompt {
        session,
        console,
        store,
        style,
        is_live,
        shows_formatting: formatted::is_wanted(style),
        cancel,
        unwritten: String::new(),
        may_be_edited: true,
    };
    prompt.resume()?;
    let ending = prompt.take_commands();
    prompt.flush()?;
    ending.and_then(|()| prompt.close())
}

impl Prompt {
    fn resume(&mut self) -> Result<(), Failure> {
        let (_turn, mut game) = (self.take_turn()?, self.session.game().clone());
        let Some(campaign) = &mut self.store.campaign else { return Ok(()) };
        let news = campaign.open(&mut game)?;
        let opening = match campaign.exists() {
            true => format!("Resumed {}: {}. `:new` starts afresh.", campaign.name(), game.overview()),
            false => format!("Starting a new campaign in {}.", campaign.name()),
        };
        if self.is_live {
            terminal::print(&render::said(&opening))?;
        }
        failure::tell(&self.session.take_up(game, news));
        self.store.save(self.session.game())?;
        self.report_unsaved();
        Ok(())
    }

    fn take_commands(&mut self) -> Result<(), Failure> {
        let (mut script, mut has_ended) = (Script::default(), false);
        loop {
            while let Some(entered) = script.next(!has_ended && (!self.is_live || self.console.has_line())) {
                let taken = self.take(&entered.text);
                self.report_unsaved();
                match taken {
                    Ok(Reply::Quit) => return Ok(()),
                    Ok(_) => {}
                    Err(Failure::Input(error)) if self.is_live => {
                        failure::print(&error);
                        (script, self.console.waiting) = Default::default();
                    }
                    Err(Failure::Input(error)) => return Err(entered.placed(error).into()),
                    Err(other) => return Err(other),
                }
            }
            if has_ended {
                return Ok(());
            } else if !self.console.has_line() {
                self.may_be_edited = true;
                self.flush()?;
            }
            match self.console.command_line(self.session.game(), &self.store, script.is_open())? {
                Line::Text(line) => {
                    let Console { editor, line_number, .. } = &mut self.console;
                    let remember = |block: &str| editor.iter_mut().for_each(|editor| editor.remember(block));
                    script.add(&line, *line_number, self.session.game(), remember)?;
                }
                Line::Cancelled => (script, self.console.waiting) = Default::default(),
                Line::End if self.is_live => return Ok(()),
                // A script that stops inside a block is run, for the message that names the block.
                Line::End => has_ended = script.close().map(|()| true)?,
            }
        }
    }

    /// Catches up with the disk, does what was typed, and once that is saved shows the reply.
    fn take(&mut self, text: &str) -> Result<Reply, Failure> {
        let turn = self.take_turn()?;
        let news = self.store.catch_up(&mut self.session)?;
        self.tell(&news)?;
        if std::mem::take(&mut self.may_be_edited) {
            self.refresh()?;
        }
        let (mut reply, mut heard) =
            (self.session.respond(Request::Command(text.to_owned()), &mut self.store)?, String::new());
        while let Reply::Asked(asked) = &reply {
            if self.is_live {
                terminal::print(&render::reply(&reply, &heard))?;
            }
            heard = if asked.said.starts_with(&heard) { asked.said.clone() } else { heard };
            let answer = self.ask(asked)?;
            reply = self.session.respond(Request::Answer(answer), &mut self.store)?;
        }
        match &reply {
            // Unloading a file may leave a declaration without what it needs.
            Reply::Said(_) => self.refresh()?,
            Reply::Opened { news, .. } => self.tell(news)?,
            Reply::Listed(catalogue) => self.tell(&News { troubles: catalogue.troubles.clone(), ..News::default() })?,
            _ => {}
        }
        drop(turn);
        self.show(&reply, &heard)?;
        Ok(reply)
    }

    fn ask(&mut self, asked: &Asked) -> Result<String, Failure> {
        if let Some(complaint) = asked.complaint.as_ref().filter(|_| !self.is_live) {
            return Err(Diagnostic::new(complaint).into());
        }
        let default = asked.default.lines().next().unwrap_or_default();
        let prompt = match asked.wanted {
            Wanted::Dice => format!("{}? ", asked.text),
            Wanted::YesOrNo => format!("yes or no [{default}]? "),
            Wanted::Words | Wanted::Choice => format!("[{default}]? "),
        };
        self.flush()?;
        Ok(self.console.reply(&clean(&prompt), &asked.options)?)
    }

    fn show(&mut self, reply: &Reply, heard: &str) -> io::Result<()> {
        let text = match reply {
            Reply::Rolled(report) if !self.is_live && self.shows_formatting => {
                formatted::result(&report.outcome, self.style)
            }
            Reply::Rolled(report) if !self.is_live || self.style == Style::Json => {
                report.outcome.print(self.style, &mut self.unwritten);
                // What has been saved is told at once, in case Tumble is stopped.
                let can_wait = self.store.campaign.is_none() && self.unwritten.len() < PIECE;
                return if can_wait { Ok(()) } else { self.flush() };
            }
            Reply::Rolled(report) if self.style == Style::Explained && !report.outcome.steps.is_empty() => {
                format!("{}\n{}", render::reply(reply, heard), clean(&session::tree(&report.outcome.steps)))
            }
            _ => render::reply(reply, heard),
        };
        self.flush()?;
        let mut rest = text.as_str();
        while let Some(end) = rest.as_bytes().iter().skip(PIECE).position(|byte| *byte == b'\n') {
            terminal::print(&rest[..=PIECE + end])?;
            rest = &rest[PIECE + end + 1..];
            if !rest.is_empty() && self.cancel.load(Ordering::Relaxed) {
                terminal::note("The command had finished, so only its printing was stopped.");
                return Ok(());
            }
        }
        terminal::print(rest)
    }

    fn flush(&mut self) -> io::Result<()> {
        terminal::print_results(&std::mem::take(&mut self.unwritten), self.style == Style::Json)
    }

    fn refresh(&mut self) -> io::Result<()> {
        let news = self.session.refresh(&self.store);
        self.tell(&news)
    }

    fn tell(&mut self, news: &News) -> io::Result<()> {
        if news.notes.is_empty() && news.troubles.is_empty() {
            Ok(())
        } else {
            self.flush().map(|()| failure::tell(news))
        }
    }

    /// No other process can change the campaign while the result is held.
    fn take_turn(&self) -> Fallible<Option<Lock>> {
        self.cancel.store(false, Ordering::Relaxed);
        self.store.campaign.as_ref().map(|campaign| campaign.lock(&self.cancel, terminal::note)).transpose()
    }

    fn report_unsaved(&self) {
        if let Some(fault) = &self.store.unsaved {
            let help = "You can play on, and each command will try again. `:save FILE` saves it somewhere else.";
            failure::print(&Diagnostic::new(format!("The campaign is NOT saved. {}", fault.message)).help(help).into());
        }
    }

    fn close(&mut self) -> Result<(), Failure> {
        if self.store.unsaved.is_some() {
            let _turn = self.take_turn()?;
            self.store.close(self.session.game())?;
        }
        Ok(())
    }
}
