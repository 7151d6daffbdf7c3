//! Checks that a table's keys cover its dice, with no gap and no overlap.

use std::sync::Arc;

use super::table::Numbered;
use super::tree::{Expr, ExprKind};
use crate::diagnostic::Diagnostic;
use crate::dice::{Dice, Die, Formula, shows_nought_for_top};
use crate::limits::{self, SharedBudget};
use crate::number::{Arithmetic, Number};
use crate::source::Span;
use crate::syntax::ast::Rows;
use crate::syntax::key::Band;

/// `roll` is the expression and its text. With none, the table gets the die that fits its keys.
pub fn number(
    rows: &Rows,
    roll: Option<(Expr, String)>,
    name: Span,
    budget: &SharedBudget,
    mistakes: &mut Vec<Diagnostic>,
) -> Numbered {
    let formula = roll.as_ref().and_then(|(roll, _)| roll.as_formula());
    let fixed =
        roll.as_ref().and_then(|(roll, _)| fixed_part(roll)).filter(|fixed| formula.is_some() || has_dice(fixed));
    let mut bands = sorted_bands(rows, mistakes);
    read_nought(&mut bands, fixed.as_ref(), roll.is_none());
    let is_implied = roll.is_none();
    let (roll, written) = roll.unwrap_or_else(|| implied_die(&bands, name));
    let checker = Checker { rows, bands: &bands, roll: &roll, written: &written, is_implied, budget };
    checker.check_neighbours(formula.as_ref(), mistakes);
    mistakes.extend(fixed.iter().flat_map(|fixed| checker.uncovered_ends(fixed)));

    let mut extents = vec![Band { from: i64::MAX, to: i64::MIN }; rows.len().min(bands.len())];
    for &(band, row) in &bands {
        let extent = &mut extents[row as usize];
        *extent = Band { from: extent.from.min(band.from), to: extent.to.max(band.to) };
    }
    Numbered { roll, written, bands, extents }
}

/// The roll without the modifiers that are known only when it is made: the `d20` of `d20 + self.level`.
pub fn fixed_part(roll: &Expr) -> Option<Formula> {
    let ExprKind::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), left, right) = &roll.kind else {
        return roll.as_formula();
    };
    match (fixed_part(left), fixed_part(right)) {
        (Some(left), Some(right)) => Some(Formula::Binary(*operator, Arc::new(left), Arc::new(right))),
        (None, right) => right.filter(|_| *operator == Arithmetic::Add),
        (left, None) => left,
    }
}

fn has_dice(formula: &Formula) -> bool {
    match formula {
        Formula::Constant(_) => false,
        Formula::Roll(_) | Formula::NestedRoll(_) => true,
        Formula::Unary(_, operand) => has_dice(operand),
        Formula::Binary(_, left, right) => has_dice(left) || has_dice(right),
    }
}

fn sorted_bands(rows: &Rows, mistakes: &mut Vec<Diagnostic>) -> Vec<(Band, u32)> {
    // No file has room for this many different keys, so these are enough to show its overlaps.
    const MOST_ROWS: usize = limits::FILE_BYTES / 7;
    let mut bands = Vec::with_capacity(rows.len().min(MOST_ROWS));
    for (row, (key, span)) in rows.keys().enumerate().take(MOST_ROWS) {
        for Band { from, to } in key.bands() {
            if from > to && mistakes.len() < limits::MISTAKES {
                let help = format!(
                    "Write `{to}-{from}`. If `{to}` is part of the text, put a full stop after the key: `{from}. {to}`."
                );
                let message = format!("This key runs backwards, from {from} down to {to}.");
                mistakes.push(Diagnostic::new(message).at(span).help(help));
            }
            bands.push((Band { from: from.min(to), to: from.max(to) }, row as u32));
        }
    }
    bands.sort_unstable();
    bands
}

/// A ten-sided die shows 0 for 10, and percentile dice show it for 100.
fn read_nought(bands: &mut Vec<(Band, u32)>, formula: Option<&Formula>, is_implied: bool) {
    let (Some(&(first, row)), Some(&(last, _))) = (bands.first(), bands.last()) else { return };
    let top = last.to.saturating_add(1);
    let fits_the_die = is_implied || formula == Some(&Formula::Roll(Dice::single(Die::Sides(top))));
    if first.from == 0 && shows_nought_for_top(top) && fits_the_die {
        bands.push((Band::only(top), row));
        if first.to == 0 {
            bands.remove(0);
        } else {
            bands[0].0.from = 1;
        }
    }
}

fn implied_die(bands: &[(Band, u32)], name: Span) -> (Expr, String) {
    let sides = bands.iter().map(|(band, _)| band.upper_end().unwrap_or(band.from)).max().unwrap_or(1);
    let dice = Dice::single(Die::Sides(sides.max(1)));
    let written = dice.to_string();
    (Expr::new(ExprKind::Dice(Box::new(dice)), name), written)
}

struct Checker<'a> {
    rows: &'a Rows,
    bands: &'a [(Band, u32)],
    roll: &'a Expr,
    written: &'a str,
    is_implied: bool,
    budget: &'a SharedBudget,
}

