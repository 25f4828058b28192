//! Robocode's plane: y grows upwards, and an angle is measured clockwise from straight up.

use std::f64::consts::{PI, TAU};
use std::ops::{Add, Mul, Sub};

/// From a robot's centre to the edge of its hit box.
pub const HALF_ROBOT: f64 = 18.0;

/// A place, or a step between places.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// A step of length 1 on this heading.
    pub fn towards(heading: f64) -> Self {
        let (x, y) = libm::sincos(heading);
        Self { x, y }
    }

    pub fn heading(self) -> f64 {
        libm::atan2(self.x, self.y)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` points clockwise of this.
    pub fn cross(self, other: Self) -> f64 {
        self.y * other.x - self.x * other.y
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// Scaled to length 1; straight up if it has no length.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { self * (1.0 / length) } else { Self::new(0.0, 1.0) }
    }

    /// Turned clockwise by the heading of `turn`, which has length 1.
    pub fn turned(self, turn: Self) -> Self {
        Self::new(self.x * turn.y + self.y * turn.x, self.y * turn.y - self.x * turn.x)
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// The same angle from 0 to 2π.
pub fn absolute_angle(angle: f64) -> f64 {
    // The remainder is slow, and seldom needed.
    let angle = if angle.abs() < TAU { angle } else { angle % TAU };
    if angle < 0.0 { angle + TAU } else { angle }
}

/// The same angle from -π to π.
pub fn relative_angle(angle: f64) -> f64 {
    let angle = absolute_angle(angle);
    if angle < PI { angle } else { angle - TAU }
}

/// A rectangle whose sides follow the axes.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub low: Vector,
    pub high: Vector,
}

impl Area {
    /// The hit box of a robot at this place. The engine keeps its low corner in single precision.
    pub fn hit_box(centre: Vector) -> Self {
        let edge = |centre: f64| f64::from((centre - HALF_ROBOT) as f32);
        let low = Vector::new(edge(centre.x), edge(centre.y));
        Self { low, high: low + Vector::new(HALF_ROBOT, HALF_ROBOT) * 2.0 }
    }

    /// The part of a field of this size that is at least `margin` from the walls.
    pub fn inside(field: Vector, margin: f64) -> Self {
        let low = Vector::new(margin, margin);
        Self { low, high: field - low }
    }

    /// Edges count.
    pub fn contains(&self, place: Vector) -> bool {
        (self.low.x..=self.high.x).contains(&place.x) && (self.low.y..=self.high.y).contains(&place.y)
    }

    pub fn nearest_to(&self, place: Vector) -> Vector {
        Vector::new(place.x.clamp(self.low.x, self.high.x), place.y.clamp(self.low.y, self.high.y))
    }

    pub fn corners(&self) -> [Vector; 4] {
        [self.low, Vector::new(self.low.x, self.high.y), self.high, Vector::new(self.high.x, self.low.y)]
    }

    /// Edges do not count.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.low.x < other.high.x && other.low.x < self.high.x && self.low.y < other.high.y && other.low.y < self.high.y
    }

    /// Whether the segment between two places meets this. Edges count.
    pub fn touches(&self, from: Vector, to: Vector) -> bool {
        let beside = |a: f64, b: f64, low: f64, high: f64| (a < low) & (b < low) | (a > high) & (b > high);
        if beside(from.x, to.x, self.low.x, self.high.x) | beside(from.y, to.y, self.low.y, self.high.y) {
            return false;
        }
        let sides = self.corners().map(|corner| (to - from).cross(corner - from));
        sides.iter().any(|&side| side >= 0.0) && sides.iter().any(|&side| side <= 0.0)
    }
}
