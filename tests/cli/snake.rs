//! The snake simulator and its two bots.

use serde_json::Value;

use crate::sandbox::Sandbox;

/// A folder whose `snake.toml` has these options.
fn with_options(options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("snake.toml", format!("[bot]\nsimulator = 'snake'\n[bot.options]\n{options}\n"));
    sandbox
}

fn eval(options: &str, games: u32) -> Value {
    with_options(options).json(&format!("eval --config snake.toml --seed 1 --games {games}"))
}

fn mean(estimate: &Value) -> f64 {
    assert_eq!(estimate["failures"], 0);
    estimate["mean"].as_f64().unwrap()
}

#[test]
fn signatures_are_pinned() {
    // Many start values are 0, which would hide a change to what they weigh.
    let safe = "
        early_new_block = 0.7
        late_return_round = -0.8
        late_return_across = -0.5
        early_border = -0.3
        early_centre = 1
        late_straight = 1
        early_beside_body = -0.4
        late_beside_neck = -1.5
        early_any_wait = 9";
    let chaser = "
        path_turn = 0.3
        path_open = 1
        path_border = -0.2
        shun_cut_off = 9
        shun_squeeze = 2
        stall_tail = 0.2
        stall_turn = -1
        stall_open = 0.3
        stall_random = 2";
    let chaser_steps = "bot = 'tail-chaser'\nwidth = 7\nheight = 6\nscore = 'steps'";
    for (options, genome, games, total) in [
        ("", "early_fill = 4", 4, 181_412),
        ("rules = 'chuyangliu'", "early_fill = 4", 64, 30_478),
        ("width = 11\nheight = 7", "early_fill = 4", 64, 58_163),
        ("width = 12", safe, 64, 116_599),
        ("bot = 'tail-chaser'\nrules = 'chuyangliu'", "path_tries = 3", 64, 3_899),
        (chaser_steps, chaser, 64, 33_931),
    ] {
        let command = format!("eval --config snake.toml --genome genome.toml --seed 1 --games {games}");
        let estimate = with_options(options).write("genome.toml", genome).json(&command);
        assert_eq!((mean(&estimate) * f64::from(games)).round(), f64::from(total), "{options}");
    }
}

#[test]
fn the_safe_bot_fills_every_board_with_an_even_side() {
    for rules in ["twanvl", "chuyangliu"] {
        for (width, height) in [(4, 2), (5, 2), (4, 3), (9, 6), (6, 13), (200, 2), (4, 61)] {
            let options = format!("rules = '{rules}'\nwidth = {width}\nheight = {height}\nscore = 'length'");
            assert_eq!(mean(&eval(&options, 8)), f64::from(width * height), "{options}");
        }
    }
}

#[test]
fn with_two_odd_sides_the_safe_bot_is_at_most_one_cell_short() {
    let length = mean(&eval("width = 5\nheight = 7\nscore = 'length'", 200));
    assert!((34.0..34.5).contains(&length), "{length}");
    // That length ends a game that is scored in steps, so none counts as the limit.
    let steps = |limit: u32| mean(&eval(&format!("width = 5\nheight = 7\nstep_limit = {limit}"), 200));
    assert_eq!(steps(35 * 35), steps(1_000_000));
}

#[test]
fn a_lost_game_counts_as_the_step_limit() {
    assert_eq!(mean(&eval("step_limit = 100", 4)), 100.0);
    let crashing =
        |limit: u32| mean(&eval(&format!("bot = 'tail-chaser'\nwidth = 8\nscore = 'steps'\nstep_limit = {limit}"), 50));
    assert!(crashing(20_000) > crashing(10_000) + 1_000.0);
}

#[test]
fn the_tail_chaser_plays_the_smallest_boards() {
    for (width, height) in [(2, 2), (2, 3), (3, 3), (40, 2)] {
        let length = mean(&eval(&format!("bot = 'tail-chaser'\nwidth = {width}\nheight = {height}"), 50));
        assert!(length > 3.0 && length <= f64::from(width * height), "{width}x{height}: {length}");
    }
}

#[test]
fn bad_options_are_refused_by_name() {
    for (options, parts) in [
        ("width = 1", ["width", "from 2 to 200"]),
        ("height = 100000", ["height", "from 2 to 200"]),
        ("rules = 'chuyangliu'\nwidth = 3", ["width", "from 4 to 200"]),
        ("step_limit = -5", ["step_limit", "from 1 to"]),
        ("bot = 'greedy'", ["greedy", "tail-chaser"]),
        ("rules = 'nokia'", ["nokia", "chuyangliu"]),
        ("size = 8", ["size", "width"]),
    ] {
        with_options(options).refuses("eval --config snake.toml", &parts);
    }
}

#[test]
fn the_tuned_genomes_beat_the_published_bots() {
    let tuned = |name: &str, games: u32| {
        let files = format!("--config @/configs/{name}.toml --genome @/configs/tuned/{name}.toml");
        Sandbox::new().json(&format!("eval {files} --seed 1 --games {games}"))
    };
    assert!(tuned("snake", 1_000)["low"].as_f64().unwrap() > 63.0);
    assert!(tuned("snake-30x30", 20)["high"].as_f64().unwrap() < 47_000.0);
}

#[test]
fn a_search_lowers_the_steps() {
    let result = with_options("width = 10").json("--config snake.toml --seed 1 --games 6000 --validation-games 1000");
    assert!(result["gain"]["low"].as_f64().unwrap() > 0.0, "{result}");
    assert!(mean(&result["score"]) < mean(&result["baseline"]));
}
