//! A bounded record of the search, for the report.

use serde::{Deserialize, Serialize};

use super::Tally;
use crate::search::Trial;

#[derive(Default, Serialize, Deserialize)]
pub struct History {}

impl History {
    /// Takes in a generation. Scores are oriented so that higher is better, and `tally` includes them.
    pub fn record(&mut self, _tally: &Tally, _trials: &[Trial], _scores: &[Option<f64>]) {}
}
