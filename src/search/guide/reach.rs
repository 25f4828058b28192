//! How far mutation reaches in each direction, for a set of genes that move together.

use nalgebra::{DMatrix, DVector, SymmetricEigen};
use serde::{Deserialize, Serialize};

use super::archive::INACTIVE;
use super::archive::Table;
use super::lanes::{Column, DEAL, add_scaled};
use crate::space::{Gene, Grain};

/// Limits on the standard deviation in any direction, as shares of the range.
const WIDEST: f64 = 0.26;
const NARROWEST: f64 = 1e-6;
/// A whole number's least standard deviation, in steps, so that its neighbours are still tried.
const LEAST_STEPS: f64 = 0.35;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach {
    pub genes: Vec<usize>,
    /// The symmetric root of the mutation's covariance, and its inverse.
    root: Vec<f64>,
    pub inverse: Vec<f64>,
    pub covariance: Vec<f64>,
}

/// A symmetric matrix with the same axes, and these values along them.
pub fn along_axes(axes: &DMatrix<f64>, values: &DVector<f64>) -> DMatrix<f64> {
    axes * DMatrix::from_diagonal(values) * axes.transpose()
}

/// The axes of a symmetric matrix, unless it holds numbers that are not finite.
pub fn axes_of(matrix: DMatrix<f64>) -> Option<SymmetricEigen<f64, nalgebra::Dyn>> {
    matrix.iter().all(|value| value.is_finite()).then(|| matrix.try_symmetric_eigen(1e-14, 10_000))?
}

pub fn widest() -> f64 {
    WIDEST
}
impl Reach {
    pub fn new(genes: Vec<usize>, deviation: impl Fn(usize) -> f64) -> Self {
        let deviations = DVector::from_fn(genes.len(), |row, _| deviation(genes[row]).clamp(NARROWEST, WIDEST));
        let diagonal = |values: &DVector<f64>| DMatrix::from_diagonal(values).as_slice().to_vec();
        Self {
            covariance: diagonal(&deviations.map(|d| d * d)),
            root: diagonal(&deviations),
            inverse: diagonal(&deviations.map(f64::recip)),
            genes,
        }
    }

    pub fn is_sound(&self) -> bool {
        let sound = |matrix: &[f64]| matrix.len() == self.genes.len().pow(2) && matrix.iter().all(|v| v.abs() < 1e9);
        sound(&self.root) && sound(&self.inverse)
    }

    pub fn root(&self) -> DMatrix<f64> {
        DMatrix::from_column_slice(self.genes.len(), self.genes.len(), &self.root)
    }

    /// Adds a move, given in reaches, to a genome.
    pub fn displace(&self, genome: &mut [f64], mut reaches: impl FnMut() -> f64) {
        for column in self.root.chunks(self.genes.len()) {
            let amount = reaches();
            self.genes.iter().zip(column).for_each(|(&gene, share)| genome[gene] += amount * share);
        }
    }

    /// Brings a genome back within bounds. Linked genes follow, so that it stays on the ridge that mutation has found.
    pub fn confine(&self, genome: &mut [f64], bounce: f64) {
        for _ in 0..2 {
            for (row, column) in self.covariance.chunks(self.genes.len()).enumerate() {
                let at = genome[self.genes[row]];
                let push = bounce * (at.clamp(0.0, 1.0) - at) / column[row];
                if push != 0.0 {
                    self.genes.iter().zip(column).for_each(|(&gene, share)| genome[gene] += push * share);
                }
            }
        }
        self.genes.iter().for_each(|&gene| genome[gene] = genome[gene].clamp(0.0, 1.0));
    }
    /// The move from one genome to another, in reaches.
    pub fn between(&self, from: &[f64], to: &[f64]) -> DVector<f64> {
        let along = |row: &[f64]| self.genes.iter().zip(row).map(|(&gene, w)| w * (to[gene] - from[gene])).sum();
        DVector::from_iterator(self.genes.len(), self.inverse.chunks(self.genes.len()).map(along))
    }

    /// For each of its genes, every game's offset from `origin`, in reaches; 0 where the gene did not apply.
    pub fn offsets(&self, tables: &[Table], origin: &[f64]) -> Vec<Column> {
        let mut offsets = vec![vec![[0.0; DEAL]; tables.len()]; self.genes.len()];
        for (&gene, shares) in self.genes.iter().zip(self.inverse.chunks(self.genes.len())) {
            let origin = origin[gene] as f32;
            let column: Column = tables.iter().map(|table| table.genes[gene]).collect();
            let plain = super::lanes::map(&column, |at| if at == INACTIVE { 0.0 } else { at - origin });
            for (column, &share) in offsets.iter_mut().zip(shares) {
                add_scaled(column, share, &plain);
            }
        }
        offsets
    }

    /// Takes on a covariance that is given in present reaches.
    pub fn reshape(&mut self, genes: &[Gene], covariance: &DMatrix<f64>, widest: f64) {
        let root = self.root();
        let mut covariance = &root * covariance * &root;
        for (row, &gene) in self.genes.iter().enumerate() {
            if let Grain::Steps(count) = genes[gene].grain {
                let least = LEAST_STEPS / count as f64;
                covariance[(row, row)] = covariance[(row, row)].max(least * least);
            }
        }
        if let Some(SymmetricEigen { eigenvectors, eigenvalues }) = axes_of(covariance) {
            let deviations = eigenvalues.map(|variance| variance.max(0.0).sqrt().clamp(NARROWEST, widest));
            self.covariance = along_axes(&eigenvectors, &deviations.map(|d| d * d)).as_slice().to_vec();
            self.root = along_axes(&eigenvectors, &deviations).as_slice().to_vec();
            self.inverse = along_axes(&eigenvectors, &deviations.map(f64::recip)).as_slice().to_vec();
        }
    }
}
