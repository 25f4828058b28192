//! How far mutation reaches in each direction, for a set of numbers that move together.

use nalgebra::{DMatrix, DVector, Dyn, SymmetricEigen};
use serde::{Deserialize, Serialize};

use super::archive::{Archive, offsets};
use super::lanes::{Column, DEAL, add_scaled, map};
use crate::space::{Gene, Grain};

/// The least standard deviation in any direction, as a share of the range. The archive resolves little less.
const NARROWEST: f64 = 1e-6;
/// A whole number's least standard deviation, in steps, so that its neighbours are still tried.
const LEAST_STEPS: f64 = 0.3;
/// Offsets are cut to this many reaches, so that their powers stay finite.
const FARTHEST: f32 = 100.0;

pub type Axes = SymmetricEigen<f64, Dyn>;

/// The axes of a symmetric matrix, unless it holds numbers that are not finite.
pub fn axes_of(matrix: DMatrix<f64>) -> Option<Axes> {
    matrix.iter().all(|value| value.is_finite()).then(|| matrix.try_symmetric_eigen(1e-14, 10_000))?
}

/// The symmetric matrix that has these axes, and these values along them.
pub fn along(axes: &Axes, values: &DVector<f64>) -> DMatrix<f64> {
    let mut scaled = axes.eigenvectors.clone();
    scaled.column_iter_mut().zip(values).for_each(|(mut column, &value)| column *= value);
    scaled * axes.eigenvectors.transpose()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach {
    pub genes: Vec<usize>,
    /// The mutation's covariance, its symmetric root, and the inverse of that, column by column.
    covariance: Vec<f64>,
    root: Vec<f64>,
    inverse: Vec<f64>,
}

impl Reach {
    pub fn new(genes: Vec<usize>, deviation: impl Fn(usize) -> f64) -> Self {
        let deviations = DVector::from_fn(genes.len(), |row, _| deviation(genes[row]).max(NARROWEST));
        let axes = Axes { eigenvectors: DMatrix::identity(genes.len(), genes.len()), eigenvalues: deviations };
        Self::along(genes, &axes, &axes.eigenvalues)
    }

    fn along(genes: Vec<usize>, axes: &Axes, deviations: &DVector<f64>) -> Self {
        let matrix = |value: fn(f64) -> f64| along(axes, &deviations.map(value)).as_slice().to_vec();
        Self { genes, covariance: matrix(|sd| sd * sd), root: matrix(|sd| sd), inverse: matrix(f64::recip) }
    }

    pub fn is_sound(&self) -> bool {
        let size = self.genes.len();
        let sound = |matrix: &Vec<f64>| matrix.len() == size * size && matrix.iter().all(|value| value.abs() < 1e9);
        [&self.covariance, &self.root, &self.inverse].into_iter().all(sound)
            && (0..size).all(|row| self.deviation(row) >= NARROWEST / 2.0)
    }

    /// The standard deviation of one of its genes.
    pub fn deviation(&self, row: usize) -> f64 {
        self.covariance[row * (self.genes.len() + 1)].sqrt()
    }

    /// Turns a move in reaches into one in positions.
    pub fn root(&self) -> DMatrix<f64> {
        DMatrix::from_column_slice(self.genes.len(), self.genes.len(), &self.root)
    }

    /// The move, in reaches, that raises one of its genes by 1.
    pub fn unit(&self, row: usize) -> DVector<f64> {
        DVector::from_column_slice(&self.inverse[row * self.genes.len()..][..self.genes.len()])
    }

    /// The move from one genome to another, in reaches.
    pub fn between(&self, from: &[f64], to: &[f64]) -> DVector<f64> {
        let along = |row: &[f64]| self.genes.iter().zip(row).map(|(&gene, by)| by * (to[gene] - from[gene])).sum();
        DVector::from_iterator(self.genes.len(), self.inverse.chunks(self.genes.len()).map(along))
    }

    /// For each of its genes, every archived genome's offset from `origin`, in reaches.
    pub fn offsets(&self, archive: &Archive, origin: &[f64]) -> Vec<Column> {
        let plain = |&gene: &usize| offsets(&archive.column(gene), origin[gene] as f32);
        let plain: Vec<Column> = self.genes.iter().map(plain).collect();
        let mix = |shares: &[f64]| {
            let mut sum = vec![[0.0; DEAL]; archive.tables.len()];
            plain.iter().zip(shares).for_each(|(column, &share)| add_scaled(&mut sum, share, column));
            map(&sum, |offset| offset.clamp(-FARTHEST, FARTHEST))
        };
        self.inverse.chunks(self.genes.len()).map(mix).collect()
    }

    /// Moves a genome by a drawn number of reaches in each direction.
    pub fn displace(&self, genome: &mut [f64], mut draw: impl FnMut() -> f64) {
        for column in self.root.chunks(self.genes.len()) {
            self.shift(genome, draw(), column);
        }
    }

    /// Brings a genome back within bounds. The other genes follow, so that it stays on the ridge that they share.
    pub fn confine(&self, genome: &mut [f64]) {
        for _ in 0..2 {
            for (row, column) in self.covariance.chunks(self.genes.len()).enumerate() {
                let (gene, at) = (self.genes[row], genome[self.genes[row]]);
                if !(0.0..=1.0).contains(&at) {
                    self.shift(genome, (at.clamp(0.0, 1.0) - at) / column[row], column);
                    genome[gene] = at.clamp(0.0, 1.0);
                }
            }
        }
        self.genes.iter().for_each(|&gene| genome[gene] = genome[gene].clamp(0.0, 1.0));
    }

    fn shift(&self, genome: &mut [f64], amount: f64, column: &[f64]) {
        self.genes.iter().zip(column).for_each(|(&gene, share)| genome[gene] += amount * share);
    }

    /// Takes on a covariance that is given in present reaches, as far as the limits allow.
    pub fn reshape(&mut self, genes: &[Gene], covariance: &DMatrix<f64>, widest: f64) {
        let root = self.root();
        let mut covariance = &root * covariance * &root;
        for (row, &gene) in self.genes.iter().enumerate() {
            if let Grain::Steps(count) = genes[gene].grain {
                let least = LEAST_STEPS / count as f64;
                covariance[(row, row)] = covariance[(row, row)].max(least * least);
            }
        }
        if let Some(axes) = axes_of(covariance) {
            let deviations = axes.eigenvalues.map(|variance| variance.max(0.0).sqrt().min(widest).max(NARROWEST));
            *self = Self::along(self.genes.clone(), &axes, &deviations);
        }
    }
}
