//! Selection: each genome's chance of becoming a parent.

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::population::{Member, by_fitness};
use crate::rng::Rng;

/// The share of the population that truncation keeps.
const KEPT: f64 = 1.0 / 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    /// In proportion to fitness, counted from the worst if any is negative.
    Roulette,
    /// In proportion to the place in the ranking, counted from the bottom.
    Rank,
    /// The best of three that are drawn at random.
    Tournament,
    /// Evenly among the best third.
    Truncation,
}

impl Selection {
    /// Chances that add up to 1, for members in order from the best.
    fn chances(self, ranked: &[Member]) -> Vec<f64> {
        let finished = ranked.iter().filter(|member| member.fitness.is_some()).count();
        let eligible = if finished == 0 { ranked } else { &ranked[..finished] };
        // The chance that a parent comes from this top share of the ranking.
        let from_top: fn(f64) -> f64 = match self {
            Self::Roulette => return roulette(eligible),
            Self::Rank => |share| 1.0 - (1.0 - share) * (1.0 - share),
            Self::Tournament => |share| 1.0 - (1.0 - share) * (1.0 - share) * (1.0 - share),
            Self::Truncation => |share| (share / KEPT).min(1.0),
        };
        let mut chances = Vec::with_capacity(eligible.len());
        for tied in eligible.chunk_by(|a, b| by_fitness(a, b).is_eq()) {
            let [above, through] = [0, tied.len()].map(|more| (chances.len() + more) as f64 / eligible.len() as f64);
            chances.extend(tied.iter().map(|_| (from_top(through) - from_top(above)) / tied.len() as f64));
        }
        chances
    }
}

fn roulette(members: &[Member]) -> Vec<f64> {
    // Scaled down first, so that no sum of huge scores overflows.
    let fitness = || members.iter().map(|member| member.fitness.unwrap_or(0.0) / (2 * members.len()) as f64);
    let floor = fitness().fold(0.0, f64::min);
    let total: f64 = fitness().map(|fitness| fitness - floor).sum();
    fitness().map(|fitness| if total > 0.0 { (fitness - floor) / total } else { 1.0 / members.len() as f64 }).collect()
}

/// A population that is ready to breed.
pub struct Parents<'a> {
    members: &'a [Member],
    cumulative: Vec<f64>,
    /// The mean of the genomes, each weighted by its chance.
    pub centre: Vec<f64>,
}

impl<'a> Parents<'a> {
    /// There must be at least one member, and the best comes first.
    pub fn select(selection: Selection, members: &'a [Member]) -> Self {
        let mut centre = vec![0.0; members[0].positions.len()];
        let (mut cumulative, mut total) = (Vec::new(), 0.0);
        for (member, chance) in members.iter().zip(selection.chances(members)) {
            centre.iter_mut().zip(&member.positions).for_each(|(sum, position)| *sum += chance * position);
            total += chance;
            cumulative.push(total);
        }
        Self { members, cumulative, centre }
    }

    pub fn draw(&self, rng: &mut Rng) -> &'a [f64] {
        let ticket = rng.random::<f64>() * self.cumulative[self.cumulative.len() - 1];
        let index = self.cumulative.partition_point(|&total| total <= ticket);
        &self.members[index.min(self.cumulative.len() - 1)].positions
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALL: [Selection; 4] = [Selection::Roulette, Selection::Rank, Selection::Tournament, Selection::Truncation];

    fn chances(selection: Selection, fitness: &[Option<f64>]) -> Vec<f64> {
        let members: Vec<_> = fitness.iter().map(|&fitness| Member { positions: vec![], fitness }).collect();
        selection.chances(&members)
    }

    #[test]
    fn the_better_is_picked_more_often_whatever_the_signs() {
        for selection in ALL {
            for pair in [[-0.1, -10.0], [1.0, -1.0], [3.0, 1.0], [1.7e308, -1.7e308], [2e-300, 1e-300]] {
                let chances = chances(selection, &pair.map(Some));
                assert!(chances[0] > chances[1] && chances[1] >= 0.0, "{selection:?} {pair:?}");
                assert!((chances[0] + chances[1] - 1.0).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn ties_are_picked_evenly_and_failures_never() {
        for selection in ALL {
            assert_eq!(chances(selection, &[Some(0.0), Some(-0.0), None]), [0.5, 0.5]);
            assert_eq!(chances(selection, &[None, None]), [0.5, 0.5]);
        }
    }

    #[test]
    fn roulette_is_in_proportion_to_positive_fitness() {
        assert_eq!(chances(Selection::Roulette, &[Some(3.0), Some(1.0)]), [0.75, 0.25]);
    }
}
