//! Child processes that leave nothing behind.
//!
//! A child leads a process group, which dies with it. It also carries a mark in its environment, by which
//! descendants that left the group are found on Linux.

mod lines;
mod watchdog;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
pub(super) use lines::{Lines, printable};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
pub use watchdog::Watchdog;
use watchdog::{MARK, kill_marked};

/// A running program. Dropping it kills its process group.
pub(super) struct Process {
    pub stdin: Option<ChildStdin>,
    pub stdout: Lines<ChildStdout>,
    pub stderr: Lines<ChildStderr>,
    pub tree: Tree,
}

pub(super) struct Tree {
    child: Box<dyn ChildWrapper>,
    number: u64,
    killed: bool,
}

impl Process {
    /// The command with these words, to be run in `folder`.
    pub fn command(words: &[String], folder: &Path) -> Result<Command> {
        let (name, arguments) = words.split_first().context("the command is empty")?;
        // Systems differ on which folder a relative program is sought in.
        let has_folder = name.contains(std::path::is_separator);
        let mut command =
            Command::new(if has_folder { folder.join(name).components().collect() } else { PathBuf::from(name) });
        command.args(arguments).current_dir(folder);
        Ok(command)
    }

    /// Starts a command whose standard input is set. Longer lines than `longest_line` lose their beginning.
    pub fn start(mut command: Command, longest_line: usize) -> Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        command.env(&*MARK, number.to_string()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let mut child = (command.spawn())
            .with_context(|| format!("cannot start `{}`", command.command().as_std().get_program().display()))?;
        Ok(Self {
            stdin: child.stdin().take(),
            stdout: Lines::new(child.stdout().take().expect("it is piped"), longest_line),
            stderr: Lines::new(child.stderr().take().expect("it is piped"), longest_line),
            tree: Tree { child, number, killed: false },
        })
    }

    /// The next line of standard output, while standard error is kept from filling up.
    pub async fn next_line(&mut self) -> Option<String> {
        tokio::select! {
            biased;
            line = self.stdout.next() => line,
            () = async { self.stderr.for_each(drop).await; std::future::pending().await } => None,
        }
    }

    /// The end of what the program printed.
    pub fn output(&self) -> String {
        let tails = [self.stdout.tail(), self.stderr.tail()];
        tails.iter().map(|tail| tail.trim()).filter(|tail| !tail.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// Closes standard input and gives the program this long to end by itself. `None` if it did not.
    pub async fn wind_down(&mut self, patience: Duration) -> Option<ExitStatus> {
        self.stdin = None;
        let exit = async {
            let status = self.tree.exit().await;
            self.tree.kill_group();
            status
        };
        let ending = async { tokio::join!(exit, self.stdout.for_each(drop), self.stderr.for_each(drop)).0 };
        tokio::time::timeout(patience, ending).await.ok()?.ok()
    }
}

impl Tree {
    /// Waits for the program itself, not for what it left running.
    pub async fn exit(&mut self) -> io::Result<ExitStatus> {
        self.child.inner_mut().wait().await
    }

    /// Asks the program to end.
    pub fn terminate(&self) {
        #[cfg(unix)]
        self.child.signal(nix::libc::SIGTERM).ok();
    }

    pub fn kill_group(&mut self) {
        // Once the group is empty its number may pass to another, so it is signalled only once.
        if !std::mem::replace(&mut self.killed, true) {
            self.child.start_kill().ok();
        }
    }

    /// Also kills the descendants that left the group, which takes a look at every process.
    pub fn kill_all(&mut self) {
        kill_marked(&format!("{}={}\0", *MARK, self.number));
        self.kill_group();
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill_group();
    }
}
