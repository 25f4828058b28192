//! Areas that kill balls: squares, circles, the eater and the sweeper.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16, u16x32, u32x16};

use super::HEIGHT;
use super::balls::{Area, Balls};
use super::swarm::Swarm;
use crate::sim::apf::lanes::Points;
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
                (Points::load(simd, x, y) + Points::load(simd, vx, vy)).store(x, y);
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

/// A band across the whole field.
#[derive(Clone, Copy)]
pub struct Sweeper {
    pub y: f32,
}

impl Area for Sweeper {
    #[inline(always)]
    fn covers<S: Simd>(&self, Points { y, .. }: Points<S>) -> mask32x16<S> {
        y.simd_ge(self.y) & y.simd_le(self.y + SWEEPER_DEPTH)
    }
}

#[derive(Default)]
pub struct Zones {
    pub squares: Shapes,
    pub circles: Shapes,
    pub eater: Option<Eater>,
    pub sweeper: Option<Sweeper>,
    grid: SquareGrid,
}

/// Squares on a grid of 1/128 unit, where x and y fit in one word. Fire and the gun leave dozens of squares, and in
/// this form testing sixteen balls against one takes three instructions.
#[derive(Default)]
struct SquareGrid {
    corners: Vec<i32>,
    sides: Vec<i32>,
}

impl SquareGrid {
    const STEPS_PER_UNIT: f32 = 128.0;
    /// How many squares are tested side by side.
    const GROUP: usize = 4;

    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, squares: &Shapes) {
        self.corners.clear();
        self.sides.clear();
        for [x, y, _, _, reach, _] in squares.records.blocks() {
            let reach = reach.load(simd);
            let side: i32x16<S> = (reach * (2.0 * Self::STEPS_PER_UNIT)).to_int();
            self.corners
                .extend_from_slice(Self::pack(Points::load(simd, x, y) - Points { x: reach, y: reach }).as_array());
            self.sides.extend_from_slice((side | (side << 16)).as_array());
        }
        // Copies of the first square fill up the last group.
        for list in [&mut self.corners, &mut self.sides] {
            let end = squares.records.len();
            list.truncate(end.next_multiple_of(Self::GROUP));
            (end..list.len()).for_each(|index| list[index] = list[0]);
        }
    }

    /// Squares stay well inside the grid, so it does no harm that far balls land on its edge.
    #[inline(always)]
    fn pack<S: Simd>(Points { x, y }: Points<S>) -> i32x16<S> {
        let x: i32x16<S> = (x * Self::STEPS_PER_UNIT + 32_768.5).max(0.0).min(65_535.0).to_int();
        let y: i32x16<S> = (y * Self::STEPS_PER_UNIT + 32_768.5).max(0.0).min(65_535.0).to_int();
        x | (y << 16)
    }
}

impl Area for SquareGrid {
    #[inline(always)]
    fn covers<S: Simd>(&self, positions: Points<S>) -> mask32x16<S> {
        let balls: u16x32<S> = Self::pack(positions).bitcast();
        let simd = balls.simd;
        let mut least_excess = [u32x16::splat(simd, u32::MAX); Self::GROUP];
        let groups =
            self.corners.as_chunks::<{ Self::GROUP }>().0.iter().zip(self.sides.as_chunks::<{ Self::GROUP }>().0);
        for (corners, sides) in groups {
            for ((least, &corner), &side) in least_excess.iter_mut().zip(corners).zip(sides) {
                // Below the corner, the difference wraps round to more than any side.
                let from_corner = balls - i32x16::splat(simd, corner).bitcast::<u16x32<S>>();
                let excess = from_corner.saturating_sub(i32x16::splat(simd, side).bitcast::<u16x32<S>>());
                *least = (*least).min(excess.bitcast::<u32x16<S>>());
            }
        }
        let [a, b, c, d] = least_excess;
        a.min(b).min(c.min(d)).simd_eq(0) & !positions.x.is_nan()
    }
}

struct Circle {
    centre: Point,
    radius: f32,
}

impl Area for Circle {
    #[inline(always)]
    fn covers<S: Simd>(&self, balls: Points<S>) -> mask32x16<S> {
        (balls - self.centre).length_squared().simd_le(self.radius * self.radius)
    }
}

impl Zones {
    /// Ages and moves each zone, and removes the balls in it.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, balls: &mut Balls) {
        if self.squares.records.len() > 0 {
            self.squares.advance(simd);
            self.grid.set(simd, &self.squares);
            balls.clear(simd, &self.grid);
        }
        self.circles.advance(simd);
        for (centre, radius) in self.circles.iter() {
            balls.clear(simd, &Circle { centre, radius });
        }
        if let Some(eater) = &mut self.eater {
            if eater.rounds_left.is_multiple_of(8) {
                eater.position = balls.nearest(simd, eater.position);
                balls.clear(simd, &Circle { centre: eater.position, radius: EATER_REACH });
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
