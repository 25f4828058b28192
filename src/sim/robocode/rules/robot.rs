//! One robot: its orders, and how it turns, moves and meets walls.

use std::f64::consts::FRAC_PI_2;

use super::geometry::{Area, HALF_ROBOT, Vector, absolute_angle, relative_angle};

pub const START_HEAT: f64 = 3.0;
pub const TOP_SPEED: f64 = 8.0;
pub const BRAKING: f64 = 2.0;
pub const BODY_TURN: f64 = 10f64.to_radians();
const GUN_TURN: f64 = 20f64.to_radians();
const RADAR_TURN: f64 = 45f64.to_radians();
const RADAR_RANGE: f64 = 1200.0;

/// The engine takes numbers this close as equal.
const NEAR: f64 = 1e-5;

/// What a robot asks for between ticks. Each order replaces the last of its kind; the others carry on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Orders {
    pub ahead: Option<f64>,
    pub turn: Option<f64>,
    pub gun: Option<f64>,
    pub radar: Option<f64>,
    pub max_velocity: Option<f64>,
    pub max_turn_rate: Option<f64>,
    /// Whether the gun holds its heading while the body turns.
    pub adjust_gun: Option<bool>,
    /// Whether the radar holds its heading while the body and the gun turn.
    pub adjust_radar: Option<bool>,
    /// A shot of this power in the next tick, if the gun is cool.
    pub fire: Option<f64>,
}

/// How a robot's latest tick ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Active,
    HitWall,
    Rammed,
    Dead,
}

#[derive(Clone, Debug)]
pub struct Robot {
    pub position: Vector,
    pub heading: f64,
    /// The heading as a step of length 1.
    pub facing: Vector,
    pub velocity: f64,
    pub energy: f64,
    pub gun_heading: f64,
    pub gun_heat: f64,
    pub radar_heading: f64,
    pub state: State,
    /// Lags behind the position after a ram.
    pub hit_box: Area,
    pub distance_left: f64,
    pub turn_left: f64,
    pub gun_turn_left: f64,
    pub(super) shots: u32,
    /// Whether it is too fast to stop within its distance.
    pub(super) overshooting: bool,
    radar_turn_left: f64,
    max_velocity: f64,
    max_turn_rate: f64,
    adjust_gun: bool,
    adjust_radar: bool,
    /// Its position and its body, gun and radar headings before its latest move.
    before: (Vector, [f64; 3]),
}

impl Robot {
    /// As at the start of a round.
    pub fn new(position: Vector, heading: f64) -> Self {
        Self {
            position,
            heading,
            facing: Vector::towards(heading),
            velocity: 0.0,
            energy: 100.0,
            gun_heading: heading,
            gun_heat: START_HEAT,
            radar_heading: heading,
            state: State::Active,
            hit_box: Area::hit_box(position),
            distance_left: 0.0,
            turn_left: 0.0,
            gun_turn_left: 0.0,
            shots: 0,
            overshooting: false,
            radar_turn_left: 0.0,
            max_velocity: TOP_SPEED,
            max_turn_rate: BODY_TURN,
            adjust_gun: false,
            adjust_radar: false,
            before: (position, [heading; 3]),
        }
    }

    pub fn is_alive(&self) -> bool {
        self.state != State::Dead
    }

    /// Takes every order but the one to fire.
    pub fn obey(&mut self, orders: &Orders) {
        if self.energy > 0.0 {
            self.distance_left = orders.ahead.unwrap_or(self.distance_left);
            self.turn_left = orders.turn.unwrap_or(self.turn_left);
        }
        self.gun_turn_left = orders.gun.unwrap_or(self.gun_turn_left);
        self.radar_turn_left = orders.radar.unwrap_or(self.radar_turn_left);
        self.max_velocity = orders.max_velocity.map_or(self.max_velocity, |most| most.abs().min(TOP_SPEED));
        self.max_turn_rate = orders.max_turn_rate.map_or(self.max_turn_rate, |most| most.abs().min(BODY_TURN));
        self.adjust_gun = orders.adjust_gun.unwrap_or(self.adjust_gun);
        self.adjust_radar = orders.adjust_radar.unwrap_or(self.adjust_radar);
    }

    /// A robot with next to no energy has none, and is disabled.
    pub(super) fn set_energy(&mut self, energy: f64) {
        self.energy = energy;
        if energy < 0.01 {
            (self.energy, self.distance_left, self.turn_left) = (0.0, 0.0, 0.0);
        }
    }

    /// One tick of turning and moving, as if it were alone on the field.
    pub fn drive(&mut self, field: Vector) {
        self.before = self.pose();
        if self.state != State::Rammed {
            self.turn_body();
        }
        self.state = State::Active;
        self.turn_gun_and_radar();
        self.roll();
        self.meet_walls(&Area::inside(field, HALF_ROBOT));
    }

    fn pose(&self) -> (Vector, [f64; 3]) {
        (self.position, [self.heading, self.gun_heading, self.radar_heading])
    }

    fn turn_body(&mut self) {
        if self.turn_left == 0.0 {
            return;
        }
        let limit = self.max_turn_rate.min((0.4 + 0.6 * (1.0 - self.velocity.abs() / TOP_SPEED)) * BODY_TURN);
        let step = take_turn(&mut self.turn_left, limit);
        self.heading = absolute_angle(self.heading + step);
        self.gun_heading += step;
        self.radar_heading += step;
        if self.adjust_gun {
            self.gun_turn_left -= step;
        }
        if self.adjust_radar {
            self.radar_turn_left -= step;
        }
        let axis = f64::from((self.heading / FRAC_PI_2 + 0.5) as u8) * FRAC_PI_2;
        if (self.heading - axis).abs() < NEAR && self.turn_left == 0.0 {
            self.heading = absolute_angle(axis);
        }
        self.facing = Vector::towards(self.heading);
    }

