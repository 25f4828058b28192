//! The tunable bots.

mod foresight;
mod published;

use fearless_simd::Simd;
pub use foresight::Foresight;
pub use published::Published;

use super::rules::{Move, View};
use crate::rng::Seed;
use crate::space::{Genome, Param};

/// A player of one game.
pub trait Bot {
    fn params() -> Vec<Param>;

    /// The seed is for the bot's own random choices.
    fn new(genome: &Genome, seed: Seed) -> Self;

    /// Implementations are `#[inline(always)]`, so that they are compiled for each vector level.
    fn choose<S: Simd>(&mut self, simd: S, view: View) -> Move;
}
