//! The tail-chaser: it goes for the food if it could still reach its tail afterwards, and otherwise bides its time.

use fearless_simd::{Simd, dispatch};
use rand::RngExt;

use super::board::{Board, Bot, Cell, Grid, Place, Time, WALL, distance};
use super::frontier::Frontier;
use super::knob::Knob;
use crate::rng::{self, Rng, Seed};
use crate::sim::simd;
use crate::space::{Genome, Param};

/// The start values give the bot as it was first described: shortest paths, and else the step farthest from the food.
const KNOBS: [Knob; 12] = [
    Knob("path_turn", [-0.5, 2.0], 0.0),
    Knob("path_open", [-0.25, 3.0], 0.0),
    Knob("path_border", [-0.9, 2.0], 0.0),
    Knob("shun_cut_off", [0.0, 10.0], 0.0),
    Knob("shun_squeeze", [0.0, 10.0], 0.0),
    Knob("appetite", [0.0, 5.0], 1.0),
    Knob("patience", [1.0, 60.0], 30.0),
    Knob("stall_food", [-2.0, 2.0], 1.0),
    Knob("stall_tail", [-2.0, 2.0], 0.0),
    Knob("stall_turn", [-3.0, 3.0], 0.0),
    Knob("stall_open", [-3.0, 3.0], 0.0),
    Knob("stall_random", [0.0, 8.0], 0.0),
];

const MAX_TRIES: i64 = 32;

/// The most cells that one search for a long path tries, which also bounds its depth.
const WANDER_BUDGET: Time = 500;

const CHEAPEST_STEP: f32 = 0.05;

/// Small enough to choose only among paths that cost about the same.
const JITTER: f32 = 0.05;

pub fn params() -> Vec<Param> {
    let tries = Param::int("path_tries", 1, 8).start(3);
    let depth = Param::int("wander_depth", 0, 40).start(20);
    [tries].into_iter().chain(KNOBS.iter().map(|knob| knob.param(""))).chain([depth]).collect()
}

struct Weights {
    tries: i64,
    wander_depth: Time,
    /// The `path_` knobs, in order.
    path: [f32; 3],
    shun_cut_off: f32,
    shun_squeeze: f32,
    appetite: f32,
    patience: f32,
    /// The `stall_` knobs, in order.
    stall: [f32; 5],
}

/// The best known way to a cell.
#[derive(Clone, Copy, Default)]
struct Label {
    cost: f32,
    steps: Time,
    from: Cell,
}

/// A cell that a flood has reached.
#[derive(Clone, Copy)]
struct Reached {
    cell: Cell,
    steps: Time,
    /// When the cell that the tail has got to by then was entered.
    tail_time: Time,
}

/// What a step leads to, from worst to best.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Outlook {
    ShutIn,
    Wander { steps: Time, liking: f32 },
    UnwantedMeal,
    TailInReach { liking: f32 },
}

pub struct Chaser {
    weights: Weights,
    grid: Grid,
    places: Vec<Place>,
    /// As on the board, plus the steps of the path being tried.
    entered: Vec<Time>,
    frontier: Frontier,
    labels: Vec<Label>,
    reached: Vec<Reached>,
    is_reached: Vec<bool>,
    /// The path that was last turned down.
    refused: Vec<Cell>,
    rng: Rng,
}

impl Chaser {
    pub fn new(board: &Board, genome: &Genome, seed: Seed) -> Self {
        let [turn, open, border, shun_cut_off, shun_squeeze, appetite, patience, stall @ ..] =
            KNOBS.each_ref().map(|knob| knob.read("", genome));
        let tries = genome.int("path_tries").clamp(1, MAX_TRIES);
        let wander_depth = genome.int("wander_depth").clamp(0, WANDER_BUDGET.into()) as Time;
        let grid = board.rules.grid;
        Self {
            weights: Weights {
                tries,
                wander_depth,
                path: [turn, open, border],
                shun_cut_off,
                shun_squeeze,
                appetite,
                patience,
                stall,
            },
            grid,
            places: (0..grid.padded_area()).map(|cell| grid.place(cell)).collect(),
            entered: board.entered.clone(),
            frontier: Frontier::new(grid),
            labels: vec![Label::default(); grid.padded_area()],
            reached: Vec::new(),
            is_reached: vec![false; grid.padded_area()],
            refused: Vec::new(),
            rng: rng::stream(seed, "tail-chaser", &[]),
        }
    }

