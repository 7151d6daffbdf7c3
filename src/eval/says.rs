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
        Ok(self.capture(|machine| machine.write_effect(true, who, id, Tally { amount, lasting }))?.0.to_string())
    }

    /// The same, for the tree of rolls alone. Keeping that must not change a result, so a `says` that needs luck is
    /// passed over.
    pub(super) fn effect_aside(&mut self, who: CreatureId, id: EffectId, dose: Tally) -> Fallible<String> {
        let has_says = self.effect(id)?.says.is_some();
        let said = if has_says {
            self.aside(|machine| machine.effect_in_words(who, id, dose.amount, dose.lasting))?
        } else {
            None
        };
        said.map_or_else(|| Ok(self.capture(|machine| machine.write_effect(false, who, id, dose))?.0.to_string()), Ok)
    }

    pub(super) fn write_effect(&mut self, uses_says: bool, who: CreatureId, id: EffectId, dose: Tally) -> Fallible<()> {
        let effect = self.effect(id)?;
        if let Some(says) = effect.says.as_ref().filter(|_| uses_says) {
            self.as_effect(who, id, dose.amount.unwrap_or(Number::ONE), |machine| machine.write_text(says))?;
        } else {
            self.page.write_with(|text| {
                let mut words = effect.shown_name().split('_');
                text.extend(words.next());
                words.for_each(|word| text.extend([" ", word]));
                if let Some(amount) = dose.amount {
                    text.push(' ');
                    amount.write_to(text);
                }
            });
        }
        if let Some(lasting) = dose.lasting {
            self.page.write(" for ");
            self.page.write_with(|text| lasting.write_to(text, self.world.round_seconds));
        }
        self.spend(2).and_then(|()| self.page.check_size())
    }
}
