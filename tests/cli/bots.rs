//! Own bots: how they get their values, and how they fail.

use std::collections::BTreeSet;
use std::process::Command;

use nix::sys::signal::Signal;

use crate::sandbox::{Sandbox, is_alive, signal, wait_until};

const ONE_X: &str = "[params]\nx = { min = 0, max = 1, start = 0.25 }";

/// A script's test of whether x is above a bound.
fn x_above(bound: f64) -> String {
    format!("awk \"BEGIN {{ exit !($TUNE_X > {bound}) }}\"")
}

#[test]
fn values_arrive_by_argument_environment_file_and_input() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot/bot.sh",
        "f=$1; shift; (printf '[%s]' \"$@\"; echo; echo $TUNE_A_B $TUNE_OFF; cat \"$f\" -) > seen; echo 1",
    );
    sandbox.write("bot/settings.ini.in", "depth = {{{depth}}}\n").write(
        "bot/bot.toml",
        r#"[bot]
        command = ["sh", "bot.sh", "{file}", "--seed={seed}", "{params}"]
        template = "settings.ini.in"
        stdin = "{seed} {style}"
        [params]
        "a.b" = { min = 0, max = 1, start = 0.5, flag = "option.A B=" }
        depth = { type = "int", min = 1, max = 3, start = 2, flag = "--depth " }
        style = { choices = ["it's $HOME; safe", "b"], start = "it's $HOME; safe", flag = "-s=" }
        off = { min = 0, max = 1, start = 1, when = "depth > 2" }
        fixed = true"#,
    );
    sandbox.json("eval --config bot/bot.toml --game-seed 7");
    let seen =
        "[--seed=7][option.A B=0.5][--depth][2][-s=it's $HOME; safe][true]\n0.5\ndepth = {2}\n7 it's $HOME; safe\n";
    assert_eq!(sandbox.read("bot/seen"), seen);
}

#[test]
fn a_worker_reads_json() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", "while read -r line; do echo \"$line\" > seen; echo; echo 1; done");
    sandbox.write("bot.toml", "[bot]\nworker = 'sh bot.sh'\n[params]\ndepth = 3\nflee = true\nrange = { min = 1, max = 2, start = 1, when = '!flee' }");
    sandbox.json("eval --config bot.toml --game-seed 123");
    assert_eq!(sandbox.read("seen"), "{\"seed\":123,\"params\":{\"depth\":3,\"flee\":true}}\n");
}

#[test]
fn values_stay_in_range_and_are_recorded_exactly() {
    let params = "[params]\nn = { type = 'int', min = -2, max = 2 }\nx = { min = 1e-5, max = 1e5, scale = 'log' }\nsame = { min = 3, max = 3 }";
    let sandbox = Sandbox::with_command("echo $TUNE_N $TUNE_X $TUNE_SAME >> seen; echo $(($1 % 7))", params);
    sandbox.json("--config bot.toml --games 200 --seed 1 --out run");
    let (seen, games) = (sandbox.read("seen"), sandbox.rows("run/games.csv"));
    for game in &games {
        assert!(seen.lines().any(|line| line == format!("{} {} 3.0", game["param.n"], game["param.x"])), "{game:?}");
        assert!((1e-5..=1e5).contains(&game["param.x"].parse::<f64>().unwrap()));
    }
    let integers: BTreeSet<&str> = games.iter().map(|game| game["param.n"].as_str()).collect();
    assert_eq!(integers, ["-2", "-1", "0", "1", "2"].into());
}

#[test]
fn forbidden_genomes_are_never_played() {
    let sandbox = Sandbox::with_bowl("[ $((x + y)) -lt 95 ] && touch forbidden");
    let result = sandbox.json("--config bot.toml --games 500 --set 'search.forbid=[\"x + y < 95\"]'");
    assert!(!sandbox.path("forbidden").exists());
    assert!(result["params"]["x"].as_i64().unwrap() + result["params"]["y"].as_i64().unwrap() >= 95);
}

#[test]
fn scores_that_are_not_finite_are_failures() {
    for bad in ["nan", "-nan", "inf"] {
        let sandbox =
            Sandbox::with_command(&format!("if {}; then echo {bad}; else echo $TUNE_X; fi", x_above(0.9)), ONE_X);
        let result = sandbox.json("--config bot.toml --games 150 --seed 1 --out run");
        assert!((0.6..=0.9).contains(&result["params"]["x"].as_f64().unwrap()), "{result}");
        assert!(result["failures"].as_u64().unwrap() > 0);
        assert!(sandbox.read("run/failures.log").contains("not finite"));
    }
}

