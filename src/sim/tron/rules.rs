//! The rules of the Google AI Challenge 2010.

use super::grid::{Cell, Direction, Grid};

/// A position. A map is the position before the first move.
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// Neither wall, trail nor head.
    pub(super) free: Grid,
    pub(super) heads: [Cell; 2],
}

impl Board {
    /// The position as a player is shown it, with itself first.
    pub fn seen_from(&self, seat: usize) -> Self {
        Self { free: self.free.clone(), heads: [self.heads[seat], self.heads[1 - seat]] }
    }

    /// Moves both cycles at once. If that ends the game, gives each seat's points.
    pub fn advance(&mut self, moves: [Direction; 2]) -> Option<[f64; 2]> {
        let targets = [0, 1].map(|seat| self.heads[seat].step(moves[seat]));
        match targets.map(|target| self.free.contains(target) && targets[0] != targets[1]) {
            [true, true] => {
                targets.iter().for_each(|&target| self.free.set(target, false));
                self.heads = targets;
                None
            }
            [true, false] => Some([1.0, 0.0]),
            [false, true] => Some([0.0, 1.0]),
            [false, false] => Some([0.5, 0.5]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::*;
    use super::*;

    #[test]
    fn crashes_end_the_game_as_in_2010() {
        let (draw, first_wins, second_wins) = (Some([0.5, 0.5]), Some([1.0, 0.0]), Some([0.0, 1.0]));
        for (what, rows, moves, points) in [
            ("both go on", ["1 2", "   "], [South, West], None),
            ("the same target", ["1 2", "   "], [East, West], draw),
            ("a swap", ["12 ", "   "], [East, West], draw),
            ("two walls", ["1#2", "   "], [East, West], draw),
            ("the cell just left", ["12 ", "   "], [East, East], second_wins),
            ("a wall", ["1 2", "  #"], [South, South], first_wins),
            ("off the top", ["1 2", "   "], [North, South], second_wins),
            ("off the right", ["1 2", "   "], [South, East], first_wins),
        ] {
            assert_eq!(Board::of(&rows).advance(moves), points, "{what}");
        }
    }

    #[test]
    fn the_cell_left_behind_becomes_wall() {
        let mut board = Board::of(&["1  ", "  2"]);
        assert_eq!(board.advance([East, West]), None);
        assert_eq!(board, Board::of(&["#1 ", " 2#"]));
        assert_eq!(board.seen_from(1), Board::of(&["#2 ", " 1#"]));
    }
}
