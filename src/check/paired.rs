//! Wald's sequential test on the differences between two bots' scores, seed by seed, with their variance estimated.

use super::{Evidence, share_at};
use crate::stats::{Moments, elo};

/// The default tolerance, in standard deviations of the baseline's score.
const DEFAULT_TOLERANCE: f64 = 0.1;

/// The variance is padded with one typical difference, and up to this many more when nearly all seeds tie.
const PADDING_FOR_TIES: f64 = 3.0;

/// How far towards its long tail the true mean of skewed gains is taken to lie: in leads, and at most in standard
/// errors. Chosen by simulation, to keep the error rates on exponential gains.
const SKEW_REACH: [f64; 2] = [4.0, 5.0];

/// How much worse a bot must be for the test to be sure to catch it.
#[derive(Clone, Copy, Debug)]
pub enum Margin {
    /// The default tolerance, from the scores so far.
    Relative,
    Score(f64),
    /// For scores that are shares of the points: the logistic Elo leads that should fail and pass.
    Elo([f64; 2]),
}

impl Margin {
    /// The default when all of the baseline's scores are known beforehand.
    pub fn default_for(baseline: impl Iterator<Item = f64>) -> Self {
        match default_tolerance(&baseline.collect()) {
            0.0 => Self::Relative,
            tolerance => Self::Score(tolerance),
        }
    }
}

fn default_tolerance(scores: &Moments) -> f64 {
    DEFAULT_TOLERANCE * scores.sd()
}

#[derive(Clone, Debug)]
pub struct Paired {
    pub margin: Margin,
    bot: Moments,
    baseline: Moments,
    gains: Moments,
    /// The sum of the gains' cubed distances from their mean.
    cubes: f64,
    /// The seeds on which the two scores differ.
    untied: u64,
    /// The sum of the baseline's distances from its running mean.
    distances: f64,
}

impl Paired {
    pub fn new(margin: Margin) -> Self {
        let none = Moments::default();
        Self { margin, bot: none, baseline: none, gains: none, cubes: 0.0, untied: 0, distances: 0.0 }
    }

    pub fn add(&mut self, bot: f64, baseline: f64) {
        self.bot.add(bot);
        self.baseline.add(baseline);
        let (earlier, offset) = (self.gains.count as f64, bot - baseline - self.gains.mean);
        let shift = offset / (earlier + 1.0);
        self.cubes += shift * (earlier - 1.0) * (offset * shift * earlier - 3.0 * self.gains.variance());
        self.gains.add(bot - baseline);
        self.untied += u64::from(bot != baseline);
        self.distances += (baseline - self.baseline.mean).abs();
    }

    /// The mean gains that should fail and pass.
    pub fn hypotheses(&self) -> [f64; 2] {
        match self.margin {
            Margin::Relative if self.baseline.sd() == 0.0 => [-default_tolerance(&self.bot), 0.0],
            Margin::Relative => [-default_tolerance(&self.baseline), 0.0],
            Margin::Score(tolerance) => [-tolerance, 0.0],
            Margin::Elo(leads) => {
                let rating = elo(self.baseline.mean);
                leads.map(|lead| share_at(rating + lead) - share_at(rating))
            }
        }
    }

    pub(super) fn evidence(&self) -> Evidence {
        let [bad, good] = self.hypotheses();
        let (gap, games) = (good - bad, self.gains.count);
        let lead = self.gains.mean - (good + bad) / 2.0;
        let seen = self.cautious_variance(lead);
        // A run of ties says nothing of how large a difference would be, so until some are seen they are taken to be
        // as large as a swing. Ties alone then give the evidence that such swings are too rare to fill the gap.
        let unseen = self.swing() * gap / 2.0 * libm::exp2(-2.0 * self.untied as f64);
        let llr = match seen + unseen {
            0.0 if lead < 0.0 => -f64::MAX,
            0.0 => f64::MAX,
            variance => games as f64 * lead * (gap / variance),
        };
        Evidence { llr, variance: if seen > 0.0 { gap * gap / (seen + unseen) } else { 0.0 }, games }
    }

    /// A sample that is short of large differences understates the variance just when it misstates the mean.
    fn cautious_variance(&self, lead: f64) -> f64 {
        let variance = self.gains.variance();
        let ties = 1.0 - self.untied as f64 / self.gains.count.max(1) as f64;
        let padded = variance * (1.0 + (1.0 + PADDING_FOR_TIES * ties * ties * ties) / self.untied.max(1) as f64);
        if variance == 0.0 || lead * self.cubes >= 0.0 {
            return padded;
        }
        // As the mean moves towards the tail, the variance grows by the third moment over the second.
        let growth = self.cubes.abs() / (variance * (self.gains.count - 1) as f64);
        padded + growth * f64::min(SKEW_REACH[0] * lead.abs(), SKEW_REACH[1] * self.gains.standard_error())
    }

    /// How far a score moves when a game goes another way: 1 for wins and losses, 2.5 deviations for normal scores.
    fn swing(&self) -> f64 {
        match self.baseline.variance() {
            0.0 => f64::from([0.0, 0.5, 1.0].contains(&self.baseline.mean.abs())),
            variance => 2.0 * variance * self.baseline.count as f64 / self.distances,
        }
    }
}
