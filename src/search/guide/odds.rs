//! How often mutation picks each value of a choice: by its chance of being the best.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::model::Effect;
use crate::rng::Rng;
use crate::search::population::{bin_middle, bin_of};
use crate::space::Gene;

/// A value's odds fall as a bell curve of its gap to the best, with this width in standard errors.
const CHOICE_DOUBT: f64 = 1.1;
const FEW_VALUES: f64 = 10.0;
/// The odds that all values share whatever their scores, as other genes may change what is best.
const CHOICE_FLOOR: f64 = 0.02;
/// The head start of a start value, in standard errors.
const HEAD_START: f64 = 1.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Odds {
    pub gene: usize,
    cumulative: Vec<f64>,
}

impl Odds {
    pub fn even(gene: usize, count: usize) -> Self {
        Self { gene, cumulative: (1..=count).map(|sum| sum as f64).collect() }
    }

    pub fn count(&self) -> usize {
        self.cumulative.len()
    }

    /// The position of a random value.
    pub fn draw(&self, rng: &mut Rng) -> f64 {
        let ticket = rng.random::<f64>() * self.cumulative[self.count() - 1];
        bin_middle(self.cumulative.partition_point(|&sum| sum <= ticket).min(self.count() - 1), self.count())
    }

    /// Follows the model, and gives the position of the best value. A tie goes to the value at `held`.
    pub fn follow(&mut self, gene: &Gene, effects: &[Effect], held: f64) -> f64 {
        let count = self.count();
        let mut effects: Vec<Effect> = effects.to_vec();
        if let Some(start) = gene.start.map(|start| &mut effects[bin_of(start, count)]) {
            start.mean += HEAD_START * (2.0 * start.variance).sqrt();
        }
        let better = |best: usize, value: usize| if effects[value].mean > effects[best].mean { value } else { best };
        let best = (0..count).fold(bin_of(held, count), better);
        // Among many values, the best is more likely to have had bad luck.
        let doubt = CHOICE_DOUBT * (libm::log(count as f64) / libm::log(FEW_VALUES)).max(1.0);
        let mut sum = 0.0;
        for (cumulative, effect) in self.cumulative.iter_mut().zip(&effects) {
            let gap = (effects[best].mean - effect.mean) / doubt;
            let variance = (effects[best].variance + effect.variance).max(f64::MIN_POSITIVE);
            sum += libm::exp(-gap * gap / (2.0 * variance)) + CHOICE_FLOOR / count as f64;
            *cumulative = sum;
        }
        bin_middle(best, count)
    }
}
