//! The board as shapes, one stage unit to a cell.

use super::board::{Board, Cell, Ending, Grid};
use crate::sim::film::{Ink, Picture, Shape, Stage};

/// The thickness of the wall round the board.
const WALL: f32 = 0.3;

pub fn stage(grid: Grid) -> Stage {
    let (width, height) = (grid.width as f32 + 2.0 * WALL, grid.height as f32 + 2.0 * WALL);
    let mut scenery = Picture::default();
    for [x, y, width, height] in [
        [0.0, 0.0, width, WALL],
        [0.0, height - WALL, width, WALL],
        [0.0, 0.0, WALL, height],
        [width - WALL, 0.0, WALL, height],
    ] {
        scenery.draw(Ink::Wall, Shape::Rect { x, y, width, height });
    }
    // Steps grow faster than the area, so a large board needs a quick pace to end in a few minutes.
    Stage { width, height, ticks_per_second: (grid.area() as f32 / 3.0).max(8.0), scenery }
}

pub fn frame(board: &Board, ending: Option<Ending>, picture: &mut Picture) {
    let centre = |cell: Cell| board.rules.grid.place(cell).map(|at| f32::from(at) + 0.5 + WALL);
    let disc = |cell: Cell, radius: f32| {
        let [x, y] = centre(cell);
        Shape::Disc { x, y, radius }
    };
    let body: Vec<Cell> = board.body().collect();
    let bends = body.windows(3).filter(|cells| cells[0] + cells[2] != 2 * cells[1]).map(|cells| cells[1]);
    let points = [body[0]].into_iter().chain(bends).chain([board.head()]).map(centre).collect();
    picture.draw(Ink::Hero, Shape::Path { points, width: 0.6 });
    picture.draw(if ending == Some(Ending::Crashed) { Ink::Foe } else { Ink::Hero }, disc(board.head(), 0.48));
    picture.draw(Ink::Wall, disc(board.head(), 0.16));
    if ending != Some(Ending::Won) {
        picture.draw(Ink::Prize, disc(board.food, 0.36));
    }
    let outcome = match ending {
        None => "",
        Some(Ending::Won) => ", won",
        Some(Ending::Crashed) => ", crashed",
        Some(Ending::OutOfSteps) => ", out of steps",
    };
    picture.caption = format!("step {}, length {}{outcome}", board.now, board.length);
}
