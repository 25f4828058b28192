//! What the bot knows: this turn's view, and what it remembers of earlier ones.

use super::Weights;
use crate::sim::ants::board::Board;
use crate::sim::ants::flood::{Distances, FAR, Flood};
use crate::sim::ants::{Briefing, Cell, Grid, Rules, View};

/// The most food or hills that are kept in mind, which bounds time and memory on any map.
const MAX_LANDMARKS: usize = 320;

/// The rows and columns between lookout posts.
pub const POST_PITCH: usize = 4;

/// Food or a hill. It does not move, so the ways to it are worked out once, and again only when water turns up on one.
pub struct Landmark {
    pub cell: Cell,
    pub distances: Distances,
    depth: u8,
    /// Greater distances may lead through water that has been found since.
    exact_up_to: u8,
    seen: u32,
}

/// A cell that stands for the land around it in scouting.
pub struct Post {
    pub cell: Cell,
    /// The last turn in which it was in sight; 0 for never.
    pub seen: u32,
}

/// The known map. Land that has not been seen is taken to be open.
pub struct Chart {
    pub open: Board,
    pub flood: Flood,
    spare: Vec<Distances>,
}

impl Chart {
    pub fn distances(&mut self, sources: impl IntoIterator<Item = (u8, Cell)>, depth: u8, distances: &mut Distances) {
        self.flood.distances(&self.open, sources, depth, distances);
    }

    /// Makes sure that the way from a cell to a landmark avoids all known water.
    pub fn check_way(&mut self, from: Cell, landmark: &mut Landmark) {
        if (landmark.exact_up_to..FAR).contains(&landmark.distances[from]) {
            self.distances([(0, landmark.cell)], landmark.depth, &mut landmark.distances);
            landmark.exact_up_to = FAR;
        }
    }

    /// Brings a list of landmarks up to date with those of its kind that are in sight.
    fn update(&mut self, known: &mut Vec<Landmark>, present: impl Iterator<Item = Cell>, outlook: Outlook) {
        let Outlook { view, turn, depth, patience } = outlook;
        for landmark in known.iter_mut() {
            let nearest_water = view.water.iter().map(|&cell| landmark.distances[cell]).min();
            landmark.exact_up_to = landmark.exact_up_to.min(nearest_water.unwrap_or(FAR));
        }
        for cell in present {
            if let Some(landmark) = known.iter_mut().find(|landmark| landmark.cell == cell) {
                landmark.seen = turn;
            } else if known.len() < MAX_LANDMARKS {
                let mut distances = self.spare.pop().unwrap_or_default();
                self.distances([(0, cell)], depth, &mut distances);
                known.push(Landmark { cell, distances, depth, exact_up_to: FAR, seen: turn });
            }
        }
        let gone = |mark: &mut Landmark| turn - mark.seen > if view.sight.contains(mark.cell) { 0 } else { patience };
        self.spare.extend(known.extract_if(.., gone).map(|landmark| landmark.distances));
    }
}

/// How to keep one kind of landmark.
struct Outlook<'a> {
    view: &'a View,
    turn: u32,
    /// The steps up to which ways are worked out.
    depth: u8,
    /// Turns out of sight before it is forgotten.
    patience: u32,
}

pub struct Memory {
    pub grid: Grid,
    pub rules: Rules,
    /// The turn being played, from 1.
    pub turn: u32,
    pub chart: Chart,
    pub enemies: Vec<Cell>,
    /// Where enemies stand, and where they stood a turn ago.
    pub enemy_board: Board,
    pub old_enemy_board: Board,
    /// Known water, and food in sight.
    pub blocked: Board,
    pub food: Vec<Landmark>,
    pub own_hills: Vec<Landmark>,
    pub enemy_hills: Vec<Landmark>,
    /// None are on known water.
    pub posts: Vec<Post>,
    water: Board,
}

impl Memory {
    pub fn new(Briefing { grid, rules, .. }: Briefing) -> Self {
        Self {
            grid,
            rules,
            turn: 0,
            chart: Chart { open: Board::full(grid), flood: Flood::new(grid), spare: Vec::new() },
            enemies: Vec::new(),
            enemy_board: Board::empty(grid),
            old_enemy_board: Board::empty(grid),
            blocked: Board::empty(grid),
            food: Vec::new(),
            own_hills: Vec::new(),
            enemy_hills: Vec::new(),
            posts: grid.lattice(POST_PITCH).map(|cell| Post { cell, seen: 0 }).collect(),
            water: Board::empty(grid),
        }
    }

    pub fn update(&mut self, view: &View, weights: &Weights) {
        self.turn += 1;
        let turn = self.turn;
        for &cell in &view.water {
            self.chart.open.remove(cell);
            self.water.insert(cell);
        }
        if !view.water.is_empty() {
            self.posts.retain(|post| !self.water.contains(post.cell));
        }
        for post in &mut self.posts {
            post.seen = post.seen.max(turn * u32::from(view.sight.contains(post.cell)));
        }
        self.blocked.0.copy_from_slice(&self.water.0);
        view.food.iter().for_each(|&cell| self.blocked.insert(cell));
        self.enemies.clear();
        self.enemies.extend(view.ants.iter().filter(|ant| ant.owner != 0).map(|ant| ant.cell));

        std::mem::swap(&mut self.enemy_board, &mut self.old_enemy_board);
        self.enemy_board.refill(self.enemies.iter().copied());

        let hills = |own: bool| view.hills.iter().filter(move |hill| (hill.owner == 0) == own).map(|hill| hill.cell);
        let outlook = |depth, patience| Outlook { view, turn, depth, patience };
        let defence_range = weights.alarm_range.saturating_mul(2);
        self.chart.update(&mut self.food, view.food.iter().copied(), outlook(weights.food_range, weights.food_memory));
        self.chart.update(&mut self.own_hills, hills(true), outlook(defence_range, u32::MAX));
        self.chart.update(&mut self.enemy_hills, hills(false), outlook(weights.raid_range, u32::MAX));
    }
}
