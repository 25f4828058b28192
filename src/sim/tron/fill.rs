//! Once the players are walled apart: make the space last.
//!
//! The bot looks for a path along the walls after which its bound on the space has lost nothing. If there is none it
//! settles for less; if there is, it looks twice as far.

use super::bot::Bot;
use super::grid::{Cell, Direction, Grid};

/// Alone, a move costs far less to search than in a duel.
const MOVES_PER_DEPTH: u32 = 4;

pub fn choose(bot: &mut Bot, free: &mut Grid, head: Cell, heading: Direction) -> Direction {
    let last_horizon = bot.weights.depth * MOVES_PER_DEPTH;
    let target = bot.surveyor.space(free, head);
    let (mut search, mut choice) = (Search { bot, horizon: 1, target }, heading);
    while let Some((moves, way)) = search.longest(free, head, heading, 0) {
        if moves < search.target {
            search.target = moves;
            continue;
        }
        choice = way;
        if search.horizon >= last_horizon.min(moves) {
            break;
        }
        search.horizon = last_horizon.min(search.horizon * 2);
    }
    choice
}

struct Search<'a> {
    bot: &'a mut Bot,
    horizon: u32,
    /// The moves in all that a path must promise.
    target: u32,
}

impl Search<'_> {
    /// The first way that promises the target or else the one that comes nearest, with the moves in all that it
    /// promises. `None` when the budget runs out.
    fn longest(&mut self, free: &mut Grid, head: Cell, heading: Direction, made: u32) -> Option<(u32, Direction)> {
        let mut ways: Vec<_> = free.ways(head, heading).collect();
        ways.sort_by_key(|&way| free.degree(head.step(way)));
        let mut best = (made, heading);
        for way in ways {
            let (next, made) = (head.step(way), made + 1);
            self.bot.spend(made)?;
            let moves = free.without(next, |free| {
                let bound = made + self.bot.surveyor.space(free, next);
                let settled = bound < self.target || made == self.horizon;
                Some(if settled { bound } else { self.longest(free, next, way, made)?.0 })
            })?;
            if moves > best.0 {
                best = (moves, way);
            }
            if moves >= self.target {
                break;
            }
        }
        Some(best)
    }
}
