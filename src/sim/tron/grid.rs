//! Cells, directions, and a set of cells laid out for vector instructions.

pub use crate::sim::compass::Direction;

/// The most columns or rows that a map may have.
pub const MAX_SIDE: usize = 128;

/// The 32-bit words in a vector.
pub const LANES: usize = 16;

/// A step off the top or left edge wraps round to a cell that is off every map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub x: u8,
    pub y: u8,
}

impl Cell {
    pub fn new(x: usize, y: usize) -> Self {
        Self { x: x as u8, y: y as u8 }
    }

    pub fn step(self, direction: Direction) -> Self {
        let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][direction as usize];
        Self { x: self.x.wrapping_add_signed(dx), y: self.y.wrapping_add_signed(dy) }
    }

    /// The cell's colour on a checkerboard, 0 or 1.
    pub fn colour(self) -> usize {
        usize::from((self.x ^ self.y) & 1)
    }
}

/// A set of cells, dealt over a block of vectors as cards are dealt: neighbouring rows and columns go to the same bit
/// of different vectors, so that most of a step in any direction needs no shift.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    /// The base-2 logarithms of the block's columns and rows.
    block: [u32; 2],
    words: Vec<u32>,
}

impl Grid {
    /// The cells of a map that pass the test.
    pub fn new(width: usize, height: usize, test: impl Fn(Cell) -> bool) -> Self {
        let block = match width.max(height) {
            ..=32 if height <= 16 => [0, 0],
            ..=32 => [0, 1],
            33..=64 => [1, 2],
            _ => [2, 3],
        };
        let mut grid = Self { width, height, block, words: vec![0; LANES << (block[0] + block[1])] };
        grid.all_cells().for_each(|cell| grid.set(cell, test(cell)));
        grid
    }

    /// Every cell of the map, in reading order, whether in the set or not.
    pub fn all_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The index of a cell's word, and its bit there.
    #[inline]
    pub fn locate(&self, cell: Cell) -> (usize, u32) {
        let ([across, down], x, y) = (self.block, usize::from(cell.x), usize::from(cell.y));
        let vector = (y & ((1 << down) - 1)) << across | x & ((1 << across) - 1);
        (vector * LANES + (y >> down), 1 << (x >> across))
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        usize::from(cell.x) < self.width && usize::from(cell.y) < self.height && {
            let (word, bit) = self.locate(cell);
            self.words[word] & bit != 0
        }
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, member: bool) {
        let (word, bit) = self.locate(cell);
        self.words[word] = if member { self.words[word] | bit } else { self.words[word] & !bit };
    }

    /// The directions from a cell that lead into the set: forward, left, right, back.
    pub fn ways(&self, from: Cell, heading: Direction) -> impl Iterator<Item = Direction> + use<> {
        let open = Direction::ALL.map(|direction| self.contains(from.step(direction)));
        heading.turns().into_iter().filter(move |&direction| open[direction as usize])
    }

    /// How many of a cell's four neighbours are in the set.
    pub fn degree(&self, cell: Cell) -> usize {
        self.ways(cell, Direction::North).count()
    }

    /// The work's result with one of the set's cells taken out meanwhile.
    pub fn without<T>(&mut self, cell: Cell, work: impl FnOnce(&mut Self) -> T) -> T {
        self.set(cell, false);
        let result = work(self);
        self.set(cell, true);
        result
    }
}
