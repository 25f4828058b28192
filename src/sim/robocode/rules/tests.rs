use std::f64::consts::{FRAC_PI_2, PI};

use super::*;
use crate::rng;

const RULES: Rules = Rules::standard(Vector::new(800.0, 600.0));

/// Two robots with cool guns that face each other on a level line.
fn facing_pair(gap: f64) -> Arena {
    let place = |x, heading| {
        let mut robot = Robot::new(Vector::new(x, 300.0), heading);
        robot.gun_heat = 0.0;
        robot
    };
    Arena::new(RULES, [place(100.0, FRAC_PI_2), place(100.0 + gap, 3.0 * FRAC_PI_2)])
}

/// One tick in which only the first robot gives orders.
fn tick(arena: &mut Arena, orders: Orders) {
    arena.tick(&[orders, Orders::default()], &mut rng::stream(0u32, "test", &[]));
}

/// Gives the orders once, and counts the ticks until something holds.
fn ticks_until(arena: &mut Arena, mut orders: Orders, done: impl Fn(&Arena) -> bool) -> usize {
    let step = |_: &usize| {
        tick(arena, std::mem::take(&mut orders));
        done(arena)
    };
    (1..5000).find(step).unwrap()
}

fn ahead(distance: f64) -> Orders {
    Orders { ahead: Some(distance), ..Orders::default() }
}

fn fire(power: f64) -> Orders {
    Orders { fire: Some(power), ..Orders::default() }
}

#[test]
fn a_robot_speeds_up_by_one_and_brakes_by_two_onto_its_goal() {
    let mut arena = facing_pair(600.0);
    let velocities = [ahead(48.0)].into_iter().chain([Orders::default(); 11]).map(|orders| {
        tick(&mut arena, orders);
        arena.robots[0].velocity
    });
    assert_eq!(velocities.collect::<Vec<_>>(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 6.0, 4.0, 2.0, 0.0]);
    assert_eq!(arena.robots[0].position.x, 148.0);
}

#[test]
fn a_slow_robot_crosses_zero_within_a_tick() {
    for (before, after) in [(-1.0, 0.5), (-0.5, 0.75), (-2.0, 0.0), (-8.0, -6.0)] {
        let mut arena = facing_pair(600.0);
        arena.robots[0].velocity = before;
        tick(&mut arena, ahead(100.0));
        assert_eq!(arena.robots[0].velocity, after);
    }
}

#[test]
fn a_wall_stops_a_robot_and_hurts_it() {
    let mut arena = facing_pair(600.0);
    ticks_until(&mut arena, ahead(f64::NEG_INFINITY), |arena| arena.robots[0].state == State::HitWall);
    let robot = &arena.robots[0];
    assert_eq!((robot.position.x, robot.velocity, robot.energy), (18.0, 0.0, 97.0));
}

#[test]
fn rounding_lengthens_some_reloads() {
    for (power, ticks) in [(0.5, 12), (1.0, 13), (1.5, 14), (3.0, 16)] {
        assert_eq!(ticks_until(&mut facing_pair(600.0), fire(power), |arena| arena.robots[0].gun_heat == 0.0), ticks);
    }
}

#[test]
fn a_fatal_hit_scores_only_the_energy_that_was_left() {
    let mut arena = facing_pair(128.0);
    arena.robots[1].energy = 10.0;
    assert_eq!(ticks_until(&mut arena, fire(9.0), Arena::is_over), 10);
    assert_eq!(arena.robots[0].energy, 100.0 - 3.0 + 9.0);
    assert_eq!(arena.scores.map(|score| score.total()), [10.0 + 2.0 + 50.0 + 10.0, 0.0]);
}

#[test]
fn bullets_that_cross_both_end() {
    let mut arena = facing_pair(200.0);
    (arena.robots[0].gun_heading, arena.robots[1].gun_heading) = (PI / 4.0, -PI / 4.0);
    arena.tick(&[fire(3.0); 2], &mut rng::stream(0u32, "test", &[]));
    ticks_until(&mut arena, Orders::default(), |arena| arena.bullets[0].impact.is_some());
    assert!(arena.bullets.iter().all(|bullet| bullet.impact == Some(Impact::Bullet)));
}

#[test]
fn a_rammer_bounces_back_without_its_hit_box_and_misses_a_turn() {
    let mut arena = facing_pair(36.5);
    tick(&mut arena, ahead(100.0));
    let rammer = &arena.robots[0];
    assert_eq!((rammer.state, rammer.position.x, rammer.hit_box.high.x), (State::Rammed, 100.0, 119.0));
    assert_eq!((rammer.energy, arena.robots[1].energy, arena.scores[0].total()), (99.4, 99.4, 1.2));
    tick(&mut arena, Orders { turn: Some(1.0), ..Orders::default() });
    assert_eq!(arena.robots[0].heading, FRAC_PI_2);
}

#[test]
fn an_idle_round_is_drained_to_a_draw() {
    let mut arena = facing_pair(600.0);
    assert_eq!(ticks_until(&mut arena, Orders::default(), |arena| arena.robots[0].energy < 100.0), 452);
    ticks_until(&mut arena, Orders::default(), Arena::is_over);
    assert_eq!(arena.scores.map(|score| score.total()), [0.0; 2]);
}

#[test]
fn the_radar_sees_what_it_sweeps_over_within_its_range() {
    let sees = |gap: f64, start: f64, sweep: f64| {
        let mut arena = facing_pair(gap);
        arena.rules.field.x = 2000.0;
        arena.robots[0].radar_heading += start;
        tick(&mut arena, Orders { radar: Some(sweep), ..Orders::default() });
        arena.robots[0].scans(&arena.robots[1])
    };
    assert!(sees(600.0, -0.3, 0.6) && sees(600.0, 0.3, -0.6) && sees(1215.0, -0.3, 0.6));
    assert!(!sees(600.0, 0.3, 0.6) && !sees(600.0, 0.0, 0.0) && !sees(1220.0, -0.3, 0.6));
}
