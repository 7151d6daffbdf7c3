//! How every creature stands, in words. Looking changes nothing, and rolls nothing.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::Game;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::eval::{Machine, NoLuck, Setup};
use crate::limits::Budget;
use crate::name::{self, fold};
use crate::program::{Called, Company, EffectId, Item, PROMPT_KEY, Set, Space, StatId, VariableId};
use crate::wording::cropped;
use crate::world::{Active, CreatureId, Value};

// The names by which the rules say what to show.
/// The stats to list for everybody, changed or not.
const ALWAYS_SHOWN: &str = "status_stats";
/// The stats which rules keep for their own use.
const BOOKKEEPING: &str = "bookkeeping_stats";
/// The creatures that come first, those of them that are marked, and the number over them.
const ORDER: &str = "turn_order";
const MARKED: &str = "whose_turn";
const ROUND: &str = "combat_round";
/// A stat: words to go before a creature's effects.
const NOTE: &str = "status_note";

#[derive(Default, Serialize)]
pub struct Status {
    /// Unless the creatures are told of in full.
    pub screen: Option<Screen>,
    pub creatures: Vec<Standing>,
    /// The effects of the whole campaign, on a screen.
    pub world: Vec<EffectLine>,
    /// Those made at the prompt, each with its value.
    pub variables: Vec<(String, String)>,
    /// Those in play, each with how many rows are left, and of how many.
    pub decks: Vec<(Arc<str>, usize, usize)>,
    /// Unless no time has passed.
    pub clock: Option<String>,
}

/// What heads a row for each creature.
#[derive(Serialize)]
pub struct Screen {
    /// In a fight.
    pub round: Option<String>,
    /// The stats that every row has.
    pub columns: Vec<Arc<str>>,
}

/// How one creature stands.
#[derive(Default, Serialize)]
pub struct Standing {
    pub name: Arc<str>,
    /// `self` and `target`, or `stand-in`.
    pub roles: Vec<&'static str>,
    pub has_turn: bool,
    /// What the rules have to say of it on a screen, such as `down`.
    pub note: Option<String>,
    pub stats: Vec<StatLine>,
    pub effects: Vec<EffectLine>,
    /// How many effects are left out because their files are not loaded, so that they could be hidden ones.
    pub undeclared: usize,
}

#[derive(Serialize)]
pub struct StatLine {
    pub name: Arc<str>,
    /// `?` if it has yet to be rolled.
    pub value: String,
    /// Its base, if effects have changed it.
    pub base: Option<String>,
    /// Whether it is one that effects drain, so that its base is a maximum.
    pub is_drained: bool,
}

#[derive(Default, Serialize)]
pub struct EffectLine {
    pub words: String,
    pub time_left: Option<String>,
    /// Such as `drops to 1 in 2 days`, if some of it ends before the rest.
    pub next_change: Option<String>,
    pub is_hidden: bool,
    /// Whether its file is not loaded, so that it does nothing.
    pub is_idle: bool,
}

impl fmt::Display for StatLine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.name, self.value)?;
        self.base.iter().try_for_each(|base| write!(out, " (base {base})"))
    }
}

/// Such as `hp 5 (base 8) · 3 damage, prone`.
impl fmt::Display for Standing {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.stats.iter().try_for_each(|stat| write!(out, "{stat} · "))?;
        let effects: Vec<&str> = self.effects.iter().map(|effect| effect.words.as_str()).collect();
        if effects.is_empty() { out.write_str("no effects") } else { out.write_str(&effects.join(", ")) }
    }
}

/// How much is told. Each includes the one before. Lists are long, and may be private, as a hand of cards is.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Detail {
    Everyday,
    Lists,
    Secrets,
}

/// A game with the files loaded that say which stats to tell of.
pub(super) struct Onlooker {
    game: Game,
    pub always_shown: Vec<StatId>,
    bookkeeping: Vec<StatId>,
    drained: Vec<StatId>,
}

