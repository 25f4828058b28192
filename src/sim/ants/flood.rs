//! Growing sets of cells, 512 cells an instruction: by a range, for sight and battle, or step by step, for paths.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask8x64, mask64x8, u8x64, u64x8};

use super::board::Board;
use super::grid::{Cell, Grid, Plane, length2};
use crate::sim::simd::level;

/// Steps on foot from the nearest source.
pub type Distances = Plane<u8>;

/// The distance of a cell that a flood did not reach.
pub const FAR: u8 = u8::MAX;

/// The words in a vector. Working boards have as many spare at each end, so that rows can be read shifted.
const LANES: usize = 8;

/// Working space for one grid.
pub struct Flood {
    grid: Grid,
    inside: Board,
    boards: [Vec<u64>; 2],
    /// A board for each binary digit of a distance.
    digits: Vec<u64>,
}

impl Flood {
    pub fn new(grid: Grid) -> Self {
        let inside = Board::full(grid);
        let words = inside.0.len();
        Self { grid, inside, boards: [(); 2].map(|()| vec![0; words + 2 * LANES]), digits: vec![0; 8 * words] }
    }

    /// Sets `reach` to the cells within a squared distance of any of `centres`.
    pub fn within(&mut self, centres: &Board, radius2: i32, reach: &mut Board) {
        dispatch!(level(), simd => self.within_with(simd, centres, radius2, reach));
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
        distances.0.resize(self.grid.padded_len(), FAR);
        let sources = &mut sources.into_iter();
        self.walk(open, sources, depth.min(FAR - 1), Some(distances));
    }

    /// The cells that can be walked to from `start`, however far away.
    pub fn reachable(&mut self, open: &Board, start: Cell) -> Board {
        let mut reached = Board::of(self.grid, [start]);
        loop {
            let sources = &mut reached.cells().map(|cell| (0, cell)).collect::<Vec<_>>().into_iter();
            let steps = self.walk(open, sources, FAR - 1, None);
            reached
                .0
                .iter_mut()
                .zip(&self.boards[0][LANES..])
                .zip(&open.0)
                .for_each(|((word, found), open)| *word = found & open);
            if steps < FAR - 1 {
                return reached;
            }
        }
    }

    /// Not generic, so that it is compiled once for each vector level.
    fn walk(
        &mut self,
        open: &Board,
        sources: &mut dyn Iterator<Item = (u8, Cell)>,
        depth: u8,
        distances: Option<&mut Distances>,
    ) -> u8 {
        dispatch!(level(), simd => {
            let steps = self.spread(simd, open, sources, depth);
            if let Some(distances) = distances {
                self.decode(simd, steps, distances);
            }
            steps
        })
    }

    /// Builds the disc from its widest rows to its narrowest, widening all that is there by one cell in between.
    #[inline(always)]
    fn within_with<S: Simd>(&mut self, simd: S, centres: &Board, radius2: i32, reach: &mut Board) {
        let rows = Rows::new(simd, self.grid);
        let [now, next] = &mut self.boards;
        let words = centres.0.len();
        // Two copies end to end can be read from any row on.
        let twice = &mut self.digits;
        twice[..words].copy_from_slice(&centres.0);
        twice[rows.used..][..words].copy_from_slice(&centres.0);
        now.fill(0);
        let mut down = 0;
        for half_width in (0..=radius2.isqrt()).rev() {
            for at in (0..words).step_by(LANES) {
                let window = window(now, at);
                store(load(simd, window, LANES) | rows.sideways(window), next, LANES + at);
            }
            while length2([down, half_width]) <= radius2 {
                let [below, above] = [down, -down].map(|by| by.rem_euclid(self.grid.rows) as usize * rows.width);
                for at in (0..words).step_by(LANES) {
                    let added = load(simd, twice, below + at) | load(simd, twice, above + at);
                    store(load(simd, next, LANES + at) | added, next, LANES + at);
                }
                down += 1;
            }
            for at in (0..words).step_by(LANES) {
                store(load(simd, next, LANES + at) & load(simd, &self.inside.0, at), now, LANES + at);
            }
        }
        reach.0.copy_from_slice(&now[LANES..][..words]);
    }

