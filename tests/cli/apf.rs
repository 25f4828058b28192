//! The apf simulator and its two bots.

use serde_json::Value;
use tune::sim::{Game, Options, apf};
use tune::space::Space;

use crate::sandbox::{Row, Sandbox};

/// Rounds survived on the contest's judge by the published bot, under ordinary and odd genomes.
const JUDGE_MEANS: &str = include_str!("../data/apf-judge-means.csv");
/// How many standard errors two samples of one distribution may differ by.
const TOLERANCE: f64 = 3.5;

fn number(estimate: &Value, key: &str) -> f64 {
    assert_eq!(estimate["failures"], 0);
    estimate[key].as_f64().unwrap()
}

fn eval(config: &str, arguments: &str) -> Value {
    Sandbox::new().json(&format!("eval --config @/configs/{config}.toml --seed 1 {arguments}"))
}

#[test]
fn signatures_are_pinned() {
    let sandbox = Sandbox::new();
    // These two start at 0, which would hide a change to what they weigh.
    sandbox.write("genome.toml", "haste = 0.1\nmomentum = 0.02");
    let foresight = sandbox.json("eval --config @/configs/apf-foresight.toml --genome genome.toml --seed 1 --games 8");
    let totals = [number(&eval("apf", "--games 64"), "mean") * 64.0, number(&foresight, "mean") * 8.0];
    assert_eq!(totals.map(f64::round), [231_000.0, 103_905.0]);
}

#[test]
fn means_agree_with_the_judge() {
    const GAMES: f64 = 3_000.0;
    let sandbox = Sandbox::new();
    for row in csv::Reader::from_reader(JUDGE_MEANS.as_bytes()).deserialize::<Row>().map(Result::unwrap) {
        let constants = row.iter().filter(|(name, _)| name.ends_with("_strength") || name.ends_with("_falloff"));
        sandbox.write("genome.toml", constants.map(|(name, value)| format!("{name} = {value}\n")).collect::<String>());
        let ours =
            sandbox.json(&format!("eval --config @/configs/apf.toml --genome genome.toml --seed 1 --games {GAMES}"));
        let [games, mean, sd] = ["games", "mean", "sd"].map(|column| row[column].parse::<f64>().unwrap());
        let error = sd * (1.0 / games + 1.0 / GAMES).sqrt();
        assert!((number(&ours, "mean") - mean).abs() < TOLERANCE * error, "{row:?}: {ours}");
        assert!((number(&ours, "sd") / sd - 1.0).abs() < 0.15, "{row:?}: {ours}");
    }
}

#[test]
fn scores_are_distributed_as_the_judges() {
    // Of 3,000 games of the published genome on the judge, these shares ended by these rounds.
    const GAMES: u32 = 3_000;
    const QUANTILES: [(f64, f64); 7] =
        [(0.05, 639.0), (0.1, 972.3), (0.3, 2246.4), (0.5, 3463.0), (0.7, 4886.3), (0.9, 6977.3), (0.95, 8000.6)];
    let simulator = apf::open(&Options::default()).unwrap();
    let published = Space::new(simulator.params(), &[]).unwrap().start().unwrap();
    let scores = simulator.play_many(&(0..GAMES).map(|seed| Game::solo(&published, seed)).collect::<Vec<_>>());
    for (share, rounds) in QUANTILES {
        let ours = scores.iter().filter(|&&score| score <= rounds).count() as f64 / f64::from(GAMES);
        let error = (2.0 * share * (1.0 - share) / f64::from(GAMES)).sqrt();
        assert!((ours - share).abs() < TOLERANCE * error, "{ours} of games ended by round {rounds}, not {share}");
    }
}

#[test]
fn the_tuned_genomes_reach_their_marks() {
    for (name, games, mark) in [("apf", 1_000, 3_500.0), ("apf-foresight", 24, 16_000.0)] {
        let estimate = eval(name, &format!("--genome @/configs/tuned/{name}.toml --games {games}"));
        assert!(number(&estimate, "low") > mark, "{name}: {estimate}");
    }
}

#[test]
fn bad_options_are_refused() {
    for (option, parts) in
        [("bot = 'forsight'", ["apf.toml:4", "foresight"]), ("bots = 'foresight'", ["apf.toml:4", "bots"])]
    {
        let sandbox = Sandbox::new();
        sandbox.write("apf.toml", format!("[bot]\nsimulator = 'apf'\n[bot.options]\n{option}\n"));
        sandbox.refuses("eval --config apf.toml", &parts);
    }
}
