//! Plane geometry on sixteen values at once. It uses only operations that round alike on every processor.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

pub const LANES: usize = 16;

#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
}

impl<S: Simd> Vectors<S> {
    /// Steps of length 1 on headings of up to 10 degrees either way.
    #[inline(always)]
    pub fn slight_turn(angle: f32x16<S>) -> Self {
        let square = angle * angle;
        Self { x: angle - angle * square * (1.0 / 6.0), y: (square * (1.0 / 24.0) - 0.5) * square + 1.0 }
    }

    #[inline(always)]
    pub fn select(mask: mask32x16<S>, chosen: Self, otherwise: Self) -> Self {
        Self { x: mask.select(chosen.x, otherwise.x), y: mask.select(chosen.y, otherwise.y) }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }

    #[inline(always)]
    pub fn times(self, factor: f32x16<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x16<S> {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` points clockwise of this.
    #[inline(always)]
    pub fn cross(self, other: Self) -> f32x16<S> {
        self.y * other.x - self.x * other.y
    }

    /// Turned clockwise by the heading of `turn`, which has length 1.
    #[inline(always)]
    pub fn turned(self, turn: Self) -> Self {
        Self { x: self.x * turn.y + self.y * turn.x, y: self.y * turn.y - self.x * turn.x }
    }

    /// The tangent of half the clockwise angle from this, which has length 1, to `other`.
    /// It rises with the angle all the way round, so angles can be compared without being worked out.
    #[inline(always)]
    pub fn half_tangent(self, other: Self) -> f32x16<S> {
        self.cross(other) / (other.dot(other).sqrt() + self.dot(other)).max(1e-3)
    }
}

/// 1 where the value is positive or zero, otherwise -1.
#[inline(always)]
pub fn sign<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    value.simd_lt(0.0).select(f32x16::splat(value.simd, -1.0), f32x16::splat(value.simd, 1.0))
}
