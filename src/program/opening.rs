//! What is run when a file is named, and nothing in it is.

use super::definition::Callable;
use super::tree::Call;
use super::walk::Node;
use super::{CallableId, Module, Origin, Program, Set, reachable};

impl Program {
    /// The procedure that the file opens with if that rolls its tables, or else its first table or procedure.
    pub fn opening(&self, module: &Module) -> Option<CallableId> {
        let is_shown = |&id: &CallableId| self.callables.get(id).is_some_and(|callable| !callable.about.is_hidden);
        let tables = || module.callables().filter(|&id| self.is_table(id));
        let table = tables().find(is_shown).or(tables().next());
        // A bundled file of rules has no procedure that stands for the whole of it.
        if module.origin == Origin::Bundled {
            return table;
        }
        let first = module.callables().find(is_shown);
        first.filter(|&first| self.leads(first, table)).or(table).or(first).or(module.callables().next())
    }

    /// Whether it needs no arguments and rolls on a table, and is not just a helper of the first `table`.
    pub(super) fn leads(&self, id: CallableId, table: Option<CallableId>) -> bool {
        let is_ready = |callable: &Callable| callable.is_procedure() && callable.defaults.iter().all(Option::is_some);
        self.callables.get(id).is_some_and(is_ready) && {
            let reached = self.called_from(id, |_| true);
            let helps = |table| !reached.contains(&table) && self.called_from(table, |_| true).contains(&id);
            reached.iter().any(|&id| self.is_table(id)) && !table.is_some_and(helps)
        }
    }

    /// `start`, and all that it leads to by the calls that are `followed`.
    pub(super) fn called_from(&self, start: CallableId, followed: impl Fn(&Call) -> bool) -> Set<CallableId> {
        reachable([start], |id, reached| {
            let Some(code) = self.callables.get(id).map(Node::Callable) else { return };
            code.walk(&mut |node| reached.extend(node.call().filter(|call| followed(call)).map(|call| call.callee)));
        })
    }
}
