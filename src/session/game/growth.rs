//! Keeps a campaign from growing without end over many commands.

use crate::diagnostic::Fallible;
use crate::limits;
use crate::world::World;

/// A campaign grows only by work, so it need be weighed only after this much.
const STEPS_BETWEEN_WEIGHINGS: u64 = 200_000;

#[derive(Clone, Copy, Default)]
pub struct Growth {
    steps: u64,
    /// All the weights so far, added up. What two states of a game do not share is about the difference at most.
    pub total: u64,
}

impl Growth {
    /// Fails if a command that took `steps` has grown the world, and left it past the limit.
    pub fn check(&mut self, steps: u64, before: &World, after: &World) -> Fallible<()> {
        self.steps += steps;
        if self.steps < STEPS_BETWEEN_WEIGHINGS {
            return Ok(());
        }
        let bytes = after.bytes();
        if bytes > limits::CAMPAIGN_BYTES && bytes > before.bytes() {
            return Err(limits::campaign_holds_too_much());
        }
        *self = Growth { steps: 0, total: self.total.saturating_add(bytes as u64) };
        Ok(())
    }
}
