//! The open list of a best-first search over cells.
//!
//! It seldom holds more than a few dozen, so a vector scan for the least beats a heap and its branches.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::board::{Cell, Grid};

const LANES: usize = 16;

/// The entries scanned in one go. Most lists fit, which makes the loop predictable.
const GROUP: usize = 2 * LANES;

const VACANT: u32 = u32::MAX;

/// Below every key.
const SETTLED: f32 = -1.0;

pub struct Frontier {
    /// The least key that each cell has been offered.
    best: Vec<f32>,
    /// The entries' keys as bits, which sort as the numbers do; vacant from `count` on.
    keys: Vec<u32>,
    cells: Vec<u16>,
    count: usize,
}

impl Frontier {
    pub fn new(grid: Grid) -> Self {
        // Each neighbour offers a cell at most once.
        let capacity = (4 * grid.area()).next_multiple_of(GROUP);
        Self { best: vec![0.0; grid.padded_area()], keys: vec![VACANT; capacity], cells: vec![0; capacity], count: 0 }
    }

    /// Forgets the last search and begins another.
    pub fn restart(&mut self, from: Cell) {
        self.best.fill(f32::INFINITY);
        self.keys[..self.count].fill(VACANT);
        self.count = 0;
        self.offer(from, 0.0);
    }

    #[inline(always)]
    pub fn is_settled(&self, cell: Cell) -> bool {
        self.best[cell] == SETTLED
    }

    /// Whether this key, which must not be negative, is the cell's best so far.
    #[inline(always)]
    pub fn offer(&mut self, cell: Cell, key: f32) -> bool {
        let better = key < self.best[cell];
        if better {
            self.best[cell] = key;
            self.keys[self.count] = key.to_bits();
            self.cells[self.count] = cell as u16;
            self.count += 1;
        }
        better
    }

    /// Takes out the cell with the least key. Each cell comes out once.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, simd: S) -> Option<Cell> {
        while self.count > 0 {
            let slot = if self.count == 1 { 0 } else { self.least(simd) };
            let cell = Cell::from(self.cells[slot]);
            self.count -= 1;
            self.cells[slot] = self.cells[self.count];
            self.keys[slot] = self.keys[self.count];
            self.keys[self.count] = VACANT;
            if !self.is_settled(cell) {
                self.best[cell] = SETTLED;
                return Some(cell);
            }
        }
        None
    }

    /// Each key's lowest bits give way to its slot, so that one minimum finds both.
    #[inline(always)]
    fn least<S: Simd>(&self, simd: S) -> usize {
        let slot_mask = u32::MAX >> (self.count as u32).leading_zeros();
        let mut slots = u32x16::from_fn(simd, |lane| lane as u32);
        let mut least = u32x16::splat(simd, VACANT);
        for group in self.keys[..self.count.next_multiple_of(GROUP)].as_chunks::<GROUP>().0 {
            for keys in group.as_chunks::<LANES>().0 {
                least = least.min((u32x16::from_slice(simd, keys) & !slot_mask) | slots);
                slots += LANES as u32;
            }
        }
        (least.reduce_min() & slot_mask) as usize
    }
}
