//! The torus: cells, steps and distances as the crow flies.

use std::ops::{Index, IndexMut};

pub use crate::sim::compass::Direction;

/// The most rows or columns that a map may have.
pub const MAX_SIDE: usize = 256;

/// A place on a [`Grid`]. Cells sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(pub(super) u16);

/// An ant or a hill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub cell: Cell,
    pub owner: u8,
}

/// The last of [`Grid::moves`].
pub const STAY: usize = 4;

/// The change in row and column that each of [`Grid::moves`] makes.
pub const STEPS: [[i32; 2]; 5] = [[-1, 0], [0, 1], [1, 0], [0, -1], [0, 0]];

/// A map's size. Rows are padded to 64, 128 or 256 cells, so that each is a whole number of machine words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub rows: i32,
    pub cols: i32,
    shift: u32,
}

impl Grid {
    /// `None` unless both sides are from 1 to [`MAX_SIDE`].
    pub fn new(rows: usize, cols: usize) -> Option<Self> {
        let fits = |side| (1..=MAX_SIDE).contains(&side);
        (fits(rows) && fits(cols)).then(|| Self {
            rows: rows as i32,
            cols: cols as i32,
            shift: cols.next_power_of_two().max(64).ilog2(),
        })
    }

    /// The cells in a padded row.
    pub(super) fn stride(self) -> usize {
        1 << self.shift
    }

    /// The cells in all padded rows, rounded up to whole 512-bit vectors.
    pub(super) fn padded_len(self) -> usize {
        (self.rows as usize * self.stride()).next_multiple_of(512)
    }

    #[inline]
    fn at(self, row: i32, col: i32) -> Cell {
        Cell((row << self.shift | col) as u16)
    }

    /// `None` off the grid.
    pub fn cell(self, row: i64, col: i64) -> Option<Cell> {
        let inside = (0..self.rows.into()).contains(&row) && (0..self.cols.into()).contains(&col);
        inside.then(|| self.at(row as i32, col as i32))
    }

    /// The row and the column.
    #[inline]
    pub fn place(self, cell: Cell) -> [i32; 2] {
        [i32::from(cell.0) >> self.shift, i32::from(cell.0) & ((1 << self.shift) - 1)]
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.lattice(1)
    }

    /// The cells of every so many rows and columns, in reading order.
    pub fn lattice(self, pitch: usize) -> impl Iterator<Item = Cell> {
        (0..self.rows)
            .step_by(pitch)
            .flat_map(move |row| (0..self.cols).step_by(pitch).map(move |col| self.at(row, col)))
    }

    /// The cell so many rows and columns further on.
    #[inline]
    pub fn shifted(self, cell: Cell, [down, right]: [i32; 2]) -> Cell {
        let wrap = |at: i32, side: i32| if (0..side).contains(&at) { at } else { at.rem_euclid(side) };
        let [row, col] = self.place(cell);
        self.at(wrap(row + down, self.rows), wrap(col + right, self.cols))
    }

    /// Where an ant ends up by going north, east, south or west, or by staying.
    #[inline]
    pub fn moves(self, cell: Cell) -> [Cell; 5] {
        let [row, col] = self.place(cell);
        let before = |at: i32, side: i32| if at == 0 { side - 1 } else { at - 1 };
        let after = |at: i32, side: i32| if at == side - 1 { 0 } else { at + 1 };
        [
            self.at(before(row, self.rows), col),
            self.at(row, after(col, self.cols)),
            self.at(after(row, self.rows), col),
            self.at(row, before(col, self.cols)),
            cell,
        ]
    }

    /// The rows and columns from one cell to another, the short way round.
    #[inline]
    pub fn offset(self, from: Cell, to: Cell) -> [i32; 2] {
        let short = |gap: i32, side: i32| gap + side * (i32::from(2 * gap < -side) - i32::from(2 * gap > side));
        let ([from_row, from_col], [to_row, to_col]) = (self.place(from), self.place(to));
        [short(to_row - from_row, self.rows), short(to_col - from_col, self.cols)]
    }

    /// The squared distance, by which the rules measure all ranges.
    #[inline]
    pub fn distance2(self, from: Cell, to: Cell) -> i32 {
        // In 16 bits, which the compiler vectorises well.
        let gap = |a: u16, b: u16, side: i32| a.abs_diff(b).min(side as u16 - a.abs_diff(b));
        let col_mask = (1 << self.shift) - 1;
        let down = gap(from.0 >> self.shift, to.0 >> self.shift, self.rows);
        let right = gap(from.0 & col_mask, to.0 & col_mask, self.cols);
        (down * down + right * right).into()
    }
}

#[inline]
pub fn length2([down, right]: [i32; 2]) -> i32 {
    down * down + right * right
}

/// All offsets within a squared distance.
pub fn disc(radius2: i32) -> impl Iterator<Item = [i32; 2]> {
    let reach = radius2.isqrt();
    let square = (-reach..=reach).flat_map(move |down| (-reach..=reach).map(move |right| [down, right]));
    square.filter(move |&offset| length2(offset) <= radius2)
}

/// A value for each cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plane<T>(pub(super) Vec<T>);

impl<T: Clone> Plane<T> {
    pub fn new(grid: Grid, value: T) -> Self {
        Self(vec![value; grid.padded_len()])
    }
}

impl<T> Index<Cell> for Plane<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: Cell) -> &T {
        &self.0[usize::from(cell.0)]
    }
}

impl<T> IndexMut<Cell> for Plane<T> {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[usize::from(cell.0)]
    }
}
