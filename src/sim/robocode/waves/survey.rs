//! Turns sightings into situations. The costly parts, which run the target round the field, do sixteen at once.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::Situation;
use super::lanes::{LANES, Vectors, sign};
use crate::sim::robocode::rules::{Area, BODY_TURN, BRAKING, TOP_SPEED};
use crate::sim::robocode::sighting::Sighting;

/// The length of the stick with which an escaping target feels for walls.
const STICK: f32 = 120.0;
/// A cornered target can have no room at all on one side, and guess factors are divided by it.
const LEAST_ESCAPE: f32 = 0.05;
/// A wall's distance is found in steps of a hundredth of the classic escape angle.
const WALL_STEPS: usize = 100;
/// The flight time at which that attribute is 1.
const LONG_FLIGHT: f64 = 91.0;

/// One situation for each of up to [`LANES`] sightings; none depends on the others in its batch.
#[inline(always)]
pub fn situations<S: Simd>(simd: S, sightings: &[Sighting], allowed: &Area) -> [Situation; LANES] {
    let batch = Batch::new(simd, sightings, allowed);
    let (walls, escapes) = (batch.wall_distances(), batch.escapes());
    let mut situations = [Situation::default(); LANES];
    for (lane, (situation, sighting)) in situations.iter_mut().zip(sightings).enumerate() {
        let (target, range) = (&sighting.target, sighting.line().length().max(1.0));
        let (line, travel) = (sighting.line() * (1.0 / range), target.travel());
        let (ahead, behind) = if line.cross(travel) < 0.0 { (1, 0) } else { (0, 1) };
        let flight = range / sighting.bullet_speed;
        let attributes = [
            flight / LONG_FLIGHT,
            (target.blip.velocity.abs() + 0.1) / (TOP_SPEED + 0.1),
            line.cross(travel).abs(),
            (line.dot(travel) + 1.0) / 2.0,
            0.5 + target.acceleration * if target.acceleration < 0.0 { 0.25 } else { 0.5 },
            walls[ahead][lane].into(),
            walls[behind][lane].into(),
            f64::from(target.steady_ticks) / flight,
            sighting.ticks_from_shot / 8.0,
        ];
        *situation = Situation {
            attributes: attributes.map(|value| (value as f32).clamp(0.0, 1.0)),
            way: WAYS[ahead],
            range: range as f32,
            classic_escape: batch.classic_escape[lane],
            escape: [ahead, behind].map(|side| (2.0 * libm::atanf(escapes[side][lane])).max(LEAST_ESCAPE)),
        };
    }
    situations
}

/// Clockwise and anticlockwise; results come in this order.
const WAYS: [f32; 2] = [1.0, -1.0];

/// Places count from each wave's origin.
struct Batch<S: Simd> {
    simd: S,
    /// The corners of the area that the target's centre can be in.
    low: Vectors<S>,
    high: Vectors<S>,
    target: Vectors<S>,
    /// A step of length 1 towards the target.
    line: Vectors<S>,
    facing: Vectors<S>,
    velocity: f32x16<S>,
    bullet_speed: f32x16<S>,
    classic_escape: f32x16<S>,
}

/// A target that is fleeing from a wave.
#[derive(Clone, Copy)]
struct Runner<S: Simd> {
    position: Vectors<S>,
    facing: Vectors<S>,
    velocity: f32x16<S>,
    running: mask32x16<S>,
    met_wall: mask32x16<S>,
}

impl<S: Simd> Batch<S> {
    #[inline(always)]
    fn new(simd: S, sightings: &[Sighting], allowed: &Area) -> Self {
        let mut columns = [[0.0; LANES]; 13];
        for lane in 0..LANES {
            let sighting = &sightings[lane.min(sightings.len() - 1)];
            let (low, high) = (allowed.low - sighting.origin, allowed.high - sighting.origin);
            let (target, line, blip) = (sighting.line(), sighting.line().unit(), sighting.target.blip);
            let places = [low, high, target, line, blip.facing].map(|place| [place.x, place.y]);
            let classic_escape = libm::asinf((TOP_SPEED / sighting.bullet_speed) as f32).into();
            let values = places.into_iter().flatten().chain([blip.velocity, sighting.bullet_speed, classic_escape]);
            columns.iter_mut().zip(values).for_each(|(column, value)| column[lane] = value as f32);
        }
        let column = |index: usize| f32x16::load_array(simd, columns[index]);
        let place = |index: usize| Vectors { x: column(2 * index), y: column(2 * index + 1) };
        Self {
            simd,
            low: place(0),
            high: place(1),
            target: place(2),
            line: place(3),
            facing: place(4),
            velocity: column(10),
            bullet_speed: column(11),
            classic_escape: column(12),
        }
    }

    #[inline(always)]
    fn allows(&self, place: Vectors<S>) -> mask32x16<S> {
        let across = place.x.simd_ge(self.low.x) & place.x.simd_le(self.high.x);
        across & place.y.simd_ge(self.low.y) & place.y.simd_le(self.high.y)
    }

