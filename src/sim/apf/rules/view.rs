//! What a player can see. Bots get nothing else, so they cannot read the future or the random generators.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::{Effects, Tool, Warning, World};
use crate::sim::apf::lanes::{LANES, Lanes, Points};
use crate::sim::apf::point::Point;

#[derive(Clone, Copy)]
pub struct View<'a>(pub(super) &'a World);

impl<'a> View<'a> {
    #[inline]
    pub fn round(self) -> u32 {
        self.0.round
    }

    /// The player's last displacement.
    #[inline]
    pub fn velocity(self) -> Point {
        self.0.velocity
    }

    #[inline]
    pub fn player(self) -> Point {
        self.0.player
    }

    #[inline]
    pub fn effects(self) -> Effects {
        self.0.effects
    }

    #[inline]
    pub fn gun_angle(self) -> f32 {
        self.0.gun_angle
    }

    #[inline]
    pub fn tools(self) -> &'a [Tool] {
        &self.0.tools
    }

    #[inline]
    pub fn warning(self) -> Option<Warning> {
        self.0.warning
    }

    /// Whether a tool or a warning came or went in the last round. True at the start.
    #[inline]
    pub fn landmarks_changed(self) -> bool {
        self.0.landmarks_changed
    }

    /// The x and y of all balls.
    #[inline]
    pub fn ball_positions(self) -> impl Iterator<Item = (&'a Lanes, &'a Lanes)> {
        self.0.balls.positions()
    }

    /// The positions of normal balls, and for how many rounds each has been in sight.
    #[inline(always)]
    pub fn normal_balls<S: Simd>(self, simd: S) -> impl Iterator<Item = (Points<S>, f32x16<S>)> {
        let now = f32x16::splat(simd, self.0.round as f32);
        self.0.balls.normal.blocks().iter().map(
            #[inline(always)]
            move |[x, y, born, _]| (Points::load(simd, x, y), now - born.load(simd)),
        )
    }

    #[inline]
    pub fn special_blocks(self) -> usize {
        self.0.balls.special.blocks().len()
    }

    /// The positions and velocities of sixteen special balls. One that has not yet been seen to move shows no velocity.
    #[inline(always)]
    pub fn special_balls<S: Simd>(self, simd: S, block: usize) -> (Points<S>, Points<S>) {
        let balls = &self.0.balls;
        let [x, y, vx, vy, ..] = &balls.special.blocks()[block];
        let seen = (balls.special.len() - balls.just_fired).saturating_sub(block * LANES).min(LANES);
        let has_moved = mask32x16::from_bitmask(simd, (1 << seen) - 1);
        let velocities = Points::select(has_moved, Points::load(simd, vx, vy), Points::splat(simd, Point::ZERO));
        (Points::load(simd, x, y), velocities)
    }
}
