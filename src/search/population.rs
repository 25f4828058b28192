//! Genomes with their fitness, and the first generation.

use std::cmp::Ordering;

use anyhow::{Result, bail};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::rng::Rng;
use crate::space::{Gene, Grain, Space};

/// Draws of a child before its place goes to a fresh genome.
const BREEDING_TRIES: usize = 100;
const HALVINGS: u32 = 10;
/// Genes drawn before the search gives up on finding any genome that is allowed.
const SEARCHED_GENES: usize = 2_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub positions: Vec<f64>,
    /// `None` if all of its games failed.
    pub fitness: Option<f64>,
}

/// One genome's games in a generation.
#[derive(Clone, Default)]
pub struct Played<'a> {
    pub positions: &'a [f64],
    pub scores: Vec<Option<f64>>,
}

impl Played<'_> {
    pub fn failed(&self) -> bool {
        self.scores.contains(&None)
    }
}

pub fn worst_score(played: &[Played]) -> Option<f64> {
    played.iter().flat_map(|genome| genome.scores.iter().flatten().copied()).reduce(f64::min)
}

/// Half the gap between the best and the worst of the genomes' mean scores.
pub fn score_range(played: &[Played]) -> f64 {
    let halves = || played.iter().filter_map(|genome| mean_score(&genome.scores, None)).map(|mean| mean / 2.0);
    halves().reduce(f64::max).zip(halves().reduce(f64::min)).map_or(0.0, |(best, worst)| best - worst)
}

/// Whether these are the positions of a genome.
pub fn fits(space: &Space, positions: &[f64]) -> bool {
    positions.len() == space.genes().len() && positions.iter().all(|position| (0.0..=1.0).contains(position))
}

/// The best first, and failures last.
pub fn by_fitness(a: &Member, b: &Member) -> Ordering {
    b.fitness.partial_cmp(&a.fitness).unwrap_or(Ordering::Equal)
}

/// The mean of one genome's games, with each failed one counted as `failure`; `None` if all failed.
pub fn mean_score(scores: &[Option<f64>], failure: Option<f64>) -> Option<f64> {
    let counted = || scores.iter().filter_map(|score| score.or(failure));
    let count = counted().count() as f64;
    let mean = counted().map(|score| score / count).sum::<f64>().clamp(f64::MIN, f64::MAX);
    scores.iter().any(Option::is_some).then_some(mean)
}

pub fn bin_middle(bin: usize, count: usize) -> f64 {
    (bin as f64 + 0.5) / count as f64
}

pub fn bin_of(position: f64, count: usize) -> usize {
    ((position * count as f64) as usize).min(count - 1)
}

/// The position at this share of a gene's first range.
pub fn within_init(gene: &Gene, share: f64) -> f64 {
    let [low, high] = gene.init.unwrap_or([0.0, 1.0]);
    low + share * (high - low)
}

/// A genome drawn uniformly from the first ranges.
pub fn random_genome(genes: &[Gene], rng: &mut Rng) -> Vec<f64> {
    genes.iter().map(|gene| within_init(gene, rng.random())).collect()
}

/// Genomes that cover each gene's first range evenly (a Latin hypercube).
pub fn even_genomes(genes: &[Gene], count: usize, rng: &mut Rng) -> Vec<Vec<f64>> {
    let mut genomes = vec![Vec::with_capacity(genes.len()); count];
    let mut slices: Vec<usize> = (0..count).collect();
    for gene in genes {
        slices.shuffle(rng);
        for (genome, &slice) in genomes.iter_mut().zip(&slices) {
            genome.push(within_init(gene, (slice as f64 + rng.random::<f64>()) / count as f64));
        }
    }
    genomes
}

/// The start values, with the middle of the first range for genes that have none; or else any allowed genome.
pub fn home(space: &Space, rng: &mut Rng) -> Result<Vec<f64>> {
    let genes = space.genes();
    let mut genome: Vec<f64> = genes.iter().map(|gene| gene.start.unwrap_or(within_init(gene, 0.5))).collect();
    let tries = SEARCHED_GENES / genes.len().max(10);
    for attempt in 0..tries {
        if space.allows(&genome) {
            return Ok(genome);
        }
        // The first ranges may be forbidden as a whole.
        let anywhere = attempt >= tries / 2;
        genome = if anywhere { genes.iter().map(|_| rng.random()).collect() } else { random_genome(genes, rng) };
    }
    let rule = space.forbidding(&space.decode(&genome)).unwrap_or_default();
    bail!("search.forbid leaves no genome to play: all of {tries} random ones were forbidden, the last by `{rule}`")
}

/// The first draw that is allowed. Failing that, `refuge` with as many of a draw's genes as are allowed.
pub fn allowed(space: &Space, refuge: &[f64], mut draw: impl FnMut() -> Vec<f64>) -> Vec<f64> {
    let found = (0..BREEDING_TRIES).map(|_| draw()).find(|genome| space.allows(genome));
    found.unwrap_or_else(|| approach(space, refuge, &draw()))
}

/// The wanted genome if it is allowed. Otherwise one on the way to it from `refuge`, which must be allowed.
pub fn approach(space: &Space, refuge: &[f64], wanted: &[f64]) -> Vec<f64> {
    if space.allows(wanted) {
        return wanted.to_vec();
    }
    // The numbers go together as far as they may. Then those that no rule holds back go all the way, as do choices.
    let mut genome = refuge.to_vec();
    for halving in 1..=HALVINGS {
        let step = |gene: usize| match space.genes()[gene].grain {
            Grain::Choices(_) => genome[gene],
            _ => (genome[gene] + (wanted[gene] - refuge[gene]) / f64::from(1 << halving)).clamp(0.0, 1.0),
        };
        let further: Vec<f64> = (0..genome.len()).map(step).collect();
        if space.allows(&further) {
            genome = further;
        }
    }
    let refuge = genome.clone();
    // Runs of genes keep the number of checks bounded.
    let run = genome.len().div_ceil(BREEDING_TRIES);
    for first in (0..genome.len()).step_by(run) {
        let genes = first..genome.len().min(first + run);
        genome[genes.clone()].copy_from_slice(&wanted[genes.clone()]);
        if !space.allows(&genome) {
            genome[genes.clone()].copy_from_slice(&refuge[genes]);
        }
    }
    genome
}
