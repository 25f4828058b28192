//! Once the players are walled apart: make the space last.
//!
//! The bot plans a whole path along the walls, giving up as little space as it can at each step. It then uses each
//! move's budget to try other turnings further on, and keeps any that makes the path longer. A search to a fixed depth
//! does worse, as it only puts off its losses.

use super::bot::Bot;
use super::grid::{Cell, Direction, Grid};

#[derive(Default)]
pub struct Plan {
    /// Where the path starts.
    head: Option<Cell>,
    ways: Vec<Direction>,
    /// The steps at which the other turnings have been tried.
    checked: usize,
}

impl Plan {
    /// An outside referee may send any position next.
    fn fits(&self, free: &Grid, mut at: Cell) -> bool {
        let starts_here = self.head == Some(at) && !self.ways.is_empty();
        starts_here
            && self.ways.iter().all(|&way| {
                at = at.step(way);
                free.contains(at)
            })
    }
}

/// `head` must have a free neighbour.
pub fn choose(bot: &mut Bot, free: Grid, head: Cell, heading: Direction) -> Direction {
    let mut plan = std::mem::take(&mut bot.plan);
    if plan.fits(&free, head) {
        improve(bot, &mut plan, free, head);
    } else {
        plan = Plan { ways: greedy_path(bot, free, head, heading, 0), ..Plan::default() };
    }
    let way = plan.ways.remove(0);
    bot.plan = Plan { head: Some(head.step(way)), ways: plan.ways, checked: plan.checked.saturating_sub(1) };
    way
}

fn improve(bot: &mut Bot, plan: &mut Plan, mut free: Grid, mut at: Cell) {
    let mut step = 0;
    while plan.checked < plan.ways.len() && (plan.ways.len() - plan.checked) as u64 <= bot.nodes_left() {
        if step == plan.checked {
            for way in free.ways(at, plan.ways[step]).skip(1) {
                let (next, to_beat) = (at.step(way), plan.ways.len() - step - 1);
                let rest = free.without(next, |free| greedy_path(bot, free.clone(), next, way, to_beat));
                if rest.len() > to_beat {
                    plan.ways.splice(step.., [way].into_iter().chain(rest));
                }
            }
            plan.checked += 1;
        }
        at = at.step(plan.ways[step]);
        free.set(at, false);
        step += 1;
    }
}

/// Takes the tightest cell among those that keep the most space. Stops short once it cannot outlast `to_beat` moves.
fn greedy_path(bot: &mut Bot, mut free: Grid, mut at: Cell, mut heading: Direction, to_beat: usize) -> Vec<Direction> {
    let (mut path, mut space) = (Vec::new(), bot.space(&free, at));
    while path.len() + space > to_beat && space > 0 {
        let mut ways: Vec<_> = free.ways(at, heading).collect();
        ways.sort_by_key(|&way| free.degree(at.step(way)));
        let mut best = None;
        for way in ways {
            let left = free.without(at.step(way), |free| bot.space(free, at.step(way)));
            if best.is_none_or(|(_, most)| left > most) {
                best = Some((way, left));
            }
            if left + 1 >= space {
                break;
            }
        }
        (heading, space) = best.expect("with space left there is a way");
        at = at.step(heading);
        free.set(at, false);
        path.push(heading);
    }
    path
}
