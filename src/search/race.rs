//! The closing race: the answer meets the start values on the same deals, and must not lose to them.

use serde::{Deserialize, Serialize};

/// The share of the budget after which the race is run.
const OPENS_AT: f64 = 0.75;
/// The share of a generation's games that it takes until it is decided.
const SHARE: f64 = 0.4;
/// A lead of this many standard errors decides it.
const DECISIVE: f64 = 3.0;
/// Older pairs are forgotten, as they were played by older answers.
const MOST_PAIRS: usize = 2000;
/// The evidence that it takes to leave the start values, in standard errors.
const BURDEN: f64 = 1.7;
/// The most that the model's claim counts for, so that real games can overrule it.
const MODEL_WORD: f64 = 2.2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Race {
    /// The scores of the answer and of the start values on each deal.
    pairs: Vec<[Option<f64>; 2]>,
}

impl Race {
    /// The pairs of games to play in a generation of this size.
    pub fn pairs_wanted(&self, spent: f64, games: usize) -> usize {
        let won = self.lead() >= DECISIVE;
        if spent < OPENS_AT || won { 0 } else { ((SHARE * games as f64 / 2.0) as usize).min(MOST_PAIRS) }
    }

    pub fn record(&mut self, spent: f64, scores: &[Option<f64>]) {
        // The run was extended, and so the answer that raced will be replaced.
        if spent < OPENS_AT {
            self.pairs.clear();
        }
        self.pairs.extend(scores.as_chunks::<2>().0);
        self.pairs.drain(..self.pairs.len().saturating_sub(MOST_PAIRS));
    }

    /// Whether the answer has earned its place, given what the model claims for it.
    pub fn favours_answer(&self, claim: f64) -> bool {
        self.lead() + claim.clamp(0.0, MODEL_WORD) > BURDEN
    }

    /// The answer's lead in standard errors. A failure loses by the widest gap seen.
    fn lead(&self) -> f64 {
        let gap = |&[answer, start]: &[Option<f64>; 2]| Some(answer? / 2.0 - start? / 2.0);
        let widest = self.pairs.iter().filter_map(gap).map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);
        let finished = |score: Option<f64>| f64::from(score.is_some());
        let lead = |pair| gap(pair).map_or(finished(pair[0]) - finished(pair[1]), |gap| gap / widest);
        let leads = || self.pairs.iter().map(lead);
        // Unlike Student's t, this stays modest for a few pairs that happen to agree.
        leads().sum::<f64>() / leads().map(|lead| lead * lead).sum::<f64>().sqrt().max(f64::MIN_POSITIVE)
    }
}
