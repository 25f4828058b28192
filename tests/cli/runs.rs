//! Runs, their folders and resuming.

use std::process::{Command, Stdio};
use std::time::Duration;

use nix::sys::signal::Signal;
use rand::RngExt;
use serde_json::Value;

use crate::sandbox::{Sandbox, signal, wait_until};

const SMALL_APF: &str = "--config @/configs/apf.toml --seed 3 --games 1500 --validation-games 40";

#[test]
fn a_run_improves_its_bot_and_leaves_its_files() {
    let sandbox = Sandbox::with_bowl("");
    let result = sandbox.json("--config bot.toml --games 600");
    assert_eq!((&result["run"], &result["verdict"]), (&"runs/bot-1".into(), &"better".into()));
    assert!(result["search_games"].as_u64().unwrap() <= 600);
    assert!(result["params"]["x"].as_i64().unwrap().abs_diff(70) <= 5, "{result}");
    assert_eq!(serde_json::from_str::<Value>(&sandbox.read("runs/bot-1/result.json")).unwrap(), result);
    assert_eq!(sandbox.read("runs/bot-1/best.toml"), sandbox.stdout("export runs/bot-1"));
    let log = sandbox.read("runs/bot-1/generations.csv");
    assert!(log.starts_with("generation,games,best,mean,sd,heat,failures,seconds,param.x,param.y\n"), "{log}");
    assert_eq!(log.lines().count() as u64, 1 + result["generations"].as_u64().unwrap());

    let games = sandbox.rows("runs/bot-1/games.csv");
    let seeds = |phase: &str| {
        games
            .iter()
            .filter(|row| row["phase"] == phase)
            .map(|row| &row["seed"])
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(seeds("answer"), seeds("baseline"));
    assert!(seeds("answer").len() >= 30 && seeds("answer").is_disjoint(&seeds("search")));

    assert_eq!(sandbox.json("resume runs/bot-1/checkpoint.json"), result);
    assert_eq!(sandbox.json("--config bot.toml --games 100")["run"], "runs/bot-2");
    sandbox.refuses("--config bot.toml --out runs/bot-1", &["already exists"]);
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("{SMALL_APF} --out one --jobs 1"));
    sandbox.json(&format!("{SMALL_APF} --out five --jobs 5"));
    assert_eq!(sandbox.outcome("one"), sandbox.outcome("five"));
}

/// Stops a run again and again at seeded moments, until it gets through.
fn harass(sandbox: &Sandbox, arguments: &str, signals: &[Signal], longest_ms: u64) -> usize {
    let mut rng = tune::rng::stream(1_u64, "kills", &[]);
    let mut child = sandbox.spawn(&format!("{arguments} --out broken"));
    wait_until(|| sandbox.path("broken").exists());
    for stops in 0.. {
        std::thread::sleep(Duration::from_millis(rng.random_range(0..=longest_ms) * stops as u64 / 10));
        signal(child.id(), signals[stops % signals.len()]);
        match child.wait().unwrap().code() {
            Some(0) => return stops,
            code => assert!(matches!(code, None | Some(130)), "{}", sandbox.read("stderr")),
        }
        child = sandbox.spawn("resume broken");
    }
    unreachable!()
}

#[test]
fn a_simulator_run_survives_kills_and_interruptions() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("{SMALL_APF} --out whole"));
    assert!(harass(&sandbox, SMALL_APF, &[Signal::SIGKILL, Signal::SIGINT, Signal::SIGTERM], 100) > 0);
    assert_eq!(sandbox.outcome("broken"), sandbox.outcome("whole"));
}

fn survives_kills(games: u64, longest_ms: u64, settings: &str) -> usize {
    let sandbox = Sandbox::with_bowl("echo >> played; [ $((seed % 9)) = 0 ] && exit 1; sleep 0.001");
    let arguments = format!("--config bot.toml --games {games} --jobs 2 {settings}");
    sandbox.json(&format!("{arguments} --out whole"));
    let unbroken = sandbox.lines("played");
    let stops = harass(&sandbox, &arguments, &[Signal::SIGKILL, Signal::SIGKILL, Signal::SIGINT], longest_ms);
    assert_eq!(sandbox.outcome("broken"), sandbox.outcome("whole"));
    assert_eq!(sandbox.lines("broken/games.csv"), sandbox.lines("whole/games.csv"));
    // A stop loses the games in flight and in hand, and may repeat the check of a generation that failed.
    assert!(sandbox.lines("played") <= 2 * unbroken + 6 * (stops + 1));
    stops
}

