//! What a player can see. Bots get nothing else, so they cannot read the future or the random generators.

use super::{Effects, Tool, Warning, World};
use crate::sim::apf::lanes::Lanes;
use crate::sim::apf::point::Point;

#[derive(Clone, Copy)]
pub struct View<'a>(pub(super) &'a World);

impl<'a> View<'a> {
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
}
