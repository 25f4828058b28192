//! The robocode game, through the binary.

use std::collections::HashMap;

use crate::sandbox::Sandbox;

const HEADER: &str = "round,tick,shooter_x,shooter_y,target_x,target_y,target_heading,target_velocity,shot_power";

/// A sandbox whose `game.toml` has these options, separated by semicolons.
fn game(options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", format!("[bot]\nsimulator = 'robocode'\n[bot.options]\n{}", options.replace(';', "\n")));
    sandbox
}

fn mean(sandbox: &Sandbox, arguments: &str) -> f64 {
    let estimate = sandbox.json(&format!("eval --config game.toml --seed 1 {arguments}"));
    assert_eq!(estimate["failures"], 0);
    estimate["mean"].as_f64().unwrap()
}

/// Rounds in which the target's x, y, heading and velocity follow `path`, and the shooter fires in the given ticks.
fn recording(rounds: u32, ticks: u32, fires: impl Fn(u32) -> bool, path: impl Fn(f64) -> [f64; 4]) -> String {
    let row = |round: u32, tick: u32| {
        let [x, y, heading, velocity] = path(tick.into());
        format!("{round},{tick},400,100,{x:.4},{y:.4},{heading:.6},{velocity},{}\n", if fires(tick) { "3" } else { "" })
    };
    let rows: String = (0..rounds * ticks).map(|index| row(index / ticks, index % ticks)).collect();
    format!("{HEADER}\n{rows}")
}

/// One shot at a target that crosses from west to east at top speed.
fn crossing() -> String {
    recording(1, 70, |tick| tick == 10, |tick| [200.0 + 8.0 * tick, 400.0, std::f64::consts::FRAC_PI_2, 8.0])
}

/// Many shots at a target that goes round and round.
fn circling(rounds: u32) -> String {
    let path = |tick: f64| {
        let (place, heading) = (tick / 12.5, (tick - 0.5) / 12.5 % std::f64::consts::TAU);
        [400.0 - 100.0 * libm::cos(place), 400.0 + 100.0 * libm::sin(place), heading, 8.0]
    };
    recording(rounds, 400, |tick| tick % 16 == 15 && tick < 350, path)
}

fn hit_rate(csv: &str, aim: &str) -> f64 {
    mean(game(&format!("recordings = 'battle.csv'; aim = '{aim}'")).write("battle.csv", csv), "--games 1")
}

#[test]
fn signatures_are_pinned() {
    let signatures = [
        ("aim = 'triphammer'", 21.143617021276594),
        ("aim = 'head-on'", 14.49468085106383),
        ("aim = 'linear'", 18.351063829787236),
        ("aim = 'circular'", 24.335106382978722),
        ("target = 'duel'", 60.87484269163764),
        ("target = 'duel'; aim = 'linear'; enemy_aim = 'triphammer'", 59.42756112286236),
    ];
    let measure = |(options, _)| (options, mean(&game(&format!("rounds = 4; {options}")), "--games 4"));
    assert_eq!(signatures.map(measure), signatures);
}

#[test]
fn each_classic_aim_hits_the_movement_that_it_assumes() {
    let still = recording(1, 70, |tick| tick == 10, |_| [200.0, 400.0, 1.0, 0.0]);
    let rates = |csv: &str| ["head-on", "linear", "circular"].map(|aim| hit_rate(csv, aim));
    assert_eq!(rates(&still), [100.0; 3]);
    assert_eq!(rates(&crossing()), [0.0, 100.0, 100.0]);
    let [head_on, linear, circular] = rates(&circling(1));
    assert!(head_on < 50.0 && linear < 50.0 && circular == 100.0, "{head_on} {linear} {circular}");
}

#[test]
fn the_gun_learns_from_round_to_round() {
    let (first, many) = (hit_rate(&circling(1), "triphammer"), hit_rate(&circling(10), "triphammer"));
    assert!(many > 90.0 && many > first + 10.0, "{first} in one round, {many} in ten");
}

#[test]
fn the_gun_cannot_learn_from_waves_that_are_still_in_flight() {
    assert_eq!(hit_rate(&crossing(), "triphammer"), 0.0);
}

#[test]
fn a_shot_is_aimed_two_rows_before_it_leaves() {
    // The target is somewhere else in one row alone, which only a gun that aims from that row falls for.
    let rate = |odd_tick: f64| {
        let path = |tick| [if tick == odd_tick { 600.0 } else { 200.0 }, 400.0, 0.0, 0.0];
        hit_rate(&recording(1, 70, |tick| tick == 10, path), "head-on")
    };
    assert_eq!([7.0, 8.0, 9.0, 10.0].map(rate), [100.0, 0.0, 100.0, 100.0]);
}

#[test]
fn the_recorded_aim_flies_the_recorded_shots() {
    let aimed =
        |heading: &str| crossing().replace("power", "power,shot_heading").replace(",3\n", &format!(",3,{heading}\n"));
    assert_eq!([hit_rate(&aimed("0.3"), "recorded"), hit_rate(&aimed("0"), "recorded")], [100.0, 0.0]);
    let sandbox = game("recordings = 'battle.csv'; aim = 'recorded'");
    sandbox.write("battle.csv", crossing()).refuses("eval --config game.toml", &["line 12", "shot_heading"]);
}