#[test]
fn a_failure_is_logged_with_a_line_that_reruns_it() {
    let script = "read text; if [ $(($1 % 4)) = 0 ]; then echo \"$text $TUNE_X $(cat \"$2\")\" >&2; exit 3; fi; echo 1";
    let sandbox = Sandbox::with_command(script, &format!("stdin = 'oh \\no'\ntemplate = 'in.txt'\n{ONE_X}"));
    sandbox
        .write("in.txt", "it's {x}\n")
        .write("bot.toml", sandbox.read("bot.toml").replace("'{seed}'", "'{seed}', '{file}'"));
    let result = sandbox.json("--config bot.toml --games 100 --seed 1 --out run");
    let score = &result["score"];
    assert!(
        score["failures"].as_u64() > Some(0)
            && score["games"].as_u64().unwrap() + score["failures"].as_u64().unwrap() == 30
    );
    let log = sandbox.read("run/failures.log");
    let line = |start: &str| log.lines().find_map(|line| line.strip_prefix(start)).unwrap();
    let rerun = Command::new("sh").args(["-c", line("  rerun: ")]).output().unwrap();
    assert_eq!((rerun.status.code(), String::from_utf8(rerun.stderr).unwrap().trim()), (Some(3), line("  | ")));
}

#[test]
fn no_gain_is_claimed_for_a_genome_that_fails_more() {
    let script = "[ $TUNE_X != 0.25 ] && [ $(($1 % 2)) = 0 ] && exit 1; echo $TUNE_X";
    let sandbox =
        Sandbox::with_command(script, "[params]\nx = { min = 0.5, max = 1 }\n[validation]\nbaseline = 'old.toml'");
    let result = sandbox.write("old.toml", "x = 0.25").json("--config bot.toml --games 60 --seed 1");
    assert!(result["verdict"] == "fails-more" && result["gain"].is_null(), "{result}");
}

#[test]
fn a_broken_set_up_is_an_early_error() {
    for (script, cause) in [("", "printed no score"), ("echo oops >&2; exit 4", "oops"), ("kill -SEGV $$", "SIGSEGV")] {
        let sandbox = Sandbox::with_command(script, ONE_X);
        sandbox.refuses("--config bot.toml --out run", &["every trial game failed", cause, "rerun: "]);
        sandbox.refuses("eval --config bot.toml", &["every game failed", cause]);
        assert!(!sandbox.path("run").exists());
    }
    let sandbox = Sandbox::new();
    for kind in ["command", "worker"] {
        sandbox.write("bot.toml", format!("[bot]\n{kind} = ['./absent']\n{ONE_X}"));
        sandbox.refuses("--config bot.toml", &["cannot start", "absent"]);
    }
}

#[test]
fn a_bot_that_breaks_stops_the_run_until_it_is_mended() {
    let sandbox = Sandbox::with_bowl(
        "[ -e mended ] || [ $((n += 1)) -lt 150 ] || touch broke; [ -e broke ] && echo no licence >&2 && exit 1",
    );
    sandbox.refuses(
        "--config bot.toml --games 600 --jobs 1 --out run",
        &["nearly every game fails", "no licence", "tune resume run"],
    );
    std::fs::rename(sandbox.path("broke"), sandbox.path("mended")).unwrap();
    let result = sandbox.json("resume run");
    assert!(result["failures"].as_u64().unwrap() < 100 && result["verdict"] == "better", "{result}");
}

#[test]
fn a_worker_is_restarted() {
    let crashing = Sandbox::with_bowl("[ $((seed % 5)) = 0 ] && exit 1").json("eval --config bot.toml --games 100");
    assert!((5..40).contains(&crashing["failures"].as_u64().unwrap()));
    let leaving = Sandbox::with_bowl("[ $((n += 1)) = 4 ] && exit 0").json("eval --config bot.toml --games 100");
    assert_eq!(leaving, Sandbox::with_bowl("").json("eval --config bot.toml --games 100"));
}

