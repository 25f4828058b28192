//! Waves: rings that leave the shooter at bullet speed and, on passing the target, show which aim would have hit.

mod lanes;
mod overlap;
mod survey;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use fearless_simd::{Simd, dispatch};
use overlap::Ring;

use super::rules::{Area, HALF_ROBOT, Vector};
use super::sighting::Sighting;
use crate::sim::simd;

pub const ATTRIBUTES: usize = 9;

/// The names of the attributes, in order, with the weights of Diamond's older gun.
pub const DIAMOND_WEIGHTS: [(&str, f64); ATTRIBUTES] = [
    ("flight_time", 3.0),
    ("speed", 4.0),
    ("sideways", 3.0),
    ("retreat", 2.0),
    ("acceleration", 2.0),
    ("wall_ahead", 4.0),
    ("wall_behind", 2.0),
    ("steadiness", 3.0),
    ("virtuality", 2.0),
];

/// What a learning gun tells sightings apart by, each from 0 to 1.
pub type Attributes = [f32; ATTRIBUTES];

/// A sighting as a learning gun takes it. Angles count from the line to the target, in the way that it is circling.
#[derive(Clone, Copy, Debug, Default)]
pub struct Situation {
    pub attributes: Attributes,
    /// 1 if the target is circling clockwise, otherwise -1.
    pub way: f32,
    pub range: f32,
    /// The escape angle of a target that is at top speed and far from any wall.
    pub classic_escape: f32,
    /// How far round this target can get, ahead and behind.
    pub escape: [f32; 2],
}

impl Situation {
    fn guess_factor(&self, angle: f32) -> f32 {
        angle / self.escape[usize::from(angle < 0.0)]
    }

    pub fn angle(&self, guess_factor: f32) -> f32 {
        guess_factor * self.escape[usize::from(guess_factor < 0.0)]
    }
}

/// What one wave showed.
#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    pub attributes: Attributes,
    /// The middle of the angles that would have hit: 1 is as far ahead as the target could get, -1 as far behind.
    pub guess_factor: f32,
}

/// The waves in flight in one round, oldest first.
pub struct Waves {
    allowed: Area,
    rings: VecDeque<Ring>,
    /// Those of the older rings. They are worked out only when needed, so that many are done at once.
    situations: VecDeque<Situation>,
    /// Those of the remaining rings.
    sightings: Vec<Sighting>,
}

impl Waves {
    pub fn new(field: Vector) -> Self {
        let allowed = Area::inside(field, HALF_ROBOT);
        Self { allowed, rings: VecDeque::new(), situations: VecDeque::new(), sightings: Vec::new() }
    }

    pub fn send(&mut self, sighting: Sighting) {
        self.rings.push_back(Ring::new(&sighting));
        self.sightings.push(sighting);
    }

    /// The situation of the wave that was just sent.
    pub fn newest(&mut self) -> Situation {
        self.situation(self.rings.len() - 1)
    }

    /// Moves on to the next tick, with the target at this place, and learns from the waves that have passed it.
    pub fn advance(&mut self, target: Vector, learn: &mut dyn FnMut(Lesson)) {
        let passed = dispatch!(simd::level(), simd => self.grow(simd, target));
        let mut index = 0;
        for _ in 0..passed {
            while !self.rings[index].has_passed {
                index += 1;
            }
            let situation = self.situation(index);
            if let Some(angle) = self.rings[index].middle_angle() {
                let guess_factor = situation.guess_factor(situation.way * angle);
                learn(Lesson { attributes: situation.attributes, guess_factor });
            }
            self.rings.remove(index);
            self.situations.remove(index);
        }
    }

    /// Returns how many have now passed the target.
    #[inline(always)]
    fn grow<S: Simd>(&mut self, simd: S, target: Vector) -> usize {
        let mut passed = 0;
        for ring in &mut self.rings {
            ring.grow(simd, [target.x as f32, target.y as f32]);
            passed += usize::from(ring.has_passed);
        }
        passed
    }

    fn situation(&mut self, index: usize) -> Situation {
        if index >= self.situations.len() {
            for batch in self.sightings.chunks(lanes::LANES) {
                let situations = dispatch!(simd::level(), simd => survey::situations(simd, batch, &self.allowed));
                self.situations.extend(&situations[..batch.len()]);
            }
            self.sightings.clear();
        }
        self.situations[index]
    }
}
