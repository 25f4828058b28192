use std::f64::consts::{FRAC_PI_2, PI};

use rand::RngExt;

use super::*;
use crate::rng::{self, Rng};
use crate::sim::robocode::rules::{Bullet, Impact, Orders, Robot, Rules, State, bullet_speed, relative_angle};
use crate::sim::robocode::sighting::Track;

const FIELD: Vector = Vector::new(800.0, 600.0);

/// A shot of random power at a robot that is at least 100 away and going at a random velocity.
fn random_shot(rng: &mut Rng) -> (Sighting, Robot, f64) {
    let [shooter, mut target] = Rules::standard(FIELD).place_robots(rng);
    target.velocity = rng.random_range(-8.0..8.0);
    let power = rng.random_range(0.1..3.0);
    let sighting = sighting(shooter.position, &target, power);
    if sighting.line().length() < 100.0 { random_shot(rng) } else { (sighting, target, power) }
}

fn sighting(origin: Vector, target: &Robot, power: f64) -> Sighting {
    Sighting { origin, bullet_speed: bullet_speed(power), ticks_from_shot: 0.0, target: Track::new(target.into()) }
}

fn survey(sighting: Sighting) -> (Waves, Situation) {
    let mut waves = Waves::new(FIELD);
    waves.send(sighting);
    let situation = waves.newest();
    (waves, situation)
}

#[test]
fn a_lesson_is_the_middle_of_the_real_bullets_that_hit_and_comes_after_them() {
    let mut rng = rng::stream(1u32, "test", &[]);
    // Bullets fly on a larger field, as waves take no notice of walls.
    let (margin, wide_field) = (Vector::new(2000.0, 2000.0), Vector::new(5000.0, 5000.0));
    for _ in 0..20 {
        let (sighting, mut target, power) = random_shot(&mut rng);
        let (mut waves, situation) = survey(sighting);
        target.obey(&Orders { ahead: Some(rng.random_range(-300.0..300.0)), turn: Some(1.0), ..Orders::default() });
        let line = sighting.line().heading();
        let fan = (-1500..1500).map(|step| line + f64::from(step) / 1000.0);
        let mut bullets: Vec<_> =
            fan.map(|heading| Bullet::new(0, 0, sighting.origin + margin, heading, power)).collect();
        let (mut lessons, mut hits) = (Vec::new(), Vec::new());
        for _ in 0..100 {
            target.drive(FIELD);
            waves.advance(target.position, &mut |lesson| lessons.push(lesson));
            let hit_box = Area::hit_box(target.position + margin);
            bullets.iter_mut().for_each(|bullet| bullet.fly(wide_field, Some(&hit_box)));
            for bullet in bullets.extract_if(.., |bullet| bullet.impact == Some(Impact::Robot)) {
                assert!(lessons.is_empty());
                hits.push(bullet.heading - line);
            }
        }
        hits.sort_by(f64::total_cmp);
        assert_eq!(lessons.len(), 1);
        let learned = f64::from(situation.way * situation.angle(lessons[0].guess_factor));
        assert!((learned - (hits[0] + hits[hits.len() - 1]) / 2.0).abs() < 1e-3);
    }
}

#[test]
fn an_escape_angle_is_that_of_a_real_dash_unless_sliding_along_a_wall_gets_further() {
    let mut rng = rng::stream(2u32, "test", &[]);
    let (mut dashes, mut slides) = (0, 0);
    for _ in 0..200 {
        let (sighting, target, _) = random_shot(&mut rng);
        let (situation, line) = (survey(sighting).1, sighting.line().heading());
        for (escape, way) in situation.escape.into_iter().zip([situation.way, -situation.way].map(f64::from)) {
            let (mut runner, mut radius) = (target.clone(), 0.0);
            while (runner.position - sighting.origin).length() > radius && runner.state != State::HitWall {
                let turn = relative_angle(line + way * FRAC_PI_2 - runner.heading);
                let (turn, ahead) =
                    if turn.abs() > FRAC_PI_2 { (relative_angle(turn + PI), -1e4) } else { (turn, 1e4) };
                runner.obey(&Orders { turn: Some(turn), ahead: Some(ahead), ..Orders::default() });
                runner.drive(FIELD);
                radius += sighting.bullet_speed;
            }
            let dash = (way * relative_angle((runner.position - sighting.origin).heading() - line)).max(0.05) as f32;
            if runner.state == State::HitWall {
                assert!(escape > dash - 0.02 && escape < 1.1 * situation.classic_escape);
                slides += usize::from(escape > dash + 0.05);
            } else {
                assert!((escape - dash).abs() < 1e-3);
                dashes += 1;
            }
        }
    }
    assert!(dashes > 50 && slides > 50, "{dashes} dashes and {slides} slides");
}

#[test]
fn attributes_follow_their_definitions() {
    // Due north of the shooter, backing eastwards at 4 and braking, with the east wall 0.3 radians ahead.
    let mut target = Robot::new(Vector::new(782.0 - 400.0 * libm::sin(0.3), 500.0), -FRAC_PI_2);
    target.velocity = -5.0;
    let mut sighting = sighting(target.position - Vector::new(0.0, 400.0), &target, 3.0);
    target.velocity = -4.0;
    sighting.target.follow((&target).into());
    let situation = survey(Sighting { ticks_from_shot: 2.0, ..sighting }).1;
    let expected = [400.0 / 11.0 / 91.0, 4.1 / 8.1, 1.0, 0.5, 0.25, 0.36, 1.0, 0.0, 0.25];
    assert_eq!(situation.way, 1.0);
    assert!(situation.attributes.iter().zip(expected).all(|(ours, expected)| (ours - expected).abs() < 1e-5));
}

#[test]
fn a_situation_does_not_depend_on_its_batch() {
    let mut rng = rng::stream(3u32, "test", &[]);
    let sightings: Vec<Sighting> = (0..40).map(|_| random_shot(&mut rng).0).collect();
    let mut waves = Waves::new(FIELD);
    sightings.iter().for_each(|&sighting| waves.send(sighting));
    for (index, &sighting) in sightings.iter().enumerate() {
        assert_eq!(format!("{:?}", waves.situation(index)), format!("{:?}", survey(sighting).1));
    }
}
