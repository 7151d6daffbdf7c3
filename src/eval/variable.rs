//! Variables, `same` values, and the starting values of those and of stats.

use super::record::Event;
use super::{Frame, Machine};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::program::definition::{About, Setting};
use crate::program::tree::ExprKind;
use crate::program::{Variable, VariableId};
use crate::world::{CreatureId, Value};

/// A `same` that has been worked out or assigned.
#[derive(Clone)]
pub struct Same {
    pub id: VariableId,
    pub value: Value,
    /// Where in the tree of rolls it was worked out.
    step: Option<usize>,
}

impl<'a> Machine<'a> {
    pub(super) fn variable(&mut self, id: VariableId) -> Fallible<Value> {
        let declared = self.program.variables.get(id);
        if let Some(Variable(setting @ Setting { is_same: true, .. })) = declared {
            return self.same(id, setting);
        }
        if let Some(value) = self.world.variables.get(&id) {
            return Ok(value.clone());
        }
        let Some(variable) = declared else {
            let name = self.program.variables.identity(id).map_or("", |identity| &identity.name);
            return Err(Diagnostic::new(format!("`{name}` has not been given a value yet."))
                .help(format!("Set it first: `{name} = ...`.")));
        };
        let value = self.starting_value(&variable.0, None)?;
        // A written value is not kept, so that editing it in the file still takes effect.
        if !variable.0.start.as_ref().is_some_and(|start| start.code.is_written()) {
            self.world.to_mut().variables.insert(id, value.clone());
        }
        Ok(value)
    }

    /// The value after the `=` of a `var`, or of a `stat` for the creature `owner`.
    pub fn starting_value(&mut self, setting: &'a Setting, owner: Option<CreatureId>) -> Fallible<Value> {
        self.start_in(None, setting, owner)
    }

    fn start_in(&mut self, step: Option<usize>, setting: &'a Setting, owner: Option<CreatureId>) -> Fallible<Value> {
        let start = setting.start.as_ref().ok_or_else(super::missing_declaration)?;
        match &start.code.kind {
            ExprKind::Number(number) => return Ok(Value::Number(*number)),
            ExprKind::Literal(text) => return Ok(Value::text(text.clone())),
            ExprKind::Unrolled(dice) if dice.is_whole => return self.unrolled_value(dice),
            _ => {}
        }
        let frame = Frame {
            base: self.push_frame(start.slots)?,
            actor: owner,
            in_text: self.frame.in_text,
            bearing: self.frame.bearing,
            ..Frame::TOP
        };
        let About { name, span, .. } = &setting.about;
        self.at_own_place(step, (name, span.file, owner), |machine| {
            machine.within(&setting.about, frame, |machine| machine.eval(&start.code))
        })
    }

    fn same(&mut self, id: VariableId, setting: &'a Setting) -> Fallible<Value> {
        self.spend(self.sames.len() / 16)?;
        let Same { value, step, .. } = match self.sames.iter().find(|same| same.id == id) {
            Some(same) => same.clone(),
            None => {
                let step = self.trace(|_| Event::Procedure { name: setting.about.name.clone() })?;
                let same = Same { id, value: self.start_in(step, setting, None)?, step };
                // Working it out may have assigned to it.
                self.sames.retain(|same| same.id != id);
                self.sames.push(same.clone());
                same
            }
        };
        if let Some(step) = step.and_then(|step| self.record.steps.get_mut(step))
            && step.readers.last() != Some(&self.record.scope.step)
        {
            step.readers.push(self.record.scope.step);
        }
        Ok(value)
    }

    pub(super) fn set_variable(&mut self, id: VariableId, value: Value) {
        if !self.program.variables.get(id).is_some_and(|variable| variable.0.is_same) {
            return drop(self.world.to_mut().variables.insert(id, value));
        }
        match self.sames.iter_mut().find(|same| same.id == id) {
            Some(same) => same.value = value,
            None => self.sames.push(Same { id, value, step: None }),
        }
    }
}