#[test]
fn the_tuned_gun_beats_its_start_values_and_those_beat_the_classic_aims() {
    let start = mean(&game(""), "--games 16");
    assert!(mean(&game(""), "--games 16 --genome @/configs/tuned/robocode.toml") > start + 1.0);
    for aim in ["head-on", "linear", "circular"] {
        assert!(mean(&game(&format!("aim = '{aim}'")), "--games 16") < start - 2.0, "{aim}");
    }
}

#[test]
fn learning_pays_on_either_side_of_a_duel() {
    let score = |aim, enemy_aim| {
        mean(&game(&format!("target = 'duel'; aim = '{aim}'; enemy_aim = '{enemy_aim}'")), "--games 12")
    };
    let even = score("linear", "linear");
    assert!(score("triphammer", "linear") > even + 3.0);
    assert!(score("linear", "triphammer") < even - 3.0);
}

#[test]
fn duels_end_on_the_smallest_and_largest_fields_with_any_power() {
    for (side, power) in [(400, 0.1), (400, 3.0), (5000, 0.1), (5000, 3.0)] {
        let sandbox = game(&format!("target = 'duel'; rounds = 2; width = {side}; height = {side}; power = {power}"));
        assert!((0.0..=100.0).contains(&mean(&sandbox, "--games 3")));
    }
}

#[test]
fn a_recording_reads_the_same_however_it_was_saved() {
    let clean = circling(2);
    let reversed = |line: &str| line.split(',').rev().collect::<Vec<_>>().join(",") + ",extra\n";
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t"),
        clean.replace(',', " , ").replace('\n', "\n\n"),
        clean.replace(",\n", ",0\n"),
        format!("Walls, 2 rounds\n\n{}\n,,,\n", clean.to_uppercase()),
        clean.lines().map(reversed).collect(),
    ];
    let expected = hit_rate(&clean, "triphammer");
    for variant in variants {
        assert_eq!(hit_rate(&variant, "triphammer"), expected, "{}", &variant[..200]);
    }
}

#[test]
fn a_faulty_recording_is_refused_with_its_line() {
    let faults: [(&str, &str, &[&str]); 12] = [
        ("target_x", "enemy_x", &["no column `target_x`"]),
        ("shot_power", "shot_power,tick", &["`tick` more than once"]),
        (HEADER, "", &["no header"]),
        ("\n0,5,400", "\n\n\n0,5,four", &["line 9", "shooter_x", "four"]),
        ("\n0,5,400", "\n0,5,inf", &["line 7", "not a number"]),
        ("\n0,5,400", "\n0,5,", &["line 7", "`shooter_x` has no value"]),
        ("\n0,5,400", "\n0,5,900", &["line 7", "800 x 600", "`width`"]),
        ("\n0,5,", "\n0,6,", &["line 7", "tick 6 follows tick 4"]),
        ("\n0,0,", "\n1,0,", &["line 3", "round 0 follows round 1"]),
        ("1.570796", "90", &["line 2", "radians"]),
        (",3\n", ",30\n", &["line 12", "shot_power"]),
        (",3\n", ",\n", &["no shots"]),
    ];
    for (right, wrong, message) in faults {
        let sandbox = game("recordings = 'battle.csv'");
        sandbox.write("battle.csv", crossing().replace(right, wrong));
        sandbox.refuses("eval --config game.toml", &[message, &["battle.csv"]].concat());
    }
}

#[test]
fn options_that_do_not_fit_are_refused() {
    for (options, message) in [
        ("rounds = 0", "from 1 to 1000"),
        ("width = 30", "from 400 to 5000"),
        ("power = nan", "from 0.1 to 3"),
        ("aim = 'headon'", "`head-on`"),
        ("aim = 'recorded'", "needs `recordings`"),
        ("enemy_aim = 'linear'", "duel"),
        ("target = 'duel'; round_ticks = 500", "movers"),
        ("target = 'recordings'", "name the CSV files"),
    ] {
        game(options).refuses("eval --config game.toml", &[message]);
    }
}

/// Target practice flies its bullets apart from the arena, so its timing has a check of its own.
#[test]
#[ignore = "needs the real engine's recordings in TUNE_REFERENCE"]
fn recorded_shots_hit_the_orbiter_as_often_as_in_the_real_engine() {
    let folder = std::path::absolute(std::env::var_os("TUNE_REFERENCE").unwrap()).unwrap();
    for path in tune::sim::find_files(&folder, "robocode/movement-orbiter-*").unwrap() {
        let text = tune::text::read(&path).unwrap();
        let rows: Vec<HashMap<String, Option<f64>>> =
            csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
        let column = |name: &'static str| rows.iter().filter_map(move |row| row[name]);
        let expected = 100.0 * column("hits").sum::<f64>() / column("shot_power").count() as f64;
        let sandbox = game(&format!("recordings = {path:?};aim = 'recorded';rounds = 1000"));
        assert_eq!(mean(&sandbox, "--games 1"), expected, "{path:?}");
    }
}
