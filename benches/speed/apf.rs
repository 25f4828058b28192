//! Speed of the apf simulator.
//!
//! The peer is the judge with the published bot. Given a number of games, a seed and the bot's ten constants, it prints
//! each game's score on a line.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use tune::sim::{Game, Options, Simulator, apf};
use tune::space::{Genome, Space, Value};

use crate::measure::{timed, timed_program};

const TUNED_FORESIGHT: &str = include_str!("../../configs/tuned/apf-foresight.toml");
const GAMES: u32 = 4_000;
const PEER_GAMES: u32 = 500;

fn open(options: &str) -> Result<Box<dyn Simulator>> {
    apf::open(&Options::new(options.parse()?, Path::new(".")))
}

/// Prints one line, and returns the nanoseconds a round.
fn show(name: &str, games: u32, rounds: f64, seconds: f64) -> f64 {
    let (nanoseconds, games) = (seconds / rounds * 1e9, f64::from(games));
    println!(
        "{name:28} {:6.0} rounds a game, {nanoseconds:7.1} ns a round, {:6.0} games/s",
        rounds / games,
        games / seconds
    );
    nanoseconds
}

fn play(name: &str, simulator: &dyn Simulator, genome: &Genome, count: u32, chunk: usize) -> f64 {
    let games: Vec<Game> = (0..count).map(|seed| Game::solo(genome, seed)).collect();
    let (rounds, seconds) = timed(|| games.chunks(chunk).flat_map(|chunk| simulator.play_many(chunk)).sum());
    show(&format!("{name}, {chunk} at a time"), count, rounds, seconds)
}

fn play_peer(peer: &Path, genome: &Genome) -> Result<f64> {
    let constants = genome.values().iter().map(Value::to_string);
    let (output, seconds) = timed_program(Command::new(peer).arg(PEER_GAMES.to_string()).arg("1").args(constants))?;
    let rounds = output.lines().map(str::parse::<f64>).sum::<Result<_, _>>()?;
    Ok(show("judge", PEER_GAMES, rounds, seconds))
}

pub fn run(peer: Option<&Path>) -> Result<()> {
    let simulator = open("")?;
    let published = Space::new(simulator.params(), &[])?.start().context("a parameter has no start value")?;
    let theirs = peer.map(|peer| play_peer(peer, &published)).transpose()?;
    for chunk in [64, 4, 1] {
        let ours = play("published", &*simulator, &published, GAMES, chunk);
        if let Some(theirs) = theirs {
            println!("{:28} {:6.1}x the judge", "", theirs / ours);
        }
    }
    play("short games", &*simulator, &published.with("ball_strength", 0.0), 10 * GAMES, 64);
    play("foresight", &*open("bot = 'foresight'")?, &toml::from_str(TUNED_FORESIGHT)?, 64, 64);
    Ok(())
}
