//! The eleven tools: where they appear and what they do.

use rand::RngExt;

use super::heading::{self, DEGREE, direction};
use super::zones::{Eater, Sweeper};
use super::{HEIGHT, WIDTH, World};
use crate::sim::apf::point::Point;

pub const MAX_TOOLS: usize = 3;
pub const PICK_UP_DISTANCE: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    Dud,
    Shield,
    Gun,
    Blades,
    Fire,
    Blast,
    Wave,
    Web,
    Eater,
    Bomb,
    Sweeper,
}

impl ToolKind {
    /// In the order of declaration, so that a kind is its own index.
    pub const NAMED: [(Self, &str); 11] = [
        (Self::Dud, "dud"),
        (Self::Shield, "shield"),
        (Self::Gun, "gun"),
        (Self::Blades, "blades"),
        (Self::Fire, "fire"),
        (Self::Blast, "blast"),
        (Self::Wave, "wave"),
        (Self::Web, "web"),
        (Self::Eater, "eater"),
        (Self::Bomb, "bomb"),
        (Self::Sweeper, "sweeper"),
    ];
}

#[derive(Clone, Copy, Debug)]
pub struct Tool {
    pub position: Point,
    pub kind: ToolKind,
}

/// What the player holds. The numbers are rounds left, and zero means off.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    pub shield: bool,
    pub gun: u32,
    pub blades: u32,
    pub fire: u32,
    pub wave: u32,
    pub web: u32,
}

impl Effects {
    /// With a weapon, the player kills the balls that it meets, and normal balls flee.
    #[inline]
    pub fn is_armed(&self) -> bool {
        self.gun | self.blades > 0
    }

    /// The distance at which the player meets a ball.
    #[inline]
    pub fn reach(&self) -> f32 {
        match (self.gun, self.blades, self.shield) {
            (1.., ..) => 6.0,
            (_, 1.., _) => 4.0,
            (.., true) => 2.0,
            _ => 1.0,
        }
    }
}

impl World {
    /// Picks up tools, lays out a new one if it is time, and lets effects act.
    #[inline(always)]
    pub(super) fn advance_tools(&mut self) {
        while let Some(index) = self.tools.iter().position(|t| t.position.is_within(PICK_UP_DISTANCE, self.player)) {
            let tool = self.tools.remove(index);
            self.pick_up(tool);
        }
        if self.round.is_multiple_of(200) && self.round > 0 && self.tools.len() < MAX_TOOLS {
            self.lay_out_tool();
        }
        let Effects { gun, blades, fire, wave, web, .. } = self.effects;
        if gun | blades | fire | wave | web > 0 {
            self.apply_effects();
        }
    }

    pub(super) fn pick_up(&mut self, Tool { position, kind }: Tool) {
        self.landmarks_changed = true;
        match kind {
            ToolKind::Dud => {}
            ToolKind::Shield => self.effects.shield = true,
            ToolKind::Gun => self.effects.gun = 350,
            ToolKind::Blades => self.effects.blades = 300,
            ToolKind::Fire => self.effects.fire = 150,
            ToolKind::Blast => {
                for (degrees, to_edge) in [(180, position.x), (-60, position.y), (60, HEIGHT - position.y)] {
                    let velocity = direction(degrees * DEGREE) * 0.8;
                    let rounds = (to_edge + 8.0) / velocity.x.abs().max(velocity.y.abs());
                    self.zones.circles.add(position, velocity, 8.0, rounds as u32);
                }
            }
            ToolKind::Wave => self.effects.wave = 50,
            ToolKind::Web => {
                self.effects.web = 200;
                self.balls.web(self.round);
            }
            ToolKind::Eater => self.zones.eater = Some(Eater { position, rounds_left: 400 }),
            ToolKind::Bomb => self.zones.circles.add(position, Point::ZERO, 10.0, 125),
            ToolKind::Sweeper => self.zones.sweeper = Some(Sweeper { y: 0.0 }),
        }
    }

    pub(super) fn lay_out_tool(&mut self) {
        let rng = &mut self.tool_rng;
        let position = loop {
            let position = Point::new(rng.random_range(3.0..WIDTH - 3.0), rng.random_range(3.0..HEIGHT - 3.0));
            if !position.is_within(4.0, self.player) {
                break position;
            }
        };
        let has_shield = self.effects.shield || self.tools.iter().any(|tool| tool.kind == ToolKind::Shield);
        let kind = loop {
            let (kind, _) = ToolKind::NAMED[rng.random_range(0..ToolKind::NAMED.len())];
            if Some(kind) != self.last_tool && !(kind == ToolKind::Shield && has_shield) {
                break kind;
            }
        };
        self.tools.push(Tool { position, kind });
        self.last_tool = Some(kind);
        self.landmarks_changed = true;
    }

    fn apply_effects(&mut self) {
        let Effects { gun, blades, fire, wave, web, .. } = &mut self.effects;
        if *gun > 0 && gun.is_multiple_of(3) {
            let aim = direction(heading::from_radians(self.gun_angle));
            self.zones.squares.add(self.player + aim * 3.2, aim * 1.6, 3.0, 76);
        }
        if *fire > 0 && fire.is_multiple_of(3) {
            self.zones.squares.add(self.player, Point::ZERO, 1.5, 200);
        }
        if *wave == 1 {
            self.zones.circles.add(self.player, self.velocity.with_length(0.8), 12.0, 154);
        }
        for timer in [gun, blades, fire, wave, web] {
            *timer = timer.saturating_sub(1);
        }
    }
}
