//! Areas that kill balls: squares, circles, the eater and the sweeper.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::HEIGHT;
use super::balls::{Area, Balls};
use super::swarm::Swarm;
use crate::sim::apf::lanes::length_squared;
use crate::sim::apf::point::Point;

pub const EATER_REACH: f32 = 3.5;
pub const SWEEPER_DEPTH: f32 = 8.0;

/// Moving shapes of one kind.
#[derive(Default)]
pub struct Shapes {
    /// x, y, velocity x and y, reach from the centre, rounds left.
    records: Swarm<6>,
}

impl Shapes {
    pub fn add(&mut self, centre: Point, velocity: Point, reach: f32, rounds: u32) {
        self.records.push([centre.x, centre.y, velocity.x, velocity.y, reach, rounds as f32]);
    }

    /// Each shape's centre and reach.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Point, f32)> {
        self.records.iter().map(|[x, y, _, _, reach, _]| (Point::new(x, y), reach))
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S) {
        self.records.sweep(
            #[inline(always)]
            |[x, y, vx, vy, _, rounds_left]| {
                x.store(x.load(simd) + vx.load(simd));
                y.store(y.load(simd) + vy.load(simd));
                rounds_left.store(rounds_left.load(simd) - 1.0);
                rounds_left.load(simd).simd_lt(0.0).to_bitmask()
            },
        );
    }
}

#[derive(Clone, Copy)]
pub struct Eater {
    pub position: Point,
    pub rounds_left: u32,
}

impl Area for Eater {
    #[inline(always)]
    fn covers<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> mask32x16<S> {
        in_circle(x, y, self.position, EATER_REACH)
    }
}

/// A band across the whole field.
#[derive(Clone, Copy)]
pub struct Sweeper {
    pub y: f32,
}

impl Area for Sweeper {
    #[inline(always)]
    fn covers<S: Simd>(&self, _: f32x16<S>, y: f32x16<S>) -> mask32x16<S> {
        y.simd_ge(self.y) & y.simd_le(self.y + SWEEPER_DEPTH)
    }
}

#[derive(Default)]
pub struct Zones {
    pub squares: Shapes,
    pub circles: Shapes,
    pub eater: Option<Eater>,
    pub sweeper: Option<Sweeper>,
}

/// The squares and circles.
impl Area for Zones {
    #[inline(always)]
    fn covers<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> mask32x16<S> {
        let mut covered = mask32x16::splat(x.simd, false);
        for (centre, reach) in self.squares.iter() {
            covered |= (x - centre.x).abs().simd_le(reach) & (y - centre.y).abs().simd_le(reach);
        }
        for (centre, radius) in self.circles.iter() {
            covered |= in_circle(x, y, centre, radius);
        }
        covered
    }
}

impl Zones {
    /// Ages and moves each zone, and removes the balls in it.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, balls: &mut Balls) {
        if self.squares.records.len() + self.circles.records.len() > 0 {
            self.squares.advance(simd);
            self.circles.advance(simd);
            balls.clear(simd, self);
        }
        if let Some(eater) = &mut self.eater {
            if eater.rounds_left.is_multiple_of(8) {
                eater.position = balls.nearest(simd, eater.position).unwrap_or(eater.position);
                balls.clear(simd, eater);
            }
            eater.rounds_left -= 1;
            self.eater.take_if(|eater| eater.rounds_left == 0);
        }
        if let Some(sweeper) = &mut self.sweeper {
            balls.clear(simd, sweeper);
            sweeper.y += 0.6;
            self.sweeper.take_if(|sweeper| sweeper.y > HEIGHT);
        }
    }
}

#[inline(always)]
fn in_circle<S: Simd>(x: f32x16<S>, y: f32x16<S>, centre: Point, radius: f32) -> mask32x16<S> {
    length_squared(x - centre.x, y - centre.y).simd_le(radius * radius)
}