    fn is_on_border(&self, cell: Cell) -> bool {
        let [x, y] = self.places[cell].map(|at| at as usize);
        (x == 0) | (y == 0) | (x + 1 == self.grid.width) | (y + 1 == self.grid.height)
    }

    fn distance(&self, from: Cell, to: Cell) -> f32 {
        distance(self.places[from], self.places[to]) as f32
    }

    fn open_sides(&self, cell: Cell, tail_time: Time) -> f32 {
        self.grid.neighbours(cell).into_iter().filter(|&side| self.entered[side] < tail_time).count() as f32
    }

    /// Puts the cheapest path to the food in `route`, if there is one. Cells come free as the tail moves on.
    #[inline(always)]
    fn find_path<S: Simd>(&mut self, simd: S, board: &Board, jitter: f32, route: &mut Vec<Cell>) -> bool {
        let [turn, open, border] = self.weights.path;
        self.labels[board.head()] = Label { cost: 0.0, steps: 0, from: board.cell_at(board.now - 1) };
        self.frontier.restart(board.head());
        while let Some(mut cell) = self.frontier.settle(simd) {
            let here = self.labels[cell];
            if cell == board.food {
                for _ in 0..here.steps {
                    route.push(cell);
                    cell = self.labels[cell].from;
                }
                route.reverse();
                return true;
            }
            let tail_time = board.tail_time() + here.steps;
            for next in self.grid.neighbours(cell) {
                if self.entered[next] >= tail_time || self.frontier.is_settled(next) {
                    continue;
                }
                let step = 1.0
                    + turn * f32::from(next + here.from != 2 * cell)
                    + open * self.open_sides(next, tail_time)
                    + border * f32::from(self.is_on_border(next))
                    + jitter * self.rng.random::<f32>();
                let cost = here.cost + step.max(CHEAPEST_STEP);
                if self.frontier.offer(next, cost + self.distance(next, board.food)) {
                    self.labels[next] = Label { cost, steps: here.steps + 1, from: cell };
                }
            }
        }
        false
    }

    /// Floods the free cells from a head, leaving them in `reached`, and returns the steps to the nearest part of
    /// the body that is gone by the time the head gets there. From that cell on, the snake can follow its own trail.
    fn flood(&mut self, head: Cell, tail_time: Time, food: Cell, whole: bool) -> Option<Time> {
        self.reached.drain(..).for_each(|old| self.is_reached[old.cell] = false);
        self.reached.push(Reached { cell: head, steps: 0, tail_time });
        let (mut escape, mut index) = (None, 0);
        while let Some(&here) = self.reached.get(index).filter(|_| whole || escape.is_none()) {
            index += 1;
            for cell in self.grid.neighbours(here.cell) {
                if self.entered[cell] >= here.tail_time || self.is_reached[cell] {
                    continue;
                }
                if self.entered[cell] >= tail_time {
                    escape = escape.or(Some(here.steps + 1));
                } else {
                    self.is_reached[cell] = true;
                    let tail_time = here.tail_time + Time::from(cell != food);
                    self.reached.push(Reached { cell, steps: here.steps + 1, tail_time });
                }
            }
        }
        escape
    }

