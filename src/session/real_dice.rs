//! `:dice`: the players roll, and the GM types what came up.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::interview::{Asked, Interview, Wanted};
use crate::diagnostic::Fallible;
use crate::dice::{self, Chance, Dice, Die, Random, Tray, Weights};

pub struct RealDice<'a, 'i> {
    interview: &'a RefCell<Interview<'i>>,
    /// For the rows of lists, and any dice that the GM leaves to Tumble.
    pub luck: &'a mut Random,
    /// What has been typed for the term being rolled.
    faces: VecDeque<i64>,
    die: Die,
    is_term_left_to_luck: bool,
    is_rest_left_to_luck: bool,
}

enum Answer {
    Faces(Vec<i64>),
    Total(i64),
    /// An empty line.
    LeaveThese,
    /// `*`.
    LeaveTheRest,
}

impl<'a, 'i> RealDice<'a, 'i> {
    pub fn new(interview: &'a RefCell<Interview<'i>>, luck: &'a mut Random) -> Self {
        let (faces, die) = (VecDeque::new(), Die::Fudge);
        RealDice { interview, luck, faces, die, is_term_left_to_luck: false, is_rest_left_to_luck: false }
    }

    /// Gives the total, if that is what was typed.
    fn ask(&mut self, dice: &Dice, text: &str) -> Fallible<Option<i64>> {
        let asked = || Asked { text: text.to_owned(), wanted: Wanted::Dice, ..Asked::default() };
        match self.interview.borrow_mut().next(|typed| read(typed, dice), asked)? {
            Answer::Total(total) => return Ok(Some(total)),
            Answer::Faces(faces) => self.faces.extend(faces.into_iter().flat_map(|face| thrown(dice.die, face))),
            Answer::LeaveThese => self.is_term_left_to_luck = true,
            Answer::LeaveTheRest => (self.is_term_left_to_luck, self.is_rest_left_to_luck) = (true, true),
        }
        Ok(None)
    }
}

impl Chance for RealDice<'_, '_> {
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
        let prompt = if tray.purpose.is_empty() { prompt } else { format!("{}: {prompt}", tray.purpose) };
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

pub fn numbers(typed: &str) -> Option<Vec<i64>> {
    typed.split([' ', ',', '+']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

fn read(typed: &str, dice: &Dice) -> Result<Answer, String> {
    let die = dice.die;
    let typed = match typed.trim() {
        "" => return Ok(Answer::LeaveThese),
        "*" => return Ok(Answer::LeaveTheRest),
        typed => numbers(typed).filter(|typed| !typed.is_empty()).ok_or("Type the numbers that the dice show.")?,
    };
    if let ([total], true) = (&typed[..], takes_a_total(dice)) {
        let (least, most) = (die.lowest().saturating_mul(dice.count), die.highest().saturating_mul(dice.count));
        let total = (least..=most).contains(total).then_some(Answer::Total(*total));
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
        None => Ok(Answer::Faces(faces)),
    }
}

/// The physical dice behind a face: 41 on a d66 is a 4 and a 1.
fn thrown(die: Die, face: i64) -> Vec<i64> {
    match die {
        Die::Digits(_) => face.to_string().bytes().map(|digit| i64::from(digit - b'0')).collect(),
        _ => vec![face],
    }
}
