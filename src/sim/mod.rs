//! Games that are played in process: the [`Simulator`] trait and the built-in ones.

pub mod ants;
pub mod apf;
mod compass;
pub mod film;
mod options;
pub mod robocode;
pub mod simd;
pub mod snake;
pub mod tron;

use std::io::{BufRead, Write};

use anyhow::{Result, bail};
use film::Camera;
pub use options::{Options, TextFile, find_files};

use crate::rng::Seed;
use crate::space::{Genome, Goal, Param};

/// Makes a simulator from its `[bot.options]`.
pub type Open = fn(&Options) -> Result<Box<dyn Simulator>>;

/// The simulators that `bot.simulator` can name.
pub const BUILT_IN: [(&str, Open); 5] = [
    ("apf", apf::open),
    ("tron", tron::open),
    ("snake", snake::open),
    ("ants", ants::open),
    ("robocode", robocode::open),
];

/// An opponent in a match.
#[derive(Clone, Copy, Debug)]
pub enum Rival<'a> {
    /// The tunable bot, with other values.
    Genome(&'a Genome),
    /// One of [`Simulator::opponents`].
    BuiltIn(&'a str),
}

/// One genome on one seed.
#[derive(Clone, Copy, Debug)]
pub struct Game<'a> {
    pub genome: &'a Genome,
    pub seed: Seed,
    /// In a match, the genome's seat, from 0.
    pub seat: usize,
    /// In a match, those in the other seats, in order.
    pub rivals: &'a [Rival<'a>],
}

impl<'a> Game<'a> {
    /// A game without opponents.
    pub fn solo(genome: &'a Genome, seed: Seed) -> Self {
        Self { genome, seed, seat: 0, rivals: &[] }
    }

    /// Everyone who plays, in seat order.
    pub fn players(&self) -> impl Iterator<Item = Rival<'a>> + use<'a> {
        let (before, after) = self.rivals.split_at(self.seat);
        before.iter().copied().chain([Rival::Genome(self.genome)]).chain(after.iter().copied())
    }
}

/// A game and a tunable bot for it.
///
/// A score must depend on the [`Game`] alone: no clock, no global state, the same on every processor.
/// A genome may hold values outside the declared ranges, as users set ranges of their own.
pub trait Simulator: Send + Sync {
    /// The bot's constants, with their ranges and start values.
    fn params(&self) -> Vec<Param>;

    /// The game's score. In a match it is the genome's points, from 0 for a loss to 1 for a win.
    /// A panic or a score that is not finite is a failed game.
    fn play(&self, game: &Game) -> f64;

    /// The scores that [`play`](Self::play) gives, for simulators that gain from seeing several games at once.
    /// Games on one seed come next to each other.
    fn play_many(&self, games: &[Game]) -> Vec<f64> {
        games.iter().map(|game| self.play(game)).collect()
    }

    /// Raise this whenever scores change, so that older checkpoints and baselines are not mixed with new games.
    fn version(&self) -> u32 {
        1
    }

    fn goal(&self) -> Goal {
        Goal::Maximize
    }

    /// How many play. With more than one, each game is a match against `match.opponents`.
    fn seats(&self) -> usize {
        1
    }

    /// The names of the fixed bots that a match may use.
    fn opponents(&self) -> &'static [&'static str] {
        &[]
    }

    /// Plays as [`play`](Self::play) does, in front of a camera. `None` if the game cannot be drawn.
    fn film(&self, _game: &Game, _camera: &mut Camera) -> Option<f64> {
        None
    }

    /// Plays for an outside referee, in the contest's protocol.
    fn serve(&self, _genome: &Genome, _input: &mut dyn BufRead, _output: &mut dyn Write) -> Result<()> {
        bail!("this simulator has no contest protocol; tron and ants have one")
    }
}
