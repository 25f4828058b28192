//! The genetic algorithm: it asks for games and is told their scores. No I/O, no threads, no clock.

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::space::Space;

/// The `[search]` table, less `forbid`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub population: Option<usize>,
}

/// How long the search is expected to last. At least one of the two is given.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The budget of games, or an estimate of what a budget of time will buy.
    pub games: Option<u64>,
    pub generations: Option<u64>,
}

/// Where the run stands when it asks for a generation.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The share of the budget that is spent, from 0 to 1. It falls back when a run is extended.
    pub spent: f64,
    /// What remains of a budget of games; a generation never asks for more.
    pub games_left: Option<u64>,
}

/// A game that the search wants played.
#[derive(Clone, Debug)]
pub struct Trial {
    /// One for each of the space's genes.
    pub positions: Vec<f64>,
    /// Trials with the same deal meet the same seed and opponents. Deals count up from 0 and are never reused.
    pub deal: u64,
}

/// A finished generation, for the log. Scores are oriented so that higher is better.
#[derive(Clone, Copy, Debug)]
pub struct Generation {
    /// The best of the genomes' mean scores, if any game finished.
    pub best: Option<f64>,
    pub heat: f64,
}

/// The whole state of a search; a copy that went through JSON goes on exactly as the original would.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {}

impl Search {
    /// Refuses bad settings, and a budget that is too small for the population.
    pub fn new(_space: &Space, _settings: &Settings, _plan: Plan, _seed: u64) -> Result<Self> {
        bail!("the search is not built yet")
    }

    /// Checks that a state read from a checkpoint fits the space, so that a damaged one cannot cause a panic.
    pub fn verify(&self, _space: &Space) -> Result<()> {
        Ok(())
    }

    /// Adapts to the new total budget of a run that is extended.
    pub fn replan(&mut self, _space: &Space, _plan: Plan) {}

    /// The games in a usual generation.
    pub fn generation_games(&self) -> usize {
        0
    }

    /// The next generation's games, those of one deal next to each other; none if too few games are left.
    /// It changes nothing, so a run that is stopped before `tell` asks for the same games again.
    pub fn ask(&self, _space: &Space, _progress: Progress) -> Result<Vec<Trial>> {
        Ok(Vec::new())
    }

    /// Takes a score for each trial that `ask` gave at this progress: higher is better, `None` is a failed game.
    pub fn tell(
        &mut self,
        _space: &Space,
        _progress: Progress,
        _trials: &[Trial],
        _scores: &[Option<f64>],
    ) -> Generation {
        Generation { best: None, heat: 0.0 }
    }

    /// The positions of the genome recommended so far. It is never a forbidden one.
    pub fn answer(&self, _space: &Space) -> Vec<f64> {
        Vec::new()
    }
}