#[test]
fn a_workers_stray_line_is_never_another_games_score() {
    let sandbox = Sandbox::with_bowl("[ $((seed % 3)) = 0 ] && echo thinking...");
    sandbox.json("--config bot.toml --games 100 --out run");
    for game in sandbox.rows("run/games.csv") {
        let [seed, x, y] = ["seed", "param.x", "param.y"].map(|column| game[column].parse::<i64>().unwrap());
        let score = (seed % 3 != 0).then_some(((seed + 31 * x + y) % 101 - (x - 70).pow(2) - (y - 20).pow(2)) as f64);
        assert_eq!(game["score"].parse().ok(), score);
    }
}

#[test]
fn floods_of_output_are_read() {
    let flood = "head -c 10000000 /dev/zero | tr '\\0' x >&2; yes chatter | head -c 10000000; echo; echo 42";
    assert_eq!(Sandbox::with_command(flood, ONE_X).json("eval --config bot.toml --games 2")["mean"], 42.0);
    let chatty = Sandbox::with_bowl("yes chatter | head -c 1000000 >&2").json("eval --config bot.toml --games 5");
    assert_eq!(chatty["failures"], 0);
}

#[test]
fn a_game_that_hangs_is_killed_and_the_run_goes_on() {
    let sandbox = Sandbox::with_command(
        &format!("{} && sleep 600; echo $TUNE_X", x_above(0.5)),
        &format!("timeout = '1s'\n{ONE_X}"),
    );
    let result =
        sandbox.json("--config bot.toml --generations 2 --set search.population=24 --jobs 24 --seed 1 --out run");
    assert!(result["params"]["x"].as_f64().unwrap() <= 0.5);
    assert!(sandbox.read("run/failures.log").contains("timed out after 1s"));
}

#[test]
fn no_descendant_survives() {
    let escapee = if cfg!(target_os = "linux") { "setsid sleep 600" } else { "sleep 600" };
    let leave = format!("sleep 600 & echo $! >> pids; {escapee} & echo $! >> pids;");
    let all_die = |sandbox: &Sandbox| wait_until(|| !sandbox.read("pids").lines().any(is_alive));

    let finished = Sandbox::with_command(&format!("{leave} echo 5"), ONE_X);
    assert_eq!(finished.json("eval --config bot.toml --games 2")["mean"], 5.0);
    all_die(&finished);

    let late = Sandbox::with_command(&format!("{leave} wait"), &format!("timeout = '1s'\n{ONE_X}"));
    late.refuses("eval --config bot.toml --games 1", &["timed out"]);
    all_die(&late);

    let kill = cfg!(target_os = "linux").then_some((Signal::SIGKILL, None));
    for (stop, code) in [(Signal::SIGINT, Some(130)), (Signal::SIGTERM, Some(130))].into_iter().chain(kill) {
        for sandbox in
            [Sandbox::with_command(&format!("{leave} wait"), ONE_X), Sandbox::with_bowl(&format!("{leave} wait"))]
        {
            let mut tune = sandbox.spawn("--config bot.toml --jobs 1");
            wait_until(|| sandbox.lines("pids") == 2);
            signal(tune.id(), stop);
            assert_eq!(tune.wait().unwrap().code(), code);
            all_die(&sandbox);
        }
    }
}

#[test]
fn input_files_are_games_and_some_are_kept_back() {
    let sandbox = Sandbox::with_command("read n; echo $n", &format!("inputs = 'in/*.txt'\n{ONE_X}"));
    (1..=20).for_each(|n| _ = sandbox.write(&format!("in/{n:02}.txt"), format!("{n}\n")));
    let all = sandbox.json("eval --config bot.toml");
    assert!(all["games"] == 20 && (all["mean"].as_f64().unwrap() - 10.5).abs() < 1e-9, "{all}");
    assert_eq!(sandbox.json("eval --config bot.toml --game-seed 6")["mean"], 7.0);
    assert_eq!(sandbox.json("--config bot.toml --games 200 --out run")["score"]["games"], 4);
    let games = sandbox.rows("run/games.csv");
    let files = |phase: &str| {
        games.iter().filter(|game| game["phase"] == phase).map(|game| &game["score"]).collect::<BTreeSet<_>>()
    };
    assert!(files("search").is_disjoint(&files("answer")));
    sandbox.write("in/01.txt", "99\n").refuses("resume run --games 400", &["bot.inputs"]);
}
