//! Walking downhill on a map of distances, for many walkers at little cost each.

use fearless_simd::dispatch;

use super::flood::Distances;
use super::grid::{Cell, Grid, Plane, STAY};
use crate::sim::simd::level;

pub struct Slopes {
    grid: Grid,
    /// All bits set, except on the map's edges, where a step may wrap.
    interior: Plane<u8>,
    /// A bit for each direction that leads downhill; none on the edges.
    ways: Plane<u8>,
    /// What a step in each direction adds to an interior cell.
    strides: [i16; STAY],
}

impl Slopes {
    pub fn new(grid: Grid) -> Self {
        let mut interior = Plane::new(grid, 0);
        for cell in grid.cells() {
            let [row, col] = grid.place(cell);
            interior[cell] = u8::MAX * u8::from(0 < row && row < grid.rows - 1 && 0 < col && col < grid.cols - 1);
        }
        let stride = grid.stride() as i16;
        Self { grid, interior, ways: Plane::new(grid, 0), strides: [-stride, 1, stride, -1] }
    }

    pub fn survey(&mut self, Plane(distances): &Distances) {
        let stride = self.grid.stride();
        let length = distances.len() - 2 * stride;
        let [north, east, south, west, here] =
            [0, stride + 1, 2 * stride, stride - 1, stride].map(|start| &distances[start..]);
        dispatch!(level(), _ => {
            let (ways, interior) = (&mut self.ways.0[stride..][..length], &self.interior.0[stride..][..length]);
            let (north, east, south, west) = (&north[..length], &east[..length], &south[..length], &west[..length]);
            for (at, &here) in here[..length].iter().enumerate() {
                ways[at] = downhill(here, [north[at], east[at], south[at], west[at]]) & interior[at];
            }
        });
    }

    /// Takes one step down the distances last surveyed, straight ahead if possible, and otherwise turning right.
    #[inline]
    pub fn descend(&self, distances: &Distances, cell: Cell, direction: u16) -> (Cell, u16) {
        let choose = |ways: u8| (direction + ((u32::from(ways) * 0x11) >> direction).trailing_zeros() as u16) % 4;
        if self.ways[cell] == 0 {
            let moves = self.grid.moves(cell);
            let around = [distances[moves[0]], distances[moves[1]], distances[moves[2]], distances[moves[3]]];
            let direction = choose(downhill(distances[cell], around));
            return (moves[usize::from(direction)], direction);
        }
        let direction = choose(self.ways[cell]);
        (Cell(cell.0.wrapping_add_signed(self.strides[usize::from(direction)])), direction)
    }
}

#[inline(always)]
fn downhill(here: u8, [north, east, south, west]: [u8; STAY]) -> u8 {
    u8::from(north < here) | u8::from(east < here) << 1 | u8::from(south < here) << 2 | u8::from(west < here) << 3
}
