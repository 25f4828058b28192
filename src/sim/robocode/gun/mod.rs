//! Guns: the learning one, and three classic ways to aim to compare it with.

mod clusters;
mod triphammer;

use serde::Deserialize;
pub use triphammer::{TripHammer, params};

use super::rules::{Area, HALF_ROBOT, Vector};
use super::sighting::Sighting;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aim {
    Triphammer,
    /// Where the target is.
    HeadOn,
    /// Where it will be if it keeps its velocity and heading.
    Linear,
    /// Where it will be if it keeps its velocity and rate of turn.
    Circular,
    /// As in the recording.
    Recorded,
}

impl Aim {
    /// The heading to fire at. The ways to aim that need more than a sighting start from head-on.
    pub fn heading(self, sighting: &Sighting, field: Vector) -> f64 {
        match self {
            Self::Linear => intercept(sighting, 0.0, field),
            Self::Circular => intercept(sighting, sighting.target.turn, field),
            Self::HeadOn | Self::Triphammer | Self::Recorded => sighting.line().heading(),
        }
    }
}

/// The heading at which a bullet meets a target that keeps its velocity and this turn a tick, and stops at a wall.
fn intercept(sighting: &Sighting, turn: f64, field: Vector) -> f64 {
    let (allowed, blip, turn) = (Area::inside(field, HALF_ROBOT), sighting.target.blip, Vector::towards(turn));
    let (mut position, mut step, mut radius) = (blip.position, blip.facing * blip.velocity, 0.0);
    loop {
        step = step.turned(turn);
        position = position + step;
        radius += sighting.bullet_speed;
        let line = position - sighting.origin;
        if line.dot(line) <= radius * radius || !allowed.contains(position) {
            return (allowed.nearest_to(position) - sighting.origin).heading();
        }
    }
}
