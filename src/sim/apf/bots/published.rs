//! The bot of Nerde Nolzda's post "Tioj2000: APF and Genetic Algorithms": an artificial potential field, in which
//! each source at distance d pushes with a force of strength / d^falloff.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use rand::Rng as _;

use super::Bot;
use crate::rng::{self, Rng, Seed};
use crate::sim::apf::lanes::{LANES, Lanes, exp2, length_squared, log2};
use crate::sim::apf::point::Point;
use crate::sim::apf::rules::{HEIGHT, Move, ToolKind, View, WIDTH};
use crate::space::{Genome, Param};

/// Each kind of source, with its published strength and falloff.
const SOURCES: [(&str, f64, f64); 5] = [
    ("x_wall", 7.664862, 1.5181553),
    ("y_wall", 2.0193303, 0.8539136),
    ("ball", 1.7233956, 1.9903361),
    ("warning", 2.9100385, 3.1485682),
    ("tool", -0.9199132, 0.26406258),
];
/// No source pushes harder than a million.
const LOG_MAX_FORCE: f32 = 19.931_568;
const MIN_DISTANCE: f32 = 1e-6;
const NOISE: f32 = 0.00465;
/// Radians a round.
const GUN_TURN: f32 = 0.1;

/// How sources push, as one number or as one for each lane.
#[derive(Clone, Copy)]
struct Law<T> {
    sign: T,
    log_strength: T,
    /// The power of the squared distance.
    power: T,
}

impl Law<f32> {
    fn of(genome: &Genome, source: &str) -> Self {
        let strength = genome.float(&format!("{source}_strength"));
        let falloff = genome.float(&format!("{source}_falloff")).clamp(-1e6, 1e6);
        Self {
            sign: if strength == 0.0 { 0.0 } else { strength.signum() as f32 },
            log_strength: libm::log2(strength.abs()) as f32,
            power: (falloff / -2.0) as f32,
        }
    }
}

/// Walls, tools and the warning, which all fit in one vector.
struct Landmarks {
    x: Lanes,
    y: Lanes,
    /// 0 along a wall, whose nearest point follows the player, and otherwise 1.
    x_counts: Lanes,
    y_counts: Lanes,
    law: Law<Lanes>,
}

impl Landmarks {
    const NONE: Self = Self {
        x: Lanes::VACANT,
        y: Lanes::VACANT,
        x_counts: Lanes([1.0; LANES]),
        y_counts: Lanes([1.0; LANES]),
        law: Law { sign: Lanes([0.0; LANES]), log_strength: Lanes::VACANT, power: Lanes::VACANT },
    };

    fn set(&mut self, lane: usize, position: Point, law: Law<f32>) {
        (self.x.0[lane], self.y.0[lane]) = (position.x, position.y);
        self.law.sign.0[lane] = law.sign;
        self.law.log_strength.0[lane] = law.log_strength;
        self.law.power.0[lane] = law.power;
    }
}

pub struct Published {
    laws: [Law<f32>; SOURCES.len()],
    landmarks: Landmarks,
    gun_was_on: bool,
    rng: Rng,
}

impl Bot for Published {
    fn params() -> Vec<Param> {
        let pair = |&(source, strength, falloff): &(&str, f64, f64)| {
            let (min, max) = if strength > 0.0 { (0.01, 50.0) } else { (-50.0, -0.01) };
            [
                Param::float(&format!("{source}_strength"), min, max).log().start(strength),
                Param::float(&format!("{source}_falloff"), -1.0, 5.0).start(falloff),
            ]
        };
        SOURCES.iter().flat_map(pair).collect()
    }

