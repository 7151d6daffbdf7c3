//! Rolling a term face by face, and remembering what became of each die.

use super::term::{Dice, Die, End, Explosion, Modifier, Test, net};
use crate::diagnostic::Fallible;
use crate::limits::Budget;
use crate::number::overflow;

/// One die as it ended up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Face {
    /// Its value, after any clamping, compounding or penetration.
    pub value: i64,
    /// What became of it.
    pub fate: Fate,
    /// Whether it set off another roll.
    pub exploded: bool,
}

/// What became of a die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It counts.
    Kept,
    /// It was dropped, or failed the test of `cs`.
    Dropped,
    /// Another roll took its place.
    Rerolled,
    /// It takes one away from the count, as a 1 does in `5d10cs>=7f1`.
    Failed,
}

/// Where dice land. It is used again for every roll.
#[derive(Debug, Default)]
pub struct Tray {
    pub budget: Budget,
    /// The dice of the last term, if `watched` is set.
    pub faces: Vec<Face>,
    pub watched: bool,
    /// Whether the dice are rolled for a hidden effect, so that no player may be asked for them.
    pub is_secret: bool,
    /// The table or procedure that they are rolled for, if `watched` is set.
    pub purpose: String,
    /// Room to work in.
    pub(super) values: Vec<i64>,
}

impl Face {
    fn new(value: i64) -> Face {
        Face { value, fate: Fate::Kept, exploded: false }
    }

    fn is_kept(&self) -> bool {
        self.fate == Fate::Kept
    }
}

/// Gives the face of one more die.
type Throw<'a> = &'a mut dyn FnMut() -> Fallible<i64>;

impl Tray {
    pub fn new(budget: Budget, watched: bool) -> Tray {
        Tray { budget, watched, ..Tray::default() }
    }

    pub(super) fn roll(&mut self, dice: &Dice, throw: Throw) -> Fallible<i64> {
        self.budget.spend(dice.count.unsigned_abs())?;
        self.faces.clear();
        for _ in 0..dice.count {
            self.faces.push(Face::new(throw()?));
        }
        for (index, modifier) in dice.modifiers.iter().enumerate() {
            if index > 0 {
                self.budget.spend(self.faces.len().max(1) as u64)?;
            }
            self.modify(*modifier, dice.die, throw)?;
        }
        let is_counted = dice.modifiers.iter().any(Modifier::counts);
        let worth = |face: &Face| match face.fate {
            Fate::Kept if is_counted => 1,
            Fate::Kept => face.value,
            Fate::Failed => -1,
            Fate::Dropped | Fate::Rerolled => 0,
        };
        self.faces.iter().map(worth).try_fold(0_i64, i64::checked_add).ok_or_else(overflow)
    }

    fn modify(&mut self, modifier: Modifier, die: Die, throw: Throw) -> Fallible<()> {
        let size = |count: i64| usize::try_from(count).unwrap_or(usize::MAX);
        match modifier {
            Modifier::Keep(end, count) => self.drop(end.other(), |kept| kept.saturating_sub(size(count))),
            Modifier::Drop(end, count) => self.drop(end, |kept| kept.min(size(count))),
            Modifier::Explode(how, test) => self.explode(how, die.explodes_on(test), throw)?,
            Modifier::RerollOnce(test) => self.reroll(test, false, throw)?,
            Modifier::RerollAlways(test) => self.reroll(test, true, throw)?,
            Modifier::Min(bound) => self.kept().for_each(|face| face.value = face.value.max(bound)),
            Modifier::Max(bound) => self.kept().for_each(|face| face.value = face.value.min(bound)),
            Modifier::Count(test) => {
                self.kept().filter(|face| !test.passes(face.value)).for_each(|face| face.fate = Fate::Dropped);
            }
            Modifier::Net(succeeds, fails) => self.kept().for_each(|face| {
                face.fate = match net(face.value, succeeds, fails) {
                    1 => Fate::Kept,
                    0 => Fate::Dropped,
                    _ => Fate::Failed,
                }
            }),
        }
        Ok(())
    }

    fn kept(&mut self) -> impl Iterator<Item = &mut Face> {
        self.faces.iter_mut().filter(|face| face.is_kept())
    }

    /// Drops dice from one end. `how_many` is given the number still kept.
    fn drop(&mut self, end: End, how_many: impl FnOnce(usize) -> usize) {
        // Flipping the bits reverses the order, so the dice to drop always rank first.
        let flip = if end == End::Highest { -1 } else { 0 };
        let mut kept: Vec<_> = self.kept().enumerate().collect();
        let Some(last) = how_many(kept.len()).checked_sub(1) else { return };
        // Of dice that tie, the earliest goes first.
        kept.select_nth_unstable_by_key(last, |(order, face)| (face.value ^ flip, *order));
        kept[..=last].iter_mut().for_each(|(_, face)| face.fate = Fate::Dropped);
    }

    fn explode(&mut self, how: Explosion, test: Test, throw: Throw) -> Fallible<()> {
        for index in 0..self.faces.len() {
            let (mut latest, mut face) = (index, self.faces[index].value);
            while test.passes(face) && self.faces[index].is_kept() {
                self.budget.spend(1)?;
                self.faces[latest].exploded = true;
                face = throw()?;
                if how == Explosion::Compound {
                    let value = &mut self.faces[index].value;
                    *value = value.checked_add(face).ok_or_else(overflow)?;
                } else {
                    latest = self.faces.len();
                    self.faces.push(Face::new(face - i64::from(how == Explosion::Penetrate)));
                }
                if how == Explosion::Once {
                    break;
                }
            }
        }
        Ok(())
    }

    fn reroll(&mut self, test: Test, again: bool, throw: Throw) -> Fallible<()> {
        for mut latest in 0..self.faces.len() {
            while self.faces[latest].is_kept() && test.passes(self.faces[latest].value) {
                self.budget.spend(1)?;
                self.faces[latest].fate = Fate::Rerolled;
                latest = self.faces.len();
                self.faces.push(Face::new(throw()?));
                if !again {
                    break;
                }
            }
        }
        Ok(())
    }
}
