//! Least squares for a sum of curves, with errors from a jackknife over whole groups.
//!
//! The jackknife stays honest when the curves fit badly, when noise changes over the run, and when genomes of one
//! group are related.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::curve::{Curve, Term};
use super::sample::{Group, Sample};

const MOST_FOLDS: usize = 32;
const FEWEST_FOLDS: usize = 6;
/// Keeps the equations solvable, and is too small to narrow the error of a term that the data do not settle.
const RIDGE: f64 = 1e-10;

/// The correlation from which two numbers count as moving together.
const LINKED: f64 = 0.15;

/// A term, with the gene that it reads.
type Factor<'a> = (usize, &'a Term);
/// One factor, or the product of two.
type Column<'a> = (Factor<'a>, Option<Factor<'a>>);

/// The fitted weight of one term, in the sample's own units.
#[derive(Clone, Copy)]
pub struct Height {
    pub value: f64,
    pub error: f64,
    /// The degrees of freedom of the error.
    pub freedom: f64,
}

/// A height for each term of each curve, in order. `None` if the sample is too small.
/// Up to `pairs` more terms let one number's effect depend on another; they vanish where either is at its anchor.
pub fn fit(sample: &Sample, curves: &[&Curve], pairs: usize) -> Option<Vec<Height>> {
    let mut columns: Vec<Column> =
        curves.iter().flat_map(|curve| curve.terms.iter().map(|term| ((curve.gene, term), None))).collect();
    let wanted = columns.len();
    columns.extend(linked_pairs(sample, curves, pairs));
    let terms = columns.len();
    let folds = Some(sample.groups.len().min(MOST_FOLDS)).filter(|&folds| folds >= FEWEST_FOLDS)?;
    let spare = sample.comparisons().checked_sub(terms).filter(|&spare| spare >= FEWEST_FOLDS)?;
    let fold = |fold| products(&sample.groups.iter().skip(fold).step_by(folds).collect::<Vec<_>>(), &columns);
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
    Some((0..wanted).map(height).collect())
}

/// Up to `most` pairs of numbers that the search moved together most. It does so along a ridge, where each alone
/// seems to have no effect. Scores play no part in the choice, so it biases nothing.
fn linked_pairs<'a>(sample: &Sample, curves: &[&'a Curve], most: usize) -> Vec<Column<'a>> {
    let numbers: Vec<Factor> = curves.iter().filter_map(|curve| Some((curve.gene, curve.offset.as_ref()?))).collect();
    if most == 0 {
        return Vec::new();
    }
    let offsets: Vec<Column> = numbers.iter().map(|&number| (number, None)).collect();
    let sums = products(&sample.groups.iter().collect::<Vec<_>>(), &offsets);
    let correlation = |&[a, b]: &[usize; 2]| sums[(a, b)].abs() / (sums[(a, a)] * sums[(b, b)]).sqrt();
    let mut pairs: Vec<[usize; 2]> = (0..numbers.len()).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    pairs.retain(|pair| correlation(pair) > LINKED);
    pairs.sort_by(|a, b| correlation(b).total_cmp(&correlation(a)));
    pairs.iter().take(most).map(|&[a, b]| (numbers[a], Some(numbers[b]))).collect()
}

/// The lower triangle of the products of all columns and, last, the figures; each is measured from its group's mean.
fn products(groups: &[&Group], columns: &[Column]) -> DMatrix<f64> {
    let (rows, size) = (groups.iter().map(|group| group.figures.len()).sum(), columns.len() + 1);
    let mut cells = Vec::with_capacity(rows * size);
    for &(first, second) in columns {
        for group in groups {
            let start = cells.len();
            cells.extend(group.genomes.iter().map(|genome| {
                let value = |(gene, term): Factor| f64::from(term[usize::from(genome[gene])]);
                value(first) * second.map_or(1.0, value)
            }));
            let (mean, scale) = (cells[start..].iter().sum::<f64>() / group.genomes.len() as f64, group.weight.sqrt());
            cells[start..].iter_mut().for_each(|cell| *cell = (*cell - mean) * scale);
        }
    }
    cells.extend(groups.iter().flat_map(|group| group.figures.iter().map(|figure| figure * group.weight.sqrt())));
    let design = DMatrix::from_vec(rows, size, cells);
    DMatrix::from_fn(size, size, |a, b| if a >= b { design.column(a).dot(&design.column(b)) } else { 0.0 })
}

fn solve(products: &DMatrix<f64>, ridge: f64) -> Option<(Cholesky<f64, Dyn>, DVector<f64>)> {
    let terms = products.nrows() - 1;
    let factor =
        (products.view((0, 0), (terms, terms)) + DMatrix::from_diagonal_element(terms, terms, ridge)).cholesky()?;
    let heights = factor.solve(&DVector::from_fn(terms, |term, _| products[(terms, term)]));
    Some((factor, heights))
}
