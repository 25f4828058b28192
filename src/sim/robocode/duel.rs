//! A full battle between two random movers that shoot at each other.

use super::gun::{Aim, TripHammer};
use super::mover::{Mover, Style};
use super::rules::{Arena, MAX_POWER, MIN_POWER, Orders, Robot, Rules, bullet_speed, relative_angle};
use super::sighting::{Sighting, Track};
use super::start_genome;
use super::waves::Waves;
use crate::rng::{self, Seed};
use crate::space::Genome;

/// A gun points head-on until this many ticks before it is cool, which leaves it time to swing to its aim.
const SWING_TICKS: f64 = 2.5;

pub struct Duel {
    pub rules: Rules,
    pub rounds: u32,
    pub power: f64,
    /// The genome's and the enemy's. An enemy TripHammer has the start values.
    pub aims: [Aim; 2],
}

impl Duel {
    /// The genome's percentage of all points; `watch` sees every tick of the last round.
    pub fn fight(&self, genome: &Genome, seed: Seed, mut watch: impl FnMut(&Arena)) -> f64 {
        let styles = [0, 1].map(|who| Style::draw(&mut rng::stream(seed, "robocode duellist", &[who])));
        let mut guns = [genome, &start_genome()].map(TripHammer::new);
        let mut points = [0.0; 2];
        let mut arena: Option<Arena> = None;
        for round in 0..self.rounds {
            // Each round has streams of its own, so that all genomes meet the same openings.
            let mut engine = rng::stream(seed, "robocode engine", &[round.into()]);
            let robots = self.rules.place_robots(&mut engine);
            let arena = arena.get_or_insert_with(|| Arena::new(self.rules, robots.clone()));
            arena.next_round(robots);
            let mut duellists = [0, 1].map(|who| {
                let rng = rng::stream(seed, "robocode moves", &[round.into(), who as u64]);
                Duellist::new(self, self.aims[who], Mover::new(&styles[who], self.rules.field, rng))
            });
            while !arena.is_over() {
                let robots = &arena.robots;
                let orders = [0, 1].map(|who| duellists[who].orders(&robots[who], &robots[1 - who], &mut guns[who]));
                arena.tick(&orders, &mut engine);
                if round + 1 == self.rounds {
                    watch(arena);
                }
            }
            points = [0, 1].map(|who| points[who] + arena.scores[who].total());
        }
        if points == [0.0; 2] { 50.0 } else { 100.0 * points[0] / (points[0] + points[1]) }
    }
}

/// What one robot keeps in mind during a round.
struct Duellist<'a> {
    duel: &'a Duel,
    aim: Aim,
    mover: Mover<'a>,
    /// From the first scan on, its radar is taken to keep a lock.
    enemy: Option<Track>,
    enemy_energy: f64,
    waves: Waves,
    ticks_since_shot: f64,
    /// Whether its last order to the gun was a real aim.
    has_aimed: bool,
}

impl<'a> Duellist<'a> {
    fn new(duel: &'a Duel, aim: Aim, mover: Mover<'a>) -> Self {
        let waves = Waves::new(duel.rules.field);
        Self {
            duel,
            aim,
            mover,
            enemy: None,
            enemy_energy: 0.0,
            waves,
            ticks_since_shot: f64::INFINITY,
            has_aimed: false,
        }
    }

    fn orders(&mut self, robot: &Robot, enemy: &Robot, gun: &mut TripHammer) -> Orders {
        let Duel { rules, power, .. } = *self.duel;
        if self.enemy.is_none() && !robot.scans(enemy) {
            return Orders { radar: Some(f64::INFINITY), ..self.mover.orders(robot, rules.field * 0.5) };
        }
        let target = self.enemy.get_or_insert_with(|| Track::new(enemy.into()));
        target.follow(enemy.into());
        let target = *target;
        let energy_drop = std::mem::replace(&mut self.enemy_energy, enemy.energy) - enemy.energy;
        if (MIN_POWER - 1e-9..MAX_POWER + 1e-9).contains(&energy_drop) {
            self.mover.notice_shot();
        }

        let mut orders = Orders { adjust_gun: Some(true), ..self.mover.orders(robot, enemy.position) };
        let fires = self.has_aimed && robot.gun_heat == 0.0 && robot.gun_turn_left == 0.0 && robot.energy > 0.0;
        orders.fire = fires.then_some(power);
        self.ticks_since_shot = if fires { 1.0 } else { self.ticks_since_shot + 1.0 };
        let ticks_to_cool = if fires { f64::INFINITY } else { robot.gun_heat / rules.gun_cooling };
        self.has_aimed = ticks_to_cool < SWING_TICKS;

        let mut next = robot.clone();
        next.obey(&orders);
        next.drive(rules.field);
        let sighting = Sighting {
            origin: next.position,
            bullet_speed: bullet_speed(power.min(robot.energy)),
            ticks_from_shot: if self.has_aimed { 0.0 } else { self.ticks_since_shot.min(ticks_to_cool - 1.0) },
            target,
        };
        orders.gun = Some(relative_angle(self.gun_heading(sighting, gun) - robot.gun_heading));
        orders
    }

    fn gun_heading(&mut self, sighting: Sighting, gun: &mut TripHammer) -> f64 {
        let aim = if self.has_aimed { self.aim } else { Aim::HeadOn };
        if self.aim == Aim::Triphammer {
            self.waves.advance(sighting.target.blip.position, &mut |lesson| gun.learn(&lesson));
            self.waves.send(sighting);
            gun.reflect();
        }
        let lead = if aim == Aim::Triphammer { gun.lead(&self.waves.newest()) } else { 0.0 };
        aim.heading(&sighting, self.duel.rules.field) + lead
    }
}
