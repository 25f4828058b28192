//! Weighted ridge regression within tables, in which the evidence sets each term's penalty.
//!
//! It is solved one term at a time (Gauss-Seidel), so its cost is linear in games and in terms. Between sweeps the
//! penalties take MacKay's update (Bayesian Interpolation, 1992), under a prior with heavy tails.

use super::lanes::{Column, DEAL, Lanes, add_scaled, combine, dot, map, total};

/// The degrees of freedom of the prior: the fewer, the more readily one term stands out from its group.
const TAILS: f64 = 3.537;
/// The share of the variance that each group is first supposed to explain.
const FIRST_SHARE: f64 = 0.1;
/// A group's prior variance stays above this share of a coefficient's sampling variance.
const LEAST_PRIOR: f64 = 0.005;
/// Sweeps end when one changes the fit by less than this share of the noise in a single coefficient.
const SETTLED: f64 = 0.3;
const LEAST_SLOPE_PRIOR: f64 = 1.864;
const GAP: f64 = 1.983;
const GAP_BASE: f64 = 3.0;
const SQUARE_FLOOR: f64 = 0.05;
const CROSS_FLOOR: f64 = 1.5;
const SKEW_FLOOR: f64 = 0.02;
const LEAN_FLOOR: f64 = 0.02;
const WARP_FLOOR: f64 = 0.05;
const OCCAM: f64 = 1.2;
const OCCAM_SQ: f64 = 0.3;
const OCCAM_CROSS: f64 = 1.0;
const OCCAM_WARP: f64 = 1.0;
const FEWEST_SWEEPS: usize = 4;
const MOST_SWEEPS: usize = 40;

struct Term {
    /// Centred within tables, and scaled by the root of each game's weight.
    column: Column,
    norm: f64,
    group: usize,
    /// The multiples of earlier terms that were taken out of this one.
    taken_out: Vec<(usize, f64)>,
}

pub struct Design {
    roots: Column,
    /// Each game's share of its table's weight.
    shares: Column,
    terms: Vec<Term>,
    groups: usize,
    /// The weight of all games, less what the tables' levels use up.
    pub weight: f64,
    /// How many games of equal weight would say as much.
    games: f64,
}

#[derive(Clone)]
pub struct Fit {
    coefficients: Vec<f64>,
    priors: Vec<f64>,
    group_priors: Vec<f64>,
    /// For each term, how far the data rather than the prior decide it, from 0 to 1.
    pub certainty: Vec<f64>,
    /// Centred and scaled as the terms are.
    pub residuals: Column,
    /// The variance that is left in a game of weight 1.
    pub noise: f64,
    /// How much the terms' likeness to each other widens their errors.
    crowding: f64,
}

impl Design {
    pub fn new(weights: &[Lanes]) -> Self {
        let share = |lanes: &Lanes| {
            let sum = (total(lanes) as f32).max(f32::MIN_POSITIVE);
            lanes.map(|weight| weight / sum)
        };
        let shares: Column = weights.iter().map(share).collect();
        let free = map(&shares, |share| 1.0 - share);
        let weight = dot(weights, &free);
        let games = weight * weight / dot(&combine(weights, weights, |a, b| a * b), &free).max(1e-30);
        Self { roots: map(weights, f32::sqrt), shares, terms: Vec::new(), groups: 0, weight, games }
    }

    /// Takes each table's level out of a column, and weights it.
    pub fn centre(&self, mut column: Column) -> Column {
        super::lanes::centre(&mut column, &self.shares, &self.roots);
        column
    }

    /// Undoes the weighting of a centred column.
    pub fn unweight(&self, column: &[Lanes]) -> Column {
        combine(column, &self.roots, |value, root| if root > 0.0 { value / root } else { 0.0 })
    }

    /// Adds a term and gives its index. Its penalty applies only to what the terms in `after` cannot explain.
    pub fn add(&mut self, group: usize, column: Column, after: &[usize]) -> usize {
        let mut column = self.centre(column);
        let mut taken_out = Vec::new();
        for &index in after {
            let earlier = &self.terms[index];
            let multiple = dot(&column, &earlier.column) / earlier.norm;
            add_scaled(&mut column, -multiple, &earlier.column);
            taken_out.push((index, multiple));
        }
        // The floor keeps a term that never varies from learning rounding errors.
        let norm = dot(&column, &column) + 1e-6 * self.weight;
        self.groups = self.groups.max(group + 1);
        self.terms.push(Term { column, norm, group, taken_out });
        self.terms.len() - 1
    }

    /// A fit of a centred target that explains nothing yet.
    pub fn start(&self, target: Column) -> Fit {
        let noise = (dot(&target, &target) / self.weight).max(1e-20);
        let mut norms = vec![f64::MIN_POSITIVE; self.groups];
        self.terms.iter().for_each(|term| norms[term.group] += term.norm);
        let group_priors: Vec<f64> = norms.iter().map(|norm| FIRST_SHARE * noise * self.weight / norm).collect();
        let priors = self.terms.iter().map(|term| group_priors[term.group]).collect();
        let zeros = vec![0.0; self.terms.len()];
        Fit {
            coefficients: zeros.clone(),
            certainty: zeros,
            priors,
            group_priors,
            residuals: target,
            noise,
            crowding: 1.0,
        }
    }

