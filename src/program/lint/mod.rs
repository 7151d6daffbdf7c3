//! Finds what loads, but is probably not as its author meant. Where it cannot be sure, it says nothing.

mod afresh;
mod amounts;
mod arguments;
mod endless;
mod idle;
mod reach;

use super::walk::Node;
use super::{Item, Module, Program};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;
use reach::Reach;

impl Program {
    /// The warnings for the user's own files.
    pub fn lint(&self) -> Vec<Diagnostic> {
        let own = || self.user_modules().map(|module| &**module);
        limits::with_stack(|| {
            let reach = Reach::of(self);
            let mut warnings = endless::cycles(self, &reach, own().flat_map(Module::callables));
            let silent = idle::Procedures::of(self);
            let mut applications = amounts::Applications::default();
            for module in own() {
                warnings.extend(module.callables().filter_map(|id| reach.unreached_rows(id)));
                warnings.extend(module.callables().flat_map(|id| silent.blank_rows(id)));
                if self.may_have_locals(module) {
                    let notes = self.notes(module);
                    warnings.extend(notes.locals.iter().filter_map(idle::unused));
                    warnings.extend(afresh::mentions(self, &notes.calls_past_locals));
                }
                for declaration in self.code_of(module) {
                    declaration.walk(&mut |node| {
                        warnings.extend(silent.thrown_away(node));
                        applications.note(node);
                        arguments::check(node, &reach, &mut warnings);
                    });
                }
            }
            warnings.extend(applications.never_adding_up(self));
            warnings
        })
    }

    /// Taking notes reads a file again, which a big file of nothing but tables can be spared.
    fn may_have_locals(&self, module: &Module) -> bool {
        let has_none = |node| matches!(node, Node::Callable(callable) if callable.slots == 0);
        !module.tests.is_empty() || !self.code_of(module).all(has_none)
    }

    /// All of a file's code but its tests, which may do odd things on purpose.
    fn code_of<'a>(&'a self, module: &'a Module) -> impl Iterator<Item = Node<'a>> {
        module.items.values().filter_map(|&item| {
            let setting = match item {
                Item::Callable(id) => return self.callables.get(id).map(Node::Callable),
                Item::Effect(id) => return self.effects.get(id).map(Node::Effect),
                Item::Variable(id) => &self.variables.get(id)?.0,
                Item::Stat(id) => self.stats.get(id)?.in_file(module.id())?,
            };
            setting.start.as_ref().map(|start| Node::Expr(&start.code))
        })
    }
}

fn warning(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::warning(message).at(span)
}
