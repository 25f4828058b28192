//! A genetic-algorithm tuner for game bots.
//!
//! To tune a Rust bot in process, implement [`Simulator`] and call [`main_with`]:
//!
//! ```no_run
//! use tune::{Game, Param, Simulator};
//!
//! struct Darts;
//!
//! impl Simulator for Darts {
//!     fn params(&self) -> Vec<Param> {
//!         vec![Param::float("aim", -1.0, 1.0).start(0.0)]
//!     }
//!
//!     fn play(&self, game: &Game) -> f64 {
//!         let wind = f64::from(game.seed % 100) / 200.0;
//!         -(game.genome.float("aim") + wind).abs()
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     tune::main_with("darts", |_options| Ok(Box::new(Darts)))
//! }
//! ```

mod check;
mod cli;
mod config;
mod eval;
mod export;
mod import;
mod report;
pub mod rng;
mod run;
pub mod search;
pub mod sim;
pub mod space;
pub mod stats;
pub mod text;

use std::process::ExitCode;

pub use sim::{Game, Simulator};
pub use space::{Genome, Goal, Param};

/// The whole command line.
pub fn main() -> ExitCode {
    cli::main(&sim::BUILT_IN)
}

/// The whole command line, with one more simulator that configs can name.
pub fn main_with(name: &'static str, open: sim::Open) -> ExitCode {
    cli::main(&[&[(name, open)], &sim::BUILT_IN[..]].concat())
}
