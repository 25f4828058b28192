//! Where ants go to fight: defending hills, raiding them, closing in on enemies and marching to the front.

use super::Weights;
use super::colony::Colony;
use super::memory::{Chart, Landmark, Memory};
use crate::sim::ants::board::Board;
use crate::sim::ants::flood::{Distances, FAR};
use crate::sim::ants::{Cell, Grid};

/// The turns for which a plan of march is followed. Fronts move slowly, and planning is the costliest flood.
const MARCH_TURNS: u32 = 4;

/// The squared distance within which ants count as being at the same fight.
const VICINITY2: i32 = 50;

/// The squared distance at which marching ants go round an enemy that already holds up enough of them.
const JAM_RADIUS2: i32 = 8;

pub struct Army {
    /// Whether it has the lead, or too little time to wait for one.
    pub attacking: bool,
    /// Enemies close to a hill.
    pub intruders: Vec<Cell>,
    to_enemy: Distances,
    to_front: Distances,
    /// Scratch space: ants or targets, each after its distance or handicap.
    nearest: Vec<(u8, usize)>,
    targets: Vec<(u8, Cell)>,
    /// Enemies that already hold up enough ants, and the land that marching ants may cross.
    jams: Board,
    roads: Board,
}

impl Army {
    pub fn new(grid: Grid) -> Self {
        let nowhere = Distances::new(grid, FAR);
        Self {
            attacking: false,
            intruders: Vec::new(),
            to_enemy: nowhere.clone(),
            to_front: nowhere,
            nearest: Vec::new(),
            targets: Vec::new(),
            jams: Board::empty(grid),
            roads: Board::empty(grid),
        }
    }

    /// Gives out the tasks that come before food.
    pub fn call_up(&mut self, colony: &mut Colony, memory: &mut Memory, weights: &Weights) {
        let enemies = memory.enemies.iter().map(|&cell| (0, cell));
        memory.chart.distances(enemies, weights.chase_range, &mut self.to_enemy);
        self.defend(colony, memory, weights);
        for hill in &mut memory.enemy_hills {
            self.find_nearest(colony, hill, weights.raiders.into());
            for &(_, ant) in &self.nearest {
                let ant = &mut colony.ants[ant];
                memory.chart.check_way(ant.cell(), hill);
                ant.pull(&hill.distances, weights.raid_pull);
                ant.busy = true;
            }
        }
    }

    /// Defenders get between the hill and the nearest intruder, and from there go to meet it.
    fn defend(&mut self, colony: &mut Colony, memory: &mut Memory, weights: &Weights) {
        self.intruders.clear();
        for hill in &mut memory.own_hills {
            let (before, mut closest) = (self.intruders.len(), FAR);
            for &enemy in &memory.enemies {
                memory.chart.check_way(enemy, hill);
                if hill.distances[enemy] <= weights.alarm_range.min(FAR - 1) {
                    self.intruders.push(enemy);
                    closest = closest.min(hill.distances[enemy]);
                }
            }
            let wanted = (self.intruders.len() - before) as f32 * weights.defenders;
            self.find_nearest(colony, hill, wanted.round() as usize);
            for &(steps, ant) in &self.nearest {
                let ant = &mut colony.ants[ant];
                memory.chart.check_way(ant.cell(), hill);
                let in_place = steps <= closest / 2;
                ant.pull(if in_place { &self.to_enemy } else { &hill.distances }, weights.defence_pull);
                ant.busy = true;
            }
        }
    }

    /// Fills `nearest` with up to `count` ants that have no task and are within a landmark's range.
    fn find_nearest(&mut self, colony: &Colony, landmark: &Landmark, count: usize) {
        self.nearest.clear();
        if count > 0 {
            let idle = colony.ants.iter().enumerate().filter(|(_, ant)| !ant.busy);
            let by_distance = idle.map(|(index, ant)| (landmark.distances[ant.cell()], index));
            self.nearest.extend(by_distance.filter(|&(steps, _)| steps != FAR));
            self.nearest.sort_unstable();
            self.nearest.truncate(count);
        }
    }

    /// Directs the ants that have no task.
    pub fn march(&mut self, colony: &mut Colony, memory: &mut Memory, weights: &Weights) {
        if memory.turn % MARCH_TURNS == 1 {
            let late = memory.turn as f32 >= weights.attack_time * memory.rules.turns as f32;
            self.attacking = late || lead(colony, memory, weights) >= weights.attack_lead;
            self.plan_march(colony, memory, weights);
        }
        for ant in colony.ants.iter_mut().filter(|ant| !ant.busy) {
            ant.pull(&self.to_front, weights.march_pull);
            ant.pull(&self.to_enemy, weights.chase_pull);
        }
    }

    fn plan_march(&mut self, colony: &Colony, memory: &mut Memory, weights: &Weights) {
        let storming = self.attacking && !memory.enemy_hills.is_empty();
        let (to_hills, to_others) = if storming { (0, weights.attack_focus) } else { (weights.hill_handicap, 0) };
        self.targets.clear();
        self.targets.extend(memory.enemy_hills.iter().map(|hill| (to_hills, hill.cell)));
        let to_frontier = to_others.saturating_add(weights.frontier_handicap);
        self.targets.extend(unwatched(memory, weights).map(|cell| (to_frontier, cell)));
        self.jams.clear();
        for &enemy in &memory.enemies {
            let (friends, foes) = forces_around(enemy, colony, memory);
            if friends >= foes + usize::from(weights.jam_size) {
                self.jams.insert(enemy);
                continue;
            }
            let crowding = (weights.crowd_handicap * friends as f32 / foes as f32) as u8;
            let handicap = if self.intruders.contains(&enemy) { 0 } else { to_others.saturating_add(crowding) };
            self.targets.push((handicap, enemy));
        }
        self.targets.sort_by_key(|&(handicap, _)| handicap);
        let least = self.targets.first().map_or(0, |&(handicap, _)| handicap);
        let targets = self.targets.iter().map(|&(handicap, cell)| (handicap - least, cell));
        let Chart { flood, open, .. } = &mut memory.chart;
        flood.within(&self.jams, JAM_RADIUS2, &mut self.roads);
        self.roads.invert_within(open);
        flood.distances(&self.roads, targets, FAR, &mut self.to_front);
    }
}

/// The numbers of own and enemy ants in the vicinity of a cell.
pub fn forces_around(centre: Cell, colony: &Colony, memory: &Memory) -> (usize, usize) {
    let count = |cells: &[Cell]| {
        cells.iter().map(|&cell| u16::from(memory.grid.distance2(centre, cell) <= VICINITY2)).sum::<u16>().into()
    };
    (count(&colony.cells), count(&memory.enemies))
}

/// The posts that were never seen, or not for long.
fn unwatched(memory: &Memory, weights: &Weights) -> impl Iterator<Item = Cell> {
    let stale = |seen: u32| seen == 0 || (memory.turn - seen) as f32 > weights.stale_turns;
    memory.posts.iter().filter(move |post| stale(post.seen)).map(|post| post.cell)
}

/// Own ants for each enemy one, supposing that unwatched land is as thickly settled as the bot's own.
fn lead(colony: &Colony, memory: &Memory, weights: &Weights) -> f32 {
    let own = colony.ants.len() as f32;
    let hidden = unwatched(memory, weights).count();
    let hidden_ants = own * hidden as f32 / (memory.posts.len() - hidden).max(1) as f32;
    own / (memory.enemies.len() as f32 + hidden_ants).max(1.0)
}
