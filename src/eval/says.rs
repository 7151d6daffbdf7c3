//! Puts an effect in words.

use super::Machine;
use super::record::Tally;
use crate::diagnostic::Fallible;
use crate::duration::Duration;
use crate::number::Number;
use crate::program::EffectId;
use crate::world::CreatureId;

impl<'a> Machine<'a> {
    /// The effect's `says`, or its name and amount, and then its duration.
    pub fn effect_in_words(
        &mut self,
        who: CreatureId,
        id: EffectId,
        amount: Option<Number>,
        lasting: Option<Duration>,
    ) -> Fallible<String> {
        self.worded(true, who, id, Tally { amount, lasting })
    }

    /// The same, for the tree of rolls alone. Keeping that must not change a result, so a `says` that needs luck is
    /// passed over.
    pub(super) fn effect_aside(&mut self, who: CreatureId, id: EffectId, dose: Tally) -> Fallible<String> {
        let has_says = self.effect(id)?.says.is_some();
        let said = if has_says { self.aside(|machine| machine.worded(true, who, id, dose))? } else { None };
        said.map_or_else(|| self.worded(false, who, id, dose), Ok)
    }

    fn worded(&mut self, uses_says: bool, who: CreatureId, id: EffectId, dose: Tally) -> Fallible<String> {
        let effect = self.effect(id)?;
        let (name, says) = (effect.shown_name(), effect.says.as_ref().filter(|_| uses_says));
        let mut words = match (says, dose.amount) {
            (Some(says), amount) => {
                let amount = amount.unwrap_or(Number::ONE);
                self.capture(|machine| machine.as_effect(who, id, amount, |machine| machine.write_text(says)))?.0
            }
            (None, Some(amount)) => format!("{} {amount}", name.replace('_', " ")),
            (None, None) => name.replace('_', " "),
        };
        if let Some(lasting) = dose.lasting {
            words += &format!(" for {}", lasting.in_words(self.world.round_seconds));
        }
        self.spend(2 + words.len() / 32)?;
        Ok(words)
    }
}
