//! The rules: a walled grid, a snake, and one piece of food.

use rand::RngExt;

use crate::rng::{self, Rng, Seed};

/// A position on a [`Grid`].
pub type Cell = usize;

/// A column and a row.
pub type Place = [i16; 2];

/// A count of steps. The head's first cell is entered at 0, so the rest of a starting body has negative times.
pub type Time = i32;

/// When a wall was entered: it never comes free.
pub const FOREVER: Time = Time::MAX;

/// When a cell that the snake has not been on was entered.
pub const NEVER: Time = -100_000;

/// A cell that is a wall on every grid.
pub const WALL: Cell = 0;

/// The board's size. Cells are numbered row by row, with a ring of walls around them.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
}

impl Grid {
    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// The number of cells, walls included.
    pub fn padded_area(self) -> usize {
        (self.width + 2) * (self.height + 2)
    }

    pub fn cell(self, x: usize, y: usize) -> Cell {
        (y + 1) * (self.width + 2) + x + 1
    }

    pub fn place(self, cell: Cell) -> Place {
        [cell % (self.width + 2), cell / (self.width + 2)].map(|padded| padded as i16 - 1)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| self.cell(x, y)))
    }

    /// Right, down, left and up.
    pub fn neighbours(self, cell: Cell) -> [Cell; 4] {
        [cell + 1, cell + self.width + 2, cell - 1, cell - self.width - 2]
    }
}

/// The steps from one place to another on an empty board.
pub fn distance(from: Place, to: Place) -> Time {
    Time::from((from[0] - to[0]).abs() + (from[1] - to[1]).abs())
}

/// How the snake begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// One cell, anywhere.
    Anywhere,
    /// This many cells along the top row from the left corner, heading right.
    TopRow(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub grid: Grid,
    pub start: Start,
    pub step_limit: Time,
    pub win_length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Won,
    Crashed,
    OutOfSteps,
}

/// A player.
pub trait Bot {
    /// Appends the next steps to an empty route: at least one, and none after the food.
    fn plan(&mut self, board: &Board, route: &mut Vec<Cell>);
}

/// A game in progress.
pub struct Board {
    pub rules: Rules,
    /// When the head last entered each cell. The body is the cells entered in the last `length` steps,
    /// so the tail needs no moving, and a bot can read off when any cell comes free.
    pub entered: Vec<Time>,
    /// The cell entered at each recent time, in a ring whose size is a power of two.
    track: Vec<u16>,
    pub now: Time,
    pub length: Time,
    /// [`WALL`] once the game is won.
    pub food: Cell,
    /// When the food appeared.
    pub last_meal: Time,
    rng: Rng,
}

impl Board {
    pub fn new(rules: Rules, seed: Seed) -> Self {
        let grid = rules.grid;
        let mut board = Self {
            rules,
            entered: vec![FOREVER; grid.padded_area()],
            track: vec![0; grid.area().next_power_of_two()],
            now: 0,
            length: 0,
            food: WALL,
            last_meal: 0,
            rng: rng::stream(seed, "snake", &[]),
        };
        grid.cells().for_each(|cell| board.entered[cell] = NEVER);
        let body = match rules.start {
            Start::Anywhere => vec![board.random_free_cell()],
            Start::TopRow(length) => grid.cells().take(length).collect(),
        };
        board.length = body.len() as Time;
        board.now = -board.length;
        body.into_iter().for_each(|cell| board.enter(cell));
        board.food = board.random_free_cell();
        board
    }

    /// When the tail's cell was entered.
    pub fn tail_time(&self) -> Time {
        self.now - self.length + 1
    }

    /// The part of the body that was entered at this time.
    pub fn cell_at(&self, time: Time) -> Cell {
        self.track[time as usize & (self.track.len() - 1)].into()
    }

    pub fn head(&self) -> Cell {
        self.cell_at(self.now)
    }

    /// From tail to head.
    pub fn body(&self) -> impl Iterator<Item = Cell> {
        (self.tail_time()..=self.now).map(|time| self.cell_at(time))
    }

    /// Whether the head may enter this cell now. The tail's cell is not free, though the tail is about to leave it.
    pub fn is_free(&self, cell: Cell) -> bool {
        self.entered[cell] < self.tail_time()
    }

    /// The share of the board that the snake covers.
    pub fn fullness(&self) -> f32 {
        self.length as f32 / self.rules.grid.area() as f32
    }

    /// Plays to the end. `watch` sees the board before each step.
    pub fn play(&mut self, mut bot: impl Bot, mut watch: impl FnMut(&Self)) -> Ending {
        let mut route = Vec::new();
        loop {
            bot.plan(self, &mut route);
            for cell in route.drain(..) {
                watch(self);
                if let Some(ending) = self.step(cell) {
                    return ending;
                }
            }
        }
    }

