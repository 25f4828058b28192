//! The tunable bot. It has a budget of positions and no clock, so that a seed fixes a game.

use super::duel::{self, Hints};
use super::fill::{self, Plan};
use super::grid::{Cell, Direction, Grid};
use super::rules::Board;
use super::survey::{Survey, Surveyor, surveyor};
use super::weights::Weights;
use crate::space::Genome;

/// Plays on maps of one size.
pub struct Bot {
    pub(super) weights: Weights,
    /// The worth of a draw during this move's search.
    pub(super) draw: f64,
    pub(super) hints: Hints,
    pub(super) plan: Plan,
    surveyor: Box<dyn Surveyor>,
    nodes_per_move: u64,
    nodes: u64,
    node_limit: u64,
}

impl Bot {
    pub fn new(genome: &Genome, nodes_per_move: u64, map: &Board) -> Self {
        Self {
            weights: Weights::of(genome),
            draw: 0.0,
            hints: Hints::new(nodes_per_move),
            plan: Plan::default(),
            surveyor: surveyor(&map.free),
            nodes_per_move,
            nodes: 0,
            node_limit: 0,
        }
    }

    /// The first player's move. Ties go to `heading`.
    pub fn choose(&mut self, board: Board, heading: Direction) -> Direction {
        self.node_limit = self.nodes + self.nodes_per_move;
        if board.free.degree(board.heads[0]) == 0 {
            return heading;
        }
        let survey = self.territories(&board);
        if survey.distance.is_some() {
            self.draw = self.weights.draw(&survey);
            duel::choose(self, board, heading)
        } else {
            fill::choose(self, board.free, board.heads[0], heading)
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

    pub(super) fn nodes_left(&self) -> u64 {
        self.node_limit.saturating_sub(self.nodes)
    }

    /// The worth to the first player of the position after this many moves of a search.
    pub(super) fn evaluate(&mut self, free: &Grid, heads: [Cell; 2], moves_ahead: u32) -> f64 {
        self.nodes += 1;
        match heads.map(|head| free.degree(head) > 0) {
            [false, false] => self.draw,
            [false, true] => -Weights::win_after(moves_ahead),
            [true, false] => Weights::win_after(moves_ahead),
            [true, true] => self.weights.position(&self.surveyor.survey(free, heads, true), self.draw),
        }
    }

    /// A bound on the moves left to a cycle that is alone.
    pub(super) fn space(&mut self, free: &Grid, head: Cell) -> usize {
        self.nodes += 1;
        self.surveyor.space(free, head) as usize
    }
}
