//! The one-way streets that the safe bot keeps to.
//!
//! The board is tiled with 2x2 blocks. From each cell the snake either goes on clockwise round its block, passing
//! from one corner of the tiling to the next, or crosses into the next block, keeping the same corner. So it draws
//! a line of blocks on its right and a line of corners on its left. If neither line has a loop, the whole border
//! counting as one corner, the blocks extend to a spanning tree, and the walk round that tree is a cycle through
//! every cell that has the body as a stretch of it. Blocks and corners are both called posts here.

use crate::sim::snake::board::{Cell, Grid, Place, WALL};

/// The post that stands for every corner on the border.
pub const BORDER: usize = 0;

/// A post that the snake never touches.
const NOWHERE: usize = 1;

/// Which of a cell's exits, or of its posts.
pub const ROUND: usize = 0;
pub const ACROSS: usize = 1;

/// A way out of a cell.
#[derive(Clone, Copy, Default)]
pub struct Exit {
    /// A wall if there is no such way.
    pub to: u16,
    /// The other cell that leads to `to`, or a wall. While the body is on it, this exit retraces an existing line.
    pub feeder: u16,
    /// The post that this exit draws a line to.
    pub post: u16,
    /// The posts ahead of that one, and to either side of it.
    pub beyond: [u16; 3],
    /// Summed round a loop of corners, this gives the number of blocks inside, modulo the number of all blocks.
    pub sweep: i16,
}

#[derive(Clone, Copy, Default)]
pub struct Lane {
    pub exits: [Exit; 2],
    /// The cell's corner and its block.
    pub posts: [u16; 2],
    pub place: Place,
    /// From 2/3 in the middle of the board to -4/3 in a corner; 0 on average.
    pub centrality: f32,
}

pub struct Lanes {
    pub cells: Vec<Lane>,
    pub posts: usize,
    pub blocks: i32,
    /// With two odd sides the cycle misses the bottom right cell, which can stand in for its diagonal neighbour.
    pub spare: Option<Spare>,
}

#[derive(Clone, Copy)]
pub struct Spare {
    pub cell: Cell,
    pub replaces: Cell,
}

/// A post's column and row.
type Point = [i32; 2];

/// Right, down, left and up, as in [`Grid::neighbours`].
const HEADINGS: [Point; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

fn moved(point: Point, heading: usize) -> Point {
    [0, 1].map(|axis| point[axis] + HEADINGS[heading % 4][axis])
}

/// The blocks of a board, which leave a strip over along an odd side.
#[derive(Clone, Copy)]
struct Tiling {
    columns: i32,
    rows: i32,
}

impl Tiling {
    fn block(self, [x, y]: Point) -> Option<u16> {
        let inside = (0..self.columns).contains(&x) && (0..self.rows).contains(&y);
        inside.then_some((2 + (self.rows + y) * self.columns + x) as u16)
    }

    /// `None` on the border.
    fn corner(self, [x, y]: Point) -> Option<u16> {
        let inside = (1..self.columns).contains(&x) && (1..self.rows).contains(&y);
        inside.then_some((2 + y * self.columns + x) as u16)
    }

    /// A term of the shoelace formula, less the sum of such terms along the border, which makes the border one point.
    fn sweep(self, from: Point, to: Point) -> i16 {
        let along_border =
            |[x, y]: Point| if x == self.columns || (y == self.rows && x > 0) { self.columns * y } else { 0 };
        (from[0] * (to[1] - from[1]) - along_border(to) + along_border(from)) as i16
    }

    fn lane(self, grid: Grid, cell: Cell) -> Option<Lane> {
        let [x, y] = grid.place(cell).map(i32::from);
        let (corner, block) = ([x, y].map(|at| (at + 1) / 2), [x, y].map(|at| at / 2));
        let posts = [self.corner(corner).unwrap_or(BORDER as u16), self.block(block)?];
        let beyond = |post: fn(Self, Point) -> Option<u16>, point: Point, heading: usize| {
            [0, 1, 3].map(|turn| post(self, moved(point, heading + turn)).unwrap_or(NOWHERE as u16))
        };
        let heading = [[0, 1], [3, 2]][y as usize % 2][x as usize % 2];
        let leftwards = (heading + 3) % 4;
        let [round, across] = [heading, leftwards].map(|way| grid.neighbours(cell)[way]);
        let (next_corner, next_block) = (moved(corner, heading), moved(block, leftwards));
        let feeder = self.block(next_block).map_or(WALL, |_| across + round - cell) as u16;
        let round = Exit {
            to: round as u16,
            feeder,
            post: self.corner(next_corner).unwrap_or(BORDER as u16),
            beyond: beyond(Self::corner, next_corner, heading),
            sweep: self.sweep(corner, next_corner),
        };
        let beyond = beyond(Self::block, next_block, leftwards);
        let across = self.block(next_block).map(|post| Exit { to: across as u16, feeder, post, beyond, sweep: 0 });
        Some(Lane { exits: [round, across.unwrap_or_default()], posts, ..Lane::default() })
    }
}

impl Lanes {
    pub fn new(grid: Grid) -> Self {
        let Grid { width, height } = grid;
        let tiling = Tiling { columns: width as i32 / 2, rows: height as i32 / 2 };
        let mut cells = vec![Lane::default(); grid.padded_area()];
        for cell in grid.cells() {
            cells[cell] = tiling.lane(grid, cell).unwrap_or_default();
        }
        // Every cycle has all the steps along the border, so those beside a strip can bulge out to cover it.
        let right = (0..height / 2).filter(|_| width % 2 == 1).map(|row| (grid.cell(width - 2, 2 * row), 0));
        let bottom =
            (0..width / 2).filter(|_| height % 2 == 1).map(|column| (grid.cell(2 * column + 1, height - 2), 1));
        for (cell, outwards) in right.chain(bottom) {
            let lane = cells[cell];
            let end = Cell::from(lane.exits[ROUND].to);
            let [first, second] = [cell, end].map(|inner| grid.neighbours(inner)[outwards]);
            for (from, to) in [(cell, first), (first, second), (second, end)] {
                cells[from].posts = lane.posts;
                cells[from].exits[ROUND] = Exit { to: to as u16, ..lane.exits[ROUND] };
            }
        }
        for cell in grid.cells() {
            let [x, y] = grid.place(cell);
            let [across, down] = [(x, width), (y, height)].map(|(at, side)| f32::from(2 * at + 1) / side as f32 - 1.0);
            cells[cell].place = [x, y];
            cells[cell].centrality = 2.0 / 3.0 - across * across - down * down;
        }
        let spare = Spare { cell: grid.cell(width - 1, height - 1), replaces: grid.cell(width - 2, height - 2) };
        let blocks = tiling.columns * tiling.rows;
        Self { cells, posts: 2 + 2 * blocks as usize, blocks, spare: (grid.area() % 2 == 1).then_some(spare) }
    }

    /// The cell itself, or the one that it stands in for.
    pub fn on_cycle(&self, cell: Cell) -> Cell {
        self.spare.filter(|spare| spare.cell == cell).map_or(cell, |spare| spare.replaces)
    }
}
