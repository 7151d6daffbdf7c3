//! All that a question can lead to, what that reads, and so which of it can affect the answer.

use super::Inputs;
use crate::number::{Arithmetic, Number};
use crate::program::builtin::{Builtin, Purity};
use crate::program::definition::{CallableKind, Effect, Setting};
use crate::program::tree::{Expr, ExprKind, Field, Given, Root, StatementKind, Tested, Trait};
use crate::program::walk::Node;
use crate::program::{CallableId, EffectId, Item, Map, Program, Set, StatId};
use crate::world::World;

pub struct Reach<'a> {
    program: &'a Program,
    world: &'a World,
    /// Each table and procedure, with those that call it.
    pub callers: Map<CallableId, Vec<CallableId>>,
    /// Those whose running can affect the answer, besides by their value.
    pub acting: Set<CallableId>,
    /// Those that are applied, or are on somebody already.
    effects: Set<EffectId>,
    /// The name of every field that is read, or `None` if any might be.
    pub fields: Option<Set<String>>,
    /// The stats, effects and variables that are read.
    read: Set<Item>,
    /// Whether any change at all to a creature might set off a `when`.
    is_watched: bool,
    /// Whether an effect's `says` or `modifies` may act, so that reading a stat or wording an effect may.
    has_active_effects: bool,
    has_answers: bool,
    pub holds_tables: bool,
}

impl<'a> Reach<'a> {
    pub fn of(inputs: &Inputs<'a>) -> Reach<'a> {
        let program = inputs.program;
        let present = inputs.world.creatures.iter().flat_map(|creature| creature.effects.keys());
        let mut reach = Reach {
            program,
            world: inputs.world,
            has_active_effects: false,
            holds_tables: false,
            callers: Map::default(),
            acting: Set::default(),
            effects: present.copied().collect(),
            fields: Some(Set::default()),
            read: Set::default(),
            is_watched: false,
            has_answers: !inputs.answers.is_empty(),
        };
        let variables = program.variables.declared().map(|variable| &variable.0);
        let stats = program.stats.declared().flat_map(|stat| &stat.declarations).map(|setting| &**setting);
        let starts = variables.chain(stats).filter_map(|setting| Some(Node::Expr(&setting.start.as_ref()?.code)));
        let typed = inputs.before.into_iter().chain([inputs.measured]).flat_map(|command| &command.code);
        typed.map(Node::Statement).chain(starts).for_each(|root| reach.include(Some(root), None));
        reach.spread();
        let is_watched =
            reach.effects().flat_map(|effect| &effect.watchers).any(|(condition, _)| !is_steady(condition));
        reach.is_watched = is_watched;
        let may_act = |node: Node| node.call().is_some() || reach.acts(node);
        let is_active = |effect: &Effect| {
            let modifiers = effect.modifiers.iter().map(|(_, by)| Node::Expr(by));
            modifiers.chain(effect.says.iter().flatten().map(Node::Part)).any(|code| code.contains(&may_act))
        };
        let has_active_effects = reach.effects().any(is_active);
        reach.has_active_effects = has_active_effects;
        reach.find_acting();
        reach
    }

    pub fn effects(&self) -> impl Iterator<Item = &'a Effect> {
        self.effects.iter().filter_map(|&id| self.program.effects.get(id))
    }

    /// Takes in the code of everything that has been met, until nothing new is.
    fn spread(&mut self) {
        let (mut callables, mut effects) = (0, 0);
        loop {
            if let Some((&id, _)) = self.callers.get_index(callables) {
                callables += 1;
                self.include(self.program.callables.get(id).map(Node::Callable), Some(id));
            } else if let Some(&id) = self.effects.get_index(effects) {
                effects += 1;
                self.include(self.program.effects.get(id).map(Node::Effect), None);
            } else {
                return;
            }
        }
    }

    fn include(&mut self, code: Option<Node>, caller: Option<CallableId>) {
        let Some(code) = code else { return };
        code.walk(&mut |node| match (node.statement(), node.expr()) {
            (Some(StatementKind::Apply(apply)), _) => self.effects.extend([apply.dose.effect]),
            // The variable that leads to a creature is read, though it is not changed.
            (Some(StatementKind::Assign(place, ..)), _) if place.stats().next().is_some() => {
                self.read.extend(if let Root::Variable(id) = place.root { Some(Item::Variable(id)) } else { None });
            }
            (_, Some(kind)) => self.include_expression(kind, caller),
            _ => {}
        });
    }

    fn include_expression(&mut self, kind: &ExprKind, caller: Option<CallableId>) {
        match kind {
            ExprKind::Call(call) | ExprKind::Rows(call) => self.callers.entry(call.callee).or_default().extend(caller),
            ExprKind::Table(_) => self.holds_tables = true,
            ExprKind::Field(_, field) => self.read_field(field),
            ExprKind::Filter(_, filter) => {
                for (_, tested) in &filter.bound {
                    if let Tested::Field(field) = tested {
                        self.read_field(field);
                    }
                }
            }
            ExprKind::Variable(id) => self.read.extend([Item::Variable(*id)]),
            ExprKind::Base(_, stat) => self.read.extend([Item::Stat(*stat)]),
            ExprKind::TimeLeft(_, effect) => self.read.extend([Item::Effect(*effect)]),
            // It names its field in text.
            ExprKind::Builtin(builtin, arguments) if builtin.is("sort") && arguments.len() > 1 => self.fields = None,
            _ => {}
        }
    }

