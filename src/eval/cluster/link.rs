//! The near end of a launcher: feeds one node, and takes its games back if it dies, hangs or answers nonsense.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, anyhow};
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::wire::{self, Briefing, LONGEST_LINE, Order, Reply, VERSION};
use super::{Cluster, Launcher};
use crate::eval::process::{Process, printable};
use crate::eval::{Batch, Desk, Played, Report, Task, usable};

/// A node sends a heartbeat each second; one that is silent for this long is given up.
const SILENCE: Duration = Duration::from_secs(10);
/// The same while it starts, which on a busy cluster is slow.
const START_SILENCE: Duration = Duration::from_secs(120);
/// A node is left alone after this many launches in a row that played nothing.
const LAUNCHES: u32 = 3;

enum Trouble {
    /// The node is gone; others can do its work.
    Lost(String),
    /// The run must stop.
    Fatal(Error),
}

/// Keeps one node at work until the pool dismisses it.
pub async fn keep(cluster: Arc<Cluster>, index: usize, desk: Desk, queue: async_channel::Sender<Batch>) {
    let launcher = &cluster.launchers[index];
    let mut launches = 0;
    while launches < LAUNCHES && desk.until_dismissed(sleep(Duration::from_secs(launches.into()))).await.is_some() {
        let process = match launch(&cluster, launcher) {
            Ok(process) => process,
            Err(error) => return desk.report(Report::Fatal(error)),
        };
        let mut link = Link { process, desk: &desk, slots: 0, lent: BTreeMap::new(), has_played: false };
        let briefing = Briefing { source: cluster.source.clone(), jobs: launcher.jobs };
        let trouble = desk.until_dismissed(link.work(&briefing)).await;
        let Link { mut process, slots, lent, has_played, .. } = link;
        let has_ended = process.wind_down(Duration::from_millis(300)).await.is_some();
        let (name, is_lost) = (&launcher.name, matches!(trouble, Some(Trouble::Lost(_))));
        match trouble {
            None => {}
            Some(Trouble::Fatal(error)) => desk.report(Report::Fatal(error.context(format!("node `{name}`")))),
            Some(Trouble::Lost(reason)) => {
                let last_words = process.stderr.tail().trim().lines().last().map(|line| format!(" ({line})"));
                let last_words = last_words.unwrap_or_default();
                desk.report(Report::Warning(format!("node `{name}` {reason}{last_words}; its games go elsewhere")));
                desk.report(Report::Slots(-(slots as isize)));
                for (first, (task, _)) in lent {
                    queue.try_send(Batch { first, tasks: vec![task] }).ok();
                }
            }
        }
        if !has_ended {
            // srun passes this on, and ends its step; after a KILL it could not.
            process.tree.terminate();
            process.wind_down(Duration::from_secs(2)).await;
        }
        process.tree.kill_all();
        if !is_lost {
            return;
        }
        launches = if has_played { 1 } else { launches + 1 };
    }
}

fn launch(cluster: &Cluster, launcher: &Launcher) -> anyhow::Result<Process> {
    let mut command = Process::command(&launcher.command_words()?, &cluster.folder)?;
    command.stdin(Stdio::piped());
    Process::start(command, LONGEST_LINE)
}

struct Link<'a> {
    process: Process,
    desk: &'a Desk,
    slots: usize,
    /// The games that the node holds, by index, each with whether it ends its batch.
    lent: BTreeMap<usize, (Task, bool)>,
    has_played: bool,
}

impl Link<'_> {
    async fn work(&mut self, briefing: &Briefing) -> Trouble {
        let Err(trouble) = async {
            self.greet(briefing).await?;
            self.feed().await
        }
        .await;
        trouble
    }

    async fn greet(&mut self, briefing: &Briefing) -> Result<(), Trouble> {
        // A login may print a banner first.
        let version = loop {
            if let Ok(Reply::Hello { version }) = serde_json::from_str(&self.line_while_starting().await?) {
                break version;
            }
        };
        if version != VERSION {
            return Err(Trouble::Fatal(anyhow!("it runs tune {}, not {VERSION}", printable(&version))));
        }
        let stdin = self.process.stdin.as_mut().expect("it is piped");
        timeout(START_SILENCE, wire::send(stdin, briefing)).await.ok();
        let line = self.line_while_starting().await?;
        let Reply::Ready { slots: slots @ 1..=100_000, rules } = parse(&line)? else { return Err(nonsense(&line)) };
        if let Some(difference) = rules.difference(&self.desk.bot.rules) {
            return Err(Trouble::Fatal(anyhow!("there, {difference}")));
        }
        self.slots = slots;
        self.desk.report(Report::Slots(slots as isize));
        Ok(())
    }

    async fn line_while_starting(&mut self) -> Result<String, Trouble> {
        let line = timeout(START_SILENCE, self.process.next_line()).await.map_err(|_| silent(START_SILENCE))?;
        line.ok_or_else(|| Trouble::Lost("did not start".to_owned()))
    }

    async fn feed(&mut self) -> Result<std::convert::Infallible, Trouble> {
        let mut stdin = self.process.stdin.take().expect("it is piped");
        let (mut unsent, mut busy_slots, mut heard) = (Vec::new(), 0, Instant::now());
        loop {
            tokio::select! {
                biased;
                line = self.process.next_line() => {
                    let line = line.ok_or_else(|| Trouble::Lost("has died".to_owned()))?;
                    heard = Instant::now();
                    match parse(&line)? {
                        Reply::Heartbeat => {}
                        Reply::Played { first, games } => busy_slots -= self.accept(first, games).ok_or_else(|| nonsense(&line))?,
                        _ => return Err(nonsense(&line)),
                    }
                }
                () = sleep_until(heard + SILENCE) => return Err(silent(SILENCE)),
                Ok(batch) = self.desk.batches.recv(), if busy_slots < self.slots => {
                    unsent.extend(wire::line(&Order::of(&batch)));
                    let last = batch.first + batch.tasks.len() - 1;
                    self.lent.extend((batch.first..).zip(batch.tasks).map(|(index, task)| (index, (task, index == last))));
                    busy_slots += 1;
                }
                sent = stdin.write(&unsent), if !unsent.is_empty() => {
                    unsent.drain(..sent.map_err(|_| Trouble::Lost("has died".to_owned()))?);
                }
            }
        }
    }

    /// Passes games on if the node held them. Returns how many batches they complete.
    fn accept(&mut self, first: usize, games: Vec<Played>) -> Option<usize> {
        let indices = first..first.checked_add(games.len())?;
        let is_sane =
            |played: &Played| played.score().is_none_or(|score| usable(score).is_ok()) && played.seconds >= 0.0;
        if !indices.clone().all(|index| self.lent.contains_key(&index)) || !games.iter().all(is_sane) {
            return None;
        }
        self.has_played = true;
        self.desk.report(Report::Played { first, games });
        Some(indices.filter_map(|index| self.lent.remove(&index)).filter(|(_, ends_batch)| *ends_batch).count())
    }
}

fn parse(line: &str) -> Result<Reply, Trouble> {
    match serde_json::from_str(line) {
        Ok(Reply::Error(message)) => Err(Trouble::Fatal(anyhow!(printable(&message)))),
        reply => reply.map_err(|_| nonsense(line)),
    }
}

fn nonsense(line: &str) -> Trouble {
    Trouble::Lost(format!("answered nonsense: `{}`", printable(&line.chars().take(80).collect::<String>())))
}

fn silent(patience: Duration) -> Trouble {
    Trouble::Lost(format!("was silent for {} s", patience.as_secs()))
}
