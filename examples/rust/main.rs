//! A greedy bot for 2048, tuned in process: `cargo run --release --example rust -- --config examples/rust/2048.toml`.

use std::process::ExitCode;

use rand::RngExt;
use tune::{Game, Param, Simulator};

/// Each cell holds the exponent of its tile, or 0.
type Board = [[u8; 4]; 4];

struct Game2048;

impl Simulator for Game2048 {
    fn params(&self) -> Vec<Param> {
        vec![
            Param::float("space", 0.0, 10.0).start(5.0),
            Param::float("smoothness", 0.0, 10.0).start(0.0),
            Param::float("corner", 0.0, 10.0).start(0.0),
        ]
    }

    /// The number of moves survived.
    fn play(&self, game: &Game) -> f64 {
        let weights = ["space", "smoothness", "corner"].map(|name| game.genome.float(name));
        let worth =
            |board: &Board| features(board).iter().zip(weights).map(|(feature, weight)| feature * weight).sum::<f64>();
        let mut rng = tune::rng::stream(game.seed, "tiles", &[]);
        let (mut board, mut moves) = (Board::default(), 0.0);
        loop {
            let mut free: Vec<&mut u8> = board.as_flattened_mut().iter_mut().filter(|cell| **cell == 0).collect();
            let place = rng.random_range(0..free.len());
            *free[place] = if rng.random_bool(0.9) { 1 } else { 2 };
            let choices = (0..4).map(|turns| slide(board, turns)).filter(|after| *after != board);
            let Some(best) = choices.max_by(|a, b| worth(a).total_cmp(&worth(b))) else { return moves };
            (board, moves) = (best, moves + 1.0);
        }
    }
}

fn features(board: &Board) -> [f64; 3] {
    let space = board.as_flattened().iter().filter(|&&cell| cell == 0).count();
    let rows = board.iter().copied().chain(turn(*board, 1));
    let roughness: u32 = rows.flat_map(|row| [0, 1, 2].map(|i| u32::from(row[i].abs_diff(row[i + 1])))).sum();
    [space as f64, -f64::from(roughness), f64::from(board[0][0])]
}

fn turn(board: Board, turns: usize) -> Board {
    (0..turns).fold(board, |board, _| std::array::from_fn(|row| std::array::from_fn(|column| board[3 - column][row])))
}

/// Slides all tiles toward the side that is on the left after this many quarter turns.
fn slide(board: Board, turns: usize) -> Board {
    let slide_row = |row: [u8; 4]| {
        let mut tiles = row.into_iter().filter(|&tile| tile > 0).peekable();
        std::array::from_fn(|_| tiles.next().map_or(0, |tile| tile + u8::from(tiles.next_if_eq(&tile).is_some())))
    };
    turn(turn(board, turns).map(slide_row), 4 - turns)
}

fn main() -> ExitCode {
    tune::main_with("2048", |_options| Ok(Box::new(Game2048)))
}
