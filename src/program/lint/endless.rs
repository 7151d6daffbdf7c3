//! Finds tables and procedures that can never finish.
//!
//! Each becomes a goal that is met if all, or any, of some other goals are. Meeting spreads from the goals that need
//! nothing, and whatever it never reaches is waiting on a cycle.

use super::reach::{self, Reach};
use super::warning;
use crate::diagnostic::Diagnostic;
use crate::limits::SharedBudget;
use crate::number::Number;
use crate::program::definition::Body;
use crate::program::table::Table;
use crate::program::tree::{Call, Expr, ExprKind, Part, Role, Statement, StatementKind};
use crate::program::walk::Node;
use crate::program::{CallableId, Map, Program};
use crate::source::Span;
use crate::syntax::Keyword;

/// A goal's number, or `None` for one that is met already.
type Need = Option<usize>;

#[derive(Default)]
struct Goal {
    needs: Vec<usize>,
    /// How many more of its needs must be met.
    waiting_for: usize,
    /// The call that it stands for, if it does.
    call: Option<(CallableId, Span)>,
}

/// The goals of one table or procedure.
#[derive(Clone, Copy)]
struct WaysIn {
    plain: usize,
    /// With `on:` or `plus:`, any row may come up.
    aimed: usize,
}

struct Goals {
    budget: SharedBudget,
    goals: Vec<Goal>,
    entries: Map<CallableId, WaysIn>,
}

/// One warning for each cycle that one of `own` cannot get out of.
pub fn cycles(program: &Program, reach: &Reach, own: impl Iterator<Item = CallableId>) -> Vec<Diagnostic> {
    let mut goals = Goals::of(program, reach);
    goals.spread();
    // For each goal, the search that first came to it and how far in.
    let mut seen: Vec<Option<(CallableId, usize)>> = vec![None; goals.goals.len()];
    let cycle_from = |start: CallableId| {
        let (mut at, mut path) = (goals.entries.get(&start)?.plain, Vec::new());
        while seen[at].is_none() {
            seen[at] = Some((start, path.len()));
            let goal = Some(&goals.goals[at]).filter(|goal| goal.waiting_for > 0)?;
            path.extend(goal.call);
            at = *goal.needs.iter().find(|&&need| goals.goals[need].waiting_for > 0)?;
        }
        let (_, from) = seen[at].filter(|(search, _)| *search == start)?;
        describe(program, &path[from..])
    };
    own.filter_map(cycle_from).collect()
}

/// `calls` go round in order, so the last one is to the table that makes the first.
fn describe(program: &Program, calls: &[(CallableId, Span)]) -> Option<Diagnostic> {
    let (last, (_, place)) = (calls.last()?, calls.first()?);
    let name = |(id, _): &(CallableId, Span)| program.callables.get(*id).map(|callable| &*callable.about.name);
    let names: Vec<&str> = [last].into_iter().chain(calls).filter_map(name).collect();
    let message = format!("`{}` can never finish: {}.", names.first()?, names.join(" → "));
    Some(warning(message, *place).help("Give one of them a row, or a way through, that does not lead back."))
}

impl Goals {
    fn of(program: &Program, reach: &Reach) -> Goals {
        let ids = program.modules.values().flat_map(|module| module.callables());
        let entry = |(index, id)| (id, WaysIn { plain: 2 * index, aimed: 2 * index + 1 });
        let entries: Map<CallableId, WaysIn> = ids.enumerate().map(entry).collect();
        let goals = (0..2 * entries.len()).map(|_| Goal::default()).collect();
        let mut goals = Goals { goals, entries, budget: SharedBudget::default() };
        for (id, entry) in goals.entries.clone() {
            let (plain, aimed) = match program.callables.get(id).map(|callable| &callable.body) {
                Some(Body::Procedure(body)) => (goals.block(body), None),
                Some(Body::Table(table)) => {
                    let roll = table.numbered().and_then(|numbered| goals.node(Node::Expr(&numbered.roll)));
                    let row = goals.any_row(table, reach.rows(id).iter().copied());
                    (goals.all([roll, row]), goals.any_row(table, 0..table.rows.len()))
                }
                None => continue,
            };
            for (goal, need) in [(entry.plain, plain), (entry.aimed, aimed)] {
                goals.goals[goal] = Goal { needs: Vec::from_iter(need), waiting_for: need.iter().len(), call: None };
            }
        }
        goals
    }

