//! What is run when a file is named, and nothing in it is.

use super::definition::Callable;
use super::walk::Node;
use super::{CallableId, Map, Module, Origin, Program};

impl Program {
    /// The procedure that the file opens with if that rolls its tables, or else its first table or procedure.
    pub fn opening(&self, module: &Module) -> Option<CallableId> {
        let tables = || module.callables().filter(|&id| self.table(id).is_some());
        let table =
            tables().find(|&id| self.callables.get(id).is_some_and(|table| !table.about.is_hidden)).or(tables().next());
        // A bundled file of rules has no procedure that stands for the whole of it.
        if module.origin == Origin::Bundled {
            return table;
        }
        let first = self.first_shown(module);
        first.filter(|&first| self.leads(first, table)).or(table).or(first).or(module.callables().next())
    }

    /// Whether it needs no arguments and rolls on a table, and is not just a helper of the first `table`.
    pub(super) fn leads(&self, id: CallableId, table: Option<CallableId>) -> bool {
        let is_ready = |callable: &Callable| callable.is_procedure() && callable.defaults.iter().all(Option::is_some);
        self.callables.get(id).is_some_and(is_ready) && {
            let reached = self.reached_from(id);
            let helps = |table| !reached.contains_key(&table) && self.reached_from(table).contains_key(&id);
            reached.keys().any(|&id| self.table(id).is_some()) && !table.is_some_and(helps)
        }
    }

    fn first_shown(&self, module: &Module) -> Option<CallableId> {
        module.callables().find(|&id| self.callables.get(id).is_some_and(|callable| !callable.about.is_hidden))
    }

    fn reached_from(&self, start: CallableId) -> Map<CallableId, ()> {
        let (mut reached, mut done) = (Map::from_iter([(start, ())]), 0);
        while let Some(callable) = reached.get_index(done).and_then(|(&id, ())| self.callables.get(id)) {
            Node::Callable(callable).walk(&mut |node| reached.extend(node.call().map(|call| (call.callee, ()))));
            done += 1;
        }
        reached
    }
}
