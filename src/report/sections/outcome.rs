//! Did it help?

use serde::Serialize;

use crate::report::chart::{Axis, Chart, extent, plain, round_step};
use crate::run::{Saved, Stage, Summary, Validation, Verdict};
use crate::stats::{Elo, Estimate};

/// With no more distinct scores than this, each has its own bar.
const FEW_SCORES: usize = 12;
const MOST_BINS: f64 = 40.0;
/// The share of the games at each end that is gathered in the outer bins.
const TAIL: f64 = 0.005;

#[derive(Serialize)]
pub struct Outcome {
    /// `good`, `bad` or `plain`.
    mood: &'static str,
    headline: &'static str,
    detail: String,
    figures: Vec<Figure>,
    histogram: Option<Chart>,
}

#[derive(Serialize)]
struct Figure {
    title: &'static str,
    value: String,
    interval: String,
    note: String,
}

impl Figure {
    /// In the words of the terminal.
    fn new(title: &'static str, estimate: &Estimate, elo: Option<Elo>) -> Self {
        let text = estimate.to_string();
        let (value, interval) = text.trim_end_matches(')').split_once(" (").unwrap_or((&text, ""));
        let note = elo.map(|elo| elo.to_string()).unwrap_or_default();
        Self { title, value: value.to_owned(), interval: interval.to_owned(), note }
    }
}

impl Outcome {
    pub fn of(saved: &Saved) -> Self {
        let (Stage::Finished(validation), Some(summary)) = (&saved.state.stage, saved.summary()) else {
            let (mood, headline) = match saved.state.stage {
                Stage::Broken => ("bad", "The run stopped because nearly every game failed."),
                Stage::Validating => ("plain", "Not known yet: the search is over, but validation is not."),
                _ => ("plain", "Not known yet: the search is still going, or was stopped."),
            };
            let detail = "The verdict comes at the end, from seeds that the search never used.".to_owned();
            return Self { mood, headline, detail, figures: Vec::new(), histogram: None };
        };
        let (mood, headline) = match summary.verdict {
            _ if summary.score.games == 0 && summary.score.failures > 0 => {
                ("bad", "The tuned genome failed every game.")
            }
            _ if summary.score.games == 0 => ("plain", "Not known: no time was left for validation."),
            Verdict::Better => ("good", summary.verdict.sentence()),
            Verdict::Worse | Verdict::FailsMore => ("bad", summary.verdict.sentence()),
            Verdict::NoGainShown | Verdict::Unchanged | Verdict::NoBaseline => ("plain", summary.verdict.sentence()),
        };
        let mut detail = format!("Measured on {} seeds that the search never used.", validation.seeds.len());
        if let Some(gain) = summary.gain {
            let pairs = || validation.answer.iter().zip(&validation.baseline);
            let leads =
                || pairs().filter_map(|(&answer, &baseline)| Some(saved.state.goal.orient(answer? - baseline?)));
            let share = |side: f64| 100.0 * leads().filter(|lead| side * lead > 0.0).count() as f64 / gain.games as f64;
            detail += &format!(" Seed for seed, it did better on {:.0}% and worse on {:.0}%.", share(1.0), share(-1.0));
        }
        Self { mood, headline, detail, figures: figures(&summary), histogram: histogram(validation, &summary) }
    }
}

fn figures(summary: &Summary) -> Vec<Figure> {
    let mut figures = vec![Figure::new("Tuned", &summary.score, summary.elo)];
    figures.extend(summary.baseline.map(|baseline| Figure::new("Baseline", &baseline, summary.baseline_elo)));
    if let Some(gain) = summary.gain {
        let mut figure = Figure::new("Gain", &gain, None);
        if gain.mean.is_some_and(|mean| mean > 0.0) {
            figure.value.insert(0, '+');
        }
        let share = gain.mean.zip(summary.baseline.and_then(|baseline| baseline.mean)).map(|(gain, base)| gain / base);
        // A share means nothing unless the baseline is clearly above zero.
        let is_positive = summary.baseline.and_then(|baseline| baseline.low).is_some_and(|low| low > 0.0);
        if let Some(share) =
            share.filter(|_| is_positive && summary.verdict == Verdict::Better && summary.elo.is_none())
        {
            figure.note = format!("{}% of the baseline's score", plain(100.0 * share, 3));
        }
        figures.push(figure);
    }
    figures
}

