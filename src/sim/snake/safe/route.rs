//! The search for a cheap way to the food. It only advises: safety does not rest on it.

use fearless_simd::{Simd, dispatch};

use super::lanes::{ACROSS, BORDER, ROUND};
use super::trail::{Touch, Trail};
use super::weights::Weights;
use crate::sim::simd;
use crate::sim::snake::board::{Cell, Grid, NEVER, Time, distance};
use crate::sim::snake::frontier::Frontier;

/// The best known way to a cell.
#[derive(Clone, Copy, Default)]
struct Label {
    cost: f32,
    arrival: Touch,
    /// The latest visit to the border, which is the one post that a short route is likely to meet twice.
    border: Touch,
    /// The time before which eating would leave a loop in the body.
    due: Time,
    from: u16,
    way: u16,
}

pub struct Router {
    frontier: Frontier,
    labels: Vec<Label>,
}

impl Router {
    pub fn new(grid: Grid) -> Self {
        Self { frontier: Frontier::new(grid), labels: vec![Label::default(); grid.padded_area()] }
    }

    /// The exits that lead to the food, last first; none if the body is in the way.
    pub fn find(&mut self, trail: &Trail, food: Cell, length: Time, weights: &Weights, ways: &mut Vec<usize>) {
        ways.clear();
        let found = dispatch!(simd::level(), simd => self.search(simd, trail, food, length, weights));
        let mut cell = if found { food } else { trail.head.cell };
        while cell != trail.head.cell {
            ways.push(self.labels[cell].way.into());
            cell = self.labels[cell].from.into();
        }
    }

    /// A* in which cells come free as the tail moves on. A step that closes a loop is charged for the quicker
    /// remedy: filling the pocket that it would cut off, or not eating until the tail has left the loop.
    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, trail: &Trail, food: Cell, length: Time, weights: &Weights) -> bool {
        let (head, lanes) = (trail.head, &trail.lanes.cells[..]);
        let goal = lanes[food].place;
        let (arrival, border) = (head.touch, trail.posts[BORDER]);
        self.labels[head.cell] = Label { cost: 0.0, arrival, border, due: NEVER, from: 0, way: head.way as u16 };
        self.frontier.restart(head.cell);
        while let Some(cell) = self.frontier.settle(simd) {
            if cell == food {
                return true;
            }
            let here = self.labels[cell];
            let tail_time = here.arrival.time - length + 1;
            for way in [ROUND, ACROSS] {
                let exit = &lanes[cell].exits[way];
                let to = Cell::from(exit.to);
                if (trail.entered[to] >= tail_time) | self.frontier.is_settled(to) {
                    continue;
                }
                let mut next = Label { from: cell as u16, way: way as u16, ..here };
                next.cost += weights.step(trail, exit, way, here.way.into(), tail_time);
                next.arrival.time += 1;
                next.arrival.swept = here.arrival.swept.wrapping_add(exit.sweep.into());
                let distance = distance(lanes[to].place, goal);

                let post = usize::from(exit.post);
                let touch = if post == BORDER { here.border } else { trail.posts[post] };
                if trail.clash(exit, touch) >= tail_time {
                    let due = touch.time + length + 1;
                    let wait = due - here.due.max(next.arrival.time + distance);
                    let pocket = trail.pocket(touch, next.arrival);
                    if way == ROUND && pocket < wait {
                        next.cost += weights.pocket * pocket as f32;
                        next.arrival = Touch { time: next.arrival.time + pocket, swept: touch.swept };
                    } else {
                        next.due = here.due.max(due);
                    }
                }
                if usize::from(lanes[to].posts[ROUND]) == BORDER {
                    next.border = next.arrival;
                }

                let wait = next.due - next.arrival.time - distance;
                let waiting = if wait > 0 { weights.any_wait + weights.wait * wait as f32 } else { 0.0 };
                if self.frontier.offer(to, next.cost + weights.haste * distance as f32 + waiting) {
                    self.labels[to] = next;
                }
            }
        }
        false
    }
}