#[test]
fn an_own_bot_survives_kills_without_playing_games_twice() {
    assert!(survives_kills(300, 60, "") > 0);
    assert!(
        survives_kills(
            300,
            60,
            "--set search.preset=classic --set search.population=20 --set search.games_per_genome=2"
        ) > 0
    );
}

#[test]
#[ignore = "hundreds of kills take a while"]
fn a_long_run_survives_hundreds_of_kills() {
    assert!(survives_kills(20_000, 6, "") >= 100);
}

#[test]
fn a_finished_run_can_be_extended() {
    let sandbox = Sandbox::with_bowl("");
    let first = sandbox.json("--config bot.toml --games 200 --out run");
    let log = sandbox.read("run/generations.csv");
    sandbox.refuses("resume run --games 50", &["already played"]);
    assert_eq!(sandbox.json("resume run --games 200"), first);
    let second = sandbox.json("resume run --games 500");
    assert!((400..=500).contains(&second["search_games"].as_u64().unwrap()));
    assert_ne!(first["baseline"]["mean"], second["baseline"]["mean"], "validation must use new seeds");
    assert!(sandbox.read("run/generations.csv").starts_with(&log));
}

#[test]
fn a_run_needs_neither_its_config_nor_its_place() {
    let sandbox = Sandbox::with_bowl("");
    sandbox.write("old.toml", "x = 1\ny = 2");
    sandbox.json("--config bot.toml --games 100 --out runs/a --set validation.baseline=old.toml");
    std::fs::create_dir(sandbox.path("moved")).unwrap();
    for name in ["bot.sh", "bot.toml", "runs"] {
        std::fs::rename(sandbox.path(name), sandbox.path("moved").join(name)).unwrap();
    }
    sandbox.write("moved/bot.toml", "not a config any more");
    assert!(sandbox.json("resume moved/runs/a --games 200")["search_games"].as_u64().unwrap() > 100);
}

#[test]
fn resuming_names_a_program_that_changed() {
    let sandbox = Sandbox::with_bowl("");
    sandbox.json("--config bot.toml --games 100 --out run");
    let stderr = |arguments| String::from_utf8(sandbox.run(arguments).success().get_output().stderr.clone()).unwrap();
    assert!(!stderr("resume run --games 200").contains("changed"));
    sandbox.write("bot.sh", sandbox.read("bot.sh") + "\n# rebuilt");
    assert!(stderr("resume run --games 300").contains("changed since the run was saved: bot.sh"));
}

#[test]
fn a_damaged_checkpoint_is_refused_and_nothing_is_touched() {
    let sandbox = Sandbox::with_bowl("");
    sandbox.json("--config bot.toml --games 100 --out run");
    let (whole, log) = (sandbox.read("run/checkpoint.json"), sandbox.read("run/generations.csv"));
    for (text, cause) in [
        (String::new(), "damaged"),
        (whole[..whole.len() - 9].to_owned(), "damaged"),
        (whole.replace("\"seed\":1,", "\"seed\":2,"), "checksum"),
        (whole.replacen("\"version\":1", "\"version\":99", 1), "newer tune"),
    ] {
        sandbox.write("run/checkpoint.json", &text).refuses("resume run --games 200", &["checkpoint.json", cause]);
        assert_eq!((sandbox.read("run/checkpoint.json"), sandbox.read("run/generations.csv")), (text, log.clone()));
    }
}

#[test]
fn a_second_process_is_turned_away_but_may_export() {
    let sandbox = Sandbox::with_bowl("[ -d run ] && sleep 600");
    let mut first = sandbox.spawn("--config bot.toml --out run");
    wait_until(|| sandbox.path("run").exists());
    sandbox.refuses("resume run", &["already running"]);
    assert!(sandbox.stdout("export run").contains("x = "));
    signal(first.id(), Signal::SIGINT);
    assert_eq!(first.wait().unwrap().code(), Some(130));
    assert!(sandbox.read("stderr").contains("tune resume run"));
}

