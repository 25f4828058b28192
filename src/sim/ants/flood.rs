//! Growing sets of cells, 512 cells an instruction: by a range, for sight and battle, or step by step, for paths.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask8x64, mask64x8, u8x64, u64x8};

use super::board::Board;
use super::grid::{Cell, Grid, Plane, length2};
use crate::sim::simd::level;

/// Steps on foot from the nearest source.
pub type Distances = Plane<u8>;

/// The distance of a cell that a flood did not reach.
pub const FAR: u8 = u8::MAX;

/// The words in a vector.
const LANES: usize = 8;

/// A vector's worth of a board, on one cache line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([u64; LANES]);

/// Working space for one grid.
pub struct Flood {
    grid: Grid,
    inside: Board,
    /// The growing set, with a spare block at each end.
    reached: Vec<Block>,
    /// A board for each binary digit of a distance.
    digits: Vec<Block>,
}

impl Flood {
    pub fn new(grid: Grid) -> Self {
        let inside = Board::full(grid);
        let blocks = inside.0.len() / LANES;
        Self { grid, inside, reached: vec![Block::default(); blocks + 2], digits: vec![Block::default(); 8 * blocks] }
    }

    /// Sets `reach` to the cells within a squared distance of any of `centres`.
    pub fn within(&mut self, centres: &Board, radius2: i32, reach: &mut Board) {
        dispatch!(level(), simd => self.widen(simd, centres, radius2));
        reach.0.copy_from_slice(self.reached());
    }

    /// Sets `distances` up to `depth` steps over `open` cells. Each source has a handicap, which is its own distance;
    /// they must come in order of it.
    pub fn distances(
        &mut self,
        open: &Board,
        sources: impl IntoIterator<Item = (u8, Cell)>,
        depth: u8,
        distances: &mut Distances,
    ) {
        self.reached.fill(Block::default());
        let (mut steps, depth) = (0, depth.min(FAR - 1));
        for (handicap, cell) in sources.into_iter().take_while(|&(handicap, _)| handicap <= depth) {
            while steps < handicap {
                steps = self.walk(open, steps, handicap);
            }
            self.add(cell);
        }
        steps = self.walk(open, steps, depth);
        self.decode(steps, distances);
    }

    /// The cells that can be walked to from `start`, however far away.
    pub fn reachable(&mut self, open: &Board, start: Cell) -> Board {
        self.reached.fill(Block::default());
        self.add(start);
        while self.walk(open, 0, FAR) == FAR {}
        Board(self.reached().iter().zip(&open.0).map(|(reached, open)| reached & open).collect())
    }

    fn add(&mut self, cell: Cell) {
        cast_slice_mut::<_, u64>(&mut self.reached)[LANES + usize::from(cell.0 / 64)] |= 1 << (cell.0 % 64);
    }

    fn reached(&self) -> &[u64] {
        cast_slice(&self.reached[1..self.reached.len() - 1])
    }

    /// Builds the disc from its widest rows to its narrowest, widening all that is there by one cell in between.
    #[inline(always)]
    fn widen<S: Simd>(&mut self, simd: S, centres: &Board, radius2: i32) {
        let rows = Rows::new(simd, self.grid);
        let words = centres.0.len();
        // Two copies end to end can be read from any row on.
        let twice: &mut [u64] = cast_slice_mut(&mut self.digits);
        twice[..words].copy_from_slice(&centres.0);
        twice[rows.used..][..words].copy_from_slice(&centres.0);
        let from_row = |row: i32| {
            let start = row.rem_euclid(self.grid.rows) as usize * rows.width;
            twice[start..][..words].as_chunks::<LANES>().0
        };
        let inside = self.inside.0.as_chunks::<LANES>().0;
        self.reached.fill(Block::default());
        let mut down = 0;
        for half_width in (0..=radius2.isqrt()).rev() {
            while length2([down, half_width]) <= radius2 {
                for ((block, below), above) in self.reached[1..].iter_mut().zip(from_row(down)).zip(from_row(-down)) {
                    block.0 = (load(simd, &block.0) | load(simd, below) | load(simd, above)).to_array();
                }
                down += 1;
            }
            for (block, inside) in self.reached[1..].iter_mut().zip(inside) {
                let here = load(simd, &block.0) & load(simd, inside);
                let wider = if half_width == 0 { here } else { (here | rows.sideways(here)) & load(simd, inside) };
                block.0 = wider.to_array();
            }
        }
    }

