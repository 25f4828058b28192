//! The generalised sequential test on pairs of games, as Michel Van den Bergh devised it for Stockfish's fishtest.

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

use super::{Evidence, share_at};

/// A pair's possible shares of the points.
const SHARES: Five = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Stands for a count of zero, so that every result stays possible.
const UNSEEN: f64 = 1e-3;

/// A pair's lead over an even share, in its standard deviations, for each point of normalised Elo.
const LEAD_PER_NORMALIZED_ELO: f64 = SQRT_2 * LN_10 / 800.0;

type Five = [f64; 5];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum EloModel {
    /// From the share of the points alone
    #[default]
    Logistic,
    /// From the lead in standard deviations, as in fishtest
    #[value(alias = "normalised")]
    Normalized,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct EloBounds {
    #[serde(rename = "elo_model")]
    pub model: EloModel,
    /// The leads that should fail and pass.
    #[serde(rename = "elo_bounds")]
    pub leads: [f64; 2],
}

/// How many pairs gave 0, 1/2, 1, 3/2 and 2 points.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Pentanomial(Five);

impl Pentanomial {
    /// A share between two of the five counts in part for each, which keeps the mean and errs towards more variance.
    pub fn add(&mut self, share: f64) {
        let place = 4.0 * share.clamp(0.0, 1.0);
        let below = place.floor().min(3.0);
        self.0[below as usize] += 1.0 - (place - below);
        self.0[below as usize + 1] += place - below;
    }

    fn counts(&self) -> Five {
        self.0.map(|count| count.max(UNSEEN))
    }

    /// The leads over an even share that should fail and pass.
    pub(super) fn hypotheses(&self, bounds: EloBounds) -> [f64; 2] {
        bounds.leads.map(|elo| match bounds.model {
            EloModel::Logistic => share_at(elo) - 0.5,
            EloModel::Normalized => elo * LEAD_PER_NORMALIZED_ELO * mean_and_sd(self.counts()).1,
        })
    }

    pub(super) fn evidence(&self, bounds: EloBounds) -> Evidence {
        let counts = self.counts();
        let [bad, good] = bounds.leads.map(|elo| likeliest(counts, bounds.model, elo));
        let llr = sum(|at| counts[at] * libm::log(good[at] / bad[at]));
        let [low, high] = self.hypotheses(bounds);
        let step = (high - low) / mean_and_sd(counts).1;
        let varies = self.0.iter().filter(|&&count| count > 0.0).count() > 1;
        Evidence { llr, variance: if varies { step * step } else { 0.0 }, games: sum(|at| self.0[at]).round() as u64 }
    }
}

impl std::fmt::Display for Pentanomial {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.0?}", self.0)
    }
}

fn sum(term: impl Fn(usize) -> f64) -> f64 {
    (0..SHARES.len()).map(term).sum()
}

fn mean_and_sd(weights: Five) -> (f64, f64) {
    let total = sum(|at| weights[at]);
    let mean = sum(|at| weights[at] * SHARES[at]) / total;
    (mean, (sum(|at| weights[at] * (SHARES[at] - mean) * (SHARES[at] - mean)) / total).sqrt())
}

/// Of the distributions with this Elo lead, the one under which the counts are likeliest; scaled as they are.
fn likeliest(counts: Five, model: EloModel, elo: f64) -> Five {
    match model {
        EloModel::Logistic => tilted(counts, SHARES.map(|share| share - share_at(elo))),
        EloModel::Normalized => (0..10).fold([1.0; 5], |weights, _| {
            let ((mean, sd), lead) = (mean_and_sd(weights), elo * LEAD_PER_NORMALIZED_ELO);
            let offset = |share: f64| share - 0.5 - lead * (sd + (share - mean) * (share - mean) / sd) / 2.0;
            let offsets = SHARES.map(offset);
            let can_balance = offsets.iter().any(|&offset| offset < 0.0) && offsets.iter().any(|&offset| offset > 0.0);
            if can_balance { tilted(counts, offsets) } else { weights }
        }),
    }
}

/// The likeliest weights under which the offsets average zero: count / (1 + theta * offset), theta by bisection.
fn tilted(counts: Five, offsets: Five) -> Five {
    let (mut low, mut high) =
        (-1.0 / offsets.into_iter().fold(0.0, f64::max), -1.0 / offsets.into_iter().fold(0.0, f64::min));
    let weights = |theta: f64| std::array::from_fn(|at| counts[at] / (1.0 + theta * offsets[at]));
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        let tried: Five = weights(middle);
        *if sum(|at| tried[at] * offsets[at]) > 0.0 { &mut low } else { &mut high } = middle;
    }
    weights((low + high) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::EloModel::{Logistic, Normalized};
    use super::*;

    fn llr(counts: [u32; 5], model: EloModel, leads: [f64; 2]) -> f64 {
        Pentanomial(counts.map(f64::from)).evidence(EloBounds { model, leads }).llr
    }

    /// Published by fastchess (its unit tests), Stockfish (commits 218c74ec4 and b52f01471) and OpenBench.
    #[test]
    fn agrees_with_published_ratios() {
        for (model, leads, counts, published) in [
            (Normalized, [0.0, 2.0], [365, 16618, 36229, 16974, 390], 2.25),
            (Normalized, [-1.75, 0.25], [127, 4883, 10712, 5150, 104], 3.01),
            (Normalized, [0.0, 5.0], [0, 0, 0, 0, 5550], 111.82),
            (Logistic, [0.5, 2.5], [223, 9863, 21279, 10037, 246], -3.07),
            (Logistic, [0.0, 2.0], [871, 26175, 55983, 26678, 821], -4.98),
            (Normalized, [0.5, 2.5], [39, 11353, 31686, 11822, 33], 2.96),
            (Normalized, [-1.75, 0.25], [1721, 77704, 208246, 77189, 1732], 3.19),
            (Normalized, [0.0, 5.0], [21, 134, 309, 203, 60], 3.0),
        ] {
            let found = llr(counts, model, leads);
            assert!((found - published).abs() < f64::max(0.005, published * 3e-4), "{counts:?}: {found}");
        }
    }

    #[test]
    fn one_sided_matches_give_finite_ratios_of_the_right_sign() {
        for model in [Logistic, Normalized] {
            for leads in [[-5.0, 0.0], [-200.0, 200.0], [-0.01, 0.0]] {
                for games in [1, 50, 10_000_000] {
                    let [lost, drawn, won] = [[games, 0, 0, 0, 0], [0, 0, games, 0, 0], [0, 0, 0, 0, games]]
                        .map(|counts| llr(counts, model, leads));
                    let is_finite = lost.is_finite() && drawn.is_finite() && won.is_finite();
                    assert!(is_finite && lost < 0.0 && won > 0.0, "{model:?} {leads:?} {games}: {lost} {drawn} {won}");
                }
            }
        }
    }

    #[test]
    fn a_share_between_two_results_keeps_its_mean() {
        let mut pairs = Pentanomial::default();
        [0.0, 1.0, 0.5625].into_iter().for_each(|share| pairs.add(share));
        assert_eq!(pairs.0, [1.0, 0.0, 0.75, 0.25, 1.0]);
    }
}
