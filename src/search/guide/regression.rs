//! Weighted ridge regression within tables, in which the evidence sets each term's penalty.
//!
//! It is solved one term at a time (Gauss-Seidel), so its cost is linear in games and in terms. Between sweeps the
//! penalties take MacKay's update for the evidence, under a prior with heavy tails.

use super::lanes::{self, Column, Lanes, add_scaled, combine, dot, map, total};

/// The degrees of freedom of the prior: the fewer, the more readily one term stands out from its group.
const TAILS: f64 = 4.0;
/// The share of the variance that each group is first supposed to explain.
const FIRST_SHARE: f64 = 0.1;
/// Sweeps end when one changes the fit by less than this share of the noise in a single coefficient.
const SETTLED: f64 = 0.3;
const FEWEST_SWEEPS: usize = 4;
const MOST_SWEEPS: usize = 40;

const TINY: f64 = 1e-20;

/// What is believed of a group of like terms before any game.
#[derive(Clone, Copy)]
pub struct Prior {
    /// The evidence that is put down to chance, in standard errors.
    pub doubt: f64,
    /// The coefficients' variance is at least this multiple of their sampling variance...
    pub least: f64,
    /// ...and at least this multiple of the square of the design's first coefficient.
    pub tied: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Group(usize);

struct Term {
    /// Centred within tables, and scaled by the root of each game's weight.
    column: Column,
    norm: f64,
    group: Group,
    /// The multiples of earlier terms that were taken out of this one.
    taken_out: Vec<(usize, f64)>,
}

pub struct Design {
    roots: Column,
    /// Each genome's share of its table's weight.
    shares: Column,
    terms: Vec<Term>,
    priors: Vec<Prior>,
    /// The weight of all genomes, less what the tables' levels use up.
    weight: f64,
    /// How many genomes of equal weight would say as much.
    pub count: f64,
}

pub struct Fit {
    coefficients: Vec<f64>,
    /// The prior variance of each term, and of each group.
    variances: Vec<f64>,
    group_variances: Vec<f64>,
    /// For each term, how far the games rather than the prior decide it, from 0 to 1.
    certainty: Vec<f64>,
    /// Centred and scaled as the terms are.
    pub residuals: Column,
    /// The variance that is left in a genome's score.
    pub noise: f64,
    /// How much the terms, by their number, widen each other's errors.
    crowding: f64,
}

impl Design {
    pub fn new(weights: &[Lanes]) -> Self {
        let share = |lanes: &Lanes| {
            let sum = total(lanes).max(TINY) as f32;
            lanes.map(|weight| weight / sum)
        };
        let shares: Column = weights.iter().map(share).collect();
        let free = map(&shares, |share| 1.0 - share);
        let weight = dot(weights, &free).max(TINY);
        let count = weight * weight / dot(&map(weights, |weight| weight * weight), &free).max(TINY);
        Self { roots: map(weights, f32::sqrt), shares, terms: Vec::new(), priors: Vec::new(), weight, count }
    }

    /// Takes each table's level out of a column, and weights it.
    pub fn centre(&self, mut column: Column) -> Column {
        lanes::centre(&mut column, &self.shares, &self.roots);
        column
    }

    /// Undoes the weighting of a centred column.
    pub fn unweight(&self, column: &[Lanes]) -> Column {
        combine(column, &self.roots, |value, root| if root > 0.0 { value / root } else { 0.0 })
    }

    /// The variance of a centred column.
    pub fn variance(&self, column: &[Lanes]) -> f64 {
        dot(column, column) / self.weight
    }

    pub fn group(&mut self, prior: Prior) -> Group {
        self.priors.push(prior);
        Group(self.priors.len() - 1)
    }

    /// Adds a term and gives its index. Its penalty applies only to what the terms in `after` cannot explain.
    pub fn add(&mut self, group: Group, column: Column, after: &[usize]) -> usize {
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
        self.terms.push(Term { column, norm, group, taken_out });
        self.terms.len() - 1
    }

    /// Fits a centred column.
    pub fn fit(&self, target: Column) -> Fit {
        let noise = self.variance(&target).max(TINY);
        let mut norms = vec![TINY; self.priors.len()];
        self.terms.iter().for_each(|term| norms[term.group.0] += term.norm);
        let group_variances: Vec<f64> = norms.iter().map(|norm| FIRST_SHARE * noise * self.weight / norm).collect();
        let mut fit = Fit {
            coefficients: vec![0.0; self.terms.len()],
            variances: self.terms.iter().map(|term| group_variances[term.group.0]).collect(),
            group_variances,
            certainty: vec![0.0; self.terms.len()],
            residuals: target,
            noise,
            crowding: 1.0,
        };
        self.refine(&mut fit);
        fit
    }

