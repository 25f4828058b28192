//! The command line: a file for each command, and the only place that prints.

mod check;
mod console;
mod eval;
mod export;
mod init;
mod play;
mod replay;
mod report;
mod run;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{CommandFactory, Parser};
use console::Console;
use rand::TryRng;

use crate::config::{self, Config, Registry, Source};
use crate::eval::cluster::{self, Cluster, Launcher};
use crate::eval::process::Watchdog;
use crate::eval::{Interrupted, Pool, Venue};
use crate::text::shell_line;

const EXIT_ERROR: u8 = 2;
const EXIT_INTERRUPTED: u8 = 130;
const MAX_JOBS: u64 = 4096;

/// A genetic-algorithm tuner for game bots.
#[derive(Parser)]
#[command(name = "tune", version, arg_required_else_help = true, max_term_width = 100)]
#[command(override_usage = "tune --config FILE [OPTIONS]\n       tune COMMAND [OPTIONS]")]
#[command(after_help = "To begin:  tune init apf && tune --config apf.toml\nYour bot:  tune init mybot -- ./mybot")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: Option<run::StartArgs>,
    #[command(flatten)]
    budget: run::BudgetArgs,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write a config: a built-in one, or one for your own bot
    Init(init::Args),
    /// Go on with a run that was stopped, or extend one
    Resume(run::ResumeArgs),
    /// Measure one genome's score
    Eval(eval::Args),
    /// Test whether the bot has become worse, as in CI
    Check(check::Args),
    /// Print a run's genome, or write it into the bot's source
    Export(export::Args),
    /// Write a run's report.html
    Report(report::Args),
    /// Write one game as a page or a GIF
    Replay(replay::Args),
    /// Play as a built-in bot, in its contest's protocol
    Play(GenomeArgs),
    /// Print the JSON schema of a config, for editors
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Play games for a coordinator
    #[command(hide = true)]
    Node,
    /// Kill what a tune that died has left running
    #[command(hide = true)]
    Watchdog { mark: String },
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
struct CommonArgs {
    /// Games to play at once, on each machine [default: its cores]
    #[arg(long, short, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_JOBS))]
    jobs: Option<u64>,
    /// Play on the nodes of the Slurm allocation
    #[arg(long, global = true)]
    slurm: bool,
    /// Override a config key, such as search.population=200
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Show no progress
    #[arg(long, short, global = true)]
    quiet: bool,
}

/// A config, and the genome to play in it.
#[derive(clap::Args)]
struct GenomeArgs {
    /// The bot's config
    #[arg(long, short, value_name = "FILE")]
    config: PathBuf,
    /// A genome file or a run's folder [default: the baseline]
    #[arg(long, value_name = "FILE")]
    genome: Option<PathBuf>,
}

/// What every command works with.
struct Context<'a> {
    registry: &'a Registry,
    common: CommonArgs,
    console: Console,
}

impl Context<'_> {
    fn config(&self, path: &Path) -> Result<Config> {
        Config::load(Source::read(path, &self.common.set)?, self.registry)
    }

    /// The master seed: the one given, else the config's, else a fresh one.
    fn seed(&self, given: Option<u64>, config: &Config) -> Result<u64> {
        match given.or(config.seed) {
            Some(seed) => Ok(seed),
            None => Ok(rand::rngs::SysRng
                .try_next_u32()
                .map_err(|error| anyhow::anyhow!("cannot draw a seed: {error}"))?
                .into()),
        }
    }

    fn pool(&self, config: &Config) -> Result<Pool> {
        let jobs = self.common.jobs.map(|jobs| jobs as usize);
        let mut launchers = if self.common.slurm {
            cluster::slurm_launchers()?
        } else {
            config
                .launchers
                .iter()
                .map(|words| Launcher { name: shell_line(words), words: words.clone(), jobs })
                .collect()
        };
        launchers.iter_mut().for_each(|launcher| launcher.jobs = jobs.or(launcher.jobs));
        let venue = if launchers.is_empty() {
            Venue::Local { jobs: jobs.unwrap_or_else(Venue::cores) }
        } else {
            let (folder, source) = (config.source.folder.clone(), serde_json::to_value(&config.source)?);
            Venue::Cluster(Arc::new(Cluster { launchers, folder, source }))
        };
        let console = self.console.clone();
        Pool::open(&config.bot, venue, move |warning| console.warn(warning))
    }
}

/// A count such as `20000`, `20_000` or `20,000`.
fn count(text: &str) -> Result<u64, std::num::ParseIntError> {
    let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    text.replace(|c| c == '_' || c == ',' && is_grouped, "").parse()
}

pub fn main(registry: &Registry) -> ExitCode {
    let Cli { command, run, budget, common } = Cli::parse();
    let context = Context { registry, console: Console::new(common.json, common.quiet), common };
    dispatch(&context, command, run, &budget).unwrap_or_else(|error| {
        let interrupted = error.is::<Interrupted>();
        context.console.conclude(&if interrupted { error.to_string() } else { format!("error: {error:#}") });
        ExitCode::from(if interrupted { EXIT_INTERRUPTED } else { EXIT_ERROR })
    })
}

fn dispatch(
    context: &Context,
    command: Option<Command>,
    start: Option<run::StartArgs>,
    budget: &run::BudgetArgs,
) -> Result<ExitCode> {
    ensure!(
        command.is_none() || start.is_none() && budget.stop()?.is_none(),
        "a command's name goes before its options"
    );
    match command {
        None => {
            run::start(context, &start.ok_or_else(|| anyhow::anyhow!("give --config FILE, or see --help"))?, budget)?
        }
        Some(Command::Resume(args)) => run::resume(context, &args)?,
        Some(Command::Eval(args)) => eval::run(context, &args)?,
        Some(Command::Export(args)) => export::run(context, &args)?,
        Some(Command::Check(args)) => return check::run(context, &args),
        Some(Command::Init(args)) => init::run(context, &args)?,
        Some(Command::Report(args)) => report::run(context, &args)?,
        Some(Command::Replay(args)) => replay::run(context, &args)?,
        Some(Command::Play(args)) => play::run(context, &args)?,
        Some(Command::Schema) => context.console.print(&format!("{:#}\n", config::schema()))?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tune", &mut script);
            context.console.print(&String::from_utf8(script)?)?;
        }
        Some(Command::Node) => {
            cluster::serve(|source| Ok(Config::load(serde_json::from_value(source)?, context.registry)?.bot))?
        }
        Some(Command::Watchdog { mark }) => Watchdog::watch(&mark)?,
    }
    Ok(ExitCode::SUCCESS)
}
