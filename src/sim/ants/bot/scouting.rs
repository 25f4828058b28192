//! Spreading out: each lookout post that is out of sight pulls only the ant nearest to it, so no two ants go to
//! look at the same land, and each heads for where most of its own share lies.

use super::Weights;
use super::colony::Colony;
use super::memory::{Memory, POST_PITCH};
use crate::sim::ants::flood::{Distances, FAR};
use crate::sim::ants::grid::STAY;
use crate::sim::ants::slopes::Slopes;
use crate::sim::ants::{Cell, Grid};

/// The distance at which a post pulls with exactly `scout_pull`.
const USUAL_STEPS: f32 = 10.0;

pub struct Scouting {
    /// By distance from the nearest ant: a fully stale post's pull, and the trails that start there.
    rings: Vec<(f32, Vec<Trail>)>,
    trails: Vec<Trail>,
    distances: Distances,
    slopes: Slopes,
}

impl Scouting {
    pub fn new(weights: &Weights, grid: Grid) -> Self {
        let discount = weights.scout_discount.clamp(0.3, 1.0);
        let pull = |steps: u8| weights.scout_pull * libm::powf(discount, f32::from(steps) - USUAL_STEPS);
        let rings = (0..=weights.scout_range.min(FAR - 1)).map(|steps| (pull(steps), Vec::new())).collect();
        Self { rings, trails: Vec::new(), distances: Distances::default(), slopes: Slopes::new(grid) }
    }

    pub fn pull(&mut self, colony: &mut Colony, memory: &mut Memory, weights: &Weights) {
        // Enemies are sources too: land behind them is theirs to watch.
        let ants = colony.cells.iter().chain(&memory.enemies);
        memory.chart.distances(ants.map(|&cell| (0, cell)), weights.scout_range, &mut self.distances);
        self.slopes.survey(&self.distances);
        self.start_trails(memory, weights);
        // All trails take a step in turn, which keeps the processor busier than following each to its end.
        for (_, starting) in self.rings.iter_mut().skip(1).rev() {
            self.trails.append(starting);
            for trail in &mut self.trails {
                (trail.cell, trail.direction) = self.slopes.descend(&self.distances, trail.cell, trail.direction);
            }
        }
        for trail in self.trails.drain(..) {
            if let Some(ant) = colony.ant_on(trail.cell) {
                let share = if ant.busy { weights.busy_scouting } else { 1.0 };
                ant.wishes[usize::from(trail.direction + 2) % STAY] += share * trail.pull;
            }
        }
    }

    fn start_trails(&mut self, memory: &Memory, weights: &Weights) {
        let ageing = 1.0 / weights.stale_turns.max(1.0);
        for post in memory.posts.iter().filter(|post| post.seen != memory.turn) {
            let Some((pull, ring)) = self.rings.get_mut(usize::from(self.distances[post.cell])) else { continue };
            let staleness = ((memory.turn - post.seen) as f32 * ageing).min(1.0);
            let worth = if post.seen == 0 { weights.unseen_worth } else { staleness };
            // Neighbouring trails set off in different directions, so that none is favoured.
            let [row, col] = memory.grid.place(post.cell);
            let direction = ((row + col) as usize / POST_PITCH % STAY) as u16;
            ring.push(Trail { cell: post.cell, direction, pull: worth * *pull });
        }
    }
}

/// A post's pull, on its way downhill to the nearest ant.
struct Trail {
    cell: Cell,
    direction: u16,
    pull: f32,
}
