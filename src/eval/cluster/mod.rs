//! Games on other machines. A launcher starts a `tune` there, and batches travel over its standard streams.

mod link;
mod node;
mod slurm;
mod wire;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
pub use node::serve;
pub use slurm::launchers as slurm_launchers;
use tokio::task::JoinSet;

use super::{Batch, Desk};

/// A way to start one remote `tune`.
pub struct Launcher {
    /// What messages call the node.
    pub name: String,
    /// A command such as `ssh host`. Unless it ends with a `tune` program, this one's path is added.
    pub words: Vec<String>,
    /// The node's slots; by default, its cores.
    pub jobs: Option<usize>,
}

impl Launcher {
    fn command_words(&self) -> Result<Vec<String>> {
        let own = std::env::current_exe()?;
        let last = self.words.last().and_then(|word| Path::new(word).file_name());
        let mut words = self.words.clone();
        if last != own.file_name() && last != Some("tune".as_ref()) {
            words.push(own.display().to_string());
        }
        words.push("node".to_owned());
        Ok(words)
    }
}

pub struct Cluster {
    pub launchers: Vec<Launcher>,
    /// Where launchers run.
    pub folder: PathBuf,
    /// The config, as the nodes are to be given it.
    pub source: serde_json::Value,
}

impl Cluster {
    /// Nodes join as they become ready, and put the games that they could not play back on `queue`.
    pub(super) fn start(self: &Arc<Self>, tasks: &mut JoinSet<()>, desk: &Desk, queue: &async_channel::Sender<Batch>) {
        for index in 0..self.launchers.len() {
            tasks.spawn(link::keep(self.clone(), index, desk.clone(), queue.clone()));
        }
    }
}
