//! Seeds, as they are typed and as they are made.

use crate::name::stable_hash;

/// A number stands for itself. Any other words are hashed.
pub fn parse(text: &str) -> Result<u64, std::convert::Infallible> {
    Ok(text.trim().parse().unwrap_or_else(|_| stable_hash(text.trim()) >> SPARE_BITS))
}

/// Seeds that Tumble makes are short enough to type, and exact in JavaScript.
const SPARE_BITS: u32 = 16;

pub fn fresh() -> u64 {
    use std::hash::BuildHasher;
    // The standard library keys each of these from the system's own randomness.
    std::hash::RandomState::new().hash_one(()) >> SPARE_BITS
}
