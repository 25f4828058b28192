//! Tron under the rules of the Google AI Challenge 2010: two light cycles, and the last one alive wins.

mod bot;
mod cells;
mod chambers;
mod draw;
mod duel;
mod fill;
mod fixed;
mod generate;
mod grid;
mod map;
mod protocol;
mod rules;
mod survey;
mod weights;

use std::fmt::Display;
use std::io::{BufRead, Write};
use std::ops::RangeInclusive;

use anyhow::Result;
pub use bot::Bot;
use fixed::FixedBot;
pub use grid::Direction;
use grid::MAX_SIDE;
use rand::seq::{IndexedRandom, IteratorRandom};
pub use rules::Board;
use serde::Deserialize;
use serde::de::IgnoredAny;
pub use survey::Survey;

use super::film::Camera;
use super::{Game, Options, Rival, Simulator, TextFile};
use crate::rng::stream;
use crate::space::{Genome, Param};

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    #[serde(rename = "maps")]
    _maps: IgnoredAny,
    width: usize,
    height: usize,
    walls: f64,
    random_moves: usize,
    nodes: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { _maps: IgnoredAny, width: 30, height: 30, walls: 0.15, random_moves: 0, nodes: 50 }
    }
}

pub fn open(options: &Options) -> Result<Box<dyn Simulator>> {
    let settings: Settings = options.parse()?;
    within("width", settings.width, 4..=MAX_SIDE)?;
    within("height", settings.height, 4..=MAX_SIDE)?;
    within("walls", settings.walls, 0.0..=0.5)?;
    within("random_moves", settings.random_moves, 0..=100)?;
    within("nodes", settings.nodes, 1..=100_000_000)?;
    let parse = |file: &TextFile| {
        file.text.parse().map_err(|error| Options::error("maps", format!("{}: {error:#}", file.path.display())))
    };
    let maps = options.files("maps")?.iter().map(parse).collect::<Result<_>>()?;
    Ok(Box::new(Tron { settings, maps }))
}

fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    let (low, high) = (range.start(), range.end());
    if range.contains(&value) { Ok(()) } else { Err(Options::error(key, format!("must be from {low} to {high}"))) }
}

struct Tron {
    settings: Settings,
    /// If there are none, each seed generates its own.
    maps: Vec<Board>,
}

enum Player {
    Fixed(FixedBot),
    Tunable(Bot),
}

/// A finished game.
struct Record {
    map: Board,
    moves: Vec<[Direction; 2]>,
    points: f64,
}

impl Tron {
    fn record(&self, game: &Game) -> Record {
        let Settings { width, height, walls, random_moves, nodes, .. } = self.settings;
        let rng = &mut stream(game.seed, "tron", &[]);
        let map = self.maps.choose(rng).cloned().unwrap_or_else(|| Board::generate(width, height, walls, rng));
        let player = |rival| match rival {
            Rival::Genome(genome) => Player::Tunable(Bot::new(genome, nodes, &map)),
            Rival::BuiltIn(name) => Player::Fixed(FixedBot::named(name).expect("rivals come from `opponents`")),
        };
        let mut players: Vec<Player> = game.players().map(player).collect();
        let mut headings = [(); 2].map(|()| *Direction::ALL.choose(rng).expect("there are four"));
        let (mut board, mut moves) = (map.clone(), Vec::new());
        loop {
            headings = [0, 1].map(|seat| {
                let (head, heading) = (board.heads[seat], headings[seat]);
                match &mut players[seat] {
                    _ if moves.len() < random_moves => board.free.ways(head, heading).choose(rng).unwrap_or(heading),
                    Player::Fixed(bot) => bot.choose(&mut board.free, head, heading),
                    Player::Tunable(bot) => bot.choose(board.seen_from(seat), heading),
                }
            });
            moves.push(headings);
            if let Some(points) = board.advance(headings) {
                return Record { map, moves, points: points[game.seat] };
            }
        }
    }
}

impl Simulator for Tron {
    fn params(&self) -> Vec<Param> {
        weights::params()
    }

    fn play(&self, game: &Game) -> f64 {
        self.record(game).points
    }

    fn seats(&self) -> usize {
        2
    }

    fn opponents(&self) -> &'static [&'static str] {
        &fixed::NAMES
    }

    fn film(&self, game: &Game, camera: &mut Camera) -> Option<f64> {
        let Record { map, moves, points } = self.record(game);
        draw::film(&map, &moves, game.seat, points, camera);
        Some(points)
    }

    fn serve(&self, genome: &Genome, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<()> {
        protocol::serve(|map| Bot::new(genome, self.settings.nodes, map), input, output)
    }
}
