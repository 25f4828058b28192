//! Pictures of a game: the map once, and each trail as one line.

use super::grid::{Cell, Direction};
use super::rules::Board;
use crate::sim::film::{Camera, Ink, Picture, Shape, Stage};

/// Films a finished game from its map and its moves, the last of which ended it.
pub fn film(map: &Board, moves: &[[Direction; 2]], hero: usize, points: f64, camera: &mut Camera) {
    camera.stage = stage(map);
    let mut trails = map.heads.map(|head| Trail { corners: vec![centre(head)], head, heading: None });
    for (turn, ways) in moves.iter().enumerate() {
        camera.tick(|picture| draw(&trails, hero, format!("move {turn}"), picture));
        trails.iter_mut().zip(ways).for_each(|(trail, &way)| trail.extend(way));
    }
    let outcome = ["lost", "drawn", "won"][(2.0 * points) as usize];
    camera.last_tick(|picture| {
        draw(&trails, hero, format!("move {}, {outcome}", moves.len()), picture);
        for (seat, points) in [(hero, points), (1 - hero, 1.0 - points)] {
            let [x, y] = centre(trails[seat].head);
            if points < 1.0 {
                picture.draw(Ink::Notice, Shape::Ring { x, y, radius: 0.9 });
            }
        }
    });
}

/// The stage has a margin of one cell, for a cycle that drives off the map.
fn centre(cell: Cell) -> [f32; 2] {
    [cell.x, cell.y].map(|at| f32::from(at.wrapping_add(1)) + 0.5)
}

fn stage(map: &Board) -> Stage {
    let (width, height) = (map.free.width + 2, map.free.height + 2);
    let mut scenery = Picture::default();
    for y in 0..height {
        let cells = (0..width).map(|x| Cell::new(x.wrapping_sub(1), y.wrapping_sub(1)));
        let walls: Vec<bool> = cells.map(|cell| !map.free.contains(cell) && !map.heads.contains(&cell)).collect();
        let mut x = 0.0;
        for run in walls.chunk_by(|a, b| a == b) {
            if run[0] {
                scenery.draw(Ink::Wall, Shape::Rect { x, y: y as f32, width: run.len() as f32, height: 1.0 });
            }
            x += run.len() as f32;
        }
    }
    Stage { width: width as f32, height: height as f32, ticks_per_second: (width + height) as f32 / 3.0, scenery }
}

struct Trail {
    /// The start, and each cell where the cycle turned.
    corners: Vec<[f32; 2]>,
    head: Cell,
    heading: Option<Direction>,
}

impl Trail {
    fn extend(&mut self, way: Direction) {
        if self.heading.replace(way).is_some_and(|heading| heading != way) {
            self.corners.push(centre(self.head));
        }
        self.head = self.head.step(way);
    }
}

fn draw(trails: &[Trail; 2], hero: usize, caption: String, picture: &mut Picture) {
    picture.caption = caption;
    for (seat, ink) in [(1 - hero, Ink::Foe), (hero, Ink::Hero)] {
        let [x, y] = centre(trails[seat].head);
        let points = trails[seat].corners.iter().copied().chain([[x, y]]).collect();
        picture.draw(ink, Shape::Path { points, width: 0.5 });
        picture.draw(ink, Shape::Disc { x, y, radius: 0.55 });
    }
}
