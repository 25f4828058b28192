//! Sixteen floats at a time, with only those operations that round alike at every vector level.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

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

#[inline(always)]
pub fn length_squared<S: Simd>(x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
    x.mul_add_precise(x, y * y)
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
    let high = rest.mul_add_precise(0.055_171_67, 0.242_611_15).mul_add_precise(rest, 0.693_260_97);
    let power_of_rest: i32x16<S> = high.mul_add_precise(rest, 0.999_928_06).bitcast();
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
