//! The ants game, through the binary.

use assert_cmd::Command;

use crate::sandbox::Sandbox;

/// A sandbox with `ants.toml`, holding these options and opponents.
fn sandbox(options: &str, opponents: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let config = format!("[bot]\nsimulator = 'ants'\n[bot.options]\n{options}\n[match]\nopponents = [{opponents}]\n");
    sandbox.write("ants.toml", config);
    sandbox
}

fn mean(sandbox: &Sandbox, arguments: &str) -> f64 {
    let estimate = sandbox.json(&format!("eval --config ants.toml --seed 1 {arguments}"));
    assert_eq!(estimate["failures"], 0);
    estimate["mean"].as_f64().unwrap()
}

/// A map of 12 rows, in which each player has a copy of one tile.
fn map(players: usize) -> String {
    let row = |tile: &str| (0..players).map(|player| tile.replace('H', &player.to_string())).collect::<String>();
    let tiles = ["...H......", "..........", ".%%%......", ".%.....%%."].into_iter().chain([".........."; 8]);
    let rows: String = tiles.map(|tile| format!("m {}\n", row(tile))).collect();
    format!("players {players}\nrows 12\ncols {}\n{rows}", 10 * players)
}

const SMALL: &str = "rows = 40\ncols = 40\nturns = 150";
const FROM_FILES: &str = "maps = '*.map'\nturns = 60";
const TUNED: &str = "--genome @/configs/tuned/ants.toml";

#[test]
fn scores_are_pinned() {
    let means = ["'random'", "'greedy'", "'hunter'"].map(|opponent| mean(&sandbox(SMALL, opponent), "--games 4"));
    assert_eq!(means, [0.9774576719576721, 0.9357268152539892, 0.9695595238095239]);
    let melee = sandbox("players = 5\nhills = 2\nturns = 80", "'start', 'hunter'");
    assert_eq!(mean(melee.write("shy.toml", "ant_worth = 3.0"), "--genome shy.toml --games 2"), 0.4748983213946901);
}

#[test]
fn a_genome_draws_with_itself_over_all_seats() {
    for players in [2, 3, 10] {
        let sandbox = sandbox(&format!("players = {players}\nrows = 50\ncols = 50\nturns = 40"), "'start'");
        assert!((mean(&sandbox, "--games 2") - 0.5).abs() < 1e-12);
    }
}

#[test]
fn the_tuned_genome_beats_the_start_values_and_the_fixed_bots_on_points_alone() {
    let points =
        |opponents| mean(&sandbox("turns = 500\ntie_breaks = false", opponents), &format!("{TUNED} --games 20"));
    assert!(points("'start'") > 0.65);
    assert!(points("'random', 'greedy', 'hunter'") > 0.95);
}

#[test]
fn maps_for_any_number_of_players_can_be_mixed() {
    let sandbox = sandbox(FROM_FILES, "'random'");
    for players in [2, 3, 10] {
        sandbox.write(&format!("{players}.map"), map(players));
    }
    assert!(mean(&sandbox, &format!("{TUNED} --games 6")) > 0.7);
}

#[test]
fn a_map_plays_the_same_however_it_is_saved() {
    let score = |text: String| mean(sandbox(FROM_FILES, "'greedy'").write("a.map", text), "--games 2");
    let (clean, expected) = (map(2), score(map(2)));
    for variant in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\t").replace('\n', "  \n\n "),
        format!("# players 4\nscore 0 0\n{}", clean.to_uppercase().trim_end()),
        clean.replace("...0..", "*a.A..").replace(".1", "bB"),
    ] {
        assert_eq!(score(variant.clone()), expected, "{variant}");
    }
}

#[test]
fn a_faulty_map_is_refused_with_its_name_and_the_cause() {
    let clean = map(2);
    for (text, cause) in [
        (clean.replacen("%%%", "%?%", 1), "line 6: '?' in column 3"),
        (clean.replacen("%%%", "%é%", 1), "line 6: 'é'"),
        (clean.replacen("%%%", "%%", 1), "line 6: the row has 19 cells"),
        (clean.replace(".1", ".2"), "line 4: `2` belongs to player 2"),
        (clean.replace(".1", ".."), "player 1 has 0 hills"),
        (clean.replacen("%%%", "%%.", 1), "does not look the same"),
        (clean.replace("rows 12", "rows 13"), "12 `m` lines, but `rows` is 13"),
        (clean.replace("rows 12", "rows 99999999999999999999"), "line 2: `rows` must be from 1 to 256"),
        (clean.replace("rows 12", "rows"), "line 2: expected a key"),
        (clean.replace("players 2", "players 11"), "line 1: `players` must be from 2 to 10"),
        (clean.replace("players 2\n", ""), "line 3: `players` and `cols` must come before"),
        (clean.clone() + "cols 4\n", "line 16: `cols` already has another value"),
        (String::new(), "no `rows` line"),
    ] {
        sandbox(FROM_FILES, "'random'").write("bad.map", text).refuses("eval --config ants.toml", &["bad.map", cause]);
    }
}

