//! Normal balls, which home in on the player, and special balls, which fly on set courses.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::patterns::Shot;
use super::swarm::Swarm;
use super::{Effects, HEIGHT, WIDTH};
use crate::sim::apf::lanes::{Lanes, Points, least_lane};
use crate::sim::apf::point::Point;

pub const BALL_SPEED: f32 = 0.12;
/// The age at which a normal ball starts to move and to kill.
pub const WAKING_AGE: f32 = 25.0;
pub const BALL_LIFE: f32 = 650.0;
/// What a web leaves of a ball's speed.
const WEB_PACE: f32 = 0.2;

/// The player as balls meet it in one round.
pub struct Presence {
    position: Point,
    /// How near a ball must come to meet the player's weapon, shield or body.
    reach: f32,
    is_armed: bool,
    is_shielded: bool,
}

impl Presence {
    #[inline]
    pub fn new(position: Point, effects: Effects) -> Self {
        Self { position, reach: effects.reach(), is_armed: effects.is_armed(), is_shielded: effects.shield }
    }

    /// Which balls leave the game. Notes in `touched` whether one touches the player or its shield.
    #[inline(always)]
    fn meet<S: Simd>(
        &self,
        distance_squared: f32x16<S>,
        expired: mask32x16<S>,
        awake: mask32x16<S>,
        touched: &mut bool,
    ) -> u64 {
        // A weapon reaches further than the shield, so nothing gets through it.
        let near = distance_squared.simd_lt(self.reach * self.reach);
        let met = (expired | near).to_bitmask();
        if met == 0 || self.is_armed {
            return met;
        }
        let touching = near & awake & !expired;
        *touched |= touching.any_true();
        if self.is_shielded { expired | touching } else { expired }.to_bitmask()
    }
}

/// A part of the field.
pub trait Area {
    fn covers<S: Simd>(&self, balls: Points<S>) -> mask32x16<S>;
}

#[derive(Default)]
pub struct Balls {
    /// x, y, round of birth, speed.
    pub normal: Swarm<4>,
    /// x, y, velocity x and y, acceleration x and y, last round, pace left by webs.
    pub special: Swarm<8>,
    /// How many special balls, at the end of the list, have yet to make their first move.
    pub just_fired: usize,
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
        self.just_fired += 1;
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
        self.just_fired = 0;
        let target = Points::splat(simd, player.position);
        self.special.sweep(
            #[inline(always)]
            |[x, y, vx, vy, ax, ay, last_round, _]| {
                let position = Points::load(simd, x, y);
                let velocity = Points::load(simd, vx, vy) + Points::load(simd, ax, ay);
                velocity.store(vx, vy);
                (position + velocity).store(x, y);
                let (expired, awake) = (last_round.load(simd).simd_lt(now), mask32x16::splat(simd, true));
                player.meet((target - position).length_squared(), expired, awake, &mut touched)
            },
        );
        let approach = if player.is_armed { -1.0 } else { 1.0 };
        self.normal.sweep(
            #[inline(always)]
            |[x, y, born, speed]| {
                let (position, born) = (Points::load(simd, x, y), born.load(simd));
                let (offset, awake) = (target - position, born.simd_le(now - WAKING_AGE));
                let distance_squared = offset.length_squared();
                let step = speed.load(simd) * approach / distance_squared.sqrt();
                Points::select(awake, offset.mul_add(step, position), position).store(x, y);
                player.meet(distance_squared, born.simd_lt(now - BALL_LIFE), awake, &mut touched)
            },
        );
        touched
    }

    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, simd: S, area: &impl Area) {
        self.normal.sweep(
            #[inline(always)]
            |[x, y, ..]| area.covers(Points::load(simd, x, y)).to_bitmask(),
        );
        self.special.sweep(
            #[inline(always)]
            |[x, y, ..]| area.covers(Points::load(simd, x, y)).to_bitmask(),
        );
    }

    /// The positions of both kinds of ball, a vector of x and one of y at a time.
    #[inline]
    pub fn positions(&self) -> impl Iterator<Item = (&Lanes, &Lanes)> {
        let normal = self.normal.blocks().iter().map(|[x, y, ..]| (x, y));
        normal.chain(self.special.blocks().iter().map(|[x, y, ..]| (x, y)))
    }

    /// The nearest ball that is at most 2 outside the field, or `to` itself if there is none.
    #[inline(always)]
    pub fn nearest<S: Simd>(&self, simd: S, to: Point) -> Point {
        let (mut least, mut best) = (f32x16::splat(simd, f32::INFINITY), Points::splat(simd, to));
        for (x, y) in self.positions() {
            let balls @ Points { x, y } = Points::load(simd, x, y);
            let distance_squared = (balls - to).length_squared();
            let on_field = x.simd_ge(-2.0) & x.simd_le(WIDTH + 2.0) & y.simd_ge(-2.0) & y.simd_le(HEIGHT + 2.0);
            let nearer = on_field & distance_squared.simd_lt(least);
            (least, best) = (nearer.select(distance_squared, least), Points::select(nearer, balls, best));
        }
        best.lane(least_lane(least))
    }
}

#[inline]
fn pace(webbed: bool) -> f32 {
    if webbed { WEB_PACE } else { 1.0 }
}
