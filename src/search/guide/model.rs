//! A small model of the score near the population: a hill over the numbers, and an effect for each choice.

use nalgebra::{DMatrix, DVector};

use super::archive::{INACTIVE, Table};
use super::lanes::{Column, Lanes, add_scaled, combine, dot, map};
use super::reach::Reach;
use super::regression::Design;
use super::warp::Warp;
use crate::search::population::bin_middle;

/// Terms of one kind share a prior.
enum Group {
    Bowl,
    Slope,
    Square,
    Cross,
    Skew,
    Lean,
    Choice,
    Twist,
}

const FLARE_DOUBT: f64 = 1.0;
const HUBER: f64 = 2.7;
const TWIST_MOST: f64 = 0.0;
const TWIST: f64 = 0.5;
const USE_TWIST: f64 = 0.8;
const ERROR_SPREAD: f64 = 0.4;
const BEND: f64 = 1.0;
const USE_SKEW: f64 = 0.8;
const USE_LEAN: f64 = 0.8;

/// The score over one [`Reach`]'s genes, measured in reaches from the model's origin.
pub struct Hill {
    pub slope: DVector<f64>,
    pub rough: DVector<f64>,
    /// Positive where the score falls away on both sides.
    pub curvature: DMatrix<f64>,
}

/// What a choice adds to the score.
#[derive(Clone, Copy)]
pub struct Effect {
    pub mean: f64,
    pub error: f64,
}

pub struct Model {
    /// The weighted mean of the games' genomes.
    pub origin: Vec<f64>,
    pub hills: Vec<Hill>,
    /// For each gene that is a choice, an effect for each of its values.
    pub effects: Vec<Vec<Effect>>,
    /// The standard deviation that is left in one game.
    pub noise: f64,
    /// The standard error of a slope.
    pub error: f64,
    /// The variance that terms beyond a parabola explain, as a multiple of what a slope's error does.
    pub roughness: f64,
    pub flare: f64,
    pub signal: f64,
    /// For each game, the model's value and what it leaves unexplained, both relative to the table.
    pub predicted: Column,
    pub residuals: Column,
}