    /// Moves the head. Anything but a free neighbour is a crash.
    pub fn step(&mut self, to: Cell) -> Option<Ending> {
        if !self.rules.grid.neighbours(self.head()).contains(&to) || !self.is_free(to) {
            return Some(Ending::Crashed);
        }
        self.enter(to);
        if to == self.food {
            self.length += 1;
            self.last_meal = self.now;
            if self.length as usize == self.rules.win_length {
                self.food = WALL;
                return Some(Ending::Won);
            }
            self.food = self.random_free_cell();
        }
        (self.now >= self.rules.step_limit).then_some(Ending::OutOfSteps)
    }

    fn enter(&mut self, cell: Cell) {
        self.now += 1;
        self.entered[cell] = self.now;
        let slot = self.now as usize & (self.track.len() - 1);
        self.track[slot] = cell as u16;
    }

    /// Drawing until a free cell comes up takes only area × ln(area) draws in a whole game.
    fn random_free_cell(&mut self) -> Cell {
        loop {
            let cell = self.rng.random_range(0..self.entered.len() as u32) as Cell;
            if self.is_free(cell) {
                return cell;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Moments;

    const GRID: Grid = Grid { width: 8, height: 8 };

    /// A board with the food out of the way.
    fn board(length: usize) -> Board {
        let rules = Rules { grid: GRID, start: Start::TopRow(length), step_limit: 5, win_length: 64 };
        Board { food: GRID.cell(7, 7), ..Board::new(rules, 1) }
    }

    fn walk(board: &mut Board, places: &[(usize, usize)]) -> Vec<Option<Ending>> {
        places.iter().map(|&(x, y)| board.step(GRID.cell(x, y))).collect()
    }

    #[test]
    fn the_cell_that_the_tail_is_leaving_is_deadly() {
        let square = [(3, 1), (2, 1), (2, 0)];
        assert_eq!(walk(&mut board(4), &square), [None, None, Some(Ending::Crashed)]);
        let square = [(2, 1), (1, 1), (1, 0)];
        assert_eq!(walk(&mut board(3), &square), [None; 3]);
    }

    #[test]
    fn only_a_single_cell_can_reverse() {
        assert_eq!(walk(&mut board(1), &[(1, 0), (0, 0)]), [None; 2]);
        assert_eq!(walk(&mut board(2), &[(0, 0)]), [Some(Ending::Crashed)]);
    }

    #[test]
    fn walls_and_jumps_are_crashes() {
        let [.., above] = GRID.neighbours(GRID.cell(3, 0));
        assert_eq!(board(4).step(above), Some(Ending::Crashed));
        assert_eq!(walk(&mut board(4), &[(5, 0)]), [Some(Ending::Crashed)]);
    }

    #[test]
    fn the_tail_stays_on_the_step_that_eats() {
        let mut board = Board { food: GRID.cell(4, 0), ..board(4) };
        walk(&mut board, &[(4, 0)]);
        assert!(board.body().eq(GRID.cells().take(5)));
        assert!(board.is_free(board.food));
    }

    #[test]
    fn the_last_step_allowed_may_still_win() {
        let row = [(1, 0), (2, 0), (3, 0), (4, 0), (5, 0)];
        assert_eq!(walk(&mut board(1), &row)[3..], [None, Some(Ending::OutOfSteps)]);
        let mut board = Board { food: GRID.cell(5, 0), ..board(1) };
        board.rules.win_length = 2;
        assert_eq!(walk(&mut board, &row)[4], Some(Ending::Won));
    }

    /// Sweeps the rows to and fro, and returns up the first column.
    struct FixedCycle;

    impl Bot for FixedCycle {
        fn plan(&mut self, board: &Board, route: &mut Vec<Cell>) {
            let [right, down, left, up] = GRID.neighbours(board.head());
            route.push(match GRID.place(board.head()) {
                [0, 1..8] => up,
                [7, 0 | 2 | 4 | 6] | [1, 1 | 3 | 5] => down,
                [_, 0 | 2 | 4 | 6] => right,
                _ => left,
            });
        }
    }

    /// With uniform food, a meal among f free cells is (f + 1) / 2 steps ahead on average.
    #[test]
    fn a_fixed_cycle_takes_the_steps_that_theory_gives() {
        let rules = Rules { grid: GRID, start: Start::Anywhere, step_limit: 64 * 64, win_length: 64 };
        let steps = |seed| {
            let mut board = Board::new(rules, seed);
            assert_eq!(board.play(FixedCycle, |_| {}), Ending::Won);
            f64::from(board.now)
        };
        let steps: Moments = (0..4_000).map(steps).collect();
        assert!((steps.mean - 63.0 * 66.0 / 4.0).abs() < 4.0 * steps.standard_error(), "{steps:?}");
    }
}