    /// Takes the steps after `taken` up to `last`, or until nothing more is reached. Returns the last one taken.
    fn walk(&mut self, open: &Board, taken: u8, last: u8) -> u8 {
        dispatch!(level(), simd => self.walk_with(simd, open, taken, last))
    }

    /// Every cell not yet reached counts the steps in Gray code. A step changes one digit of that, so it has only
    /// one board of `digits` to touch.
    #[inline(always)]
    fn walk_with<S: Simd>(&mut self, simd: S, open: &Board, taken: u8, last: u8) -> u8 {
        let rows = Rows::new(simd, self.grid);
        let open = open.0.as_chunks::<LANES>().0;
        let board = &mut self.reached[..open.len() + 2];
        for step in (taken..last).map(|taken| taken + 1) {
            let digit = &mut self.digits[step.trailing_zeros() as usize * open.len()..][..open.len()];
            if step.is_power_of_two() {
                digit.fill(Block::default());
            }
            rows.wrap(cast_slice_mut(board));
            let mut gained = u64x8::splat(simd, 0);
            let (mut before, mut here) = (load(simd, &board[0].0), load(simd, &board[1].0));
            for at in 0..open.len() {
                let after = load(simd, &board[at + 2].0);
                let fresh = (rows.sideways(here) | rows.upright(before, here, after)) & load(simd, &open[at]) & !here;
                digit[at].0 = (load(simd, &digit[at].0) ^ !here).to_array();
                board[at + 1].0 = (here | fresh).to_array();
                gained |= fresh;
                (before, here) = (here, after);
            }
            if !gained.simd_ne(0).any_true() {
                return step;
            }
        }
        last
    }

    /// Turns the Gray digits into a byte for each cell.
    fn decode(&mut self, steps: u8, distances: &mut Distances) {
        distances.0.resize(self.grid.padded_len(), FAR);
        dispatch!(level(), simd => self.decode_with(simd, steps, distances));
    }

