//! Speed of the snake simulator. The peer is twanvl's `snake` program.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use tune::sim::{Game, Options, snake};
use tune::space::{Genome, Space};

use crate::measure::{timed, timed_program};

const SAFE: &str = include_str!("../../configs/tuned/snake-30x30.toml");
const CHASER: &str = include_str!("../../configs/tuned/snake.toml");

/// Each board's side, with our games and the peer's, which take about a second each.
const BOARDS: [(u32, u32, u32); 3] = [(10, 5_000, 500), (30, 150, 3), (50, 15, 0)];

/// The mean score and the games a second, of a genome file or else of the start values.
fn play(options: &str, genome: Option<&str>, games: u32) -> Result<(f64, f64)> {
    let simulator = snake::open(&Options::new(options.parse()?, Path::new(".")))?;
    let genome: Genome = match genome {
        Some(text) => toml::from_str(text)?,
        None => Space::new(simulator.params(), &[])?.start().context("a parameter has no start value")?,
    };
    let (total, seconds) = timed(|| (0..games).map(|seed| simulator.play(&Game::solo(&genome, seed))).sum::<f64>());
    Ok((total / f64::from(games), f64::from(games) / seconds))
}

/// The mean steps and the games a second of the peer's best agent.
fn play_peer(peer: &Path, side: u32, games: u32) -> Result<(f64, f64)> {
    let arguments = format!("cell-variant --size {side} --n {games} --threads 1 --quiet");
    let (output, seconds) = timed_program(Command::new(peer).args(arguments.split(' ')))?;
    let mean = output.split_once("mean ").and_then(|(_, rest)| rest.split(',').next());
    Ok((mean.context("the peer printed no mean")?.parse()?, f64::from(games) / seconds))
}

pub fn run(peer: Option<&Path>) -> Result<()> {
    let show = |name: &str, side: u32, (steps, rate): (f64, f64)| {
        println!("{name:14} {side}x{side}: {steps:7.0} steps a game, {rate:8.1} games/s, {:9.0} steps/s", steps * rate);
        steps * rate
    };
    for (side, games, peer_games) in BOARDS {
        let options = format!("bot = 'safe'\nwidth = {side}");
        show("safe, start", side, play(&options, None, games)?);
        let ours = show("safe, tuned", side, play(&options, Some(SAFE), games)?);
        if let Some(peer) = peer.filter(|_| peer_games > 0) {
            let theirs = show("peer", side, play_peer(peer, side, peer_games)?);
            println!("tuned / peer: {:.1}x the steps a second", ours / theirs);
        }
    }
    for (name, genome) in [("chaser, start", None), ("chaser, tuned", Some(CHASER))] {
        let (length, rate) = play("bot = 'tail-chaser'\nrules = 'chuyangliu'", genome, 1_000)?;
        println!("{name:14} 8x8: mean length {length:.2}, {rate:.0} games/s");
    }
    Ok(())
}