impl Game {
    /// A screen of everybody, or with `all` their secrets too, or those that `wanted` names.
    pub(in crate::session) fn status(&self, wanted: &str) -> Fallible<Status> {
        let (program, world, folded, mut onlooker) = (&self.program, &self.world, fold(wanted), self.onlooker());
        let variable = program.variables.find(&PROMPT_KEY.into(), &folded).and_then(|id| world.variables.get(&id));
        if !wanted.is_empty() && (folded != "all" || variable.is_some()) {
            let creatures =
                onlooker.named(wanted, variable)?.into_iter().map(|id| onlooker.creature(id, Detail::Lists));
            return Ok(Status { creatures: creatures.collect(), ..Status::default() });
        }
        let told =
            world.present().filter(|(id, it)| !id.is_stand_in() || !it.effects.is_empty() || !it.stats.is_empty());
        let told = told.map(|(id, _)| id);
        let status = match wanted {
            "" => onlooker.screen(told),
            _ => Status {
                creatures: told.map(|id| onlooker.creature(id, Detail::Secrets)).collect(),
                ..Status::default()
            },
        };
        let variable = |(id, value): (VariableId, &Value)| {
            let identity = program.variables.identity(id).filter(|identity| *identity.owner == *PROMPT_KEY)?;
            (!matches!(value, Value::Creature(_))).then(|| (identity.name.clone(), self.glimpse(value)))
        };
        let mut variables: Vec<_> = world.variables.iter().filter_map(variable).collect();
        variables.sort();
        let decks = world.decks.keys().filter_map(|&id| {
            let (name, size) = (&program.callables.get(id)?.about.name, program.table(id)?.rows.len());
            Some((name.clone(), world.remaining(id, size), size))
        });
        Ok(Status { variables, decks: decks.collect(), clock: (world.now > 0).then(|| self.clock()), ..status })
    }

    pub(in crate::session) fn clock(&self) -> String {
        self.world.clock().in_words(self.world.round_seconds)
    }

    /// Enough of a value to know it by. Typing its name shows all of it.
    fn glimpse(&self, value: &Value) -> String {
        const LONGEST: usize = 120;
        cropped(&value.to_text(&self.world), LONGEST, |_| 1).replace('\n', " ")
    }

    pub(super) fn onlooker(&self) -> Onlooker {
        let mut game = self.clone();
        let (always_shown, bookkeeping) = (game.stats_named_by(ALWAYS_SHOWN), game.stats_named_by(BOOKKEEPING));
        let drained = game.program.effects.declared().flat_map(|effect| effect.drains.iter().copied()).collect();
        Onlooker { game, always_shown, bookkeeping, drained }
    }

    /// The items of a variable's list, or else its one value.
    fn held_by(&mut self, variable: &str) -> Vec<Value> {
        let Ok(Some(Item::Variable(id))) = self.program.look_up(Space::Value, variable, |_| true) else {
            return Vec::new();
        };
        self.world
            .variables
            .get(&id)
            .cloned()
            .or_else(|| self.start_of(id))
            .iter()
            .flat_map(Value::one_or_many)
            .cloned()
            .collect()
    }

    fn stats_named_by(&mut self, variable: &str) -> Vec<StatId> {
        // No creature has a stat that nothing loaded declares, so the library is not searched for these.
        let names = self.held_by(variable);
        let stats = names.iter().filter_map(|name| self.program.find_stat(&fold(&name.to_text(&self.world))));
        stats.collect::<Set<_>>().into_iter().collect()
    }

    pub(super) fn start_of(&self, id: VariableId) -> Option<Value> {
        let setting = &self.program.variables.get(id)?.0;
        self.peek(|machine| machine.starting_value(setting, None))
    }

    /// The answer to a question that changes nothing. `None` if it needs luck, or cannot be worked out.
    fn peek<'a, T>(&'a self, question: impl FnOnce(&mut Machine<'a>) -> Fallible<T>) -> Option<T> {
        // Neither has any size, so leaking them costs nothing.
        let (chance, answers) = (Box::leak(Box::new(NoLuck)), Box::leak(Box::new(NoLuck)));
        let setup = Setup { chance, answers, budget: Budget::new(None), traces: false };
        question(&mut Machine::new(&self.program, &self.world, setup)).ok()
    }
}

fn creatures_in(values: &[Value]) -> Set<CreatureId> {
    values.iter().filter_map(Value::creature).collect()
}

