//! Hands games to whichever slot is free, and collects them as they end.

use std::ops::ControlFlow;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use tokio::runtime::{self, Runtime};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::cluster::Cluster;
use super::process::Watchdog;
use super::{Batch, Bot, Desk, Engine, Interrupted, Played, Report, Task, program, signals, threads};

/// Where games are played.
#[derive(Clone)]
pub enum Venue {
    Local { jobs: usize },
    Cluster(Arc<Cluster>),
}

impl Venue {
    /// How many cores this process may use.
    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }
}

/// The slots of a venue, with the lines to them.
pub(super) struct Crew {
    pub batches: async_channel::Sender<Batch>,
    pub reports: mpsc::UnboundedReceiver<Report>,
    tasks: JoinSet<()>,
    slots: usize,
}

impl Crew {
    pub async fn start(bot: &Arc<Bot>, venue: &Venue) -> Result<Self> {
        let (batches, queue) = async_channel::unbounded();
        let (reporter, reports) = mpsc::unbounded_channel();
        let desk = Desk { bot: bot.clone(), batches: queue, reports: reporter };
        let mut crew = Self { batches, reports, tasks: JoinSet::new(), slots: 0 };
        match venue {
            Venue::Cluster(cluster) => cluster.start(&mut crew.tasks, &desk, &crew.batches),
            &Venue::Local { jobs } => {
                crew.slots = jobs;
                match &bot.engine {
                    Engine::Simulator(simulator) => threads::start(simulator, jobs, &desk)?,
                    Engine::Program(_) => (0..jobs).for_each(|_| drop(crew.tasks.spawn(program::slot(desk.clone())))),
                }
            }
        }
        Ok(crew)
    }

    /// Ends the games in flight, and waits until their processes are gone.
    pub async fn dismiss(mut self) {
        self.reports.close();
        self.batches.close();
        while self.tasks.join_next().await.is_some() {}
    }
}

/// Plays games on a number of slots. While it exists, Ctrl-C and TERM end [`play`](Self::play) with [`Interrupted`].
pub struct Pool {
    bot: Arc<Bot>,
    venue: Venue,
    crew: Option<Crew>,
    slots: usize,
    interrupt: Pin<Box<dyn Future<Output = ()>>>,
    warn: Box<dyn Fn(&str)>,
    seconds_a_game: Option<f64>,
    runtime: Runtime,
    _watchdog: Option<Watchdog>,
}

impl Pool {
    pub fn open(bot: &Arc<Bot>, venue: Venue, warn: impl Fn(&str) + 'static) -> Result<Self> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let interrupt = Box::pin(runtime.block_on(async { signals::listen() })?);
        let starts_processes = bot.program().is_some() || matches!(venue, Venue::Cluster(_));
        Ok(Self {
            _watchdog: starts_processes.then(Watchdog::start).transpose()?,
            bot: bot.clone(),
            venue,
            crew: None,
            slots: 0,
            interrupt,
            warn: Box::new(warn),
            seconds_a_game: None,
            runtime,
        })
    }

    /// How many games were last played at once.
    pub fn slots(&self) -> usize {
        self.slots.max(1)
    }

    /// Starts the tasks in order and passes each, with its index, to `ended` as it ends, which is in no fixed order.
    /// The deadline, or a break from `ended`, abandons those that are left.
    pub fn play(
        &mut self,
        mut tasks: impl ExactSizeIterator<Item = Task>,
        deadline: Option<Instant>,
        mut ended: impl FnMut(usize, Played) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut crew = match self.crew.take() {
            Some(crew) => crew,
            None => self.runtime.block_on(Crew::start(&self.bot, &self.venue))?,
        };
        let ending = self.runtime.block_on(async {
            let (mut next, mut in_flight) = (0, 0);
            let mut time_up = std::pin::pin!(async {
                match deadline {
                    Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
                    None => std::future::pending().await,
                }
            });
            loop {
                // A reserve of batches keeps slots from waiting for this thread.
                while tasks.len() > 0 && crew.batches.len() < 3 * crew.slots.max(1) {
                    let size = batch_size(&self.bot, &self.venue, self.seconds_a_game, tasks.len(), crew.slots);
                    let batch = Batch { first: next, tasks: tasks.by_ref().take(size).collect() };
                    (next, in_flight) = (next + size, in_flight + size);
                    if crew.batches.try_send(batch).is_err() {
                        // No slot is left, and a report says why.
                        break;
                    }
                }
                if in_flight == 0 {
                    return Ok(ControlFlow::Continue(()));
                }
                let report = tokio::select! {
                    biased;
                    () = &mut self.interrupt => return Err(Interrupted.into()),
                    () = &mut time_up => return Ok(ControlFlow::Break(())),
                    report = crew.reports.recv() => report.context("no node is left to play on")?,
                };
                match report {
                    Report::Played { first, games } => {
                        in_flight -= games.len();
                        for (index, played) in (first..).zip(games) {
                            let usual = self.seconds_a_game.get_or_insert(played.seconds);
                            *usual += (played.seconds - *usual) / 8.0;
                            if ended(index, played)?.is_break() {
                                return Ok(ControlFlow::Break(()));
                            }
                        }
                    }
                    Report::Slots(change) => crew.slots = crew.slots.saturating_add_signed(change),
                    Report::Warning(warning) => (self.warn)(&warning),
                    Report::Fatal(error) => return Err(error),
                }
            }
        });
        self.slots = crew.slots;
        match ending {
            Ok(ControlFlow::Continue(())) => self.crew = Some(crew),
            _ => self.runtime.block_on(crew.dismiss()),
        }
        ending.map(drop)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if let Some(crew) = self.crew.take() {
            self.runtime.block_on(crew.dismiss());
        }
    }
}

/// Quick games travel in batches, which shrink toward the end so that all slots finish together.
fn batch_size(bot: &Bot, venue: &Venue, seconds_a_game: Option<f64>, games_left: usize, slots: usize) -> usize {
    let (seconds_a_batch, batches_a_slot) = match (venue, &bot.engine) {
        (Venue::Local { .. }, Engine::Simulator(_)) => (0.03, 2),
        (Venue::Local { .. }, Engine::Program(_)) => return 1,
        // A round trip through srun can take 44 ms.
        (Venue::Cluster(_), _) => (0.5, 1),
    };
    let by_time = seconds_a_game.map_or(1, |seconds| (seconds_a_batch / seconds) as usize);
    by_time.min(games_left.div_ceil(batches_a_slot * slots.max(1))).clamp(1, 1024)
}
