//! The tunable bot. It has a budget of positions and no clock, so that a seed fixes a game.

use super::duel::{self, Hints};
use super::fill;
use super::grid::Direction;
use super::rules::Board;
use super::survey::{Survey, Surveyor, surveyor};
use super::weights::Weights;
use crate::space::Genome;

/// Plays on maps of one size.
pub struct Bot {
    pub(super) weights: Weights,
    pub(super) surveyor: Box<dyn Surveyor>,
    pub(super) hints: Hints,
    nodes_per_move: u64,
    nodes: u64,
    node_limit: u64,
}

impl Bot {
    pub fn new(genome: &Genome, nodes_per_move: u64, map: &Board) -> Self {
        let (weights, surveyor) = (Weights::of(genome), surveyor(&map.free));
        Self { weights, surveyor, hints: Hints::new(nodes_per_move), nodes_per_move, nodes: 0, node_limit: 0 }
    }

    /// The first player's move. Ties go to `heading`.
    pub fn choose(&mut self, Board { mut free, heads }: Board, heading: Direction) -> Direction {
        self.node_limit = self.nodes + self.nodes_per_move;
        if free.degree(heads[0]) < 2 {
            free.ways(heads[0], heading).next().unwrap_or(heading)
        } else if self.surveyor.territories(&free, heads).distance.is_some() {
            duel::choose(self, &mut free, heads, heading)
        } else {
            fill::choose(self, &mut free, heads[0], heading)
        }
    }

    /// Each player's cells and edges, which is the evaluation without chambers.
    pub fn territories(&mut self, board: &Board) -> Survey {
        self.surveyor.territories(&board.free, board.heads)
    }

    /// The positions evaluated so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Counts a position. `None` once the move's budget is spent, unless the position is one move ahead.
    pub(super) fn spend(&mut self, moves_ahead: u32) -> Option<()> {
        (self.nodes < self.node_limit || moves_ahead == 1).then(|| self.nodes += 1)
    }
}
