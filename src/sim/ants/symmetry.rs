//! The ways in which a map looks the same to every player. Food is dealt along one of them.

use super::grid::{Cell, Grid, Plane};
use super::map::Map;

/// The search gives up after so many partial choices; real maps take a few hundred.
const MAX_CHOICES: usize = 200_000;

/// It also stops when it has compared so many cells.
const MAX_COMPARISONS: usize = 200_000_000;

/// A player's counterpart of the first hill of player 0, and how its surroundings are turned or mirrored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub hill: Cell,
    /// Bit 0 flips rows, bit 1 flips columns, and bit 2 swaps the two beforehand.
    pub orientation: u8,
}

impl Viewpoint {
    /// The cell that lies at this offset from the hill, as this player sees it.
    pub fn at(self, grid: Grid, [down, right]: [i32; 2]) -> Cell {
        let [down, right] = if self.orientation & 4 == 0 { [down, right] } else { [right, down] };
        let flip = |bit: u8, length: i32| if self.orientation & bit == 0 { length } else { -length };
        grid.shifted(self.hill, [flip(1, down), flip(2, right)])
    }

    /// A cell on no mirror line through the hill, which therefore tells orientations apart.
    fn mark(self, grid: Grid) -> Cell {
        self.at(grid, [1, 2])
    }
}

/// A viewpoint for each player.
#[derive(Clone, Debug, PartialEq)]
pub struct Symmetry(pub Vec<Viewpoint>);

impl Symmetry {
    /// All symmetries of a map.
    pub fn all(map: &Map) -> Vec<Self> {
        let mut terrain = Plane::new(map.grid, Terrain::Land);
        map.water.cells().for_each(|cell| terrain[cell] = Terrain::Water);
        map.hills.iter().for_each(|hill| terrain[hill.cell] = Terrain::Hill(hill.owner));
        let Some(anchor) = map.hills_of(0).next().map(|hill| hill.cell) else { return Vec::new() };
        let mut search = Search { map, anchor, terrain, fitting: Vec::new(), found: Vec::new(), choices: 0 };
        search.fitting = (0..map.players).map(|player| search.viewpoints_of(player)).collect();
        search.extend(&mut vec![Viewpoint { hill: anchor, orientation: 0 }]);
        search.found
    }

    /// A cell's counterpart for each player. They coincide on a mirror line or a centre of rotation.
    pub fn images(&self, grid: Grid, cell: Cell) -> impl Iterator<Item = Cell> {
        let ([row, col], [anchor_row, anchor_col]) = (grid.place(cell), grid.place(self.0[0].hill));
        self.0.iter().map(move |viewpoint| viewpoint.at(grid, [row - anchor_row, col - anchor_col]))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Terrain {
    Land,
    Water,
    Hill(u8),
    Mark,
}

struct Search<'a> {
    map: &'a Map,
    anchor: Cell,
    terrain: Plane<Terrain>,
    /// For each player, the viewpoints that fit when taken alone.
    fitting: Vec<Vec<Viewpoint>>,
    found: Vec<Symmetry>,
    choices: usize,
}

impl Search<'_> {
    fn viewpoints_of(&self, player: usize) -> Vec<Viewpoint> {
        let turned = |hill| (0..8).map(move |orientation| Viewpoint { hill, orientation });
        let viewpoints = self.map.hills_of(player).flat_map(|hill| turned(hill.cell));
        viewpoints.filter(|&viewpoint| self.fits(&self.terrain, player, viewpoint)).collect()
    }

    fn image(&self, viewpoint: Viewpoint, cell: Cell) -> Cell {
        let grid = self.map.grid;
        let [down, right] = grid.place(self.anchor);
        viewpoint.at(grid, grid.place(grid.shifted(cell, [-down, -right])))
    }

    fn fits(&self, terrain: &Plane<Terrain>, player: usize, viewpoint: Viewpoint) -> bool {
        // Hills go first, as they rule out most viewpoints at once.
        let mut cells = self.map.hills.iter().map(|hill| hill.cell).chain(self.map.grid.cells());
        cells.all(|cell| match (terrain[cell], terrain[self.image(viewpoint, cell)]) {
            (Terrain::Hill(from), Terrain::Hill(to)) => (from == 0) == (usize::from(to) == player),
            (from, to) => from == to,
        })
    }

    /// Tries each viewpoint of the next player.
    fn extend(&mut self, chosen: &mut Vec<Viewpoint>) {
        let Map { grid, players, .. } = *self.map;
        self.choices += 1;
        if self.choices > MAX_CHOICES || !self.marks_can_close(chosen) {
            return;
        }
        if chosen.len() == players {
            self.choices += players * grid.padded_len() / (MAX_COMPARISONS / MAX_CHOICES);
            let mut marked = self.terrain.clone();
            chosen.iter().for_each(|viewpoint| marked[viewpoint.mark(grid)] = Terrain::Mark);
            if chosen.iter().enumerate().all(|(player, &viewpoint)| self.fits(&marked, player, viewpoint)) {
                self.found.push(Symmetry(chosen.clone()));
            }
            return;
        }
        for viewpoint in self.fitting[chosen.len()].clone() {
            chosen.push(viewpoint);
            self.extend(chosen);
            chosen.pop();
        }
    }

    /// Marks must map to marks, and there is at most one for each player. This prunes nearly every wrong choice.
    fn marks_can_close(&self, chosen: &[Viewpoint]) -> bool {
        let mut marks = vec![chosen[0].mark(self.map.grid)];
        for next in 0..self.map.players {
            let Some(&mark) = marks.get(next) else { break };
            for image in chosen.iter().map(|&viewpoint| self.image(viewpoint, mark)) {
                if !marks.contains(&image) {
                    marks.push(image);
                }
            }
        }
        marks.len() <= self.map.players
    }
}
