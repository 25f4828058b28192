//! A set of cells in vector registers, laid out as in [`Grid`].
//!
//! Everything is inlined and closures are avoided, so that the code takes on its caller's instruction set.

use std::ops::{BitAnd, BitOr, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};

use super::grid::{Cell, Grid, LANES};

#[derive(Clone, Copy)]
pub struct Cells<S: Simd, const N: usize>([u32x16<S>; N]);

/// The set whose vector `i` is given by an expression.
macro_rules! vectors {
    ($like:expr, |$i:ident| $vector:expr) => {{
        let mut result = $like;
        for $i in 0..N {
            result.0[$i] = $vector;
        }
        result
    }};
}

impl<S: Simd, const N: usize> Cells<S, N> {
    /// The vectors in a row of the block, which is twice as high as it is wide.
    const ACROSS: usize = N.div_ceil(2).isqrt();

    #[inline(always)]
    pub fn simd(self) -> S {
        self.0[0].token()
    }

    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self([u32x16::splat(simd, 0); N])
    }

    #[inline(always)]
    pub fn load(simd: S, grid: &Grid) -> Self {
        let words = &grid.words()[..N * LANES];
        vectors!(Self::none(simd), |i| u32x16::from_slice(simd, &words[i * LANES..][..LANES]))
    }

    #[inline(always)]
    pub fn single(simd: S, grid: &Grid, cell: Cell) -> Self {
        let (word, bit) = grid.locate(cell);
        let lanes = u32x16::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        let (none, bit) = (Self::none(simd), u32x16::splat(simd, bit));
        vectors!(none, |i| (lanes + (i * LANES) as u32).simd_eq(word as u32).select(bit, none.0[i]))
    }

    /// One of the cells, if there are any.
    #[inline(always)]
    pub fn first(self) -> Option<Self> {
        let simd = self.simd();
        let none = Self::none(simd);
        for i in 0..N {
            let lanes = self.0[i].simd_ne(0).to_bitmask();
            if lanes != 0 {
                let lane = mask32x16::from_bitmask(simd, lanes & lanes.wrapping_neg());
                let lowest = lane.select(self.0[i] & (none.0[0] - self.0[i]), none.0[0]);
                return Some(vectors!(none, |j| if j == i { lowest } else { none.0[0] }));
            }
        }
        None
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        let mut all = self.0[0];
        for i in 1..N {
            all |= self.0[i];
        }
        all.simd_ne(0).any_true()
    }

    /// The number of cells in each lane, so that several counts can share one sum.
    #[inline(always)]
    pub fn counts(self) -> u32x16<S> {
        let mut counts = self.0[0].count_ones();
        for i in 1..N {
            counts += self.0[i].count_ones();
        }
        counts
    }

    #[inline(always)]
    pub fn moved_north(self) -> Self {
        let last = N - Self::ACROSS;
        vectors!(self, |i| if i < last { self.0[i + Self::ACROSS] } else { self.0[i - last].slide::<1>(0) })
    }

    #[inline(always)]
    pub fn moved_south(self) -> Self {
        let (last, zero) = (N - Self::ACROSS, u32x16::splat(self.simd(), 0));
        vectors!(self, |i| if i < Self::ACROSS { zero.slide::<15>(self.0[i + last]) } else { self.0[i - Self::ACROSS] })
    }

    #[inline(always)]
    pub fn moved_west(self) -> Self {
        let last = Self::ACROSS - 1;
        vectors!(self, |i| if i % Self::ACROSS < last { self.0[i + 1] } else { self.0[i - last] >> 1 })
    }

    #[inline(always)]
    pub fn moved_east(self) -> Self {
        let last = Self::ACROSS - 1;
        vectors!(self, |i| if i % Self::ACROSS > 0 { self.0[i - 1] } else { self.0[i + last] << 1 })
    }

    /// The cells and their neighbours.
    #[inline(always)]
    pub fn grown(self) -> Self {
        self | self.moved_east() | self.moved_west() | self.moved_north() | self.moved_south()
    }

    /// The part of `area` that is connected to these cells of it.
    #[inline(always)]
    pub fn flood(mut self, area: Self) -> Self {
        loop {
            let near = self.grown() & area;
            self = near.grown() & area;
            if !(self - near).any() {
                return self;
            }
        }
    }

    /// The cells whose neighbours cannot all reach one another within the ring of eight around the cell.
    #[inline(always)]
    pub fn necks(self) -> Self {
        // Each of these holds the cells whose neighbour on that side is in the set.
        let (north, south, east, west) = (self.moved_south(), self.moved_north(), self.moved_west(), self.moved_east());
        // Going clockwise, a neighbour starts a new group unless a corner joins it to the one before.
        let starts = [
            north - (west & north.moved_east()),
            east - (north & north.moved_west()),
            south - (east & south.moved_west()),
            west - (south & south.moved_east()),
        ];
        self & (starts[0] & starts[1] | starts[2] & starts[3] | (starts[0] | starts[1]) & (starts[2] | starts[3]))
    }

    /// For each lane, the sum over its cells of their neighbours in `free`.
    #[inline(always)]
    pub fn edge_counts(self, free: Self) -> u32x16<S> {
        let along = (self & free.moved_east()).counts() + (self & free.moved_west()).counts();
        along + (self & free.moved_north()).counts() + (self & free.moved_south()).counts()
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, |$a:ident, $b:ident| $vector:expr) => {
        impl<S: Simd, const N: usize> $name for Cells<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                vectors!(self, |i| {
                    let ($a, $b) = (self.0[i], other.0[i]);
                    $vector
                })
            }
        }
    };
}

operator!(BitAnd, bitand, |a, b| a & b);
operator!(BitOr, bitor, |a, b| a | b);
operator!(Sub, sub, |a, b| a & !b);

/// The totals of two counts by lane, in one sum. Even the edges of the largest map fit in 16 bits.
#[inline(always)]
pub fn totals<S: Simd>(first: u32x16<S>, second: u32x16<S>) -> [u32; 2] {
    let sum = (first | second << 16).reduce_sum();
    [sum & 0xffff, sum >> 16]
}
