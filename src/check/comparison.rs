//! Plays games until a gate decides. Results reach it in the order of their seeds, however many play at once.

use std::collections::HashMap;
use std::ops::ControlFlow;

use anyhow::{Result, bail, ensure};

use super::{Decision, Gate};
use crate::eval::{Deck, Failure, Pool, Task};
use crate::rng::Seed;
use crate::space::{Genome, Goal};

/// If this many games fail before any finishes, the bot is broken.
pub const HOPELESS: usize = 50;

type Played = Result<f64, Box<Failure>>;

pub enum Baseline {
    /// Plays each seed as the bot does.
    Genome(Genome, Deck),
    /// Plays against the bot, as the champion.
    Rival(Genome, Deck),
    Recorded(Vec<(Seed, Option<f64>)>),
}

impl Baseline {
    pub fn seeds(&self) -> u64 {
        match self {
            Self::Genome(_, deck) | Self::Rival(_, deck) => deck.size(),
            Self::Recorded(scores) => scores.len() as u64,
        }
    }

    /// The bot's game on the seed at this index, or the baseline's.
    fn task(&self, bot: &Genome, index: usize, is_baselines: bool) -> Task {
        match self {
            Self::Recorded(scores) => Task::new(bot, scores[index].0),
            Self::Genome(baseline, deck) | Self::Rival(baseline, deck) => Task {
                champion: matches!(self, Self::Rival(..)).then(|| baseline.clone()),
                ..Task::new(if is_baselines { baseline } else { bot }, deck.seed(index as u64))
            },
        }
    }
}

pub struct Comparison {
    pub gate: Gate,
    pub decision: Option<Decision>,
    /// For each seed, the bot's score and the baseline's, as they gave them.
    pub scores: Vec<[Option<f64>; 2]>,
    pub goal: Goal,
    /// The first failed game of the bot, and of the baseline.
    pub failures: [Option<Box<Failure>>; 2],
    /// Whether the bot, and the baseline, have finished a game that was played now.
    has_finished: [bool; 2],
}

impl Comparison {
    pub fn new(gate: Gate, goal: Goal) -> Self {
        Self { gate, decision: None, scores: Vec::new(), goal, failures: [None, None], has_finished: [false; 2] }
    }

    /// Plays up to this many seeds, showing itself to `watch` after each.
    pub fn play(
        &mut self,
        pool: &mut Pool,
        (bot, baseline): (&Genome, &Baseline),
        seeds: usize,
        mut watch: impl FnMut(&Self),
    ) -> Result<()> {
        let mut games_a_seed = if matches!(baseline, Baseline::Genome(..)) { 2 } else { 1 };
        while self.decision.is_none() && self.scores.len() < seeds {
            let (first, each) = (self.scores.len(), games_a_seed);
            let tasks = (first * each..seeds * each).map(|at| baseline.task(bot, at / each, at % each == 1));
            let mut waiting = HashMap::new();
            pool.play(tasks, None, |at, played| {
                waiting.insert(first * each + at, played.outcome);
                loop {
                    let (index, games) = (self.scores.len(), self.scores.len() * each..(self.scores.len() + 1) * each);
                    if !games.clone().all(|at| waiting.contains_key(&at)) {
                        return Ok(ControlFlow::Continue(()));
                    }
                    let games: Vec<Played> = games.filter_map(|at| waiting.remove(&at)).collect();
                    let mut scores = self.note(games);
                    match (baseline, scores[0]) {
                        (Baseline::Recorded(recorded), _) => scores[1] = recorded[index].1,
                        // Either side may have spoilt the match. From this seed on the baseline also plays itself,
                        // which shows how often matches fail without the bot.
                        (Baseline::Rival(..), None) if each == 1 => {
                            games_a_seed = 2;
                            return Ok(ControlFlow::Break(()));
                        }
                        (Baseline::Rival(..), share) if each == 1 || scores[1].is_some() => {
                            scores[1] = Some(share.map_or(0.5, |share| 1.0 - share));
                        }
                        _ => {}
                    }
                    self.add(scores, self.scores.len() + 1 >= HOPELESS.min(seeds))?;
                    watch(self);
                    if self.decision.is_some() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
            })?;
        }
        Ok(())
    }

    fn note(&mut self, games: Vec<Played>) -> [Option<f64>; 2] {
        let mut scores = [None; 2];
        for (side, game) in games.into_iter().enumerate() {
            scores[side] = game.map_err(|failure| self.failures[side].get_or_insert(failure)).ok();
            self.has_finished[side] |= scores[side].is_some();
        }
        scores
    }

    fn add(&mut self, scores: [Option<f64>; 2], has_had_its_chance: bool) -> Result<()> {
        if let Some(score) = scores.iter().flatten().find(|score| !(0.0..=1.0).contains(*score)) {
            ensure!(!self.gate.counts_points(), "--elo is for scores from 0 to 1, not {score}; use --tolerance");
        }
        self.scores.push(scores);
        let [bot, baseline] = scores.map(|score| score.map(|score| self.goal.orient(score)));
        self.gate.add(bot, baseline);
        match (self.has_finished, &self.failures) {
            ([false, false], [Some(failure), _]) if has_had_its_chance => bail!("every game failed: {failure}"),
            // Until the program is seen to work, its failures are no verdict on a change.
            ([false, false], _) => {}
            ([true, false], [_, Some(failure)])
                if has_had_its_chance && self.scores.iter().all(|pair| pair[1].is_none()) =>
            {
                bail!("the baseline failed every game: {failure}")
            }
            _ => self.decision = self.gate.decision(),
        }
        Ok(())
    }
}
