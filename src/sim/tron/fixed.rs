//! The four bots from the 2008 CS Games. None of them looks at the enemy.

use std::cmp::Reverse;

use super::grid::{Cell, Direction, Grid};

pub const NAMES: [&str; 4] = ["wall-avoider", "straight-run", "corner-run", "longest-path"];

/// How far the fourth bot searches.
const PATH_DEPTH: usize = 12;

/// A bot's liking for a free direction; the second number settles ties.
type Liking = fn(&mut Grid, Cell, Direction) -> (usize, usize);

const LIKINGS: [Liking; 4] = [
    |_, _, _| (0, 0),
    |free, from, way| (straight_run(free, from, way), 0),
    |free, from, way| (corner_run(free, from, way), 0),
    |free, from, way| (longest_path(free, from.step(way), PATH_DEPTH), corner_run(free, from, way)),
];

#[derive(Clone, Copy)]
pub struct FixedBot(Liking);

impl FixedBot {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().position(|&known| known == name).map(|index| Self(LIKINGS[index]))
    }

    pub fn choose(self, free: &mut Grid, head: Cell, heading: Direction) -> Direction {
        free.ways(head, heading).min_by_key(|&way| Reverse(self.0(free, head, way))).unwrap_or(heading)
    }
}

fn ray(free: &Grid, from: Cell, way: Direction) -> impl Iterator<Item = Cell> {
    std::iter::successors(Some(from.step(way)), move |cell| Some(cell.step(way)))
        .take_while(|&cell| free.contains(cell))
}

/// The free cells in a straight line.
pub fn straight_run(free: &Grid, from: Cell, way: Direction) -> usize {
    ray(free, from, way).count()
}

/// The longest free path that sets out this way and turns at most once.
pub fn corner_run(free: &Grid, from: Cell, way: Direction) -> usize {
    let [_, left, right, _] = way.turns();
    let after_turn = |corner| straight_run(free, corner, left).max(straight_run(free, corner, right));
    ray(free, from, way).zip(1..).map(|(corner, steps)| steps + after_turn(corner)).max().unwrap_or(0)
}

/// The cells on the longest free path that starts with this one, up to a limit.
pub fn longest_path(free: &mut Grid, first: Cell, limit: usize) -> usize {
    free.without(first, |free| {
        let mut longest = 1;
        for way in free.ways(first, Direction::North) {
            if longest < limit {
                longest = longest.max(1 + longest_path(free, first.step(way), limit - 1));
            }
        }
        longest
    })
}

#[cfg(test)]
mod tests {
    use super::Direction::*;
    use super::*;
    use crate::sim::tron::Board;

    /// What each of the four does when heading north.
    fn choices(rows: &[&str]) -> [Direction; 4] {
        let mut board = Board::of(rows);
        NAMES.map(|name| FixedBot::named(name).unwrap().choose(&mut board.free, board.heads[0], North))
    }

    #[test]
    fn each_bot_sees_further_than_the_last() {
        assert_eq!(choices(&["# #2", "#1  "]), [North, East, East, East]);
        assert_eq!(choices(&["## 2", "# 1#", "# ##"]), [North, North, West, West]);
        assert_eq!(choices(&["### ", "  # ", " # 1", "   2"]), [North, North, North, West]);
    }

    #[test]
    fn ties_go_forward_then_left() {
        assert_eq!(choices(&["# 2", " 1 "]), [North; 4]);
        assert_eq!(choices(&["##2", " 1 "]), [West; 4]);
        assert_eq!(choices(&["##2", "#1#"]), [North; 4]);
    }

    #[test]
    fn the_fourth_bot_sees_twelve_steps_and_then_measures_round_corners() {
        let fourth = |west: usize| {
            let row = format!("{}1{}", " ".repeat(west), " ".repeat(6));
            let wall = "#".repeat(west + 1);
            choices(&[&row, &format!("{wall}##### "), &format!("2{}      ", &wall[1..])])[3]
        };
        assert_eq!([11, 12].map(fourth), [East, West]);
    }
}
