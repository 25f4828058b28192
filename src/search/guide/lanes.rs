//! One number for each genome at a table. Sums run lane by lane, so they vectorise and still round the same everywhere.

use std::array::from_fn;

/// The genomes that share a deal.
pub const DEAL: usize = 16;

pub type Lanes = [f32; DEAL];

/// A number for each game in the archive.
pub type Column = Vec<Lanes>;

#[inline(always)]
pub fn zip(a: &Lanes, b: &Lanes, combine: impl Fn(f32, f32) -> f32) -> Lanes {
    from_fn(|lane| combine(a[lane], b[lane]))
}

#[inline(always)]
pub fn total(mut lanes: Lanes) -> f32 {
    let mut half = DEAL / 2;
    while half > 0 {
        (0..half).for_each(|lane| lanes[lane] += lanes[lane + half]);
        half /= 2;
    }
    lanes[0]
}

#[inline(always)]
pub fn dot(a: &[Lanes], b: &[Lanes]) -> f64 {
    let mut sums = [0.0; DEAL];
    for (a, b) in a.iter().zip(b) {
        (0..DEAL).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    total(sums).into()
}

#[inline(always)]
pub fn add_scaled(sum: &mut [Lanes], factor: f64, column: &[Lanes]) {
    let factor = factor as f32;
    sum.as_flattened_mut().iter_mut().zip(column.as_flattened()).for_each(|(sum, value)| *sum += factor * value);
}

#[inline(always)]
pub fn combine(a: &[Lanes], b: &[Lanes], combine: impl Fn(f32, f32) -> f32) -> Column {
    a.iter().zip(b).map(|(a, b)| zip(a, b, &combine)).collect()
}

#[inline(always)]
pub fn map(column: &[Lanes], change: impl Fn(f32) -> f32) -> Column {
    column.iter().map(|lanes| lanes.map(&change)).collect()
}
