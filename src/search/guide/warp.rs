//! A rising curve through which scores pass before the model sees them, so that their scale and skew do not matter.

use super::archive::Table;
use super::lanes::{Column, DEAL, Lanes, add_scaled, map, total};
use super::regression::{Design, Prior};

/// The curve bends at the scores that have these shares of the games below them. Each comes with the matching
/// quantile of a normal distribution.
const KNOTS: [(f64, f64); 10] = [
    (0.0, -3.0),
    (0.018, -2.1),
    (0.067, -1.5),
    (0.184, -0.9),
    (0.382, -0.3),
    (0.618, 0.3),
    (0.816, 0.9),
    (0.933, 1.5),
    (0.982, 2.1),
    (1.0, 3.0),
];
/// A skew within this factor is left as it is, since the goal is the mean of the raw scores.
const SLACK: f64 = 3.5;
/// Limits on how far bending changes a piece's rise.
const LEAST_BEND: f64 = 0.25;
const MOST_BEND: f64 = 2.2;
/// Tables' levels are drawn together until they differ by no more than this many times the range within a table.
const LEVEL_SPAN: f64 = 10.0;
/// How far below the worst of its table a failure lies, in standard deviations within tables.
const FAILURE_MARGIN: f64 = 0.5;

type Scores = [Option<f64>; DEAL];

/// Straight pieces, each with its own rise.
pub struct Warp<'a> {
    tables: &'a [Table],
    weights: &'a [Lanes],
    scores: Vec<Scores>,
    knots: Vec<f64>,
    rises: Vec<f64>,
    /// For each genome, how many pieces lie below its score, with a fraction for the one that holds it.
    places: Column,
}

impl<'a> Warp<'a> {
    pub fn new(tables: &'a [Table], weights: &'a [Lanes]) -> Self {
        let scores = with_near_levels(tables, weights);
        let games = scores.as_flattened().iter().zip(weights.as_flattened());
        let mut sorted: Vec<(f64, f64)> = games.filter_map(|(&score, &weight)| Some((score?, weight.into()))).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut below = 0.0;
        for (_, weight) in &mut sorted {
            below += *weight;
            *weight = below;
        }
        let quantile =
            |share: f64| sorted.get(sorted.partition_point(|game| game.1 < share * below)).map(|game| game.0);
        let marks = KNOTS.map(|(share, height)| (quantile(share).unwrap_or(0.0), height));
        let merge = |tied: &[(f64, f64)]| (tied[0].0, tied.iter().map(|mark| mark.1).sum::<f64>() / tied.len() as f64);
        let (knots, heights): (Vec<f64>, Vec<f64>) = marks.chunk_by(|a, b| a.0 == b.0).map(merge).unzip();
        let place = |score: f64| {
            let piece = knots[1..].iter().filter(|&&knot| knot <= score).count();
            let within = knots.get(piece + 1).map_or(0.0, |next| (score - knots[piece]) / (next - knots[piece]));
            (piece as f64 + within) as f32
        };
        let places = scores.iter().map(|scores| scores.map(|score| score.map_or(0.0, place))).collect();
        let rises = first_rises(&knots, &heights);
        Self { tables, weights, scores, knots, rises, places }
    }

    /// What one piece adds to each genome's warped score.
    fn piece(&self, index: usize) -> Column {
        let rise = self.rises[index] as f32;
        map(&self.places, |place| (place - index as f32).clamp(0.0, 1.0) * rise)
    }

    /// Each genome's warped score, with failures a little below the worst of their tables.
    pub fn warped(&self, design: &Design) -> Column {
        let mut warped = vec![[0.0; DEAL]; self.tables.len()];
        (0..self.rises.len()).for_each(|index| add_scaled(&mut warped, 1.0, &self.piece(index)));
        if self.tables.iter().any(|table| table.scores.contains(&None)) {
            self.sink_failures(&mut warped, 0.0);
            let deviation = design.variance(&design.centre(warped.clone())).sqrt();
            self.sink_failures(&mut warped, if deviation > 1e-5 { FAILURE_MARGIN * deviation } else { 1.0 });
        }
        warped
    }

    fn sink_failures(&self, warped: &mut [Lanes], margin: f64) {
        for (lanes, table) in warped.iter_mut().zip(self.tables) {
            let finished = lanes.iter().zip(&table.scores).filter(|(_, score)| score.is_some());
            let worst = finished.map(|(&value, _)| value).reduce(f32::min).unwrap_or(0.0);
            let failed = lanes.iter_mut().zip(&table.scores).filter(|(_, score)| score.is_none());
            failed.for_each(|(value, _)| *value = worst - margin as f32);
        }
    }

