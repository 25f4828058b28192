//! Finding the battles, and guessing at the enemy's moves in each.

use fearless_simd::dispatch;
use rand::RngExt;

use super::Weights;
use super::army::{Army, forces_around};
use super::battle::{Battle, GUESSES, Guesses, MAX_FIGHTERS};
use super::colony::Colony;
use super::memory::Memory;
use crate::rng::Rng;
use crate::sim::ants::Direction::{East, North, South, West};
use crate::sim::ants::board::{Board, bits};
use crate::sim::ants::grid::{Plane, STAY, STEPS, length2};
use crate::sim::ants::{Briefing, Cell};
use crate::sim::simd::level;

pub struct Combat {
    /// Ants further apart than this cannot be in range after a move each.
    reach2: i32,
    /// The guesses in which an enemy holds: if it moved in the last turn, and if it did not.
    holds: [Guesses; 2],
    /// Those in which all enemies charge.
    charges: Guesses,
    /// The guesses in which an enemy ends on each cell.
    taken: Plane<Guesses>,
    danger: Board,
    /// Endangered ants that are in no battle yet.
    waiting: Vec<usize>,
    /// The current battle's ants, each with the set of foes within its reach.
    fighters: Vec<(usize, u64)>,
    /// Its foes, each with the offset to the nearest of those ants.
    foes: Vec<(Cell, [i32; 2])>,
    battle: Battle,
}

impl Combat {
    pub fn new(weights: &Weights, Briefing { grid, rules, .. }: Briefing) -> Self {
        let first = |share: f32| ((1u32 << ((share * GUESSES as f32).round() as usize).min(GUESSES)) - 1) as Guesses;
        Self {
            // The square of the attack radius plus 2, rounded down.
            reach2: rules.attack_radius2 + (16 * rules.attack_radius2).isqrt() + 4,
            holds: [weights.enemy_holds, weights.still_enemy_holds].map(first),
            charges: first(weights.enemy_charges).reverse_bits(),
            taken: Plane::new(grid, 0),
            danger: Board::empty(grid),
            waiting: Vec::new(),
            fighters: Vec::new(),
            foes: Vec::new(),
            battle: Battle::default(),
        }
    }

    /// Gives a move to every ant that an enemy could reach.
    pub fn fight(&mut self, colony: &mut Colony, memory: &mut Memory, army: &Army, weights: &Weights, rng: &mut Rng) {
        if memory.enemies.is_empty() {
            return;
        }
        memory.chart.flood.within(&memory.enemy_board, self.reach2, &mut self.danger);
        self.waiting.extend((0..colony.cells.len()).filter(|&ant| self.danger.contains(colony.cells[ant])));
        while let Some(first) = self.waiting.pop() {
            self.enlist(first, colony, memory);
            let (friends, foes) = forces_around(colony.cells[first], colony, memory);
            let crowding = 1.0 + weights.crowd_discount.max(0.0) * friends.saturating_sub(foes) as f32;
            let ant_worth = weights.ant_worth * if army.attacking { weights.attack_worth } else { 1.0 } / crowding;
            let worth = |cell| if army.intruders.contains(cell) { weights.intruder_worth } else { 1.0 };
            self.battle.reset(ant_worth, self.foes.iter().map(|(cell, _)| worth(cell)), weights);
            let guesses = self.guess_moves(memory, rng);
            self.add_fighters(&guesses, colony, memory);
            dispatch!(level(), simd => self.battle.settle(simd, colony));
        }
    }

