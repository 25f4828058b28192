//! Slots that play a simulator's games on rayon's threads.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};
use std::time::Instant;

use anyhow::Result;

use super::{Bot, Desk, Failure, Opponent, Played, Report, Task, usable};
use crate::sim::{Game, Rival, Simulator};

thread_local! {
    /// On a slot's thread, where a panic's message goes in place of the terminal.
    static PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub(super) fn start(simulator: &Arc<dyn Simulator>, jobs: usize, desk: &Desk) -> Result<()> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            PANIC.with_borrow_mut(|message| match message {
                Some(message) => *message = info.to_string(),
                None => usual(info),
            });
        }));
    });
    let (simulator, desk) = (simulator.clone(), desk.clone());
    // As much stack as a main thread has, for bots that search recursively.
    rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(8 << 20).build()?.spawn_broadcast(move |_| {
        PANIC.set(Some(String::new()));
        while let Ok(batch) = desk.batches.recv_blocking()
            && !desk.reports.is_closed()
        {
            desk.report(Report::Played { first: batch.first, games: play(&*simulator, &desk.bot, &batch.tasks) });
        }
    });
    Ok(())
}

fn rivals<'a>(bot: &'a Bot, task: &'a Task) -> Vec<Rival<'a>> {
    let rival = |opponent: &'a Opponent| match opponent {
        Opponent::BuiltIn(name) => Some(Rival::BuiltIn(name)),
        _ => opponent.genome(task).map(Rival::Genome),
    };
    bot.matchup.iter().flat_map(|matchup| matchup.rivals(task)).filter_map(rival).collect()
}

/// Hands over the game that a simulator is given for this task and seat.
pub fn with_game<T>(bot: &Bot, task: &Task, seat: usize, play: impl FnOnce(&Game) -> T) -> T {
    play(&Game { genome: &task.genome, seed: task.seed, seat, rivals: &rivals(bot, task) })
}

fn play(simulator: &dyn Simulator, bot: &Bot, tasks: &[Task]) -> Vec<Played> {
    let started = Instant::now();
    let seats = bot.seats();
    let rivals: Vec<Vec<Rival>> = tasks.iter().map(|task| rivals(bot, task)).collect();
    let games: Vec<Game> = (tasks.iter().zip(&rivals))
        .flat_map(|(task, rivals)| (0..seats).map(|seat| Game { genome: &task.genome, seed: task.seed, seat, rivals }))
        .collect();
    let scores = panic::catch_unwind(AssertUnwindSafe(|| {
        let scores = simulator.play_many(&games);
        assert_eq!(scores.len(), games.len(), "play_many must give a score for each game");
        scores
    }));
    let seconds = started.elapsed().as_secs_f64() / tasks.len() as f64;
    let played = |task: &Task, outcome: Result<f64, String>| {
        let failure = |reason| {
            let genome = serde_json::to_string(&task.genome).unwrap_or_default();
            Box::new(Failure { reason, output: format!("seed {}, genome {genome}", task.seed), rerun: String::new() })
        };
        Played { outcome: outcome.map_err(failure), seconds }
    };
    match (scores, tasks) {
        (Ok(scores), _) => (tasks.iter().zip(scores.chunks(seats)))
            .map(|(task, scores)| played(task, usable(scores.iter().sum::<f64>() / seats as f64)))
            .collect(),
        (Err(_), [task]) => {
            let message = PANIC.with_borrow(Clone::clone).unwrap_or_default().replace('\n', " ");
            vec![played(task, Err(format!("the simulator {message}")))]
        }
        // Only the game that panicked has failed.
        (Err(_), _) => tasks.chunks(1).flat_map(|task| play(simulator, bot, task)).collect(),
    }
}
