//! A genetic-algorithm tuner for game bots.

pub mod check;
pub mod export;
pub mod import;
pub mod report;
pub mod rng;
pub mod search;
pub mod sim;
pub mod space;
pub mod stats;
pub mod text;

pub use sim::{Game, Simulator};
pub use space::{Genome, Goal, Param};
