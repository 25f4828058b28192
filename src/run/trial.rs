//! A few games that tell a broken set-up from a sound one, and how long a game takes.

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Result, bail};
use rand::RngExt;

use crate::config::Config;
use crate::eval::{Failure, Pool, Purpose, Task};
use crate::rng;
use crate::space::Genome;

/// The games that are timed.
const TIMED: usize = 3;
/// If this many fail, so does nearly everything. A bot that fails one game in two does so once in 65,000 times.
const DECISIVE: usize = 16;

pub enum Finding {
    Works { seconds_a_game: f64 },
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

    let (timed, spare) = tasks.split_at(TIMED.min(tasks.len()));
    let (mut seconds, mut failure) = (Vec::new(), None);
    for (round, enough) in [(timed, 2), (spare, 1)] {
        pool.play(round.iter().cloned(), deadline, |index, played| {
            match played.outcome {
                Ok(_) => seconds.push(played.seconds),
                Err(this) if failure.is_none() || index == 0 && enough > 1 => failure = Some(this),
                Err(_) => {}
            }
            // One that hangs is not waited for, once others have shown that the bot works.
            Ok(if seconds.len() >= enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if !seconds.is_empty() {
            return Ok(Finding::Works { seconds_a_game: seconds.iter().sum::<f64>() / seconds.len() as f64 });
        }
    }
    match failure {
        Some(failure) => Ok(Finding::Broken(failure)),
        None => bail!("the time ran out before one game had ended"),
    }
}
