//! How the score changes as one gene leaves the answer, with the other genes' effects taken out.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::curve::Curve;
use super::fit::{Height, fit};
use super::sample::Sample;
use crate::space::Space;

/// The chance of a false claim.
pub const RISK: f64 = 0.05;
const MOST_TERMS: usize = 160;
const COMPARISONS_A_TERM: usize = 8;
const MOST_SEGMENTS: usize = 5;

pub struct Effect {
    pub points: Vec<Point>,
    /// The share of the gene's range, or of its choices, that the points cover.
    pub coverage: f64,
    /// The chance of so clear an effect from a gene that has none.
    pub chance: f64,
}

/// The intervals of an effect's points hold all at once.
pub struct Point {
    pub position: f64,
    pub change: f64,
    pub margin: f64,
}

/// The largest change within the range that was tried, with its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Importance {
    pub size: f64,
    pub low: f64,
    pub high: f64,
}

impl Effect {
    fn new(curve: &Curve, heights: &[Height]) -> Option<Self> {
        // The search chose the anchor for its scores, so every pair of knots counts as tested.
        let tests = (curve.knots.len() * (curve.knots.len() - 1) / 2) as f64;
        let mut effect = Self { points: Vec::new(), coverage: curve.coverage, chance: 1.0 };
        let mut knots = curve.knots.clone();
        let anchor = knots.remove(curve.anchor);
        for (position, height) in knots.into_iter().zip(heights) {
            let student = StudentsT::new(0.0, 1.0, height.freedom).ok()?;
            if height.error > 0.0 {
                effect.chance = effect.chance.min(2.0 * tests * student.sf(height.value.abs() / height.error));
            }
            let margin = student.inverse_cdf(1.0 - RISK / 2.0 / tests) * height.error;
            effect.points.push(Point { position, change: height.value, margin });
        }
        effect.points.insert(curve.anchor, Point { position: anchor, change: 0.0, margin: 0.0 });
        Some(effect)
    }

    pub fn importance(&self) -> Importance {
        let most = |side: f64| self.points.iter().map(|at| at.change.abs() + side * at.margin).fold(0.0, f64::max);
        Importance { size: most(0.0), low: most(-1.0), high: most(1.0) }
    }
}

/// The effect of each gene, where the sample can give one.
pub fn effects(sample: &Sample, space: &Space, answer: &[f64]) -> Vec<Option<Effect>> {
    let (genes, room) = (space.genes(), (sample.comparisons() / COMPARISONS_A_TERM).min(MOST_TERMS));
    let segments = (room / genes.len().max(1)).clamp(2, MOST_SEGMENTS);
    let curve = |index: usize| {
        let gene = &genes[index];
        Curve::new(sample, index, gene.grain, &space.params()[gene.param].kind, answer[index], segments)
    };
    let curves: Vec<Curve> = (0..genes.len()).filter_map(curve).collect();
    let mut effects: Vec<Option<Effect>> = genes.iter().map(|_| None).collect();
    if curves.len() * segments <= room {
        fit_together(sample, &curves.iter().collect::<Vec<_>>(), curves.len().min(room / 3), &mut effects);
        return effects;
    }

    // Too many for one fit: a few at a time, then again beside those that proved strongest.
    let few = (room / segments / 4).max(1);
    let mut rest: Vec<&Curve> = curves.iter().collect();
    rest.chunks(few).for_each(|some| fit_together(sample, some, 0, &mut effects));
    let chance = |curve: &Curve| effects[curve.gene].as_ref().map_or(1.0, |effect| effect.chance);
    let mut strong: Vec<&Curve> = curves.iter().filter(|curve| chance(curve) < RISK / genes.len() as f64).collect();
    strong.sort_by(|a, b| chance(a).total_cmp(&chance(b)));
    strong.truncate(2 * few);
    if !strong.is_empty() {
        rest.retain(|curve| strong.iter().all(|other| other.gene != curve.gene));
        rest.chunks(few).for_each(|some| fit_together(sample, &[some, &strong].concat(), 0, &mut effects));
        fit_together(sample, &strong, few, &mut effects);
    }
    effects
}

fn fit_together(sample: &Sample, curves: &[&Curve], pairs: usize, effects: &mut [Option<Effect>]) {
    let Some(heights) = fit(sample, curves, pairs) else { return };
    let mut heights = &heights[..];
    for curve in curves {
        effects[curve.gene] = heights.split_off(..curve.terms.len()).and_then(|own| Effect::new(curve, own));
    }
}
