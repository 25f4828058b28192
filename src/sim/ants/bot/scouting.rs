//! Spreading out: each lookout post that is out of sight pulls only the ant nearest to it, so no two ants go to
//! look at the same land, and each heads for where most of its own share lies.

use super::Weights;
use super::colony::Colony;
use super::memory::Memory;
use crate::sim::ants::flood::{Distances, FAR};
use crate::sim::ants::grid::STAY;
use crate::sim::ants::{Cell, Grid};

/// The distance at which a post pulls with exactly `scout_pull`.
const USUAL_STEPS: f32 = 10.0;

pub struct Scouting {
    /// A fully stale post's pull, by its distance.
    pulls: Vec<f32>,
    distances: Distances,
}

impl Scouting {
    pub fn new(weights: &Weights) -> Self {
        let discount = weights.scout_discount.clamp(0.3, 1.0);
        let pull = |steps: u8| weights.scout_pull * libm::powf(discount, f32::from(steps) - USUAL_STEPS);
        Self { pulls: (0..=weights.scout_range.min(FAR - 1)).map(pull).collect(), distances: Distances::default() }
    }

    pub fn pull(&mut self, colony: &mut Colony, memory: &mut Memory, weights: &Weights) {
        // Enemies are sources too: land behind them is theirs to watch.
        let ants = colony.cells.iter().chain(&memory.enemies);
        memory.chart.distances(ants.map(|&cell| (0, cell)), weights.scout_range, &mut self.distances);
        let ageing = 1.0 / weights.stale_turns.max(1.0);
        for (index, post) in memory.posts.iter().enumerate().filter(|(_, post)| post.seen != memory.turn) {
            let Some(pull) = self.pulls.get(usize::from(self.distances[post.cell])) else { continue };
            let staleness = ((memory.turn - post.seen) as f32 * ageing).min(1.0);
            let worth = if post.seen == 0 { weights.unseen_worth } else { staleness };
            let (cell, last_step) = descend(memory.grid, &self.distances, post.cell, index % STAY);
            if let Some(ant) = colony.ant_on(cell) {
                ant.wishes[(last_step + 2) % STAY] += worth * pull;
            }
        }
    }
}

/// Walks downhill to a source, straight on where it can. Returns the source and the direction of the last step.
fn descend(grid: Grid, distances: &Distances, mut cell: Cell, mut direction: usize) -> (Cell, usize) {
    for steps in (0..distances[cell]).rev() {
        let moves = grid.moves(cell);
        while distances[moves[direction]] != steps {
            direction = (direction + 1) % STAY;
        }
        cell = moves[direction];
    }
    (cell, direction)
}
