//! A process that plays game after game: a line in, a line out.

use std::process::Stdio;
use std::time::Duration;

use anyhow::Result;
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;

use super::invocation::{Input, Invocation};
use super::score::{Scanner, Stream};
use super::{Attempt, LONGEST_LINE, Program, ScoreFormat, exited, timed_out};
use crate::eval::process::Process;

/// How long a worker gets to end once its input is closed.
const PATIENCE: Duration = Duration::from_millis(300);

/// A slot's worker, which is started when it is needed.
#[derive(Default)]
pub struct Worker(Option<Process>);

enum Exchange {
    Answered,
    /// It was gone before it had the request.
    Unheard,
    Ended,
}

impl Worker {
    pub async fn play(&mut self, program: &Program, invocation: &Invocation) -> Result<Attempt> {
        let Input::Text(request) = &invocation.input else { unreachable!("a worker's input is its request") };
        loop {
            let is_new = self.0.is_none();
            let mut process = match self.0.take() {
                Some(process) => process,
                None => {
                    let mut command = invocation.command(program)?;
                    command.stdin(Stdio::piped());
                    Process::start(command, LONGEST_LINE)?
                }
            };
            let mut scanner = Scanner::new(&program.score);
            let reason = match timeout(program.timeout, exchange(&mut process, request, &mut scanner)).await {
                Err(_) => timed_out(program) + "; a worker must flush each answer",
                Ok(Exchange::Answered) => {
                    let one_line = matches!(program.score, ScoreFormat::LastLine | ScoreFormat::WinLossDraw);
                    let in_step = !one_line || process.stdout.buffered().is_none();
                    match scanner.score(invocation.seating) {
                        Ok(score) if in_step => {
                            self.0 = Some(process);
                            return Ok(Ok(score));
                        }
                        Ok(_) => "it answered with more than one line".to_owned(),
                        // Its next line might be this game's score, so it is not trusted with another.
                        Err(reason) if !reason.ends_with("not finite") || !in_step => reason,
                        Err(reason) => return Ok(Err((reason, self.0.insert(process).output()))),
                    }
                }
                Ok(exchange) => match process.wind_down(PATIENCE).await {
                    // One that left between games is not this game's fault.
                    Some(status) if !is_new && (status.success() || matches!(exchange, Exchange::Unheard)) => continue,
                    Some(status) => exited(status).await + " before it answered",
                    None => "it closed its output before it answered".to_owned(),
                },
            };
            process.tree.kill_all();
            process.wind_down(PATIENCE).await;
            return Ok(Err((reason, process.output())));
        }
    }

    /// Lets an idle worker end by itself.
    pub async fn retire(self) {
        if let Some(mut process) = self.0 {
            process.wind_down(PATIENCE).await;
        }
    }
}

async fn exchange(process: &mut Process, request: &str, scanner: &mut Scanner<'_>) -> Exchange {
    let Process { stdin: Some(stdin), stdout, stderr, tree } = process else { return Exchange::Unheard };
    stdout.forget();
    stderr.forget();
    if stdin.write_all(request.as_bytes()).await.is_err() {
        return Exchange::Unheard;
    }
    let (mut stderr_open, mut running) = (true, true);
    while !scanner.has_score() {
        tokio::select! {
            biased;
            line = stderr.next(), if stderr_open => match line {
                Some(line) => scanner.read(Stream::Stderr, line),
                None => stderr_open = false,
            },
            line = stdout.next() => match line {
                Some(line) => scanner.read(Stream::Stdout, line),
                None => return Exchange::Ended,
            },
            // Its children may hold the output open.
            _ = tree.exit(), if running => {
                running = false;
                tree.kill_all();
            }
        }
    }
    Exchange::Answered
}
