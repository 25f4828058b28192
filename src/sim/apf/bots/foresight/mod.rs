//! A bot that looks ahead. It flies sixteen courses a few rounds into the future, one in each vector lane, and takes
//! the one that ends lowest in a potential field without meeting a ball on the way.

mod courses;
mod potential;
mod risk;

use courses::{Course, Courses};
use fearless_simd::Simd;
use potential::Potential;
use risk::Risk;

use super::Bot;
use crate::rng::Seed;
use crate::sim::apf::lanes::least_lane;
use crate::sim::apf::point::Point;
use crate::sim::apf::rules::{Move, View};
use crate::space::{Genome, Param};

/// How many rounds pass between plans.
const PLANNING_INTERVAL: u32 = 2;

pub struct Foresight {
    potential: Potential,
    risk: Risk,
    gun_turn: f32,
    course: Course,
}

impl Bot for Foresight {
    fn params() -> Vec<Param> {
        [Potential::params(), Risk::params(), vec![Param::float("gun_turn", 0.0, 0.6).start(0.1)]].concat()
    }

    fn new(genome: &Genome, _seed: Seed) -> Self {
        Self {
            potential: Potential::new(genome),
            risk: Risk::new(genome),
            gun_turn: number(genome, "gun_turn"),
            course: Course::default(),
        }
    }

    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, view: View) -> Move {
        self.potential.watch(view);
        if view.effects().gun > 0 {
            return Move { wanted_velocity: Point::ZERO, gun_angle: view.gun_angle() + self.gun_turn };
        }
        if view.round().is_multiple_of(PLANNING_INTERVAL) {
            let courses = Courses::around(simd, self.course, view.round() / PLANNING_INTERVAL);
            let path = courses.fly(view.player(), view.velocity());
            let cost = self.potential.of(simd, view, &path) + self.risk.of(simd, view, &path);
            self.course = courses.lane(least_lane(cost));
        }
        Move { wanted_velocity: self.course.follow(), gun_angle: view.gun_angle() }
    }
}

/// A parameter, kept small enough that every cost is finite.
fn number(genome: &Genome, name: &str) -> f32 {
    genome.float(name).clamp(-1e6, 1e6) as f32
}
