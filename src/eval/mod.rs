//! Games in, outcomes out: on threads, in the user's programs, or on other machines.

pub mod cluster;
mod deck;
mod matchup;
mod pool;
pub mod process;
pub mod program;
mod rules;
mod signals;
mod threads;

use std::sync::Arc;

pub use deck::{Deck, Purpose};
pub use matchup::{Matchup, Opponent};
pub use pool::{Pool, Venue};
use program::Program;
pub use rules::Rules;
use serde::{Deserialize, Serialize};
pub use signals::Interrupted;
pub use threads::with_game;

use crate::rng::Seed;
use crate::sim::Simulator;
use crate::space::{Genome, Space};

/// All that it takes to play a game.
pub struct Bot {
    pub space: Space,
    pub engine: Engine,
    pub matchup: Option<Matchup>,
    pub rules: Rules,
}

pub enum Engine {
    Simulator(Arc<dyn Simulator>),
    Program(Box<Program>),
}

impl Bot {
    /// Whether scores are shares of the points, which can be told as Elo.
    pub fn scores_points(&self) -> bool {
        self.matchup.is_some() || self.program().is_some_and(|program| program.score.gives_points())
    }

    /// The seats that one game is played from.
    pub fn seats(&self) -> usize {
        self.matchup.as_ref().map_or(1, |matchup| matchup.seats)
    }

    /// How many input files serve as games; 0 if games are seeds.
    pub fn input_files(&self) -> usize {
        self.program().map_or(0, |program| program.inputs.len())
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.engine {
            Engine::Program(program) => Some(program),
            Engine::Simulator(_) => None,
        }
    }

    pub fn simulator(&self) -> Option<&dyn Simulator> {
        match &self.engine {
            Engine::Simulator(simulator) => Some(&**simulator),
            Engine::Program(_) => None,
        }
    }
}

/// A game to play. In a match it is played from every seat, and the score is the mean.
#[derive(Clone, Debug)]
pub struct Task {
    pub genome: Genome,
    pub seed: Seed,
    /// Who plays as `"champions"`; the baseline if none.
    pub champion: Option<Genome>,
}

impl Task {
    pub fn new(genome: &Genome, seed: Seed) -> Self {
        Self { genome: genome.clone(), seed, champion: None }
    }
}

/// Why a game gave no score.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Failure {
    /// One line.
    pub reason: String,
    /// The end of what the bot printed.
    pub output: String,
    /// A shell line that plays the game again.
    pub rerun: String,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.reason)?;
        self.output.lines().try_for_each(|line| write!(f, "\n  | {line}"))?;
        if self.rerun.is_empty() { Ok(()) } else { write!(f, "\n  rerun: {}", self.rerun) }
    }
}

/// A game that has ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Played {
    /// A finite score, as the bot gave it.
    pub outcome: Result<f64, Box<Failure>>,
    pub seconds: f64,
}

impl Played {
    pub fn score(&self) -> Option<f64> {
        self.outcome.as_ref().ok().copied()
    }
}

/// The largest size of a score: sums of squares must stay finite.
const MAX_SCORE: f64 = 1e100;

fn usable(score: f64) -> Result<f64, String> {
    match score {
        _ if score.abs() <= MAX_SCORE => Ok(score),
        _ if score.is_finite() => Err(format!("the score {score:e} is beyond the limit of {MAX_SCORE:e}")),
        _ => Err(format!("the score is {score}, which is not finite")),
    }
}

/// Games that one slot plays in a row, the first of which has this index.
struct Batch {
    first: usize,
    tasks: Vec<Task>,
}

/// What slots tell their pool.
enum Report {
    Played {
        first: usize,
        games: Vec<Played>,
    },
    /// This many slots came or, if negative, went.
    Slots(isize),
    Warning(String),
    Fatal(anyhow::Error),
}

/// A slot's two lines to its pool. The pool dismisses its slots by closing both.
#[derive(Clone)]
struct Desk {
    bot: Arc<Bot>,
    batches: async_channel::Receiver<Batch>,
    reports: tokio::sync::mpsc::UnboundedSender<Report>,
}

impl Desk {
    fn report(&self, report: Report) {
        // After dismissal nobody wants it.
        self.reports.send(report).ok();
    }

    /// Does the work, unless the pool dismisses its slots first.
    async fn until_dismissed<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.reports.closed() => None,
            result = work => Some(result),
        }
    }
}
