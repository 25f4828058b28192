//! The rules of the game, one round at a time.

mod balls;
mod draw;
mod heading;
mod patterns;
mod spawns;
mod swarm;
#[cfg(test)]
mod tests;
mod tools;
mod view;
mod zones;

pub use balls::{BALL_SPEED, WAKING_AGE};
use balls::{Balls, Presence};
pub use draw::stage;
use fearless_simd::Simd;
use patterns::Emitter;
pub use spawns::Warning;
use spawns::{BallSpawner, WarningSpawner};
pub use tools::{Effects, PICK_UP_DISTANCE, Tool, ToolKind};
pub use view::View;
use zones::Zones;

use super::point::Point;
use crate::rng::{self, Rng, Seed};

pub const WIDTH: f32 = 100.0;
pub const HEIGHT: f32 = 50.0;
pub const MAX_SPEED: f32 = 1.0;
pub const MAX_ACCELERATION: f32 = 0.2;
const ROUNDS_PER_SECOND: u32 = 50;
const MAX_ROUNDS: u32 = 40_000;
/// The velocity of a player who stands still; a wave needs a direction.
const RESTING_VELOCITY: Point = Point::new(-0.01, 0.0);

/// A bot's answer for one round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Move {
    /// The target point, relative to the player.
    pub wanted_velocity: Point,
    /// In radians.
    pub gun_angle: f32,
}

/// One game in progress.
///
/// Balls, warnings and tools draw from separate streams, so genomes that share a seed meet much the same game.
pub struct World {
    round: u32,
    is_dead: bool,
    player: Point,
    velocity: Point,
    gun_angle: f32,
    effects: Effects,
    balls: Balls,
    zones: Zones,
    tools: Vec<Tool>,
    last_tool: Option<ToolKind>,
    warning: Option<Warning>,
    emitter: Option<Emitter>,
    landmarks_changed: bool,
    ball_spawner: BallSpawner,
    warning_spawner: WarningSpawner,
    tool_rng: Rng,
}

impl World {
    pub fn new(seed: Seed) -> Self {
        Self {
            round: 0,
            is_dead: false,
            player: Point::new(WIDTH / 2.0, HEIGHT / 2.0),
            velocity: RESTING_VELOCITY,
            gun_angle: 0.0,
            effects: Effects::default(),
            balls: Balls::default(),
            zones: Zones::default(),
            tools: Vec::new(),
            last_tool: None,
            warning: None,
            emitter: None,
            landmarks_changed: true,
            ball_spawner: BallSpawner::new(seed),
            warning_spawner: WarningSpawner::new(seed),
            tool_rng: rng::stream(seed, "apf tools", &[]),
        }
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View(self)
    }

    /// The rounds survived, once the game is over.
    #[inline]
    pub fn score(&self) -> Option<u32> {
        (self.is_dead || self.round == MAX_ROUNDS).then_some(self.round)
    }

    /// The first part of a round.
    #[inline(always)]
    pub fn move_player(&mut self, choice: Move) {
        self.gun_angle = choice.gun_angle;
        if self.effects.gun > 0 {
            return;
        }
        let change = (choice.wanted_velocity.cut_to(MAX_SPEED) - self.velocity).cut_to(MAX_ACCELERATION);
        let free = self.player + self.velocity + change;
        let next = Point::new(free.x.clamp(0.0, WIDTH), free.y.clamp(0.0, HEIGHT));
        self.velocity = if next == self.player { RESTING_VELOCITY } else { next - self.player };
        self.player = next;
    }

    /// The rest of a round.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S) {
        self.landmarks_changed = false;
        self.zones.advance(simd, &mut self.balls);
        if self.balls.advance(simd, self.round, &Presence::new(self.player, self.effects)) {
            if !self.effects.shield {
                self.is_dead = true;
                return;
            }
            self.effects.shield = false;
            self.zones.circles.add(self.player, Point::ZERO, 8.0, 125);
        }
        self.advance_emitters();
        while self.ball_spawner.is_due(self.round) {
            let position = self.ball_spawner.take(self.player);
            if self.emitter.is_none() {
                self.balls.add_normal(position, self.round, self.effects.web > 0);
            }
        }
        self.advance_tools();
        self.round += 1;
    }

    #[inline(always)]
    fn advance_emitters(&mut self) {
        self.emitter.take_if(|emitter| emitter.is_spent());
        if let Some(emitter) = &mut self.emitter {
            emitter.fire(self.player, |shot| self.balls.add_special(shot, self.round, self.effects.web > 0));
            emitter.age += 1;
        }
        if self.warning_spawner.is_due(self.round) {
            self.warning = self.warning_spawner.take(self.round).filter(|_| self.balls.special.len() <= 300);
            self.landmarks_changed |= self.warning.is_some();
        }
        if let Some(warning) = &mut self.warning {
            warning.countdown -= 1;
            if warning.countdown == 0 {
                self.emitter = Some(warning.emitter());
                self.warning = None;
                self.landmarks_changed = true;
            }
        }
    }
}
