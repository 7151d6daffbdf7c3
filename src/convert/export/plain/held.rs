//! Tells, above a table, what its rows mean by a name that is rolled elsewhere. Those tables are then carried too.

use super::words::{LONGEST_REPEAT, Wording};
use crate::convert::export::table::in_words;
use crate::program::definition::{Callable, Holds};
use crate::program::tree::Expr;
use crate::program::{Item, VariableId};

impl Wording<'_> {
    pub fn variable(&mut self, id: VariableId) {
        const MOST_EXPLAINED: usize = 100;
        self.named(Item::Variable(id));
        let Some(setting) = self.program.variables.get(id).map(|variable| &variable.0) else { return };
        let Some(start) = setting.start.as_ref().filter(|_| self.explained.len() < MOST_EXPLAINED) else { return };
        let when = match setting.holds {
            Holds::Table => ", rolled at each mention",
            _ if setting.is_same => ", and stays the same throughout one result",
            _ => return,
        };
        if self.explained.insert(id) {
            self.explain_name(&setting.about.name, &start.code, when);
        }
    }

    pub fn explain_parameters(&mut self, callable: &Callable) {
        for (parameter, default) in callable.signature.parameters.iter().zip(&callable.defaults) {
            if let (Holds::Table, Some(default)) = (parameter.holds, default) {
                self.explain_name(&parameter.name, default, ", unless another table is named");
            }
        }
    }

    fn explain_name(&mut self, name: &str, value: &Expr, when: &str) {
        if value.span.range().len() <= LONGEST_REPEAT {
            // This is no part of the row, so it takes none of the row's room.
            let room = self.expansions;
            let words = self.aside(|wording| wording.expand(Vec::new(), |wording| wording.shown(value)));
            self.expansions = room;
            self.help.insert(format!("“{}” is {}{when}.", name.replace('_', " "), in_words(&words)));
        }
    }
}
