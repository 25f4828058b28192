//! Least squares for a sum of curves, with errors from a jackknife over whole groups.
//!
//! The jackknife stays honest when the curves fit badly, when noise changes over the run, and when genomes of one
//! group are related.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::curve::Curve;
use super::sample::{Group, Sample};

const MOST_FOLDS: usize = 32;
const FEWEST_FOLDS: usize = 6;
/// Keeps the equations solvable, and is too small to narrow the error of a term that the data do not settle.
const RIDGE: f64 = 1e-10;

/// The fitted weight of one term, in the sample's own units.
#[derive(Clone, Copy)]
pub struct Height {
    pub value: f64,
    pub error: f64,
    /// The degrees of freedom of the error.
    pub freedom: f64,
}

/// A height for each term of each curve, in order. `None` if the sample is too small.
pub fn fit(sample: &Sample, curves: &[&Curve]) -> Option<Vec<Height>> {
    let terms: usize = curves.iter().map(|curve| curve.terms.len()).sum();
    let folds = Some(sample.groups.len().min(MOST_FOLDS)).filter(|&folds| folds >= FEWEST_FOLDS)?;
    let spare = sample.comparisons().checked_sub(terms).filter(|&spare| spare >= FEWEST_FOLDS)?;
    let fold = |fold| products(&sample.groups.iter().skip(fold).step_by(folds).collect::<Vec<_>>(), curves, terms);
    let parts: Vec<DMatrix<f64>> = (0..folds).map(fold).collect();
    let whole = parts.iter().fold(DMatrix::zeros(terms + 1, terms + 1), |sum, part| sum + part);
    let ridge = RIDGE * sample.groups.iter().map(|group| group.weight * group.figures.len() as f64).sum::<f64>();

    let (factor, heights) = solve(&whole, ridge)?;
    let explained: f64 = heights.iter().zip(whole.row(terms).iter()).map(|(height, product)| height * product).sum();
    let noise = (whole[(terms, terms)] - explained).max(0.0) / spare as f64;
    let inverse = factor.inverse();
    let others: Vec<DVector<f64>> =
        parts.iter().map(|part| Some(solve(&(&whole - part), ridge)?.1)).collect::<Option<_>>()?;

    let most_freedom = (folds - 1) as f64;
    let height = |term: usize| {
        let squares = || others.iter().map(|other| (other[term] - heights[term]) * (other[term] - heights[term]));
        let (sum, fourth_powers) = (squares().sum::<f64>(), squares().map(|square| square * square).sum::<f64>());
        // The jackknife cannot see that a term is unsettled, but the textbook error can.
        let variance = (sum * most_freedom / folds as f64).max(noise * inverse[(term, term)]);
        // An error that rests on a few folds is itself unsure (Satterthwaite).
        let freedom = (3.0 * sum * sum / fourth_powers).min(most_freedom);
        Height { value: sample.unit * heights[term], error: sample.unit * variance.sqrt(), freedom }
    };
    Some((0..terms).map(height).collect())
}

/// The lower triangle of the products of all terms and, last, the figures; each is measured from its group's mean.
fn products(groups: &[&Group], curves: &[&Curve], terms: usize) -> DMatrix<f64> {
    let rows = groups.iter().map(|group| group.figures.len()).sum();
    let mut cells = Vec::with_capacity(rows * (terms + 1));
    for curve in curves {
        for term in &curve.terms {
            for group in groups {
                let first = cells.len();
                cells.extend(group.genomes.iter().map(|genome| f64::from(term[usize::from(genome[curve.gene])])));
                let (mean, scale) =
                    (cells[first..].iter().sum::<f64>() / group.genomes.len() as f64, group.weight.sqrt());
                cells[first..].iter_mut().for_each(|cell| *cell = (*cell - mean) * scale);
            }
        }
    }
    cells.extend(groups.iter().flat_map(|group| group.figures.iter().map(|figure| figure * group.weight.sqrt())));
    let design = DMatrix::from_vec(rows, terms + 1, cells);
    DMatrix::from_fn(terms + 1, terms + 1, |a, b| if a >= b { design.column(a).dot(&design.column(b)) } else { 0.0 })
}

fn solve(products: &DMatrix<f64>, ridge: f64) -> Option<(Cholesky<f64, Dyn>, DVector<f64>)> {
    let terms = products.nrows() - 1;
    let factor =
        (products.view((0, 0), (terms, terms)) + DMatrix::from_diagonal_element(terms, terms, ridge)).cholesky()?;
    let heights = factor.solve(&DVector::from_fn(terms, |term, _| products[(terms, term)]));
    Some((factor, heights))
}
