//! The search beside the best peer on each problem, in process: `cargo bench --bench search -- --help`.
//!
//! `compare.py` measures the same through the binary, on the very instances that the peers met.

#[path = "../speed/measure.rs"]
#[expect(dead_code, reason = "no outside program is timed here")]
mod measure;
mod problems;

use anyhow::{Context, Result};
use clap::Parser;
use problems::{FURTHER, MAIN, Problem};
use tune::rng::stream;
use tune::search::{Plan, Progress, Search, Settings};
use tune::space::Space;

const PEERS: [&str; 2] = [include_str!("peers.csv"), include_str!("further-peers.csv")];

#[derive(Parser)]
struct Arguments {
    /// Problems by name, or "main", "further" or "cost" for the search's own CPU time.
    #[arg(default_values = ["main", "further", "cost"])]
    names: Vec<String>,
    #[arg(long, value_delimiter = ',', default_values_t = [1000, 10_000])]
    games: Vec<u64>,
    #[arg(long, default_value_t = 24)]
    instances: u64,
    /// A line of the `[search]` table, such as `population=512`.
    #[arg(long)]
    set: Vec<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let settings: Settings = toml::from_str(&arguments.set.join("\n"))?;
    for name in &arguments.names {
        match name.as_str() {
            "main" => compare(&MAIN, &arguments, &settings)?,
            "further" => compare(&FURTHER, &arguments, &settings)?,
            "cost" => cost(&settings)?,
            name => compare(&[name], &arguments, &settings)?,
        }
    }
    Ok(())
}

fn compare(names: &[&str], arguments: &Arguments, settings: &Settings) -> Result<()> {
    let mut ratios = Vec::new();
    for name in names {
        for &games in &arguments.games {
            let (best, peer) =
                best_peer(name, games).with_context(|| format!("no peer ran {name} for {games} games"))?;
            let regrets = (0..arguments.instances).map(|instance| regret(name, instance, games, settings));
            let ours = regrets.sum::<Result<f64>>()? / arguments.instances as f64;
            println!("{name:11}{games:6}  ours {ours:9.3}  best peer {best:9.3}  ratio {:5.2}  ({peer})", ours / best);
            ratios.push(ours / best);
        }
    }
    let mean = libm::exp(ratios.iter().copied().map(libm::log).sum::<f64>() / ratios.len() as f64);
    println!("worst {:.2}, geometric mean {mean:.2}\n", ratios.into_iter().fold(0.0, f64::max));
    Ok(())
}

/// The time of whole runs, in which the games themselves take next to none.
fn cost(settings: &Settings) -> Result<()> {
    for genes in [3, 10, 30, 100, 300] {
        print!("{genes:5} parameters");
        for games in [1000, 10_000, 100_000] {
            let (done, seconds) = measure::timed(|| regret(&format!("engine{genes}"), 0, games, settings));
            done?;
            print!("  {games} games: {:5.1} us a game", seconds * 1e6 / games as f64);
        }
        println!();
    }
    Ok(())
}

fn best_peer(name: &str, games: u64) -> Option<(f64, String)> {
    let rows = PEERS.iter().flat_map(|text| csv::Reader::from_reader(text.as_bytes()).into_deserialize().flatten());
    let matching = rows.filter(|row: &(String, u64, String, f64)| row.0 == name && row.1 == games);
    matching.map(|(_, _, peer, regret)| (regret, peer)).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn regret(name: &str, instance: u64, games: u64, settings: &Settings) -> Result<f64> {
    let problem = Problem::new(name, instance);
    let space = Space::new(problem.params.clone(), &[])?;
    let mut search = Search::new(&space, settings, Plan { games: Some(games), generations: None }, instance)?;
    let (mut luck, mut played) = (stream(instance, "luck", &[games]), 0);
    loop {
        let progress = Progress { spent: played as f64 / games as f64, games_left: Some(games - played) };
        let trials = search.ask(&space, progress)?;
        if trials.is_empty() {
            return Ok(problem.regret(&search.answer(&space)));
        }
        let level = |deal| stream(instance, "level", &[deal]);
        let scores: Vec<_> =
            trials.iter().map(|trial| Some(problem.play(&trial.positions, &mut luck, level(trial.deal)))).collect();
        search.tell(&space, progress, &trials, &scores);
        played += trials.len() as u64;
    }
}
