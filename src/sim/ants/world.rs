//! The state of a game, and how a turn changes it.

use super::board::Board;
use super::ending::Dominance;
use super::flood::Flood;
use super::grid::{Cell, Direction, Grid, Piece, Plane, STAY, disc};
use super::map::Map;

/// The settings that bots are told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub turns: u32,
    pub view_radius2: i32,
    pub attack_radius2: i32,
    /// The contest calls it `spawnradius2`.
    pub gather_radius2: i32,
}

impl Rules {
    pub const CONTEST: Self = Self { turns: 1000, view_radius2: 77, attack_radius2: 5, gather_radius2: 1 };

    /// The largest squared range.
    pub const MAX_RADIUS2: i32 = 10_000;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    pub cell: Cell,
    pub direction: Direction,
}

#[derive(Clone, Debug)]
pub struct Player {
    pub score: i32,
    /// Gathered food that has not yet become ants.
    pub hive: usize,
    pub ants: usize,
    /// Standing hills.
    pub hills: usize,
    /// Whether its bot has crashed or run out of time.
    pub dropped: bool,
    pub(super) board: Board,
}

impl Player {
    pub fn is_alive(&self) -> bool {
        self.ants > 0 && !self.dropped
    }
}

/// A standing hill.
#[derive(Clone, Copy, Debug)]
pub struct Hill {
    pub piece: Piece,
    /// The last turn in which its owner had an ant on it.
    touched: u32,
}

/// The fall of a hill.
#[derive(Clone, Copy, Debug)]
pub struct Razing {
    pub hill: Piece,
    pub by: u8,
    pub turn: u32,
}

impl Razing {
    /// Scores it and records it. A dropped player has already paid for its hills.
    pub(super) fn settle(self, players: &mut [Player], record: &mut Vec<Self>) {
        players[usize::from(self.by)].score += 2;
        let owner = &mut players[usize::from(self.hill.owner)];
        owner.score -= i32::from(!owner.dropped);
        owner.hills -= 1;
        record.push(self);
    }
}

/// Everything about a game, with no fog. Lists are in reading order.
pub struct World {
    pub grid: Grid,
    pub rules: Rules,
    /// Turns played.
    pub turn: u32,
    pub players: Vec<Player>,
    pub hills: Vec<Hill>,
    pub razings: Vec<Razing>,
    pub ants: Vec<Piece>,
    /// Those that died in the last turn.
    pub dead: Vec<Piece>,
    pub food: Vec<Cell>,
    pub water: Board,
    pub dominance: Dominance,
    /// Food that waits for its cell to be free, and how much.
    pending: Vec<(Cell, u32)>,
    owners: Plane<Option<u8>>,
    orders: Plane<Option<Direction>>,
    occupied: Board,
    /// Water and food, which no ant can step on.
    blocked: Board,
    gather_offsets: Vec<[i32; 2]>,
    flood: Flood,
    scratch: Board,
}

impl World {
    /// The start of a game, before its opening food.
    pub fn new(map: &Map, rules: Rules, dominance: Dominance) -> Self {
        let grid = map.grid;
        let score = map.hills_of(0).count() as i32;
        let player = |hills| Player { score, hive: 0, ants: 0, hills, dropped: false, board: Board::empty(grid) };
        let mut world = Self {
            grid,
            rules,
            turn: 0,
            players: (0..map.players).map(|owner| player(map.hills_of(owner).count())).collect(),
            hills: map.hills.iter().map(|&piece| Hill { piece, touched: 0 }).collect(),
            razings: Vec::new(),
            ants: map.hills.clone(),
            dead: Vec::new(),
            food: Vec::new(),
            water: map.water.clone(),
            dominance,
            pending: Vec::new(),
            owners: Plane::new(grid, None),
            orders: Plane::new(grid, None),
            occupied: Board::empty(grid),
            blocked: map.water.clone(),
            gather_offsets: disc(rules.gather_radius2).collect(),
            flood: Flood::new(grid),
            scratch: Board::empty(grid),
        };
        map.hills.iter().for_each(|&ant| world.put(ant));
        world
    }

    /// Takes a failed bot out of the game. It pays for its hills at once; its ants stay where they are.
    pub fn drop_player(&mut self, player: usize) {
        let player = &mut self.players[player];
        if !std::mem::replace(&mut player.dropped, true) {
            player.score -= player.hills as i32;
        }
    }

    /// Takes a player's orders for the coming turn, and returns how many of them were valid.
    pub fn give_orders(&mut self, player: usize, orders: &[Order]) -> usize {
        if self.players[player].dropped || self.ending().is_some() {
            return 0;
        }
        let mut accepted = 0;
        for &Order { cell, direction } in orders {
            let free = self.owners[cell] == Some(player as u8) && self.orders[cell].is_none();
            if free && !self.blocked.contains(self.grid.moves(cell)[direction as usize]) {
                self.orders[cell] = Some(direction);
                accepted += 1;
            }
        }
        accepted
    }

    /// Plays a turn in which this food is dealt. Of hills equally long untouched, the lowest `lot` spawns first.
    pub fn resolve(&mut self, food: &[Cell], lot: impl FnMut(Cell) -> u32) {
        self.turn += 1;
        self.dead.clear();
        self.march();
        self.fight();
        self.dead.sort_unstable();
        let stalled = self.is_stalled();
        self.raze();
        self.spawn(lot);
        self.gather();
        self.add_food(food);
        self.dominance.update(&self.players, self.food.len(), stalled);
        self.ants.clear();
        self.occupied.cells().for_each(|cell| self.ants.extend(self.owners[cell].map(|owner| Piece { cell, owner })));
    }

