//! Normal balls, which home in on the player, and special balls, which fly on set courses.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::patterns::Shot;
use super::swarm::Swarm;
use super::{HEIGHT, WIDTH};
use crate::sim::apf::lanes::{LANES, Lanes, length_squared};
use crate::sim::apf::point::Point;

pub const BALL_SPEED: f32 = 0.12;
/// The age at which a normal ball starts to move and to kill.
pub const WAKING_AGE: f32 = 25.0;
pub const BALL_LIFE: f32 = 650.0;
/// What a web leaves of a ball's speed.
const WEB_PACE: f32 = 0.2;

/// The player as balls meet it in one round.
pub struct Presence {
    pub position: Point,
    /// Balls within this distance die, and normal balls flee. Zero without a weapon.
    pub aura: f32,
    pub shielded: bool,
}

impl Presence {
    /// Which balls leave the game. Notes in `touched` whether one touches the player or its shield.
    #[inline(always)]
    fn meet<S: Simd>(
        &self,
        distance_squared: f32x16<S>,
        expired: mask32x16<S>,
        awake: mask32x16<S>,
        touched: &mut bool,
    ) -> u64 {
        let reach: f32 = if self.shielded { 2.0 } else { 1.0 };
        // A weapon reaches further than the shield, so nothing gets through it.
        let limit = if self.aura > 0.0 { self.aura } else { reach };
        let near = distance_squared.simd_lt(limit * limit);
        let met = (expired | near).to_bitmask();
        if met == 0 || self.aura > 0.0 {
            return met;
        }
        let touching = near & awake & !expired;
        *touched |= touching.any_true();
        if self.shielded { expired | touching } else { expired }.to_bitmask()
    }
}

/// A part of the field.
pub trait Area {
    fn covers<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> mask32x16<S>;
}

#[derive(Default)]
pub struct Balls {
    /// x, y, round of birth, speed.
    pub normal: Swarm<4>,
    /// x, y, velocity x and y, acceleration x and y, last round, pace left by webs.
    pub special: Swarm<8>,
}

impl Balls {
    #[inline]
    pub fn add_normal(&mut self, at: Point, round: u32, webbed: bool) {
        self.normal.push([at.x, at.y, round as f32, BALL_SPEED * pace(webbed)]);
    }

    pub fn add_special(&mut self, shot: Shot, round: u32, webbed: bool) {
        let pace = pace(webbed);
        let Shot { position: at, acceleration: curl, .. } = shot;
        let (velocity, last_round) = (shot.velocity * pace, round as f32 + shot.life * (1.0 / pace));
        self.special.push([at.x, at.y, velocity.x, velocity.y, curl.x, curl.y, last_round, pace]);
    }

    /// Slows each ball, once and for good. Special balls live longer with every web.
    pub fn web(&mut self, round: u32) {
        self.normal.edit_each(|[.., speed]| *speed = BALL_SPEED * WEB_PACE);
        self.special.edit_each(|[_, _, vx, vy, _, _, last_round, pace]| {
            let slowing = WEB_PACE / *pace;
            (*vx, *vy, *pace) = (*vx * slowing, *vy * slowing, WEB_PACE);
            *last_round = round as f32 + (*last_round - round as f32) * (1.0 / WEB_PACE);
        });
    }

    /// Moves every ball, and tells whether one touched the player or its shield before it moved.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, round: u32, player: &Presence) -> bool {
        let (now, mut touched) = (round as f32, false);
        let (player_x, player_y) = (f32x16::splat(simd, player.position.x), f32x16::splat(simd, player.position.y));
        self.special.sweep(
            #[inline(always)]
            |[x, y, vx, vy, ax, ay, last_round, _]| {
                let distance_squared = length_squared(player_x - x.load(simd), player_y - y.load(simd));
                let expired = last_round.load(simd).simd_lt(now);
                for (position, velocity, acceleration) in [(x, vx, ax), (y, vy, ay)] {
                    velocity.store(velocity.load(simd) + acceleration.load(simd));
                    position.store(position.load(simd) + velocity.load(simd));
                }
                player.meet(distance_squared, expired, mask32x16::splat(simd, true), &mut touched)
            },
        );
        let approach = if player.aura > 0.0 { -1.0 } else { 1.0 };
        self.normal.sweep(
            #[inline(always)]
            |[x, y, born, speed]| {
                let (dx, dy, born) = (player_x - x.load(simd), player_y - y.load(simd), born.load(simd));
                let (distance_squared, awake) = (length_squared(dx, dy), born.simd_le(now - WAKING_AGE));
                let step = speed.load(simd) * approach / distance_squared.sqrt();
                x.store(awake.select(dx.mul_add_precise(step, x.load(simd)), x.load(simd)));
                y.store(awake.select(dy.mul_add_precise(step, y.load(simd)), y.load(simd)));
                player.meet(distance_squared, born.simd_lt(now - BALL_LIFE), awake, &mut touched)
            },
        );
        touched
    }

    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, simd: S, area: &impl Area) {
        self.normal.sweep(
            #[inline(always)]
            |[x, y, ..]| area.covers(x.load(simd), y.load(simd)).to_bitmask(),
        );
        self.special.sweep(
            #[inline(always)]
            |[x, y, ..]| area.covers(x.load(simd), y.load(simd)).to_bitmask(),
        );
    }

    /// The positions of both kinds of ball, a vector of x and one of y at a time.
    #[inline]
    pub fn positions(&self) -> impl Iterator<Item = (&Lanes, &Lanes)> {
        let normal = self.normal.blocks().iter().map(|[x, y, ..]| (x, y));
        normal.chain(self.special.blocks().iter().map(|[x, y, ..]| (x, y)))
    }

    /// The nearest ball that is at most 2 outside the field.
    #[inline(always)]
    pub fn nearest<S: Simd>(&self, simd: S, to: Point) -> Option<Point> {
        let [mut least, mut best_x, mut best_y] = [f32x16::splat(simd, f32::INFINITY); 3];
        for (x, y) in self.positions() {
            let (x, y) = (x.load(simd), y.load(simd));
            let distance_squared = length_squared(x - to.x, y - to.y);
            let on_field = x.simd_ge(-2.0) & x.simd_le(WIDTH + 2.0) & y.simd_ge(-2.0) & y.simd_le(HEIGHT + 2.0);
            let nearer = on_field & distance_squared.simd_lt(least);
            least = nearer.select(distance_squared, least);
            (best_x, best_y) = (nearer.select(x, best_x), nearer.select(y, best_y));
        }
        let lane = least.simd_eq(least.reduce_min()).to_bitmask().trailing_zeros() as usize % LANES;
        least[lane].is_finite().then_some(Point::new(best_x[lane], best_y[lane]))
    }
}

#[inline]
fn pace(webbed: bool) -> f32 {
    if webbed { WEB_PACE } else { 1.0 }
}
