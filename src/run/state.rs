//! What a checkpoint holds. Changing these types changes the checkpoint's format.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::history::History;
use crate::config::{Source, Stop};
use crate::eval::Rules;
use crate::search::Search;
use crate::space::{Genome, Goal, Param, Space};

#[derive(Serialize, Deserialize)]
pub struct State {
    pub source: Source,
    /// The way from the run's folder to the config's, which still holds if both are moved.
    pub way_to_config: Option<PathBuf>,
    pub seed: u64,
    pub stop: Stop,
    pub rules: Rules,
    /// Digests of an own bot's files, by name.
    pub program: BTreeMap<String, String>,

    // These make a run readable without its bot, and under any later simulator.
    pub params: Vec<Param>,
    pub forbid: Vec<String>,
    pub goal: Goal,
    pub scores_points: bool,
    pub baseline: Option<Genome>,
    /// The genome recommended so far.
    pub answer: Genome,

    pub tally: Tally,
    /// Earlier answers, which play as `"champions"`.
    pub champions: Vec<Genome>,
    pub search: Search,
    pub history: History,
    pub stage: Stage,
}

impl State {
    pub fn space(&self) -> Result<Space> {
        Space::new(self.params.clone(), &self.forbid)
    }
}

/// What the search has used up.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub generations: u64,
    pub games: u64,
    pub failures: u64,
    /// The time that the run has been going, breaks left out.
    pub seconds: f64,
    /// The recent time for a game, with all slots at work.
    pub seconds_a_game: f64,
    /// The last generation's mean score.
    pub mean: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Searching,
    /// Stopped because nearly every game failed. Those games are played again on resuming.
    Broken,
    Validating,
    Finished(Validation),
}

/// The scores on the validation deck's first seeds, `None` being a failed game.
#[derive(Default, Serialize, Deserialize)]
pub struct Validation {
    pub seeds: Vec<crate::rng::Seed>,
    pub answer: Vec<Option<f64>>,
    /// Empty without a baseline.
    pub baseline: Vec<Option<f64>>,
}
