//! Rules rows out: those drawn from a deck, taken by `unique`, left by `where`, or avoided by `[another]`.

use std::sync::Arc;

use super::draw::{Drawing, Landing, Roll, TOTAL};
use super::record::{Fell, Place};
use super::{Frame, Machine};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::dice::{Formula, Weights};
use crate::number::Number;
use crate::program::definition::Callable;
use crate::program::tree::Filter;
use crate::program::{CallableId, Map};
use crate::world::Value;

/// What may rule a row out.
pub struct Restriction<'a> {
    pub deck: Option<CallableId>,
    pub own_row: Option<usize>,
    /// For `unique`, the rows that have come up so far.
    pub taken: Option<Map<usize, ()>>,
    /// With the frame that its condition was written in.
    pub filter: Option<(&'a Filter, Frame)>,
}

impl Restriction<'_> {
    pub fn is_none(&self) -> bool {
        self.deck.is_none() && self.own_row.is_none() && self.taken.is_none() && self.filter.is_none()
    }
}

impl<'a> Machine<'a> {
    /// Rolls again while the row is ruled out, as a GM would. If that takes long, picks among what is left.
    pub(super) fn draw_restricted(&mut self, drawing: &mut Drawing<'a, '_>) -> Fallible<Landing> {
        if drawing.restriction.deck.is_some_and(|deck| self.remaining(deck) == 0) {
            return Err(empty_deck(drawing.callee));
        }
        let roll = self.ready_roll(drawing)?;
        let place = self.is_tracing().then(|| {
            let dice = if let Roll::Dice(formula) = &roll { formula.to_string() } else { String::new() };
            self.next_place((dice, drawing.aim.plus))
        });
        let kept = place.and_then(|place| self.kept_landing(drawing, &roll, place).transpose()).transpose()?;
        let landing = kept.map_or_else(|| self.roll_until_allowed(drawing, &roll), Ok)?;
        place.map_or(Ok(()), |place| self.note_draw(place, Fell::Row { row: landing.row, total: landing.total }))?;
        self.take(drawing, landing)
    }

    /// Where it landed before, if that is to be kept and is still allowed.
    fn kept_landing(&mut self, drawing: &Drawing<'a, '_>, roll: &Roll, place: Place) -> Fallible<Option<Landing>> {
        let Some(&(Fell::Row { row, total }, _)) = self.kept(place) else { return Ok(None) };
        let can_come_up = match roll {
            Roll::Weighted(totals) => row < totals.len() && Weights::Running(totals).chance(row) > 0.0,
            _ => row == drawing.table.row_for(total),
        };
        self.times_drawn += 1;
        self.record.displaced += usize::from(self.is_taken(drawing, row));
        Ok((can_come_up && self.allows(drawing, Landing { row, total })?).then_some(Landing { row, total }))
    }

    fn roll_until_allowed(&mut self, drawing: &Drawing<'a, '_>, roll: &Roll) -> Fallible<Landing> {
        const FEWEST_TRIES: usize = 20;
        let is_fixed = matches!(roll, Roll::Dice(formula) if matches!(**formula, Formula::Constant(_)));
        let tries = if is_fixed { 0 } else { drawing.table.rows.len().max(FEWEST_TRIES) };
        for _ in 0..tries {
            self.spend(1)?;
            let landing = drawing.land(self.make_roll(roll)?)?;
            if self.allows(drawing, landing)? {
                return Ok(landing);
            }
        }
        self.draw_from_the_rest(drawing, roll)
    }

    /// Keeps a row from coming up again, where that is the rule.
    pub(super) fn take(&mut self, drawing: &mut Drawing, landing: Landing) -> Fallible<Landing> {
        let Drawing { table, restriction, .. } = drawing;
        restriction.taken.iter_mut().for_each(|taken| taken.extend([(landing.row, ())]));
        if let Some(deck) = restriction.deck {
            self.spend_bytes(table.written(landing.row).len())?;
            Arc::make_mut(self.world.to_mut().decks.entry(deck).or_default())
                .insert(landing.row, table.written(landing.row).into());
        }
        Ok(landing)
    }

