//! Replays what the real Robocode engine recorded.

use serde_json::{Value, json};
use tune::sim::robocode::rules::{Arena, Bullet, Impact, Orders, Robot, Rules, Score, Sequence, State, Vector};

use crate::{reference_files, trace_lines};

const TOLERANCE: f64 = 1e-9;

/// The engine's own draws for one tick.
struct Drawn<'a>(&'a Value);

impl Sequence for Drawn<'_> {
    fn order_bullets(&mut self, bullets: &mut [Bullet]) {
        let order = self.0["bullet_order"].as_array().unwrap();
        bullets.sort_by_key(|bullet| order.iter().position(|name| *name == json!([bullet.owner, bullet.id])));
    }

    fn first_robot(&mut self) -> usize {
        self.0["robot_order"][0].as_u64().unwrap() as usize
    }
}

/// JSON has no infinity, so an endless order would be written as text.
fn number(value: &Value) -> f64 {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).unwrap_or_else(|| panic!("{value} is not a number"))
}

fn orders(commands: &Value) -> Orders {
    let mut orders = Orders::default();
    for (name, value) in commands.as_object().unwrap() {
        match name.as_str() {
            "ahead" => orders.ahead = Some(number(value)),
            "turn" => orders.turn = Some(number(value)),
            "gun" => orders.gun = Some(number(value)),
            "radar" => orders.radar = Some(number(value)),
            "max_velocity" => orders.max_velocity = Some(number(value)),
            "max_turn_rate_deg" => orders.max_turn_rate = Some(number(value).to_radians()),
            "adjust_gun" => orders.adjust_gun = value.as_bool(),
            "adjust_radar" => orders.adjust_radar = value.as_bool(),
            "fire" => orders.fire = Some(number(value)),
            _ => panic!("unknown command `{name}`"),
        }
    }
    orders
}

fn robot_fields(robot: &Robot, enemy: &Robot) -> Value {
    let state = match robot.state {
        State::Active => "active",
        State::HitWall => "hit_wall",
        State::Rammed => "hit_robot",
        State::Dead => "dead",
    };
    json!({
        "x": robot.position.x, "y": robot.position.y, "heading": robot.heading, "velocity": robot.velocity,
        "energy": robot.energy, "gun_heading": robot.gun_heading, "gun_heat": robot.gun_heat,
        "radar_heading": robot.radar_heading, "state": state, "distance_left": robot.distance_left,
        "turn_left": robot.turn_left, "gun_turn_left": robot.gun_turn_left, "scanned": robot.scans(enemy),
    })
}

fn bullet_fields(bullet: &Bullet) -> Value {
    let cause = bullet.impact.map(|impact| match impact {
        Impact::Wall => "wall",
        Impact::Robot => "robot",
        Impact::Bullet => "bullet",
    });
    json!({
        "owner": bullet.owner, "id": bullet.id, "x": bullet.position.x, "y": bullet.position.y,
        "heading": bullet.heading, "power": bullet.power, "cause": cause,
    })
}

fn score_fields(score: Score) -> Value {
    json!({
        "survival": score.survival, "last_survivor": score.last_survivor, "bullet_damage": score.bullet_damage,
        "bullet_kill_bonus": score.bullet_kill_bonus, "ram_damage": score.ram_damage,
        "ram_kill_bonus": score.ram_kill_bonus, "total": score.total(),
    })
}

/// Compares every field of every item in a recorded list; bullets may come in any order.
fn assert_list(place: &str, recorded: &Value, mut ours: Vec<Value>) {
    let mut recorded = recorded.as_array().unwrap().clone();
    for list in [&mut recorded, &mut ours] {
        list.sort_by_key(|item| (item["owner"].as_u64(), item["id"].as_u64()));
    }
    assert_eq!(recorded.len(), ours.len(), "{place}: the engine has {recorded:?}, we have {ours:?}");
    for (index, (recorded, ours)) in recorded.iter().zip(&ours).enumerate() {
        for (name, expected) in recorded.as_object().unwrap() {
            let actual = &ours[name];
            let agrees = match (expected.as_f64(), actual.as_f64()) {
                (Some(expected), Some(actual)) => (expected - actual).abs() <= TOLERANCE,
                // An endless distance, which JSON cannot hold.
                _ if actual.is_null() && name == "distance_left" => number(expected).is_infinite(),
                _ => expected == actual,
            };
            assert!(agrees, "{place}[{index}].{name}: the engine has {expected}, we have {actual}");
        }
    }
}

fn replay(name: &str, lines: &[Value]) {
    let (start, ticks) = lines.split_first().unwrap();
    let rules = Rules {
        field: Vector::new(number(&start["width"]), number(&start["height"])),
        gun_cooling: number(&start["gun_cooling_rate"]),
        inactivity_ticks: number(&start["inactivity_time"]) as u32,
    };
    let robot = |at: &Value| Robot::new(Vector::new(number(&at["x"]), number(&at["y"])), number(&at["heading"]));
    let mut arena = Arena::new(rules, [0, 1].map(|who| robot(&start["robots"][who])));
    assert!(!ticks.is_empty(), "{name} has no ticks");

    for (tick, line) in lines.iter().enumerate() {
        let check = |list: &str, ours| assert_list(&format!("{name}, tick {tick}: {list}"), &line[list], ours);
        if tick > 0 {
            arena.tick(&[0, 1].map(|who| orders(&line["commands"][who])), &mut Drawn(line));
            let (flying, ended) = arena.bullets.iter().map(bullet_fields).partition(|bullet| bullet["cause"].is_null());
            check("bullets", flying);
            check("ended", ended);
        }
        let [first, second] = &arena.robots;
        check("robots", vec![robot_fields(first, second), robot_fields(second, first)]);
        assert_eq!(arena.is_over(), line.get("scores").is_some(), "{name}, tick {tick}: whether the round is over");
        if arena.is_over() {
            check("scores", arena.scores.map(score_fields).into());
        }
    }
}

#[test]
#[ignore = "needs the real engine's recordings in TUNE_REFERENCE"]
fn robocode_physics_matches_every_tick() {
    for path in reference_files("robocode/physics-*") {
        let lines = trace_lines(&path);
        replay(&path.display().to_string(), &lines);
        println!("{}: {} ticks match", path.display(), lines.len() - 1);
    }
}
