//! Ants as pictures, one stage unit to a cell.

use super::grid::{Cell, Grid};
use super::world::World;
use crate::sim::film::{Ink, Picture, Shape, Stage};

pub fn stage(world: &World) -> Stage {
    let grid = world.grid;
    let mut scenery = Picture::default();
    let water: Vec<[i32; 2]> = world.water.cells().map(|cell| grid.place(cell)).collect();
    for run in water.chunk_by(|&[row, col], &next| next == [row, col + 1]) {
        let [y, x] = run[0].map(|at| at as f32);
        scenery.draw(Ink::Wall, Shape::Rect { x, y, width: run.len() as f32, height: 1.0 });
    }
    Stage { width: grid.cols as f32, height: grid.rows as f32, ticks_per_second: 20.0, scenery }
}

/// The whole world, with the player in `seat` as the hero.
pub fn frame(world: &World, seat: usize, picture: &mut Picture) {
    let (grid, players) = (world.grid, world.players.len());
    let ink = |owner: u8| match (usize::from(owner) + players - seat) % players {
        0 => Ink::Hero,
        rival => [Ink::Foe, Ink::OtherFoe, Ink::ThirdFoe][(rival - 1) % 3],
    };
    for hill in world.hills.iter().map(|hill| hill.piece) {
        let faint = if ink(hill.owner) == Ink::Hero { Ink::HeroFaint } else { Ink::FoeFaint };
        picture.draw(faint, disc(grid, hill.cell, 1.6));
        picture.draw(ink(hill.owner), ring(grid, hill.cell, 1.6));
    }
    world.razings.iter().for_each(|razing| picture.draw(Ink::Notice, ring(grid, razing.hill.cell, 1.6)));
    world.dead.iter().for_each(|ant| picture.draw(Ink::NoticeFaint, disc(grid, ant.cell, 1.1)));
    for &cell in &world.food {
        let [x, y] = centre(grid, cell);
        picture.draw(Ink::Prize, Shape::Rect { x: x - 0.35, y: y - 0.35, width: 0.7, height: 0.7 });
    }
    world.ants.iter().for_each(|ant| picture.draw(ink(ant.owner), disc(grid, ant.cell, 0.5)));

    let from_hero = || world.players.iter().cycle().skip(seat).take(players);
    let ants: Vec<String> = from_hero().map(|player| player.ants.to_string()).collect();
    let scores: Vec<String> = from_hero().map(|player| player.score.to_string()).collect();
    let ending = world.ending().map_or(String::new(), |ending| format!(", {}", ending.name()));
    picture.caption = format!("turn {}, ants {}, score {}{ending}", world.turn, ants.join(":"), scores.join(":"));
}

fn centre(grid: Grid, cell: Cell) -> [f32; 2] {
    let [row, col] = grid.place(cell);
    [col as f32 + 0.5, row as f32 + 0.5]
}

fn disc(grid: Grid, cell: Cell, radius: f32) -> Shape {
    let [x, y] = centre(grid, cell);
    Shape::Disc { x, y, radius }
}

fn ring(grid: Grid, cell: Cell, radius: f32) -> Shape {
    let [x, y] = centre(grid, cell);
    Shape::Ring { x, y, radius }
}
