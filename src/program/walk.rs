//! Visits everything inside a piece of resolved code, without following calls.

use super::builtin::Purity;
use super::definition::{Body, Callable, Effect};
use super::table::{Cell, Draw};
use super::tree::{Call, Dose, Expr, ExprKind, Filter, Part, Root, Statement, StatementKind};

/// Any piece of the tree.
#[derive(Clone, Copy)]
pub enum Node<'t> {
    Callable(&'t Callable),
    Effect(&'t Effect),
    Cell(&'t Cell),
    Part(&'t Part),
    Statement(&'t Statement),
    Expr(&'t Expr),
}

type Visit<'v, 't> = &'v mut dyn FnMut(Node<'t>);

impl<'t> Node<'t> {
    /// Visits this, and then everything inside it.
    pub fn walk(self, visit: Visit<'_, 't>) {
        visit(self);
        self.for_each_child(&mut |child| child.walk(visit));
    }

    /// Whether `test` holds for this or for anything inside it.
    pub fn contains(self, test: &dyn Fn(Node<'t>) -> bool) -> bool {
        let mut found = test(self);
        self.for_each_child(&mut |child| found = found || child.contains(test));
        found
    }

    pub fn expr(self) -> Option<&'t ExprKind> {
        if let Node::Expr(expr) = self { Some(&expr.kind) } else { None }
    }

    pub fn statement(self) -> Option<&'t StatementKind> {
        if let Node::Statement(statement) = self { Some(&statement.kind) } else { None }
    }

    /// The call, if this is one.
    pub fn returns_a_value(self) -> bool {
        matches!(self.statement(), Some(StatementKind::Return(Some(_))))
    }

    pub fn call(self) -> Option<&'t Call> {
        if let ExprKind::Call(call) | ExprKind::Rows(call) = self.expr()? { Some(call) } else { None }
    }

    /// Whether it has an effect outside the table or procedure that it is in.
    pub fn acts(self) -> bool {
        use StatementKind as K;
        match (self.statement(), self.expr()) {
            (Some(K::Assign(place, ..)), _) => !matches!(place.root, Root::Local(_)) || place.stats().next().is_some(),
            (Some(K::Show(_) | K::Run(_) | K::Return(_) | K::If(..) | K::For(..) | K::While(..)), _) => false,
            (_, Some(ExprKind::Builtin(builtin, _))) => builtin.purity != Purity::Pure,
            (Some(_), _) | (_, Some(ExprKind::ShuffleDeck(_) | ExprKind::NewCreature(..))) => true,
            _ => false,
        }
    }

    pub fn for_each_child(self, visit: Visit<'_, 't>) {
        match self {
            Node::Callable(callable) => inside_callable(callable, visit),
            Node::Effect(effect) => inside_effect(effect, visit),
            Node::Cell(Cell::Plain(_)) | Node::Part(Part::Prose(_) | Part::Literal(_) | Part::Article { .. }) => {}
            Node::Cell(Cell::Text(text)) => parts(&text.0, visit),
            Node::Cell(Cell::Value(value)) => exprs([&value.0], visit),
            Node::Part(Part::Roll { dice, .. }) => exprs([&**dice], visit),
            Node::Part(Part::Show(expr)) => exprs([expr], visit),
            Node::Part(Part::Code(block)) => statements(block, visit),
            Node::Part(Part::Choice(options, _, weighting)) => {
                exprs(weighting.iter().flat_map(|weighting| weighting.code()), visit);
                parts(options.iter().flatten(), visit);
            }
            Node::Statement(statement) => inside_statement(statement, visit),
            Node::Expr(expr) => inside_expr(expr, visit),
        }
    }
}

fn exprs<'t>(exprs: impl IntoIterator<Item = &'t Expr>, visit: Visit<'_, 't>) {
    exprs.into_iter().map(Node::Expr).for_each(visit);
}

fn parts<'t>(parts: impl IntoIterator<Item = &'t Part>, visit: Visit<'_, 't>) {
    parts.into_iter().map(Node::Part).for_each(visit);
}

fn statements<'t>(statements: impl IntoIterator<Item = &'t Statement>, visit: Visit<'_, 't>) {
    statements.into_iter().map(Node::Statement).for_each(visit);
}