    /// Puts food on these cells. On a cell that is taken it waits; on water it is lost.
    pub fn add_food(&mut self, cells: &[Cell]) {
        for &cell in cells.iter().filter(|&&cell| !self.water.contains(cell)) {
            match self.pending.binary_search_by_key(&cell, |waiting| waiting.0) {
                Ok(index) => self.pending[index].1 += 1,
                Err(index) => self.pending.insert(index, (cell, 1)),
            }
        }
        self.pending.retain_mut(|(cell, count)| {
            if !self.occupied.contains(*cell) && !self.blocked.contains(*cell) {
                self.blocked.insert(*cell);
                self.food.insert(self.food.partition_point(|other| other < cell), *cell);
                *count -= 1;
            }
            *count > 0
        });
    }

    fn put(&mut self, ant: Piece) {
        let player = &mut self.players[usize::from(ant.owner)];
        player.ants += 1;
        player.board.insert(ant.cell);
        self.occupied.insert(ant.cell);
        self.owners[ant.cell] = Some(ant.owner);
    }

    /// Kills the ant on a cell, if there is one.
    fn kill(&mut self, cell: Cell) {
        let Some(owner) = self.owners[cell].take() else { return };
        let player = &mut self.players[usize::from(owner)];
        player.ants -= 1;
        player.board.remove(cell);
        self.occupied.remove(cell);
        self.dead.push(Piece { cell, owner });
    }

    /// All ants move at once, and all that meet on a cell die.
    fn march(&mut self) {
        for ant in &mut self.ants {
            self.owners[ant.cell] = None;
            let choice = self.orders[ant.cell].take().map_or(STAY, |direction| direction as usize);
            ant.cell = self.grid.moves(ant.cell)[choice];
        }
        self.occupied.clear();
        for player in &mut self.players {
            player.ants = 0;
            player.board.clear();
        }
        for index in 0..self.ants.len() {
            let ant = self.ants[index];
            if self.owners[ant.cell].is_some() { self.dead.push(ant) } else { self.put(ant) }
        }
        for index in 0..self.dead.len() {
            self.kill(self.dead[index].cell);
        }
    }

    /// An ant dies if some enemy in range faces no more enemies than it does.
    fn fight(&mut self) {
        let (grid, radius2) = (self.grid, self.rules.attack_radius2);
        let mut engaged = Vec::new();
        for (player, attacker) in self.players.iter().zip(0..).filter(|(player, _)| player.ants > 0) {
            self.flood.within(&player.board, radius2, &mut self.scratch);
            for (other, owner) in self.players.iter().zip(0..).filter(|&(_, owner)| owner != attacker) {
                other.board.shared_with(&self.scratch).for_each(|cell| engaged.push(Piece { cell, owner }));
            }
        }
        engaged.sort_unstable();
        engaged.dedup();
        let enemies = |ant: Piece| {
            let in_range =
                move |other: &Piece| other.owner != ant.owner && grid.distance2(ant.cell, other.cell) <= radius2;
            engaged.iter().enumerate().filter(move |(_, other)| in_range(other)).map(|(index, _)| index)
        };
        let faced: Vec<usize> = engaged.iter().map(|&ant| enemies(ant).count()).collect();
        for (&ant, &own) in engaged.iter().zip(&faced) {
            if enemies(ant).any(|enemy| faced[enemy] <= own) {
                self.kill(ant.cell);
            }
        }
    }

    /// Whether an ant has died on the hill of someone who is not dominant, which shows that an attack is under way.
    fn is_stalled(&self) -> bool {
        let mut besieged = self.hills.iter().filter(|hill| !self.dominance.is_held_by(hill.piece.owner));
        besieged.any(|hill| self.dead.binary_search_by_key(&hill.piece.cell, |ant| ant.cell).is_ok())
    }

    fn raze(&mut self) {
        self.hills.retain_mut(|hill| {
            let Some(by) = self.owners[hill.piece.cell] else { return true };
            hill.touched = self.turn;
            if by != hill.piece.owner {
                Razing { hill: hill.piece, by, turn: self.turn }.settle(&mut self.players, &mut self.razings);
                self.dominance.count = 0;
            }
            by == hill.piece.owner
        });
    }

    fn spawn(&mut self, mut lot: impl FnMut(Cell) -> u32) {
        let mut ready = Vec::new();
        for (index, &Hill { piece, touched }) in self.hills.iter().enumerate() {
            if self.players[usize::from(piece.owner)].hive > 0 && self.owners[piece.cell].is_none() {
                ready.push((touched, lot(piece.cell), index));
            }
        }
        ready.sort_unstable();
        for (_, _, index) in ready {
            let ant = self.hills[index].piece;
            let hive = &mut self.players[usize::from(ant.owner)].hive;
            if *hive > 0 {
                *hive -= 1;
                self.hills[index].touched = self.turn;
                self.put(ant);
            }
        }
    }

    /// Food that several players reach is destroyed.
    fn gather(&mut self) {
        self.food.retain(|&cell| {
            let mut near = self.gather_offsets.iter().filter_map(|&by| self.owners[self.grid.shifted(cell, by)]);
            let Some(first) = near.next() else { return true };
            self.players[usize::from(first)].hive += usize::from(near.all(|owner| owner == first));
            self.blocked.remove(cell);
            false
        });
    }
}

#[cfg(test)]
mod tests;
