//! Single rules.

use fearless_simd::dispatch;
use rand::RngExt;

use super::heading::{DEGREE, direction};
use super::patterns::{DURATIONS, Shot};
use super::*;
use crate::sim::simd::level;

const CENTRE: Point = Point::new(50.0, 25.0);

impl World {
    fn play(&mut self) {
        dispatch!(level(), simd => self.advance(simd));
    }

    /// Plays rounds in which the player stands still and nothing new stays on the field.
    fn wait(&mut self, rounds: u32) -> &mut Self {
        for _ in 0..rounds {
            let now = self.round as f32;
            self.play();
            self.balls.normal.sweep(|[_, _, born, _]| (0..16).map(|lane| u64::from(born.0[lane] == now) << lane).sum());
            self.tools.clear();
        }
        self
    }

    fn with(kinds: &[ToolKind]) -> Self {
        let mut world = Self { round: 1, ..Self::new(0) };
        world.tools.extend(kinds.iter().map(|&kind| Tool { position: CENTRE, kind }));
        world.wait(1);
        world
    }

    /// Adds a ball as if it had appeared in the last round.
    fn add_ball(&mut self, x: f32, y: f32) -> &mut Self {
        self.balls.add_normal(CENTRE + Point::new(x, y), self.round - 1, self.effects.web > 0);
        self
    }

    fn add_special(&mut self, x: f32, y: f32, velocity: Point, life: f32) -> &mut Self {
        let shot = Shot { position: CENTRE + Point::new(x, y), velocity, acceleration: Point::ZERO, life };
        self.balls.add_special(shot, self.round - 1, self.effects.web > 0);
        self
    }

    /// Relative to the centre.
    fn ball_places(&self) -> Vec<Point> {
        let normal = self.balls.normal.iter().map(|[x, y, ..]| Point::new(x, y));
        normal.chain(self.balls.special.iter().map(|[x, y, ..]| Point::new(x, y))).map(|at| at - CENTRE).collect()
    }

    /// Whether a still ball at this offset from the centre dies within so many rounds.
    fn kills(&mut self, x: f32, y: f32, rounds: u32) -> bool {
        self.add_special(x, y, Point::ZERO, 1e4).wait(rounds);
        assert!(!self.is_dead);
        std::mem::take(&mut self.balls).special.len() == 0
    }
}

#[track_caller]
fn assert_near(point: Point, x: f32, y: f32) {
    assert!(point.is_within(2e-3, Point::new(x, y)), "{point:?} is not ({x}, {y})");
}

fn steer(world: &mut World, x: f32, y: f32) {
    world.move_player(Move { wanted_velocity: Point::new(x, y), gun_angle: 0.0 });
}

#[test]
fn the_player_has_inertia_and_a_top_speed() {
    let mut world = World::new(0);
    for speed in [0.19, 0.39, 0.59, 0.79, 0.99, 1.0, 1.0] {
        steer(&mut world, 30.0, 0.0);
        assert_near(world.velocity, speed, 0.0);
    }
    steer(&mut world, -1.0, 0.0);
    assert_near(world.velocity, 0.8, 0.0);
}

#[test]
fn a_wall_stops_the_player() {
    let mut world = World::new(0);
    (0..200).for_each(|_| steer(&mut world, 1.0, 1.0));
    assert_eq!((world.player, world.velocity), (Point::new(WIDTH, HEIGHT), RESTING_VELOCITY));
}

#[test]
fn a_new_ball_is_still_and_harmless_until_its_25th_round() {
    let mut world = World::with(&[]);
    world.add_ball(0.5, 0.0).wait(24);
    assert_near(world.ball_places()[0], 0.5, 0.0);
    assert_eq!(world.score(), None);
    assert_eq!(world.wait(1).score(), Some(26), "the fatal round does not count");
}

#[test]
fn a_ball_homes_in_and_expires() {
    let mut world = World::with(&[]);
    assert_near(world.add_ball(60.0, 80.0).wait(34).ball_places()[0], 60.0 - 0.72, 80.0 - 0.96);
    assert_eq!(world.wait(650 - 34).ball_places().len(), 1);
    assert_eq!(world.wait(1).ball_places(), []);
}

#[test]
fn death_is_tested_before_a_ball_moves() {
    let mut world = World::with(&[]);
    world.add_special(1.1, 0.0, Point::new(-0.5, 0.0), 9.0);
    assert!(!world.wait(1).is_dead);
    assert!(world.wait(1).is_dead);
}

