//! A few games that tell a broken set-up from a sound one, and how long a game takes.

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use rand::RngExt;

use crate::config::Config;
use crate::eval::program::Mode;
use crate::eval::{Failure, Pool, Purpose, Task};
use crate::rng;
use crate::space::Genome;
use crate::stats::Moments;

/// The games that are always played.
const FEW: usize = 3;
/// If this many fail, so does nearly everything. A bot that fails one game in two does so once in 65,000 times.
const DECISIVE: usize = 16;

/// A game that is over within this time is cheap enough to time again, once its worker is warm.
const QUICK_SECONDS: f64 = 5.0;

pub enum Finding {
    /// A game that finished, and the mean time of those that did.
    Works(Task, f64),
    Broken(Box<Failure>),
}

/// Plays `first`, if given, and genomes from all over the space, each on a seed of its own.
pub fn play(
    config: &Config,
    pool: &mut Pool,
    seed: u64,
    first: Option<&Genome>,
    deadline: Option<Instant>,
) -> Result<Finding> {
    let (space, deck) = (&config.bot.space, config.deck(seed, Purpose::Trial));
    let mut rng = rng::stream(seed, "trial genomes", &[]);
    let draw = |_| -> Vec<f64> {
        let ranges = space.genes().iter().map(|gene| gene.init.unwrap_or([0.0, 1.0]));
        ranges.map(|[low, high]| low + (high - low) * rng.random::<f64>()).collect()
    };
    let drawn =
        (0..100_000).map(draw).filter(|positions| space.allows(positions)).map(|positions| space.decode(&positions));
    let mut drawn = drawn.fuse();
    // Every other game is the first genome's, as a bot may work only near it.
    let genomes = (0..DECISIVE).filter_map(|index| match first {
        Some(first) if index % 2 == 0 => Some(first.clone()),
        _ => drawn.next(),
    });
    let tasks: Vec<Task> = genomes.zip(0..).map(|(genome, index)| Task::new(&genome, deck.seed(index))).collect();
    if tasks.is_empty() {
        bail!("`search.forbid` rules out every genome that was tried");
    }

    let (few, spare) = tasks.split_at(FEW.min(tasks.len()));
    let (mut seconds, mut finished, mut failure) = (Moments::default(), None, None);
    for (round, is_spare) in [(few, false), (spare, true)] {
        pool.play(round.iter().cloned(), deadline, |index, played| {
            match played.outcome {
                Ok(_) => {
                    seconds.add(played.seconds);
                    finished = Some(round[index].clone());
                }
                Err(this) if failure.is_none() || index == 0 && !is_spare => failure = Some(this),
                Err(_) => {}
            }
            Ok(if is_spare && finished.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if let Some(task) = finished {
            return Ok(Finding::Works(task, seconds.mean));
        }
    }
    failure.map(Finding::Broken).context("the time ran out before one game had ended")
}

/// The time that a game takes, or the error that shows a broken set-up.
pub fn seconds_a_game(config: &Config, pool: &mut Pool, seed: u64, deadline: Option<Instant>) -> Result<f64> {
    let (task, cold) = match play(config, pool, seed, config.baseline.as_ref(), deadline)? {
        Finding::Works(task, seconds) => (task, seconds),
        Finding::Broken(failure) => bail!("every trial game failed: {failure}"),
    };
    let is_worker = config.bot.program().is_some_and(|program| matches!(program.mode, Mode::Worker { .. }));
    let time_left = deadline.map_or(f64::INFINITY, |deadline| (deadline - Instant::now()).as_secs_f64());
    if !is_worker || cold > QUICK_SECONDS.min(time_left / 50.0) {
        return Ok(cold);
    }
    // A worker's first game includes its start. Of two games for each slot, the quicker half are warm ones.
    let (deck, mut seconds) = (config.deck(seed, Purpose::Trial), Vec::new());
    let tasks = (DECISIVE..DECISIVE + 2 * pool.slots()).map(|index| Task::new(&task.genome, deck.seed(index as u64)));
    pool.play(tasks, deadline, |_, played| {
        seconds.extend(played.score().map(|_| played.seconds));
        Ok(ControlFlow::Continue(()))
    })?;
    seconds.sort_by(f64::total_cmp);
    Ok(seconds.get(seconds.len().saturating_sub(1) / 2).copied().unwrap_or(cold))
}
