//! Who plays whom in a match.

use super::Task;
use super::program::Template;
use crate::rng;
use crate::space::{Genome, Goal};

pub enum Opponent {
    /// The tunable bot with these values.
    Genome(Genome),
    /// The tunable bot with the task's champion's values or, without one, these.
    Champion(Genome),
    /// One of the simulator's fixed bots.
    BuiltIn(String),
    Command(Vec<Template>),
}

impl Opponent {
    /// The values with which the tunable bot plays this part, if it does.
    pub(super) fn genome<'a>(&'a self, task: &'a Task) -> Option<&'a Genome> {
        match self {
            Self::Genome(genome) => Some(genome),
            Self::Champion(first) => Some(task.champion.as_ref().unwrap_or(first)),
            Self::BuiltIn(_) | Self::Command(_) => None,
        }
    }
}

pub struct Matchup {
    pub seats: usize,
    pub opponents: Vec<Opponent>,
    /// Which end of a referee's scores wins.
    pub winner: Goal,
}

impl Matchup {
    pub fn has_champions(&self) -> bool {
        self.opponents.iter().any(|opponent| matches!(opponent, Opponent::Champion(_)))
    }

    /// Those in the other seats. The seed alone picks them, so that genomes on one seed can be compared.
    pub(super) fn rivals(&self, task: &Task) -> impl Iterator<Item = &Opponent> + use<'_> {
        let (seed, count) = (task.seed.into(), self.opponents.len() as u64);
        (1..self.seats as u64)
            .map(move |place| &self.opponents[(rng::derive(seed, "rival", &[place]) % count) as usize])
    }
}
