//! Arithmetic on columns of the archive, one vector for each table. It rounds alike at every vector level.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use crate::sim::simd::level;

/// The genomes at a table, who share their deals.
pub const DEAL: usize = 16;

/// A number for each genome at a table.
pub type Lanes = [f32; DEAL];

/// A number for each genome in the archive.
pub type Column = Vec<Lanes>;

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, lanes)
}

pub fn total(lanes: &Lanes) -> f64 {
    lanes.iter().copied().map(f64::from).sum()
}

pub fn dot(a: &[Lanes], b: &[Lanes]) -> f64 {
    dispatch!(level(), simd => {
        let mut sums = f32x16::splat(simd, 0.0);
        for (a, b) in a.iter().zip(b) {
            sums += load(simd, a) * load(simd, b);
        }
        sums.reduce_sum().into()
    })
}

pub fn add_scaled(sum: &mut [Lanes], factor: f64, column: &[Lanes]) {
    dispatch!(level(), simd => {
        for (sum, lanes) in sum.iter_mut().zip(column) {
            (load(simd, sum) + load(simd, lanes) * factor as f32).store_array(sum);
        }
    })
}

/// Takes each table's mean, weighted by `shares`, out of a column and multiplies what is left by `scales`.
pub fn centre(column: &mut [Lanes], shares: &[Lanes], scales: &[Lanes]) {
    dispatch!(level(), simd => {
        for ((lanes, shares), scales) in column.iter_mut().zip(shares).zip(scales) {
            let values = load(simd, lanes);
            ((values - (values * load(simd, shares)).reduce_sum()) * load(simd, scales)).store_array(lanes);
        }
    })
}

pub fn combine(a: &[Lanes], b: &[Lanes], combine: impl Fn(f32, f32) -> f32) -> Column {
    let mut column = a.to_vec();
    dispatch!(level(), _ => {
        for (a, &b) in column.as_flattened_mut().iter_mut().zip(b.as_flattened()) {
            *a = combine(*a, b);
        }
    });
    column
}

pub fn map(column: &[Lanes], change: impl Fn(f32) -> f32) -> Column {
    combine(column, column, |value, _| change(value))
}

pub fn sum_of_squares<'a>(tables: usize, columns: impl IntoIterator<Item = &'a Column>) -> Column {
    let zeros = vec![[0.0; DEAL]; tables];
    columns.into_iter().fold(zeros, |sum, column| combine(&sum, column, |sum, value| sum + value * value))
}
