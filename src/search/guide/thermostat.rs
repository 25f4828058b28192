//! Turns the run's heat into a mutation's reach. Heat is measured in score: it is what a mutation may cost.
//!
//! A wide mutation shows slopes clearly through noise, but blurs the hill's shape and so misplaces its top. The
//! thermostat stays hot for as long as a parabola explains the games, and cools when it does not.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::model::{Hill, Model};
use super::reach::{Reach, along, axes_of};
use super::summit::Summit;

/// The cost in each direction at heat 1, as a multiple of the geometric mean of a game's noise and a slope's error.
const COST: f64 = 0.68;
/// A curvature of less than this many standard errors cannot be measured, and so cannot be aimed for.
const LEAST_COST: f64 = 1.4;
/// The greatest standard deviation in any direction, as a share of the range.
pub const WIDEST: f64 = 0.2;
/// Roughness above the first of these adds to the chill, and counts up to the second.
const CHILL_BAR: f64 = 0.1;
const CHILL_MOST: f64 = 3.0;
/// The share of the chill that goes with each archive's worth of new games.
const THAW: f64 = 0.4;
/// How much chill lowers the cost, and the variance in directions that cost nothing.
const CHILL: f64 = 0.8;
const CHILL_WIDE: f64 = 2.5;
/// The chill of a search that begins again.
const RESTART_CHILL: f64 = 8.0;
const FLARE: f64 = 1.3;
/// While the summit moves, mutation may cost this share of what the move gains, so that it keeps up.
const PROGRESS: f64 = 1.0;
/// It also stretches along the move, by this share of its square.
const STRETCH: f64 = 0.45;
/// The power by which a generation closes the gap to the wanted variance, and limits on the factor.
const RATE: f64 = 0.33;
const SHRINK: f64 = 0.5;
pub const GROW: f64 = 1.35;
/// A generation with more genomes than this changes the reach by more.
const USUAL_GENERATION: f64 = 128.0;
/// A slope that presses on a bound counts as this much curvature.
const WALL: f64 = 0.6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Thermostat {
    /// Roughness, summed over the recent past.
    chill: f64,
}

/// The thermostat's verdict for one generation.
pub struct Warmth {
    /// The score that a mutation may cost in each direction.
    cost: f64,
    pub widest: f64,
    /// How many usual generations this one counts for.
    pace: f64,
}

impl Thermostat {
    /// One that keeps the search near where it begins.
    pub fn chilled() -> Self {
        Self { chill: RESTART_CHILL }
    }

    pub fn is_sound(&self) -> bool {
        self.chill >= 0.0
    }

    pub fn widest(&self) -> f64 {
        WIDEST / (1.0 + CHILL_WIDE * self.chill).sqrt()
    }

    /// After a generation that has this `share` of the archive's weight.
    pub fn adjust(&mut self, model: &Model, heat: f64, genomes: usize, games_each: usize, share: f64) -> Warmth {
        let rate = model.roughness.min(CHILL_MOST) - CHILL_BAR - THAW * self.chill;
        self.chill = (self.chill + share * rate).max(0.0);
        let noise = model.noise * (games_each as f64).sqrt();
        let cost = heat * COST * (noise * model.error).sqrt() / (1.0 + CHILL * self.chill);

        // On the plain around a peak, narrowing loses no signal: so cost less than the present mutation does.
        let total: f64 = model.hills.iter().map(|hill| hill.curvature.trace().max(0.0) / 2.0).sum();
        let squares: f64 = model.hills.iter().map(|hill| hill.curvature.norm_squared() / 4.0).sum();
        let present = (squares / total).min(total).max(model.error);
        let flare = FLARE * model.flare * (total + 2.0 * present);
        Warmth {
            cost: (cost / (1.0 + flare * flare * cost / present)).max(heat * LEAST_COST * model.error),
            widest: self.widest(),
            pace: (genomes as f64 / USUAL_GENERATION).sqrt().clamp(1.0, 1.0 / RATE),
        }
    }
}

impl Warmth {
    /// The next mutation's covariance, in present reaches. `moved` leads from the last summit to this one.
    pub fn covariance(
        &self,
        hill: &Hill,
        reach: &Reach,
        summit: &Summit,
        moved: &DVector<f64>,
    ) -> Option<DMatrix<f64>> {
        let walls = summit.pressures.map_with_location(|row, _, pressure| WALL * pressure / reach.deviation(row));
        let root = reach.root();
        let axes = axes_of(&hill.curvature + &root * DMatrix::from_diagonal(&walls) * &root)?;
        let gain = moved.dot(&(&summit.stiffness * moved)) / 2.0;
        let cost = self.cost.max(PROGRESS * gain / moved.len() as f64);
        let factor = |curvature: f64| {
            let factor = if curvature > 0.0 { libm::pow(2.0 * cost / curvature, RATE) } else { GROW };
            libm::pow(factor.clamp(SHRINK, GROW), self.pace)
        };
        let stretch = STRETCH * (1.0 - self.cost / gain).max(0.0);
        Some(along(&axes, &axes.eigenvalues.map(factor)) + moved * moved.transpose() * stretch)
    }
}
