//! Ants, the game of the 2011 AI Challenge.

mod board;
mod bot;
mod draw;
mod ending;
mod flood;
mod fog;
mod food;
mod generate;
mod grid;
mod map;
mod opponents;
mod protocol;
mod settings;
mod slopes;
mod symmetry;
#[cfg(test)]
mod tests;
mod world;

use std::io::{BufRead, Write};

use anyhow::Result;
use bot::{Bot, Weights};
pub use ending::{Dominance, Ending, Party};
pub use fog::{Fog, View};
use food::Dealer;
pub use food::{Deck, Supply};
pub use grid::{Cell, Direction, Grid, Piece};
pub use map::Map;
use opponents::Opponent;
pub use protocol::{Briefing, Listener};
use rand::RngExt;
use rand::seq::IndexedRandom;
use settings::{Atlas, Settings};
pub use symmetry::{Symmetry, Viewpoint};
pub use world::{Order, Rules, World};

use super::film::Camera;
use super::{Game, Options, Rival, Simulator};
use crate::rng::{self, Seed};
use crate::space::{Genome, Param};

pub fn open(options: &Options) -> Result<Box<dyn Simulator>> {
    Ok(Box::new(Ants(Settings::new(options)?)))
}

/// A bot. It never gets hold of the [`World`], so it cannot see through the fog.
trait Brain {
    /// Adds this turn's orders.
    fn think(&mut self, view: &View, orders: &mut Vec<Order>);
}

struct Ants(Settings);

impl Ants {
    /// The world before the first turn, and the food to come.
    fn set_up(&self, seed: Seed) -> (World, Dealer) {
        let Self(settings) = self;
        let rng = &mut rng::stream(seed, "ants map", &[]);
        let (map, symmetry) = match &settings.atlas {
            Atlas::Generated(generator) => generator.generate(rng),
            Atlas::Files(maps) => {
                let (map, symmetries) = maps.choose(rng).expect("an empty list is refused");
                (map.clone(), symmetries.choose(rng).expect("a map without symmetry is refused").clone())
            }
        };
        let mut rng = rng::stream(seed, "ants food", &[]);
        let supply = settings.draw_supply(&mut rng);
        let (dealer, opening) = Dealer::new(&map, &symmetry, supply, settings.rules.view_radius2, rng);
        let mut world = World::new(&map, settings.rules, settings.dominance);
        opening.iter().for_each(|hand| world.add_food(hand));
        (world, dealer)
    }

    /// Plays a game to its end. `watch` sees the world before each turn.
    fn run(&self, game: &Game, watch: &mut dyn FnMut(&World)) -> World {
        let (mut world, mut dealer) = self.set_up(game.seed);
        let hire = |(rival, seat): (Rival, usize)| {
            let seed = rng::derive(game.seed.into(), "ants bot", &[seat as u64]);
            let briefing = Briefing { grid: world.grid, rules: world.rules, seed };
            let brain: Box<dyn Brain> = match rival {
                Rival::Genome(genome) => Box::new(Bot::new(Weights::new(genome), briefing)),
                Rival::BuiltIn(name) => Box::new(Opponent::new(name, briefing)),
            };
            (Fog::new(&world, seat), brain)
        };
        // On a map with more players than the match has seats, the rivals take the rest in turn.
        let rivals = game.players().chain(game.rivals.iter().copied().cycle());
        let mut seats: Vec<_> = rivals.zip(0..world.players.len()).map(hire).collect();
        let mut lots = rng::stream(game.seed, "ants spawning", &[]);
        let mut orders = Vec::new();
        while world.ending().is_none() {
            watch(&world);
            for (seat, (fog, brain)) in seats.iter_mut().enumerate() {
                if world.players[seat].is_alive() {
                    orders.clear();
                    brain.think(fog.look(&world), &mut orders);
                    world.give_orders(seat, &orders);
                }
            }
            world.resolve(&dealer.deal(), |_| lots.random());
        }
        world.finish();
        world
    }
}

impl Simulator for Ants {
    fn params(&self) -> Vec<Param> {
        Weights::params()
    }

    fn play(&self, game: &Game) -> f64 {
        self.run(game, &mut |_| ()).points(game.seat, self.0.tie_breaks)
    }

    fn seats(&self) -> usize {
        match &self.0.atlas {
            Atlas::Generated(generator) => generator.players,
            Atlas::Files(maps) => maps.iter().map(|(map, _)| map.players).min().expect("an empty list is refused"),
        }
    }

    fn opponents(&self) -> &'static [&'static str] {
        &opponents::NAMES
    }

    fn film(&self, game: &Game, camera: &mut Camera) -> Option<f64> {
        let world = self.run(game, &mut |world| camera.tick(|picture| draw::frame(world, game.seat, picture)));
        camera.stage = draw::stage(&world);
        camera.last_tick(|picture| draw::frame(&world, game.seat, picture));
        Some(world.points(game.seat, self.0.tie_breaks))
    }

    fn serve(&self, genome: &Genome, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<()> {
        protocol::serve(|briefing| Bot::new(Weights::new(genome), briefing), input, output)
    }
}
