//! Artificial potential fields: each source at distance d pushes with a force of strength / d^falloff.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::sim::apf::lanes::{LANES, Lanes, Points, exp2, log2};
use crate::sim::apf::point::Point;
use crate::sim::apf::rules::{HEIGHT, WIDTH};
use crate::space::Genome;

/// No source pushes harder than a million.
const LOG_MAX_FORCE: f32 = 19.931_568;
const MIN_DISTANCE: f32 = 1e-6;

/// How sources push, as one number or as one for each lane.
#[derive(Clone, Copy)]
pub struct Law<T = f32> {
    sign: T,
    log_strength: T,
    /// The power of the squared distance that gives the force divided by the distance.
    power: T,
}

impl Law {
    /// From the parameters `SOURCE_strength` and `SOURCE_falloff`.
    pub fn of(genome: &Genome, source: &str) -> Self {
        let strength = genome.float(&format!("{source}_strength"));
        let falloff = genome.float(&format!("{source}_falloff")).clamp(-1e6, 1e6);
        Self {
            sign: if strength == 0.0 { 0.0 } else { strength.signum() as f32 },
            log_strength: libm::log2(strength.abs()) as f32,
            power: ((falloff + 1.0) / -2.0) as f32,
        }
    }

    #[inline(always)]
    pub fn splat<S: Simd>(self, simd: S) -> Law<f32x16<S>> {
        Law {
            sign: f32x16::splat(simd, self.sign),
            log_strength: f32x16::splat(simd, self.log_strength),
            power: f32x16::splat(simd, self.power),
        }
    }
}

impl<S: Simd> Law<f32x16<S>> {
    /// Adds to `sum` the forces of the sources from which the player is `offset` away. One at the player gives none.
    #[inline(always)]
    pub fn push(self, sum: Points<S>, offset: Points<S>) -> Points<S> {
        let distance_squared = offset.length_squared();
        let log_squared = log2(distance_squared.max(MIN_DISTANCE * MIN_DISTANCE));
        // Both are divided by the distance, which is the length of the offset.
        let log_force = log_squared.mul_add_precise(self.power, self.log_strength);
        let log_most = log_squared.mul_add_precise(-0.5, LOG_MAX_FORCE);
        let pushed = (offset * self.sign).mul_add(exp2(log_force.min(log_most)), sum);
        Points::select(distance_squared.simd_gt(0.0), pushed, sum)
    }
}

/// The four walls and a few still points, each with its own law, in one vector.
pub struct Landmarks {
    x: Lanes,
    y: Lanes,
    law: Law<Lanes>,
}

impl Landmarks {
    /// The first lanes hold the walls, whose nearest points follow the player along one axis.
    const X_COUNTS: Lanes = Self::all_but(2, 3);
    const Y_COUNTS: Lanes = Self::all_but(0, 1);

    const fn all_but(first: usize, second: usize) -> Lanes {
        let mut lanes = [1.0; LANES];
        (lanes[first], lanes[second]) = (0.0, 0.0);
        Lanes(lanes)
    }

    pub fn new(x_wall: Law, y_wall: Law, points: impl IntoIterator<Item = (Point, Law)>) -> Self {
        let far = Point::new(WIDTH, HEIGHT);
        let walls = [(Point::ZERO, x_wall), (far, x_wall), (Point::ZERO, y_wall), (far, y_wall)];
        let [mut x, mut y, mut sign, mut log_strength, mut power] = [Lanes::VACANT; 5];
        for (lane, (at, law)) in walls.into_iter().chain(points).enumerate() {
            (x.0[lane], y.0[lane]) = (at.x, at.y);
            (sign.0[lane], log_strength.0[lane], power.0[lane]) = (law.sign, law.log_strength, law.power);
        }
        Self { x, y, law: Law { sign, log_strength, power } }
    }

    #[inline(always)]
    pub fn forces<S: Simd>(&self, simd: S, player: Point) -> Points<S> {
        let offset = Points::splat(simd, player) - Points::load(simd, &self.x, &self.y);
        let offset = Points { x: offset.x * Self::X_COUNTS.load(simd), y: offset.y * Self::Y_COUNTS.load(simd) };
        let Law { sign, log_strength, power } = &self.law;
        let law = Law { sign: sign.load(simd), log_strength: log_strength.load(simd), power: power.load(simd) };
        law.push(Points::splat(simd, Point::ZERO), offset)
    }
}