#[test]
fn a_shield_waits_for_a_waking_ball_and_leaves_a_circle() {
    let mut world = World::with(&[ToolKind::Shield]);
    assert!(world.add_ball(1.9, 0.0).wait(24).effects.shield);
    assert!(!world.wait(1).effects.shield && world.ball_places().is_empty());
    assert!(world.kills(7.9, 0.0, 1) && !world.kills(8.1, 0.0, 1));
    assert!(world.wait(122).kills(3.0, 0.0, 1) && !world.kills(3.0, 0.0, 1));
}

#[test]
fn blades_kill_scare_and_spare_the_shield() {
    let mut world = World::with(&[ToolKind::Blades, ToolKind::Shield]);
    assert!(world.kills(0.1, 0.0, 1) && world.kills(3.9, 0.0, 1) && !world.kills(4.1, 0.0, 1) && world.effects.shield);
    assert_near(world.add_ball(10.0, 0.0).wait(34).ball_places()[0], 11.2, 0.0);
    assert!(world.wait(261).kills(3.0, 0.0, 1) && !world.kills(3.0, 0.0, 1));
}

#[test]
fn the_gun_freezes_the_player_and_shoots_along_its_angle() {
    let mut world = World::with(&[ToolKind::Gun]);
    steer(&mut world, 1.0, 0.0);
    assert_eq!((world.player, world.velocity), (CENTRE, RESTING_VELOCITY));
    assert!(world.kills(-5.9, 0.0, 1) && !world.kills(-6.1, 0.0, 1));
    assert!(world.kills(40.0, 2.9, 30) && !world.kills(40.0, 3.1, 30) && !world.kills(0.0, 20.0, 30));
    world.gun_angle = std::f32::consts::FRAC_PI_2;
    assert!(world.kills(0.0, 20.0, 30));
}

#[test]
fn fire_leaves_squares_behind() {
    let mut world = World::with(&[ToolKind::Fire]);
    world.player = Point::new(10.0, 10.0);
    assert!(world.kills(1.45, -1.45, 1) && !world.kills(1.55, 0.0, 1) && !world.kills(0.0, -1.55, 1));
    assert_eq!(world.wait(150).zones.squares.iter().count(), 50);
    assert!(world.wait(46).kills(0.0, 0.0, 1) && !world.kills(0.0, 0.0, 1));
}

#[test]
fn any_set_of_squares_kills_the_balls_in_them_and_no_others() {
    let mut rng = rng::stream(1u32, "squares", &[]);
    for count in 1..80 {
        let mut world = World { player: Point::new(-900.0, -900.0), ..World::with(&[]) };
        // Squares on whole numbers and balls on quarters stay clear of the grid's rounding.
        let mut place = |reach: i32| Point::new(rng.random_range(-reach..reach) as f32, rng.random_range(-9..9) as f32);
        let squares: Vec<(Point, f32)> = (0..count).map(|index| (place(40), [1.5, 3.0][index % 2])).collect();
        let balls: Vec<Point> = (0..70).map(|index| place([40, 700][index % 2]) + Point::new(0.25, 0.25)).collect();
        squares.iter().for_each(|&(centre, reach)| world.zones.squares.add(CENTRE + centre, Point::ZERO, reach, 5));
        balls.iter().for_each(|ball| _ = world.add_ball(ball.x, ball.y));
        let left = world.wait(1).ball_places();
        for ball in balls {
            let inside = squares.iter().any(|&(at, reach)| (ball.x - at.x).abs().max((ball.y - at.y).abs()) <= reach);
            assert_eq!(left.contains(&ball), !inside, "{ball:?} among {count} squares");
        }
    }
}

#[test]
fn circles_reach_as_far_as_they_should() {
    let along = |degrees, distance| direction(degrees * DEGREE) * distance;
    for (kind, rounds, hit, missed) in [
        (ToolKind::Bomb, 1, along(45, 9.9), along(45, 10.1)),
        (ToolKind::Blast, 99, along(180, 65.0), along(180, 66.0)),
        (ToolKind::Blast, 99, along(60, 45.0), along(0, 20.0)),
        (ToolKind::Blast, 99, along(-60, 45.0), along(-60, 46.0)),
        (ToolKind::Wave, 50, along(180, 12.7), along(180, 12.9)),
        (ToolKind::Wave, 300, along(180, 135.0), along(180, 136.0)),
    ] {
        assert!(World::with(&[kind]).kills(hit.x, hit.y, rounds), "{kind:?} {hit:?}");
        assert!(!World::with(&[kind]).kills(missed.x, missed.y, rounds), "{kind:?} {missed:?}");
    }
}

