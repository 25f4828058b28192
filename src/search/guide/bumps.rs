//! Detail that is too fine for the model's hill: what each gene's position says about the scores left unexplained.

use super::archive::Table;
use super::lanes::{Lanes, combine, dot, total};

/// Bins on each side of the genome.
const SIDE: usize = 32;
const BINS: usize = 2 * SIDE + 1;
/// How far they extend, in standard deviations of the mutation.
const SPAN: f64 = 2.0;
/// The half-width of the smoothing window, in bins.
const WINDOW: f64 = 5.0;
/// The excess over pure noise, in standard errors, below which no bumps are believed.
const BUMP_DOUBT: f64 = 2.0;
const BUMP_TRUST: f64 = 1.0;

/// Where a gene is thought to be best, and how the hill falls away from there.
pub struct Slice {
    pub gene: usize,
    pub at: f64,
    pub deviation: f64,
    pub curvature: f64,
}

/// Smoothed sums around one bin.
#[derive(Clone, Copy, Default)]
struct Bin {
    residual: f64,
    weight: f64,
    /// The variance that noise alone gives to `residual`.
    variance: f64,
}

/// Moves each gene to the highest bump nearby, if the games show that there are bumps.
pub fn climb(genome: &mut [f64], slices: &[Slice], tables: &[Table], weights: &[Lanes], residuals: &[Lanes]) {
    let weighted = combine(residuals, weights, |residual, weight| residual * weight);
    let curves: Vec<[Bin; BINS]> = slices.iter().map(|slice| curve(slice, tables, weights, &weighted)).collect();
    // For each gene: the squares that were seen, those expected of noise, and those of bumps of variance 1.
    let sums = |curve: &[Bin; BINS]| {
        let seen = curve.iter().filter(|bin| bin.weight > 0.0);
        seen.fold([0.0; 3], |[a, b, c], bin| {
            [a + bin.residual * bin.residual / bin.weight, b + bin.variance / bin.weight, c + bin.weight]
        })
    };
    let sums: Vec<[f64; 3]> = curves.iter().map(sums).collect();
    let pooled = sums.iter().fold([0.0; 3], |all, one| [0, 1, 2].map(|index| all[index] + one[index]));
    let freedom = BINS as f64 / WINDOW * 0.7;
    let height = |[seen, noise, unit]: [f64; 3], genes: usize, doubt: f64| {
        (seen - noise * (1.0 + doubt * (2.0 / (freedom * genes as f64)).sqrt())) / unit.max(1e-30)
    };
    let _ = (dot, total);
    for ((slice, curve), &own) in slices.iter().zip(&curves).zip(&sums) {
        let height = BUMP_TRUST * height(pooled, slices.len(), BUMP_DOUBT).max(height(own, 1, 2.0 * BUMP_DOUBT));
        let shift = |bin: usize| (bin as f64 - SIDE as f64) * SPAN * slice.deviation / SIDE as f64;
        let value = |index: usize| {
            let bin = &curve[index];
            let believed =
                height * bin.weight * bin.residual / (height * bin.weight * bin.weight + bin.variance + 1e-30);
            believed - slice.curvature * shift(index) * shift(index) / 2.0
        };
        if height > 0.0 {
            let inside = (0..BINS).filter(|&bin| (0.0..=1.0).contains(&(slice.at + shift(bin))));
            let best = inside.fold(SIDE, |best, bin| if value(bin) > value(best) { bin } else { best });
            genome[slice.gene] = slice.at + shift(best);
        }
    }
}

fn curve(slice: &Slice, tables: &[Table], weights: &[Lanes], weighted: &[Lanes]) -> [Bin; BINS] {
    let mut sums = [[0.0f32; 4]; BINS + 2];
    let (per_bin, at) = ((SIDE as f64 / (SPAN * slice.deviation)) as f32, slice.at as f32);
    for ((table, weights), weighted) in tables.iter().zip(weights).zip(weighted) {
        for ((&position, &weight), &residual) in table.genes[slice.gene].iter().zip(weights).zip(weighted) {
            let bin = if position < 0.0 { 0.0 } else { (position - at) * per_bin + (SIDE as f32 + 1.5) };
            let sum = &mut sums[(bin as usize).min(BINS + 1)];
            *sum = [sum[0] + residual, sum[1] + weight, sum[2] + residual * residual, sum[3]];
        }
    }
    std::array::from_fn(|centre| {
        let mut bin = Bin::default();
        for other in centre.saturating_sub(WINDOW as usize)..BINS.min(centre + WINDOW as usize + 1) {
            let share = 1.0 - other.abs_diff(centre) as f64 / WINDOW;
            let [residual, weight, square, _] = sums[other + 1].map(f64::from);
            bin.residual += share * residual;
            bin.weight += share * weight;
            bin.variance += share * share * square;
        }
        bin
    })
}