    #[inline(always)]
    fn decode_with<S: Simd>(&self, simd: S, steps: u8, distances: &mut Distances) {
        let blocks = self.reached.len() - 2;
        for (at, bytes) in distances.0.as_chunks_mut::<{ 64 * LANES }>().0.iter_mut().enumerate() {
            let reached = &self.reached[at + 1].0;
            if !load(simd, reached).simd_ne(0).any_true() {
                bytes.fill(FAR);
                continue;
            }
            let mut sums = [u8x64::splat(simd, 0); LANES];
            for digit in 0..u8::BITS - steps.leading_zeros() {
                // A Gray digit flips the binary digits from its own down.
                let flips = u8x64::splat(simd, u8::MAX >> (7 - digit));
                for (sum, &word) in sums.iter_mut().zip(&self.digits[digit as usize * blocks + at].0) {
                    *sum = mask8x64::from_bitmask(simd, word).select(*sum ^ flips, *sum);
                }
            }
            for ((bytes, sum), &word) in bytes.chunks_exact_mut(64).zip(sums).zip(reached) {
                mask8x64::from_bitmask(simd, word).select(sum, u8x64::splat(simd, FAR)).store_slice(bytes);
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, words: &[u64; LANES]) -> u64x8<S> {
    u64x8::load_array_ref(simd, words)
}

/// How rows lie in a board's words. A vector holds a whole number of rows.
struct Rows<S: Simd> {
    /// Words in a row, and in all rows.
    width: usize,
    used: usize,
    /// Where in a row its last column is.
    last_word: usize,
    last_bit: u32,
    /// The lanes that hold a first column, and a last one.
    starts: mask64x8<S>,
    ends: mask64x8<S>,
}

impl<S: Simd> Rows<S> {
    #[inline(always)]
    fn new(simd: S, grid: Grid) -> Self {
        let width = grid.stride() / 64;
        let last_word = (grid.cols as usize - 1) / 64;
        let starts = [0xff, 0x55, 0x11][width / 2];
        Self {
            width,
            used: width * grid.rows as usize,
            last_word,
            last_bit: (grid.cols as u32 - 1) % 64,
            starts: mask64x8::from_bitmask(simd, starts),
            ends: mask64x8::from_bitmask(simd, starts << last_word),
        }
    }

    /// Copies the last row above the first, and the first below the last.
    #[inline(always)]
    fn wrap(&self, board: &mut [u64]) {
        for word in 0..self.width {
            board[LANES - self.width + word] = board[LANES + self.used - self.width + word];
            board[LANES + self.used + word] = board[LANES + word];
        }
    }

    /// The cells east or west of a set one. Bits past the last column are garbage.
    #[inline(always)]
    fn sideways(&self, here: u64x8<S>) -> u64x8<S> {
        let (previous, next) = (here.slide::<7>(here), here.slide::<1>(here));
        let (last, first) = match self.last_word {
            0 => (here, here),
            1 => (next, previous),
            2 => (here.slide::<2>(here), here.slide::<6>(here)),
            _ => (here.slide::<3>(here), here.slide::<5>(here)),
        };
        let from_west = self.starts.select(last >> self.last_bit, previous >> 63);
        let from_east = self.ends.select(first << self.last_bit, next << 63);
        here << 1 | here >> 1 | from_west | from_east
    }

    /// The cells north or south of a set one, given the vectors on each side of a board that is [wrapped](Self::wrap).
    #[inline(always)]
    fn upright(&self, before: u64x8<S>, here: u64x8<S>, after: u64x8<S>) -> u64x8<S> {
        match self.last_word {
            0 => before.slide::<7>(here) | here.slide::<1>(after),
            1 => before.slide::<6>(here) | here.slide::<2>(after),
            _ => before.slide::<4>(here) | here.slide::<4>(after),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rng::{Rng, stream};

    /// Grids of every row width, with sides on and around the edges of words and vectors.
    fn grids() -> impl Iterator<Item = (Grid, Rng)> {
        let sizes =
            [(1, 1), (2, 3), (9, 63), (8, 64), (7, 65), (12, 128), (5, 129), (3, 192), (6, 200), (4, 256), (256, 2)];
        sizes.into_iter().map(|(rows, cols)| (Grid::new(rows, cols).unwrap(), stream(cols as u64, "flood", &[])))
    }

    #[test]
    fn ranges_agree_with_squared_distances() {
        for (grid, mut rng) in grids() {
            let mut flood = Flood::new(grid);
            for radius2 in [0, 1, 2, 5, 13, 77, 400] {
                let corner = grid.shifted(Cell(0), [-1, -1]);
                let centres = Board::of(grid, grid.cells().filter(|&cell| cell == corner || rng.random_ratio(1, 90)));
                let mut reach = Board::full(grid);
                flood.within(&centres, radius2, &mut reach);
                let near = |&cell: &Cell| centres.cells().any(|centre| grid.distance2(centre, cell) <= radius2);
                assert_eq!(reach, Board::of(grid, grid.cells().filter(near)), "{grid:?}, {radius2}");
            }
        }
    }

    #[test]
    fn distances_agree_with_a_plain_search() {
        for (grid, mut rng) in grids() {
            let mut flood = Flood::new(grid);
            for depth in [254, 0, 1, 8, 37] {
                let open = Board::of(grid, grid.cells().filter(|_| rng.random_ratio(5, 6)));
                let sources = [0, 3, 30]
                    .map(|handicap| (handicap, grid.shifted(Cell(0), [0, 0].map(|_| rng.random_range(0..256)))));
                let mut found = Distances::default();
                flood.distances(&open, sources, depth, &mut found);

                let mut expected = Plane::new(grid, FAR);
                let mut edge = Vec::new();
                for steps in 0..=depth {
                    edge.extend(sources.iter().filter(|source| source.0 == steps).map(|source| source.1));
                    edge.retain(|&cell| expected[cell] == FAR && std::mem::replace(&mut expected[cell], steps) == FAR);
                    edge = edge.iter().flat_map(|&cell| grid.moves(cell)).filter(|&cell| open.contains(cell)).collect();
                }
                assert!(grid.cells().all(|cell| found[cell] == expected[cell]), "{grid:?}, {depth}");
            }
        }
    }
}
