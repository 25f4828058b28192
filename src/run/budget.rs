//! How much of a run's budget is spent, and whether the search goes on.

use super::state::{Stage, Tally};
use crate::config::Stop;
use crate::search::{Plan, Progress};
use crate::space::Goal;

/// The most of a time budget that validation is given.
const MAX_VALIDATION_SHARE: f64 = 0.5;

pub struct Budget {
    pub stop: Stop,
    pub validation_games: Option<u64>,
    /// How many independent games validation can have.
    pub validation_seeds: u64,
    /// The answer, and the baseline if there is one.
    pub validated_genomes: u64,
}

impl Budget {
    /// The games that each genome plays in validation, after a search of this many.
    pub fn validation_games(&self, search_games: u64) -> u64 {
        self.validation_games.unwrap_or((search_games / 10).clamp(30, 5_000)).min(self.validation_seeds)
    }

    /// The time by which the whole run must be over. The rest is for writing its files.
    pub fn run_seconds(&self) -> Option<f64> {
        self.stop.time.map(|time| time.0.as_secs_f64()).map(|seconds| seconds - (0.03 * seconds).min(2.0))
    }

    /// The time by which the search must be over, to leave enough for validation.
    pub fn search_seconds(&self, tally: &Tally) -> Option<f64> {
        let all = self.run_seconds()?;
        let affordable = tally.games + ((all - tally.seconds) / tally.seconds_a_game.max(1e-9)) as u64;
        let games = self.validation_games(affordable.min(self.stop.games.unwrap_or(u64::MAX))) * self.validated_genomes;
        Some(all - (games as f64 * tally.seconds_a_game).min(MAX_VALIDATION_SHARE * all))
    }

    pub fn plan(&self, tally: &Tally) -> Plan {
        let by_time = (self.search_seconds(tally))
            .map(|seconds| tally.games + ((seconds - tally.seconds) / tally.seconds_a_game.max(1e-6)) as u64);
        Plan { games: by_time.into_iter().chain(self.stop.games).min(), generations: self.stop.generations }
    }

    /// The share that is spent of whichever limit is nearest.
    pub fn progress(&self, tally: &Tally) -> Progress {
        let shares = [
            self.stop.games.map(|games| tally.games as f64 / games as f64),
            self.stop.generations.map(|generations| tally.generations as f64 / generations as f64),
            self.search_seconds(tally).map(|seconds| tally.seconds / seconds),
        ];
        Progress {
            spent: shares.into_iter().flatten().fold(0.0, f64::max).min(1.0),
            games_left: self.stop.games.map(|games| games.saturating_sub(tally.games)),
        }
    }

    /// The stage's games so far and the share of the whole run that is done, when `ended` of `asked` games have ended.
    pub fn standing(&self, stage: &Stage, tally: &Tally, ended: u64, asked: u64) -> (u64, f64) {
        let part = ended as f64 / asked as f64;
        let (games, played, search_games, validated) = if let Stage::Validating = stage {
            (ended, tally.games + ended, tally.games, asked)
        } else {
            let games = tally.games + ended;
            let generations_left = self.stop.generations.map(|all| all.saturating_sub(tally.generations) as f64 - part);
            let by_generations = generations_left.map(|left| games + (left * asked as f64) as u64);
            let expected = by_generations.into_iter().chain(self.stop.games).min().unwrap_or(u64::MAX / 2);
            (games, games, expected, self.validation_games(expected) * self.validated_genomes)
        };
        let by_time = self.run_seconds().map_or(0.0, |seconds| tally.seconds / seconds);
        (games, by_time.max(played as f64 / (search_games + validated) as f64).min(1.0))
    }

    pub fn is_over(&self, tally: &Tally, goal: Goal) -> bool {
        let on_target =
            tally.mean.zip(self.stop.target).is_some_and(|(mean, target)| goal.orient(mean) >= goal.orient(target));
        on_target || self.progress(tally).spent >= 1.0
    }
}
