//! Shooting at a target that does not react. Its path fixes the waves, so all guns can share them.

use super::gun::{Aim, TripHammer};
use super::mover::{Mover, Style};
use super::rules::{Area, Arena, Bullet, Impact, Orders, Rules, START_HEAT, Vector, bullet_speed, shot_heat};
use super::sighting::{Blip, Sighting, Track};
use super::waves::{Lesson, Situation, Waves};
use crate::rng::{self, Seed};

/// How things stood at the end of one tick.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub shooter: Vector,
    pub target: Blip,
    /// The shot that left in this tick, from the shooter's place in the row before.
    pub shot: Option<Trigger>,
}

#[derive(Clone, Copy, Debug)]
pub struct Trigger {
    pub power: f64,
    pub recorded_heading: Option<f64>,
}

/// A shot is aimed this many ticks before it leaves: one to turn the gun, and one to fire.
const AIM_AHEAD: usize = 2;

struct Shot {
    aimed_at_tick: usize,
    trigger: Trigger,
    sighting: Sighting,
    situation: Situation,
}

/// One round, with everything worked out that does not depend on the gun.
pub struct Round {
    pub field: Vector,
    /// The shooter's and the target's places in each tick.
    pub places: Vec<[Vector; 2]>,
    /// Each with the tick in which it arrives.
    lessons: Vec<(u32, Lesson)>,
    shots: Vec<Shot>,
}

impl Round {
    /// A virtual wave has the power of the next real shot, or else of the last.
    pub fn new(field: Vector, rows: &[Row]) -> Self {
        let triggers: Vec<(usize, Trigger)> =
            rows.iter().skip(AIM_AHEAD).enumerate().filter_map(|(tick, row)| Some((tick, row.shot?))).collect();
        let (mut lessons, mut shots) = (Vec::with_capacity(rows.len()), Vec::with_capacity(triggers.len()));
        let (mut waves, mut target) = (Waves::new(field), Track::new(rows[0].target));
        for (tick, pair) in rows.windows(2).enumerate() {
            target.follow(pair[0].target);
            waves.advance(target.blip.position, &mut |lesson| lessons.push((tick as u32, lesson)));

            let (last, next) = (triggers[..shots.len()].last(), triggers.get(shots.len()));
            let Some(&(shot_tick, trigger)) = next.or(last) else { break };
            let ticks_from_shot = shot_tick.abs_diff(tick).min(last.map_or(usize::MAX, |last| tick - last.0)) as f64;
            let sighting = Sighting {
                origin: pair[1].shooter,
                bullet_speed: bullet_speed(trigger.power),
                ticks_from_shot,
                target,
            };
            waves.send(sighting);
            if tick == shot_tick {
                shots.push(Shot { aimed_at_tick: tick, trigger, sighting, situation: waves.newest() });
            }
        }
        Self { field, places: rows.iter().map(|row| [row.shooter, row.target.position]).collect(), lessons, shots }
    }

    pub fn shots(&self) -> usize {
        self.shots.len()
    }

    /// The heading of each shot, aimed with only the waves that had arrived by then.
    pub fn aim(&self, aim: Aim, gun: &mut TripHammer) -> Vec<f64> {
        let simple = |shot: &Shot| {
            let recorded = shot.trigger.recorded_heading.filter(|_| aim == Aim::Recorded);
            recorded.unwrap_or_else(|| aim.heading(&shot.sighting, self.field))
        };
        let mut headings: Vec<f64> = self.shots.iter().map(simple).collect();
        if aim == Aim::Triphammer {
            let (mut lessons, mut shots) =
                (self.lessons.iter().peekable(), self.shots.iter().zip(&mut headings).peekable());
            for tick in 0..self.places.len() {
                while let Some((_, lesson)) = lessons.next_if(|(arrival, _)| *arrival as usize == tick) {
                    gun.learn(lesson);
                }
                gun.reflect();
                if let Some((shot, heading)) = shots.next_if(|(shot, _)| shot.aimed_at_tick == tick) {
                    *heading += gun.lead(&shot.situation);
                }
            }
        }
        headings
    }

    /// Flies these shots and counts the hits; `watch` sees each bullet in each tick of its flight.
    /// One that is still in flight at the end of the round has missed.
    pub fn fire(&self, headings: &[f64], mut watch: impl FnMut(usize, &Bullet)) -> usize {
        let mut hits = 0;
        for (shot, &heading) in self.shots.iter().zip(headings) {
            let mut bullet = Bullet::new(0, 0, shot.sighting.origin, heading, shot.trigger.power);
            for tick in shot.aimed_at_tick + AIM_AHEAD..self.places.len() {
                let [_, target] = self.places[tick - 1];
                bullet.fly(self.field, Some(&Area::hit_box(target)));
                watch(tick, &bullet);
                if bullet.impact.is_some() {
                    break;
                }
            }
            hits += usize::from(bullet.impact == Some(Impact::Robot));
        }
        hits
    }
}

/// Battles against random movers, in which the shooter stands still and fires whenever its gun is cool.
pub struct Movers {
    pub field: Vector,
    pub rounds: u32,
    pub round_ticks: usize,
    pub power: f64,
}

impl Movers {
    pub fn battle(&self, seed: Seed) -> impl Iterator<Item = Round> {
        let style = Style::draw(&mut rng::stream(seed, "robocode target", &[]));
        (0..self.rounds).map(move |round| Round::new(self.field, &self.rows(&style, seed, round.into())))
    }

    fn rows(&self, style: &Style, seed: Seed, round: u64) -> Vec<Row> {
        // The shots are flown later, so to the engine this round looks idle.
        let rules = Rules { inactivity_ticks: u32::MAX, ..Rules::standard(self.field) };
        let mut engine = rng::stream(seed, "robocode engine", &[round]);
        let mut arena = Arena::new(rules, rules.place_robots(&mut engine));
        let mut mover = Mover::new(style, self.field, rng::stream(seed, "robocode moves", &[round]));
        let (mut rows, mut heat, mut shot) = (Vec::with_capacity(self.round_ticks + 1), START_HEAT, None);
        loop {
            let [shooter, target] = &arena.robots;
            rows.push(Row { shooter: shooter.position, target: target.into(), shot });
            if rows.len() > self.round_ticks || arena.is_over() {
                return rows;
            }
            shot = (heat == 0.0).then_some(Trigger { power: self.power, recorded_heading: None });
            heat = rules.cooled(if shot.is_some() { shot_heat(self.power) } else { heat });
            arena.tick(&[Orders::default(), mover.orders(target, shooter.position)], &mut engine);
        }
    }
}
