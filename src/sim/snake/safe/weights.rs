//! The safe bot's parameters, and the cost that they put on a step.

use super::lanes::Exit;
use super::trail::Trail;
use crate::sim::snake::board::{Board, Cell, FOREVER, Time};
use crate::sim::snake::knob::Knob;
use crate::space::{Genome, Param};

/// The start values ask for the quickest route and nothing else.
const KNOBS: [Knob; 13] = [
    Knob("new_block", [-1.0, 2.0], 0.0),
    Knob("return_round", [-1.5, 1.0], 0.0),
    Knob("return_across", [-1.5, 1.0], 0.0),
    Knob("border", [-1.5, 1.5], 0.0),
    Knob("centre", [-1.0, 2.0], 0.0),
    Knob("straight", [-1.0, 2.0], 0.0),
    Knob("beside_body", [-1.0, 1.0], 0.0),
    Knob("beside_neck", [-2.5, 1.0], 0.0),
    Knob("pocket", [0.0, 3.0], 1.0),
    Knob("wait", [0.0, 3.0], 1.0),
    Knob("any_wait", [0.0, 30.0], 0.0),
    Knob("haste", [0.5, 2.0], 1.0),
    Knob("fill", [0.0, 20.0], 4.0),
];

/// Each knob has one value for an empty board and one for a full board.
const PHASES: [&str; 2] = ["early_", "late_"];

const CHEAPEST_STEP: f32 = 0.05;

pub fn params() -> Vec<Param> {
    KNOBS.iter().flat_map(|knob| PHASES.map(|phase| knob.param(phase))).collect()
}

/// A genome's values, for each knob and phase.
pub struct Schedule([[f32; 2]; KNOBS.len()]);

impl Schedule {
    pub fn new(genome: &Genome) -> Self {
        Self(KNOBS.each_ref().map(|knob| PHASES.map(|phase| knob.read(phase, genome))))
    }

    pub fn weights(&self, board: &Board) -> Weights {
        let fullness = board.fullness();
        let [new_block, return_round, return_across, border, centre, straight, body, neck, rest @ ..] =
            self.0.map(|[early, late]| early + (late - early) * fullness);
        let [pocket, wait, any_wait, haste, fill] = rest.map(|weight| weight.max(0.0));
        Weights {
            kinds: [[0.0, return_round, border], [new_block, return_across, 0.0]].map(|way| way.map(|cost| 1.0 + cost)),
            centre,
            straight,
            beside_tail: [-neck, body - neck],
            beside_slope: 2.0 * neck / board.length as f32,
            pocket,
            wait,
            any_wait,
            haste,
            fill: fill as usize,
        }
    }
}

/// The values for one length of the snake. Costs are in steps.
pub struct Weights {
    /// For each exit: drawing a new line, retracing one, and following the border.
    kinds: [[f32; 3]; 2],
    centre: f32,
    straight: f32,
    /// For each exit, the cost of a post beyond it that the tail touches; and its rise for each cell nearer the head.
    beside_tail: [f32; 2],
    beside_slope: f32,
    pub pocket: f32,
    pub wait: f32,
    pub any_wait: f32,
    pub haste: f32,
    pub fill: usize,
}

impl Weights {
    /// The cost of an exit, taken after `last_way` at a moment when the tail is on the cell entered at `tail_time`.
    #[inline(always)]
    pub fn step(&self, trail: &Trail, exit: &Exit, way: usize, last_way: usize, tail_time: Time) -> f32 {
        let feeder = trail.entered[Cell::from(exit.feeder)];
        let kind = usize::from(feeder >= tail_time) + usize::from(feeder == FOREVER);
        let mut cost = self.kinds[way][kind] + self.centre * trail.lanes.cells[Cell::from(exit.to)].centrality;
        if kind == 0 {
            let (mut touched, mut from_tail) = (0, 0);
            for post in exit.beyond {
                let since = trail.posts[usize::from(post)].time - tail_time;
                touched += i32::from(since >= 0);
                from_tail += since.max(0);
            }
            // Going round turns right and going across turns left, so a straight line takes them in turn.
            cost += self.beside_tail[way] * touched as f32
                + self.beside_slope * from_tail as f32
                + self.straight * f32::from(way != last_way);
        }
        cost.max(CHEAPEST_STEP)
    }
}