    fn read_field(&mut self, field: &Field) {
        self.fields.iter_mut().for_each(|fields| fields.extend([field.name.clone()]));
        self.read.extend(field.of_creature.map(|what| match what {
            Trait::Stat(stat) => Item::Stat(stat),
            Trait::Effect(effect) => Item::Effect(effect),
        }));
    }

    fn find_acting(&mut self) {
        let acts = |&id: &CallableId| {
            self.program.callables.get(id).is_none_or(|callable| {
                callable.signature.kind == CallableKind::Deck
                    || Node::Callable(callable).contains(&|node| self.acts(node))
            })
        };
        let mut found: Vec<CallableId> = self.callers.keys().copied().filter(acts).collect();
        while let Some(id) = found.pop() {
            if self.acting.insert(id) {
                found.extend(self.callers.get(&id).into_iter().flatten());
            }
        }
    }

    /// Whether this very node, leaving aside its children and its locals, can affect the answer.
    pub fn acts(&self, node: Node) -> bool {
        use {ExprKind as E, StatementKind as S};
        match (node.statement(), node.expr()) {
            (Some(S::Assign(place, ..)), _) => {
                let is_drained = |id| self.effects().any(|effect| effect.drains.contains(&id));
                place.stats().any(|id| self.is_noticed(Item::Stat(id)) || is_drained(id) || self.fixes_stat(id))
                    || match place.root {
                        Root::Variable(id) => self.read.contains(&Item::Variable(id)),
                        Root::Given(_) | Root::Amount => true,
                        Root::Local(_) | Root::Stat(..) | Root::Base(..) => false,
                    }
            }
            (Some(S::Apply(apply)), _) => self.is_felt(apply.dose.effect),
            (Some(S::Remove(doses, _)), _) => doses.iter().any(|dose| self.is_felt(dose.effect)),
            // A question matters only by using up an answer that a later one would have had.
            (_, Some(E::Builtin(Builtin { purity: Purity::Asks, .. }, _))) => self.has_answers,
            (_, Some(E::Variable(id))) => {
                !self.world.variables.contains_key(id)
                    && self.program.variables.get(*id).is_some_and(|variable| depends_on_when(&variable.0))
            }
            (_, Some(E::Field(_, field))) => matches!(field.of_creature, Some(Trait::Stat(id)) if self.fixes_stat(id)),
            (_, Some(E::Base(_, id))) => self.fixes_stat(*id),
            // These fail on some rolls and not on others, and that must be found.
            (_, Some(E::Index(..))) => true,
            (_, Some(E::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder, _, by))) => {
                !matches!(by.kind, E::Number(by) if by != Number::ZERO)
            }
            _ => node.call().map_or_else(|| node.acts(), |call| self.acting.contains(&call.callee)),
        }
    }

    /// Whether reading a stat may fix a value that would have been another, had it first been read later.
    fn fixes_stat(&self, id: StatId) -> bool {
        let declarations = self.program.stats.get(id).into_iter().flat_map(|stat| &stat.declarations);
        self.has_active_effects || declarations.into_iter().any(|setting| depends_on_when(setting))
    }

    fn is_noticed(&self, on_creature: Item) -> bool {
        self.is_watched || self.fields.is_none() || self.read.contains(&on_creature)
    }

    fn is_felt(&self, id: EffectId) -> bool {
        let is_named = |fields: &Set<String>| {
            self.program.effects.identity(id).is_some_and(|effect| fields.contains(&effect.name))
        };
        self.is_noticed(Item::Effect(id))
            || self.has_active_effects
            || self.fields.as_ref().is_some_and(is_named)
            || self.program.effects.get(id).is_none_or(|effect| {
                effect.handlers().next().is_some()
                    || effect.modifiers.iter().any(|&(stat, _)| self.is_noticed(Item::Stat(stat)))
            })
    }
}

/// Whether a starting value turns on more than numbers and dice.
fn depends_on_when(setting: &Setting) -> bool {
    use ExprKind as K;
    let is_outside = |kind: &K| matches!(kind, K::Variable(_) | K::Given(_) | K::Remaining(_) | K::Timed(..));
    let looks_outside = |node: Node| node.acts() || node.call().is_some() || node.expr().is_some_and(is_outside);
    setting.start.as_ref().is_some_and(|start| Node::Expr(&start.code).contains(&looks_outside))
}

/// Whether a condition turns only on its bearer's effects, so that checking it after other changes finds nothing new.
fn is_steady(condition: &Expr) -> bool {
    use ExprKind as K;
    !Node::Expr(condition).contains(&|node| match node.expr() {
        Some(K::Field(_, field)) => !matches!(field.of_creature, Some(Trait::Effect(_))),
        Some(K::Number(_) | K::Local(_) | K::Given(Given::Actor)) => false,
        Some(K::Compare(..) | K::Not(_) | K::And(..) | K::Or(..)) => false,
        _ => true,
    })
}
