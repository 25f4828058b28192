//! `tune check`, and the baselines that `tune eval --save` writes for it.

use serde_json::Value;

use crate::sandbox::Sandbox;

/// Scores `x` plus noise of sd 29 that differs for each `x`, and fails on `crash` seeds in 100.
const BOT: &str = "while read -r seed x crash; do
    if [ $((seed % 100)) -lt $crash ]; then echo oops; else echo $((x + seed / (101 + x * x) % 100)); fi
done";

const CONFIG: &str = "[bot]\nworker = 'sh bot.sh'\nrequest = '{seed} {x} {crash}'\n[params]
x = { type = 'int', min = -99, max = 99, start = 0 }\ncrash = { type = 'int', min = 0, max = 100, start = 0 }\n";

/// The first player wins if its lead in `x` outweighs its luck, which depends on the seat.
const REFEREE: &str = "while read -r seed x a y b; do
    if [ $((seed % 100)) -lt $a ] || [ $((seed % 100)) -lt $b ]; then echo oops
    else echo $((x - y + seed / (101 + x * x) % 100 >= 50)); fi
done";

fn own_bot() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", BOT).write("bot.toml", CONFIG).write("base.toml", "x = 0");
    sandbox
}

fn matches() -> Sandbox {
    let sandbox = own_bot();
    let config = CONFIG.replace("{x} {crash}", "{player1} {player2}") + "[match]\nplayer = ['{params}']\n";
    sandbox.write("bot.sh", REFEREE).write("bot.toml", config);
    sandbox
}

/// Checks a genome, asserting the verdict and the exit status that goes with it.
#[track_caller]
fn check(sandbox: &Sandbox, genome: &str, options: &str, verdict: &str) -> Value {
    sandbox.write("new.toml", genome.replace("; ", "\n"));
    let baseline = if options.contains("--baseline") { "" } else { "--baseline base.toml" };
    let status = ["pass", "regression", "", "inconclusive"].iter().position(|word| *word == verdict).unwrap();
    let run = sandbox.run(&format!("check --config bot.toml --genome new.toml {baseline} --seed 1 --json {options}"));
    let outcome: Value = serde_json::from_slice(&run.code(status as i32).get_output().stdout).unwrap();
    assert_eq!(outcome["verdict"], verdict);
    outcome
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn clear_changes_are_decided_in_few_games_for_either_goal() {
    let sandbox = own_bot();
    for (genome, goal, verdict, gain) in [
        ("x = 60", "maximize", "pass", 60.0),
        ("x = -60", "maximize", "regression", -60.0),
        ("x = -60", "minimize", "pass", 60.0),
        ("x = 60", "minimize", "regression", -60.0),
    ] {
        let outcome = check(&sandbox, genome, &format!("--set bot.goal={goal}"), verdict);
        assert!(
            (number(&outcome["gain"]["mean"]) - gain).abs() < 20.0 && number(&outcome["games"]) < 80.0,
            "{outcome}"
        );
        assert!((number(&outcome["tolerance"]) - number(&outcome["baseline"]["sd"]) / 10.0).abs() < 1e-9);
    }
}

#[test]
fn the_outcome_does_not_depend_on_jobs() {
    for (sandbox, genome) in [(own_bot(), "x = 3"), (matches(), "x = 9")] {
        assert_eq!(check(&sandbox, genome, "--jobs 1", "pass"), check(&sandbox, genome, "--jobs 5", "pass"));
    }
}

#[test]
fn too_few_games_are_inconclusive_and_say_how_many_more() {
    let outcome = check(&own_bot(), "x = -1", "--games 40 --tolerance 2", "inconclusive");
    assert_eq!((number(&outcome["games"]), number(&outcome["tolerance"])), (40.0, 2.0));
    assert!((1000.0..5000.0).contains(&number(&outcome["more_games"])), "{outcome}");
}

#[test]
fn failing_more_often_is_a_regression_whatever_the_scores() {
    for sandbox in [own_bot(), matches()] {
        for genome in ["x = 90; crash = 30", "x = 90; crash = 100"] {
            assert!(check(&sandbox, genome, "", "regression")["reason"].as_str().unwrap().starts_with("it failed"));
        }
        sandbox.write("base.toml", "crash = 30");
        assert!(number(&check(&sandbox, "x = 60; crash = 30", "", "pass")["gain"]["failures"]) > 0.0);
    }
}

#[test]
fn a_bot_that_cannot_play_is_an_error() {
    let sandbox = own_bot();
    sandbox.stdout("eval --config bot.toml --games 100 --save saved.toml");
    sandbox.write("broken.toml", "crash = 100");
    sandbox.refuses("check --config bot.toml --baseline broken.toml", &["the baseline failed every game", "oops"]);
    for baseline in ["base.toml", "saved.toml"] {
        let check = format!("check --config bot.toml --baseline {baseline}");
        sandbox.refuses(&format!("{check} --set bot.worker=./missing"), &["missing"]);
        sandbox.refuses(&format!("{check} --set 'bot.worker=sh -c exit'"), &["every game failed"]);
        sandbox.refuses(&format!("{check} --set 'bot.worker=sh -c exit' --games 3"), &["every game failed"]);
    }
}

#[test]
fn saved_scores_guard_a_change_of_code() {
    for name in ["ci/saved.toml", "saved.json"] {
        let sandbox = own_bot();
        sandbox.write("best.toml", "x = 40\ncrash = 5");
        let save = format!("eval --config bot.toml --genome best.toml --games 300 --seed 2 --save {name}");
        let (score, saved) = (sandbox.json(&save), sandbox.read(name));
        sandbox.stdout(&format!("{save} --jobs 3"));
        assert!(sandbox.read(name) == saved && saved.lines().count() > 300 && saved.contains("failed"));

        sandbox
            .write(name, format!("\u{feff}{}", saved.replace('\n', "\r\n")))
            .write("bot.sh", format!("# new\n{BOT}"));
        let check = format!("check --config bot.toml --baseline {name}");
        let outcome = sandbox.json(&check);
        assert_eq!(outcome["gain"]["mean"], 0.0);
        assert!((number(&outcome["tolerance"]) - number(&score["sd"]) / 10.0).abs() < 1e-9);
        sandbox.write("bot.sh", BOT.replace("x + seed", "x - 5 + seed")).run(&check).code(1);
    }
}

#[test]
fn saved_seeds_can_run_out() {
    let sandbox = own_bot();
    sandbox.stdout("eval --config bot.toml --games 30 --seed 2 --save saved.toml");
    let outcome = check(&sandbox, "x = 1", "--baseline saved.toml --games 1000", "inconclusive");
    assert!(outcome["games"] == 30 && outcome["reason"].as_str().unwrap().contains("recorded seeds ran out"));
}

#[test]
fn a_baseline_from_other_rules_or_a_damaged_one_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("t.toml", "[bot]\nsimulator = 'tron'\noptions = { width = 10, height = 10, nodes = 1 }");
    sandbox.stdout("eval --config t.toml --games 3 --save saved.toml");
    let (check, saved) = ("check --config t.toml --baseline saved.toml", sandbox.read("saved.toml"));
    sandbox.refuses(&format!("{check} --set bot.options.width=12"), &["bot.options.width is 12, not 10"]);
    sandbox.refuses(&format!("{check} --set 'match.opponents=[\"start\"]'"), &["match.opponents"]);
    sandbox.refuses("check --config @/configs/apf.toml --baseline saved.toml", &["other rules"]);
    let last_line = saved.trim_end().rfind('\n').unwrap();
    for (damaged, cause) in [
        (saved.replace("version\" = \"1\"", "version\" = \"0\""), "the simulator's version is 1, not 0"),
        (saved.replace("tune_baseline = 1", "tune_baseline = 2"), "format version 2"),
        (saved[..last_line].to_owned(), "should list 3 games, but lists 2"),
        (format!("{}\n7 = nan", &saved[..last_line]), "not usable"),
        (format!("{}\n-7 = 1", &saved[..last_line]), "not a seed"),
    ] {
        sandbox.write("saved.toml", damaged).refuses(check, &["saved.toml", cause]);
    }
}

