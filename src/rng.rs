//! Random streams. Each derives from a seed, a purpose and indices, so no result depends on the order of work.

use rand::SeedableRng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The generator behind every random choice; its output is the same on every system.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// Names one game: an integer from 0 to 2^31 - 1.
pub type Seed = u32;

/// The largest [`Seed`].
pub const MAX_SEED: Seed = (1 << 31) - 1;

/// A number that is unrelated to that of any other seed, purpose or indices.
pub fn derive(seed: u64, purpose: &str, indices: &[u64]) -> u64 {
    let root = xxh3_64_with_seed(purpose.as_bytes(), seed);
    indices.iter().fold(root, |state, index| xxh3_64_with_seed(&index.to_le_bytes(), state))
}

/// A generator that is unrelated to that of any other seed, purpose or indices.
pub fn stream(seed: impl Into<u64>, purpose: &str, indices: &[u64]) -> Rng {
    Rng::seed_from_u64(derive(seed.into(), purpose, indices))
}
