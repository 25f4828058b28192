//! Starting a run, and taking one up again.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::budget::Budget;
use super::folder::{self, Folder, Place};
use super::generation::open_log;
use super::journal::Journal;
use super::trial;
use super::{Event, GENERATIONS, RESULT, Run, Saved, Stage, State, Tally, save_state};
use crate::config::{Config, Stop, program_files};
use crate::eval::{Pool, Purpose};
use crate::search::Search;
use crate::sim::BUILT_IN;
use crate::text::rough_time;

/// A saved run, locked for this process.
pub struct Resumption {
    pub saved: Saved,
    folder: Folder,
}

impl Resumption {
    pub fn open(run: &Path) -> Result<Self> {
        let (path, checkpoint) = folder::locate(run);
        ensure!(checkpoint.exists(), "{} is not a run: it has no checkpoint", run.display());
        let folder = Folder::open(&path)?;
        Ok(Self { saved: Saved::load(run)?, folder })
    }
}

impl Budget {
    fn new(config: &Config, stop: Stop) -> Self {
        Self {
            stop,
            validation_games: config.validation_games,
            validation_seeds: config.deck(0, Purpose::Validation(0)).size(),
            validated_genomes: 1 + u64::from(config.baseline.is_some()),
        }
    }
}

fn is_built_in(config: &Config) -> bool {
    BUILT_IN.iter().any(|(name, _)| config.simulator.as_deref() == Some(name))
}

impl<'a> Run<'a> {
    /// Tries the set-up, then makes the run's folder.
    pub fn start(
        config: &'a Config,
        mut pool: Pool,
        seed: u64,
        place: &Place,
        watch: &'a mut dyn FnMut(Event),
    ) -> Result<Self> {
        let (started, space, budget) = (Instant::now(), &config.bot.space, Budget::new(config, config.stop));
        ensure!(!space.genes().is_empty(), "nothing is left to tune: every parameter is fixed, or there are none");
        place.check()?;
        let mut tally = Tally::default();
        let new_search = |tally: &Tally| {
            Search::new(space, &config.search, budget.plan(tally), seed).map_err(|error| config.source.locate(error))
        };
        // Bad settings are refused before any game. A time budget's plan is made again once games are timed.
        let mut search = new_search(&tally)?;
        if !is_built_in(config) || config.stop.time.is_some() {
            let deadline = budget.run_seconds().map(|seconds| started + Duration::from_secs_f64(seconds));
            let seconds_a_game = trial::seconds_a_game(config, &mut pool, seed, deadline)?;
            let slots = pool.slots();
            (tally.seconds, tally.seconds_a_game) = (started.elapsed().as_secs_f64(), seconds_a_game / slots as f64);
            let too_short =
                || anyhow!("the time is too short for one generation, as a game takes {}", rough_time(seconds_a_game));
            search = new_search(&tally).map_err(|_| too_short())?;
            let plan = budget.plan(&tally);
            let by_generations = plan.generations.map(|count| count.saturating_mul(search.generation_games() as u64));
            let games = by_generations.into_iter().chain(plan.games).min().unwrap_or(0);
            let games = games + budget.validation_games(games) * budget.validated_genomes;
            watch(Event::Timed { seconds_a_game, slots, seconds: games as f64 * tally.seconds_a_game });
        }
        let mut state = State {
            source: config.source.clone(),
            way_to_config: None,
            seed,
            stop: config.stop,
            rules: config.bot.rules.clone(),
            program: program_files(&config.bot),
            params: space.params().to_vec(),
            forbid: space.forbidden().map(str::to_owned).collect(),
            goal: config.goal,
            scores_points: config.bot.scores_points(),
            baseline: config.baseline.clone(),
            answer: space.decode(&search.answer(space)),
            tally,
            champions: Vec::new(),
            search,
            history: Default::default(),
            stage: Stage::Searching,
        };
        let folder = Folder::create(place, |folder| {
            state.way_to_config = pathdiff::diff_paths(&config.source.folder, folder.canonicalize()?);
            save_state(&state, config, folder)
        })?;
        Self::assemble(config, pool, state, folder, watch)
    }

    /// Goes on from the checkpoint, toward a new total budget if one is given.
    pub fn resume(
        config: &'a Config,
        pool: Pool,
        Resumption { saved: Saved { mut state, .. }, folder }: Resumption,
        new_stop: Option<Stop>,
        watch: &'a mut dyn FnMut(Event),
    ) -> Result<Self> {
        let space = &config.bot.space;
        if let Some(difference) = config.bot.rules.difference(&state.rules) {
            bail!("the game has changed since the run began: {difference}");
        }
        ensure!(space.params() == state.params, "the simulator's parameters have changed since the run began");
        state.search.verify(space).context("the checkpoint is damaged")?;
        let program = program_files(&config.bot);
        for (name, _) in state.program.iter().filter(|&(name, digest)| program.get(name) != Some(digest)) {
            watch(Event::Note(format!("the bot's program has changed since the run was saved: {name}")));
        }
        (state.program, state.source) = (program, config.source.clone());
        if let Some(stop) = new_stop.filter(|stop| *stop != state.stop) {
            let (played, budget) = (state.tally, Budget::new(config, stop));
            ensure!(
                stop.games.is_none_or(|games| games >= played.games),
                "the run has already played {} games; a budget is the new total",
                played.games
            );
            let mut search = state.search.clone();
            search.replan(space, budget.plan(&played));
            if !budget.is_over(&played, config.goal) && !search.ask(space, budget.progress(&played))?.is_empty() {
                (state.search, state.stop) = (search, stop);
                if !matches!(state.stage, Stage::Broken) {
                    state.stage = Stage::Searching;
                }
            } else {
                watch(Event::Note(
                    "the new budget, which is a total, leaves no room for another generation".to_owned(),
                ));
                if !matches!(state.stage, Stage::Finished(_)) {
                    (state.stop, state.stage) = (stop, Stage::Validating);
                }
            }
        }
        folder.tidy();
        let mut run = Self::assemble(config, pool, state, folder, watch)?;
        if !matches!(run.state.stage, Stage::Finished(_)) {
            std::fs::remove_file(run.folder().join(RESULT)).ok();
        }
        run.save()?;
        Ok(run)
    }

    fn assemble(
        config: &'a Config,
        pool: Pool,
        mut state: State,
        folder: Folder,
        watch: &'a mut dyn FnMut(Event),
    ) -> Result<Self> {
        let (log, rows) = open_log(&folder.path, &config.bot.space, state.tally.generations)?;
        if rows < state.tally.generations {
            watch(Event::Note(format!("{GENERATIONS} has lost {} of its rows", state.tally.generations - rows)));
        }
        let journal = Journal::open(&folder.path, &state, &config.bot.space, !is_built_in(config))?;
        if matches!(state.stage, Stage::Broken) {
            state.stage = Stage::Searching;
        }
        watch(Event::Opened { folder: &folder.path, state: &state });
        let (now, budget) = (Instant::now(), Budget::new(config, state.stop));
        let (clock, next_save) = ((now, state.tally.seconds), now + Duration::from_millis(100));
        Ok(Self {
            config,
            pool,
            state,
            budget,
            log,
            journal,
            watch,
            clock,
            next_save,
            idleness: Default::default(),
            folder,
        })
    }
}
