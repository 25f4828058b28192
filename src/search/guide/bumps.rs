//! Detail that is too fine for the model's hill: what each gene's position says about the scores left unexplained.

use super::archive::{Archive, INACTIVE};
use super::lanes::{Lanes, combine};

/// Bins on each side of the summit.
const SIDE: usize = 32;
const BINS: usize = 2 * SIDE + 1;
/// How far they extend, in standard deviations of the mutation.
const SPAN: f64 = 2.0;
/// The half-width of the triangle that smooths them, in bins.
const WINDOW: usize = 5;
/// About how many independent values a smoothed curve has.
const FREEDOM: f64 = 9.0;
/// The excess over pure noise, in standard errors, that is put down to chance. For one gene alone it is doubled.
const BUMP_DOUBT: f64 = 2.0;

/// The hill along one gene, through the summit.
pub struct Slice {
    pub gene: usize,
    pub deviation: f64,
    pub curvature: f64,
}

/// Weighted sums over the games near one position.
#[derive(Clone, Copy, Default)]
struct Bin {
    residual: f64,
    weight: f64,
    /// The variance that noise alone gives to `residual`.
    noise: f64,
}

/// Moves each gene of the summit to its highest bump, if the games show that there are bumps.
pub fn climb(summit: &mut [f64], slices: &[Slice], archive: &Archive, weights: &[Lanes], residuals: &[Lanes]) {
    let weighted = combine(residuals, weights, |residual, weight| residual * weight);
    let curve = |slice: &Slice| curve(slice, summit[slice.gene], archive, weights, &weighted);
    let curves: Vec<[Bin; BINS]> = slices.iter().map(curve).collect();
    let shared = bumpiness(&curves, BUMP_DOUBT);
    for (slice, curve) in slices.iter().zip(&curves) {
        let variance = shared.max(bumpiness(&[*curve], 2.0 * BUMP_DOUBT));
        let shift = |bin: usize| (bin as f64 - SIDE as f64) * SPAN * slice.deviation / SIDE as f64;
        let height = |bin: usize| {
            let Bin { residual, weight, noise } = curve[bin];
            let believed = variance * weight * residual / (variance * weight * weight + noise).max(f64::MIN_POSITIVE);
            believed - slice.curvature * shift(bin) * shift(bin) / 2.0
        };
        if variance > 0.0 {
            let inside = (0..BINS).filter(|&bin| (0.0..=1.0).contains(&(summit[slice.gene] + shift(bin))));
            summit[slice.gene] +=
                shift(inside.fold(SIDE, |best, bin| if height(bin) > height(best) { bin } else { best }));
        }
    }
}

/// The variance of the curves beyond what noise explains; negative if there is none.
fn bumpiness(curves: &[[Bin; BINS]], doubt: f64) -> f64 {
    let chance = 1.0 + doubt * (2.0 / (FREEDOM * curves.len() as f64)).sqrt();
    let bins = || curves.as_flattened().iter().filter(|bin| bin.weight > 0.0);
    let excess: f64 = bins().map(|bin| (bin.residual * bin.residual - chance * bin.noise) / bin.weight).sum();
    excess / bins().map(|bin| bin.weight).sum::<f64>().max(1e-30)
}

fn curve(slice: &Slice, middle: f64, archive: &Archive, weights: &[Lanes], weighted: &[Lanes]) -> [Bin; BINS] {
    // The outermost two gather the games that lie beyond the span.
    let mut sums = [[0.0f32; 3]; BINS + 2];
    let (scale, middle) = ((SIDE as f64 / (SPAN * slice.deviation)) as f32, middle as f32);
    let games = weighted.as_flattened().iter().zip(weights.as_flattened());
    for (&at, (&residual, &weight)) in archive.column(slice.gene).as_flattened().iter().zip(games) {
        let bin = if at == INACTIVE { 0.0 } else { (at - middle) * scale + (SIDE as f32 + 1.5) };
        let sum = &mut sums[(bin as usize).min(BINS + 1)];
        *sum = [sum[0] + residual, sum[1] + weight, sum[2] + residual * residual];
    }
    std::array::from_fn(|centre| {
        let mut bin = Bin::default();
        for other in centre.saturating_sub(WINDOW - 1)..BINS.min(centre + WINDOW) {
            let share = (WINDOW - other.abs_diff(centre)) as f64;
            let [residual, weight, square] = sums[other + 1].map(f64::from);
            bin.residual += share * residual;
            bin.weight += share * weight;
            bin.noise += share * share * square;
        }
        bin
    })
}
