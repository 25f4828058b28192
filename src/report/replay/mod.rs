//! Filming games, and choosing which one to film.

mod gif;
mod lettering;
mod palette;
mod reel;

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::config::Config;
use crate::eval::{Bot, Purpose, Task, with_game};
use crate::rng::Seed;
use crate::run::{Stage, State};
use crate::sim::film::{Camera, Picture};
use crate::sim::{Game, Rival};
use crate::space::Genome;

/// The [`Picture::weight`] of all the frames in a report.
const REPORT_WEIGHT: usize = 400_000;
/// The ticks a second of a simulator that gives no sensible pace.
const USUAL_PACE: f32 = 20.0;
pub const NOT_DRAWN: &str = "only a simulator's games can be drawn, and this bot is a program of your own";

/// One game for each of a few genomes, all on one seed.
pub struct Replay {
    pub seed: Seed,
    pub sides: Vec<Side>,
    /// Why this seed is shown, in a sentence.
    pub reason: String,
}

pub struct Side {
    pub title: String,
    /// One for each seat.
    pub takes: Vec<Take>,
}

pub struct Take {
    pub score: f64,
    /// Who sat in the other seats.
    pub rivals: String,
    camera: Camera,
}

impl Replay {
    /// Films the ticks in `window`, in frames of about this [`Picture::weight`] in all.
    pub fn film(
        config: &Config,
        genomes: &[(&str, &Genome)],
        seed: Seed,
        window: &RangeInclusive<u64>,
        weight: usize,
    ) -> Result<Self> {
        let seats = config.bot.seats();
        let side = |&(title, genome): &(&str, &Genome)| {
            let camera = || Camera::new(weight / genomes.len() / seats).within(window.clone());
            let take = |seat| Take::film(config, &Task::new(genome, seed), seat, camera());
            Ok(Side { title: title.to_owned(), takes: (0..seats).map(take).collect::<Result<_>>()? })
        };
        Ok(Self { seed, sides: genomes.iter().map(side).collect::<Result<_>>()?, reason: String::new() })
    }

    /// A run's baseline beside its answer.
    pub fn of_run(state: &State, config: &Config) -> Result<Self> {
        let Bot { rules, space, .. } = &*config.bot;
        ensure!(config.bot.simulator().is_some(), NOT_DRAWN);
        if let Some(difference) = rules.difference(&state.rules) {
            bail!("the game has changed since the run began: {difference}");
        }
        ensure!(space.params() == state.params, "the simulator's parameters have changed since the run began");
        let baseline = state.baseline.iter().map(|baseline| ("Baseline", baseline));
        let genomes: Vec<_> = baseline.chain([("Tuned", &state.answer)]).collect();
        let film = |seed| Self::film(config, &genomes, seed, &(0..=u64::MAX), REPORT_WEIGHT);
        let Stage::Finished(validation) = &state.stage else {
            let reason = "It was drawn blindly: which seeds are typical is known only after validation.".to_owned();
            return Ok(Self { reason, ..film(config.deck(state.seed, Purpose::Evaluation).seed(0))? });
        };
        let scores = &[&validation.baseline[..], &validation.answer][2 - genomes.len()..];
        let game = typical(scores).context("no game of validation was finished")?;
        let replay = film(validation.seeds[game])?;
        let repeats = replay.sides.iter().zip(scores).all(|(side, scores)| Some(side.score()) == scores[game]);
        ensure!(repeats, "the game with seed {} no longer gives the score that it gave in validation", replay.seed);
        Ok(replay.typical_of(validation.seeds.len()))
    }

    pub fn typical_of(self, games: usize) -> Self {
        Self { reason: format!("Of {games} seeds, it is the one nearest the median score, not the luckiest."), ..self }
    }

    fn seats(&self) -> usize {
        self.sides[0].takes.len()
    }

