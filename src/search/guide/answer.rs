//! The genome that the guide recommends: the model's best, unless that must first prove itself in a game.

use serde::{Deserialize, Serialize};

use crate::search::population::{Played, mean_score};

/// What the model's best genome must do to become the answer.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Test {
    None,
    /// Games have failed, and a model may well step over the edge of the region in which they do.
    Finish,
    /// The search began again after it had found a summit with no noise on it.
    BeatHolder,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub holder: Vec<f64>,
    pub challenger: Vec<f64>,
    pub test: Test,
}

impl Answer {
    pub fn new(home: &[f64]) -> Self {
        Self { holder: home.to_vec(), challenger: home.to_vec(), test: Test::None }
    }

    pub fn require(&mut self, test: Test) {
        if test > self.test {
            self.test = test;
        }
    }

    /// The genomes that must lead the next generation.
    pub fn contenders(&self) -> impl Iterator<Item = Vec<f64>> {
        [&self.challenger, &self.holder].into_iter().filter(|_| self.test != Test::None).cloned()
    }

    /// Judges a generation, whose genomes have these values in the model, and names the next challenger.
    pub fn update(&mut self, played: &[Played], values: &[f64], challenger: Vec<f64>) {
        if played.iter().any(Played::failed) {
            self.require(Test::Finish);
        }
        let score = |index: usize, contender: &[f64]| {
            let genome = played.get(index).filter(|genome| genome.positions == contender && !genome.failed())?;
            mean_score(&genome.scores, None)
        };
        let (challenge, defence) = (score(0, &self.challenger), score(1, &self.holder));
        let finished = played.iter().zip(values).filter(|(genome, _)| !genome.failed());
        let winner = match self.test {
            Test::None => Some(&challenger[..]),
            Test::Finish if challenge.is_some() => Some(&self.challenger[..]),
            Test::Finish => finished.max_by(|a, b| a.1.total_cmp(b.1)).map(|(genome, _)| genome.positions),
            Test::BeatHolder => (defence.is_some() && challenge > defence).then_some(&self.challenger[..]),
        };
        if let Some(winner) = winner {
            self.holder = winner.to_vec();
        }
        self.challenger = challenger;
    }
}