#[test]
fn saving_never_destroys_another_kind_of_file() {
    let sandbox = own_bot();
    sandbox.refuses("eval --config bot.toml --save bot.toml", &["not written over"]);
    assert_eq!(sandbox.read("bot.toml"), CONFIG);
}

#[test]
fn matches_take_the_pentanomial_test() {
    let sandbox = matches();
    let outcome = check(&sandbox, "x = -20", "--elo -30,0", "regression");
    let (pairs, elo) = (outcome["match"]["pentanomial"].as_array().unwrap(), number(&outcome["match"]["elo"]["mean"]));
    assert_eq!(pairs.iter().map(number).sum::<f64>(), number(&outcome["games"]));
    assert!(number(&outcome["match"]["llr"]) <= -2.944 && (-220.0..-80.0).contains(&elo), "{outcome}");
    assert_eq!(outcome["reason"], "worse than the baseline");
    assert_eq!(check(&sandbox, "x = 20", "--elo 0,30", "pass")["reason"], "better than the baseline");
    assert_eq!(check(&sandbox, "x = 0", "--elo 0,30", "regression")["reason"], "short of the gain asked for");
    for model in ["logistic", "normalized"] {
        for (genome, verdict) in [("x = 99", "pass"), ("x = -99", "regression"), ("x = 0", "pass")] {
            assert!(check(&sandbox, genome, &format!("--elo-model {model}"), verdict)["match"]["llr"].is_f64());
        }
    }
}

#[test]
fn matches_can_be_compared_through_their_opponents() {
    let sandbox = matches();
    sandbox.stdout("eval --config bot.toml --games 500 --seed 2 --save saved.toml");
    for options in ["--tolerance 0.05", "--baseline saved.toml --elo=-40,0"] {
        assert!(check(&sandbox, "x = -30", options, "regression")["match"].is_null());
        check(&sandbox, "x = 30", options, "pass");
    }
}

#[test]
fn people_get_one_line_and_the_job_a_summary() {
    let sandbox = own_bot();
    sandbox.write("page.md", "earlier\n").write("new.toml", "x = -60");
    let mut check = sandbox.command("check --config bot.toml --genome new.toml --baseline base.toml --tolerance 7");
    let line = String::from_utf8(check.env("GITHUB_STEP_SUMMARY", "page.md").output().unwrap().stdout).unwrap();
    assert!(line.starts_with("regression: ") && line.ends_with("tolerance 7.000\n") && line.lines().count() == 1);
    let page = sandbox.read("page.md");
    assert!(
        page.starts_with("earlier\n### ❌ `bot.toml against base.toml`: regression") && page.contains("| gain | -")
    );
}

#[test]
fn senseless_options_are_refused() {
    let sandbox = own_bot();
    for (options, cause) in [
        ("--tolerance 0", "above 0"),
        ("--tolerance -1", "above 0"),
        ("--tolerance nan", "above 0"),
        ("--error-rate 5", "below 0.5"),
        ("--elo 0,-5", "a lower and a higher"),
        ("--elo -5,0 --tolerance 1", "cannot be used with"),
        ("--elo -5,0", "scores from 0 to 1"),
        ("--elo-model normalized", "[match]"),
        ("--games 0", "from 1 to"),
    ] {
        sandbox.refuses(&format!("check --config bot.toml --baseline base.toml {options}"), &[cause]);
    }
}
