//! Rolls on a table that is not known until then: by a computed name, or one that is held as a value.

use super::Machine;
use super::call::Want;
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::name::{did_you_mean, fold};
use crate::program::CallableId;
use crate::program::tree::{Call, Computed, Expr, ExprKind, Part, Role};
use crate::world::Value;

/// A roll with nothing asked of it.
static PLAIN: Call = Call::new(CallableId::NONE);

impl<'a> Machine<'a> {
    /// The roll on the table whose name it comes to.
    pub(super) fn computed_roll(&mut self, Computed { name, rolls }: &'a Computed) -> Fallible<&'a Expr> {
        let parts = if let ExprKind::Text(parts) = &name.kind { &parts[..] } else { &[] };
        let (written, ()) = self.capture(|machine| {
            parts.iter().try_for_each(|part| match part {
                // A result counts as its first cell.
                Part::Show(code) => machine.settled(code).and_then(|value| machine.write_value(value.compared())),
                _ => machine.write_text(std::slice::from_ref(part)),
            })
        })?;
        self.spend(2 + written.len() / 8)?;
        rolls.get(&fold(&written)).ok_or_else(|| {
            let help = "Add that table, or check what the code in its name comes to.";
            let mistake =
                Diagnostic::new(format!("This comes to `{written}`, and there is no such table to roll here."));
            mistake.at(name.span).help(help).maybe_help(did_you_mean(&written, rolls.keys().map(String::as_str)))
        })
    }

    pub(super) fn table_value(&self, id: CallableId) -> Fallible<Value> {
        Ok(Value::Table(id, self.program.table(id).ok_or_else(super::missing_declaration)?.form.clone()))
    }

    pub(super) fn roll_held(&mut self, id: CallableId) -> Fallible<Value> {
        self.check_arguments(id, &PLAIN)?;
        self.for_code(|machine| machine.call_on(id, &PLAIN, Want::Value))
    }

    /// The table that `holder` comes to, which must be able to take `call`.
    pub(super) fn held_table(&mut self, holder: &'a Expr, call: &Call) -> Fallible<CallableId> {
        match self.eval(holder)? {
            Value::Table(id, _) => self.check_arguments(id, call).map(|()| id),
            other => Err(self.wrong_kind("a table", &other).help("To keep a table unrolled, write `table(Name)`."))
                .at(holder.span),
        }
    }

    /// What loading checks of a table that it knows.
    fn check_arguments(&self, id: CallableId, call: &Call) -> Fallible<()> {
        let callee = self.program.callables.get(id).filter(|callee| !callee.is_procedure());
        let callee = callee.ok_or_else(super::missing_declaration)?;
        if call.argument(Role::Parameter(callee.signature.parameters.len())).is_some() {
            let message = format!("This is more values than `{}` takes.", callee.about.name);
            return Err(Diagnostic::new(message).help(callee.how_it_goes()));
        }
        callee.check_none_missing(call)
    }
}
