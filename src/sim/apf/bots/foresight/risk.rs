//! The danger of meeting a ball along each course.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::courses::{HORIZON, Path};
use super::number;
use crate::sim::apf::lanes::{Points, exp2, lanes_of};
use crate::sim::apf::point::Point;
use crate::sim::apf::rules::{BALL_SPEED, View, WAKING_AGE};
use crate::space::{Genome, Param};

/// A path is checked this many rounds at a time, which is as many as fit in registers.
const LEG: usize = 8;
/// For each leg, a circle round the balls that matter: how many rounds of coasting lead to its centre, and its radius.
const SURROUNDINGS: [(f32, f32); HORIZON / LEG] = [(3.0, 7.5), (4.0, 15.0)];
const FAR: f32 = 1e4;

/// For each round of a leg, the squared distance to the nearest ball.
type Clearance<S> = [f32x16<S>; LEG];

/// How the odds of a hit depend on the distance: even at `radius`, and halving with each `1 / sharpness` beyond it.
struct Edge {
    radius: f32,
    sharpness: f32,
}

pub struct Risk {
    /// The cost of being dead after each round.
    costs: [f32; HORIZON],
    shield_caution: f32,
    ball: Edge,
    special: Edge,
    pursuit: f32,
    waking_margin: f32,
}

impl Risk {
    pub fn params() -> Vec<Param> {
        vec![
            Param::float("caution", 3.0, 300.0).log().start(30.0),
            Param::float("risk_half_life", 0.7, 20.0).log().start(4.0),
            Param::float("shield_caution", 0.03, 3.0).log().start(1.0),
            Param::float("ball_radius", 0.7, 1.6).start(1.1),
            Param::float("ball_sharpness", 3.0, 100.0).log().start(20.0),
            Param::float("special_radius", 0.7, 1.6).start(1.1),
            Param::float("special_sharpness", 3.0, 100.0).log().start(20.0),
            Param::float("pursuit", 0.0, 1.5).start(1.0),
            Param::float("waking_margin", 0.0, 25.0).start(LEG as f64),
        ]
    }

    pub fn new(genome: &Genome) -> Self {
        let (caution, half_life) = (number(genome, "caution"), number(genome, "risk_half_life").max(0.01));
        let edge = |kind| Edge {
            radius: number(genome, &format!("{kind}_radius")),
            sharpness: number(genome, &format!("{kind}_sharpness")),
        };
        Self {
            costs: std::array::from_fn(|round| caution * libm::exp2f(-(round as f32) / half_life)),
            shield_caution: number(genome, "shield_caution"),
            ball: edge("ball"),
            special: edge("special"),
            pursuit: number(genome, "pursuit") * BALL_SPEED,
            waking_margin: number(genome, "waking_margin"),
        }
    }

    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, view: View, path: &Path<S>) -> f32x16<S> {
        let (mut total, mut log_odds) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, f32::MIN));
        // A leg is safe if the blades last to its end.
        let safe_rounds = view.effects().blades as usize;
        for (index, waypoints) in path.as_chunks::<LEG>().0.iter().enumerate().skip(safe_rounds / LEG) {
            let (coasting, radius) = SURROUNDINGS[index];
            let centre = view.player() + view.velocity() * coasting;
            let leg = Leg { waypoints, start: (index * LEG) as f32, centre, radius };
            let (to_ball, to_special) = (leg.to_balls(simd, view, self.waking_margin), leg.to_specials(simd, view));
            for (step, round) in (index * LEG..).take(LEG).enumerate() {
                // A homing ball may come from any side, so it counts as a disc that grows.
                let ball_gap = to_ball[step].sqrt() - (self.ball.radius + self.pursuit * round as f32);
                let special_gap = to_special[step].sqrt() - self.special.radius;
                // A course is as bad as its worst moment so far, so an early hit is paid for in every later round.
                log_odds = log_odds.max((ball_gap * -self.ball.sharpness).max(special_gap * -self.special.sharpness));
                let odds = exp2(log_odds.min(20.0));
                total += odds / (odds + 1.0) * self.costs[round];
            }
        }
        total * if view.effects().shield { self.shield_caution } else { 1.0 }
    }
}

/// A part of the path, and a circle round the balls that it might meet.
struct Leg<'a, S: Simd> {
    waypoints: &'a [Points<S>; LEG],
    /// In rounds from now.
    start: f32,
    centre: Point,
    radius: f32,
}

impl<S: Simd> Leg<'_, S> {
    /// Leaves out normal balls that stay harmless for more than `waking_margin` rounds of the leg.
    #[inline(always)]
    fn to_balls(&self, simd: S, view: View, waking_margin: f32) -> Clearance<S> {
        let mut clearance = [f32x16::splat(simd, FAR); LEG];
        for (positions, ages) in view.normal_balls(simd) {
            let is_near = (positions - self.centre).length_squared().simd_lt(self.radius * self.radius);
            for lane in lanes_of(is_near & ages.simd_ge(WAKING_AGE - waking_margin - self.start)) {
                let ball = positions.lane(lane);
                for (least, &waypoint) in clearance.iter_mut().zip(self.waypoints) {
                    *least = (*least).min((waypoint - ball).length_squared());
                }
            }
        }
        clearance
    }

    /// Special balls are taken to fly straight on.
    #[inline(always)]
    fn to_specials(&self, simd: S, view: View) -> Clearance<S> {
        let mut clearance = [f32x16::splat(simd, FAR); LEG];
        for block in 0..view.special_blocks() {
            let (positions, velocities) = view.special_balls(simd, block);
            let at_start = positions + velocities * self.start;
            let midway = at_start + velocities * (LEG as f32 / 2.0);
            for lane in lanes_of((midway - self.centre).length_squared().simd_lt(self.radius * self.radius)) {
                let (mut ball, velocity) = (Points::splat(simd, at_start.lane(lane)), velocities.lane(lane));
                for (least, &waypoint) in clearance.iter_mut().zip(self.waypoints) {
                    *least = (*least).min((waypoint - ball).length_squared());
                    ball = ball + velocity;
                }
            }
        }
        clearance
    }
}
