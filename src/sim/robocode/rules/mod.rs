//! The one-on-one rules of Robocode 1.9.3.9, for two `AdvancedRobot`s.

mod bullet;
mod geometry;
mod robot;
#[cfg(test)]
mod tests;

use std::f64::consts::TAU;

pub use bullet::{Bullet, Impact, MAX_POWER, MIN_POWER, bullet_speed, shot_heat};
pub use geometry::{Area, HALF_ROBOT, Vector, relative_angle};
use rand::RngExt;
use rand::seq::SliceRandom;
pub use robot::{BODY_TURN, BRAKING, Orders, Robot, START_HEAT, State, TOP_SPEED};

use crate::rng::Rng;

const RAM_DAMAGE: f64 = 0.6;
/// What each robot loses in a tick once the round has been idle for too long.
const DRAIN: f64 = 0.1;
/// A round is idle until the robots have lost this much energy between them.
const ACTION: f64 = 10.0;

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Width and height.
    pub field: Vector,
    pub gun_cooling: f64,
    /// Idle ticks before the drain starts.
    pub inactivity_ticks: u32,
}

impl Rules {
    pub const fn standard(field: Vector) -> Self {
        Self { field, gun_cooling: 0.1, inactivity_ticks: 450 }
    }

    /// A gun's heat one tick later. Rounding makes some reloads a tick longer than they would be on paper.
    pub fn cooled(&self, heat: f64) -> f64 {
        (heat - self.gun_cooling).max(0.0)
    }

    /// Two robots at random places that do not overlap.
    pub fn place_robots(&self, rng: &mut Rng) -> [Robot; 2] {
        let Area { low, high } = Area::inside(self.field, 2.0 * HALF_ROBOT);
        let mut place = || {
            let position = Vector::new(rng.random_range(low.x..high.x), rng.random_range(low.y..high.y));
            Robot::new(position, rng.random_range(0.0..TAU))
        };
        let first = place();
        loop {
            let second = place();
            if !second.hit_box.overlaps(&first.hit_box) {
                return [first, second];
            }
        }
    }
}

/// Decides who goes first within a tick, which the engine leaves to chance.
pub trait Sequence {
    fn order_bullets(&mut self, bullets: &mut [Bullet]);
    fn first_robot(&mut self) -> usize;
}

impl Sequence for Rng {
    fn order_bullets(&mut self, bullets: &mut [Bullet]) {
        bullets.shuffle(self);
    }

    fn first_robot(&mut self) -> usize {
        self.random::<bool>().into()
    }
}

/// One robot's points in one round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub survival: f64,
    pub last_survivor: f64,
    pub bullet_damage: f64,
    pub bullet_kill_bonus: f64,
    pub ram_damage: f64,
    pub ram_kill_bonus: f64,
}

impl Score {
    pub fn total(&self) -> f64 {
        let bonuses = self.last_survivor + self.bullet_kill_bonus + self.ram_kill_bonus;
        self.survival + self.bullet_damage + self.ram_damage + bonuses
    }

    /// What a kill bonus is a share of. A ram scores twice the damage that it does.
    fn damage_done(&self) -> f64 {
        self.bullet_damage + self.ram_damage / 2.0
    }
}

/// A round in progress.
pub struct Arena {
    pub rules: Rules,
    pub robots: [Robot; 2],
    /// Those in flight, and those that ended in the latest tick.
    pub bullets: Vec<Bullet>,
    pub scores: [Score; 2],
    idle_ticks: u32,
    /// Energy lost that has yet to count as action.
    losses: f64,
}

impl Arena {
    pub fn new(rules: Rules, robots: [Robot; 2]) -> Self {
        Self { rules, robots, bullets: Vec::new(), scores: Default::default(), idle_ticks: 0, losses: 0.0 }
    }

    /// Starts a battle's next round, with the two things that the engine does not reset.
    pub fn next_round(&mut self, mut robots: [Robot; 2]) {
        for (new, old) in robots.iter_mut().zip(&self.robots) {
            new.overshooting = old.overshooting;
        }
        *self = Self { losses: self.losses, ..Self::new(self.rules, robots) };
    }

    pub fn is_over(&self) -> bool {
        !self.robots.iter().all(Robot::is_alive)
    }

