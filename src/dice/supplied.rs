//! Faces that are known beforehand: from `--dice`, or from `rig` in a test.

use std::collections::VecDeque;

use super::chance::{Chance, Weights};
use crate::diagnostic::{Diagnostic, Fallible};

/// Uses up its faces in order, and then falls back on `rest`.
pub struct Supplied<'a> {
    faces: VecDeque<i64>,
    rest: &'a mut dyn Chance,
}

impl<'a> Supplied<'a> {
    pub fn new(faces: &[i64], rest: &'a mut dyn Chance) -> Supplied<'a> {
        Supplied { faces: faces.iter().copied().collect(), rest }
    }

    /// The faces that have not been used.
    pub fn into_unused(self) -> Vec<i64> {
        self.faces.into()
    }
}

fn not_on(face: i64, what: String) -> Diagnostic {
    Diagnostic::new(format!("The next face given is {face}, but {what}."))
        .help("Give the faces in the order that the dice are read, one number for each die.")
}

impl Chance for Supplied<'_> {
    fn face(&mut self, lowest: i64, highest: i64) -> Fallible<i64> {
        match self.faces.pop_front() {
            None => self.rest.face(lowest, highest),
            Some(face) if (lowest..=highest).contains(&face) => Ok(face),
            Some(face) if lowest == 1 => Err(not_on(face, format!("a d{highest} has no such face"))),
            Some(face) => Err(not_on(face, format!("this die shows {lowest} to {highest}"))),
        }
    }

    fn pick(&mut self, weights: Weights) -> Fallible<usize> {
        let Some(face) = self.faces.pop_front() else { return self.rest.pick(weights) };
        let count = weights.count();
        match usize::try_from(face).ok().and_then(|position| position.checked_sub(1)).filter(|&index| index < count) {
            Some(index) if weights.chance(index) > 0.0 => Ok(index),
            Some(_) => Err(not_on(face, "the row in that position cannot come up".into())),
            None => Err(not_on(face, format!("this picks from a list of {count}"))),
        }
    }

    fn rig(&mut self, faces: &[i64]) {
        self.faces.extend(faces);
    }
}