impl Onlooker {
    /// Those that a name stands for, as it would in a command. `variable` is what the prompt holds under that name.
    fn named(&mut self, name: &str, variable: Option<&Value>) -> Fallible<Vec<CreatureId>> {
        let (folded, world) = (fold(name), self.game.world.clone());
        let held = creatures_in(&match variable {
            _ if folded == "self" => vec![Value::Creature(world.actor)],
            _ if folded == "target" => vec![Value::Creature(world.target)],
            Some(value) => value.one_or_many().to_vec(),
            None => self.game.held_by(&folded),
        });
        let named = world.present().filter(|(id, it)| held.contains(id) || fold(&it.name) == folded);
        let named: Vec<CreatureId> = named.map(|(id, _)| id).collect();
        match world.called(name) {
            _ if !named.is_empty() => Ok(named),
            Called::One { number, .. } => Ok(vec![CreatureId(number)]),
            Called::All(numbers) => Ok(numbers.into_iter().map(CreatureId).collect()),
            Called::Doubtful(question) => Err(question),
            Called::Nobody => Err(Diagnostic::new(format!("No creature is called `{name}`."))
                .maybe_help(name::did_you_mean(name, world.names()))),
        }
    }

    fn screen(&mut self, told: impl Iterator<Item = CreatureId>) -> Status {
        let [order, marked] = [ORDER, MARKED].map(|name| creatures_in(&self.game.held_by(name)));
        let round = self.game.held_by(ROUND).pop().map(|round| self.game.glimpse(&round)).filter(|round| round != "0");
        let (world, mut rows): (Vec<_>, Vec<_>) = told.partition(|id| self.game.world.creature(*id).is_world());
        rows.sort_by_key(|id| order.get_index_of(id).unwrap_or(usize::MAX));
        let columns = self.always_shown.iter().filter_map(|stat| self.game.program.about(Item::Stat(*stat)));
        Status {
            screen: Some(Screen { round, columns: columns.map(|about| about.name.clone()).collect() }),
            creatures: rows.iter().map(|id| Standing { has_turn: marked.contains(id), ..self.row(*id) }).collect(),
            world: world.into_iter().flat_map(|id| self.standing(id, &[], Detail::Everyday).effects).collect(),
            ..Status::default()
        }
    }

    /// Without the lasting effects that only drain a column, since the column tells of them.
    fn row(&self, who: CreatureId) -> Standing {
        let (game, program) = (&self.game, &self.game.program);
        let is_told = |id: EffectId, active: &Active| {
            let effect = program.effects.get(id);
            let drained = effect.filter(|it| it.modifiers.len() == it.drains.len() && it.handlers().next().is_none());
            let is_in_column = drained.is_some_and(|it| it.drains.iter().any(|stat| self.always_shown.contains(stat)));
            !is_in_column || active.is_timed()
        };
        let note = program.find_stat(NOTE).and_then(|stat| game.peek(|machine| machine.stat(who, stat)));
        let note = note.map(|note| game.glimpse(&note)).filter(|note| !note.is_empty());
        Standing {
            note,
            roles: self.roles(who),
            ..self.with_effects(who, &self.always_shown, Detail::Everyday, is_told)
        }
    }

