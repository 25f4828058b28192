//! The bot's ants within one turn: what each would like to do, and moves for all that never collide.

use rand::RngExt;

use super::Weights;
use super::memory::Memory;
use crate::rng::Rng;
use crate::sim::ants::flood::{Distances, FAR};
use crate::sim::ants::grid::{Plane, STAY};
use crate::sim::ants::{Cell, Direction, Grid, Order, View};

/// The wish for a move that cannot be made.
pub const FORBIDDEN: f32 = f32::NEG_INFINITY;

/// In a plane of ants' indices, no ant.
const NOBODY: u16 = u16::MAX;

pub struct Ant {
    /// As [`Grid::moves`] gives them.
    pub moves: [Cell; 5],
    /// What each move is worth, fighting aside.
    pub wishes: [f32; 5],
    /// Whether it has an errand, a raid or a hill to defend.
    pub busy: bool,
    pub choice: Option<usize>,
}

impl Ant {
    pub fn cell(&self) -> Cell {
        self.moves[STAY]
    }

    /// Makes each step downhill worth `weight` more, and each step uphill that much less.
    #[inline]
    pub fn pull(&mut self, distances: &Distances, weight: f32) {
        let here = distances[self.cell()];
        if here != FAR {
            for (wish, &to) in self.wishes[..STAY].iter_mut().zip(&self.moves) {
                *wish += weight * f32::from(here.cmp(&distances[to]) as i8);
            }
        }
    }
}

pub struct Colony {
    pub ants: Vec<Ant>,
    /// Where they stand, packed for quick scans.
    pub cells: Vec<Cell>,
    /// The ant that stands on each cell, and the one that will end its move there.
    standing: Plane<u16>,
    arriving: Plane<u16>,
    /// The move by which an ant last came to each cell.
    headings: Plane<u8>,
}

impl Colony {
    pub fn new(grid: Grid) -> Self {
        let nobody = Plane::new(grid, NOBODY);
        Self {
            ants: Vec::new(),
            cells: Vec::new(),
            standing: nobody.clone(),
            arriving: nobody,
            headings: Plane::new(grid, STAY as u8),
        }
    }

    /// Starts a turn. Ants prefer to keep going and to leave their hills clear; a trace of noise breaks ties.
    pub fn muster(&mut self, view: &View, memory: &Memory, weights: &Weights, rng: &mut Rng) {
        const NOISE: f32 = 0.01 / 256.0;

        self.cells.clear();
        self.cells.extend(view.own_ants().take(NOBODY.into()));
        for &cell in &self.cells {
            let moves = memory.grid.moves(cell);
            let noise = rng.random::<u64>().to_le_bytes();
            let mut wishes = [0.0; 5];
            wishes[usize::from(self.headings[cell])] = weights.momentum;
            for choice in 0..STAY {
                let barrier = [0.0, FORBIDDEN][usize::from(memory.blocked.contains(moves[choice]))];
                wishes[choice] += f32::from(noise[choice]) * NOISE + barrier;
            }
            wishes[STAY] = 0.0;
            self.standing[cell] = self.ants.len() as u16;
            self.ants.push(Ant { moves, wishes, busy: false, choice: None });
        }
        for hill in &memory.own_hills {
            for cell in memory.grid.moves(hill.cell) {
                let Some(ant) = self.ant_on(cell) else { continue };
                let onto_hill = ant.moves.iter().zip(&mut ant.wishes).filter(|(to, _)| **to == hill.cell);
                onto_hill.for_each(|(_, wish)| *wish -= weights.hill_push);
            }
        }
    }

    pub fn ant_on(&mut self, cell: Cell) -> Option<&mut Ant> {
        self.ants.get_mut(usize::from(self.standing[cell]))
    }

    /// Whether an ant that has no move yet can make this one.
    #[inline]
    pub fn is_free(&self, ant: usize, choice: usize) -> bool {
        let ant = &self.ants[ant];
        ant.wishes[choice] != FORBIDDEN && self.arriving[ant.moves[choice]] == NOBODY
    }

    /// Gives an ant a move that [is free](Self::is_free).
    #[inline]
    pub fn assign(&mut self, ant: usize, choice: usize) {
        self.ants[ant].choice = Some(choice);
        self.arriving[self.ants[ant].moves[choice]] = ant as u16;
    }

    /// Takes an ant's move back.
    #[inline]
    pub fn release(&mut self, ant: usize) {
        if let Some(choice) = self.ants[ant].choice.take() {
            self.arriving[self.ants[ant].moves[choice]] = NOBODY;
        }
    }

    /// The free move of the highest worth.
    #[inline]
    pub fn best_move(&self, ant: usize, worth: [f32; 5]) -> Option<usize> {
        let (mut best, mut most) = (None, FORBIDDEN);
        for (choice, &to) in self.ants[ant].moves.iter().enumerate() {
            let worth = std::hint::select_unpredictable(self.arriving[to] == NOBODY, worth[choice], FORBIDDEN);
            best = std::hint::select_unpredictable(worth > most, Some(choice), best);
            most = most.max(worth);
        }
        best
    }

    /// Ends the turn: ants with no move yet take their best free one, the busy ones first.
    pub fn dismiss(&mut self, orders: &mut Vec<Order>) {
        for busy in [true, false] {
            for ant in 0..self.ants.len() {
                if self.ants[ant].busy == busy && self.ants[ant].choice.is_none() {
                    match self.best_move(ant, self.ants[ant].wishes) {
                        Some(choice) => self.assign(ant, choice),
                        None => self.halt(ant),
                    }
                }
            }
        }
        for ant in self.ants.drain(..) {
            let (cell, choice) = (ant.cell(), ant.choice.unwrap_or(STAY));
            self.standing[cell] = NOBODY;
            self.arriving[ant.moves[choice]] = NOBODY;
            self.headings[ant.moves[choice]] = choice as u8;
            orders.extend(Direction::ALL.get(choice).map(|&direction| Order { cell, direction }));
        }
    }

    /// Keeps a boxed-in ant where it is, and with it the whole line that was to follow.
    fn halt(&mut self, mut ant: usize) {
        loop {
            let follower = self.arriving[self.ants[ant].cell()];
            self.assign(ant, STAY);
            if follower == NOBODY {
                return;
            }
            ant = follower.into();
        }
    }
}
