//! Should I run longer?

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::report::chart::{Axis, Chart, plain};
use crate::run::Saved;
use crate::run::history::{Epoch, Levels};
use crate::space::Grain;
use crate::text::rough;

/// A late gain below this share of the whole run's is not worth more games.
const LEVEL: f64 = 0.05;

/// An epoch's middle in games, its mean score (higher being better), and the games behind that.
type Point = [f64; 3];

#[derive(Serialize)]
pub struct Progress {
    headline: &'static str,
    detail: String,
    score: Chart,
    scatter: Chart,
    /// Absent if every parameter is a choice.
    spread: Option<Chart>,
    heat: Chart,
}

impl Progress {
    /// `None` before the first generation.
    pub fn of(saved: &Saved, grains: &[Grain]) -> Option<Self> {
        let (epochs, goal) = (&saved.state.history.epochs, saved.state.goal);
        let games = Axis::between([0.0, epochs.last()?.games as f64]);
        let starts = [0].into_iter().chain(epochs.iter().map(|epoch| epoch.games));
        let spans: Vec<([f64; 2], &Epoch)> =
            starts.zip(epochs).map(|(start, epoch)| ([start as f64, epoch.games as f64], epoch)).collect();
        let series = |figure: &dyn Fn(&Epoch) -> Option<f64>| -> Vec<[f64; 2]> {
            spans.iter().filter_map(|([start, end], epoch)| Some([start.midpoint(*end), figure(epoch)?])).collect()
        };
        let small = |points: Vec<[f64; 2]>, unit: Option<char>| {
            let values = || points.iter().map(|point| point[1]);
            let y = Axis::if_vast(values()).unwrap_or_else(|| Axis::up_to(values()));
            let mut chart = Chart::new(games.clone(), unit.into_iter().fold(y, Axis::in_unit));
            chart.line("line quiet", points);
            chart
        };

        let scored = || spans.iter().filter(|(_, epoch)| epoch.scores.count > 0);
        let means: Vec<Point> =
            scored().map(|([start, end], it)| [start.midpoint(*end), it.scores.mean, it.scores.count as f64]).collect();
        let summary = saved.summary();
        let guides = summary.iter().flat_map(|it| [("guide baseline", it.baseline), ("guide tuned", Some(it.score))]);
        let guides: Vec<(&str, f64)> = guides.filter_map(|(class, estimate)| Some((class, estimate?.mean?))).collect();
        let shown = || means.iter().map(|&[games, mean, _]| [games, goal.orient(mean)]);
        let heights = || shown().map(|point| point[1]).chain(guides.iter().map(|guide| guide.1));
        let mut score = Chart::new(games.clone(), Axis::if_vast(heights()).unwrap_or_else(|| Axis::around(heights())));
        guides.iter().for_each(|&(class, mean)| score.horizontal(class, mean));
        score.line("line population", shown());
        for (span, epoch) in scored() {
            score.column("zone", *span);
            let (mean, sd) = (rough(goal.orient(epoch.scores.mean)), rough(epoch.scores.variance.sqrt()));
            score.tip(format!("Games {} to {}: mean {mean}, standard deviation {sd}", span[0] + 1.0, span[1]));
        }

        let (headline, detail) = advice(&means, !saved.state.champions.is_empty());
        let spreads = series(&|epoch| spread(epoch, grains));
        Some(Self {
            headline,
            detail,
            score,
            scatter: small(series(&|epoch| (epoch.scores.count > 1).then(|| epoch.scores.variance.sqrt())), None),
            spread: (!spreads.is_empty()).then(|| small(spreads, Some('%'))),
            heat: small(series(&|epoch| Some(epoch.heat)), None),
        })
    }
}

/// The mean percentage of a number's range that the population spans.
fn spread(epoch: &Epoch, grains: &[Grain]) -> Option<f64> {
    let numbers =
        epoch.low.iter().zip(epoch.high.iter()).zip(grains).filter(|gene| !matches!(gene.1, Grain::Choices(_)));
    let widths: Vec<f64> = numbers.map(|((&low, &high), _)| Levels::position(high.saturating_sub(low))).collect();
    (!widths.is_empty()).then(|| 100.0 * widths.iter().sum::<f64>() / widths.len() as f64)
}