    /// How far the target could circle at its present range before meeting a wall, in classic escape angles up to 1.
    #[inline(always)]
    fn wall_distances(&self) -> [f32x16<S>; 2] {
        let step = self.classic_escape / WALL_STEPS as f32;
        let turns = [Vectors::slight_turn(step), Vectors::slight_turn(-step)];
        let mut places = [self.target; 2];
        let mut free = [mask32x16::splat(self.simd, true); 2];
        let mut steps = [f32x16::splat(self.simd, 0.0); 2];
        for _ in 0..WALL_STEPS {
            for side in 0..2 {
                places[side] = places[side].turned(turns[side]);
                free[side] &= self.allows(places[side]);
                steps[side] = free[side].select(steps[side] + 1.0, steps[side]);
            }
        }
        [steps[0] / WALL_STEPS as f32, steps[1] / WALL_STEPS as f32]
    }

    /// The precise escape angles, as half tangents: those of a dash at right angles to the line of fire or,
    /// if that meets a wall and sliding along the wall gets further, of the slide.
    #[inline(always)]
    fn escapes(&self) -> [f32x16<S>; 2] {
        let dashes = self.flee::<false>([mask32x16::splat(self.simd, true); 2]);
        let slides = self.flee::<true>([dashes[0].met_wall, dashes[1].met_wall]);
        let mut escapes = [self.velocity; 2];
        for side in 0..2 {
            let dash = self.line.half_tangent(dashes[side].position) * WAYS[side];
            escapes[side] = dash.max(self.line.half_tangent(slides[side].position) * WAYS[side]);
        }
        escapes
    }

    /// Runs the target both ways until the wave catches it.
    #[inline(always)]
    fn flee<const SMOOTHS: bool>(&self, running: [mask32x16<S>; 2]) -> [Runner<S>; 2] {
        let (position, facing, velocity) = (self.target, self.facing, self.velocity);
        let start = Runner { position, facing, velocity, running: running[0], met_wall: !running[0] & running[0] };
        let mut runners = [start, Runner { running: running[1], ..start }];
        let mut radius = f32x16::splat(self.simd, 0.0);
        while (runners[0].running | runners[1].running).any_true() {
            radius += self.bullet_speed;
            for (runner, way) in runners.iter_mut().zip(WAYS) {
                let across = Vectors { x: self.line.y * way, y: self.line.x * -way };
                runner.steer(if SMOOTHS { self.smoothed(runner.position, across, way) } else { across });
                let next = runner.position.plus(runner.facing.times(runner.velocity));
                let x = next.x.max(self.low.x).min(self.high.x);
                let y = next.y.max(self.low.y).min(self.high.y);
                runner.position = Vectors::select(runner.running, Vectors { x, y }, runner.position);
                if !SMOOTHS {
                    runner.met_wall |= runner.running & !self.allows(next);
                }
                runner.running &= !runner.met_wall & runner.position.dot(runner.position).simd_gt(radius * radius);
            }
        }
        runners
    }

    /// Swings a direction inwards until the stick's tip is clear of the walls. Corners need the first walls again.
    #[inline(always)]
    fn smoothed(&self, at: Vectors<S>, wanted: Vectors<S>, way: f32) -> Vectors<S> {
        let room_x = [(self.low.x - at.x) * (1.0 / STICK), (self.high.x - at.x) * (1.0 / STICK)];
        let room_y = [(self.low.y - at.y) * (1.0 / STICK), (self.high.y - at.y) * (1.0 / STICK)];
        let (x, y) = swing(wanted.x, wanted.y, room_x, -way);
        let (y, x) = swing(y, x, room_y, way);
        let (x, y) = swing(x, y, room_x, -way);
        Vectors { x, y }
    }
}

/// Limits one part of a direction of length 1, and lets the other make up the length.
#[inline(always)]
fn swing<S: Simd>(part: f32x16<S>, other: f32x16<S>, room: [f32x16<S>; 2], way: f32) -> (f32x16<S>, f32x16<S>) {
    let limited = part.max(room[0]).min(room[1]);
    if limited.simd_eq(part).all_true() {
        return (part, other);
    }
    let rest = (-(limited * limited) + 1.0).max(0.0).sqrt() * (sign(part) * way);
    (limited, limited.simd_eq(part).select(other, rest))
}

impl<S: Simd> Runner<S> {
    /// One tick's turn and change of speed, by the engine's rules for a robot with far to go.
    #[inline(always)]
    fn steer(&mut self, wanted: Vectors<S>) {
        // Whichever end is nearer to the wanted direction is the front.
        let end = sign(self.facing.dot(wanted));
        let (facing, velocity) = (self.facing.times(end), self.velocity * end);
        let limit = (velocity.abs() * (-0.6 / TOP_SPEED as f32) + 1.0) * BODY_TURN as f32;
        let turn = Vectors::slight_turn(limit);
        let turned = facing.turned(Vectors { x: turn.x * sign(facing.cross(wanted)), y: turn.y });
        self.facing = Vectors::select(facing.dot(wanted).simd_ge(turn.y), wanted, turned);
        let unbraked = velocity.max(velocity / BRAKING as f32) + 1.0;
        self.velocity = unbraked.min(velocity + BRAKING as f32).min(TOP_SPEED as f32);
    }
}
