//! A rising curve through which scores pass before the model sees them, so that their scale and skew do not matter.

use super::archive::Table;
use super::lanes::{Column, DEAL, Lanes, add_scaled, dot, map};
use super::regression::Design;

/// The curve bends at the scores that have these shares of the games below them, and first maps them to the
/// matching quantiles of a normal distribution.
const KNOTS: [(f64, f32); 10] = [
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
/// How far below the worst of its table a failure lies, in standard deviations within tables.
const FAILURE_MARGIN: f64 = 0.5;

/// Straight pieces, each with its own rise.
pub struct Warp {
    knots: Vec<f64>,
    rises: Vec<f64>,
    /// For each game, how many pieces lie below its score, with a fraction for the one that holds it.
    places: Column,
}

impl Warp {
    pub fn new(tables: &[Table], weights: &[Lanes]) -> Self {
        let games = tables.iter().zip(weights).flat_map(|(table, weights)| table.scores.iter().zip(weights));
        // Halved, so that the gap between any two is finite.
        let mut sorted: Vec<(f64, f32)> =
            games.filter_map(|(score, &weight)| Some(((*score)? / 2.0, weight))).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut below = 0.0;
        let cumulative: Vec<f64> = sorted
            .iter()
            .map(|game| {
                below += f64::from(game.1);
                below
            })
            .collect();
        let quantile = |share: f64| {
            let index = cumulative.partition_point(|&sum| sum < share * below);
            sorted.get(index).or(sorted.last()).map_or(0.0, |game| game.0)
        };
        let marks = KNOTS.map(|(share, height)| (quantile(share), f64::from(height)));
        let merge = |tied: &[(f64, f64)]| (tied[0].0, tied.iter().map(|mark| mark.1).sum::<f64>() / tied.len() as f64);
        let (knots, heights): (Vec<f64>, Vec<f64>) = marks.chunk_by(|a, b| a.0 == b.0).map(merge).unzip();
        let place = |score: f64| {
            let piece = knots.iter().filter(|&&knot| knot <= score).count().max(1) - 1;
            let within = knots.get(piece + 1).map_or(0.0, |next| (score - knots[piece]) / (next - knots[piece]));
            (piece as f64 + within) as f32
        };
        let places = tables.iter().map(|table| {
            std::array::from_fn(|lane| {
                table.scores.get(lane).copied().flatten().map_or(0.0, |score| place(score / 2.0))
            })
        });
        Self { places: places.collect(), rises: heights.windows(2).map(|pair| pair[1] - pair[0]).collect(), knots }
    }

    fn piece(&self, index: usize) -> Column {
        map(&self.places, |place| (place - index as f32).clamp(0.0, 1.0))
    }

    /// Each game's warped score, with failures a little below the worst of their tables.
    pub fn scores(&self, tables: &[Table], design: &Design) -> Column {
        let mut warped = design.zeros();
        for (index, &rise) in self.rises.iter().enumerate() {
            add_scaled(&mut warped, rise, &self.piece(index));
        }
        let mut sink = |margin: f32| {
            for (lanes, table) in warped.iter_mut().zip(tables).filter(|(_, table)| table.scores.contains(&None)) {
                let finished = lanes.iter().zip(&table.scores).filter(|(_, score)| score.is_some());
                let worst = finished.map(|(&value, _)| value).reduce(f32::min).unwrap_or(0.0);
                for lane in (0..DEAL).filter(|&lane| table.scores.get(lane) == Some(&None)) {
                    lanes[lane] = worst - margin;
                }
            }
            warped.clone()
        };
        let centred = design.centre(sink(0.0));
        let spread = (dot(&centred, &centred) / design.weight).sqrt();
        sink(if spread > 1e-5 { (FAILURE_MARGIN * spread) as f32 } else { 1.0 })
    }

    /// What the curve hides of each game: its score's distance from the expected one, at the curve's slope there.
    pub fn unbent(&self, tables: &[Table], warped: &[Lanes], residuals: &[Lanes]) -> Column {
        let mut heights = vec![0.0];
        self.rises.iter().for_each(|rise| heights.push(heights[heights.len() - 1] + rise));
        let mut out = residuals.to_vec();
        if self.rises.is_empty() {
            return out;
        }
        for ((table, warped), out) in tables.iter().zip(warped).zip(&mut out) {
            for ((score, &warped), out) in table.scores.iter().zip(warped).zip(out) {
                let Some(score) = score else { continue };
                let expected = f64::from(warped - *out);
                let piece = heights[1..self.rises.len()].iter().filter(|&&height| height <= expected).count();
                let along = (score / 2.0 - self.knots[piece]) / (self.knots[piece + 1] - self.knots[piece]);
                *out = (heights[piece] + along * self.rises[piece] - expected).clamp(-1e4, 1e4) as f32;
            }
        }
        out
    }
    /// Bends the curve so that warped scores follow the model's predictions more closely, as far as the evidence
    /// goes: one step of alternating conditional expectations (Breiman and Friedman, 1985).
    pub fn bend(&mut self, weights: &[Lanes], scores: Column, predicted: Column) {
        let mut design = Design::new(weights);
        let whole = design.add(0, scores, &[]);
        for (index, &rise) in self.rises.iter().enumerate() {
            design.add(1, map(&self.piece(index), |share| share * rise as f32), &[whole]);
        }
        let mut fit = design.start(predicted);
        design.refine(&mut fit);
        let coefficients = design.coefficients(&fit, |_| 1.0);
        let slopes: Vec<f64> = coefficients[1..].iter().map(|piece| piece + coefficients[whole]).collect();
        let usual = slopes.iter().map(|slope| slope.max(0.0)).sum::<f64>() / slopes.len() as f64;
        if usual > 0.0 {
            self.rises
                .iter_mut()
                .zip(slopes)
                .for_each(|(rise, slope)| *rise *= (slope / usual).clamp(LEAST_SLOPE, MOST_SLOPE));
        }
        let _ = &self.knots;
    }
}

const MOST_SLOPE: f64 = 2.2;
const LEAST_SLOPE: f64 = 0.25;
