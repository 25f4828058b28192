//! `tune check`

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail, ensure};

use super::{Context, GenomeArgs, count};
use crate::check::{Baseline, Comparison, EloBounds, EloModel, Gate, Margin, Outcome, Recording, Verdict};
use crate::config::{Config, MAX_REPORTED_GAMES, Source};
use crate::eval::{Opponent, Purpose};
use crate::space::Genome;
use crate::text;

const DEFAULT_GAMES: u64 = 10_000;
const DEFAULT_ELO: [f64; 2] = [-20.0, 0.0];
const MAX_ELO: f64 = 400.0;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    bot: GenomeArgs,
    /// A genome file, a run's folder, or scores saved by `tune eval --save`
    #[arg(long, value_name = "FILE")]
    baseline: PathBuf,
    /// The loss in mean score that must be caught [default: a tenth of the baseline's standard deviation]
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = tolerance)]
    tolerance: Option<f64>,
    /// The Elo leads that should fail and pass [default in a match against a genome: -20,0]
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, conflicts_with = "tolerance", value_parser = elo)]
    elo: Option<[f64; 2]>,
    /// Which Elo is meant
    #[arg(long, value_name = "MODEL", value_enum, default_value_t)]
    elo_model: EloModel,
    /// How often an equally good bot may fail, and one worse by the tolerance pass
    #[arg(long, value_name = "P", default_value = "0.05", value_parser = error_rate)]
    error_rate: f64,
    /// The most seeds to play [default: 10000, or all that were saved]
    #[arg(long, value_name = "N", value_parser = count)]
    games: Option<u64>,
    /// The master seed, from which the games' seeds derive; saved scores bring their own
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Append a Markdown summary to this file [default: $GITHUB_STEP_SUMMARY]
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|loss| (f64::MIN_POSITIVE..1e100).contains(loss))
        .ok_or("expected a loss above 0, in units of score")
}

fn error_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (1e-9..0.5).contains(rate)).ok_or("expected at least 1e-9 and below 0.5")
}

fn elo(text: &str) -> Result<[f64; 2], String> {
    let lead = |text: &str| text.trim().parse().ok().filter(|lead: &f64| lead.abs() <= MAX_ELO);
    let leads = text.trim_matches(['[', ']']).split_once(',').and_then(|(low, high)| Some([lead(low)?, lead(high)?]));
    (leads.filter(|[low, high]| low < high))
        .ok_or_else(|| format!("expected a lower and a higher lead within +/-{MAX_ELO}, such as -10,0"))
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let most = args.games.unwrap_or(DEFAULT_GAMES);
    ensure!((1..=MAX_REPORTED_GAMES).contains(&most), "--games must be from 1 to {MAX_REPORTED_GAMES}");
    let mut config = context.config(&args.bot.config)?;
    let (genome, baseline) = match recording(&args.baseline, &config)? {
        Some(recording) => against_recording(context, args, &config, recording)?,
        None => against_genome(context, args, &config)?,
    };
    if let Baseline::Rival(..) = baseline {
        // As an override, the change reaches a cluster's nodes too.
        let overrides = [&context.common.set[..], &["match.opponents=['champions']".to_owned()]].concat();
        config = Config::load(Source::read(&args.bot.config, &overrides)?, context.registry)?;
    }
    let (seeds, limit) = match baseline {
        Baseline::Recorded(_) if args.games.is_none_or(|games| games >= baseline.seeds()) => {
            (baseline.seeds(), "the recorded seeds ran out")
        }
        _ if most >= baseline.seeds() => (baseline.seeds(), "the input files ran out"),
        _ => (most, "--games was reached"),
    };

    let mut comparison = Comparison::new(gate(args, &config, &baseline)?, config.goal);
    let mut progress = context.console.progress();
    comparison.play(&mut context.pool(&config)?, (&genome, &baseline), seeds as usize, |so_far| {
        let played = so_far.scores.len() as u64;
        let expected = seeds.min(played.saturating_add(so_far.gate.more_games()));
        progress.show(played as f64 / expected as f64, || format!("{played} games"));
    })?;
    for (failure, whose) in comparison.failures.iter().zip(["bot", "baseline"]) {
        failure.iter().for_each(|failure| context.console.warn(&format!("the {whose}'s first failed game: {failure}")));
    }
    let outcome = Outcome::of(&comparison, args.error_rate, limit);
    context.console.result(&outcome, || outcome.line())?;
    if let Err(error) = append_summary(args, &outcome) {
        context.console.warn(&format!("{error:#}"));
    }
    Ok(ExitCode::from(match outcome.verdict {
        Verdict::Pass => 0,
        Verdict::Regression => 1,
        Verdict::Inconclusive => 3,
    }))
}