    /// Collects the ants and enemies that are linked to one ant by chains of possible fights.
    fn enlist(&mut self, first: usize, colony: &Colony, memory: &Memory) {
        let grid = memory.grid;
        self.foes.clear();
        self.fighters.clear();
        self.fighters.push((first, 0));
        for next in 0..MAX_FIGHTERS {
            let Some(&(ant, _)) = self.fighters.get(next) else { break };
            for &enemy in &memory.enemies {
                let offset = grid.offset(enemy, colony.cells[ant]);
                if length2(offset) > self.reach2 {
                    continue;
                }
                let foe = self.foes.iter().position(|foe| foe.0 == enemy).unwrap_or(self.foes.len());
                if foe == MAX_FIGHTERS {
                    continue;
                } else if foe == self.foes.len() {
                    self.foes.push((enemy, offset));
                    let joining =
                        self.waiting.extract_if(.., |ant| grid.distance2(enemy, colony.cells[*ant]) <= self.reach2);
                    let room = MAX_FIGHTERS - self.fighters.len();
                    self.fighters.extend(joining.take(room).map(|ant| (ant, 0)));
                } else if length2(offset) < length2(self.foes[foe].1) {
                    self.foes[foe].1 = offset;
                }
                self.fighters[next].1 |= 1 << foe;
            }
        }
    }

    /// For each foe and each of its moves, the guesses in which it makes that move. Foes never share a cell.
    fn guess_moves(&mut self, memory: &Memory, rng: &mut Rng) -> [[Guesses; 5]; MAX_FIGHTERS] {
        // Chargers take turns to close the longer gap, the gap in rows and the gap in columns.
        const LONGER_GAP: Guesses = 0x9249;
        const ROW_GAP: Guesses = 0x2492;
        let mut guesses = [[0; 5]; MAX_FIGHTERS];
        self.foes.iter().for_each(|&(cell, _)| self.taken[cell] = Guesses::MAX);
        let mut front_first: [usize; MAX_FIGHTERS] = std::array::from_fn(|foe| foe);
        front_first[..self.foes.len()].sort_by_key(|&foe| length2(self.foes[foe].1));
        for &foe in &front_first[..self.foes.len()] {
            let (cell, [down, right]) = self.foes[foe];
            let moves = memory.grid.moves(cell);
            // Left to itself, a foe closes in half the time, and otherwise backs off or stays.
            let [closes, stirs, by_rows]: [Guesses; 3] = rng.random();
            let holds = self.holds[usize::from(memory.old_enemy_board.contains(cell))] & !self.charges;
            let free = !holds & !self.charges;
            let (charging, straying) = (self.charges | free & closes, free & !closes & stirs);
            let rows_first =
                self.charges & (ROW_GAP | if down.abs() > right.abs() { LONGER_GAP } else { 0 }) | free & by_rows;
            let (vertical, horizontal) = (if down < 0 { North } else { South }, if right < 0 { West } else { East });
            let (can_rows, can_cols) = (if down == 0 { 0 } else { charging }, if right == 0 { 0 } else { charging });
            let attempts = [
                (vertical, can_rows & rows_first),
                (horizontal, can_cols),
                (vertical, can_rows),
                (vertical.opposite(), straying & by_rows),
                (horizontal.opposite(), straying),
            ];
            let mut staying = Guesses::MAX;
            for (direction, wanted) in attempts {
                let to = moves[direction as usize];
                let moving = if memory.blocked.contains(to) { 0 } else { wanted & staying & !self.taken[to] };
                self.taken[to] |= moving;
                guesses[foe][direction as usize] |= moving;
                staying &= !moving;
            }
            guesses[foe][STAY] = staying;
            self.taken[cell] = staying;
        }
        self.foes.iter().flat_map(|&(cell, _)| memory.grid.moves(cell)).for_each(|cell| self.taken[cell] = 0);
        guesses
    }

    /// Tells the battle which foes each move of each ant would bring into range, and in which guesses.
    fn add_fighters(&mut self, guesses: &[[Guesses; 5]], colony: &Colony, memory: &Memory) {
        for &(ant, foes) in &self.fighters {
            let contacts = bits(foes).map(|foe| {
                let [down, right] = memory.grid.offset(colony.cells[ant], self.foes[foe].0);
                let in_range = |own: [i32; 2]| {
                    let meets = |step: [i32; 2]| {
                        length2([down + step[0] - own[0], right + step[1] - own[1]]) <= memory.rules.attack_radius2
                    };
                    (0..5).fold(0, |all, theirs| all | (guesses[foe][theirs] * Guesses::from(meets(STEPS[theirs]))))
                };
                (foe, STEPS.map(in_range))
            });
            self.battle.add_fighter(ant, contacts);
        }
    }
}
