//! Random symmetric maps, on which every land cell can be walked to.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::Deserialize;

use super::board::Board;
use super::flood::Flood;
use super::grid::{Cell, Grid, Piece, STEPS, disc};
use super::map::Map;
use super::symmetry::{Symmetry, Viewpoint};
use crate::rng::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Terrain {
    /// Long walls, with corridors and rooms between them.
    Maze,
    /// Scattered lakes.
    Open,
    /// Either, drawn for each game.
    Mixed,
}

/// What kind of maps to make.
#[derive(Clone, Copy, Debug)]
pub struct Generator {
    /// Both sides are multiples of `players`.
    pub grid: Grid,
    pub players: usize,
    /// For each player.
    pub hills: usize,
    pub terrain: Terrain,
}

impl Generator {
    pub fn generate(&self, rng: &mut Rng) -> (Map, Symmetry) {
        let symmetry = self.symmetry(rng);
        let mut map = Map { grid: self.grid, players: self.players, water: Board::empty(self.grid), hills: Vec::new() };
        self.add_hills(&mut map, &symmetry, symmetry.0[0].hill);
        for _ in 1..self.hills {
            let site = self.hill_site(&map, &symmetry, rng);
            self.add_hills(&mut map, &symmetry, site);
        }
        map.hills.sort_unstable();
        self.add_water(&mut map, &symmetry, rng);
        (map, symmetry)
    }

    fn random_cell(&self, rng: &mut Rng) -> Cell {
        self.grid.shifted(Cell::default(), [self.grid.rows, self.grid.cols].map(|side| rng.random_range(0..side)))
    }

    /// The squared distance between the closest two of some cells.
    fn spacing(&self, cells: &[Cell]) -> i32 {
        let gaps = |index| cells[..index].iter().map(move |&other| self.grid.distance2(cells[index], other));
        (0..cells.len()).flat_map(gaps).min().unwrap_or(0)
    }

    /// The roomiest of a few symmetries. Any number of players can be copies along a slanted line round the torus;
    /// two can also be each other's mirror image or half turn.
    fn symmetry(&self, rng: &mut Rng) -> Symmetry {
        let (grid, players) = (self.grid, self.players as i32);
        let orientation = if players == 2 { rng.random_range(0..4) } else { 0 };
        let draw = |_| {
            let first = self.random_cell(rng);
            let slant = rng.random_range(0..players);
            let [down, right] = if grid.rows > grid.cols { [1, slant] } else { [slant, 1] };
            let mut shift = [down * grid.rows / players, right * grid.cols / players];
            // Along a flipped axis, any shift comes back to where it began.
            for (axis, side) in [grid.rows, grid.cols].into_iter().enumerate() {
                if orientation >> axis & 1 == 1 {
                    shift[axis] = rng.random_range(side / 3..=side / 2);
                }
            }
            let viewpoint = |player: i32| Viewpoint {
                hill: grid.shifted(first, shift.map(|by| by * player)),
                orientation: if player == 0 { 0 } else { orientation },
            };
            Symmetry((0..players).map(viewpoint).collect())
        };
        let room = |symmetry: &Symmetry| self.spacing(&symmetry.0.iter().map(|view| view.hill).collect::<Vec<_>>());
        (0..players).map(draw).max_by_key(room).expect("there are players")
    }

    /// The roomiest of a few places for one more hill each.
    fn hill_site(&self, map: &Map, symmetry: &Symmetry, rng: &mut Rng) -> Cell {
        let room = |&site: &Cell| {
            let hills = map.hills.iter().map(|hill| hill.cell).chain(symmetry.images(self.grid, site));
            self.spacing(&hills.collect::<Vec<_>>())
        };
        loop {
            if let Some(site) = (0..20).map(|_| self.random_cell(rng)).max_by_key(room).filter(|site| room(site) > 0) {
                return site;
            }
        }
    }

    fn add_hills(&self, map: &mut Map, symmetry: &Symmetry, site: Cell) {
        map.hills.extend(symmetry.images(self.grid, site).zip(0..).map(|(cell, owner)| Piece { cell, owner }));
    }

    /// Adds walls or lakes one at a time, leaving out each that would close a passage.
    fn add_water(&self, map: &mut Map, symmetry: &Symmetry, rng: &mut Rng) {
        const YARD_RADIUS2: i32 = 8;
        const LARGEST_POCKET: usize = 12;
        let grid = self.grid;
        let maze = self.terrain == Terrain::Maze || self.terrain == Terrain::Mixed && rng.random();
        let area = (grid.rows * grid.cols) as usize;
        let wanted = area * if maze { rng.random_range(22..36) } else { rng.random_range(8..20) } / 100;
        let yard = |hill: Piece| disc(YARD_RADIUS2).map(move |by| grid.shifted(hill.cell, by));
        let yards = Board::of(grid, map.hills.iter().copied().flat_map(yard));
        let pitch = rng.random_range(8..13);
        let (mut flood, mut land) = (Flood::new(grid), Board::full(grid));
        for _ in 0..area / self.players / 25 {
            let shape = if maze { self.wall(pitch, rng) } else { self.lake(rng) };
            let mut left = land.clone();
            let images = shape.iter().flat_map(|&cell| symmetry.images(grid, cell));
            images.filter(|&cell| !yards.contains(cell)).for_each(|cell| left.remove(cell));
            let mainland = flood.reachable(&left, map.hills[0].cell);
            let keeps_hills = map.hills.iter().all(|hill| mainland.contains(hill.cell));
            if keeps_hills && left.count() - mainland.count() <= LARGEST_POCKET * self.players {
                land = mainland;
            }
            if area - land.count() >= wanted {
                break;
            }
        }
        map.water.refill(grid.cells().filter(|&cell| !land.contains(cell)));
    }

    /// A ragged wall along one or two edges of a square lattice.
    fn wall(&self, pitch: i32, rng: &mut Rng) -> Vec<Cell> {
        let corner = self.grid.place(self.random_cell(rng)).map(|at| at - at % pitch);
        let mut cells = Vec::new();
        let mut cell = self.grid.shifted(Cell::default(), corner);
        for _ in 0..rng.random_range(1..=2) {
            let step = STEPS[rng.random_range(0..4)];
            for _ in 0..pitch {
                cell = self.grid.shifted(cell, step);
                cells.extend([[0, 0], [0, 1], [1, 0], [1, 1]].map(|by| self.grid.shifted(cell, by)));
                cells.push(self.grid.shifted(cell, [(); 2].map(|()| rng.random_range(-1..=2))));
            }
        }
        cells
    }

    /// The trail of a random walk.
    fn lake(&self, rng: &mut Rng) -> Vec<Cell> {
        let (start, length) = (self.random_cell(rng), rng.random_range(10..70));
        std::iter::successors(Some(start), |&cell| self.grid.moves(cell).choose(rng).copied()).take(length).collect()
    }
}