    /// Bends the curve so that warped scores follow the model's predictions more closely, as far as the evidence
    /// goes: one step of alternating conditional expectations.
    pub fn bend(&mut self, warped: Column, predicted: Column) {
        let mut design = Design::new(self.weights);
        let group = design.group(Prior { doubt: 1.0, least: 0.05, tied: 0.0 });
        let whole = design.add(group, warped, &[]);
        let group = design.group(Prior { doubt: 1.0, least: 0.05, tied: 0.0 });
        for index in 0..self.rises.len() {
            design.add(group, self.piece(index), &[whole]);
        }
        let coefficients = design.coefficients(&design.fit(predicted));
        let slopes: Vec<f64> = coefficients[1..].iter().map(|piece| (piece + coefficients[whole]).max(0.0)).collect();
        let usual = slopes.iter().sum::<f64>() / slopes.len() as f64;
        if usual > 0.0 {
            let bends = slopes.iter().map(|slope| (slope / usual).clamp(LEAST_BEND, MOST_BEND));
            self.rises.iter_mut().zip(bends).for_each(|(rise, bend)| *rise *= bend);
        }
    }

    /// What the curve hides of each score: how much farther it lies from the expected score than its residual says,
    /// at the curve's usual slope. A jackpot, which the curve flattens, shows here in full.
    pub fn hidden(&self, warped: &[Lanes], residuals: &[Lanes]) -> Column {
        let widths = gaps(&self.knots);
        let scale = usual_scale(&widths, &self.rises);
        let middle = widths.len() / 2;
        // The score that a warped value stands for. It never crosses a flat piece, such as the gap before the jackpots.
        let unwarp = |value: f64| {
            let (mut score, mut height) = (self.knots[middle], 0.0);
            for (piece, (width, rise)) in widths.iter().zip(&self.rises).enumerate() {
                score += width.min(SLACK * scale * rise)
                    * (((value - height) / rise).clamp(0.0, 1.0) - f64::from(piece < middle));
                height += rise;
            }
            score
        };
        let hidden = |score: Option<f64>, warped: f32, residual: f32| {
            Some(((score? - unwarp(f64::from(warped - residual))) / scale).clamp(-1e4, 1e4) as f32 - residual)
        };
        let table = |((scores, warped), residuals): ((&Scores, &Lanes), &Lanes)| {
            std::array::from_fn(|lane| hidden(scores[lane], warped[lane], residuals[lane]).unwrap_or(0.0))
        };
        self.scores.iter().zip(warped).zip(residuals).map(table).collect()
    }
}

fn gaps(values: &[f64]) -> Vec<f64> {
    values.array_windows().map(|[low, high]| high - low).collect()
}

/// The median piece's score for each unit of rise.
fn usual_scale(widths: &[f64], rises: &[f64]) -> f64 {
    let mut scales: Vec<f64> = widths.iter().zip(rises).map(|(width, rise)| width / rise).collect();
    scales.sort_by(f64::total_cmp);
    scales.get(scales.len() / 2).map_or(1.0, |scale| scale.clamp(f64::MIN_POSITIVE, f64::MAX))
}

/// The rises of a straight line, as far as they are within a factor of those that make the scores normal.
fn first_rises(knots: &[f64], heights: &[f64]) -> Vec<f64> {
    let (widths, normal) = (gaps(knots), gaps(heights));
    let scale = usual_scale(&widths, &normal);
    let rise = |(width, normal): (&f64, &f64)| (width / scale).max(normal / SLACK).min(normal * SLACK);
    widths.iter().zip(&normal).map(rise).collect()
}

/// The scores, scaled down so that no sum overflows. Where deals move them far more than genomes do, the tables'
/// levels are drawn together, or the differences that matter would be lost in rounding.
fn with_near_levels(tables: &[Table], weights: &[Lanes]) -> Vec<Scores> {
    let scaled = |table: &Table| std::array::from_fn(|lane| Some((*table.scores.get(lane)?)? / 8.0));
    let mut scores: Vec<Scores> = tables.iter().map(scaled).collect();
    let range = |scores: &Scores| {
        let finished = || scores.iter().flatten().copied();
        finished().reduce(f64::min).zip(finished().reduce(f64::max)).map(|(low, high)| ((low + high) / 2.0, high - low))
    };
    let ranges: Vec<Option<(f64, f64)>> = scores.iter().map(range).collect();
    let Some(&(last, _)) = ranges.iter().flatten().last() else { return scores };
    let all: f64 = weights.iter().map(total).sum();
    let (mut between, mut within) = (0.0, 0.0);
    for (range, weights) in ranges.iter().zip(weights) {
        let (level, width) = range.unwrap_or((last, 0.0));
        between += total(weights) / all * (level - last).abs();
        within += total(weights) / all * width;
    }
    if between / LEVEL_SPAN > within {
        for (scores, range) in scores.iter_mut().zip(ranges) {
            let level = range.map_or(last, |(level, _)| level);
            let nearer = (level - last) * (within / between * LEVEL_SPAN);
            scores.iter_mut().flatten().for_each(|score| *score = *score - level + nearer);
        }
    }
    scores
}