    /// The first and last tick that any side shows from this seat. A game that ended early has only a last one.
    fn ticks(&self, seat: usize) -> [u64; 2] {
        let frames = || self.sides.iter().map(|side| &side.takes[seat].camera.frames);
        let first = frames().map(|frames| frames[0].tick).max();
        [first, frames().map(|frames| frames[frames.len() - 1].tick).max()].map(Option::unwrap_or_default)
    }
}

impl Side {
    /// The game's score, which in a match is the mean over the seats.
    pub fn score(&self) -> f64 {
        self.takes.iter().map(|take| take.score).sum::<f64>() / self.takes.len() as f64
    }
}

impl Take {
    fn film(config: &Config, task: &Task, seat: usize, mut camera: Camera) -> Result<Self> {
        let simulator = config.bot.simulator().context(NOT_DRAWN)?;
        let name = |rival: &Rival| match *rival {
            Rival::BuiltIn(name) => name.to_owned(),
            Rival::Genome(genome) if Some(genome) == config.baseline.as_ref() => "the baseline".to_owned(),
            Rival::Genome(_) => "another genome".to_owned(),
        };
        let film = |game: &Game| (simulator.film(game, &mut camera), game.rivals.iter().map(name).collect::<Vec<_>>());
        let (score, rivals) = catch_unwind(AssertUnwindSafe(|| with_game(&config.bot, task, seat, film)))
            .map_err(|_| anyhow!("the simulator panicked in the game with seed {}", task.seed))?;
        let has_area = [camera.stage.width, camera.stage.height].iter().all(|side| side.is_normal() && *side > 0.0);
        let score = score.filter(|_| has_area && !camera.frames.is_empty());
        let score = score.context("this simulator does not draw its games")?;
        ensure!(score.is_finite(), "the game with seed {} failed: its score is {score}", task.seed);
        if !(0.1..=1e6).contains(&camera.stage.ticks_per_second) {
            camera.stage.ticks_per_second = USUAL_PACE;
        }
        Ok(Self { score, rivals: rivals.join(", "), camera })
    }

    /// What is to be seen at a tick, and whether the game is over by then.
    fn at(&self, tick: u64) -> (&Picture, bool) {
        let frames = &self.camera.frames;
        let begun = frames.partition_point(|frame| frame.tick <= tick).max(1);
        (&frames[begun - 1].picture, begun == frames.len() && self.camera.saw_the_end())
    }
}

/// Among the games that every player finished, the one in which their scores rank nearest their medians.
pub fn typical(players: &[&[Option<f64>]]) -> Option<usize> {
    let sorted = |scores: &&[Option<f64>]| {
        let mut scores: Vec<f64> = scores.iter().copied().flatten().collect();
        scores.sort_unstable_by(f64::total_cmp);
        scores
    };
    let ranked: Vec<Vec<f64>> = players.iter().map(sorted).collect();
    let oddness = |game: usize| -> Option<u64> {
        let distance = |(scores, ranked): (&&[Option<f64>], &Vec<f64>)| {
            let score = (*scores.get(game)?)?;
            let (below, up_to) = (ranked.partition_point(|&it| it < score), ranked.partition_point(|&it| it <= score));
            Some(((below + up_to).abs_diff(ranked.len()) as u64).pow(2))
        };
        players.iter().zip(&ranked).map(distance).sum()
    };
    (0..players.first()?.len()).filter_map(|game| Some((oddness(game)?, game))).min().map(|(_, game)| game)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typical_game_is_middling_for_both_and_finished_by_both() {
        let tuned = [9.0, 5.0, 4.0, 6.0, 1.0].map(Some);
        assert_eq!(typical(&[&tuned]), Some(1));
        assert_eq!(typical(&[&[1.0, 9.0, 3.0, 2.0, 4.0].map(Some), &tuned]), Some(2));
        assert_eq!(typical(&[&[Some(1.0), None, None, None, None], &tuned]), Some(0));
        assert_eq!(typical(&[&[None; 5], &tuned]), None);
    }
}