    /// Leaves the cells reached in the first working board and returns the steps taken. Every cell not yet reached
    /// counts the steps in Gray code, in which a step changes one digit, so a step touches one board of `digits`.
    #[inline(always)]
    fn spread<S: Simd>(
        &mut self,
        simd: S,
        open: &Board,
        sources: &mut dyn Iterator<Item = (u8, Cell)>,
        depth: u8,
    ) -> u8 {
        let rows = Rows::new(simd, self.grid);
        let [now, next] = &mut self.boards;
        let words = open.0.len();
        let mut sources = sources.peekable();
        now.fill(0);
        let mut steps = 0;
        let mut growing = true;
        loop {
            while let Some((_, cell)) = sources.next_if(|&(handicap, _)| handicap <= steps) {
                now[LANES + usize::from(cell.0 / 64)] |= 1 << (cell.0 % 64);
                growing = true;
            }
            if steps == depth || !growing && sources.peek().is_none() {
                return steps;
            }
            steps += 1;
            let digit = &mut self.digits[steps.trailing_zeros() as usize * words..][..words];
            if steps.is_power_of_two() {
                digit.fill(0);
            }
            rows.wrap(now);
            let mut gained = u64x8::splat(simd, 0);
            for at in (0..words).step_by(LANES) {
                let window = window(now, at);
                let reached = load(simd, window, LANES);
                let fresh = (rows.sideways(window) | rows.upright(window)) & load(simd, &open.0, at) & !reached;
                store(load(simd, digit, at) ^ !reached, digit, at);
                store(reached | fresh, next, LANES + at);
                gained |= fresh;
            }
            growing = gained.simd_ne(0).any_true();
            std::mem::swap(now, next);
        }
    }

    /// Turns the Gray digits into a byte for each cell.
    #[inline(always)]
    fn decode<S: Simd>(&self, simd: S, steps: u8, distances: &mut Distances) {
        let words = self.inside.0.len();
        let digits = (u8::BITS - steps.leading_zeros()) as usize;
        let reached = &self.boards[0][LANES..];
        for (at, (bytes, &reached)) in distances.0.chunks_exact_mut(64).zip(reached).enumerate() {
            let mut distance = u8x64::splat(simd, FAR);
            if reached != 0 {
                let (mut bit, mut sum) = (0, u8x64::splat(simd, 0));
                for digit in (0..digits).rev() {
                    bit ^= self.digits[digit * words + at];
                    sum += sum;
                    sum = mask8x64::from_bitmask(simd, bit).select(sum + 1, sum);
                }
                distance = mask8x64::from_bitmask(simd, reached).select(sum, distance);
            }
            distance.store_slice(bytes);
        }
    }
}

/// A vector of a working board, with a vector's worth of words on each side.
type Window = [u64; 3 * LANES];

#[inline(always)]
fn window(board: &[u64], at: usize) -> &Window {
    board[at..].first_chunk().expect("working boards have spare words at both ends")
}

#[inline(always)]
fn load<S: Simd>(simd: S, words: &[u64], at: usize) -> u64x8<S> {
    u64x8::from_slice(simd, &words[at..at + LANES])
}

#[inline(always)]
fn store<S: Simd>(vector: u64x8<S>, words: &mut [u64], at: usize) {
    vector.store_slice(&mut words[at..at + LANES]);
}

/// How rows lie in a board's words.
struct Rows<S: Simd> {
    simd: S,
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
        let width = (grid.stride() / 64).min(4);
        let last_word = ((grid.cols as usize - 1) / 64).min(3);
        let starts = 0xff / ((1 << width) - 1);
        Self {
            simd,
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
    fn sideways(&self, window: &Window) -> u64x8<S> {
        let simd = self.simd;
        let from_west = load(simd, window, LANES - 1) >> 63;
        let from_east = load(simd, window, LANES + 1) << 63;
        let round_west = load(simd, window, LANES + self.last_word) >> self.last_bit;
        let round_east = load(simd, window, LANES - self.last_word) << self.last_bit;
        let here = load(simd, window, LANES);
        here << 1 | here >> 1 | self.starts.select(round_west, from_west) | self.ends.select(round_east, from_east)
    }

    /// The cells north or south of a set one, on a board that is [wrapped](Self::wrap).
    #[inline(always)]
    fn upright(&self, window: &Window) -> u64x8<S> {
        load(self.simd, window, LANES - self.width) | load(self.simd, window, LANES + self.width)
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
