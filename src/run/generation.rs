//! One turn of the loop: the search asks, the pool plays, the search is told, the log grows.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};

use super::table::Table;
use super::trial::{self, Finding};
use super::{Event, GENERATIONS, Run, Stage};
use crate::eval::{Matchup, Purpose, Task};
use crate::rng;
use crate::search::{Progress, Trial};
use crate::space::{Space, Value};
use crate::stats::Moments;

const COLUMNS: [&str; 8] = ["generation", "games", "best", "mean", "sd", "heat", "failures", "seconds"];
/// The answer is crowned this many times in a run, and this many champions are kept.
const CHAMPIONS: usize = 8;

/// Opens the log of generations, without the rows that came after the checkpoint.
/// Also gives the number of rows that it then has.
pub fn open_log(folder: &Path, space: &Space, generations: u64) -> Result<(Table, u64)> {
    let mut rows = 0;
    let keep = |row: &csv::ByteRecord| {
        let digits = row[0].iter().skip_while(|&&byte| byte == b'"').take_while(|byte| byte.is_ascii_digit());
        let generation = digits.take(18).fold(0, |number, digit| 10 * number + u64::from(digit - b'0'));
        rows += u64::from((1..=generations).contains(&generation));
        generation <= generations
    };
    Ok((Table::open(&folder.join(GENERATIONS), &COLUMNS, space, keep)?, rows))
}

/// How well the slots are used, so that the user can be told once if they are not.
#[derive(Default)]
pub struct Idleness {
    pub busy_seconds: f64,
    slot_seconds: f64,
    was_told: bool,
}

impl Run<'_> {
    /// Plays the next generation, if the budget has room for it.
    pub(super) fn play_generation(&mut self) -> Result<bool> {
        let (space, goal, before) = (&self.config.bot.space, self.config.goal, self.state.tally);
        if self.budget.is_over(&before, goal) {
            return Ok(false);
        }
        let started = Instant::now();
        let progress = self.budget.progress(&before);
        let trials = self.state.search.ask(space, progress)?;
        let time_allowed = self.budget.search_seconds(&before);
        let would_end = before.seconds + trials.len() as f64 * before.seconds_a_game;
        if trials.is_empty() || before.generations > 0 && time_allowed.is_some_and(|allowed| would_end > allowed) {
            return Ok(false);
        }
        // A generation that runs late may take half of validation's time.
        let cut_off = time_allowed.zip(self.budget.run_seconds()).map(|(search, run)| search.midpoint(run));
        let ended = self.play(&self.tasks(&trials), before.generations + 1, |_| "search", cut_off)?;
        let Some(scores) = ended.into_iter().collect::<Option<Vec<Option<f64>>>>() else {
            if before.generations == 0 {
                (self.watch)(Event::Note(
                    "the time ran out within the first generation, so nothing was tuned".to_owned(),
                ));
            }
            return Ok(false);
        };
        self.watch_idleness(trials.len(), started.elapsed().as_secs_f64());
        let finished: Moments = scores.iter().copied().flatten().collect();
        let failures = scores.len() as u64 - finished.count;
        if failures > 9 * finished.count {
            self.stop_if_broken()?;
        }

        let oriented: Vec<Option<f64>> = scores.iter().map(|score| score.map(|score| goal.orient(score))).collect();
        let generation = self.state.search.tell(space, progress, &trials, &oriented);
        self.state.answer = space.decode(&self.state.search.answer(space));
        let seconds_a_game = started.elapsed().as_secs_f64() / trials.len() as f64;
        let tally = super::Tally {
            generations: before.generations + 1,
            games: before.games + trials.len() as u64,
            failures: before.failures + failures,
            seconds: self.seconds(),
            seconds_a_game: if before.generations == 0 {
                seconds_a_game
            } else {
                seconds_a_game.midpoint(before.seconds_a_game)
            },
            mean: (finished.count > 0).then_some(finished.mean),
        };
        let count = |count: u64| Some(Value::from(count as i64));
        let row = [
            count(tally.generations),
            count(tally.games),
            generation.best.map(|best| goal.orient(best).into()),
            tally.mean.map(Value::from),
            tally.mean.map(|_| finished.sd().into()),
            Some(generation.heat.into()),
            count(failures),
            Some(((tally.seconds * 1e3).round() / 1e3).into()),
        ];
        self.log.append(&row, &self.state.answer)?;
        self.state.tally = tally;
        if self.state.stop.time.is_some() && tally.generations.is_power_of_two() {
            // What the time will buy is known better by now.
            self.state.search.replan(space, self.budget.plan(&tally));
        }
        self.state.history.record(space, &tally, generation.heat, &self.state.answer, &trials, &oriented);
        self.crown(progress);
        Ok(true)
    }

    fn tasks(&self, trials: &[Trial]) -> Vec<Task> {
        let (deck, champions) = (self.config.deck(self.state.seed, Purpose::Search), &self.state.champions);
        let task = |trial: &Trial| {
            let pick = (rng::derive(self.state.seed, "champion", &[trial.deal])).checked_rem(champions.len() as u64);
            Task {
                genome: self.config.bot.space.decode(&trial.positions),
                seed: deck.seed(trial.deal),
                champion: pick.map(|pick| champions[pick as usize].clone()),
            }
        };
        trials.iter().map(task).collect()
    }

    /// Adds the answer to the champions each time that another share of the budget is spent.
    fn crown(&mut self, before: Progress) {
        let era = |progress: Progress| (progress.spent * CHAMPIONS as f64) as usize;
        let wanted = self.config.bot.matchup.as_ref().is_some_and(Matchup::has_champions);
        if wanted && era(self.budget.progress(&self.state.tally)) > era(before) {
            let champions = &mut self.state.champions;
            champions.push(self.state.answer.clone());
            champions.drain(..champions.len().saturating_sub(CHAMPIONS));
        }
    }

    /// A generation may fail by bad luck, such as one bad seed for all. Further games tell that from a broken bot.
    fn stop_if_broken(&mut self) -> Result<()> {
        let seed = rng::derive(self.state.seed, "second opinion", &[self.state.tally.generations]);
        let deadline = self.deadline(self.budget.run_seconds());
        if let Finding::Broken(failure) =
            trial::play(self.config, &mut self.pool, seed, Some(&self.state.answer), deadline)?
        {
            self.state.stage = Stage::Broken;
            self.save()?;
            bail!("nearly every game fails: {failure}");
        }
        Ok(())
    }

    fn watch_idleness(&mut self, games: usize, seconds: f64) {
        /// With this many games for each slot, the wait for the last ones costs about a tenth of the time.
        const GAMES_A_SLOT: usize = 8;
        let (slots, idleness) = (self.pool.slots(), &mut self.idleness);
        idleness.slot_seconds += seconds * slots as f64;
        let share = idleness.busy_seconds / idleness.slot_seconds;
        let is_clear = games < 2 * slots || share < 0.8 && idleness.slot_seconds > 5.0 * slots as f64;
        let is_usual = games >= self.state.search.generation_games();
        if is_clear && is_usual && games < GAMES_A_SLOT * slots && slots > 2 && !idleness.was_told {
            idleness.was_told = true;
            let population = (GAMES_A_SLOT * slots).div_ceil(self.config.search.games_per_genome.unwrap_or(1));
            (self.watch)(Event::Note(format!(
                "the population is too small for {slots} slots: with {games} games a generation they are busy {:.0}% \
                 of the time; a run with --set search.population={population} would keep them at work",
                100.0 * share.min(1.0)
            )));
        }
    }
}
