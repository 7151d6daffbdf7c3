//! Finds arguments that can be seen to be wrong without running anything.

use super::reach::{self, Reach};
use super::warning;
use crate::diagnostic::Diagnostic;
use crate::number::Number;
use crate::program::builtin::Sort;
use crate::program::definition::CallableKind;
use crate::program::tree::{Call, Expr, ExprKind, Role, StatementKind};
use crate::program::walk::Node;
use crate::wording::counted;

impl Sort {
    fn of(value: &Expr) -> Option<Sort> {
        Some(match &value.kind {
            ExprKind::Truth(_) | ExprKind::Compare(..) | ExprKind::Not(_) | ExprKind::In(..) => Sort::Truth,
            ExprKind::Literal(_) | ExprKind::Text(_) => Sort::Text,
            ExprKind::List(_) => Sort::List,
            ExprKind::Timed(..) => Sort::Time,
            ExprKind::NewCreature(..) => Sort::Creature,
            ExprKind::Number(_) | ExprKind::Dice(_) | ExprKind::WorkedDice(_) => Sort::Number,
            _ => return None,
        })
    }

    fn noun(self) -> &'static str {
        match self {
            Sort::Number => "a number",
            Sort::Truth => "a yes or no",
            Sort::Text => "text",
            Sort::List => "a list",
            Sort::Time => "a length of time",
            Sort::Creature => "a creature",
        }
    }
}

pub fn check(node: Node, reach: &Reach, warnings: &mut Vec<Diagnostic>) {
    if let Some(call) = node.call() {
        warnings.extend(call.arguments.iter().filter_map(|(role, value)| wrong_for_role(call, *role, value)));
        warnings.extend(too_many(call, reach));
    }
    let mut wants = |value: &Expr, sorts: &[Sort]| warnings.extend(wrong_sort(value, sorts));
    match (node.statement(), node.expr()) {
        (Some(StatementKind::Apply(apply)), _) => {
            apply.dose.amount.iter().for_each(|amount| wants(amount, &[Sort::Number]));
            apply.to.iter().for_each(|who| wants(who, &[Sort::Creature, Sort::List]));
            apply.lasting.iter().for_each(|time| wants(time, &[Sort::Time]));
        }
        (_, Some(ExprKind::Unary(_, value) | ExprKind::Unrolled(value))) => wants(value, &[Sort::Number, Sort::Time]),
        (_, Some(ExprKind::Builtin(builtin, values))) => {
            values.iter().zip(builtin.takes).for_each(|(value, sorts)| wants(value, sorts));
        }
        _ => {}
    }
}

fn wrong_sort(value: &Expr, sorts: &[Sort]) -> Option<Diagnostic> {
    let (wanted, found) = (sorts.first()?, Sort::of(value).filter(|found| !sorts.contains(found))?);
    let help = match (wanted, found) {
        (Sort::Number, Sort::Text) => "Write the number or the dice without quotation marks.",
        (Sort::List, _) => "A list goes in square brackets, as in `[1, 2, 3]`.",
        (Sort::Creature, _) => "Give `self`, `target`, or a name that holds a creature, without quotation marks.",
        _ => "As it stands, it will stop the roll.",
    };
    Some(warning(format!("This is {}, where {} is needed.", found.noun(), wanted.noun()), value.span).help(help))
}

fn wrong_for_role(call: &Call, role: Role, value: &Expr) -> Option<Diagnostic> {
    let written = if let ExprKind::Number(number) = value.kind { Some(number) } else { None };
    match role {
        Role::Parameter(_) => None,
        Role::By => wrong_sort(value, &[Sort::Creature, Sort::List]),
        Role::Against => wrong_sort(value, &[Sort::Creature]),
        Role::Unique => call.argument(Role::Count).is_none().then(|| {
            warning("`unique:` does nothing for one result.", value.span).help("Add `count:`, or take it out.")
        }),
        Role::Count | Role::Times if written.is_some_and(|number| number.is_negative()) => {
            Some(warning("This cannot be below 0.", value.span).help("Make it 0 or more."))
        }
        Role::Count | Role::On | Role::Roll | Role::Plus if matches!(written, Some(Number::Fraction(_))) => {
            Some(warning("This must be a whole number.", value.span).help("Round it up or down."))
        }
        _ => wrong_sort(value, &[Sort::Number]),
    }
}

/// The warning for `unique`, or a draw from a deck, that can run out of rows.
fn too_many(call: &Call, reach: &Reach) -> Option<Diagnostic> {
    let (callee, count) = (reach.program.callables.get(call.callee)?, call.argument(Role::Count)?);
    let is_unique = call.argument(Role::Unique).is_some_and(|unique| matches!(unique.kind, ExprKind::Truth(true)));
    let table = callee.table().filter(|_| is_unique || callee.signature.kind == CallableKind::Deck)?;
    let rows = if reach::is_aimed(call) { table.rows.len() } else { reach.rows(call.callee).len() };
    let rows = rows.saturating_sub(call.avoids_own_row.into());
    let most = count.as_formula()?.bounds(&mut reach.budget.for_one_job()).ok()?.1;
    let asks = match most {
        Some(most) if most.as_f64() <= rows as f64 => return None,
        Some(most) if count.is_written() => format!("asks for {most}"),
        Some(most) => format!("can ask for {most}"),
        None => "can ask for any number of".to_owned(),
    };
    let (name, rows) = (&callee.about.name, counted(rows, "row"));
    let message = format!("This {asks} unique results, but `{name}` has only {rows} that can come up.");
    Some(warning(message, count.span).help("Ask for fewer, or add rows."))
}
