//! Sets of cells, a bit for each.

use super::grid::{Cell, Grid};

#[derive(Clone, Debug, PartialEq)]
pub struct Board(pub(super) Vec<u64>);

impl Board {
    pub fn empty(grid: Grid) -> Self {
        Self(vec![0; grid.padded_len() / 64])
    }

    pub fn full(grid: Grid) -> Self {
        let mut board = Self::empty(grid);
        for row in board.0.chunks_mut(grid.stride() / 64).take(grid.rows as usize) {
            for (word, cols_left) in row.iter_mut().zip((1..=grid.cols).rev().step_by(64)) {
                *word = u64::MAX >> (64 - cols_left.min(64));
            }
        }
        board
    }

    pub fn of(grid: Grid, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut board = Self::empty(grid);
        board.refill(cells);
        board
    }

    /// Replaces the contents.
    pub fn refill(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.clear();
        cells.into_iter().for_each(|cell| self.insert(cell));
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[usize::from(cell.0 / 64)] >> (cell.0 % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.0[usize::from(cell.0 / 64)] |= 1 << (cell.0 % 64);
    }

    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.0[usize::from(cell.0 / 64)] &= !(1 << (cell.0 % 64));
    }

    /// Becomes the cells of `whole` that it did not hold.
    pub fn invert_within(&mut self, whole: &Self) {
        self.0.iter_mut().zip(&whole.0).for_each(|(word, whole)| *word = !*word & whole);
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The cells, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        cells_of(self.0.iter().copied())
    }

    /// The cells that are also in `other`, in reading order.
    pub fn shared_with(&self, other: &Self) -> impl Iterator<Item = Cell> {
        cells_of(self.0.iter().zip(&other.0).map(|(ours, theirs)| ours & theirs))
    }
}

fn cells_of(words: impl Iterator<Item = u64>) -> impl Iterator<Item = Cell> {
    words.enumerate().flat_map(|(index, word)| bits(word).map(move |bit| Cell((index * 64 + bit) as u16)))
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