    pub fn refine(&self, fit: &mut Fit) {
        for sweep in 1..=MOST_SWEEPS {
            let mut change = 0.0;
            for ((term, coefficient), prior) in self.terms.iter().zip(&mut fit.coefficients).zip(&fit.priors) {
                let pull = dot(&term.column, &fit.residuals) + term.norm * *coefficient;
                let step = pull / (term.norm + fit.noise * self.scatter() / prior) - *coefficient;
                add_scaled(&mut fit.residuals, -step, &term.column);
                *coefficient += step;
                change += step * step * term.norm;
            }
            self.weigh_evidence(fit);
            if sweep >= FEWEST_SWEEPS && change < SETTLED * fit.noise * self.scatter() {
                break;
            }
        }
    }

    /// The typical weight of a game, by which weighted sums of noise are scaled.
    fn scatter(&self) -> f64 {
        self.weight / self.games
    }

    fn weigh_evidence(&self, fit: &mut Fit) {
        let mut groups = vec![(0.0, 0.0, 0.0, 0.0); self.groups];
        for (index, term) in self.terms.iter().enumerate() {
            let (prior, error) = (fit.priors[index], self.sampling_variance(fit, index));
            let square = fit.coefficients[index] * fit.coefficients[index];
            fit.certainty[index] = prior / (prior + error);
            let (squares, certainty, precision, count) = &mut groups[term.group];
            *squares += square / prior;
            *certainty += fit.certainty[index];
            *precision += 1.0 / error;
            *count += 1.0;
        }
        for (g, (prior, (squares, certainty, precision, count))) in fit.group_priors.iter_mut().zip(groups).enumerate()
        {
            let count: f64 = count;
            let occam = 1.0
                + (2.0 / count).sqrt()
                    * if self.groups == 2 {
                        OCCAM_WARP
                    } else {
                        [0.0, 0.0, OCCAM_SQ, OCCAM_CROSS, OCCAM, OCCAM, 0.0, OCCAM][g]
                    };
            if count > 0.0 {
                let bowl = fit.coefficients[0] * fit.coefficients[0];
                let floor = if self.groups > 2 {
                    match g {
                        2 => SQUARE_FLOOR * bowl,
                        3 => CROSS_FLOOR * bowl / (2.0 * count).sqrt(),
                        4 => SKEW_FLOOR * count / precision,
                        5 => LEAN_FLOOR * count / precision,
                        _ => 0.0,
                    }
                } else {
                    WARP_FLOOR * count / precision
                };
                *prior = (*prior * squares / certainty / occam).max(floor).max(
                    if g == 1 && self.groups > 2 || g == 6 { LEAST_SLOPE_PRIOR } else { LEAST_PRIOR } * count
                        / precision,
                );
            }
        }
        for (index, term) in self.terms.iter().enumerate() {
            let square = fit.coefficients[index] * fit.coefficients[index];
            fit.priors[index] = (TAILS * fit.group_priors[term.group] + square) / (TAILS + fit.certainty[index]);
        }
        let free = (1.0 - fit.certainty.iter().sum::<f64>() / self.games).max(0.1);
        fit.crowding = (fit.crowding / free).sqrt();
        let noise = dot(&fit.residuals, &fit.residuals) / self.weight * fit.crowding;
        fit.noise = noise.max(1e-20);
    }

    fn sampling_variance(&self, fit: &Fit, term: usize) -> f64 {
        fit.noise * fit.crowding * self.scatter() / self.terms[term].norm
    }

    /// The standard error of a term that has a variance of 1.
    pub fn unit_error(&self, fit: &Fit) -> f64 {
        (fit.noise * fit.crowding / self.games).sqrt()
    }

    /// The uncertainty that is left in a coefficient.
    pub fn error(&self, fit: &Fit, term: usize) -> f64 {
        (fit.certainty[term] * self.sampling_variance(fit, term)).sqrt()
    }

    /// The variance of the scores that a group's terms explain.
    pub fn explained(&self, fit: &Fit, group: usize) -> f64 {
        let members = self.terms.iter().zip(&fit.coefficients).filter(|(term, _)| term.group == group);
        members.map(|(term, coefficient)| coefficient * coefficient * term.norm).sum::<f64>() / self.weight
    }

    pub fn size(&self, fit: &Fit, term: usize) -> f64 {
        fit.coefficients[term].abs() * (self.terms[term].norm / self.weight).sqrt()
    }
    pub fn restore(&self, fit: &mut Fit, hidden: &[Lanes], wanted: impl Fn(usize) -> bool) {
        let squares = map(hidden, |h| h * h);
        let ratio = dot(hidden, hidden) / dot(&fit.residuals, &fit.residuals).max(1e-30);
        let bar = GAP_BASE + GAP * libm::log(1.0 + ratio);
        for (term, coefficient) in self.terms.iter().zip(&mut fit.coefficients).filter(|(term, _)| wanted(term.group)) {
            let pull = dot(&term.column, hidden);
            let variance =
                dot(&map(&term.column, |v| v * v), &squares).max(term.norm * dot(hidden, hidden) / self.games);
            if pull * pull > bar * variance {
                let t = bar * variance / (pull * pull);
                *coefficient += (1.0 - t) * pull / term.norm;
            }
        }
    }
    /// The coefficients of the terms as they were given.
    pub fn coefficients(&self, fit: &Fit, trust: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut coefficients: Vec<f64> =
            self.terms.iter().zip(&fit.coefficients).map(|(term, c)| c * trust(term.group)).collect();
        for (index, term) in self.terms.iter().enumerate().rev() {
            for &(earlier, multiple) in &term.taken_out {
                coefficients[earlier] -= multiple * coefficients[index];
            }
        }
        coefficients
    }

    pub fn zeros(&self) -> Column {
        vec![[0.0; DEAL]; self.roots.len()]
    }
}
