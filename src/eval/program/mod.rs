//! The user's own program as a bot.

mod command;
mod invocation;
mod score;
mod template;
mod worker;

use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::Result;
use invocation::Invocation;
pub use score::{ScoreFormat, Stream};
pub use template::{MAX_SEATS, PLACEHOLDERS, Part, Template};
use worker::Worker;

use super::{Bot, Desk, Failure, Played, Report, Task};

/// Lines of a bot's output are read in full up to this length.
const LONGEST_LINE: usize = 1 << 20;

pub struct Program {
    pub mode: Mode,
    /// Where it runs.
    pub folder: PathBuf,
    pub timeout: Duration,
    pub score: ScoreFormat,
    /// The files that serve as games, as the program is given them.
    pub inputs: Vec<String>,
    /// The name and contents of the file that is filled in for each genome.
    pub file: Option<(String, Template)>,
    /// In a match, the genome's command line.
    pub player: Vec<Template>,
}

pub enum Mode {
    /// A process for each game.
    Command { words: Vec<Template>, stdin: Option<Template> },
    /// A process for each slot; a line in, a line out.
    Worker { words: Vec<Template>, request: Option<Template> },
}

/// A score, or the reason for a failure with the end of the output.
type Attempt = Result<f64, (String, String)>;

/// Plays games one after another until the pool dismisses it.
pub(super) async fn slot(desk: Desk) {
    let program = desk.bot.program().expect("only programs are given such slots");
    let mut worker = Worker::default();
    let work = async {
        while let Ok(batch) = desk.batches.recv().await {
            for (first, task) in (batch.first..).zip(&batch.tasks) {
                desk.report(Report::Played { first, games: vec![play(&desk.bot, program, task, &mut worker).await?] });
            }
        }
        Ok(())
    };
    if let Some(Err(error)) = desk.until_dismissed(work).await {
        desk.report(Report::Fatal(error));
    }
    worker.retire().await;
}

async fn play(bot: &Bot, program: &Program, task: &Task, worker: &mut Worker) -> Result<Played> {
    let started = Instant::now();
    let seats = bot.seats();
    let mut total = 0.0;
    for seat in 0..seats {
        let invocation = Invocation::new(bot, program, task, seat)?;
        let attempt = match program.mode {
            Mode::Command { .. } => command::play(program, &invocation).await?,
            Mode::Worker { .. } => worker.play(program, &invocation).await?,
        };
        match attempt {
            Ok(score) => total += score,
            Err((reason, output)) => {
                let failure = Failure { reason, output, rerun: invocation.rerun_line(program) };
                return Ok(Played { outcome: Err(failure.into()), seconds: started.elapsed().as_secs_f64() });
            }
        }
    }
    Ok(Played { outcome: Ok(total / seats as f64), seconds: started.elapsed().as_secs_f64() })
}

fn timed_out(program: &Program) -> String {
    format!("it timed out after {}", humantime::format_duration(program.timeout))
}

/// The reason for a failure that is the program's exit.
async fn exited(status: ExitStatus) -> String {
    #[cfg(unix)]
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    #[cfg(not(unix))]
    let signal = None;
    // A shutdown or a job's time limit sends INT or TERM to all at once. Our own must win, or the game would count.
    if matches!(signal.or(status.code().map(|code| code - 128)), Some(2 | 15)) {
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    format!("it ended with {status}")
}
