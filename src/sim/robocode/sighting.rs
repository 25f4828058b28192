//! What a gun knows when it aims.

use super::rules::{Robot, Vector, relative_angle};

/// What a radar shows of a robot.
#[derive(Clone, Copy, Debug)]
pub struct Blip {
    pub position: Vector,
    pub heading: f64,
    /// The heading as a step of length 1.
    pub facing: Vector,
    pub velocity: f64,
}

impl From<&Robot> for Blip {
    fn from(robot: &Robot) -> Self {
        Self { position: robot.position, heading: robot.heading, facing: robot.facing, velocity: robot.velocity }
    }
}

/// The latest blip, and what the earlier ones add to it.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    pub blip: Blip,
    /// The latest tick's change of heading.
    pub turn: f64,
    /// The latest tick's change of velocity, along the way that it was going.
    pub acceleration: f64,
    /// Ticks since its velocity last changed much.
    pub steady_ticks: u32,
    last_moving_velocity: f64,
}

impl Track {
    pub fn new(blip: Blip) -> Self {
        Self { blip, turn: 0.0, acceleration: 0.0, steady_ticks: 0, last_moving_velocity: blip.velocity }
    }

    /// Takes the next tick's blip.
    pub fn follow(&mut self, blip: Blip) {
        let (before, now) = (self.blip.velocity, blip.velocity);
        self.acceleration = if before == 0.0 { now.abs() } else { (now - before) * before.signum() };
        self.steady_ticks = if (now - self.last_moving_velocity).abs() > 0.5 { 0 } else { self.steady_ticks + 1 };
        if now.abs() > 0.1 {
            self.last_moving_velocity = now;
        }
        self.turn = relative_angle(blip.heading - self.blip.heading);
        self.blip = blip;
    }

    /// The way that it is going or, if it has stopped, was going.
    pub fn travel(&self) -> Vector {
        self.blip.facing * if self.last_moving_velocity < 0.0 { -1.0 } else { 1.0 }
    }
}

/// A shot, real or imagined, at the moment of aiming. The gun needs the next tick to turn, so the bullet sets off
/// from where the shooter will be then, at a target that has moved on.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub origin: Vector,
    pub bullet_speed: f64,
    /// Ticks to the nearest real shot, before or after; 0 if this is one.
    pub ticks_from_shot: f64,
    pub target: Track,
}

impl Sighting {
    /// From the origin to the target.
    pub fn line(&self) -> Vector {
        self.target.blip.position - self.origin
    }
}
