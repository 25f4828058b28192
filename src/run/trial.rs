//! A few games that tell a broken set-up from a sound one, and how long a game takes.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rand::RngExt;

use crate::config::Config;
use crate::eval::program::Mode;
use crate::eval::{Failure, Pool, Purpose, Task};
use crate::rng;
use crate::space::Genome;

/// If this many fail, so does nearly everything. A bot that fails one game in two does so once in 65,000 times.
const DECISIVE: usize = 16;

/// A game that is over within this time is cheap enough to time again.
const QUICK_SECONDS: f64 = 5.0;

pub enum Finding {
    /// A genome that finished a game, and the time that it took.
    Works(Genome, f64),
    Broken(Box<Failure>),
    OutOfTime,
}

/// Plays `first`, if given, and genomes from all over the space, each on a seed of its own, until one finishes.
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

    let mut finding = Finding::OutOfTime;
    // The first game goes alone, as a sound bot needs no other.
    for round in [&tasks[..1], &tasks[1..]] {
        let mut works = false;
        pool.play(round.iter().cloned(), deadline, |index, played| {
            works = played.outcome.is_ok();
            match played.outcome {
                Ok(_) => finding = Finding::Works(round[index].genome.clone(), played.seconds),
                Err(failure) if matches!(finding, Finding::OutOfTime) => finding = Finding::Broken(failure),
                Err(_) => {}
            }
            Ok(if works && round.len() > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if works {
            break;
        }
    }
    Ok(finding)
}

/// The time that a game takes, or the error that shows a broken set-up.
pub fn seconds_a_game(config: &Config, pool: &mut Pool, seed: u64, deadline: Option<Instant>) -> Result<f64> {
    let (genome, first) = match play(config, pool, seed, config.baseline.as_ref(), deadline)? {
        Finding::Works(genome, seconds) => (genome, seconds),
        Finding::Broken(failure) => bail!("every trial game failed: {failure}"),
        Finding::OutOfTime => bail!("the time ran out before one game had ended"),
    };
    let time_left = deadline.map_or(f64::INFINITY, |deadline| (deadline - Instant::now()).as_secs_f64());
    if first > QUICK_SECONDS.min(time_left / 50.0) {
        return Ok(first);
    }
    // A worker's first game includes its start. Of two games for each slot, the quicker half are warm ones.
    let is_worker = config.bot.program().is_some_and(|program| matches!(program.mode, Mode::Worker { .. }));
    let games = if is_worker { 2 * pool.slots() + 1 } else { 3 };
    let (deck, mut seconds) = (config.deck(seed, Purpose::Trial), Vec::new());
    let tasks = (DECISIVE..DECISIVE + games).map(|index| Task::new(&genome, deck.seed(index as u64)));
    let patience = Duration::from_secs_f64((1.0 + 10.0 * first).min(time_left / 10.0));
    pool.play(tasks, Some(Instant::now() + patience), |_, played| {
        seconds.extend(played.score().map(|_| played.seconds));
        Ok(ControlFlow::Continue(()))
    })?;
    seconds.sort_by(f64::total_cmp);
    Ok(seconds.get(seconds.len() / 2).copied().unwrap_or(first))
}
