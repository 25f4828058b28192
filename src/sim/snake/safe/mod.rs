//! The bot that cannot lose, whatever its genome.
//!
//! Every route that it plays ends with the body on a cycle through the whole board (see [`lanes`]), so there is
//! always a next step, and no placing of food can trap it. The genome only chooses among such routes.

mod lanes;
mod route;
#[cfg(test)]
mod tests;
mod trail;
mod weights;

pub use lanes::Lanes;
use lanes::{ACROSS, ROUND};
use route::Router;
use trail::{Trail, Undo};
pub use weights::params;
use weights::{Schedule, Weights};

use super::board::{Board, Bot, Cell, NEVER, Time};
use crate::space::Genome;

pub struct SafeBot<'a> {
    schedule: Schedule,
    trail: Trail<'a>,
    router: Router,
    ways: Vec<usize>,
    /// The steps taken since the body was last on a cycle.
    doubtful: Vec<Undo>,
}

impl<'a> SafeBot<'a> {
    pub fn new(lanes: &'a Lanes, board: &Board, genome: &Genome) -> Self {
        Self {
            schedule: Schedule::new(genome),
            trail: Trail::new(lanes, board),
            router: Router::new(board.rules.grid),
            ways: Vec::new(),
            doubtful: Vec::new(),
        }
    }

    /// Takes the router's advice as far as the last point, not after `deadline`, at which the body has no loop.
    /// Returns the cell at which the advice went on from there.
    fn follow_advice(&mut self, food: Cell, length: Time, deadline: Time, route: &mut Vec<Cell>) -> Option<Cell> {
        let trail = &mut self.trail;
        let mut clash = NEVER;
        for &way in self.ways.iter().rev().take((deadline - trail.now()) as usize) {
            // The router counts the time for filling pockets, which this walk skips.
            if !trail.is_open(way, trail.now() - length + 1) {
                break;
            }
            clash = clash.max(trail.next_clash(way));
            self.doubtful.push(trail.advance(way));
            route.push(trail.head.cell);
            if clash < trail.now() - length + Time::from(trail.head.cell != food) {
                self.doubtful.clear();
            }
        }
        let refused = route.drain(route.len() - self.doubtful.len()..).next();
        self.doubtful.drain(..).rev().for_each(|undo| trail.retreat(undo));
        refused
    }

    /// Which exits keep the body on a cycle. At least one does, unless the body fills it.
    fn safe_ways(&self, tail_time: Time) -> [bool; 2] {
        [ROUND, ACROSS].map(|way| self.trail.is_open(way, tail_time) && self.trail.next_clash(way) < tail_time)
    }

    /// Takes the cheaper safe exit.
    fn step(&mut self, weights: &Weights, tail_time: Time, route: &mut Vec<Cell>) {
        let trail = &self.trail;
        let cost = |way: usize| weights.step(trail, &trail.exits()[way], way, trail.head.way, tail_time);
        let [round, across] = self.safe_ways(tail_time);
        self.trail.advance(if round && (!across || cost(ROUND) <= cost(ACROSS)) { ROUND } else { ACROSS });
        route.push(self.trail.head.cell);
    }

    /// Heads for the food until it is worth searching again.
    fn pursue(&mut self, board: &Board, food: Cell, weights: &Weights, deadline: Time, route: &mut Vec<Cell>) {
        self.router.find(&self.trail, food, board.length, weights, &mut self.ways);
        let mut refused = self.follow_advice(food, board.length, deadline, route);
        // A refusal mostly turns the snake into a pocket, which it fills until it is back beside the advised cell.
        let mut choices = 0;
        while route.last() != Some(&food) && self.trail.now() < deadline {
            let tail_time = self.trail.now() - board.length + 1;
            if self.safe_ways(tail_time) == [true; 2] {
                choices += 1;
                if !route.is_empty() && (refused.is_none() || choices > weights.fill) {
                    return;
                }
            }
            self.step(weights, tail_time, route);
            refused = refused.filter(|&cell| self.trail.exits().iter().all(|exit| Cell::from(exit.to) != cell));
        }
    }

    /// Walks as if the tail stood still for as long as there is room, which passes every cell within one cycle.
    fn sweep(&mut self, board: &Board, food: Cell, weights: &Weights, cycle: Time, route: &mut Vec<Cell>) {
        while route.last() != Some(&food) {
            self.step(weights, board.tail_time().max(self.trail.now() - cycle + 2), route);
        }
    }
}

impl Bot for SafeBot<'_> {
    fn plan(&mut self, board: &Board, route: &mut Vec<Cell>) {
        let area = board.rules.grid.area() as Time;
        let cycle = area - area % 2;
        if board.length == cycle {
            return route.push(board.food);
        }
        let food = self.trail.lanes.on_cycle(board.food);
        let weights = self.schedule.weights(board);
        // A sweep takes at most `area` steps, so the second bound ends every game within `area` squared.
        let deadline = (board.last_meal + area).min(board.length * area);
        if board.now < deadline {
            self.pursue(board, food, &weights, deadline, route);
        } else {
            self.sweep(board, food, &weights, cycle, route);
        }
        if let Some(last) = route.last_mut().filter(|last| **last == food) {
            *last = board.food;
        }
    }
}