impl Checker<'_> {
    fn place(&self, row: u32) -> Span {
        self.rows.key_span(row as usize)
    }

    fn check_neighbours(&self, formula: Option<&Formula>, mistakes: &mut Vec<Diagnostic>) {
        let Some((&(mut reach, mut reaching_row), rest)) = self.bands.split_first() else { return };
        let mut possible = None;
        for &(band, row) in rest {
            if mistakes.len() >= limits::MISTAKES {
                return;
            } else if band.from <= reach.to {
                mistakes.push(self.overlap(Band { from: band.from, to: band.to.min(reach.to) }, reaching_row, row));
            } else if band.from - 1 > reach.to {
                let gap = Band { from: reach.to + 1, to: band.from - 1 };
                let possible = possible.get_or_insert_with(|| self.totals_with_holes(formula));
                mistakes.extend(narrowed(gap, possible.as_deref()).map(|gap| self.gap(gap, reaching_row, row)));
            }
            if band.to > reach.to {
                (reach, reaching_row) = (band, row);
            }
        }
    }

    /// Every total, for dice such as `d66` or `d6 * 10` that skip some numbers.
    fn totals_with_holes(&self, formula: Option<&Formula>) -> Option<Vec<i64>> {
        let digits = digit_die(self.roll).map(|die| Formula::Roll(Dice::single(die)));
        let formula = formula.filter(|formula| !matches!(formula, Formula::Roll(_))).or(digits.as_ref())?;
        let distribution = formula.distribution(&mut self.budget.for_one_job()).ok()?;
        let totals: Vec<i64> = distribution.outcomes().filter_map(|(total, _)| total.whole("").ok()).collect();
        totals.windows(2).any(|pair| pair[1].abs_diff(pair[0]) > 1).then_some(totals)
    }

    fn overlap(&self, shared: Band, one: u32, other: u32) -> Diagnostic {
        let (first, second) = (one.min(other), one.max(other));
        let other = self.other_reading();
        Diagnostic::new(format!("Two rows overlap at {shared}."))
            .label(self.place(second), "and this one")
            .label(self.place(first), "this row")
            .help(format!("Give each number to one row only. If this number is part of the text, {other}."))
    }

    fn gap(&self, gap: Band, below: u32, above: u32) -> Diagnostic {
        let other = format!(" If the numbers are part of the text, {}.", self.other_reading());
        Diagnostic::new(format!("There is a gap: no row covers {gap}."))
            .label(self.place(above), "and before this")
            .label(self.place(below), "after this")
            .help(format!("Add a row for {gap}, or widen one beside it.{}", if self.is_implied { &other } else { "" }))
    }

    fn other_reading(&self) -> &'static str {
        if self.is_implied { "start each row with `- ` to make a list" } else { "join its line to the row above" }
    }

    fn uncovered_ends(&self, formula: &Formula) -> Vec<Diagnostic> {
        let Some(&(first, first_row)) = self.bands.first() else { return Vec::new() };
        let Ok((lowest, highest)) = formula.bounds(&mut self.budget.for_one_job()) else { return Vec::new() };
        let (last, last_row) = self.bands.iter().copied().max_by_key(|(band, _)| band.to).unwrap_or((first, first_row));
        let whole =
            |end: Option<Number>, open: i64| end.map_or(open, |end| end.whole("").unwrap_or(end.as_f64() as i64));
        let (lowest, highest) = (whole(lowest, i64::MIN), whole(highest, i64::MAX));
        let below = (lowest < first.from)
            .then(|| (Band { from: lowest, to: first.from - 1 }, first_row, Band { from: i64::MIN, ..first }));
        let above = (highest > last.to)
            .then(|| (Band { from: last.to + 1, to: highest }, last_row, Band { to: i64::MAX, ..last }));
        let mistake = |(missed, row, open): (Band, u32, Band)| {
            Diagnostic::new(format!("There is a gap: `{}` can roll {missed}, and no row covers that.", self.written))
                .label(self.roll.span, "these dice")
                .label(self.place(row), "go past this row")
                .help(format!("Add a row for {missed}, change the dice, or make this key `{open}`."))
        };
        // On a d4, the only reason to read `4 - 10 gp` as a range is that other keys are written so.
        let doubt = (last.from == highest && last.to > highest).then(|| self.rows.doubtful_range(last_row as usize));
        below.into_iter().chain(above).map(mistake).chain(doubt.flatten()).collect()
    }
}

/// The part of `gap` that the dice can land in.
fn narrowed(gap: Band, possible: Option<&[i64]>) -> Option<Band> {
    let Some(possible) = possible else { return Some(gap) };
    let from = possible.partition_point(|&total| total < gap.from);
    let inside = &possible[from..possible.partition_point(|&total| total <= gap.to)];
    Some(Band { from: *inside.first()?, to: *inside.last()? })
}

fn digit_die(roll: &Expr) -> Option<Die> {
    match &roll.kind {
        ExprKind::Dice(dice) => matches!(dice.die, Die::Digits(_)).then_some(dice.die),
        ExprKind::Arithmetic(_, left, right) => digit_die(left).or_else(|| digit_die(right)),
        _ => None,
    }
}
