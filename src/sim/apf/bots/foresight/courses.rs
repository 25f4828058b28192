//! The courses among which the bot chooses. The last choice is always one of them and most others are variations
//! on it, so a way through a crowd, once found, is kept and refined.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use rand::RngExt;

use crate::rng;
use crate::sim::apf::lanes::{LANES, Lanes, Points};
use crate::sim::apf::point::Point;
use crate::sim::apf::rules::{HEIGHT, MAX_ACCELERATION, MAX_SPEED, WIDTH};

/// How many rounds the bot looks ahead.
pub const HORIZON: usize = 16;

/// Where each course is after each round.
pub type Path<S> = [Points<S>; HORIZON];

/// For each lane, how far its first and second velocities stray from those of the present course.
#[rustfmt::skip]
const SPREADS: [[f32; 2]; LANES] = [
    [0.0, 0.0],
    [0.0, 1.0], [0.0, 1.5], [0.0, 4.0],
    [0.15, 0.3], [0.3, 0.3], [0.3, 0.6], [0.5, 0.5],
    [0.5, 1.0], [1.0, 1.0], [1.0, 0.5], [1.5, 1.0], [1.5, 0.0], [4.0, 1.0], [4.0, 0.0], [4.0, 1.5],
];
/// The lanes that keep the present turn. In the others it comes at a new time, and starts from their first velocity.
const KEEP_TURN: u64 = 0xff;

/// Changes to the first and second velocities, as x and y, and new times for the turn. They are used in rotation.
static VARIATIONS: LazyLock<Vec<[Lanes; 5]>> = LazyLock::new(|| {
    let mut rng = rng::stream(0u32, "apf courses", &[]);
    let mut variation = || {
        let steps = SPREADS.map(|spreads| {
            spreads.map(|spread| {
                let (sin, cos) = libm::sincosf(rng.random_range(0.0..TAU));
                Point::new(cos, sin) * spread
            })
        });
        [
            steps.map(|[first, _]| first.x),
            steps.map(|[first, _]| first.y),
            steps.map(|[_, second]| second.x),
            steps.map(|[_, second]| second.y),
            steps.map(|_| rng.random_range(2..=10) as f32),
        ]
        .map(Lanes)
    };
    (0..32).map(|_| variation()).collect()
});

/// Steer for one velocity, and after some rounds for another.
#[derive(Clone, Copy, Default)]
pub struct Course {
    first: Point,
    second: Point,
    turn_in: f32,
}

impl Course {
    /// The velocity to steer for in this round.
    #[inline]
    pub fn follow(&mut self) -> Point {
        let velocity = self.first;
        self.turn_in -= 1.0;
        if self.turn_in <= 0.0 {
            self.first = self.second;
        }
        velocity
    }
}

/// A course in each lane.
pub struct Courses<S: Simd> {
    first: Points<S>,
    second: Points<S>,
    turn_in: f32x16<S>,
}

impl<S: Simd> Courses<S> {
    #[inline(always)]
    pub fn around(simd: S, present: Course, variation: u32) -> Self {
        let [first_x, first_y, second_x, second_y, turn_in] = &VARIATIONS[variation as usize % VARIATIONS.len()];
        let keeps_turn = mask32x16::from_bitmask(simd, if present.turn_in > 0.0 { KEEP_TURN } else { 0 });
        let first = (Points::load(simd, first_x, first_y) + present.first).cut_to(MAX_SPEED);
        let second = Points::select(keeps_turn, Points::splat(simd, present.second), first);
        Self {
            first,
            second: (second + Points::load(simd, second_x, second_y)).cut_to(MAX_SPEED),
            turn_in: keeps_turn.select(f32x16::splat(simd, present.turn_in), turn_in.load(simd)),
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Course {
        Course { first: self.first.lane(lane), second: self.second.lane(lane), turn_in: self.turn_in[lane] }
    }

    /// Moves a player along each course, inertia and walls included.
    #[inline(always)]
    pub fn fly(&self, position: Point, velocity: Point) -> Path<S> {
        let simd = self.turn_in.simd;
        let (mut position, mut velocity) = (Points::splat(simd, position), Points::splat(simd, velocity));
        let mut path = [position; HORIZON];
        for (round, waypoint) in path.iter_mut().enumerate() {
            let wanted = Points::select(self.turn_in.simd_gt(round as f32), self.first, self.second);
            let free = position + velocity + (wanted - velocity).cut_to(MAX_ACCELERATION);
            *waypoint = Points { x: free.x.max(0.0).min(WIDTH), y: free.y.max(0.0).min(HEIGHT) };
            (position, velocity) = (*waypoint, *waypoint - position);
        }
        path
    }
}
