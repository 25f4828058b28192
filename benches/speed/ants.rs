//! Ants: turns a second, with every bot thinking.
//!
//! The peer takes a two-player map's path, plays on it under the official engine, and prints the number of turns.
//! It is compared on the 72x72 contest map `$TUNE_REFERENCE/ants/maps/maze_02p_02.map`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tune::sim::film::Camera;
use tune::sim::{Options, Rival, ants};
use tune::{Game, Genome};

use crate::measure::{timed, timed_program};

pub fn run(peer: Option<&Path>) -> Result<()> {
    println!("{:<32}{:>14}{:>14}", "turns a second", "start values", "tuned");
    for (name, options, games) in [
        ("72x72", toml::Table::new(), 30),
        ("30x30", toml::toml! { rows = 30 cols = 30 }, 60),
        ("120x120, 4 players, 2 hills", toml::toml! { rows = 120 cols = 120 players = 4 hills = 2 }, 3),
        ("150x200, 10 players", toml::toml! { rows = 150 cols = 200 players = 10 }, 1),
    ] {
        report(name, options, games)?;
    }
    let Some(folder) = std::env::var_os("TUNE_REFERENCE") else {
        println!("no comparison: it needs the contest's maps in $TUNE_REFERENCE/ants/maps");
        return Ok(());
    };
    let map = PathBuf::from(folder).join("ants/maps/maze_02p_02.map");
    let options = toml::Table::from_iter([("maps".to_owned(), map.to_string_lossy().as_ref().into())]);
    let [start, tuned] = report("72x72 contest maze", options, 30)?;
    if let Some(peer) = peer {
        let (output, seconds) = timed_program(Command::new(peer).arg(&map))?;
        let theirs = output.trim().parse::<f64>().context("the peer must print a number of turns")? / seconds;
        println!("{:<32}{:>13.0}x{:>13.0}x", format!("against the peer's {theirs:.0}"), start / theirs, tuned / theirs);
    }
    Ok(())
}

/// The speeds of the start values and of the tuned genome, each in every seat. Setting games up is included.
fn report(name: &str, options: toml::Table, games: u32) -> Result<[f64; 2]> {
    let simulator = ants::open(&Options::new(options, Path::new(".")))?;
    let start: Genome = simulator.params().into_iter().filter_map(|param| Some((param.name, param.start?))).collect();
    let tuned: Genome = toml::from_str(include_str!("../../configs/tuned/ants.toml"))?;
    let speeds = [start, tuned].map(|genome| {
        let rivals = vec![Rival::Genome(&genome); simulator.seats() - 1];
        let games = || (0..games).map(|seed| Game { genome: &genome, seed, seat: 0, rivals: &rivals });
        let length = |game: Game| {
            let mut camera = Camera::new(0);
            simulator.film(&game, &mut camera);
            camera.frames.last().map_or(0, |frame| frame.tick)
        };
        let turns: u64 = games().map(length).sum();
        let (_, seconds) = timed(|| games().map(|game| simulator.play(&game)).sum::<f64>());
        turns as f64 / seconds
    });
    println!("{name:<32}{:>14.0}{:>14.0}", speeds[0], speeds[1]);
    Ok(speeds)
}
