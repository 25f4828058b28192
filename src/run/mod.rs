//! A run: the loop of generations, then validation, with the files that let it resume.

mod budget;
mod checkpoint;
mod folder;
mod generation;
pub mod history;
mod journal;
mod opening;
mod state;
mod summary;
mod table;
mod trial;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use budget::Budget;
use folder::Folder;
pub use folder::Place;
pub use journal::FAILURES;
use journal::{Entry, Journal};
pub use opening::Resumption;
pub use state::{Stage, State, Tally, Validation};
pub use summary::{Summary, Verdict};
use table::Table;

use crate::config::Config;
use crate::eval::{Failure, Interrupted, Pool, Purpose, Task};
use crate::export::{self, Format};
use crate::text::write_atomically;

pub const GENERATIONS: &str = "generations.csv";
pub const RESULT: &str = "result.json";

/// What a run tells whoever is watching.
pub enum Event<'a> {
    /// The mean time of a trial game, the games played at once, and the time that the run should take.
    Timed {
        seconds_a_game: f64,
        slots: usize,
        seconds: f64,
    },
    /// The run's files are in place.
    Opened {
        folder: &'a Path,
        state: &'a State,
    },
    /// A game has ended. `games` counts those of the stage; `share` is how much of the whole run is done.
    Progress {
        stage: &'a Stage,
        tally: &'a Tally,
        games: u64,
        share: f64,
    },
    Failed(&'a Failure),
    Note(String),
}

/// A run as it was last saved, which may still be going.
pub struct Saved {
    pub folder: PathBuf,
    pub state: State,
}

impl Saved {
    /// `run` is its folder or its checkpoint.
    pub fn load(run: &Path) -> Result<Self> {
        let (folder, checkpoint) = folder::locate(run);
        let mut state = checkpoint::load(&checkpoint)?;
        if let Some(Ok(moved)) = state.way_to_config.as_ref().map(|way| folder.join(way).canonicalize())
            && (moved.join(&state.source.name).exists() || !state.source.folder.exists())
        {
            state.source.folder = moved;
        }
        Ok(Self { folder, state })
    }

    pub fn summary(&self) -> Option<Summary> {
        Summary::of(&self.state, &self.folder)
    }
}

pub struct Run<'a> {
    config: &'a Config,
    pool: Pool,
    state: State,
    budget: Budget,
    log: Table,
    journal: Journal,
    watch: &'a mut dyn FnMut(Event),
    /// A moment, and what the run's clock read then.
    clock: (Instant, f64),
    next_save: Instant,
    idleness: generation::Idleness,
    folder: Folder,
}

