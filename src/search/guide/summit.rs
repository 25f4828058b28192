//! The top of one hill: the best genome within bounds that the games give reason to believe in.

use nalgebra::{DMatrix, DVector};

use super::model::{Hill, Model};
use super::reach::{Reach, along, axes_of};

/// A hill is taken to have a top. Curvature within about this many standard errors of 0 is rounded up.
const DOUBT: f64 = 1.4;
/// The pull toward where games were played, in standard errors.
const ANCHOR: f64 = 0.2;
/// The share of that pull, and of the rounding up, that leads to the parents' centre instead.
const PARENTS: f64 = 0.4;
/// The longest step along any axis, in reaches.
const STRIDE: f64 = 1.2;
/// With more genes than this, the doubt and the stride are smaller.
const FEW_GENES: f64 = 12.0;
const BOUND_SWEEPS: usize = 50;

/// The genomes that a summit is drawn toward where the games say little.
pub struct Ties<'a> {
    pub last: &'a [f64],
    pub parents: &'a [f64],
    pub home: &'a [f64],
    /// For each gene, the inverse of the variance with which its best value is thought to lie around home.
    pub precisions: &'a [f64],
}

pub struct Summit {
    /// For each of the reach's genes.
    pub positions: DVector<f64>,
    /// The slope with which each gene presses against a bound.
    pub pressures: DVector<f64>,
    /// The curvature that was believed, in reaches.
    pub stiffness: DMatrix<f64>,
    /// In how many directions the games, and not the tie to home, decided it.
    pub freedom: f64,
}

impl Summit {
    pub fn find(model: &Model, hill: &Hill, reach: &Reach, ties: &Ties) -> Option<Self> {
        let from_origin = |genome: &[f64]| reach.between(&model.origin, genome);
        let of_genes = |values: &[f64]| DVector::from_fn(reach.genes.len(), |row, _| values[reach.genes[row]]);
        let axes = axes_of(hill.curvature.clone())?;
        // With many genes, the curvature that they share is well known, and small steps along each add up to a long one.
        let dilution = (FEW_GENES / model.origin.len() as f64).sqrt().min(1.0);
        let doubt = DOUBT * dilution * model.error;
        let concave =
            axes.eigenvalues.map(|curvature| (curvature + (curvature * curvature + doubt * doubt).sqrt()) / 2.0);
        let [slopes, behind] = [&hill.slope, &from_origin(ties.last)].map(|vector| axes.eigenvectors.tr_mul(vector));
        let stiff = |concave: f64, slope: f64, behind: f64| {
            (concave + ANCHOR * model.error).max(slope.abs() / (STRIDE * dilution + behind.abs()))
        };
        let stiffness = along(&axes, &concave.zip_zip_map(&slopes, &behind, stiff));

        // Bayes' rule for the top of a parabola: home pulls by (slope's error)^2 / (curvature x prior variance).
        let root = reach.root();
        let slack = along(&axes, &concave.map(|concave| model.error / concave.sqrt())) * &root;
        let tether = &slack * DMatrix::from_diagonal(&of_genes(ties.precisions)) * slack.transpose();
        let pull = &hill.slope
            + &tether * from_origin(ties.home)
            + (&stiffness - &hill.curvature) * from_origin(ties.parents) * PARENTS;
        let give = (&stiffness + tether).cholesky()?.inverse();
        let mut positions = of_genes(&model.origin) + &root * (&give * pull);
        let pressures = hold_within_bounds(&mut positions, &(&root * &give * &root));
        let freedom = give.dot(&stiffness);
        (positions.sum() + pressures.sum() + freedom).is_finite().then_some(Self {
            positions,
            pressures,
            stiffness,
            freedom,
        })
    }
}

/// Finds the forces with which the bounds push back, one at a time (Hildreth's method). `give` turns forces into moves.
fn hold_within_bounds(positions: &mut DVector<f64>, give: &DMatrix<f64>) -> DVector<f64> {
    let mut forces = DVector::<f64>::zeros(positions.len());
    for row in (0..BOUND_SWEEPS).flat_map(|_| 0..give.nrows()) {
        let free = positions[row] - forces[row] * give[(row, row)];
        let force = (free.clamp(0.0, 1.0) - free) / give[(row, row)];
        if force != forces[row] {
            positions.axpy(force - forces[row], &give.column(row), 1.0);
            forces[row] = force;
        }
    }
    positions
        .zip_apply(&forces, |at, force| *at = if force == 0.0 { at.clamp(0.0, 1.0) } else { f64::from(force < 0.0) });
    forces.abs()
}
