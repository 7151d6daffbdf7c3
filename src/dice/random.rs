//! Seeded chance. A seed must give the same results for ever, so nothing here may change.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// An unbiased number below `bound`, by Lemire's method. `rand`'s own ranges change between releases.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(bound);
            let low = product as u64;
            if low >= bound {
                return (product >> 64) as u64;
            }
            std::hint::cold_path();
            if low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    #[inline]
    pub(super) fn between(&mut self, lowest: i64, highest: i64) -> i64 {
        lowest + self.below(highest.abs_diff(lowest) + 1) as i64
    }

    pub(super) fn by_weight(&mut self, totals: &[f64]) -> usize {
        const GRAIN: u64 = 1 << 53;
        let whole = totals.last().copied().unwrap_or_default();
        let point = self.below(GRAIN) as f64 / GRAIN as f64 * whole;
        // The second test keeps a point that rounded up to the whole on the last weighted row.
        totals.partition_point(|&total| total <= point && total < whole)
    }
}
