//! Mutation: a random change to a child, whose reach follows the heat.

use rand::RngExt;
use rand_distr::StandardNormal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::population::bin_middle;
use crate::rng::Rng;
use crate::space::{Gene, Grain};

/// The reach at heat 1 of a gene that has no `step`, as a share of its range.
const USUAL_STEP: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mutation {
    /// One random gene is redrawn within `step` x heat of its value.
    Uniform,
    /// Every gene moves by a normal draw: of `step` x heat, or under the adaptive preset as the model advises.
    Gaussian,
}

impl Mutation {
    /// The mutation without a model's advice.
    pub fn apply(self, genes: &[Gene], child: &mut [f64], heat: f64, rng: &mut Rng) {
        match self {
            Self::Uniform => {
                let index = rng.random_range(0..genes.len());
                let (gene, at) = (&genes[index], child[index]);
                child[index] = match gene.grain {
                    Grain::Choices(count) => bin_middle(rng.random_range(0..count), count),
                    _ => rng.random_range((at - reach(gene, heat)).max(0.0)..=(at + reach(gene, heat)).min(1.0)),
                };
            }
            Self::Gaussian => {
                for (gene, at) in genes.iter().zip(child) {
                    *at = match gene.grain {
                        Grain::Choices(count) if rng.random_range(0..genes.len()) == 0 => {
                            bin_middle(rng.random_range(0..count), count)
                        }
                        Grain::Choices(_) => *at,
                        _ => (*at + reach(gene, heat) * normal(rng)).clamp(0.0, 1.0),
                    };
                }
            }
        }
    }
}

/// However cold it is, a whole number can still reach its neighbours.
fn reach(gene: &Gene, heat: f64) -> f64 {
    let least = if let Grain::Steps(count) = gene.grain { 1.0 / count as f64 } else { 0.0 };
    (gene.step.unwrap_or(USUAL_STEP).min(f64::MAX) * heat).max(least)
}

/// Drawn as `f32`, which gives the same numbers on every system.
pub fn normal(rng: &mut Rng) -> f64 {
    rng.sample::<f32, _>(StandardNormal).into()
}