/// A headline, and the reason for it.
fn advice(means: &[Point], has_champions: bool) -> (&'static str, String) {
    let half = means.last().map_or(0.0, |last| last[0] / 2.0);
    let late = &means[means.partition_point(|point| point[0] < half)..];
    let Some([gain, low, high]) = trend(late) else {
        return ("Too early to tell.", "There are too few generations with scores to show a trend.".to_owned());
    };
    let late_mean = late.iter().map(|point| point[1]).sum::<f64>() / late.len() as f64;
    let whole_gain = late_mean - means[0][1];
    let [shown, shown_low, shown_high] = [gain, low, high].map(|figure| plain(figure, 3));
    let found =
        format!("Over the second half, the population's mean score gained {shown} (95%: {shown_low} to {shown_high}).");
    // Beside a hopeless start, every later gain looks small.
    let is_level = high <= LEVEL * whole_gain.max(0.0) && (low <= 0.0 || gain <= LEVEL * late_mean.abs());
    let (headline, meaning) = if low > 0.0 && !is_level {
        ("Probably: the score was still improving.", "Some of that may come from cooling, whatever the budget.")
    } else if has_champions {
        ("Perhaps: the opponents improved too.", "Against its own champions, a better bot need not score more.")
    } else if is_level {
        ("Probably not: the score has levelled off.", "Wider ranges or a better bot are likelier to help.")
    } else {
        ("Perhaps: a slow gain would be lost in the noise.", "More games would also place each value more exactly.")
    };
    (headline, format!("{found} {meaning}"))
}

/// How much the best straight line rises from the first point to the last, with its 95% interval.
fn trend(points: &[Point]) -> Option<[f64; 3]> {
    let freedom = points.len() as f64 - 2.0;
    let student = StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| points.len() >= 4)?;
    let weighed =
        |term: &dyn Fn(f64, f64) -> f64| points.iter().map(|&[x, y, weight]| weight * term(x, y)).sum::<f64>();
    let [centre_x, centre_y] = [weighed(&|x, _| x), weighed(&|_, y| y)].map(|sum| sum / weighed(&|_, _| 1.0));
    let sum = |term: &dyn Fn(f64, f64) -> f64| weighed(&|x, y| term(x - centre_x, y - centre_y));
    let (spread, span) = (sum(&|x, _| x * x), points[points.len() - 1][0] - points[0][0]);
    let slope = sum(&|x, y| x * y) / spread;
    let error = (sum(&|x, y| (y - slope * x) * (y - slope * x)) / freedom / spread).sqrt();
    let margin = student.inverse_cdf(0.975) * error;
    Some([slope, slope - margin, slope + margin].map(|slope| slope * span))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_advice_follows_the_second_half() {
        let first_word = |epochs: u32, noise: f64, score: fn(f64) -> f64| {
            let point = |at: u32| [f64::from(at), score(at.into()) + noise * (f64::from(at % 2) - 0.5), 1.0];
            advice(&(0..epochs).map(point).collect::<Vec<_>>(), false).0.split(':').next().unwrap()
        };
        assert_eq!(first_word(60, 1.0, |at| at), "Probably");
        assert_eq!(first_word(60, 1.0, |at| 10.0 * at.min(10.0)), "Probably not");
        assert_eq!(first_word(60, 0.0, |at| -1e6 / (1.0 + at * at * at)), "Probably");
        assert_eq!(first_word(60, 50.0, |at| 0.1 * at), "Perhaps");
        assert_eq!(first_word(5, 1.0, |at| at), "Too early to tell.");
    }

    #[test]
    fn a_short_last_generation_counts_for_little() {
        let level = (0..10).map(|at| [f64::from(at), 5.0, 1000.0]);
        let [gain, ..] = trend(&level.chain([[10.0, 6.0, 10.0]]).collect::<Vec<_>>()).unwrap();
        assert!(gain < 0.01, "{gain}");
    }
}