    /// Goes on fitting, after the target and with it the residuals have changed.
    pub fn refine(&self, fit: &mut Fit) {
        for sweep in 1..=MOST_SWEEPS {
            let noise = fit.noise * self.weight / self.count;
            let mut change = 0.0;
            for ((term, coefficient), variance) in self.terms.iter().zip(&mut fit.coefficients).zip(&fit.variances) {
                let pull = dot(&term.column, &fit.residuals) + term.norm * *coefficient;
                let step = pull / (term.norm + noise / variance) - *coefficient;
                add_scaled(&mut fit.residuals, -step, &term.column);
                *coefficient += step;
                change += step * step * term.norm;
            }
            self.weigh_evidence(fit);
            if sweep >= FEWEST_SWEEPS && change < SETTLED * noise {
                break;
            }
        }
    }

    fn weigh_evidence(&self, fit: &mut Fit) {
        let unit = self.unit_variance(fit) * self.weight;
        let mut sums = vec![[0.0; 4]; self.priors.len()];
        for (index, term) in self.terms.iter().enumerate() {
            let (variance, coefficient) = (fit.variances[index], fit.coefficients[index]);
            fit.certainty[index] = variance / (variance + unit / term.norm);
            let [squares, certainty, norm, count] = &mut sums[term.group.0];
            *squares += coefficient * coefficient / variance;
            *certainty += fit.certainty[index];
            *norm += term.norm;
            *count += 1.0;
        }
        let first = fit.coefficients.first().map_or(0.0, |first| first * first);
        for ((variance, prior), sums) in fit.group_variances.iter_mut().zip(&self.priors).zip(sums) {
            let [squares, certainty, norm, count] = sums;
            let chance = certainty * (1.0 + prior.doubt * (2.0 / count).sqrt());
            *variance = (*variance * squares / chance).max(prior.least * unit * count / norm).max(prior.tied * first);
        }
        for (index, term) in self.terms.iter().enumerate() {
            let square = fit.coefficients[index] * fit.coefficients[index];
            fit.variances[index] =
                (TAILS * fit.group_variances[term.group.0] + square) / (TAILS + fit.certainty[index]);
        }
        // Half a step, as certainty and crowding each lower the other.
        let free = (1.0 - fit.certainty.iter().sum::<f64>() / self.count).max(0.1);
        fit.crowding = (fit.crowding / free).sqrt();
        fit.noise = (self.variance(&fit.residuals) * fit.crowding).max(TINY);
    }

    /// Adds to the coefficients of these terms what they explain of another centred column, where that passes their
    /// bars: in squared standard errors, which allow for outliers. Gives the terms that passed.
    pub fn top_up(&self, fit: &mut Fit, column: &[Lanes], bars: impl Iterator<Item = (usize, f64)>) -> Vec<usize> {
        let squares = map(column, |value| value * value);
        let noise = dot(column, column) / self.count;

        let mut passed = Vec::new();
        for (index, bar) in bars {
            let term = &self.terms[index];
            let pull = dot(&term.column, column);
            let chance = dot(&map(&term.column, |value| value * value), &squares).max(noise * term.norm);
            let doubt = bar * chance / (pull * pull);
            if doubt < 1.0 {
                fit.coefficients[index] += (1.0 - doubt * doubt) * pull / term.norm;
                passed.push(index);
            }
        }
        passed
    }

    /// The sampling variance of the coefficient of a term that has a variance of 1.
    pub fn unit_variance(&self, fit: &Fit) -> f64 {
        fit.noise * fit.crowding / self.count
    }

    /// The variance that is left in a coefficient.
    pub fn uncertainty(&self, fit: &Fit, term: usize) -> f64 {
        fit.certainty[term] * self.unit_variance(fit) * self.weight / self.terms[term].norm
    }

    /// The variance of the scores that a group's terms explain.
    pub fn explained(&self, fit: &Fit, group: Group) -> f64 {
        let members = self.terms.iter().zip(&fit.coefficients).filter(|(term, _)| term.group == group);
        members.map(|(term, coefficient)| coefficient * coefficient * term.norm).sum::<f64>() / self.weight
    }

    /// The coefficients of the terms as they were given.
    pub fn coefficients(&self, fit: &Fit) -> Vec<f64> {
        let mut coefficients = fit.coefficients.clone();
        for (index, term) in self.terms.iter().enumerate().rev() {
            for &(earlier, multiple) in &term.taken_out {
                coefficients[earlier] -= multiple * coefficients[index];
            }
        }
        coefficients
    }
}