#[test]
fn a_full_disk_is_an_error_that_loses_nothing() {
    let sandbox = Sandbox::with_bowl("");
    sandbox.json("--config bot.toml --games 3000 --out whole");
    let script = "ulimit -f 40; exec \"$0\" --config bot.toml --games 3000 --out broken";
    let full = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_tune")])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert_eq!(full.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&full.stderr).contains("cannot write broken/"), "{full:?}");
    sandbox.json("resume broken");
    assert_eq!(sandbox.outcome("broken"), sandbox.outcome("whole"));
    assert_eq!(sandbox.rows("broken/games.csv").len(), sandbox.rows("whole/games.csv").len());
}

#[test]
fn a_folder_that_cannot_be_made_is_an_error() {
    Sandbox::with_bowl("").refuses("--config bot.toml --out bot.sh/run", &["cannot make the folder"]);
}

#[test]
fn closed_pipes_do_not_stop_a_run() {
    let sandbox = Sandbox::with_bowl("");
    let mut child = sandbox
        .command("--config bot.toml --games 200 --out run")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop((child.stdout.take(), child.stderr.take()));
    assert!(child.wait().unwrap().success());
    assert!(sandbox.path("run/result.json").exists());
}

#[test]
fn each_kind_of_limit_ends_the_search() {
    let sandbox = Sandbox::with_bowl("");
    assert_eq!(sandbox.json("--config bot.toml --generations 3")["generations"], 3);
    assert_eq!(sandbox.json("--config bot.toml --set stop.games=5 --generations 2")["generations"], 2);
    let on_target = sandbox.json("--config bot.toml --set stop.games=20000 --set stop.target=-500");
    assert!(on_target["search_games"].as_u64().unwrap() < 10_000);
    let timed = sandbox.json("--config bot.toml --time 2s");
    assert!(timed["generations"].as_u64().unwrap() > 0 && timed["score"]["games"].as_u64().unwrap() > 0);
}

#[test]
fn a_lower_score_is_a_gain_when_minimising() {
    let result = Sandbox::with_bowl("").json("--config bot.toml --games 300 --set bot.goal=minimize");
    assert!(result["score"]["mean"].as_f64() < result["baseline"]["mean"].as_f64());
    assert!(result["gain"]["low"].as_f64().unwrap() > 0.0);
}

#[test]
fn pure_noise_gives_honest_intervals() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.sh",
        "while read seed x; do echo $(( (seed ^ x * 2654435761) % 1009 * (seed % 997 + x) % 1009 )); done",
    );
    let params = "[params]\nx = { type = 'int', min = 0, max = 99999, start = 5 }";
    sandbox.write("bot.toml", format!("[bot]\nworker = ['sh', 'bot.sh']\nrequest = '{{seed}} {{x}}'\n{params}"));
    let results: Vec<Value> =
        (0..60).map(|seed| sandbox.json(&format!("--config bot.toml --games 100 --seed {seed}"))).collect();
    let covers = |result: &&Value| {
        result["score"]["low"].as_f64() < Some(504.0) && result["score"]["high"].as_f64() > Some(504.0)
    };
    assert!(results.iter().filter(covers).count() >= 52);
    assert!(results.iter().filter(|result| result["verdict"] == "better").count() <= 5);
}

#[test]
fn text_is_no_formula_in_a_spreadsheet() {
    let sandbox = Sandbox::with_command("echo 1", "[params]\n'=name' = { choices = ['=1+1', '@a,\"b\"', '-x'] }");
    sandbox.json("--config bot.toml --games 30 --out run");
    for row in sandbox.rows("run/generations.csv").iter().chain(&sandbox.rows("run/games.csv")) {
        assert!(["'=1+1", "'@a,\"b\"", "'-x"].contains(&row["param.=name"].as_str()), "{row:?}");
    }
}

#[test]
fn start_values_that_cannot_be_beaten_are_kept() {
    let sandbox = Sandbox::with_command(
        "[ $TUNE_X = 0.25 ] && echo 1 || echo 0",
        "[params]\nx = { min = 0, max = 1, start = 0.25 }",
    );
    let text = sandbox.stdout("--config bot.toml --games 200 --seed 1");
    assert!(text.contains("x = 0.25\n") && text.contains("kept the baseline's values"), "{text}");
}
