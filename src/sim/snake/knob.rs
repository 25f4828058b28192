//! A bot's constant, declared once for both the search and the bot.

use crate::space::{Genome, Param};

/// Values beyond this count as this, which keeps every sum of costs finite.
const LARGEST: f64 = 1e6;

/// A name, a range and a start value.
pub struct Knob(pub &'static str, pub [f64; 2], pub f64);

impl Knob {
    pub fn param(&self, prefix: &str) -> Param {
        let &Self(name, [min, max], start) = self;
        Param::float(&format!("{prefix}{name}"), min, max).start(start)
    }

    pub fn read(&self, prefix: &str, genome: &Genome) -> f32 {
        genome.float(&format!("{prefix}{}", self.0)).clamp(-LARGEST, LARGEST) as f32
    }
}
