//! What a coordinator and a node say to each other, as lines of JSON.

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncWrite, AsyncWriteExt};

use crate::eval::{Batch, Played, Task};
use crate::rng::Seed;
use crate::space::{Genome, Space, Value};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Room for a batch of the largest genomes, or for the largest config.
pub const LONGEST_LINE: usize = 256 << 20;

/// The coordinator's first line.
#[derive(Serialize, Deserialize)]
pub struct Briefing {
    /// The config, which only the layer above understands.
    pub source: serde_json::Value,
    /// The node's slots; by default, its cores.
    pub jobs: Option<usize>,
}

/// Each of the coordinator's other lines: a batch, with genomes as bare values.
#[derive(Serialize, Deserialize)]
pub struct Order {
    first: usize,
    games: Vec<(Seed, Vec<Value>, Option<Vec<Value>>)>,
}

impl Order {
    pub fn of(batch: &Batch) -> Self {
        let bare = |genome: &Genome| genome.values().to_vec();
        let game = |task: &Task| (task.seed, bare(&task.genome), task.champion.as_ref().map(bare));
        Self { first: batch.first, games: batch.tasks.iter().map(game).collect() }
    }

    pub fn into_batch(self, space: &Space) -> Batch {
        let task = |(seed, genome, champion): (Seed, Vec<Value>, Option<Vec<Value>>)| Task {
            genome: space.genome(genome),
            seed,
            champion: champion.map(|values| space.genome(values)),
        };
        Batch { first: self.first, tasks: self.games.into_iter().map(task).collect() }
    }
}

/// A node's lines. `Hello` comes first, and keeps its form in every version.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Hello { version: String },
    Ready { slots: usize, rules: crate::eval::Rules },
    Played { first: usize, games: Vec<Played> },
    Heartbeat,
    Error(String),
}

pub fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("messages have only text for keys");
    line.push(b'\n');
    line
}

pub async fn send(stream: &mut (impl AsyncWrite + Unpin), message: &impl Serialize) -> std::io::Result<()> {
    stream.write_all(&line(message)).await?;
    stream.flush().await
}
