//! Positions, velocities and forces in the plane.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const ZERO: Self = Self::new(0.0, 0.0);

    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    #[inline]
    pub fn length_squared(self) -> f32 {
        self.x * self.x + self.y * self.y
    }

    #[inline]
    pub fn is_within(self, distance: f32, of: Self) -> bool {
        (self - of).length_squared() <= distance * distance
    }

    /// The same direction, at most `limit` long. Each round waits for this twice, so it has no branch, and the root
    /// and the division do not wait for each other.
    #[inline]
    pub fn cut_to(self, limit: f32) -> Self {
        let squared = self.length_squared();
        let squared = if squared > limit * limit { squared } else { limit * limit };
        self * (limit / squared) * squared.sqrt()
    }

    /// The same direction, exactly this long; +x stands in for the direction of nothing.
    pub fn with_length(self, length: f32) -> Self {
        match self.length_squared().sqrt() {
            0.0 => Self::new(length, 0.0),
            present => self * (length / present),
        }
    }

    /// The angle in radians, from +x towards +y.
    pub fn angle(self) -> f32 {
        libm::atan2f(self.y, self.x)
    }
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
