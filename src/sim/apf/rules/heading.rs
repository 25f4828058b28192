//! Directions in whole quarter degrees, as the judge has them.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use crate::sim::apf::point::Point;

/// Quarter degrees from +x towards +y; whole turns make no difference.
pub type Heading = i32;

pub const DEGREE: Heading = 4;
pub const FULL_TURN: Heading = 360 * DEGREE;

static DIRECTIONS: LazyLock<Vec<Point>> = LazyLock::new(|| {
    let radians = |heading| f64::from(heading) * std::f64::consts::TAU / f64::from(FULL_TURN);
    (0..FULL_TURN).map(radians).map(libm::sincos).map(|(sin, cos)| Point::new(cos as f32, sin as f32)).collect()
});

/// The heading's place in a table of one full turn.
pub fn index(heading: Heading) -> usize {
    heading.rem_euclid(FULL_TURN) as usize
}

/// A step of length 1.
pub fn direction(heading: Heading) -> Point {
    DIRECTIONS[index(heading)]
}

pub fn from_radians(angle: f32) -> Heading {
    (angle / TAU * FULL_TURN as f32) as Heading
}
