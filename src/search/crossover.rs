//! Crossover: a child from its parents. Choices are always inherited whole, never averaged.

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::selection::Parents;
use crate::rng::Rng;
use crate::space::{Gene, Grain};

/// How far a blend may fall outside its parents, as a share of the gap between them.
const BLEND_MARGIN: f64 = 0.5;
const MIXED_PARENTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Crossover {
    /// The genes before a random index come from one parent, and the rest from another.
    #[serde(alias = "one_point")]
    OnePoint,
    /// Each gene comes from either of two parents.
    Uniform,
    /// Each number is drawn from between two parents' values, or a little beyond them.
    Blend,
    /// The centre of all parents plus a random mix of four parents' offsets from it, which keeps their correlations.
    #[serde(alias = "multi_parent")]
    MultiParent,
}

impl Crossover {
    pub fn child(self, genes: &[Gene], parents: &Parents, rng: &mut Rng) -> Vec<f64> {
        let [mother, father] = [(); 2].map(|()| parents.draw(rng));
        let indices = 0..genes.len();
        let is_choice = |gene: usize| matches!(genes[gene].grain, Grain::Choices(_));
        let either = |gene: usize, rng: &mut Rng| if rng.random() { mother[gene] } else { father[gene] };
        match self {
            Self::OnePoint => {
                let cut = rng.random_range(indices);
                [&mother[..cut], &father[cut..]].concat()
            }
            Self::Uniform => indices.map(|gene| either(gene, rng)).collect(),
            Self::Blend => {
                let blend = |gene: usize, rng: &mut Rng| {
                    let share = rng.random_range(-BLEND_MARGIN..1.0 + BLEND_MARGIN);
                    (mother[gene] + share * (father[gene] - mother[gene])).clamp(0.0, 1.0)
                };
                indices.map(|gene| if is_choice(gene) { either(gene, rng) } else { blend(gene, rng) }).collect()
            }
            Self::MultiParent => {
                let mixed: [_; MIXED_PARENTS] = [mother, father, parents.draw(rng), parents.draw(rng)];
                // Weights whose squares add up to 1 give children the spread of their parents.
                let weights = mixed.map(|_| if rng.random() { 1.0 } else { -1.0 } / (MIXED_PARENTS as f64).sqrt());
                let mix = |gene: usize| {
                    let centre = parents.centre[gene];
                    let offsets = mixed.iter().zip(weights).map(|(parent, weight)| weight * (parent[gene] - centre));
                    (centre + offsets.sum::<f64>()).clamp(0.0, 1.0)
                };
                indices.map(|gene| if is_choice(gene) { either(gene, rng) } else { mix(gene) }).collect()
            }
        }
    }
}
