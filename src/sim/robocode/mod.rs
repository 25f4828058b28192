//! Robocode, one on one, with Voidious's TripHammer gun to tune.

mod draw;
mod duel;
mod gun;
mod mover;
mod options;
mod practice;
mod recording;
pub mod rules;
mod sighting;
mod waves;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

use draw::Scene;
use duel::Duel;
use gun::{Aim, TripHammer};
pub use options::open;
use practice::{Movers, Round};
use rand::seq::{IndexedRandom, SliceRandom};

use super::film::Camera;
use super::{Game, Simulator};
use crate::rng::{self, Seed};
use crate::space::{Genome, Param};

/// The generated battles that are kept hold about this many ticks between them, at 90 bytes each.
const KEPT_TICKS: usize = 400_000;

fn start_genome() -> Genome {
    gun::params().into_iter().filter_map(|param| Some((param.name, param.start?))).collect()
}

impl Simulator for Duel {
    fn params(&self) -> Vec<Param> {
        gun::params()
    }

    fn play(&self, game: &Game) -> f64 {
        self.fight(game.genome, game.seed, |_| {})
    }

    fn film(&self, game: &Game, camera: &mut Camera) -> Option<f64> {
        let mut scenes = Vec::new();
        let score = self.fight(game.genome, game.seed, |arena| scenes.push(Scene::of_duel(arena, self.rounds)));
        draw::film(&scenes, self.rules.field, camera);
        Some(score)
    }
}

/// Target practice, scored by the percentage of shots that hit.
struct Practice {
    aim: Aim,
    targets: Targets,
}

type Battle = Vec<Arc<Round>>;

enum Targets {
    /// The latest battles are kept, as other genomes will soon ask for the same seeds.
    Movers(Movers, Mutex<VecDeque<(Seed, Arc<OnceLock<Battle>>)>>),
    /// A seed picks one battle, and up to this many of its rounds in a new order.
    Recordings(Vec<Battle>, usize),
}

impl Targets {
    fn battle(&self, seed: Seed) -> Battle {
        match self {
            Self::Movers(movers, kept) => {
                let mut kept = kept.lock().expect("nothing panics under this lock");
                let found = kept.iter().position(|(known, _)| *known == seed).and_then(|index| kept.remove(index));
                let (_, battle) = found.unwrap_or_default();
                kept.push_front((seed, battle.clone()));
                kept.truncate(KEPT_TICKS / (movers.rounds as usize * movers.round_ticks) + 1);
                drop(kept);
                battle.get_or_init(|| movers.battle(seed).map(Arc::new).collect()).clone()
            }
            Self::Recordings(battles, rounds) => {
                let mut rng = rng::stream(seed, "robocode recording", &[]);
                let mut battle = battles.choose(&mut rng).expect("there is at least one file").clone();
                battle.shuffle(&mut rng);
                battle.truncate(*rounds);
                battle
            }
        }
    }
}

impl Practice {
    /// The score, and the headings of the last round's shots.
    fn shoot(&self, genome: &Genome, battle: &Battle) -> (f64, Vec<f64>) {
        let mut gun = TripHammer::new(genome);
        let (mut hits, mut shots, mut headings) = (0, 0, Vec::new());
        for round in battle {
            headings = round.aim(self.aim, &mut gun);
            hits += round.fire(&headings, |_, _| {});
            shots += headings.len();
        }
        (100.0 * hits as f64 / shots as f64, headings)
    }
}

impl Simulator for Practice {
    fn params(&self) -> Vec<Param> {
        gun::params()
    }

    fn play(&self, game: &Game) -> f64 {
        self.shoot(game.genome, &self.targets.battle(game.seed)).0
    }

    /// Holds on to each battle, however many other threads push it out of the kept ones.
    fn play_many(&self, games: &[Game]) -> Vec<f64> {
        let mut scores = Vec::with_capacity(games.len());
        for games in games.chunk_by(|a, b| a.seed == b.seed) {
            let battle = self.targets.battle(games[0].seed);
            scores.extend(games.iter().map(|game| self.shoot(game.genome, &battle).0));
        }
        scores
    }

    fn film(&self, game: &Game, camera: &mut Camera) -> Option<f64> {
        let battle = self.targets.battle(game.seed);
        let (score, headings) = self.shoot(game.genome, &battle);
        let last = battle.last()?;
        draw::film(&Scene::of_practice(last, &headings, battle.len()), last.field, camera);
        Some(score)
    }
}
