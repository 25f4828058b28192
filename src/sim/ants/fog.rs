//! The fog of war. A [`View`] is all that any bot is ever given.

use super::board::Board;
use super::flood::Flood;
use super::grid::{Cell, Grid, Piece};
use super::map::MAX_PLAYERS;
use super::world::World;

/// What a player sees before a turn. Lists are in reading order. The viewer is owner 0, and the others are numbered
/// as it meets them.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// Only water that is in sight for the first time.
    pub water: Vec<Cell>,
    pub hills: Vec<Piece>,
    pub ants: Vec<Piece>,
    pub food: Vec<Cell>,
    /// Ants that died in the last turn, in sight or the viewer's own.
    pub dead: Vec<Piece>,
    /// The cells in sight, which follow from the viewer's ants.
    pub sight: Board,
}

impl View {
    pub fn new(grid: Grid) -> Self {
        Self { water: vec![], hills: vec![], ants: vec![], food: vec![], dead: vec![], sight: Board::empty(grid) }
    }

    pub(super) fn clear(&mut self) {
        self.water.clear();
        self.hills.clear();
        self.ants.clear();
        self.food.clear();
        self.dead.clear();
    }

    pub(super) fn own_ants(&self) -> impl Iterator<Item = Cell> {
        self.ants.iter().filter(|ant| ant.owner == 0).map(|ant| ant.cell)
    }
}

/// One player's window on the world.
pub struct Fog {
    /// The true numbers of the players met so far, the viewer first.
    pub met: Vec<u8>,
    hidden_water: Board,
    flood: Flood,
    view: View,
}

impl Fog {
    pub fn new(world: &World, player: usize) -> Self {
        let grid = world.grid;
        Self {
            met: vec![player as u8],
            hidden_water: world.water.clone(),
            flood: Flood::new(grid),
            view: View::new(grid),
        }
    }

    pub fn look(&mut self, world: &World) -> &View {
        let (view, viewer) = (&mut self.view, self.met[0]);
        view.clear();
        self.flood.within(&world.players[usize::from(viewer)].board, world.rules.view_radius2, &mut view.sight);
        let sight = &view.sight;
        self.hidden_water.shared_with(sight).for_each(|cell| view.water.push(cell));
        view.water.iter().for_each(|&cell| self.hidden_water.remove(cell));
        view.food.extend(world.food.iter().filter(|&&cell| sight.contains(cell)));

        let mut numbers = [None; MAX_PLAYERS];
        self.met.iter().zip(0..).for_each(|(&player, number)| numbers[usize::from(player)] = Some(number));
        let mut renumber = |&Piece { cell, owner }: &Piece| {
            let meet = || {
                self.met.push(owner);
                self.met.len() as u8 - 1
            };
            Piece { cell, owner: *numbers[usize::from(owner)].get_or_insert_with(meet) }
        };
        let in_sight = |piece: &&Piece| sight.contains(piece.cell);
        // Living ants hand out numbers first.
        view.ants.extend(world.ants.iter().filter(in_sight).map(&mut renumber));
        view.hills.extend(world.hills.iter().map(|hill| &hill.piece).filter(in_sight).map(&mut renumber));
        view.dead.extend(world.dead.iter().filter(|ant| ant.owner == viewer || in_sight(ant)).map(&mut renumber));
        view
    }
}