    /// Plays one tick of a round that is not over.
    pub fn tick(&mut self, orders: &[Orders; 2], sequence: &mut impl Sequence) {
        self.bullets.retain(|bullet| bullet.impact.is_none());
        for (who, orders) in orders.iter().enumerate() {
            self.robots[who].obey(orders);
            if let Some(power) = orders.fire {
                self.fire(who, power);
            }
        }

        sequence.order_bullets(&mut self.bullets);
        for index in 0..self.bullets.len() {
            if self.bullets[index].impact.is_none() {
                self.move_bullet(index);
            }
        }

        let drains = self.idle_ticks > self.rules.inactivity_ticks;
        let first = sequence.first_robot();
        for who in [first, 1 - first] {
            if self.robots[who].is_alive() {
                self.move_robot(who);
                if drains {
                    self.drain(who);
                }
            }
        }

        for who in 0..2 {
            if self.robots[who].is_alive() && !self.robots[1 - who].is_alive() {
                (self.scores[who].survival, self.scores[who].last_survivor) = (50.0, 10.0);
            }
        }
        self.idle_ticks += 1;
    }

    fn fire(&mut self, who: usize, power: f64) {
        let robot = &mut self.robots[who];
        if robot.gun_heat > 0.0 || robot.energy == 0.0 {
            return;
        }
        let power = power.clamp(MIN_POWER, MAX_POWER).min(robot.energy);
        robot.gun_heat += shot_heat(power);
        robot.shots += 1;
        self.bullets.push(Bullet::new(who, robot.shots, robot.position, robot.gun_heading, power));
        self.hurt(who, power);
    }

    fn move_bullet(&mut self, index: usize) {
        let bullet = &mut self.bullets[index];
        let (shooter, enemy) = (bullet.owner, &self.robots[1 - bullet.owner]);
        bullet.fly(self.rules.field, enemy.is_alive().then_some(&enemy.hit_box));
        let bullet = &self.bullets[index];
        match bullet.impact {
            Some(Impact::Robot) => self.strike(shooter, bullet.power, bullet.damage()),
            Some(_) => {}
            None => {
                let meets = |other: &Bullet| other.owner != shooter && other.impact.is_none() && bullet.crosses(other);
                if let Some(other) = self.bullets.iter().position(meets) {
                    self.bullets[index].impact = Some(Impact::Bullet);
                    self.bullets[other].impact = Some(Impact::Bullet);
                }
            }
        }
    }

    fn strike(&mut self, shooter: usize, power: f64, damage: f64) {
        let victim = 1 - shooter;
        self.scores[shooter].bullet_damage += damage.min(self.robots[victim].energy);
        self.hurt(victim, damage);
        if self.robots[victim].energy == 0.0 {
            self.kill(victim);
            self.scores[shooter].bullet_kill_bonus = 0.2 * self.scores[shooter].damage_done();
        }
        let shooter = &mut self.robots[shooter];
        shooter.set_energy(shooter.energy + 3.0 * power);
    }

    fn move_robot(&mut self, who: usize) {
        let other = 1 - who;
        let robot = &mut self.robots[who];
        robot.gun_heat = self.rules.cooled(robot.gun_heat);
        robot.drive(self.rules.field);
        if self.robots[who].runs_into(&self.robots[other]) {
            self.robots[who].rebound();
            self.scores[who].ram_damage += 2.0 * RAM_DAMAGE;
            self.hurt(who, RAM_DAMAGE);
            self.hurt(other, RAM_DAMAGE);
            if self.robots[other].energy == 0.0 {
                self.kill(other);
                self.scores[who].ram_kill_bonus = 0.3 * self.scores[who].damage_done();
            }
        }
    }

    fn drain(&mut self, who: usize) {
        match self.robots[who].energy {
            0.0 => self.kill(who),
            energy => self.robots[who].set_energy(if energy - DRAIN < DRAIN { 0.0 } else { energy - DRAIN }),
        }
    }

    fn hurt(&mut self, who: usize, amount: f64) {
        let before = self.robots[who].energy;
        self.robots[who].set_energy(before - amount);
        // Rounded as in the engine, which decides whether losses that add up to just 10 count.
        self.count_loss(before - (before - amount));
    }

    fn kill(&mut self, who: usize) {
        self.robots[who].state = State::Dead;
        self.count_loss(ACTION);
    }

    fn count_loss(&mut self, amount: f64) {
        self.losses += amount;
        while self.losses >= ACTION {
            self.losses -= ACTION;
            self.idle_ticks = 0;
        }
    }
}
