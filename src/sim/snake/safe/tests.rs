//! The promise, tried on random boards with random genomes and with food put where it hurts.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::trail::Touch;
use super::*;
use crate::rng::{self, Rng};
use crate::sim::snake::board::{Ending, Grid, Rules, Start, distance};

fn random_board(rng: &mut Rng) -> Board {
    let grid = Grid { width: rng.random_range(2..=13), height: rng.random_range(2..=13) };
    let start = if grid.width >= 4 && rng.random() { Start::TopRow(4) } else { Start::Anywhere };
    let area = grid.area();
    Board::new(Rules { grid, start, step_limit: (area * area) as Time, win_length: area - area % 2 }, rng.random())
}

fn random_genome(rng: &mut Rng) -> Genome {
    let scale = *[0.0, 1.0, 3.0, 100.0, 1e30].choose(rng).unwrap();
    params().into_iter().map(|param| (param.name, (scale * rng.random_range(-1.0..1.0_f64)).into())).collect()
}

/// The free cell that suits an enemy: next to the head, so that the tail never moves; or far off; or the spare one.
fn spiteful_food(board: &Board, spite: usize) -> Cell {
    let grid = board.rules.grid;
    let free = grid.cells().filter(|&cell| board.is_free(cell));
    let from_head = |&cell: &Cell| distance(grid.place(cell), grid.place(board.head()));
    match spite {
        0 => free.min_by_key(from_head).unwrap(),
        1 => free.max_by_key(from_head).unwrap(),
        2 => free.last().unwrap(),
        _ => board.food,
    }
}

/// Plays a random game, in which `prepare` may change what the bot is shown. Also returns the longest route.
fn win(index: u64, prepare: impl Fn(&mut Board)) -> (Board, Time) {
    let rng = &mut rng::stream(1_u32, "safe snake", &[index]);
    let mut board = random_board(rng);
    let lanes = Lanes::new(board.rules.grid);
    let mut bot = SafeBot::new(&lanes, &board, &random_genome(rng));
    let (spite, mut longest) = (rng.random_range(0..5), 0);
    loop {
        let (mut route, length, start) = (Vec::new(), board.length, board.now);
        prepare(&mut board);
        bot.plan(&board, &mut route);
        longest = longest.max(route.len() as Time);
        assert!(!route.is_empty(), "game {index}");
        for cell in route {
            assert_eq!(board.length, length, "game {index} has steps after the food, from step {start}");
            if let Some(ending) = board.step(cell) {
                assert_eq!(ending, Ending::Won, "game {index} on {:?}", board.rules);
                return (board, longest);
            }
        }
        if board.length > length {
            board.food = spiteful_food(&board, if spite == 4 { rng.random_range(0..4) } else { spite });
        }
    }
}

#[test]
fn no_genome_and_no_food_makes_it_lose() {
    for index in 0..3_000 {
        win(index, |_| {});
    }
}

#[test]
fn a_sweep_reaches_the_food_within_the_area() {
    for index in 0..1_000 {
        let (board, longest) = win(index, |board| board.last_meal = NEVER);
        assert!(longest as usize <= board.rules.grid.area(), "game {index}");
    }
}

#[test]
fn a_pocket_is_as_large_as_the_walk_that_fills_it() {
    let mut pockets = 0;
    for index in 0..300 {
        let rng = &mut rng::stream(2_u32, "pockets", &[index]);
        let board = random_board(rng);
        let grid = board.rules.grid;
        if grid.width % 2 + grid.height % 2 > 0 {
            continue;
        }
        let lanes = Lanes::new(grid);
        let mut bot = SafeBot::new(&lanes, &board, &random_genome(rng));
        let mut due = Vec::new();
        for _ in board.length as usize..grid.area() {
            let (trail, safe) = (&bot.trail, bot.safe_ways(board.tail_time()));
            if trail.is_open(ROUND, board.tail_time()) && !safe[ROUND] {
                let exit = trail.exits()[ROUND];
                let after = Touch { swept: trail.head.touch.swept + i32::from(exit.sweep), ..trail.head.touch };
                due.push((exit.to, trail.now() + 1 + trail.pocket(trail.posts[usize::from(exit.post)], after)));
            }
            bot.trail.advance(if safe[ROUND] && (!safe[ACROSS] || rng.random()) { ROUND } else { ACROSS });
        }
        pockets += due.len();
        due.into_iter().for_each(|(cell, time)| assert_eq!(bot.trail.entered[Cell::from(cell)], time, "walk {index}"));
    }
    assert!(pockets > 100);
}
