//! How every creature stands, in words. Looking changes nothing, and rolls nothing.

use std::sync::Arc;

use super::{Conditions, Game};
use crate::diagnostic::Fallible;
use crate::eval::{Machine, NoLuck, Setup};
use crate::limits::Budget;
use crate::name::fold;
use crate::program::{EffectId, Map, StatId};
use crate::world::{Active, CreatureId, Value};

/// The variable that names the stats to list for everybody, changed or not.
const ALWAYS_SHOWN: &str = "status_stats";
/// The variable that names the stats which rules keep for their own use.
const BOOKKEEPING: &str = "bookkeeping_stats";

/// A view of a game, for asking how creatures stand.
pub struct Status {
    game: Game,
    always_shown: Vec<StatId>,
    bookkeeping: Vec<StatId>,
}

pub struct StatLine {
    pub name: Arc<str>,
    /// `?` if it has yet to be rolled.
    pub value: String,
    /// Its base, if effects have changed it.
    pub base: Option<String>,
    pub is_always_shown: bool,
    pub is_list: bool,
    pub is_bookkeeping: bool,
}

impl StatLine {
    /// Whether it is told without being asked for. Lists are long, and may be private, as a hand of cards is.
    pub fn is_everyday(&self) -> bool {
        self.is_always_shown || !(self.is_list || self.is_bookkeeping)
    }
}

pub struct EffectLine {
    pub words: String,
    pub time_left: Option<String>,
    /// Such as `drops to 1 in 2 days`, if some of it ends before the rest.
    pub next_change: Option<String>,
    pub is_hidden: bool,
    /// Whether its file is not loaded, so that it does nothing.
    pub is_idle: bool,
}

impl Game {
    pub(crate) fn status(&self) -> Status {
        let mut game = self.clone();
        let (always_shown, bookkeeping) = (game.stats_named_by(ALWAYS_SHOWN), game.stats_named_by(BOOKKEEPING));
        Status { game, always_shown, bookkeeping }
    }

    fn stats_named_by(&mut self, variable: &str) -> Vec<StatId> {
        let names = self.command(variable, false).ok().and_then(|command| {
            let conditions = Conditions { chance: Some(&mut NoLuck), ..Conditions::default() };
            self.series(&command, conditions, |series| series.run().map(|()| series.machine.value().clone())).ok()
        });
        let names = if let Some(Value::List(list)) = &names { list.items() } else { names.as_slice() };
        // No creature has a stat that nothing loaded declares, so the library is not searched for these.
        let stat = |name: &Value| self.program.find_stat(&fold(&name.to_text(&self.world)));
        names.iter().filter_map(stat).collect()
    }

    /// The answer to a question that changes nothing. `None` if it needs luck, or cannot be worked out.
    pub(super) fn peek<'a, T>(&'a self, question: impl FnOnce(&mut Machine<'a>) -> Fallible<T>) -> Option<T> {
        // Neither has any size, so leaking them costs nothing.
        let (chance, answers) = (Box::leak(Box::new(NoLuck)), Box::leak(Box::new(NoLuck)));
        let setup = Setup { chance, answers, budget: Budget::new(None), traces: false };
        question(&mut Machine::new(&self.program, &self.world, setup)).ok()
    }
}

impl Status {
    /// Those that are always shown, and then by name any that has been set or that an effect changes.
    pub(crate) fn stats(&self, who: CreatureId) -> Vec<StatLine> {
        let (program, world) = (&self.game.program, &self.game.world);
        let creature = world.creature(who);
        let effects = creature.effects.keys().filter_map(|id| program.effects.get(*id));
        let modified = effects.flat_map(|effect| &effect.modifiers).map(|(stat, _)| *stat);
        let mut changed: Vec<StatId> = creature.stats.keys().copied().chain(modified).collect();
        changed.sort_by_key(|stat| program.stats.identity(*stat).map(|identity| &identity.name));
        let is_telling = |(stat, line): &(StatId, StatLine)| {
            let total = self.game.peek(|machine| machine.stat(who, *stat));
            let default = || self.game.peek(|machine| machine.default_stat(who, *stat));
            line.is_always_shown || line.base.is_some() || total.is_none() || total != default()
        };
        self.lines(who, changed).filter(is_telling).map(|(_, line)| line).collect()
    }

    /// Those that are always shown, and then `others`.
    pub(super) fn lines(&self, who: CreatureId, others: Vec<StatId>) -> impl Iterator<Item = (StatId, StatLine)> {
        let (program, world) = (&self.game.program, &self.game.world);
        let line = move |stat: StatId| {
            let total = self.game.peek(|machine| machine.stat(who, stat));
            let base =
                self.game.peek(|machine| machine.base_stat(who, stat)).filter(|base| total.as_ref() != Some(base));
            let is_always_shown = self.always_shown.contains(&stat);
            let line = StatLine {
                name: program.stats.get(stat)?.nearest().about.name.clone(),
                value: total.as_ref().map_or_else(|| "?".to_owned(), |total| total.to_text(world)),
                base: base.map(|base| base.to_text(world)),
                is_always_shown,
                is_list: matches!(total, Some(Value::List(_))),
                is_bookkeeping: !is_always_shown && self.bookkeeping.contains(&stat),
            };
            Some((stat, line))
        };
        let wanted: Map<StatId, ()> = self.always_shown.iter().copied().chain(others).map(|id| (id, ())).collect();
        wanted.into_keys().filter_map(line)
    }

    pub(crate) fn effects(&self, who: CreatureId) -> Vec<EffectLine> {
        let (program, world) = (&self.game.program, &self.game.world);
        let line = |(&id, active): (&EffectId, &Active)| {
            let words = self.game.peek(|machine| {
                let amount = active.has_amount().then(|| machine.amount(who, id)).transpose()?;
                machine.effect_in_words(who, id, amount, None)
            });
            let name = || program.effects.identity(id).map(|identity| identity.name.replace('_', " "));
            let next_change = program.effects.get(id).and_then(|effect| {
                let (wait, amount) = active.next_change(effect.stacking, world.now)?;
                let rises = amount.minus(active.amount(effect.stacking).ok()?).ok()?.is_positive();
                let verb = if rises { "rises" } else { "drops" };
                Some(format!("{verb} to {amount} in {}", wait.in_words(world.round_seconds)))
            });
            EffectLine {
                next_change,
                words: words.or_else(name).unwrap_or_default(),
                time_left: active.time_left(world.now).map(|left| left.in_words(world.round_seconds)),
                is_hidden: program.effects.get(id).is_some_and(|effect| effect.about.is_hidden),
                is_idle: program.effects.get(id).is_none(),
            }
        };
        world.creature(who).effects.iter().map(line).collect()
    }
}
