//! Which rows of a table its own roll can land on.

use super::warning;
use crate::diagnostic::Diagnostic;
use crate::dice::{Dice, Die, Formula, Weights};
use crate::limits::SharedBudget;
use crate::number::Number;
use crate::program::definition::Callable;
use crate::program::table::{Draw, Numbered, Table};
use crate::program::tree::{Call, ExprKind, Role, Weighting};
use crate::program::walk::Node;
use crate::program::{CallableId, Map, Program, Set};

pub struct Reach<'a> {
    pub program: &'a Program,
    /// For each table, the rows that can come up with no modifier, in order.
    rows: Map<CallableId, Vec<usize>>,
    /// The tables that some file rolls with a modifier, or reads whole.
    looked_up: Set<CallableId>,
    /// For working out what dice can come to.
    pub budget: SharedBudget,
}

impl<'a> Reach<'a> {
    pub fn of(program: &'a Program) -> Reach<'a> {
        let (mut rows, mut looked_up, budget) = (Map::default(), Set::default(), SharedBudget::default());
        for module in program.modules.values() {
            rows.extend(module.callables().filter_map(|id| Some((id, reached(program.table(id)?, &budget)))));
            let tests = module.tests.iter().flat_map(|test| &test.body.code).map(Node::Statement);
            for code in program.code_of(module).chain(tests) {
                code.walk(&mut |node| match node.expr() {
                    Some(ExprKind::Table(id)) => looked_up.extend([*id]),
                    Some(ExprKind::Rows(call)) => looked_up.extend([call.callee]),
                    Some(ExprKind::Call(call)) if is_aimed(call) => looked_up.extend([call.callee]),
                    _ => {}
                });
            }
        }
        Reach { program, rows, looked_up, budget }
    }

    pub fn rows(&self, id: CallableId) -> &[usize] {
        self.rows.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn unreached_rows(&self, id: CallableId) -> Option<Diagnostic> {
        const MOST_NAMED: usize = 8;
        let callable: &Callable = self.program.callables.get(id).filter(|_| !self.looked_up.contains(&id))?;
        let (table, reached) = (callable.table()?, self.rows(id));
        let dice = &table.numbered()?.written;
        let missed: Vec<usize> = (0..table.rows.len()).filter(|row| reached.binary_search(row).is_err()).collect();
        let first = table.rows.get(*missed.first()?)?;
        let keys: Vec<String> = missed.iter().take(MOST_NAMED).map(|&row| table.key(row)).collect();
        let keys = keys.join(", ") + if missed.len() > MOST_NAMED { " and more" } else { "" };
        let rows = if missed.len() == 1 { "row" } else { "rows" };
        let name = &callable.about.name;
        Some(warning(format!("No roll of `{dice}` reaches the {rows} for {keys} in `{name}`."), first.span).help(format!(
            "Change the dice or the keys. If it takes a modifier, say so: `table {name}(bonus = 0): {dice} + bonus`."
        )))
    }
}

/// Whether a call can land where the table's own roll does not.
pub fn is_aimed(call: &Call) -> bool {
    call.arguments.iter().any(|(role, _)| matches!(role, Role::On | Role::Roll | Role::Plus))
}

fn reached(table: &Table, budget: &SharedBudget) -> Vec<usize> {
    let all = 0..table.rows.len();
    match &table.draw {
        Draw::Numbered(numbered) => landed_on(numbered, budget).unwrap_or_else(|| all.collect()),
        Draw::Weighted(Weighting::Fixed(totals)) => {
            all.filter(|&row| Weights::Running(totals).chance(row) > 0.0).collect()
        }
        Draw::Even | Draw::Weighted(_) => all.collect(),
    }
}

/// `None` where the roll depends on more than dice.
fn landed_on(numbered: &Numbered, budget: &SharedBudget) -> Option<Vec<usize>> {
    const WIDEST_LISTED: u64 = 10_000;
    let formula = numbered.roll.as_formula()?;
    let (lowest, highest) = formula.bounds(&mut budget.for_one_job()).ok()?;
    let whole = |end: Option<Number>, open| end.map_or(Some(open), |end| end.whole("").ok());
    let (lowest, highest) = (whole(lowest, i64::MIN)?, whole(highest, i64::MAX)?);
    let may_skip = !matches!(formula, Formula::Roll(Dice { die: Die::Sides(_), .. }));
    let listed = (may_skip && highest.abs_diff(lowest) <= WIDEST_LISTED)
        .then(|| formula.distribution(&mut budget.for_one_job()).ok())
        .flatten();
    let mut rows: Vec<usize> = match listed {
        Some(totals) => {
            totals.outcomes().filter_map(|(total, _)| Some(numbered.row_for(total.whole("").ok()?))).collect()
        }
        None => {
            let within = numbered.bands.iter().filter(|(band, _)| band.to >= lowest && band.from <= highest);
            within.map(|(_, row)| *row as usize).collect()
        }
    };
    rows.sort_unstable();
    rows.dedup();
    Some(rows)
}
