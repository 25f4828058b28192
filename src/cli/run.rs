//! `tune --config` and `tune resume`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, ensure};

use super::{Console, Context, count};
use crate::config::{Config, Source, Stop, Time, parse_override};
use crate::eval::Interrupted;
use crate::run::{Event, FAILURES, Place, RESULT, Resumption, Run, Saved, Stage, Summary};
use crate::text::{rough, rough_time, shell_word, write_atomically};

#[derive(clap::Args)]
pub struct StartArgs {
    /// The config of the bot to tune
    #[arg(long, short, value_name = "FILE", required = false)]
    config: PathBuf,
    /// The run's folder [default: runs/NAME-N]
    #[arg(long, short, value_name = "DIR", requires = "config")]
    out: Option<PathBuf>,
    /// The master seed, which makes the run repeatable
    #[arg(long, value_name = "N", requires = "config")]
    seed: Option<u64>,
    /// Fresh games for each of the answer and the baseline, after the search
    #[arg(long, value_name = "N", value_parser = count, requires = "config")]
    validation_games: Option<u64>,
}

/// Any of these replaces the config's whole `[stop]` table.
#[derive(clap::Args)]
pub struct BudgetArgs {
    /// End the search after this many games in all
    #[arg(long, value_name = "N", value_parser = count)]
    games: Option<u64>,
    /// End the search after this many generations in all
    #[arg(long, value_name = "N", value_parser = count)]
    generations: Option<u64>,
    /// End the run, validation included, after this time in all, such as 8h
    #[arg(long)]
    time: Option<Time>,
}

impl BudgetArgs {
    pub fn stop(&self) -> Result<Option<Stop>> {
        let stop = Stop { games: self.games, generations: self.generations, time: self.time, target: None };
        stop.has_budget()
            .then(|| stop.checked().map_err(|error| anyhow!("--{}", error.to_string().trim_start_matches("stop."))))
            .transpose()
    }
}

#[derive(clap::Args)]
pub struct ResumeArgs {
    /// A run's folder or its checkpoint
    run: PathBuf,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub fn start(context: &Context, args: &StartArgs, budget: &BudgetArgs) -> Result<()> {
    let mut source = Source::read(&args.config, &context.common.set)?;
    source.overrides.extend(args.validation_games.map(|games| format!("validation.games={games}")));
    let mut config = Config::load(source, context.registry)?;
    config.stop = budget.stop()?.unwrap_or(config.stop);
    let place = args.out.clone().map_or_else(|| Place::Numbered(config.source.stem().to_owned()), Place::Exactly);
    let seed = context.seed(args.seed, &config)?;
    play_out(context, Run::start(&config, context.pool(&config)?, seed, &place, &mut watcher(&context.console))?)
}

pub fn resume(context: &Context, args: &ResumeArgs) -> Result<()> {
    let resumption = Resumption::open(&args.run)?;
    let (saved, stop) = (&resumption.saved, args.budget.stop()?);
    if matches!(saved.state.stage, Stage::Finished(_)) && stop.is_none_or(|stop| stop == saved.state.stop) {
        return conclude(context, saved);
    }
    let mut source = saved.state.source.clone();
    for setting in &context.common.set {
        let key = parse_override(setting)?.0.join(".");
        let may_change = ["bot.timeout", "validation.games", "cluster.launchers"];
        ensure!(
            may_change.contains(&key.as_str()),
            "--set {setting}: only {} can change within a run",
            may_change.join(", ")
        );
        source.overrides.push(setting.clone());
    }
    let config = Config::load(source, context.registry)?;
    play_out(context, Run::resume(&config, context.pool(&config)?, resumption, stop, &mut watcher(&context.console))?)
}

fn play_out(context: &Context, mut run: Run) -> Result<()> {
    let advice = format!("tune resume {}", shell_word(&run.folder().to_string_lossy()));
    match run.play_out() {
        Ok(()) => run.close(|saved| conclude(context, saved)),
        Err(error) if error.is::<Interrupted>() => {
            Err(error.context(format!("interrupted and saved; go on with: {advice}")))
        }
        Err(error) => Err(anyhow!("{error:#}\nOnce that is mended, go on with: {advice}")),
    }
}

fn watcher(console: &Console) -> impl FnMut(Event) {
    let (mut progress, mut has_failed) = (console.progress(), false);
    move |event| match event {
        Event::Timed { seconds_a_game, slots, seconds } => console.tell(&format!(
            "a game takes about {}; with {slots} at once the run should take about {}",
            rough_time(seconds_a_game),
            rough_time(seconds)
        )),
        Event::Opened { folder, state } => {
            let place = match state.tally.generations {
                0 => String::new(),
                generations => format!(", after generation {generations}"),
            };
            console.tell(&format!("tuning in {} with seed {}{place}", folder.display(), state.seed));
        }
        Event::Progress { stage: Stage::Validating, games, share, .. } => {
            progress.show(share, || format!("validating, {games} games"));
        }
        Event::Progress { tally, games, share, .. } => progress.show(share, || {
            let mean = tally.mean.map(|mean| format!(", mean {}", rough(mean))).unwrap_or_default();
            let failures = if tally.failures > 0 { format!(", {} failed", tally.failures) } else { String::new() };
            format!("generation {}, {games} games{mean}{failures}", tally.generations + 1)
        }),
        Event::Failed(failure) if !std::mem::replace(&mut has_failed, true) => {
            console.warn(&format!(
                "a game failed, as {}; the run goes on, and {FAILURES} lists all such games",
                failure.reason
            ));
        }
        Event::Failed(_) => {}
        Event::Note(note) => console.warn(&note),
    }
}

/// Writes a finished run's last files, and prints its result.
fn conclude(context: &Context, saved: &Saved) -> Result<()> {
    let summary = saved.summary().context("the run has not finished")?;
    write_atomically(&saved.folder.join(RESULT), serde_json::to_string_pretty(&summary)? + "\n")?;
    let findings = super::report::conclude(context, saved)?;
    context.console.result(&summary, || describe(&summary) + &findings)?;
    let log = saved.folder.join(FAILURES);
    ensure!(
        summary.score.games > 0 || summary.score.failures == 0,
        "the answer failed every game; see {}",
        log.display()
    );
    Ok(())
}

fn describe(summary: &Summary) -> String {
    let width = summary.params.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for (name, value) in summary.params.iter() {
        _ = writeln!(text, "  {name:width$} = {value}");
    }
    let Summary { search_games, generations, failures, run, .. } = summary;
    _ = write!(text, "\nsearch    {search_games} games in {generations} generations");
    _ = if *failures > 0 { writeln!(text, "; {failures} failed (see {FAILURES})") } else { writeln!(text) };
    let rows = [
        ("score", Some(summary.score), summary.elo),
        ("baseline", summary.baseline, summary.baseline_elo),
        ("gain", summary.gain, None),
    ];
    for (label, estimate, elo) in rows {
        estimate.inspect(|estimate| _ = writeln!(text, "{label:9} {estimate}"));
        elo.inspect(|elo| _ = writeln!(text, "{:9} {elo}", ""));
    }
    _ = writeln!(text, "\n{}\nThe genome is in {run}/best.toml", summary.verdict.sentence());
    text
}
