//! The record of single games: `games.csv`, by which none is played twice, and `failures.log`.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use csv::ByteRecord;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::state::{Stage, State};
use super::table::Table;
use crate::eval::{Failure, Played, Task};
use crate::space::{Space, Value};

pub const FAILURES: &str = "failures.log";
const COLUMNS: [&str; 7] = ["phase", "generation", "id", "seed", "score", "seconds", "failure"];
/// Past this size, further failures are only counted.
const MAX_FAILURES_BYTES: u64 = 16 << 20;

/// Where a game stands in its run.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// `search`, `answer` or `baseline`.
    pub phase: &'a str,
    /// The generation that it belongs to or, in validation, the last one.
    pub generation: u64,
    pub index: usize,
    pub task: &'a Task,
}

impl Entry<'_> {
    /// Equal only for the same game at the same place in the run.
    fn id(&self) -> String {
        let mut bytes = self.phase.as_bytes().to_vec();
        for value in self.task.genome.values() {
            match value {
                Value::Bool(switch) => bytes.push(u8::from(*switch)),
                Value::Int(int) => bytes.extend(int.to_le_bytes()),
                Value::Float(float) => bytes.extend(float.to_le_bytes()),
                Value::Text(text) => bytes.extend(text.bytes().chain([0])),
            }
        }
        let digest = xxh3_64_with_seed(&bytes, self.task.seed.into());
        format!("g{}.{}.{:08x}", self.generation, self.index, digest as u32)
    }
}

pub struct Journal {
    /// Built-in games are too quick to be worth a row.
    games: Option<Table>,
    /// The games that ended after the checkpoint was saved, by id.
    recalled: HashMap<String, Played>,
    failures: PathBuf,
}

impl Journal {
    pub fn open(folder: &Path, state: &State, space: &Space, keeps_games: bool) -> Result<Self> {
        let mut recalled = HashMap::new();
        let retry_failures = matches!(state.stage, Stage::Broken);
        let recall = |row: &ByteRecord| {
            let entry = read_row(row, state.tally.generations);
            recalled.extend(entry.filter(|(_, played)| played.outcome.is_ok() || !retry_failures));
            true
        };
        let games = keeps_games.then(|| Table::open(&folder.join("games.csv"), &COLUMNS, space, recall)).transpose()?;
        Ok(Self { games, recalled, failures: folder.join(FAILURES) })
    }

    /// The game's outcome, if it ended before the run was stopped.
    pub fn recall(&mut self, entry: Entry) -> Option<Played> {
        if self.recalled.is_empty() { None } else { self.recalled.remove(&entry.id()) }
    }

    pub fn record(&mut self, entry: Entry, played: &Played) -> Result<()> {
        if let Err(failure) = &played.outcome {
            self.log_failure(entry, failure).with_context(|| format!("cannot write {}", self.failures.display()))?;
        }
        let Some(games) = &mut self.games else { return Ok(()) };
        let cells = [
            Some(entry.phase.into()),
            Some((entry.generation as i64).into()),
            Some(entry.id().as_str().into()),
            Some(i64::from(entry.task.seed).into()),
            played.score().map(Value::from),
            Some(((played.seconds * 1e6).round() / 1e6).into()),
            played.outcome.as_ref().err().map(|failure| failure.reason.replace(['\n', '\r'], " ").as_str().into()),
        ];
        games.append(&cells, &entry.task.genome)
    }

    fn log_failure(&self, entry: Entry, failure: &Failure) -> std::io::Result<()> {
        let mut log = File::options().append(true).create(true).open(&self.failures)?;
        if log.metadata()?.len() < MAX_FAILURES_BYTES {
            let Entry { phase, generation, task, .. } = entry;
            log.write_all(format!("{phase}, generation {generation}, seed {}: {failure}\n\n", task.seed).as_bytes())?;
        }
        Ok(())
    }

    pub fn sync(&self) -> Result<()> {
        self.games.as_ref().map_or(Ok(()), Table::sync)
    }
}

/// A row's id and outcome, if it is of this generation or a later one.
fn read_row(row: &ByteRecord, from_generation: u64) -> Option<(String, Played)> {
    let cell = |name: &str| str::from_utf8(row.get(COLUMNS.iter().position(|&column| column == name)?)?).ok();
    if cell("generation")?.parse::<u64>().ok()? < from_generation {
        return None;
    }
    let outcome = match cell("failure")? {
        "" => Ok(cell("score")?.parse().ok().filter(|score: &f64| score.is_finite())?),
        reason => Err(Failure { reason: reason.to_owned(), ..Failure::default() }.into()),
    };
    Some((cell("id")?.to_owned(), Played { outcome, seconds: cell("seconds")?.parse().ok()? }))
}