impl Run<'_> {
    pub fn folder(&self) -> &Path {
        &self.folder.path
    }

    /// Plays what is left of the search and the validation. Whatever stops it, the run can be resumed.
    pub fn play_out(&mut self) -> Result<()> {
        let result = self.search().and_then(|()| self.validate());
        // After any other error the state may be ahead of the logs, so the last checkpoint stands.
        if result.as_ref().err().is_none_or(|error| error.is::<Interrupted>()) {
            self.save()?;
        }
        result
    }

    /// Hands the finished run to `report`, while no other process can touch it.
    pub fn close<T>(self, report: impl FnOnce(&Saved) -> T) -> T {
        drop(self.pool);
        report(&Saved { folder: self.folder.path.clone(), state: self.state })
    }

    fn search(&mut self) -> Result<()> {
        while matches!(self.state.stage, Stage::Searching) {
            if !self.play_generation()? {
                self.state.stage = Stage::Validating;
            }
            // Under a time budget the next games depend on the clock's reading, so slow ones need it saved.
            let is_slow = self.state.tally.seconds_a_game * self.state.search.generation_games() as f64 > 0.1;
            if Instant::now() >= self.next_save || self.state.stop.time.is_some() && is_slow {
                self.save()?;
            }
        }
        Ok(())
    }

    fn validate(&mut self) -> Result<()> {
        if !matches!(self.state.stage, Stage::Validating) {
            return Ok(());
        }
        let deck = self.config.deck(self.state.seed, Purpose::Validation(self.state.tally.generations));
        let mut seeds: Vec<_> =
            (0..self.budget.validation_games(self.state.tally.games)).map(|index| deck.seed(index)).collect();
        let players: Vec<_> = [&self.state.answer].into_iter().chain(&self.state.baseline).cloned().collect();
        let tasks: Vec<Task> =
            seeds.iter().flat_map(|&seed| players.iter().map(move |genome| Task::new(genome, seed))).collect();
        let phase = |index: usize| ["answer", "baseline"][index % players.len()];
        let ended = self.play(&tasks, self.state.tally.generations, phase, self.budget.run_seconds())?;
        // Games that ended out of turn are left out, or the clock would pick the quick ones.
        let scores: Vec<Option<f64>> = ended.into_iter().map_while(|game| game).collect();
        if scores.len() < tasks.len() {
            seeds.truncate(scores.len() / players.len());
            (self.watch)(Event::Note(format!("the time allowed only {} games of validation", seeds.len())));
        }
        let of_player =
            |player| scores.chunks_exact(players.len()).filter_map(|games| games.get(player).copied()).collect();
        self.state.stage = Stage::Finished(Validation { seeds, answer: of_player(0), baseline: of_player(1) });
        self.state.tally.seconds = self.seconds();
        Ok(())
    }

    /// Plays the tasks that the journal does not recall, until the run's clock reads `until`.
    /// Gives the score of each that ended.
    fn play(
        &mut self,
        tasks: &[Task],
        generation: u64,
        phase: impl Fn(usize) -> &'static str,
        until: Option<f64>,
    ) -> Result<Vec<Option<Option<f64>>>> {
        let entry = |index: usize| Entry { phase: phase(index), generation, index, task: &tasks[index] };
        let mut scores: Vec<_> =
            (0..tasks.len()).map(|index| self.journal.recall(entry(index)).map(|played| played.score())).collect();
        let unplayed: Vec<usize> = (0..tasks.len()).filter(|&index| scores[index].is_none()).collect();
        let (deadline, mut ended) = (self.deadline(until), (tasks.len() - unplayed.len()) as u64);
        let Self { pool, journal, watch, state, budget, idleness, clock, .. } = self;
        pool.play(unplayed.iter().map(|&index| tasks[index].clone()), deadline, |place, played| {
            journal.record(entry(unplayed[place]), &played)?;
            scores[unplayed[place]] = Some(played.score());
            idleness.busy_seconds += played.seconds;
            if let Err(failure) = &played.outcome {
                watch(Event::Failed(failure));
            }
            ended += 1;
            let tally = Tally { seconds: clock.1 + clock.0.elapsed().as_secs_f64(), ..state.tally };
            let (games, share) = budget.standing(&state.stage, &tally, ended, tasks.len() as u64);
            watch(Event::Progress { stage: &state.stage, tally: &tally, games, share });
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(scores)
    }

    /// What the run's clock reads.
    fn seconds(&self) -> f64 {
        self.clock.1 + self.clock.0.elapsed().as_secs_f64()
    }

    /// When the run's clock will read this.
    fn deadline(&self, reading: Option<f64>) -> Option<Instant> {
        reading.map(|seconds| self.clock.0 + Duration::from_secs_f64((seconds - self.clock.1).max(0.0)))
    }

    /// The logs reach the disk first, so a checkpoint is never ahead of them.
    fn save(&mut self) -> Result<()> {
        let started = Instant::now();
        self.log.sync()?;
        self.journal.sync()?;
        save_state(&self.state, self.config, &self.folder.path)?;
        self.next_save = Instant::now() + Duration::from_secs(1).max(50 * started.elapsed());
        Ok(())
    }
}

fn save_state(state: &State, config: &Config, folder: &Path) -> Result<()> {
    checkpoint::save(state, &folder.join(checkpoint::NAME))?;
    write_atomically(&folder.join("best.toml"), export::render(Format::Toml, &config.bot.space, &state.answer)?)
}
