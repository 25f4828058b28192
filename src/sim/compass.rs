//! The four ways to step on a grid.

/// Clockwise, with north at the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// Forward, left, right and back.
    pub fn turns(self) -> [Self; 4] {
        [0, 3, 1, 2].map(|quarters| Self::ALL[(self as usize + quarters) % 4])
    }

    /// The initial, in lower case.
    pub fn letter(self) -> &'static str {
        ["n", "e", "s", "w"][self as usize]
    }
}