    fn new(genome: &Genome, seed: Seed) -> Self {
        Self {
            laws: SOURCES.map(|(source, ..)| Law::of(genome, source)),
            landmarks: Landmarks::NONE,
            gun_was_on: false,
            rng: rng::stream(seed, "apf noise", &[]),
        }
    }

    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, view: View) -> Move {
        // The gun freezes the player, so forces do not matter.
        if view.effects().gun > 0 {
            self.gun_was_on = true;
            return Move { wanted_velocity: Point::ZERO, gun_angle: view.gun_angle() + GUN_TURN };
        }
        if std::mem::take(&mut self.gun_was_on) || view.landmarks_changed() {
            self.find_landmarks(view);
        }
        Move { wanted_velocity: self.force(simd, view) + self.noise(), gun_angle: view.gun_angle() }
    }
}

impl Published {
    fn find_landmarks(&mut self, view: View) {
        let [x_wall, y_wall, _, warning_law, tool_law] = self.laws;
        let corners = [Point::ZERO, Point::new(WIDTH, HEIGHT)];
        let walls = [x_wall, y_wall].into_iter().flat_map(|law| corners.map(|corner| (corner, law)));
        let tools = view.tools().iter().filter(|tool| tool.kind != ToolKind::Dud).map(|tool| (tool.position, tool_law));
        let warning = view.warning().map(|warning| (warning.position, warning_law));
        self.landmarks = Landmarks::NONE;
        self.landmarks.y_counts.0[0..2].fill(0.0);
        self.landmarks.x_counts.0[2..4].fill(0.0);
        for (lane, (position, law)) in walls.chain(tools).chain(warning).enumerate() {
            self.landmarks.set(lane, position, law);
        }
    }

    #[inline(always)]
    fn force<S: Simd>(&self, simd: S, view: View) -> Point {
        let (player_x, player_y) = (f32x16::splat(simd, view.player().x), f32x16::splat(simd, view.player().y));
        let [_, _, ball, ..] = self.laws;
        let (log_strength, power) = (f32x16::splat(simd, ball.log_strength), f32x16::splat(simd, ball.power));
        let mut from_balls = [f32x16::splat(simd, 0.0); 2];
        for (x, y) in view.ball_positions() {
            from_balls = add_push(from_balls, player_x - x.load(simd), player_y - y.load(simd), log_strength, power);
        }

        let Landmarks { x, y, x_counts, y_counts, law } = &self.landmarks;
        let (dx, dy) =
            ((player_x - x.load(simd)) * x_counts.load(simd), (player_y - y.load(simd)) * y_counts.load(simd));
        let (none, sign) = ([f32x16::splat(simd, 0.0); 2], law.sign.load(simd));
        let from_landmarks = add_push(none, dx, dy, law.log_strength.load(simd), law.power.load(simd));
        Point::new(
            from_balls[0].mul_add_precise(ball.sign, from_landmarks[0] * sign).reduce_sum(),
            from_balls[1].mul_add_precise(ball.sign, from_landmarks[1] * sign).reduce_sum(),
        )
    }

    #[inline(always)]
    fn noise(&mut self) -> Point {
        let bits = self.rng.next_u64();
        Point::new(bits as i32 as f32, (bits >> 32) as i32 as f32) * (NOISE / i32::MAX as f32)
    }
}

/// Adds the push of the sources from which the player is (dx, dy) away. One exactly at the player gives none.
#[inline(always)]
fn add_push<S: Simd>(
    [sum_x, sum_y]: [f32x16<S>; 2],
    dx: f32x16<S>,
    dy: f32x16<S>,
    log_strength: f32x16<S>,
    power: f32x16<S>,
) -> [f32x16<S>; 2] {
    let distance_squared = length_squared(dx, dy);
    let log_squared = log2(distance_squared.max(MIN_DISTANCE * MIN_DISTANCE));
    let log_force = log_squared.mul_add_precise(power, log_strength).min(LOG_MAX_FORCE);
    let force_over_distance = exp2(log_squared.mul_add_precise(-0.5, log_force));
    let pushes = distance_squared.simd_gt(0.0);
    [
        pushes.select(dx.mul_add_precise(force_over_distance, sum_x), sum_x),
        pushes.select(dy.mul_add_precise(force_over_distance, sum_y), sum_y),
    ]
}