    /// Floods as things would stand after these steps.
    fn flood_after(&mut self, board: &Board, path: &[Cell], whole: bool) -> Option<Time> {
        let head = path[path.len() - 1];
        let eats = head == board.food;
        let tail_time = board.tail_time() + path.len() as Time - Time::from(eats);
        self.enter(board, path);
        let escape = self.flood(head, tail_time, if eats { WALL } else { board.food }, whole);
        path.iter().for_each(|&cell| self.entered[cell] = board.entered[cell]);
        escape
    }

    fn enter(&mut self, board: &Board, path: &[Cell]) {
        path.iter().zip(board.now + 1..).for_each(|(&cell, time)| self.entered[cell] = time);
    }

    /// Whether to take this path to the food.
    fn accepts(&mut self, board: &Board, path: &[Cell]) -> bool {
        let hunger = (board.now - board.last_meal) as f32 / self.grid.area() as f32;
        let length = board.length as usize + 1;
        if length == board.rules.win_length || hunger > self.weights.patience {
            return true;
        }
        let escape = self.flood_after(board, path, true);
        let (free, room) = (self.grid.area() - length, self.reached.len() - 1);
        if free == 1 {
            return room == 1;
        }
        // With a single cell of room, the next food may land in it and leave no way out.
        let risk = self.weights.shun_cut_off * (free - room) as f32 / free as f32
            + self.weights.shun_squeeze * f32::from(room == 1);
        escape.is_some() && risk <= 1.0 + self.weights.appetite * hunger
    }

    /// The steps on the longest walk that a depth-first search finds, having entered `cell` as step `steps`.
    fn longest_walk(&mut self, board: &Board, cell: Cell, steps: Time, tail_time: Time, budget: &mut Time) -> Time {
        *budget -= 1;
        let before = std::mem::replace(&mut self.entered[cell], board.now + steps);
        let tail_time = tail_time + Time::from(cell != board.food);
        let mut longest = steps;
        for next in self.grid.neighbours(cell) {
            if longest < self.weights.wander_depth && *budget > 0 && self.entered[next] < tail_time {
                longest = longest.max(self.longest_walk(board, next, steps + 1, tail_time, budget));
            }
        }
        self.entered[cell] = before;
        longest
    }

    /// The best step when no path to the food will do. A wall if the snake is shut in.
    fn stall(&mut self, board: &Board) -> Cell {
        let [food, tail, turn, open, random] = self.weights.stall;
        let (head, neck) = (board.head(), board.cell_at(board.now - 1));
        let mut best = (Outlook::ShutIn, WALL);
        for cell in self.grid.neighbours(head).into_iter().filter(|&cell| board.is_free(cell)) {
            let liking = food * self.distance(cell, board.food)
                + turn * f32::from(cell + neck != 2 * head)
                + open * self.open_sides(cell, board.tail_time())
                + random * self.rng.random::<f32>();
            let outlook = match self.flood_after(board, &[cell], false) {
                Some(_) if cell == board.food => Outlook::UnwantedMeal,
                Some(steps) => Outlook::TailInReach { liking: liking + tail * steps as f32 },
                None => {
                    let steps = self.longest_walk(board, cell, 1, board.tail_time(), &mut { WANDER_BUDGET });
                    Outlook::Wander { steps, liking }
                }
            };
            if outlook > best.0 {
                best = (outlook, cell);
            }
        }
        best.1
    }
}

impl Bot for Chaser {
    fn plan(&mut self, board: &Board, route: &mut Vec<Cell>) {
        self.refused.clear();
        for attempt in 0..self.weights.tries {
            let jitter = if attempt == 0 { 0.0 } else { JITTER };
            let found = dispatch!(simd::level(), simd => self.find_path(simd, board, jitter, route));
            // The same path again is a sign that there is no other.
            if !found || *route == self.refused {
                break;
            }
            if self.accepts(board, route) {
                return self.enter(board, route);
            }
            std::mem::swap(route, &mut self.refused);
            route.clear();
        }
        route.clear();
        route.push(self.stall(board));
        self.enter(board, route);
    }
}
