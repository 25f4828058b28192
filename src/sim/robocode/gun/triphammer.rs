//! Voidious's TripHammer: it fires where the target went most often in the nearest cluster of past situations.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::clusters::{Clusters, MAX_CLUSTERS};
use crate::sim::robocode::waves::{DIAMOND_WEIGHTS, Lesson, Situation};
use crate::sim::simd;
use crate::space::{Genome, Param};

const MAX_RECLASSIFICATIONS: i64 = 200;
const MAX_ANGLES: i64 = 1001;

pub fn params() -> Vec<Param> {
    let weights = DIAMOND_WEIGHTS.map(|(name, start)| Param::float(&weight_name(name), 0.0, 10.0).start(start));
    let others = [
        Param::int("clusters", 10, 500).log().start(250i64),
        Param::int("reclassifications", 0, 40).start(20i64),
        Param::float("bandwidth", 10.0, 200.0).log().start(36.0),
        Param::int("angles", 9, 151).start(59i64),
    ];
    weights.into_iter().chain(others).collect()
}

fn weight_name(attribute: &str) -> String {
    format!("{attribute}_weight")
}

pub struct TripHammer {
    clusters: Clusters,
    reclassifications: usize,
    /// In pixels, at the target's range.
    bandwidth: f32,
    angles: usize,
}

impl TripHammer {
    pub fn new(genome: &Genome) -> Self {
        let weights = DIAMOND_WEIGHTS.map(|(name, _)| genome.float(&weight_name(name)));
        Self {
            clusters: Clusters::new(genome.int("clusters").clamp(1, MAX_CLUSTERS as i64) as usize, weights),
            reclassifications: genome.int("reclassifications").clamp(0, MAX_RECLASSIFICATIONS) as usize,
            bandwidth: genome.float("bandwidth").clamp(0.01, 1e4) as f32,
            angles: genome.int("angles").clamp(1, MAX_ANGLES) as usize,
        }
    }

    pub fn learn(&mut self, lesson: &Lesson) {
        self.clusters.add(lesson);
    }

    /// To be called once a tick.
    pub fn reflect(&mut self) {
        self.clusters.reclassify(self.reclassifications);
    }

    /// The angle to fire at, clockwise from the line to the target. With nothing to go on, it is 0.
    pub fn lead(&self, situation: &Situation) -> f64 {
        let guess_factors = self.clusters.recall(&situation.attributes);
        f64::from(situation.way * dispatch!(simd::level(), simd => self.densest(simd, guess_factors, situation)))
    }

    /// Of the evenly spaced angles across the classic escape angle, the one with the highest quartic kernel density.
    #[inline(always)]
    fn densest<S: Simd>(&self, simd: S, guess_factors: &[f32], situation: &Situation) -> f32 {
        let spacing = 2.0 * situation.classic_escape / (self.angles - 1).max(1) as f32;
        let angle = |index: usize| (index as f32 - (self.angles - 1) as f32 / 2.0) * spacing;
        let per_bandwidth = situation.range / self.bandwidth;
        let (mut best, mut highest) = (0.0, 0.0);
        for first in (0..self.angles).step_by(16) {
            let candidates = f32x16::from_fn(simd, |lane| angle(first + lane));
            let mut densities = f32x16::splat(simd, 0.0);
            for &guess_factor in guess_factors {
                let gaps = (candidates - situation.angle(guess_factor)) * per_bandwidth;
                let roots = (gaps * gaps - 1.0).min(0.0);
                densities += roots * roots;
            }
            for (index, &density) in (first..self.angles).zip(densities.iter()) {
                if density > highest {
                    (best, highest) = (angle(index), density);
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::robocode::start_genome;

    /// The lead after these guess factors, with angles 0.1 apart and a target that can get 0.8 ahead or 0.4 behind.
    fn lead(guess_factors: &[f32], bandwidth: f64, way: f32) -> f64 {
        let genome = start_genome().with("clusters", 1i64).with("angles", 17i64).with("bandwidth", bandwidth);
        let mut gun = TripHammer::new(&genome);
        let situation = Situation { way, range: 400.0, classic_escape: 0.8, escape: [0.8, 0.4], ..Default::default() };
        for &guess_factor in guess_factors {
            gun.learn(&Lesson { attributes: situation.attributes, guess_factor });
        }
        (gun.lead(&situation) * 1e3).round() / 1e3
    }

    #[test]
    fn it_fires_at_the_densest_guess_factor_scaled_by_that_side() {
        assert_eq!(lead(&[], 36.0, 1.0), 0.0);
        assert_eq!(lead(&[1.0, 1.0, -0.5], 36.0, 1.0), 0.8);
        assert_eq!(lead(&[1.0, -0.5, -0.5], 36.0, 1.0), -0.2);
        assert_eq!(lead(&[1.0, -0.5, -0.5], 36.0, -1.0), 0.2);
    }

    #[test]
    fn a_wide_kernel_prefers_a_crowd_to_a_spike() {
        let guess_factors = [-1.0, -1.0, 0.375, 0.5, 0.625];
        assert_eq!(lead(&guess_factors, 20.0, 1.0), -0.4);
        assert_eq!(lead(&guess_factors, 150.0, 1.0), 0.4);
    }
}
