//! The ten patterns in which emitters fire special balls.

use std::sync::LazyLock;

use super::heading::{self, DEGREE, FULL_TURN, Heading, direction};
use crate::sim::apf::point::Point;

/// For how many rounds each pattern fires.
pub const DURATIONS: [i32; 10] = [224, 250, 150, 150, 200, 150, 230, 151, 176, 150];

const RIGHT_ANGLE: Heading = 90 * DEGREE;

/// A special ball as it leaves its emitter.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub position: Point,
    pub velocity: Point,
    pub acceleration: Point,
    /// How many rounds it moves for.
    pub life: f32,
}

/// A kind of flight whose life ends at the edge of a box around the emitter.
struct Flight {
    speed: f32,
    /// A constant acceleration, at a right angle to the launch heading.
    curl: f32,
    lives: Vec<f32>,
}

static STRAIGHT: LazyLock<Flight> = LazyLock::new(|| Flight::new(0.4, 0.0));
static FAST: LazyLock<Flight> = LazyLock::new(|| Flight::new(0.5, 0.0));
static CURL_MINUS: LazyLock<Flight> = LazyLock::new(|| Flight::new(0.4, -0.002));
static CURL_PLUS: LazyLock<Flight> = LazyLock::new(|| Flight::new(0.4, 0.002));

impl Flight {
    fn new(speed: f32, curl: f32) -> Self {
        let life = |heading| {
            let (velocity, acceleration) = (direction(heading) * speed, direction(heading + RIGHT_ANGLE) * curl);
            let after = |rounds: f32| velocity * rounds + acceleration * (rounds * (rounds + 1.0) / 2.0);
            let in_box = |at: &Point| (-30.0..=90.0).contains(&at.x) && at.y.abs() <= 40.0;
            (1..).map(|rounds| after(rounds as f32)).take_while(in_box).count() as f32
        };
        Self { speed, curl, lives: (0..FULL_TURN).map(life).collect() }
    }

    fn shot(&self, position: Point, heading: Heading) -> Shot {
        Shot {
            position,
            velocity: direction(heading) * self.speed,
            acceleration: direction(heading + RIGHT_ANGLE) * self.curl,
            life: self.lives[heading::index(heading)],
        }
    }
}

/// What a warning turns into.
#[derive(Clone, Copy, Debug)]
pub struct Emitter {
    pub position: Point,
    pub pattern: usize,
    /// Rounds since it began to fire.
    pub age: i32,
}

impl Emitter {
    pub fn is_spent(&self) -> bool {
        self.age == DURATIONS[self.pattern]
    }

    /// Launches this round's balls.
    pub fn fire(&self, player: Point, mut launch: impl FnMut(Shot)) {
        let (from, t) = (self.position, self.age);
        let timed = |velocity, life| Shot { position: from, velocity, acceleration: Point::ZERO, life };
        match self.pattern {
            // A fan with two pairs of gaps.
            0 if matches!(t % 32, 0 | 5 | 10 | 15 | 20) => {
                for heading in (-11..=11).filter(|k| k % 4 != 0).map(|k| 7 * k) {
                    launch(timed(direction(heading) * 0.5, 191.0));
                }
            }
            // A spray.
            1 => {
                let scrambled = ((4 * t + ((32 * t) ^ (64 * t))) ^ t) % 141;
                launch(timed(direction(if scrambled <= 70 { scrambled } else { scrambled - 141 }) * 0.5, 191.0));
            }
            // Curling rings, whole or in four turning arcs.
            2 if t % 6 == 0 => (0..36).for_each(|k| launch(CURL_MINUS.shot(from, 10 * DEGREE * k))),
            3 if t % 6 == 0 => {
                for k in (0..36).filter(|k| k % 9 < 5) {
                    launch(CURL_MINUS.shot(from, (225 + 10 * k) * DEGREE - 5 * t / 2));
                }
            }
            // Aimed shots.
            4 if t % 10 == 0 => launch(timed((player - from).with_length(0.35), 283.0)),
            // Eight swaying arms.
            5 if t % 3 == 0 => {
                for arm in (0..8).map(|k| 700 + 190 * k) {
                    let sway = (15 * DEGREE) as f32 * direction(27 * t + arm / 20).y;
                    launch(STRAIGHT.shot(from, (arm as f32 + sway) as Heading));
                }
            }
            // A double spiral.
            6 => {
                let heading = 9 * DEGREE * (230 - t);
                launch(FAST.shot(from, heading - 9 * DEGREE / 2));
                launch(FAST.shot(from + direction(heading) * 0.25, heading));
            }
            // Dense rings with one gap each.
            7 if t % 50 == 0 => {
                let gap = if t % 100 == 0 { 0..60 } else { 90..150 };
                let side = if from.y < 25.0 { 1 } else { -1 };
                for heading in (0..120).map(|k| 3 * DEGREE * k).filter(|heading| !gap.contains(heading)) {
                    launch(STRAIGHT.shot(from, side * heading));
                }
            }
            // Slow aimed fans.
            8 if t % 35 == 0 => {
                let aim = heading::from_radians((player - from).angle());
                let life = 1.0 + 2.0 * FAST.shot(from, aim).life;
                (-4..=4).for_each(|k| launch(timed(direction(aim + 15 * DEGREE * k) * 0.25, life)));
            }
            // Four crosses that turn against each other.
            9 => {
                let crosses = [
                    (t % 7 == 0, &CURL_PLUS, 5 * (160 - t)),
                    (t % 7 == 3, &CURL_MINUS, 5 * t),
                    (t % 4 == 0, &STRAIGHT, 6 * (170 - t)),
                    (t % 4 == 2, &STRAIGHT, 6 * t),
                ];
                for (_, flight, heading) in crosses.into_iter().filter(|&(is_due, ..)| is_due) {
                    (0..4).for_each(|arm| launch(flight.shot(from, heading + RIGHT_ANGLE * arm)));
                }
            }
            _ => {}
        }
    }
}
