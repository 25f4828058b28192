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
                    // After a stray line the next might be this game's score, so it must not serve another game.
                    let one_line = matches!(program.score, ScoreFormat::LastLine | ScoreFormat::WinLossDraw);
                    let said_more = one_line && process.stdout.buffered().is_some();
                    match scanner.score(invocation.seating) {
                        Ok(_) if said_more => "it answered with more than one line".to_owned(),
                        Err(reason) if said_more || one_line && !scanner.found_a_number() => reason,
                        score => {
                            let process = self.0.insert(process);
                            return Ok(score.map_err(|reason| (reason, process.output())));
                        }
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
    let mut sending = std::pin::pin!(stdin.write_all(request.as_bytes()));
    let (mut unsent, mut stderr_open, mut running) = (true, true, true);
    while !scanner.has_score() {
        tokio::select! {
            biased;
            sent = &mut sending, if unsent => match sent {
                Ok(()) => unsent = false,
                Err(_) => return Exchange::Unheard,
            },
            line = stderr.next(), if stderr_open => match line {
                Some(line) => scanner.read(Stream::Stderr, line),
                None => stderr_open = false,
            },
            line = stdout.next(), if !unsent => match line {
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