    fn roles(&self, who: CreatureId) -> Vec<&'static str> {
        let world = &self.game.world;
        let roles = [(world.actor, "self"), (world.target, "target")].into_iter().filter(|(id, _)| *id == who);
        if who.is_stand_in() { vec!["stand-in"] } else { roles.map(|(_, role)| role).collect() }
    }

    /// With every stat that it has been given, whatever the value, and any that its effects change.
    fn creature(&self, who: CreatureId, detail: Detail) -> Standing {
        let (program, world) = (&self.game.program, &self.game.world);
        let creature = world.creature(who);
        let effects = creature.effects.keys().filter_map(|id| program.effects.get(*id));
        let modified = effects.flat_map(|effect| &effect.modifiers).map(|(stat, _)| *stat);
        let is_moved = |stat: &StatId| {
            let total = self.game.peek(|machine| machine.stat(who, *stat));
            total.is_none() || total != self.game.peek(|machine| machine.base_stat(who, *stat))
        };
        let mut stats: Vec<StatId> = creature.stats.keys().copied().chain(modified.filter(is_moved)).collect();
        stats.sort_by_key(|stat| program.stats.identity(*stat).map(|identity| &identity.name));
        let always_shown = self.always_shown.iter().filter(|_| !creature.is_world());
        let stats: Vec<StatId> = always_shown.copied().chain(stats).collect();
        Standing { roles: self.roles(who), ..self.with_effects(who, &stats, detail, |_, _| true) }
    }

    /// With the columns that are drained, and then `others`.
    pub fn standing(&self, who: CreatureId, others: &[StatId], detail: Detail) -> Standing {
        let is_wanted = |stat: &&StatId| self.drained.contains(stat) && !self.game.world.creature(who).is_world();
        let stats: Vec<StatId> = self.always_shown.iter().filter(is_wanted).chain(others).copied().collect();
        self.with_effects(who, &stats, detail, |_, _| true)
    }

    fn with_effects(
        &self,
        who: CreatureId,
        stats: &[StatId],
        detail: Detail,
        is_told: impl Fn(EffectId, &Active) -> bool,
    ) -> Standing {
        let creature = self.game.world.creature(who);
        let wanted: Set<StatId> = stats.iter().copied().collect();
        let stats = wanted.into_iter().filter_map(|stat| self.stat(who, stat, detail)).collect();
        let effects = creature.effects.iter().filter(|(id, active)| is_told(**id, active));
        let (effects, left_out): (Vec<_>, Vec<_>) = effects
            .map(|(id, active)| self.effect(who, *id, active))
            .partition(|effect| detail == Detail::Secrets || !(effect.is_hidden || effect.is_idle));
        let undeclared = left_out.iter().filter(|effect| effect.is_idle).count();
        Standing { name: creature.name.clone(), stats, effects, undeclared, ..Standing::default() }
    }

    /// `None` if it is not told in so little `detail`.
    pub fn stat(&self, who: CreatureId, stat: StatId, detail: Detail) -> Option<StatLine> {
        let (game, name) = (&self.game, self.game.program.about(Item::Stat(stat))?.name.clone());
        let total = game.peek(|machine| machine.stat(who, stat));
        let needed = match &total {
            _ if self.always_shown.contains(&stat) => Detail::Everyday,
            _ if self.bookkeeping.contains(&stat) => Detail::Secrets,
            Some(Value::Text(text)) if text.is_empty() => Detail::Secrets,
            Some(Value::List(_)) => Detail::Lists,
            _ => Detail::Everyday,
        };
        let base = game.peek(|machine| machine.base_stat(who, stat)).filter(|base| total.as_ref() != Some(base));
        let value = total.map_or_else(|| "?".to_owned(), |total| game.glimpse(&total));
        let (base, is_drained) = (base.map(|base| game.glimpse(&base)), self.drained.contains(&stat));
        (detail >= needed).then_some(StatLine { name, value, base, is_drained })
    }

    fn effect(&self, who: CreatureId, id: EffectId, active: &Active) -> EffectLine {
        let (program, world) = (&self.game.program, &self.game.world);
        let words = self.game.peek(|machine| {
            let amount = active.has_amount().then(|| machine.amount(who, id)).transpose()?;
            machine.effect_in_words(who, id, amount, None)
        });
        let name = || program.effects.identity(id).map(|identity| identity.name.replace('_', " "));
        let next_change = program.effects.get(id).and_then(|effect| {
            let (wait, amount) = active.next_change(effect.stacking, world.now, world.round_seconds)?;
            let rises = amount.minus(active.amount(effect.stacking).ok()?).ok()?.is_positive();
            let verb = if rises { "rises" } else { "drops" };
            Some(format!("{verb} to {amount} in {}", wait.in_words(world.round_seconds)))
        });
        EffectLine {
            next_change,
            words: words.or_else(name).unwrap_or_default(),
            time_left: active.time_left(world.now, world.round_seconds).map(|left| left.in_words(world.round_seconds)),
            is_hidden: program.effects.get(id).is_some_and(|effect| effect.about.is_hidden),
            is_idle: program.effects.get(id).is_none(),
        }
    }
}
