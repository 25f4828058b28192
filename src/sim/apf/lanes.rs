//! Sixteen floats at a time, with only those operations that round alike at every vector level.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

use super::point::Point;

pub const LANES: usize = 16;

/// One vector in memory.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    /// An unused lane holds NaN, which fails every comparison, so loops need no mask for their last vector.
    pub const VACANT: Self = Self([f32::NAN; LANES]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: f32x16<S>) {
        vector.store_array(&mut self.0);
    }
}

/// A [`Point`] in each lane.
#[derive(Clone, Copy)]
pub struct Points<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub fn splat(simd: S, point: Point) -> Self {
        Self { x: f32x16::splat(simd, point.x), y: f32x16::splat(simd, point.y) }
    }

    #[inline(always)]
    pub fn load(simd: S, x: &Lanes, y: &Lanes) -> Self {
        Self { x: x.load(simd), y: y.load(simd) }
    }

    #[inline(always)]
    pub fn store(self, x: &mut Lanes, y: &mut Lanes) {
        x.store(self.x);
        y.store(self.y);
    }

    #[inline(always)]
    pub fn select(mask: mask32x16<S>, if_true: Self, if_false: Self) -> Self {
        Self { x: mask.select(if_true.x, if_false.x), y: mask.select(if_true.y, if_false.y) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Point {
        Point::new(self.x[lane], self.y[lane])
    }

    #[inline(always)]
    pub fn length_squared(self) -> f32x16<S> {
        self.x * self.x + self.y * self.y
    }

    /// `self * factor + addend`, in one instruction an axis on all but old processors.
    #[inline(always)]
    pub fn mul_add(self, factor: f32x16<S>, addend: Self) -> Self {
        Self { x: self.x.mul_add_precise(factor, addend.x), y: self.y.mul_add_precise(factor, addend.y) }
    }

    /// As [`Point::cut_to`].
    #[inline(always)]
    pub fn cut_to(self, limit: f32) -> Self {
        let squared = self.length_squared().max(limit * limit);
        self * (f32x16::splat(self.x.simd, limit) / squared) * squared.sqrt()
    }
}

/// Implements an operator axis by axis.
macro_rules! each_axis {
    ($operator:ident, $method:ident, $other:ty) => {
        impl<S: Simd> $operator<$other> for Points<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $other) -> Self {
                Self { x: self.x.$method(other.x), y: self.y.$method(other.y) }
            }
        }
    };
}

each_axis!(Add, add, Points<S>);
each_axis!(Add, add, Point);
each_axis!(Sub, sub, Points<S>);
each_axis!(Sub, sub, Point);

impl<S: Simd, Factor: SimdInto<f32x16<S>, S>> Mul<Factor> for Points<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Factor) -> Self {
        let factor: f32x16<S> = factor.simd_into(self.x.simd);
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// The lanes in which the mask is true, in order.
#[inline(always)]
pub fn lanes_of<S: Simd>(mask: mask32x16<S>) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// The first lane that holds the least value. None may hold NaN.
#[inline(always)]
pub fn least_lane<S: Simd>(values: f32x16<S>) -> usize {
    lanes_of(values.simd_eq(values.reduce_min())).next().unwrap_or(0)
}

/// The logarithm of a positive number, to within 0.0001: its exponent plus a minimax polynomial of its mantissa.
#[inline(always)]
pub fn log2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let bits: i32x16<S> = x.bitcast();
    let biased_exponent: f32x16<S> = (bits >> 23).to_float();
    let mantissa: f32x16<S> = ((bits & 0x007f_ffff) | 0x3f80_0000).bitcast();
    let high = mantissa.mul_add_precise(-0.081_615_8, 0.645_142_44).mul_add_precise(mantissa, -2.120_675_6);
    high.mul_add_precise(mantissa, 4.070_091).mul_add_precise(mantissa, biased_exponent - (127.0 + 2.512_855))
}

/// Two to a power of at most 127, to within 1 part in 10,000. Powers below -100 count as -100.
#[inline(always)]
pub fn exp2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Adding this rounds to a whole number and leaves it in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.max(-100.0);
    let whole = x + ROUNDER;
    let rest = x - (whole - ROUNDER);
    let (low, high) =
        (rest.mul_add_precise(0.693_260_97, 0.999_928_06), rest.mul_add_precise(0.055_171_67, 0.242_611_15));
    let power_of_rest: i32x16<S> = high.mul_add_precise(rest * rest, low).bitcast();
    (power_of_rest + (whole.bitcast::<i32x16<S>>() << 23)).bitcast()
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;
    use crate::sim::simd::level;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn logarithms_and_powers_are_as_exact_as_stated(log in -100.0..100.0f32) {
            let power = libm::exp2f(log);
            let (our_log, our_power) =
                dispatch!(level(), simd => (log2(f32x16::splat(simd, power))[0], exp2(f32x16::splat(simd, log))[0]));
            prop_assert!((our_log - log).abs() < 1.1e-4);
            prop_assert!((our_power / power - 1.0).abs() < 1e-4);
        }
    }
}