    fn draw_from_the_rest(&mut self, drawing: &Drawing<'a, '_>, roll: &Roll) -> Fallible<Landing> {
        let totals = self.totals_of(roll)?;
        let landings = self.landings(drawing, &totals.chances)?;
        let chances = Weights::running_totals(landings.iter().map(|&(_, chance)| chance));
        Ok(landings[self.pick(Weights::Running(&chances))?].0)
    }

    /// Where each of `totals` lands, of those that are not ruled out. There is at least one.
    pub(super) fn landings(
        &mut self,
        drawing: &Drawing<'a, '_>,
        totals: &[(Number, f64)],
    ) -> Fallible<Vec<(Landing, f64)>> {
        self.spend(totals.len() / 4)?;
        let mut landings = Vec::new();
        for &(total, chance) in totals.iter().filter(|(_, chance)| *chance > 0.0) {
            let landing = drawing.land(total.whole(TOTAL)?)?;
            if self.allows(drawing, landing)? {
                landings.push((landing, chance));
            }
        }
        if landings.is_empty() { Err(nothing_left(drawing)) } else { Ok(landings) }
    }

    pub(super) fn allows(&mut self, drawing: &Drawing<'a, '_>, landing: Landing) -> Fallible<bool> {
        let Drawing { table, restriction, .. } = drawing;
        if restriction.own_row == Some(landing.row) || self.is_taken(drawing, landing.row) {
            return Ok(false);
        }
        let Some((filter, caller)) = restriction.filter else { return Ok(true) };
        let own = std::mem::replace(&mut self.frame, caller);
        let passes = self.passes(filter, |machine, tested| machine.peek(table, landing, tested));
        self.frame = own;
        passes
    }

    /// Whether an earlier result of `unique` has the row, or it has been drawn from its deck.
    fn is_taken(&self, Drawing { restriction, .. }: &Drawing, row: usize) -> bool {
        let is_drawn = |deck| self.world.decks.get(&deck).is_some_and(|drawn| drawn.contains_key(&row));
        restriction.taken.as_ref().is_some_and(|taken| taken.contains_key(&row))
            || restriction.deck.is_some_and(is_drawn)
    }

    pub(super) fn remaining(&self, deck: CallableId) -> usize {
        self.world.remaining(deck, self.program.table(deck).map_or(0, |table| table.rows.len()))
    }

    pub(super) fn shuffle_deck(&mut self, deck: CallableId) -> Fallible<Value> {
        self.world.to_mut().decks.shift_remove(&deck);
        self.spend(self.world.decks.len() / 16).map(|()| Value::Nothing)
    }
}

fn empty_deck(deck: &Callable) -> Diagnostic {
    let name = &deck.about.name;
    Diagnostic::new(format!("The deck `{name}` is empty."))
        .help(format!("`shuffle({})` puts everything back.", crate::name::fold(name)))
}

fn nothing_left(Drawing { callee, aim, restriction, .. }: &Drawing) -> Diagnostic {
    let name = &callee.about.name;
    match restriction {
        Restriction { taken: Some(taken), .. } if let count @ 1.. = taken.len() => Diagnostic::new(format!(
            "`{name}` has run out of unique results: only {count} of its rows can come up here."
        ))
        .help("Ask for fewer, add rows, or write `x` in place of `unique` to allow repeats."),
        Restriction { filter: Some((filter, _)), deck, .. } => {
            let left = if deck.is_some() { "left in" } else { "of" };
            Diagnostic::new(format!("No row {left} `{name}` that can come up fits this condition."))
                .at(filter.condition.span)
                .help("Loosen the condition, or add a row that fits.")
        }
        Restriction { deck: Some(_), .. } if aim.on.is_some() => {
            Diagnostic::new(format!("That row has already been drawn from `{name}`."))
        }
        Restriction { deck: Some(_), .. } => empty_deck(callee),
        _ => Diagnostic::new(format!("`{name}` has no other row that can come up."))
            .help("Add a row, or take out `[another]`."),
    }
}
