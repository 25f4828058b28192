//! Whether a bot is worse than its baseline: sequential tests, which stop as soon as the answer is clear.

mod comparison;
mod failures;
mod outcome;
mod paired;
mod pentanomial;
mod recording;
#[cfg(test)]
mod simulation;

pub use comparison::{Baseline, Comparison, HOPELESS};
use failures::Failures;
pub use outcome::{Outcome, Verdict};
pub use paired::Margin;
use paired::Paired;
use pentanomial::Pentanomial;
pub use pentanomial::{EloBounds, EloModel};
pub use recording::{MAX_RECORDED_GAMES, Recording};

/// Scores decide nothing until something as common as this would have been seen: 20 games at an error rate of 5%.
const COMMON: f64 = 0.14;

/// The shares of the error rate that go to the paired test and to the test of failures.
const SCORES_SHARE: f64 = 0.75;
const FAILURES_SHARE: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Pass,
    ScoresWorse,
    FailsMoreOften,
}

#[derive(Clone, Debug)]
enum Test {
    Paired(Paired),
    HeadToHead(Pentanomial, EloBounds),
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug)]
struct Evidence {
    /// The log-likelihood ratio of the good hypothesis to the bad.
    llr: f64,
    /// The variance that a game adds to it.
    variance: f64,
    games: u64,
}

impl Evidence {
    /// The games until its trend reaches a bound or, if that is sooner, until chance is expected to.
    fn games_to(self, bound: f64) -> f64 {
        let by_trend = (bound - self.llr.abs()) / self.llr.abs() * self.games as f64;
        let by_chance = (bound * bound - self.llr * self.llr) / self.variance;
        by_trend.min(by_chance)
    }
}

/// Takes results seed by seed until it can decide.
#[derive(Clone, Debug)]
pub struct Gate {
    test: Test,
    failures: Failures,
    /// The log-likelihood ratio that decides, either way.
    bound: f64,
    failures_bound: f64,
    fewest_games: u64,
}

impl Gate {
    /// For a bot and a baseline that each play every seed.
    pub fn paired(margin: Margin, error_rate: f64) -> Self {
        Self::new(Test::Paired(Paired::new(margin)), wald_bound(error_rate * SCORES_SHARE), error_rate)
    }

    /// For a bot that plays against the baseline, from every seat.
    pub fn head_to_head(bounds: EloBounds, error_rate: f64) -> Self {
        Self::new(Test::HeadToHead(Pentanomial::default(), bounds), wald_bound(error_rate), error_rate)
    }

    fn new(test: Test, bound: f64, error_rate: f64) -> Self {
        let fewest_games = (libm::log(error_rate) / libm::log(1.0 - COMMON)).ceil() as u64;
        let failures_bound = -libm::log(error_rate * FAILURES_SHARE);
        Self { test, failures: Failures::default(), bound, failures_bound, fewest_games }
    }

    /// One seed's scores, higher being better and `None` a failed game.
    fn add(&mut self, bot: Option<f64>, baseline: Option<f64>) {
        self.failures.add(bot.is_none(), baseline.is_none());
        match (&mut self.test, bot, baseline) {
            (Test::Paired(paired), Some(bot), Some(baseline)) => paired.add(bot, baseline),
            (Test::HeadToHead(pairs, _), Some(share), _) => pairs.add(share),
            _ => {}
        }
    }

    fn evidence(&self) -> Evidence {
        match &self.test {
            Test::Paired(paired) => paired.evidence(),
            Test::HeadToHead(pairs, bounds) => pairs.evidence(*bounds),
        }
    }

    fn decision(&self) -> Option<Decision> {
        let Evidence { llr, games, .. } = self.evidence();
        let failures_are_rare = || self.failures.doubt().is_none_or(|doubt| doubt.llr >= self.bound);
        if self.failures.evidence_of_more() >= self.failures_bound {
            Some(Decision::FailsMoreOften)
        } else if games >= self.fewest_games && llr <= -self.bound {
            Some(Decision::ScoresWorse)
        } else if games >= self.fewest_games && llr >= self.bound && failures_are_rare() {
            Some(Decision::Pass)
        } else {
            None
        }
    }

    /// About how many more seeds a decision would take.
    pub fn more_games(&self) -> u64 {
        let evidence = self.evidence();
        let finishing = Some(evidence.games_to(self.bound)).filter(|games| games.is_finite()).unwrap_or(0.0);
        let finishing = finishing.max(self.fewest_games as f64 - evidence.games as f64);
        let for_scores = finishing * (self.failures.seeds() + 1) as f64 / (evidence.games + 1) as f64;
        (for_scores.max(self.failures.games_to_settle(self.bound, self.failures_bound)).ceil() as u64).max(1)
    }

    /// The log-likelihood ratio so far, and the one that decides.
    fn llr(&self) -> (f64, f64) {
        (self.evidence().llr, self.bound)
    }

    /// The mean gains that should fail and pass.
    fn hypotheses(&self) -> [f64; 2] {
        match &self.test {
            Test::Paired(paired) => paired.hypotheses(),
            Test::HeadToHead(pairs, bounds) => pairs.hypotheses(*bounds),
        }
    }

    /// Whether scores must be shares of the points.
    fn counts_points(&self) -> bool {
        matches!(self.test, Test::HeadToHead(..) | Test::Paired(Paired { margin: Margin::Elo(_), .. }))
    }

    fn pentanomial(&self) -> Option<(&Pentanomial, EloBounds)> {
        let Test::HeadToHead(pairs, bounds) = &self.test else { return None };
        Some((pairs, *bounds))
    }
}

/// Wald's bound for equal error rates either way.
fn wald_bound(error_rate: f64) -> f64 {
    libm::log((1.0 - error_rate) / error_rate)
}

/// The share of the points that a logistic Elo lead gives.
fn share_at(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp10(-elo / 400.0))
}
