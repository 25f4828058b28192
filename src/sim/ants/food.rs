//! Symmetric food: where and when it is dealt. It depends on the map and the seed, never on the players.

use rand::seq::SliceRandom;

use super::board::Board;
use super::grid::Cell;
use super::map::Map;
use super::symmetry::Symmetry;
use crate::rng::Rng;

/// One game's amounts of food.
#[derive(Clone, Copy, Debug)]
pub struct Supply {
    /// Each player's share is `rate` pieces every `turns` turns.
    pub rate: usize,
    pub turns: usize,
    /// Land cells for each piece of opening food; 0 for none.
    pub start: usize,
    /// Pieces of opening food in sight of each player's hills.
    pub visible: usize,
}

/// Sets of cells that receive food together, dealt in random order.
pub struct Deck {
    cells: Vec<Cell>,
    /// Each set's start in `cells`, and its size.
    sets: Vec<(u32, u8)>,
    dealt: usize,
}

impl Deck {
    /// The sets of the whole map. Those on water are paid for like any other, and yield nothing.
    pub fn main(map: &Map, symmetry: &Symmetry) -> Self {
        Self::new(map, symmetry, &Board::full(map.grid), 1)
    }

    /// The full-size sets that an ant can walk to without leaving sight of its hill.
    pub fn near(map: &Map, symmetry: &Symmetry, view_radius2: i32) -> Self {
        let mut near = Board::empty(map.grid);
        for hill in &map.hills {
            let mut stack = vec![hill.cell];
            while let Some(cell) = stack.pop() {
                for next in map.grid.moves(cell) {
                    let in_sight = map.grid.distance2(hill.cell, next) <= view_radius2;
                    if in_sight && !near.contains(next) && !map.water.contains(next) {
                        near.insert(next);
                        stack.push(next);
                    }
                }
            }
        }
        Self::new(map, symmetry, &near, map.players)
    }

    fn new(map: &Map, symmetry: &Symmetry, origins: &Board, least_size: usize) -> Self {
        let grid = map.grid;
        let mut taken = Board::of(grid, map.hills.iter().map(|hill| hill.cell));
        let (mut cells, mut sets, mut set) = (Vec::new(), Vec::new(), Vec::new());
        for origin in origins.cells() {
            if taken.contains(origin) {
                continue;
            }
            set.clear();
            set.extend(symmetry.images(grid, origin));
            set.sort_unstable();
            set.dedup();
            set.iter().for_each(|&cell| taken.insert(cell));
            let touching = set[1..].iter().any(|&cell| set.iter().any(|&other| grid.distance2(cell, other) == 1));
            if !touching && set.len() >= least_size {
                sets.push((cells.len() as u32, set.len() as u8));
                cells.extend(&set);
            }
        }
        Self { cells, dealt: sets.len(), sets }
    }

    pub fn sets(&self) -> impl Iterator<Item = &[Cell]> {
        self.sets.iter().map(|&set| self.cells_of(set))
    }

    fn cells_of(&self, (start, size): (u32, u8)) -> &[Cell] {
        &self.cells[start as usize..][..size.into()]
    }

    /// The cells of the next sets, until one is too large for what is left of the budget.
    fn deal(&mut self, budget: usize, rng: &mut Rng) -> Vec<Cell> {
        let mut hand = Vec::new();
        while !self.sets.is_empty() {
            if self.dealt == self.sets.len() {
                self.sets.shuffle(rng);
                self.dealt = 0;
            }
            let set = self.cells_of(self.sets[self.dealt]);
            if hand.len() + set.len() > budget {
                break;
            }
            hand.extend(set);
            self.dealt += 1;
        }
        hand
    }
}

impl Supply {
    /// The opening food to deal from the near deck, and from the main one.
    pub fn opening_budgets(&self, map: &Map) -> [usize; 2] {
        let land = (map.grid.rows * map.grid.cols) as usize - map.water.count();
        let near = self.visible * map.players;
        [near, land.checked_div(self.start).unwrap_or(0).saturating_sub(near)]
    }

    /// The food due to all players in so many turns, on top of the opening food.
    pub fn due(&self, players: usize, turns: usize) -> usize {
        self.rate * players * turns / self.turns
    }
}

/// Deals one game's food.
pub struct Dealer {
    supply: Supply,
    players: usize,
    deck: Deck,
    rng: Rng,
    turn: usize,
    spent: usize,
}

impl Dealer {
    /// The dealer, and the two hands of opening food.
    pub fn new(
        map: &Map,
        symmetry: &Symmetry,
        supply: Supply,
        view_radius2: i32,
        mut rng: Rng,
    ) -> (Self, [Vec<Cell>; 2]) {
        let [near, anywhere] = supply.opening_budgets(map);
        let mut deck = Deck::main(map, symmetry);
        let opening = [Deck::near(map, symmetry, view_radius2).deal(near, &mut rng), deck.deal(anywhere, &mut rng)];
        (Self { supply, players: map.players, deck, rng, turn: 0, spent: 0 }, opening)
    }

    /// The next turn's food.
    pub fn deal(&mut self) -> Vec<Cell> {
        self.turn += 1;
        let hand = self.deck.deal(self.supply.due(self.players, self.turn) - self.spent, &mut self.rng);
        self.spent += hand.len();
        hand
    }
}