impl Model {
    /// `None` if the games show no differences. `choices` holds each such gene with its count of values.
    pub fn fit(
        tables: &[Table],
        weights: &[Lanes],
        reaches: &[Reach],
        choices: &[(usize, usize)],
        centre: &[f64],
    ) -> Option<Self> {
        let mut design = Design::new(weights);
        if design.weight < 1e-6 {
            return None;
        }
        let mut warp = Warp::new(tables, weights);
        let scores = warp.scores(tables, &design);
        let target = design.centre(scores.clone());
        if dot(&target, &target) < 1e-11 * design.weight {
            return None;
        }
        let origin = mean_genome(tables, weights, centre);
        let mut offsets: Vec<Vec<Column>> = Vec::new();
        let mut radius = design.zeros();
        for reach in reaches {
            offsets.push(reach.offsets(tables, &origin));
            for offset in &offsets[offsets.len() - 1] {
                add_scaled(&mut radius, 1.0, &map(offset, |z| z * z));
            }
        }
        let bowl = design.add(Group::Bowl as usize, radius.clone(), &[]);
        let mut singles = Vec::new();
        let mut crosses = Vec::new();
        let mut twists = Vec::new();
        for offsets in &offsets {
            for z in offsets {
                let slope = design.add(Group::Slope as usize, z.clone(), &[]);
                let square = design.add(Group::Square as usize, map(z, |z| z * z), &[slope]);

                let skew = design.add(Group::Skew as usize, map(z, |z| z * z * z), &[slope, square]);
                let lean = design.add(Group::Lean as usize, combine(z, &radius, |z, r| z * r), &[slope, square]);
                singles.push([slope, square, skew, lean]);
            }
            let first = singles.len() - offsets.len();
            for (row, z) in offsets.iter().enumerate() {
                for (col, other) in offsets[..row].iter().enumerate() {
                    let product = combine(z, other, |a, b| a * b);
                    let cross = design.add(Group::Cross as usize, product.clone(), &[]);
                    crosses.push(cross);
                    if offsets.len() <= TWIST_MOST as usize {
                        for (i, j) in [(row, col), (col, row)] {
                            twists.push(design.add(
                                Group::Twist as usize,
                                combine(&product, &offsets[i], |a, b| a * b),
                                &[singles[first + j][0], cross],
                            ));
                        }
                    }
                }
            }
        }
        let mut options = Vec::new();
        for &(gene, count) in choices {
            let column: Column = tables.iter().map(|table| table.genes[gene]).collect();
            let mut terms = Vec::new();
            for option in 0..count {
                let at = bin_middle(option, count) as f32;
                let chosen = |other: f32| if other == INACTIVE { 1.0 / count as f32 } else { f32::from(other == at) };
                terms.push(design.add(Group::Choice as usize, map(&column, chosen), &[]));
            }
            options.push(terms);
        }

        let mut fit = design.start(target.clone());
        design.refine(&mut fit);
        let mut target = target;
        let mut scores = scores;
        let mut plain = Vec::new();
        for _ in 0..BEND as usize {
            let predicted = combine(&target, &fit.residuals, |score, residual| score - residual);
            warp.bend(weights, scores, predicted.clone());
            scores = warp.scores(tables, &design);
            target = design.centre(scores.clone());
            plain = target.clone();
            fit.residuals = combine(&target, &predicted, |score, predicted| score - predicted);
            let limit = (HUBER * (dot(&fit.residuals, &fit.residuals) / design.weight).sqrt()) as f32;
            fit.residuals = design.centre(map(&design.unweight(&fit.residuals), |r| r.clamp(-limit, limit)));
            target = combine(&predicted, &fit.residuals, |a, b| a + b);
            design.refine(&mut fit);
        }
        let full = combine(&combine(&plain, &target, |a, b| a - b), &fit.residuals, |a, b| a + b);
        let hidden =
            combine(&design.centre(warp.unbent(tables, &scores, &design.unweight(&full))), &fit.residuals, |a, b| {
                a - b
            });
        design.restore(&mut fit, &hidden, |g| g == 1 || g == 6);
        let coefficients = design.coefficients(&fit, |group| match group {
            4 => USE_SKEW,
            5 => USE_LEAN,
            7 => USE_TWIST,
            _ => 1.0,
        });
        let (mut singles, mut crosses) = (singles.into_iter(), crosses.into_iter());
        let here: Vec<DVector<f64>> = reaches.iter().map(|reach| reach.between(&origin, centre)).collect();
        let mut twists = twists.into_iter();
        let far: f64 = here.iter().map(|here| here.norm_squared()).sum();
        let hill = |here: &DVector<f64>| {
            let size = here.len();
            let mut hill = Hill {
                rough: DVector::zeros(size),
                slope: DVector::zeros(size),
                curvature: DMatrix::zeros(size, size),
            };
            for (row, terms) in singles.by_ref().take(size).enumerate() {
                hill.rough[row] = design.size(&fit, terms[2]);
                let [slope, square, skew, lean] = terms.map(|term| coefficients[term]);
                hill.slope[row] = slope + 3.0 * skew * here[row] * here[row] + lean * far;
                hill.curvature[(row, row)] = -2.0 * (square + coefficients[bowl]);
                for (column, term) in crosses.by_ref().take(row).enumerate() {
                    hill.curvature[(row, column)] = -coefficients[term];
                    hill.curvature[(column, row)] = -coefficients[term];
                    if size <= TWIST_MOST as usize {
                        for (i, j) in [(row, column), (column, row)] {
                            let c = coefficients[twists.next().unwrap()];
                            hill.slope[j] += c * here[i] * here[i];
                            hill.slope[i] += 2.0 * c * here[i] * here[j];
                        }
                    }
                }
            }
            hill
        };
        let centred = combine(&target, &fit.residuals, |score, residual| score - residual);
        let predicted = design.unweight(&centred);
        let mut flare = design.centre(map(&predicted, |p| p * p));
        let signal = dot(&centred, &centred).max(1e-30);
        let overlap = dot(&flare, &centred) / signal;
        add_scaled(&mut flare, -overlap, &centred);
        let norm = dot(&flare, &flare).max(1e-30);
        let raw = dot(&flare, &fit.residuals) / norm;
        let variance = design.unit_error(&fit).powi(2) * design.weight / norm;
        let flare = (raw - FLARE_DOUBT * variance.sqrt()).max(0.0);
        let effect = |&term: &usize| Effect { mean: coefficients[term], error: design.error(&fit, term) };
        let error = design.unit_error(&fit)
            * libm::pow(
                (dot(&radius, weights)
                    / weights.iter().map(super::lanes::total).sum::<f64>()
                    / here.iter().map(|h| h.len()).sum::<usize>().max(1) as f64)
                    .max(0.3),
                -ERROR_SPREAD,
            );
        let rough = TWIST * design.explained(&fit, 7)
            + design.explained(&fit, Group::Skew as usize)
            + design.explained(&fit, Group::Lean as usize);
        let numbers: usize = here.iter().map(|here| here.len()).sum();
        Some(Self {
            hills: here.iter().map(hill).collect(),
            effects: options.iter().map(|terms| terms.iter().map(effect).collect()).collect(),
            noise: (fit.noise / f64::from(weights.as_flattened().iter().copied().fold(1.0, f32::min).max(1.0))).sqrt(),
            error,
            roughness: rough / (design.unit_error(&fit).powi(2) * numbers.max(1) as f64),
            predicted: design.unweight(&combine(&target, &fit.residuals, |score, residual| score - residual)),
            residuals: design.unweight(&fit.residuals),
            origin,
            flare,
            signal: signal / design.weight,
        })
    }
}

/// The weighted mean of each gene over the games in which it applied.
fn mean_genome(tables: &[Table], weights: &[Lanes], fallback: &[f64]) -> Vec<f64> {
    let mut mean = fallback.to_vec();
    for (gene, mean) in mean.iter_mut().enumerate() {
        let column: Column = tables.iter().map(|table| table.genes[gene]).collect();
        let applied = dot(&map(&column, |at| f32::from(at != INACTIVE)), weights);
        let near = *mean as f32;
        if applied > 0.0 {
            let offset = dot(&map(&column, |at| if at == INACTIVE { 0.0 } else { at - near }), weights) / applied;
            *mean = f64::from((f64::from(near) + offset) as f32).clamp(0.0, 1.0);
        }
    }
    mean
}
