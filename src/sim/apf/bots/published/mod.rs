//! The potential-field bot of Nerde Nolzda's post "Tioj2000: APF and Genetic Algorithms".

mod field;

use fearless_simd::prelude::*;
use rand::Rng as _;

use super::Bot;
use crate::rng::{self, Rng, Seed};
use crate::sim::apf::lanes::Points;
use crate::sim::apf::point::Point;
use crate::sim::apf::rules::{Move, ToolKind, View};
use crate::space::{Genome, Param};
use field::{Landmarks, Law};

/// Each kind of source, with its published strength and falloff.
const SOURCES: [(&str, f64, f64); 5] = [
    ("x_wall", 7.664862, 1.5181553),
    ("y_wall", 2.0193303, 0.8539136),
    ("ball", 1.7233956, 1.9903361),
    ("warning", 2.9100385, 3.1485682),
    ("tool", -0.9199132, 0.26406258),
];
const NOISE: f32 = 0.00465;
/// Radians a round.
const GUN_TURN: f32 = 0.1;

pub struct Published {
    laws: [Law; SOURCES.len()],
    landmarks: Landmarks,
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
        let laws @ [x_wall, y_wall, ..] = SOURCES.map(|(source, ..)| Law::of(genome, source));
        Self { laws, landmarks: Landmarks::new(x_wall, y_wall, None), rng: rng::stream(seed, "apf noise", &[]) }
    }

    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, view: View) -> Move {
        if view.landmarks_changed() {
            self.find_landmarks(view);
        }
        // The gun freezes the player, so forces do not matter.
        if view.effects().gun > 0 {
            return Move { wanted_velocity: Point::ZERO, gun_angle: view.gun_angle() + GUN_TURN };
        }
        Move { wanted_velocity: self.force(simd, view) + self.noise(), gun_angle: view.gun_angle() }
    }
}

impl Published {
    fn find_landmarks(&mut self, view: View) {
        let [x_wall, y_wall, _, warning_law, tool_law] = self.laws;
        let tools = view.tools().iter().filter(|tool| tool.kind != ToolKind::Dud).map(|tool| (tool.position, tool_law));
        let warning = view.warning().map(|warning| (warning.position, warning_law));
        self.landmarks = Landmarks::new(x_wall, y_wall, tools.chain(warning));
    }

    #[inline(always)]
    fn force<S: Simd>(&self, simd: S, view: View) -> Point {
        let player = Points::splat(simd, view.player());
        let [_, _, ball, ..] = self.laws;
        let (mut forces, law) = (self.landmarks.forces(simd, view.player()), ball.splat(simd));
        for (x, y) in view.ball_positions() {
            forces = law.push(forces, player - Points::load(simd, x, y));
        }
        Point::new(forces.x.reduce_sum(), forces.y.reduce_sum())
    }

    #[inline(always)]
    fn noise(&mut self) -> Point {
        let bits = self.rng.next_u64();
        Point::new(bits as i32 as f32, (bits >> 32) as i32 as f32) * (NOISE / i32::MAX as f32)
    }
}
