//! Speed of the robocode simulator, in battles a CPU second.
//!
//! The peer takes a number, and plays that many battles of 35 rounds in one process of the real engine.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use tune::sim::{Options, robocode};
use tune::space::Space;
use tune::{Game, Genome};

use crate::measure::{timed, timed_program};

/// A name, the options, the number of battles, and how many in a row share a seed.
const CASES: [(&str, &str, u32, u32); 7] = [
    ("movers, a new seed each", "", 30, 1),
    ("movers, 20 genomes a seed", "", 60, 20),
    ("duel", "target = 'duel'", 20, 1),
    ("duel of two learning guns", "target = 'duel'\nenemy_aim = 'triphammer'", 10, 1),
    ("movers, 1 round", "rounds = 1", 500, 1),
    ("movers, 500 rounds", "rounds = 500", 2, 1),
    ("movers, 2000 x 2000 field", "width = 2000\nheight = 2000", 10, 1),
];

pub fn run(peer: Option<&Path>) -> Result<()> {
    let peer_speed = peer.map(warm_peer_speed).transpose()?;
    if let Some(speed) = peer_speed {
        println!("{:<28}{speed:>8.2} battles/s", "the real engine, warm");
    }
    for (name, options, battles, sharing) in CASES {
        let simulator = robocode::open(&Options::new(options.parse()?, Path::new(".")))?;
        let genome: Genome = Space::new(simulator.params(), &[])?.start().expect("every parameter has a start");
        let games: Vec<Game> = (0..battles).map(|index| Game::solo(&genome, index / sharing)).collect();
        let speed = f64::from(battles) / timed(|| simulator.play_many(&games)).1;
        let ratio = peer_speed.filter(|_| !options.contains("rounds")).map(|peer| format!("{:>7.0}x", speed / peer));
        println!("{name:<28}{speed:>8.2} battles/s{}", ratio.unwrap_or_default());
    }
    Ok(())
}

/// The difference between a long and a short run leaves out the JVM's start and most of its compiling.
fn warm_peer_speed(peer: &Path) -> Result<f64> {
    let seconds = |battles: u32| timed_program(Command::new(peer).arg(battles.to_string())).map(|(_, seconds)| seconds);
    Ok(6.0 / (seconds(9)? - seconds(3)?))
}
