//! While the players can still meet: alpha-beta with iterative deepening.
//!
//! The moves are simultaneous, so the search assumes the worst: the enemy answers knowing our move.

use super::bot::Bot;
use super::grid::{Cell, Direction, Grid};
use super::rules::Board;
use super::weights::WIN;

/// The move that was last best for each placing of the heads, to be tried first.
pub struct Hints(Vec<Direction>);

impl Hints {
    pub fn new(nodes_per_move: u64) -> Self {
        Self(vec![Direction::North; (nodes_per_move.clamp(256, 1 << 14) as usize * 16).next_power_of_two()])
    }

    /// For the player to move at `mover`. Our turns and the enemy's share the table, as their colours differ.
    fn at(&mut self, mover: Cell, other: Cell) -> &mut Direction {
        let key = u32::from_le_bytes([mover.x, mover.y, other.x, other.y]).wrapping_mul(0x9e37_79b1);
        let index = key >> (32 - self.0.len().ilog2());
        &mut self.0[index as usize]
    }
}

pub fn choose(bot: &mut Bot, Board { mut free, heads }: Board, heading: Direction) -> Direction {
    let mut moves: Vec<_> =
        free.ways(heads[0], heading).map(|way| (way, bot.weights.step(&free, heads[0], way))).collect();
    let depth = if moves.len() > 1 { bot.weights.depth } else { 0 };
    for horizon in 1..=depth {
        let mut search = Search { bot, horizon, unfinished: false };
        match search.bring_best_forward(&mut free, heads, &mut moves) {
            Some(value) if search.unfinished && value.abs() < WIN / 2.0 => {}
            _ => break,
        }
    }
    moves[0].0
}

/// One pass to a fixed depth. Its methods give `None` when the budget runs out.
struct Search<'a> {
    bot: &'a mut Bot,
    horizon: u32,
    /// Whether any line was still going at the horizon.
    unfinished: bool,
}

impl Search<'_> {
    /// The last pass's choice is searched first, so even a pass that is cut short can only improve on it.
    fn bring_best_forward(&mut self, free: &mut Grid, heads: [Cell; 2], moves: &mut [(Direction, f64)]) -> Option<f64> {
        let mut best = f64::NEG_INFINITY;
        for index in 0..moves.len() {
            let (way, bonus) = moves[index];
            let floor = best - bonus;
            let value = self.their_turn(free, [heads[0].step(way), heads[1]], 1, floor, f64::INFINITY)?;
            if value > floor {
                best = value + bonus;
                moves[..=index].rotate_right(1);
            }
        }
        Some(best)
    }

    fn our_turn(&mut self, free: &mut Grid, heads: [Cell; 2], turn: u32, floor: f64, ceiling: f64) -> Option<f64> {
        let is_over = heads.iter().any(|&head| free.degree(head) == 0);
        if is_over || turn == self.horizon {
            self.unfinished |= !is_over;
            // The first pass always finishes, so that there is a move to make.
            return (self.bot.nodes_left() > 0 || self.horizon == 1).then(|| self.bot.evaluate(free, heads, turn));
        }
        let mut best = f64::NEG_INFINITY;
        for way in free.ways(heads[0], *self.bot.hints.at(heads[0], heads[1])) {
            let value = self.their_turn(free, [heads[0].step(way), heads[1]], turn + 1, floor.max(best), ceiling)?;
            if value > best {
                best = value;
                if best > floor {
                    *self.bot.hints.at(heads[0], heads[1]) = way;
                }
                if best >= ceiling {
                    break;
                }
            }
        }
        Some(best)
    }

    /// `ours` is the cell that we have chosen, which is still free.
    fn their_turn(
        &mut self,
        free: &mut Grid,
        [ours, theirs]: [Cell; 2],
        turn: u32,
        floor: f64,
        ceiling: f64,
    ) -> Option<f64> {
        let mut worst = f64::INFINITY;
        for way in free.ways(theirs, *self.bot.hints.at(theirs, ours)) {
            let heads = [ours, theirs.step(way)];
            let value = if heads[0] == heads[1] {
                self.bot.draw
            } else {
                let ceiling = ceiling.min(worst);
                free.without(ours, |free| {
                    free.without(heads[1], |free| self.our_turn(free, heads, turn, floor, ceiling))
                })?
            };
            if value < worst {
                worst = value;
                if worst < ceiling {
                    *self.bot.hints.at(theirs, ours) = way;
                }
                if worst <= floor {
                    break;
                }
            }
        }
        Some(worst)
    }
}
