//! The fixed bots. None of them weighs up a fight.

use rand::RngExt;

use super::board::Board;
use super::flood::{Distances, FAR, Flood};
use super::grid::{Cell, Direction, Grid, Piece};
use super::{Brain, Briefing, Order, View};
use crate::rng::{self, Rng};

pub const NAMES: [&str; 3] = ["random", "greedy", "hunter"];

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Steps anywhere.
    Random,
    /// Walks to the nearest food or enemy hill, or else to land that it has never seen.
    Greedy,
    /// As greedy, but enemy ants are targets too.
    Hunter,
}

pub struct Opponent {
    style: Style,
    grid: Grid,
    rng: Rng,
    /// All but known water.
    open: Board,
    /// Every third cell each way that has not been in sight.
    unseen: Vec<Cell>,
    enemy_hills: Vec<Cell>,
    taken: Board,
    flood: Flood,
    distances: Distances,
}

impl Opponent {
    pub fn new(name: &str, Briefing { grid, seed, .. }: Briefing) -> Self {
        let index = NAMES.iter().position(|&known| known == name).expect("a match names only known bots");
        Self {
            style: [Style::Random, Style::Greedy, Style::Hunter][index],
            grid,
            rng: rng::stream(seed, "ants opponent", &[]),
            open: Board::full(grid),
            unseen: grid.lattice(3).collect(),
            enemy_hills: Vec::new(),
            taken: Board::empty(grid),
            flood: Flood::new(grid),
            distances: Distances::new(grid, FAR),
        }
    }

    fn find_targets(&mut self, view: &View) {
        const EXPLORING_HANDICAP: u8 = 12;
        const RANGE: u8 = 60;
        fn hostile(pieces: &[Piece]) -> impl Iterator<Item = Cell> {
            pieces.iter().filter(|piece| piece.owner != 0).map(|piece| piece.cell)
        }
        self.unseen.retain(|&cell| !view.sight.contains(cell));
        self.enemy_hills.retain(|&cell| !view.sight.contains(cell));
        self.enemy_hills.extend(hostile(&view.hills));
        let prey = hostile(if self.style == Style::Hunter { &view.ants } else { &[] });
        let targets = view.food.iter().chain(&self.enemy_hills).copied().chain(prey).map(|cell| (0, cell));
        let sources = targets.chain(self.unseen.iter().map(|&cell| (EXPLORING_HANDICAP, cell)));
        self.flood.distances(&self.open, sources, RANGE, &mut self.distances);
    }
}

impl Brain for Opponent {
    fn think(&mut self, view: &View, orders: &mut Vec<Order>) {
        view.water.iter().for_each(|&cell| self.open.remove(cell));
        if self.style != Style::Random {
            self.find_targets(view);
        }
        self.taken.refill(view.own_ants().chain(view.food.iter().copied()));
        for cell in view.own_ants() {
            let moves = self.grid.moves(cell);
            let beside_food = self.distances[cell] == 1 && moves.iter().any(|to| view.food.contains(to));
            let free = Direction::ALL
                .into_iter()
                .zip(moves)
                .filter(|&(_, to)| self.open.contains(to) && !self.taken.contains(to));
            let best = free.min_by_key(|&(_, to)| (self.distances[to], self.rng.random::<u32>()));
            if let Some((direction, to)) = best.filter(|_| !beside_food) {
                self.taken.remove(cell);
                self.taken.insert(to);
                orders.push(Order { cell, direction });
            }
        }
    }
}
