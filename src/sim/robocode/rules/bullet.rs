//! Bullets in flight.

use super::geometry::{Area, Vector};

pub const MIN_POWER: f64 = 0.1;
pub const MAX_POWER: f64 = 3.0;

/// A bullet ends when it is this near to a wall.
const WALL_MARGIN: f64 = 3.0;

/// A robot's last shot can be weaker than the least power, but is no faster for it.
pub fn bullet_speed(power: f64) -> f64 {
    20.0 - 3.0 * power.clamp(MIN_POWER, MAX_POWER)
}

pub fn shot_heat(power: f64) -> f64 {
    1.0 + power / 5.0
}

/// What stopped a bullet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Impact {
    Wall,
    Robot,
    Bullet,
}

#[derive(Clone, Debug)]
pub struct Bullet {
    pub owner: usize,
    /// Its owner's count of shots, from 1.
    pub id: u32,
    pub position: Vector,
    pub heading: f64,
    pub power: f64,
    pub impact: Option<Impact>,
    /// Where its latest step began.
    pub tail: Vector,
    step: Vector,
}

impl Bullet {
    pub fn new(owner: usize, id: u32, position: Vector, heading: f64, power: f64) -> Self {
        let step = Vector::towards(heading) * bullet_speed(power);
        Self { owner, id, position, heading, power, impact: None, tail: position, step }
    }

    pub fn damage(&self) -> f64 {
        4.0 * self.power + 2.0 * (self.power - 1.0).max(0.0)
    }

    /// Flies for one tick. The walls come first, even if the step passes through the target.
    pub fn fly(&mut self, field: Vector, target: Option<&Area>) {
        self.tail = self.position;
        self.position = self.position + self.step;
        let near_wall = |at: f64, size: f64| at - WALL_MARGIN <= 0.0 || at + WALL_MARGIN >= size;
        if near_wall(self.position.x, field.x) || near_wall(self.position.y, field.y) {
            self.impact = Some(Impact::Wall);
        } else if target.is_some_and(|target| target.touches(self.tail, self.position)) {
            self.impact = Some(Impact::Robot);
        }
    }

    /// Whether the two latest steps cross. Parallel steps never do, nor does a bullet that has yet to move.
    pub fn crosses(&self, other: &Self) -> bool {
        let (own, others, gap) = (self.position - self.tail, other.position - other.tail, other.tail - self.tail);
        let within = |step: Vector| (0.0..=1.0).contains(&(gap.cross(step) / own.cross(others)));
        within(own) && within(others)
    }
}