    fn turn_gun_and_radar(&mut self) {
        let step = take_turn(&mut self.gun_turn_left, GUN_TURN);
        self.gun_heading = absolute_angle(self.gun_heading + step);
        if self.adjust_radar {
            self.radar_turn_left -= step;
        }
        let radar_step = take_turn(&mut self.radar_turn_left, RADAR_TURN);
        self.radar_heading = absolute_angle(self.radar_heading + step + radar_step);
    }

    fn roll(&mut self) {
        let way = if self.distance_left < 0.0 { -1.0 } else { 1.0 };
        let most = stoppable_speed(self.distance_left.abs()).min(self.max_velocity);
        self.velocity = way * next_speed(way * self.velocity, most);

        let speed = self.velocity.abs();
        // A robot that could not stop in time does not come back.
        if speed < NEAR && self.overshooting {
            (self.distance_left, self.overshooting) = (0.0, false);
        }
        if self.distance_left * self.velocity >= 0.0 {
            let stopping_distance: f64 = [1.0, 2.0, 3.0].iter().map(|ticks| (speed - BRAKING * ticks).max(0.0)).sum();
            self.overshooting = stopping_distance > self.distance_left.abs();
        }
        self.distance_left -= self.velocity;
        if self.velocity != 0.0 {
            self.position = self.position + self.facing * self.velocity;
            self.hit_box = Area::hit_box(self.position);
        }
    }

    fn meet_walls(&mut self, allowed: &Area) {
        if allowed.contains(self.position) {
            return;
        }
        let mut back = allowed.nearest_to(self.position) - self.position;
        // It backs out along its heading, and in a corner only the side wall decides how far.
        if self.heading % FRAC_PI_2 != 0.0 {
            let slope = libm::tan(self.heading);
            back =
                if back.x == 0.0 { Vector::new(back.y * slope, back.y) } else { Vector::new(back.x, back.x / slope) };
        }
        self.position = allowed.nearest_to(self.position + back);
        self.hit_box = Area::hit_box(self.position);
        self.set_energy(self.energy - (self.velocity.abs() / 2.0 - 1.0).max(0.0));
        (self.velocity, self.distance_left, self.state) = (0.0, 0.0, State::HitWall);
    }

    /// Whether its latest move took it into the other robot.
    pub(super) fn runs_into(&self, other: &Self) -> bool {
        if !other.is_alive() || !self.hit_box.overlaps(&other.hit_box) {
            return false;
        }
        let bearing = relative_angle((other.position - self.position).heading() - self.heading).abs();
        self.velocity > 0.0 && bearing < FRAC_PI_2 || self.velocity < 0.0 && bearing > FRAC_PI_2
    }

    /// Takes back its latest move, but leaves its hit box where that move put it, as the engine does.
    pub(super) fn rebound(&mut self) {
        self.position = self.position - self.facing * self.velocity;
        (self.velocity, self.distance_left, self.state) = (0.0, 0.0, State::Rammed);
    }

    /// Whether its radar swept over the other robot in the latest tick. One that did not stir does not scan.
    pub fn scans(&self, other: &Self) -> bool {
        if !self.is_alive() || !other.is_alive() || self.before == self.pose() {
            return false;
        }
        let (_, [.., start]) = self.before;
        let sweep = relative_angle(self.radar_heading - start);
        let edge_meets =
            |heading| other.hit_box.touches(self.position, self.position + Vector::towards(heading) * RADAR_RANGE);
        let in_beam = |place: Vector| {
            let offset = place - self.position;
            offset.length() <= RADAR_RANGE && (0.0..=1.0).contains(&(relative_angle(offset.heading() - start) / sweep))
        };
        // A box that neither edge meets is in the beam only if its nearest point is.
        edge_meets(start) || edge_meets(self.radar_heading) || in_beam(other.hit_box.nearest_to(self.position))
    }
}

/// Takes as much of a pending turn as one tick allows.
fn take_turn(left: &mut f64, limit: f64) -> f64 {
    let step = left.clamp(-limit, limit);
    *left -= step;
    step
}

/// The highest speed from which a robot can stop after exactly this distance.
fn stoppable_speed(distance: f64) -> f64 {
    const ROOM_AT_TOP_SPEED: f64 = 8.0 + 6.0 + 4.0 + 2.0;
    if distance >= ROOM_AT_TOP_SPEED {
        return TOP_SPEED;
    }
    let ticks = (((4.0 * distance + 1.0).sqrt() - 1.0) / 2.0).ceil().max(1.0);
    (ticks - 1.0) * BRAKING + (distance - ticks * (ticks - 1.0)) / ticks
}

/// The next speed towards the goal. A slow robot that is going the wrong way stops and sets off within one tick.
fn next_speed(speed: f64, most: f64) -> f64 {
    if speed >= 0.0 {
        return (speed + 1.0).min(most).max(speed - BRAKING);
    }
    let ticks_to_stop = -speed / BRAKING;
    (speed + (ticks_to_stop.min(1.0) * BRAKING + (1.0 - ticks_to_stop).max(0.0))).min(most)
}
