//! Finds what comes to nothing: names never read, values thrown away, and rows that print a blank.

use super::warning;
use crate::diagnostic::Diagnostic;
use crate::number::Comparison;
use crate::program::definition::Callable;
use crate::program::resolve::notes::LocalNote;
use crate::program::table::Cell;
use crate::program::tree::{Expr, ExprKind, Part, Statement, StatementKind};
use crate::program::walk::Node;
use crate::program::{CallableId, Program, Set};
use crate::syntax::Keyword;

pub fn unused(LocalNote { name, is_parameter, is_read, .. }: &LocalNote) -> Option<Diagnostic> {
    let (noun, written) = (if *is_parameter { "parameter" } else { "local" }, &name.text);
    (!is_read && !written.starts_with('_')).then(|| {
        warning(format!("The {noun} `{written}` is never used."), name.span)
            .help(format!("Use it, or take it out. If it is meant to go unused, call it `_{written}`."))
            // Callers may give a parameter by its name.
            .fix((!is_parameter).then_some(name.span), format!("_{written}"))
    })
}

/// What is known of the procedures that call nothing else.
pub struct Procedures<'a> {
    program: &'a Program,
    /// Those that only work out a value.
    pure: Set<CallableId>,
    /// Those that neither say nor return anything.
    silent: Set<CallableId>,
}

impl<'a> Procedures<'a> {
    pub fn of(program: &'a Program) -> Procedures<'a> {
        let without = |test: &dyn Fn(Node) -> bool| {
            let ids = program.modules.values().flat_map(|module| module.callables());
            let fits = |callable: &Callable| {
                callable.is_procedure()
                    && !Node::Callable(callable).contains(&|node| node.call().is_some() || test(node))
            };
            ids.filter(|&id| program.callables.get(id).is_some_and(fits)).collect()
        };
        let pure = without(&|node| node.acts() || prints(node));
        let silent = without(&|node| prints(node) || node.returns_a_value());
        Procedures { program, pure, silent }
    }

    pub fn thrown_away(&self, node: Node) -> Option<Diagnostic> {
        let Node::Statement(Statement { kind: StatementKind::Run(value), span }) = node else { return None };
        let does_something = |node: Node| node.acts() || node.call().is_some();
        let help = match &value.kind {
            // One that returns nothing either is a stub, and has no value to lose.
            ExprKind::Call(call) if !self.pure.contains(&call.callee) || self.silent.contains(&call.callee) => {
                return None;
            }
            ExprKind::And(_, last) | ExprKind::Or(_, last) if Node::Expr(last).contains(&does_something) => {
                return None;
            }
            _ if Node::Expr(value).acts() => return None,
            ExprKind::Compare(Comparison::Equal, ..) => "`==` compares two things. To change one, write `=`.",
            ExprKind::Builtin(builtin, _) if matches!(builtin.name(), "shuffle" | "sort" | "reverse" | "distinct") => {
                "It gives a new list, and leaves the old one as it was. Keep the new one, as in `xs = sort(xs)`."
            }
            _ => "Put `say` before it to print it, `return` to give it back, or `let name =` to keep it.",
        };
        Some(warning("This value is worked out, and then thrown away.", *span).help(help))
    }

    pub fn blank_rows(&self, id: CallableId) -> impl Iterator<Item = Diagnostic> {
        let table = self.program.callables.get(id).and_then(Callable::table);
        let rows = table.into_iter().flat_map(|table| table.rows.iter().enumerate().map(move |row| (table, row)));
        let blank = rows.filter(|(table, (row, _))| table.cells_of(*row).iter().all(|cell| self.is_blank(cell)));
        let help = "Add words that say what happens. For a row that is meant to be blank, add `{\"\"}`.";
        blank.map(move |(_, (_, row))| warning("This row can only print nothing.", row.span).help(help))
    }

    fn is_blank(&self, cell: &Cell) -> bool {
        match cell {
            Cell::Plain(span) => span.range().is_empty(),
            Cell::Text(text) => self.is_blank_text(&text.0),
            Cell::Value(value) => self.gives_nothing(&value.0),
        }
    }

    fn is_blank_text(&self, text: &[Part]) -> bool {
        let may_say = |node: Node| node.call().is_some_and(|call| self.may_say(call.callee));
        text.iter().all(|part| match part {
            Part::Prose(prose) => prose.trim().is_empty(),
            Part::Show(value) => self.gives_nothing(value),
            Part::Choice(options, ..) => options.iter().all(|option| self.is_blank_text(option)),
            Part::Code(_) => !Node::Part(part).contains(&|node| prints(node) || may_say(node)),
            Part::Literal(_) | Part::Article { .. } | Part::Roll { .. } => false,
        })
    }

    fn may_say(&self, id: CallableId) -> bool {
        let is_procedure = self.program.callables.get(id).is_some_and(Callable::is_procedure);
        is_procedure && !self.pure.contains(&id) && !self.silent.contains(&id)
    }

    fn gives_nothing(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Call(call) => self.silent.contains(&call.callee),
            kind => matches!(kind, ExprKind::ShuffleDeck(_)),
        }
    }
}

/// Whether it can put words before the GM, counting the summary of effects.
fn prints(node: Node) -> bool {
    use StatementKind as K;
    matches!(node.statement(), Some(K::Show(_) | K::Apply(_) | K::Order(Keyword::Refuse | Keyword::Pass, _)))
}
