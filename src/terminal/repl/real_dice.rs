//! `:dice`: the players roll, and the GM types what came up.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::console::Console;
use super::render::{aside, said};
use super::session::Session;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::dice::{self, Chance, Dice, Die, Random, Tray, Weights};
use crate::error::Error;
use crate::terminal::clean;

pub struct RealDice<'a> {
    console: &'a RefCell<Console>,
    /// For the rows of lists, and any dice that the GM leaves to Tumble.
    pub luck: &'a mut Random,
    /// What has been typed for the term being rolled.
    faces: VecDeque<i64>,
    die: Die,
    is_term_left_to_luck: bool,
    is_rest_left_to_luck: bool,
}

enum Reply {
    Faces(Vec<i64>),
    Total(i64),
    /// An empty line.
    LeaveThese,
    /// `*`.
    LeaveTheRest,
}

impl<'a> RealDice<'a> {
    pub fn new(console: &'a RefCell<Console>, luck: &'a mut Random) -> RealDice<'a> {
        let (faces, die) = (VecDeque::new(), Die::Fudge);
        RealDice { console, luck, faces, die, is_term_left_to_luck: false, is_rest_left_to_luck: false }
    }

    /// Asks until the reply fits, and gives the total if that is what was typed.
    fn ask(&mut self, dice: &Dice, prompt: &str) -> Fallible<Option<i64>> {
        let mut console = self.console.borrow_mut();
        loop {
            match read(&console.reply(&format!("{prompt}? "), &[])?, dice) {
                Ok(Reply::Total(total)) => return Ok(Some(total)),
                Ok(Reply::Faces(faces)) => self.faces.extend(faces.into_iter().flat_map(|face| thrown(dice.die, face))),
                Ok(Reply::LeaveThese) => self.is_term_left_to_luck = true,
                Ok(Reply::LeaveTheRest) => (self.is_term_left_to_luck, self.is_rest_left_to_luck) = (true, true),
                Err(fault) if console.is_live() => {
                    aside(&said(&format!("{fault} Enter rolls for you, and Ctrl-C cancels.")));
                    continue;
                }
                Err(fault) => return Err(Diagnostic::new(fault)),
            }
            return Ok(None);
        }
    }
}

impl Chance for RealDice<'_> {
    fn face(&mut self, lowest: i64, highest: i64) -> Fallible<i64> {
        if self.faces.is_empty() && !self.is_term_left_to_luck {
            self.ask(&Dice::single(self.die), &format!("another {}", self.die))?;
        }
        self.faces.pop_front().map_or_else(|| self.luck.face(lowest, highest), Ok)
    }

    fn pick(&mut self, weights: Weights) -> Fallible<usize> {
        self.luck.pick(weights)
    }

    fn total(&mut self, dice: &Dice, tray: &mut Tray) -> Fallible<i64> {
        if self.is_rest_left_to_luck || tray.is_secret || dice.count == 0 {
            return self.luck.total(dice, tray);
        }
        self.faces.clear();
        (self.die, self.is_term_left_to_luck) = (dice.die, false);
        let prompt = if takes_a_total(dice) { format!("{dice}, each or the total") } else { dice.to_string() };
        let prompt = if tray.purpose.is_empty() { prompt } else { format!("{}: {prompt}", clean(&tray.purpose)) };
        match self.ask(dice, &prompt)? {
            Some(total) => {
                tray.faces.clear();
                Ok(total)
            }
            None => dice::roll_each(dice, self, tray),
        }
    }
}

fn takes_a_total(dice: &Dice) -> bool {
    dice.count > 1 && dice.modifiers.is_empty()
}

fn numbers(typed: &str) -> Option<Vec<i64>> {
    typed.split([' ', ',', '+']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

fn read(typed: &str, dice: &Dice) -> Result<Reply, String> {
    let die = dice.die;
    let typed = match typed.trim() {
        "" => return Ok(Reply::LeaveThese),
        "*" => return Ok(Reply::LeaveTheRest),
        typed => numbers(typed).filter(|typed| !typed.is_empty()).ok_or("Type the numbers that the dice show.")?,
    };
    if let ([total], true) = (&typed[..], takes_a_total(dice)) {
        let (least, most) = (die.lowest().saturating_mul(dice.count), die.highest().saturating_mul(dice.count));
        let total = (least..=most).contains(total).then_some(Reply::Total(*total));
        return total.ok_or_else(|| format!("{dice} comes to between {least} and {most}."));
    }
    let as_read = |face| if face == 0 && dice::shows_nought_for_top(die.highest()) { die.highest() } else { face };
    let faces: Vec<i64> = typed.into_iter().map(as_read).collect();
    let count = faces.len() as i64;
    match faces.iter().find(|face| !die.has_face(**face)) {
        Some(face) => Err(format!("A {die} cannot show {face}.")),
        None if count < dice.count || (count > dice.count && dice.modifiers.is_empty()) => {
            Err(format!("Type one number for each die of {dice}."))
        }
        None => Ok(Reply::Faces(faces)),
    }
}

/// The physical dice behind a face: 41 on a d66 is a 4 and a 1.
fn thrown(die: Die, face: i64) -> Vec<i64> {
    match die {
        Die::Digits(_) => face.to_string().bytes().map(|digit| i64::from(digit - b'0')).collect(),
        _ => vec![face],
    }
}

impl Session {
    pub fn dice(&mut self, typed: &str) -> Result<String, Error> {
        self.has_real_dice = match typed.to_lowercase().as_str() {
            "" => !self.has_real_dice,
            "on" => true,
            "off" => false,
            faces => {
                self.faces = numbers(faces).ok_or_else(|| {
                    Diagnostic::new(format!("`{typed}` is not a list of faces."))
                        .help("Type `:dice` to be asked for each die, or give the next roll's, as in `:dice 20 9 3`.")
                })?;
                return Ok(String::new());
            }
        };
        Ok(said(match self.has_real_dice {
            true => "Type what the real dice show. Enter rolls one for you, `*` the rest. `:dice` again stops.",
            false => "Tumble rolls the dice again.",
        }))
    }
}
