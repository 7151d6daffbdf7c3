//! Resolves `where`.

use std::sync::Arc;

use super::Resolver;
use super::names::two_readings;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::name::fold;
use crate::program::definition::Holds;
use crate::program::tree::{Expr, ExprKind, Field, Filter, Slot, Tested};
use crate::program::{CallableId, Map, Set};
use crate::syntax::ast::{Name, Node, NodeKind};

/// What a condition calls the row or item that it is testing.
const IT: &str = "it";

/// A `where` whose condition is being resolved.
pub struct Open {
    /// The names that differ from row to row.
    varying: Set<String>,
    fixed: Vec<(Slot, Expr)>,
}

impl Resolver<'_> {
    pub(super) fn filtered(&mut self, subject: &Node, condition: &Node) -> Fallible<ExprKind> {
        // In the condition of another `where`, a table must not be rolled before it is filtered.
        let outer = self.filter.take();
        let mut subject = self.expression(subject);
        self.filter = outer;
        if let ExprKind::Call(call) = &mut subject.kind
            && let Some(call) = Arc::get_mut(call)
            && call.filter.is_none()
            && call.through.is_none()
            && !self.callable(call.callee)?.is_procedure()
        {
            call.filter = Some(Box::new(self.table_filter(call.callee, condition)?));
            return Ok(subject.kind);
        }
        let filter = self.filter_by(condition, &[], |resolver, name| {
            Ok(Some(resolver.field(name)?).filter(|field| resolver.is_field(field)))
        })?;
        Ok(ExprKind::Filter(Box::new(subject), Box::new(filter)))
    }

    pub(super) fn table_filter(&mut self, table: CallableId, condition: &Node) -> Fallible<Filter> {
        let columns = &self.callable(table)?.signature.columns;
        let mistakes_before = self.mistakes.len();
        let filter = self.filter_by(condition, columns, |_, name| {
            let name = fold(&name.text);
            Ok((columns.contains(&name) || matches!(&*name, "roll" | "text"))
                .then_some(Field { name, of_creature: None }))
        })?;
        if filter.bound.is_empty() {
            let unknown = self.mistakes.split_off(mistakes_before).first().and_then(Diagnostic::span);
            if let Some(span) = unknown {
                self.column(table, &Name::of(self.source.slice(span), self.source))?;
            }
            return Err(Diagnostic::new("This condition names no column, so it is the same for every row.")
                .at(condition.span)
                .help("Test a column, or `it` for the whole row."));
        }
        Ok(filter)
    }

    /// `field` gives the column, stat or effect that a bare name means, if any.
    fn filter_by(
        &mut self,
        condition: &Node,
        columns: &[String],
        field: impl Fn(&Self, &Name) -> Fallible<Option<Field>>,
    ) -> Fallible<Filter> {
        let mut names = Vec::new();
        bare_names(condition, &mut names);
        // Once a condition says `it.level`, a bare `level` is free to mean a local.
        let says_it = names.iter().any(|name| fold(&name.text) == IT);
        let mut fields: Map<String, Tested> = Map::default();
        read_of_it(condition, columns, &mut fields);
        for name in &names {
            let folded = fold(&name.text);
            let other = self.local(&folded).map(|_| "local").or(self.is_variable(name).then_some("variable"));
            match (field(self, name)?, other) {
                (Some(_), Some(other)) if !says_it => {
                    let help = format!("Rename the {other}, or write `it.{folded}` wherever you mean the column.");
                    return Err(two_readings(name, "a column", other).help(help));
                }
                (Some(field), None) => {
                    self.note_field(name, &field, false);
                    fields.entry(folded).or_insert(Tested::Field(field));
                }
                _ => {}
            }
        }
        let varying = fields.keys().cloned().chain(says_it.then(|| IT.to_owned())).collect();
        let outer = self.filter.replace(Open { varying, fixed: Vec::new() });
        let (bound, condition) = self.scoped(|resolver| {
            let bound =
                fields.into_iter().map(|(name, field)| (resolver.new_local(&name, Holds::Value), field)).collect();
            (bound, resolver.expression(condition))
        });
        let fixed = std::mem::replace(&mut self.filter, outer).map(|open| open.fixed).unwrap_or_default();
        Ok(Filter { fixed, bound, condition })
    }

    /// The local that a condition keeps `it.name` in, if `owner` is `it`.
    pub(super) fn column_of_it(&self, owner: &Node, name: &Name) -> Option<Slot> {
        let (column, whole) = (self.local(&of_it(owner, name)?)?, self.local(IT));
        whole.is_none_or(|whole| whole.slot < column.slot).then_some(column.slot)
    }

    /// In a condition, sets aside a part that is the same for every row, and gives the local that will hold it.
    pub(super) fn fixed_part(&mut self, node: &Node) -> Option<Expr> {
        let varying = &self.filter.as_ref()?.varying;
        if node.contains(&|node| matches!(&node.kind, NodeKind::Name(name) if varying.contains(&fold(&name.text)))) {
            return None;
        }
        let mut open = self.filter.take()?;
        let mut value = self.expression(node);
        if !value.is_written() {
            let slot = self.new_slot();
            open.fixed.push((slot, std::mem::replace(&mut value, Expr::new(ExprKind::Local(slot), node.span))));
        }
        self.filter = Some(open);
        Some(value)
    }
}

/// The names in a condition, leaving out those of any `where` inside it, which has its own rows.
fn bare_names(node: &Node, names: &mut Vec<Name>) {
    match &node.kind {
        NodeKind::Name(name) => names.push(name.clone()),
        NodeKind::Where(subject, _) => bare_names(subject, names),
        _ => node.for_each_child(&mut |child| bare_names(child, names)),
    }
}

/// The name of the local for `it.name`, which no code could write.
fn of_it(owner: &Node, name: &Name) -> Option<String> {
    matches!(&owner.kind, NodeKind::Name(it) if fold(&it.text) == IT).then(|| format!("{IT}.{}", fold(&name.text)))
}

/// What a condition reads through `it`. Where that is only columns, no row need be put together to be tested.
fn read_of_it(node: &Node, columns: &[String], read: &mut Map<String, Tested>) {
    match &node.kind {
        NodeKind::Field(owner, name)
            if let Some(local) = of_it(owner, name)
                && let Some(column) = columns.iter().position(|column| *column == fold(&name.text)) =>
        {
            read.insert(local, Tested::Column(column));
        }
        NodeKind::Name(name) if fold(&name.text) == IT => drop(read.shift_insert(0, IT.to_owned(), Tested::Whole)),
        NodeKind::Where(subject, _) => read_of_it(subject, columns, read),
        _ => node.for_each_child(&mut |child| read_of_it(child, columns, read)),
    }
}