fn inside_callable<'t>(callable: &'t Callable, visit: Visit<'_, 't>) {
    exprs(callable.defaults.iter().flatten(), visit);
    match &callable.body {
        Body::Procedure(body) => statements(body, visit),
        Body::Table(table) => {
            match &table.draw {
                Draw::Numbered(numbered) => exprs([&numbered.roll], visit),
                Draw::Weighted(weighting) => exprs(weighting.code(), visit),
                Draw::Even => {}
            }
            table.cells.iter().map(Node::Cell).for_each(visit);
        }
    }
}

fn inside_effect<'t>(effect: &'t Effect, visit: Visit<'_, 't>) {
    parts(effect.says.iter().flatten(), visit);
    exprs(effect.modifiers.iter().map(|(_, by)| by), visit);
    exprs(effect.watchers.iter().map(|(condition, _)| condition), visit);
    statements(effect.handlers().flatten(), visit);
}

fn inside_statement<'t>(statement: &'t Statement, visit: Visit<'_, 't>) {
    use StatementKind as K;
    let amount = |dose: &'t Dose| &dose.amount;
    match &statement.kind {
        K::Show(expr) | K::Run(expr) => exprs([expr], visit),
        K::Assign(place, _, value) => exprs(place.owner().into_iter().chain(place.positions()).chain([value]), visit),
        K::Return(value) => exprs(value, visit),
        K::If(branches, otherwise) => {
            exprs(branches.iter().map(|(condition, _)| condition), visit);
            statements(branches.iter().flat_map(|(_, body)| body).chain(otherwise), visit);
        }
        K::For(_, head, body) | K::While(head, body) => {
            exprs([head], visit);
            statements(body, visit);
        }
        K::Apply(apply) => exprs(amount(&apply.dose).iter().chain(&apply.to).chain(&apply.lasting), visit),
        K::Remove(doses, from) => exprs(doses.iter().flat_map(amount).chain(from), visit),
        K::Order(_, values) => exprs(values, visit),
        K::ExpectRefusal(words, body) => {
            exprs(words, visit);
            statements(body, visit);
        }
    }
}

fn inside_expr<'t>(expr: &'t Expr, visit: Visit<'_, 't>) {
    use ExprKind as K;
    let filtering = |filter: &'t Filter| filter.fixed.iter().map(|(_, part)| part).chain([&filter.condition]);
    match &expr.kind {
        K::Number(_) | K::Truth(_) | K::Literal(_) | K::Dice(_) | K::Local(_) | K::Variable(_) | K::Given(_) => {}
        K::ShuffleDeck(_) | K::Remaining(_) | K::Table(_) => {}
        K::Computed(computed) => exprs([&computed.name].into_iter().chain(computed.rolls.values()), visit),
        K::Text(text) => parts(text, visit),
        K::List(items) => exprs(items, visit),
        K::Builtin(_, arguments) => exprs(arguments, visit),
        K::WorkedDice(dice) => dice.for_each(|part| visit(Node::Expr(part))),
        K::Unrolled(inner) | K::Field(inner, _) | K::Unary(_, inner) | K::Not(inner) => exprs([&**inner], visit),
        K::Timed(inner, _) | K::TimeLeft(inner, _) | K::Base(inner, _) => exprs([&**inner], visit),
        K::Index(left, right) | K::And(left, right) | K::Or(left, right) | K::In(left, right) => {
            exprs([&**left, right], visit);
        }
        K::Arithmetic(_, left, right) | K::Compare(_, left, right) => exprs([&**left, right], visit),
        K::Either { condition, then, otherwise } => exprs([&**condition, then, otherwise], visit),
        K::Call(call) | K::Rows(call) => {
            exprs(call.through.as_deref().into_iter().chain(call.arguments.iter().map(|(_, value)| value)), visit);
            exprs(call.filter.as_deref().into_iter().flat_map(filtering), visit);
        }
        K::Filter(list, filter) => exprs([&**list].into_iter().chain(filtering(filter)), visit),
        K::NewCreature(name, stats) => exprs([&**name].into_iter().chain(stats.iter().map(|(_, value)| value)), visit),
    }
}
