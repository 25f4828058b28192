//! Precise intersection: the angles at which a wave's bullets would have touched the target's hit box.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::lanes::{LANES, Vectors};
use crate::sim::robocode::rules::HALF_ROBOT;
use crate::sim::robocode::sighting::Sighting;

const HALF: f32 = HALF_ROBOT as f32;

/// Keeps points that are on a circle but for rounding, as a share of the squared radius.
const SLACK: f32 = 1e-5;

/// -1 in the lanes whose index has this bit, and 1 in the others.
const fn signs(bit: usize) -> [f32; LANES] {
    let mut signs = [1.0; LANES];
    let mut lane = 0;
    while lane < LANES {
        if lane >> bit & 1 == 1 {
            signs[lane] = -1.0;
        }
        lane += 1;
    }
    signs
}

pub struct Ring {
    pub has_passed: bool,
    origin: [f32; 2],
    /// A step of length 1 towards the target as it was sighted.
    line: [f32; 2],
    speed: f32,
    radius: f32,
    /// The extremes so far of the angles that hit, as half tangents from the line.
    least: f32,
    most: f32,
}

impl Ring {
    pub fn new(sighting: &Sighting) -> Self {
        let (origin, line) = (sighting.origin, sighting.line().unit());
        Self {
            has_passed: false,
            origin: [origin.x as f32, origin.y as f32],
            line: [line.x as f32, line.y as f32],
            speed: sighting.bullet_speed as f32,
            radius: 0.0,
            least: f32::INFINITY,
            most: f32::NEG_INFINITY,
        }
    }

    /// Sweeps over one tick's band.
    #[inline(always)]
    pub fn grow<S: Simd>(&mut self, simd: S, target: [f32; 2]) {
        let inner = self.radius;
        self.radius += self.speed;
        let (x, y) = (target[0] - self.origin[0], target[1] - self.origin[1]);
        let reach = self.radius + 1.5 * HALF;
        if x * x + y * y <= reach * reach {
            let farthest = [x.abs() + HALF, y.abs() + HALF];
            self.has_passed = farthest[0] * farthest[0] + farthest[1] * farthest[1] < inner * inner;
            self.meet(simd, x, y, [inner * inner, self.radius * self.radius]);
        }
    }

    /// Each lane takes one of the two cuts of one of the band's two circles with one of the box's four sides.
    /// A cut beyond the end of its side becomes that corner, and counts if the corner is in the band.
    #[inline(always)]
    fn meet<S: Simd>(&mut self, simd: S, x: f32, y: f32, [inner_square, outer_square]: [f32; 2]) {
        let splat = |value: f32| f32x16::splat(simd, value);
        let [cut, circle, side, axis] = const { [signs(0), signs(1), signs(2), signs(3)] };
        let upright = f32x16::load_array(simd, axis).simd_gt(0.0);
        let square = f32x16::load_array(simd, circle).simd_gt(0.0).select(splat(outer_square), splat(inner_square));

        let across = upright.select(splat(x), splat(y)) + f32x16::load_array(simd, side) * HALF;
        let middle = upright.select(splat(y), splat(x));
        let along = (square - across * across).max(0.0).sqrt() * f32x16::load_array(simd, cut);
        let along = along.max(middle - HALF).min(middle + HALF);
        let points = Vectors { x: upright.select(across, along), y: upright.select(along, across) };

        let square = points.dot(points);
        let in_band = square.simd_ge(inner_square * (1.0 - SLACK)) & square.simd_le(outer_square * (1.0 + SLACK));
        let angles = Vectors { x: splat(self.line[0]), y: splat(self.line[1]) }.half_tangent(points);
        self.least = in_band.select(angles, splat(self.least)).min(self.least).reduce_min();
        self.most = in_band.select(angles, splat(self.most)).max(self.most).reduce_max();
    }

    /// The middle of the angles that hit, clockwise from the line. None if a recorded target jumped over the band.
    pub fn middle_angle(&self) -> Option<f32> {
        (self.least <= self.most).then(|| libm::atanf(self.least) + libm::atanf(self.most))
    }
}
