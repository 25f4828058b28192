//! Means with their intervals, and Elo.

use std::fmt;

use serde::{Deserialize, Serialize};
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use crate::text::rough;

/// A running count, mean and spread (Welford's method).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    pub count: u64,
    pub mean: f64,
    squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        let offset = value - self.mean;
        self.mean += offset / self.count as f64;
        self.squares += offset * (value - self.mean);
    }

    /// The sample variance; 0 for fewer than two values.
    pub fn variance(&self) -> f64 {
        self.squares / (self.count.max(2) - 1) as f64
    }

    pub fn sd(&self) -> f64 {
        self.variance().sqrt()
    }

    /// The standard error of the mean.
    pub fn standard_error(&self) -> f64 {
        (self.variance() / self.count.max(1) as f64).sqrt()
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }
}

/// A mean over finished games, with its 95% interval. A figure that too few games finished for is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub mean: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub sd: Option<f64>,
    /// The games that finished.
    pub games: u64,
    pub failures: u64,
}

impl Estimate {
    /// From each game's score, `None` being a failed game.
    pub fn of(scores: impl IntoIterator<Item = Option<f64>>) -> Self {
        let mut played = 0;
        let moments: Moments = scores.into_iter().inspect(|_| played += 1).flatten().collect();
        let student = StudentsT::new(0.0, 1.0, moments.count as f64 - 1.0).ok();
        let margin = student.map(|student| student.inverse_cdf(0.975) * moments.standard_error());
        Self {
            mean: (moments.count > 0).then_some(moments.mean),
            low: margin.map(|margin| moments.mean - margin),
            high: margin.map(|margin| moments.mean + margin),
            sd: margin.map(|_| moments.sd()),
            games: moments.count,
            failures: played - moments.count,
        }
    }
}

/// Such as `3772 (95%: 3731 to 3814; 12000 games, 3 failed)`.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.mean, self.low.zip(self.high)) {
            (Some(mean), Some((low, high))) => {
                let [mean, low, high] = to_the_margin([mean, low, high]);
                write!(f, "{mean} (95%: {low} to {high}; {} games", self.games)?;
            }
            (Some(mean), None) => write!(f, "{} (1 game", rough(mean))?,
            (None, _) => f.write_str("unknown (no game finished")?,
        }
        if self.failures > 0 { write!(f, ", {} failed)", self.failures) } else { f.write_str(")") }
    }
}

/// A mean and its bounds, with as many decimals as tell the bounds apart.
fn to_the_margin(figures: [f64; 3]) -> [String; 3] {
    match (figures[2] - figures[1]).abs() {
        width @ 1e-6..1e12 => {
            figures.map(|figure| format!("{figure:.*}", (2.0 - libm::log10(width)).max(0.0) as usize))
        }
        _ => figures.map(rough),
    }
}

/// A logistic Elo lead, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Elo {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Elo {
    /// From an estimate of the share of the points. The interval is Wilson's, on the observed spread;
    /// games that all end alike show no spread, and are given that of wins and losses.
    pub fn of(points: &Estimate) -> Option<Self> {
        const Z: f64 = 1.959_964;
        let (share, variance) = (points.mean?.clamp(0.0, 1.0), points.sd? * points.sd?);
        let games =
            points.games as f64 * if variance > 0.0 { (share * (1.0 - share) / variance).max(0.5) } else { 1.0 };
        let centre = (share * games + Z * Z / 2.0) / (games + Z * Z);
        let margin = Z * (games * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (games + Z * Z);
        Some(Self { mean: elo(share), low: elo(centre - margin), high: elo(centre + margin) })
    }
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:+.0} logistic Elo against the opponents (95%: {:+.0} to {:+.0})", self.mean, self.low, self.high)
    }
}

/// The logistic Elo lead that gives this share of the points, kept finite for a share of 0 or 1.
pub fn elo(share: f64) -> f64 {
    let share = share.clamp(1e-3, 1.0 - 1e-3);
    400.0 * libm::log10(share / (1.0 - share))
}

/// Whether one of two bots fails clearly more often, from the seeds on which only it and only the other failed.
/// This is McNemar's exact test, one-sided at 5%.
pub fn fails_more(only_it: u64, only_other: u64) -> bool {
    Binomial::new(0.5, only_it + only_other).is_ok_and(|binomial| binomial.cdf(only_other) < 0.05)
}