#[test]
fn faulty_options_are_refused() {
    for (option, message) in [
        ("players = 11", "11 is not from 2 to 10"),
        ("rows = 1000", "1000 is not from 20 to 256"),
        ("turns = 0", "0 is not from 1 to"),
        ("food_rate = [9, 5]", "5 is not from 9 to 100"),
        ("food_turn = 'often'", "a range such as [5, 11]"),
        ("cutoff_percent = 85", "85 is not from 0.51 to 1"),
        ("terain = 'maze'", "did you mean `terrain`"),
        ("maps = []", "the list is empty"),
        ("maps = '*.map'", "no file matches"),
        ("maps = '*.map'\nrows = 30", "`rows` shapes generated maps"),
    ] {
        sandbox(option, "'random'").refuses("eval --config ants.toml", &[message]);
    }
}

#[test]
fn extreme_rules_still_play_out() {
    for rules in [
        "viewradius2 = 0\nattackradius2 = 0\nspawnradius2 = 0",
        "viewradius2 = 10000\nattackradius2 = 60\nspawnradius2 = 10000",
        "food_start = 1\nfood_visible = 100\nfood_rate = 100\nfood_turn = 1\ncutoff_percent = 1",
        "food_start = 0\nfood_visible = 0\nfood_rate = 0",
    ] {
        let sandbox = sandbox(&format!("rows = 20\ncols = 64\nturns = 80\n{rules}"), "'start', 'hunter'");
        assert!((0.0..=1.0).contains(&mean(&sandbox, "--games 4")), "{rules}");
    }
}

const BRIEFING: &str = "turn 0\nloadtime 3000\nturntime 1000\nrows 30\ncols 40\nturns 500\nviewradius2 77\n\
                        attackradius2 5\nspawnradius2 1\nplayer_seed -42\nready\n";

fn play(input: &str) -> assert_cmd::assert::Assert {
    let sandbox = sandbox("", "'random'");
    Command::from_std(sandbox.command(&format!("play --config ants.toml {TUNED}"))).write_stdin(input).assert()
}

#[test]
fn play_speaks_the_contests_protocol() {
    // The way to the food is round the map's edge, and the water is mentioned only once.
    let turns =
        "turn 1\nw 4 0\nw 6 0\nw 4 39\nw 6 39\nh 9 4 0\na 5 1 0\nf 5 37\ngo\nturn 2\na 5 0 0\nf 5 37\nd 1 1 1\ngo\n";
    let game = format!("{BRIEFING}{turns}end\nplayers 2\nscore 1 None\na 5 39 0\ngo\n");
    for input in [game.clone(), game.to_uppercase().replace('\n', " \r\n\r\n"), format!("{BRIEFING}{turns}")] {
        play(&input).success().stdout("go\no 5 1 w\ngo\no 5 0 w\ngo\n");
    }
}

#[test]
fn play_names_the_line_that_it_cannot_follow() {
    for (input, message) in [
        (format!("{BRIEFING}turn 1\na 30 0 0\ngo\n"), "line 13 of the input, \"a 30 0 0\": the cell is off the map"),
        (format!("{BRIEFING}turn 1\na 1 1\ngo\n"), "expected 3 integers"),
        (format!("{BRIEFING}turn 1\na 1 1 0\na 1 1 1\ngo\n"), "already has an ant"),
        (BRIEFING.replace("rows 30", "rows 3000"), "from 0 to 256"),
        ("turn 0\nready\n".to_owned(), "`rows` and `cols` must come first"),
        ("x".repeat(5000), "bytes long"),
    ] {
        let errors = String::from_utf8_lossy(&play(&input).code(2).get_output().stderr).into_owned();
        assert!(errors.contains(message), "{errors}");
    }
}
