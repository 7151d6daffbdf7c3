//! Finds a mention that rolls a table afresh, where a local of the same name was probably meant.

use super::warning;
use crate::diagnostic::Diagnostic;
use crate::name::fold;
use crate::program::table::Cell;
use crate::program::tree::{Expr, ExprKind, Part};
use crate::program::walk::Node;
use crate::program::{CallableId, Map, Origin, Program, Set};
use crate::source::Span;

/// How many calls are followed in all, past which it says no more.
const MOST_CALLS: usize = 2_000_000;

/// `calls` are those made in sight of a local with a table's name: each one's place and callee, and that table.
pub fn mentions(program: &Program, calls: &[(Span, CallableId, CallableId)]) -> Vec<Diagnostic> {
    let (mut outlines, mut seen, mut found) = (Map::<_, Outline>::default(), Set::default(), Map::default());
    for &(place, callee, table) in calls {
        // In code, the local would have hidden the table.
        let is_bare =
            |source: &str| source[..place.range().start].ends_with('[') && source[place.range().end..].starts_with(']');
        if callee == table && program.module(place.file).is_some_and(|module| is_bare(&module.source.text)) {
            found.insert(place, (table, false));
        }
        let mut waiting = vec![callee];
        while let Some(id) = waiting.pop().filter(|_| seen.len() < MOST_CALLS) {
            // A table's mention of itself is meant to be fresh.
            if id != table && seen.insert((id, table)) {
                let outline = outlines.entry(id).or_insert_with(|| Outline::of(program, id));
                found.extend(outline.shown.get(&table).map(|place| (*place, (table, true))));
                waiting.extend(&outline.callees);
            }
        }
    }
    let is_own = |place: &Span| program.module(place.file).is_some_and(|module| module.origin == Origin::User);
    let warn = |(place, (table, is_in_a_caller)): (Span, (CallableId, bool))| {
        let name = &program.callables.get(table)?.about.name;
        let local = fold(name);
        let shared = format!(
            "write `same the_{local} = {}` outside any block, and use `{{the_{local}}}`",
            name.replace(' ', "_")
        );
        let (whose, help) = match is_in_a_caller {
            true => ("of the table or procedure that leads here", format!("To share one result, {shared}.")),
            false => {
                ("above", format!("For that value, write `{{{local}}}`. To share it with other tables, {shared}."))
            }
        };
        let help = help + " If a fresh roll is meant, give the local another name.";
        Some(warning(format!("This rolls `{name}` afresh. It is not the `{local}` {whose}."), place).help(help))
    };
    found.into_iter().filter(|(place, _)| is_own(place)).filter_map(warn).collect()
}

#[derive(Default)]
struct Outline {
    callees: Set<CallableId>,
    /// The first place where each table is printed by its name alone.
    shown: Map<CallableId, Span>,
}

impl Outline {
    fn of(program: &Program, id: CallableId) -> Outline {
        let mut outline = Outline::default();
        let mut note = |node: Node| {
            outline.callees.extend(node.call().map(|call| call.callee));
            match node {
                Node::Part(Part::Show(expr)) => outline.note_shown(expr),
                Node::Cell(Cell::Value(value)) => outline.note_shown(&value.0),
                _ => {}
            }
        };
        program.callables.get(id).into_iter().for_each(|callable| Node::Callable(callable).walk(&mut note));
        outline
    }

    fn note_shown(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Call(call) if call.arguments.is_empty() && call.filter.is_none() && !call.avoids_own_row => {
                self.shown.entry(call.callee).or_insert(expr.span);
            }
            ExprKind::Field(owner, _) => self.note_shown(owner),
            ExprKind::Builtin(_, arguments) => arguments.iter().for_each(|argument| self.note_shown(argument)),
            _ => {}
        }
    }
}
