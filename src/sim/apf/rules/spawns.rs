//! When and where normal balls and warnings appear.

use rand::RngExt;

use super::patterns::{DURATIONS, Emitter};
use super::{HEIGHT, MAX_ROUNDS, ROUNDS_PER_SECOND, WIDTH};
use crate::rng::{self, Rng, Seed};
use crate::sim::apf::point::Point;

/// The share of balls that come at regular intervals; the others come at random.
const REGULAR_SHARE: f64 = 0.9;
const ALL_BALLS: f64 = balls_before(MAX_ROUNDS);
pub const WARNING_ROUNDS: u32 = 150;

/// How many balls are due before this round, as a smooth curve.
#[inline]
const fn balls_before(round: u32) -> f64 {
    let seconds = round as f64 * (1.0 / ROUNDS_PER_SECOND as f64);
    seconds * (6.0 + seconds * (1.0 / 74.0 + seconds * (1.0 / 60_000.0)))
}

/// The timetable of normal balls. Times are points on the curve of [`balls_before`].
pub struct BallSpawner {
    rng: Rng,
    next_regular: f64,
    next_random: f64,
    random_left: u32,
}

impl BallSpawner {
    pub fn new(seed: Seed) -> Self {
        let random_left = (ALL_BALLS * (1.0 - REGULAR_SHARE)) as u32;
        let mut spawner =
            Self { rng: rng::stream(seed, "apf balls", &[]), next_regular: 0.0, next_random: 0.0, random_left };
        spawner.draw_random_time();
        spawner
    }

    /// Whether one more ball is due in this round.
    #[inline]
    pub fn is_due(&self, round: u32) -> bool {
        let now = balls_before(round + 1);
        (self.next_regular < now) | (self.next_random < now)
    }

    /// Takes the earliest ball from the timetable, and places it.
    pub fn take(&mut self, player: Point) -> Point {
        if self.next_regular < self.next_random {
            self.next_regular += 1.0 / REGULAR_SHARE;
        } else {
            self.draw_random_time();
        }
        loop {
            let position = Point::new(self.coordinate(WIDTH), self.coordinate(HEIGHT));
            if !position.is_within(1.5, player) {
                return position;
            }
        }
    }

    /// Draws the earliest of the remaining uniform times, which spares a short game from drawing and sorting them all.
    fn draw_random_time(&mut self) {
        if self.random_left == 0 {
            self.next_random = f64::INFINITY;
            return;
        }
        let share_after = libm::pow(self.rng.random(), 1.0 / f64::from(self.random_left));
        self.next_random = ALL_BALLS - (ALL_BALLS - self.next_random) * share_after;
        self.random_left -= 1;
    }

    /// Reaches 1.5 past both edges. Newton's method inverts a cubic, so that edges are denser than the centre.
    #[inline]
    fn coordinate(&mut self, size: f32) -> f32 {
        const BEND: f32 = 1.0 / 4.9;
        let uniform = self.rng.random::<f32>() * 2.0 - 1.0;
        let newton = |x: f32| x - (x * (1.0 - BEND + BEND * x * x) - uniform) / (1.0 - BEND + 3.0 * BEND * x * x);
        size / 2.0 + (size / 2.0 + 1.5) * newton(newton(uniform))
    }
}

/// Shows where an emitter is about to appear.
#[derive(Clone, Copy, Debug)]
pub struct Warning {
    pub position: Point,
    pub countdown: u32,
    pattern: usize,
}

impl Warning {
    pub(super) fn emitter(&self) -> Emitter {
        Emitter { position: self.position, pattern: self.pattern, age: 0 }
    }
}

/// The timetable of warnings. They are over 250 rounds apart, so there is at most one warning and one emitter.
pub struct WarningSpawner {
    rng: Rng,
    next_emitter: u32,
}

impl WarningSpawner {
    pub fn new(seed: Seed) -> Self {
        let mut rng = rng::stream(seed, "apf warnings", &[]);
        Self { next_emitter: rng.random_range(1500..1800), rng }
    }

    #[inline]
    pub fn is_due(&self, round: u32) -> bool {
        self.next_emitter <= round + WARNING_ROUNDS
    }

    /// Takes the next slot from the timetable; some stay empty.
    pub fn take(&mut self, round: u32) -> Option<Warning> {
        let rng = &mut self.rng;
        self.next_emitter += (750.0 * libm::exp(-f64::from(round) / 10_000.0)) as u32 + rng.random_range(250..=300);
        rng.random_ratio(3, 5).then(|| Warning {
            position: Point::new(rng.random_range(10.0..30.0), rng.random_range(10.0..40.0)),
            countdown: WARNING_ROUNDS,
            pattern: rng.random_range(0..DURATIONS.len()),
        })
    }
}
