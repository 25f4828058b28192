//! The Tron simulator, its maps and its protocol.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use assert_cmd::assert::Assert;
use tune::sim::tron::{Board, Direction};

use crate::sandbox::Sandbox;

const TUNED: &str = "--genome @/configs/tuned/tron.toml";

/// A folder whose `tron.toml` has this opponent and these options.
fn against(opponent: &str, options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let config = format!("[bot]\nsimulator = 'tron'\n[bot.options]\n{options}\n[match]\nopponents = ['{opponent}']\n");
    sandbox.write("tron.toml", config);
    sandbox
}

fn mean(sandbox: &Sandbox, arguments: &str) -> f64 {
    let estimate = sandbox.json(&format!("eval --config tron.toml --seed 1 {arguments}"));
    assert_eq!(estimate["failures"], 0);
    estimate["mean"].as_f64().unwrap()
}

fn play(input: &str) -> Assert {
    let sandbox = against("start", "");
    assert_cmd::Command::from_std(sandbox.command("play --config tron.toml")).write_stdin(input).assert()
}

#[test]
fn signatures_are_pinned() {
    // Most start values are 0, which would hide a change to what they weigh.
    let genome = "
        depth = 3
        territory = 0.4
        edges = 0.1
        chambers = 0.3
        chamber_edges = 0.8
        space = 20
        enemy_distance = 0.5
        contempt = 0.1
        straight_run = 0.2
        corner_run = -0.1
        wall_hugging = 1";
    let quarter_points = ["wall-avoider", "straight-run", "corner-run", "longest-path", "start"].map(|opponent| {
        let sandbox = against(opponent, "width = 8\nheight = 7\nrandom_moves = 1");
        (mean(sandbox.write("genome.toml", genome), "--genome genome.toml --games 500") * 2000.0).round()
    });
    assert_eq!(quarter_points, [1944.0, 1845.0, 1838.0, 1765.0, 1101.0]);
}

#[test]
fn the_tuned_bot_beats_the_fixed_bots_and_the_start_values() {
    for (opponent, least) in
        [("wall-avoider", 0.9), ("straight-run", 0.9), ("corner-run", 0.9), ("longest-path", 0.9), ("start", 0.55)]
    {
        assert!(mean(&against(opponent, ""), &format!("{TUNED} --games 40")) >= least, "{opponent}");
    }
}

#[test]
fn both_seats_of_a_users_map_are_played() {
    // Whoever starts as player 1 wins.
    let sandbox = against("wall-avoider", "maps = 'map.txt'");
    assert_eq!(mean(sandbox.write("map.txt", "8 1\n1   #  2\n"), "--games 1"), 0.5);
}

#[test]
fn seeds_pick_among_the_maps_in_a_folder() {
    // In the fork, only a bot that looks ahead always takes the longer branch.
    let (fork, corridor) = ("\u{feff}11 1\r\n 1  #  2 ##\r\n", "3 1\n1 2");
    let score = |maps: &str| {
        let sandbox = against("wall-avoider", &format!("maps = {maps}"));
        mean(sandbox.write("maps/fork.txt", fork).write("maps/corridor.txt", corridor), "--games 200")
    };
    let both = score("'maps'");
    assert_eq!(score("'maps/c*.txt'"), 0.5);
    assert!(0.5 < both && both < score("['maps/fork.txt']"));
}

#[test]
fn maps_of_every_size_up_to_the_limit_are_played() {
    for (width, height) in [(4, 4), (32, 17), (64, 5), (4, 128), (128, 20)] {
        let sandbox = against("wall-avoider", &format!("width = {width}\nheight = {height}\nnodes = 1"));
        assert!(mean(&sandbox, &format!("{TUNED} --games 2")) >= 0.5, "{width}x{height}");
    }
}

#[test]
#[ignore = "needs the contest's maps, in $TUNE_REFERENCE/tron"]
fn all_contest_maps_are_played() {
    let folder = std::env::var("TUNE_REFERENCE").expect("set TUNE_REFERENCE");
    let maps = tune::sim::find_files(folder.as_ref(), "tron/*.txt").unwrap();
    assert_eq!(maps.len(), 27);
    for path in maps {
        let text = std::fs::read_to_string(&path).unwrap();
        let stripped: String = text.lines().map(|line| line.trim_end().to_owned() + "\r\n").collect();
        assert_eq!(stripped.parse::<Board>().unwrap().to_string().trim_end(), text.trim_end(), "{path:?}");
        let sandbox = against("wall-avoider", "maps = 'map.txt'");
        assert!(mean(sandbox.write("map.txt", text), &format!("{TUNED} --games 4")) >= 0.5, "{path:?}");
    }
}

#[test]
fn bad_options_and_maps_are_refused() {
    for (options, parts) in [
        ("width = 129", &["width = 129", "from 4 to 128"][..]),
        ("height = 3", &["height = 3", "from 4 to 128"]),
        ("walls = nan", &["from 0 to 0.5"]),
        ("nodes = 0", &["from 1 to"]),
        ("random_moves = 101", &["from 0 to 100"]),
        ("map = 'bad.txt'", &["did you mean `maps`"]),
        ("maps = 'none/*.txt'", &["no file matches"]),
        ("maps = 'bad.txt'", &["bad.txt", "line 3, column 2", "'.'"]),
    ] {
        against("start", options).write("bad.txt", "3 2\n1 2\n#.#\n").refuses("eval --config tron.toml", parts);
    }
}

#[test]
fn play_answers_each_map_with_the_protocols_digit() {
    let maps = ["2 2\n #\n12\n", "\n3 1\r\n21 \r\n", "1 3\n2\n1\n \n", "70 1\n 12\n"];
    play(&format!("\u{feff}{}", maps.concat())).success().stdout("1\n2\n3\n4\n");
    play("").success().stdout("");
}

#[test]
fn play_names_what_is_wrong_with_its_input() {
    for (input, part) in [
        ("3 1\n 12\n3 2\n1 2\n", "turn 2: the height is given as 2"),
        ("9999999 9999999\n", "from 1 to 128"),
        (&"#".repeat(5_000), "over the limit"),
    ] {
        let message = String::from_utf8(play(input).code(2).get_output().stderr.clone()).unwrap();
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn play_fills_its_room_turn_by_turn_in_one_game_after_another() {
    let sandbox = against("start", "");
    let mut command = sandbox.command("play --config tron.toml");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    // The first game is broken off, so its plan must not carry over.
    for (room, moves) in [("1   \n    \n    ", 3), ("1   \n#   \n#   ", 9)] {
        let mut board: Board = format!("20 5\n{}#\n#####\n2\n", room.replace('\n', "#\n")).parse().unwrap();
        for _ in 0..moves {
            input.write_all(board.to_string().as_bytes()).unwrap();
            let digit: usize = answers.next().unwrap().unwrap().parse().unwrap();
            assert_eq!(board.advance([Direction::ALL[digit - 1], Direction::East]), None, "{board}");
        }
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}
