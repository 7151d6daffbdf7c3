//! Resolves assignments, and the places that they change.

use super::notes::Naming;
use super::{Resolver, Within};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::name::fold;
use crate::number::Arithmetic;
use crate::program::definition::Holds;
use crate::program::tree::{AMOUNT, Access, ExprKind, Given, Place, Root, StatementKind, Trait};
use crate::program::{Item, Space, VariableId};
use crate::syntax::ast::{Name, Node, NodeKind};

impl Resolver<'_> {
    pub(super) fn assignment(
        &mut self,
        place: &Node,
        operator: Option<Arithmetic>,
        value: &Node,
    ) -> Fallible<StatementKind> {
        if let (NodeKind::Name(name), None) = (&place.kind, operator)
            && let Some(id) = self.new_variable(name)?
        {
            return Ok(self.first_assignment(id, value));
        }
        let place = self.place(place);
        let holds = place.as_ref().map_or(Holds::Value, |(_, holds)| *holds);
        let value = self.value_for(holds, value);
        Ok(StatementKind::Assign(place?.0, operator, value))
    }

    /// The statement that makes a variable at the prompt.
    pub(super) fn first_assignment(&mut self, id: VariableId, value: &Node) -> StatementKind {
        let value = self.expression(value);
        self.made.insert(id);
        StatementKind::Assign(whole(Root::Variable(id)), None, value)
    }

    /// The variable that `name = ...` makes, if this is the prompt and there is none yet.
    fn new_variable(&self, name: &Name) -> Fallible<Option<VariableId>> {
        let folded = fold(&name.text);
        if self.within != Within::Prompt || self.local(&folded).is_some() || Given::named(&folded).is_some() {
            return Ok(None);
        }
        let exists = matches!(self.value_named(name)?, Some(Item::Variable(_)));
        Ok(self.scope.prompt_variable(&folded).filter(|_| !exists))
    }

    /// Whether `owner.name` could be a column of a result that is kept somewhere.
    fn may_be_column(&self, owner: &Node, name: &Name) -> bool {
        let is_trait = matches!(self.scope.find(Space::Trait, name), Ok(Some(_)));
        // A result kept in a campaign may be from a table that has not been loaded yet.
        (self.program.columns.contains(&fold(&name.text)) || (self.scope.is_prompt() && !is_trait))
            && self.is_kept(owner)
    }

    fn is_kept(&self, node: &Node) -> bool {
        match &node.kind {
            NodeKind::Index(list, _) => self.is_kept(list),
            NodeKind::Field(owner, name) => {
                matches!(self.scope.find(Space::Trait, name), Ok(Some(Item::Stat(_))))
                    || self.may_be_column(owner, name)
            }
            NodeKind::Name(name) => self.local(&fold(&name.text)).is_some() || self.is_variable(name),
            _ => false,
        }
    }

    fn note_root_read(&self, node: &Node) {
        match &node.kind {
            NodeKind::Index(owner, _) | NodeKind::Field(owner, _) => self.note_root_read(owner),
            NodeKind::Name(name) => self.local(&fold(&name.text)).into_iter().for_each(|local| self.note_read(local)),
            _ => {}
        }
    }

    /// The place, and what it holds.
    fn place(&mut self, node: &Node) -> Fallible<(Place, Holds)> {
        let variable =
            |id| (Root::Variable(id), self.program.variables.get(id).map_or(Holds::Value, |variable| variable.0.holds));
        let cannot = |what: String| Diagnostic::new(format!("{what} cannot be changed.")).at(node.span);
        let (root, holds) = match &node.kind {
            NodeKind::Index(list, position) => {
                let (mut place, _) = self.place(list)?;
                place.path.push(Access::Position(self.expression(position)));
                return Ok((place, Holds::Value));
            }
            NodeKind::Field(owner, name) if let Some(Item::Variable(id)) = self.in_file(owner, name)? => variable(id),
            NodeKind::Field(owner, name) if self.may_be_column(owner, name) => {
                let ((mut place, _), field) = (self.place(owner)?, self.field(name)?);
                self.note_field(name, &field, false);
                // Changing part of a local counts as using it.
                self.note_root_read(owner);
                let holds =
                    if let Some(Trait::Stat(stat)) = field.of_creature { self.stat_holds(stat) } else { Holds::Value };
                place.path.push(Access::Field(field));
                return Ok((place, holds));
            }
            NodeKind::Field(who, name) => {
                let (who, is_column) = (self.expression(who), self.program.columns.contains(&fold(&name.text)));
                let stat = self.stat(name).map_err(|mistake| match is_column {
                    true => Diagnostic::new("Only a result that is kept can have a column changed.")
                        .at(node.span)
                        .help(format!("Keep it first: `let kept = ...`, and then `kept.{} = ...`.", name.text)),
                    false => mistake,
                })?;
                (Root::Stat(who, stat), self.stat_holds(stat))
            }
            NodeKind::Call { .. } if let ExprKind::Base(who, stat) = self.expression(node).kind => {
                (Root::Base(*who, stat), self.stat_holds(stat))
            }
            NodeKind::Name(name) => match (self.local(&fold(&name.text)), Given::named(&fold(&name.text))) {
                (Some(local), _) if local.slot == AMOUNT && self.within == Within::Handler => {
                    (Root::Amount, Holds::Value)
                }
                (Some(local), _) => (Root::Local(local.slot), local.holds),
                (_, Some(given)) if let Some((what, help)) = unchangeable(given) => {
                    return Err(cannot(what.to_owned()).help(help));
                }
                (_, Some(given)) => {
                    // Under `by:` the change ends with the frame, and a table with no locals would be given none.
                    self.new_slot();
                    (Root::Given(given), Holds::Value)
                }
                _ => match self.value_named(name)? {
                    Some(item @ Item::Variable(id)) => {
                        self.note(item, None, name, Naming::Free);
                        variable(id)
                    }
                    Some(item) => {
                        let help = format!("To make a local of that name, write `let {} = ...`.", name.text);
                        return Err(cannot(format!("`{}` is a {}, and", name.text, self.program.noun(item))).help(help));
                    }
                    None => return Err(self.unknown_value(name)),
                },
            },
            _ => return Err(cannot("This is not a name, so it".to_owned()).help("To compare two things, write `==`.")),
        };
        Ok((whole(root), holds))
    }
}

/// Its name and what to do instead, if it cannot be assigned to.
fn unchangeable(given: Given) -> Option<(&'static str, &'static str)> {
    Some(match given {
        Given::Now => ("`now`", "Move time on with `pass`, as in `pass 3 rounds`."),
        Given::Creatures => ("`creatures`", "`creature(\"Name\")` adds one, and `dismiss(who)` takes one away."),
        Given::Times => ("`times`", "Pass it to a roll, as in `[reroll(times: 2)]`, or choose another name."),
        _ => return None,
    })
}

pub fn whole(root: Root) -> Place {
    Place { root, path: Vec::new() }
}