fn recording(path: &Path, config: &Config) -> Result<Option<Recording>> {
    if path.is_dir() {
        return Ok(None);
    }
    let unusable = || format!("cannot use the baseline {}", path.display());
    let Some(recording) = Recording::parse(&text::read(path)?).with_context(unusable)? else { return Ok(None) };
    if let Some(difference) = config.bot.rules.difference(&recording.rules) {
        bail!(
            "{}: it was saved under other rules; now {difference}. Save it again with `tune eval --save`",
            unusable()
        );
    }
    ensure!(recording.scores.iter().any(|game| game.1.is_some()), "{}: every game in it failed", unusable());
    Ok(Some(recording))
}

fn against_recording(context: &Context, args: &Args, config: &Config, saved: Recording) -> Result<(Genome, Baseline)> {
    let (genome, which) = match (&args.bot.genome, &saved.genome) {
        (None, Some(genome)) => {
            let name = format!("saved in {}", args.baseline.display());
            (config.parse_genome(&name, &serde_json::to_string(genome)?)?, "the saved genome".to_owned())
        }
        (None, None) => (config.genome(None)?, "the config's baseline".to_owned()),
        (Some(path), _) => (config.genome(Some(path))?, path.display().to_string()),
    };
    let mut opponents = config.bot.matchup.iter().flat_map(|matchup| &matchup.opponents);
    if config.bot.program().is_some() && opponents.any(|rival| !matches!(rival, Opponent::Command(_))) {
        context.console.warn("some opponents run the bot's own code, so a change to it may not show against them");
    }
    context.console.tell(&format!("replaying up to {} saved seeds with {which}", saved.scores.len()));
    Ok((genome, Baseline::Recorded(saved.scores)))
}

fn against_genome(context: &Context, args: &Args, config: &Config) -> Result<(Genome, Baseline)> {
    let (genome, baseline) = (config.genome(args.bot.genome.as_deref())?, config.genome(Some(&args.baseline))?);
    let master = context.seed(args.seed, config)?;
    let deck = config.deck(master, Purpose::Evaluation);
    Ok(if config.bot.matchup.is_some() && args.tolerance.is_none() {
        context.console.tell(&format!("playing against the baseline with seed {master}"));
        (genome, Baseline::Rival(baseline, deck))
    } else {
        context.console.tell(&format!("playing both genomes with seed {master}"));
        (genome, Baseline::Genome(baseline, deck))
    })
}

fn gate(args: &Args, config: &Config, baseline: &Baseline) -> Result<Gate> {
    if let Baseline::Rival(..) = baseline {
        let bounds = EloBounds { model: args.elo_model, leads: args.elo.unwrap_or(DEFAULT_ELO) };
        return Ok(Gate::head_to_head(bounds, args.error_rate));
    }
    ensure!(args.elo_model == EloModel::Logistic, "normalized Elo is for a [match] against a genome");
    let margin = match (args.tolerance, args.elo, baseline) {
        (Some(tolerance), ..) => Margin::Score(tolerance),
        (_, Some(_), _) if config.goal.orient(1.0) < 0.0 => bail!("--elo is for points, of which more are better"),
        (_, Some(leads), _) => Margin::Elo(leads),
        (.., Baseline::Recorded(scores)) => Margin::default_for(scores.iter().filter_map(|game| game.1)),
        _ => Margin::Relative,
    };
    Ok(Gate::paired(margin, args.error_rate))
}

fn append_summary(args: &Args, outcome: &Outcome) -> Result<()> {
    let of_the_job = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()).map(PathBuf::from);
    let Some(path) = args.summary.clone().or(of_the_job) else { return Ok(()) };
    let subject = format!("{} against {}", args.bot.config.display(), args.baseline.display());
    (File::options().create(true).append(true).open(&path))
        .and_then(|mut file| file.write_all(outcome.markdown(&subject).as_bytes()))
        .with_context(|| format!("cannot write the summary to {}", path.display()))
}
