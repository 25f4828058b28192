//! A process for each game.

use std::fs::File;
use std::pin::pin;
use std::process::Stdio;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;

use super::invocation::{Input, Invocation};
use super::score::{Scanner, Stream};
use super::{Attempt, LONGEST_LINE, Program, exited, timed_out};
use crate::eval::process::Process;

/// How long the output may stay open after the program's group is dead.
const LINGER: Duration = Duration::from_millis(50);

const UNSHARED: &str = "only this game uses the lock";

pub async fn play(program: &Program, invocation: &Invocation) -> Result<Attempt> {
    let mut command = invocation.command(program)?;
    command.stdin(match &invocation.input {
        Input::Nothing => Stdio::null(),
        Input::File(path) => File::open(path).with_context(|| format!("cannot read {}", path.display()))?.into(),
        Input::Text(_) => Stdio::piped(),
    });
    let mut process = Process::start(command, LONGEST_LINE)?;
    let scanner = Mutex::new(Scanner::new(&program.score));
    let read = |stream, line| scanner.lock().expect(UNSHARED).read(stream, line);
    let status = {
        let Process { stdin, stdout, stderr, tree } = &mut process;
        let feed = async {
            if let (Some(mut stdin), Input::Text(text)) = (stdin.take(), &invocation.input) {
                // A program need not read its input.
                stdin.write_all(text.as_bytes()).await.ok();
            }
        };
        let mut streams = pin!(async {
            tokio::join!(
                feed,
                stdout.for_each(|line| read(Stream::Stdout, line)),
                stderr.for_each(|line| read(Stream::Stderr, line)),
            )
        });
        let mut closed = false;
        let status = timeout(program.timeout, async {
            tokio::select! {
                biased;
                _ = &mut streams => closed = true,
                status = tree.exit() => return status,
            }
            tree.exit().await
        });
        let status = status.await;
        if status.is_ok() {
            tree.kill_group()
        } else {
            tree.kill_all()
        }
        if !closed && timeout(LINGER, &mut streams).await.is_err() {
            tree.kill_all();
            timeout(10 * LINGER, streams).await.ok();
        }
        status.ok().transpose()?
    };
    let score = match status {
        None => Err(timed_out(program)),
        Some(status) if !status.success() => Err(exited(status).await),
        Some(_) => scanner.lock().expect(UNSHARED).score(invocation.seating),
    };
    Ok(score.map_err(|reason| (reason, process.output())))
}
