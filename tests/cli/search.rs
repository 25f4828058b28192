//! The search, through the binary. `src/search/tests.rs` tries it on many more kinds of score.

use crate::sandbox::Sandbox;

const TUNE: &str = "--config bot.toml --jobs 1 --validation-games 30";

/// A worker whose score is this shell expression of the integer `x`.
fn scoring(expression: &str, x: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", format!("while read x rest; do {expression}; done"));
    let bot = "seed = 1\n[bot]\nworker = ['sh', 'bot.sh']\nrequest = '{params}'\n";
    sandbox.write("bot.toml", format!("{bot}[params]\nx = {{ {x} }}\nidle = {{ type = 'bool', start = true }}\n"));
    sandbox
}

#[test]
fn the_default_finds_the_top_of_a_noisy_bowl() {
    let result = Sandbox::with_bowl("").json(&format!("{TUNE} --games 800"));
    assert_eq!(result["search_games"], 800);
    assert!(result["params"]["x"].as_i64().unwrap().abs_diff(70) <= 2, "{result}");
    assert!(result["params"]["y"].as_i64().unwrap().abs_diff(20) <= 2, "{result}");
}

#[test]
fn a_small_budget_takes_a_start_value_to_the_bound_or_keeps_it() {
    let x = "min = 0.01, max = 5000, scale = 'log', start = 1500.5";
    for (expression, best) in [("echo $x", 5000.0), ("echo 3", 1500.5)] {
        let result = scoring(expression, x).json(&format!("{TUNE} --games 200"));
        assert_eq!((result["params"]["x"].as_f64(), result["params"]["idle"].as_bool()), (Some(best), Some(true)));
    }
}

#[test]
fn the_answer_keeps_out_of_a_region_that_fails() {
    let sandbox = scoring("if [ $x -gt 900 ]; then echo nan; else echo $x; fi", "type = 'int', min = 0, max = 1000");
    let result = sandbox.json(&format!("{TUNE} --games 600"));
    assert!((850..=900).contains(&result["params"]["x"].as_i64().unwrap()), "{result}");
    assert!(result["failures"].as_u64().unwrap() > 0);
}

#[test]
fn classic_plays_whole_generations_keeps_its_elites_and_cools_by_a_factor() {
    let sandbox = Sandbox::with_bowl("");
    let search = "--set search.preset=classic --set search.population=20 --set search.games_per_genome=2";
    assert_eq!(sandbox.json(&format!("{TUNE} {search} --games 150 --out run"))["search_games"], 40 + 38 + 38);
    let heats: Vec<f64> = sandbox.rows("run/generations.csv").iter().map(|row| row["heat"].parse().unwrap()).collect();
    assert!(heats.iter().zip([1.0, 0.99, 0.9801]).all(|(heat, expected)| (heat - expected).abs() < 1e-4), "{heats:?}");
}

#[test]
fn bad_settings_are_refused_by_name() {
    let sandbox = Sandbox::with_bowl("");
    for (setting, advice) in [
        ("population=1", "from 2 to 100000"),
        ("population=1000000000", "from 2 to 100000"),
        ("population=20000", "the least that would do is 20000 games"),
        ("games_per_genome=0", "from 1 to"),
        ("elite=2.5", "a share below 1, or a count"),
        ("mutation_rate=1.5", "from 0 to 1"),
        ("heat=nan", "from 0 to"),
        ("cooling=2", "from 0 to 1"),
        ("selection=tornament", "did you mean `tournament`"),
        ("preset=classic", "the least that would do is 20000 games"),
    ] {
        sandbox.refuses(&format!("{TUNE} --set search.{setting}"), &[advice]);
    }
    let huge = "--set search.population=100000 --set search.games_per_genome=100000 --generations 1";
    sandbox.refuses(&format!("{TUNE} {huge}"), &["over the limit"]);
}

#[test]
fn rules_that_forbid_everything_are_refused() {
    let sandbox = scoring("echo 1", "min = 0, max = 1");
    sandbox.refuses(&format!("{TUNE} --set 'search.forbid=[\"x >= 0\"]'"), &["search.forbid", "genome"]);
}
