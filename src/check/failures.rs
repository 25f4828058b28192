//! Whether a bot fails more games than its baseline.

use super::Evidence;
use super::paired::{Margin, Paired};

/// A bot that has failed more often than the baseline passes only once the excess is shown to be below this rate
/// plus half of the baseline's own.
const TOLERATED_EXCESS: f64 = 0.02;

/// The bot's possible shares of the one-sided failures, if it is the worse; between equals its share is a half.
const WORSE_SHARES: [f64; 3] = [0.65, 0.85, 0.99];

#[derive(Clone, Debug)]
pub struct Failures {
    seeds: u64,
    /// Seeds on which only the bot failed, only the baseline, and both.
    bot: u64,
    baseline: u64,
    both: u64,
    finishes: Paired,
}

impl Default for Failures {
    fn default() -> Self {
        Self { bot: 0, baseline: 0, seeds: 0, both: 0, finishes: Paired::new(Margin::Score(TOLERATED_EXCESS)) }
    }
}

impl Failures {
    pub fn add(&mut self, bot_failed: bool, baseline_failed: bool) {
        self.bot += u64::from(bot_failed && !baseline_failed);
        self.baseline += u64::from(baseline_failed && !bot_failed);
        self.both += u64::from(bot_failed && baseline_failed);
        self.seeds += 1;
        let baseline_rate = (self.baseline + self.both) as f64 / self.seeds as f64;
        self.finishes.margin = Margin::Score(TOLERATED_EXCESS + baseline_rate / 2.0);
        self.finishes.add(f64::from(!bot_failed), f64::from(!baseline_failed));
    }

    pub fn seeds(&self) -> u64 {
        self.seeds
    }

    /// A sign test's log-likelihood ratio. Between equals it ever reaches ln(1/p) with a chance of at most p (Ville).
    pub fn evidence_of_more(&self) -> f64 {
        if self.bot <= self.baseline {
            return 0.0;
        }
        let llr = |share: f64| {
            self.bot as f64 * libm::log(2.0 * share) + self.baseline as f64 * libm::log(2.0 * (1.0 - share))
        };
        libm::log(WORSE_SHARES.map(|share| libm::exp(llr(share))).iter().sum::<f64>() / WORSE_SHARES.len() as f64)
    }

    /// If the bot has failed more often: the evidence that the excess can be tolerated.
    pub(super) fn doubt(&self) -> Option<Evidence> {
        (self.bot > self.baseline).then(|| self.finishes.evidence())
    }

    /// About how many more seeds would lift the doubt or confirm it.
    pub fn games_to_settle(&self, to_lift: f64, to_confirm: f64) -> f64 {
        match (self.doubt(), self.evidence_of_more()) {
            (None, _) => 0.0,
            (Some(doubt), llr) if doubt.llr < 0.0 && llr > 0.0 => (to_confirm / llr - 1.0) * doubt.games as f64,
            (Some(doubt), _) => Evidence { llr: doubt.llr.max(0.0), ..doubt }.games_to(to_lift),
        }
    }
}
