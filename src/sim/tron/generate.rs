//! Random maps that are the same for both players.

use rand::RngExt;

use super::grid::{Cell, Grid};
use super::rules::Board;
use super::survey::surveyor;
use crate::rng::Rng;

impl Board {
    /// A mirrored or half-turned map with bars and blocks on up to `walls` of its area, on which the players can meet.
    /// Both sides must be at least 4.
    pub fn generate(width: usize, height: usize, walls: f64, rng: &mut Rng) -> Self {
        let mut wall_cells = (rng.random::<f64>() * walls * (width * height) as f64) as usize;
        loop {
            let board = scatter(width, height, wall_cells, rng);
            if surveyor(&board.free).territories(&board.free, board.heads).distance.is_some() {
                return board;
            }
            wall_cells = wall_cells * 9 / 10;
        }
    }
}

fn scatter(width: usize, height: usize, mut wall_cells: usize, rng: &mut Rng) -> Board {
    let half_turn: bool = rng.random();
    let twins = |x, y| [Cell::new(x, y), Cell::new(width - 1 - x, if half_turn { height - 1 - y } else { y })];
    // Drawn as u32, which gives the same numbers on every system.
    let mut below = |limit: usize| rng.random_range(0..limit as u32) as usize;
    let heads = twins(below(width / 2), below(height));
    let mut free = Grid::new(width, height, |cell| !heads.contains(&cell));
    while wall_cells >= 2 {
        let (across, down) = match below(3) {
            0 => (1 + below(width / 3), 1),
            1 => (1, 1 + below(height / 3)),
            _ => (1 + below(3), 1 + below(3)),
        };
        let (left, top) = (below(width - across + 1), below(height - down + 1));
        let cells = (across * down).min(wall_cells / 2);
        (0..cells).flat_map(|at| twins(left + at % across, top + at / across)).for_each(|cell| free.set(cell, false));
        wall_cells -= 2 * cells;
    }
    Board { free, heads }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::stream;

    #[test]
    fn maps_are_fair_and_within_their_share_of_walls() {
        let rng = &mut stream(1u32, "test", &[]);
        for (width, height) in [(4, 4), (5, 128), (30, 30), (31, 17)].repeat(25) {
            let Board { free, heads } = Board::generate(width, height, 0.5, rng);
            let survey = surveyor(&free).territories(&free, heads);
            assert!(survey.distance.is_some());
            assert_eq!(survey.sides[0], survey.sides[1]);
            assert!(free.all_cells().filter(|&cell| !free.contains(cell)).count() <= width * height / 2 + 2);
        }
    }
}
