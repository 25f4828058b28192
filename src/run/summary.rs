//! A finished run's result, as `--json` prints it.

use std::path::Path;

use serde::Serialize;

use super::state::{Stage, State};
use crate::space::Genome;
use crate::stats::{Elo, Estimate, fails_more};

#[derive(Serialize)]
pub struct Summary {
    pub params: Genome,
    pub score: Estimate,
    pub baseline: Option<Estimate>,
    /// Over the seeds that both finished; above zero is better. None unless the two can be compared.
    pub gain: Option<Estimate>,
    pub verdict: Verdict,
    /// The answer's lead over its opponents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo: Option<Elo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_elo: Option<Elo>,
    pub search_games: u64,
    pub generations: u64,
    /// Among the search's games.
    pub failures: u64,
    pub seed: u64,
    pub run: String,
}

/// What validation showed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Better,
    NoGainShown,
    /// The answer is the baseline itself.
    Unchanged,
    Worse,
    /// The answer fails clearly more often than the baseline, whatever it scores when it finishes.
    FailsMore,
    NoBaseline,
}

impl Verdict {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Better => "The tuned genome is better than the baseline.",
            Self::NoGainShown => "No gain was shown: the difference from the baseline is within the noise.",
            Self::Unchanged => "No gain was shown: the search kept the baseline's values.",
            Self::Worse => "No gain was shown: the tuned genome is worse than the baseline.",
            Self::FailsMore => "No gain was shown: the tuned genome fails more often than the baseline.",
            Self::NoBaseline => "There is no baseline to compare with: give each parameter a start value.",
        }
    }
}

impl Summary {
    /// `None` until the run has finished.
    pub fn of(state: &State, folder: &Path) -> Option<Self> {
        let Stage::Finished(validation) = &state.stage else { return None };
        let pairs = || validation.answer.iter().copied().zip(validation.baseline.iter().copied());
        let score = Estimate::of(validation.answer.iter().copied());
        let baseline = state.baseline.as_ref().map(|_| Estimate::of(validation.baseline.iter().copied()));
        let gain = Estimate::of(pairs().map(|(answer, baseline)| Some(state.goal.orient(answer? - baseline?) + 0.0)));
        let failed = |wanted| pairs().filter(|pair| (pair.0.is_none(), pair.1.is_none()) == wanted).count() as u64;
        let verdict = match baseline {
            None => Verdict::NoBaseline,
            _ if state.baseline.as_ref() == Some(&state.answer) => Verdict::Unchanged,
            _ if fails_more(failed((true, false)), failed((false, true))) => Verdict::FailsMore,
            _ if gain.low.is_some_and(|low| low > 0.0) => Verdict::Better,
            _ if gain.high.is_some_and(|high| high < 0.0) => Verdict::Worse,
            _ => Verdict::NoGainShown,
        };
        let elo = |points: &Estimate| Elo::of(points).filter(|_| state.scores_points);
        Some(Self {
            params: state.answer.clone(),
            gain: (!matches!(verdict, Verdict::NoBaseline | Verdict::FailsMore) && gain.games > 0).then_some(gain),
            verdict,
            elo: elo(&score),
            baseline_elo: baseline.as_ref().and_then(elo),
            score,
            baseline,
            search_games: state.tally.games,
            generations: state.tally.generations,
            failures: state.tally.failures,
            seed: state.seed,
            run: folder.display().to_string(),
        })
    }
}