/// Evenly spaced stretches of scores. The outer ones take in all that lie beyond.
struct Bins {
    first: f64,
    width: f64,
    count: usize,
    /// Whether a bin holds one score, at its middle.
    are_exact: bool,
}

impl Bins {
    fn new(mut scores: Vec<f64>) -> Option<Self> {
        scores.sort_unstable_by(f64::total_cmp);
        let tail = (TAIL * scores.len() as f64) as usize;
        let (low, high) = (*scores.get(tail)?, scores[scores.len() - 1 - tail]);
        let most = (2.0 * (scores.len() as f64).sqrt()).clamp(8.0, MOST_BINS);
        let are_whole = scores.iter().all(|score| score.fract() == 0.0);
        scores.dedup();
        let span = scores[scores.len() - 1] - scores[0];
        let gap = scores.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).unwrap_or(low.abs().max(1.0));
        let is_on_grid = |score: &f64| ((score - scores[0]) / gap + 1e-3).fract() < 2e-3;
        if (are_whole || scores.len() <= FEW_SCORES) && span / gap < MOST_BINS && scores.iter().all(is_on_grid) {
            let count = (span / gap).round() as usize + 1;
            return Some(Self { first: scores[0] - gap / 2.0, width: gap, count, are_exact: true });
        }
        let (low, high) = if low < high { (low, high) } else { (scores[0], scores[0] + span) };
        let width = round_step((high - low) / most).max(f64::from(are_whole));
        let first = (low / width).floor() * width;
        Some(Self { first, width, count: (((high - first) / width) as usize).min(99) + 1, are_exact: false })
    }

    fn edge(&self, bin: f64) -> f64 {
        self.first + bin * self.width
    }

    /// The percentage of these scores in each bin.
    fn shares(&self, scores: &[f64]) -> Vec<f64> {
        let mut shares = vec![0.0; self.count];
        for score in scores {
            shares[(((score - self.first) / self.width) as usize).min(self.count - 1)] += 100.0 / scores.len() as f64;
        }
        shares
    }

    fn describe(&self, bin: usize) -> String {
        let edge = |offset: f64| plain(self.edge(bin as f64 + offset), 9);
        match bin {
            _ if self.are_exact => edge(0.5),
            0 => format!("below {}", edge(1.0)),
            _ if bin + 1 == self.count => format!("{} or more", edge(0.0)),
            _ => format!("{} to {}", edge(0.0), edge(1.0)),
        }
    }
}

fn histogram(validation: &Validation, summary: &Summary) -> Option<Chart> {
    let finished = |scores: &[Option<f64>]| scores.iter().copied().flatten().collect::<Vec<f64>>();
    let (baseline, tuned) = (finished(&validation.baseline), finished(&validation.answer));
    let bins = Bins::new([&baseline[..], &tuned].concat())?;
    let sides = [("Baseline", "bar baseline", baseline), ("Tuned", "bar tuned", tuned)];
    let sides: Vec<_> = (sides.into_iter().filter(|side| !side.2.is_empty()))
        .map(|(title, class, scores)| (title, class, bins.shares(&scores)))
        .collect();
    let means = [("guide baseline", summary.baseline.and_then(|it| it.mean)), ("guide tuned", summary.score.mean)];
    let ends = [bins.edge(0.0), bins.edge(bins.count as f64)];
    let x = Axis::between(extent(ends.into_iter().chain(means.iter().filter_map(|mean| mean.1))));
    let mut chart = Chart::new(x, Axis::up_to(sides.iter().flat_map(|side| side.2.clone())).in_unit('%'));
    let filled = if bins.count < 8 { 0.5 } else { 0.84 };
    for (place, (title, class, shares)) in sides.iter().enumerate() {
        for (bin, &share) in shares.iter().enumerate().filter(|(_, share)| **share > 0.0) {
            let edge = |place: usize| bins.edge(bin as f64 + 0.5 + filled * (place as f64 / sides.len() as f64 - 0.5));
            chart.band(class, &[[edge(place), 0.0, share], [edge(place + 1), 0.0, share]]);
            chart.tip(format!("{title}: {}% of games scored {}", plain(share, 2), bins.describe(bin)));
        }
    }
    for (class, mean) in means {
        mean.inspect(|&mean| chart.vertical(class, mean));
    }
    Some(chart)
}
