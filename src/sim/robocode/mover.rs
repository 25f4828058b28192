//! A family of random movers: each orbits its enemy and slides along walls, with habits of its own.

use rand::RngExt;

use super::rules::{Area, HALF_ROBOT, Orders, Robot, State, TOP_SPEED, Vector};
use crate::rng::Rng;

/// Habits that last a whole battle. A mover goes in legs, and draws a new plan at the end of each.
#[derive(Clone, Debug)]
pub struct Style {
    favourite_range: f64,
    /// The length of the stick with which it feels for walls.
    stick: f64,
    shortest_leg: f64,
    /// The mean number of ticks by which a leg is longer than the shortest.
    leg_spread: f64,
    /// Whether its legs are longer when bullets take longer to arrive.
    paced_by_range: bool,
    reverse_chance: f64,
    slow_chance: f64,
    pause_chance: f64,
    /// The most by which a leg slants from the orbit.
    wobble: f64,
    /// Whether it turns back when a wall would drive it at its enemy.
    bounces: bool,
    /// The chance that a shot, seen as a drop in the enemy's energy, ends a leg.
    startle_chance: f64,
}

impl Style {
    pub fn draw(rng: &mut Rng) -> Self {
        let habit = |rng: &mut Rng, most: f64| if rng.random() { rng.random_range(0.0..most) } else { 0.0 };
        Self {
            favourite_range: rng.random_range(350.0..650.0),
            stick: rng.random_range(110.0..180.0),
            shortest_leg: rng.random_range(1.0..10.0),
            leg_spread: rng.random_range(5.0..20.0),
            paced_by_range: rng.random(),
            reverse_chance: rng.random_range(0.5..1.0),
            slow_chance: habit(rng, 0.7),
            pause_chance: habit(rng, 0.4),
            wobble: habit(rng, 0.5),
            bounces: rng.random(),
            startle_chance: habit(rng, 1.0),
        }
    }
}

/// A mover in one round.
pub struct Mover<'a> {
    style: &'a Style,
    rng: Rng,
    /// Where the stick's tip must stay.
    safe: Area,
    /// 1 to circle clockwise, otherwise -1.
    way: f64,
    speed: f64,
    slant: f64,
    leg_ticks: f64,
    pause_ticks: u32,
}

impl<'a> Mover<'a> {
    pub fn new(style: &'a Style, field: Vector, mut rng: Rng) -> Self {
        let (way, safe) = (if rng.random() { 1.0 } else { -1.0 }, Area::inside(field, HALF_ROBOT + 4.0));
        Self { style, rng, safe, way, speed: TOP_SPEED, slant: 0.0, leg_ticks: 0.0, pause_ticks: 0 }
    }

    pub fn notice_shot(&mut self) {
        if self.rng.random_bool(self.style.startle_chance) {
            self.plan_leg();
        }
    }

    pub fn orders(&mut self, robot: &Robot, enemy: Vector) -> Orders {
        let (range, outwards) = ((robot.position - enemy).length(), (robot.position - enemy).unit());
        if self.pause_ticks > 0 {
            self.pause_ticks -= 1;
        } else {
            let pace = if self.style.paced_by_range { 450.0 / range.max(100.0) } else { 1.0 };
            self.leg_ticks += pace;
            if self.leg_ticks > self.style.shortest_leg && self.rng.random::<f64>() * self.style.leg_spread < pace {
                self.plan_leg();
            }
        }

        let mut course = self.course(robot.position, outwards, range);
        let cornered = self.style.bounces && course.dot(outwards) < -0.7 && self.leg_ticks > 8.0;
        if cornered || robot.state == State::Rammed {
            (self.way, self.leg_ticks) = (-self.way, 0.0);
            course = self.course(robot.position, outwards, range);
        }
        // It drives backwards if that takes less turning.
        let end = if robot.facing.dot(course) < 0.0 { -1.0 } else { 1.0 };
        let turn = libm::asin((end * robot.facing.cross(course)).clamp(-1.0, 1.0));
        let speed = if self.pause_ticks > 0 { 0.0 } else { self.speed };
        Orders { ahead: Some(100.0 * end), turn: Some(turn), max_velocity: Some(speed), ..Orders::default() }
    }

    fn plan_leg(&mut self) {
        let (style, rng) = (self.style, &mut self.rng);
        if rng.random_bool(style.reverse_chance) {
            self.way = -self.way;
        }
        self.speed = if rng.random_bool(style.slow_chance) { rng.random_range(2.0..TOP_SPEED) } else { TOP_SPEED };
        self.pause_ticks = if rng.random_bool(style.pause_chance) { rng.random_range(4..16) } else { 0 };
        self.slant = style.wobble * rng.random_range(-1.0..1.0);
        self.leg_ticks = 0.0;
    }

    /// The direction to go in: round the enemy, towards the favourite range, and swung clear of the walls.
    fn course(&self, at: Vector, outwards: Vector, range: f64) -> Vector {
        let slant = (1.0 - range / self.style.favourite_range).clamp(-0.5, 0.7) + self.slant;
        let wanted = (Vector::new(outwards.y, -outwards.x) * self.way + outwards * slant).unit();
        let (low, high) =
            ((self.safe.low - at) * (1.0 / self.style.stick), (self.safe.high - at) * (1.0 / self.style.stick));
        let swing = |part: f64, other: f64, low: f64, high: f64, way: f64| {
            let limited = part.clamp(low, high);
            if limited == part {
                (part, other)
            } else {
                (limited, (1.0 - limited * limited).sqrt() * way * (part - limited).signum())
            }
        };
        let (x, y) = swing(wanted.x, wanted.y, low.x, high.x, -self.way);
        let (y, x) = swing(y, x, low.y, high.y, self.way);
        let (x, y) = swing(x, y, low.x, high.x, -self.way);
        Vector::new(x, y)
    }
}
