//! The tunable bot's parameters, and the value that they put on moves and positions.

use super::fixed::{corner_run, straight_run};
use super::grid::{Cell, Direction, Grid};
use super::survey::{Survey, Territory};
use crate::space::{Genome, Param};

/// Far beyond any weighted sum.
pub const WIN: f64 = 1e13;
const MAX_WEIGHT: f64 = 1e6;
const MAX_DEPTH: i64 = 64;

/// The start values make the contest's usual bot: minimax on territory, along walls when all else is equal.
pub fn params() -> Vec<Param> {
    vec![
        Param::int("depth", 1, 16).start(4),
        Param::float("territory", -0.5, 2.0).start(1.0),
        Param::float("edges", -0.5, 2.0).start(0.0),
        Param::float("chambers", -0.5, 2.0).start(0.0),
        Param::float("chamber_edges", -0.5, 2.0).start(0.0),
        Param::float("space", 0.5, 100.0).log().start(10.0),
        Param::float("enemy_distance", -3.0, 3.0).start(0.0),
        Param::float("contempt", 0.0, 1.0).start(0.0),
        Param::float("straight_run", -0.5, 0.5).start(0.0),
        Param::float("corner_run", -0.5, 0.5).start(0.0),
        Param::float("wall_hugging", -5.0, 5.0).start(0.1),
    ]
}

#[derive(Clone, Copy)]
pub struct Weights {
    pub depth: u32,
    contempt: f64,
    territory: f64,
    edges: f64,
    chambers: f64,
    chamber_edges: f64,
    space: f64,
    enemy_distance: f64,
    straight_run: f64,
    corner_run: f64,
    wall_hugging: f64,
}

impl Weights {
    pub fn of(genome: &Genome) -> Self {
        let weight = |name| genome.float(name).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        Self {
            depth: genome.int("depth").clamp(1, MAX_DEPTH) as u32,
            contempt: weight("contempt"),
            territory: weight("territory"),
            edges: weight("edges"),
            chambers: weight("chambers"),
            chamber_edges: weight("chamber_edges"),
            space: weight("space"),
            enemy_distance: weight("enemy_distance"),
            straight_run: weight("straight_run"),
            corner_run: weight("corner_run"),
            wall_hugging: weight("wall_hugging"),
        }
    }

    /// The worth of a draw in a search from this position: the more room is left, the more chances it throws away.
    pub fn draw(&self, Survey { sides: [own, other], .. }: &Survey) -> f64 {
        -self.contempt * f64::from(own.cells + other.cells)
    }

    /// A sooner win is better by more than any move is worth in itself.
    pub fn win_after(moves: u32) -> f64 {
        WIN - f64::from(moves) * WIN / 1024.0
    }

    /// The worth of a position to the first player.
    pub fn position(&self, Survey { sides: [own, other], distance }: &Survey, draw: f64) -> f64 {
        let lead = |measure: fn(&Territory) -> u32| f64::from(measure(own)) - f64::from(measure(other));
        let steps = lead(|side| side.route.steps());
        match *distance {
            // Being walled in with less room is never a way out of a draw.
            None if steps <= 0.0 => draw + self.space * steps,
            None => self.space * steps,
            Some(distance) => {
                self.territory * lead(|side| side.cells)
                    + self.edges * lead(|side| side.edges)
                    + self.chambers * steps
                    + self.chamber_edges * lead(|side| side.route.edges())
                    + self.enemy_distance * f64::from(distance)
            }
        }
    }

    /// What the move about to be made is worth in itself.
    pub fn step(&self, free: &Grid, from: Cell, way: Direction) -> f64 {
        self.straight_run * straight_run(free, from, way) as f64
            + self.corner_run * corner_run(free, from, way) as f64
            + self.wall_hugging * (3 - free.degree(from.step(way))) as f64
    }
}