    fn spread(&mut self) {
        let mut needed_by = vec![Vec::new(); self.goals.len()];
        for (index, goal) in self.goals.iter().enumerate() {
            goal.needs.iter().for_each(|&need| needed_by[need].push(index));
        }
        let mut met: Vec<usize> = (0..self.goals.len()).filter(|&goal| self.goals[goal].waiting_for == 0).collect();
        while let Some(goal) = met.pop() {
            for &other in &needed_by[goal] {
                let waiting_for = &mut self.goals[other].waiting_for;
                met.extend((*waiting_for == 1).then_some(other));
                *waiting_for = waiting_for.saturating_sub(1);
            }
        }
    }

    fn add(&mut self, goal: Goal) -> Need {
        self.goals.push(goal);
        Some(self.goals.len() - 1)
    }

    fn all(&mut self, needs: impl IntoIterator<Item = Need>) -> Need {
        let needs: Vec<usize> = needs.into_iter().flatten().collect();
        if needs.len() < 2 {
            needs.first().copied()
        } else {
            self.add(Goal { waiting_for: needs.len(), needs, call: None })
        }
    }

    fn any<T>(&mut self, ways: impl IntoIterator<Item = T>, need: impl Fn(&mut Goals, T) -> Need) -> Need {
        let needs: Vec<usize> = ways.into_iter().map(|way| need(self, way)).collect::<Option<_>>()?;
        if needs.len() < 2 { needs.first().copied() } else { self.add(Goal { waiting_for: 1, needs, call: None }) }
    }

    fn each<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> Need {
        let mut needs = Vec::new();
        for node in nodes {
            needs.push(self.node(node));
            // What follows a way out need not run.
            if node.contains(&is_a_way_out) {
                break;
            }
        }
        self.all(needs)
    }

    fn any_row(&mut self, table: &Table, rows: impl Iterator<Item = usize>) -> Need {
        self.any(rows, |goals, row| goals.each(table.cells_of(row).iter().map(Node::Cell)))
    }

    fn block(&mut self, block: &[Statement]) -> Need {
        self.each(block.iter().map(Node::Statement))
    }

    fn node(&mut self, node: Node) -> Need {
        use {ExprKind as E, StatementKind as S};
        let (first, rest): (&Expr, _) = match (node, node.statement(), node.expr()) {
            (Node::Part(Part::Choice(options, ..)), ..) => {
                return self.any(options, |goals, option| goals.each(option.iter().map(Node::Part)));
            }
            (_, Some(S::If(branches, otherwise)), _) => {
                let blocks = branches.iter().map(|(_, body)| body).chain([otherwise]);
                (&branches.first()?.0, self.any(blocks, |goals, block| goals.block(block)))
            }
            (_, Some(S::For(_, head, _) | S::While(head, _)), _) => (head, None),
            (.., Some(E::Either { condition, then, otherwise })) => {
                (condition, self.any([then, otherwise], |goals, branch| goals.node(Node::Expr(branch))))
            }
            (.., Some(E::And(first, _) | E::Or(first, _) | E::Filter(first, _))) => (first, None),
            (.., Some(E::Computed(computed))) => {
                (&computed.name, self.any(computed.rolls.values(), |goals, roll| goals.node(Node::Expr(roll))))
            }
            (Node::Expr(expr), _, Some(E::Call(call))) => return self.call(call, expr.span),
            (.., Some(E::Rows(_))) => return None,
            _ => {
                let mut children = Vec::new();
                node.for_each_child(&mut |child| children.push(child));
                return self.each(children);
            }
        };
        let first = self.node(Node::Expr(first));
        self.all([first, rest])
    }

    fn call(&mut self, call: &Call, span: Span) -> Need {
        let arguments = self.each(call.arguments.iter().map(|(_, value)| Node::Expr(value)));
        let fewest = |count: &Expr| count.as_formula()?.bounds(&mut self.budget.for_one_job()).ok()?.0;
        let is_made = call.argument(Role::Count).is_none_or(|count| fewest(count).is_some_and(Number::is_positive));
        // `[Name.column]` runs one cell, which need not be the one that leads back.
        let entry = self.entries.get(&call.callee).copied().filter(|_| is_made && call.column.is_none());
        let body = entry.and_then(|entry| {
            let goal = if reach::is_aimed(call) { entry.aimed } else { entry.plain };
            self.add(Goal { needs: vec![goal], waiting_for: 1, call: Some((call.callee, span)) })
        });
        self.all([arguments, body])
    }
}

fn is_a_way_out(node: Node) -> bool {
    matches!(node.statement(), Some(StatementKind::Return(_) | StatementKind::Order(Keyword::Refuse, _)))
}