#[test]
fn a_web_slows_balls_once_but_lengthens_special_lives_each_time() {
    let mut world = World::with(&[]);
    world.add_ball(30.0, 0.0).add_special(10.0, 0.0, Point::new(0.5, 0.0), 5.0);
    world.tools = vec![Tool { position: CENTRE, kind: ToolKind::Web }; 2];
    let places = world.wait(101).ball_places();
    assert_near(places[0], 30.0 - 77.0 * 0.024, 0.0);
    assert_near(places[1], 10.5 + 100.0 * 0.1, 0.0);
    assert_eq!(world.wait(1).ball_places().len(), 1);
    assert_near(world.add_special(0.0, 9.0, Point::new(0.0, 0.5), 2.0).wait(10).ball_places()[1], 0.0, 10.0);
}

#[test]
fn the_eater_jumps_to_the_nearest_ball_on_the_field() {
    let mut world = World::with(&[ToolKind::Eater]);
    world.add_ball(0.0, 28.0).add_ball(30.0, 0.0).add_ball(33.0, 0.0).add_special(-40.0, 0.0, Point::ZERO, 99.0);
    assert_eq!(world.wait(8).ball_places(), [Point::new(0.0, 28.0), Point::new(-40.0, 0.0)]);
    assert_eq!(world.wait(1).ball_places(), [Point::new(0.0, 28.0)]);
    assert!(world.wait(391).zones.eater.is_none());
}

#[test]
fn the_sweeper_crosses_the_field_once() {
    let mut world = World::with(&[ToolKind::Sweeper]);
    assert!(world.kills(200.0, -17.1, 1) && !world.kills(9.0, -16.3, 1) && world.kills(9.0, 32.5, 82));
    assert!(world.zones.sweeper.is_none());
}

#[test]
fn tools_keep_their_distance_and_never_repeat() {
    let mut world = World::with(&[ToolKind::Shield]);
    let mut counts = [0; ToolKind::NAMED.len()];
    for _ in 0..2000 {
        let last = world.last_tool;
        world.lay_out_tool();
        let Tool { position, kind } = world.tools.pop().unwrap();
        assert!(Some(kind) != last && !position.is_within(4.0, CENTRE));
        assert!((3.0..=97.0).contains(&position.x) && (3.0..=47.0).contains(&position.y));
        counts[kind as usize] += 1;
    }
    assert!(ToolKind::NAMED.iter().all(|&(kind, _)| (counts[kind as usize] > 150) == (kind != ToolKind::Shield)));
}

#[test]
fn balls_come_at_the_stated_rate() {
    let (mut spawner, mut count) = (BallSpawner::new(1), 0);
    for round in 0..MAX_ROUNDS {
        while spawner.is_due(round) {
            let at = spawner.take(CENTRE) - CENTRE;
            assert!(at.x.abs() <= 51.6 && at.y.abs() <= 26.6 && at.length_squared() > 2.25);
            count += 1;
        }
        if round == 120 * ROUNDS_PER_SECOND {
            assert!((913..973).contains(&count), "{count} is far from 943");
        }
    }
    assert_eq!(count, 21_982);
}

#[test]
fn a_warning_becomes_an_emitter_which_holds_back_normal_balls() {
    let mut world = World { player: Point::new(-900.0, 0.0), ..World::new(1) };
    while world.warning.is_none() {
        world.play();
    }
    let position = world.warning.unwrap().position;
    assert!(world.round > 1350 && (10.0..30.0).contains(&position.x) && (10.0..40.0).contains(&position.y));
    assert!(world.wait(148).emitter.is_none());
    assert_eq!(world.wait(1).emitter.unwrap().position, position);
    world.balls = Balls::default();
    (0..150).for_each(|_| world.play());
    assert!(world.balls.normal.len() == 0 && world.balls.special.len() > 0);
}

#[test]
fn each_pattern_fires_its_number_of_balls() {
    let fired = |pattern: usize| {
        let mut count = 0;
        for age in 0..DURATIONS[pattern] {
            Emitter { position: Point::new(20.0, 20.0), pattern, age }.fire(CENTRE, |_| count += 1);
        }
        count
    };
    assert_eq!(std::array::from_fn(fired), [630, 250, 900, 500, 20, 400, 460, 460, 54, 472]);
}

#[test]
fn bots_see_a_special_balls_velocity_only_once_it_has_moved() {
    let mut world = World::with(&[]);
    (0..17).for_each(|_| _ = world.add_special(9.0, 0.0, Point::new(0.5, 0.0), 9.0));
    world.wait(1).add_special(9.0, 0.0, Point::new(0.5, 0.0), 9.0);
    let seen = dispatch!(level(), simd => [0, 1].map(|lane| world.view().special_balls(simd, 1).1.lane(lane)));
    assert_eq!(seen, [Point::new(0.5, 0.0), Point::ZERO]);
}
