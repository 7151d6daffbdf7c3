//! Finds the code that cannot affect an answer, such as dice that only decorate text, before any of it is run.

use super::reach::Reach;
use super::{Inputs, last_expression, last_roll};
use crate::program::definition::{Body, Callable};
use crate::program::table::Cell;
use crate::program::tree::{Call, Expr, ExprKind, Part, Place, Role, Root, Slot, Statement, StatementKind};
use crate::program::walk::Node;
use crate::program::{Program, Set};

/// What can be left out of one question's runs.
#[derive(Default)]
pub struct Plan {
    /// The statements, cells and parts of text that matter only if their text is seen.
    idle: Set<Address>,
    /// The name of every field that is read. `None` if any might be.
    fields: Option<Set<String>>,
    /// Whether any value may be a table.
    pub(super) holds_tables: bool,
}

/// Where a piece is in memory, and its size, since its first field may be in the same place.
type Address = (usize, usize);

fn address<T>(piece: &T) -> Address {
    (std::ptr::from_ref(piece).addr(), size_of::<T>())
}

impl Plan {
    /// It is good for as long as the code in `inputs` stays where it is.
    pub fn new(inputs: &Inputs) -> Plan {
        let Inputs { program, before, measured: question, .. } = *inputs;
        let is_one_roll = last_roll(program, &question.code).is_some_and(|call| call.argument(Role::Count).is_none());
        if is_one_roll && before.is_none() && question.code.len() == 1 {
            // The row will not be run, so there is next to nothing to leave out.
            return Plan { holds_tables: true, ..Plan::default() };
        }
        let reach = Reach::of(inputs);
        if reach.holds_tables || inputs.world.holds_a_table() {
            // Reading any name may then roll a table.
            return Plan { holds_tables: true, ..Plan::default() };
        }
        let mut marker = Marker { program, reach: &reach, idle: Set::default(), frame: Frame::default() };
        for callable in reach.callers.keys().filter_map(|&id| program.callables.get(id)) {
            match &callable.body {
                Body::Procedure(body) => marker.frame(false, |marker| marker.block(body)),
                Body::Table(table) => (0..table.rows.len()).for_each(|row| {
                    marker.frame(false, |marker| table.cells_of(row).iter().rev().for_each(|cell| marker.cell(cell)));
                }),
            }
        }
        for body in reach.effects().flat_map(|effect| effect.handlers()) {
            marker.frame(false, |marker| marker.block(body));
        }
        if let Some(before) = before {
            marker.frame(true, |marker| marker.block(&before.code));
        }
        // Unless it ends with an expression, any of a command's statements may give its value.
        if let Some(last) = last_expression(&question.code) {
            marker.frame(true, |marker| {
                marker.need(Node::Expr(last));
                marker.block(&question.code[..question.code.len() - 1]);
            });
        }
        Plan { idle: marker.idle, fields: reach.fields, holds_tables: false }
    }

    /// Whether any code is passed over.
    pub fn leaves_out_code(&self) -> bool {
        !self.idle.is_empty()
    }

    pub(super) fn is_idle<T>(&self, piece: &T) -> bool {
        self.idle.contains(&address(piece))
    }

    /// Whether any code could tell apart two totals that lead to the same row of `callee`.
    pub(super) fn reads_totals(&self, call: &Call, callee: &Callable) -> bool {
        let over_keys = callee.table().map_or(0, |table| table.form.headings.len());
        let names = callee.signature.columns.get(over_keys).map(String::as_str).into_iter().chain(["roll"]);
        call.column == Some(over_keys)
            || (callee.signature.columns.len() == 1 && over_keys == 0)
            || names.into_iter().any(|name| self.fields.as_ref().is_none_or(|fields| fields.contains(name)))
    }
}

/// Sorts code into what is needed and what is idle.
struct Marker<'a> {
    program: &'a Program,
    reach: &'a Reach<'a>,
    idle: Set<Address>,
    frame: Frame,
}

/// What is known of one procedure, row or command.
#[derive(Default)]
struct Frame {
    /// The locals that needed code reads.
    needed: Set<Slot>,
    idle: Vec<Address>,
    /// At the prompt, rolling a table clears the stand-ins, and printing works out a value.
    is_command: bool,
}

impl Marker<'_> {
    /// Goes over a frame's code until that turns up no more locals that are needed.
    fn frame(&mut self, is_command: bool, mark: impl Fn(&mut Self)) {
        self.frame = Frame { is_command, ..Frame::default() };
        loop {
            let known = self.frame.needed.len();
            mark(self);
            if self.frame.needed.len() == known {
                return self.idle.extend(self.frame.idle.drain(..));
            }
            self.frame.idle.clear();
        }
    }

    /// Marks `piece`, which is `node`, as idle if it is.
    fn set_aside<T>(&mut self, piece: &T, node: Node) -> bool {
        let matters = |node: Node| match node {
            Node::Statement(Statement { kind: StatementKind::Return(_), .. }) => true,
            _ if let Some(slot) = assigned(node) => self.frame.needed.contains(&slot) || self.reach.acts(node),
            _ if self.frame.is_command && node.call().is_some_and(|call| self.program.is_table(call.callee)) => true,
            _ => self.reach.acts(node),
        };
        let is_idle = !node.contains(&matters);
        self.frame.idle.extend(is_idle.then(|| address(piece)));
        is_idle
    }

    fn need(&mut self, node: Node) {
        node.walk(&mut |inner| match inner {
            Node::Expr(Expr { kind: ExprKind::Local(slot), .. }) => self.frame.needed.extend([*slot]),
            _ => self.frame.needed.extend(assigned(inner)),
        });
    }

    fn cell(&mut self, cell: &Cell) {
        match cell {
            Cell::Plain(_) => {}
            _ if self.set_aside(cell, Node::Cell(cell)) => {}
            Cell::Text(text) => self.text(&text.0),
            Cell::Value(_) => self.need(Node::Cell(cell)),
        }
    }

    fn text(&mut self, text: &[Part]) {
        for part in text.iter().rev() {
            match part {
                _ if self.set_aside(part, Node::Part(part)) => {}
                Part::Code(block) => self.block(block),
                Part::Choice(options, _, weighting) => {
                    options.iter().for_each(|option| self.text(option));
                    let weights = weighting.iter().flat_map(|weighting| weighting.code());
                    weights.for_each(|weight| self.need(Node::Expr(weight)));
                }
                _ => self.need(Node::Part(part)),
            }
        }
    }

    fn block(&mut self, block: &[Statement]) {
        for statement in block.iter().rev() {
            match &statement.kind {
                _ if self.set_aside(statement, Node::Statement(statement)) => {}
                StatementKind::Show(Expr { kind: ExprKind::Text(text), .. }) if !self.frame.is_command => {
                    self.text(text)
                }
                StatementKind::If(branches, otherwise) => {
                    self.block(otherwise);
                    for (condition, body) in branches {
                        self.block(body);
                        self.need(Node::Expr(condition));
                    }
                }
                StatementKind::For(_, head, body) | StatementKind::While(head, body) => {
                    self.need(Node::Expr(head));
                    self.block(body);
                }
                _ => self.need(Node::Statement(statement)),
            }
        }
    }
}

fn assigned(node: Node) -> Option<Slot> {
    let StatementKind::Assign(Place { root: Root::Local(slot), .. }, ..) = node.statement()? else { return None };
    Some(*slot)
}
