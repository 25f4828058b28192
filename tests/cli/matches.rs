//! Matches between programs.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

/// Players print a number, and the referee prints the numbers of all seats.
fn arena(seats: usize, player: &str, opponents: &str, score: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let players: String = (1..=seats).map(|seat| format!(", '{{player{seat}}}'")).collect();
    sandbox.write(
        "referee.sh",
        "seed=$1; shift; line=$(for p; do eval \"$p\"; done); echo $seed $line >> seen; echo $line",
    );
    sandbox.write(
        "bot.toml",
        format!(
            "seed = 1\n[bot]\ncommand = ['sh', 'referee.sh', '{{seed}}'{players}]\nscore = '{score}'\n\
             [params]\nx = {{ type = 'int', min = 0, max = 100, start = 50 }}\n\
             [match]\nseats = {seats}\nplayer = {player}\nopponents = {opponents}"
        ),
    );
    sandbox
}

#[test]
fn the_genome_plays_every_seat_on_the_same_seed() {
    let sandbox = arena(3, "['echo', '{x}']", "[['echo', '60']]", "last-line");
    assert_eq!(sandbox.json("eval --config bot.toml --game-seed 9")["mean"], 0.0);
    assert_eq!(sandbox.read("seen"), "9 50 60 60\n9 60 50 60\n9 60 60 50\n");
    assert_eq!(sandbox.json("eval --config bot.toml --game-seed 9 --set bot.goal=minimize")["mean"], 1.0);
}

#[test]
fn sweeps_and_draws_give_a_finite_elo_with_an_interval() {
    for (opponent, points) in [("'echo 1'", 1.0), ("'echo 99'", 0.0), ("'start'", 0.5), ("'echo -1'", 1.0)] {
        let result =
            arena(2, "'echo {x}'", &format!("[{opponent}]"), "codingame").json("eval --config bot.toml --games 10");
        assert_eq!(result["mean"], points);
        let [low, high] = ["low", "high"].map(|bound| result["elo"][bound].as_f64().unwrap());
        assert!(low < high && (low > 0.0) == (points == 1.0) && (high < 0.0) == (points == 0.0), "{result}");
    }
}

#[test]
fn a_result_for_the_first_seat_is_turned_round_for_the_second() {
    for (score, win, loss) in [
        ("wld", "W", "L"),
        ("last-line", "1", "0"),
        ("cutechess", "Score of a vs b: 1 - 0 - 0", "Score of a vs b: 0 - 1 - 0"),
    ] {
        let sandbox = arena(2, "'echo {x}'", "['echo 1']", score);
        sandbox.write("referee.sh", format!("if [ $($2) -gt $($3) ]; then echo {win}; else echo {loss}; fi"));
        assert_eq!(sandbox.json("eval --config bot.toml --games 2")["mean"], 1.0);
    }
}

#[test]
fn players_that_read_the_environment_each_get_their_own() {
    let sandbox = arena(2, "['printenv', 'TUNE_X']", "['old.toml']", "last-line");
    sandbox.write("old.toml", "x = 7").json("eval --config bot.toml --game-seed 1");
    assert_eq!(sandbox.read("seen"), "1 50 7\n1 7 50\n");
}

#[test]
fn champions_keep_a_match_worth_playing() {
    let sandbox = arena(2, "'echo {x}'", "['champions']", "last-line");
    let result = sandbox.json("--config bot.toml --games 200 --jobs 1");
    assert!(result["verdict"] == "better" && result["elo"]["low"].as_f64() > Some(0.0), "{result}");
    let seen = sandbox.read("seen");
    let without_start: BTreeSet<&str> = seen.lines().filter(|line| !line.split(' ').any(|word| word == "50")).collect();
    assert!(!without_start.is_empty(), "later champions must play too");
}

#[test]
fn mistakes_in_a_match_are_named() {
    arena(2, "'echo {x}'", "['champion']", "wld").refuses("eval --config bot.toml", &["did you mean `champions`"]);
    arena(3, "'echo {x}'", "['start']", "wld").refuses("eval --config bot.toml", &["3 seats"]);
    arena(2, "'echo {x}'", "['start']", "wld").refuses("eval --config bot.toml --set match.seats=3", &["{player3}"]);
}
