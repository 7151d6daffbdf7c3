//! `:status`.

use super::render::{EFFECT, NAME, counted, glued, hanging, said};
use super::session::Session;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::name::{self, fold};
use crate::program::PROMPT_KEY;
use crate::session::Game;
use crate::session::changes::Standing;
use crate::session::status::{EffectLine, StatLine, Status};
use crate::terminal::{QUIET, clean, styled};
use crate::world::{CreatureId, Value, World};

/// How much is told. Each includes the one before.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Everyday,
    Lists,
    Secrets,
}

impl Session {
    pub fn status(&mut self, wanted: &str) -> Result<String, Error> {
        let (game, world, folded) = (&self.game, &self.game.world, fold(wanted));
        let variable = game.program.variables.find(&PROMPT_KEY.into(), &folded).and_then(|id| world.variables.get(&id));
        let is_everybody = wanted.is_empty() || (folded == "all" && variable.is_none());
        let held = match variable {
            _ if folded == "self" => vec![Value::Creature(world.actor)],
            _ if folded == "target" => vec![Value::Creature(world.target)],
            Some(Value::List(list)) => list.items().to_vec(),
            other => other.cloned().into_iter().collect(),
        };
        let creatures = world.present().filter(|(id, creature)| match is_everybody {
            true => !id.is_stand_in() || !creature.effects.is_empty() || !creature.stats.is_empty(),
            false => held.contains(&Value::Creature(*id)) || fold(&creature.name) == folded,
        });
        let detail = match (is_everybody, wanted.is_empty()) {
            (true, true) => Detail::Everyday,
            (true, false) => Detail::Secrets,
            (false, _) => Detail::Lists,
        };
        let status = game.status();
        let lines: String = creatures.map(|(id, _)| creature(&status, world, id, detail)).collect();
        match (is_everybody, lines.is_empty()) {
            (true, true) => {
                Ok(said("There are no creatures yet. Make one: `al = creature(\"Al\")`.") + &the_rest(game))
            }
            (true, false) => Ok(lines + &the_rest(game)),
            (false, false) => Ok(lines),
            (false, true) => Err(Diagnostic::new(format!("No creature is called `{wanted}`."))
                .maybe_help(name::did_you_mean(wanted, world.present().map(|(_, creature)| &*creature.name)))
                .into()),
        }
    }
}

pub fn stat_in_words(stat: &StatLine) -> String {
    glued(&stat_and_base(stat))
}

fn stat_and_base(StatLine { name, value, base, .. }: &StatLine) -> String {
    let base = base.as_ref().map(|base| format!(" (base {})", cropped(base)));
    format!("{name} {}{}", cropped(value), base.unwrap_or_default())
}

/// Such as `hp 5 (base 8) · 3 damage, prone`. It has not been cleaned.
pub fn standing_in_words(standing: &Standing) -> String {
    let effects: Vec<&str> = standing.effects.iter().map(|effect| effect.words.as_str()).collect();
    let effects = if effects.is_empty() { "no effects".to_owned() } else { effects.join(", ") };
    standing.stats.iter().map(stat_and_base).chain([effects]).collect::<Vec<_>>().join(" · ")
}

/// Enough of a value to know it by. Typing its name shows all of it.
fn cropped(value: &str) -> String {
    const LONGEST: usize = 120;
    let kept = &value[..value.floor_char_boundary(LONGEST)];
    kept.replace('\n', " ") + if kept.len() < value.len() { "…" } else { "" }
}

fn creature(status: &Status, world: &World, id: CreatureId, detail: Detail) -> String {
    let tells_all = detail == Detail::Secrets;
    let roles = [(world.actor, "self"), (world.target, "target")].into_iter().filter(|(who, _)| *who == id);
    let roles = if id.is_stand_in() { vec!["stand-in"] } else { roles.map(|(_, role)| role).collect() };
    let roles = if roles.is_empty() { String::new() } else { styled(QUIET, &format!(" ({})", roles.join(", "))) };
    let is_told =
        |stat: &&StatLine| tells_all || stat.is_everyday() || (detail == Detail::Lists && !stat.is_bookkeeping);
    let stats: Vec<String> = status.stats(id).iter().filter(is_told).map(stat_in_words).collect();
    let heading = format!("{}{roles}  {}", styled(NAME, &world.creature(id).name), clean(&stats.join(" · ")));
    let effects = status.effects(id);
    // Whether an effect whose file is not loaded is hidden cannot be known.
    let shown = effects.iter().filter(|effect| tells_all || !(effect.is_hidden || effect.is_idle));
    let idle = effects.iter().filter(|effect| effect.is_idle && !tells_all).count();
    let idle = (idle > 0)
        .then(|| styled(QUIET, &format!("{} not declared just now; see `:status all`", counted(idle, "effect"))));
    let lines: String = shown.map(effect).chain(idle).map(|line| hanging(&line, 2, 4)).collect();
    hanging(heading.trim_end(), 0, 4) + &lines
}

fn effect(effect: &EffectLine) -> String {
    let notes = [
        effect.time_left.as_ref().map(|left| format!(", {left} left")),
        effect.next_change.as_ref().map(|change| format!("; {change}")),
        effect.is_hidden.then(|| " (hidden)".to_owned()),
        effect.is_idle.then(|| " (not declared, so it does nothing)".to_owned()),
    ];
    styled(EFFECT, &effect.words) + &notes.into_iter().flatten().collect::<String>()
}

/// The variables made at the prompt, the decks in play and the clock.
fn the_rest(game: &Game) -> String {
    let (program, world) = (&game.program, &game.world);
    let mut variables: Vec<String> = (world.variables.iter())
        .filter(|(_, value)| !matches!(value, Value::Creature(_)))
        .filter_map(|(id, value)| {
            Some((program.variables.identity(id).filter(|name| *name.owner == *PROMPT_KEY)?, value))
        })
        .map(|(identity, value)| format!("{} = {}", identity.name, cropped(&value.to_text(world))))
        .collect();
    variables.sort();
    let decks = world.decks.keys().filter_map(|&id| {
        let (name, size) = (&program.callables.get(id)?.about.name, program.table(id)?.rows.len());
        Some(format!("{name}: {} of {size} left", world.remaining(id, size)))
    });
    let clock = (world.now > 0).then(|| format!("The clock is at {}.", world.clock().in_words(world.round_seconds)));
    variables.into_iter().chain(decks).chain(clock).map(|line| hanging(&styled(QUIET, &line), 0, 4)).collect()
}
